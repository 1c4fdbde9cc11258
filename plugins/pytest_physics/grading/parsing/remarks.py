"""Read the words round a value: what they add to it, what would change it, and what is not understood."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

from pytest_physics.grading.parsing.claims import RELATION
from pytest_physics.grading.parsing.names import name_of
from pytest_physics.grading.parsing.notation import squeeze
from pytest_physics.grading.parsing.words import Word, any_has, read_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import LABELS, SENSES, Role, words_for

DENYING = (Role.NEGATION, Role.RETRACTION, Role.DOUBT, Role.HESITATION, Role.OR)
CHANGING = (*DENYING, Role.MODIFIER, Role.THAN, Role.IF, Role.EXAMPLE, Role.ALSO)
TAKING_BACK = (Role.HESITATION, Role.RETRACTION, Role.TRUE_VALUE)
POINTING = (Role.REFERENCE, Role.ANSWER, Role.FINAL_ANSWER, Role.SPEAKER)

_COLON = Word(":", frozenset([Role.COLON]))
_OPENING_A_CASE = (Role.CONDITION, Role.DEFINITION, Role.PLACE)
_NOT_PLAIN = (Role.MATH, Role.BUT, Role.TRUE_VALUE, Role.NEGATION, Role.RETRACTION, Role.OR, Role.ANSWER, Role.THAN)
_LABEL = regex(r"[+-](?=\s*[xyz]\b)|(?<![A-Za-z\\'_\d])(?<!\d\s)[A-Zb-z](?![A-Za-z_])")
_OPERATOR = regex(r"[-+*/×^_!?±<>≤≥≠≪≫→](?!\s*[xyz]\b)")


@dataclass(slots=True)
class Remarks:
    subject: list[Word] = field(default_factory=list)
    """The words that say what has the value."""
    method: list[Word] = field(default_factory=list)
    """The words that only say how it is found."""
    last_clause: list[Word] = field(default_factory=list)
    """Those of the subject that are in the value's own clause."""
    adjoining: list[Word] = field(default_factory=list)
    """The words between the verb and the value."""
    after: list[Word] = field(default_factory=list)
    """The words that follow the value and qualify it."""
    asides: list[list[Word]] = field(default_factory=list)
    """Reasons, and further clauses with a subject of their own."""
    changes: set[str] = field(default_factory=set)
    """Words and signs that deny, scale, bound or doubt the value."""
    framings: list[tuple[str, str, str]] = field(default_factory=list)
    """Such words, each between its neighbours, where they may only repeat the question: "half of the mass"."""
    grounds: list[Word] = field(default_factory=list)
    """The end of a sentence that leads by a colon to a whole equation: "... is half a wavelength: d = 2 m"."""
    denied: list[str] = field(default_factory=list)
    """Other values that it says are not the answer."""
    conditions: set[str] = field(default_factory=set)
    definitions: dict[str, str] = field(default_factory=dict)

    @property
    def senses(self) -> set[str]:
        return senses_in([*self.subject, *self.adjoining, *self.after, *(w for aside in self.asides for w in aside)])


@lru_cache(maxsize=4096)
def read_remarks(lead: str, tail: str) -> Remarks:
    """The result is shared between callers, who must not change it."""
    remarks = Remarks()
    _read_lead(read_words(f"{lead} "), remarks)
    _read_tail(read_words(tail), remarks)
    said = (*remarks.subject, *remarks.adjoining, *remarks.after)
    remarks.conditions = {as_condition(word.text) for word in said if is_relation(word)}
    return remarks


def is_relation(word: Word) -> bool:
    return word.has(Role.MATH) and bool(RELATION.search(word.text))


def as_condition(text: str) -> str:
    """One spelling for `r > R` and `R ≤ r`."""
    plain = re.sub(r"[{}()]", "", squeeze(text)).replace("≤", "<").replace("≥", ">")
    return "<".join(reversed(plain.split(">")))


def senses_in(phrases: Iterable[Word]) -> set[str]:
    return {sense for word in phrases for sense in SENSES.get(word.text, ())}


def labels_in(phrases: Iterable[Word]) -> list[str]:
    """The lone letters and the signs, in order: "from A to B", "along -x"."""
    runs = [word.text if word.has(Role.MATH) else LABELS.get(word.text, "").strip("xyif") for word in phrases]
    return [label for run in runs if not RELATION.search(run) for label in _LABEL.findall(run)]


def clauses(phrases: Iterable[Word]) -> list[list[Word]]:
    found: list[list[Word]] = [[]]
    for word in phrases:
        if word.has(Role.COMMA):
            found.append([])
        else:
            found[-1].append(word)
    return [clause for clause in found if clause]


def _read_lead(lead: Sequence[Word], remarks: Remarks) -> None:
    *earlier, last = clauses(lead[_start_of_statement(lead) :]) or [[]]
    for clause in earlier:
        if not clause[0].has(Role.PREMISE) or any_has(clause, Role.RETRACTION, Role.DOUBT):
            (remarks.method if _is_method(clause) else remarks.subject).extend(clause)
    if _is_method(last) and lead[-1].has(Role.COMMA, Role.COLON, Role.LINK):
        remarks.method, last = remarks.method + last, []
    links = [index + 1 for index, word in enumerate(last) if word.has(Role.LINK, Role.COLON)]
    remarks.last_clause = last[: links[-1]] if links else last
    remarks.subject += remarks.last_clause
    remarks.adjoining = last[links[-1] :] if links else []
    closest = [word for word in last if not word.has(Role.COLON, Role.ABOUT)][-1:]
    remarks.changes |= {word.text for word in remarks.adjoining if word.has(*CHANGING, Role.BUT)}
    remarks.changes |= {word.text for word in closest if word.has(Role.BOUND, Role.MODIFIER, Role.THAN, Role.NEGATION)}
    remarks.changes |= {word.text for word in lead[-1:] if word.has(Role.MATH, Role.OUTSIDE)}
    remarks.changes |= {word.text for word in last if word.has(Role.WHETHER)}
    if all(word.has(Role.COPULA) for word in last if word.has(Role.LINK)):  # But "assuming no drag gives"
        remarks.changes |= {word.text for word in last if word.has(Role.SUPPOSITION) and not lead[-1].has(Role.COMMA)}
    if any_has(last[-1:], Role.OF) and last[-2:-1] and last[-2].text.endswith("%"):
        remarks.changes.add(last[-2].text)
    if lead[1:] and lead[-2].text[0].isdigit() and (lead[-1].has(Role.AND) or last == [lead[-2]]):
        remarks.changes.add(lead[-2].text)  # It is one of a list: "between 5 and", "10, 14,".
    if lead[-2:] == (_COLON, _COLON) and any_has(last[-3:-2], Role.THING) and not last[0].has(*_OPENING_A_CASE):
        remarks.grounds = [] if any_has(last, *POINTING) else last[2:]
    is_working = any_has(last[:1], Role.PREMISE) and not any_has(last, Role.COPULA)  # "Dividing by 2 gives"
    # A second thought that comes before the answer is about something earlier.
    roles = {*(DENYING if is_working else CHANGING), Role.BUT} - {Role.HESITATION}
    remarks.framings += _framings(remarks.subject, *roles)
    is_compared = any(word.text in words_for(Role.COMPARED_WITH) for word in last[:-2])
    if is_compared and last[-1].text in words_for(Role.COMPARATIVE):  # "比原长长" is "longer than before by"
        remarks.framings.append((last[-2].text, last[-1].text, ""))


def _is_method(clause: Sequence[Word]) -> bool:
    """Whether it only says how the value is found: "conservation of energy gives", "dividing by the mass"."""
    said = [word for word in clause if not word.has(Role.COLON, Role.ABOUT)]
    if any_has(said, Role.COPULA, Role.IF, Role.SUPPOSITION, Role.BUT, Role.EXAMPLE, Role.OTHER_CASE, *DENYING):
        return False
    if any(word.has(Role.LINK) and not word.has(Role.OF) for word in said[:-1]):  # "gives half of"
        return False
    if any_has(said[-1:], Role.OF, Role.MODIFIER, Role.BOUND, Role.THAN):
        return False
    if any_has(said[:1], Role.PREMISE):
        return True
    if any_has(said, Role.CONDITION, Role.MODIFIER, Role.THAN):  # "the formula for half the height"
        return False
    return any_has(said, Role.LAW) and said[-1].has(Role.LAW, Role.LINK, Role.MATH, Role.THING)


def _start_of_statement(lead: Sequence[Word]) -> int:
    """What comes before ", so", "not 3 but" or "Correction:" is said of something else."""
    start = 0
    for index, word in enumerate(lead):
        is_denied = lead[index - 1].has(Role.MATH, Role.THING) and any_has(lead[:index], Role.NEGATION)
        opens_clause = not index or is_denied or lead[index - 1].has(Role.COMMA, Role.AND)
        is_verdict = word.has(Role.CONCLUSION) or word.has(Role.CHOOSE) or word.roles >= {Role.TRUE_VALUE, Role.LINK}
        concludes = is_verdict and not any_has(lead[:index], Role.DOUBT, Role.IF)
        corrects = word.has(Role.HESITATION) and any_has(lead[index + 1 : index + 2], Role.COMMA, Role.COLON)
        if (opens_clause and (concludes or word.has(Role.BUT))) or corrects or word.text == ";":
            start = index + 1
    return start


def _framings(said: Sequence[Word], *roles: Role) -> list[tuple[str, str, str]]:
    texts = ["", *(word.text for word in said), ""]
    return [(texts[index], word.text, texts[index + 2]) for index, word in enumerate(said) if word.has(*roles)]


def _read_tail(tail: Sequence[Word], remarks: Remarks) -> None:
    remarks.changes |= {word.text for word in tail[:1] if word.has(Role.MATH) and _OPERATOR.match(word.text)}
    remarks.changes |= {word.text for word in tail if word.has(Role.MATH) and word.text.endswith("?")}
    listed = [word for word in takewhile(lambda word: not word.has(Role.COMMA), tail) if not word.has(Role.CONCLUSION)]
    if len(listed) == 2 and listed[0].has(Role.AND) and listed[1].text.isdigit():
        remarks.changes.add(listed[1].text)  # It is one of a list.
    is_defining = False
    for index, clause in enumerate(clauses(tail)):
        clause = clause[1:] if clause[0].has(Role.AND) and clause[1:] else clause
        is_own_clause = bool(index or tail[0].has(Role.COMMA, Role.AND)) and _has_own_subject(clause)
        said = [] if is_defining or is_own_clause else list(takewhile(lambda word: not _opens_aside(word), clause))
        if not any(map(is_relation, clause)) and any_has(clause, Role.FILLER) and not (is_defining or is_own_clause):
            said = list(takewhile(lambda word: word.has(Role.FILLER) or not _opens_aside(word), clause))  # "with"
        if (index or tail[0].has(Role.COMMA)) and value_after_or(clause):
            said = []
        is_defining |= any_has(clause[len(said) :], Role.DEFINITION)
        if any_has(clause, Role.COMMENTARY) and not any_has(clause, *DENYING, Role.COPULA):
            continue
        if _denies_a_value(said) and not any(word.text in words_for(Role.TRUE) for word in clause):
            remarks.denied.append(said[1].text)
            continue
        if aside := clause[len(said) :]:
            remarks.asides.append(aside)
        for word in aside if is_defining else ():
            name, _, value = word.text.replace("≈", "=").partition("=")
            if value and name_of(name):
                remarks.definitions.setdefault(name_of(name), value.partition("=")[0].strip())
        if not (len(said) == 2 and is_relation(said[1]) and said[0].has(Role.IF)):
            remarks.changes |= {word.text for word in said if word.has(*DENYING, Role.ALSO, Role.BUT, Role.TRUE_VALUE)}
            remarks.framings += _framings(said, Role.MODIFIER, Role.THAN, Role.IF, Role.EXAMPLE)
        remarks.after += said


def value_after_or(clause: Sequence[Word]) -> str:
    """The value of a clause such as "or about 3 h", which may be a hedge or the same in another unit."""
    said = [word for word in clause if not word.has(Role.ABOUT, Role.COMMA)]
    return said[1].text if len(said) == 2 and said[0].has(Role.OR) and said[1].has(Role.MATH) else ""


def _denies_a_value(clause: Sequence[Word]) -> bool:
    is_plain = not clause[2:] or (clause[1].text[0].isdigit() and not any_has(clause[2:], *_NOT_PLAIN))
    return len(clause) > 1 and clause[0].has(Role.NEGATION) and clause[1].has(Role.MATH, Role.THING) and is_plain


def _opens_aside(word: Word) -> bool:
    return word.has(Role.DEFINITION, Role.EXPLANATION, Role.RELATIVE)


def _has_own_subject(clause: Sequence[Word]) -> bool:
    subject = list(takewhile(lambda word: not word.has(Role.COPULA, Role.EXPLANATION), clause))
    is_named = any_has(subject, Role.THE, Role.REFERENCE, Role.THING, Role.CONCLUSION) or "sign" in clause[0].text
    return is_named and len(subject) < len(clause) and not clause[0].has(*CHANGING, Role.BUT, Role.CONDITION)
