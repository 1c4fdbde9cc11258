"""What errata did to a score."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_physics.core.benchmark_info import BenchmarkInfo
from pytest_physics.core.values import Result
from pytest_physics.core.verdict import Outcome
from pytest_physics.scoring.scoreboard import ErrataScore
from pytest_physics.scoring.scores import score


def errata_score(results: Sequence[Result], about: BenchmarkInfo, *, after_stopping: bool) -> ErrataScore | None:
    if not (touched := [result for result in results if result.errata]):
        return None
    # Only the outcomes are known without the errata, so this score has no points and no process.
    originals = [
        replace(each, outcome=Outcome(each.original_outcome or each.outcome), process=None, points=None)
        for each in results
    ]
    return ErrataScore(
        golds=len({each.key for each in touched if "gold" in each.errata}),
        excluded=len({each.key for each in touched if "exclude" in each.errata}),
        settled=sum("verdict" in each.errata for each in touched),
        unsaved=len({each.key for each in touched if "exclude" in each.errata and each.reply is None}),
        without=score(originals, paired_languages=about.paired_languages, after_stopping=after_stopping),
    )
