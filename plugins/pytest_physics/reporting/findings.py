"""A scoreboard put into tables and sentences, for the terminal, summary.md and report.html alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pytest_physics.config.targets import TOKEN_LIMITS, TargetInfo
from pytest_physics.core.grouping import grouped
from pytest_physics.core.text import money, one_line, percent, plural, some, span
from pytest_physics.core.values import Result
from pytest_physics.core.verdict import Outcome
from pytest_physics.scoring.comparison import Comparison
from pytest_physics.scoring.scoreboard import (
    BenchmarkScore,
    Change,
    Diagnosis,
    ErrataScore,
    Gain,
    Gate,
    GroupScore,
    Score,
    Scoreboard,
    Spent,
    VariantGain,
)

GATE_WORDS = {"met": "met", "missed": "MISSED", "unknown": "OPEN"}
_INPUTS = {
    "picture: composed": "pictures composed by us",
    "picture: published": "pictures by the authors",
    "hint_source: model-written": "model-written hints",
    "hint_source: data": "hints from the data",
    "figures: shrunk": "figures shrunk to fit",
}
_MOST_CAUSES = 6
FEW_IDS = 10


class Table(NamedTuple):
    """The first column names a row, and the others are figures."""

    header: list[str]
    rows: list[list[str]]


def with_split(name: str, split: str) -> str:
    return f"{name} ({split})" if split else name


def grading_method(board: Scoreboard) -> str:
    judges = ", ".join(judge.name for judge in board.settings.judges)
    return f"{board.settings.grading} grading" + (f" with {judges}" if judges else ", no judge")


def headline(name: str, benchmark: BenchmarkScore, board: Scoreboard) -> str:
    about, settings = benchmark.about, board.settings
    parts = [with_split(name, about.split), board.model, grading_method(board)]
    if about.generator_version:
        parts.append(f"version {about.generator_version}, seed {about.seed}")
    if not board.complete:
        parts.append("INCOMPLETE")
    if settings.selection.by_outcome:
        parts.append("selected by earlier outcomes: not the model's score")
    if settings.selection.sample:
        parts.append(f"a random sample of {settings.selection.sample:,} (seed {settings.selection.seed})")
    if board.stopped_early:
        parts.append(str(board.stopped_early))
    if settings.shard:
        parts.append("shard {}/{}".format(*settings.shard))
    return " · ".join(parts)


def other_share_names(scores: Iterable[Score]) -> list[str]:
    return list(dict.fromkeys(name for score in scores for name in score.other_shares))


def score_table(title: str, scores: Sequence[tuple[str, Score]]) -> Table:
    """Only the columns that say something: a range with width, and the outcomes that occur."""
    found = [each for _, each in scores]
    columns = {
        "n": [f"{each.total:,}" for each in found],
        "accuracy": [percent(each.accuracy) for each in found],
        "95% interval": [span(each.interval) for each in found],
    }
    if any(each.has_range for each in found):
        columns["range"] = [span(each.range if each.has_range else None) for each in found]
    for name in other_share_names(found):
        columns[name] = [percent(each.other_shares.get(name)) for each in found]
    for outcome in Outcome:
        if outcome in (Outcome.CORRECT, Outcome.WRONG) or any(each.counts[outcome] for each in found):
            columns[outcome.value] = [f"{each.counts[outcome]:,}" for each in found]
    return Table(
        [title, *columns], [[name, *cells] for (name, _), *cells in zip(scores, *columns.values(), strict=True)]
    )


def ranking_basis(comparison: Comparison, name: str) -> str:
    benchmark = comparison.benchmarks[name]
    runs = "every run" if len(benchmark.runs) == len(comparison.runs) else "each of these runs"
    return f"ranked on the {plural(benchmark.shared, 'sample')} that {runs} scored"


def ranking_table(comparison: Comparison, name: str) -> Table:
    rows, ranked = [], comparison.benchmarks[name].ranked
    others = other_share_names(standing.score for standing in ranked)
    for standing in ranked:
        score, against = standing.score, ["", "–" if standing.run else "baseline", "", "", ""]
        if moved := standing.change:
            flips, word = f"{len(moved.lost):,} / {len(moved.gained):,}", "yes" if moved.is_significant else "no"
            word = "open" if moved.is_open else word
            against = [f"{moved.paired:,}", f"{100 * moved.change:+.1f}", flips, f"{moved.p_value:.3g}", word]
        label = f"{standing.rank}. {comparison.runs[standing.run].label}"
        width = score.range if score.has_range else None
        shares = (percent(score.other_shares.get(other)) for other in others)
        rows.append([label, percent(score.accuracy), span(score.interval), span(width), *shares, *against])
    header = ["run", "accuracy", "95% interval", "range", *others]
    return Table([*header, "paired", "change", "lost / gained", "p", "significant"], rows)


def subset_table(benchmark: BenchmarkScore) -> Table:
    subsets = {} if list(benchmark.subsets) == ["all"] else benchmark.subsets
    languages = benchmark.by.get("language", {}) if benchmark.about.paired_languages else {}
    total = "mean of languages" if len(languages) > 1 else "total"
    rows = [*subsets.items(), *((f"in {name}", each) for name, each in languages.items()), (total, benchmark)]
    return score_table("subset", rows)


def labelled(value: str, labels: Mapping[str, str]) -> str:
    return f"{value} {labels.get(value, '')}".strip()


def breakdown_table(benchmark: BenchmarkScore, field: str) -> Table:
    labels = benchmark.about.labels.get(field, {})
    rows = [(labelled(value, labels), each) for value, each in benchmark.by[field].items()]
    return score_table(field, rows)


def gains_table(gains: list[VariantGain]) -> Table:
    def row(name: str, gain: Gain) -> list[str]:
        low, high = (100 * bound for bound in gain.interval)
        figures = [percent(gain.before), percent(gain.after), f"{100 * gain.change:+.1f}"]
        return [
            name,
            f"{gain.paired:,}",
            *figures,
            f"{low:+.1f} to {high:+.1f}",
            percent(gain.solved_without_figure),
        ]

    rows = []
    for gain in gains:
        rows.append(row(f"{gain.benchmark} against {gain.reference}", gain))
        rows += [row(f"  {gain.split_by}={value}", each) for value, each in gain.by.items()]
    return Table(["variant", "paired", "default", "variant", "change", "95% interval", "solved without figure"], rows)


def gain_remark(gain: VariantGain) -> str:
    """What a variant's change means, in a sentence."""
    if not (moved := gain.with_figure):
        low, high = gain.interval
        if low <= 0 <= high:
            return f"{gain.benchmark} is not clearly better or worse than {gain.reference}."
        direction = "higher" if gain.change > 0 else "lower"
        return f"{gain.benchmark} scores {100 * abs(gain.change):.1f} points {direction} than {gain.reference}."
    effect = "help" if moved.change < 0 else "hurt"
    verdict = f"Seeing seems to {effect}" if moved.is_open else f"Seeing {effect}s"
    # After stopping early the p-value is too hopeful, but the interval still holds.
    if not moved.is_significant or moved.interval[0] <= 0 <= moved.interval[1]:
        verdict = "It is not clear whether seeing helps"
    solved = f"{percent(moved.before)} are solved with it, and {percent(moved.after)} without it in {gain.benchmark}"
    caveat = f"; but {open_caveat(moved)}" if moved.is_open else ""
    return f"{verdict}: of {plural(moved.paired, 'sample')} with a figure, {solved}{caveat}."


def open_caveat(moved: Change) -> str:
    if moved.change < 0:
        return "undecided and truncated samples could account for the drop"
    return "undecided and truncated samples on the other side could account for the rise"


def benchmark_remarks(benchmark: BenchmarkScore) -> Iterator[str]:
    about, counts = benchmark.about, benchmark.counts
    if benchmark.errata:
        yield errata_remark(benchmark.errata)
    if exam := benchmark.exam:
        points = f"{round(exam.earned, 2):,g} of {round(exam.possible, 2):,g} points"
        yield f"Exam score: {points}, {percent(exam.share)}{_at_best(exam.share, exam.at_best)}."
    if benchmark.groups:
        yield _group_remark(benchmark.groups, "pair" if about.generator_version else "group")
    if counts["truncated"]:
        limits = [(name, sent[name]) for sent in benchmark.params_sent for name in TOKEN_LIMITS if name in sent]
        name, now = limits[0] if limits else ("max_tokens", "the server's default")
        yield f"{counts['truncated']:,} truncated: raise the token limit (now {now}) with --param={name}=N."
    if counts["undecided"]:
        yield f"{counts['undecided']:,} undecided by the rules: add --judge=NAME to have a model decide them."
    if about.figures_withheld:
        yield "No figure was sent: physics.yaml says that this model has no vision."
    if benchmark.inputs:
        yield "Inputs: " + "; ".join(f"{_INPUTS[kind]}: {count:,}" for kind, count in benchmark.inputs.items()) + "."
    if repeats := benchmark.repeats:
        shown = {k: v for k, v in repeats.pass_at.items() if int(k).bit_count() == 1 or int(k) == repeats.count}
        chances = ", ".join(f"pass@{k} {percent(chance)}" for k, chance in shown.items())
        flips = f"{len(repeats.flipping):,} flip" + (f": {some(repeats.flipping)}" if repeats.flipping else "")
        yield f"{repeats.count} replies a sample (n counts samples; the outcomes count replies): {chances}; {flips}."
    if found := benchmark.diagnosis:
        yield from _diagnosis_remarks(found)
    for each in about.references:
        shares = {"accuracy": each.accuracy, "process": each.process}
        scores = [f"{percent(share)} {kind}" for kind, share in shares.items() if share is not None]
        yield f"Published, not measured here: {each.name}, {', '.join(scores)}."
    if about.wording:
        yield about.wording


def errata_counts(errata: ErrataScore) -> str:
    counts = [
        (errata.golds, f"{plural(errata.golds, 'gold')} replaced"),
        (errata.excluded, f"{plural(errata.excluded, 'problem')} excluded"),
        (errata.settled, f"{plural(errata.settled, 'reply', 'replies')} settled"),
    ]
    return ", ".join(text for count, text in counts if count)


def errata_remark(errata: ErrataScore) -> str:
    remark = f"Errata: {errata_counts(errata)}."
    if (without := errata.without).accuracy is None or without.range is None:
        return remark
    return f"{remark} Without them the accuracy is {without_errata(errata)}{_at_best(*without.range)}."


def without_errata(errata: ErrataScore) -> str:
    unsaved = f", apart from {errata.unsaved:,} excluded with no saved reply" if errata.unsaved else ""
    return percent(errata.without.accuracy) + unsaved


def _group_remark(groups: GroupScore, noun: str) -> str:
    left_out = f"{plural(groups.left_out, noun)} left out, since not all of their problems were scored."
    if groups.share is None or groups.at_best is None:
        return left_out
    found = f"{percent(groups.share)} of {groups.total:,} (95% interval {span(groups.interval)})"
    remark = f"{noun.capitalize()}s wholly right: {found}{_at_best(groups.share, groups.at_best)}."
    return f"{remark} {left_out}" if groups.left_out else remark


def _at_best(share: float, at_best: float) -> str:
    return f"; undecided and truncated samples could raise it to {percent(at_best)}" if at_best > share else ""


def _diagnosis_remarks(found: Diagnosis) -> Iterator[str]:
    protocol = {"paper": "the reply's own steps", "released": "0.3 x answer + 0.7 x the reference's steps"}
    spread = found.judge_spread
    disagreement = "" if spread is None else f"; the judges differ by {100 * spread:.1f} points on average"
    yield f"Process score: {protocol[found.protocol]}{disagreement}."
    for title, shares in (("First wrong step", found.first_wrong_third), ("Failure modes", found.failure_modes)):
        if shares:
            yield f"{title}: " + ", ".join(f"{name} {share:.0%}" for name, share in shares.items()) + "."


def unscored_remarks(results: Sequence[Result]) -> Iterator[str]:
    """Errors and skipped samples, named, and grouped by their cause."""
    for outcome, title in ((Outcome.ERROR, "Error"), (Outcome.SKIPPED, "Skipped")):
        causes = grouped((result for result in results if result.outcome is outcome), lambda result: result.reason)
        ordered = sorted(causes.items(), key=lambda cause: -len(cause[1]))
        for reason, members in ordered[:_MOST_CAUSES]:
            count = f" ({len(members):,})" if len(members) > 1 else ""
            names = dict.fromkeys(member.nodeid for member in members)
            yield f"{title}{count}: {one_line(reason, 500)}: {some(names, 3)}"
        if rest := sum(len(members) for _, members in ordered[_MOST_CAUSES:]):
            yield f"{title}: {rest:,} more, named in samples.jsonl."


def run_remarks(board: Scoreboard) -> Iterator[str]:
    yield from board.notes
    yield from (f"Warning: {each}." for each in (board.baseline.warnings if board.baseline else ()))
    usage = board.usage
    for who, each in (("Replies", usage), *((f"Judge {name}", each) for name, each in usage.judges.items())):
        if each.requests or each.reused:
            oldest = f" (the oldest from {each.oldest_reused[:10]})" if each.oldest_reused else ""
            parts = [f"{each.requests:,} asked for, {each.reused:,} reused{oldest}"]
            if any(each.tokens.values()):
                parts.append("{input:,} tokens in, {output:,} out".format(**each.tokens))
            if each.cost is not None:
                least = "at least " if each.without_token_counts else ""
                parts.append(f"cost {least}{money(each.cost)}, of which {money(each.cost_now or 0)} now")
            yield f"{who}: {'; '.join(parts)}."
    if board.spent:
        yield _spent_remark(board.spent, [board.settings, *board.settings.judges])
    if board.stopped_early and board.usage.requests:
        yield "Any reply that came after the gates were settled is paid for and saved, but not scored."


def _spent_remark(spent: Spent, targets: Sequence[TargetInfo]) -> str:
    remark = f"Spent in this run: {money(spent.amount)}" + (f" of --max-cost={spent.cap:g}" if spent.cap else "")
    if lists := sorted({target.prices_from for target in targets if target.prices_from}):
        remark += f", at the list prices of {' and '.join(lists)} in US dollars"
    return remark + (f", and an unknown amount on {some(spent.unpriced)}." if spent.unpriced else ".")


def gate_lines(gate: Gate, most_ids: int | None = FEW_IDS) -> Iterator[str]:
    yield f"{GATE_WORDS[gate.status]}: {gate.scope}: {gate.message}"
    if moved := gate.comparison:
        yield from (f"  {line}" for line in change_remarks(moved, most_ids))


def change_remarks(moved: Change, most_ids: int | None = FEW_IDS) -> Iterator[str]:
    """With None for `most_ids`, every sample is named."""
    for keys, title in ((moved.lost, "right before, not now"), (moved.gained, "right now, not before")):
        yield f"{len(keys):,} {title}" + (f": {some(keys, most_ids or len(keys))}" if keys and most_ids != 0 else "")
    samples, least = plural(moved.paired, "sample"), moved.detectable_drop
    yield f"{samples} could show " + (f"a drop of {100 * least:.1f} points or more" if least else "no drop at all")
