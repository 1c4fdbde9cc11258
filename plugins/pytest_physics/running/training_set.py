"""A benchmark as a `datasets.Dataset`, in the columns that the reward functions read."""

import os
import warnings
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets

from pytest_physics.catalog.benchmark import Benchmark
from pytest_physics.catalog.images import render
from pytest_physics.catalog.library import Library
from pytest_physics.config import options
from pytest_physics.config.settings import Settings, read_settings
from pytest_physics.core.errors import SampleError, Skipped, UsageError
from pytest_physics.core.text import plural, some
from pytest_physics.core.values import Json, Sample
from pytest_physics.grading.cascade import is_readable
from pytest_physics.running.cases import with_options
from pytest_physics.running.errata import RunErrata
from pytest_physics.running.evaluation import Job

ASK_FOR_A_BOX = r"Put the final answer, with its unit, in one \boxed{}."


def load(
    benchmark: str | os.PathLike[str],
    *,
    seed: int | None = None,
    variant: str | None = None,
    split: str | None = None,
    language: str | None = None,
    data: str | os.PathLike[str] | None = None,
    errata: str | os.PathLike[str] | None = None,
    gradable_only: bool = False,
) -> datasets.Dataset:
    """The problems of a built-in benchmark or a YAML file, with their prompts as chats and their errata applied.

    `data` is a local copy, and the other options are those of a run. `gradable_only` leaves out each row whose gold
    the rules cannot read, and for which `physics_reward` would give None. A row that cannot be asked is left out with
    a warning. Raises a `PhysicsError` if there is no such benchmark, or no row is left.
    """
    cwd, word = Path.cwd(), os.fspath(benchmark)
    if "@" in word and not (cwd / word).exists():
        word, _, variant = word.rpartition("@")
    finder = Library(_settings({}))
    file = finder.find_one(word, cwd)
    repeatable = {"language": language, "errata": errata, "data": data and f"{finder.spec(file).name}={data}"}
    typed = {name: [str(value)] for name, value in repeatable.items() if value}
    settings = _settings(typed | {"split": split, "seed": None if seed is None else str(seed)})
    library = Library(settings)
    loaded = library.load(file, variant or "default")[0]
    library.check_options()
    corrections = RunErrata(settings, library)
    jobs = [corrections.applied_to(Job(sample.key, loaded, sample)) for sample in library.samples(loaded)]
    samples = [job.corrected for job in jobs if not job.skipped and (not gradable_only or _is_gradable(job.corrected))]
    loaded.prepare(samples)
    if not (rows := list(_rows(loaded, samples, settings.max_image_bytes))):
        raise UsageError(f"{loaded.name} has no row that can be asked{' and graded by rule' if gradable_only else ''}")
    return _dataset(rows)


def _settings(typed: Json) -> Settings:
    return read_settings(Namespace(**{options.dest(name): value for name, value in typed.items()}), Path.cwd())


def _is_gradable(sample: Sample) -> bool:
    question = with_options(sample.question, sample.options)
    return is_readable(sample.parts or sample.gold, question=question, choices=sample.choices)


def _rows(benchmark: Benchmark, samples: list[Sample], max_image_bytes: int) -> Iterator[Json]:
    left_out = []
    for sample in samples:
        try:
            request = benchmark.request(sample)
            images = render(request, max_image_bytes)
        except (SampleError, Skipped) as error:
            left_out.append(f"{sample.key} ({error})")
            continue
        messages = {"system": request.system, "user": request.prompt}
        # Strict grading reads only a box, and the published prompts ask for other marks.
        if r"\boxed" not in request.system + request.prompt:
            messages["user"] += f"\n\n{ASK_FOR_A_BOX}"
        yield {
            "id": sample.key,
            "prompt": [{"role": role, "content": text} for role, text in messages.items() if text],
            "images": [{"bytes": image.data, "path": None} for image in images],
            "answer": sample.parts or sample.gold,
            "question": with_options(sample.question, sample.options),
            "unit": sample.unit,
            "tolerance": benchmark.spec.tolerance if sample.tolerance is None else sample.tolerance,
            "sig_figs": sample.sig_figs,
            "choices": sample.choices,
            "solution": sample.solution,
            "subset": sample.subset,
        }
    if left_out:
        warnings.warn(f"Left out {plural(len(left_out), 'row')} of {benchmark.name}: {some(left_out)}", stacklevel=3)


def _dataset(rows: list[Json]) -> datasets.Dataset:
    columns: dict[str, list[Any]] = {name: [row[name] for row in rows] for name in rows[0]}
    for name in ("answer", "unit"):  # A column has one type, so if any row has a list, all do.
        if not all(isinstance(cell, str) for cell in columns[name]):
            columns[name] = [[cell] if isinstance(cell, str) else list(cell) for cell in columns[name]]
    return datasets.Dataset.from_dict(columns).cast_column("images", datasets.List(datasets.Image()))
