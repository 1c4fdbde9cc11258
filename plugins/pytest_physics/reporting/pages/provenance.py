"""Where a run's numbers came from, as named facts. Those with nothing to say are left out."""

import json
from collections.abc import Iterator

from pytest_physics.config.targets import TargetInfo
from pytest_physics.core.text import plural, some
from pytest_physics.core.values import Json
from pytest_physics.scoring.scoreboard import BenchmarkScore, Scoreboard, Usage

Facts = dict[str, object]


def fact_sheets(board: Scoreboard) -> Iterator[tuple[str, dict[str, str]]]:
    for title, facts in _sheets(board):
        yield title, {name: str(value) for name, value in facts.items() if value}


def _sheets(board: Scoreboard) -> Iterator[tuple[str, Facts]]:
    settings, usage = board.settings, board.usage
    yield "Run", _run(board)
    yield "Model", _target(board.model, settings, usage)
    for judge in settings.judges:
        yield "Judge", _target(judge.name, judge, usage.judges[judge.name])
    for name, benchmark in board.benchmarks.items():
        yield name, _benchmark(benchmark)


def _run(board: Scoreboard) -> Facts:
    settings, baseline = board.settings, board.baseline
    return {
        "started": board.started,
        "finished": board.finished,
        "grading": settings.grading,
        "hooks": ", ".join(settings.hooks),
        "-k": settings.selection.keyword,
        "-m": settings.selection.markers,
        "limit": settings.limit and f"the first {settings.limit:,} of each subset",
        "languages": ", ".join(settings.languages),
        "baseline": baseline and f"{baseline.model} ({baseline.folder})",
        "versions": ", ".join(f"{name} {version}" for name, version in board.versions.items()),
    }


def _target(name: str, target: TargetInfo, usage: Usage) -> Facts:
    least = "at least " if usage.without_token_counts else ""
    tokens = (f"{count:,} {kind.replace('_', ' ')}" for kind, count in usage.tokens.items() if count)
    calls = usage.requests + usage.reused
    return {
        "name": name,
        "revision": target.revision,
        "endpoint": target.url,
        "returned as": ", ".join(usage.models_returned),
        "provider": ", ".join(usage.providers_returned),
        "fingerprint": ", ".join(usage.system_fingerprints_returned),
        "parameters": _params(usage.params_sent),
        "calls": calls and f"{plural(usage.requests, 'request')}, {usage.reused:,} reused",
        "tokens": ", ".join(tokens),
        "latency": ", ".join(f"{name} {seconds:,.2f} s" for name, seconds in (usage.latency or {}).items()),
        "cost": usage.cost is not None and f"{least}{usage.cost:.4g}, of which {usage.cost_now:.4g} now",
    }


def _benchmark(benchmark: BenchmarkScore) -> Facts:
    about = benchmark.about
    return {
        "split": about.split,
        "data revision": about.data_revision,
        "read from": some(about.data_files),
        "prompt hash": about.prompt_hash,
        "tolerance": f"{100 * about.tolerance:g}%",
        "parameters": _params(benchmark.params_sent),
        "decided by": ", ".join(f"{stage} {share:.1%}" for stage, share in benchmark.stages.items()),
    }


def _params(sent: list[Json]) -> str:
    return "; ".join(json.dumps(params, ensure_ascii=False) for params in sent if params)
