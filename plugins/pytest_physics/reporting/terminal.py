"""The summary that a run prints."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from pytest_physics.core.text import one_line, printable
from pytest_physics.core.values import Result
from pytest_physics.core.verdict import Outcome
from pytest_physics.reporting import findings
from pytest_physics.reporting.tables import ScoreTable
from pytest_physics.scoring.comparison import Comparison
from pytest_physics.scoring.scoreboard import Gate, Scoreboard

FEW_MISSES = 5
_REPLY_END = 600
_NAME_WIDTH = 60


def summary(board: Scoreboard, results: Sequence[Result], *, in_full: bool = False) -> Iterator[str]:
    """`in_full` adds the breakdowns, and shows every miss whole."""
    for name, benchmark in board.benchmarks.items():
        if benchmark.accuracy is not None or benchmark.counts["skipped"]:
            yield from ("", one_line(findings.headline(name, benchmark, board), 300))
            yield from table_lines(findings.subset_table(benchmark))
            for field in benchmark.by if in_full else ():
                yield from ("", *table_lines(findings.breakdown_table(benchmark, field)))
            yield from map(printable, findings.benchmark_remarks(benchmark))
    if board.variant_gains:
        yield from ("", "Does seeing help?", *table_lines(findings.gains_table(board.variant_gains)))
        yield from (printable(findings.gain_remark(gain)) for gain in board.variant_gains)
    yield from _misses(results, in_full or board.settings.selection.by_outcome)
    halted = [result for result in results if not board.conclusion.endswith(result.reason)]
    if remarks := [*findings.unscored_remarks(halted), *findings.run_remarks(board)]:
        yield from ("", *map(printable, remarks))
    yield from _gates(board.gates)


def last_lines(board: Scoreboard, shown: Path, folder: Path) -> list[str]:
    where = f"Reports: {shown / 'report.html' if (folder / 'report.html').exists() else shown}"
    return ["", printable(where), printable(board.conclusion)]


def show(lines: Iterable[str]) -> None:
    try:
        print(*lines, sep="\n", flush=True)
    except OSError:
        discard_output()


def discard_output() -> None:
    """Once the terminal or the pipe is gone, any further write would fail too, and change the exit status."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 1)


def comparison_summary(comparison: Comparison, tables: Sequence[ScoreTable], *, with_ids: bool) -> Iterator[str]:
    for table in tables:
        yield from ("", printable(table.caption), *table_lines(table.cells()), *map(printable, table.notes))
    for name, benchmark in comparison.benchmarks.items():
        if len(benchmark.runs) > 1:
            yield from ("", printable(f"{name}: {findings.ranking_basis(comparison, name)}"))
            yield from table_lines(findings.ranking_table(comparison, name))
        for entry in benchmark.runs:
            label = comparison.runs[entry.run].label
            if entry.change and entry.change.is_open:
                yield printable(f"{label}: {findings.open_caveat(entry.change)}.")
            if entry.change and with_ids and not comparison.gates:
                yield printable(f"{label}, against the baseline:")
                yield from (printable(f"  {line}") for line in findings.change_remarks(entry.change, None))
    if warnings := [f"Warning: {run.label}: {each}." for run in comparison.runs for each in run.warnings]:
        yield from ("", *map(printable, warnings))
    yield from _gates(comparison.gates, None if with_ids else 0)


def _gates(gates: list[Gate], most_ids: int | None = findings.FEW_IDS) -> Iterator[str]:
    if asked := [gate for gate in gates if gate.kind != "max_errors" or gate.threshold]:
        lines = (line for gate in asked for line in findings.gate_lines(gate, most_ids))
        yield from ("", "Gates", *(printable(f"  {line}") for line in lines))


def table_lines(table: findings.Table) -> Iterator[str]:
    """A long name stands on a line of its own, since names that are cut may look alike."""
    rows = []
    for name, *figures in [table.header, *table.rows]:
        if _width(name := printable(name[:1000])) > _NAME_WIDTH:
            rows += [[name], ["", *figures]]
        else:
            rows.append([name, *figures])
    widths = [max(map(_width, column)) for column in zip(*(row for row in rows if row[1:]), strict=True)]
    for name, *figures in rows:
        cells = (" " * (width - _width(cell)) + cell for cell, width in zip(figures, widths[1:], strict=False))
        yield "  ".join(["", name + " " * (widths[0] - _width(name)), *cells]).rstrip()


def failure_line(result: Result) -> str:
    return f"{result.outcome}: {one_line(result.reason, 600)}"


def failure_text(result: Result) -> str:
    """All that it takes to see why a sample did not pass."""
    reply = result.reply or ""
    parts = {
        "question": one_line(result.question, 1500),
        "options": "\n".join(f"{letter}: {one_line(text)}" for letter, text in result.options.items()),
        "figure": ", ".join(result.figures),
        "gold": one_line(result.gold, 600),
        "unit": one_line(result.unit),
        "answer": one_line(result.answer, 600),
        "stage": result.stage,
        "cause": (result.process or {}).get("failure_mode"),
        "reply": ("..." if len(reply) > _REPLY_END else "") + reply[-_REPLY_END:].strip(),
    }
    lines = [f"{name + ':':10}{text}".replace("\n", "\n" + " " * 10) for name, text in parts.items() if text]
    return printable("\n".join([failure_line(result), *lines]))


def _misses(results: Sequence[Result], in_full: bool) -> Iterator[str]:
    misses = [result for result in results if result.outcome.scored and result.outcome is not Outcome.CORRECT]
    if in_full or len(misses) == 1:
        for miss in misses:
            yield from ("", printable(miss.nodeid), *(f"  {line}" for line in failure_text(miss).split("\n")))
    elif misses:
        samples = {miss.nodeid: miss for miss in misses}.values()
        more = f" (the first {FEW_MISSES} of {len(samples):,})" if len(samples) > FEW_MISSES else ""
        outcomes = " or ".join(outcome for outcome in Outcome if any(miss.outcome is outcome for miss in misses))
        yield from ("", f'Misses{more}; add -m "{outcomes}" to see them whole')
        for miss in islice(samples, FEW_MISSES):
            yield f"  {printable(miss.nodeid)}  {miss.outcome}: {one_line(miss.reason, 70)}"
            gold = one_line(miss.gold, 45) + (f" [{one_line(miss.unit, 30)}]" if miss.unit else "")
            yield f"      gold {gold}  |  answer {one_line(miss.answer, 45) or '(none)'}"


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
