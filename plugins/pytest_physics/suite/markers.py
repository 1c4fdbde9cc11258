"""Markers for selecting samples: by subset, by field, and by how each last ended."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import pytest

from pytest_physics.catalog.benchmark import Benchmark
from pytest_physics.config.settings import Settings
from pytest_physics.core.grouping import grouped
from pytest_physics.core.values import Json, Result, Sample, fingerprint
from pytest_physics.core.verdict import Outcome
from pytest_physics.models.keys import spellings
from pytest_physics.models.store import Store
from pytest_physics.scoring.run import Run
from pytest_physics.scoring.scores import by_sample, share_right

BY_OUTCOME = {
    **{outcome.value: f"the sample last ended as {outcome} for this model" for outcome in Outcome},
    "regressed": "the sample last did worse than in --baseline",
    "failure": "failure(mode=...): --process found this cause",
}
_OURS = BY_OUTCOME | {"sample": "sample(level=8, ...): the sample has these values in its columns"}
# A subset with one of these names gets no marker.
_TAKEN = {*_OURS, "skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout", "physics"}


@dataclass(frozen=True)
class OutcomeHistory:
    """A snapshot taken once, so that every xdist worker marks alike."""

    endings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by setup, then by sample
    baseline: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by benchmark, then by sample


def register_markers(config: pytest.Config) -> None:
    for name, meaning in _OURS.items():
        config.addinivalue_line("markers", f"{name}: {meaning.removeprefix(name)} (pytest-physics)")


def names_in(expression: str) -> set[str]:
    """The marker names that a -m expression uses."""
    return set(re.findall(r"\w+(?!\w|\s*=)", re.sub(r"'[^']*'|\"[^\"]*\"", "", expression)))


def setups_of(settings: Settings, name: str, benchmark: Benchmark) -> list[str]:
    """The key under which this configuration's outcomes are stored, and then the older keys to look under.

    Judges are no part of it, so that `-m undecided --judge=J` works.
    """
    model, about = settings.model, benchmark.describe()
    rest = settings.grading, name, about.split, about.prompt_hash
    found = spellings(model, benchmark.spec.params)
    return list(dict.fromkeys(fingerprint(url, model.model, model.revision, params, *rest) for url, params in found))


def read_history(store: Store, baseline: Sequence[Result]) -> OutcomeHistory:
    shares = {
        name: {key + each[0].problem_hash: share_right(each) for key, each in by_sample(results).items()}
        for name, results in grouped(baseline, lambda result: result.benchmark).items()
    }
    return OutcomeHistory(store.endings(), shares)


def record_outcomes(store: Store, run: Run, setups: Mapping[str, Sequence[str]]) -> None:
    earlier, changed = store.endings(), []
    for name, results in run.by_benchmark().items():
        for key, repeats in grouped(results, lambda result: result.key).items():
            # Looking at a judged sample again without the judge must not undo its verdict.
            if not (run.settings.selection.by_outcome and any(each.outcome is Outcome.UNDECIDED for each in repeats)):
                now = ending(repeats, last_ending(earlier, setups[name], key))
                if now != earlier.get(setups[name][0], {}).get(key):
                    changed.append((setups[name][0], key, now))
    store.record_endings(changed)


def last_ending(endings: Mapping[str, Mapping[str, str]], setups: Sequence[str], key: str) -> str | None:
    return next((found for setup in setups if (found := endings.get(setup, {}).get(key))), None)


def ending(results: Sequence[Result], earlier: str | None) -> str:
    """What the store keeps of a sample's last run. A run without --process keeps the causes found before."""
    outcomes = frozenset(result.outcome for result in results)
    modes = frozenset(mode for result in results if (mode := (result.process or {}).get("failure_mode")))
    scored = [result for result in results if result.outcome.scored]
    has_process = any(result.process for result in results)
    return _ending(outcomes, modes, share_right(scored) if scored else None, None if has_process else earlier)


@cache  # thousands of samples end in a handful of ways
def _ending(outcomes: frozenset[Outcome], modes: frozenset[str], share: float | None, earlier: str | None) -> str:
    now = {"outcomes": sorted(outcomes), "modes": sorted(modes), "share": share}
    if earlier and (before := json.loads(earlier))["outcomes"] == now["outcomes"]:
        now["modes"] = before["modes"]
    return json.dumps(now)


class MarkerApplier:
    """Adds only the markers that -m names: -k matches marker names too, and `-k cor` must not select by outcome."""

    def __init__(self, config: pytest.Config, history: OutcomeHistory) -> None:
        self._config, self._history = config, history
        self._names = names_in(config.option.markexpr)
        self._fields = set(re.findall(r"(\w+)\s*=", config.option.markexpr))
        self.by_outcome = bool(self._names & BY_OUTCOME.keys())
        self._mark = cache(self._new_mark)

    def mark(self, item: pytest.Item, sample: Sample, setups: Sequence[str]) -> None:
        marks = []
        if sample.subset in self._names and sample.subset not in _TAKEN:
            marks.append(self._mark(sample.subset))
        if "sample" in self._names:
            marks += [self._mark("sample").with_args(**values) for values in self._field_values(sample)]
        if self.by_outcome and (last := last_ending(self._history.endings, setups, sample.key)):
            marks += self._ending_marks(json.loads(last), sample)
        for mark in marks:
            item.add_marker(mark)

    def register_subsets(self, subsets: set[str]) -> None:
        for name in subsets & self._names - _TAKEN:
            self._mark(name)

    def hint(self, samples: Sequence[Sample]) -> str:
        """Where -m names a subset whose name is taken by another marker, how to select it."""
        taken = self._names & _TAKEN
        if not (sample := next((each for each in samples if each.subset in taken), None)):
            return ""
        name = sample.subset
        return (
            f"'{name}' in -m is a marker with another meaning; to select the subset of that name, "
            f"write -m \"sample(subset='{name}')\", or name {sample.benchmark}::{name}"
        )

    def _ending_marks(self, last: Json, sample: Sample) -> Iterator[pytest.MarkDecorator]:
        yield from (self._mark(name) for name in last["outcomes"] if name != "correct" or len(last["outcomes"]) == 1)
        yield from (self._mark("failure").with_args(mode=mode) for mode in last["modes"])
        before = self._history.baseline.get(sample.benchmark, {}).get(sample.key + sample.problem_hash)
        if before is not None and last["share"] is not None and last["share"] < before:
            yield self._mark("regressed")

    def _field_values(self, sample: Sample) -> list[Json]:
        """One set of arguments for each combination, since a field may have several values, and 8 is also "8"."""
        own = {"id": sample.id, "subset": sample.subset, "benchmark": sample.benchmark}
        combinations: list[Json] = [{}]
        for name in self._fields:
            cell = own.get(name) or sample.fields.get(name) or sample.row.get(name, [])
            texts = [str(value).strip() for value in (cell if isinstance(cell, list) else [cell])]
            values = [*texts, *(int(text) for text in texts if re.fullmatch(r"-?\d{1,18}", text))]
            combinations = [each | {name: value} for each in combinations for value in values] or combinations
        return combinations

    def _new_mark(self, name: str) -> pytest.MarkDecorator:
        if name not in _OURS:
            self._config.addinivalue_line("markers", f"{name}: the samples of this subset (pytest-physics)")
        return getattr(pytest.mark, name)  # type: ignore[no-any-return]
