"""report.html and compare.html, which open from disk and ask nothing of a network.

The scores are plain HTML. The samples travel compressed, and the browser unpacks and typesets only those it shows.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from pytest_physics.core.values import Result
from pytest_physics.reporting.pages.packing import pack
from pytest_physics.reporting.pages.rendering import render
from pytest_physics.reporting.pages.samples import differing_samples, run_samples
from pytest_physics.reporting.tables import ScoreTable
from pytest_physics.scoring.comparison import Comparison
from pytest_physics.scoring.scoreboard import Scoreboard


def report_page(
    board: Scoreboard,
    results: Sequence[Result],
    figures: Mapping[str, str],
    folder: Path | None = None,
    whole: Callable[[Result], Result] = lambda result: result,
) -> Iterator[str]:
    """`figures` maps a path in `Result.figures` to its address from the page. One that it lacks is not shown.

    `folder` is where the page will stand: a large run's side files are written there now, and earlier ones removed.
    `whole` gives a result with its long texts.
    """
    packed = pack(run_samples(board, map(whole, results), figures), folder and folder / "report-texts")
    return render("report.html", board=board, results=results, packed=packed)


def comparison_page(
    comparison: Comparison,
    runs: Sequence[Sequence[Result]],
    figures: Mapping[str, str],
    folder: Path,
    tables: Sequence[ScoreTable],
    whole: Callable[[int, Result], Result] = lambda _, result: result,
) -> Iterator[str]:
    """As `report_page`. `whole` also takes the place of the result's run."""
    packed = pack(differing_samples(comparison, runs, figures, whole), folder / "compare-texts")
    return render("compare.html", comparison=comparison, tables=tables, packed=packed)
