"""The collection tree (benchmark, subset, sample), and how a sample's results travel with its report."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from pytest_physics.catalog.benchmark import Benchmark
from pytest_physics.core.grouping import grouped
from pytest_physics.core.values import Result, Sample
from pytest_physics.core.verdict import Outcome
from pytest_physics.reporting.terminal import failure_line, failure_text
from pytest_physics.running.evaluation import Job
from pytest_physics.suite.arguments import item_name

JOB = pytest.StashKey[Job]()
REPEAT = pytest.StashKey[int]()  # of an item of a user's pipeline
_HOOKS = pytest.StashKey["_RootHooks"]()


class Miss(AssertionError):
    """A sample that is not correct. Its message is the whole story, so it is shown without a traceback."""


class _RootHooks:
    """A sample lies in no folder, so the conftest files that apply to it are those of the project's root."""

    def __init__(self, config: pytest.Config) -> None:
        self._plugins = config.pluginmanager
        conftests = ((name, each) for name, each in self._plugins.list_name_plugin() if name.endswith("conftest.py"))
        self._below = {each for name, each in conftests if not config.rootpath.is_relative_to(Path(name).parent)}

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, self._plugins.subset_hook_caller(name, self._below))


class Group(pytest.Collector):
    def __init__(self, *, children: Callable[["Group"], Iterator[pytest.Item | pytest.Collector]], **node: Any) -> None:
        super().__init__(**node)
        self._children = children

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        return self._children(self)


class BenchmarkNode(Group):
    pass


class SubsetNode(Group):
    pass


class SampleItem(pytest.Item):
    """The engine has evaluated the sample by the time that it runs; the item asserts the verdict."""

    results: Sequence[Result] = ()  # given by whoever runs the engine, just before the item is run

    @property
    def ihook(self) -> Any:
        stash = self.config.stash
        return stash.get(_HOOKS, None) or stash.setdefault(_HOOKS, _RootHooks(self.config))

    @property
    def location(self) -> tuple[str, int, str]:
        """A path that matches the node id keeps pytest from printing a second one beside it."""
        return self.nodeid.partition("::")[0], 0, self.name

    def setup(self) -> None:
        """JUnit files call a failure an error only if it happens here."""
        if self.results and (result := decisive(self.results)).outcome is Outcome.ERROR:
            pytest.fail(failure_text(result), pytrace=False)

    def runtest(self) -> None:
        result = decisive(self.results)
        if result.outcome is Outcome.SKIPPED:
            pytest.skip(result.reason)
        if result.outcome is not Outcome.CORRECT:
            raise Miss(failure_text(result))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, Miss):
            return failure_repr(decisive(self.results), self, str(excinfo.value))
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def benchmark_node(session: pytest.Session, benchmark: Benchmark, samples: Sequence[Sample]) -> pytest.Collector:
    by_subset, file = grouped(samples, lambda sample: sample.subset), benchmark.data.file.absolute()

    def subsets(parent: Group) -> Iterator[pytest.Collector]:
        for name in dict.fromkeys([*benchmark.spec.subsets, *by_subset]):
            if name in by_subset:
                yield SubsetNode.from_parent(parent, name=name, children=items)

    def items(parent: Group) -> Iterator[pytest.Item]:
        for sample in by_subset[parent.name]:
            name = item_name(sample)
            nodeid = f"{parent.nodeid}::{name}"
            item = SampleItem.from_parent(parent, name=name, nodeid=_encodable(nodeid), path=file)
            item.stash[JOB] = Job(nodeid, benchmark, sample)
            yield item

    path = session.config.rootpath / benchmark.name
    return BenchmarkNode.from_parent(session, name=benchmark.name, nodeid=benchmark.name, path=path, children=subsets)


def _encodable(nodeid: str) -> str:
    """pytest puts the node id into an environment variable, which an ASCII locale cannot give every character."""
    encoding = sys.getfilesystemencoding()
    return nodeid.encode(encoding, "backslashreplace").decode(encoding)


def failure_repr(result: Result, item: pytest.Item, text: str) -> Any:
    """What pytest makes of any failure without a traceback, so that other plugins can read it."""
    try:
        raise Miss(text)
    except Miss:
        shown = pytest.ExceptionInfo.from_current().getrepr(style="value", chain=False)
    if crash := shown.reprcrash:
        crash.path, crash.lineno, crash.message = str(item.path), (item.location[1] or 0) + 1, failure_line(result)
    return shown


def decisive(results: Sequence[Result]) -> Result:
    """The repeat whose outcome the sample's item takes: an error, else a miss, else any."""
    if len(results) == 1:
        return results[0]
    return min(results, key=lambda result: (result.outcome is not Outcome.ERROR, result.outcome is Outcome.CORRECT))


def fails(results: Sequence[Result]) -> bool:
    return decisive(results).outcome not in (Outcome.CORRECT, Outcome.SKIPPED)


def attach(
    report: pytest.TestReport, results: Sequence[Result], item: pytest.Item, *, is_explained: bool = True
) -> None:
    """On a worker as plain text, which xdist can carry to its controller.

    A report that another plugin has failed is not explained by the results, and is shown as pytest would show it.
    """
    result, is_worker = decisive(results), hasattr(item.config, "workerinput")
    vars(report)["physics_results"] = json.dumps([each.to_json() for each in results]) if is_worker else results
    if is_explained:
        vars(report)["physics_outcome"] = result.outcome.value
    if item.config.option.physics_junit_case_properties:
        item.user_properties += [("outcome", result.outcome.value), ("stage", result.stage)]


def detach(report: pytest.TestReport) -> list[Result]:
    carried = vars(report).pop("physics_results", ())
    return [Result.from_json(row) for row in json.loads(carried)] if isinstance(carried, str) else list(carried)


def outcome_of(report: object) -> str | None:
    return getattr(report, "physics_outcome", None)
