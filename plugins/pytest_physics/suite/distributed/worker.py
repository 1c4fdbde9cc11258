"""An xdist worker: it evaluates its share of the samples, and tells the controller as each is ready.

From the controller: ("count", places), ("go",), ("answer", number of a claim, refusal), and ("stop", seconds that the
replies in flight may take).
To it: ("plan", json), ("refuse", why), ("counted", saved, to_ask), ("ready", place, fails), ("flight", count),
("claim", number, target, most), ("settle", target, most, cost), ("say", message), ("halted", why),
and at last ("stopped",).
Under --stop-early it hears ("allow", count, is_final), says ("graded", place, fails, results) in place of "ready", and
("idle",) once it has done all that it was finally allowed.
"""

import json
import os
import signal
import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

import pytest

from pytest_physics.catalog.library import Library
from pytest_physics.config.settings import read_settings
from pytest_physics.core.errors import PhysicsError, RunError
from pytest_physics.core.long_texts import shortened
from pytest_physics.core.records import to_json
from pytest_physics.core.values import Json, Result
from pytest_physics.core.verdict import Outcome
from pytest_physics.models.store import SavedReply, Store
from pytest_physics.running.engine import GRACE, Engine, WorkerShare
from pytest_physics.running.evaluation import Job, PartialResult, our_fault
from pytest_physics.suite.arguments import read_arguments
from pytest_physics.suite.collection import Collection
from pytest_physics.suite.distributed.dealing import group_numbers
from pytest_physics.suite.distributed.remote_budget import RemoteBudget
from pytest_physics.suite.hooks import grade_hook, row_hook
from pytest_physics.suite.markers import OutcomeHistory
from pytest_physics.suite.nodes import JOB, REPEAT, SampleItem, fails
from pytest_physics.suite.pipeline import Pipeline
from pytest_physics.suite.signals import SIGNALS

HEARTBEAT = 0.1  # seconds


def worker_plugins(config: pytest.Config) -> list[object]:
    handoff: Json = config.workerinput["physics"]  # type: ignore[attr-defined]
    try:
        settings = read_settings(config.option, config.invocation_params.dir)
        library = Library(settings, handoff["pinned"], row_hook(config))
        arguments = read_arguments(config, settings, library, handoff["skipped"])
        store = Store(settings.store, check=bool(handoff["store"]), say=partial(_send, handoff["channel"], "say"))
    except PhysicsError as error:
        config.args = []
        handoff["channel"].send(("refuse", f"on a worker: {error}"))
        return []
    config.add_cleanup(store.close)
    collection = Collection(config, settings, arguments, OutcomeHistory(**handoff["history"]))
    worker = Worker(config, collection, store, handoff)
    return [collection, worker, Pipeline(collection, worker)]


class SharedStore:
    """A worker on another machine keeps a store of its own, and also uses its controller's."""

    def __init__(self, own: Store, channel: Any) -> None:
        self._own, self._channel, self._lock = own, channel, threading.Lock()

    def find(self, keys: Sequence[str]) -> list[SavedReply]:
        rows = [*self._own.find(keys), *(SavedReply(*row) for row in self._call("find", keys) or ())]
        return sorted(rows, key=lambda row: -row.saved_at)

    def knows(self, model: str) -> bool:
        return self._own.knows(model) or bool(self._call("knows", model))

    def save(self, row: SavedReply) -> Future[None]:
        with suppress(OSError):  # the controller is gone, and the worker is about to stop
            self._channel.send(("save", tuple(row)))
        return self._own.save(row)

    def _call(self, *request: object) -> Any:
        try:
            with self._lock:
                self._channel.send(request)
                return self._channel.receive()
        except (OSError, EOFError):
            raise RunError("the controller is gone") from None


class Worker:
    """xdist runs the items on the main thread. A thread of ours takes the orders, and closes the engine."""

    engine: Engine

    def __init__(self, config: pytest.Config, collection: Collection, store: Store, handoff: Json) -> None:
        self._collection, self._store, self._handoff, self._channel = collection, store, handoff, handoff["channel"]
        self._signals = config.stash[SIGNALS]
        self._send = partial(_send, self._channel)
        self._budget = RemoteBudget(self._send, has_cap=collection.settings.max_cost is not None)
        self._places: dict[str, int] = {}
        self._orders = threading.Thread(target=self._take_orders, name="pytest-physics orders", daemon=True)
        self._is_stopping, self._failures = False, 0
        self._has_started = self._owes_idle = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        collection, handoff, self._session = self._collection, self._handoff, session
        if not collection.plan:
            self._send("refuse", collection.refusal or "a worker failed to collect; run it without -n to see why")
            return
        self._plan = collection.plan
        self.engine = Engine(
            collection.settings,
            SharedStore(self._store, handoff["store"]) if handoff["store"] else self._store,
            handoff["run"],
            WorkerShare(handoff["slot"], handoff["slots"]),
            self,
            spending=self._budget,
            replay=collection.replay,
            urls=handoff["urls"],
            allowed_errors=self._plan.allowed_errors,
            grade_hook=grade_hook(session.config),
        )
        self._send("plan", json.dumps([to_json(self._plan), *_for_scheduling(session.items)]))
        self._orders.start()
        self._signals.install(on_signal=self._store.stop_waiting)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self) -> Generator[None]:
        if self._orders.ident:
            self._signals.hold()
            self._stop(self._signals.grace)
            self._orders.join()
        if self._signals.received not in (None, signal.SIGINT):
            # Its replies are saved. It now dies as the signal asked, and a controller that goes on replaces it.
            self._store.close()
            os._exit(128 + (self._signals.received or 0))
        yield

    def done(self, job: Job, results: list[Result]) -> None:
        item = self._session.items[place := self._places[job.nodeid]]
        assert isinstance(item, SampleItem)
        item.results = results
        if self._collection.settings.stop_early:
            if not self._signals.received:
                self._send("graded", place, fails(results), json.dumps([shortened(r).to_json() for r in results]))
            return
        if not self._signals.received:
            self._send("ready", place, fails(results))
        if fails(results):
            self._failures += 1
            if self._failures == self._session.config.option.maxfail:
                self.engine.stop(GRACE)  # at once, although the controller's order may be slow to come

    def say(self, message: str) -> None:
        self._send("say", message)

    def halted(self, message: str) -> None:
        self._send("halted", message)

    def _stop(self, grace: float) -> None:
        self.engine.stop(grace)
        self._is_stopping = True

    def _take_orders(self) -> None:
        told_at = 0.0
        while not self._is_stopping or self.engine.is_busy:
            try:
                self._obey(*self._channel.receive(HEARTBEAT))
            except self._channel.TimeoutError:
                pass
            except (OSError, EOFError):  # the controller is gone
                self._stop(GRACE)
                time.sleep(HEARTBEAT)
            if self._owes_idle and self._has_started and not self.engine.is_busy and not self._is_stopping:
                self._owes_idle = False
                self._send("idle")
            if time.monotonic() - told_at >= HEARTBEAT / 2:
                told_at = time.monotonic()
                self._send("flight", self.engine.limits.in_flight)
            if self._signals.received:
                self._stop(self._signals.grace)
        try:
            self.engine.close()
        finally:
            self._send("stopped")

    def _obey(self, *order: Any) -> None:
        try:
            match order:
                case "count", places:
                    self._count(places)
                case ("go",):
                    self.engine.start()
                    self._has_started = True
                case "allow", count, is_final:
                    self.engine.allow(count, is_final=is_final)
                    self._owes_idle = is_final
                case "answer", number, refusal:
                    self._budget.answer(number, refusal)
                case "stop", grace:
                    self._stop(grace)
                    if not self._plan.asks_the_model:
                        self._session.shouldstop = "the run has stopped"  # xdist's own scheduler is in charge
        except Exception as error:
            self.halted(str(error) if isinstance(error, RunError) else our_fault(error))

    def _count(self, places: list[int]) -> None:
        jobs = {place: self._session.items[place].stash[JOB] for place in places}
        self._places = {job.nodeid: place for place, job in jobs.items()}
        count = self.engine.take_on(list(jobs.values()), self._plan.order)
        self._send("counted", count.saved, count.to_ask)


def _for_scheduling(items: Sequence[pytest.Item]) -> tuple[list[tuple[int, int]], dict[str, Json]]:
    """The place and group of each sample that the engine evaluates; and for each other, its result after a crash."""
    jobs = {place: item.stash[JOB] for place, item in enumerate(items) if isinstance(item, SampleItem)}
    pipelines = (
        (item, PartialResult(item.stash[JOB], item.stash[REPEAT], "pipeline")) for item in items if REPEAT in item.stash
    )
    why = "the worker crashed while it ran this test"
    crashed = {item.nodeid: so_far.ended(Outcome.ERROR, why).to_json() for item, so_far in pipelines}
    return list(zip(jobs, group_numbers(list(jobs.values())), strict=True)), crashed


def _send(channel: Any, *message: object) -> None:
    with suppress(OSError):  # the controller is gone, which the thread that takes its orders finds too
        channel.send(message)
