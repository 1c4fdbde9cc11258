"""Reading what a judge says: its verdict, and the JSON objects in a text that may hold anything else."""

import json
import re

from pytest_physics.core.values import Json
from pytest_physics.core.verdict import Outcome

_VERDICTS = {
    "correct": Outcome.CORRECT,
    "partial": Outcome.PARTIAL,
    "partially correct": Outcome.PARTIAL,
    "incorrect": Outcome.WRONG,
    "not correct": Outcome.WRONG,
    "wrong": Outcome.WRONG,
}
# The value is a quoted word that offers no alternative, or else all the rest of its line.
_VERDICT_FIELD = re.compile(r"""(?<!\\)["']?verdict["']?\**\s*:[\s*]*("\w[\w ]*"(?!\s*[|/])|[^\n}]*)""", re.IGNORECASE)
# A judge's JSON is full of LaTeX, whose backslashes it forgets to double: \theta is no tab, and \frac no form feed.
_COMMAND_AFTER_N = (
    r"(?:u|abla|e|eq|eg|i|ot|otin|otag|mid|leq|geq|less|gtr|sim|cong|parallel|exists|earrow|warrow|ewline|olimits"
    r"|onumber|icefrac|ormalsize|rightarrow|Rightarrow|subseteq)(?![a-zA-Z])"
)
_BACKSLASH = re.compile(rf'\\(?:(["\\/]|u[0-9a-fA-F]{{4}}|n(?!{_COMMAND_AFTER_N})|[bfrt](?![a-z]))|)')
_MAX_OBJECTS = 200


def read_verdict(said: str) -> tuple[Outcome, str]:
    """The verdict and its reasoning. Raises ValueError where there is none, or more than one."""
    objects, prose = _split_json(said)
    objects = [each for each in objects if "verdict" in each]
    # An object may be the model's, quoted inside the judge's own broken JSON, so what lies round it counts too.
    words = [*(each["verdict"] for each in objects), *filter(_has_letters, _VERDICT_FIELD.findall(prose))] or [said]
    verdicts = {_VERDICTS.get(str(word).lower().replace("_", " ").strip(" \n.,*`\"'")) for word in words}
    if len(verdicts) > 1:
        raise ValueError("several different verdicts")
    if (verdict := verdicts.pop()) is None:
        raise ValueError("no verdict")
    return verdict, str(objects[-1].get("reasoning") or "") if objects else ""


def _has_letters(value: str) -> bool:
    """A bare `Verdict:` only introduces the object, which is gone from the prose."""
    return any(map(str.isalpha, value.replace("```json", "")))


def read_object(said: str, key: str) -> Json:
    objects = [each for each in json_objects(said) if key in each]
    if not objects:
        raise ValueError(f"no JSON with '{key}'")
    return objects[-1]


def json_objects(said: str) -> list[Json]:
    return _split_json(said)[0]


def _split_json(said: str) -> tuple[list[Json], str]:
    """The outermost JSON objects in a text, with their keys in lower case, and the text round them."""
    text = _BACKSLASH.sub(lambda found: found[0] if found[1] else "\\\\", said)
    decoder, objects, prose, end = json.JSONDecoder(strict=False), [], [], 0
    for opening in list(re.finditer(r'\{\s*"', text))[-_MAX_OBJECTS:]:
        if opening.start() >= end:
            try:
                found, after = decoder.raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            objects.append({key.lower(): value for key, value in found.items()})
            prose.append(text[end : opening.start()])
            end = after
    return objects, "}".join([*prose, text[end:]])  # a brace ends the value of a field
