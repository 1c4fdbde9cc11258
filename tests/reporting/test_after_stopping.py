"""Every interval of a run that stopped early is wider than usual."""

from dataclasses import replace

from pytest_physics.reporting.findings import gain_remark
from pytest_physics.scoring.run import Run, Settlement
from pytest_physics.scoring.scoreboard import StoppedEarly
from pytest_physics.scoring.summarising import summarise
from reporting.made_results import result


def usual_and_stopped(saved):
    board, count = saved.scoreboard, len(saved.samples)
    benchmarks = {name: each.about for name, each in board.benchmarks.items()}
    run = Run(board.model, board.settings, benchmarks, saved.samples, count, 0)
    return board, summarise(replace(run, settlement=Settlement(StoppedEarly(after=count, of=1000), {})), None)


def is_wider(outer, inner):
    return outer.interval[0] < inner.interval[0] and inner.interval[1] < outer.interval[1]


def test_the_change_on_the_samples_with_a_figure(scored):
    seeing = [result(n, figures=["a.png"] if n < 30 else []) for n in range(40)]
    blind = [result(n, "wrong" if n % 4 else "correct", benchmark="exam@text_only") for n in range(40)]
    usual, stopped = (board.variant_gains[0] for board in usual_and_stopped(scored(seeing + blind)))
    assert is_wider(stopped, usual)
    assert is_wider(stopped.with_figure, usual.with_figure)


def test_seeing_is_not_said_to_help_where_only_the_usual_interval_shows_it(scored):
    seeing = [result(n, figures=["a.png"]) for n in range(60)]
    blind = [result(n, "wrong" if n < 6 else "correct", benchmark="exam@text_only") for n in range(60)]
    usual, stopped = (gain_remark(board.variant_gains[0]) for board in usual_and_stopped(scored(seeing + blind)))
    assert usual.startswith("Seeing helps")
    assert stopped.startswith("It is not clear whether seeing helps")


def test_the_score_without_errata(scored):
    results = [*(result(n) for n in range(9)), result(9, errata={"gold": "a slip"}, original_outcome="wrong")]
    usual, stopped = (board.benchmarks["exam"] for board in usual_and_stopped(scored(results)))
    assert is_wider(stopped.errata.without, usual.errata.without)
