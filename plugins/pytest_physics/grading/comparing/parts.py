"""Compare answers that may have several parts or offer alternatives."""

from dataclasses import replace

from pytest_physics.core.text import plural
from pytest_physics.core.verdict import Cause, Outcome, Verdict
from pytest_physics.grading.comparing.attribution import attributed, in_asked_order
from pytest_physics.grading.comparing.claims import compare_part
from pytest_physics.grading.comparing.qualifiers import conditions_of
from pytest_physics.grading.comparing.regrouping import names_of, regrouped, without_extras
from pytest_physics.grading.comparing.rules import Rules, correct, doubted, is_correct, is_wrong, undecided, wrong
from pytest_physics.grading.comparing.values import as_quantity
from pytest_physics.grading.limits import MAX_PARTS
from pytest_physics.grading.parsing.names import name_of, stem
from pytest_physics.grading.parsing.parts import Part, Parts
from pytest_physics.grading.parsing.spellings import UPRIGHT
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role

STAGE = "parts"
_WORDED_INDEX = regex(r"(._[a-z])[a-z]*")


def compare_parts(answer: Parts, gold: Parts, rules: Rules) -> Verdict:
    is_in_order = len({part.before for part in answer}) == 1 and all(
        one.number in ("", other.number) for one, other in zip(answer, gold, strict=False)
    )
    if is_in_order and [part.text for part in answer] == [part.text for part in gold]:
        return _tally([compare_part(*pair, rules) for pair in zip(answer[:MAX_PARTS], gold, strict=False)], gold)
    if not answer or not gold or max(len(answer), len(gold)) > MAX_PARTS:
        return undecided(STAGE, Cause.LIMIT, f"nothing to compare, or more than {MAX_PARTS} parts")
    answer, gold = regrouped(answer, gold, rules)
    if len(answer) == len(gold) == 1:
        return compare_part(answer[0], gold[0], rules)
    if (
        _offers_choice(answer)
        and not _offers_choice(gold)
        and not (len(answer) == len(gold) and _are_alike(gold, rules))
    ):
        if len(gold) == 1 and all(is_wrong(compare_part(part, gold[0], rules)) for part in answer):
            return wrong(STAGE, Cause.VALUE, "none of the alternatives is the gold")
        return undecided("extraction", Cause.HEDGE, "the reply hedges between different answers")
    if len(answer) > len(gold) and not rules.strict and not _offers_choice(answer):
        answer = without_extras(answer, gold, rules) or answer
    if len(answer) != len(gold):
        return _unequal_counts(answer, gold, rules)
    if not (labelled := _by_label(attributed(answer, gold), gold)):
        asked = answer if any(part.label for part in gold) else in_asked_order(answer, rules.question.request.lower())
        verdict = _in_order(asked, gold, rules)
        return verdict if asked == answer else doubted(verdict, Cause.ORDER, "only its words say which is which")
    verdict = _tally([compare_part(*pair, rules) for pair in zip(labelled, gold, strict=True)], gold)
    unnamed = tuple(part.with_sides(*part.sides[-1:]) if part.sides else part for part in answer)
    if not is_correct(verdict) and all(_matched(unnamed, gold, rules)):
        return doubted(verdict, Cause.ORDER, "the values are the gold's, under other names")
    return verdict


def _offers_choice(parts: Parts) -> bool:
    return any(part.alternative for part in parts)


def _units(parts: Parts, rules: Rules) -> list[object]:
    quantities = [as_quantity(part.sides[-1], rules) if part.sides else None for part in parts]
    return [quantity.unit.factors if quantity and quantity.unit else None for quantity in quantities]


def _are_alike(parts: Parts, rules: Rules) -> bool:
    """Whether the parts could be values of one unknown."""
    stems = {stem(part.subject) or part.label for part in parts} - {""}
    return len(stems) < 2 and len(set(_units(parts, rules))) == 1 and not any(part.number for part in parts)


def _are_roots(answer: Parts, gold: Parts, rules: Rules) -> bool:
    """Whether the parts are values of one unknown, whose order then means nothing."""
    if _offers_choice(gold) or _offers_choice(answer):
        return True
    if len({part.label for part in gold} - {""}) == 1 and not any(part.separate for part in gold):
        return True
    asks_for_roots = rules.question.asks(Role.ASKS_ROOTS) and not rules.question.asks(Role.ASKS_ORDER)
    return asks_for_roots and _are_alike(gold, rules) and not any(part.label for part in gold)


def _by_label(answer: Parts, gold: Parts) -> list[Part] | None:
    """The answer's part for each of the gold's, if names or numbers tell them all apart."""
    if any(name_of(name) in [part.label for part in answer] for part in gold for name in names_of(part)[1:]):
        return None
    for key in (lambda part: part.label, lambda part: stem(part.subject), _abbreviation, lambda part: part.number):
        labels, wanted = [key(part) for part in answer], [key(part) for part in gold]
        if all(label and labels.count(label) == wanted.count(label) == 1 for label in wanted):
            return [answer[labels.index(label)] for label in wanted]
    return None


def _abbreviation(part: Part) -> str:
    """The same for `K_rot` and `K_r`."""
    name = _WORDED_INDEX.fullmatch(name_of(part.subject).replace(UPRIGHT, ""))
    return name[1] if name else ""


def _tally(verdicts: list[Verdict], gold: Parts) -> Verdict:
    if len(verdicts) == 1:
        return verdicts[0]
    right = [is_correct(verdict) for verdict in verdicts]
    if all(right):
        return _with_credit(correct(STAGE, f"all {len(right)} parts agree"), right, gold)
    number, fault = min(enumerate(verdicts, 1), key=lambda item: (not is_wrong(item[1]), is_correct(item[1])))
    verdict = replace(fault, stage=STAGE, reason=f"part {number}: {fault.reason}")
    if is_wrong(fault) and any(right):
        reason = f"{right.count(True)} of {len(right)} parts agree; {verdict.reason}"
        verdict = replace(verdict, outcome=Outcome.PARTIAL, reason=reason)
    return _with_credit(verdict, right, gold)


def _with_credit(verdict: Verdict, right: list[bool], gold: Parts) -> Verdict:
    """An item of a gold that is a list is right only if all of its own parts are."""
    if items := sorted({part.item for part in gold} - {0}):
        right = [all(ok for ok, part in zip(right, gold, strict=False) if part.item == item) for item in items]
    return replace(verdict, parts=tuple(right), share=right.count(True) / len(right))


def _in_order(answer: Parts, gold: Parts, rules: Rules) -> Verdict:
    verdicts = [compare_part(*pair, rules) for pair in zip(answer, gold, strict=True)]
    wanted = [part.label for part in gold]
    is_crossed = any(
        part.label in set(wanted) - {"", label} and label for part, label in zip(answer, wanted, strict=True)
    )
    if all(map(is_correct, verdicts)):
        numbers = [part.number for part in answer]
        if is_crossed or (all(numbers) and numbers != sorted(numbers)):
            return undecided(STAGE, Cause.ORDER, "the values agree, but their labels do not")
        return _tally(verdicts, gold)
    if all(matched := _matched(answer, gold, rules)):
        have_own_units = all(len(set(_units(side, rules)) - {None}) == len(side) for side in (answer, gold))
        if have_own_units or all(map(conditions_of, answer + gold)) or _are_roots(answer, gold, rules):
            return _with_credit(correct(STAGE, f"all {len(gold)} parts agree, in another order"), matched, gold)
        return undecided(STAGE, Cause.ORDER, "the same values in another order")
    if _offers_choice(answer):
        return doubted(replace(_tally(verdicts, gold), share=0.0), Cause.HEDGE, "it offers alternatives")
    if is_crossed or matched.count(True) > sum(map(is_correct, verdicts)):
        return doubted(_tally(verdicts, gold), Cause.ORDER, "the parts may be in another order")
    return _tally(verdicts, gold)


def _matched(answer: Parts, gold: Parts, rules: Rules) -> list[bool]:
    """For each part of the gold, whether some part of the answer matches it. Each of those is used once."""
    matched = [False] * len(gold)
    for part in answer:
        free = (index for index, is_taken in enumerate(matched) if not is_taken)
        if (found := next((i for i in free if is_correct(compare_part(part, gold[i], rules))), None)) is not None:
            matched[found] = True
    return matched


def _unequal_counts(answer: Parts, gold: Parts, rules: Rules) -> Verdict:
    verdicts = [[compare_part(part, target, rules) for part in answer] for target in gold]
    if len(gold) == 1 and all(map(is_correct, verdicts[0])):
        return verdicts[0][-1]
    if all(is_wrong(verdict) for row in verdicts for verdict in row):
        return wrong(STAGE, Cause.VALUE, "no part agrees with the gold")
    counts = f"the answer has {plural(len(answer), 'part')}, and the gold {len(gold)}"
    if len(answer) > len(gold) or (matched := _matched(answer, gold, rules)).count(True) < len(answer):
        return undecided(STAGE, Cause.PARTS, counts)
    verdict = Verdict(Outcome.PARTIAL, STAGE, f"gives {len(answer)} of the {len(gold)} parts", cause=Cause.PARTS)
    verdict = _with_credit(verdict, matched, gold)
    # The gold may give a step, a definition or a comment that nobody asked for.
    is_listed = all(part.separate or part.number or not part.label for part in gold[1:]) or _are_alike(gold, rules)
    says_more = any(part.tail or len(names_of(part)) > 1 for part in answer)
    is_covered = all(any(map(is_correct, row)) for row in verdicts)
    if says_more or is_covered or not is_listed or _offers_choice(gold) or not all(part.sides for part in gold):
        return doubted(verdict, Cause.PARTS, "the rest may be said in words, or not be asked for")
    return verdict
