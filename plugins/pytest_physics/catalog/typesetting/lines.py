"""Breaks a question into lines: Latin text between words, Chinese between characters."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from pytest_physics.catalog.typesetting.boxes import TYPE_SIZE, Box, in_a_row, plain
from pytest_physics.catalog.typesetting.formulas import typeset_formula
from pytest_physics.catalog.typesetting.markup import Formula, split

_CHINESE = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
_TOKEN = re.compile(rf"(?P<blank>\s+)|(?P<chinese>[{_CHINESE}])|[^\s{_CHINESE}]+")
_NEVER_FIRST = tuple("，。、；：？！．）］】》」』〉％”’…,.;:?!)]%")
_NEVER_LAST = tuple("（［【《「『〈“‘([")

_SPACE = Box(0.27 * TYPE_SIZE)
_PARAGRAPH_GAP = Box(0, ascent=0.5 * TYPE_SIZE)
_LEAST_ASCENT, _LEAST_DESCENT, _CLEARANCE = 1.02 * TYPE_SIZE, 0.4 * TYPE_SIZE, 0.15 * TYPE_SIZE


@dataclass(frozen=True)
class _Piece:
    box: Box
    text: str = ""
    stands_alone: bool = False  # A line may break on either side of it, with no space there.


_SPACE_PIECE = _Piece(_SPACE, " ", stands_alone=True)


def typeset(question: str, width: float) -> list[Box]:
    """The question's lines, top to bottom, none wider than `width`."""
    lines: list[Box] = []
    paragraph: list[_Piece] = []

    def end_paragraph() -> None:
        lines.extend(_wrapped(paragraph, width))
        paragraph.clear()

    for part in split(question):
        if isinstance(part, str):
            for match in re.finditer(r"(?P<newlines>\n\s*)|.+", part):
                if match["newlines"] is None:
                    paragraph.extend(_words(match[0], width))
                    continue
                end_paragraph()
                if lines and match[0].count("\n") > 1:
                    lines.append(_PARAGRAPH_GAP)
        elif part.display:
            end_paragraph()
            lines.extend(
                in_a_row([Box((width - line.width) / 2), line]) for line in _wrapped(_math(part, width), width)
            )
        else:
            paragraph.extend(_math(part, width))
    end_paragraph()
    return lines


def _words(text: str, width: float) -> Iterator[_Piece]:
    for match in _TOKEN.finditer(text):
        if match["blank"]:
            yield _SPACE_PIECE
        elif (box := plain(match[0])).width <= width:
            yield _Piece(box, match[0], stands_alone=bool(match["chinese"]))
        else:
            yield from (_Piece(plain(character), character, stands_alone=True) for character in match[0])


def _math(formula: Formula, width: float) -> Iterable[_Piece]:
    boxes = typeset_formula(formula, width)
    if boxes is None:
        return _words(formula.latex, width)
    return [_Piece(box, stands_alone=len(boxes) > 1) for box in boxes]


def _unbreakable_runs(pieces: Iterable[_Piece], width: float) -> list[Box]:
    """Pieces joined where a line should not break between them, such as a formula and the comma after it."""
    runs: list[list[_Piece]] = []
    for piece in pieces:
        if not runs or _may_break(runs[-1][-1], piece) or sum(each.box.width for each in (*runs[-1], piece)) > width:
            runs.append([])
        runs[-1].append(piece)
    return [in_a_row(each.box for each in run) for run in runs]


def _may_break(before: _Piece, after: _Piece) -> bool:
    if before is _SPACE_PIECE or after is _SPACE_PIECE:
        return True
    if before.text.endswith(_NEVER_LAST) or after.text.startswith(_NEVER_FIRST):
        return False
    return before.stands_alone or after.stands_alone


def _wrapped(pieces: Iterable[_Piece], width: float) -> list[Box]:
    lines: list[list[Box]] = []
    gap: list[Box] = []
    for box in _unbreakable_runs(pieces, width):
        if not box.marks:
            gap = [_SPACE]
            continue
        if lines and sum(each.width for each in (*lines[-1], *gap, box)) <= width:
            lines[-1] += [*gap, box]
        else:
            lines.append([box])
        gap = []
    return [_spaced(in_a_row(line)) for line in lines]


def _spaced(line: Box) -> Box:
    """Lines are evenly spaced, except where a tall formula needs more room."""
    ascent, descent = max(line.ascent + _CLEARANCE, _LEAST_ASCENT), max(line.descent + _CLEARANCE, _LEAST_DESCENT)
    return replace(line, ascent=ascent, descent=descent)
