"""What a run is about to do, checked before anything is spent."""

import math
from collections.abc import Sequence
from dataclasses import replace

import pytest

from pytest_physics.catalog.benchmark import Benchmark
from pytest_physics.catalog.judge_prompts import judge_prompts
from pytest_physics.config.gate_rules import SCORE_KINDS, GateRule, require_inputs
from pytest_physics.config.settings import Settings
from pytest_physics.core.benchmark_info import BenchmarkInfo
from pytest_physics.core.errors import SampleError, Skipped, UsageError
from pytest_physics.core.grouping import grouped
from pytest_physics.core.records import record
from pytest_physics.core.values import Result, fingerprint
from pytest_physics.core.verdict import Outcome
from pytest_physics.grading.judging.official import OFFICIAL_GRADINGS
from pytest_physics.models.spending import require_prices
from pytest_physics.running.evaluation import Job, PartialResult
from pytest_physics.running.sampling import turns_to_ask
from pytest_physics.scoring.early_stop import EarlyStop
from pytest_physics.scoring.run import Results
from pytest_physics.scoring.scopes import require_scopes
from pytest_physics.scoring.scoreboard import RunSettings, Selection
from pytest_physics.suite.hooks import hooks_in_use
from pytest_physics.suite.markers import setups_of
from pytest_physics.suite.nodes import JOB, SampleItem
from pytest_physics.suite.resources import only_lists


@record
class Plan:
    """Under xdist, each worker makes it and sends it to the controller, which collects nothing itself."""

    settings: RunSettings
    benchmarks: dict[str, BenchmarkInfo]
    setups: dict[str, list[str]]  # for each benchmark, the keys under which its outcomes are stored
    problems: dict[str, dict[str, str]]  # each benchmark's selected samples, with their hashes
    nodeids: list[str]
    asks_the_model: bool  # false where every sample belongs to a user's own pipeline
    expected: int  # results
    notes: list[str]
    turns: list[list[Result]]  # under --stop-early, a stand-in result for each sample, in the order of asking
    warnings: tuple[str, ...] = ()  # said before the first request, and again among the notes

    @property
    def order(self) -> list[str]:
        return [each.nodeid for turn in self.turns for each in turn]

    def early_stop(self, baseline: Results | None, in_flight: int) -> EarlyStop | None:
        if not self.turns:
            return None
        paired_languages = {name: about.paired_languages for name, about in self.benchmarks.items()}
        before, settings = baseline.samples if baseline else [], self.settings
        return EarlyStop(
            self.turns, settings.gates, paired_languages, before, repeats=settings.repeats, in_flight=in_flight
        )

    @property
    def allowed_errors(self) -> int:
        """The most that the gates could allow."""
        rules = (rule for rule in self.settings.gates if rule.kind == "max_errors")
        scales = (
            (rule, self.expected if rule.is_share else 1 if rule.scope else len(self.benchmarks)) for rule in rules
        )
        return sum(math.ceil(rule.threshold * scale) for rule, scale in scales)


def make_plan(
    config: pytest.Config,
    settings: Settings,
    items: Sequence[pytest.Item],
    collected: Sequence[Job],
    selected: Sequence[Job],
    drawn_from: int,
    by_outcome: bool,
) -> Plan:
    """`selected` is what all shards together run; `items` is what this one does."""
    ours = [item.stash[JOB] for item in items if JOB in item.stash]
    asked = sum(isinstance(item, SampleItem) for item in items)
    by_name = grouped(selected if settings.shard else ours, lambda job: job.sample.benchmark)
    benchmarks = {name: jobs[0].benchmark for name, jobs in by_name.items()}

    rules = settings.rules(rule for name, each in benchmarks.items() for rule in each.spec.gates.rules(name))
    has_score_gate = any(rule.kind in SCORE_KINDS for rule in rules)
    if items or selected:
        samples = [job.sample for job in (collected if by_outcome else selected)]
        require_scopes(settings.typed_rules, samples)
        require_scopes(rules, samples, " (a YAML file sets this gate, and --no-gates leaves it out)")
    if items and not selected and has_score_gate:
        raise UsageError("a gate is set, but no sample is selected for it")
    if not settings.shard:  # `merge` applies a shard's gates, and checks them then
        require_inputs(rules, has_process=settings.process, has_baseline=bool(settings.baseline))
    if settings.stop_early and ours and not has_score_gate:
        raise UsageError("--stop-early needs a gate to settle: add --min-accuracy=X or --baseline=DIR")
    if asked < len(ours) and (option := settings.offline_option or (settings.stop_early and "--stop-early")):
        raise UsageError(f"{option} cannot go with a test marked `physics`, which asks its model by itself")
    if ours and not only_lists(config):
        targets = settings.targets if asked else settings.judges
        if not settings.sends_nothing and (settings.batch or not settings.read_replies):
            for target in targets:
                target.require_credentials()
        if settings.max_cost:
            require_prices(targets)
    for name, benchmark in benchmarks.items():
        _require_grading(settings, benchmark)
        if not config.option.collectonly:
            benchmark.prepare([job.sample for job in ours if job.sample.benchmark == name and not job.skipped])

    problems = {name: {job.sample.key: job.sample.problem_hash for job in jobs} for name, jobs in by_name.items()}
    selection = Selection(
        keyword=config.option.keyword,
        markers=config.option.markexpr,
        by_outcome=by_outcome,
        samples=sum(map(len, problems.values())),
        hash=fingerprint([[name, *hashes.items()] for name, hashes in problems.items()])[:16],
    )
    if len(selected) < drawn_from:
        selection = replace(selection, sample=settings.sample, drawn_from=drawn_from, seed=settings.seed)
    turns = turns_to_ask(ours, settings.seed, rules) if settings.stop_early else []
    if turns:
        selection = replace(selection, seed=settings.seed)
    return Plan(
        settings=_describe(settings, selection, rules, hooks_in_use(config)),
        benchmarks={name: benchmark.describe() for name, benchmark in benchmarks.items()},
        setups={name: setups_of(settings, name, benchmark) for name, benchmark in benchmarks.items()},
        problems=problems,
        nodeids=[job.nodeid for job in ours],
        asks_the_model=bool(asked),
        expected=len(ours) + asked * (settings.repeats - 1),
        notes=[],
        turns=[[_stand_in(job, settings) for job in turn] for turn in turns],
    )


def _stand_in(job: Job, settings: Settings) -> Result:
    """It says whether the sample will be scored, which sets the weight of each language."""
    benchmark, sample, outcome = job.benchmark, job.corrected, Outcome.SKIPPED if job.skipped else Outcome.WRONG
    try:
        benchmark.require_askable(sample)
        if benchmark.variant.needs and not (settings.judges and benchmark.lacks_hint(sample)):
            benchmark.request(sample, draws=False)
    except (Skipped, SampleError):
        outcome = Outcome.SKIPPED
    return replace(PartialResult(job).ended(outcome, ""), question="", gold="")


def _describe(settings: Settings, selection: Selection, rules: list[GateRule], hooks: tuple[str, ...]) -> RunSettings:
    return RunSettings(
        **vars(replace(settings.model.describe(), name="")),
        grading=settings.grading,
        judges=[judge.describe() for judge in settings.judges],
        process=settings.process,
        repeats=settings.repeats,
        fresh=settings.fresh,
        limit=settings.limit,
        languages=settings.languages,
        shard=settings.shard,
        max_image_bytes=settings.max_image_bytes,
        hooks=hooks,
        selection=selection,
        gates=rules,
    )


def _require_grading(settings: Settings, benchmark: Benchmark) -> None:
    spec = benchmark.spec
    if settings.judges:
        judge_prompts(spec.judge_prompts)
    if settings.grading == "official":
        if not spec.official:
            raise UsageError(f"--grading=official: {spec.name} has no published rules; name only benchmarks that do")
        if OFFICIAL_GRADINGS[spec.official].needs_judge and not settings.judges:
            raise UsageError(f"--grading=official: {spec.name} is graded by a judge alone; add --judge=NAME")
