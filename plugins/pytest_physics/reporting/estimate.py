"""What --estimate prints."""

from collections.abc import Callable, Iterator

from pytest_physics.core.estimate import Estimate, Range
from pytest_physics.core.text import money, some
from pytest_physics.reporting.findings import Table
from pytest_physics.reporting.terminal import table_lines


def estimate_lines(estimate: Estimate, *, may_stop_early: bool) -> Iterator[str]:
    targets = estimate.targets
    rows = [
        [
            each.name,
            f"{each.saved:,}",
            ranged(each.requests, "{:,.0f}".format),
            ranged(each.input_tokens, _tokens),
            ranged(each.output_tokens, _tokens),
            ranged(each.cost, money) if each.cost else "unknown",
        ]
        for each in targets
    ]
    yield from ("", "Still to send" + (", at the batch rate" if estimate.is_batch else ""))
    yield from table_lines(Table(["", "saved", "requests", "tokens in", "tokens out", "cost"], rows))
    for each in targets:
        if each.bases:
            listed = [f"{each.prices_from}'s list prices, in US dollars"] if each.prices_from else []
            yield f"Basis for {each.name}: {'; '.join([*each.bases, *listed])}."
    if estimate.is_assumed:
        yield "For a better estimate, run it once with --sample=20: the full run reuses those replies."
    if may_stop_early:
        yield "This is for the full run; --stop-early spends less unless a gate is a close call."
    cost, unpriced = estimate.known_cost, [each.name for each in targets if not each.cost]
    if unpriced:
        yield f"The prices of {some(unpriced)} are unknown: add `prices:` under `models:` in physics.yaml."
    amount = ranged(cost, money) + (" and an unknown amount" if unpriced else "")
    yield f"ESTIMATE (exit 0): {'the cost is unknown' if unpriced and not cost.high else amount}; nothing was sent"


def ranged(figures: Range, shown: Callable[[float], str]) -> str:
    low, likely, high = map(shown, figures)
    return likely if low == high else f"{likely} ({low} to {high})"


def _tokens(count: float) -> str:
    return f"{count / 1e6:,.1f}M" if count >= 1e6 else f"{count / 1e3:.0f}k" if count >= 1e4 else f"{count:,.0f}"
