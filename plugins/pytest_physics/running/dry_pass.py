"""Going through a run without sending anything, to find the requests that have no saved reply.

A judge's request is found only once all that it depends on is saved, so batches come in rounds.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from pytest_physics.config.settings import Settings
from pytest_physics.core.errors import RunError
from pytest_physics.core.long_texts import shortened
from pytest_physics.core.values import Result
from pytest_physics.models.model import Offline, Unsent
from pytest_physics.models.replay import Replay
from pytest_physics.models.store import Store
from pytest_physics.running.engine import WorkerShare
from pytest_physics.running.evaluation import Evaluator, GradeHook, Job
from pytest_physics.running.models import ModelSet


@dataclass(frozen=True)
class Attempt:
    """How far one reply to one sample got, and the requests that it waits for."""

    result: Result
    unsent: list[Unsent]


@dataclass(frozen=True)
class DryRun:
    settings: Settings
    store: Store
    run_id: str
    jobs: Sequence[Job]
    replay: Replay | None
    grade_hook: GradeHook | None
    say: Callable[[str], None]

    def attempts(self) -> list[Attempt]:
        return asyncio.run(self._attempts())

    async def _attempts(self) -> list[Attempt]:
        settings, offline, attempts = self.settings, Offline(), list[Attempt]()

        def halt(error: RunError) -> bool:
            raise error

        limits = WorkerShare().limits(settings, lambda _: None)
        models = ModelSet(settings, self.store, self.run_id, limits, urls={}, say=self.say, halt=halt, offline=offline)
        evaluator = Evaluator(settings, models, self.replay, halt, self.grade_hook)
        for job in self.jobs:
            for repeat in range(settings.repeats):
                known = len(offline.unsent)
                result = shortened(await evaluator.evaluate(job, repeat))
                new = islice(reversed(offline.unsent.values()), len(offline.unsent) - known)
                attempts.append(Attempt(result, list(new)[::-1]))
            evaluator.forget(job)
        return attempts


def unsent_in(attempts: Sequence[Attempt]) -> list[Unsent]:
    return [each for attempt in attempts for each in attempt.unsent]
