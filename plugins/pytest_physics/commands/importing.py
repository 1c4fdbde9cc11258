"""`pytest-physics import`."""

import shlex
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from pytest_physics.authoring.importing.folder import ImportFolder
from pytest_physics.authoring.importing.records import Record
from pytest_physics.config.settings import Settings
from pytest_physics.core.errors import UsageError
from pytest_physics.core.text import money, one_line, plural, printable, some
from pytest_physics.core.values import Result, Sample
from pytest_physics.scoring.gates import Status
from pytest_physics.scoring.run import load_results


def import_sheets(settings: Settings, given: Namespace) -> int:
    _check_options(settings, given)
    from pytest_physics.authoring.importing import review, steps
    from pytest_physics.authoring.importing.reading import read_sheets
    from pytest_physics.authoring.importing.sheets import SheetReader

    folder = ImportFolder(given.out)
    against, results = _samples_of(settings, given.against, folder), _results_of(given.run, folder)
    language = "cn" if given.language == "zh" else given.language
    with tempfile.TemporaryDirectory() as scratch:
        try:
            reader = SheetReader(Path(scratch), language, ocr=given.ocr, progress=_show_progress)
            reading = read_sheets(reader, given.files, given.key)
            _show_progress("cutting out the figures")
            records = steps.record_problems(folder, reading)
        finally:
            _show_progress("")

    def save() -> None:
        steps.mark_duplicates(folder, records, against)
        folder.save()

    save()
    faults = _ask_model(settings, folder, records, save, translate=given.translate) if given.physics_model else []
    steps.estimate_difficulties(folder, results)
    folder.save()
    warnings = [*reading.warnings, *folder.notes]
    page = review.write_review(folder, reading.unused, [*faults, *warnings])
    for warning in warnings:
        print(f"WARNING: {one_line(warning, 400)}", file=sys.stderr)
    _summarise(folder, records, page)
    for fault in faults:
        print(f"ERROR: {one_line(fault, 600)}", file=sys.stderr)
    return Status.INVALID if faults else Status.PASSED


def _check_options(settings: Settings, given: Namespace) -> None:
    if missing := [name for name in ("pypdfium2", "scipy") if not find_spec(name)]:
        raise UsageError(f"import needs {' and '.join(missing)}: in a clone of pytest-physics, pip install '.[import]'")
    if not given.physics_model:
        if given.translate:
            raise UsageError("--translate needs a model: add --model=NAME")
        return
    if not settings.model.vision or settings.model.replay_file:
        raise UsageError(f"--model={given.physics_model}: transcription needs a model with vision")
    if settings.max_cost is not None:
        from pytest_physics.models.spending import require_prices

        require_prices(settings.targets)


def _samples_of(settings: Settings, names: Sequence[str], folder: ImportFolder) -> list[Sample]:
    if not names:
        return []
    from pytest_physics.authoring.importing.duplicates import wordings
    from pytest_physics.catalog.library import Library

    library = Library(settings)
    files = [library.find_one(name, settings.cwd) for name in names]
    if folder.yaml.resolve() in (file.resolve() for file in files):
        raise UsageError(f"--against names {folder.yaml} itself, whose problems are always compared")
    return [each for file in files for each in wordings(library.load(file)[0].samples, library.spec(file))]


def _results_of(runs: Sequence[Path], folder: ImportFolder) -> list[Result]:
    """A result counts only while its problem has the text that was asked."""
    asked = {(str(row.get("id")), " ".join(str(row.get("question")).split())) for row in folder.rows}
    results = []
    for run in runs:
        samples = (result for result in load_results(run).samples if "@" not in result.benchmark)
        if not (own := [result for result in samples if (result.id, " ".join(result.question.split())) in asked]):
            raise UsageError(f"--run={run} holds no result for the problems in {folder.table}")
        results += own
    return results


def _ask_model(
    settings: Settings,
    folder: ImportFolder,
    records: Sequence[Record],
    save: Callable[[], None],
    *,
    translate: bool,
) -> list[str]:
    """Returns what went wrong."""
    from pytest_physics.authoring.importing.transcribing import transcribe

    work = transcribe(settings, folder, records, translate=translate, between=save)
    if work.spent:
        print(f"Spent {money(work.spent)}")
    faults = [f"the model's work is unfinished: {work.stopped}"] if work.stopped else []
    if work.faults:
        failed = f"{plural(len(work.faults), 'problem')} ({some(work.faults)})"
        faults.append(f"the model failed on {failed}; run it again to retry: {next(iter(work.faults.values()))}")
    return faults


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{one_line(text, 78)}", end="", file=sys.stderr, flush=True)


def _summarise(folder: ImportFolder, records: Sequence[Record], page: Path) -> None:
    from pytest_physics.authoring.importing.review import counts

    ids = {row.get("id") for row in folder.rows}
    dropped = [f"{each.id} (as {each.duplicate_of})" for each in records if each.duplicate_of and each.id not in ids]
    lines = [f"{folder.table}: {counts(folder)}"]
    if dropped:
        lines.append(f"Dropped {plural(len(dropped), 'near-duplicate')}: {some(dropped)}")
    if edited := sum(map(folder.is_edited, folder.rows)):
        lines.append(f"Kept your edits in {plural(edited, 'row')}")
    lines.append(f"Review: {page}")
    if folder.rows:
        lines.append(f"Run:    pytest --model=NAME {shlex.quote(str(folder.yaml))}")
    print(*map(printable, lines), sep="\n")
