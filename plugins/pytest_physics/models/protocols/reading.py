"""Reading a response, streamed or not, within the limits on its size. Each protocol supplies the `Draft`."""

import asyncio
import json
import ssl
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, suppress
from dataclasses import replace

import httpx
from httpx_sse import EventSource

from pytest_physics.core.values import Json, Reply
from pytest_physics.models.faults import Fault, FaultKind, body_fault, http_fault
from pytest_physics.models.finish_reasons import finish_of

MAX_BODY_BYTES = 16_000_000
MAX_STREAM_BYTES = 128_000_000  # each token comes wrapped in some 300 bytes of JSON
MAX_EVENTS = 500_000
_LONGEST_PAUSE = 0.4  # seconds between two reads of a stream
_JSON = json.JSONDecoder()
TRAILER_WAIT = 10.0  # seconds that a finished reply waits for its token counts, and for the connection to come free


class Draft(ABC):
    """A reply, put together from one whole body or from many events."""

    def __init__(self) -> None:
        self._text, self._reasoning, self._refusal = list[str](), list[str](), list[str]()
        self.finish, self.size = "", 0  # `finish` is set once the reply is known to have ended
        self.went_on = False  # after a finish reason, so that this server's reasons prove nothing
        self.details: Json = {}

    @abstractmethod
    def add_body(self, body: Json) -> None: ...

    @abstractmethod
    def add_event(self, event: Json) -> None: ...

    def describe(self, body: Json, *names: str) -> None:
        for name in names:
            if value := body.get(name):
                self.details[name] = str(value)

    def write(self, text: str = "", reasoning: str = "", refusal: str = "") -> None:
        for pieces, piece in ((self._text, text), (self._reasoning, reasoning), (self._refusal, refusal)):
            if piece:
                pieces.append(piece + "")  # raises TypeError for what is not text
        self.size += len(text) + len(reasoning)
        if self.finish and (text or reasoning):
            self.finish, self.went_on = "", True

    def end(self, reasons: list[str]) -> None:
        if not (finish := finish_of(reasons)):
            named = " and ".join(map(repr, reasons))
            raise Fault(FaultKind.PASSING, f"the reply ended with {named}, which does not say that it is whole")
        if self.finish in ("", "stop"):
            self.finish, self.details["finish_reason"] = finish, ", ".join(reasons)

    def so_far(self) -> Reply | None:
        """What has come, finished or not, since it is paid for either way."""
        has_begun = self.size or self.details.get("tokens")
        return Reply("".join(self._text), "", "".join(self._reasoning), self.details) if has_begun else None

    def reply(self) -> Reply:
        if not self.finish:
            raise Fault(FaultKind.PASSING, "the response has no finished reply in it")
        refusal = _joined(self._refusal)
        finish = "refused" if refusal and self.finish == "stop" else self.finish
        return Reply(_joined(self._text) or refusal, finish, _joined(self._reasoning), self.details)


def counts(usage: object, **paths: str) -> dict[str, int]:
    """The token counts at these dotted paths, less any that is missing or is no number."""
    found = {}
    for name, path in paths.items():
        value = usage
        for step in path.split("."):
            value = value.get(step) if isinstance(value, dict) else None
        if isinstance(value, int):
            found[name] = value
    return found


def reply_from(status: int, body: object, draft: Draft) -> Reply:
    """For a response that a batch delivered. Raises Fault."""
    try:
        if status != 200:
            raise body_fault(body, status, {})
        _add(draft.add_body, json.dumps(body))
        return draft.reply()
    except Fault as fault:
        if fault.kind is FaultKind.LIMIT_SPENT:
            return Reply("", "length")
        raise replace(fault, billed=draft.so_far()) from None


async def read_reply(response: httpx.Response, draft: Draft, stall_timeout: float) -> Reply:
    try:
        if response.status_code == 200 and "text/event-stream" in response.headers.get("content-type", ""):
            await _read_stream(response, draft, stall_timeout)
        else:
            await _read_body(response, draft)
    except (Fault, TimeoutError, asyncio.CancelledError, httpx.RequestError, ssl.SSLError) as error:
        if draft.finish and not draft.went_on:  # it is paid for, and only its token counts can be missing
            return draft.reply()
        if isinstance(error, Fault) and error.kind is FaultKind.LIMIT_SPENT:
            return Reply("", "length")
        if isinstance(error, TimeoutError):
            raise Fault(
                FaultKind.PASSING, f"the stream stalled for {stall_timeout:g} s before the reply's end"
            ) from None
        raise
    return draft.reply()


async def _read_body(response: httpx.Response, draft: Draft) -> None:
    chunks = []
    try:
        async for chunk in _bounded(response, MAX_BODY_BYTES):
            chunks.append(chunk)
    except (asyncio.CancelledError, httpx.RequestError, ssl.SSLError):
        if response.status_code == 200:
            with suppress(Fault):  # all of the JSON may have come before the connection broke
                _add(draft.add_body, b"".join(chunks).decode("utf-8-sig", "replace"))
        raise
    body = b"".join(chunks).decode("utf-8-sig", "replace")
    if response.status_code != 200:
        raise http_fault(response.status_code, response.headers, body)
    _add(draft.add_body, body)


async def _read_stream(response: httpx.Response, draft: Draft, stall_timeout: float) -> None:
    """Reads to the very end, since a connection with anything left unread cannot be used again."""

    chunks = _paced(response, draft, min(_LONGEST_PAUSE, stall_timeout / 10))
    source = EventSource(httpx.Response(200, headers={"content-type": "text/event-stream"}, content=chunks))
    count, loop = 0, asyncio.get_running_loop()
    async with asyncio.timeout(None) as stall, aclosing(source.aiter_sse()) as events:
        async for event in events:
            if event.data.strip() == "[DONE]":
                if not draft.finish:
                    break
                stall.reschedule(loop.time() + TRAILER_WAIT / 10)
                continue
            if event.event == "error":
                raise http_fault(200, {}, event.data)
            if event.data.strip() and event.event != "ping":
                _add(draft.add_event, event.data)
            elif draft.finish:
                continue
            wait = min(TRAILER_WAIT, stall_timeout) if draft.finish else stall_timeout
            if abs((deadline := loop.time() + wait) - (stall.when() or 0)) > wait / 100:  # a timer a token is costly
                stall.reschedule(deadline)
            if (count := count + 1) > MAX_EVENTS or draft.size > MAX_BODY_BYTES:
                raise Fault(FaultKind.OVERRUN, "the stream does not end; set a token limit")


async def _paced(response: httpx.Response, draft: Draft, longest_pause: float) -> AsyncIterator[bytes]:
    """Waking for each token costs more than reading it, so a stream that we have caught up with is left to gather.

    A pause is at most a tenth of the stream's time so far, so that no reply is held up for long.
    """
    began = asked = time.monotonic()
    gathered = 0
    async for chunk in _bounded(response, MAX_STREAM_BYTES):
        has_waited, gathered = time.monotonic() - asked > 0.002, gathered + len(chunk)
        yield chunk
        if has_waited:
            if gathered < 16_000 and not draft.finish:  # more than that means that further data may be waiting
                await asyncio.sleep(min(longest_pause, (asked - began) / 10))
            gathered = 0
        asked = time.monotonic()
    yield b"\n\n"  # some servers leave their last event open


async def _bounded(response: httpx.Response, limit: int) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.aiter_bytes():
        if (size := size + len(chunk)) > limit:
            raise Fault(FaultKind.OVERRUN, f"the response is larger than {limit // 1_000_000} MB")
        yield chunk


def _add(add: Callable[[Json], None], data: str) -> None:
    try:
        body, _ = _JSON.raw_decode(data.lstrip())
        if isinstance(body, list) or body.get("error") or "error" in (body.get("object"), body.get("type")):
            raise body_fault(body, 200, {})
        add(body)
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        raise Fault(FaultKind.PASSING, f"the response is not a reply: {data}") from None


def _joined(pieces: list[str]) -> str:
    """A stream may split a surrogate pair between two events, and a lone half cannot be written anywhere."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
