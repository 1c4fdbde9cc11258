"""What in a benchmark's data would make a wrong score without making an error. Runs and `check` both warn of it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pytest_physics.catalog.answer_key import reads_as_unit
from pytest_physics.catalog.benchmark import Benchmark
from pytest_physics.catalog.cells import is_blank
from pytest_physics.catalog.columns import SOURCE_FILE, USUAL_NAMES
from pytest_physics.catalog.contents import holds_options, holds_pictures, holds_units, is_picture
from pytest_physics.catalog.dataset import Dataset
from pytest_physics.catalog.options import gold_letters, option_columns, shows_options
from pytest_physics.catalog.tables.rows import column_name
from pytest_physics.core.errors import SampleError
from pytest_physics.core.grouping import grouped
from pytest_physics.core.templates import Prompt
from pytest_physics.core.text import plural, some
from pytest_physics.core.values import Sample
from pytest_physics.grading.golds import is_fragment

_CONTEXT_NAMES = ("context", "passage", "preamble")
_PICTURE_MARK = re.compile(
    r"!\[[^\]]{0,300}\]\([^)]{0,300}|<img\b[^>]{0,300}|<image[ _]?\d*>|\[figure ?\d+\]|\\includegraphics[^}]{0,300}"
)
_PRINTED_MAPPING = re.compile(r"\[?\{'[\w -]+': ")


def run_notes(benchmarks: Iterable[Benchmark]) -> list[str]:
    """What holds for several variants of a benchmark is said once, here and in `run_warnings`."""
    notes = (f"{each.spec.name}: {note}." for each in benchmarks for note in columns_taken_by_name(each))
    return list(dict.fromkeys(notes))


def run_warnings(benchmarks: Mapping[str, Benchmark], selected: Iterable[Sample]) -> list[str]:
    warnings = (
        f"Warning: {benchmarks[name].spec.name}: {caution}."
        for name, samples in grouped(selected, lambda sample: sample.benchmark).items()
        for caution in cautions(benchmarks[name], samples)
    )
    return list(dict.fromkeys(warnings))


def columns_taken_by_name(benchmark: Benchmark) -> Iterator[str]:
    data = benchmark.data
    if "unit" in data.taken and "unit" not in data.column_map.mapped:
        yield f"the golds' units are read from {_named(data.taken['unit'])}; {_to_undo('unit', data)}"
    if benchmark.adds_options and "options" not in data.column_map.mapped:
        yield f"the prompt lists the options in {_named(data.taken['options'])}; {_to_undo('options', data)}"


def cautions(benchmark: Benchmark, samples: Sequence[Sample]) -> Iterator[str]:
    yield from benchmark.data.column_map.unmatched
    yield from _unused_columns(benchmark)
    asked = [sample for sample in samples if not sample.fault and (sample.gold or sample.solution)]
    mapped, switched_off = benchmark.data.column_map.mapped, benchmark.data.column_map.switched_off
    found = {
        "an option's letter for a gold, but no options in the prompt": _letters_without_options(benchmark, asked),
        "a gold that is a fragment of something longer": [s for s in asked if is_fragment(s.parts or s.gold)],
        "a unit that the rules cannot read, and do not use": [s for s in asked if _has_unreadable_unit(s)],
        "a mapping, such as a chat message, for a question or a gold; pick its text with a template": [
            s for s in asked if _PRINTED_MAPPING.match(s.question) or _PRINTED_MAPPING.match(s.gold)
        ],
        "a picture in the question or the options, but no figure for it": [
            s for s in asked if "image" not in switched_off and _lacks_figures(benchmark, s)
        ],
        "no figure, but a picture beside its JSON file; name that under 'image'": _pictures_beside(benchmark, asked),
        "no points, and so no part in the exam score": [s for s in asked if "points" in mapped and not s.points],
    }
    for what, cases in found.items():
        if cases:
            yield f"{plural(len(cases), 'problem has', 'problems have')} {what}: {some(each.key for each in cases)}"


def _unused_columns(benchmark: Benchmark) -> Iterator[str]:
    data, rows = benchmark.data, [sample.row for sample in benchmark.data.samples]
    columns, in_prompts = data.column_map, _prompt_columns(data)
    unused = [name for name in sorted(data.columns - _used_columns(data)) if name not in columns.sources]
    unseen = [name for name in unused if name not in in_prompts]
    found = {"image": [name for name in unused if holds_pictures(name, rows)] + _passed_over_figures(data)}
    if "unit" not in data.taken.keys() | columns.switched_off:
        found["unit"] = [name for name in unused if holds_units(name, rows)]
    if "options" not in data.taken.keys() | columns.switched_off:
        lettered = option_columns(unseen) if {"a", "b", "c", "d"} <= set(unseen) else ()
        found["options"] = [name for name in unseen if holds_options(name, rows)] or list(lettered)
    effects = {
        "image": "pictures that are not sent",
        "unit": "units that are not graded",
        "options": "options that are not sent",
    }
    for role, names in found.items():
        if names:
            # Mapping a part replaces the columns that it has now.
            wanted = [*(_figure_columns(data) if role == "image" else ()), *names]
            listed = ", ".join(dict.fromkeys(wanted))
            yield (
                f"{_named(names)} {'hold' if names[1:] else 'holds'} {effects[role]}; in the YAML file, "
                f"add 'columns: {{{role}: {f'[{listed}]' if wanted[1:] else listed}}}' "
                f"or 'ignore: [{', '.join(names)}]'"
            )
    for name in unseen:
        if name in _CONTEXT_NAMES and not all(is_blank(row.get(name)) for row in rows):
            yield (
                f"the column '{name}' may hold a part of the problem that is not sent; in the YAML file, "
                f"add \"columns: {{question: '{{{{ {name} }}}} {{{{ question }}}}'}}\" or 'ignore: [{name}]'"
            )
    if notes := [name for name in unseen if name in data.notes_of_files]:
        yield f"a first row gives {_named(notes)} for its whole file; to send it, put {{{{ {notes[0]} }}}} in 'prompt'"


def _used_columns(data: Dataset) -> set[str]:
    columns, spec = data.column_map, data.spec
    groups = [*columns.sources.values(), *data.taken.values(), map(column_name, (*spec.breakdowns, *spec.where))]
    groups += [USUAL_NAMES.get(role, ()) for role in columns.switched_off]
    return {SOURCE_FILE, *columns.ignored, *(name for group in groups for name in group)}


def _prompt_columns(data: Dataset) -> set[str]:
    spec = data.spec
    sources = [spec.prompt, spec.system, data.split.prompt]
    sources += [source for variant in spec.variants.values() for source in (variant.prompt, variant.system)]
    return {name for source in sources if source for name in Prompt(source, str(data.file)).variables}


def _figure_columns(data: Dataset) -> list[str]:
    """Those whose figures are sent."""
    if "image" in data.column_map.mapped:
        return list(data.column_map.mapped["image"])
    rows = [sample.row for sample in data.samples if not is_blank(sample.row["image"])]
    # Every row has an `image`, filled from the first of these columns that is.
    others = [name for name in data.column_map.sources["image"] if name != "image"]
    used = (next((name for name in others if row.get(name) == row["image"]), "image") for row in rows)
    return list(dict.fromkeys(used))


def _passed_over_figures(data: Dataset) -> list[str]:
    """Of several columns with a figure's usual names, only the first that is filled is read."""
    if "image" in data.column_map.mapped:
        return []
    # A path beside a figure mostly says where that figure came from.
    names = [name for name in data.column_map.sources["image"] if name in data.columns and "_" not in name]
    rows = [sample.row for sample in data.samples]
    return [name for name in names if holds_pictures(name, [row for row in rows if row.get(name) != row["image"]])]


def _letters_without_options(benchmark: Benchmark, samples: Sequence[Sample]) -> list[Sample]:
    """A lone letter may also be a symbol, or a label in a figure, so most of the golds must be letters."""
    lettered = [s for s in samples if not s.options and re.fullmatch("[A-J]+", gold_letters(s.gold)) and _is_upper(s)]
    if not benchmark.spec.choices and "options" not in benchmark.data.taken and 2 * len(lettered) <= len(samples):
        return []
    return [sample for sample in lettered if not _shows_options(benchmark, sample)]


def _is_upper(sample: Sample) -> bool:
    return bool(sample.choices) or gold_letters(sample.gold)[0] in sample.gold


def _shows_options(benchmark: Benchmark, sample: Sample) -> bool:
    try:
        return shows_options(sample.question) or shows_options("\n".join(benchmark.texts(sample)))
    except SampleError:  # reported as its sample's error
        return True


def _has_unreadable_unit(sample: Sample) -> bool:
    return not all(map(reads_as_unit, filter(None, [sample.unit] if isinstance(sample.unit, str) else sample.unit)))


def _lacks_figures(benchmark: Benchmark, sample: Sample) -> bool:
    marks = set(_PICTURE_MARK.findall(sample.question))
    for option in sample.options.values():
        marks.update(_PICTURE_MARK.findall(option) or ([option] if is_picture(option) else ()))
    if len(marks) < 2:
        return bool(marks) and is_blank(sample.row["image"])
    try:
        return benchmark.figure_count(sample) < len(marks)
    except SampleError:  # reported as its sample's error
        return False


def _pictures_beside(benchmark: Benchmark, samples: Sequence[Sample]) -> list[Sample]:
    """Where each problem has a folder to itself, no cell need name its figure."""
    data = benchmark.data
    if "image" in data.column_map.switched_off:
        return []
    sizes = Counter(folders[0] for folders in data.figure_folders.values())
    return [
        sample
        for sample in samples
        if sizes[folder := data.figure_folders[sample.key][0]] == 1
        and str(sample.row.get(SOURCE_FILE)).endswith(".json")
        and is_blank(sample.row["image"])
        and not sample.row["solution_image"]
        and any(is_picture(path.name) for path in folder.glob("*"))
    ]


def _named(names: Sequence[str]) -> str:
    return f"the {'columns' if names[1:] else 'column'} {some(map(repr, names), 10)}"


def _to_undo(role: str, data: Dataset) -> str:
    return f"'columns: {{{role}: null}}' in {data.file.name} turns that off"
