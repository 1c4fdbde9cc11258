"""Laws that hold for any answer."""

from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_physics import Outcome, grade
from pytest_physics.grading.cascade import compare
from pytest_physics.grading.comparing import answers
from pytest_physics.grading.parsing.formulas import read_formulas
from pytest_physics.grading.parsing.notation import tidy
from pytest_physics.grading.vocabulary import Role, words_for

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

NOTATION = (
    r"\frac \sqrt \sin \ln \text \mathbf \vec \hat \boxed \left \right \pm \times \le \in \infty \pi \circ \, \\ \ "
    r"{ } { } ( ) [ ] | ^ _ + - * / = < , ; : . ! ' $ % & 0 1 2.5 1e9 10^{300} x y e i m kg s A B or and is for "
    r"米 为 或 ² √ ° \begin{cases} \end{cases}"
)
FRAGMENTS = NOTATION.split(" ")
soup = st.lists(st.sampled_from([*FRAGMENTS, " ", " ", "\n"]), max_size=14).map("".join)


def combine(operands):
    """Each operation as LaTeX, and rewritten as plain text."""
    forms = st.sampled_from(
        [
            ("{0} + {1}", "({1}) + ({0})"),
            (r"\left({0}\right)\cdot\left({1}\right)", "({1})*({0})"),
            (r"\frac{{{0}}}{{{1}}}", "({0})*({1})^(-1)"),
            (r"\sqrt{{{0} + {1}}}", "(({0})+({1}))**0.5"),
            (r"\left({0} + {1}\right)^{{2}}", "({0})² + 2*({0})*({1}) + ({1})²"),
        ]
    )
    return st.builds(lambda form, a, b: tuple(form[i].format(a[i], b[i]) for i in (0, 1)), forms, operands, operands)


atoms = st.sampled_from([("x", "x"), ("v_{0}", "v₀"), (r"\omega", "omega"), (r"\pi", "π"), ("3", "3"), ("E", "E")])
expressions = st.recursive(atoms, combine, max_leaves=6)

UNITS = [
    {"m": 1, "cm": 0.01, "km": 1000, "ft": 0.3048, "纳米": 1e-9},
    {"J": 1, "kJ": 1000, "eV": 1.602176634e-19, "N m": 1, "cal": 4.184},
    {"m/s": 1, "km/h": 1 / 3.6, r"\mathrm{cm\,s^{-1}}": 0.01},
]
unit_pairs = st.sampled_from(UNITS).flatmap(lambda sizes: st.tuples(*[st.sampled_from(list(sizes.items()))] * 2))


@settings(seeded, max_examples=400)
@given(soup | st.text(max_size=30), soup)
def test_grading_never_raises(reply, gold):
    assert isinstance(grade(rf"\boxed{{{reply}}}", gold, question=gold).outcome, Outcome)


@settings(seeded, max_examples=300)
@given(soup)
def test_the_reader_takes_all_of_its_input_or_none(text):
    assert not read_formulas(tidy(text) + " @")


@seeded
@given(soup.filter(str.strip))
def test_a_boxed_gold_is_correct(gold):
    assert grade(rf"\boxed{{{gold}}}", gold).outcome == "correct"


@seeded
@given(expressions)
def test_an_expression_equals_its_rewritten_self(spellings):
    assert compare(*spellings).outcome == "correct"


@seeded
@given(expressions, st.sampled_from([r"2\cdot({})", "({})/3", r"({})\cdot y", "-({})"]))
def test_an_expression_differs_from_a_perturbed_one(spellings, perturbation):
    latex, plain = spellings
    assert compare(perturbation.format(plain), latex).outcome != "correct"


@seeded
@given(
    st.floats(1e-6, 1e6),
    st.sampled_from([(1, "correct"), (1.005, "correct"), (1.03, "undecided"), (2, "wrong")]),
    unit_pairs,
)
def test_converting_units_keeps_the_verdict(value, case, units):
    (error, outcome), ((unit, size), (gold_unit, gold_size)) = case, units
    answer, gold = f"{value * error / size:.6e} {unit}", f"{value / gold_size:.6e} {gold_unit}"
    assert compare(answer, gold).outcome == outcome


ANNOUNCING = sorted(words_for(Role.CONCLUSION, Role.THE, Role.ANSWER, Role.FINAL_ANSWER, Role.COPULA))
lead_words = st.sampled_from([*ANNOUNCING, "not", "half", "in km", "##"])
lead_marks = st.sampled_from([" ", " ", ", ", ": ", ":** ", "："])
leads = st.lists(st.tuples(lead_words, lead_marks).map("".join), max_size=4).map("".join).map(str.capitalize)
decimals = st.sampled_from(["0", "2", "-2", "2.0", "2.01", "2.1", "20", "123.456", "123", "1200"])
unit_styles = st.sampled_from([" {}", "{}", r"\,\text{{{}}}", r"\ \mathrm{{ {}}}"])
QUESTIONS = ["", "A mass m hangs. Estimate the least speed, in km/h.", "How many? (A) 2 m (B) 20 m (C) 123 m"]


@settings(seeded, max_examples=600)
@given(
    st.sampled_from(["", "Energy is conserved.\n", "What follows is wrong. ", "**A common mistake**\n"]),
    leads,
    st.tuples(decimals, unit_styles, decimals, unit_styles),
    st.sampled_from(["m", "m/s", "m/s^2", "mg", "T", "A", "C", "K", "eV", "Hz", "rad", "seconds", "in"]),
    st.fixed_dictionaries(
        {
            "question": st.sampled_from(QUESTIONS),
            "strict": st.booleans(),
            "sig_figs": st.sampled_from([None, 2, 3]),
            "unit": st.sampled_from([None, "cm"]),
        }
    ),
)
def test_the_shortcut_for_plain_answers_agrees_with_the_long_way(previous, lead, values, unit, options):
    answer, gold = values[0] + values[1].format(unit), values[2] + values[3].format(unit)
    reply = rf"{previous}{lead}\boxed{{{answer}}}"
    short = grade(reply, gold, **options)
    with mock.patch.object(answers, "_compare_plainly", return_value=None):
        long = grade(reply, gold, **options)
    assert (short.outcome, short.cause, short.answer) == (long.outcome, long.cause, long.answer)
