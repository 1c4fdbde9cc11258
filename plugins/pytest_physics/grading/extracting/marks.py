"""The ways in which a reply marks its answer: a box, a tag, or a line that announces it."""

import re
from collections import deque
from typing import NamedTuple

from pytest_physics.grading.extracting.surroundings import with_surroundings
from pytest_physics.grading.parsing.brackets import closing_brace, is_enclosed
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, pattern

MAX_MARKS = 40  # Only a reply's last marks are read.
MAX_LINE = 4_000

DISPLAY = regex(r"\$\$.*?\$\$|(?<!\\)\\\[.*?\\\]|\\begin\{(equation|align)\*?\}.*?\\end\{\1\*?\}", re.DOTALL)

_BOX = regex(r"\\(?:boxed|fbox|framebox)(?![a-zA-Z])\s{0,3}")
_BARE_BOX = regex(r"[^\s$]{1,40}")
_DENIAL = regex(rf"(?:,|{pattern(Role.AND)}) ?{pattern(Role.NEGATION)}[\s$*]{{0,4}}(?:\\\( ?)?\Z")
_TAGS = (
    *((f"<{name}>", f"</{name}>") for name in ("answer", "Answer", "ANSWER", "final_answer")),
    ("<|begin_of_box|>", "<|end_of_box|>"),
)
_JSON_ANSWER = regex(r'"(?:final_)?answer"\s*:\s*(?:"([^"\n]{1,400})"|(-?[\d.e+-]{1,30}))\s*\}\s*(?:```)?\Z')
_PLACEHOLDER = regex(
    rf"[\W_]*|(?:\\text\{{)?[\[<({{$]*(?:{pattern(Role.PLACEHOLDER)} ?)+[\]>)}}']*|\\[lc]?dots|\\q?quad"
    r"|[\[<][A-Za-z _]{4,40}[\]>]"
)
_ANNOUNCEMENT = regex(
    rf"(?P<final>{pattern(Role.FINAL_ANSWER)})[*_ }}]{{0,4}}"
    rf"(?:(?:\([^()\n]{{1,30}}\)|for [^:\n]{{1,30}}(?=:))[*_ ]{{0,4}})?"
    rf"(?:[:：—–]|{pattern(Role.ANSWER_VERB)}[:：]?|(?=\n))"
    rf"|【?{pattern(Role.ANSWER)}[*_ }}]{{0,4}}(?:[:：]|】[:：]?|{pattern(Role.ANSWER_VERB)}[:：]?|(?<=[Aa]ns)\.)"
    rf"|(?:(?<=# )|(?<=\*\*)){pattern(Role.ANSWER)}[* ]{{0,3}}(?=\n)|(?<=\n####) (?=-?[\d.,]{{1,20}}\Z)|(?<=故)选[:：]?"
)
_LINE_END = regex(r"<eo[ae]>|\. I hope|\n\s*\n|\n")
_CONTINUES = regex(r"\s*(?:[-*•] |\**[(（]?(?:\d|[a-h]|i+)[.)）]\**\s|[(（]\d[)）]|\||\$\$|\\\[)")
_LABELLED = regex(
    rf"\s*(?!\W*{pattern(Role.NOTE)})"
    r"(?:[^\n:：]{1,90}(?:[:：]|\bis)[\s*]*(?:\$|\\[(\[]|\d)|\$?[^\s=]{1,20} ?=)"
)
_TABLE_ROW = regex(r"(?m)^\|([^|\n]+)\|([^|\n]+)\|[ ]*$")
_TABLE_HEAD = regex(r"(?m)^\|[^\n]+\n\|[-:| ]+\n")
_OPTION_SENTENCE = regex(
    rf"\**(\(?[A-H]\)?)\**(?:[.。]\**\s+(?=[A-Z][a-z]* )|,? {pattern(Role.EXPLANATION)}|[，。](?![A-H]))"
)
_COMMENT = regex(rf"(?:[a-z]+ )?{pattern(Role.TRUE, Role.FALSE, Role.CONFIRMATION, Role.EXPLANATION)}")
_BOLD = regex(r"(?<![\w)])\*\*|\*\*(?![\w(-])")  # Between two operands it is a power.
_WRAPPERS = (("**", "**"), ("$$", "$$"), ("$", "$"), (r"\(", r"\)"), (r"\[", r"\]"), ("`", "`"), ("*", "*"))


class Mark(NamedTuple):
    start: int
    end: int
    text: str
    final: bool = False
    """The reply itself calls it final, so it replaces what came before."""


def trim(text: str) -> str:
    """Drop the Markdown, the maths delimiters and the full stop round an answer."""
    if text[:1].isalnum() and text[-1] not in ".。" and not text[-1].isspace():
        return text
    for _ in range(4):
        before = text = text.strip().removesuffix("。")
        if text.endswith(".") and not text.endswith(("..", r"\right.")):
            text = text[:-1]
        for opening, closing in _WRAPPERS:
            inner = text[len(opening) : -len(closing)]
            if text.startswith(opening) and text.endswith(closing) and inner and opening not in inner:
                text = inner
        if text.startswith("{") and is_enclosed(text) and r"\over" not in text:
            text = text[1:-1]
        if text == before:
            break
    return text.strip()


def flatten_displays(text: str) -> str:
    """The text, of the same length, with each display on one line."""
    return DISPLAY.sub(lambda display: display[0].replace("\n", " "), text)


def boxes(text: str, *, cut: bool) -> list[Mark]:
    """The outermost boxes that hold something, each with any unit that was left just outside it."""
    marks: list[Mark] = []
    end = 0
    for box in deque(_BOX.finditer(text), MAX_MARKS):
        if box.start() < end:
            continue
        if text.startswith("{", box.end()):
            close = closing_brace(text, box.end())
            if close is None and not cut and text.endswith("}"):  # Only its own last brace may be missing.
                close = closing_brace(text + "}", box.end())
            if close is None:
                continue
            content, end = text[box.end() + 1 : close], min(close + 1, len(text))
        elif not cut and box[0].endswith(" ") and (bare := _BARE_BOX.match(text, box.end())) and bare[0][0].isdigit():
            content, end = bare[0], bare.end()
        else:
            continue
        content = trim(_BOX.sub("", content))
        if _PLACEHOLDER.fullmatch(content) or (marks and _is_denied(text, box.start(), content, marks)):
            continue
        marks.append(Mark(*with_surroundings(text, box.start(), end, content)))
        end = marks[-1].end
    return marks


def _is_denied(text: str, start: int, content: str, earlier: list[Mark]) -> bool:
    """True of the second box in "it is 4, and not 3"."""
    return content != earlier[-1].text and bool(_DENIAL.search(text, max(0, start - 25), start))


def answer_tags(text: str) -> list[Mark]:
    """The closed answer tags that hold something, and the answer field that ends a reply in JSON."""
    marks: list[Mark] = []
    for opening, closing in _TAGS:
        position = len(text)
        while len(marks) < MAX_MARKS and (close := text.rfind(closing, 0, position)) >= 0:
            position = text.rfind(opening, 0, close)
            if position < 0:
                break
            content = trim(text[position + len(opening) : close])
            if not _PLACEHOLDER.fullmatch(content):
                marks.append(Mark(position, close + len(closing), content))
    if field := _JSON_ANSWER.search(text, max(0, len(text) - MAX_LINE)):
        marks.append(Mark(*field.span(), (field[1] or field[2]).replace("\\\\", "\\")))
    return sorted(mark for mark in marks if not any(m.start < mark.start < m.end for m in marks))


def answer_lines(text: str, *, cut: bool) -> list[Mark]:
    """What follows each "Final answer:", "The answer is" or "答案：" in the text."""
    announcements = deque(_ANNOUNCEMENT.finditer(text), MAX_MARKS)
    marks = []
    final = False
    for index, announcement in enumerate(announcements, 1):
        final |= bool(announcement["final"])
        limit = announcements[index].start() if index < len(announcements) else len(text)
        rest = text[announcement.end() : min(limit, announcement.end() + MAX_LINE)]
        length = _answer_length(rest)
        end = announcement.end() + length
        if cut and not (_is_explicit(announcement) and _is_finished(text, end)):
            continue
        content = _tidy_line(rest[:length])
        if option := _OPTION_SENTENCE.match(content):  # What follows the letter is read as a later sentence.
            content, end = option[1], announcement.end() + rest.index(option[1]) + len(option[1])
        is_preamble = end == limit < len(text) and not re.search(r"[\d\\$A-H]", content)
        is_comment = _COMMENT.match(content) and not announcement[0].endswith((":", "：")) and content.isascii()
        if not (is_preamble or is_comment or _PLACEHOLDER.fullmatch(content)):
            marks.append(Mark(announcement.start(), end, content, final))
            final = False
    # An aside such as "this answer is close to 10" does not displace a final answer. It is read as a later sentence.
    while any(mark.final for mark in marks) and not marks[-1].final:
        marks.pop()
    return marks


def _is_explicit(announcement: re.Match[str]) -> bool:
    return bool(announcement["final"]) or announcement[0].endswith((":", "：", "】"))


def _is_finished(text: str, end: int) -> bool:
    """Whether the line ended before the cut, and left no display open."""
    return end < len(text) and text.count("$$", 0, end) % 2 == 0


def _answer_length(rest: str) -> int:
    """How much of `rest` is the answer: a line, and the displays or list items that carry it on."""
    flat = flatten_displays(rest)
    is_section = not flat.partition("\n")[0].strip(" *_:：")
    for stop in _LINE_END.finditer(flat):
        so_far = flat[: stop.start()].strip(" \n*_:：}$")
        if "\n" not in stop[0]:
            return stop.start()
        leads_on = not so_far or flat[: stop.start()].rstrip(" *").endswith((":", "：", " is", " are", "为", ",", ";"))
        if (
            not leads_on
            and not _CONTINUES.match(flat, stop.end())
            and not (is_section and _LABELLED.match(flat, stop.end()))
        ):
            return stop.start()
    return len(rest)


def _tidy_line(line: str) -> str:
    line = _TABLE_ROW.sub(r"\1: \2", _TABLE_HEAD.sub("", line.strip().lstrip(":：").strip()))
    line = re.sub(r"\A~~[^~]+~~\s*(?=[\d$\\*])", "", line)
    if len(_BOLD.findall(line)) % 2:  # The bold began before the announcement.
        line = _BOLD.sub("", line, count=1).strip()
    if line.startswith("[") and re.match(r"\[[A-Z]{4,}\]", line):
        return ""
    return trim(line)
