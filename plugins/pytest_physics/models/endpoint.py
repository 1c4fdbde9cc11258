"""One model at one OpenAI-compatible endpoint: deadlines, retries, refused parameters, and knowing when to stop."""

import asyncio
import logging
import random
import ssl
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import httpx
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt

from pytest_physics.errors import RunError, SampleError
from pytest_physics.models import wire
from pytest_physics.models.faults import MAX_RETRY_AFTER, Fault, Kind, adaptation, named_param
from pytest_physics.models.traffic import Throttle, Traffic
from pytest_physics.targets import Target, chat_url
from pytest_physics.text import one_line
from pytest_physics.values import Image, Json, Reply, Request

HOPELESS_STREAK = 8  # requests that fail for good, with no success among them, before the run stops
FIRST_CONNECT_TRIES = 3
REFUSAL_WINDOW = 0.25  # a refusal comes at once, so a first request that lasts this long is being served
_TIMEOUTS = {"connect": 4.0, "read": None, "write": None, "pool": None}


@dataclass(frozen=True)
class Patience:
    retries: int
    request_timeout: float
    stall_timeout: float
    allowed_errors: int = 0


class Endpoint:
    def __init__(
        self, target: Target, url: str, traffic: Traffic, patience: Patience, say: Callable[[str], None]
    ) -> None:
        self._target, self._traffic, self._patience, self._say = target, traffic, patience, say
        self._url = httpx.URL(chat_url(url))
        if url == target.url != target.public_url:  # httpx logs each URL, and this one holds a credential
            logging.getLogger("httpx").addFilter(lambda record: self._url not in (record.args or ()))
        self._headers = httpx.Headers({"Content-Type": "application/json", "User-Agent": "pytest-physics"})
        self._headers.update(target.request_headers())
        self._secrets = target.secrets()
        self._throttle = Throttle(traffic.concurrency)
        self._renamed: dict[str, str | None] = {}
        self._adaptations: list[str] = []
        self._fatal = ""
        self._has_connected = False
        self._served = self._failed_streak = self._failed_connects = 0
        self._unrefused = 0  # requests in flight on their first attempt

    async def ask(self, request: Request, images: Sequence[Image]) -> Reply:
        """Raises SampleError when this request is lost, and RunError when every request would be."""
        served_before = self._served
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, Fault) and error.is_retryable),
            stop=stop_after_attempt(self._patience.retries + 1),
            wait=self._pause,
            reraise=True,
        )
        try:
            async for attempt in retrying:
                with attempt:
                    return await self._attempt(request, images, attempt.retry_state.attempt_number)
        except Fault as fault:
            raise self._give_up(fault, others_were_served=self._served > served_before) from None
        raise AssertionError("the retry loop returns or raises")

    async def _attempt(self, request: Request, images: Sequence[Image], number: int) -> Reply:
        async with self._throttle.turn(is_retry=number > 1) as round_, self._traffic.slot() as transport:
            while True:
                if self._fatal:
                    raise RunError(self._fatal)
                params = self._adapted(request)
                self._unrefused += number == 1
                try:
                    reply = await self._post(transport, request, images, params)
                except Fault as fault:
                    if self._adapt(fault, request, params):
                        continue
                    self._note(fault, params, round_)
                    raise
                finally:
                    self._unrefused -= number == 1
                self._served, self._failed_streak = self._served + 1, 0
                self._throttle.served()
                details = {"id": uuid.uuid4().hex[:16], "params": params, "attempts": number}
                details |= {"adapted": [*self._adaptations]} if self._adaptations else {}
                return replace(reply, details=reply.details | details)

    async def _post(
        self, transport: httpx.AsyncBaseTransport, request: Request, images: Sequence[Image], params: Json
    ) -> Reply:
        body = wire.request_body(self._target.model.removeprefix("hf:"), request, images, params)
        extensions: Json = {"timeout": _TIMEOUTS} if self._served else {"timeout": _TIMEOUTS, "trace": self._trace}
        message = httpx.Request("POST", self._url, headers=self._headers, content=body, extensions=extensions)
        started = time.monotonic()
        try:
            async with asyncio.timeout(self._patience.request_timeout):
                response = await transport.handle_async_request(message)
                try:
                    reply = await wire.read_reply(response, self._patience.stall_timeout)
                finally:
                    await response.aclose()
        except TimeoutError:
            limit = self._patience.request_timeout
            raise Fault(Kind.REJECTED, f"no whole reply within {limit:g} s (--request-timeout)") from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise Fault(Kind.UNREACHABLE, f"cannot connect: {str(error) or 'timed out'}") from None
        except (httpx.RequestError, ssl.SSLError) as error:  # httpx passes on a TLS fault after the handshake as it is
            raise Fault(Kind.PASSING, f"the connection failed: {str(error) or type(error).__name__}") from None
        return replace(reply, details=reply.details | {"seconds": round(time.monotonic() - started, 3)})

    async def _trace(self, event: str, _: Any) -> None:
        if event.endswith("send_request_body.complete") and not self._has_connected:
            self._has_connected = True
            asyncio.get_running_loop().call_later(REFUSAL_WINDOW, self._throttle.open)

    def _adapted(self, request: Request) -> Json:
        params = self._target.merged_params(request.params) | ({"stream": True} if "stream" in self._renamed else {})
        if params.get("stream"):
            params.setdefault("stream_options", {"include_usage": True})
        return {new: value for name, value in params.items() if (new := self._renamed.get(name, name))}

    def _adapt(self, fault: Fault, request: Request, sent: Json) -> bool:
        """Whether to send again at once. Each parameter is adapted only once."""
        if fault.kind is not Kind.REJECTED:
            return False
        change = adaptation(fault, sent)
        if change and change[0] not in {*self._renamed, *self._renamed.values()}:
            name, new = change
            self._renamed[name] = new
            cure = "streaming instead" if name == "stream" else f"sent as '{new}'" if new else "left out"
            refused = "a request without streaming" if name == "stream" else f"'{name}'"
            self._adaptations.append(f"{self._target.title} refused {refused}: {cure}")
            self._say(self._adaptations[-1])
        return self._adapted(request) != sent

    def _note(self, fault: Fault, params: Json, left_in_round: int) -> None:
        self._failed_connects += fault.kind is Kind.UNREACHABLE
        if fault.kind is Kind.THROTTLED and self._throttle.refused(left_in_round):
            self._say(f"{self._target.title} is throttling (HTTP 429): sending fewer requests at once")
        if fault.kind is Kind.FATAL:
            advice = {401: "key-env", 403: "key-env", 404: "url", 405: "url"}.get(fault.status)
            key = f"the key in {self._target.key_env}" if self._target.key_env else "that it has a key"
            check = {"key-env": key, "url": "the model's name and the URL"}
            raise self._stop(fault, f"check {check[advice]} ({self._target.flag(advice)})" if advice else "")
        if not self._served and fault.kind is Kind.REJECTED and (name := named_param(fault, params)):
            raise self._stop(fault, f"change it, or remove it with {self._target.flag('param')}={name}=null")
        if not self._has_connected and self._failed_connects >= min(FIRST_CONNECT_TRIES, self._patience.retries + 1):
            if "CERTIFICATE_VERIFY_FAILED" in fault.message:
                raise self._stop(fault, "if you trust this server, set SSL_CERT_FILE to its authority's certificate")
            raise self._stop(fault, f"is the server up, and {self._target.flag('url')} right?")

    def _pause(self, state: RetryCallState) -> float:
        fault = state.outcome.exception() if state.outcome else None
        if isinstance(fault, Fault) and fault.wait is not None:
            if fault.wait >= 1 and state.attempt_number <= self._patience.retries:
                self._say(f"{self._target.title} asks to wait (Retry-After): waiting {fault.wait:.0f} s")
            return min(fault.wait, MAX_RETRY_AFTER)
        # An endpoint that has served is given longer to come back than one that never has.
        first = 0.5 if self._served else 0.25
        return min(30.0, first * 2.0 ** (state.attempt_number - 1)) * random.uniform(0.75, 1.25)

    def _give_up(self, fault: Fault, *, others_were_served: bool) -> Exception:
        self._failed_streak += 1
        is_alone = not others_were_served and not self._unrefused
        if is_alone and fault.kind is Kind.THROTTLED and self._patience.retries:
            return self._stop(fault, "it outlasted the retries, so the quota may be spent")
        streak = max(HOPELESS_STREAK, self._patience.allowed_errors + 1)
        if self._failed_streak >= (streak if is_alone else streak + 2 * self._traffic.concurrency):
            return self._stop(fault, f"{self._failed_streak} requests in a row have failed")
        return SampleError(f"{self._target.title}: {self._scrubbed(fault)}")

    def _stop(self, fault: Fault, advice: str) -> RunError:
        where = " at ".join(filter(None, (self._target.title, self._target.public_url)))
        self._fatal = self._fatal or "; ".join(filter(None, (f"{where}: {self._scrubbed(fault)}", advice)))
        return RunError(self._fatal)

    def _scrubbed(self, fault: Fault) -> str:
        message = fault.message
        for secret in self._secrets:
            message = message.replace(secret, "***")
        return one_line(message, 300).rstrip(".")
