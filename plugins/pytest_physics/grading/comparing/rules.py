"""What every comparator is told, and how each gives its word."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from pytest_physics.core.verdict import Cause, Outcome, Verdict
from pytest_physics.grading.limits import Budget
from pytest_physics.grading.parsing.question import NO_QUESTION, Question
from pytest_physics.grading.parsing.units import StatedUnit
from pytest_physics.grading.patterns import regex

SHORTEST_DERIVATION = 200  # In characters. Two lines of equations are one too.
_EQUATION_LINE = regex(r"=[^:\n]*\n")


@dataclass(frozen=True, slots=True)
class Rules:
    """The settings of one comparison, and the work that it may still do."""

    question: Question = NO_QUESTION
    tolerance: float = 0.01
    sig_figs: int | None = None
    choices: str = ""
    strict: bool = False
    unit: StatedUnit | None = None
    """That of the gold's part in hand, where it is given apart."""
    working: str = ""
    """The reply before its answer, in lower case. The words that it uses are known."""
    above: str = ""
    """`Extraction.above`, which keeps the case of its units."""
    budget: Budget = field(default_factory=Budget)

    @property
    def near_miss(self) -> float:
        """The relative error up to which another rounding or another value of g may be to blame."""
        return self.tolerance + min(4 * self.tolerance, 0.05)

    @property
    def has_derivation(self) -> bool:
        """An answer that ends a derivation is likely to be meant, whatever words lead up to it."""
        return len(self.working) > SHORTEST_DERIVATION or len(_EQUATION_LINE.findall(self.working)) > 1

    def among_its_own(self, tolerance: float = 0.02) -> "Rules":
        """For comparing two values of one answer, of which neither is the gold."""
        return Rules(tolerance=tolerance, budget=self.budget)


def correct(stage: str, reason: str, cause: Cause = Cause.EQUAL) -> Verdict:
    return Verdict(Outcome.CORRECT, stage, reason, cause=cause)


def wrong(stage: str, cause: Cause, reason: str) -> Verdict:
    return Verdict(Outcome.WRONG, stage, reason, cause=cause)


def undecided(stage: str, cause: Cause, reason: str) -> Verdict:
    return Verdict(Outcome.UNDECIDED, stage, reason, cause=cause)


SAME = correct("string", "the same as the gold")


def is_correct(verdict: Verdict) -> bool:
    return verdict.outcome is Outcome.CORRECT


def is_wrong(verdict: Verdict) -> bool:
    return verdict.outcome is Outcome.WRONG


def doubted(verdict: Verdict, cause: Cause, why: str) -> Verdict:
    """The verdict, unless it goes against the answer: then a judge should look."""
    if verdict.outcome in (Outcome.WRONG, Outcome.PARTIAL):
        return replace(verdict, outcome=Outcome.UNDECIDED, cause=cause, reason=f"{verdict.reason}, but {why}")
    return verdict


def withheld(verdict: Verdict, cause: Cause, why: str) -> Verdict:
    """Undecided, whichever way the verdict went, and with no credit for parts."""
    if verdict.outcome is Outcome.UNDECIDED:
        return replace(verdict, parts=(), share=0.0)
    return undecided(verdict.stage, cause, f"{verdict.reason}, but {why}")


def best_of(verdicts: Iterable[Verdict]) -> Verdict:
    """Of the verdicts on several readings: correct if any is, and wrong only if all are."""
    return min(verdicts, key=lambda verdict: (not is_correct(verdict), is_wrong(verdict)))


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    """Of the verdicts on the components of one thing: wrong if any is, and correct only if all are."""
    return min(verdicts, key=lambda verdict: (not is_wrong(verdict), is_correct(verdict)))
