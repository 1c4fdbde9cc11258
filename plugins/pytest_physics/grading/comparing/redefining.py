"""Whether a reply's words give a symbol of the question another meaning: "let d denote half the gap"."""

from pytest_physics.grading.comparing.rules import Rules
from pytest_physics.grading.extracting.extraction import Extraction
from pytest_physics.grading.extracting.sentences import sentences_of
from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import Parts
from pytest_physics.grading.parsing.symbols import symbols_in
from pytest_physics.grading.parsing.values import Formula
from pytest_physics.grading.parsing.words import Word, read_words
from pytest_physics.grading.vocabulary import QUANTITIES, Role, finder

MAX_NEAR = 500  # How many characters on either side of the answer are read.


def redefinition(found: Extraction, parts: Parts, rules: Rules) -> str:
    formulas = [side.text for part in parts for side in part.sides[-1:] if isinstance(side, Formula)]
    near = f"{found.above[-MAX_NEAR:]}\n{found.statements[-1].tail}\n{found.later[:MAX_NEAR]}" if formulas else ""
    if not finder(Role.DEFINING).search(near):
        return ""
    names = symbols_in(" ".join(formulas)) & rules.question.symbols
    for sentence in filter(finder(Role.DEFINING).search, sentences_of(near) if names else ()):
        said = [word for word in read_words(tidy(sentence)) if not word.has(Role.THE, Role.COPULA)]
        for index, word in enumerate(said):
            if (
                word.has(Role.MATH)
                and (name := name_of(word.text)) in names
                and _is_another(name, said[index + 1 :], rules)
            ):
                return f"it may give {name} a meaning of its own"
    return ""


def _is_another(name: str, meaning: list[Word], rules: Rules) -> bool:
    """Whether the words after the symbol scale it, or call it another kind of quantity than the question does."""
    meaning = meaning[: next((i for i, word in enumerate(meaning) if word.has(Role.MATH) and name_of(word.text)), None)]
    kind = QUANTITIES.get(meaning[0].text) if meaning else None
    if kind and rules.question.meanings.get(name, kind) != kind:
        return True
    return any(word.has(Role.MODIFIER) and word.text != "per" and not rules.question.has(word.text) for word in meaning)
