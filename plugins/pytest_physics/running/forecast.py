"""Forecasting the requests, tokens and money that a run has still to spend."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from pytest_physics.config.settings import Settings
from pytest_physics.config.targets import Target
from pytest_physics.core.estimate import Estimate, Range, TargetEstimate, exactly, total
from pytest_physics.core.grouping import grouped
from pytest_physics.core.text import plural, some
from pytest_physics.core.values import Json
from pytest_physics.core.verdict import Outcome
from pytest_physics.models.keys import model_key
from pytest_physics.models.model import Unsent
from pytest_physics.models.spending import guess_input, token_limit
from pytest_physics.models.store import Store
from pytest_physics.running.dry_pass import Attempt, unsent_in

ENOUGH = 5  # saved replies to forecast from
_LATEST = 200
_OUTPUT = Range(300, 2000, 16_000)  # tokens of a reply, from a terse model to one that reasons at length
_JUDGE_OUTPUT = Range(50, 400, 4000)
_UNKNOWN_INPUT = Range(500, 1500, 6000)  # of a prompt that depends on a reply still to come
_GUESSED = Range(0.6, 1, 1.6)  # how far counting characters and figures may be off
_ELSEWHERE = Range(0.4, 1, 2.5)  # how far a reply's length on other problems may be off
_SHARE_JUDGED = {"cascade": Range(0.05, 0.3, 0.7), "official": Range(0, 1, 1), "judge": exactly(1)}
_TOKENS = ("input", "output", "cached_input", "cache_write")


@dataclass(frozen=True)
class _Part:
    """One target's share of one benchmark."""

    requests: Range
    tokens: dict[str, Range]
    basis: str
    is_assumed: bool


def forecast(settings: Settings, store: Store, attempts: Sequence[Attempt], *, is_batch: bool) -> Estimate:
    by_benchmark = grouped(attempts, lambda attempt: attempt.result.benchmark).values()
    targets, is_assumed = [], False
    for target in settings.targets:
        parts = [part for each in by_benchmark if (part := _part(settings, store, target, each))]
        tokens = {name: total(part.tokens.get(name, exactly(0)) for part in parts) for name in _TOKENS}
        cost = exactly(0) if target.is_free or not parts else None
        if prices := target.prices:
            cost = Range(
                *(prices.cost({name: each[n] for name, each in tokens.items()}, is_batch=is_batch) for n in range(3))
            )
        is_assumed = is_assumed or any(part.is_assumed for part in parts)
        targets.append(
            TargetEstimate(
                name=target.title,
                saved=len(_calls(target, attempts)),
                requests=total(part.requests for part in parts),
                input_tokens=tokens["input"],
                output_tokens=tokens["output"],
                cost=cost,
                prices_from=target.prices_from,
                bases=list(dict.fromkeys(part.basis for part in parts)),
            )
        )
    return Estimate(targets=targets, is_batch=is_batch, is_assumed=is_assumed)


def _part(settings: Settings, store: Store, target: Target, attempts: Sequence[Attempt]) -> _Part | None:
    known = [each for each in unsent_in(attempts) if each.model.target is target]
    if target.is_judge:
        later, is_assumed = _later_judging(settings, target, attempts)
    else:  # a prompt whose hint a judge has yet to write
        later = exactly(sum(_lacks_reply(each) and each.result.stage == "judge" for each in attempts))
        is_assumed = False
    if not (requests := total([exactly(len(known)), later])).high:
        return None
    share = "; how often it is needed is assumed" if is_assumed else ""
    assumed_output = _capped(_JUDGE_OUTPUT if target.is_judge else _OUTPUT, target, known)

    if len(seen := _counted(_calls(target, attempts))) >= ENOUGH:
        each, unseen = _tokens_a_reply(target, attempts, requests.likely)
        basis = f"{plural(len(seen), 'saved reply', 'saved replies')} on {attempts[0].result.benchmark}"
        if unseen:
            basis += f", but none on {some(unseen)}"
            high = each["output"].high + assumed_output.high * sum(unseen.values())
            each["output"] = each["output"]._replace(high=high)
        tokens = {name: count.times(requests) for name, count in each.items()}
        return _Part(requests, tokens, basis + share, is_assumed or bool(unseen))

    guessed = exactly(sum(guess_input(each.request) for each in known)).times(_GUESSED)
    if len(seen := _counted(store.latest_details(model_key(target), _LATEST))) >= ENOUGH:
        output = exactly(fmean(each["output"] for each in seen)).times(_ELSEWHERE)
        basis = f"its latest {len(seen):,} saved replies, to other problems or settings"
    else:
        output = assumed_output
        basis = f"an assumption of {output.low:,.0f} to {output.high:,.0f} tokens a reply"
    tokens = {
        "input": total([guessed, later.times(_UNKNOWN_INPUT)]),
        "output": _capped(output, target, known).times(requests),
    }
    return _Part(requests, tokens, basis + share, is_assumed=True)


def _tokens_a_reply(
    target: Target, attempts: Sequence[Attempt], to_come: float
) -> tuple[dict[str, Range], dict[str, float]]:
    """Subsets differ, and saved replies need not be a random sample, so each subset counts by what it has left.

    Also returns the subsets that a random sample would not have missed, each with its share of what is left.
    """
    subsets = grouped(attempts, lambda attempt: attempt.result.subset)
    seen = {name: _counted(_calls(target, members)) for name, members in subsets.items()}
    all_seen = [tokens for found in seen.values() for tokens in found]
    left = Counter(attempt.result.subset for attempt in attempts if attempt.unsent) or Counter(subsets.keys())
    tokens = {}
    for kind in _TOKENS:
        pooled = _mean([each.get(kind, 0) for each in all_seen], to_come)
        means = [fmean(each.get(kind, 0) for each in seen[name] or all_seen) for name in left]
        tokens[kind] = pooled.times(exactly(fmean(means, list(left.values())) / (pooled.likely or 1)))
    unseen = (name for name in left if not seen[name] and len(all_seen) * len(subsets[name]) >= 2 * len(attempts))
    return tokens, {name: left[name] / left.total() for name in unseen}


def _later_judging(settings: Settings, judge: Target, attempts: Sequence[Attempt]) -> tuple[Range, bool]:
    """The judge's requests that cannot be written yet, and whether their number rests on an assumption."""
    for_process = (2 if judge is settings.judges[0] else 1) if settings.process else 0  # cutting steps, marking them

    def still_to_come(attempt: Attempt) -> Range:
        if not attempt.unsent or not settings.process:
            return exactly(0)
        return Range(0, 1, 1) if attempt.result.stage == "process" else exactly(for_process)

    answered = [each for each in attempts if each.result.reply is not None]
    unanswered = sum(map(_lacks_reply, attempts))
    if len(answered) >= ENOUGH:
        counts = [
            len(_calls(judge, [each])) + sum(u.model.target is judge for u in each.unsent) + still_to_come(each).likely
            for each in answered
        ]
        rate = _mean(counts, unanswered)
        rate = rate._replace(high=max(rate.high, rate.likely + 3 / len(answered)))  # none seen does not mean never
    else:
        rate = total([_SHARE_JUDGED[settings.grading], exactly(for_process)])
    later = total([*map(still_to_come, answered), rate.times(exactly(unanswered))])
    return later, bool(unanswered) and len(answered) < ENOUGH


def _lacks_reply(attempt: Attempt) -> bool:
    result = attempt.result
    return result.reply is None and result.outcome is Outcome.ERROR and bool(attempt.unsent)


def _calls(target: Target, attempts: Sequence[Attempt]) -> list[Json]:
    if target.is_judge:
        return [call for each in attempts for call in each.result.judge_calls if call["judge"] == target.name]
    return [each.result.call for each in attempts if each.result.call]


def _counted(calls: Sequence[Json]) -> list[Json]:
    return [call["tokens"] for call in calls if "output" in call.get("tokens", {})]


def _mean(seen: Sequence[float], to_come: float) -> Range:
    """Where the mean of those to come will lie, about 19 times in 20. Lengths are skewed, so few are trusted less."""
    mean = fmean(seen)
    spread = (2 + 10 / len(seen)) * stdev(seen) * math.sqrt(1 / len(seen) + 1 / max(1, to_come))
    return Range(max(min(seen), mean - spread), mean, mean + spread)


def _capped(output: Range, target: Target, known: Sequence[Unsent]) -> Range:
    limit = token_limit(target.merged_params(known[0].request.params if known else {})) or math.inf
    return Range(*(min(each, limit) for each in output))
