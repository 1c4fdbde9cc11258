"""Rewrite a part in the other side's symbols, where the parts or the question show that it is safe."""

import re
from dataclasses import replace

from pytest_physics.grading.limits import MAX_LENGTH
from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.parts import Part
from pytest_physics.grading.parsing.question import Question
from pytest_physics.grading.parsing.symbols import find_symbols, substitute, symbols_in
from pytest_physics.grading.parsing.values import read_value
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, finder

MAX_DEFINITIONS = 4

_PHASE = regex(r"(?<=\\sin |\\cos )\s*(\d*\s*[ωΩ](?:_\S)?\s*t)\b")  # It stays whole when ω is written out.
_INDICES = frozenset("jklmnN")
_NEVER_A_LABEL = ("ε_0", "μ_0")  # The subscript makes another quantity, though no question need mention it.
_EITHER_CASE = "lLpP"  # A length and a pressure are written in both. Two masses m and M are too common.


def reconciled(answer: Part, gold: Part, question: Question) -> tuple[Part, Part]:
    """The two parts with definitions written out, and the answer's own labels changed for the gold's."""
    if not answer.sides or not gold.sides:
        return answer, gold
    answer, gold = (
        _expanded(answer, gold, answer.remarks.definitions),
        _expanded(gold, answer, gold.remarks.definitions),
    )
    if given := _defined_by_question(answer, gold, question):
        answer, gold = _expanded(answer, gold, given), _expanded(gold, answer, given)
    said, meant = _symbols(answer), _symbols(gold)
    own, missing = said - meant, meant - said
    if not own or len(own) != len(missing) or not said & meant:
        return answer, gold
    if len(own) == 1 and own | missing <= _INDICES and _counts(min(own), answer) and _counts(min(missing), gold):
        return _renamed(answer, {min(own): min(missing)}), gold
    if question.text and len(said & meant) > 1:
        plainer = {name: _plainer(name, missing, question.symbols) for name in own if name not in _NEVER_A_LABEL}
        if set(plainer.values()) == missing:
            value = gold.sides[-1].text
            written = {name: value[start:end] for name, start, end in find_symbols(value)}
            return _renamed(answer, {name: written[other] for name, other in plainer.items()}), gold
    return answer, gold


def _symbols(part: Part) -> frozenset[str]:
    return symbols_in(part.sides[-1].text)


def _renamed(part: Part, texts: dict[str, str]) -> Part:
    renamed = part.with_value(read_value(substitute(part.sides[-1].text, texts)))
    return replace(renamed, tail=substitute(part.tail, texts))


def _defined_by_question(answer: Part, gold: Part, question: Question) -> dict[str, str]:
    """Its definitions of the symbols that only one side has, where they bring in no new symbol."""
    said, meant = _symbols(answer), _symbols(gold)
    if len(said) < 2 or not (unshared := (said ^ meant) - {name_of(gold.subject)}):
        return {}
    definitions = question.definitions.items()
    return {name: text for name, text in definitions if name in unshared and symbols_in(text) <= said | meant}


def _expanded(part: Part, other: Part, definitions: dict[str, str]) -> Part:
    """Write out each definition of a symbol that the other side does not use. A later one may serve an earlier."""
    whole = _PHASE.sub(r"(\1)", part.sides[-1].text)
    used, value = _symbols(other), whole
    for name, text in list(definitions.items())[:MAX_DEFINITIONS]:
        if name not in used and len(value := substitute(value, {name: f"{{({text})}}"})) > MAX_LENGTH:
            return part
    return part if value == whole else part.with_value(read_value(value))


def _counts(letter: str, part: Part) -> bool:
    """Whether the letter is a running integer, which anyone may name as they like."""
    is_declared = re.search(rf"{letter}\s*∈", part.tail) or finder(Role.INTEGER).search(part.tail)
    pattern = rf"\(\s*2\s*{letter}\s*[+-]\s*1\s*\)|\(\s*{letter}\s*[+-]\s*\\frac\s*\{{1\}}\s*\{{2\}}\s*\)"
    return bool(is_declared or re.search(pattern, part.sides[-1].text))


def _plainer(name: str, candidates: frozenset[str], asked: frozenset[str]) -> str:
    """The gold's symbol that this one only labels further, as `m_e` does `m`, or only sets in the other case."""
    recased = name[0].swapcase() + name[1:]
    if name[0] in _EITHER_CASE and recased in candidates and len({name, recased} & asked) == 1:
        return recased
    labelled = (other for other in sorted(candidates) if re.fullmatch(rf"{re.escape(other)}[_^][^'1-9]+", name))
    return "" if name in asked else next(labelled, "")
