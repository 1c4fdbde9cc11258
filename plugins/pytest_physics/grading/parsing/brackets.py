"""Find matching brackets in LaTeX, in linear time."""

import re
from collections.abc import Iterator

from pytest_physics.grading.patterns import regex

_BRACE = regex(r"\\.|[{}]", re.DOTALL)
_BRACKET = regex(r"\\begin\b|\\end\b|\\langle|\\rangle|[{}()\[\]]")
_OPENERS = frozenset(["{", "(", "[", r"\begin", r"\langle"])


def closing_brace(text: str, opening: int, reach: int = 20_000) -> int | None:
    """The index of the brace that closes the one at `opening`, if it lies within `reach` characters."""
    depth = 0
    for brace in _BRACE.finditer(text, opening, opening + reach):
        if brace[0] == "{":
            depth += 1
        elif brace[0] == "}":
            depth -= 1
            if depth == 0:
                return brace.start()
    return None


def outside_brackets(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that start within no bracket. Any closer ends any opener, as in `[0, 1)`."""
    depth = position = 0
    for match in pattern.finditer(text):
        for bracket in _BRACKET.findall(text, position, match.start()):
            depth = depth + 1 if bracket in _OPENERS else max(0, depth - 1)
        position = match.start()
        if depth == 0:
            yield match


def split_outside_brackets(pattern: re.Pattern[str], text: str) -> tuple[list[str], list[str]]:
    """The pieces of `text`, and the separators between them."""
    pieces, separators, start = [], [], 0
    for match in outside_brackets(pattern, text):
        pieces.append(text[start : match.start()].strip())
        separators.append(match[0])
        start = match.end()
    return [*pieces, text[start:].strip()], separators


def is_enclosed(text: str) -> bool:
    """Whether one pair of brackets holds all of `text`: true of `(a+b)`, false of `(a)(b)`."""
    if len(text) < 2 or text[0] not in "{([" or text[-1] not in "})]":
        return False
    depth = 0
    for bracket in _BRACKET.finditer(text):
        depth += 1 if bracket[0] in _OPENERS else -1
        if depth == 0:
            return bracket.end() == len(text)
    return False
