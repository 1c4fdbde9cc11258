"""Whether the sentences before an answer leave it standing."""

import re

from pytest_physics.grading.comparing.afterthoughts import MAX_SENTENCE
from pytest_physics.grading.comparing.rivals import agrees, gives_rival
from pytest_physics.grading.comparing.rules import Rules
from pytest_physics.grading.extracting.extraction import Extraction
from pytest_physics.grading.extracting.sentences import sentences_of
from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import Parts, read_parts
from pytest_physics.grading.parsing.remarks import CHANGING, DENYING, TAKING_BACK, is_relation
from pytest_physics.grading.parsing.statements import BULLET, Statement
from pytest_physics.grading.parsing.words import any_has, read_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, finder, opens_with, pattern

MAX_ABOVE = 500  # How many characters before an answer are searched for another.

_PROBLEM = regex(
    rf"\n[#*(（【 ]{{0,8}}(?P<heading>{pattern(Role.NEXT_PROBLEM)}"
    rf"|{pattern(Role.PROBLEM)} ?\d{{0,3}}\**[:：】](?=.{{0,400}}?(?:[?？]|{pattern(Role.ASKS)})))"
)
_VALUE = regex(r"\d|=|\b[A-H]\b")
_NUMBER = regex(r"(?<![_^{\w.])\d+(?:\.\d+)?")
_CALCULATION = regex(r"=[^=]*\d[^=]*[=≈]")


def other_problem(above: str, rules: Rules) -> str:
    """For a reply that runs on into a problem of its own, as base models do. One that opens with it only repeats."""
    first_value = _VALUE.search(above)
    posed = first_value and _PROBLEM.search(above, first_value.end())
    return "it may answer another problem" if posed and not rules.question.has(posed["heading"]) else ""


def unused_result(found: Extraction, parts: Parts, rules: Rules) -> str:
    """For "It falls 160 m" shortly before another length, if nothing uses the 160 or takes it back."""
    if rules.question.options or _CALCULATION.search(found.statements[0].lead + found.text):
        return ""
    *sentences, rest = sentences_of(f"{found.above[-MAX_ABOVE:]}■")[len(found.above) > MAX_ABOVE :] or [""]
    rest += found.text
    for sentence in reversed(sentences):
        if finder(*TAKING_BACK, Role.BUT, Role.ASKS_ESTIMATE).search(rest):
            break
        said = [word for word in read_words(tidy(sentence)) if not word.has(Role.COMMA)]
        if any_has(said[-1:], Role.MATH):
            *sides, last = re.split("[=≈]", said[-1].text)
            if agrees(last, parts, rules.among_its_own()):
                break
            is_step = not said[1:] or (sides and "_" in name_of(sides[0])) or any_has(said, *CHANGING)
            is_unused = (number := _NUMBER.search(last)) and number[0] not in _NUMBER.findall(rest)
            if is_unused and not is_step and gives_rival(said[-1].text, parts, rules):
                return f"it has already given {last.strip()}"
        rest = f"{sentence} {rest}"
    return ""


def doubt_before(previous: str, rules: Rules) -> str:
    """For "What follows is wrong", or a heading such as "A common mistake"."""
    if (
        rules.strict
        and (hedge := finder(Role.DOUBT, Role.EXAMPLE).search(previous))
        and not rules.question.has(hedge[0])
    ):
        return f"the sentence before it says '{hedge[0]}'"
    if not (previous.startswith(("#", "**")) or finder(Role.FORWARD).search(previous)):
        return ""
    roles = (Role.RETRACTION, Role.DOUBT) if previous.startswith(("#", "**")) else (*DENYING, Role.MODIFIER)
    denials = [word.text for word in read_words(tidy(previous)) if word.has(*roles)]
    return next((f"the sentence before it says '{word}'" for word in denials if not rules.question.has(word)), "")


def rival_before(previous: str, answer: Statement, rules: Rules) -> str:
    """For a box that follows "The answer is 14 m/s" or "I cannot solve this", and does not claim to replace it."""
    if finder(Role.ANSWER, Role.CHOOSE, *TAKING_BACK).search(answer.lead):
        return ""
    is_alone = not answer.lead or opens_with(answer.lead, Role.NOTE, Role.OPTION, Role.PART)
    is_announced = finder(Role.ANSWER).search(previous)
    if not (is_alone or is_announced):
        return ""
    said = [word for word in read_words(tidy(BULLET.sub("", previous))) if not word.has(Role.COMMA)]
    if any_has(said, Role.SPEAKER) and any_has(said, Role.NEGATION, Role.DOUBT) and not any_has(said, Role.BUT):
        return "the sentence before it gives up"
    if (
        not any_has(said[-1:], Role.MATH)
        or is_relation(said[-1])
        or (said[1:] and not said[-2].has(Role.LINK, Role.COLON))
    ):
        return ""
    is_listed = not said[1:] or said[0].has(Role.OPTION, Role.PART)
    is_asked = is_announced or is_listed or any(word.text in rules.question.asked_names for word in said)
    if is_asked and gives_rival(said[-1].text, read_parts(tidy(answer.text[:MAX_SENTENCE])), rules, is_stated=True):
        return f"the sentence before it gives {said[-1].text}"
    return ""
