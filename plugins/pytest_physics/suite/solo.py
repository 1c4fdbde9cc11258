"""The run loop of a single process: ordinary tests first, then whichever sample is ready next."""

import queue
import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

import pytest

from pytest_physics.engine import Engine, Share
from pytest_physics.errors import RunError, UsageError
from pytest_physics.evaluation import Job
from pytest_physics.settings import Settings
from pytest_physics.suite.collection import Collection
from pytest_physics.suite.lead import Lead
from pytest_physics.suite.nodes import JOB, SampleItem, decisive, fails
from pytest_physics.values import Result

_BATCH_EVERY = 0.05  # seconds


class Solo:
    engine: Engine

    def __init__(self, settings: Settings, collection: Collection, lead: Lead) -> None:
        self._settings, self._collection, self._lead = settings, collection, lead
        self._events: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._waiting: dict[str, SampleItem] = {}
        self._failures_left = self._unfinished = 0
        self._all_finished = threading.Event()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        plan, lead = self._collection.plan, self._lead
        has_collection_errors = session.testsfailed and not session.config.option.continue_on_collection_errors
        if not plan or not plan.benchmarks or not lead.spends or has_collection_errors:
            return None  # pytest's own loop does what is right for each of these
        self.engine = Engine(
            self._settings, lead.store, lead.run_id, Share(), self, replay=self._collection.replay, urls=lead.local_urls
        )
        try:
            lead.accept(plan)
            lead.serve(self._settings.judges)
            others = [item for item in session.items if not isinstance(item, SampleItem)]
            for item, following in zip(others, [*others[1:], None], strict=False):
                if not lead.halted:
                    item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
                    _stop_if_told(session)
                    self._handle_events()
            if plan.native and not lead.halted:
                self._run_samples(session)
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
        except RunError as error:
            lead.halted = str(error)
        finally:
            lead.progress.end()
            self.engine.close()
        return True

    def done(self, job: Job, results: list[Result]) -> None:
        item = self._waiting[job.nodeid]
        item.results = results
        self._events.put(partial(self._run_sample, item))
        self._unfinished -= 1
        if not self._unfinished:
            self._all_finished.set()
        if self._failures_left and fails(results):
            self._failures_left -= 1
            if not self._failures_left:
                self.engine.stop_asking()  # at once, although the main thread may be some items behind

    def say(self, message: str) -> None:
        # Only the main thread writes, since pytest captures the output while an item runs.
        self._events.put(partial(self._lead.note, message))

    def halted(self, message: str) -> None:
        self._lead.halted = message

    def _run_samples(self, session: pytest.Session) -> None:
        self._waiting = {item.nodeid: item for item in session.items if isinstance(item, SampleItem)}
        self._unfinished = len(self._waiting)
        self._failures_left = max(0, (session.config.option.maxfail or 0) - session.testsfailed)
        survey = self.engine.survey([item.stash[JOB] for item in self._waiting.values()])
        self._lead.serve([self._settings.model] * bool(survey.to_ask))
        self._lead.announce(survey)
        self.engine.start()
        traffic = self.engine.traffic
        # After a fault, as opposed to -x, the replies in flight are worth waiting for.
        while self._waiting and (not traffic.is_stopped or (self._lead.halted and traffic.in_flight)):
            self._all_finished.wait(_BATCH_EVERY)
            with nullcontext() if self._events.empty() else self.engine.paused():
                self._handle_events()
        self.engine.close()
        self._handle_events()

    def _run_sample(self, item: SampleItem) -> None:
        del self._waiting[item.nodeid]
        self._lead.progress.in_flight = self.engine.traffic.in_flight
        item.ihook.run(item, is_scored=decisive(item.results).outcome.scored)
        _stop_if_told(item.session)

    def _handle_events(self) -> None:
        for _ in range(self._events.qsize()):
            self._events.get()()
        self._lead.show_in_flight(self.engine.traffic.in_flight)


def _stop_if_told(session: pytest.Session) -> None:
    if session.shouldfail:
        raise session.Failed(session.shouldfail)
    if session.shouldstop:
        raise session.Interrupted(session.shouldstop)
