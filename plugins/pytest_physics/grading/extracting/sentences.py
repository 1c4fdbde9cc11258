"""Answers that a reply states without marking them: an option it names, or a value in its last sentence."""

import re
from typing import NamedTuple

from pytest_physics.grading.extracting.marks import DISPLAY, Mark, flatten_displays, trim
from pytest_physics.grading.parsing.brackets import is_enclosed
from pytest_physics.grading.parsing.statements import Statement
from pytest_physics.grading.parsing.units import is_unit_word
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, finder, opens_with, pattern

TAIL = 1_500  # How many characters at the reply's end are read.

_LETTER = r"(?:[A-H]|(?:(?<=\()|(?<=ption ))[IJ])"  # A bare I is a pronoun, and a bare J a unit.
_ONE = rf"\**[(\[]?{_LETTER}[)\]]?\**"
_LETTERS = rf"{_ONE}(?:(?:\s*[,、]\s*)?(?: ?{pattern(Role.AND, Role.OR)} ?)?{_ONE}){{0,5}}(?![A-Za-z\d])"
_CHOSEN = regex(
    rf"{pattern(Role.CHOOSE)}\s*(?:{pattern(Role.OPTION)}\s*)?(?P<after>{_LETTERS})"
    rf"|(?<![A-Za-z])(?P<before>{_LETTERS})\s*(?:{pattern(Role.OPTION)})?"
    rf"(?:{pattern(Role.COPULA)} (?:the )?|是?(?=[一-鿿])){pattern(Role.TRUE, Role.ANSWER)}(?![一-鿿])"
)
_REFUSAL = regex(rf"{pattern(Role.NEGATION, Role.IF, Role.DOUBT)}[^.,;，。]{{0,20}}$")
_LONE_OPTION = regex(rf"\**(?:{pattern(Role.OPTION)} )?[(\[]?([A-J])(?:\**[.):：\]]|\**$)")
_SENTENCE_END = regex(
    r"(?<=[.!?])(?<!\n\d\.)\s+(?=[A-Z*(])|[。！]|(?<![:：\s])(?<!\bis)[ \t]{0,9}\n\s*+(?!\$\$|\\\[|\\begin)"
)
_COPULA = regex(rf"(?!{pattern(Role.OF)}){pattern(Role.LINK)}[:：]?")
_MEASURED = regex(r"\d\W{0,6}(?:\\(?:text|mathrm)|[A-Za-zμΩ]{1,3}\b(?! [a-z]{1,3}\b)|[°%])")
_AFTER_NUMBER = regex(r"\d[ $*]{0,3}(?!(?:in|as|us)\b)([A-Za-zμΩ]+)")
# "So 3 J of heat is lost"
_AMOUNT_FIRST = regex(rf"\W*(?:{pattern(Role.CONCLUSION, Role.ABOUT)}\W*)*\d[^,]{{1,40}} of ")
_LEGEND = regex(rf"\n *{pattern(Role.DEFINITION)}[:：,，]? *\n+(?: *[-*•] .+(?:\n+|\Z))+")
_SUMMARY = regex(
    rf"{pattern(Role.SUMMARY, Role.CONCLUSION)}[*:：，, ]{{0,4}}\n\s*+((?:(?:[-*•]|\d\.|[(（]\w[)）]).+\n*+){{2,12}})\Z"
)
_PREMISE = regex(rf"{pattern(Role.PREMISE)}(?:[^,，\n]|\\,){{1,120}}(?:, (?=[a-z]{{2}})|，)")
_VALUE = regex(r"\d|[$=]|\\[a-zA-Z(\[]")
_WORD = regex(r"(?<![\\\w{])[A-Za-z][a-z]{3,}|[一-鿿]{3}")
_BOLD_VALUE = regex(r"\*\*[^*]*\d[^*]*\*\*\.?")
_IN_BOLD = regex(rf"(?<![!-~])\*\*((?:{pattern(Role.ABOUT)} )?(?:[$≈−-]*\d|[^*\s]+ ?[=≈])[^*]*)\*\*(?![^\W一-鿿])")
_LABELLED = regex(r"(?=.*\*\*)[-•*\s]*(?:\d\. )?[\w *]{1,40}[:：][*\s]*[$\\\d−-]")  # "- **Tension:** 5 N"
_ASIDES = (Role.DEFINITION, Role.RELATIVE, Role.NOTE, Role.EXAMPLE, Role.IF)


class Closing(NamedTuple):
    statement: Statement
    concludes: bool
    """Its sentence is plainly the conclusion."""
    others: str = ""
    """The later sentences, and the one before a sentence that does not plainly conclude."""
    earlier: tuple[Statement, ...] = ()
    """The equations for other quantities on the lines just above it."""


def sentences_of(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(flatten_displays(text)) if sentence.strip(" \n-*.$")]


def named_options(said: str, choices: str) -> Mark | None:
    """The option letters that the reply settles on."""
    start = max(0, len(said) - TAIL)
    named = [m for m in _CHOSEN.finditer(said, start) if not _REFUSAL.search(said, max(0, m.start() - 40), m.start())]
    if named and (choices or not _VALUE.search(said, named[-1].end())):
        # "A is correct … C is correct" names two options; "I choose C" replaces what came before.
        group = "after" if named[-1]["after"] else "before"
        stated = [named[-1]["after"]] if group == "after" else [m["before"] for m in named if m["before"]]
        return Mark(named[-1].start(), named[-1].end(group), ", ".join(dict.fromkeys(map(trim, stated))))
    if alone := re.match(r"\**\(?([A-E])\)?\.?\**\n\n", said):
        return Mark(*alone.span(), alone[1])
    lines = list(re.finditer(r"\S.*", said[start:])) if choices else []
    options = [_LONE_OPTION.match(line[0].strip()) for line in lines]
    if len({option[1] for option in options if option and option[1] in choices}) == 1:
        for line, option in ((lines[-1], options[-1]), (lines[0], options[0])):
            if option:
                return Mark(start + line.start(), start + line.end(), trim(line[0]))
    return None


def closing_value(said: str) -> Closing | None:
    """The value in the last sentence that has one, or has one in bold, if what follows only explains it."""
    tail = _LEGEND.sub("", flatten_displays(said[-TAIL:]))
    if summary := _SUMMARY.search(tail):
        return Closing(Statement(trim(summary[1])), False)
    sentences = sentences_of(tail)
    if not sentences or (len(sentences) == 1 and len(said) > TAIL):
        return None
    if len(sentences) == 1 and not _WORD.search(said) and not _COPULA.search(said):
        return Closing(Statement(trim(said)), True)
    last_three = range(len(sentences))[-3:]
    stating = [index for index in last_three if _VALUE.search(sentences[index]) and not _is_aside(sentences[index])]
    if not stating:
        return None
    marked = [index for index in stating if "**" in sentences[index]]
    is_remark = "=" not in sentences[stating[-1]]
    index = marked[-1] if marked and is_remark and _in_bold(sentences[marked[-1]]) else stating[-1]
    if not (statement := _statement(sentences[index])):
        return None
    is_bold = bool(_BOLD_VALUE.fullmatch(sentences[index]))
    concludes = index == 0 or is_bold or opens_with(sentences[index], Role.CONCLUSION)
    is_plain = bool(statement.lead or not _WORD.search(statement.text))
    earlier = _equations_above(sentences[: index + 1])
    previous = [] if concludes or earlier or not _WORD.search(sentences[index]) else sentences[index - 1 : index]
    others = "\n".join([*(each for each in previous if "=" not in each), *sentences[index + 1 :]])
    return Closing(statement, concludes and is_plain, others, earlier)


def _is_aside(sentence: str) -> bool:
    if opens_with(sentence, Role.REFERENCE):
        return bool(finder(Role.EXPLANATION).search(sentence[:30]))
    return opens_with(sentence, *_ASIDES) and not opens_with(sentence, Role.PREMISE)


def _in_bold(sentence: str) -> re.Match[str] | None:
    return _IN_BOLD.search(sentence) if sentence.count("**") == 2 else None


def _statement(sentence: str) -> Statement | None:
    if bold := _in_bold(sentence):
        return Statement(bold[1], sentence[: bold.start()].strip(), sentence[bold.end() :].strip(" ."))
    plain = _PREMISE.sub("", DISPLAY.sub("", sentence))
    if finder(Role.NEGATION, Role.IF).search(plain) or plain.rstrip().endswith(("?", "？")):
        return None
    displays = list(DISPLAY.finditer(sentence))
    if displays and not sentence[displays[-1].end() :].strip(" .\n*"):
        *earlier, last = (trim(display[0]) for display in displays)
        subject = last.partition("=")[0].strip()
        if not earlier or not subject or earlier[-1].partition("=")[0].strip() == subject:  # They are only its working.
            return Statement(last, sentence[: displays[0].start()].strip())
    premise = _PREMISE.search(sentence)
    copulas = list(_COPULA.finditer(sentence, premise.end() if premise else 0))
    is_amount_first = copulas and _AMOUNT_FIRST.match(sentence, 0, copulas[0].start())
    if len(copulas) == 1 and not is_amount_first and _VALUE.search(value := trim(sentence[copulas[0].end() :])):
        is_bracketed = value.startswith("(") and "," not in value and is_enclosed(value)
        return Statement(value[1:-1] if is_bracketed else value, sentence[: copulas[0].end()])
    has_quantity = _MEASURED.search(sentence) or any(map(is_unit_word, _AFTER_NUMBER.findall(sentence)))
    has_value = has_quantity or len(copulas) > 1 or not _WORD.search(sentence) or re.search(r"[=≈]|\\approx", sentence)
    return Statement(trim(sentence)) if has_value else None


def _equations_above(sentences: list[str]) -> tuple[Statement, ...]:
    """In a closing run of equations or labelled values, the last for each quantity but the one that ends it."""
    equations: dict[str, Statement] = {}
    for sentence in reversed(sentences):
        line = trim(sentence.rpartition("\n")[2])
        is_labelled = _LABELLED.match(line)
        subject, *values = re.split("[:：]" if is_labelled else r"[=≈]|\\approx", line)
        if not values or (_WORD.search(line) and not is_labelled):
            break
        equations.setdefault(subject.strip(), Statement(line))
    return tuple(equations.values())[:0:-1]
