"""Compare an extracted answer with the gold, in the light of all that the reply says round it."""

import re
from dataclasses import replace

from pytest_physics.core.verdict import Cause, Outcome, Verdict
from pytest_physics.grading.comparing.afterthoughts import MAX_SENTENCE
from pytest_physics.grading.comparing.attribution import may_be_reordered
from pytest_physics.grading.comparing.choices import (
    compare_choices,
    compare_option_with,
    compare_with_option,
    gold_choice,
)
from pytest_physics.grading.comparing.context import in_context
from pytest_physics.grading.comparing.numbers import compare_numbers
from pytest_physics.grading.comparing.parts import compare_parts
from pytest_physics.grading.comparing.rules import SAME, Rules, doubted, is_correct, undecided, withheld
from pytest_physics.grading.comparing.wording import change_in_wording, unread_wording
from pytest_physics.grading.extracting.extraction import Extraction
from pytest_physics.grading.extracting.marks import trim
from pytest_physics.grading.golds import ReadGold, read_gold
from pytest_physics.grading.limits import MAX_LENGTH
from pytest_physics.grading.parsing.choices import Choice, read_choice
from pytest_physics.grading.parsing.claims import Prose
from pytest_physics.grading.parsing.notation import SECOND_READING, tidy
from pytest_physics.grading.parsing.parts import Part
from pytest_physics.grading.parsing.quantities import read_numeral
from pytest_physics.grading.parsing.statements import read_lead, read_statement, read_tail
from pytest_physics.grading.parsing.units import read_unit
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, finder, opens_with, pattern

_PLAIN = regex(
    r"(-?\d+(?:\.\d+)?)(?:\\[,; ]|[ ~]){0,3}(?:\\(?:text|mathrm)\{ ?([A-Za-z/^2]+)\}|([A-Za-z][A-Za-z/^2]*))"
)
_ANNOUNCING = (Role.CONCLUSION, Role.THE, Role.ANSWER, Role.FINAL_ANSWER, Role.COPULA)
_PLAIN_LEAD = regex(rf"(?:#+ )?(?:{pattern(*_ANNOUNCING)}(?:[,:：]?(?:\*\*)?|\*\*:)(?: |\Z))*")
_CALLS_TRUE = regex(rf"{pattern(Role.TRUE)} ?(?:statements?|的)")
_THOUSANDS = regex(r"(?<!\d)[1-9]\d{0,2},\d{3}(?!\d)")


def compare_answer(found: Extraction, gold: ReadGold, rules: Rules) -> Verdict:
    if not gold.written:
        return undecided("string", Cause.UNREADABLE, "the gold is empty")
    if max(len(found.text), len(gold.written)) > MAX_LENGTH:
        if found.text == gold.written:
            return in_context(SAME, found, (), rules)
        return undecided("limits", Cause.LIMIT, f"longer than the {MAX_LENGTH:,} characters that the rules read")
    if plain := _compare_plainly(found, gold, rules):
        return plain
    verdict = _compare(found, gold, rules)
    if is_correct(verdict) or SECOND_READING.apply(both := f"{found.text} {gold.written}") == both:
        return verdict
    statements = tuple(each._replace(text=SECOND_READING.apply(each.text)) for each in found.statements)
    second_gold = gold if gold.items > 1 else read_gold(SECOND_READING.apply(gold.written), gold.unit)
    if not is_correct(second := _compare(replace(found, statements=statements), second_gold, rules)):
        return verdict
    return doubted(verdict, Cause.UNREADABLE, "a comma may be a decimal mark") if _THOUSANDS.search(both) else second


def _compare_plainly(found: Extraction, gold: ReadGold, rules: Rules) -> Verdict | None:
    """A shortcut for the commonest answer: a decimal in the gold's own unit, after words that only announce it."""
    text, lead, tail = found.statements[0]
    if found.statements[1:] or tail or found.later:
        return None
    answer, target = _PLAIN.fullmatch(text), _PLAIN.fullmatch(gold.written)
    if not answer or not target or not _PLAIN_LEAD.fullmatch(lead):
        return None
    if (unit := answer[2] or answer[3]) != (target[2] or target[3]) or not read_unit(unit):
        return None
    if text == gold.written:
        return in_context(SAME, found, (), rules)
    number, wanted = read_numeral(answer[1]), read_numeral(target[1])
    return number and wanted and in_context(compare_numbers(number[0], wanted[0], rules), found, (), rules)


def _compare(found: Extraction, gold: ReadGold, rules: Rules) -> Verdict:
    text = tidy(trim(found.text))
    choice, wanted = read_choice(text), gold_choice(gold.text, text, rules)
    if choice and wanted:
        return _as_choice(compare_choices(choice, wanted, (text, gold.text), rules), choice, found, rules)
    if choice and not choice.words and (verdict := compare_option_with(choice, gold.parts, rules)):
        return _as_choice(verdict, choice, found, rules)
    statements = found.statements
    if choice and choice.words and len(choice.letters) == 1 and choice.letters.isupper() and not read_choice(gold.text):
        statements = (statements[0]._replace(text=choice.words),) if len(statements) == 1 else statements  # `D. 4 N`
    parts: list[Part] = []
    for statement in {each.text: each for each in statements}.values() if len(gold.parts) == 1 else statements:
        read = read_statement(statement._replace(text=trim(statement.text)), found.later[:MAX_LENGTH])
        parts += [replace(read[0], separate=bool(parts)), *read[1:]] if read else []
    verdict = (wanted and compare_with_option(tuple(parts), wanted, rules)) or compare_parts(
        tuple(parts), gold.parts, rules
    )
    if gold.parts[1:] and may_be_reordered(tuple(parts), found.later[:MAX_SENTENCE], rules.question.request):
        return withheld(verdict, Cause.ORDER, "only its words say which is which")
    return in_context(verdict, found, tuple(parts), rules)


def _as_choice(verdict: Verdict, choice: Choice, found: Extraction, rules: Rules) -> Verdict:
    """The verdict on the letters, unless their sentence changes what they say."""
    if verdict.outcome is Outcome.UNDECIDED:
        return verdict
    bare, tail = Part("", Prose("")), found.statements[-1].tail
    leads = [statement.lead for statement in found.statements]
    if rules.question.asks(Role.FALSE):
        false = finder(Role.FALSE)
        is_called_true = opens_with(tail, Role.COPULA) and not finder(Role.FALSE, Role.ANSWER).search(tail)
        if is_called_true or any(_CALLS_TRUE.search(lead) and not false.search(lead) for lead in leads):
            return withheld(verdict, Cause.WORDS, "it calls true what the question asks to be false")
        tail, leads = false.sub("", tail), [false.sub("", lead) for lead in leads]
    for lead in leads:
        part = replace(bare, before=read_lead(lead)[0], text=choice.letters)
        if why := change_in_wording(part, bare, rules) or (is_correct(verdict) and unread_wording(part, bare, rules)):
            return withheld(verdict, Cause.WORDS, why)
    chosen = [rules.question.options.get(letter, "") for letter in choice.letters.upper()]
    words = "" if any(_plain(tidy(option)) == _plain(choice.words) for option in chosen) else choice.words
    later = "\n".join((words, read_tail(tail), found.later))
    return in_context(verdict, replace(found, later=later), (), rules, choice.letters.upper())


def _plain(text: str) -> str:
    return re.sub(r"[\s{}¤]", "", text).lower()
