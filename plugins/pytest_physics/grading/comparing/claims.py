"""Compare one part of an answer with one part of the gold: first what they claim, then the words round that."""

import re
from dataclasses import replace

from pytest_physics.core.verdict import Cause, Verdict
from pytest_physics.grading.comparing.equations import compare_equations
from pytest_physics.grading.comparing.intervals import compare_intervals
from pytest_physics.grading.comparing.prose import compare_prose
from pytest_physics.grading.comparing.qualifiers import difference_in_qualifiers
from pytest_physics.grading.comparing.renaming import reconciled
from pytest_physics.grading.comparing.rivals import mentions
from pytest_physics.grading.comparing.rules import (
    SAME,
    Rules,
    correct,
    doubted,
    is_correct,
    is_wrong,
    undecided,
    withheld,
)
from pytest_physics.grading.comparing.wording import change_in_wording, unread_wording
from pytest_physics.grading.parsing.claims import Equation, Interval, Relation
from pytest_physics.grading.parsing.names import stem
from pytest_physics.grading.parsing.notation import squeeze
from pytest_physics.grading.parsing.parts import Part
from pytest_physics.grading.parsing.quantities import read_numeral
from pytest_physics.grading.parsing.values import Quantity, read_value
from pytest_physics.grading.parsing.words import read_words
from pytest_physics.grading.vocabulary import NEGATIVE_SENSES, Role


def compare_part(answer: Part, gold: Part, rules: Rules) -> Verdict:
    rules = replace(rules, unit=gold.unit) if gold.unit else rules
    if (with_unit := _with_named_unit(answer)) is not answer:
        verdict = compare_part(with_unit, gold, rules)
        # A unit that is named before the number keeps the bare one from passing, so this is one named after it.
        is_misread = is_wrong(verdict) and is_correct(compare_claims(answer, gold, replace(rules, strict=False)))
        return doubted(verdict, Cause.UNIT, "the unit may be said of something else") if is_misread else verdict
    if gold.unit and gold.unit.unread and answer.sides:  # A unit that we do not know may be repeated as it is given.
        value = re.sub("[{}]", "", gold.unit.unread)
        numeral = read_numeral(answer.sides[-1].text)
        if numeral and re.sub("[{}]", "", squeeze(numeral[1])) == value:
            answer = answer.with_value(read_value(answer.sides[-1].text.removesuffix(numeral[1])))
    verdict = compare_claims(answer, gold, rules)
    if verdict.cause is Cause.SIGN and (signed := _with_sign_of_words(answer, gold)):
        (answer, gold), verdict = signed, compare_claims(*signed, rules)
    if is_correct(verdict) and answer.remarks.definitions:  # Its own β overrides the usual one.
        verdict = compare_claims(*reconciled(answer, gold, rules.question), rules)
    elif not is_correct(verdict) and not is_wrong(verdict):
        rewritten = reconciled(answer, gold, rules.question)
        if rewritten != (answer, gold) and is_correct(second := compare_claims(*rewritten, rules)):
            (answer, gold), verdict = rewritten, replace(second, reason=f"{second.reason}, in the same symbols")
    if not is_correct(verdict) and not is_wrong(verdict):
        return verdict
    if why := change_in_wording(answer, gold, rules):
        return withheld(verdict, Cause.WORDS, why)
    if why := difference_in_qualifiers(answer, gold, rules):
        return withheld(verdict, Cause.OTHER_QUANTITY, why)
    if is_correct(verdict):
        return withheld(verdict, Cause.WORDS, why) if (why := unread_wording(answer, gold, rules)) else verdict
    if mentions(read_words(f"{answer.tail} {answer.after}"), (gold,), rules):
        return doubted(verdict, Cause.HEDGE, "its sentence goes on to give the gold")
    if verdict.stage != "prose" and (answer.is_mostly_words or gold.is_mostly_words):
        return doubted(verdict, Cause.PROSE, "it is mostly words")
    return verdict


def compare_claims(answer: Part, gold: Part, rules: Rules) -> Verdict:
    """The verdict on the mathematics alone, or on the words of a part that has none."""
    rules.budget.spend(20)
    if answer.claim == gold.claim and not (rules.sig_figs and answer.sides and answer.text != gold.text):
        return SAME
    if squeeze(answer.text) == squeeze(gold.text) and not (answer.sides and rules.sig_figs):
        return SAME
    if answer.is_prose or gold.is_prose:
        return compare_prose(answer.text, gold.text, are_both_prose=answer.is_prose and gold.is_prose)
    if isinstance(answer.claim, Interval) or isinstance(gold.claim, Interval):
        return compare_intervals(answer.claim, gold.claim, rules)
    if answer.sides and gold.sides:
        return compare_equations(answer.sides, gold.sides, rules)
    if _are_proportional(answer, gold, rules):
        return correct("symbolic", "the same proportionality")
    return undecided("symbolic", Cause.FORM, "not the same kind of relation")


def _are_proportional(answer: Part, gold: Part, rules: Rules) -> bool:
    said, meant = answer.claim, gold.claim
    if not isinstance(said, Equation | Relation) or not isinstance(meant, Equation | Relation):
        return False
    signs = [claim.signs if isinstance(claim, Relation) else "=" * (len(claim.sides) - 1) for claim in (said, meant)]
    asks_for_one = signs[1] == "∝" or (not signs[1] and rules.question.asks(Role.ASKS_DEPENDENCE))
    alike = not answer.subject or not gold.subject or squeeze(answer.subject) == squeeze(gold.subject)
    if (
        not asks_for_one
        or signs[0].strip("=") not in ("", "∝")
        or not (alike or stem(answer.subject) == stem(gold.subject) != "")
    ):
        return False
    from pytest_physics.grading.comparing.rearranging import are_proportional

    return are_proportional(said.sides[-1].text, meant.sides[-1].text, rules, in_full="=" in signs[0])


def _with_named_unit(part: Part) -> Part:
    """A bare number with the unit that its sentence names: "in km/h, it is 20"."""
    if not part.unit or not part.sides or not isinstance(value := part.sides[-1], Quantity) or value.unit:
        return part
    power = f"×10^{{{part.unit.power}}}" if part.unit.power else ""
    unit = f" ¤{part.unit.unit.text}" if part.unit.unit else ""
    return replace(part, unit=None).with_value(read_value(f"{value.text}{power}{unit}"))


def _with_sign_of_words(answer: Part, gold: Part) -> tuple[Part, Part] | None:
    """Both parts with a minus sign, where one says it in a word instead: "5 J is released", "500 N (compressive)"."""
    for worded, other in ((answer, gold), (gold, answer)):
        is_signed = bool(other.sides) and other.sides[-1].text.startswith("-") and not other.remarks.senses
        if is_signed and worded.sides and worded.remarks.senses and worded.remarks.senses <= NEGATIVE_SENSES:
            signed = replace(worded.with_value(read_value(f"-{worded.sides[-1].text}")), is_signed_by_words=True)
            return (signed, gold) if worded is answer else (answer, signed)
    return None
