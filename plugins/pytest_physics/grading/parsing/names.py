"""The left side of an equation: whether it only names a quantity, and whether two names clash."""

import re
from functools import lru_cache

from pytest_physics.grading.parsing.notation import squeeze
from pytest_physics.grading.parsing.spellings import LETTER, UPRIGHT
from pytest_physics.grading.parsing.symbols import read_symbol
from pytest_physics.grading.patterns import regex

_FUNCTION_ARGUMENTS = regex(r"\([^()+]*\)")
_ABBREVIATION = regex(r"[A-Z]{2,4}(?:_.*)?|[Ee]mf|Re|[δd]\s*\w(?:_.*)?")
_INDEXED = regex(rf"(.*{LETTER}\}}?)_(?:(\d+)|([xyz])|([A-D])|(max|min)|([+-])|(in|out)(?:side|ner|er)?)")
# Letters for quantities that are often confused, so that the same value under the other letter is a fault.
_RIVALS = ({"f", "ω", "T"}, {"ν", "ω"})
_AXIS = regex(r"([xyz])|([XYZ])_.+|.+_[A-Z\d]?,?([xyz])")


@lru_cache(maxsize=4096)
def name_of(text: str) -> str:
    """The one symbol that the text is, such as `v_0` for `|v_{0}(t)|`; empty if the text is more than a name."""
    text = text.replace(UPRIGHT, "").strip()
    if text.startswith("|") and text.endswith("|"):
        text = text[1:-1].strip()
    symbol = read_symbol(text, 0)
    if symbol:
        rest = text[symbol[1] :].strip()
        if not rest or _FUNCTION_ARGUMENTS.fullmatch(rest):
            return symbol[0] + squeeze(rest)
    return squeeze(text) if _ABBREVIATION.fullmatch(text) else ""


def is_name(text: str) -> bool:
    return bool(name_of(text))


def stem(text: str) -> str:
    """The name's letter, without case, accents or indices."""
    return re.split(r"[_('^]|\\rangle", name_of(text))[0][-1:].lower()


def names_clash(one: str, other: str, question: str = "") -> bool:
    """Whether the answer's name and the gold's surely stand for different things, as `I_1` and `I_2` do."""
    one, other = name_of(one), name_of(other)
    if one == other:
        return False
    if one.startswith("∇") and other.startswith("∇"):
        return one.replace("vec ", "") != other.replace("vec ", "")
    if one.startswith(r"\langle") and other.startswith(r"\langle"):
        return re.findall(r"\^\d", one) != re.findall(r"\^\d", other)
    places = [re.findall(r"\d+", name.partition("(")[2]) for name in (one, other)]
    if all(places) and places[0] != places[1]:  # `x(0)` and `x(2)`
        return True
    axis, other_axis = _AXIS.fullmatch(one), _AXIS.fullmatch(other)
    if axis and other_axis and "".join(axis.groups("")).lower() != "".join(other_axis.groups("")).lower():
        # Where the question names neither axis, any distance may be called x.
        return not (question and axis[1]) or bool(re.search(r"(?<![A-Za-z\\])[xyz](?![A-Za-z])", question))
    indexed, other_indexed = _INDEXED.fullmatch(one), _INDEXED.fullmatch(other)
    if indexed and other_indexed:
        are_one_kind = indexed[1] == other_indexed[1] and indexed.lastindex == other_indexed.lastindex
        return are_one_kind and indexed.groups() != other_indexed.groups()
    return any({one, other} <= rivals for rivals in _RIVALS)
