"""Parquet: the text columns at once, and a figure column only as far as a running sample needs it."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pytest_physics.catalog.tables.rows import Deferred, Layout, Row, Spool, as_text, figures_in
from pytest_physics.core.errors import SampleError, UsageError
from pytest_physics.core.text import one_line


def read(path: Path, layout: Layout) -> Iterator[Row]:
    try:
        with _open(path) as file:
            names = {each.name: layout.name(each.name) for each in file.schema_arrow}
            binary = {each.name for each in file.schema_arrow if "binary" in str(each.type)}
            figures = [name for name in names if names[name] in layout.figure_columns or name in binary]
            text = [name for name in names if name not in figures]
            number, lock = 0, threading.Lock()
            for group in range(file.num_row_groups):
                columns = {names[name]: _FigureColumn(path, group, name, layout.spool, lock) for name in figures}
                for index, record in enumerate(file.read_row_group(group, text, use_threads=False).to_pylist()):
                    cells = {names[name]: as_text(value) for name, value in record.items()}
                    cells |= {name: partial(column.read, index) for name, column in columns.items()}
                    yield Row(f"row {(number := number + 1)}", cells)
    except pa.ArrowException as error:
        raise UsageError(f"{path}: not a readable parquet file: {one_line(str(error))}") from None


def _open(path: Path) -> Any:
    return pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)


class _FigureColumn:
    """Parquet can only be read forwards, so the rows passed on the way wait in the spool."""

    def __init__(self, path: Path, group: int, name: str, spool: Spool, lock: threading.Lock) -> None:
        self._path, self._group, self._name, self._spool, self._lock = path, group, name, spool, lock
        self._rows: list[Deferred] = []

    def read(self, index: int) -> Sequence[bytes | str]:
        # One row group at a time, and each to its end: a reader left open would keep its pages in memory.
        with self._lock:
            if not self._rows:
                try:
                    self._rows = list(self._spooled())
                except (pa.ArrowException, OSError) as error:
                    raise SampleError(f"cannot read the figures in {self._path.name}: {error}") from None
        return self._rows[index]()

    def _spooled(self) -> Iterator[Deferred]:
        with _open(self._path) as file:
            for batch in file.iter_batches(4, row_groups=[self._group], columns=[self._name], use_threads=False):
                for cell in batch.column(0).to_pylist():
                    yield self._spool.defer(figures_in(cell))
