r"""LaTeX that went through a parser of escapes, which made a TAB and `heta` of `\theta`, as in much published data."""

import re

_LETTERS = dict(zip("\a\b\f\v\x1b\t\r\n", "abfvetrn", strict=True))
_SURE = r"[\a\b\f\v\x1b](?=[a-z])|\t(?=ext|imes|heta|ilde|frac|(?:au|anh?)(?![a-z]))|\r(?=ight|ho|m\b)"
_LIKELY = r"\t(?=o\b)|\r(?=angle)|\n(?=abla|eq\b)|(?:\A|(?<=[{(=$h/+-]))\n(?=u(?![a-zA-Z]))"
_SURELY_LOST, _LOST = re.compile(_SURE), re.compile(f"{_SURE}|{_LIKELY}")
_MAY_BE_LOST = re.compile(f"[{''.join(_LETTERS)}](?=[a-z])")
_PLAIN_TAB = re.compile(r"\t(?![a-z])")


def restore_backslashes(text: str) -> str:
    if not _MAY_BE_LOST.search(text):  # a tenth of the time, on text that is sound
        return text
    return _LOST.sub(lambda control: "\\" + _LETTERS[control[0]], text)


def has_lost_backslash(text: str) -> bool:
    return bool(_SURELY_LOST.search(text))


def stripped(text: str) -> str:
    r"""Without the space round it, but with a leading tab or form feed that may be what is left of \text or \frac."""
    return text.strip() if _PLAIN_TAB.match(text) else text.rstrip().lstrip(" \n\xa0")
