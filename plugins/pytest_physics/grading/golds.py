"""A gold as a caller may give it: text, a number or a list, with units that stand apart from it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TypeAlias

from pytest_physics.core.backslashes import restore_backslashes
from pytest_physics.grading.extracting.marks import trim
from pytest_physics.grading.limits import MAX_LENGTH
from pytest_physics.grading.parsing.brackets import is_enclosed
from pytest_physics.grading.parsing.claims import Interval, Prose
from pytest_physics.grading.parsing.notation import squeeze, tidy
from pytest_physics.grading.parsing.parts import Part, Parts, read_parts
from pytest_physics.grading.parsing.units import StatedUnit, read_stated_unit
from pytest_physics.grading.parsing.values import Compound, Formula, Value
from pytest_physics.grading.patterns import regex

Gold: TypeAlias = str | float | Sequence[str | float]
Units: TypeAlias = str | Sequence[str | None] | None

_ESCAPE_OR_BRACE = regex(r"(?s)\\left(?![a-z])|\\right(?![a-z])|\\.|[{}]")
_STARTS_MIDWAY = regex(r"\A[\s$]*(?:[)\]}^_*/×,;]|\\(?:times|cdot)(?![a-z]))")
_ENDS_MIDWAY = regex(r"(?:(?<![\^_])[=+/^_(]|\\(?:frac|sqrt|times|cdot|approx))[\s$]*\Z")


class ReadGold:
    """A gold whose text and parts are read when first needed, which for a plain number is never."""

    def __init__(self, texts: tuple[str, ...], unit: str | tuple[str | None, ...] | None) -> None:
        self._texts, self.unit = texts, unit
        self.items = len(texts)
        self.written = "; ".join(map(unboxed, texts))

    @cached_property
    def text(self) -> str:
        return tidy(trim(self.written)) if len(self.written) <= MAX_LENGTH else ""

    @cached_property
    def parts(self) -> Parts:
        if len(self.written) > MAX_LENGTH:
            return ()
        parts: list[Part] = []
        for item, text in enumerate(self._texts, 1):
            for index, part in enumerate(read_parts(tidy(trim(unboxed(text))))):
                parts.append(replace(part, item=item, separate=part.separate or not index) if self.items > 1 else part)
        units = [_stated_unit(each) for each in (self.unit if isinstance(self.unit, tuple) else [self.unit])]
        for index, part in enumerate(parts if any(units) else ()):
            place = 0 if len(units) == 1 else part.item - 1 if part.item else index
            parts[index] = replace(part, unit=units[place]) if place < len(units) else part
        return tuple(parts)


_read_gold = lru_cache(maxsize=4096)(ReadGold)


def read_gold(gold: Gold, unit: Units) -> ReadGold:
    return _read_gold(tuple(gold_texts(gold)), unit if unit is None or isinstance(unit, str) else tuple(unit))


def gold_texts(gold: Gold) -> list[str]:
    """One text for each item of a list, or the one text of any other gold."""
    items = gold if isinstance(gold, Sequence) and not isinstance(gold, str) else [gold]
    return [restore_backslashes(str(item)).strip() for item in items]


def unboxed(text: str) -> str:
    """The text without a box round all of it, which some benchmarks leave on their golds."""
    text = restore_backslashes(text).strip()
    if r"\boxed" in text and is_enclosed(group := trim(text).lstrip("$").removeprefix(r"\boxed")) and group[0] == "{":
        return group[1:-1].strip()
    return text


def _stated_unit(text: str | None) -> StatedUnit | None:
    text = restore_backslashes(text or "")
    return read_stated_unit(text) or (StatedUnit(0, None, squeeze(tidy(text)).strip("{}")) if text.strip() else None)


def is_unit(text: str) -> bool:
    r"""Whether all of the text is a unit, a power of ten, or both: `m/s`, `$10^{-3}\ \mathrm{m}$`."""
    return read_stated_unit(restore_backslashes(text)) is not None


def is_legible(part: Part) -> bool:
    """Whether the part holds values that the rules can read. Nothing is evaluated, so this is cheap."""
    if isinstance(part.claim, Interval):
        return all(_is_legible(bound.sides[-1]) for bound in (part.claim.lower, part.claim.upper) if bound)
    return not isinstance(part.claim, Prose) and not part.is_mostly_words and _is_legible(part.claim.sides[-1])


def _is_legible(value: Value) -> bool:
    if isinstance(value, Formula):
        from pytest_physics.grading.parsing.formulas import read_formulas

        return bool(read_formulas(value.text) or read_formulas(value.head))
    return not isinstance(value, Compound) or all(map(_is_legible, value.items))


def is_fragment(gold: Gold) -> bool:
    """Whether the gold was cut out of something longer: its braces do not pair, or it starts or ends at an operator."""
    return any(
        _is_unbalanced(text) or _STARTS_MIDWAY.search(text) or _ENDS_MIDWAY.search(text) for text in gold_texts(gold)
    )


def _is_unbalanced(text: str) -> bool:
    tokens = _ESCAPE_OR_BRACE.findall(text)
    return tokens.count("{") != tokens.count("}") or tokens.count(r"\left") != tokens.count(r"\right")
