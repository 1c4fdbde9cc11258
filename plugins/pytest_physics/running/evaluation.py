"""Evaluating one sample: make its request, get the reply, grade it, and mark its steps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pytest_physics.catalog.benchmark import Benchmark
from pytest_physics.catalog.corrections import NO_CORRECTIONS, Corrections
from pytest_physics.catalog.errata import Erratum
from pytest_physics.config.settings import Settings
from pytest_physics.core.blocking import run_blocking
from pytest_physics.core.errors import NotSaved, RunError, SampleError, Skipped, Stopped, UnusableReply
from pytest_physics.core.text import exception_line, plural, some
from pytest_physics.core.values import Figure, Json, Reply, Request, Result, Sample, fingerprint, reply_hash
from pytest_physics.core.verdict import Outcome, Verdict
from pytest_physics.grading.extracting.extraction import extract
from pytest_physics.grading.judging.assessment import Assessment, Case, assess
from pytest_physics.grading.judging.hints import write_hint
from pytest_physics.grading.judging.judge import Panel
from pytest_physics.grading.judging.official import OFFICIAL_GRADINGS, OfficialGrading
from pytest_physics.grading.judging.process import score_own_steps, score_reference_steps
from pytest_physics.models.replay import Replay
from pytest_physics.running.cases import full_case, official_case, points_earned
from pytest_physics.running.models import ModelSet

GradeHook = Callable[[Sample, str], object]  # the user's `pytest_physics_grade`
_LONGEST_KEPT = 10_000  # characters; a longer saved reply is read again when its turn comes


@dataclass(frozen=True, slots=True)
class Job:
    """A sample to evaluate, as one pytest item."""

    nodeid: str
    benchmark: Benchmark
    sample: Sample
    skipped: str = ""  # the reason, where the user has marked it to be skipped or errata exclude it
    corrections: Corrections = NO_CORRECTIONS

    @property
    def corrected(self) -> Sample:
        """With the gold that errata give it. `sample` stays as the data has it."""
        return self.corrections.applied_to(self.sample)


@dataclass(slots=True)
class PartialResult:
    """What is known of one reply so far. A result is made from it however far the sample got."""

    job: Job
    repeat: int = 0
    stage: str = "data"
    request: Request | None = None
    reply: Reply | None = None
    judge_calls: list[Json] = field(default_factory=list)
    votes: dict[str, str] = field(default_factory=dict)
    process: Json | None = None
    original_outcome: Outcome | None = None  # without the errata

    def ended(self, outcome: Outcome, reason: str) -> Result:
        return self.result(Verdict(outcome, self.stage, reason))

    def result(self, verdict: Verdict) -> Result:
        sample, request, reply = self.job.corrected, self.request, self.reply
        hashed = reply_hash(reply.text) if reply else ""
        errata = self.job.corrections.reasons(hashed)
        figures = request.figures if request else ()
        return Result(
            nodeid=self.job.nodeid,
            benchmark=sample.benchmark,
            subset=sample.subset,
            id=sample.id,
            key=sample.key,
            outcome=verdict.outcome,
            stage=verdict.stage,
            reason=verdict.reason,
            gold=sample.gold,
            answer=verdict.answer,
            reply=reply.text if reply else None,
            reasoning=reply.reasoning if reply else "",
            finish=reply.finish if reply else "",
            question=sample.question,
            language=sample.language,
            repeat=self.repeat,
            problem_hash=self.job.sample.problem_hash,
            figures_hash=fingerprint([each.digest for each in figures if not each.is_later_page])[:16]
            if figures
            else "",
            figures=[figure.path for figure in figures],
            fields=sample.fields,
            input=request.provenance if request else {},
            call={"saved_at": reply.saved_at} | reply.details if reply and reply.details else None,
            judge_calls=sorted(self.judge_calls, key=lambda call: call["judge"]),
            votes=self.votes,
            process=self.process,
            unit=sample.unit if isinstance(sample.unit, str) else "; ".join(unit or "–" for unit in sample.unit),
            options=sample.options,
            points=sum(sample.points) if sample.points else None,
            earned=points_earned(sample.points, verdict),
            group=sample.group,
            group_size=sample.group_size,
            cluster=sample.cluster,
            reply_hash=hashed,
            errata=errata,
            original_gold=self.job.sample.gold if "gold" in errata else "",
            original_outcome=(self.original_outcome or verdict.outcome).value if errata else "",
        )


class Evaluator:
    def __init__(
        self,
        settings: Settings,
        models: ModelSet,
        replay: Replay | None,
        halt: Callable[[RunError], bool],
        grade_hook: GradeHook | None,
    ) -> None:
        """`halt` stops the run, and says whether it was the first to."""
        self._settings, self._models, self._replay, self._halt = settings, models, replay, halt
        self._grade_hook = grade_hook
        self._requests: dict[str, Request] = {}  # by node id; making one reads and hashes the figures
        self._saved: dict[tuple[str, int], Reply] = {}  # by node id and repeat

    def count_saved(self, job: Job) -> int | None:
        """How many of the sample's replies are in the store; None if it will not be asked at all."""
        if job.skipped:
            return None
        if job.benchmark.lacks_hint(job.sample) and self._settings.judges:
            return 0  # its prompt is not known until a judge has been heard
        try:
            request = job.benchmark.request(job.corrected, draws=False)
        except Exception:  # `evaluate` meets the same, and makes a result of it
            return None
        if not job.benchmark.spec.generator:  # or its figure has yet to be drawn
            self._requests[job.nodeid] = request
        count = 0
        for repeat in range(self._settings.repeats):
            if reply := self._models.model.saved(request.repeated(repeat)):
                count += 1
                if len(reply.text) + len(reply.reasoning) < _LONGEST_KEPT:
                    self._saved[job.nodeid, repeat] = reply
        return count

    def unmatched_errata(self, jobs: Sequence[Job]) -> Iterator[str]:
        """A warning of the errata that settle a reply which is not saved. One file may serve several models."""
        is_matched: dict[Erratum, bool] = {}  # a row holds for every variant, and its reply is in one of them
        for job in jobs:
            settling = [each for each in job.corrections.errata if each.reply_hash]
            # A hint that a judge writes is part of the request, so such a reply cannot be looked up yet.
            if settling and (self._replay or not job.benchmark.lacks_hint(job.sample)):
                replies = (self._saved_reply(PartialResult(job, n)) for n in range(self._settings.repeats))
                hashes = {reply_hash(reply.text) for reply in replies if reply}
                for each in settling:
                    is_matched[each] = is_matched.get(each) or each.reply_hash in hashes
        if places := [f"{each.place} ({each.reply_hash})" for each in is_matched if not is_matched[each]]:
            count = plural(len(places), "erratum settles", "errata settle")
            yield f"Warning: {count} no saved reply of this model: {some(places, 10)}."

    def forget(self, job: Job) -> None:
        self._requests.pop(job.nodeid, None)

    async def evaluate(
        self, job: Job, repeat: int, given: str | None = None, on_judging: Callable[[], None] = lambda: None
    ) -> Result:
        """Raises Stopped if the run ended before the sample did.

        `given` is the reply of a user's own pipeline. `on_judging` is called once only the judges are left to wait for.
        """
        so_far = PartialResult(job, repeat)
        try:
            if job.corrections.find("exclude"):
                so_far.reply, so_far.stage = self._saved_reply(so_far), "errata"
                so_far.original_outcome = await self._original_outcome(so_far)
                raise Skipped(job.skipped)
            reply = await self._reply(so_far, given)
            if self._settings.judges:
                on_judging()
            return so_far.result(await self._verdict(so_far, reply))
        except Skipped as skip:
            return so_far.ended(Outcome.SKIPPED, str(skip))
        except SampleError as error:
            return so_far.ended(Outcome.ERROR, str(error))
        except RunError as error:
            if not self._halt(error) and so_far.reply is None:
                raise Stopped from None
            return so_far.ended(Outcome.ERROR, str(error))
        except Stopped:
            raise
        except Exception as error:  # a fault of ours must cost one sample, and never pass for the model's
            return so_far.ended(Outcome.ERROR, our_fault(error))

    async def request(self, so_far: PartialResult) -> Request:
        job, hint = so_far.job, ""
        if job.skipped:
            raise Skipped(job.skipped)
        if job.nodeid not in self._requests:
            if job.benchmark.lacks_hint(job.sample) and job.sample.solution and not self._replay:
                job.benchmark.require_askable(job.corrected)
                if not (panel := self._panel(so_far)):
                    raise Skipped("the row has no hint; add --judge=NAME to have one written")
                so_far.stage = "judge"
                hint = await write_hint(official_case(job.sample, job.benchmark.spec, Reply("")), panel)
                so_far.stage = "data"
            self._requests[job.nodeid] = await run_blocking("request", job.benchmark.request, job.corrected, hint)
        so_far.request = self._requests[job.nodeid]
        return so_far.request

    async def _reply(self, so_far: PartialResult, given: str | None) -> Reply:
        job = so_far.job
        request = await self.request(so_far)
        so_far.stage = "model"
        if given is not None:
            reply = Reply(given)
        elif self._replay:
            reply = self._replay.reply(job.sample, so_far.repeat)
        elif saved := self._saved.pop((job.nodeid, so_far.repeat), None):
            reply = saved
        else:
            reply = await self._models.model.ask(request.repeated(so_far.repeat))
        so_far.reply, so_far.stage = reply, "judge"
        return reply

    def _saved_reply(self, so_far: PartialResult) -> Reply | None:
        """It asks nobody."""
        job = so_far.job
        with suppress(SampleError, Skipped):
            so_far.request = job.benchmark.request(job.corrected)
            if self._replay:
                return self._replay.reply(job.sample, so_far.repeat)
            return self._models.model.saved(so_far.request.repeated(so_far.repeat))
        return None

    async def _verdict(self, so_far: PartialResult, reply: Reply) -> Verdict:
        job, panel = so_far.job, self._panel(so_far)
        official, case = self._official(job), self._case(job, job.corrected, reply)
        settled = job.corrections.find("verdict", reply_hash(reply.text)) if job.corrections.errata else None
        if settled or job.corrections.find("gold"):
            so_far.original_outcome = await self._original_outcome(so_far)
        if settled:
            by_rule, outcome = await run_blocking("rules", case.by_rule), Outcome(settled.value)
            verdict = Verdict(outcome, "errata", settled.reason, by_rule.answer)
            if outcome is Outcome.PARTIAL and by_rule.outcome is not Outcome.CORRECT:
                verdict = replace(verdict, parts=by_rule.parts, share=by_rule.share)
        else:
            assessment = await self._assess(so_far, job.corrected, case, reply, panel)
            verdict, so_far.votes = assessment.verdict, assessment.votes

        if self._settings.process and panel:
            so_far.stage = "process"
            if official and official.marks_reference_steps:
                so_far.process = await score_reference_steps(case, verdict.outcome, panel)
            else:
                so_far.process = await score_own_steps(case, verdict.outcome, panel, await _figures_to_mark_by(so_far))
        return verdict

    async def _assess(
        self, so_far: PartialResult, sample: Sample, case: Case, reply: Reply, panel: Panel | None
    ) -> Assessment:
        if own := await self._own_verdict(so_far, sample, case):
            return Assessment(own)
        if reply.finish == "refused":
            return Assessment(Verdict(Outcome.EMPTY, "extraction", "the model or its filter refused"))
        if official := self._official(so_far.job):
            return await official.assess(case, panel)
        return await assess(case, panel, always_judge=self._settings.grading == "judge")

    async def _original_outcome(self, so_far: PartialResult) -> Outcome:
        """Against the data's own gold. Nothing is paid for it: without a saved verdict, a judge's case is undecided."""
        job, sample = so_far.job, so_far.job.sample
        if not so_far.reply or not (sample.gold or sample.solution):
            return Outcome.SKIPPED
        panel, case = self._models.saved_panel(job.benchmark.spec.judge_prompts), self._case(job, sample, so_far.reply)
        try:
            return (await self._assess(PartialResult(job), sample, case, so_far.reply, panel)).verdict.outcome
        except (NotSaved, UnusableReply):
            return Outcome.UNDECIDED
        except SampleError:
            return Outcome.ERROR

    def _official(self, job: Job) -> OfficialGrading | None:
        return OFFICIAL_GRADINGS[job.benchmark.spec.official or ""] if self._settings.grading == "official" else None

    def _case(self, job: Job, sample: Sample, reply: Reply) -> Case:
        if self._official(job):
            return official_case(sample, job.benchmark.spec, reply)
        case = full_case(sample, job.benchmark.spec, reply)
        return case if sample.gold == job.sample.gold else replace(case, gold_corrected=True)

    async def _own_verdict(self, so_far: PartialResult, sample: Sample, case: Case) -> Verdict | None:
        if not self._grade_hook:
            return None
        so_far.stage = "hook"
        try:
            verdict = await run_blocking("hook", self._grade_hook, sample, case.reply)
            if not isinstance(verdict, Verdict | None):
                raise TypeError(f"it returned a {type(verdict).__name__}, not a Verdict or None")
            verdict = verdict and replace(verdict, outcome=Outcome(verdict.outcome))
        except Exception as error:
            raise SampleError(f"pytest_physics_grade failed: {exception_line(error)}") from None
        so_far.stage = "judge"
        # The hook cannot see that a reply was cut off, and that must not pass for a wrong answer.
        is_unfinished = case.cut and not extract(case.reply, cut=True).found
        return case.by_rule() if verdict and verdict.outcome is Outcome.WRONG and is_unfinished else verdict

    def _panel(self, so_far: PartialResult) -> Panel | None:
        return self._models.panel(so_far.job.benchmark.spec.judge_prompts, so_far.judge_calls)


async def _figures_to_mark_by(so_far: PartialResult) -> Sequence[Figure] | None:
    """Those that the model saw, or else the problem's own. None if it has none; empty if they cannot be read."""
    if so_far.request and so_far.request.figures:
        return so_far.request.figures
    try:
        return await run_blocking("request", so_far.job.benchmark.figures, so_far.job.sample) or None
    except SampleError:  # a run without figures does not need their files
        return ()


def our_fault(error: BaseException) -> str:
    return f"a fault in pytest-physics, please report it: {exception_line(error)}"
