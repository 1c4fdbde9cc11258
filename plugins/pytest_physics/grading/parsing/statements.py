"""Read a marked answer together with the rest of its sentence."""

import re
from dataclasses import replace
from typing import NamedTuple

from pytest_physics.grading.parsing.brackets import outside_brackets, split_outside_brackets
from pytest_physics.grading.parsing.claims import RELATION
from pytest_physics.grading.parsing.names import is_name
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.parsing.parts import Parts, read_parts
from pytest_physics.grading.parsing.spellings import BLANK, UPRIGHT
from pytest_physics.grading.parsing.symbols import symbols_in
from pytest_physics.grading.parsing.units import named_units
from pytest_physics.grading.parsing.values import Quantity, read_value
from pytest_physics.grading.parsing.words import words
from pytest_physics.grading.patterns import regex

_PLACE = "■"  # Stands for the answer while its sentence is tidied.
_NUMBER = regex(r"(?:\A|(?<=\s))\(?([1-9a-h]|i{2,3}|iv)(?:\)|\.(?=\s))[\s:.¤]*")
BULLET = regex(rf"\A[{BLANK}]*(?:[-*>]\s|#+)")
_BRACKETED_UNIT = regex(r"[(\[]([^\d()\[\]][^()\[\]]{1,20})[)\]](?=\s*[=:])")  # `v [km/h] =`
# What hides an answer, strikes it out, or makes it one case of several.
_ENCLOSING = regex(r"~~|\A%|\A\[//\]|<!--(?!.*-->)|\\begin\{cases\}(?!.*\\end\{cases\})")
_BREAK = regex(r"[,;⇒\n]|(?<!_\w)(?<!\}):|:(?=\s)|\u2009{3}")


class Statement(NamedTuple):
    """An answer as the reply wrote it, and the text of its sentence on either side."""

    text: str
    lead: str = ""
    tail: str = ""


def read_statement(statement: Statement, later: str = "") -> Parts:
    """Its parts. A unit that the sentence names, or the `later` text, goes to those that lack one."""
    text = tidy(statement.text)
    if not (statement.lead or statement.tail or later):
        return read_parts(text)
    (before, subject), after = read_lead(statement.lead), read_tail(statement.tail)
    clause = f"{text} {re.split('[,;]', after)[0]}"  # After its number, "feet" is a unit and not a word.
    run = clause[len(text) + 1 : next((word.start() for word in words(clause) if word.start() > len(text)), None)]
    if run.startswith(("=", "≈")) or (isinstance(value := read_value(f"{text} {run}"), Quantity) and value.unit):
        text, after = f"{text} {run}".strip(), after[len(run) :]
    parts = read_parts(text)
    if parts and subject and (not subject.endswith("=") or (parts[0].sides and not parts[0].label)):
        parts = read_parts(subject + text)
    elif parts and is_name(parts[0].subject) and before.endswith(":"):
        before += " :"  # As where the left side stands outside the box.
    lead = _BRACKETED_UNIT.sub(r" (in \1) ", statement.lead)
    numbers, units = _NUMBER.findall(before), named_units(f"{lead}, {statement.tail}, {later}")
    before, unit = _NUMBER.sub("", before), units[0] if units else None
    parts = tuple(replace(part, before=before, after=after, unit=unit) for part in parts)
    return (replace(parts[0], number=parts[0].number or numbers[-1]), *parts[1:]) if parts and numbers else parts


def read_lead(lead: str) -> tuple[str, str]:
    """The words before an answer, and the left side of the relation that it ends: "so", `v =`."""
    if not lead:
        return "", ""
    lead = re.sub("~~.*?~~", " ", lead)
    before, place, _ = tidy(lead + _PLACE).rpartition(_PLACE)
    if not place or _ENCLOSING.search(lead):
        return "?", ""
    before = BULLET.sub("", before).rstrip(f"{BLANK}(\"'")
    start = max([0, *(found.end() for found in (*words(before), *outside_brackets(_BREAK, before)))])
    numbering = _NUMBER.match(before[start:].lstrip(BLANK) + " ")
    sides, signs = split_outside_brackets(RELATION, before[start:].lstrip(BLANK)[numbering.end() if numbering else 0 :])
    before = before[:start].replace("⇒", ":") + (f" {numbering[0]}" if numbering else "")
    if sides[-1] or any(sign.strip("=≈ ") for sign in signs):
        run = "".join(side + sign for side, sign in zip(sides, [*signs, ""], strict=True))
        return (f"{before} {run.rstrip('.')}", "") if sides[-1] or not sides[0] else (f"{before} :", run)
    is_subject = is_name(sides[0]) or (UPRIGHT not in sides[0] and symbols_in(sides[0]))
    measured = [side for side in sides[-2:-1] if isinstance(value := read_value(side), Quantity) and value.unit]
    links = dict.fromkeys([sides[0], *measured] if is_subject else measured)
    return f"{before} :" if signs else before, "".join(f"{link}=" for link in links)


def read_tail(tail: str) -> str:
    return tidy(_PLACE + tail).removeprefix(_PLACE).strip(f"{BLANK}\"'") if tail else ""
