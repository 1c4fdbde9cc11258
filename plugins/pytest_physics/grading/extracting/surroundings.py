"""What stands round a marked answer: a sign, factor or unit that belongs to it, and the rest of its sentence."""

import re

from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.remarks import CHANGING
from pytest_physics.grading.parsing.units import read_unit
from pytest_physics.grading.parsing.words import has_words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, ends_with, opens_with

MAX_LEAD = 400  # How many characters of its sentence are read on either side.

_SIGN = regex(r"(?:(?<=[$=(])\s?|(?<=[a-z] )|\A)[-−]\Z")
_EARLIER_TERM = regex(r"(?<=[=$])[^=$\n]{0,40}(?:[\w}] ?(?:[+*×-]|\\times|\\cdot) ?|\d)\Z")
_FACTOR = regex(r"(?:\s|\\[,;!]){0,3}(?:(?:\\times|\\cdot|×)\s?10\^(?:\{-?\d{1,3}\}|\d)|\\pi(?![a-z]))")
_END_OF_MATHS = regex(r"\s?(?:\$|\\\))")
_REST_OF_CLAUSE = regex(r"(?:\\[,;]|[^\n.,;:，。；（(]){1,80}")
_BREAK = regex(r"\s|\$|\\[)\]]|(?<=[^一-鿿])[一-鿿]|\Z")
# "\boxed{3} in all", "\boxed{3} as expected", "\boxed{3} A second check…"
_ALSO_A_WORD = regex(r"[\s*]*(?:\\text\{\s*)?(?:(?:in|as|us|second)\s+[a-z\\$]|A [a-z]{2})")

_FULL_STOP = r"\.(?<!\be\.g.)(?<!\bi\.e.)(?<!\\right.)(?<!\\left.)(?<!approx.)(?<!\.\.)(?![\w.])|[!！](?<=[^\d<].)|。"
_STOP = regex(rf"(?=[.!！。?？<])(?:{_FULL_STOP}|[?？](?=\s)|\.\.\.\s|<eo[ae]>|</?(?i:answer)>)")
_LINE_GOES_ON = regex(r"(?:[:：,，=+×/<>≈]|(?<!-)-)[*_ ]*\Z")
# Plain words with no full stop lead on to the next line.
_UNFINISHED = regex(r"(?:(?: [a-z]{2,}){3}|[,$] [a-z]{2,})\Z")
_OPENING = regex(r"(?:\s|\$|\*\*|`|\\[(\[]|\\begin\{(?!cases)\w+\*?\}|\\displaystyle)+\Z")
_CLOSING = regex(r"(?:[\s$`}]|\*\*|\\[)\]\\,;!]|\\end\{\w+\*?\}|\\tag\{\w+\}|</\w+>|<eo[ae]>)*")
_END_OF_TAIL = regex(rf"{_FULL_STOP}|(?<=[?？])|\n|\Z")


def with_surroundings(text: str, start: int, end: int, content: str) -> tuple[int, int, str]:
    """The content of the box at `text[start:end]` with what belongs to it, after where that starts and ends."""
    term = _EARLIER_TERM.search(text, max(0, start - 45), start)
    if term and not has_words(tidy(term[0])) and not (term[0][-1] + content[0]).isdigit():
        return term.start(), end, f"{term[0].strip()} ({content})"
    if sign := _SIGN.search(text, max(0, start - 3), start):
        start, content = sign.start(), f"-{content}" if re.fullmatch(r"[^=+-]+", content) else f"-({content})"
    if content[-1] not in "0123456789}":
        return start, end, content
    if factor := _FACTOR.match(text, end):
        content, end = content + factor[0], factor.end()
    closing = _END_OF_MATHS.match(text, end)
    clause = _REST_OF_CLAUSE.match(text, closing.end() if closing else end)
    if not clause or _ALSO_A_WORD.match(clause[0]) or re.search(r"\\(?:text|mathrm)\{[^{}]*\}$", content):
        return start, end, content
    for stop in reversed(list(_BREAK.finditer(clause[0]))[:8]):
        written = clause[0][: stop.start()].strip(" *")
        if written and _is_balanced(written) and _is_unit(written):
            return start, clause.start() + stop.start(), f"{content} {written}"
    return start, end, content


def _is_balanced(written: str) -> bool:
    return written.count("$") % 2 == 0 and written.count(r"\(") == len(re.findall(r"\\[)\]]", written))


def _is_unit(written: str) -> bool:
    unit = tidy(f"1 {written}")[1:]
    return not re.search(r" (?:in|as|us|A)$", unit[2:]) and bool(read_unit(unit))


def lead_up(text: str, start: int, end: int) -> tuple[str, str]:
    """The sentence that is under way at `end`, from `start` at the earliest; and the sentence before that."""
    before = text[max(start, end - MAX_LEAD) : end]
    *lines, last = before.split("\n")
    lines = [line for line in map(_without_opening, [line for line in lines if line][-6:]) if line]
    while lines and last.lstrip("$& ").startswith(("=", "≈", r"\approx")):  # A chain of equalities, line by line.
        last = f"{lines.pop().rstrip(chr(92))} {last}"
    above = lines[-1] if lines else ""
    is_open = ends_with(above, Role.LINK, Role.BOUND, *CHANGING) or _UNFINISHED.search(above[-40:])
    goes_on = _LINE_GOES_ON.search(above) or (is_open and above[0] not in "-#")
    if goes_on and (not _without_opening(last) or not has_words(tidy(last))):
        is_one_clause = not _without_opening(last) or above.endswith((":", "："))
        last = f"{lines.pop()}{' ' if is_one_clause else ' , '}{last}"
    *earlier, lead = [last] if re.search(r"\d\.\Z", last) else _STOP.split(last)
    previous = [sentence for sentence in (*_STOP.split(lines[-1] if lines else ""), *earlier) if len(sentence) > 3]
    return _without_opening(lead).lstrip(" *$"), previous[-1] if previous else ""


def _without_opening(line: str) -> str:
    return line if line.endswith((".", ":")) else line[:-40] + _OPENING.sub("", line[-40:])


def rest_of_sentence(text: str, start: int, end: int) -> tuple[str, int]:
    """What is left of the sentence at `start`, up to `end` at the latest; and where the next one starts."""
    closing = _CLOSING.match(text, start, end)
    start = closing.end() if closing else start
    first = text[start : start + 30]
    carries_on = re.match(r"[a-z]{2}|[,=≈+×/^]|\\(?:text|times|approx)", first) or opens_with(first, Role.DEFINITION)
    if (closing and "\n" in closing[0] and not carries_on) or re.match(r"[A-Z][a-z']+,? [a-z]", first):
        return "", start
    stop = _END_OF_TAIL.search(text, start, max(start, min(end, start + MAX_LEAD)))
    return (text[start : stop.start()], stop.end()) if stop else ("", start)
