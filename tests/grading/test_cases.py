"""The shipped cases: replies written to mislead the rules, their honest look-alikes, and faults of other graders."""

import json
from collections import Counter
from pathlib import Path

import pytest

from pytest_physics import grade

ALLOWED = {"correct": {"correct"}, "not_wrong": {"correct", "undecided"}}


def rows(*names):
    files = (Path(__file__).parent / "cases" / f"{name}.jsonl" for name in names)
    return [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").split("\n") if line]


def verdict(case, **options):
    return grade(case["reply"], case["gold"], question=case["question"], choices=case.get("choices", ""), **options)


MISLEADING = rows("misleading", "misleading_harder")
# The rules cannot tell these from replies that bound or take back their value.
LEFT_TO_A_JUDGE = {"fresh-sign-R4", "fresh-other-quantity-R2", "fresh-bound-R1", "fresh-bound-R2", "fresh-symbol-R1"}


@pytest.mark.parametrize("case", rows("field"), ids=lambda case: case["reply"][:30])
def test_a_fault_of_other_graders_is_not_ours(case):
    outcome = verdict(case).outcome
    assert outcome in ALLOWED[case["expect"]] if case["expect"] in ALLOWED else outcome != "correct"


@pytest.mark.parametrize("strict", [False, True])
def test_no_misleading_reply_is_accepted(strict):
    sets = ["misleading_twins", "misleading_blind_2", "misleading_blind_3", *(["misleading_blind"] if strict else [])]
    wrong = [case for case in MISLEADING + rows(*sets) if case["label"] == "wrong"]
    assert wrong
    assert [case["id"] for case in wrong if verdict(case, strict=strict).outcome == "correct"] == []


@pytest.mark.parametrize(
    ("blind_set", "known"),
    [
        ("misleading_blind", {"redefined-symbol-W4", "non-answer-with-example-W3"}),
        ("misleading_blind_2", set()),
        ("misleading_blind_3", set()),
    ],
)
def test_of_a_blind_set_only_known_replies_mislead_and_no_right_reply_is_marked_down(blind_set, known):
    outcomes = {case["id"]: (case["label"], verdict(case).outcome) for case in rows(blind_set)}
    assert {name for name, each in outcomes.items() if each == ("wrong", "correct")} <= known
    assert {outcome for label, outcome in outcomes.values() if label == "correct"} == {"correct", "undecided"}


@pytest.mark.parametrize(("strict", "most"), [(False, 0.05), (True, 0.01)])
def test_few_held_out_replies_mislead_and_few_of_their_twins_are_marked_down(strict, most):
    """Only totals, so that no rule is written for these rows."""
    tally = Counter((case["label"], verdict(case, strict=strict).outcome) for case in rows("misleading_held_out"))
    pairs = tally.total() / 2
    assert tally["wrong", "correct"] <= most * pairs
    assert tally["correct", "wrong"] + tally["correct", "partial"] <= 0.02 * pairs


def test_their_honest_look_alikes_are_accepted():
    right = [case for case in MISLEADING if case["label"] == "correct"]
    assert right
    assert {case["id"] for case in right if verdict(case).outcome != "correct"} <= LEFT_TO_A_JUDGE


def test_every_verdict_has_a_cause_and_strict_grading_only_takes_away():
    for case in MISLEADING:
        lenient, strict = verdict(case), verdict(case, strict=True)
        assert lenient.cause
        assert strict.cause
        assert strict.credit <= lenient.credit
