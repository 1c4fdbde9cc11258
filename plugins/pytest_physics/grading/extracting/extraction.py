"""Find the final answer in a reply. Nothing here sees the gold."""

from dataclasses import dataclass, replace
from itertools import pairwise

from pytest_physics.core.backslashes import restore_backslashes
from pytest_physics.grading.extracting.marks import Mark, answer_lines, answer_tags, boxes, trim
from pytest_physics.grading.extracting.sentences import closing_value, named_options
from pytest_physics.grading.extracting.surroundings import lead_up, rest_of_sentence
from pytest_physics.grading.extracting.thoughts import strip_thoughts
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.remarks import CHANGING, TAKING_BACK
from pytest_physics.grading.parsing.statements import Statement
from pytest_physics.grading.parsing.words import has_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, ends_with, finder, pattern

NEIGHBOURING = 160  # Marks this close together, in characters, make up one answer.
MAX_EARLIER = 6  # How many of a reply's earlier marks are kept.

_QUOTE = regex(r"> (?<![^\n]> )(?=[^\d-])")  # a leading ^ would be tried at every character
_OR_AFTER = regex(rf"[\s$*,，(（]*(?:{pattern(Role.OR, Role.RESTATEMENT)}[\s,]*)+(.+?)[)）]?\Z")
_OR_BEFORE = regex(rf"([^\s$]*\d[^\s$]*(?: [^\s$]{{1,6}})?)\$?,? ?{pattern(Role.OR)}\Z")
_HAS_VALUE = regex(r"[\d\\$=]|(?<![A-Za-z])[A-H]{1,5}(?![A-Za-z]| [a-z])")
_OF_WHAT = regex(r"[$*]{0,2} (of [a-z ]{1,40}?)(?=,| and )")  # "3 J of heat and"
_NOTHING_BETWEEN = regex(rf"\W*(?:{pattern(Role.THE)} )?")
_PART_NUMBER = regex(r"[(（]\w{1,3}[)）]|\d[.)]")
_REVISIONS = (*TAKING_BACK, Role.FINAL_ANSWER)


@dataclass(frozen=True, slots=True)
class Extraction:
    statements: tuple[Statement, ...]
    found: bool = True
    """False when no template matched, and the text is the whole reply less its thoughts."""
    marked: bool = True
    """False for a value taken from the last sentence, which may hold only the last part of the answer."""
    sure: bool = True
    """False when that sentence may be only a remark."""
    earlier: tuple[Statement, ...] = ()
    """Answers marked before this one: drafts, or the answers to earlier parts."""
    previous: str = ""
    """The sentence before the answer's own."""
    above: str = ""
    """All that the reply says before a marked answer; the whole of it, where the answer is not marked."""
    later: str = ""
    """What the reply goes on to say."""
    is_one_box: bool = False

    @property
    def text(self) -> str:
        return "; ".join(dict.fromkeys(statement.text for statement in self.statements))

    @property
    def hedged(self) -> bool:
        """The reply offers alternatives, which `text` joins with "or"."""
        return self.found and bool(finder(Role.OR).search(self.text))


def extract(reply: str, *, choices: str = "", cut: bool = False) -> Extraction:
    """The reply's final answer.

    `choices` holds the option letters of a multiple-choice problem, such as "ABCD". A reply that was `cut` by the
    token limit has an answer only if it marked one and closed the mark.
    """
    said = _QUOTE.sub("", strip_thoughts(restore_backslashes(reply)))
    if not said and not cut and reply.rstrip().endswith("</answer>"):
        said = reply[max(0, reply.rfind("<answer>")) :].strip()  # It finished, and forgot to close its thinking.
    boxed = boxes(said, cut=cut)
    if found := _tagged(said, cut=cut) or _marked(said, boxed, cut=cut):
        is_the_box = len(boxed) == 1 and found.text.startswith(boxed[0].text)
        return replace(found, is_one_box=is_the_box and said.count(r"\boxed") - said.count(r"\boxed{}") == 1)
    if not cut and (letters := named_options(said, choices)):
        return _from_marks(said, [letters])
    if not cut and (closing := closing_value(said)):
        statement, concludes, others, earlier = closing
        return Extraction((statement,), marked=False, sure=concludes, earlier=earlier, above=said, later=others)
    return Extraction((Statement(said),), found=False)


def _tagged(said: str, *, cut: bool) -> Extraction | None:
    if not (tags := answer_tags(said)):
        return None
    found, inside = _from_marks(said, tags), tags[-1].text
    # A tag is for a program to read, so the prose before it counts only if it ends in a word such as "not".
    outer = [
        each if ends_with(each.lead, Role.BOUND, *CHANGING) else each._replace(lead="") for each in found.statements
    ]
    if not (within := _tagged(inside, cut=False) or _marked(inside, boxes(inside, cut=False), cut=False)):
        return replace(found, statements=tuple(outer))
    statements = tuple(each._replace(lead=f"{outer[-1].lead} {each.lead}".strip()) for each in within.statements)
    return replace(within, statements=statements, later="\n".join((within.later, outer[-1].tail, found.later)).strip())


def _marked(said: str, boxed: list[Mark], *, cut: bool) -> Extraction | None:
    """The last box, or the line that announces an answer after it."""
    start = boxed[-1].end if boxed else 0
    lines = [Mark(start + a, start + b, text, final) for a, b, text, final in answer_lines(said[start:], cut=cut)]
    if boxed and not (lines := [line for line in lines if _HAS_VALUE.search(line.text)]):
        return _from_marks(said, boxed)
    # Lines are parts of one answer only if they are numbered or joined by "or". Otherwise the last one stands.
    gaps = [said[one.end : other.start] for one, other in pairwise(lines)]
    joined = [bool(_PART_NUMBER.search(gap) or finder(Role.OR).search(gap)) for gap in gaps]
    lines = [
        line._replace(final=line.final or not is_joined)
        for line, is_joined in zip(lines, [False, *joined], strict=False)
    ]
    if len({line.text for line in lines[-3:]}) == 3 and all(map(_NOTHING_BETWEEN.fullmatch, gaps[-2:])):
        lines[-2:] = [line._replace(final=False) for line in lines[-2:]]  # Three in a row are a list of guesses.
    return _from_marks(said, [*boxed, *lines]) if lines else None


def _from_marks(said: str, marks: list[Mark]) -> Extraction:
    """The last mark, with the marks next to it that are further parts or alternatives."""
    first = len(marks) - 1
    while first > 0 and len(gap := said[marks[first - 1].end : marks[first].start]) <= NEIGHBOURING:
        if not finder(Role.OR).search(gap) and (marks[first].final or finder(*_REVISIONS).search(gap)):
            break
        first -= 1
    statements: list[Statement] = []
    kept, earlier = range(max(0, first - MAX_EARLIER), len(marks)), list[Statement]()
    position, previous = marks[kept[0] - 1].end if kept[0] else 0, ""
    for index in kept:
        mark, is_last = marks[index], index == len(marks) - 1
        lead, before = lead_up(said, position, mark.start)
        tail, end = rest_of_sentence(said, mark.end, len(said) if is_last else marks[index + 1].start)
        if not is_last and end >= marks[index + 1].start:  # One sentence holds both, and this is the next one's lead.
            own = _OF_WHAT.match(said, mark.end, marks[index + 1].start)
            tail, end = (own[1], own.end()) if own else ("", mark.end)
        if index == first:
            previous = before
        if index > first and finder(Role.OR).search(said, position, mark.start):
            other = statements.pop()
            statements.append(Statement(f"{other.text} or {mark.text}", other.lead, tail))
        else:
            (earlier if index < first else statements).append(_with_alternatives(Statement(mark.text, lead, tail)))
        position = end
    latest = {statement.text: statement for statement in earlier if all(statement.text != s.text for s in statements)}
    above, later = said[: marks[first].start], said[position:].strip()
    return Extraction(tuple(statements), earlier=tuple(latest.values()), previous=previous, above=above, later=later)


def _with_alternatives(statement: Statement) -> Statement:
    """The statement with a value that an "or" outside the mark joins to it."""
    text, lead, tail = statement
    offer, is_hedge = _OR_AFTER.match(tail), finder(Role.OR).search(tail)
    if offer and _HAS_VALUE.search(offer[1]) and (is_hedge or not has_words(tidy(offer[1]))):
        text, tail = f"{text} {'or' if is_hedge else 'i.e.'} {trim(offer[1])}", ""
    if offer := _OR_BEFORE.search(lead[-60:]):
        text, lead = f"{text} or {trim(offer[1])}", lead[: -len(offer[0])]
    return Statement(text, lead, tail)
