"""The benchmarks' published scoring rules, quirks included. A spec picks one by name."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pytest_physics.core.blocking import run_blocking
from pytest_physics.core.verdict import Outcome, Verdict
from pytest_physics.grading.cascade import compare
from pytest_physics.grading.extracting.extraction import extract
from pytest_physics.grading.extracting.thoughts import strip_thoughts
from pytest_physics.grading.judging.assessment import Assessment, Case, extract_by_judge
from pytest_physics.grading.judging.judge import Panel

_ANNOUNCED = re.compile(r"\b(?:final|correct)\s+answer\b[^:：]{0,200}[:：]", re.IGNORECASE)
_CHOOSING_WORD = re.compile(r"\b(?:[Cc]orrect|[Aa]nswer|[Oo]ption)\b")
_NUMBER = re.compile(r"\d+\.?\d*")


@dataclass(frozen=True)
class OfficialGrading:
    rule: Callable[[Case, Panel | None], Awaitable[Assessment]]
    needs_judge: bool = False
    marks_reference_steps: bool = False

    async def assess(self, case: Case, panel: Panel | None) -> Assessment:
        if not case.reply.strip():
            return Assessment(case.by_rule())
        assessment = await self.rule(case, panel)
        # Neither counts as right, so the score is the authors'; the outcome says why.
        is_wrong = assessment.verdict.outcome is Outcome.WRONG
        is_unfinished = case.cut or not strip_thoughts(case.reply)
        if is_wrong and is_unfinished and not extract(case.reply, cut=case.cut).found:
            return Assessment(case.by_rule())
        return assessment


def _ruled(is_right: bool, reason: str, answer: str) -> Assessment:
    return Assessment(Verdict(Outcome.CORRECT if is_right else Outcome.WRONG, "official", reason, answer))


async def _judged(case: Case, panel: Panel, answer: str) -> Assessment:
    return Assessment(*await panel.vote("official", case.for_judge(answer=answer), answer))


def _first_box(reply: str) -> str | None:
    rest = reply.partition("\\boxed{")[2]
    depth = 1
    for brace in re.finditer("[{}]", rest):
        if not (depth := depth + (1 if brace[0] == "{" else -1)):
            return rest[: brace.start()]
    return None


async def _phyx(case: Case, panel: Panel | None) -> Assessment:
    answer = _first_box(case.reply)
    if answer is None and (announced := _ANNOUNCED.search(case.reply)):
        answer = case.reply[announced.end() :].strip().partition("\n\n\n")[0]
    answer = (case.reply if answer is None else answer.replace("\\dfrac", "\\frac").replace("\\pi", "3.14")).strip()
    if answer.lower() == case.gold.lower():
        return _ruled(True, "equal strings", answer)
    if panel:
        return await _judged(case, panel, answer)
    occurs = case.gold in case.reply
    return _ruled(occurs, f"the gold {'occurs' if occurs else 'does not occur'} in the reply", answer)


async def _phyx_choice(case: Case, panel: Panel | None) -> Assessment:
    word = _CHOOSING_WORD.search(case.reply)
    letters = re.findall("[A-D]", case.reply[word.end() :])[:1] if word else []
    letters = letters or re.findall("([A-D]):", case.reply)[-1:]
    answer = letters[0] if letters else case.reply.strip()
    is_same = answer.lower() == case.gold.lower()
    if is_same and (letters or panel):
        return _ruled(True, "the same letter", answer)
    if is_same:
        return _ruled(False, "the authors' rules pass a bare letter only with --judge", answer)
    if panel and answer in ("A", "B", "C", "D"):
        return _ruled(False, "another letter", answer)
    if panel:
        return await _judged(case, panel, answer)
    is_marked = any(mark in case.reply for mark in (f"{case.gold}:", f"**{case.gold}", f"{case.gold}**"))
    return _ruled(is_marked, f"the reply {'marks' if is_marked else 'does not mark'} the right letter", answer)


async def _seephys(case: Case, panel: Panel | None) -> Assessment:
    answer = extract(case.reply, cut=case.cut).text
    exact = await run_blocking("rules", compare, answer, case.gold, question=case.question, tolerance=1e-9)
    # Our numeric stage converts units and rounds, which the authors leave to their judge.
    has_same_numbers = [*map(float, _NUMBER.findall(answer))] == [*map(float, _NUMBER.findall(case.gold))]
    if exact.outcome is Outcome.CORRECT and (exact.stage in ("string", "symbolic") or has_same_numbers):
        return _ruled(True, "equal as strings or as expressions", answer)
    if panel and answer:
        return await _judged(case, panel, await extract_by_judge(case, panel) or answer)
    return _ruled(False, "equal neither as strings nor as expressions", answer)


async def _physelite(case: Case, panel: Panel | None) -> Assessment:
    assert panel, "checked before the run, by `needs_judge`"
    answer = extract(case.reply, cut=case.cut).text
    return Assessment(*await panel.vote("official", case.for_judge(reply=case.reply), answer))


OFFICIAL_GRADINGS = {
    "phyx": OfficialGrading(_phyx),
    "phyx_choice": OfficialGrading(_phyx_choice),
    "seephys": OfficialGrading(_seephys),
    "physelite": OfficialGrading(_physelite, needs_judge=True, marks_reference_steps=True),
}
