"""Comparing two sets of results sample by sample: a run with its baseline, or a variant with the default."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from statistics import fmean

from pytest_physics.config.gate_rules import GateRule
from pytest_physics.core.benchmark_info import BenchmarkInfo
from pytest_physics.core.errors import UsageError
from pytest_physics.core.grouping import grouped
from pytest_physics.core.text import plural
from pytest_physics.core.values import Result
from pytest_physics.core.verdict import Outcome
from pytest_physics.scoring.run import Results, Run
from pytest_physics.scoring.scoreboard import Change, Difference, Gain, Scoreboard, VariantGain
from pytest_physics.scoring.scores import MAY_BE_RIGHT, by_sample, share_right
from pytest_physics.scoring.statistics import ALPHA, detectable_drop, paired_interval, paired_p_value, widened


@dataclass(frozen=True, slots=True)
class Pair:
    sample: Result
    before: float
    after: float
    at_best: float  # `after`, were its undecided and truncated replies right
    before_at_best: float
    had_figure: bool  # before

    @property
    def language(self) -> str:
        """Set only where a problem has a row for each language."""
        return self.sample.key.removeprefix(self.sample.id)


def pair_up(before: Sequence[Result], after: Sequence[Result], *, same_figures: bool = True) -> list[Pair]:
    """The samples of one benchmark that are scored on both sides, and are the same problem on both."""
    earlier, pairs = by_sample(before), []
    for key, replies in by_sample(after).items():
        if (olds := earlier.get(key)) and _is_same_problem(olds[0], replies[0], same_figures):
            pair = Pair(
                sample=replies[0],
                before=share_right(olds),
                after=share_right(replies),
                at_best=share_right(replies, MAY_BE_RIGHT),
                before_at_best=share_right(olds, MAY_BE_RIGHT),
                had_figure=bool(olds[0].figures),
            )
            pairs.append(pair)
    return pairs


def _is_same_problem(old: Result, new: Result, same_figures: bool) -> bool:
    figures_differ = old.figures_hash and new.figures_hash and old.figures_hash != new.figures_hash
    return old.problem_hash == new.problem_hash and not (same_figures and figures_differ)


def change(pairs: Sequence[Pair], alpha: float = ALPHA, *, at_best: bool = False) -> Change:
    """`at_best` counts the later side's undecided and truncated replies as right."""
    raised = [replace(pair, after=pair.at_best) for pair in pairs]
    moved = _change(raised if at_best else pairs, alpha)
    if at_best or not moved.is_significant:
        return moved
    narrowed = _change(raised if moved.change < 0 else [replace(p, before=p.before_at_best) for p in pairs], alpha)
    return replace(moved, is_open=not narrowed.is_significant or narrowed.change * moved.change <= 0)


def _change(pairs: Sequence[Pair], alpha: float) -> Change:
    """A cluster is one observation, and each language weighs the same, as in the score."""
    clusters = grouped(pairs, lambda pair: pair.sample.cluster).values()
    mean_size = len({pair.sample.id for pair in pairs}) / len(clusters)
    languages = Counter(pair.language for pair in pairs)
    weights = {name: len(clusters) / (len(languages) * count) for name, count in languages.items()}
    before = [sum(weights[pair.language] * pair.before for pair in cluster) for cluster in clusters]
    after = [sum(weights[pair.language] * pair.after for pair in cluster) for cluster in clusters]
    differences = [new - old for old, new in zip(before, after, strict=True)]
    return Change(
        paired=len(pairs),
        before=fmean(before),
        after=fmean(after),
        change=fmean(differences),
        interval=paired_interval(differences),
        p_value=paired_p_value([mean_size * each for each in differences]),  # in whole problems, so that ties stay ties
        alpha=alpha,
        detectable_drop=detectable_drop(len(differences), sum(each > 0 for each in differences), alpha),
        lost=[pair.sample.key for pair in pairs if pair.after < pair.before],
        gained=[pair.sample.key for pair in pairs if pair.after > pair.before],
    )


def after_stopping(moved: Change) -> Change:
    """With an interval that holds after stopping early."""
    return replace(moved, interval=widened(moved.interval, moved.paired))


def variant_gains(run: Run) -> list[VariantGain]:
    """Each variant against its benchmark's default, on the samples that both could ask."""
    results, benchmarks = run.by_benchmark(), run.benchmarks
    gains = []
    for base, names in grouped(benchmarks, lambda name: benchmarks[name].base).items():
        reference = base if base in names else names[0]
        for name in (name for name in names if name != reference):
            if pairs := pair_up(results[reference], results[name], same_figures=False):
                gains.append(_variant_gain(run, name, reference, pairs))
    return gains


def _variant_gain(run: Run, name: str, reference: str, pairs: list[Pair]) -> VariantGain:
    field = run.benchmarks[name].gains_by
    is_blind = run.benchmarks[reference].sends_figures and not run.benchmarks[name].sends_figures

    def change_in(part: list[Pair]) -> Change:
        return after_stopping(change(part)) if run.settlement else change(part)

    def without_figure(part: list[Pair]) -> Change | None:
        """A problem that never had a figure says nothing of what seeing is worth."""
        with_figure = [pair for pair in part if pair.had_figure]
        return change_in(with_figure) if is_blind and with_figure else None

    def gain(part: list[Pair]) -> Gain:
        moved, unseen = change_in(part), without_figure(part)
        kept = {each.name: getattr(moved, each.name) for each in fields(Difference)}
        return Gain(**kept, solved_without_figure=unseen.after if unseen else None)

    groups = grouped(pairs, lambda pair: pair.sample.fields.get(field, ["unknown"])[0]) if field else {}
    by = {value: gain(groups[value]) for value in sorted(groups)}
    whole, unseen = gain(pairs), without_figure(pairs)
    return VariantGain(**vars(whole), benchmark=name, reference=reference, split_by=field, by=by, with_figure=unseen)


def require_unbiased(baseline: Results) -> None:
    if baseline.scoreboard.settings.selection.by_outcome:
        raise UsageError(f"{baseline.folder} is no baseline: its samples were selected by earlier outcomes")


def require_baseline(
    baseline: Results,
    rules: Sequence[GateRule],
    benchmarks: dict[str, BenchmarkInfo],
    problems: dict[str, dict[str, str]],
) -> None:
    """`problems` holds each benchmark's selected samples, with their hashes."""
    require_unbiased(baseline)
    scopes = {rule.scope.partition("::")[0] for rule in rules if rule.kind == "max_drop"}
    for name in (name for name in benchmarks if scopes & {"", name}):
        if not (theirs := baseline.scoreboard.benchmarks.get(name)):
            raise UsageError(f"the baseline did not run {name}")
        require_same_problems(name, benchmarks[name], theirs.about, problems[name], baseline.of(name))


def require_same_problems(
    name: str, ours: BenchmarkInfo, theirs: BenchmarkInfo, hashes: dict[str, str], old: Sequence[Result]
) -> None:
    """Refuses a baseline that cannot be paired with a benchmark, whose selected problems have these hashes."""
    if theirs.split != ours.split:
        raise UsageError(f"the baseline ran the split '{theirs.split}' of {name}, not '{ours.split}'")
    if (theirs.generator_version, theirs.seed) != (ours.generator_version, ours.seed) and theirs.generator_version:
        made = f"the baseline ran {name} from version {theirs.generator_version} of its generator"
        if theirs.generator_version != ours.generator_version:
            raise UsageError(f"{made}, whose problems differ; run the baseline again")
        raise UsageError(f"{made} with --seed={theirs.seed}, not --seed={ours.seed}")
    agree = [hashes[each.key] == each.problem_hash for each in old if each.key in hashes and each.outcome.scored]
    if 2 * sum(agree) <= len(agree):
        detail = (
            f"{len(agree) - sum(agree):,} of the {len(agree):,} that share an id differ" if agree else "no id in common"
        )
        raise UsageError(f"the baseline ran different problems of {name}: {detail}")


def differences(ours: Scoreboard, theirs: Scoreboard) -> list[str]:
    """Warnings of what, besides the model, differs between two runs."""
    now, then, found = ours.settings, theirs.settings, []
    for name in ("grading", "repeats"):
        if getattr(now, name) != getattr(then, name):
            found.append(f"{name} ({getattr(then, name)} then, {getattr(now, name)} now)")
    if [judge.name for judge in now.judges] != [judge.name for judge in then.judges]:
        found.append("grading (other judges)")
    if now.hooks != then.hooks:
        found.append("their hooks")
    if ours.versions["pytest-physics"] != theirs.versions["pytest-physics"]:
        found.append(f"grading (pytest-physics {theirs.versions['pytest-physics']} then)")
    for name in (name for name in ours.benchmarks if name in theirs.benchmarks):
        new, old = ours.benchmarks[name].about, theirs.benchmarks[name].about
        if new.prompt_hash != old.prompt_hash:
            found.append(f"the prompt of {name}")
        if new.tolerance != old.tolerance:
            found.append(f"the grading tolerance of {name}")
        if (now.errata or {}).get(name) != (then.errata or {}).get(name):
            found.append(f"the errata of {name}")
        if columns := sorted(set(new.grading_columns) ^ set(old.grading_columns)):
            found.append(f"the columns of {name} that count ({', '.join(columns)} in only one)")
    return [*(f"the runs differ in {each}" for each in found), *(f"the baseline {each}" for each in gaps(theirs))]


def gaps(board: Scoreboard) -> Iterator[str]:
    """What a run lacks, each as the end of a sentence."""
    if not board.complete:
        yield "is incomplete"
    if errors := sum(each.counts[Outcome.ERROR] for each in board.benchmarks.values()):
        yield f"has {plural(errors, 'error')}, left out"
