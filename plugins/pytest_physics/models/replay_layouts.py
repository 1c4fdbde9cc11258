"""The layouts in which we and other tools save replies. Every value of a row is text, or a list or mapping of it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_physics.core.errors import UsageError
from pytest_physics.core.values import Json, Reply
from pytest_physics.models.faults import Fault
from pytest_physics.models.finish_reasons import finish_of
from pytest_physics.models.protocols import load_protocol

REPLY_COLUMNS = ("reply", "model_output", "prediction", "filtered_resps", "response", "eval")
LAYOUTS = "evalscope, Inspect, VLMEvalKit, lmms-eval, PhysElite's scripts or a provider's batch"
_FINISH_COLUMNS = ("finish", "finish_reason", "stop_reason")
# What other tools save in place of a reply when its request has failed.
_FAILURE = re.compile(
    r"\s*(?:\[LMMS_EVAL_(?:REQUEST_FAILED|BUDGET_EXCEEDED)|ERROR: Max retries reached|Failed to obtain answer)"
)
_SCORED_OPTION = re.compile(r"(?i)-?(?:[\d.]+(?:e[-+]?\d+)?|inf)? (?:true|false)")


@dataclass(frozen=True)
class ReplayRow:
    id: str
    replies: tuple[Reply | None, ...]  # one for each generation; None where its request had failed
    id_column: str = "id"
    position: int | None = None  # in place of an id
    benchmark: str = ""
    language: str = ""
    gold: str = ""  # as the other tool had it
    question: str = ""  # or the whole prompt
    options: Mapping[str, str] = field(default_factory=dict)  # by letter
    is_ours: bool = False


def read_saved(row: Json) -> list[ReplayRow]:
    """Raises LookupError or TypeError where the row is in no layout that we know."""
    if "reply" in row:
        return [_ours(row)]
    if "model_output" in row:  # evalscope, whose own `index` counts within a subset
        id_, question = _id(row["metadata"], "index"), _asked(row.get("input") or row.get("messages", ""))
        return [
            ReplayRow(
                id_, _generations(row["model_output"]), "index", gold=_joined(row.get("target")), question=question
            )
        ]
    if "eval" in row and "samples" in row:
        return [_inspect(each) for each in sorted(row["samples"], key=lambda each: int(each["epoch"]))]
    if "custom_id" in row:
        return [ReplayRow(_id(row, "custom_id"), tuple(_batched(row)), "custom_id")]
    if "prediction" in row:  # VLMEvalKit
        texts = _leaves(row["prediction"])
        replies = tuple(None if "Failed to obtain answer" in text else _reply(text) for text in texts)
        gold, question = _joined(row.get("answer")), _joined(row.get("question"))
        return [ReplayRow(_id(row, "index"), replies, "index", gold=gold, question=question)]
    if "filtered_resps" in row:
        return [_lmms_eval(row)]
    return [_physelite(row)]


def _ours(row: Json) -> ReplayRow:
    has_error = row.get("outcome") in ("error", "skipped") or row.get("error") not in (None, "", "false", [], {})
    reasons = [_text(row[name]).strip().lower() for name in _FINISH_COLUMNS if row.get(name)]
    finish = "refused" if "refused" in reasons else finish_of(reasons)
    is_failure = has_error and not _text(row["reply"]).strip()
    return ReplayRow(
        _id(row, "id"),
        (_reply(row["reply"], finish, row.get("reasoning", "")) if finish and not is_failure else None,),
        benchmark=_text(row.get("benchmark", "")),
        language=_text(row.get("language", "")),
        gold=_joined(row.get("original_gold") or row.get("gold")),
        question=_text(row.get("question", "")),
        is_ours=True,
    )


def _inspect(sample: Json) -> ReplayRow:
    replies = (None,) if sample.get("error") else _generations(sample["output"])
    return ReplayRow(
        _id(sample, "id"), replies, gold=_joined(sample.get("target")), question=_asked(sample.get("input", ""))
    )


def _generations(output: Json) -> tuple[Reply | None, ...]:
    """Of a model's output as Inspect and evalscope save it."""
    if output.get("error") or not output.get("choices"):
        return (None,)
    replies = []
    for choice in output["choices"]:
        reason, content = choice.get("stop_reason", ""), choice["message"]["content"]
        thoughts = "" if isinstance(content, str) else "".join(part.get("reasoning", "") for part in content)
        replies.append(_reply(_message_text(content), finish_of([reason]) or "stop", thoughts))
    return tuple(replies)


def _batched(row: Json) -> Iterator[Reply | None]:
    """OpenAI's batches have a `response`, and Anthropic's a `result`."""
    from pytest_physics.models.protocols.reading import reply_from  # it loads httpx

    if "result" in row:
        api, bodies = "anthropic", [row["result"].get("message")]
    elif row.get("error") or not row["response"] or row["response"].get("status_code", "200") != "200":
        api, bodies = "chat", [None]
    elif "output" in (body := row["response"]["body"]):
        api, bodies = "responses", [body]
    else:
        api, bodies = "chat", [body | {"choices": [choice]} for choice in body.get("choices") or ()] or [None]
    for body in bodies:
        try:
            reply = reply_from(200, body, load_protocol(api).ReplyDraft()) if body else None
        except Fault:
            reply = None
        yield reply and Reply(reply.text, reply.finish, reply.reasoning)


def _lmms_eval(row: Json) -> ReplayRow:
    texts = _leaves(row.get("resps") or row["filtered_resps"])
    if len(texts) % 2 == 0 and all(
        map(_SCORED_OPTION.fullmatch, map(" ".join, zip(texts[::2], texts[1::2], strict=True)))
    ):
        raise UsageError("it holds log-likelihoods of options, not replies; run the task with generate_until")
    id_ = next((part["index"] for part in row.values() if isinstance(part, dict) and "index" in part), "")
    doc = row["doc"] if isinstance(row.get("doc"), dict) else {}
    return ReplayRow(
        id_,
        tuple(map(_reply, texts)),
        "index",
        position=None if id_ else int(row["doc_id"].removesuffix(".0")),
        gold=_joined(row.get("target")),
        question=_asked(doc.get("question") or row.get("input", "")),
    )


def _physelite(row: Json) -> ReplayRow:
    """Its scripts write null for a request that failed."""
    return ReplayRow(
        _id(row, "problem_id"),
        tuple(_reply(text) if text else None for text in _leaves(row["response"])),
        "problem_id",
        language=_text(row.get("language", "")),
        gold=_joined(row.get("problem_answer")),
        question=_joined(row.get("problem_text") or row.get("question")),
    )


def _reply(text: Any, finish: str = "stop", reasoning: str = "") -> Reply | None:
    return None if _FAILURE.match(_text(text)) else Reply(text, finish, reasoning)


def _asked(prompt: Any) -> str:
    """The user's words in a prompt that is text or a list of messages."""
    if isinstance(prompt, str):
        return prompt
    messages = (each for each in prompt if isinstance(each, dict) and each.get("role") == "user")
    return "\n".join(_message_text(message["content"]) for message in messages)


def _message_text(content: Any) -> str:
    return content if isinstance(content, str) else "".join(p["text"] for p in content if p["type"] == "text")


def _leaves(value: Any) -> list[str]:
    """Raises LookupError for a list that holds nothing."""
    if value == []:
        raise LookupError
    return [text for each in value for text in _leaves(each)] if isinstance(value, list) else [_text(value)]


def _joined(value: Any) -> str:
    return "; ".join(map(_joined, value)) if isinstance(value, list) else value if isinstance(value, str) else ""


def _id(row: Json, name: str) -> str:
    return " ".join(_text(row.get(name) or row["id"]).split())


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
