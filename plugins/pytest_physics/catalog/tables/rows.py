"""What every table reader shares: the row, column names, and cells too heavy to keep in memory."""

import re
import tempfile
import threading
import unicodedata
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from pytest_physics.core.errors import UsageError
from pytest_physics.core.text import some, suggest

HEADER_WITHIN = 50  # rows of title and notes that may stand above the header
_LONGEST_PATH = 2000
# Where `datasets`, and the messages of OpenAI, Anthropic and Gemini, keep a figure in a mapping. Content comes first.
_FIGURE_KEYS = (
    *("bytes", "base64", "b64_json", "data", "inline_data", "inlineData", "image_url", "image", "path", "url", "src"),
    *("file_name", "filename", "file", "image_path", "source"),
)

# A cell of figures that is read only when called. Each figure is its bytes, or text: a path or base64.
Deferred = Callable[[], Sequence[bytes | str]]


class MissingColumn(UsageError):
    def __init__(self, message: str, table: Path, column: str) -> None:
        super().__init__(message)
        self.table, self.column = table, column


class Row(NamedTuple):
    place: str  # such as "line 7", for messages
    cells: dict[str, Any]
    fault: str = ""


@dataclass(frozen=True)
class Layout:
    """What the caller expects of a table."""

    required: Sequence[Sequence[str]]  # one name of each group must be a column
    vital_columns: Sequence[str] = ()  # others in which a damaged cell makes its row faulty
    figure_columns: Sequence[str] = ()
    picture_columns: Sequence[str] = ()  # those of them that take a picture which lies anywhere on a sheet's row
    number_columns: Sequence[str] = ()  # where a spreadsheet may have written a decimal comma
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    advice: str = ""  # ends the message about a missing column
    is_lenient: bool = False  # the required columns may be made later, so the likeliest header will do
    headers: dict[str, str] = field(default_factory=dict)  # each column's name as the table spells it; readers fill it
    spool: "Spool" = field(default_factory=lambda: Spool())

    def name(self, header: str) -> str:
        self.headers[name := column_name(header)] = header
        return name

    def fit(self, names: Sequence[str]) -> tuple[int, int]:
        """How likely a row is to be the header."""
        return -len(self.missing(names)), len(set(names) - {""})

    def missing(self, columns: Iterable[str]) -> list[str]:
        present = set(columns)
        return [group[0] for group in self.required if present.isdisjoint(group)]

    def refusal(self, path: Path, columns: Iterable[str]) -> UsageError:
        found = list(filter(None, columns))
        name = self.missing(found)[0]
        near = suggest(name, found)
        hint = near if near.startswith("did") else f"it has {some(found, 12) or 'none'}{self.advice}"
        return MissingColumn(f"{path}: no column '{name}'; {hint}", path, name)


class Spool:
    """Embedded figures wait in a temporary file, so that memory does not grow with them."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def defer(self, figures: Sequence[bytes | str]) -> Deferred:
        places = []
        with self._lock:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            for figure in figures:
                data = figure if isinstance(figure, bytes) else figure.encode(errors="replace")
                places.append((self._file.seek(0, 2), self._file.write(data), isinstance(figure, bytes)))
        return partial(self._read, self._file, places)

    def defer_heavy_cells(self, cells: dict[str, Any], columns: Sequence[str]) -> dict[str, Any]:
        for name in filter(cells.__contains__, columns):
            figures = () if callable(cells[name]) else figures_in(cells[name])
            if any(isinstance(figure, bytes) or len(figure) > _LONGEST_PATH for figure in figures):
                cells[name] = self.defer(figures)
        return cells

    def _read(self, file: IO[bytes], places: list[tuple[int, int, bool]]) -> list[bytes | str]:
        figures: list[bytes | str] = []
        with self._lock:
            for offset, size, is_binary in places:
                file.seek(offset)
                figures.append(file.read(size) if is_binary else file.read(size).decode())
        return figures


@cache
def column_name(header: str) -> str:
    """'Image Caption ' and 'image_caption' are one column."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", header).casefold()).strip("_")


def as_text(value: Any) -> Any:
    """A typed value as its text; lists and mappings keep their shape."""
    if isinstance(value, str | bytes) or callable(value):
        return value
    if isinstance(value, list):
        return [as_text(each) for each in value]
    if isinstance(value, dict):
        return {key: as_text(each) for key, each in value.items()}
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def figures_in(cell: Any) -> Sequence[bytes | str]:
    if isinstance(cell, list):
        return [figure for each in cell for figure in figures_in(each)]
    if isinstance(cell, dict):
        if held := next(filter(None, (figures_in(cell.get(key)) for key in _FIGURE_KEYS)), None):
            return held
        # A mapping of another form is passed on as text, to end as its sample's error.
        return [str(dict.fromkeys(cell, "…"))] if any(cell.values()) else []
    if callable(cell):
        return cell()  # type: ignore[no-any-return]
    if not cell:
        return []
    return [cell if isinstance(cell, bytes) else str(cell)]


def named_rows(
    path: Path, layout: Layout, header: Sequence[str], grid: Iterable[tuple[int, list[Any]]]
) -> Iterator[Row]:
    """The rows below a header, less the blank ones and the header's repetitions."""
    names = [layout.name(str(cell)) for cell in header]
    if repeated := sorted({name for name in names if name and names.count(name) > 1}):
        raise UsageError(f"{path}: the column '{repeated[0]}' appears twice; rename one")
    for number, values in grid:
        if not any(str(value).strip() for value in values) or values == list(header):
            continue
        cells = dict.fromkeys(filter(None, names), "") | {n: v for n, v in zip(names, values, strict=False) if n}
        is_overfull = any(str(value).strip() for value in values[len(names) :])
        fault = "it has more cells than the header; put a value that holds the separator in quotes"
        yield Row(
            f"row {number}", layout.spool.defer_heavy_cells(cells, layout.figure_columns), fault if is_overfull else ""
        )
