"""Holding a run against its gates, and the exit status and last line that follow from them."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

from pytest_physics.config.gate_rules import SCORE_KINDS, GateRule
from pytest_physics.core.text import percent, plural
from pytest_physics.core.values import Result
from pytest_physics.core.verdict import Outcome
from pytest_physics.scoring.pairing import after_stopping, change, pair_up
from pytest_physics.scoring.run import Results, Run
from pytest_physics.scoring.scopes import within
from pytest_physics.scoring.scoreboard import Change, Gate, GateStatus
from pytest_physics.scoring.scores import by_sample, observations, score
from pytest_physics.scoring.statistics import ALPHA, mcnemar, samples_to_show, wilson

_SLACK = 1e-9  # 7 of 10 meets 0.7, whatever floating point makes of either
COUNTED = {"max_errors": Outcome.ERROR, "max_truncated": Outcome.TRUNCATED, "max_undecided": Outcome.UNDECIDED}
_WORDS = {0: "PASSED", 1: "FAILED", 2: "INTERRUPTED", 3: "INTERNAL ERROR", 10: "NO VALID SCORE"}


class Status(IntEnum):
    PASSED = 0
    FAILED = 1
    INTERRUPTED = 2
    CRASHED = 3
    INVALID = 10


@dataclass(frozen=True)
class _Finding:
    status: GateStatus
    value: float | None
    message: str
    comparison: Change | None = None
    samples_needed: int | None = None


def scoped_rules(rules: Iterable[GateRule], benchmarks: Collection[str]) -> list[tuple[GateRule, str]]:
    return [(rule, scope) for rule in rules for scope in ([rule.scope] if rule.scope else benchmarks)]


def drop_alpha(scoped: Iterable[tuple[GateRule, str]], alpha: float = ALPHA) -> float:
    return alpha / max(1, sum(rule.kind == "max_drop" for rule, _ in scoped))


def apply_gates(run: Run, baseline: Results | None, alpha: float = ALPHA) -> list[Gate]:
    """One entry for each rule and scope. A shard checks only its errors; `merge` applies the rest."""
    rules = [rule for rule in run.settings.gates if rule.kind == "max_errors" or not run.settings.shard]
    scoped = scoped_rules(rules, run.benchmarks)
    alpha = drop_alpha(scoped, alpha)
    gates = []
    for rule, scope in scoped:
        results, name = within(scope, run.results), scope.partition("::")[0]
        if rule.kind in COUNTED:
            finding = count_gate(rule, results)
        elif rule.kind == "max_drop":
            finding = _drop(rule, baseline.of(name) if baseline else [], results, alpha)
        else:
            finding = _minimum(rule, results, name in run.benchmarks and run.benchmarks[name].paired_languages)
        if run.settlement and (status := run.settlement.statuses.get((rule, scope))):
            finding = _settled(rule, status, finding)
        gates.append(_entry(rule, scope, finding))
    gates += _unallowed_errors(run, [scope for rule, scope in scoped if rule.kind == "max_errors"])

    if not (doubt := _invalidity(run, gates) or _bias(run)):
        return gates
    message = f"not judged: {doubt}"
    return [g if g.kind == "max_errors" else replace(g, status="unknown", passed=False, message=message) for g in gates]


def conclude(run: Run, gates: list[Gate]) -> tuple[int, str]:
    """The exit status and the last line."""
    status: int
    status, reason = _status(run, gates)
    if run.settlement and status in (Status.PASSED, Status.FAILED):
        reason += f"; {run.settlement.stopped}"
    outside = run.outside_failure
    if outside and (status == Status.PASSED or (outside.status == Status.CRASHED and not run.interrupted)):
        status, reason = outside.status, outside.reason
    return int(status), f"{_WORDS.get(status, 'FAILED')} (exit {status:d}): {reason}"


def _status(run: Run, gates: list[Gate]) -> tuple[Status, str]:
    if run.interrupted:
        how = "without --fresh, which then reuses older replies too," if run.settings.fresh else "again"
        return Status.INTERRUPTED, f"{_progress(run)}; run it {how} to go on from the saved replies"
    has_score_gate = any(gate.kind in SCORE_KINDS for gate in gates)
    missed, unknown = ([gate for gate in gates if gate.status == status] for status in ("missed", "unknown"))
    samples = {(result.benchmark, result.key) for result in run.results if result.outcome is not Outcome.SKIPPED}
    misses = {(r.benchmark, r.key) for r in run.results if r.outcome not in (Outcome.CORRECT, Outcome.SKIPPED)}
    is_strict = not has_score_gate and not run.settings.shard

    if invalid := _invalidity(run, gates):
        return Status.INVALID, invalid
    if missed:
        return Status.FAILED, _listed(missed, "missed")
    if unknown and (has_score_gate or not (misses or run.other_failures)):
        return Status.INVALID, _listed(unknown, "open")
    if is_strict and misses:
        early = "" if run.is_complete else f"; {_progress(run)}"
        advice = "" if early or _bias(run) else "; to gate on the rate instead, add --min-accuracy=X"
        return Status.FAILED, f"{len(misses):,} of {plural(len(samples), 'sample')} not correct{early}{advice}"
    if run.other_failures and (run.is_complete or is_strict):
        return Status.FAILED, f"{plural(run.other_failures, 'ordinary test')} failed"
    if not run.is_complete:
        return Status.INVALID, _progress(run)
    if shard := run.settings.shard:
        return Status.PASSED, f"shard {shard[0]}/{shard[1]} is valid; `pytest-physics merge` scores and gates the whole"
    if not samples:
        return Status.INVALID, "every sample was skipped"
    if has_score_gate:
        met = "the gate is met" if len(gates) == 1 else f"all {len(gates)} gates are met"
        return Status.PASSED, met + _too_few(gates)
    return Status.PASSED, f"{len(samples):,} of {plural(len(samples), 'sample')} correct"


def _too_few(gates: list[Gate]) -> str:
    weak = [(gate, gate.comparison) for gate in gates if gate.samples_needed and gate.comparison]
    if not weak:
        return ""
    (gate, moved), more = weak[0], f" (and {plural(len(weak) - 1, 'more such gate')})" if weak[1:] else ""
    drop = _drop_to_show(gate.threshold, moved)
    what = "any drop" if drop == 1 and not moved.change else f"a drop of {100 * drop:.1f} points"
    had = f"{gate.scope} had too few samples to fail on {what}"
    return f", but {had}: {moved.paired:,} paired, about {gate.samples_needed:,} needed{more}"


def _drop_to_show(threshold: float, moved: Change) -> float:
    """The drop that was seen, if it is past the limit; else the limit; and for a limit of 0, a fall to nothing."""
    drop = max(-moved.change, threshold)
    return drop if drop > _SLACK else 1.0


def _invalidity(run: Run, gates: list[Gate]) -> str:
    faults = (gate for gate in gates if gate.kind == "max_errors" and gate.status == "missed")
    return run.halted or next((f"{gate.scope}: {gate.message}" for gate in faults), "")


def _bias(run: Run) -> str:
    if not run.is_complete:
        return _progress(run)
    return "the samples were selected by earlier outcomes" if run.settings.selection.by_outcome else ""


def _progress(run: Run) -> str:
    repeats = run.settings.repeats
    return f"stopped after {len(run.results) // repeats:,} of {plural(run.expected // repeats, 'sample')}"


def _listed(gates: list[Gate], state: str) -> str:
    more = f" (and {plural(len(gates) - 1, 'more gate')} {state})" if len(gates) > 1 else ""
    return f"{gates[0].scope}: {gates[0].message}{more}"


def _entry(rule: GateRule, scope: str, finding: _Finding) -> Gate:
    return Gate(kind=rule.kind, scope=scope, threshold=rule.threshold, passed=finding.status == "met", **vars(finding))


def _unallowed_errors(run: Run, allowed_scopes: list[str]) -> list[Gate]:
    """Where no --max-errors reaches, the limit is 0."""
    errors = [result for result in run.results if result.outcome is Outcome.ERROR]
    allowed = {id(result) for scope in allowed_scopes for result in within(scope, errors)}
    rest, rule = [error for error in errors if id(error) not in allowed], GateRule("max_errors", "", 0, is_share=False)
    return [_entry(rule, name, count_gate(rule, found)) for name in run.benchmarks if (found := within(name, rest))]


def count_gate(rule: GateRule, results: list[Result]) -> _Finding:
    outcome = COUNTED[rule.kind]
    count = sum(result.outcome is outcome for result in results)
    asked = sum(result.outcome is not Outcome.SKIPPED for result in results)
    value = count / max(1, asked) if rule.is_share else count
    what = plural(count, "error") if outcome is Outcome.ERROR else f"{count:,} {outcome}"
    is_met = value <= rule.threshold + _SLACK
    message = f"{what}, {'within' if is_met else 'more than'} {rule}"
    return _Finding("met" if is_met else "missed", value, message)


def _settled(rule: GateRule, status: GateStatus, so_far: _Finding) -> _Finding:
    """The usual verdict does not apply to a part of the samples that was chosen by looking at them."""
    if moved := so_far.comparison:
        facts = f"{percent(moved.before)} → {percent(moved.after)} on {plural(moved.paired, 'paired sample')}"
        moved = after_stopping(moved)
    else:
        bound = "accuracy's lower bound" if rule.lower_bound else "accuracy"
        what = {"min_accuracy": bound, "min_process": "process score"}.get(rule.kind, rule.kind.removeprefix("max_"))
        facts = f"{what} {percent(so_far.value) if rule.is_share else so_far.value}"
    verdict = f"the full run would {'meet' if status == 'met' else 'miss'} {rule}"
    return _Finding(status, so_far.value, f"{facts} so far: {verdict}", moved)


def _minimum(rule: GateRule, results: list[Result], paired_languages: bool) -> _Finding:
    summary = score(results, paired_languages=paired_languages)
    what = "process score" if rule.kind == "min_process" else "accuracy"
    value = summary.process if rule.kind == "min_process" else summary.accuracy
    if value is None or summary.range is None:
        return _Finding("unknown", None, f"no sample has a valid {what}")
    at_best = summary.range[1]
    if rule.kind == "min_process":
        finished = [replace(r, process={"score": 1}) if r.outcome is Outcome.TRUNCATED else r for r in results]
        at_best = score(finished, paired_languages=paired_languages).process or value
    if rule.lower_bound:
        count = observations(results)
        what, value, at_best = "accuracy's lower bound", wilson(value, count)[0], wilson(at_best, count)[0]
    limit = f"{100 * rule.threshold:g}%"
    if value >= rule.threshold - _SLACK:
        return _Finding("met", value, f"{what} {percent(value)} is at least {limit}")
    shown = percent(value) if round(100 * value, 1) < 100 * rule.threshold else f"{100 * value:.3f}%"
    if at_best >= rule.threshold - _SLACK:
        cause = f"undecided and truncated samples could raise it to {percent(at_best)}"
        return _Finding("unknown", value, f"{what} {shown} is below {limit}, but {cause}")
    return _Finding("missed", value, f"{what} {shown} is below {limit}")


def _drop(rule: GateRule, before: list[Result], after: list[Result], alpha: float) -> _Finding:
    if not (pairs := pair_up(before, after)):
        return _Finding("unknown", None, "no scored sample is the same problem in the baseline")

    moved = change(pairs, alpha)
    drop, limit = -moved.change, f"{100 * rule.threshold:g}"
    is_past = drop > rule.threshold + _SLACK
    unpaired = len(by_sample(after)) - len(pairs)
    facts = f"{percent(moved.before)} → {percent(moved.after)} on {plural(len(pairs), 'paired sample')}"
    facts += f" ({unpaired:,} more have no match in the baseline)" if unpaired else ""
    test = f"p = {moved.p_value:.3g} against {alpha:.3g}"
    clusters = len({pair.sample.cluster for pair in pairs})
    if unpaired and is_past and mcnemar(clusters, 0) > alpha:
        return _Finding("unknown", drop, f"{facts}: too few for any drop to be significant", moved)
    if not (is_past and moved.is_significant):
        why = f"the drop is not significant ({test})" if is_past else f"no drop past {limit} points"
        to_show = _drop_to_show(rule.threshold, moved)
        needed = math.ceil(samples_to_show(to_show, len(moved.gained) / len(pairs), alpha) * len(pairs) / clusters)
        if is_past:
            needed = max(needed, len(pairs) + 1)
        return _Finding("met", drop, f"{facts}: {why}", moved, needed if needed > len(pairs) else None)
    message = f"{facts}: a drop of {100 * drop:.1f} points, past {limit} and significant ({test})"
    at_best = change(pairs, alpha, at_best=True)
    if -at_best.change > rule.threshold + _SLACK and at_best.is_significant:
        return _Finding("missed", drop, message, moved)
    return _Finding("unknown", drop, f"{message}, but undecided and truncated samples could account for it", moved)
