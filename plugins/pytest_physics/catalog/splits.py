"""Which tables of a Hub repository, or of a folder laid out as one, make up a split."""

import glob
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from pytest_physics.catalog.spec import SplitFiles
from pytest_physics.catalog.tables import is_table
from pytest_physics.core.errors import UsageError
from pytest_physics.core.text import one_line, suggest

CARD = "README.md"


def choose_layout(layouts: Sequence[SplitFiles], has: Callable[[str], bool]) -> SplitFiles:
    """The first layout whose tables and figures are there, or else whose tables are. `has` takes a pattern.

    Raises FileNotFoundError, with the end of a sentence that says what is missing.
    """
    for pattern in (pattern for layout in layouts for pattern in layout.files):
        if not is_inside(pattern):
            raise UsageError(f"the file {pattern} lies outside the data's folder")
    missing = [[pattern for pattern in layout.files if not has(pattern)] for layout in layouts]
    if all(missing):
        raise FileNotFoundError(", and ".join(f"no {patterns[0]}" for patterns in missing))
    with_tables = [layout for layout, patterns in zip(layouts, missing, strict=True) if not patterns]
    for layout in with_tables:
        folder = layout.images
        if not folder or (is_inside(folder) and has(str(PurePosixPath(glob.escape(folder), "*")))):
            return layout
    return with_tables[0]


def tables_in(folder: Path, config: str | None, split: str | None) -> list[str]:
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if is_table(path.name))
    return split_tables(str(folder), names, folder / CARD if (folder / CARD).is_file() else None, config, split)


def split_tables(
    source: str, names: Iterable[str], card: Path | None, config: str | None, split: str | None
) -> list[str]:
    """`datasets` knows how a dataset card, or else the file names, map splits to files.

    It is shown empty stand-ins for the tables: its own loader would take a table with figures beside it for a
    folder of pictures, and would report each use to a server that is not the Hub.
    """
    from datasets.data_files import get_data_patterns, resolve_pattern, sanitize_patterns

    tables = [name for name in names if is_table(name) and is_inside(name)]
    if not tables:
        raise UsageError(f"{source} holds no CSV, TSV, xlsx, JSON, JSONL or parquet file")
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve()
        for name in tables:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).touch()
        try:
            chosen = _configuration(source, card, config)
            base = (root / _inside(source, chosen.get("data_dir") or ".")).as_posix()
            patterns = sanitize_patterns(chosen["data_files"]) if "data_files" in chosen else get_data_patterns(base)
        except (OSError, ValueError, TypeError, yaml.YAMLError) as error:
            cause = one_line(str(error).replace(str(root), source))
            raise UsageError(f"{source}: cannot tell which files hold its splits: {cause}") from None

        split = split or ("test" if len(patterns) > 1 else next(iter(patterns)))
        if split not in patterns:
            raise UsageError(f"{source} has no split '{split}'; {suggest(split, patterns)}")
        found = []
        for pattern in patterns[split]:
            with suppress(FileNotFoundError):  # it offers several patterns for a split, and most match nothing
                found += sorted(resolve_pattern(_inside(source, pattern), base))
    if not found:
        raise UsageError(f"{source} has no table in its split '{split}'")
    return [Path(file).relative_to(root).as_posix() for file in dict.fromkeys(found)]


def is_inside(name: str) -> bool:
    return not (Path(name).is_absolute() or ".." in Path(name).parts or "://" in name or "::" in name)


def _inside(source: str, pattern: str) -> str:
    if not is_inside(pattern):
        raise UsageError(f"{source}: its card names {one_line(pattern, 80)}, which lies outside it")
    return pattern


def _configuration(source: str, card: Path | None, name: str | None) -> Any:
    from datasets.utils.metadata import MetadataConfigs
    from huggingface_hub import DatasetCard

    text = card.read_text(encoding="utf-8-sig") if card else ""
    configs = MetadataConfigs.from_dataset_card_data(DatasetCard(text).data) if text.startswith("---") else None
    if not configs and name in (None, "default"):
        return {}
    if not (name := name or (configs and configs.get_default_config_name())):
        raise UsageError(f"{source} has several configurations; add 'config:' and {suggest('', configs or ())}")
    if not configs or name not in configs:
        raise UsageError(f"{source} has no configuration '{name}'; {suggest(name, configs or ())}")
    return configs[name]
