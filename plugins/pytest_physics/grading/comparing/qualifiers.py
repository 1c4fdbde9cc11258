"""Whether two values are said of the same thing: in the same direction, of the same body, under the same condition."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pytest_physics.grading.comparing.rules import Rules, is_correct
from pytest_physics.grading.comparing.values import compare_texts
from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import Part
from pytest_physics.grading.parsing.question import Question
from pytest_physics.grading.parsing.remarks import Remarks, as_condition, labels_in, senses_in
from pytest_physics.grading.parsing.spellings import BLANK
from pytest_physics.grading.parsing.symbols import find_symbols
from pytest_physics.grading.parsing.values import Quantity
from pytest_physics.grading.parsing.words import Word, any_has, read_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import (
    LABELS,
    LETTERS,
    NEGATIVE_SENSES,
    OPPOSITES,
    QUANTITIES,
    RIVALS,
    SENSES,
    Role,
    any_of,
    ends_with,
    stem,
    words_for,
)

_DIRECTIONS = ({"north", "south", "east", "west"}, {"up", "down", "left", "right"})
_RIVAL = regex(any_of(RIVALS))
_RIVAL_LABELS = ({"max", "min"}, {"x", "y"}, {"i", "f"}, {"1", "2"})


def difference_in_qualifiers(answer: Part, gold: Part, rules: Rules) -> str:
    """Why the two parts may differ although their values agree; empty if nothing says so."""
    said, meant = answer.remarks, gold.remarks
    if said is meant and answer.subject == gold.subject:
        return ""
    for name in sorted(said.definitions.keys() & meant.definitions.keys()):
        if not is_correct(compare_texts(said.definitions[name], meant.definitions[name], rules.among_its_own())):
            return f"{name} is defined in another way"
    conditions, gold_conditions = conditions_of(answer), conditions_of(gold)
    if conditions - gold_conditions and gold_conditions - conditions:
        return "the conditions differ"
    return (
        _difference_in_sense(answer, gold, rules)
        or _difference_in_subject(answer, gold, rules)
        or _difference_in_tail(answer, gold)
        or _difference_from_request(answer, gold, rules.question)
        or _rival_of_request(answer, gold, rules.question)
    )


def conditions_of(part: Part) -> set[str]:
    argument = part.subject.partition("(")[2]
    return part.remarks.conditions | ({as_condition(argument)} if re.search("[<>≤≥=]", argument) else set())


def _difference_in_sense(answer: Part, gold: Part, rules: Rules) -> str:
    senses, wanted = answer.remarks.senses, gold.remarks.senses
    if not (senses or wanted) or answer.is_signed_by_words or gold.is_signed_by_words:
        return ""
    asked = senses_in(read_words(rules.question.request))
    repeated = {sense for sense in asked if OPPOSITES[sense] not in asked}  # These only name what was asked for.
    if missing := wanted - senses - (repeated & senses_in(gold.remarks.subject)):
        return f"the gold also says: {', '.join(sorted(missing))}"
    further = senses - wanted
    contrary = {sense for sense in further if OPPOSITES[sense] in wanted}
    contrary |= {sense for kind in _DIRECTIONS if kind & wanted for sense in further & kind}
    if not wanted and answer.sides and not answer.sides[-1].text.startswith("-"):
        of_itself = [
            word for aside in answer.remarks.asides if any_has(aside[:1], Role.REFERENCE) for word in aside[:4]
        ]
        own = senses_in([*answer.remarks.adjoining, *answer.remarks.after, *of_itself]) - asked
        contrary |= {s for s in own if s in NEGATIVE_SENSES or s == "negative" or OPPOSITES[s] in repeated - {"up"}}
    if wanted and _comes_from(answer.remarks) != _comes_from(gold.remarks):
        contrary.add("from")
    if wanted & _DIRECTIONS[0] and len(wanted) > 1 and _bearing(answer.remarks) != _bearing(gold.remarks):
        contrary.add("another bearing")
    return f"it also says: {', '.join(sorted(contrary))}" if contrary else ""


def _comes_from(remarks: Remarks) -> bool:
    said = [*remarks.subject, *remarks.after]
    return any(one.has(Role.FROM) and other.text in SENSES for one, other in pairwise(said))


def _bearing(remarks: Remarks) -> list[str]:
    """In "30° north of east" the order matters. Chinese names the second first."""
    words = [word.text for word in remarks.after if senses_in([word]) & _DIRECTIONS[0]]
    return [sense for word in (words if "".join(words).isascii() else words[::-1]) for sense in SENSES[word]]


def _difference_in_subject(answer: Part, gold: Part, rules: Rules) -> str:
    subject, question = answer.remarks.subject, rules.question
    gold_bodies = None if answer.subject and gold.subject else _bodies(gold)
    if gold_bodies and (bodies := _bodies(answer)) and bodies.isdisjoint(gold_bodies):
        return "it may be said of another body"
    numbers, gold_numbers = ({w.text for w in read_words(p.lead) if w.text.isdigit()} for p in (answer, gold))
    if numbers - gold_numbers and gold_numbers - numbers:
        return "it may be said of another case"
    labels, wanted = (_labels(words) for words in (subject, gold.remarks.subject))
    if labels and not wanted:
        wanted = {LABELS[name] for name in question.asked_names if name in LABELS}
    if any(labels & pair and wanted & pair and not labels & wanted & pair for pair in _RIVAL_LABELS):
        return "it may be another quantity of the same kind"
    kinds = {QUANTITIES[word.text] for word in subject if word.text in QUANTITIES}
    is_bare = not (answer.sides and isinstance(answer.sides[-1], Quantity) and answer.sides[-1].unit)
    is_named = any(word.text in QUANTITIES and word.text in gold.text for word in subject) or not is_bare
    if kinds and not is_named and question.asked_quantities and kinds.isdisjoint(question.asked_quantities):
        return "" if any(not w.roles and question.has(w.text) for w in subject) else "it may be of another quantity"
    return "the sentence gives another value in the same unit" if _follows_a_rival(answer) else ""


def _labels(words: list[Word]) -> set[str]:
    """In "the final answer", "final" labels no quantity."""
    pairs = pairwise(words)
    return {
        LABELS[one.text]
        for one, other in pairs
        if one.text in LABELS and (other.has(Role.THING) or not one.has(Role.FILLER))
    }


def _bodies(part: Part) -> set[str]:
    """The capital in a name such as `T_A`, or else those in the words round the value."""
    said = part.remarks
    # In "starting at B, the tension is", B is no part of the subject.
    starts = [i for i, (a, b) in enumerate(pairwise(said.subject), 1) if a.has(Role.MATH) and b.has(Role.THE)]
    worded = labels_in(said.subject[max(starts, default=0) :]) or labels_in(
        said.after[:4] if any_has(said.after[:1], Role.FILLER) else []
    )
    return set(re.findall(r"_([A-D])$", name_of(part.subject)) or [label for label in worded if label in "ABCD"])


def _follows_a_rival(part: Part) -> bool:
    """True of "it falls from 5 m/s by 3 m/s" and "it is 5 m/s, up from a value of 3 m/s". Either may be the answer."""
    value = part.sides[-1] if part.sides else None
    if not isinstance(value, Quantity) or not value.unit or part.subject:
        return False
    said = part.remarks.adjoining or part.remarks.subject
    if not part.remarks.adjoining and any_has(said[-1:], Role.LINK, Role.COLON):
        if any(word.text in QUANTITIES or word.has(Role.ANSWER, Role.COLON) for word in part.remarks.last_clause):
            return False
        said = [other for one, other in pairwise(said) if one.has(Role.COPULA, Role.ABOUT)]
    unit = value.written_unit.strip(BLANK)
    return any(word.text[0].isdigit() and word.text.endswith(unit) for word in said)


def _difference_in_tail(answer: Part, gold: Part) -> str:
    tail, gold_tail = answer.remarks.after, gold.remarks.after
    numbers, gold_numbers = (_numbers(words) for words in (tail, gold_tail))
    if gold_numbers and numbers != gold_numbers:
        return "other numbers follow the gold's value"
    nouns, gold_nouns = (_content(words) for words in ([*answer.remarks.subject, *tail], gold_tail))
    has_sense = bool(gold.remarks.senses)
    if (
        labels_in(gold_tail) != labels_in(tail)
        and labels_in(gold_tail)
        and (has_sense or gold_nouns or labels_in(tail) or {"+", "-"} & set(labels_in(gold_tail)))
    ):
        return "the directions may differ"
    if has_sense:
        return "the gold says more" if len(gold_nouns - nouns) > 4 else ""
    # "161 turns" and "5 m from the wall" only name what the question asked for.
    is_aside = len(gold_tail) < 3 or gold_tail[0].has(Role.FILLER, Role.CONDITION, Role.PLACE)
    is_aside = is_aside and not gold.tail.lstrip(BLANK).startswith(",")
    return "the words after it differ" if gold_nouns - nouns and (_content(tail) or not is_aside) else ""


def _difference_from_request(answer: Part, gold: Part, question: Question) -> str:
    if ends_with(answer.before or answer.lead, Role.UP_TO) and question.asks(Role.ASKS_CHANGE):
        return "" if any_has(answer.remarks.subject[-1:], Role.LINK) else "it gives the new value, and not the change"
    lead = [*answer.remarks.subject, *answer.remarks.adjoining]
    is_by = lead[1:] and lead[-1].text in words_for(Role.BY) and not question.has(lead[-2].text)
    if is_by and question.text and not question.asks_for_change:
        return "it gives a change or a bound"
    if origins := _origins(answer.remarks.after):
        asked = _origins(read_words(question.request))
        if asked and origins.isdisjoint(asked | _origins(gold.remarks.after)):
            return "it is measured from somewhere else"
    if answer.subject != gold.subject and len(terms := _symbols(answer.subject)) == 2:
        neighbours = set(pairwise(_symbols(tidy(question.request))))
        if terms[::-1] in neighbours and terms not in neighbours and re.search("[:/-]|frac", answer.subject):
            return "its left side is the other way round in the question"
    if pairs := _ordered_pairs(answer.remarks.subject):
        asked_pairs = _ordered_pairs(read_words(question.request))
        if any(pair[::-1] in asked_pairs for pair in pairs - asked_pairs):
            return "it names two things in the other order than the question"
    return ""


def _ordered_pairs(words: Sequence[Word]) -> set[tuple[str, str]]:
    """A and B of "from A to B", and of "the speed of A to the speed of B"."""
    texts, pairs = [word.text for word in words], set()
    for index, (first, joint) in enumerate(pairwise(texts), 1):
        if joint in words_for(Role.PAIRING):
            named = (word.text for word in words[index + 1 :] if word.roles <= {Role.THING, Role.MATH})
            pairs.add((first, next((text for text in named if text not in texts[:index]), "")))
    return pairs


def _rival_of_request(answer: Part, gold: Part, question: Question) -> str:
    """For the diameter where the radius is asked for, or the proton's energy where the electron's is."""
    said = " ".join(word.text for word in (*answer.remarks.subject, *answer.remarks.after))
    if (name := name_of(answer.subject)) in LETTERS and name != name_of(gold.subject) and name not in question.symbols:
        said += f" {LETTERS[name]}"
    given = _rivals(said)
    asked = _rivals(f"{question.request} {gold.text}") if given else {}
    kinds = [kind for kind in given if kind in asked and given[kind].isdisjoint(asked[kind])]
    return f"it speaks of '{min(given[kinds[0]])}', and the question of '{min(asked[kinds[0]])}'" if kinds else ""


def _rivals(text: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for phrase in _RIVAL.findall(re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", text)):
        kind, thing = RIVALS[phrase.lower()].split()
        found.setdefault(kind, set()).add(thing)
    return found


def _origins(words: Sequence[Word]) -> set[str]:
    """The "normal" of "30° from the normal"."""
    return {other.text for one, other in pairwise(words) if one.has(Role.FROM) and other.has(Role.THING)}


def _symbols(text: str) -> tuple[str, ...]:
    return tuple(name for name, _, _ in find_symbols(text))


def _numbers(words: list[Word]) -> list[str]:
    runs = (word.text for word in words if word.has(Role.MATH) and not re.search("[<>≤≥=∈≪≫]", word.text))
    return [number for run in runs for number in re.findall(r"(?<![_{\w])\d+(?:\.\d+)?", run)]


def _content(words: list[Word]) -> set[str]:
    return {stem(word.text) for word in words if word.roles <= {Role.THING, Role.COUNTED} and word.text not in SENSES}
