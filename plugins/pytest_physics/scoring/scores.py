"""Rolling results up into a score for a benchmark, each subset and each breakdown value."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from statistics import fmean

from pytest_physics.core.benchmark_info import BenchmarkInfo
from pytest_physics.core.grouping import grouped, natural_order
from pytest_physics.core.values import Result
from pytest_physics.core.verdict import Outcome
from pytest_physics.scoring.scoreboard import DetailedScore, Diagnosis, ExamScore, GroupScore, Repeats, Score
from pytest_physics.scoring.statistics import effective_count, pass_at, wilson

MAY_BE_RIGHT = (Outcome.CORRECT, Outcome.UNDECIDED, Outcome.TRUNCATED)


def by_sample(results: Iterable[Result]) -> dict[str, list[Result]]:
    """The scored replies of each sample."""
    return grouped((result for result in results if result.outcome.scored), lambda result: result.key)


def share_right(replies: Sequence[Result], right: Sequence[Outcome] = (Outcome.CORRECT,)) -> float:
    return sum(reply.outcome in right for reply in replies) / len(replies)


def observations(results: Iterable[Result]) -> float:
    """What the scored results are worth in an interval. A cluster is one, with all its repeats and languages."""
    problems = {(result.cluster, result.id) for result in results if result.outcome.scored}
    return effective_count(Counter(cluster for cluster, _ in problems).values())


def score(results: Sequence[Result], *, paired_languages: bool = False, after_stopping: bool = False) -> Score:
    found = Counter(result.outcome for result in results)
    total, counts = len({result.key for result in results}), {outcome.value: found[outcome] for outcome in Outcome}
    if not (samples := list(by_sample(results).values())):
        return Score(total=total, counts=counts, accuracy=None, interval=None, range=None)
    languages = grouped(samples, lambda replies: replies[0].language if paired_languages else "").values()

    def mean(value: Callable[[list[Result]], float]) -> float:
        return fmean([fmean([value(replies) for replies in language]) for language in languages])

    accuracy = mean(share_right)
    is_open = found[Outcome.UNDECIDED] or found[Outcome.TRUNCATED]
    has_process = all(reply.process for replies in samples for reply in replies)
    return Score(
        total=total,
        counts=counts,
        accuracy=accuracy,
        interval=wilson(accuracy, observations(results), after_stopping=after_stopping),
        range=(accuracy, mean(lambda replies: share_right(replies, MAY_BE_RIGHT)) if is_open else accuracy),
        process=mean(lambda replies: fmean(r.process["score"] for r in replies if r.process)) if has_process else None,
        exam=_exam_score(samples),
        groups=_group_score(results, paired_languages, after_stopping),
    )


def _exam_score(samples: Sequence[list[Result]]) -> ExamScore | None:
    if not (possible := sum(replies[0].points or 0 for replies in samples)):
        return None

    def total(in_full: Sequence[Outcome]) -> float:
        return sum(fmean((r.points if r.outcome in in_full else r.earned) or 0 for r in each) for each in samples)

    earned, at_best = (min(total(outcomes), possible) for outcomes in ((Outcome.CORRECT,), MAY_BE_RIGHT))
    return ExamScore(earned=earned, possible=possible, share=earned / possible, at_best=at_best / possible)


def _group_score(results: Sequence[Result], paired_languages: bool, after_stopping: bool) -> GroupScore | None:
    """A group that lacks a problem is left out, since the rest of it would be easier to get wholly right."""
    attempts = defaultdict[tuple[str, str, int], list[Result]](list)  # one for each language and repeat of a group
    for result in results:
        if result.group:
            attempts[result.group, result.language if paired_languages else "", result.repeat].append(result)
    if not attempts:
        return None
    whole = (
        each for each in attempts.values() if len(each) >= each[0].group_size and all(r.outcome.scored for r in each)
    )
    groups = grouped(whole, lambda attempt: attempt[0].group).values()
    left_out = len({name for name, _, _ in attempts}) - len(groups)
    if not groups:
        return GroupScore(total=0, left_out=left_out, share=None, interval=None, at_best=None)

    def mean(right: Sequence[Outcome]) -> float:
        return fmean(fmean(share_right(attempt, right) == 1 for attempt in group) for group in groups)

    share, clusters = mean((Outcome.CORRECT,)), Counter(group[0][0].cluster for group in groups)
    interval = wilson(share, effective_count(clusters.values()), after_stopping=after_stopping)
    return GroupScore(total=len(groups), left_out=left_out, share=share, interval=interval, at_best=mean(MAY_BE_RIGHT))


def ordered(names: Collection[str], order: Sequence[str]) -> list[str]:
    """Those that `order` lists come first, and then the rest by name."""
    return [name for name in order if name in names] + sorted(set(names) - set(order), key=natural_order)


def detailed_score(results: Sequence[Result], about: BenchmarkInfo, *, after_stopping: bool = False) -> DetailedScore:
    score_of = partial(score, paired_languages=about.paired_languages, after_stopping=after_stopping)

    def scored(groups: dict[str, list[Result]], order: Sequence[str] = ()) -> dict[str, Score]:
        return {name: score_of(groups[name]) for name in ordered(groups, order)}

    breakdowns: dict[str, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for name, values in result.fields.items():
            for value in values:
                breakdowns[name][value].append(result)
    replies = [result for result in results if result.outcome.scored]
    stages = Counter(reply.stage for reply in replies if reply.outcome != Outcome.UNDECIDED)
    return DetailedScore(
        **vars(score_of(results)),
        subsets=scored(grouped(results, lambda result: result.subset), about.subset_order),
        by={name: scored(groups) for name, groups in breakdowns.items()},
        stages={stage: count / len(replies) for stage, count in stages.most_common()},
    )


def repeat_scores(results: Sequence[Result], repeats: int) -> Repeats:
    samples = by_sample(results)
    rights = {key: sum(reply.outcome is Outcome.CORRECT for reply in replies) for key, replies in samples.items()}
    chances = {
        str(k): [pass_at(k, rights[key], len(replies)) for key, replies in samples.items() if len(replies) >= k]
        for k in range(1, repeats + 1)
    }
    return Repeats(
        count=repeats,
        pass_at={k: fmean(values) for k, values in chances.items() if values},
        flipping=[key for key, replies in samples.items() if 0 < rights[key] < len(replies)],
    )


def diagnosis(results: Sequence[Result]) -> Diagnosis | None:
    """What the process scores say as a whole: the judges' disagreement, and where and why derivations fail."""
    marked = [result.process for result in results if result.process]
    if not marked:
        return None
    spreads = [max(scores) - min(scores) for each in marked if len(scores := each["judges"].values()) > 1]
    faulty = [each for each in marked if each["first_wrong_step"]]
    thirds = Counter(int(3 * (each["first_wrong_step"] - 0.5) / len(each["steps"])) for each in faulty)
    steps = Counter(each["first_wrong_step"] for each in faulty)
    modes = Counter(each["failure_mode"] for each in marked if each["failure_mode"])
    return Diagnosis(
        protocol=marked[0]["protocol"],
        judge_spread=fmean(spreads) if spreads else None,
        first_wrong_step={str(step): steps[step] for step in sorted(steps)},
        first_wrong_third={
            name: thirds[index] / len(faulty) for index, name in enumerate(("early", "middle", "late")) if faulty
        },
        failures=modes.total(),
        failure_modes={mode: count / modes.total() for mode, count in modes.most_common()},
    )
