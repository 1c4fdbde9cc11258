"""One split of one benchmark, read from wherever its data lies."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

from pytest_physics.catalog import hub
from pytest_physics.catalog.adapters import ADAPTERS
from pytest_physics.catalog.columns import SOURCE_FILE, ColumnMap
from pytest_physics.catalog.generators import generate
from pytest_physics.catalog.hub_figures import HubFigures
from pytest_physics.catalog.row_hook import RowHook, changed_row
from pytest_physics.catalog.samples import read_problems
from pytest_physics.catalog.spec import Spec, Split, SplitFiles
from pytest_physics.catalog.splits import choose_layout, is_inside, tables_in
from pytest_physics.catalog.tables import is_table, read_table
from pytest_physics.catalog.tables.json_rows import record_row
from pytest_physics.catalog.tables.rows import Layout, Row, column_name
from pytest_physics.core.errors import UsageError
from pytest_physics.core.text import suggest
from pytest_physics.core.values import Json, Sample


@dataclass(frozen=True)
class Dataset:
    spec: Spec
    file: Path
    split_name: str
    split: SplitFiles  # its own files, or its fallback's
    root: Path
    tables: list[str]  # the files that were read, from the root
    figure_folders: dict[str, tuple[Path, ...]]  # for each sample's key, where its figures are looked for
    hub_figures: HubFigures
    hub_revision: str
    revision: str
    generator_version: int | None  # None, like `seed`, unless a generator made the rows
    seed: int | None
    columns: frozenset[str]
    column_map: ColumnMap
    taken: dict[str, tuple[str, ...]]  # as in `Problems`
    left_out: frozenset[tuple[str, str]]  # as in `Problems`
    notes_of_files: frozenset[str]  # the columns that a first row gives to all the rows of its file
    samples: list[Sample]


def choose_split(spec: Spec, asked: str) -> tuple[str, Split]:
    name = asked or spec.split or next(iter(spec.splits), "")
    if not spec.splits:
        return name, Split()
    for known, split in spec.splits.items():
        if name in (known, *split.aliases):
            return known, split
    raise UsageError(f"{spec.name} has no split '{name}'; {suggest(name, spec.splits)}")


def load_dataset(
    spec: Spec,
    file: Path,
    *,
    split: str,
    local: Path | None,
    extras: Sequence[str],
    pinned: str | None,
    row_hook: RowHook | None,
    seed: int,
) -> Dataset:
    """`extras` are further files to download where the Hub has them; `pinned` is a Hub revision already chosen."""
    split_name, declared = choose_split(spec, split)
    version, records = generate(spec.generator, seed) if spec.generator and not local else (None, spec.problems)
    is_inline, path = records is not None and not local, local or Path(spec.data or "")
    if is_inline:
        layout, copy = _layouts(spec, declared)[0], hub.Copy(file.parent, [])
    elif not local and not path.is_absolute():
        wanted = hub.Wanted(spec.data or "", spec.revision, spec.config, split_name or None)
        layout, copy = hub.fetch(wanted, _layouts(spec, declared), extras, pinned)
    elif path.is_file():
        layout, copy = _from_file(spec, declared, path)
    elif path.is_dir():
        layout, copy = _from_folder(spec, split_name, declared, path)
    else:
        raise _no_such_path(path, f"--data={spec.name}" if local else f"{file}: 'data'")

    adapter, column_map, tables = ADAPTERS[layout.adapter or spec.adapter], ColumnMap(spec, str(file)), _tables(copy)
    expected = replace(column_map.layout(adapter.needs), is_lenient=bool(row_hook))
    rows, notes_of_files = list[tuple[str, Row | None]](), set[str]()
    for table in [file] if is_inline else tables:
        inline = (record_row(f"problem {n}", each, expected) for n, each in enumerate(records or (), 1))
        found = list(inline if is_inline else read_table(table, expected))
        if row_hook:
            found = [changed_row(row_hook, spec.name, row, expected) for row in found]
        _require_columns(table, expected, found)
        source, notes = table.relative_to(copy.root).as_posix(), _notes_of_file(found, column_map)
        notes_of_files |= notes.keys()
        if notes:
            rows.append((source, None))
        shared = {SOURCE_FILE: source} | notes
        rows += [(source, row._replace(cells=shared | row.cells)) for row in (found[1:] if notes else found)]
    problems = read_problems(spec, column_map, adapter, rows)
    samples = problems.samples

    images = layout.images or ""
    if images and not spec.published and not (is_inside(images) and (copy.figures or (copy.root / images).is_dir())):
        raise UsageError(f"{file}: 'images' must name a folder inside the data's folder, {copy.root}")
    # Without a folder of their own, figures are named from their table or from the root.
    folders = {
        source: (copy.root / images,) if images else ((copy.root / source).parent, copy.root)
        for source in set(problems.sources.values())
    }

    columns = frozenset(name for sample in samples for name in sample.row)
    for name in map(column_name, spec.breakdowns):
        if name not in columns and not spec.published:
            raise UsageError(f"{file}: 'breakdowns': no column '{name}'; {suggest(name, sorted(columns))}")
    text = hashlib.sha256()
    for sample in samples:
        text.update(f"{sample.key}\0{sample.question}\0{sample.gold}\0".encode(errors="replace"))
    origin = f"v{version}-seed{seed}" if version else "local"
    return Dataset(
        spec=spec,
        file=file,
        split_name=split_name,
        split=layout,
        root=copy.root,
        tables=[table.relative_to(copy.root).as_posix() for table in tables],
        figure_folders={key: folders[source] for key, source in problems.sources.items()},
        hub_figures=HubFigures(spec.data or "", copy),
        hub_revision=copy.revision,
        revision=copy.revision or f"{origin}-{text.hexdigest()[:12]}",
        generator_version=version,
        seed=seed if version else None,
        columns=columns,
        column_map=column_map,
        taken=problems.taken,
        left_out=problems.left_out,
        notes_of_files=frozenset(notes_of_files),
        samples=samples,
    )


def _layouts(spec: Spec, split: Split) -> list[SplitFiles]:
    """The split's own files, then its fallback's, each with its figures' folder."""
    layouts = [split, split.fallback] if split.fallback else [split]
    return [each.model_copy(update={"images": spec.images}) if each.images is None else each for each in layouts]


def _from_file(spec: Spec, split: Split, table: Path) -> tuple[SplitFiles, hub.Copy]:
    """A release's own table may be named directly, with its figures' folder beside it."""
    layouts = _layouts(spec, split)
    named = (each for each in layouts if any(fnmatch(table.name, Path(pattern).name) for pattern in each.files))
    layout = next(named, layouts[0])
    if split.images and layout.images:
        folder = Path(layout.images).name
        layout = layout.model_copy(update={"images": folder if (table.parent / folder).is_dir() else ""})
    return layout, hub.Copy(table.parent, [table.name])


def _from_folder(spec: Spec, name: str, split: Split, folder: Path) -> tuple[SplitFiles, hub.Copy]:
    try:
        layout = choose_layout(_layouts(spec, split), lambda pattern: any(_matches(folder, pattern)))
    except FileNotFoundError as missing:
        raise UsageError(f"{folder} has {missing}") from None
    return layout, hub.Copy(folder, layout.files or tables_in(folder, spec.config, name or None))


def _no_such_path(path: Path, origin: str) -> UsageError:
    near = [each.name for each in path.parent.glob("*") if is_table(each.name) or each.is_dir()]
    hint = f"; {hint}" if (hint := suggest(path.name, near)).startswith("did") else ""
    return UsageError(f"{origin}: no such file or folder as {path}{hint}")


def _matches(root: Path, pattern: str) -> Iterable[Path]:
    return [root / pattern] if (root / pattern).is_file() else root.glob(pattern)


def _tables(copy: hub.Copy) -> list[Path]:
    tables = []
    for pattern in copy.files:
        if not (paths := sorted(_matches(copy.root, pattern))):
            raise UsageError(f"{copy.root} has no {pattern}")
        tables += paths
    return tables


def _notes_of_file(rows: list[Row], column_map: ColumnMap) -> Json:
    """The cells of a first row that shares no column with the others and is no problem, such as an exam's constants."""
    first = rows[0]
    if first.fault or not rows[1:] or any(name in first.cells for name in column_map.sources["answer"]):
        return {}
    return first.cells if all(first.cells.keys().isdisjoint(row.cells) for row in rows[1:]) else {}


def _require_columns(path: Path, layout: Layout, rows: list[Row]) -> None:
    if not rows:
        raise UsageError(f"{path} holds no problems")
    columns = dict.fromkeys(name for row in rows for name in row.cells)
    if not columns or (layout.missing(columns) and all(row.fault for row in rows)):
        raise UsageError(f"{path}, {rows[0].place}: {rows[0].fault or 'it is empty'}")
    if layout.missing(columns):
        raise layout.refusal(path, columns)
