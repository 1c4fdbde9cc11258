"""xdist's controller: it hands each worker its place in the run, and hears what the workers say."""

import json
import math
import time
from collections.abc import Generator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

import pytest

from pytest_physics.config.settings import Settings
from pytest_physics.core.errors import RunError, UsageError
from pytest_physics.core.records import from_json
from pytest_physics.core.values import Json
from pytest_physics.models.spending import Claim
from pytest_physics.models.store import SavedReply
from pytest_physics.running.engine import GRACE, WorkerShare
from pytest_physics.suite.arguments import Arguments
from pytest_physics.suite.distributed.early_stopping import PrefixFilter
from pytest_physics.suite.distributed.scheduler import Node, SampleScheduler
from pytest_physics.suite.distributed.worker import HEARTBEAT
from pytest_physics.suite.nodes import outcome_of
from pytest_physics.suite.plan import Plan
from pytest_physics.suite.reporter import Reporter
from pytest_physics.suite.resources import only_lists
from pytest_physics.suite.signals import SIGNALS


class Controller:
    """pytest and xdist call its hooks on the main thread. What a worker says arrives on one of execnet's."""

    def __init__(self, session: pytest.Session, settings: Settings, arguments: Arguments, reporter: Reporter) -> None:
        self._session, config = session, session.config
        self._config, self._settings, self._arguments, self._reporter = config, settings, arguments, reporter
        self._resources, self._recorder, self._output = reporter.resources, reporter.recorder, reporter.output
        self._history = self._resources.history()
        self._slots: dict[Node, int] = {}
        self._lost_slots: list[int] = []
        self._first_nodes: dict[str, Node] = {}
        self._if_crashed: dict[str, Json] = {}
        self._signals = config.stash[SIGNALS]
        self._channels: dict[Node, Any] = {}
        self._plans: dict[Node, str] = {}
        self._in_flight: dict[Node, int] = {}  # for each worker whose engine is open
        self._accepted, self._refusal, self._workers = "", "", 0
        self._scheduler: SampleScheduler | None = None
        self._prefix_filter: PrefixFilter | None = None
        if config.option.dist == "each":
            raise UsageError("--dist=each would ask for every sample once on each worker")
        if not only_lists(config):
            self._resources.serve(settings.targets if arguments.samples else settings.judges)

    def pytest_configure_node(self, node: Node) -> None:
        """A worker that replaces a crashed one takes that one's slot, and with it the samples."""
        self._workers = node.workerinput["workercount"]
        self._slots[node] = self._lost_slots.pop() if self._lost_slots else len(self._slots)
        self._channels[node] = node.gateway.newchannel()
        self._channels[node].setcallback(partial(self._hear, node), endmarker=("stopped",))
        spec, store = node.gateway.spec, None
        if not spec.popen or spec.chdir or spec.via:
            store = node.gateway.newchannel()
            store.setcallback(partial(self._serve_store, store))
        datasets = self._arguments.library.datasets
        node.workerinput["physics"] = {
            "channel": self._channels[node],
            "store": store,
            "run": self._resources.run_id,
            "slot": self._slots[node],
            "slots": self._workers,
            "urls": self._resources.local_urls,
            "pinned": {name: data.hub_revision for name, data in datasets.items() if data.hub_revision},
            "skipped": self._arguments.skipped,
            "history": asdict(self._history),
        }

    def pytest_testnodedown(self, node: Node, error: object) -> None:
        if error:
            self._lost_slots.append(self._slots[node])
        if isinstance(error, Exception):  # it raised, as opposed to being killed
            self._recorder.raised_on_worker(str(error))

    @pytest.hookimpl(tryfirst=True)
    def pytest_xdist_make_scheduler(self) -> SampleScheduler | None:
        """Where there are only test functions, xdist's own schedulers are used."""
        if self._arguments.samples and not only_lists(self._config):
            shares = WorkerShare(0, self._workers).active(self._settings)
            maxfail, dist = self._config.option.maxfail or 0, self._config.option.dist
            self._scheduler = SampleScheduler(
                self._slots, self._workers, shares, maxfail, dist, self._order, self._output.announce
            )
        return self._scheduler

    def pytest_xdist_node_collection_finished(self, node: Node) -> None:
        if self._refusal:
            raise pytest.UsageError(self._refusal)
        if self._accepted:
            if self._plans.pop(node) != self._accepted:
                raise pytest.UsageError("the workers collected different samples: do they all have the same data?")
            return
        if self._session.testsfailed and not self._config.option.continue_on_collection_errors:
            raise self._session.Interrupted("error during collection")
        self._accepted = self._plans.pop(node)
        plan, groups, self._if_crashed = json.loads(self._accepted)
        try:
            if not only_lists(self._config):
                self._reporter.begin(from_json(Plan, plan), self._workers)
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
        if self._scheduler:
            self._scheduler.set_samples(dict(groups))
            if early_stop := self._reporter.early_stop:
                self._prefix_filter = PrefixFilter(early_stop, self._scheduler, self._order)

    def pytest_handlecrashitem(self, crashitem: str, report: pytest.TestReport) -> None:
        """A crash in a user's pipeline is that sample's error, as an exception would be."""
        if result := self._if_crashed.get(crashitem):
            report.when = "setup"
            vars(report).update(physics_results=json.dumps([result]), physics_outcome=result["outcome"])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A sample that a replacement finishes stays one JUnit case, which pytest tells apart by node id and worker.
        vars(report)["node"] = self._first_nodes.setdefault(report.nodeid, vars(report).get("node"))
        self._output.refresh(self._total_in_flight)
        if self._scheduler and outcome_of(report):
            self._scheduler.note_report(report.nodeid)
        if self._scheduler and report.failed:
            self._scheduler.count_failure(report.nodeid)

    @pytest.hookimpl(tryfirst=True)
    def pytest_internalerror(self) -> None:
        """xdist goes on after a worker's, and would wait for ever for that worker's samples."""
        self._stop(math.inf)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        try:
            outcome = yield
            if self._scheduler and self._scheduler.is_abandoned and self._lost_slots:
                self._recorder.halt("workers crashed more often than --max-worker-restart allows")
            return outcome
        finally:
            self._finish()

    def _finish(self) -> None:
        """However the loop ended, the replies in flight are paid for, and worth waiting for."""
        self._signals.hold()
        self._stop(self._signals.grace)
        while self._in_flight and self._signals.grace > -GRACE:
            self._output.refresh(self._total_in_flight, is_stopping=True)
            deadline = self._signals.deadline
            time.sleep(HEARTBEAT / 2)
            if self._signals.deadline < deadline:
                self._stop(self._signals.grace)

    @property
    def _total_in_flight(self) -> int:
        return sum(list(self._in_flight.values()))

    def _halt(self, why: str) -> None:
        self._recorder.halt(why)
        self._stop(math.inf)

    def _stop(self, grace: float) -> None:
        if self._scheduler:
            self._scheduler.stop()
        for node in list(self._channels):
            self._order(node, "stop", grace)

    def _order(self, node: Node, *order: object) -> None:
        with suppress(OSError):  # a worker that has just died
            self._channels[node].send(order)

    def _hear(self, node: Node, message: tuple[Any, ...]) -> None:
        """Runs on one of execnet's threads."""
        match message:
            case "plan", plan:
                self._plans[node] = plan
                self._in_flight[node] = 0
            case "refuse", why:
                self._refusal = why
            case "flight", in_flight:
                self._in_flight[node] = in_flight
                self._output.refresh(self._total_in_flight)
            case "claim", number, *claim:
                self._resources.budget.request(
                    Claim(node.gateway.id, *claim), partial(self._order, node, "answer", number)
                )
            case "settle", target, most, cost:
                self._resources.budget.settle(Claim(node.gateway.id, target, most), cost)
            case "say", note:
                self._recorder.note(note)
            case "halted", why:
                self._halt(why)
            case ("stopped",):
                self._in_flight.pop(node, None)
                self._resources.budget.forget(node.gateway.id)
        if listener := self._prefix_filter or self._scheduler:
            listener.hear(node, message)

    def _serve_store(self, channel: Any, request: tuple[str, Any]) -> None:
        store = self._resources.store
        answer: object = None
        try:
            match request:
                case "find", keys:
                    answer = [tuple(row) for row in store.find(keys)]
                case "knows", model:
                    answer = store.knows(model)
                case "save", row:
                    store.save(SavedReply(*row)).add_done_callback(self._halt_if_unsaved)
                    return
        except RunError as error:
            self._halt(str(error))
        with suppress(OSError):
            channel.send(answer)

    def _halt_if_unsaved(self, saved: Future[None]) -> None:
        if error := saved.exception():
            self._halt(str(error))
