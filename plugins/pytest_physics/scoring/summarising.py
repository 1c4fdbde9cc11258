"""From a run to its scoreboard."""

import platform
import time
from collections import Counter
from dataclasses import replace
from importlib.metadata import version

from pytest_physics.core.benchmark_info import BenchmarkInfo
from pytest_physics.core.values import Result
from pytest_physics.scoring.errata import errata_score
from pytest_physics.scoring.gates import apply_gates, conclude
from pytest_physics.scoring.pairing import differences, variant_gains
from pytest_physics.scoring.run import Results, Run
from pytest_physics.scoring.scoreboard import SCHEMA_VERSION, Baseline, BenchmarkScore, Scoreboard
from pytest_physics.scoring.scores import detailed_score, diagnosis, repeat_scores
from pytest_physics.scoring.usage import adaptations, distinct_params, iso_time, run_usage

_PACKAGES = ("pytest-physics", "pytest", "httpx", "sympy", "pint", "pillow")
_SOURCES = ("hint_source", "picture")  # the keys of `Result.input` that say who made an input


def summarise(run: Run, baseline: Results | None) -> Scoreboard:
    groups, gates = run.by_benchmark(), apply_gates(run, baseline)
    status, conclusion = conclude(run, gates)
    board = Scoreboard(
        schema_version=SCHEMA_VERSION,
        model=run.model,
        complete=run.is_complete,
        stopped_early=run.settlement.stopped if run.settlement else None,
        exit_status=status,
        conclusion=conclusion,
        ordinary_failures=run.other_failures,
        outside_failure=run.outside_failure,
        started=iso_time(run.started),
        finished=iso_time(time.time()),
        versions={"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
        settings=run.settings,
        usage=run_usage(run),
        spent=run.spent,
        gates=gates,
        benchmarks={name: _benchmark(groups[name], about, run) for name, about in run.benchmarks.items()},
        variant_gains=variant_gains(run),
        notes=list(dict.fromkeys([*run.notes, *adaptations(run.results)])),
    )
    if not baseline:
        return board
    theirs = baseline.scoreboard
    return replace(
        board, baseline=Baseline(folder=str(baseline.folder), model=theirs.model, warnings=differences(board, theirs))
    )


def _benchmark(results: list[Result], about: BenchmarkInfo, run: Run) -> BenchmarkScore:
    calls = [result.call for result in results if result.call]
    inputs = Counter(f"{kind}: {each.input[kind]}" for each in results for kind in _SOURCES if kind in each.input)
    shrunk = sum(any("shrunk" in "".join(image["changes"]) for image in call.get("images", ())) for call in calls)
    return BenchmarkScore(
        **vars(detailed_score(results, about, after_stopping=bool(run.settlement))),
        about=about,
        params_sent=distinct_params(calls),
        inputs=dict(inputs + Counter({"figures: shrunk": shrunk})),
        repeats=repeat_scores(results, run.settings.repeats) if run.settings.repeats > 1 else None,
        diagnosis=diagnosis(results),
        errata=errata_score(results, about, after_stopping=bool(run.settlement)),
    )
