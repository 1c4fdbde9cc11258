"""Excel workbooks: each cell as the sheet shows it, and each picture with the row that it lies on."""

import datetime
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import openpyxl
from openpyxl.cell.rich_text import CellRichText

from pytest_physics.catalog.tables.rows import HEADER_WITHIN, Layout, Row, as_text, column_name, figures_in, named_rows
from pytest_physics.catalog.tables.sheet_pictures import Picture, sheet_pictures
from pytest_physics.core.errors import UsageError
from pytest_physics.core.text import some, suggest

_SCRIPTS = {"superscript": "^{{{}}}", "subscript": "_{{{}}}"}


class _Lost(NamedTuple):
    """A cell whose text the spreadsheet has replaced."""

    cause: str
    stand_in: str = ""  # for a column that no score depends on


def read(path: Path, layout: Layout) -> Iterator[Row]:
    try:
        # Most warnings are about styles and extensions, which we do not read.
        with warnings.catch_warnings(record=True, action="always") as remarks:
            book = openpyxl.load_workbook(path, data_only=True, rich_text=True)
        sheet, header_number, header = _find_header(path, book, layout)
        pictures = sheet_pictures(path, sheet) if layout.picture_columns else []
    except (BadZipFile, LookupError, ValueError, TypeError, ParseError):
        raise UsageError(f"{path}: not an xlsx workbook, or one with a password; save it again as xlsx") from None
    if layout.picture_columns and any(re.search("image|drawings", str(each.message)) for each in remarks):
        raise UsageError(f"{path}: a picture cannot be read (EMF and WMF cannot); paste it again as PNG or JPEG")

    by_row = defaultdict[int, list[Picture]](list)
    for picture in pictures:
        by_row[picture.row].append(picture)
    merged = {cell: area for area in sheet.merged_cells.ranges for cell in area.left}
    grid = (
        (number, [_shown(_merged_into(sheet, cell, merged)) for cell in cells])
        for number, cells in enumerate(sheet.iter_rows(min_row=header_number + 1), header_number + 1)
    )
    for row in named_rows(path, replace(layout, figure_columns=()), header, grid):
        _add_pictures(row, by_row.pop(int(row.place.split()[1]), []), header, layout)
        yield _without_lost_cells(row, layout)
    if strays := [number for number in by_row if number >= header_number]:
        raise UsageError(f"{path}: a picture starts on row {strays[0]}, which has no problem; move its top left corner")


def _add_pictures(row: Row, pictures: Sequence[Picture], header: Sequence[str], layout: Layout) -> None:
    """A picture is a figure of the problem, unless it lies in another column of figures, such as the solution's."""
    names, found = dict(enumerate(map(column_name, header), 1)), defaultdict[str, list[bytes]](list)
    for picture in pictures:
        usual = next((name for name in layout.picture_columns if name in row.cells), layout.picture_columns[0])
        under = names.get(picture.column, "")
        found[under if under in layout.figure_columns else usual].append(picture.data)
    for name, data in found.items():
        cell = row.cells.get(name)
        row.cells[name] = layout.spool.defer([*figures_in(None if isinstance(cell, _Lost) else cell), *data])


def _without_lost_cells(row: Row, layout: Layout) -> Row:
    lost = {name: cell for name, cell in row.cells.items() if isinstance(cell, _Lost)}
    row.cells.update({name: cell.stand_in for name, cell in lost.items()})
    vital = [name for name in chain(*layout.required, layout.vital_columns, layout.figure_columns) if name in lost]
    return row._replace(fault=f"its '{vital[0]}' {lost[vital[0]].cause}") if vital else row


def _find_header(path: Path, book: Any, layout: Layout) -> tuple[Any, int, list[str]]:
    if layout.sheet and layout.sheet not in book.sheetnames:
        raise UsageError(f"{path}: no sheet '{layout.sheet}'; {suggest(layout.sheet, book.sheetnames)}")
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    found, best, likeliest = [], list[str](), None
    for sheet in [book[layout.sheet]] if layout.sheet else visible:
        for number, cells in enumerate(sheet.iter_rows(max_row=min(HEADER_WITHIN, sheet.max_row)), 1):
            header = [text if isinstance(text := _shown(cell), str) else "" for cell in cells]
            names = [column_name(text) for text in header]
            if not layout.missing(names):
                found.append((sheet, number, header))
                break
            if layout.fit(names) > layout.fit(best):
                best, likeliest = names, (sheet, number, header)
    if not found and likeliest and layout.is_lenient:
        return likeliest
    if len(found) > 1:
        titles = some(sheet.title for sheet, *_ in found)
        raise UsageError(f"{path}: the sheets {titles} all hold rows; name one with 'sheet:' in the benchmark's YAML")
    if not found:
        raise layout.refusal(path, best)
    return found[0]


def _merged_into(sheet: Any, cell: Any, merged: dict[tuple[int, int], Any]) -> Any:
    """A subset merged down over several rows belongs to each of them."""
    area = merged.get((cell.row, cell.column))
    return sheet.cell(area.min_row, area.min_col) if area else cell


def _shown(cell: Any) -> str | _Lost:
    value = cell.value
    if cell.data_type == "e":
        return _Lost(f"shows the error {value}")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        cause = "was turned into a date by the spreadsheet; format the cell as text and type it again"
        return _Lost(cause, str(value).removesuffix(" 00:00:00"))
    if isinstance(value, CellRichText):  # a raised 3 after 10 must not read as 103
        return "".join(
            _SCRIPTS.get(run.font.vertAlign, "{}").format(run) if hasattr(run, "font") else run for run in value
        )
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(as_text(value))
    pattern = cell.number_format.split(";")[0]
    if pattern.endswith("%"):
        return f"{value * 100:.12g}%"
    if re.fullmatch("00+", pattern) and value == int(value):
        return f"{int(value):0{len(pattern)}}"
    # Trailing zeros that the format shows are significant; digits that it hides are kept.
    places = re.fullmatch(r"[#,]*0\.(0+)", pattern)
    if places and float(padded := f"{value:.{len(places[1])}f}") == value:
        return padded
    return f"{value:.15g}"
