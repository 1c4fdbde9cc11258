"""From a table's rows to samples: ids, subsets, languages and breakdown values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from pytest_physics.catalog.adapters import Adapter
from pytest_physics.catalog.answer_key import AnswerKey
from pytest_physics.catalog.cells import cell_text, cell_values, is_blank
from pytest_physics.catalog.columns import ColumnMap
from pytest_physics.catalog.spec import Spec
from pytest_physics.catalog.tables.rows import Row, column_name
from pytest_physics.core.errors import SampleError
from pytest_physics.core.text import printable
from pytest_physics.core.values import Json, Sample

NO_SUBSET, OTHER, UNKNOWN = "all", "other", "unknown"
_LANGUAGES = {"english": "en", "chinese": "cn", "zh": "cn", "zh_cn": "cn", "中文": "cn"}
_SIG_FIGS = re.compile(r"([1-9]\d?)(\.0*)?")


@dataclass(frozen=True)
class Problems:
    samples: list[Sample]
    sources: dict[str, str]  # the table of each sample, by its key
    taken: dict[str, tuple[str, ...]]  # the columns that give units and options, if any do
    # The ids, each with a language or none, that name only rows which `where` drops.
    left_out: frozenset[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class _Entry:
    source: str
    position: int
    row: Row  # with a cell for each part
    own: Json  # the same, but where the table has a column of a part's name, that column


def language_code(name: str) -> str:
    return _LANGUAGES.get(column_name(name), name.strip().lower())


def read_problems(spec: Spec, columns: ColumnMap, adapter: Adapter, rows: Sequence[tuple[str, Row | None]]) -> Problems:
    """Each row comes with its table; None stands for one that is no problem, but counts in the others' positions.

    A faulty row becomes a sample too, so that none is dropped. Ids are given before `where` applies, so that it
    changes none.
    """
    names, entries = set[str](), []
    for position, (source, row) in enumerate(rows, 1):
        if row:
            adapted = _adapted(row, adapter)
            mapped = _mapped(adapted, columns)
            names.update(adapted.cells)
            entries.append(_Entry(source, position, mapped, mapped.cells | adapted.cells if spec.where else {}))
    columns.require_columns(names)
    samples = list(_samples(spec, entries))
    # Nothing says whether a row that cannot be read meets the conditions.
    readable = [entry for entry in entries if not entry.row.fault]
    meets = dict(zip((each.position for each in readable), columns.kept([each.own for each in readable]), strict=True))
    kept = [pair for pair in zip(entries, samples, strict=True) if meets.get(pair[0].position, True)]
    left_out = _names(samples) - _names(sample for _, sample in kept) if spec.where else frozenset()

    key, samples = AnswerKey(columns, names, [sample for _, sample in kept], samples), []
    for entry, sample in kept:
        try:
            samples.append(sample if sample.fault else key.completed(sample))
        except ValueError as error:
            samples.append(replace(sample, fault=f"{entry.source}, {entry.row.place}: {error}"))
    sources = {sample.key: entry.source for entry, sample in kept}
    return Problems(_with_group_sizes(samples), sources, key.taken, left_out)


def _names(samples: Iterable[Sample]) -> frozenset[tuple[str, str]]:
    return frozenset(name for each in samples for name in product((each.id, each.key), ("", each.language)))


def _adapted(row: Row, adapter: Adapter) -> Row:
    try:
        return row if row.fault else row._replace(cells=row.cells | adapter.adapt(row.cells))
    except ValueError as error:
        return row._replace(fault=str(error))


def _mapped(row: Row, columns: ColumnMap) -> Row:
    cells, fault = dict(row.cells), row.fault
    for role in columns.sources:
        try:
            cells[role] = columns.cell(role, row.cells)
        except SampleError as error:
            cells[role], fault = "", fault or str(error)
    return Row(row.place, cells, fault)


def _samples(spec: Spec, entries: Sequence[_Entry]) -> Iterator[Sample]:
    subsets = {column_name(value): name for name, values in spec.subsets.items() for value in (name, *values)}
    topics = {column_name(value): name for name, values in spec.topics.items() for value in values}
    seen = Counter[str]()
    # A row without an id is numbered, but must not take the number that another has for its id.
    unnamed = "row-" if any(entry.row.cells["id"] for entry in entries) else ""
    for entry in entries:
        place, cells, fault = entry.row
        language = cells["language"] = language_code(cell_text(cells["language"]))
        suffix = f"-{language}" if spec.paired_languages and language else ""

        given = id_ = _in_node_id(cell_text(cells["id"])) or f"{unnamed}{entry.position}"
        while seen[id_ + suffix]:
            seen[given + suffix] += 1
            id_ = f"{given}.{seen[given + suffix]}"
        seen[id_ + suffix] += 1

        sig_figs = cells["sig_figs"] and _SIG_FIGS.fullmatch(cell_text(cells["sig_figs"]))
        cells["sig_figs"] = int(sig_figs[1]) if sig_figs else ""
        if not spec.published:
            cells["question"] = cell_text(cells["question"]).replace("\r\n", "\n")
        yield Sample(
            benchmark=spec.name,
            subset=_subset(cell_values(cells["subset"]), subsets, topics),
            id=id_,
            key=id_ + suffix,
            question=cell_text(cells["question"]),
            gold="" if is_blank(cells["answer"]) else cell_text(cells["answer"]),
            solution=cell_text(cells["solution"]),
            language=language,
            choices=spec.choices,
            sig_figs=cells["sig_figs"] or None,
            fields={name: cell_values(cells.get(name)) or [UNKNOWN] for name in map(column_name, spec.breakdowns)},
            row=cells,
            fault=fault and f"{entry.source}, {place}: {fault}",
            group=" ".join(cell_text(cells["group"]).split()) if spec.columns.group else "",
            cluster=" ".join(cell_text(cells["cluster"]).split()) if spec.columns.cluster else "",
        )


def _subset(values: list[str], subsets: dict[str, str], topics: dict[str, str]) -> str:
    names = [column_name(value) for value in values]
    if not subsets:
        return next(filter(None, names), NO_SUBSET)
    return next((table[name] for table in (subsets, topics) for name in names if name in table), OTHER)


def _with_group_sizes(samples: list[Sample]) -> list[Sample]:
    """A problem in two languages counts once."""
    sizes = Counter(group for group, _ in {(sample.group, sample.id) for sample in samples})
    return [replace(sample, group_size=sizes[sample.group]) if sample.group else sample for sample in samples]


def _in_node_id(text: str) -> str:
    return printable(" ".join(text.split())).replace("::", ":")
