"""Cut an answer into its parts, and each part into what it claims and the words round that."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from pytest_physics.grading.parsing.brackets import is_enclosed, outside_brackets, split_outside_brackets
from pytest_physics.grading.parsing.claims import RELATION, Claim, Equation, Interval, Prose, Relation, read_claim
from pytest_physics.grading.parsing.names import is_name, name_of
from pytest_physics.grading.parsing.notation import squeeze
from pytest_physics.grading.parsing.quantities import may_be_product, read_numeral, split_unit
from pytest_physics.grading.parsing.remarks import DENYING, Remarks, read_remarks
from pytest_physics.grading.parsing.spellings import BLANK, THIN_SPACE
from pytest_physics.grading.parsing.units import StatedUnit, read_unit
from pytest_physics.grading.parsing.values import Value
from pytest_physics.grading.parsing.words import has_words, words
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, ends_with, finder, opens_with, pattern, roles_of

_NUMBERING = r"\(\s*(?:[1-9a-hA-E]|i{1,3}|iv)\s*\)(?!\((?![a-h]\)))|[1-9a-h]\)(?=\s)|[1-9]\.(?=[\s(一-鿿])"
_LEADING_NUMBERING = regex(rf"(?:[\s¤]*({_NUMBERING})\s*[:.]?){{1,3}}\s*(?=[^\s^/*×=:+]|(?<=\s)\+\d)(?!-\s)")
_NEXT_NUMBER = regex(r"(?<=\s)¤?(?=(?:\(\s*(?:[1-9a-h]|ii|iii|iv)\s*\)\s*|(?<!\(.)[b-h]\)\s+(?=[\w\\]))[^\s^/*=+)])")
_COEFFICIENT = regex(r"\(\w\)[^\s=一-鿿][^=一-鿿]*")  # In `(2)mg` the 2 numbers no part.
_HEADING = regex(r"[A-Z]:\s*+(?![A-Z]\s*[=:])|\d: (?!\d+(?:\Z|:))")  # "Block A: v = 3" holds no ratio.
_PART_WORD = regex(rf"{pattern(Role.PART)}\s*(?=\(\w{{1,3}}\))")
_SEPARATOR = regex(
    rf"[,;\n]|{THIN_SPACE}{{3,}}(?=[^=]*=)|(?<=[A-Za-z] ){THIN_SPACE}{{3,}}(?= ?\d)"
    rf"|(?<![_一-鿿]){pattern(Role.AND)}(?!_)|(?<!_){pattern(Role.OR, Role.RESTATEMENT)}(?!_)"
    r"|(?<=\S)(?<!\A\d)(?<![;\n]\d)(?<![;\n] \d)\.\s+(?=[A-Z(])"
)
_QUALIFYING = (Role.DEFINITION, Role.CONDITION, Role.EXPLANATION, Role.PLACE, Role.RELATIVE, Role.NEGATION)


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    claim: Claim
    lead: str = ""
    tail: str = ""
    alternative: bool = False
    """It follows an "or"."""
    separate: bool = False
    """It follows a semicolon, a line break or its own number, so that its place in the order matters."""
    number: str = ""
    item: int = 0
    """Which item of a gold that is a list it belongs to, from 1."""
    unit: StatedUnit | None = None
    """Its unit, where that is given apart from its value."""
    before: str = ""
    after: str = ""
    """The rest of its sentence, outside the box or other mark."""
    is_signed_by_words: bool = False
    """A word such as "released" has been turned into its minus sign."""

    @property
    def remarks(self) -> Remarks:
        return read_remarks(f"{self.before} {self.lead}".strip(), f"{self.tail} {self.after}".strip())

    @property
    def sides(self) -> tuple[Value, ...]:
        """Those of an equation. Any other claim has none."""
        return self.claim.sides if isinstance(self.claim, Equation) else ()

    @property
    def subject(self) -> str:
        if isinstance(self.claim, Equation | Relation):
            return self.claim.sides[0].text if len(self.claim.sides) > 1 else ""
        return self.claim.subject if isinstance(self.claim, Interval) else ""

    @property
    def is_prose(self) -> bool:
        return isinstance(self.claim, Prose)

    @property
    def label(self) -> str:
        if self.subject:
            return name_of(self.subject) or squeeze(self.subject)
        return squeeze(self.lead).lower().strip(":*")

    @property
    def is_mostly_words(self) -> bool:
        """True of "A moves faster", whose only mathematics is a name."""
        return self.is_prose or bool(self.sides and self.tail and not self.lead and is_name(self.sides[-1].text))

    def with_sides(self, *sides: Value) -> "Part":
        return replace(self, text="=".join(side.text for side in sides), claim=Equation(sides))

    def with_value(self, value: Value) -> "Part":
        return self.with_sides(*self.sides[:-1], value)

    def followed_by(self, remark: str) -> "Part":
        text = f"{self.text} , {remark}"
        if self.is_prose:
            return replace(self, text=text, claim=Prose(text))
        return replace(self, text=text, tail=f"{self.tail} , {remark}")


Parts = tuple[Part, ...]


@lru_cache(maxsize=4096)
def read_parts(tidied: str) -> Parts:
    parts: list[Part] = []
    opening = opening_number = ""
    for separator, number, piece in _pieces(tidied):
        part, *restated = _read_piece(piece)
        if parts and not opening and not number and _qualifies(part, parts[-1], separator):
            parts[-1] = parts[-1].followed_by(piece)
        elif _introduces(part):
            opening, opening_number = f"{opening}{piece} , ", opening_number or number
        else:
            part = replace(part, text=opening + piece, lead=opening + part.lead, number=opening_number or number)
            parts += [replace(part, alternative=separator in ("or", "="), separate=separator == ";"), *restated]
            opening = opening_number = ""
    return (*parts, Part(opening, Prose(opening))) if opening else tuple(parts)


def _pieces(tidied: str) -> list[tuple[str, str, str]]:
    """Each piece, after its separator ("or", "=" for "that is", ";" or a soft ",") and its own number."""
    text = _PART_WORD.sub("", tidied)
    if _LEADING_NUMBERING.match(text):
        text = _NEXT_NUMBER.sub(";", text)
    texts, separators = split_outside_brackets(_SEPARATOR, text)
    pieces: list[tuple[str, str, str]] = []
    since_last = ""
    for separator, piece in zip(["", *separators], texts, strict=True):
        since_last, number = f"{since_last}{separator} ", ""
        if not (len(texts) == 1 and _COEFFICIENT.fullmatch(piece)) and (numbering := _LEADING_NUMBERING.match(piece)):
            piece, number = piece[numbering.end() :], numbering[1].strip("(). ").lower()
        if not (piece := piece.rstrip(f".{BLANK}")):
            continue
        if finder(Role.OR, Role.RESTATEMENT).search(since_last):
            pieces.append(("or" if finder(Role.OR).search(since_last) else "=", number, piece))
        elif number or ";" in since_last or "\n" in since_last:
            pieces.append((";", number, piece))
        elif pieces and _is_one_subject(pieces[-1][2], separator, piece):
            pieces[-1] = (*pieces[-1][:2], f"{pieces[-1][2]} {separator} {piece}")
        else:
            pieces.append((",", number, piece))
        since_last = ""
    return pieces


def _is_one_subject(first: str, separator: str, second: str) -> bool:
    """Whether the separator only joins two nouns: "the distance between A and B is 2 m", "A、B间的电阻"."""
    if re.fullmatch(r"[一-鿿\s]*[A-Z]", first) and re.match(r"[A-Z]\s*[一-鿿]", second):
        return True
    has_value = re.search(r"[=\\]|(?<!_)(?<!_\{)\d\W*\w?$", first) or finder(Role.COPULA).search(first)
    return opens_with(separator, Role.AND) and not has_value and bool(finder(Role.COPULA).search(second))


def _qualifies(part: Part, previous: Part, separator: str) -> bool:
    """Whether a piece only adds a direction, a condition or a definition to the part before it."""
    if previous.is_prose or separator in ("or", "="):
        return separator in (",", "=") and part.is_prose
    is_series = isinstance(part.claim, Relation) and part.claim.signs == "∈"
    if is_series or opens_with(part.text, Role.DEFINITION):
        return True
    if is_enclosed(part.text.strip(BLANK)) and RELATION.search(part.text):
        return True
    if separator == ";":
        return False
    is_aside = finder(Role.EXPLANATION, Role.RELATIVE).search(part.lead)
    states_value = _leads_to_value(part.lead) and not is_aside
    is_condition = previous.sides and not part.sides and previous.subject != part.subject and not part.lead
    is_defined = finder(Role.DEFINITION).search(previous.tail)
    return bool(
        part.is_prose or is_condition or is_defined or (opens_with(part.text, *_QUALIFYING) and not states_value)
    )


def _leads_to_value(lead: str) -> bool:
    return lead.rstrip(BLANK).endswith(":") or ends_with(lead, Role.LINK, Role.ABOUT)


def _introduces(part: Part) -> bool:
    """Whether a piece is an opening such as "Therefore", "For r < a" or a heading."""
    bare = part.text.strip(BLANK)
    if bare.endswith(":") or finder(Role.CONCLUSION).fullmatch(bare):
        return True
    is_condition = opens_with(bare, Role.CONDITION) or ends_with(bare, Role.CONDITION_END)
    is_stated = ":" in bare or ends_with(part.lead, Role.LINK)
    return is_condition and (bool(part.lead) or part.is_prose) and not is_stated


def _read_piece(piece: str) -> list[Part]:
    """The piece's part, and any restatement of it in brackets: `3 g (or 0.003 kg)`."""
    for opening in outside_brackets(re.compile(r"\("), piece):
        body, rest = piece[: opening.start()], piece[opening.start() :]
        end = next((end + 1 for end, sign in enumerate(rest) if sign == ")" and is_enclosed(rest[: end + 1])), 0)
        inside, after = rest[1 : end - 1].strip(BLANK), rest[end:]
        if not end or not body.strip(BLANK) or body.rstrip(BLANK).endswith(tuple("=≈+-*/×∈")):
            continue
        is_last = not after.strip(BLANK)
        marker = finder(Role.OR, Role.RESTATEMENT).match(inside) or re.match("[≈=]", inside)
        if (marker and is_last) or _is_second_value(body, inside):
            restated = _read_statement(inside[marker.end() :].lstrip(f",{BLANK}") if marker else inside)
            return [replace(_read_statement(f"{body} {after}"), text=piece), replace(restated, alternative=True)]
        if is_last and (has_words(inside) or RELATION.search(inside)) and not (part := _read_statement(body)).is_prose:
            return [replace(part, text=piece, tail=f"{part.tail} , {inside}")]
    return [_read_statement(piece)]


def _is_second_value(body: str, inside: str) -> bool:
    """Whether brackets after a number hold another quantity, as in `0.5 m (50 cm)`, and no factor."""
    second = read_numeral(inside)
    if not second or not read_unit(second[1]):
        return False
    follows_unit = bool(split_unit(RELATION.split(body)[-1].strip(BLANK)))
    if may_be_product(*second, question=""):  # But a factor is not written as `s (1.16 h)` is.
        return follows_unit and not second[0].whole and second[1][0].isspace()
    return follows_unit or bool(re.search(r"[\d}]\s+$", body))


def _read_statement(text: str) -> Part:
    premise, _, conclusion = text.rpartition("⇒")
    text = text.replace("⇒", ":") if finder(*DENYING).search(premise) else conclusion.strip()
    if not (span := _main_span(text)):
        return Part(text, Prose(text))
    start, end = span
    return Part(text, read_claim(text[start:end]), text[:start].lstrip(BLANK), text[end:].strip(BLANK))


def _main_span(text: str) -> tuple[int, int] | None:
    """Where the mathematics that the sentence asserts lies, among any that it only mentions."""
    edges = [0, *(edge for word in words(text) for edge in word.span()), len(text)]
    spans = []
    for start, end in list(pairwise(edges))[::2]:
        run = text[start:end].strip(f":.{BLANK}")
        is_worded = start and (has_words(run) if is_enclosed(run) else run == "a" and re.match("[a-z]{4}", text[end:]))
        if run and not is_worded:
            label = re.match(r"([^:=]{0,24}):\s*(?=\S)", text[start:end]) if start else None
            is_ratio = label and label[1].strip(BLANK) and ends_with(text[:start], Role.LINK, Role.THING)
            is_ratio = is_ratio and not _HEADING.match(run)
            spans.append((start + label.end() if label and not is_ratio else start, end))
    if len(edges) == 2:
        return spans[0] if spans else None
    spans = spans[:1] + [span for span in spans[1:] if not _is_purpose(text[: span[0]])]
    chosen = None
    for start, end in spans:
        run, before, after = text[start:end].strip(BLANK), text[:start], text[end:]
        if chosen and finder(Role.EXPLANATION, Role.RELATIVE, Role.BUT, Role.CONDITION).search(text, chosen[1], start):
            break
        is_name_only = re.fullmatch(r"[A-Za-z,\s¤]+|[^\W\d]_\S+", run)
        opens = not before.strip(BLANK) and not opens_with(after, Role.COPULA) and not is_name_only
        is_mentioned = ends_with(before, Role.CONDITION, Role.PLACE) or opens_with(after, Role.CONDITION_END)
        is_asserted = _leads_to_value(before) or (RELATION.search(run) and not is_mentioned)
        if chosen and ends_with(before, Role.OF):
            continue  # "5 N, the weight of 2 bricks"
        if opens or is_asserted or (not after.strip(BLANK) and not chosen):
            chosen = start, end
            if ends_with(before, Role.OF) and finder(Role.COPULA).search(after):
                chosen = None  # "the mass of 2 bricks is"
            elif opens_with(after, *_QUALIFYING):
                break
    measured = [(start, end) for start, end in spans if _is_measured(text[start:end].strip(BLANK), text[end:])]
    return chosen or (measured[0] if len(measured) == 1 else None)


def _is_purpose(before: str) -> bool:
    """True of the words before the speed in "it takes 5 s to reach 20 m/s"."""
    opening, _, verb = before.rstrip(BLANK).rpartition(" ")
    return ends_with(opening, Role.UP_TO) and roles_of(verb) in ({Role.FILLER}, {Role.THING})


def _is_measured(run: str, after: str) -> bool:
    """Whether this gives a number with a unit or a counting word, which "ball 2" does not."""
    numeral = read_numeral(run.rpartition("≈")[2].strip(BLANK))
    return bool(numeral and (read_unit(numeral[1]) if numeral[1] else opens_with(after, Role.COUNTED)))
