import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_physics import grade
from pytest_physics.grading.cascade import compare, is_readable


def box(text):
    return rf"\boxed{{{text}}}"


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True).stdout


def test_a_verdict_names_its_stage_answer_and_reason():
    verdict = grade(r"… so \boxed{50\,\mathrm{cm}}", "0.5 m")
    assert (verdict.outcome, verdict.stage, verdict.reason) == ("correct", "numeric", "50 cm = 0.5 m")
    assert verdict.answer == r"50\,\mathrm{cm}"


@pytest.mark.parametrize(
    ("answer", "gold", "stage", "reason"),
    [
        ("mv^2", r"\frac12 mv^2", "symbolic", "off by a factor of 2"),
        ("9.8 m/s", "9.8 m/s^2", "numeric", "a speed, where an acceleration is expected"),
        ("C", "D", "choice", "option C, where the gold is D"),
        ("Mg", "mg", "symbolic", "only one side has M, m"),
        ("3 m; 8 s", "3 m; 4 s", "parts", "1 of 2 parts agree; part 2: off by a factor of 2"),
        ("2 km", "2 m", "numeric", "2 km = 2000 m; off by a factor of 1000"),
        ("3R/2", r"12.5 J/(mol\cdot K)", "numeric", "with its constants put in, it is 12.47 J/(mol·K)"),
        ("5", " ", "string", "the gold is empty"),
    ],
)
def test_reasons_speak_physics(answer, gold, stage, reason):
    verdict = compare(answer, gold)
    assert (verdict.stage, verdict.reason, verdict.answer) == (stage, reason, answer)


@pytest.mark.parametrize(
    ("reply", "gold", "outcome"),
    [
        ("48 m", "8 m", "wrong"),
        ("12 J", "-12 J", "undecided"),
        ("The work is (−12 J).", "-12 J", "correct"),
        (r"3.2\times10^{-19} C", r"1.6\times10^{-19} C", "wrong"),
        ("0", r"1.6\times10^{-19} C", "wrong"),
        ("1.60e-19 C", r"1.6\times10^{-19} C", "correct"),
        (r"3\sqrt(5)", "3", "wrong"),
        ("F + 2mg = 0", "F - mg = 0", "undecided"),
        ("7.07 m/s", r"5\sqrt{2} m/s", "correct"),
        ("2*45 = 90 ... ✅ Final Answer: **18 N**", "18 N", "correct"),
        ("Answer: **D**", "D", "correct"),
        ("A current of 2 A flows at point B, so (C) fails. The answer is D.", "D", "correct"),
        ("The answer is D. Option A ignores drag.", "D", "correct"),
        ("The answer is D. Option A ignores drag.", "A", "wrong"),
        ("6 V", "6 V ", "correct"),
        ("5 cm", "50\\,\text{mm}", "correct"),
        ("a/2", "\frac{a}{2}", "correct"),
    ],
)
def test_replies_that_break_other_graders(reply, gold, outcome):
    assert grade(reply, gold).outcome == outcome


@pytest.mark.parametrize(
    ("answer", "tolerance", "outcome"),
    [
        ("101.0 m", 0.01, "correct"),
        ("102.0 m", 0.01, "undecided"),
        ("102.0 m", 0.05, "correct"),
        ("100.5 m", 0, "wrong"),
        ("106.0 m", 0.01, "wrong"),
    ],
)
def test_tolerance_is_relative(answer, tolerance, outcome):
    assert compare(answer, "100.0 m", tolerance=tolerance).outcome == outcome


def test_rounding_to_the_gold_passes_only_within_five_percent():
    assert compare("0.208 m", "0.2 m").outcome == "correct"
    assert compare("0.24 m", "0.2 m").outcome == "undecided"


@pytest.mark.parametrize(
    ("answer", "gold", "figures", "outcome"),
    [
        ("12.1 N", "12.0 N", 3, "undecided"),  # Another value of a constant can move the last digit.
        ("13.0 N", "12.0 N", 3, "wrong"),
        ("12.04 N", "12.0 N", 3, "correct"),
        ("12 N", "12.0 N", 3, "wrong"),
        ("1.20e-2 kN", "12.0 N", 3, "correct"),
        ("1234 N", "1200 N", 2, "correct"),
        ("12.1 N", "12.03 N", 2, "correct"),  # The gold itself has more figures than were asked for.
    ],
)
def test_required_significant_figures(answer, gold, figures, outcome):
    assert compare(answer, gold, sig_figs=figures).outcome == outcome


def test_the_question_tells_a_symbol_from_a_unit():
    assert compare("2", "2 T", question="Find the field in the gap.").outcome == "correct"
    assert compare("2", "2 T", question="A pendulum has period $T$.").outcome == "undecided"


def test_the_question_says_whether_a_bound_answers_it():
    assert compare(r"v \ge \sqrt{gR}", r"\sqrt{gR}", question="Find the minimum speed.").outcome == "correct"
    assert compare(r"v \le \sqrt{gR}", r"\sqrt{gR}", question="Find the minimum speed.").outcome == "undecided"


def test_the_question_says_which_words_of_the_gold_only_repeat_it():
    gold = "The heat absorbed is 5 J"
    assert compare("5 J", gold, question="How much heat is absorbed?").outcome == "correct"
    assert compare("5 J", gold, question="How much heat is absorbed or released?").outcome == "undecided"


def test_a_distance_may_be_called_x_unless_the_question_has_axes():
    assert compare("x = 2 m", "y = 2 m", question="How far does it go?").outcome == "correct"
    assert compare("x = 2 m", "y = 2 m", question="How far along y does it go?").outcome == "undecided"


def test_a_subscript_of_the_models_own_is_only_a_label():
    assert compare("eB/m_e", "eB/m", question="An electron circles in a field $B$.").outcome == "correct"
    assert compare("eB/m_e", "eB/m", question="An ion of mass $m$ meets one of $m_e$.").outcome == "undecided"
    assert compare("eB/m_e", "eB/m").outcome == "undecided"


@pytest.mark.parametrize(
    ("answer", "gold", "outcome"),
    [("200 cm", "B", "correct"), ("3 m", "B", "wrong"), ("B", "2 m", "correct"), ("7 m", "B", "undecided")],
)
def test_options_are_looked_up_in_the_question(answer, gold, outcome):
    assert compare(answer, gold, question="How far?\nA. 1 m\nB. 2 m\nC. 3 m\nD. 4 m").outcome == outcome


@pytest.mark.parametrize(
    "gold",
    [
        "The image is real, inverted\n\nand twice as large.",
        "证明见解析；$v→c$",
        r"$5.13\times10^5" + "\\",
        r"\right)^2}$；2. 见解析",
        r"\frac{1}{2",
        r"x = \boxed{3} or y",
        "...",
        "x+" * 15_000 + "1",
    ],
    ids=lambda gold: gold[:20],
)
def test_any_gold_equals_itself(gold):
    assert grade(f"So {box(gold)}.", gold).outcome == "correct"
    assert grade(gold, gold).outcome == "correct"


@pytest.mark.parametrize(
    "gold",
    [
        "B",
        "A、C",
        "(C) the bulb dims",
        "6 V ",
        r"\boxed{v = at}",
        r"\sqrt{2}\,\Omega",
        "3:2",
        r"x \in [0, 1)",
        r"a = \pm g; 速度为 2 m/s",
    ],
)
def test_letters_and_values_are_readable(gold):
    assert is_readable(gold)


@pytest.mark.parametrize(
    "gold", ["", "The bulb dims", "A moves faster", r"\lim f \otimes g", "(1) 2 m；(2) 见解析", "1+" * 2_000]
)
def test_words_and_unknown_notation_are_not_readable(gold):
    assert not is_readable(gold)


HOSTILE = {
    "tower": box("9^{9^{9^9}}"),
    "factorial": box("(10^{9})!"),
    "exponentials": box(r"\exp(\exp(\exp(100)))"),
    "carets": box("2^" * 900 + "2"),
    "exclamations": box("9" + "!" * 1_900),
    "digits": box("9" * 1_900),
    "pole": box("1/0"),
    "braces": box("{" * 10_000 + "1" + "}" * 10_000),
    "brackets": box("(" * 900 + "1" + ")" * 900),
    "vector products": box(r"\hat{x}*" * 200 + "1"),
    "different boxes": " ".join(box(f"x^{power}") for power in range(2_000)),
    "open boxes": r"\boxed{" * 100_000,
    "megabyte": "x+" * 500_000,
    "code": box("__import__('os').getcwd()"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_input_is_undecided_with_a_reason(name):
    verdict = grade(HOSTILE[name], "x + 7")
    assert verdict.outcome == "undecided"
    assert verdict.reason


def test_running_out_of_work_is_recorded():
    long_sum = "+".join(rf"\sqrt{{e-i-{n}}}" for n in range(2, 90))
    verdict = compare(f"{long_sum}+1/2x", f"{long_sum}+1/3x")
    assert (verdict.outcome, verdict.stage) == ("undecided", "limits")


def test_length_alone_is_no_obstacle():
    assert grade(box("5 m") * 2_000, "5 m").outcome == "correct"
    assert grade("So it goes on. " * 70_000 + box("5 m"), "500 cm").outcome == "correct"


def test_threads_agree_with_the_main_thread():
    pairs = [(rf"\frac{{mv^2}}{{{n % 3 + 1}}}\sin^2 x", r"mv^2(1-\cos 2x)/4") for n in range(30)]
    pairs += [(f"{n} km/h", "10 m/s") for n in range(30, 40)] + [("9^{9^{9^9}}", "1")]
    with ThreadPoolExecutor(8) as pool:
        threaded = list(pool.map(lambda pair: compare(*pair), pairs))
    assert threaded == [compare(*pair) for pair in pairs]
    assert {verdict.outcome for verdict in threaded} == {"correct", "wrong", "undecided"}


def test_threads_may_all_make_the_first_call():
    code = r"""
import sys, threading
from concurrent.futures import ThreadPoolExecutor
import pytest_physics
sys.setswitchinterval(1e-4)
pairs = [("mv^2/2", "0.5mv^2"), ("36 km/h", "10 m/s"), ("F = mg", "F - mg = 0"), ("2g", "19.6 m/s^2")] * 4
start = threading.Barrier(len(pairs))
def first_call(pair):
    start.wait()
    return pytest_physics.grade(*pair).outcome
print(*set(ThreadPoolExecutor(len(pairs)).map(first_call, pairs)))
"""
    assert run_python(code).split() == ["correct"]


def test_verdicts_do_not_depend_on_the_hash_seed():
    code = "from pytest_physics import grade; print(grade('a+b+c+d', 'w+x+y'), grade('f=uv/(u+v)', '1/f=1/u+1/v'))"
    assert run_python(code, PYTHONHASHSEED="1") == run_python(code, PYTHONHASHSEED="2")


def test_plain_answers_load_neither_sympy_nor_pint():
    code = r"""
import sys
from pytest_physics import grade
pairs = [(r"\boxed{123.456\,\text{m/s}}", "172.838 m/s"), ("v = 50 cm", "0.5 m"), ("Answer: D", "C"), ("mg", "mg")]
print(*(grade(*pair).outcome for pair in pairs), *{"sympy", "pint", "mpmath"} & set(sys.modules))
"""
    assert run_python(code).split() == ["wrong", "correct", "wrong", "correct"]


@pytest.mark.parametrize(
    ("answer", "gold", "other"),
    [
        (r"4.2\ 10^{5} J", "420 kJ", "42 kJ"),
        (r"3\,10^{-2} m", "3 cm", "3.1 m"),
        ("5∶2", r"\frac{5}{2}", r"\frac{2}{5}"),
    ],
)
def test_a_power_of_ten_after_a_space_and_the_ratio_sign_are_read(answer, gold, other):
    assert [grade(rf"\boxed{{{answer}}}", each).outcome for each in (gold, other)] == ["correct", "wrong"]


@pytest.mark.parametrize(
    ("answer", "gold", "outcome"),
    [("d = 4 m", "r = 2 m", "undecided"), ("r = 2 m", "d = 4 m", "undecided"), ("r = 4 m", "r = 2 m", "wrong")],
)
def test_a_diameter_against_a_radius_is_left_to_the_judge(answer, gold, outcome):
    assert grade(rf"\boxed{{{answer}}}", gold, question="How large is the hole?").outcome == outcome
