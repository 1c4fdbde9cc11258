"""The tables of a paper, from saved runs: runs by subsets, and runs by variants.

A cell is a run's own score, as in its results.json. The notes say where the scores of a column are not alike.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pytest_physics.core.benchmark_info import BenchmarkInfo
from pytest_physics.core.grouping import grouped
from pytest_physics.core.spreadsheets import csv_text
from pytest_physics.core.text import one_line, percent, plural, printable, some
from pytest_physics.reporting import findings, latex, markdown
from pytest_physics.scoring.comparison import Comparison
from pytest_physics.scoring.run import Results
from pytest_physics.scoring.scoreboard import Score, Scoreboard
from pytest_physics.scoring.scores import by_sample, ordered

DASH = "–"
ANSWER = "answer"
_PUBLISHED = "not measured here, so their problems and grading may differ"
_MOST_COLUMNS = 10  # in a printed table; the rest continue in another

Shares = dict[str, float | None]  # by measure: the answer score, and any of `Score.other_shares`


@dataclass(frozen=True)
class Column:
    title: str
    scope: str  # as a gate names it, which makes it unique among all tables


class Note(NamedTuple):
    """A phrase round the name of a benchmark, so that one phrase can serve several."""

    before: str
    benchmark: str = ""
    after: str = ""


def _worded(notes: Iterable[Note]) -> str:
    phrases = grouped(dict.fromkeys(notes), lambda note: note.before + note.after).values()
    return "; ".join(
        alike[0].before + ", ".join(each.benchmark for each in alike) + alike[0].after for alike in phrases
    )


@dataclass(frozen=True)
class Row:
    label: str
    shares: dict[str, Shares]  # by scope
    notes: list[Note]
    is_published: bool = False

    def figure(self, scope: str, measure: str) -> str:
        return percent(self.shares.get(scope, {}).get(measure)).removesuffix("%")


@dataclass(frozen=True)
class ScoreTable:
    title: str
    columns: list[Column]
    measures: list[str]
    rows: list[Row]

    @property
    def caption(self) -> str:
        return f"{self.title}: {' / '.join(self.measures)} score, in percent"

    @property
    def notes(self) -> list[str]:
        """A line a row, after one for what holds of all runs."""
        runs = [row for row in self.rows if not row.is_published]
        common = [note for note in runs[0].notes if all(note in row.notes for row in runs)]
        own = [(row.label, [note for note in row.notes if note not in common]) for row in runs]
        published = next((row.notes for row in self.rows if row.is_published), [])
        lines = [("All runs", common), *own, ("Published scores", published)]
        return [f"{label}: {_worded(notes)}." for label, notes in lines if notes]

    def cells(self) -> findings.Table:
        """With all measures of a column in one cell."""

        def cell(row: Row, scope: str) -> str:
            return " / ".join(row.figure(scope, each) for each in self.measures) if scope in row.shares else DASH

        rows = [[row.label, *(cell(row, column.scope) for column in self.columns)] for row in self.rows]
        return findings.Table(["run", *(one_line(column.title) for column in self.columns)], rows)


def score_tables(comparison: Comparison, runs: Sequence[Results]) -> list[ScoreTable]:
    labelled = [(described.label, run) for described, run in zip(comparison.runs, runs, strict=True)]
    abouts = {name: each.about for run in reversed(runs) for name, each in run.scoreboard.benchmarks.items()}
    in_order = dict.fromkeys(name for run in runs for name in run.scoreboard.benchmarks)
    tables: list[ScoreTable] = []
    for base, names in grouped(in_order, lambda name: abouts[name].base).items():
        names.sort(key=lambda name: name != base)
        tables += _parts(_subset_table(names[0], abouts[names[0]], labelled))
        if len(names) > 1:
            columns = [Column(abouts[name].variant, name) for name in names]
            tables += _parts(_table(f"{base} by variant", columns, names, labelled))
    return tables


def _subset_table(name: str, about: BenchmarkInfo, runs: list[tuple[str, Results]]) -> ScoreTable:
    scores = [run.scoreboard.benchmarks[name] for _, run in runs if name in run.scoreboard.benchmarks]
    subsets = ordered({subset for score in scores for subset in score.subsets}, about.subset_order)
    columns = [Column(subset, f"{name}::{subset}") for subset in subsets if subsets != ["all"]]
    title = findings.with_split(name, about.split)
    table = _table(f"{title} by subset" if columns else title, [*columns, Column("total", name)], [name], runs)
    if name == about.base:  # they were not measured under any other variant
        for each in about.references:
            shares = {name: {ANSWER: each.accuracy, "process": each.process}}
            table.rows.append(Row(f"{each.name} (published)", shares, [Note(_PUBLISHED)], is_published=True))
    return table


def _table(title: str, columns: list[Column], names: list[str], runs: list[tuple[str, Results]]) -> ScoreTable:
    rows, shown, saved = [], [], [run for _, run in runs]
    for label, run in runs:
        scores = _scores(run, names)
        caveats = (each for name in names for each in _caveats(name, run, saved, with_subsets=len(names) == 1))
        notes = [*map(Note, _method(run.scoreboard)), *caveats]
        rows.append(Row(label, {scope: {ANSWER: s.accuracy, **s.other_shares} for scope, s in scores.items()}, notes))
        shown += [scores[column.scope] for column in columns if column.scope in scores]
    return ScoreTable(title, columns, [ANSWER, *findings.other_share_names(shown)], rows)


def _scores(run: Results, names: list[str]) -> dict[str, Score]:
    scores: dict[str, Score] = {}
    for name in names:
        if benchmark := run.scoreboard.benchmarks.get(name):
            scores |= {name: benchmark} | {f"{name}::{subset}": each for subset, each in benchmark.subsets.items()}
    return {scope: score for scope, score in scores.items() if score.accuracy is not None}


def _caveats(name: str, run: Results, runs: Sequence[Results], *, with_subsets: bool) -> Iterator[Note]:
    """What qualifies a run's score of one benchmark."""
    if not (benchmark := run.scoreboard.benchmarks.get(name)):
        yield Note("did not run ", name)
        return
    if benchmark.range is None:
        reasons = Counter(result.reason for result in run.of(name)).most_common(1)
        yield Note("no score for ", name, f" ({one_line(reasons[0][0]) if reasons else 'no sample ended'})")
        return
    everything = {result.key: result.subset for each in runs for result in each.of(name) if result.outcome.scored}
    if (count := len(by_sample(run.of(name)))) < len(everything):
        yield Note(f"scored on only {count:,} of the {len(everything):,} samples of ", name)
    else:
        yield Note(f"{plural(count, 'sample')} of ", name)
    subsets = {subset for subset, score in benchmark.subsets.items() if score.accuracy is not None}
    if with_subsets and (lacking := set(everything.values()) - subsets):
        yield Note(f"no score for {some(sorted(lacking))} in ", name)
    if benchmark.about.paired_languages and len(benchmark.by.get("language", ())) > 1:
        yield Note("the mean of the languages")
    if errors := benchmark.counts["error"]:
        yield Note(f"{plural(errors, 'error')} left out of ", name)
    if errata := benchmark.errata:
        yield Note("errata in ", name, f" ({findings.errata_counts(errata)})")
        if errata.without.accuracy is not None:
            yield Note("without errata, ", name, f" would score {findings.without_errata(errata)}")
    if benchmark.about.figures_withheld:
        yield Note("no figures in ", name, ", as the model has no vision")
    if benchmark.has_range:
        yield Note("undecided and truncated samples could raise ", name, f" to {percent(benchmark.range[1])}")


def _method(board: Scoreboard) -> Iterator[str]:
    settings = board.settings
    yield findings.grading_method(board)
    if settings.repeats > 1:
        yield f"the mean of {settings.repeats} replies a sample"
    if settings.limit:
        yield f"the first {settings.limit:,} of each subset"
    if settings.selection.sample:
        yield f"a random sample of {settings.selection.sample:,} (seed {settings.selection.seed})"
    if not board.complete:
        yield "an incomplete run"
    if settings.shard:
        yield "shard {}/{} only".format(*settings.shard)
    if settings.selection.by_outcome:
        yield "selected by earlier outcomes, so not the model's score"


def _parts(table: ScoreTable) -> Iterator[ScoreTable]:
    for start in range(0, len(table.columns), _MOST_COLUMNS):
        is_last = start + _MOST_COLUMNS >= len(table.columns)
        yield replace(
            table,
            title=f"{table.title}, continued" if start else table.title,
            columns=table.columns[start : start + _MOST_COLUMNS],
            rows=table.rows if is_last else [replace(row, notes=[]) for row in table.rows],
        )


def table_files(tables: Sequence[ScoreTable]) -> dict[str, str]:
    return {"table.csv": _csv(tables), "table.md": _markdown(tables), "table.tex": latex.document(map(_latex, tables))}


def _csv(tables: Sequence[ScoreTable]) -> str:
    """All tables as one, with one figure a cell."""
    figures = dict.fromkeys((c.scope, measure) for table in tables for c in table.columns for measure in table.measures)
    rows: dict[str, Row] = {}
    for row in sorted((row for table in tables for row in table.rows), key=lambda row: row.is_published):
        so_far = rows.get(row.label, row)
        rows[row.label] = Row(row.label, so_far.shares | row.shares, so_far.notes + row.notes)
    lines = [["run", *(scope if measure == ANSWER else f"{scope} {measure}" for scope, measure in figures), "notes"]]
    for label, row in rows.items():
        lines.append([label, *(row.figure(*each) for each in figures), _worded(row.notes)])
    return csv_text([printable(cell) for cell in line] for line in lines)


def _markdown(tables: Sequence[ScoreTable]) -> str:
    blocks = []
    for table in tables:
        blocks += [
            f"### {markdown.escaped(table.caption)}",
            markdown.table(table.cells()),
            markdown.bullets(table.notes),
        ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _latex(table: ScoreTable) -> str:
    def cells(row: Row) -> list[str]:
        return [row.label, *(row.figure(column.scope, each) for column in table.columns for each in table.measures)]

    groups = grouped(table.rows, lambda row: str(row.is_published)).values()
    titles = [column.title for column in table.columns]
    return latex.table(table.caption, titles, table.measures, [map(cells, rows) for rows in groups], table.notes)
