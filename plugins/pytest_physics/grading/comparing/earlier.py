"""Whether the sentences before an answer leave it standing."""

from pytest_physics.grading.comparing.afterthoughts import MAX_SENTENCE
from pytest_physics.grading.comparing.rivals import gives_rival
from pytest_physics.grading.comparing.rules import Rules
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import read_parts
from pytest_physics.grading.parsing.remarks import DENYING, TAKING_BACK, is_relation
from pytest_physics.grading.parsing.statements import BULLET, Statement
from pytest_physics.grading.parsing.words import any_has, read_words
from pytest_physics.grading.vocabulary import Role, finder, opens_with


def doubt_before(previous: str, rules: Rules) -> str:
    """For "What follows is wrong", or a heading such as "A common mistake"."""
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
