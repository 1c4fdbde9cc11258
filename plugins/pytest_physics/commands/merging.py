"""`pytest-physics merge`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pytest_physics.config.gate_rules import require_inputs
from pytest_physics.config.settings import Settings
from pytest_physics.core.errors import UsageError
from pytest_physics.reporting import terminal
from pytest_physics.reporting.folder import make_folder
from pytest_physics.reporting.publishing import Publisher
from pytest_physics.scoring.pairing import require_baseline
from pytest_physics.scoring.run import load_results
from pytest_physics.scoring.scopes import require_scopes
from pytest_physics.scoring.shards import merge_shards


def merge_folders(settings: Settings, folders: Sequence[Path]) -> int:
    shards = [load_results(folder) for folder in folders]
    if settings.out and any(shard.folder.resolve() == settings.out.resolve() for shard in shards):
        raise UsageError(f"--out={settings.shown(settings.out)} would overwrite a shard")
    run = merge_shards(shards)
    run = replace(run, settings=replace(run.settings, gates=settings.rules(of_shards=run.settings.gates)))
    require_scopes(run.settings.gates, run.results)
    require_inputs(run.settings.gates, has_process=run.settings.process, has_baseline=bool(settings.baseline))
    if baseline := load_results(settings.baseline) if settings.baseline else None:
        problems = {name: {each.key: each.problem_hash for each in rows} for name, rows in run.by_benchmark().items()}
        require_baseline(baseline, run.settings.gates, run.benchmarks, problems)

    folder, sources = make_folder(settings.out, settings.store, run.model), [shard.folder for shard in shards]
    publisher = Publisher(folder, baseline, with_figures=settings.report_figures, figure_sources=sources)
    terminal.show(terminal.summary(publisher.prepare(run), run.results))
    board = publisher.settle(run)
    terminal.show(terminal.last_lines(board, settings.shown(folder), folder))
    return board.exit_status
