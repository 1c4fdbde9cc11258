"""Whether the sentences before an answer leave it standing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from pytest_physics.grading.comparing.afterthoughts import MAX_SENTENCE
from pytest_physics.grading.comparing.rivals import gives_rival, mentions
from pytest_physics.grading.comparing.rules import Rules
from pytest_physics.grading.extracting.extraction import Extraction
from pytest_physics.grading.extracting.sentences import sentences_of
from pytest_physics.grading.limits import MAX_NEAR, MAX_WORKING
from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import read_parts
from pytest_physics.grading.parsing.remarks import CHANGING, DENYING, TAKING_BACK, is_relation
from pytest_physics.grading.parsing.statements import BULLET, Statement
from pytest_physics.grading.parsing.values import Quantity, read_value
from pytest_physics.grading.parsing.words import Word, any_has, read_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, finder, opens_with, pattern

_PROBLEM = regex(
    rf"\n[#*(（【 ]{{0,8}}(?P<heading>{pattern(Role.NEXT_PROBLEM)}"
    rf"|{pattern(Role.PROBLEM)} ?\d{{0,3}}\**[:：】](?=(?s:.){{0,400}}?(?:[?？]|{pattern(Role.ASKS)})))"
)
_QUESTION = regex(rf"(?=[A-Z]){pattern(Role.ASKS)}(?:[^.?\n]|\.\d)+\?(?=[^.?]*\Z)")  # just before the answer
_VALUE = regex(r"\d|=|\b[A-H]\b")
_NUMBER = regex(r"[0-9]+(?:\.[0-9]+)?")
_CALCULATION = regex(r"=[^=]*\d[^=]*[=≈]")


def other_problem(above: str, rules: Rules) -> str:
    """For a reply that runs on into a problem of its own, as base models do. One that opens with it only repeats."""
    *_, posed = None, *_PROBLEM.finditer(above, max(0, len(above) - MAX_WORKING))
    is_own = posed and not rules.question.has(posed["heading"]) and _VALUE.search(above, 0, posed.start())
    return "it may answer another problem" if is_own or _asks_with_own_data(above[-MAX_NEAR:], rules) else ""


def _asks_with_own_data(above: str, rules: Rules) -> bool:
    asked = "?" in above and rules.question.text and _QUESTION.search(above)
    return bool(asked and set(_NUMBER.findall(asked[0])) - set(_NUMBER.findall(rules.question.text)))


def unused_results(found: Extraction, rules: Rules) -> Iterator[str]:
    """The values stated since the answer was last worked out that nothing uses, such as "it falls 160 m"."""
    above, answer = found.above[-MAX_NEAR:], found.statements[0]
    number = found.marked and _NUMBER.search(answer.text.rpartition("=")[2])
    if not number or not (earlier := _NUMBER.findall(above)) or number[0] in earlier or rules.question.options:
        return
    parts = read_parts(tidy(answer.text[:MAX_SENTENCE]))
    is_quantity = any(isinstance(side, Quantity) for part in parts for side in part.sides[-1:])
    if not is_quantity or _CALCULATION.search(answer.lead + answer.text):
        return
    # The sign keeps the answer's own sentence last, even if it is empty. A first sentence that is cut is dropped.
    *sentences, rest = sentences_of(f"{above}■")[len(found.above) > MAX_NEAR :] or [""]
    rest += answer.text
    for sentence in reversed(sentences):
        if finder(Role.HESITATION, Role.TRUE_VALUE, Role.BUT, Role.NEAREST).search(rest):
            return
        said = read_words(tidy(sentence)) if _NUMBER.search(sentence) else ()
        if mentions(said[-2:], parts, rules.among_its_own()):
            return
        result = "" if BULLET.match(sentence) else _result_of(said)
        if (digits := _NUMBER.search(result)) and digits[0] not in _NUMBER.findall(rest):
            yield result
        rest = f"{sentence} {rest}"


def _result_of(words: Sequence[Word]) -> str:
    """The quantity that a sentence states or ends in, unless it is a named step or only supposed."""
    claim = takewhile(lambda word: not word.has(Role.EXPLANATION), words)
    said = [word for word in claim if not word.has(Role.COMMA, Role.ABOUT)]
    stated = [b.text for a, b in pairwise(said) if b.has(Role.MATH) and (a.has(Role.COPULA) or b is said[-1])]
    if not stated or any_has(said, *CHANGING) or any(word.text == "would be" for word in said):
        return ""
    *sides, last = re.split("[=≈]", stated[-1])
    value = read_value(last.strip())
    is_result = isinstance(value, Quantity) and value.unit
    return value.text if is_result and not (sides and "_" in name_of(sides[0])) else ""


def doubt_before(previous: str, rules: Rules) -> str:
    """For "What follows is wrong", or a heading such as "A common mistake"."""
    hedge = finder(Role.DOUBT, Role.EXAMPLE).search(previous) if rules.strict else None
    if hedge and not rules.question.has(hedge[0]):
        return f"the sentence before it says '{hedge[0]}'"
    is_heading = previous.startswith(("#", "**"))
    if not (is_heading or finder(Role.FORWARD).search(previous)):
        return ""
    roles = (Role.RETRACTION, Role.DOUBT) if is_heading else (*DENYING, Role.MODIFIER)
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
