"""Compare a value with an equation that is one step from solved, such as `\\tan θ = μ` or `v/c = 0.6`."""

from pytest_physics.grading.comparing.rules import Rules, is_correct
from pytest_physics.grading.comparing.values import compare_texts
from pytest_physics.grading.parsing.brackets import outside_brackets
from pytest_physics.grading.parsing.names import is_name, name_of
from pytest_physics.grading.parsing.symbols import substitute, symbols_in
from pytest_physics.grading.parsing.values import Value
from pytest_physics.grading.patterns import regex

SUM = regex(r"(?<=[^\s^_])\s*[+-]")

_NUMERATOR = regex(r"\\frac\s*\{((?:[^{}]|\{[^{}]*\})+)\}.*|([^/]+)/.*")


def solves(solution: tuple[Value, ...], equation: tuple[Value, ...], rules: Rules) -> bool:
    """Whether the solution's last side, put into the equation's first, gives the equation's last."""
    left, right, value = equation[0].text, equation[-1].text, solution[-1].text
    if len(equation) < 2 or is_name(left) or any(outside_brackets(SUM, left)) or value.startswith("-"):
        return False
    unknown = _unknown(left, value)
    if not unknown or unknown in symbols_in(right) or (len(solution) > 1 and not _is_named(solution[0].text, unknown)):
        return False

    def holds(factor: str) -> bool:
        return is_correct(compare_texts(substitute(left, {unknown: f"({factor}({value}))"}), right, rules))

    # Where the left side is flat, as cos θ is near 0, a wrong value would pass as well.
    return holds("") and not holds("1.06") and not holds("0.94")


def _unknown(left: str, value: str) -> str:
    """The one symbol on the left that the value lacks. A ratio is solved for its numerator only."""
    symbols = symbols_in(left)
    unknowns = symbols - symbols_in(value)
    if len(symbols) > 1:
        ratio = _NUMERATOR.fullmatch(left)
        if not ratio or symbols_in(ratio[1] or ratio[2]) != unknowns:
            return ""
    return min(unknowns) if len(unknowns) == 1 else ""


def _is_named(subject: str, unknown: str) -> bool:
    """`θ_0` may stand for `θ`, but not `v_1` for `v_2`."""
    name = name_of(subject).removesuffix("(t)")
    return name == unknown or name.startswith(f"{unknown}_") or unknown.startswith(f"{name}_")
