"""--batch: asking through the providers' batch services, in rounds, until nothing is left to ask."""

import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import IO

from filelock import FileLock, Timeout

from pytest_physics.config.targets import Target
from pytest_physics.core.errors import RunError, SampleError
from pytest_physics.core.text import error_line, money, plural, some
from pytest_physics.core.values import Json
from pytest_physics.models.batches.jobs import FORMAT_VERSION, BatchJob, JobRecords
from pytest_physics.models.batches.lines import request_line
from pytest_physics.models.batches.services import BatchState, open_service
from pytest_physics.models.faults import Fault, FaultKind
from pytest_physics.models.keys import model_key
from pytest_physics.models.model import Unsent
from pytest_physics.models.parameters import Parameters
from pytest_physics.models.spending import Budget
from pytest_physics.running.batch_intake import Intake, Wanted
from pytest_physics.running.dry_pass import Attempt, DryRun, unsent_in
from pytest_physics.running.forecast import forecast

_LISTING_LAG = 10.0  # seconds after which a batch that was submitted is taken to be listed
_OVERLOADED = (503, 529)  # the provider took nothing
_UNANSWERED = (0, 408, 502, 504, 524)  # the provider may still be at work on the request
_LONGEST_PAUSE = 30.0


def ask_in_batches(run: DryRun, budget: Budget, show: Callable[[str], None]) -> dict[str, str]:
    """Returns why each request that is still without a reply failed, by its key. `show` takes lines of progress."""
    records = JobRecords(run.settings.store / "batches")
    with ExitStack() as cleanup:
        try:
            records.folder.mkdir(exist_ok=True)
            cleanup.enter_context(FileLock(records.folder / "lock", timeout=0))
        except Timeout:
            raise RunError("another run with --batch is using this store, and might submit the same requests") from None
        targets = [target for target in run.settings.targets if not target.replay_file]
        askers = [cleanup.enter_context(closing(_Asker(run, target, records, budget, show))) for target in targets]
        # One model may be both the model and a judge, and then the first collects the jobs of both.
        for asker in {model_key(asker.target): asker for asker in reversed(askers)}.values():
            asker.pick_up()
        while True:
            _wait(askers)
            attempts = run.attempts()
            unsent = {asker: asker.worth_asking(unsent_in(attempts)) for asker in askers}
            if not any(unsent.values()):
                return {key: cause for asker in askers for key, cause in asker.failures.items()}
            _require_room(run, budget, attempts)
            for asker, requests in unsent.items():
                asker.submit(requests)


def _wait(askers: Sequence["_Asker"]) -> None:
    pause = 0.1
    while sum(asker.collect() for asker in askers):
        time.sleep(pause := min(_LONGEST_PAUSE, 1.3 * pause))


def _require_room(run: DryRun, budget: Budget, attempts: Sequence[Attempt]) -> None:
    estimate = forecast(run.settings, run.store, attempts, is_batch=True)
    if budget.cap is not None and budget.spent + (cost := estimate.known_cost).high > budget.cap:
        advice = "raise it" + (", or first run --sample=20 for a closer estimate" if estimate.is_assumed else "")
        left = f"{money(max(0, budget.cap - budget.spent))} is left of --max-cost={budget.cap:g}"
        raise RunError(
            f"no batch was submitted: the rest may cost {money(cost.low)} to {money(cost.high)}, and {left}; {advice}"
        )


class _Asker:
    """The batches of one model or judge."""

    def __init__(
        self, run: DryRun, target: Target, records: JobRecords, budget: Budget, show: Callable[[str], None]
    ) -> None:
        self.target, self._run, self._records, self._budget, self._show = target, run, records, budget, show
        self._service = open_service(target, run.settings.retries)
        self._parameters = Parameters(target, run.say, may_stream=False)
        self._open: dict[str, BatchJob] = {}  # by the batch's id
        self._shown: dict[str, int] = {}
        self._keys: dict[str, str] = {}  # for a request's key, that of its line, which differs if a figure was shrunk
        self._tries, self._sent, self._faults = Counter[str](), dict[str, Json](), dict[str, Fault]()  # by a line's key
        self._most_requests = self._service.most_requests
        self.failures: dict[str, str] = {}

    def close(self) -> None:
        self._service.close()

    def pick_up(self) -> None:
        """Takes on the jobs that an earlier run left, whatever it had selected."""
        for job in self._records.all():
            if job.requests and job.model == model_key(self.target):
                with self._explained(job):
                    if not (batch_id := job.batch_id or self._find(job)):
                        self._records.discard(job)  # it was never submitted
                        continue
                self._open[batch_id] = self._records.write(replace(job, batch_id=batch_id))
                self._show(f"{self.target.title}: picked up the batch {batch_id}")
        if self._open and self.target.is_judge and self._run.settings.fresh:
            raise RunError("a judge's batch is still open, and --fresh would ask the model again: run without it")

    def worth_asking(self, unsent: Sequence[Unsent]) -> list[Unsent]:
        ours = [each for each in unsent if each.model.target is self.target and each.key not in self.failures]
        for each in ours:
            if (key := self._keys.get(each.key)) and (cause := self._reason_to_give_up(each, key)):
                self.failures[each.key] = f"{self.target.title}: {error_line(cause)}"
        return [each for each in ours if each.key not in self.failures]

    def submit(self, unsent: Sequence[Unsent]) -> None:
        with tempfile.TemporaryFile(dir=self._records.folder) as file:
            requests: dict[str, Json] = {}
            for each in unsent:
                try:
                    line = request_line(each, self._parameters)
                except SampleError as error:
                    self.failures[each.key] = str(error)
                    continue
                is_full = (
                    len(requests) >= self._most_requests or file.tell() + len(line.text) >= self._service.most_bytes
                )
                if requests and is_full:
                    self._submit(requests, file)
                    requests = {}
                    file.truncate(file.seek(0))
                file.write(line.text + b"\n")
                self._keys[each.key], requests[line.key] = line.key, line.details
                self._tries[line.key] += 1
                self._sent[line.key] = self._parameters.of(each.request)
                self._faults.pop(line.key, None)
            if requests:
                self._submit(requests, file)

    def collect(self) -> int:
        """Takes in the batches that have ended, and returns how many have not."""
        for batch_id, job in list(self._open.items()):
            with self._explained(job):
                state = self._service.state(batch_id)
                if self._shown.get(batch_id) != state.done:
                    self._shown[batch_id] = state.done
                    self._show(f"{self.target.title}: batch {batch_id}: {state.done:,} of {len(job.requests):,} done")
                if state.stage != "running":
                    self._take_in(self._open.pop(batch_id), state)
        return len(self._open)

    def _reason_to_give_up(self, unsent: Unsent, key: str) -> str:
        if not (fault := self._faults.get(key)):
            return "its reply could not be used"
        may_pass = fault.is_retryable and self._tries[key] <= self._run.settings.retries
        return "" if may_pass or self._parameters.adapt(fault, unsent.request, self._sent[key]) else fault.message

    def _submit(self, requests: dict[str, Json], lines: IO[bytes]) -> None:
        with self._explained():
            file_id, newest = self._service.upload(lines), self._service.newest()
        for attempt in range(self._run.settings.retries + 1):
            job = BatchJob(
                format=FORMAT_VERSION,
                name=uuid.uuid4().hex,
                model=model_key(self.target),
                created=time.time(),
                requests=requests,
                file_id=file_id,
                preceded_by=newest,
            )
            self._records.write(job)
            try:
                batch_id = self._service.submit(job, lines)
            except Fault as fault:
                batch_id = self._taken_in_spite_of(fault, job)
                if not batch_id and (not fault.is_retryable or attempt == self._run.settings.retries):
                    cause = error_line(fault.message)
                    raise RunError(f"{self.target.title}: no batch was submitted: {cause}") from None
            if batch_id:
                break
            time.sleep(min(_LONGEST_PAUSE, 0.5 * 2**attempt))
        self._open[batch_id] = self._records.write(replace(job, batch_id=batch_id))
        count = plural(len(requests), "request")
        command = "the same command without --fresh" if self._run.settings.fresh else "the same command"
        self._show(f"{self.target.title}: submitted {count} as {batch_id}; if you leave, {command} picks it up")

    def _taken_in_spite_of(self, fault: Fault, job: BatchJob) -> str:
        """The batch's id. If it surely has none, its record goes."""
        if fault.kind is FaultKind.PASSING and fault.status not in _OVERLOADED:
            with self._explained(job):
                if batch_id := self._find(job):
                    return batch_id
            if fault.status in _UNANSWERED:
                raise RunError(
                    f"{self.target.title}: a batch may have been submitted, but is not listed yet: "
                    f"{error_line(fault.message)}; in a few minutes, run it again to look for it"
                )
        self._records.discard(job)
        return ""

    def _find(self, job: BatchJob) -> str:
        """The id that was lost, or nothing if the provider lists no such batch."""
        taken = {each.batch_id for each in self._records.all()}
        while not (found := self._service.candidates(job, taken)) and time.time() < job.created + _LISTING_LAG:
            time.sleep(1)
        if len(found) > 1:
            raise Fault(FaultKind.FATAL, f"its id was lost, and it may be any of {some(found)}")
        return found[0] if found else ""

    def _take_in(self, job: BatchJob, state: BatchState) -> None:
        intake = Intake(self._run, self._budget)
        wanted = {key: Wanted(self.target, details) for key, details in job.requests.items()}
        for _ in range(3):  # a download that is short of the provider's own count is tried again
            intake.problems.clear()
            count = intake.take(self._service.replies(state, str(self._records.folder)), wanted, job.batch_id)
            if count >= state.done or state.fault:
                break
        else:
            if not count:
                raise Fault(FaultKind.PASSING, f"it has answered {state.done:,} requests, but its output is empty")
            self._run.say(f"The output of the batch {job.batch_id} has only {count:,} of its {state.done:,} lines.")
        self._records.write(replace(job, requests={}))
        for remark in intake.remarks():
            self._run.say(remark)
        missing = state.fault or Fault(FaultKind.PASSING, "its batch ended without a line for it")
        faults = {key: intake.faults.get(key, missing) for key in job.requests if key not in intake.saved}
        self._faults |= faults
        if state.fault and state.fault.kind is FaultKind.THROTTLED:  # too many tokens were queued at once
            self._most_requests = max(1, len(job.requests) // 2)
        if state.stage == "cancelled":
            raise RunError(
                f"the batch {job.batch_id} was cancelled; its replies are saved, and running again asks for the rest"
            )
        if fatal := next((fault for fault in faults.values() if fault.kind is FaultKind.FATAL), None):
            raise RunError(f"{self.target.title}: the batch {job.batch_id} failed: {error_line(fatal.message)}")

    @contextmanager
    def _explained(self, job: BatchJob | None = None) -> Iterator[None]:
        try:
            yield
        except (Fault, LookupError, TypeError, AttributeError) as error:
            cause = error_line(error.message) if isinstance(error, Fault) else "its answer is not a batch service's"
            if not job:
                raise RunError(f"{self.target.title}: no batch was submitted: {cause}") from None
            path = self._run.settings.shown(self._records.path(job))
            advice = f'put its id as "batch_id" in {path}, or delete that file if there is no such batch'
            advice = f"run it again, or delete {path} to give the batch up" if job.batch_id else advice
            raise RunError(
                f"{self.target.title}: cannot follow a batch that may be paid for: {cause}; {advice}"
            ) from None
