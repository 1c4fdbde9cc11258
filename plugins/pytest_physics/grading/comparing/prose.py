"""Words are for the judge, unless they are the same words, or a plain yes or no."""

import re

from pytest_physics.core.verdict import Cause, Verdict
from pytest_physics.grading.comparing.rules import correct, undecided, wrong
from pytest_physics.grading.parsing.notation import squeeze
from pytest_physics.grading.parsing.remarks import CHANGING, DENYING, senses_in
from pytest_physics.grading.parsing.spellings import BLANK, UPRIGHT
from pytest_physics.grading.parsing.words import any_has, read_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import SENSES, Role, finder, pattern

STAGE = "prose"

YES_OR_NO = regex(rf"(?:({pattern(Role.YES)})|{pattern(Role.NO)})(?=\s*(?:[,.;:(]|$))")
_PADDING = regex(
    rf"(?!(?-i:A)\b(?! [a-z]{{3}})){pattern(Role.PADDING)}|(?<=[a-z]{{2}})-(?=[a-z]{{2}})|,|\A\s*第.[空问]\s*:"
)
_SENTENCE = regex(rf"(?s)(?P<subject>[^,;:]+?){pattern(Role.COPULA)}(?P<predicate>.+)")
_GLOSS = regex(r"(?<=[a-z一-鿿])[\s¤]*\(([^()\d]+)\)$")


def compare_prose(answer: str, gold: str, *, are_both_prose: bool) -> Verdict:
    if are_both_prose and _have_same_words(answer, gold):
        return correct(STAGE, "the same words as the gold")
    said, meant = (text.replace(UPRIGHT, "").strip(BLANK).lower() for text in (answer, gold))
    reply, expected = YES_OR_NO.match(said), YES_OR_NO.match(meant)
    if reply and expected and not _wavers(said[reply.end() :], is_yes=bool(reply[1])):
        if bool(reply[1]) != bool(expected[1]):
            return wrong(STAGE, Cause.VALUE, f"{reply[0]}, where the gold is {expected[0]}")
        if meant == expected[0] or (said == reply[0] and not re.search(r"\d", meant)):
            return correct(STAGE, f"both say {expected[0]}")
    return undecided(STAGE, Cause.PROSE, "an answer in words needs a judge")


def _wavers(rest: str, *, is_yes: bool) -> bool:
    roles = (Role.OR, Role.DOUBT, Role.HESITATION, Role.TRUE_VALUE, Role.SPEAKER, Role.BUT)
    return any_has(read_words(rest), *roles) or bool(finder(Role.NEGATION if is_yes else Role.YES).search(rest))


def _have_same_words(answer: str, gold: str) -> bool:
    """Also true of "The current is clockwise" and "clockwise": the subject only repeats the question."""
    if SENSES.get(_wording(answer), 0) == SENSES.get(_wording(gold)):
        return True  # Two words for one direction or change.
    if gloss := _GLOSS.search(answer):
        said, senses = read_words(gloss[1]), senses_in(read_words(gold))
        if not any_has(said, *DENYING, Role.BUT, Role.AND, Role.IF) and not (senses and senses_in(said) - senses):
            answer = answer[: gloss.start()]
    wording, meant = _wording(answer), _wording(gold)
    return bool(wording and meant) and (wording in (meant, _predicate(gold)) or meant == _predicate(answer))


def _predicate(text: str) -> str:
    sentence = _SENTENCE.fullmatch(text)
    if not sentence or any_has(read_words(sentence["subject"]), *CHANGING):
        return ""
    return _wording(sentence["predicate"])


def _wording(text: str) -> str:
    """The text without articles, hyphens or capitals in its words. Single letters keep their case."""
    return squeeze(_PADDING.sub("", re.sub(r"[A-Z][a-z]+", lambda word: word[0].lower(), text.replace(UPRIGHT, ""))))
