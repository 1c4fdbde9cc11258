"""Intervals and tests for accuracies, and for paired differences between them."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from statistics import NormalDist

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
_EXACT_UP_TO = 200  # unequal differences, past which their exact test is slow and the normal one is close


def effective_count(sizes: Collection[int]) -> float:
    """Kish's: how many observations clusters of these sizes are worth. Clusters of one size are worth one each."""
    return sum(sizes) ** 2 / sum(size**2 for size in sizes)


def z_after_stopping(count: float) -> float:
    """In place of Z, for an interval that holds at every count at once: Robbins's normal mixture, tightest near 80."""
    return math.sqrt((1 + 10 / count) * math.log((1 + count / 10) / ALPHA**2))


def wilson(share: float, count: float, *, after_stopping: bool = False) -> tuple[float, float]:
    z = z_after_stopping(count) if after_stopping else Z
    spread = z * math.sqrt(share * (1 - share) / count + (z / count) ** 2 / 4)
    centre, scale = share + z**2 / (2 * count), 1 + z**2 / count
    return 0.0 if share == 0 else (centre - spread) / scale, 1.0 if share == 1 else (centre + spread) / scale


def mcnemar(lost: int, gained: int) -> float:
    """The exact two-sided p-value."""
    count, tail, ways = lost + gained, 0, 1
    for heads in range(min(lost, gained) + 1):
        tail, ways = tail + ways, ways * (count - heads) // (heads + 1)
    return min(1.0, 2 * tail / (1 << count))


def paired_p_value(differences: Sequence[float]) -> float:
    """The two-sided sign-flip test, which is McNemar's where all the differences are of one size."""
    steps = [step for difference in differences if (step := round(difference * 5040))]
    sizes = set(map(abs, steps))
    if len(sizes) <= 1:
        return mcnemar(sum(step < 0 for step in steps), sum(step > 0 for step in steps))
    if len(steps) > _EXACT_UP_TO:
        return 2 * NormalDist().cdf(-abs(sum(steps)) / math.sqrt(sum(step**2 for step in steps)))
    ways = Counter({0: 1})
    for step in steps:
        sums, ways = ways, Counter()
        for total, count in sums.items():
            ways[total + step] += count
            ways[total - step] += count
    return sum(count for total, count in ways.items() if abs(total) >= abs(sum(steps))) / (1 << len(steps))


def paired_interval(differences: Sequence[float]) -> tuple[float, float]:
    """Agresti and Min's interval: half a win, half a loss and a tie are added, so that it never has no width."""
    count = len(differences) + 2
    mean = sum(differences) / count
    error = math.sqrt((sum(each**2 for each in differences) + 1) / count - mean**2) / math.sqrt(count)
    return max(-1.0, mean - Z * error), min(1.0, mean + Z * error)


def detectable_drop(count: int, gained: int, alpha: float) -> float | None:
    """The smallest net drop that would be significant beside this many gains; None if no drop could be."""
    drops = range(1, count - 2 * gained + 1)
    first = bisect_left(drops, True, key=lambda drop: mcnemar(gained + drop, gained) <= alpha)
    return drops[first] / count if first < len(drops) else None


def widened(interval: tuple[float, float], count: int) -> tuple[float, float]:
    """A `paired_interval` that holds after stopping early."""
    centre, spread = sum(interval) / 2, (interval[1] - interval[0]) / 2 * z_after_stopping(count) / Z
    return max(-1.0, centre - spread), min(1.0, centre + spread)


def samples_to_show(drop: float, gained: float, alpha: float) -> int:
    """About how many pairs make this net drop significant, beside this share of gains."""
    half = NormalDist().inv_cdf(1 - alpha / 2) ** 2 * (2 * gained + drop) / 2 + drop
    by_approximation = (half + math.sqrt(half**2 - drop**2)) / drop**2  # with the correction for continuity
    return math.ceil((by_approximation if gained else math.ceil(math.log2(2 / alpha)) / drop) - 1e-9)


def pass_at(k: int, right: int, tries: int) -> float:
    """The chance that k of the tries, drawn at random, hold a right one."""
    return 1 - math.comb(tries - right, k) / math.comb(tries, k)


def percentile(ordered: Sequence[float], share: float) -> float:
    return ordered[max(0, math.ceil(share * len(ordered)) - 1)]
