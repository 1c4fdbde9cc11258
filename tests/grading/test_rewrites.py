"""One example for each named rewrite."""

import random

import pytest

from pytest_physics.grading.parsing.notation import NOTATION, SECOND_READING
from pytest_physics.grading.parsing.units import UNIT_SPELLINGS

STEPS = NOTATION.steps | SECOND_READING.steps | UNIT_SPELLINGS.steps
EXAMPLES = {
    "doubled_backslash": (r"\\frac{a}{b}", r"\frac{a}{b}"),
    "comment_sign": ("%\nx", "\nx"),
    "lost_times": ("2 10^3", "2×10^3"),
    "dash_before_word": ("5 N — attractive", "5 N , attractive"),
    "superscript": ("x²", "x^{²}"),
    "subscript": ("v₀", "v_{₀}"),
    "combining_accent": ("x\u0302", r"\hat{x}"),
    "character": ("５−２", "5-2"),
    "siunitx": (r"\SI{2}{m}", r"2 \text{m}"),
    "set_of_roots": (r"\{1,2\}", "1 or 2"),
    "span": ("4 to 7", "4…7"),
    "bracketed_array": (r"\left(\begin{array}{c}1\end{array}\right)", r"\begin{pmatrix}1\end{pmatrix}"),
    "ket": (r"\ket{0}", r"|0\rangle "),
    "bra": (r"\bra{0}", r"\langle 0|"),
    "average": (r"\expval{x}", r"\langle x\rangle "),
    "named_operator": (r"\operatorname{erf}", r"\erf "),
    "command": (r"\left(\alpha\right)", "(α)"),
    "environment": (r"\begin{pmatrix}1\\2\end{pmatrix}", "(1, 2)"),
    "layout": ("a&=b", "a =b"),
    "style": (r"5\text{ m}", "5 ¤m"),
    "markdown_bold": ("**5 m**", "5 m"),
    "python_power": ("v**2", "v^2"),
    "markdown_emphasis": ("__B__", "B"),
    "empty_markup": ("{}^2", "^2"),
    "tie": ("~5", "≈5"),
    "two_character_sign": ("x>=2", "x≥2"),
    "ellipsis": ("1, 2, ...", "1, 2, …"),
    "raised_degree": ("30^{°}", "30°"),
    "braced_degree": ("30{ ° }", "30°"),
    "raised_prime": ("x^{'}", "x'"),
    "superscript_first": ("v^2_0", "v_0^2"),
    "derivative_operator": (r"\frac{d}{dt}x=v", r"\frac{d x}{dt}=v"),
    "prime_in_exponent": ("v^{'2}", "v'^{2}"),
    "ring_accent": (r"\mathring{A}", "Å"),
    "zero_vector": (r"\vec{0}", "0"),
    "leading_j": ("3+j4", "3+j*4"),
    "letter_o_for_zero": ("εo", "ε_0"),
    "over": (r"{a\over b}", r"\frac{a}{ b}"),
    "bare_function": ("sin x", r"\sin  x"),
    "joined_function": ("mgsinθ", r"mg\sin θ"),
    "greek_name": ("omega", "ω"),
    "greek_name_alone": ("gamma", "γ"),
    "remainder": ("x+O(x^2)", "x"),
    "constant": ("pV=const", "pV= C_{const}"),
    "arrow_as_direction": ("5(↑)", "5 (upward)"),
    "spaced_thousands": ("1 500", "1500"),
    "comma_thousands": ("1,500", "1500"),
    "braced_decimal_mark": ("0{,}5", "0.5"),
    "letter_x_for_times": ("2 x 10^3", "2×10^3"),
    "lowered_exponent": ("2×10-3", "2×10^{-3}"),
    "upright_exponent": ("2¤e{-3}", "2e-3"),
    "mixed_number": (r"2\frac{1}{2}", r"(2+\frac{1}{2})"),
    "degrees_and_minutes": ("42°30'", "42.5000°"),
    "arc_mark": ("30''", "30 ¤arcsec"),
    "magnification_sign": ("4×", "4"),
    "number_word": ("four", "4"),
    "zero_or_infinity": ("v = zero", "v = 0"),
    "power_word": ("3 million", "3×10^{6} "),
    "about": ("about 5", " 5"),
    "minus_word": ("minus 5", "-5"),
    "rounding_note": ("18(2 s.f.)", "18"),
    "commentary": ("5(推导见解析)", "5"),
    "unit_phrase": ("2 light years", "2 ly"),
    "chinese_unit": ("5米每秒", "5 ¤m/s "),
    "series": ("n=1,2,3,…", "n∈ (1,2,3,…)"),
    "announcement": ("Answer: 5", "5"),
    "bullet": ("* 5 m", "5 m"),
    "break_before_operator": ("v\n= 5", "v = 5"),
    "break_after_operator": ("v =\n5", "v = 5"),
    "break_before_factor": ("v = 2\n(a+b)", "v = 2 (a+b)"),
    "decimal_comma": ("9,81", "9.81"),
    "fraction": (r"\frac{m}{s}", "(m)/(s)"),
    "degrees_of_a_scale": ("degrees Celsius", "Celsius"),
    "degree_sign": ("deg C", "°C"),
    "counted_thing": ("atoms/m^3", "1/m^3"),
    "pound_subscript": ("lb_f", "lbf"),
    "spaced_prefix": ("k Ω", "kΩ"),
    "spaced_mercury": ("mm Hg", "mmHg"),
    "dotted_abbreviation": ("A.U.", "AU"),
    "per": ("m per s", "m / s"),
    "r_for_revolution": ("r/min", "rev/min"),
    "power_after": ("s squared", "s^2"),
    "power_before": ("cubic metres", "metres^3"),
    "joined_divisor": ("ms^-1", "m s^-1"),
    "joined_amount": ("Jkg^-1", "J kg^-1"),
}


@pytest.mark.parametrize("name", STEPS)
def test_a_rewrite_does_what_its_example_shows(name):
    (pattern, replacement), (before, after) = STEPS[name], EXAMPLES[name]
    assert pattern.sub(replacement, before) == after != before


def test_skipping_rewrites_by_their_characters_changes_nothing():
    luck, examples = random.Random(0), [before for before, _ in EXAMPLES.values()]
    mixtures = [luck.choice(["", " ", "\n"]).join(luck.sample(examples, 3)) for _ in range(1_000)]
    for text in (*examples, *mixtures, "a>=b", "a=>b", "+/-1", "a!=b", "# a", "{}", "_a_", "- ab", "x≈const", "2X10^3"):
        expected = text
        for pattern, replacement in NOTATION.steps.values():
            expected = pattern.sub(replacement, expected)
        assert NOTATION.apply(text) == expected
