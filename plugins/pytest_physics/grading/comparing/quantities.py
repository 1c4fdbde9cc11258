"""Compare two numbers with their units: their own, one that is given apart, or one that the question names."""

import math
import re
from dataclasses import replace

from pytest_physics.core.verdict import Cause, Verdict
from pytest_physics.grading.comparing.conversion import are_alike, describe, measure
from pytest_physics.grading.comparing.numbers import STAGE, compare_numbers
from pytest_physics.grading.comparing.rules import Rules, best_of, doubted, is_correct, undecided, withheld, wrong
from pytest_physics.grading.limits import MAX_NEAR
from pytest_physics.grading.parsing.quantities import Numeral, may_be_product
from pytest_physics.grading.parsing.units import StatedUnit, Unit, named_units, read_unit
from pytest_physics.grading.parsing.values import Quantity
from pytest_physics.grading.vocabulary import Role

_ZEROS = {"kelvin": (0.0,), "degree_Celsius": (273.15, 273.0), "degree_Fahrenheit": (459.67 / 1.8,)}
_TURNS = ("revolution", "revolutions_per_minute")
_ANGLES = ("radian", "degree", *_TURNS)
_PURE_NUMBERS = {"percent": 0.01, "degree": math.pi / 180, "radian": 1.0}
_OTHER_MEANINGS = {"C": "°C", "F": "°F", "°": "°C", "A": "Å", "D": "debye", "arcmin": "ft", "arcsec": "in"}
_PLAIN_MEANINGS = {"lb": "lbf", "lbs": "lbf", "degrees": "°C"}


def is_ambiguous(quantity: Quantity, rules: Rules) -> bool:
    """Whether its unit's letters may be symbols instead, as in `2mg`."""
    return bool(quantity.unit) and may_be_product(quantity.number, quantity.written_unit, rules.question.text)


def compare_quantities(answer: Quantity, gold: Quantity, rules: Rules) -> Verdict:
    if answer.unit and gold.unit:
        verdict = _with_units(answer.number, answer.unit, gold.number, gold.unit, rules)
        return doubted(verdict, Cause.DOMAIN, "they are a turn apart") if _are_a_turn_apart(answer, gold) else verdict
    if not (unit := answer.unit or gold.unit):
        return _bare(answer.number, gold.number, rules)
    stated = [rules.unit] if rules.unit else rules.question.units
    if named := [each for each in stated if each.unit and are_alike(each.unit, unit)]:
        return best_of(_in_named_unit(answer, gold, each, rules) for each in named)
    if answer.unit and rules.unit and rules.unit.unit and unit.sole_name not in _PURE_NUMBERS:
        return _in_named_unit(answer, gold, rules.unit, rules)
    if answer.unit and rules.unit and not rules.unit.unit:  # a power of ten alone is still part of the gold
        gold = replace(gold, number=_scaled(gold.number, 10.0**rules.unit.power))
    if answer.number.value and (is_ambiguous(answer, rules) or is_ambiguous(gold, rules)):
        return undecided(STAGE, Cause.UNIT, f"{unit.text} may be a unit or a product of symbols")
    verdict = _with_one_unit(answer, gold, unit, rules)
    if answer.unit and is_correct(verdict) and any(each.unit or each.unread for each in stated):
        return withheld(verdict, Cause.UNIT, "another unit was asked for")
    return verdict


def _are_a_turn_apart(*angles: Quantity) -> bool:
    """True of 3π/2 and -90°, which are one phase or direction but two rotations."""
    names = [angle.unit.sole_name if angle.unit and not angle.unit.power_of_ten else "" for angle in angles]
    if not set(names) <= {"degree", "radian"}:
        return False
    one, other = (angle.number.value * _PURE_NUMBERS[name] for angle, name in zip(angles, names, strict=True))
    return abs(abs(one - other) - math.tau) < 0.02


def _bare(answer: Numeral, gold: Numeral, rules: Rules) -> Verdict:
    verdict = compare_numbers(answer, gold, rules)
    is_count = gold.whole and answer.whole and gold.figures[1] < 5
    if (
        verdict.cause is Cause.CLOSE
        and is_count
        and answer.value != gold.value
        and rules.question.asks(Role.ASKS_COUNT)
    ):
        return withheld(verdict, Cause.NEAR_MISS, "a count may have to be exact")
    if is_correct(verdict):
        return verdict
    # Where the value is asked for in units of 10^3, or in per cent, it may be written out.
    stated = [rules.unit] if rules.unit else rules.question.units
    sizes = [10.0**each.power * _PURE_NUMBERS.get(each.unit.sole_name if each.unit else "", 1) for each in stated]
    others = [compare_numbers(answer, _scaled(gold, size), rules) for size in sizes if size != 1]
    return next(filter(is_correct, others), verdict)


def _in_named_unit(answer: Quantity, gold: Quantity, named: StatedUnit, rules: Rules) -> Verdict:
    """The side without a unit is taken to be in the one that is named."""
    assert named.unit
    numbers = [side.number if side.unit else _scaled(side.number, 10.0**named.power) for side in (answer, gold)]
    verdict = _with_units(numbers[0], answer.unit or named.unit, numbers[1], gold.unit or named.unit, rules)
    if gold.unit and is_correct(compare_numbers(answer.number, gold.number, rules)):
        return doubted(verdict, Cause.UNIT, "it may be in the gold's unit")
    return verdict


def _scaled(number: Numeral, factor: float, offset: float = 0.0) -> Numeral:
    value = number.value * factor + offset
    return replace(number, value=0.0 if abs(value) < 1e-9 * abs(offset) else value, place=number.place * factor)


def _with_one_unit(answer: Quantity, gold: Quantity, unit: Unit, rules: Rules) -> Verdict:
    """One side has no unit, and nothing says which it is in."""
    plain = compare_numbers(answer.number, gold.number, rules)
    if not answer.number.value or not gold.number.value:
        return plain
    if size := _PURE_NUMBERS.get(unit.sole_name):
        converted = compare_numbers(_scaled(answer.number, size if answer.unit else 1 / size), gold.number, rules)
        if is_correct(converted):
            return converted
        plain = best_of([plain, converted])
    if is_correct(plain):
        is_small_percentage = answer.unit and unit.sole_name == "percent" and abs(gold.number.value) <= 1
        if is_small_percentage and not rules.question.asks(Role.ASKS_PERCENT):
            return undecided(STAGE, Cause.UNIT, "a percentage, where the gold may be a fraction")
        if rules.strict and gold.unit and not (unit.sole_name == "percent" and rules.question.asks(Role.ASKS_PERCENT)):
            return undecided(STAGE, Cause.UNIT, "strict grading needs the unit")
        if gold.unit and (other := _unit_of_working(unit, rules)):
            return withheld(plain, Cause.UNIT, f"the reply works in {other}")
        return replace(plain, reason=f"{plain.reason}, taking the unit to be {unit.text}")
    decades = math.log10(abs(answer.number.value)) - math.log10(abs(gold.number.value))
    shifts = [0.0, math.log10(measure(unit).size) * (-1 if answer.unit else 1)]
    is_shifted = not size and any(abs(decades - shift - round(decades - shift)) < 0.02 for shift in shifts)
    is_in_degrees = unit.sole_name == "radian" and abs(abs(decades) - math.log10(180 / math.pi)) < 0.02
    if is_shifted or is_in_degrees or unit.sole_name in _ZEROS:
        return doubted(plain, Cause.UNIT, "the number without a unit may be in another unit")
    return plain


def _unit_of_working(unit: Unit, rules: Rules) -> str:
    """The unit of this kind that the reply last named, as in "all lengths are in microns", if it has another size."""
    named = [each.unit for each in named_units(rules.above[-MAX_NEAR:]) if each.unit]
    alike = [each for each in named if are_alike(each, unit)]
    return alike[-1].text if alike and not math.isclose(measure(alike[-1]).size, measure(unit).size) else ""


def _with_units(answer: Numeral, unit: Unit, gold: Numeral, gold_unit: Unit, rules: Rules) -> Verdict:
    def converted(factor: float, offset: float = 0.0) -> Verdict:
        number = _scaled(answer, factor, offset)
        verdict = compare_numbers(number, gold, rules)
        conversion = f"{answer.value:g} {unit.text} = {number.value:g} {gold_unit.text}"
        return replace(verdict, reason=conversion + ("" if verdict.cause is Cause.EQUAL else f"; {verdict.reason}"))

    if unit.factors == gold_unit.factors:
        decades = max(-200.0, min(200.0, float(unit.power_of_ten - gold_unit.power_of_ten)))
        return converted(10.0**decades) if decades else compare_numbers(answer, gold, rules)
    if not are_alike(unit, gold_unit):
        return _unlike(answer, unit, gold, gold_unit, rules)
    if dict(unit.factors).get("steradian") != dict(gold_unit.factors).get("steradian"):
        return undecided(STAGE, Cause.UNIT, "the units count solid angle differently")
    step = measure(gold_unit).size
    factor = measure(unit).size / step
    verdict = converted(factor)
    if unit.sole_name in _ZEROS and gold_unit.sole_name in _ZEROS:
        offsets = [(zero - other) / step for zero in _ZEROS[unit.sole_name] for other in _ZEROS[gold_unit.sole_name]]
        shifted = best_of(converted(factor, offset) for offset in offsets)
        return doubted(shifted, Cause.UNIT, "they agree as a difference") if is_correct(verdict) else shifted
    if unit.has(*_ANGLES) == gold_unit.has(*_ANGLES):
        return verdict
    # One side counts an angle and the other does not. pint takes 1 Hz for 1 rad/s; a hertz is a turn a second.
    turns = [sum(power for name, power in side.factors if name in _ANGLES) for side in (gold_unit, unit)]
    by_turns = converted(factor * math.tau ** float(turns[0] - turns[1]))
    if unit.has(*_TURNS) or gold_unit.has(*_TURNS):
        return by_turns
    if unit.has("percent") or gold_unit.has("percent"):
        return undecided(STAGE, Cause.UNIT, "a percentage against an angle")
    if is_correct(by_turns) or (is_correct(verdict) and (unit.has("hertz") or gold_unit.has("hertz"))):
        return undecided(STAGE, Cause.UNIT, "a frequency against an angular frequency")
    return verdict


def _unlike(answer: Numeral, unit: Unit, gold: Numeral, gold_unit: Unit, rules: Rules) -> Verdict:
    verdict = wrong(STAGE, Cause.DIMENSION, f"{describe(unit)}, where {describe(gold_unit)} is expected")
    top, _, bottom = unit.text.replace(" per ", "/").rpartition("/")
    amount, each, asked = read_unit(top), read_unit(bottom), rules.question.per
    if amount and each and asked and each.factors == asked.factors and are_alike(amount, gold_unit):
        return _with_units(answer, amount, gold, gold_unit, rules)  # "How much each hour?" is answered in kg or kg/h.
    for one, other in ((unit, gold_unit), (gold_unit, unit)):
        meant = read_unit((_OTHER_MEANINGS | _PLAIN_MEANINGS).get(one.text, ""))
        if meant and are_alike(meant, other):
            pair = (meant, gold_unit) if one is unit else (unit, meant)
            second = _with_units(answer, pair[0], gold, pair[1], rules)
            if one.text in _PLAIN_MEANINGS or not is_correct(second):
                return second
            return doubted(verdict, Cause.UNIT, f"it may mean {meant.text}")
        if re.match(r"g\b(?!\s*/)", one.text) and (one.text != "g" or describe(other) == "an acceleration"):
            return doubted(verdict, Cause.UNIT, "g may be the acceleration of gravity")
        if one.has("electron_volt") and (other.has("speed_of_light") or one.has("speed_of_light")):
            return doubted(verdict, Cause.UNIT, "c may have been set to 1")
    return verdict
