"""The chat-completions format: a request's body, and a reply read from JSON or from a stream."""

import asyncio
import json
import re
import ssl
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from typing import Any

import httpx
import pybase64
from httpx_sse import EventSource

from pytest_physics.models.faults import Fault, Kind, body_fault, http_fault
from pytest_physics.values import Image, Json, Reply, Request

MAX_BODY_BYTES = 16_000_000
MAX_STREAM_BYTES = 128_000_000  # each token comes wrapped in some 300 bytes of JSON
MAX_EVENTS = 500_000
# Finish reasons, which every server words in its own way.
_CUT = re.compile(r"length|max_\w*tokens|context_window")
_REFUSED = re.compile(r"content_filter|refusal|safety|sensitive|recitation|prohibited")
_BROKEN = re.compile(r"error|abort|timeout|cancel|fail|insufficient")
_NORMAL = re.compile(r"stop|eos|end_turn|tool_|function_call|^$")


def request_body(model: str, request: Request, images: Sequence[Image], params: Json) -> bytes:
    head = json.dumps({"model": model, **params}).encode().removesuffix(b"}")
    system = json.dumps({"role": "system", "content": request.system}).encode() + b"," if request.system else b""
    opening = b'%b,"messages":[%b{"role":"user","content":' % (head, system)
    return b"".join([opening, *_content(request, images), b"}]}"])


def _content(request: Request, images: Sequence[Image]) -> list[bytes]:
    """In pieces: base64 needs no escaping, so the JSON encoder never reads a figure, and it is copied only once."""
    if not images:
        return [json.dumps(request.prompt).encode()]
    pictures = []
    for image in images:
        opening = b'{"type":"image_url","image_url":{"url":"data:%b;base64,' % image.mime.encode()
        pictures += [b",", opening, pybase64.b64encode(image.data), b'"}}']
    text = [b",", json.dumps({"type": "text", "text": request.prompt}).encode()]
    return [b"[", *(pictures + text if request.figures_first else text + pictures)[1:], b"]"]


async def read_reply(response: httpx.Response, stall_timeout: float) -> Reply:
    if response.status_code == 200 and "text/event-stream" in response.headers.get("content-type", ""):
        return await _read_stream(response, stall_timeout)
    body = b"".join([chunk async for chunk in _bounded(response, MAX_BODY_BYTES)])
    if response.status_code != 200:
        raise http_fault(response.status_code, response.headers, body.decode(errors="replace"))
    draft = _Draft()
    draft.add(body, "message")
    return draft.reply(is_whole=bool(draft.finish) or draft.has_message)


async def _read_stream(response: httpx.Response, stall_timeout: float) -> Reply:
    bounded = httpx.Response(
        200, headers={"content-type": "text/event-stream"}, content=_bounded(response, MAX_STREAM_BYTES)
    )
    draft, count, loop = _Draft(), 0, asyncio.get_running_loop()
    try:
        async with asyncio.timeout(None) as stall, aclosing(EventSource(bounded).aiter_sse()) as events:
            async for event in events:
                if event.data == "[DONE]":
                    break
                stall.reschedule(loop.time() + stall_timeout)
                if event.data and event.event != "ping":
                    draft.add(event.data, "delta")
                if (count := count + 1) > MAX_EVENTS or draft.size > MAX_BODY_BYTES:
                    raise Fault(Kind.REJECTED, "the stream does not end; set a token limit")
    except (TimeoutError, httpx.TransportError, ssl.SSLError) as error:
        if not draft.finish:  # after the finish reason, only the token counts can be missing
            cause = f"stalled for {stall_timeout:g} s" if isinstance(error, TimeoutError) else "broke"
            raise Fault(Kind.PASSING, f"the stream {cause} before the reply's end") from None
    return draft.reply(is_whole=bool(draft.finish))


async def _bounded(response: httpx.Response, limit: int) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.aiter_bytes():
        if (size := size + len(chunk)) > limit:
            raise Fault(Kind.REJECTED, f"the response is larger than {limit // 1_000_000} MB")
        yield chunk


class _Draft:
    """A reply, put together from one whole message or from many deltas."""

    def __init__(self) -> None:
        self.text: list[str] = []
        self.reasoning: list[str] = []
        self.refusal: list[str] = []
        self.finish, self.size, self.has_message = "", 0, False
        self.details: Json = {}

    def add(self, data: bytes | str, part: str) -> None:
        try:
            body = json.loads(data)
            if isinstance(body, list) or body.get("error") or body.get("object") == "error":
                raise body_fault(body, 200, {})
            self._add(body, part)
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            raise Fault(Kind.PASSING, f"the response is not a chat completion: {data[:200]!r}") from None

    def _add(self, body: Json, part: str) -> None:
        self.details |= {
            name: str(body[name]) for name in ("model", "provider", "system_fingerprint") if body.get(name)
        }
        if usage := body.get("usage"):
            self.details["tokens"] = _tokens(usage)
        for choice in (body.get("choices") or [])[:1]:
            if choice.get("error"):
                raise body_fault(choice, 200, {})
            message = choice[part] if part == "message" else choice.get(part) or {}
            text, thoughts = _split_content(message.get("content"))
            thoughts += _as_text(message.get("reasoning") or message.get("reasoning_content"))
            self.text.append(text)
            self.reasoning.append(thoughts)
            self.refusal.append(_as_text(message.get("refusal")))
            self.size += len(text) + len(thoughts)
            self.has_message |= bool(text)
            self.finish = (choice.get("finish_reason") or self.finish).lower()

    def reply(self, *, is_whole: bool) -> Reply:
        is_known = any(kind.search(self.finish) for kind in (_CUT, _REFUSED, _NORMAL))
        if _BROKEN.search(self.finish) or not (is_known or self.has_message):
            raise Fault(Kind.PASSING, f"the server gave up in mid-reply (finish reason '{self.finish}')")
        if not is_whole:
            raise Fault(Kind.PASSING, "the response has no finished reply in it")
        refusal = _joined(self.refusal)
        finish = (
            "length" if _CUT.search(self.finish) else "refused" if refusal or _REFUSED.search(self.finish) else "stop"
        )
        details = self.details | {"finish_reason": self.finish}
        return Reply(_joined(self.text) or refusal, finish, _joined(self.reasoning), details)


def _split_content(content: Any) -> tuple[str, str]:
    """The answer and the thinking, where content comes as a list of typed parts."""
    if not isinstance(content, list):
        if content is not None and not isinstance(content, str):
            raise TypeError
        return content or "", ""
    text = "".join(part["text"] for part in content if part.get("type") == "text")
    return text, "".join(_as_text(part.get("thinking")) for part in content)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value) if value else ""


def _joined(pieces: list[str]) -> str:
    """A stream may split a surrogate pair between two events, and a lone half cannot be written anywhere."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _tokens(usage: Json) -> dict[str, int]:
    counts = {
        "input": usage.get("prompt_tokens"),
        "output": usage.get("completion_tokens"),
        "reasoning": (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"),
        "cached_input": (usage.get("prompt_tokens_details") or {}).get("cached_tokens"),
    }
    return {name: count for name, count in counts.items() if isinstance(count, int)}
