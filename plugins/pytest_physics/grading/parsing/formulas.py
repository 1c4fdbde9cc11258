"""Read tidied notation as a SymPy expression: all of it, or none.

Nodes are built unevaluated from our own tokens, so no text reaches `eval` and no arithmetic happens here.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import sympy

from pytest_physics.grading.parsing.notation import squeeze
from pytest_physics.grading.parsing.spellings import FUNCTIONS, LETTER, THIN_SPACE, UPRIGHT
from pytest_physics.grading.parsing.symbols import BASIS, is_vector, read_symbol
from pytest_physics.grading.parsing.words import has_words
from pytest_physics.grading.patterns import regex

Expression: TypeAlias = Any  # SymPy ships no types.

MAX_DEPTH = 30

_NUMBER = regex(r"(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][-+]?\d{1,3}(?![\d.]))?(?![\d.])")
_COMMAND = regex(r"\\([a-zA-Z]+)")
_FACTOR_START = regex(r"[\w(\[{.∂∇∞]|\\(?!rangle)")
_INVERSE = regex(r"\^\s*(?:[{(]\s*-\s*1\s*[})]|-1)")
_MIXED_NUMBER = regex(r"(?<![\w^.}])\d+\s*\\frac\s*\{\d+\}\s*\{\d+\}")
_DERIVATIVE_OPERATOR = regex(r"\\frac\s*\{\s*[d∂]\s*(?:\^\{?\d\}?\s*)?\}\s*\{\s*[d∂](?:[^{}]|\{[^{}]*\})+\}")
_DERIVATIVE_OF_GROUP = regex(r"\\frac\s*\{\s*[d∂]\s*(?:\^\{?\d\}?\s*)?[(\\][^{}]*\}\s*\{\s*[d∂]\s*[^\W\d]")
_DIFFERENTIAL = regex(rf"d\s*(?:\^\{{?\w\}}?\s*)?((?!d){LETTER}(?:_\w)?'*)")
_LIMIT = regex(r"([_^])\s*(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|[^\s\\])")
_INDEX = regex(rf"_\(?({LETTER}(?:,?{LETTER})?)\)?(?:[=∈<>≤≥≠^]|$)")
_HELD_CONSTANT = regex(r"_\s*(?:\{([^{}]*)\}|(\w))")
_EVALUATED_AT = regex(rf"\|\s*{_HELD_CONSTANT.pattern}")
_OPERATORS = ("hat ", BASIS, "|", "σ_x", "σ_y", "σ_z")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ANGLES = "θφαβγδψt"  # An argument without brackets ends at one of these: `\sin\theta mg`, `\cos\omega t x`.


class UnreadableError(ValueError):
    """The text is not a formula that we can read in full."""


@dataclass(frozen=True, slots=True)
class Reading:
    expression: Expression
    symbols: frozenset[str]
    rounded: bool
    """It holds a number that may have been rounded."""
    unsure: bool
    """It holds notation that can mean something else, so that a mismatch proves nothing."""


@lru_cache(maxsize=4096)
def read_formulas(tidied: str) -> tuple[Reading, ...]:
    """Each way to read the text: none, one, or two where a slash is ambiguous, as in `1/2mv^2`."""
    if has_words(tidied) or _MIXED_NUMBER.search(tidied) or _DERIVATIVE_OF_GROUP.search(tidied):
        return ()
    try:
        reader = _Reader(tidied, slash_takes_all=True)
        formula = reader.formula()
        return (formula, _Reader(tidied, slash_takes_all=False).formula()) if reader.forked else (formula,)
    except UnreadableError:
        return ()


def product(*factors: Expression) -> Expression:
    return sympy.Mul(*factors, evaluate=False)


def difference(left: Expression, right: Expression) -> Expression:
    return sympy.Add(left, product(sympy.S.NegativeOne, right), evaluate=False)


def _power(base: Expression, exponent: Expression) -> Expression:
    return sympy.Pow(base, exponent, evaluate=False)


def _quotient(top: Expression, bottom: Expression) -> Expression:
    return product(top, _power(bottom, sympy.S.NegativeOne))


def _holds_vector(expression: Expression) -> bool:
    return any(is_vector(symbol.name) for symbol in expression.atoms(sympy.Symbol))


class _Reader:
    def __init__(self, text: str, *, slash_takes_all: bool) -> None:
        self.text = text.replace(UPRIGHT, "").strip()
        self.slash_takes_all = slash_takes_all
        self.position = self.depth = self.open_bars = self.opaques = 0
        self.symbols: set[str] = set()
        self.rounded = self.unsure = self.forked = False
        self.has_operators = any(sign in text for sign in ("†", r"\hat", r"\rangle", "σ_"))
        self.dummies: dict[str, str] = {}

    def formula(self) -> Reading:
        expression = self.sum()
        if self.peek():
            raise UnreadableError(self.text[self.position :])
        return Reading(expression, frozenset(self.symbols), self.rounded, self.unsure)

    def peek(self) -> str:
        while self.text[self.position : self.position + 1].isspace():
            self.position += 1
        return self.text[self.position : self.position + 1]

    def take(self, signs: str) -> str:
        sign = self.peek()
        if not sign or sign not in signs:
            return ""
        self.position += 1
        return sign

    def expect(self, sign: str) -> str:
        if not self.take(sign):
            raise UnreadableError(f"expected {sign}")
        return sign

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self.peek()
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def at_factor(self) -> bool:
        return not self.open_bars if self.peek() == "|" else bool(_FACTOR_START.match(self.text, self.position))

    def gap(self) -> str:
        """The spaces before the next token."""
        self.peek()
        return self.text[len(self.text[: self.position].rstrip()) : self.position]

    def sum(self) -> Expression:
        terms = [self.term()]
        while self.peek() in ("+", "-"):
            terms.append(self.term())
        return sympy.Add(*terms, evaluate=False)

    def signs(self) -> list[Expression]:
        signs = "".join(iter(lambda: self.take("+-"), ""))
        return [sympy.S.NegativeOne] if signs.count("-") % 2 else []

    def term(self) -> Expression:
        factors = self.signs() + self.juxtaposed()
        while sign := self.take("*×/"):
            factors += self.signs()
            if sign == "/":
                factors += self.divisor(after_number=factors[-1].is_Number)
            else:
                factors = self.multiply(factors, self.juxtaposed(), sign)
        return product(*(self.in_order(factors) if self.has_operators else factors))

    def juxtaposed(self) -> list[Expression]:
        factors = [self.factor()]
        while self.at_factor():
            if factors[-1].is_Number and self.peek() in "0123456789.":
                raise UnreadableError("two numbers in a row")
            factors.append(self.factor())
        return factors

    def in_order(self, factors: list[Expression]) -> list[Expression]:
        """Operators need not commute, so together they make one function of their order."""
        operators = [factor for factor in factors if any(map(self.is_operator, factor.atoms(sympy.Symbol)))]
        if len(operators) < 2:
            return factors
        return [*(factor for factor in factors if factor not in operators), self.opaque("ordered", *operators)]

    def is_operator(self, symbol: Expression) -> bool:
        return symbol.name.startswith(_OPERATORS) or "†" in symbol.name or f"{symbol.name}†" in self.symbols

    def divisor(self, *, after_number: bool) -> list[Expression]:
        """`h/2π` divides by all that follows; `1/2mv^2` and `a/b c` can be read both ways."""
        under = [self.factor()]
        while self.at_factor():
            if self.gap() or (after_number and under[-1].is_Number and self.peek() != "π"):
                self.forked = True
                if not self.slash_takes_all:
                    return [_power(product(*under), sympy.S.NegativeOne), *self.juxtaposed()]
            under.append(self.factor())
        vectors = [factor for factor in under[1:] if factor.is_Symbol and is_vector(factor.name)]
        scalars = [factor for factor in under if factor not in vectors]
        return [_power(product(*scalars), sympy.S.NegativeOne), *vectors]

    def multiply(self, left: list[Expression], right: list[Expression], sign: str) -> list[Expression]:
        """Between vectors a dot or a cross is a function of the two, and no ordinary product."""
        if any(is_vector(name) for name in self.symbols):
            first, second = ([factor for factor in side if _holds_vector(factor)] for side in (left, right))
            if first and second:
                left.remove(first[-1])
                right.remove(second[0])
                left.append(self.opaque("cross" if sign == "×" else "dot", first[-1], second[0]))
        return left + right

    def opaque(self, name: str, *arguments: Expression) -> Expression:
        self.unsure = True
        self.opaques += 1
        if self.opaques > MAX_DEPTH:
            raise UnreadableError("too many operations that are not evaluated")
        return sympy.Function(name)(*arguments, evaluate=False)

    def factor(self) -> Expression:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise UnreadableError("nested too deeply")
        base = self.atom()
        if not self.open_bars and (place := self.match(_EVALUATED_AT)):
            base = self.opaque(f"at {place[1] or place[2]}", base)
        if self.take("^"):
            base = _power(base, product(*self.signs(), self.exponent()))
        if self.take("°"):
            base = product(base, sympy.pi, sympy.Rational(1, 180))
        elif self.take("!"):
            self.unsure |= base.is_Number and self.text == f"{base}!"  # It may end an exclamation.
            base = sympy.factorial(base, evaluate=False)
        self.depth -= 1
        return base

    def exponent(self) -> Expression:
        if self.peek().isalpha() or self.peek() == "{":
            exponent = self.argument()
            return _power(exponent, self.factor()) if self.take("^") else exponent
        return self.factor()

    def argument(self) -> Expression:
        """What a LaTeX command takes: a group or one character, as in `\\frac12`."""
        sign = self.peek()
        if sign == "{":
            return self.group()
        if self.take("0123456789"):
            return sympy.Integer(int(sign))
        return self.factor() if sign == "\\" else self.atom()

    def atom(self) -> Expression:
        if number := self.match(_NUMBER):
            self.rounded |= not number[0].isdigit() or len(number[0].rstrip("0")) > 2
            return sympy.Rational(*Fraction(number[0]).as_integer_ratio())
        if self.take("π"):
            return sympy.pi
        if (differential := _DIFFERENTIAL.match(self.text, self.position)) and differential[1] in self.dummies:
            self.position = differential.end()
            return self.symbol(f"d{differential[0].count('^')}({differential[1]})")
        if named := read_symbol(self.text, self.position):
            name, self.position = named
            return self.symbol(name)
        if derivative := self.match(_DERIVATIVE_OPERATOR):
            return self.opaque(f"operator {squeeze(derivative[0])}", product(*self.juxtaposed()))
        if self.peek() in _CLOSERS:
            group = self.group()
            held = self.match(_HELD_CONSTANT)
            return self.opaque(f"at {held[1] or held[2]}", group) if held else group
        if self.take("|"):
            self.open_bars += 1
            inside = self.sum()
            self.expect("|")
            self.open_bars -= 1
            return self.opaque("norm", inside) if _holds_vector(inside) else sympy.Abs(inside, evaluate=False)
        return self.command()

    def symbol(self, name: str) -> Expression:
        for dummy, stand_in in self.dummies.items():
            base = re.split(r"[_(]", name)[0]
            name = stand_in if name == dummy else base + name[len(base) :].replace(dummy, stand_in)
        self.symbols.add(name)
        return sympy.Symbol(name)

    def group(self) -> Expression:
        """A bracketed sum, or a tuple as a sum over basis vectors."""
        closer = _CLOSERS[self.take("([{")]
        bars, self.open_bars = self.open_bars, 0
        items = [self.sum()]
        while self.take(","):
            items.append(self.sum())
        self.expect(closer)
        self.open_bars = bars
        if len(items) == 1:
            return items[0]
        basis = f"{BASIS}row " if _holds_vector(items[0]) else BASIS
        axes = "xyz" if len(items) <= 3 else range(len(items))
        terms = [product(item, self.symbol(f"{basis}{axis}")) for item, axis in zip(items, axes, strict=False)]
        return sympy.Add(*terms, evaluate=False)

    def command(self) -> Expression:
        command = self.match(_COMMAND)
        name = command[1] if command else ""
        if name == "frac":
            return _quotient(self.argument(), self.argument())
        if name == "binom":
            total, chosen = self.argument(), self.argument()
            counts = [sympy.factorial(count, evaluate=False) for count in (total, chosen, difference(total, chosen))]
            return _quotient(counts[0], product(*counts[1:]))
        if name == "sqrt":
            degree = self.group() if self.peek() == "[" else sympy.Integer(2)
            radicand = self.group() if self.peek() in _CLOSERS else self.bare_radicand()
            return _power(radicand, _power(degree, sympy.S.NegativeOne))
        if name in FUNCTIONS:
            return self.function(name)
        if name in ("sum", "prod", "int", "oint"):
            return self.over_dummy(name)
        if name in ("max", "min") and self.take("("):
            first, _, second, _ = self.sum(), self.expect(","), self.sum(), self.expect(")")
            gap = product(
                sympy.Integer(1 if name == "max" else -1), sympy.Abs(difference(first, second), evaluate=False)
            )
            return _quotient(sympy.Add(first, second, gap, evaluate=False), sympy.Integer(2))
        if name in ("det", "Tr", "tr", "Re", "Im", "sgn"):
            return self.opaque(f"operator {name.lower()}", self.factor())
        raise UnreadableError(self.text[self.position :])

    def over_dummy(self, operation: str) -> Expression:
        """A sum, product or integral, as two weighted terms. That keeps its algebra, whatever its dummy is called."""
        limits = "".join(limit[1] + re.sub(r"[\s{}]", "", limit[2]) for limit in iter(lambda: self.match(_LIMIT), None))
        if operation.endswith("int"):
            dummies = [found[1] for found in _DIFFERENTIAL.finditer(self.text, self.position)]
            dummies = [dummy for dummy in dummies if dummy not in self.dummies][:1]
        else:
            if not limits and (implied := re.search(r"_\{?([ijkn])(?![a-z])", self.text[self.position :])):
                limits = f"_{implied[1]}"
            dummies = list(index[1].replace(",", "")) if (index := _INDEX.match(limits)) else []
        start, outer, terms = self.position, self.dummies, []
        for copy in "+-":
            self.position = start
            self.dummies = outer | {dummy: f"#{len(outer) + n}{copy}" for n, dummy in enumerate(dummies)}
            weight = self.symbol(f"{operation}{copy}({limits})")
            terms.append(self.opaque("weighted", weight, self.term()))
        self.dummies = outer
        return self.opaque("ordered", *terms) if operation == "prod" else sympy.Add(*terms, evaluate=False)

    def bare_radicand(self) -> Expression:
        radicand = self.factor()
        self.unsure |= self.at_factor() and not self.gap()  # `√2gh` may mean √(2gh).
        return radicand

    def function(self, spelling: str) -> Expression:
        name = FUNCTIONS[spelling]
        base = self.argument_or_number() if name == "log" and self.take("_") else None
        self.unsure |= spelling == "log" and base is None
        if name == "lg":
            name, base = "log", sympy.Integer(10)
        if f"arc{name}" in FUNCTIONS and self.match(_INVERSE):
            name = f"a{name}"
        exponent = self.argument() if self.take("^") else None
        was_rounded = self.rounded
        operand = self.group() if self.peek() in _CLOSERS else self.bare_operand(name)
        # A bare number may be in degrees, and a rounded frequency drifts out of phase.
        drifts = self.rounded and not was_rounded and bool(operand.atoms(sympy.Symbol))
        self.unsure |= name in ("sin", "cos", "tan") and (operand.is_Number or drifts)
        value = getattr(sympy, name)(operand, evaluate=False)
        if base is not None:
            value = _quotient(value, sympy.log(base, evaluate=False))
        return value if exponent is None else _power(value, exponent)

    def argument_or_number(self) -> Expression:
        return self.atom() if self.peek().isdigit() else self.argument()

    def bare_operand(self, function: str) -> Expression:
        """The argument in `\\sin 2\\omega t`: it runs over letters to an angle, a deliberate space or a vector."""
        factors = [*self.signs(), self.factor()]
        while self.at_factor() and self.peek().isalpha():
            last, upcoming = factors[-1], read_symbol(self.text, self.position)
            at_angle = last.is_Symbol and last.name[0] in _ANGLES and not function.endswith(("h", "exp"))
            at_degrees = self.text[: self.position].rstrip().endswith("°")
            if at_angle or at_degrees or (upcoming and is_vector(upcoming[0])):
                break
            if function == "log" or (THIN_SPACE in self.gap() and self.peek() not in _ANGLES):
                self.unsure = True
                break
            factors.append(self.factor())
        self.unsure |= self.peek() in ("/", "(")
        return product(*factors)
