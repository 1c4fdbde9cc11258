"""What a user may ask of a run, from flags or from `gates:` in a YAML file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from pytest_physics.config.yaml_files import Strict
from pytest_physics.core.errors import UsageError

GateKind = Literal["min_accuracy", "min_process", "max_drop", "max_errors", "max_truncated", "max_undecided"]
KINDS: tuple[GateKind, ...] = get_args(GateKind)
SCORE_KINDS = KINDS[:3]
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)\s*(%?)")

Thresholds = str | list[str] | dict[str, str] | None


class GateSpec(Strict):
    """Each gate is one threshold, a list of `[SCOPE=]X`, or a mapping from scopes to thresholds."""

    min_accuracy: Thresholds = None
    min_process: Thresholds = None
    max_drop: Thresholds = None
    max_errors: Thresholds = None
    max_truncated: Thresholds = None
    max_undecided: Thresholds = None
    baseline: str | None = None
    lower_bound: bool = False

    def rules(self, within: str = "") -> list["GateRule"]:
        """In a benchmark's own file, scopes are read `within` that benchmark."""
        rules = []
        for kind in KINDS:
            given = getattr(self, kind) or []
            texts = [f"{scope}={value}" for scope, value in given.items()] if isinstance(given, dict) else given
            for text in [texts] if isinstance(texts, str) else texts:
                rule = parse_rule(kind, text, self.lower_bound)
                inner = rule.scope.removeprefix(within + "::") if rule.scope != within else ""
                scope = "::".join(filter(None, (within, inner))) if within else rule.scope
                rules.append(replace(rule, scope=scope))
        return rules


@dataclass(frozen=True, slots=True)
class GateRule:
    kind: GateKind
    scope: str  # "", BENCHMARK, BENCHMARK::SUBSET or BENCHMARK::FIELD=VALUE
    threshold: float
    is_share: bool = True
    lower_bound: bool = False

    @property
    def flag(self) -> str:
        return flag_of(self.kind)

    def __str__(self) -> str:
        return f"{self.flag}={100 * self.threshold:g}%" if self.is_share else f"{self.flag}={self.threshold:.0f}"


def flag_of(kind: str) -> str:
    return "--" + kind.replace("_", "-")


def parse_rule(kind: GateKind, text: str, lower_bound: bool = False) -> GateRule:
    scope, _, value = (part.strip() for part in text.rpartition("="))
    number = _NUMBER.fullmatch(value)
    if not number:
        examples = "0.4 or 40%" if kind in SCORE_KINDS else "3 or 2%"
        raise UsageError(f"{flag_of(kind)}={text}: expected [SCOPE=]X, where X is such as {examples}")
    threshold = float(number[1]) / (100 if number[2] else 1)
    is_share = kind in SCORE_KINDS or bool(number[2])
    if is_share and threshold > 1:
        advice = "it is above 100%" if number[2] else f"write {value}% or {threshold / 100:g}"
        raise UsageError(f"{flag_of(kind)}={text}: {advice}")
    if not is_share and not threshold.is_integer():
        raise UsageError(f"{flag_of(kind)}={text}: give a whole number, or a share such as {100 * threshold:g}%")
    return GateRule(kind, scope, threshold, is_share, lower_bound and kind == "min_accuracy")


def latest(rules: Iterable[GateRule]) -> list[GateRule]:
    """A later rule replaces an earlier one of the same kind and scope, so flags override files."""
    return list({(rule.kind, rule.scope): rule for rule in rules}.values())


def require_inputs(rules: Iterable[GateRule], *, has_process: bool, has_baseline: bool) -> None:
    for rule in rules:
        if rule.kind == "min_process" and not has_process:
            raise UsageError(f"{rule.flag} needs --process")
        if rule.kind == "max_drop" and not has_baseline:
            raise UsageError(f"{rule.flag} needs --baseline=DIR, the reports of the run to compare with")
