"""Whether a verdict on the answer holds in the light of the reply's other sentences."""

from collections.abc import Iterator

from pytest_physics.core.verdict import Cause, Outcome, Verdict
from pytest_physics.grading.comparing.afterthoughts import MAX_SENTENCE, doubt_after, gives_gold
from pytest_physics.grading.comparing.choices import gold_choice
from pytest_physics.grading.comparing.earlier import doubt_before, other_problem, rival_before, unused_results
from pytest_physics.grading.comparing.redefining import redefinition_in_words
from pytest_physics.grading.comparing.rivals import agrees, gives_rival
from pytest_physics.grading.comparing.rules import Rules, withheld
from pytest_physics.grading.extracting.extraction import Extraction
from pytest_physics.grading.extracting.marks import trim
from pytest_physics.grading.extracting.sentences import sentences_of
from pytest_physics.grading.golds import ReadGold
from pytest_physics.grading.limits import MAX_LENGTH
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import Parts, read_parts
from pytest_physics.grading.parsing.remarks import TAKING_BACK
from pytest_physics.grading.parsing.words import read_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, finder, pattern

_SECOND_THOUGHTS = (*TAKING_BACK, Role.OR, Role.ANSWER)
_SUPPOSED = regex(rf"{pattern(Role.CONDITION, Role.DEFINITION)}.* would ")


def in_context(verdict: Verdict, found: Extraction, parts: Parts, rules: Rules, letters: str = "") -> Verdict:
    """The verdict, unless another sentence may take the answer back."""
    if verdict.outcome is Outcome.UNDECIDED and not verdict.share:
        return verdict
    if not parts[1:] and (why := other_problem(found.above, rules)):
        return withheld(verdict, Cause.HEDGE, why)
    if not verdict.credit and not (found.later and finder(*_SECOND_THOUGHTS).search(found.later)):
        return verdict  # Nothing less can save a wrong answer.
    why = next(filter(None, _doubts(found, parts, rules, letters)), "")
    return withheld(verdict, Cause.RETRACTION, why) if why else verdict


def has_gold_elsewhere(found: Extraction, gold: ReadGold, rules: Rules) -> bool:
    """Whether the marked answer may be only a step or an example, since the gold comes after it or just before."""
    if any(agrees(result, gold.parts, rules) for result in unused_results(found, rules)):
        return True
    if not found.later:
        return False
    wanted = gold_choice(gold.text, tidy(trim(found.text[:MAX_LENGTH])), rules)
    letters = wanted.letters.upper() if wanted else ""
    return gives_gold(sentences_of(found.later[-MAX_LENGTH:]), gold.parts, letters, rules)


def _doubts(found: Extraction, parts: Parts, rules: Rules, letters: str) -> Iterator[str]:
    """`parts` is empty for option letters, and for an answer that took the shortcut."""
    yield doubt_before(found.previous, rules)
    if parts[1:]:
        stated = [word.text for word in read_words(parts[-1].after) if word.has(Role.MATH)]
        yield from (f"it goes on to give {each}" for each in stated if gives_rival(each, parts, rules))
    elif found.previous:
        yield rival_before(found.previous, found.statements[0], rules)
    for result in () if parts[1:] or letters else unused_results(found, rules):
        if gives_rival(result, parts or read_parts(tidy(found.text[:MAX_SENTENCE])), rules, is_stated=True):
            yield f"it has already given {result}"
    yield redefinition_in_words(found, parts, rules)
    if found.later:
        if _SUPPOSED.match(found.statements[-1].lead):
            yield "it is what would hold in some case, and more follows"
        yield doubt_after(sentences_of(found.later), parts, rules, letters)
