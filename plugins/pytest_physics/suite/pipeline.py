"""`@pytest.mark.physics`: a user's own test function, run once for each sample."""

import base64
import io
from collections import defaultdict
from collections.abc import Generator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol, Self

import pytest

from pytest_physics.catalog.benchmark import Benchmark
from pytest_physics.core.errors import RunError, SampleError, Skipped, Stopped, UsageError
from pytest_physics.core.text import error_line
from pytest_physics.core.values import Request, Result, Sample
from pytest_physics.core.verdict import Outcome, Verdict
from pytest_physics.reporting.terminal import failure_text
from pytest_physics.running.engine import Engine
from pytest_physics.running.evaluation import Job, PartialResult
from pytest_physics.suite.collection import Collection
from pytest_physics.suite.nodes import JOB, REPEAT, Miss, attach, fails, failure_repr

if TYPE_CHECKING:
    import PIL.Image


class HasEngine(Protocol):
    engine: Engine


class SampleImage(bytes):
    """The bytes of an upright, opaque PNG or JPEG, as they would be sent to a model."""

    mime: str

    @classmethod
    def of(cls, data: bytes, mime: str) -> Self:
        image = cls(data)
        image.mime = mime
        return image

    @property
    def data_url(self) -> str:
        return f"data:{self.mime};base64,{base64.b64encode(self).decode()}"

    def open(self) -> "PIL.Image.Image":
        import PIL.Image

        return PIL.Image.open(io.BytesIO(self))


class PhysicsSample:
    """The `sample` argument of a test marked `physics`."""

    prompt: str
    system: str
    images: list[SampleImage]

    def __init__(self, benchmark: Benchmark, sample: Sample, repeat: int, process: HasEngine) -> None:
        self.id, self.subset, self.language, self.repeat = sample.id, sample.subset, sample.language, repeat
        self.question, self.gold = sample.question, sample.gold
        self.fields: Mapping[str, list[str]] = sample.fields
        self._benchmark, self._sample, self._process = benchmark, sample, process
        self._result: Result | None = None
        self._request: Request | None = None

    def __repr__(self) -> str:
        return f"<sample {self._sample.key} of {self._benchmark.name}>"

    def assert_correct(self, reply: str | None) -> Verdict:
        """Grades the reply with the run's cascade and judges, and fails the test unless it is correct."""
        __tracebackhide__ = True
        if not isinstance(reply, str | None):
            raise TypeError(f"assert_correct takes the reply's text, not {type(reply).__name__}")
        if self._result:
            raise RuntimeError("assert_correct was called twice for one sample; use --repeats for several tries")
        engine = self._process.engine
        result = self._result = engine.call(engine.evaluator.evaluate(self._job, self.repeat, reply or ""))
        if result.outcome is not Outcome.CORRECT:
            raise Miss(failure_text(result))
        return Verdict(result.outcome, result.stage, result.reason, result.answer)

    def _open(self, job: Job, max_image_bytes: int) -> None:
        from pytest_physics.catalog.images import render

        self._job, self._result, engine = job, None, self._process.engine
        request = self._request = engine.call(engine.evaluator.request(PartialResult(job)))
        self.prompt, self.system = request.prompt, request.system
        self.images = [SampleImage.of(image.data, image.mime) for image in render(request, max_image_bytes)]

    def _close(self) -> None:
        self.images, self._result = [], None


class Pipeline:
    def __init__(self, collection: Collection, process: HasEngine) -> None:
        self._collection, self._process, self._settings = collection, process, collection.settings

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if not (marker := metafunc.definition.get_closest_marker("physics")):
            return
        library, test = self._collection.library, metafunc.definition
        try:
            if len(marker.args) != 1 or marker.kwargs or "sample" not in metafunc.fixturenames:
                raise UsageError('write @pytest.mark.physics("BENCHMARK") on a test that takes `sample`')
            word, _, variant = str(marker.args[0]).partition("@")
            folder = test.path.parent if library.find(word, test.path.parent) else self._settings.home
            benchmarks = library.load(library.find_one(word, folder), variant)
        except UsageError as error:
            self._collection.refuse(f"{test.nodeid}: {error}")
            return
        repeats = range(self._settings.repeats)

        def param(benchmark: Benchmark, sample: Sample, repeat: int) -> object:
            variant = f"{benchmark.variant_name}-" if len(benchmarks) > 1 else ""
            name = f"{variant}{sample.subset}-{sample.key}" + (f"-r{repeat + 1}" if len(repeats) > 1 else "")
            return pytest.param(PhysicsSample(benchmark, sample, repeat, self._process), id=name)

        params = [param(each, sample, n) for each in benchmarks for sample in library.samples(each) for n in repeats]
        metafunc.parametrize("sample", params)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        """Two tests on one benchmark are two systems, so each is then reported under a name of its own."""
        ours = [(item, sample) for item in items if (sample := _sample_of(item))]
        systems = defaultdict[str, dict[tuple[str, ...], str]](dict)
        for item, sample in ours:
            names = systems[sample._benchmark.name]
            if (system := _system_of(item)) not in names:
                name = "-".join(system[1:])
                names[system] = name if name not in names.values() else f"{name}.{len(names) + 1}"
        for item, sample in ours:
            name = sample._benchmark.name
            if len(systems[name]) > 1 or name in self._collection.arguments.samples:
                name += f"@{systems[name][_system_of(item)]}"
            item.stash[JOB] = Job(item.nodeid, sample._benchmark, replace(sample._sample, benchmark=name))
            item.stash[REPEAT] = sample.repeat
        yield

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if (sample := _sample_of(item)) and not item.config.option.setuponly:
            try:
                sample._open(item.stash[JOB], self._settings.max_image_bytes)
            except Skipped as skip:
                pytest.skip(str(skip))
            except (SampleError, RunError, Stopped) as error:
                pytest.fail(str(error), pytrace=False)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if not (sample := _sample_of(item)) or call.when == "teardown" or (call.when == "setup" and report.passed):
            return report
        result, raised = sample._result, call.excinfo.value if call.excinfo else None
        so_far = PartialResult(item.stash[JOB], sample.repeat, "pipeline", sample._request)
        # Once a reply is graded as a miss, nothing that the test does with the exception takes it out of the accuracy.
        is_miss = result is not None and fails([result])
        if isinstance(raised, pytest.skip.Exception) and not is_miss:
            result = so_far.ended(Outcome.SKIPPED, str(raised))
        elif not result or (raised and not is_miss):
            reason = f"{type(raised).__name__}: {raised}" if raised else "the test never called sample.assert_correct"
            result = replace(
                so_far.ended(Outcome.ERROR, error_line(reason, 500)), reply=result.reply if result else None
            )
            vars(report)["physics_traceback"] = bool(raised) and not isinstance(raised, pytest.fail.Exception | Stopped)
        if fails([result]) and not vars(report).get("physics_traceback"):
            report.outcome, report.longrepr = "failed", failure_repr(result, item, failure_text(result))
        if result.outcome is Outcome.ERROR:
            report.when = "setup"  # the only failures that JUnit files call errors
        attach(report, [result], item)
        sample._close()
        return report


def _sample_of(item: pytest.Item) -> PhysicsSample | None:
    sample = item.callspec.params.get("sample") if hasattr(item, "callspec") else None
    return sample if isinstance(sample, PhysicsSample) else None


def _system_of(item: pytest.Item) -> tuple[str, ...]:
    """The test function, and its other parameters."""
    assert isinstance(item, pytest.Function)
    others = (
        str(value) if isinstance(value, str | int | float) else f"{name}{item.callspec.indices[name]}"
        for name, value in item.callspec.params.items()
        if name != "sample"
    )
    return item.nodeid.partition("[")[0], item.originalname, *others
