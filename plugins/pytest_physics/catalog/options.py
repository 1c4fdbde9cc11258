"""The options of a multiple-choice problem: reading them, finding the gold's letter, and putting them in a prompt."""

import ast
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from rapidfuzz import fuzz

from pytest_physics.catalog.adapters import split_options
from pytest_physics.catalog.cells import cell_items, cell_text
from pytest_physics.catalog.tables.rows import as_text
from pytest_physics.core.text import one_line

Options = Mapping[str, str]  # by letter

_LABEL = r"(?:[(（\[]\s*{0}\s*[)）\]][.:]?|{0}\s*[.):：．、）](?!(?:png|jpe?g|gif|bmp|webp|tiff?|svg)\b))"
_DECORATION = re.compile(r"\\(?:boxed|text|textbf|mathrm)|[Oo]ption|\band\b|[\s$(){}\[\]（）'\",;.、，]")
_TYPESETTING = re.compile(r"\\(?:text\w*|math\w+|times|cdot|left|right|circ|q?quad)|[\W_]")
_ALIKE = 80  # the least similarity, in percent, of two spellings of one option
_PREFIXES = ("", "option_", "choice_", "answer_", "option", "choice")


def option_columns(columns: Collection[str]) -> tuple[str, ...]:
    """The columns whose names say that they hold options: one list, or one column for each letter."""
    if name := next((name for name in ("options", "choices") if name in columns), ""):
        return (name,)
    for prefix in _PREFIXES:
        names = (prefix + letter for letter in ascii_lowercase)
        if len(found := tuple(takewhile(lambda name: name in columns, names))) > 1:
            return found
    return ()


def read_options(cell: Any) -> dict[str, str]:
    """Empty where the cell holds no two options. A blank option keeps its letter from the others."""
    if isinstance(cell, str) and cell.lstrip().startswith("{"):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            cell = as_text(ast.literal_eval(cell.strip()))
    if isinstance(cell, dict):
        if all(isinstance(key, str) and re.fullmatch("[A-Za-z]", key) for key in cell):
            return _filled({key.upper(): cell_text(cell[key]) for key in sorted(cell, key=str.upper)})
        cell = cell.get("text", "")  # beside `label`, as `datasets` stores a list of mappings
    if isinstance(cell, list):
        cell = [each.get("text", "") if isinstance(each, dict) else each for each in cell]
    if (items := cell_items(cell)) is None:
        items = _split(cell_text(cell)) if isinstance(cell, str) else []
    if len(items) > len(ascii_uppercase):
        return {}
    options = _filled(dict(zip(ascii_uppercase, items, strict=False)))
    unlabelled = {}
    for letter, text in options.items():
        if not (label := re.match(_LABEL.format(letter), text, re.IGNORECASE)):
            return options
        unlabelled[letter] = text[label.end() :].strip()
    return unlabelled


def _filled(options: Options) -> dict[str, str]:
    filled = {letter: text for letter, text in options.items() if text}
    return filled if len(filled) > 1 else {}


def _split(text: str) -> list[str]:
    """Options typed into one cell: each after its letter, or else between line breaks, bars or semicolons."""
    if len(quoted := split_options(text)) > 1:
        return list(quoted.values())
    starts = [label.start() for label in _labels(text, ascii_uppercase)]
    if len(starts) > 1 and starts[0] == 0:
        return [text[start:end].strip().rstrip(",;|").strip() for start, end in pairwise([*starts, len(text)])]
    separator = next((each for each in "\n|;" if each in text), "\n")
    return [each.strip() for each in text.split(separator) if each.strip()]


def _labels(text: str, letters: Sequence[str]) -> list[re.Match[str]]:
    """The labels of these letters, as far as the text has them in order."""
    found: list[re.Match[str]] = []
    for letter in letters:
        if not (label := _label(letter).search(text, found[-1].end() if found else 0)):
            break
        found.append(label)
    return found


def _label(letter: str) -> re.Pattern[str]:
    return re.compile(r"(?<![A-Za-z0-9_\\/])" + _LABEL.format(f"[{letter}{letter.lower()}]"))


def gold_letters(gold: str) -> str:
    """The letters of a gold such as `B`, `(b)` or `A, C`; empty for any other."""
    letters = _DECORATION.sub("", gold) if len(gold) < 60 else ""
    is_letters = re.fullmatch("[A-Za-z]|[A-J]+", letters) and len(set(letters)) == len(letters)
    return letters.upper() if is_letters else ""


def names_options(gold: str, options: Options) -> bool:
    """Whether the gold is letters of these options, or one of them with its letter, as in `B. 4 m`."""
    if letters := gold_letters(gold):
        return set(letters) <= options.keys()
    label = re.match(_LABEL.format("([A-Z])"), gold)
    return label is not None and options.get(label[1] or label[2]) == gold[label.end() :].strip()


def lists_options(text: str, options: Options) -> bool:
    """Whether the text has each option after its letter. Letters alone may be those of statements or of parts."""
    if all(option == letter for letter, option in options.items()):  # their words are in the question or its figure
        return len(_labels(text, list(options))) == len(options)
    return all(
        any(_starts_with(text[label.end() :], option) for label in _label(letter).finditer(text))
        for letter, option in options.items()
    )


def _starts_with(text: str, option: str) -> bool:
    """However the two are typeset."""
    text = text[: 10 * len(option) + 100]
    text, option = (unicodedata.normalize("NFKC", _TYPESETTING.sub("", each)).casefold() for each in (text, option))
    return fuzz.ratio(text[: len(option)], option) >= _ALIKE


def shows_options(text: str) -> bool:
    """Whether the text seems to list options, whichever they are."""
    return len(_labels(text, "ABC")) > 1


def _squeezed(text: str) -> str:
    return re.sub(r"[\s$]", "", text)


def first_option_number(rows: Sequence[tuple[str, Options]]) -> int | None:
    """Where every gold counts the options, whether from 0 or from 1. Raises ValueError if nothing tells which."""
    if not rows or not all(re.fullmatch(r"\d\d?", gold) for gold, _ in rows):
        return None
    if all(gold in options.values() for gold, options in rows):
        return None
    from_zero = any(int(gold) == 0 for gold, _ in rows)
    if from_zero == any(int(gold) == len(options) for gold, options in rows):
        raise ValueError("the answers number the options, but do not show whether from 0 or from 1")
    return 0 if from_zero else 1


def lettered_gold(gold: str, options: Options, first_number: int | None) -> str:
    """The gold as letters, where it is an option's number or text. Raises ValueError where it names no option."""
    if first_number is not None:
        found = [letter for letter in options if ord(letter) - ord("A") == int(gold) - first_number]
    elif names_options(gold, options):
        return gold
    else:
        found = [letter for letter, text in options.items() if _squeezed(text) == _squeezed(gold)]
    if len(found) != 1:
        raise ValueError(f"its answer '{one_line(gold, 40)}' is not one of its options {', '.join(options)}")
    return found[0]


def with_options(prompt: str, question: str, options: Options, *, several: bool) -> str:
    """The prompt with the options after its question, or else at its end, and with a request for the letter."""
    listed = "\n".join(f"{letter}. {text}" for letter, text in options.items())
    wanted = "the letters of all the right options" if several else "the letter of the right option"
    before, found, after = prompt.rpartition(question) if question and question in prompt else (prompt, "", "")
    gap = "\n\n" if after and not after.startswith("\n") else ""
    return f"{before}{found}\n\n{listed}\n\nAnswer with {wanted}.{gap}{after.lstrip(' ')}"
