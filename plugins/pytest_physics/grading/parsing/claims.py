"""What one part of an answer claims: an equation, an interval, some other relation, or words."""

import re
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from pytest_physics.grading.parsing.brackets import is_enclosed, split_outside_brackets
from pytest_physics.grading.parsing.names import is_name
from pytest_physics.grading.parsing.spellings import BLANK
from pytest_physics.grading.parsing.values import Quantity, Value, Vector, read_value
from pytest_physics.grading.patterns import regex

RELATION = regex(r"(?<![_^])(?:[=≈]\s*[=≈]?|[<>≤≥≪≫∝∈≠])")

_MIRRORED = str.maketrans("<>≤≥", "><≥≤")


@dataclass(frozen=True, slots=True)
class Equation:
    """A chain of equal values. A bare value is a chain of one."""

    sides: tuple[Value, ...]


class Bound(NamedTuple):
    sides: tuple[Value, ...]
    included: bool


@dataclass(frozen=True, slots=True)
class Interval:
    subject: str
    lower: Bound | None
    upper: Bound | None


@dataclass(frozen=True, slots=True)
class Relation:
    """Any other chain, such as `P ∝ T^4`."""

    sides: tuple[Value, ...]
    signs: str


@dataclass(frozen=True, slots=True)
class Prose:
    text: str


Claim: TypeAlias = Equation | Interval | Relation | Prose


def read_claim(mathematics: str) -> Claim:
    texts, relations = split_outside_brackets(RELATION, mathematics.rstrip(f".:{BLANK}"))
    signs = "".join(relation.strip()[-1] for relation in relations).replace("≈", "=")
    if signs.startswith("=") and not texts[0].strip(BLANK):
        texts, signs = texts[1:], signs[1:]
    if re.fullmatch("=+[<>]", signs) and _is_remark(texts[-2], signs[-1], texts[-1]):
        texts, signs = texts[:-1], signs[:-1]
    sides = tuple(read_value(_ungrouped(text)) for text in texts)
    if len(sides) == 2 and isinstance(sides[0], Quantity) and (is_name(sides[1].text) or texts[0] == "0"):
        sides, signs = sides[::-1], signs.translate(_MIRRORED)
    last = sides[-1].text
    is_open_ended = last.startswith("[") != ("]" in last) or "∞" in last
    if (signs == "∈" or (signs in "=" and is_open_ended)) and (interval := as_interval(Equation(sides))):
        return interval
    if not signs.strip("="):
        return Equation(sides)
    return _inequality(sides, signs) or Relation(sides, signs)


def _is_remark(value: str, sign: str, bound: str) -> bool:
    """True of the last link of `ΔS = R \\ln 2 > 0` and of `Re = 400 < 2000`."""
    one, other = read_value(value), read_value(bound)
    if isinstance(one, Quantity) and isinstance(other, Quantity) and (one.unit == other.unit or bound == "0"):
        return one.number.value < other.number.value if sign == "<" else one.number.value > other.number.value
    return bound == "0"


def as_interval(claim: Claim) -> Interval | None:
    """The claim as an interval, if it can be one: `(0, 1)` alone may also be a point."""
    if not isinstance(claim, Equation):
        return claim if isinstance(claim, Interval) else None
    *names, ends = claim.sides
    if not isinstance(ends, Vector) or len(ends.items) != 2:
        return None
    closed = (ends.text.startswith("["), "]" in ends.text)
    lower, upper = (
        None if "∞" in end.text else Bound((end,), shut) for end, shut in zip(ends.items, closed, strict=True)
    )
    return Interval(names[0].text if names else "", lower, upper)


def _inequality(sides: tuple[Value, ...], signs: str) -> Interval | None:
    if re.fullmatch("[>≥]{2}", signs):
        sides, signs = sides[::-1], signs[::-1].translate(_MIRRORED)
    if re.fullmatch("[<≤]{2}=*", signs):
        low, high = sides[0], sides[-1]
        if isinstance(low, Quantity) and isinstance(high, Quantity) and not low.unit:
            low = read_value(low.text + high.written_unit)
        return Interval(sides[1].text, Bound((low,), signs[0] == "≤"), Bound(sides[2:], signs[1] == "≤"))
    if re.fullmatch("[<>≤≥]=*", signs):
        bound = Bound(sides[1:], signs[0] in "≤≥")
        return Interval(sides[0].text, None, bound) if signs[0] in "<≤" else Interval(sides[0].text, bound, None)
    return None


def _ungrouped(side: str) -> str:
    side = side.rstrip(BLANK)
    return side[1:-1].strip() if side.startswith("{") and is_enclosed(side) else side
