"""Read option letters, alone or among words."""

from dataclasses import dataclass
from functools import lru_cache

from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import Role, finder, pattern

_DECORATION = regex(r"\\bold\s*\{(\w)\}|[¤{}\"]|\A[*_]+|[*_]+\Z")
_LEAD = regex(
    rf"(?:(?:{pattern(Role.ANSWER, Role.ANSWER_VERB, Role.OPTION, Role.CHOOSE, Role.ABOUT, Role.THE)})[\s:]*)*+"
)
_ONE = r"(?:[(\[]\s*+[A-Ja-j]\s*+[)\]]|(?:[A-J]|[a-j])(?![a-z])\)?+)"
_JOINT = rf"[\s,;&/]*+(?:{pattern(Role.AND, Role.OR)}\s*+)?(?:{pattern(Role.OPTION)}\s*+)?"
_LIST = regex(rf"{_ONE}(?:{_JOINT}{_ONE}){{0,9}}")
_LETTER = regex(r"(?<![a-z])[a-j](?![a-z])|[A-J](?![a-z])")
_RULING = regex(
    rf"{_LEAD.pattern}(?P<letters>{_LIST.pattern})[\s:]*+{_LEAD.pattern}"
    rf"(?:{pattern(Role.FALSE)}|(?P<true>{pattern(Role.TRUE)})){_LEAD.pattern}"
    rf"[\s,;.]*+(?:{pattern(Role.AND, Role.BUT)}\s*)?"
)
_LIST_THEN_WORDS = regex(
    rf"(?s)({_LIST.pattern})(\s*(?:[.;,]\s*(?=[A-Za-z][a-z]|[一-鿿])|\(?(?=[a-z]{{2}}|[一-鿿])).*)"
)
# A letter that opens an option's text: `(B) 5 m`, `B. 5 m`, `B - 5 m`.
_HEAD = (
    r"(?:[(\[][A-Ja-j][)\]](?:[.:]|(?=[\s一-鿿\d\\]))|[a-j]\)"
    r"|[A-J](?:[).:](?!\d)|\s+-\s|\s+(?=\()|(?=\([\d.]+\s)|\.))"
)
_FIRST_HEAD = regex(rf"{_HEAD}\s*(?=[^\s+*/×^=])")
_NEXT_HEAD = regex(rf"(?:[,;\n]|{pattern(Role.AND, Role.OR)})\s*{_LEAD.pattern}(?:{_HEAD}|\(?([A-J])\)?\Z)")


@dataclass(frozen=True, slots=True)
class Choice:
    letters: str
    hedged: bool = False
    words: str = ""
    """What follows the letters: an option's text, or a remark."""
    called_false: str | None = None
    """Where the letters were called true and not simply named, those that were called false."""


@lru_cache(maxsize=1024)
def read_choice(tidied: str) -> Choice | None:
    text = _DECORATION.sub(r"\1", tidied).strip()
    text = _LEAD.sub("", text, count=1)
    if _LIST.fullmatch(text):
        return _choice(text)
    ruled: dict[bool, str] = {True: "", False: ""}
    position = 0
    while ruling := _RULING.match(text, position):
        ruled[bool(ruling["true"])] += f"{ruling['letters']} "
        position = ruling.end()
    if position:
        return _choice(ruled[True], text[position:], "".join(_LETTER.findall(ruled[False])).upper())
    listed, head = _LIST_THEN_WORDS.fullmatch(text), _FIRST_HEAD.match(text)
    if listed and (not head or len(_LETTER.findall(listed[1])) > 1):
        is_article = listed[1] in "Aa" and listed[2][:2].strip().isalpha() and not finder(Role.EXPLANATION).search(text)
        return None if is_article else _choice(listed[1], listed[2])
    if not head:
        return None
    heads = [head[0], *(later[0] for later in _NEXT_HEAD.finditer(text, head.end()))]
    return _choice(" ".join(heads), _NEXT_HEAD.sub(" ", text[head.end() :]))


def _choice(named: str, words: str = "", called_false: str | None = None) -> Choice | None:
    letters = "".join(dict.fromkeys(_LETTER.findall(named)))
    if letters not in (letters.upper(), letters.lower()):
        return None
    return Choice(
        letters, len(letters) > 1 and bool("/" in named or finder(Role.OR).search(named)), words, called_false
    )
