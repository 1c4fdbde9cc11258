"""Read one symbol with all that belongs to its name: accents, subscript, primes, and marks such as a star."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from pytest_physics.grading.parsing.brackets import closing_brace
from pytest_physics.grading.parsing.spellings import LETTER
from pytest_physics.grading.parsing.words import words
from pytest_physics.grading.patterns import regex

BASIS = "unit "
MAX_ACCENTS = 16  # In characters of the name.

_ACCENT = regex(r"\\(vec|bold|hat|dot|ddot|bar|tilde|check|mathcal|mathfrak)\s*(\{\s*)?")
_BASE = regex(rf"Δ\s*(?={LETTER}|\\vec|\\bold)|∇\s*(?:\^\s*\{{?2\}}?|[*×])?\s*|({LETTER}|∞)")
_SUBSCRIPT = regex(
    r"\s*_\s*(?:(?=\{)|(max|min|eff|tot(?:al)?|rms|net|out|avg|ext|esc|in\b|eq\b|cm\b|[a-z]{4,}|\d+|[^\s\\(){}])"
    r"|\((\w+)\))|(?<=[^\s\d'}])(\d+)(?![.\d])"
)
_MARK = regex(r"\s*('+)|\s*\^\s*(?:\{\s*([*†+-]|\(\d\))\s*\}|([*†]))")
_PLAIN = rf"(?:\\(?:vec|bold)\s*\{{{LETTER}(?:_\w)?\}}|{LETTER})(?:_\{{?\w+\}}?)?'*"
_ARGUMENTS = regex(rf"\(\s*(?:{_PLAIN}|\d|∞)\s*(?:,\s*(?:{_PLAIN}|\d)\s*)*\)(?!\s*\^)")
_ORDER = r"(?:\^\{?\d\}?)?\s*"
_VARIED = rf"{_ORDER}{_PLAIN}\s*"
_DERIVATIVE = regex(
    rf"\\frac\s*\{{\s*([d∂])\s*({_VARIED})\}}\s*\{{\s*\1\s*({_PLAIN}{_ORDER})\}}"
    rf"|([d∂])\s*({_VARIED})/\s*\4\s*({_PLAIN}{_ORDER})"
)
_BRACKETED = regex(r"\\langle[^<>]{1,60}?\\rangle|\|[^|<>]{1,30}?\\rangle")
_COMMAND = regex(r"\\[a-zA-Z]+")
_DECORATION = regex(r"[\s{}]")
_OPTIONAL_ACCENT = regex(r"\\(?:vec|bold|hat)")
_TIME_DERIVATIVE = regex(rf"d(\^2)?({LETTER}(?:_\w+)?)/dt(?(1)\^2)")
_UNIT_VECTOR = regex(r"(?:(?:hat|vec) )+(?:e_(\w)|([ijk]))|(?:vec )?hat (?:vec )?([xyzrθφρn])")
_AXES = {"i": "x", "j": "y", "k": "z"}
_SYNONYMS = {"ε_o": "ε_0", "μ_o": "μ_0", "k_b": "k_B"}


def is_vector(name: str) -> bool:
    return name.startswith(("vec ", BASIS))


def read_symbol(text: str, position: int) -> tuple[str, int] | None:
    """The name of the symbol at `position`, and where it ends.

    An average, a ket, a derivative and a function's value such as `V(0)` each count as one symbol.
    """
    if whole := _BRACKETED.match(text, position):
        return undecorated(whole[0]), whole.end()
    if derivative := _DERIVATIVE.match(text, position):
        sign, top, bottom = filter(None, derivative.groups())
        return _dotted(_DECORATION.sub("", f"{sign}{top}/{sign}{bottom}")), derivative.end()
    name, braces = "", 0
    while not (base := _BASE.match(text, position)) or not base[1]:
        if len(name) > MAX_ACCENTS:
            return None
        if base:
            name, position = name + _DECORATION.sub("", base[0]), base.end()
        elif accent := _ACCENT.match(text, position):
            name, position, braces = f"{name}{accent[1]} ", accent.end(), braces + accent[0].count("{")
        else:
            return None
    name, position = name + base[1], base.end()
    subscript = marks = ""
    while True:
        if not subscript and (lowered := _read_subscript(text, position)):
            subscript, position = lowered
        elif mark := _MARK.match(text, position):
            marks, position = marks + "".join(mark.groups("")), mark.end()
        elif braces and text[position:].lstrip().startswith("}"):
            braces, position = braces - 1, text.index("}", position) + 1
        else:
            break
    if braces:
        return None
    if arguments := _ARGUMENTS.match(text, position):
        marks, position = marks + undecorated(arguments[0]), arguments.end()
    return _canonical(name + subscript + marks), position


def undecorated(text: str) -> str:
    """The text without spaces, braces, or the arrows and hats that writers often leave off."""
    return _DECORATION.sub("", _OPTIONAL_ACCENT.sub("", text))


def _dotted(derivative: str) -> str:
    """`dx/dt` under the name of `\\dot{x}`."""
    rate = _TIME_DERIVATIVE.fullmatch(derivative)
    return f"{'ddot' if rate[1] else 'dot'} {rate[2]}" if rate else derivative


def _read_subscript(text: str, position: int) -> tuple[str, int] | None:
    subscript = _SUBSCRIPT.match(text, position)
    if not subscript:
        return None
    if bare := "".join(subscript.groups("")):
        return f"_{bare}", subscript.end()
    close = closing_brace(text, subscript.end())
    return None if close is None else ("_" + re.sub(r"[\s{}\\]", "", text[subscript.end() : close]), close + 1)


def _canonical(name: str) -> str:
    name = name.replace("bold", "vec").replace("vec vec", "vec")
    if unit := _UNIT_VECTOR.fullmatch(name):
        axis = "".join(unit.groups(""))
        return BASIS + _AXES.get(axis, axis)
    return _SYNONYMS.get(name, name)


def find_symbols(text: str) -> Iterator[tuple[str, int, int]]:
    """Each symbol in the text, with where it starts and ends. Words are passed over."""
    skipped = dict(word.span() for word in words(text))
    position = 0
    while position < len(text):
        if position in skipped:
            position = skipped[position]
        elif symbol := read_symbol(text, position):
            yield symbol[0], position, symbol[1]
            position = symbol[1]
        else:
            command = _COMMAND.match(text, position)
            position = command.end() if command else position + 1


@lru_cache(maxsize=4096)
def symbols_in(text: str) -> frozenset[str]:
    return frozenset(name for name, _, _ in find_symbols(text))


def substitute(text: str, texts: Mapping[str, str]) -> str:
    """The text with each symbol that `texts` names replaced."""
    for name, start, end in reversed(list(find_symbols(text))):
        if name in texts:
            text = f"{text[:start]}{texts[name]} {text[end:]}"
    return text
