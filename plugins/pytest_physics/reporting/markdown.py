"""summary.md, for a CI job's summary or a comment on a pull request."""

import re
from collections.abc import Iterable, Sequence

from pytest_physics.core.text import one_line
from pytest_physics.core.values import Result
from pytest_physics.reporting import findings
from pytest_physics.scoring.scoreboard import Scoreboard

MAX_BREAKDOWN_ROWS = 30  # a comment holds 65,536 characters
# Also what hosts turn into a mention, a link, an emoji or a formula. An underscore inside a word is harmless.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#@!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")


def summary_markdown(board: Scoreboard, results: Sequence[Result]) -> str:
    blocks = [f"## pytest-physics: {escaped(board.model)}", f"**{escaped(board.conclusion)}**"]
    blocks.append(bullets(line for gate in board.gates for line in findings.gate_lines(gate)))
    for name, benchmark in board.benchmarks.items():
        blocks.append(f"### {escaped(findings.headline(name, benchmark, board))}")
        blocks += [table(findings.subset_table(benchmark)), bullets(findings.benchmark_remarks(benchmark))]
        fields = [field for field, values in benchmark.by.items() if len(values) <= MAX_BREAKDOWN_ROWS]
        if fields:
            tables = (table(findings.breakdown_table(benchmark, field)) for field in fields)
            blocks += ["<details><summary>Breakdowns</summary>", *tables, "</details>"]
    if board.variant_gains:
        blocks += ["### Does seeing help?", table(findings.gains_table(board.variant_gains))]
        blocks.append(bullets(map(findings.gain_remark, board.variant_gains)))
    if remarks := bullets([*findings.unscored_remarks(results), *findings.run_remarks(board)]):
        blocks += ["### About this run", remarks]
    return "\n\n".join(filter(None, blocks)) + "\n"


def escaped(text: str) -> str:
    return _MARKUP.sub(
        lambda found: f"&#{ord(found[0])};" + ("\u2060" if found[0] in "@#" else ""), one_line(text, 1000)
    )


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"{'  ' if line.startswith(' ') else ''}- {escaped(line)}" for line in lines)


def table(cells: findings.Table) -> str:
    alignments = [":--", *["--:"] * (len(cells.header) - 1)]
    lines = [map(escaped, cells.header), alignments, *(map(escaped, row) for row in cells.rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
