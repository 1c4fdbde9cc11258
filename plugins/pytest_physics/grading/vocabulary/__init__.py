"""Every word that the rules know, merged from one module a language."""

import re
from collections.abc import Iterable
from functools import cache

from pytest_physics.grading.vocabulary import en, zh
from pytest_physics.grading.vocabulary.roles import Role

__all__ = ["Role"]

_LANGUAGES = (en, zh)
_FRAME = " \t\n\u2009¤*_#(（"  # What may stand between a word and the edge of its text.


def phrases(entries: str) -> list[str]:
    return [entry.replace("_", " ") for entry in entries.split()]


def _meanings(table: str) -> dict[str, tuple[str, ...]]:
    """For each phrase in this table of any language, the keys that it is listed under."""
    meanings: dict[str, tuple[str, ...]] = {}
    for language in _LANGUAGES:
        for meaning, entries in getattr(language, table).items():
            for phrase in phrases(entries):
                meanings[phrase] = (*meanings.get(phrase, ()), meaning)
    return meanings


def _meaning(table: str) -> dict[str, str]:
    return {phrase: meanings[0] for phrase, meanings in _meanings(table).items()}


@cache
def words_for(*roles: Role) -> frozenset[str]:
    return frozenset(
        phrase for language in _LANGUAGES for role in roles for phrase in phrases(language.WORDS.get(role, ""))
    )


def any_of(entries: Iterable[str]) -> str:
    """A pattern for any of these phrases, in either case, and not within a longer word."""
    longest_first = sorted(entries, key=lambda phrase: (-len(phrase), phrase))
    spaced = "|".join(re.escape(phrase) for phrase in longest_first if "a" <= phrase < "{") or "(?!)"
    unspaced = "|".join(phrase for phrase in longest_first if not "a" <= phrase < "{") or "(?!)"
    return rf"(?:(?<![A-Za-z\\])(?ai:{spaced})(?![A-Za-z])|{unspaced})"


@cache
def pattern(*roles: Role) -> str:
    return any_of(words_for(*roles))


@cache
def finder(*roles: Role) -> re.Pattern[str]:
    return re.compile(pattern(*roles))


def opens_with(text: str, *roles: Role) -> bool:
    return bool(finder(*roles).match(text.lstrip(_FRAME)))


@cache
def _last_letters(*roles: Role) -> frozenset[str]:
    return frozenset(phrase[-2:] for phrase in words_for(*roles))


def ends_with(text: str, *roles: Role) -> bool:
    end = text.rstrip(_FRAME)[-40:]
    if _last_letters(*roles).isdisjoint((end[-1:].lower(), end[-2:].lower())):  # A search takes ten times as long.
        return False
    return any(found.end() == len(end) for found in finder(*roles).finditer(end))


def stem(word: str) -> str:
    """The word without its ending, so that "moves" is known wherever "moving" is."""
    return next((word[: -len(end)] for end in en.ENDINGS if word.endswith(end) and len(word) > len(end) + 2), word)


def roles_of(phrase: str) -> frozenset[Role]:
    return ROLES.get(phrase) or _ROLES_BY_STEM.get(stem(phrase), frozenset())


SENSES = _meanings("SENSES")
LABELS = _meaning("LABELS")
QUANTITIES = _meaning("QUANTITIES")
RIVALS = _meaning("RIVALS")
LETTERS = en.LETTERS
NUMBERS = _meaning("NUMBERS")
POWERS_OF_TEN = _meaning("POWERS_OF_TEN")
POWERS_BEFORE_UNIT = _meaning("POWERS_BEFORE_UNIT")
POWERS_AFTER_UNIT = _meaning("POWERS_AFTER_UNIT")
UNITS = _meaning("UNITS")
NOT_UNITS = phrases(zh.NOT_UNITS)
ALSO_PRODUCTS = phrases(en.ALSO_PRODUCTS)
UNIT_GLUE = {"per", *POWERS_BEFORE_UNIT, *POWERS_AFTER_UNIT}

_NAMES = list(en.SENSES)  # Each is next to its opposite.
OPPOSITES = dict(zip(_NAMES[::2] + _NAMES[1::2], _NAMES[1::2] + _NAMES[::2], strict=True))
NEGATIVE_SENSES = frozenset(("decrease", "compressive", "released"))  # Usually written as a minus sign.

ROLES = {phrase: frozenset([Role.THING]) for phrase in (*SENSES, *LABELS, *QUANTITIES)}
for _role in list(Role)[: list(Role).index(Role.TRUE)]:  # The later roles are only searched for.
    for _phrase in words_for(_role):
        ROLES[_phrase] = ROLES.get(_phrase, frozenset()) | {_role}
_ROLES_BY_STEM = {stem(word): roles for word, roles in ROLES.items() if roles <= {Role.FILLER, Role.THING, Role.LAW}}
