"""Read a number with its unit, and tell a unit from a product of symbols."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from pytest_physics.grading.parsing.brackets import outside_brackets
from pytest_physics.grading.parsing.spellings import UPRIGHT
from pytest_physics.grading.parsing.units import MAX_LENGTH, Unit, read_unit
from pytest_physics.grading.patterns import regex

_EXPONENT = r"10\s*\^\s*(?:[{(]\s*([-+]?\s*\d{1,3})\s*[})]|([-+]?\d{1,3}))"
_NUMERAL = regex(
    rf"{UPRIGHT}?(?P<sign>[-+]?)\s*(?:{_EXPONENT}"
    rf"|(?P<digits>[0-9]{{1,40}}(?:\.[0-9]{{0,40}})?|\.[0-9]{{1,40}})(?:[eE]([-+]?\d{{1,3}})|\s*[×*]\s*{_EXPONENT})?)(?![\d.])"
)
_UNIT_START = regex(rf"(?<=[\s\d}})\]π])(?:[{UPRIGHT}A-Za-zμΩÅ°%]|[(\[]\s*{UPRIGHT}|\\frac\s*\{{\s*{UPRIGHT})")
_SYMBOL_THEN_UNIT = regex(rf"[a-jl-zA-Z]\s+{UPRIGHT}")  # `\sin 100πt \,\mathrm{V}` is not in tonne volts.
_LETTERS_ONLY = regex(r"(?:mg|μ ?m?g?|[A-Za-z])(?:[\s*]*[A-Za-z])?(?:[\s*][A-Za-z])?(?:\^\{?[23]\}?)?(?:/[a-z])?")
_SURELY_UNITS = regex(
    r"[ckdnpfμuM] ?m.*|kg(?:[ *]m.*)?|[mnμ]s|m/s|.*Hz|.*Pa|[kmnpμuM] ?[NJWCVAFHTK]|N[ *]?[ms]|J[ */]s|Pa[ *]s"
    r"|ft|eV|Wb|dB|in"
)
_USUALLY_UNITS = frozenset("msNJVWAKC")
_USUALLY_SYMBOLS = frozenset("LhdtuySGD")
_LARGEST_COEFFICIENT = 12  # `3T` may be three periods; `80C` is a charge.


@dataclass(frozen=True, slots=True)
class Numeral:
    """A number, and how finely it was written."""

    value: float
    place: float = 0.0
    """What its last digit is worth; 0 for a closed form such as √2."""
    figures: tuple[int, int] = (0, 0)
    """The fewest and the most significant figures it can have: 1200 has two to four."""
    whole: bool = False
    """It was written as an integer, and so may be exact."""


def read_numeral(tidied: str) -> tuple[Numeral, str] | None:
    """The number that the text starts with, and the rest of the text."""
    numeral = _NUMERAL.match(tidied)
    if not numeral:
        return None
    digits = numeral["digits"] or "1"
    written = [exponent for exponent in numeral.group(2, 3, 5, 6, 7) if exponent]
    exponent = int("".join(written[0].split())) if written else 0
    value = float(f"{numeral['sign']}{digits}e{exponent}")
    significant = digits.replace(".", "").lstrip("0")
    if math.isinf(value) or (significant and abs(value) < 1e-250):
        return None
    fewest = len(significant if "." in digits else significant.rstrip("0"))
    place = float(f"1e{exponent - len(digits.partition('.')[2])}")
    whole = not written and "." not in digits
    return Numeral(value, place, (fewest, len(significant)), whole), tidied[numeral.end() :]


@lru_cache(maxsize=4096)
def split_unit(tidied: str) -> tuple[str, Unit, str] | None:
    """The text before the longest unit that ends it, that unit, and the unit as it was written."""
    for start in outside_brackets(_UNIT_START, tidied):
        head, written = tidied[: start.start()], tidied[start.start() :]
        if len(written) <= MAX_LENGTH and not _SYMBOL_THEN_UNIT.match(written) and (unit := read_unit(written)):
            if re.search(r"[-+/^_]\s*$|\\[a-z]+\s*$", head) or (
                written[0] == "°" and re.search(r"\\(sin|cos|tan)", head)
            ):
                return None
            return head.strip().rstrip("*×"), unit, written
    return None


def may_be_product(number: Numeral, written: str, question: str) -> bool:
    """Whether the letters after a number may be symbols. Upright type, the number and the question all tell."""
    letters = written.strip()
    if UPRIGHT in letters or not _LETTERS_ONLY.fullmatch(letters) or _SURELY_UNITS.fullmatch(letters):
        return False
    if letters in ("c", "l") or (len(letters) > 1 and "^" not in letters) or not number.place:
        return True
    if abs(number.value) > _LARGEST_COEFFICIENT:
        return False
    if letters[0] in _USUALLY_SYMBOLS:
        return True
    if letters[0] in _USUALLY_UNITS:
        return number.whole and _is_named(letters[0], question)
    return _is_named(letters[0], question) or (number.whole and not written[0].isspace())


def _is_named(letter: str, question: str) -> bool:
    """Whether the question uses the letter as a symbol, as in "a mass m" or "$T$"."""
    return bool(re.search(rf"(?:[a-z]{{3}} |[一-鿿] ?|\$|\\\( ?){letter}(?![A-Za-z_/])", question[:5_000]))
