"""`pytest-physics compare`."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from pytest_physics.config.gate_rules import parse_rule
from pytest_physics.config.settings import Settings
from pytest_physics.core.errors import UsageError
from pytest_physics.core.long_texts import LongTexts
from pytest_physics.core.text import printable
from pytest_physics.reporting import terminal
from pytest_physics.reporting.folder import make_folder, write_comparison
from pytest_physics.reporting.tables import score_tables
from pytest_physics.scoring.comparison import compare_runs
from pytest_physics.scoring.run import load_results


def compare_folders(
    settings: Settings, folders: Sequence[Path], max_drops: Sequence[str], *, with_ids: bool = False
) -> int:
    if len(folders) < 2:
        raise UsageError("compare needs the folders of two runs or more; the first is the baseline")
    with ExitStack() as cleanup:
        texts = [cleanup.enter_context(closing(LongTexts(folder))) for folder in folders]
        runs = [load_results(folder, keep=its.set_aside) for folder, its in zip(folders, texts, strict=True)]
        comparison = compare_runs(runs, [parse_rule("max_drop", text) for text in max_drops])
        folder = make_folder(settings.out, settings.store, "compare")
        tables = score_tables(comparison, runs)
        write_comparison(
            folder,
            comparison,
            tables,
            runs,
            whole=lambda place, result: texts[place].whole(result),
            with_figures=settings.report_figures,
        )
    lines = [*terminal.comparison_summary(comparison, tables, with_ids=with_ids), ""]
    lines.append(printable(f"Tables: table.csv, table.md and table.tex in {settings.shown(folder)}"))
    lines.append(printable(f"Reports: {settings.shown(folder / 'compare.html')}"))
    if comparison.conclusion:
        lines.append(printable(comparison.conclusion))
    terminal.show(lines)
    return comparison.exit_status
