"""Whose each value is, where the reply says so only in the words round them: "ropes B and A are"."""

import re

from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import Parts
from pytest_physics.grading.parsing.remarks import labels_in
from pytest_physics.grading.parsing.values import read_value
from pytest_physics.grading.parsing.words import read_words
from pytest_physics.grading.vocabulary import LABELS, Role, any_of, finder, words_for


def attributed(answer: Parts, gold: Parts) -> Parts:
    """The answer's bare values, each under the gold's name that the lead mentions in its place."""
    names = [name_of(part.subject) for part in gold]
    if not all(names) or len(set(names)) < len(names) or any(part.label or not part.sides for part in answer):
        return answer
    lead = re.sub(r"[{}¤]", "", " , ".join(dict.fromkeys(part.before for part in answer)))
    indices = [name.partition("_")[2] for name in names]
    is_indexed = all(indices) and len(set(indices)) == len(indices)
    patterns = map(_as_index, indices) if is_indexed else map(_as_name, names)
    places = [[mention.start() for mention in re.finditer(pattern, lead)] for pattern in patterns]
    if not all(places):
        return answer
    by_first, by_last = (sorted(range(len(gold)), key=lambda index: places[index][end]) for end in (0, -1))
    if by_first != by_last or by_first == sorted(by_first):
        return answer
    subjects = [read_value(gold[index].subject) for index in by_first]
    return tuple(part.with_sides(subject, *part.sides) for part, subject in zip(answer, subjects, strict=True))


def in_asked_order(answer: Parts, request: str) -> Parts:
    """The parts in the order in which the question asks for them, if each has a word that tells it from the rest."""
    around = [(*part.remarks.subject, *part.remarks.after) for part in answer]
    said = [{word.text.lower() for word in words if word.roles <= {Role.THING, Role.MATH}} for words in around]
    own = [
        {word for word in each if (word[1:] or not word.isascii()) and sum(word in other for other in said) == 1}
        for each in said
    ]
    places = [min((request.find(word) for word in each if word in request), default=-1) for each in own]
    if -1 in places or len(set(places)) < len(places) or any(part.number for part in answer):
        return answer
    return tuple(answer[places.index(place)] for place in sorted(places))


def may_be_reordered(parts: Parts, later: str, request: str) -> bool:
    """Whether words outside a list of bare values say which is which: "the former is", "B and A respectively"."""
    if not parts[1:] or any(part.label or part.number for part in parts):
        return False
    after, later = f"{parts[-1].tail} {parts[-1].after}", tidy(later)
    if finder(Role.ONE_OF_LIST).search(f"{after} {later}"):
        return True
    leads = {part.before for part in parts[1:]} - {parts[0].before, "", *words_for(Role.AND)}
    if leads or any(part.tail or part.after not in ("", parts[-1].after) for part in parts[:-1]):
        return False  # Each value has words of its own.
    bodies = [request.find(label) for label in labels_in(read_words(after)) if label in "ABCD" and label in request]
    if bodies != sorted(bodies):
        return True
    request = request.lower()
    lead = [word for word in read_words(f"{parts[0].before} , {later}") if not word.has(Role.THE)]
    joined = [lead[max(0, index - 2) : index + 3] for index, word in enumerate(lead) if word.has(Role.AND)]
    for words in (*joined, read_words(after)):
        names = [word.text for word in words if word.roles <= {Role.THING, Role.COUNTED}]
        places = [request.find(name) for name in names if len(name.encode()) > 3]  # A shorter one is within many words.
        if (found := [place for place in places if place >= 0]) != sorted(found):
            return True
    return False


def _as_name(name: str) -> str:
    return rf"(?<![A-Za-z\d_\\]){re.escape(name)}(?![\w'(])"


def _as_index(index: str) -> str:
    """A pattern for the ways in which a sentence refers to the part with this subscript."""
    worded = any_of(word for word, label in LABELS.items() if label == index)
    return rf"{worded}|(?<![A-Za-z\d.^/\\-]){re.escape(index)}(?![A-Za-z\d.])"
