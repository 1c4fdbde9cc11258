"""Read one side of a relation as a typed value. A formula is only recognised here, so that SymPy loads late."""

import re
from dataclasses import dataclass
from functools import lru_cache

from pytest_physics.grading.parsing.brackets import is_enclosed, split_outside_brackets
from pytest_physics.grading.parsing.quantities import Numeral, read_numeral, split_unit
from pytest_physics.grading.parsing.units import Unit, read_unit
from pytest_physics.grading.patterns import regex

MAX_NESTING = 4

_TUPLE = regex(r"(?s)([(\[].*,.*[)\]])([^()\[\],]*)")
_SPAN = regex(r"(?s)([\d.]+)[\s¤]*[-…][\s¤]*([\d.]+)(?![\d.]|\s*[\\(π^/*])(.*)")
_MEASUREMENT = regex(r"(?s)\(?\s*(-?[\d.]+)\s*±\s*([\d.]+)\s*\)?(.*)")
_ALLOWED = regex(r"-?[\d.]+(?: ?\| ?-?[\d.]+)+")
_UPPER_AND_LOWER = (str.maketrans("±∓", "+-"), str.maketrans("±∓", "-+"))
_COMMA, _COLON = regex(","), regex(":")


@dataclass(frozen=True, slots=True)
class Value:
    text: str


@dataclass(frozen=True, slots=True)
class Quantity(Value):
    number: Numeral
    unit: Unit | None = None
    written_unit: str = ""


@dataclass(frozen=True, slots=True)
class Formula(Value):
    head: str
    """The text before the letters that may be its unit."""
    unit: Unit | None = None
    written_unit: str = ""


@dataclass(frozen=True, slots=True)
class Compound(Value):
    items: tuple[Value, ...]


class Vector(Compound):
    """Items in brackets: a vector, a point, a list, or the ends of an interval."""


class Ratio(Compound):
    """`1 : 2 : 3`"""


class Span(Compound):
    """`400-700 nm`"""


class Measurement(Compound):
    """A number and its uncertainty."""


class AnyOf(Compound):
    """`0.5|0.75`, as an answer key lists the values that it allows."""


class BothSigns(Compound):
    """What `±` stands for: the value with the upper signs, and with the lower."""


@lru_cache(maxsize=4096)
def read_value(text: str, nesting: int = 0) -> Value:
    if numeral := read_numeral(text):
        number, rest = numeral
        if not rest.strip() or read_unit(rest):
            return Quantity(text, number, read_unit(rest), rest)
    if nesting < MAX_NESTING and (compound := _split(text)):
        kind, items = compound
        return kind(text, tuple(read_value(item.strip(), nesting + 1) for item in items))
    return Formula(text, *(split_unit(text) or (text, None, "")))


def _is_difference(kind: type[Compound], pair: re.Match[str]) -> bool:
    low, high = read_numeral(pair[1]), read_numeral(pair[2])
    return kind is Span and not (low and high and low[0].value < high[0].value)


def _split(text: str) -> tuple[type[Compound], list[str]] | None:
    for kind, pattern in ((Span, _SPAN), (Measurement, _MEASUREMENT)):
        pair = pattern.fullmatch(text)
        if pair and isinstance(read_value(pair[2] + pair[3], MAX_NESTING), Quantity) and not _is_difference(kind, pair):
            return kind, [pair[1] + pair[3], pair[2] + pair[3]]
    if _ALLOWED.fullmatch(text):
        return AnyOf, text.split("|")
    if "±" in text or "∓" in text:
        return BothSigns, [text.translate(signs) for signs in _UPPER_AND_LOWER]
    if (found := _TUPLE.fullmatch(text)) and is_enclosed(found[1]) and (not found[2].strip() or read_unit(found[2])):
        items, commas = split_outside_brackets(_COMMA, found[1][1:-1])
        if commas:
            return Vector, [f"{item} {found[2]}" for item in items]
    terms, colons = split_outside_brackets(_COLON, text)
    return (Ratio, terms) if colons else None
