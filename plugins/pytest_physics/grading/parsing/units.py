"""Read a unit, such as `kJ/(kg·K)` or `metres per second squared`. This needs no pint."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.rewrites import Rewrites
from pytest_physics.grading.parsing.spellings import THIN_SPACE, UPRIGHT
from pytest_physics.grading.parsing.unit_names import SYMBOLS, WORDS
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import (
    POWERS_AFTER_UNIT,
    POWERS_BEFORE_UNIT,
    UNIT_GLUE,
    Role,
    any_of,
    finder,
    pattern,
)

MAX_LENGTH = 80
MAX_NAMED = 8

# What is counted has no dimension: `atoms/cm^3` is `cm^-3`.
COUNTED = regex(rf"{pattern(Role.COUNTED)}(?=[\s¤]*(?:/|{pattern(Role.PER)}))")

_DIVIDES = r"(?=\s*\^\s*[{(]?\s*-)"
_DEGREE = r"(?:°|\bdeg(?:ree)?s?)\s*"
UNIT_SPELLINGS = Rewrites(
    fraction=(r"\\frac\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*\{((?:[^{}]|\{[^{}]*\})*)\}", r"(\1)/(\2)"),
    degrees_of_a_scale=(rf"{_DEGREE}(?=(?:[Cc]elsius|[Cc]entigrade|[Ff]ahrenheit|[Kk]elvin|K)\b)", ""),
    degree_sign=(rf"{_DEGREE}([CF])\b", r"°\1"),
    counted_thing=(rf"\A{COUNTED.pattern}", "1"),
    pound_subscript=(r"lb_\{?([mf])\}?", r"lb\1"),
    spaced_prefix=(r"(μ|\b[kMG](?=\s+(?:Ω|eV|Hz)))\s+", r"\1"),
    spaced_mercury=(r"\b([cm]m)\s+Hg", r"\1Hg"),
    dotted_abbreviation=(r"\b([A-Z])\.([A-Z])\.?$", r"\1\2"),
    per=(pattern(Role.PER), "/"),
    r_for_revolution=(r"\br(?=\s*/)", "rev"),
    power_after=(rf"\s*({any_of(POWERS_AFTER_UNIT)})", lambda word: f"^{POWERS_AFTER_UNIT[word[1].lower()]}"),
    power_before=(
        rf"({any_of(POWERS_BEFORE_UNIT)})\s+([a-z]+)",
        lambda w: f"{w[2]}^{POWERS_BEFORE_UNIT[w[1].lower()]}",
    ),
    # `ms^-1` is a speed, never a rate per millisecond.
    joined_divisor=(rf"(\b(?:k?m|cm|rad)(?=[sh])|\Am(?=[NKVW]))(\w){_DIVIDES}", r"\1 \2"),
    joined_amount=(rf"\b(k?J|N|W|k?g|k?cal)(k?g|mol|cm|C){_DIVIDES}", r"\1 \2"),
)
_TOKEN = regex(
    r"\s*(?:(?P<name>°[CF]?|%|[A-Za-zμΩÅ]+)|(?P<sign>[/()\[\]{}])|[*×.]|-(?=[A-Za-z])|1(?=\s*/|\)/))"
    r"(?:\s*\^\s*(?:[{(]\s*(?P<braced>[-+]?\s*\d{1,2}(?:/[1-9])?)\s*[})]|(?P<bare>-?\d))|"
    r"(?:(?<=[ms])|(?<=ft))(?P<joined>[23])\b)?"
)
_POWER = regex(r"[\s×*]*(?:10\s*\^|1[eE])\s*[{(]?\s*([-+]? ?\d{1,2})(?!\d)\s*[})]?[\s¤]*")
_NAMES_UNIT = regex(
    rf"(?:{pattern(Role.UNIT)}|_{{3,}}|(?P<bracket>[(（])?(?P<weak>{pattern(Role.IN_UNIT)}))[\s:：]*+(?=(?P<rest>.{{1,60}}))"
)
_UNIT_END = regex(r"[,;?:，。；？）]|\.(?!\w)|\)(?!\^)|\s\(|\Z|\s(?=[a-z]{2})|为|表示|作")
# Symbols that are written together without a space.
_RUN = regex(r"(k?N|kg|J|W|V|A|mA|T|Pa|Ω|C|eV|mol|dyn|erg)(m|cm|s|h|K)")


@dataclass(frozen=True, slots=True)
class Unit:
    power_of_ten: Fraction
    factors: tuple[tuple[str, Fraction], ...]
    """pint's names, sorted, each with its exponent."""
    text: str

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.factors)

    @property
    def sole_name(self) -> str:
        """The name, if this is one unit to the first power."""
        return self.factors[0][0] if len(self.factors) == 1 and self.factors[0][1] == 1 else ""


class StatedUnit(NamedTuple):
    """A unit that is given apart from the number, such as `10^{-19} J`. Either half may be missing."""

    power: int
    unit: Unit | None
    unread: str = ""
    """Its text, where it is no unit that we know."""


def is_unit_word(word: str) -> bool:
    return word in SYMBOLS or word.lower() in WORDS or bool(_RUN.fullmatch(word))


@lru_cache(maxsize=4096)
def read_unit(tidied: str) -> Unit | None:
    """The unit that all of the text spells, if any. All that follows a slash divides: `J/kg K` is J/(kg K)."""
    text = " ".join(tidied.replace(UPRIGHT, "").split())
    if not text or len(text) > MAX_LENGTH:
        return None
    terms = _read_terms(UNIT_SPELLINGS.apply(text))
    if not terms:
        return None
    exponents: dict[str, Fraction] = {}
    for _, name, exponent in terms:
        exponents[name] = exponents.get(name, Fraction()) + exponent
    power = sum((power * exponent for power, _, exponent in terms), Fraction())
    return Unit(power, tuple(sorted(factor for factor in exponents.items() if factor[1])), _typeset(text))


@lru_cache(maxsize=1024)
def read_stated_unit(raw: str) -> StatedUnit | None:
    """The unit, the power of ten, or both, that all of this untidied text spells."""
    tidied = tidy(f"1{THIN_SPACE}{raw[:MAX_LENGTH]}")[1:].lstrip()  # Chinese names are known only after a number.
    if tidied.count("{") != tidied.count("}"):
        tidied = re.sub(r"[{}]", "", re.sub(r"\^\{([^{}]*)\}", r"^(\1)", tidied))
    power = _POWER.match(tidied)
    rest = tidied[power.end() :] if power else tidied
    unit = read_unit(rest)
    if unit or (power and (not rest or finder(Role.COUNTED).fullmatch(rest))):
        return StatedUnit(int(power[1].replace(" ", "")) if power else 0, unit)
    return None


def named_units(text: str) -> list[StatedUnit]:
    """The units that a sentence says values are in: "in km/h", "(Unit: MeV)", "以米为单位", "____ cm"."""
    named = []
    for marker in list(_NAMES_UNIT.finditer(text))[-MAX_NAMED:]:
        for end in reversed(list(_UNIT_END.finditer(marker["rest"]))[:6]):
            written = marker["rest"][: end.start()].strip("$ ")
            is_label = marker["weak"] and not marker["bracket"] and re.fullmatch(r"[^msNJWVK%°]|\d.*", written)
            if not is_label and _may_be_unit(written) and (stated := read_stated_unit(written)):
                named.append(stated)
                break
    return named


def _may_be_unit(raw: str) -> bool:
    """A quick test, since most of what follows "in" is words."""
    return all(is_unit_word(word) or word in UNIT_GLUE for word in re.findall(r"(?<![\\A-Za-z])[A-Za-z]{3,}", raw))


def _typeset(unit: str) -> str:
    return re.sub(r"\^\{([^{}]*)\}", r"^\1", re.sub(r" ?\* ?", "·", unit))


def _read_terms(text: str) -> list[tuple[int, str, Fraction]] | None:
    terms: list[tuple[int, str, Fraction]] = []
    groups: list[tuple[int, int]] = []  # For each open bracket: its first term, and the sign outside it.
    sign, position = 1, 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if not token:
            return None
        position = token.end()
        exponent = Fraction("".join((token["braced"] or token["bare"] or token["joined"] or "1").split()))
        if token["name"]:
            names = _look_up(token["name"])
            if not names:
                return None
            terms += [(*name, Fraction(sign)) for name in names[:-1]] + [(*names[-1], sign * exponent)]
        elif token["sign"] == "/":
            sign = -1
        elif token["sign"] in ("(", "[", "{"):
            groups.append((len(terms), sign))
            sign = 1
        elif token["sign"]:
            if not groups:
                return None
            first, sign = groups.pop()
            terms[first:] = [(power, name, inner * sign * exponent) for power, name, inner in terms[first:]]
    return None if groups or text.endswith(("/", "*", "×")) else terms


def _look_up(spelling: str) -> list[tuple[int, str]]:
    if known := SYMBOLS.get(spelling) or WORDS.get(spelling.lower()):
        return [known]
    run = _RUN.fullmatch(spelling)
    return [SYMBOLS.get(symbol) or WORDS[symbol] for symbol in run.groups()] if run else []
