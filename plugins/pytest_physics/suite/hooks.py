"""The user's hooks as plain functions, for the packages that know nothing of pytest."""

from collections.abc import Callable

import pytest

from pytest_physics.catalog.row_hook import RowHook
from pytest_physics.core.values import Json
from pytest_physics.running.evaluation import GradeHook
from pytest_physics.suite.compat import configure


def hooks_in_use(config: pytest.Config) -> tuple[str, ...]:
    """Those that can change a score."""
    hooks = config.hook.pytest_physics_row, config.hook.pytest_physics_grade
    return tuple(hook.name for hook in hooks if hook.get_hookimpls())


def row_hook(config: pytest.Config) -> RowHook | None:
    implementations = config.hook.pytest_physics_row.get_hookimpls()[::-1]

    def change(benchmark: str, row: Json) -> object:
        changed = None
        for each in implementations:
            given = {"benchmark": benchmark, "row": dict(row)}
            if (returned := each.function(*(given[name] for name in each.argnames))) is not None:
                if not isinstance(returned, dict):
                    return returned
                row = changed = returned
        return changed

    return change if implementations else None


def grade_hook(config: pytest.Config) -> GradeHook | None:
    hook = config.hook.pytest_physics_grade
    return (lambda sample, reply: hook(sample=sample, reply=reply)) if hook.get_hookimpls() else None


def with_row_hook(benchmark: str, work: Callable[[RowHook | None], int]) -> int:
    """For `pytest-physics check`: has pytest load the plugins and conftest files that a run of this benchmark would."""

    class Plugin:
        @pytest.hookimpl(tryfirst=True)
        def pytest_cmdline_main(self, config: pytest.Config) -> int:
            configure(config)
            return work(row_hook(config))

    # No test runs, so pytest need not collect all garbage twice in search of their exceptions.
    arguments = ["--physics-model=check", "--collect-only", "-p", "no:unraisableexception", benchmark]
    return int(pytest.main(arguments, plugins=[Plugin()]))
