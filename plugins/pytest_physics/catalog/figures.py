"""From a cell of the data (paths, base64 or embedded bytes) to figure files."""

import ast
import binascii
import hashlib
import json
import os
import re
import stat
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pytest_physics.catalog.cells import NO_VALUE
from pytest_physics.catalog.generators import GeneratedFigure
from pytest_physics.catalog.hub_figures import HubFigures
from pytest_physics.catalog.tables.rows import figures_in
from pytest_physics.core.errors import SampleError
from pytest_physics.core.text import one_line
from pytest_physics.core.values import Figure, fingerprint

MAX_FILE_BYTES = 100_000_000
_BASE64 = re.compile(r"data:[\w/+.-]*(?:;[\w=-]+)*;base64,|(?=iVBORw0K|/9j/|_9j_|R0lGOD|UklGR|[A-Za-z0-9+/]{300})")
_NEXT_BASE64 = re.compile(r"[;|,]|\s(?=data:|iVBORw0KGgo|/9j/4)")
_URL_SAFE = str.maketrans("-_", "+/")
_PRINTED = re.compile(r"""\[?\s*(?:\{\s*['"]|b['"])""")  # a mapping or bytes, as a CSV file of a data frame has them
_MARKUP = re.compile(r"""!\[[^\]]{0,300}\]\(\s*([^)"]+)[^)]*\)|<img\b[^>]{0,300}?\bsrc=["']([^"']+)[^>]*>?""")
_TAG = re.compile(r"</?(?!img)[a-z]+\b[^<>]{0,300}>")
_LISTED = re.compile(r"""'([^']*)'|"([^"]*)"|([^,\s][^,]*)""")
_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SEPARATOR = re.compile(r"[;|,\n]")
_SUFFIXES = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"GIF8": ".gif", b"RIFF": ".webp"}


class FigureFinder:
    def __init__(self, root: Path, folders: Sequence[Path], extracted: Path, on_hub: HubFigures) -> None:
        """No path may leave `root`. Embedded figures are written to `extracted`, so that each has a path to show."""
        self._folders, self._extracted = [os.path.abspath(folder) for folder in folders], extracted
        self._root, self._on_hub = os.path.abspath(root) + os.sep, on_hub
        self._real_folder: Callable[[str], str] = cache(os.path.realpath)  # it asks the disk about every ancestor
        # In the Hub's cache, each file of a snapshot is a link to a blob beside it.
        snapshots = next((folder for folder in root.absolute().parents if folder.name == "snapshots"), None)
        is_cached = snapshots is not None and snapshots.parent.name.startswith("datasets--")
        self._real_root = os.path.join(os.path.realpath(snapshots.parents[1] if snapshots and is_cached else root), "")

    def find(self, cell: Any, *, draws: bool = True) -> list[Figure]:
        """Unless it `draws`, a generated figure has its digest, but may have no file yet."""
        if isinstance(cell, GeneratedFigure):
            file = self._extracted / f"{cell.digest[:32]}.png"
            if draws and not (os.path.isfile(file) and os.path.getsize(file)):
                self._extract(cell()[0], cell.digest)
            return [Figure(str(file), cell.digest, "generated")]
        figures = []
        for path, name, data in self._contents(cell):
            digest = hashlib.sha256(data).hexdigest()
            figures.append(Figure(path or self._extract(data, digest), digest, name))
            for number, (page_name, page) in enumerate(_later_pages(name, data), 2):
                # Known by its file, so that saved replies outlast a change in how a page is encoded.
                page_digest = fingerprint(digest, number)
                figures.append(Figure(self._extract(page, page_digest), page_digest, page_name, is_later_page=True))
        return figures

    def read(self, cell: Any) -> list[tuple[str, bytes]]:
        return [each for _, name, data in self._contents(cell) for each in ((name, data), *_later_pages(name, data))]

    def paths(self, cell: Any) -> list[str]:
        """The files that a cell names. A fault in it is left for when its sample runs."""
        try:
            return [self._path(part) for part in self._cell_parts(cell) if isinstance(part, str)]
        except SampleError:
            return []

    def count(self, cell: Any) -> int:
        """Raises SampleError."""
        return sum(1 for _ in self._cell_parts(cell))

    def _contents(self, cell: Any) -> Iterator[tuple[str | None, str, bytes]]:
        for part in self._cell_parts(cell):
            yield (None, "embedded in the data", part) if isinstance(part, bytes) else self._file(part)

    def _cell_parts(self, cell: Any) -> Iterator[bytes | str]:
        return (part for each in figures_in(cell) for part in self._parts(each))

    def _parts(self, figure: bytes | str) -> Iterator[bytes | str]:
        if isinstance(figure, bytes):
            yield figure
        elif _PRINTED.match(text := figure.strip()):
            yield from self._cell_parts(_printed_figures(text))
        elif text.startswith(("![", "<")) and _MARKUP.search(text):
            for each in filter(None, _MARKUP.split(text)):  # what stands between the links is read too
                yield from self._parts(_TAG.sub("\n", each).strip(" \t\r\n;|,"))
        elif text.startswith("[") and text.endswith("]"):
            yield from self._cell_parts(["".join(each) for each in _LISTED.findall(text[1:-1])])
        elif start := _BASE64.match(text):
            first, *rest = _NEXT_BASE64.split(text[start.end() :], maxsplit=1)
            try:
                yield binascii.a2b_base64(first.translate(_URL_SAFE) + "==")
            except ValueError:
                raise SampleError("a figure is not valid base64") from None
            for each in rest:
                yield from self._parts(each)
        elif _SEPARATOR.search(text) and not self._folder_of(text):
            yield from self._cell_parts(_SEPARATOR.split(text))
        elif text.lower() not in NO_VALUE:
            yield text

    def _folder_of(self, name: str) -> str | None:
        for folder in self._folders:
            if os.path.exists(path := os.path.join(folder, name)) or os.path.normpath(path) in self._on_hub.names:
                return folder
        return None

    def _path(self, name: str) -> str:
        name = name.replace("\\", "/")
        folder = (self._folder_of(name) if self._folders[1:] else None) or self._folders[0]
        return os.path.normpath(os.path.join(folder, name))

    def _file(self, name: str) -> tuple[str, str, bytes]:
        shown = one_line(name, 100)
        if "://" in name:
            raise SampleError(f"figure {shown}: addresses are not fetched; put the file beside the data")
        if failure := self._on_hub.failure(path := self._path(name)):
            raise SampleError(f"figure {shown} could not be downloaded from the Hub ({failure})")
        try:
            if not self._is_inside(path):
                raise SampleError(f"figure {shown} lies outside the data's folder")
            if not stat.S_ISREG((status := os.stat(path)).st_mode):
                raise SampleError(f"figure {shown} is not a file")
            if not 0 < status.st_size <= MAX_FILE_BYTES:
                raise SampleError(f"figure {shown} is {'larger than 100 MB' if status.st_size else 'empty'}")
            return path, shown, read_figure(path)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise SampleError(f"figure {shown}: {cause} (in {self._folders[0]})") from None

    def _is_inside(self, path: str) -> bool:
        if not path.startswith(self._root):
            return False
        real = os.path.realpath(path) if os.path.islink(path) else self._real_folder(os.path.dirname(path))
        return (real + os.sep).startswith(self._real_root)

    def _extract(self, data: bytes, digest: str) -> str:
        suffix = next((suffix for magic, suffix in _SUFFIXES.items() if data.startswith(magic)), "")
        path = self._extracted / (digest[:32] + suffix)
        try:
            if not path.exists() or path.stat().st_size != len(data):
                self._extracted.mkdir(parents=True, exist_ok=True)
                draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
                draft.write_bytes(data)
                draft.replace(path)
        except OSError as error:
            raise SampleError(f"cannot write a figure to {self._extracted}: {error.strerror}") from None
        return str(path)


def _printed_figures(text: str) -> Sequence[bytes | str]:
    for read in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            figures = figures_in(read(text))
            if not any(isinstance(each, str) and _PRINTED.match(each) for each in figures):
                return figures
    raise SampleError(f"a figure's cell is in no form that we read: {one_line(text, 100)}")


def _later_pages(name: str, data: bytes) -> list[tuple[str, bytes]]:
    if not data.startswith(_TIFF):
        return []
    from pytest_physics.catalog.images import later_pages

    return [(f"{name}, page {number}", page) for number, page in enumerate(later_pages(name, data), 2)]


def read_figure(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()
