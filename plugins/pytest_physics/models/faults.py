"""What an endpoint's refusal means: try again, give up on the sample, or stop the run."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from pytest_physics.core.values import Json, Reply

MAX_RETRY_AFTER = 120.0
_UNPAID = re.compile(r"arrearage|credit balance|usage limit|spend(ing)? (cap|limit)|insufficient balance", re.I)
_BLOCKED = re.compile(
    r"content_policy|bio_policy|content_filter|invalid_prompt|moderation|flagged|data_?inspection", re.I
)
_TOO_LONG = re.compile(r"context (length|window)|max_new_tokens", re.I)  # the prompt may be at fault, not a parameter
_LIMIT_SPENT = re.compile(r"could not finish the message|output limit was reached", re.I)
_UNSUPPORTED = re.compile(
    r"unsupported|not support|n't support|unknown|unrecognized|not (allow|permit)|only|deprecated|no longer", re.I
)
_WAIT = re.compile(r"(?:try again|retry) (?:in|after) ((?:\d[\d.]* ?[a-z]+)+)", re.I)
_SECONDS = {"ms": 0.001, "mil": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "hou": 3600}
_TOO_MANY_IMAGES = re.compile(r"at most \d+ image|too many images|image limit", re.I)
_NO_VISION = re.compile(r"mmproj|(not|n't) support (image|vision|multimodal)|not a multimodal|image input", re.I)
_NEEDS_STREAM = re.compile(r"only supports? stream|non-streaming call|enable the stream", re.I)
# What Anthropic's and OpenAI's names for an error mean, where it comes inside a 200 or a batch.
_STATUS_OF_CODE = {
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    **dict.fromkeys(("rate_limit_error", "rate_limit_exceeded"), 429),
    **dict.fromkeys(("invalid_request_error", "request_too_large", "invalid_prompt", "bio_policy"), 400),
    **dict.fromkeys(("invalid_image", "invalid_image_format", "image_too_large", "image_too_small"), 400),
}
_DROPPABLE = ("temperature", "top_p", "seed", "stop", "stream_options")


class FaultKind(Enum):
    UNREACHABLE = auto()
    PASSING = auto()
    THROTTLED = auto()
    OVERRUN = auto()  # the reply took too long or grew too large, and would again
    BLOCKED = auto()  # refused for what this one problem holds, which says nothing of the others
    REJECTED = auto()  # this request will never be served, though others may be
    LIMIT_SPENT = auto()  # no fault at all: the model used up its token limit before it said anything
    FATAL = auto()


@dataclass(eq=False)
class Fault(Exception):
    kind: FaultKind
    message: str
    status: int = 0
    wait: float | None = None  # seconds that the server asks for
    is_wait_exact: bool = False  # a header's is; one in the body is often rounded down
    param: str = ""
    billed: Reply | None = None  # what had come of a reply that cannot be used

    @property
    def is_retryable(self) -> bool:
        return self.kind in (FaultKind.UNREACHABLE, FaultKind.PASSING, FaultKind.THROTTLED)


def http_fault(status: int, headers: Mapping[str, str], body: str) -> Fault:
    try:
        return body_fault(json.loads(body), status, headers)
    except (ValueError, RecursionError):
        return body_fault({"message": body}, status, headers)


def body_fault(body: Any, status: int, headers: Mapping[str, str]) -> Fault:
    """Errors come nested, flat, in a list, or inside an HTTP 200 with their status as the code."""
    error = _error_in(body)
    code = str(error.get("code") or error.get("type") or "")
    if status == 200 and re.fullmatch(r"[45]\d\d", code):
        status = int(code)
    elif status == 200:
        status = _STATUS_OF_CODE.get(code, 200)
    causes = [error, *_provider_errors(error)]
    said = ": ".join(" ".join(str(each.get("message") or each.get("detail") or code).split()) for each in causes)
    clues = " ".join([*(str(each.get("code") or each.get("type") or "") for each in causes), said])
    wait = exact_wait = _retry_after(headers)
    if exact_wait is None:
        wait = max((seconds for each in causes for seconds in _waits_in(each)), default=None)
    message = f"HTTP {status}: {said}" if status != 200 else f"an error inside an HTTP 200: {said}"

    if _TOO_MANY_IMAGES.search(said):
        kind = FaultKind.BLOCKED
        message = f"raise the server's limit on images (vLLM: --limit-mm-per-prompt); {message}"
    elif _NO_VISION.search(said):
        kind, message = FaultKind.REJECTED, f"the model takes no images (try --variant=text_only); {message}"
    elif status < 500 and _BLOCKED.search(clues):
        kind = FaultKind.BLOCKED
    elif status == 429 and said.startswith("Request too large"):  # for any one minute of the quota
        kind = FaultKind.REJECTED
    elif status == 400 and _LIMIT_SPENT.search(said):
        kind = FaultKind.LIMIT_SPENT
    elif status in (401, 402, 403, 404, 405) or 300 <= status < 400 or _UNPAID.search(clues):
        kind = FaultKind.FATAL
    elif status == 429 and wait and wait > MAX_RETRY_AFTER:
        kind, message = FaultKind.FATAL, f"{message} (it asks to wait {wait:.0f} s)"
    elif status == 429:
        kind = FaultKind.THROTTLED
    elif headers.get("x-should-retry") == "false":
        kind = FaultKind.REJECTED
    elif status in (200, 408, 409) or status >= 500 or headers.get("x-should-retry") == "true":
        kind = FaultKind.PASSING
    else:
        kind = FaultKind.REJECTED
    return Fault(
        kind,
        message,
        status=status,
        wait=wait,
        is_wait_exact=exact_wait is not None,
        param=str(causes[-1].get("param") or ""),
    )


def _error_in(body: Any) -> Json:
    error = body[0] if isinstance(body, list) and body else body
    if isinstance(error, dict):
        error = error.get("error") or error
    return error if isinstance(error, dict) else {"message": error}


def _provider_errors(error: Json) -> list[Json]:
    """OpenRouter's own message says little, and the provider's is in `metadata.raw`, often as JSON in a string."""
    metadata = error.get("metadata")
    if not isinstance(metadata, dict) or not (raw := metadata.get("raw")):
        return []
    with suppress(ValueError, TypeError, RecursionError):
        raw = json.loads(raw)
    return [_error_in(raw)]


def named_param(fault: Fault, params: Json) -> str | None:
    """The parameter of ours that a refusal is about."""
    if fault.status not in (400, 422) or _TOO_LONG.search(fault.message):
        return None
    if fault.param in params:
        return fault.param
    return next((name for name in params if re.search(rf"\b{re.escape(name)}\b", fault.message)), None)


def adaptation(fault: Fault, params: Json, *, may_rename: bool = True) -> tuple[str, str | None] | None:
    """A refused parameter and its new name, or None for its removal. No value is ever changed."""
    if fault.status in (400, 422) and _NEEDS_STREAM.search(fault.message) and not params.get("stream"):
        return "stream", "stream"
    name = named_param(fault, params)
    if name is None or not _UNSUPPORTED.search(fault.message):
        return None
    if name in _DROPPABLE:
        return name, None
    if re.search(r"too (large|high|big)|at most|less than|exceed", fault.message, re.I):
        return None
    other = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}.get(name)
    return (name, other) if other and may_rename else None


def _waits_in(error: Json) -> Iterator[float]:
    """Gemini gives a `retryDelay` among the details; OpenAI, Azure and Groq say the wait in words."""
    details = error.get("details")
    delays = [each.get("retryDelay") for each in details if isinstance(each, dict)] if isinstance(details, list) else []
    for text in [*filter(None, delays), *_WAIT.findall(str(error.get("message")))]:
        parts = re.findall(r"(\d+(?:\.\d+)?) ?([a-z]{1,3})[a-z]*", str(text).lower())
        if parts and all(unit in _SECONDS for _, unit in parts):
            yield sum(float(number) * _SECONDS[unit] for number, unit in parts)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+\.?\d*", text := headers.get(name, "").strip()):
            return float(text) * unit
    try:
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except ValueError:
        return None
