"""From a reply to a verdict, by rule alone. It needs no network and runs on any thread."""

from dataclasses import replace

from pytest_physics.core.verdict import Cause, Outcome, Verdict
from pytest_physics.grading.comparing.answers import compare_answer
from pytest_physics.grading.comparing.choices import gold_choice
from pytest_physics.grading.comparing.context import has_gold_elsewhere
from pytest_physics.grading.comparing.parts import STAGE as PARTS_STAGE
from pytest_physics.grading.comparing.prose import YES_OR_NO
from pytest_physics.grading.comparing.rules import SAME, Rules, doubted, is_correct, undecided
from pytest_physics.grading.extracting.extraction import Extraction, extract
from pytest_physics.grading.extracting.thoughts import strip_thoughts
from pytest_physics.grading.golds import Gold, ReadGold, Units, is_legible, read_gold, unboxed
from pytest_physics.grading.limits import MAX_LENGTH, MAX_PARTS, MAX_WORKING, TooMuchWorkError
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import read_parts
from pytest_physics.grading.parsing.question import read_question
from pytest_physics.grading.parsing.spellings import BLANK
from pytest_physics.grading.parsing.statements import Statement
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, pattern

_VALUE = regex(r"(?<![_(（])\d|[/^]|\\(?!boxed)[a-z]|=\s*\w")
_OPENING_OF_BOX = regex(rf"(?:{pattern(Role.CONCLUSION)}[ ,]*)?\$*\\boxed\{{\s*")


def grade(
    reply: str,
    gold: Gold,
    *,
    question: str = "",
    tolerance: float = 0.01,
    sig_figs: int | None = None,
    choices: str = "",
    cut: bool = False,
    unit: Units = None,
    strict: bool = False,
) -> Verdict:
    """Find the reply's final answer and compare it with the gold.

    `tolerance` is relative. `sig_figs` is how many significant figures the problem asks for, `choices` holds its
    option letters, such as "ABCD", and `cut` says that the reply hit the token limit. What the rules are not sure
    of is `undecided`. A `gold` that is a list has one item a part. `unit` is the gold's unit, or one for each part.
    `strict` is for training: it accepts only one final box, with its unit, and nothing unknown round it.
    """
    wanted, found = read_gold(gold, unit), extract(reply, choices=choices, cut=cut)
    if cut and not found.found:
        return _with_parts(
            Verdict(Outcome.TRUNCATED, "extraction", "the reply was cut off before an answer", cause=Cause.NO_ANSWER),
            wanted,
        )
    if not found.text:
        verdict = Verdict(
            Outcome.EMPTY, "extraction", "the reply says nothing outside its thoughts", cause=Cause.NO_ANSWER
        )
    elif strict and not found.is_one_box:
        verdict = undecided("extraction", Cause.FORMAT, "strict grading needs one final box")
    else:
        start = found.statements[0].lead or found.statements[0].text
        if (end := reply.rfind(start)) < 0:  # Its lines may have been joined.
            end = reply.rfind(start[:30])
        working = reply[max(0, end - MAX_WORKING) : max(0, end)].lower()
        rules = Rules(read_question(question), tolerance, sig_figs, choices, strict, working=working, above=found.above)
        verdict = _within_limits(found, wanted, rules)
        if verdict.cause is Cause.PARTS and verdict.stage == PARTS_STAGE and _has_other_values(reply, found):
            verdict = doubted(verdict, Cause.PARTS, "the rest may be given without a mark")
    if not is_correct(verdict) and _is_nothing_but(wanted.written, reply, strict=strict):
        return _with_parts(replace(SAME, answer=wanted.written), wanted)
    return _with_parts(replace(verdict, answer=found.text), wanted)


def compare(
    answer: str,
    gold: Gold,
    *,
    question: str = "",
    tolerance: float = 0.01,
    sig_figs: int | None = None,
    choices: str = "",
    unit: Units = None,
) -> Verdict:
    """Compare an answer that is already extracted with the gold. The options are those of `grade`."""
    wanted, rules = read_gold(gold, unit), Rules(read_question(question), tolerance, sig_figs, choices)
    verdict = _within_limits(Extraction((Statement(unboxed(answer)),)), wanted, rules)
    return _with_parts(replace(verdict, answer=answer), wanted)


def is_readable(gold: Gold, *, question: str = "", choices: str = "") -> bool:
    """Whether the rules read the gold as option letters, yes or no, a quantity, a formula, or parts that are these.

    Any other gold needs a judge, unless the answer repeats it.
    """
    wanted = read_gold(gold, None)
    if len(wanted.written) > MAX_LENGTH:
        return False
    if gold_choice(wanted.text, "A", Rules(read_question(question), choices=choices)):
        return True
    if YES_OR_NO.fullmatch(wanted.text.strip(BLANK)):
        return True
    return 0 < len(wanted.parts) <= MAX_PARTS and all(map(is_legible, wanted.parts))


def _within_limits(found: Extraction, gold: ReadGold, rules: Rules) -> Verdict:
    try:
        return _weigh(found, gold, rules)
    except TooMuchWorkError:
        return undecided("limits", Cause.LIMIT, "the comparison ran out of its allowance of work")


def _weigh(found: Extraction, gold: ReadGold, rules: Rules) -> Verdict:
    """The verdict on the extracted answer, held back where the extraction may be at fault."""
    verdict = compare_answer(found, gold, rules)
    if not found.found and verdict.stage not in ("prose", "string"):
        return undecided("extraction", Cause.NO_ANSWER, "the reply marks no final answer")
    if is_correct(verdict):
        return verdict
    if found.earlier and not found.hedged and not rules.strict and len(gold.written) <= MAX_LENGTH:
        # A reply may box each part where it works it out, far from the last box.
        if (missing := len(gold.parts) - len(read_parts(tidy(found.text[:MAX_LENGTH])))) > 0:
            verdict = compare_answer(
                replace(found, statements=found.earlier[-missing:] + found.statements), gold, rules
            )
            if len(found.earlier) > missing:
                return doubted(verdict, Cause.HEDGE, "the reply marks more answers")
        elif any(is_correct(compare_answer(Extraction((other,)), gold, rules)) for other in found.earlier):
            return doubted(verdict, Cause.RETRACTION, "an earlier answer agrees with the gold")
    if verdict.outcome is not Outcome.UNDECIDED and has_gold_elsewhere(found, gold, rules):
        return doubted(verdict, Cause.RETRACTION, "it also gives the gold")
    if not found.sure or (not found.marked and (found.earlier or verdict.outcome is Outcome.PARTIAL)):
        return doubted(verdict, Cause.NO_ANSWER, "the reply marks no final answer")
    return verdict


def _has_other_values(reply: str, found: Extraction) -> bool:
    """Whether a number or a formula stands anywhere but in the marked answers."""
    for statement in found.statements:
        reply = reply.replace(statement.text, "")
    return bool(_VALUE.search(strip_thoughts(reply)))


def _is_nothing_but(gold: str, reply: str, *, strict: bool) -> bool:
    """Whether the gold, in a box or not, is all that the reply says. Unbalanced braces, for one, defeat extraction."""
    if not gold or gold not in reply:
        return False
    said = strip_thoughts(reply)
    opening = _OPENING_OF_BOX.match(said)
    if opening and said.startswith(gold, opening.end()):
        return said[opening.end() + len(gold) :].strip().rstrip("$.。") == "}"
    return said == gold and not strict


def _with_parts(verdict: Verdict, gold: ReadGold) -> Verdict:
    if len(verdict.parts) == gold.items or (verdict.parts and gold.items == 1):
        return verdict
    return replace(verdict, parts=(is_correct(verdict),) * gold.items)
