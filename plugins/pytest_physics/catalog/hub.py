"""A local copy of a benchmark's tables from the Hugging Face Hub. Its figure files are left to `hub_figures`."""

import fnmatch
import glob
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

from pytest_physics.catalog.spec import SplitFiles
from pytest_physics.catalog.splits import CARD, choose_layout, split_tables
from pytest_physics.core.errors import UsageError
from pytest_physics.core.text import one_line, some
from pytest_physics.core.values import fingerprint

ANSWER_WITHIN, LIST_WITHIN = 8.0, 60.0  # seconds
_FIGURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff")

Answer = TypeVar("Answer")


class Unavailable(UsageError):
    """The data cannot be had, which only a benchmark of the default suite may survive."""


class HubFailure(Exception):
    """A call to the Hub failed. The message is the cause, in a few words."""


@dataclass(frozen=True)
class Copy:
    root: Path
    files: list[str]  # the tables, as patterns under the root
    revision: str = ""
    extras: Sequence[str] = ()  # the further files that were asked for
    figures: Sequence[str] = ()  # the files on the Hub that a row may name, downloaded or not


@dataclass(frozen=True)
class Wanted:
    """A split of a dataset. Earlier downloads are found by a hash that includes these fields."""

    repo: str
    revision: str | None
    config: str | None
    split: str | None


def fetch(
    wanted: Wanted, layouts: Sequence[SplitFiles], extras: Sequence[str], pinned: str | None
) -> tuple[SplitFiles, Copy]:
    """The best layout that the newest revision has; or, without the Hub, the last one that was downloaded whole."""
    repo, asked = wanted.repo, pinned or wanted.revision
    notes = [_note_path(wanted, layouts[: place + 1]) for place in range(len(layouts))]
    saved = ((layout, copy) for layout, note in zip(layouts, notes, strict=True) if (copy := _read_note(note)))
    last = next(saved, None)
    current = last[1].revision if last and set(extras) <= set(last[1].extras) else None
    if last and current and current == asked:
        return last
    revision = ""
    try:
        with calling_hub():
            if (revision := commit_of(repo, asked)) == current and last:
                return last
            layout, copy = _download(wanted, layouts, extras, revision)
            _write_note(notes[place := layouts.index(layout)], copy)
            for outdated in notes[:place]:
                outdated.unlink(missing_ok=True)
    except HubFailure as failure:
        if last and not revision:
            return last
        raise Unavailable(f"cannot get {repo} from the Hub ({failure})") from None
    return layout, copy


def commit_of(repo: str, revision: str | None) -> str:
    from huggingface_hub import HfApi
    from huggingface_hub.errors import RevisionNotFoundError

    try:
        return _within(ANSWER_WITHIN, partial(HfApi().dataset_info, repo, revision=revision)).sha or ""
    except RevisionNotFoundError:
        raise HubFailure(f"it has no revision '{revision}'") from None


@contextmanager
def calling_hub() -> Iterator[None]:
    """Surrounds calls to huggingface_hub, and raises HubFailure for whatever they raise."""
    # Desktops write socks:// for SOCKS 5. The library's client refuses that spelling, even where NO_PROXY exempts
    # the Hub, and reads the variables again whenever it reconnects.
    proxies = {name: url for name, url in os.environ.items() if name.lower().endswith("_proxy")}
    respelled = {name: url for name, url in proxies.items() if url.lower().startswith("socks://")}
    os.environ.update({name: f"socks5://{url.partition('://')[2]}" for name, url in respelled.items()})
    try:
        yield
    except (UsageError, HubFailure):
        raise
    except Exception as error:  # it lets through the errors of its HTTP library, which differs by version
        raise HubFailure(cause_of(error)) from None
    finally:
        os.environ.update(respelled)


def cause_of(error: Exception) -> str:
    from huggingface_hub.errors import LocalEntryNotFoundError, OfflineModeIsEnabled, RepositoryNotFoundError

    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set"
    if isinstance(error, RepositoryNotFoundError):
        return "there is no such dataset, or it is private or gated and HF_TOKEN does not open it"
    if isinstance(error, LocalEntryNotFoundError) and isinstance(error.__cause__, Exception):
        error = error.__cause__  # its own text is only advice
    first_line = str(error).strip().split("\n")[0].split("(Request ID")[0]
    return one_line(first_line or type(error).__name__, 120).rstrip(".")


def _within(seconds: float, call: Callable[[], Answer]) -> Answer:
    """On a thread that can be left behind: a request's timeout covers no name look-up, and restarts at each address."""
    answer = Future[Answer]()

    def ask() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    try:
        return answer.result(seconds)
    except TimeoutError:
        raise TimeoutError(f"no answer in {seconds:g} s") from None


def _download(
    wanted: Wanted, layouts: Sequence[SplitFiles], extras: Sequence[str], revision: str
) -> tuple[SplitFiles, Copy]:
    from huggingface_hub import HfApi, hf_hub_download, snapshot_download

    repo = wanted.repo
    # The download lists the files too, but would wait for ever.
    names = _within(LIST_WITHIN, partial(HfApi().list_repo_files, repo, repo_type="dataset", revision=revision))
    try:
        layout = choose_layout(layouts, lambda pattern: bool(fnmatch.filter(names, pattern)))
    except FileNotFoundError as missing:
        raise Unavailable(f"{repo} on the Hub has {missing}") from None
    patterns = files = list(layout.files)
    if not files:
        card = hf_hub_download(repo, CARD, repo_type="dataset", revision=revision) if CARD in names else None
        files = split_tables(repo, names, Path(card) if card else None, wanted.config, wanted.split)
        patterns = list(map(glob.escape, files))
    print(f"downloading {repo} from the Hub: {some(files, 2)}", file=sys.stderr)
    root = snapshot_download(repo, repo_type="dataset", revision=revision, allow_patterns=[*patterns, *extras])
    return layout, Copy(Path(root), files, revision, extras, _figure_files(files, layout.images, names))


def _figure_files(tables: Sequence[str], images: str | None, names: Sequence[str]) -> list[str]:
    if images:
        return [name for name in names if PurePosixPath(name).is_relative_to(images)]
    pictures = [name for name in names if name.lower().endswith(_FIGURE_SUFFIXES)]
    if all(table.endswith(".parquet") for table in tables):
        # Parquet mostly holds its own figures, and looking for paths among those means reading them all.
        folders = {PurePosixPath(table).parent for table in tables}
        return [name for name in pictures if folders.intersection(PurePosixPath(name).parents)]
    return pictures


def _note_path(wanted: Wanted, layouts: Sequence[SplitFiles]) -> Path:
    """Where a download of the last of these layouts is noted, made because the Hub lacked the others."""
    from huggingface_hub import constants

    described = (vars(wanted) | {"files": each.files, "images": each.images or ""} for each in layouts)
    key = fingerprint(constants.ENDPOINT, *described)[:24]
    return Path(constants.HF_ASSETS_CACHE) / "pytest-physics" / f"{key}.json"


def _read_note(note: Path) -> Copy | None:
    with suppress(OSError, ValueError, TypeError):
        root, *rest = json.loads(note.read_bytes())  # a note that lists no figures had them all downloaded
        copy = Copy(Path(root), *rest)
        if all((copy.root / name).exists() or any(copy.root.glob(name)) for name in copy.files):
            return copy
    return None


def _write_note(note: Path, copy: Copy) -> None:
    note.parent.mkdir(parents=True, exist_ok=True)
    draft = note.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps([str(copy.root), copy.files, copy.revision, copy.extras, copy.figures]))
    draft.replace(note)
