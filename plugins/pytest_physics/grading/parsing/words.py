"""Tell words from mathematics. Dollar signs are no guide: replies and golds often lack or unbalance them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pytest_physics.grading.parsing.brackets import outside_brackets, split_outside_brackets
from pytest_physics.grading.parsing.spellings import BLANK, UPRIGHT
from pytest_physics.grading.parsing.units import COUNTED, is_unit_word
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import ALSO_PRODUCTS, ROLES, UNIT_GLUE, Role, roles_of

LONGEST_PHRASE = 5  # In words, or in Chinese characters.

_CANDIDATE = regex(
    r"(?<![_^])[一-鿿]+|\b(?:i\.e|e\.g)\.|(?<=[一-鿿])[A-Za-z][a-z]{3,}"
    r"|(?<![\\\w^])(?<!_¤)(?:I(?='[a-z])|[A-Za-z][a-z]+|[A-Z]{3,})(?:'[a-z]+|-[A-Za-z][a-z]{2,})*(?![A-Za-z\d_^α-ω])"
)
_SUBSCRIPT = regex(r"_\s*\{(?:[^{}]|\{[^{}]*\})*\}")
_NUMBER_END = regex(rf"[\d}})π/*°μ][\s{UPRIGHT}(]*$|\d[\s{UPRIGHT}]*[A-Za-zΩ]{{1,3}}[\s{UPRIGHT}]+$")
_OPERATORS = tuple("+-*/×=≈^{}")
_PUNCTUATION = regex(r"[,;\n]|\A\s*!\s*\Z|:(?!\d)|\.(?!\d)|(?<![^\s])\([\s¤]*\Z|\A[\s¤]*[()][\s¤]*\Z")


class Word(NamedTuple):
    """A phrase in lower case, a run of mathematics, or a mark of punctuation. An unknown word has no role."""

    text: str
    roles: frozenset[Role]

    def has(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)


def words(tidied: str) -> Iterator[re.Match[str]]:
    """The words outside all brackets. A unit's name that follows a number is no word."""
    return _without_mathematics(outside_brackets(_CANDIDATE, tidied))


def has_words(tidied: str) -> bool:
    return any(_all_words(tidied))


def any_has(phrases: Iterable[Word], *roles: Role) -> bool:
    return any(word.has(*roles) for word in phrases)


@lru_cache(maxsize=4096)
def read_words(tidied: str) -> tuple[Word, ...]:
    """All of the text, with the longest phrases that the vocabulary knows."""
    found: list[Word] = []
    position = 0
    for word in _all_words(tidied):
        found += _between_words(tidied[position : word.start()])
        found += [Word(text, frozenset()) for text in ([word[0].lower()] if word[0].isascii() else word[0])]
        position = word.end()
    found += _between_words(tidied[position:])
    phrases: list[Word] = []
    index = 0
    while index < len(found):
        texts = [word.text for word in found[index : index + LONGEST_PHRASE]]
        joint = " " if texts[0].isascii() else ""
        length = next((n for n in range(len(texts), 1, -1) if joint.join(texts[:n]) in ROLES), 1)
        phrase = joint.join(texts[:length])
        phrases.append(found[index] if length == 1 and found[index].roles else Word(phrase, roles_of(phrase)))
        index += length
    return tuple(phrases)


def _between_words(gap: str) -> Iterator[Word]:
    runs, marks = split_outside_brackets(_PUNCTUATION, gap)
    for run, mark in zip(runs, [*marks, ""], strict=True):
        if (run := run.strip(f"{BLANK}\"'#*" if len(run) < 4 else BLANK)) in ("a", "I"):
            yield Word(run.lower(), frozenset())
        elif run.strip("(){}"):
            yield Word(run, frozenset([Role.MATH]))
        if mark:
            yield Word(mark, frozenset([Role.COLON if mark == ":" else Role.COMMA]))


def _all_words(tidied: str) -> Iterator[re.Match[str]]:
    masked = _SUBSCRIPT.sub(lambda subscript: "_".ljust(len(subscript[0]), "0"), tidied)
    return _without_mathematics(_CANDIDATE.finditer(masked))


def _without_mathematics(candidates: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    unit_end = -1
    for candidate in candidates:
        text, (start, end), word = candidate.string, candidate.span(), candidate[0]
        before, after = text[max(0, start - 30) : start], text[end : end + 30]
        in_unit = _NUMBER_END.search(before) or (unit_end >= 0 and not text[unit_end:start].strip(BLANK))
        if in_unit and _continues_unit(word, after):
            unit_end = end
        elif _is_word(word, before, after):
            yield candidate


def _continues_unit(word: str, after: str) -> bool:
    if word in ALSO_PRODUCTS:  # "in" and "as" are units only at the end.
        return is_unit_word(word) and not re.match(r"\s+\S", after)
    pieces = word.split("-")
    return bool(COUNTED.match(word + after)) or all(piece in UNIT_GLUE or is_unit_word(piece) for piece in pieces)


def _is_word(word: str, before: str, after: str) -> bool:
    if not word.isascii():
        return True
    if word.lower() in ALSO_PRODUCTS:
        before, after = before.replace(UPRIGHT, ""), after.replace(UPRIGHT, "")
        after = re.sub(r"\A\s+-(?=\d)", " ", after) if re.search(r"[a-z]{4} \Z", before) else after  # "melts at -100"
        spaced = (not before or before[-1].isspace() or before[-1] == "(") and after[:1].isspace()
        return spaced and not before.rstrip().endswith(_OPERATORS[:-1]) and not after.lstrip().startswith(_OPERATORS)
    if word.lower() in ROLES or word.isupper() or word.startswith(("mg", "mv")):
        return word.lower() in ROLES
    is_long = len(word) > 3 or (len(word) > 2 and before.endswith(UPRIGHT))
    return is_long and bool(re.search("[aeiouy]", word[1:]) or roles_of(word))
