"""Whether a value that a reply mentions could stand in the place of its answer."""

import re
from collections.abc import Iterable

from pytest_physics.core.verdict import Cause
from pytest_physics.grading.comparing.conversion import are_alike
from pytest_physics.grading.comparing.rules import Rules, is_correct, is_wrong
from pytest_physics.grading.comparing.values import compare_values
from pytest_physics.grading.parsing.claims import Equation, read_claim
from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.parts import Parts
from pytest_physics.grading.parsing.symbols import symbols_in
from pytest_physics.grading.parsing.values import Formula, Quantity, Value, read_value
from pytest_physics.grading.parsing.words import Word
from pytest_physics.grading.vocabulary import Role


def agrees(mathematics: str, parts: Parts, rules: Rules) -> bool:
    """Whether it ends in the value of one of the parts."""
    value = read_value(re.split("[=≈]", mathematics)[-1].strip("() "))
    return any(is_correct(compare_values(value, part.sides[-1], rules)) for part in parts if part.sides)


def mentions(words: Iterable[Word], parts: Parts, rules: Rules) -> bool:
    """Whether the value of one of the parts stands among the words."""
    return any(agrees(word.text, parts, rules) for word in words if word.has(Role.MATH))


def is_in_another_unit(mathematics: str, parts: Parts, rules: Rules) -> bool:
    """Whether it is the answer again, converted and perhaps rounded."""
    value, answer = read_value(mathematics), parts[-1].sides[-1] if parts and parts[-1].sides else None
    if not (isinstance(value, Quantity) and isinstance(answer, Quantity) and value.unit and answer.unit):
        return False
    is_converted = value.unit.text != answer.unit.text and value.number.value != answer.number.value
    return is_converted and is_correct(compare_values(answer, value, rules.among_its_own()))


def gives_rival(mathematics: str, parts: Parts, rules: Rules, *, is_stated: bool = False) -> bool:
    claim = read_claim(mathematics.strip("() "))
    if not isinstance(claim, Equation):
        return False
    value, name = claim.sides[-1], name_of(claim.sides[0].text) if claim.sides[1:] else ""
    if named := tuple(part for part in parts if name and name == name_of(part.subject) and part.sides):
        verdicts = [compare_values(value, part.sides[-1], rules.among_its_own()) for part in named]
        return all(is_wrong(verdict) or verdict.cause is Cause.SIGN for verdict in verdicts)
    if name and all(part.subject for part in parts) and not (rules.strict and isinstance(value, Quantity)):
        # In "u = 20 m/s, and v = u/2", the answer is only a step.
        return not name_of(value.text) and symbols_in(value.text) == {name_of(parts[-1].subject)} if parts else False
    has_unit = isinstance(value, Quantity) and value.unit
    return bool(has_unit or is_stated or (name and isinstance(value, Formula))) and is_rival(value, parts, rules)


def is_rival(value: Value, parts: Parts, rules: Rules) -> bool:
    """Whether the value could be given for one of the parts, agrees with none, and is not a datum of the question."""
    answers = [side for part in parts for side in part.sides[-2:] if not name_of(side.text)]
    if isinstance(value, Quantity):
        number = re.escape(value.text.removesuffix(value.written_unit).strip())
        datum = rf"(?<![\d.]){number}(?!\d)\W*(?:text|mathrm)?\W*"
        start = re.findall(r"[A-Za-z]{1,2}|.", value.unit.text)[0] if value.unit else ""  # Two letters tell mm from m.
        if start and re.search(datum + re.escape(start), rules.question.text):
            return False
        answers = [each for each in answers if not value.number.value or _could_replace(value, each)]
    elif name_of(value.text):
        return False
    verdicts = [compare_values(value, each, rules.among_its_own(tolerance=0.05)) for each in answers]
    differs = any(is_wrong(each) or each.cause in (Cause.SIGN, Cause.UNIT, Cause.APPROXIMATION) for each in verdicts)
    return differs and not any(map(is_correct, verdicts))


def _could_replace(value: Quantity, answer: Value) -> bool:
    unit = answer.unit if isinstance(answer, Quantity | Formula) else None
    return are_alike(value.unit, unit) if value.unit and unit else isinstance(answer, Quantity)
