"""The background loop that evaluates one process's samples, as many at once as its share of the limits allows."""

import asyncio
import threading
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from pytest_physics.errors import RunError, SampleError, Skipped, Stopped
from pytest_physics.evaluation import Evaluator, Job
from pytest_physics.models.model import Shelf
from pytest_physics.models.replay import Replay
from pytest_physics.models.traffic import Traffic
from pytest_physics.roster import Roster
from pytest_physics.settings import Settings
from pytest_physics.values import Result

GRACE = 1.5  # seconds that replies in flight get, after a stop, to arrive and be saved
_THREADS, _PAUSE = 4, 0.1
T = TypeVar("T")


class Listener(Protocol):
    """Hears from the engine, on the engine's thread."""

    def done(self, job: Job, results: list[Result]) -> None: ...
    def say(self, message: str) -> None: ...
    def halted(self, message: str) -> None: ...


@dataclass(frozen=True)
class Share:
    """This process's place among those that divide the run's limits."""

    index: int = 0
    count: int = 1

    def active(self, settings: Settings) -> int:
        return min(self.count, settings.in_flight(self.count))

    def traffic(self, settings: Settings) -> Traffic:
        active = self.active(settings)
        each, spare = divmod(settings.in_flight(self.count), active)
        if not settings.rpm:
            return Traffic(each + (self.index < spare))
        return Traffic(each + (self.index < spare), settings.rpm / active, self.index * 60 / settings.rpm)


@dataclass(frozen=True)
class Survey:
    saved: int = 0
    to_ask: int = 0


class Engine:
    def __init__(
        self,
        settings: Settings,
        shelf: Shelf,
        run_id: str,
        share: Share,
        listener: Listener,
        *,
        replay: Replay | None,
        urls: Mapping[str, str],
    ) -> None:
        """`urls` has the address of each model served on this machine, by the time that it is asked."""
        self._settings, self._listener, self._is_replay = settings, listener, replay is not None
        self.traffic = share.traffic(settings)
        self._roster = Roster(settings, shelf, run_id, self.traffic, urls=urls, say=listener.say, halt=self._halt)
        self.evaluator = Evaluator(settings, self._roster, replay, self._halt)
        self._is_halted, self._closing = False, threading.Lock()
        self._jobs: list[Job] = []
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_THREADS, "pytest-physics"))
        self._thread = threading.Thread(target=self._loop.run_forever, name="pytest-physics", daemon=True)
        self._thread.start()

    def survey(self, jobs: Sequence[Job]) -> Survey:
        """Takes on the jobs and counts their saved replies, which go first so that none waits behind a slow one."""
        repeats, self._jobs = self._settings.repeats, list(jobs)
        if self._is_replay:
            return Survey()
        if not self._roster.model.may_have_saved():
            return Survey(0, repeats * len(jobs))  # an upper bound, which spares reading every figure first
        saved = {job.nodeid: self._count_saved(job) for job in jobs}
        self._jobs.sort(key=lambda job: saved[job.nodeid] not in (None, repeats))
        counts = [count for count in saved.values() if count is not None]
        return Survey(sum(counts), repeats * len(counts) - sum(counts))

    def start(self) -> None:
        with self._closing:
            if not self.traffic.is_stopped:
                asyncio.run_coroutine_threadsafe(self._run(), self._loop)

    def call(self, work: Coroutine[Any, Any, T]) -> T:
        if self._loop.is_closed():
            work.close()
            raise Stopped
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Two busy threads lose more to the GIL than they gain. The loop goes on after `_PAUSE` whatever happens."""
        resume = threading.Event()
        self._loop.call_soon_threadsafe(resume.wait, _PAUSE)
        try:
            yield
        finally:
            resume.set()

    def stop_asking(self) -> None:
        self.traffic.is_stopped = True

    def close(self) -> None:
        self.stop_asking()
        with self._closing:
            if self._thread.is_alive():
                self.call(self._wind_down())
                self._loop.call_soon_threadsafe(self._loop.stop)
                self._thread.join()
                self._loop.close()

    def _count_saved(self, job: Job) -> int | None:
        """None for a sample that will not be asked at all."""
        if job.skipped:
            return None
        if job.benchmark.lacks_hint(job.sample) and self._settings.judges:
            return 0  # its prompt is not known until a judge has been heard
        try:
            job.request = job.benchmark.request(job.sample)
        except (Skipped, SampleError):
            return None
        job.saved = {n: reply for n in self._repeats if (reply := self._roster.model.saved(job.request.repeated(n)))}
        return len(job.saved)

    async def _run(self) -> None:
        # A few more than the slots, so that a figure is ready whenever one comes free.
        runners = self.traffic.concurrency + 2 + self.traffic.concurrency // 8
        turns = (
            (job, repeat, results) for job in self._jobs for results in [list[Result]()] for repeat in self._repeats
        )
        await asyncio.gather(*(self._work(turns) for _ in range(runners)))

    @property
    def _repeats(self) -> range:
        return range(self._settings.repeats)

    async def _work(self, turns: Iterator[tuple[Job, int, list[Result]]]) -> None:
        for job, repeat, results in turns:
            if self.traffic.is_stopped:
                return
            try:
                results.append(await self.evaluator.evaluate(job, repeat))
            except Stopped:
                return
            if len(results) == self._settings.repeats:
                job.request = job.saved = None
                self._listener.done(job, sorted(results, key=lambda result: result.repeat))

    def _halt(self, error: RunError) -> bool:
        is_first, self._is_halted = not self._is_halted, True
        if is_first:
            self._listener.halted(str(error))
        self.stop_asking()
        return is_first

    async def _wind_down(self) -> None:
        deadline = self._loop.time() + GRACE
        await asyncio.sleep(0.01)
        while self.traffic.in_flight and self._loop.time() < deadline:
            await asyncio.sleep(0.02)
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.traffic.close()
        await self._loop.shutdown_asyncgens()
