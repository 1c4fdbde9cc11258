"""Whether a reply gives a symbol of the question another meaning."""

import re
from itertools import takewhile

from pytest_physics.grading.comparing.rules import Rules
from pytest_physics.grading.extracting.extraction import Extraction
from pytest_physics.grading.extracting.sentences import sentences_of
from pytest_physics.grading.limits import MAX_NEAR
from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import Part, Parts
from pytest_physics.grading.parsing.symbols import symbols_in
from pytest_physics.grading.parsing.values import Formula, Quantity, read_value
from pytest_physics.grading.parsing.words import Word, read_words
from pytest_physics.grading.vocabulary import QUANTITIES, Role, finder, words_for


def redefined_by_formula(answer: Part, gold: Part, rules: Rules) -> str:
    """A symbol of the question that the answer defines by symbols that the question lacks."""
    for name, text in answer.remarks.definitions.items():
        is_own = name not in gold.remarks.definitions and not isinstance(read_value(text), Quantity)
        if is_own and name in rules.question.symbols and symbols_in(text) - rules.question.symbols:
            return name
    return ""


def redefinition_in_words(found: Extraction, parts: Parts, rules: Rules) -> str:
    """Why a sentence near the answer may change what one of its symbols means: "let d denote half the gap"."""
    formulas = [side.text for part in parts for side in part.sides[-1:] if isinstance(side, Formula)]
    near = f"{found.above[-MAX_NEAR:]}\n{found.statements[-1].tail}\n{found.later[:MAX_NEAR]}" if formulas else ""
    if said_so := finder(Role.REDEFINING).search(near):
        return f"'{said_so[0]}' may give a symbol a meaning of its own"
    names = symbols_in(" ".join(formulas)) & rules.question.symbols if finder(Role.DEFINING).search(near) else set()
    for sentence in filter(finder(Role.DEFINING).search, sentences_of(near) if names else ()):
        said = [word for word in read_words(tidy(sentence)) if not word.has(Role.THE, Role.COPULA)]
        if said[1:] and said[0].text == "define" and (name := name_of(re.split("[=≡]", said[1].text)[0])) in names:
            return f"it defines the question's {name} again"
        for index, word in enumerate(said, 1):
            if (name := _symbol(word)) in names and _is_another(name, said[index:], rules):
                return f"it may give {name} a meaning of its own"
    return ""


def _symbol(word: Word) -> str:
    return name_of(word.text) if word.has(Role.MATH) else ""


def _is_another(name: str, following: list[Word], rules: Rules) -> bool:
    """Whether the words after the symbol scale it, deny a meaning, or name another quantity than the question does."""
    meaning = list(takewhile(lambda word: not _symbol(word), following))
    kind = QUANTITIES.get(meaning[0].text) if meaning else None
    if kind and rules.question.meanings.get(name, kind) != kind:
        return True
    changes = [word.text for word in meaning if word.has(Role.MODIFIER, Role.NEGATION)]
    changes += [word.text for word in meaning if word.text == "reduced" and name == "h"]  # Then it is ħ.
    return any(word not in words_for(Role.PER) and not rules.question.has(word) for word in changes)
