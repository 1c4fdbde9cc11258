"""Compare two values by their kinds. SymPy is imported by the first that needs it, since plain numbers do not."""

from dataclasses import replace

from pytest_physics.core.verdict import Cause, Verdict
from pytest_physics.grading.comparing.conversion import are_alike, measure
from pytest_physics.grading.comparing.numbers import compare_numbers
from pytest_physics.grading.comparing.quantities import compare_quantities, is_ambiguous
from pytest_physics.grading.comparing.rules import (
    SAME,
    Rules,
    all_of,
    best_of,
    correct,
    doubted,
    is_correct,
    is_wrong,
    undecided,
)
from pytest_physics.grading.parsing import values as kinds
from pytest_physics.grading.parsing.notation import squeeze
from pytest_physics.grading.parsing.quantities import split_unit
from pytest_physics.grading.parsing.spellings import UPRIGHT
from pytest_physics.grading.parsing.symbols import symbols_in
from pytest_physics.grading.parsing.units import Unit
from pytest_physics.grading.parsing.values import Compound, Formula, Quantity, Value, read_value
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role

WIDEST_KEY = 1.25  # A gold's range is what an answer key allows only if its ends are within this ratio.

_SURE_UNIT = regex(r"(?:k?m|cm|rad)/s.*|rad|[kM]?(?:Hz|Pa)|[ck]m")


def compare_values(answer: Value, gold: Value, rules: Rules) -> Verdict:
    rules.budget.spend(10 + (len(answer.text) + len(gold.text)) // 4)  # So that many long parts cannot add up.
    if not isinstance(answer, Quantity) and squeeze(answer.text) == squeeze(gold.text):
        return SAME
    if isinstance(answer, Compound) or isinstance(gold, Compound):
        return _compounds(answer, gold, rules)
    quantity, target = as_quantity(answer, rules), as_quantity(gold, rules)
    if quantity and target:
        verdict = compare_quantities(quantity, target, rules)
        ambiguous = [is_ambiguous(side, rules) for side in (quantity, target)]
        if is_correct(verdict) or not any(ambiguous) or not (quantity.unit and target.unit):
            return verdict
        if quantity.unit.text == target.unit.text or (are_alike(quantity.unit, target.unit) and not all(ambiguous)):
            return verdict
        return _through_constants(answer, target, rules) or best_of([_formulas(answer, gold, rules), verdict])
    verdict = _formulas(answer, gold, rules)
    if not is_correct(verdict) and target and (evaluated := _through_constants(answer, target, rules)):
        return evaluated
    has_sure_unit = any(side and side.unit and not is_ambiguous(side, rules) for side in (quantity, target))
    if has_sure_unit and verdict.cause is not Cause.FACTOR:
        return doubted(verdict, Cause.UNIT, "one side has a unit")
    return verdict


def as_quantity(value: Value, rules: Rules) -> Quantity | None:
    r"""The value itself, or the number that a closed form such as `5\sqrt{2} m` comes to."""
    if not isinstance(value, Formula):
        return value if isinstance(value, Quantity) else None
    from pytest_physics.grading.comparing.symbolic import constant_value

    number = constant_value(value.head, rules)
    return Quantity(value.text, number, value.unit, value.written_unit) if number else None


def as_sure_quantity(value: Value, rules: Rules) -> Quantity | None:
    quantity = as_quantity(value, rules)
    return quantity if quantity and not is_ambiguous(quantity, rules) else None


def _compounds(answer: Value, gold: Value, rules: Rules) -> Verdict:
    match answer, gold:
        case (kinds.BothSigns(), kinds.BothSigns()):
            assert isinstance(answer, Compound) and isinstance(gold, Compound)
            return best_of(_itemwise(answer.items, items, rules) for items in (gold.items, gold.items[::-1]))
        case (kinds.Ratio(), _) | (_, kinds.Ratio()):
            return _itemwise(_quotients(answer), _quotients(gold), rules)
        case (Compound(items=items), Compound(items=targets)) if type(answer) is type(gold):
            verdict = _itemwise(items, targets, rules)
            if sorted(squeeze(item.text) for item in items) == sorted(squeeze(item.text) for item in targets):
                return doubted(verdict, Cause.ORDER, "only the order differs")
            return verdict
        case (Quantity() | Formula(), kinds.AnyOf(items=targets)):
            return best_of(compare_values(answer, target, rules) for target in targets)
        case (Quantity() | Formula(), kinds.Span() | kinds.Vector()) if key := _within_key(answer, gold, rules):
            return key
        case (kinds.Vector(), Formula()) | (Formula(), kinds.Vector()) if "hat" in answer.text + gold.text or (
            not any(as_quantity(side, rules) for side in (answer, gold))
        ):
            return _formulas(answer, gold, rules)
        case (kinds.Measurement(items=(Quantity() as value, Quantity() as error)), Quantity()):
            if error.number.value <= rules.near_miss * abs(value.number.value):
                return compare_values(value, gold, rules)
    return undecided("symbolic", Cause.FORM, "two kinds of value that the rules cannot compare")


def _itemwise(answers: tuple[Value, ...], golds: tuple[Value, ...], rules: Rules) -> Verdict:
    if len(answers) != len(golds):
        return undecided("vector", Cause.PARTS, f"{len(answers)} components, where the gold has {len(golds)}")
    verdict = all_of([compare_values(*pair, rules) for pair in zip(answers, golds, strict=True)])
    return correct("vector", "every component agrees") if is_correct(verdict) and golds[1:] else verdict


def _quotients(value: Value) -> tuple[Value, ...]:
    """Each term of a ratio over its last."""
    if not isinstance(value, kinds.Ratio):
        return (value,)
    texts = [rf"\frac{{{term.text}}}{{{value.items[-1].text}}}" for term in value.items[:-1]]
    return tuple(Formula(text, text) for text in texts)


def _within_key(answer: Value, gold: Value, rules: Rules) -> Verdict | None:
    """A number against a narrow range, such as `[11.7, 11.9]`, unless the question asks for two numbers."""
    quantity, ends = as_quantity(answer, rules), gold.items if isinstance(gold, Compound) else ()
    if not quantity or len(ends) != 2 or gold.text.startswith("(") or rules.question.asks(Role.ASKS_RANGE):
        return None
    low, high = ends
    if not isinstance(low, Quantity) or not isinstance(high, Quantity):
        return None
    middle, reach = (high.number.value + low.number.value) / 2, (high.number.value - low.number.value) / 2
    if not 0 < reach <= abs(middle) * (WIDEST_KEY - 1) / (WIDEST_KEY + 1):
        return None
    centre = replace(high, number=replace(high.number, value=middle, place=1e-9 * abs(middle), whole=False))
    verdict = compare_quantities(quantity, centre, replace(rules, tolerance=reach / abs(middle), sig_figs=None))
    return correct("numeric", f"within the gold's range, {gold.text}", Cause.CLOSE) if is_correct(verdict) else verdict


def _through_constants(answer: Value, gold: Quantity, rules: Rules) -> Verdict | None:
    """Accept `\\frac{3}{2}R` for 12.5 J/(mol K). A mismatch proves nothing, since R may be something else."""
    from pytest_physics.grading.comparing.constants import value_in

    if not gold.unit or is_ambiguous(gold, rules) or not (value := value_in(answer.text, gold.unit, rules)):
        return None
    if not is_correct(compare_numbers(value, gold.number, rules)):
        return None
    return correct("numeric", f"with its constants put in, it is {value.value:.4g} {gold.unit.text}", Cause.CLOSE)


def _formulas(answer: Value, gold: Value, rules: Rules) -> Verdict:
    """Compare as formulas: whole, and without a unit that ends either."""
    from pytest_physics.grading.comparing.symbolic import compare_formulas

    (head, unit), (gold_head, gold_unit) = _without_unit(answer.text), _without_unit(gold.text)
    if unit and gold_unit and not are_alike(unit, gold_unit):
        return undecided("symbolic", Cause.DIMENSION, "the units differ")
    whole = compare_formulas(answer.text, gold.text, rules)
    if is_correct(whole) or not (unit or gold_unit):
        return whole
    if unit and gold_unit:
        is_same = (unit.factors, unit.power_of_ten) == (gold_unit.factors, gold_unit.power_of_ten)
        return compare_formulas(
            head, gold_head, rules, 1.0 if is_same else measure(unit).size / measure(gold_unit).size
        )
    if not is_correct(bare := compare_formulas(head, gold_head, rules)):
        return whole if is_wrong(whole) else doubted(bare, Cause.UNIT, "only one side has a unit")
    if unit and rules.unit and not (rules.unit.unit and measure(rules.unit.unit) == measure(unit)):
        return undecided("symbolic", Cause.UNIT, "another unit was asked for")
    if rules.strict and gold_unit and not (rules.unit or rules.question.units):
        return undecided("symbolic", Cause.UNIT, "strict grading needs the unit")
    return bare


def _without_unit(text: str) -> tuple[str, Unit | None]:
    """Take a unit off a formula only where it cannot be a product: upright, bracketed, or a compound like m/s."""
    if split := split_unit(text):
        head, unit, written = split
        if UPRIGHT in written or _SURE_UNIT.fullmatch(written) or (written == "Ω" and symbols_in(head) <= {"i", "j"}):
            return head, unit
    return text, None


def compare_texts(answer: str, gold: str, rules: Rules) -> Verdict:
    return compare_values(read_value(answer), read_value(gold), rules)
