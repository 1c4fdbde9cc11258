"""Compare two chains of equal values, such as `v = \\sqrt{2gh} ≈ 4.4 m/s`. A bare value is a chain of one."""

import re
from itertools import pairwise

from pytest_physics.core.verdict import Cause, Verdict
from pytest_physics.grading.comparing.rules import Rules, correct, doubted, is_correct, is_wrong, undecided, withheld
from pytest_physics.grading.comparing.solutions import SUM, solves
from pytest_physics.grading.comparing.values import as_sure_quantity, compare_values
from pytest_physics.grading.parsing.brackets import outside_brackets
from pytest_physics.grading.parsing.names import is_name, name_of, names_clash, stem
from pytest_physics.grading.parsing.notation import squeeze
from pytest_physics.grading.parsing.spellings import LETTER
from pytest_physics.grading.parsing.symbols import symbols_in, undecorated
from pytest_physics.grading.parsing.values import Value
from pytest_physics.grading.parsing.words import has_words
from pytest_physics.grading.patterns import regex

STAGE = "equation"
MAX_CHAIN = 4  # Only the last links of a chain can match the gold.

Chain = tuple[Value, ...]

_SAYS_LITTLE = regex(r"0|C_\{const\}")  # Many quantities are zero or constant at once.
_NOT_LETTERS = regex(r"\\[a-zA-Z]+|_\s*\{[^{}]*\}|_\w|\(\w(?:, ?\w)+\)")
_CONSTANTS = frozenset(("g", "c", "R", "e", "k_B"))


def compare_equations(answer: Chain, gold: Chain, rules: Rules) -> Verdict:
    subject, gold_subject = _subject(answer, rules), _subject(gold, rules)
    values, targets = answer[1:] if subject and gold_subject else answer, gold[1:] if gold_subject else gold
    verdict = _compare_links(values, targets, rules)
    if subject and gold_subject:
        verdict = _under_subjects(answer, gold, verdict, rules)
    elif subject or gold_subject:
        verdict = _against_bare_value(answer if subject else gold, verdict, rules, is_answer=bool(subject))
    if not is_correct(verdict) and (
        (gold_subject and solves(answer, gold, rules)) or (subject and solves(gold, answer, rules))
    ):
        verdict = correct(STAGE, "the same equation, solved one step further on one side")
    elif subject and gold_subject and not is_correct(verdict) and not is_wrong(verdict):
        from pytest_physics.grading.comparing.rearranging import are_rearranged

        if are_rearranged((subject.removesuffix("(t)"), answer[-1].text), (gold_subject, gold[-1].text), rules):
            verdict = correct(STAGE, "the same equation, rearranged")
    if is_correct(verdict) and _contradicts_itself(answer[1:] if subject and gold_subject else answer, rules):
        return withheld(verdict, Cause.CHAIN, "the answer equates two different values")
    return verdict


def _subject(sides: Chain, rules: Rules) -> str:
    """The left side, unless it is itself a value, as in `20/7 cm ≈ 2.86 cm`."""
    if len(sides) > 1 and (is_name(sides[0].text) or not as_sure_quantity(sides[0], rules)):
        return sides[0].text
    return ""


def _compare_links(answer: Chain, gold: Chain, rules: Rules) -> Verdict:
    """The last links decide. Where they cannot, as with a formula against a number, an earlier link may."""
    last = compare_values(answer[-1], gold[-1], rules)
    if is_correct(last) or len(answer) == len(gold) == 1:
        return last
    number, target = as_sure_quantity(answer[-1], rules), as_sure_quantity(gold[-1], rules)
    if (is_wrong(last) or (number and target)) and not _only_rounds(answer[-2:], rules):
        return last
    # Two earlier links prove nothing: `a = F/m = g/2` and `a = F/m = μg` start alike.
    may_precede = not rules.strict or (number and number.number.value)
    pairs = [(value, gold[-1]) for value in answer[-MAX_CHAIN:-1] if may_precede and not is_name(value.text)]
    pairs += [(answer[-1], value) for value in gold[-MAX_CHAIN:-1] if not is_name(value.text)]
    for one, other in pairs:
        # Where a number was asked for, the formula that leads to it is not enough.
        if (not target or as_sure_quantity(other, rules)) and is_correct(verdict := compare_values(one, other, rules)):
            return verdict
    return last


def _only_rounds(links: Chain, rules: Rules) -> bool:
    """Whether the second link only rounds the first, as in `1.87 N ≈ 2 N`."""
    if len(links) < 2 or not all(as_sure_quantity(link, rules) for link in links):
        return False
    return is_correct(compare_values(links[0], links[1], rules.among_its_own(tolerance=0.1)))


def _contradicts_itself(chain: Chain, rules: Rules) -> bool:
    """Whether a number differs from the next number, or a formula from another in the same symbols."""
    links = [link for link in chain if not is_name(link.text)]
    if len(links) < 2:
        return False
    numbers = [link for link in links if as_sure_quantity(link, rules.among_its_own())]
    formulas = sorted((link for link in links if link not in numbers), key=lambda link: sorted(symbols_in(link.text)))
    for pair in (*pairwise(numbers), *pairwise(formulas)):
        verdict = compare_values(*pair, rules.among_its_own())
        if (is_wrong(verdict) or verdict.cause is Cause.SIGN) and not _only_rounds(pair, rules):
            return True
    return False


def _under_subjects(answer: Chain, gold: Chain, verdict: Verdict, rules: Rules) -> Verdict:
    """The verdict on the right sides of two equations, in the light of their left sides."""
    subject, other = answer[0].text, gold[0].text
    if is_name(subject) and is_name(other):
        says_little = _SAYS_LITTLE.fullmatch(gold[-1].text) and stem(subject) != stem(other) and is_correct(verdict)
        if says_little or names_clash(subject, other, rules.question.text):
            reason = f"gives {name_of(subject)}, where the gold gives {name_of(other)}"
            return undecided(verdict.stage, Cause.OTHER_QUANTITY, reason)
        if {stem(subject), stem(other)} == {"r", "d"}:
            return doubted(verdict, Cause.OTHER_QUANTITY, "one may be a radius and the other a diameter")
        return verdict
    stand_alone = _stands_alone(answer, rules) and _stands_alone(gold, rules)
    if undecorated(subject) == undecorated(other) or is_correct(compare_values(answer[0], gold[0], rules)):
        return verdict if stand_alone else doubted(verdict, Cause.FORM, "it may be another form of the equation")
    # `P = F v` and `dW/dt = F v` name one thing in two ways; `v^2 = 2gh` and `v = 2gh` do not.
    are_unrelated = _letters(subject).isdisjoint(_letters(other)) or has_words(subject) or has_words(other)
    is_related_constant = _SAYS_LITTLE.fullmatch(gold[-1].text)
    if not stand_alone or not are_unrelated or is_related_constant or any(map(_is_function_of_name, (subject, other))):
        return undecided(STAGE, Cause.FORM, "the left sides differ")
    leads_to_number = as_sure_quantity(answer[-1], rules) and (is_name(subject) or is_name(other))
    return verdict if leads_to_number else doubted(verdict, Cause.FORM, "the left sides differ")


def _against_bare_value(equation: Chain, verdict: Verdict, rules: Rules, *, is_answer: bool) -> Verdict:
    """An equation's left side decides whether its right side can be compared with a bare value."""
    subject = equation[0].text
    if is_name(subject) or rules.question.has_mathematics(squeeze(subject)):
        return verdict
    if not _stands_alone(equation, rules) or (is_answer and _is_function_of_name(subject)):
        return undecided(STAGE, Cause.FORM, "an equation, against a bare value")
    is_ratio = ":" in subject or (subject.startswith(r"\frac") and not _is_function_of_name(subject))
    return verdict if is_ratio else doubted(verdict, Cause.FORM, "one side may be solved further")


def _is_function_of_name(subject: str) -> bool:
    """True of `v^2`, `\\sin θ` and `T/2`."""
    symbols = symbols_in(subject)
    return len(symbols) == 1 and not symbols <= _CONSTANTS and not is_name(subject) and not has_words(subject)


def _stands_alone(equation: Chain, rules: Rules) -> bool:
    """False for an equation such as `F - mg = 0` or `x^2 + y^2 = R^2`, whose right side says little alone."""
    if not any(outside_brackets(SUM, equation[0].text)) or len(_letters(equation[-1].text)) > 1:
        return True
    quantity = as_sure_quantity(equation[-1], rules)
    return bool(quantity and quantity.unit and quantity.number.value)


def _letters(text: str) -> set[str]:
    return set(re.findall(LETTER, _NOT_LETTERS.sub("", text)))
