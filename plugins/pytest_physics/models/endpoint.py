"""One model at one endpoint: deadlines, retries, refused parameters, and knowing when to stop."""

import asyncio
import random
import ssl
import time
import uuid
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import httpx
import socksio

from pytest_physics.config.targets import APIS, Target
from pytest_physics.core.errors import Rejected, RunError, SampleError, UnusableReply
from pytest_physics.core.text import error_line
from pytest_physics.core.values import Image, Json, Reply, Request
from pytest_physics.models.faults import MAX_RETRY_AFTER, Fault, FaultKind, named_param
from pytest_physics.models.finish_reasons import cut_at_limit
from pytest_physics.models.limits import RequestLimits, Throttle
from pytest_physics.models.parameters import Parameters
from pytest_physics.models.protocols.reading import Draft, read_reply
from pytest_physics.models.spending import LONGEST_REPLY, Claim, guess_input, token_limit, tokens_of
from pytest_physics.models.transport import Connections, address, proxy_for, request_headers

HOPELESS = 8  # requests that fail for good before the run may stop
FIRST_CONNECT_TRIES = 3
REFUSAL_WINDOW = 0.25  # a refusal comes at once, so a first request that lasts this long is being served
_TIMEOUTS = {"connect": 4.0, "read": None, "write": None, "pool": None}


@dataclass(frozen=True)
class RetryPolicy:
    retries: int
    request_timeout: float
    stall_timeout: float
    allowed_errors: int = 0  # no run is stopped for failed samples while it can still be valid


Keep = Callable[[Reply], Awaitable[Reply]]


class Endpoint:
    def __init__(
        self,
        target: Target,
        url: str,
        limits: RequestLimits,
        retry_policy: RetryPolicy,
        say: Callable[[str], None],
        count_reused: Callable[[], int],
    ) -> None:
        """Saved replies count as successes, so that a second run, which asks only what failed, ends as the first."""
        self._target, self._limits, self._retry_policy, self._say = target, limits, retry_policy, say
        self._count_reused = count_reused
        self._parameters, self._url = Parameters(target, say), address(url, APIS[target.api].path)
        self._protocol, self._headers = self._parameters.protocol, request_headers(target, url)
        self._headers["Content-Type"] = "application/json"
        self._connections = Connections(None if target.served_locally else proxy_for(self._url))
        self._throttle = Throttle(limits.concurrency)
        self._fatal = ""
        self._has_connected = False
        self._served = self._usable = self._unusable = self._failed_streak = self._failed_connects = 0
        self._first_attempts = 0  # in flight

    async def ask(self, request: Request, images: Sequence[Image], keep: Keep) -> Reply:
        """Raises SampleError when this request is lost, and RunError when every request would be.

        `keep` checks and saves the reply. The request holds its slot until then, so that a kill loses no more
        replies than there are slots.
        """
        served_before, prices = self._served, self._target.prices
        most = {"input": guess_input(request), "output": token_limit(self._parameters.of(request)) or LONGEST_REPLY}
        claim = Claim("", self._target.title, prices.cost(most) if prices else 0.0)
        number = 1
        while True:
            try:
                async with self._throttle.turn(is_retry=number > 1) as round_, self._limits.slot(claim) as costs:
                    try:
                        reply = await self._attempt(request, images, number, round_)
                    except Fault as fault:
                        if fault.billed:
                            costs.append(self._cost(request, fault.billed))
                        raise
                    costs.append(self._cost(request, reply))
                    reply = await keep(reply)
            except Fault as fault:
                if not fault.is_retryable or number > self._retry_policy.retries:
                    raise self._give_up(fault, others_were_served=self._served > served_before) from None
                pause = self._pause(fault, number)
            except UnusableReply as error:
                raise self._count_unusable(str(error)) or error from None
            else:
                self._usable += 1
                return reply
            await self._limits.sleep(pause)
            number += 1

    async def close(self) -> None:
        await self._connections.close()

    def _cost(self, request: Request, reply: Reply) -> float:
        prices = self._target.prices
        return prices.cost(tokens_of(reply, guess_input(request))) if prices else 0.0

    async def _attempt(self, request: Request, images: Sequence[Image], number: int, round_: int) -> Reply:
        while True:
            if self._fatal:
                raise RunError(self._fatal)
            params, draft = self._parameters.of(request), self._protocol.ReplyDraft()
            if number == 1:
                self._first_attempts += 1
            try:
                with self._connections.take() as transport:
                    reply = await self._post(transport, request, images, params, draft)
            except Fault as fault:
                fault.billed = draft.so_far()
                if self._parameters.adapt(fault, request, params):
                    continue
                self._note(fault, params, round_)
                raise
            finally:
                if number == 1:
                    self._first_attempts -= 1
            self._served, self._failed_streak = self._served + 1, 0
            self._throttle.served()
            details = {"id": uuid.uuid4().hex[:16], "attempts": number} | self._parameters.describe(params)
            return cut_at_limit(replace(reply, details=reply.details | details))

    async def _post(
        self, transport: httpx.AsyncBaseTransport, request: Request, images: Sequence[Image], params: Json, draft: Draft
    ) -> Reply:
        body = self._protocol.request_body(self._target.model.removeprefix("hf:"), request, images, params)
        extensions: Json = {"timeout": _TIMEOUTS} if self._served else {"timeout": _TIMEOUTS, "trace": self._trace}
        message = httpx.Request("POST", self._url, headers=self._headers, content=body, extensions=extensions)
        started = time.monotonic()
        try:
            async with asyncio.timeout(self._retry_policy.request_timeout):
                response = await transport.handle_async_request(message)
                try:
                    reply = await read_reply(response, draft, self._retry_policy.stall_timeout)
                finally:
                    await response.aclose()
        except TimeoutError:
            limit = self._retry_policy.request_timeout
            raise Fault(FaultKind.OVERRUN, f"no whole reply within {limit:g} s (--request-timeout)") from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, socksio.ProtocolError) as error:
            raise Fault(FaultKind.UNREACHABLE, f"cannot connect: {str(error) or 'timed out'}") from None
        except (httpx.RequestError, ssl.SSLError) as error:  # httpx passes on a TLS fault after the handshake as it is
            raise Fault(FaultKind.PASSING, f"the connection failed: {str(error) or type(error).__name__}") from None
        return replace(reply, details=reply.details | {"seconds": round(time.monotonic() - started, 3)})

    async def _trace(self, event: str, _: Any) -> None:
        if event.endswith("send_request_body.complete") and not self._has_connected:
            self._has_connected = True
            asyncio.get_running_loop().call_later(REFUSAL_WINDOW, self._throttle.open)

    def _note(self, fault: Fault, params: Json, left_in_round: int) -> None:
        if fault.kind is FaultKind.UNREACHABLE:
            self._failed_connects += 1
        if fault.kind is FaultKind.THROTTLED and self._throttle.refused(left_in_round):
            self._say(f"{self._target.title} is throttling (HTTP 429): sending fewer requests at once")
        if fault.kind is FaultKind.FATAL:
            advice = {401: "key-env", 403: "key-env", 404: "url", 405: "url"}.get(fault.status)
            key = f"the key in {self._target.key_env}" if self._target.key_env else "that it has a key"
            check = {"key-env": key, "url": "the model's name and the URL"}
            raise self._stop(fault, f"check {check[advice]} ({self._target.flag(advice)})" if advice else "")
        may_go_on = self._served or self._count_reused() or self._unusable < self._retry_policy.allowed_errors
        if not may_go_on and fault.kind is FaultKind.REJECTED and (name := named_param(fault, params)):
            raise self._stop(fault, f"change it, or remove it with {self._target.flag('param')}={name}=null")
        if not self._has_connected and self._failed_connects >= min(
            FIRST_CONNECT_TRIES, self._retry_policy.retries + 1
        ):
            if "CERTIFICATE_VERIFY_FAILED" in fault.message:
                raise self._stop(fault, "if you trust this server, set SSL_CERT_FILE to its authority's certificate")
            raise self._stop(fault, f"is the server up, and {self._target.flag('url')} right?")

    def _pause(self, fault: Fault, attempts: int) -> float:
        # An endpoint that has served is given longer to come back than one that never has.
        first = 0.5 if self._served else 0.25
        back_off = min(30.0, first * 2.0 ** (attempts - 1)) * random.uniform(0.75, 1.25)
        if fault.wait is None:
            return back_off
        if fault.wait >= 1:
            self._say(f"{self._target.title} asks to wait: waiting {fault.wait:.0f} s")
        return min(fault.wait if fault.is_wait_exact else fault.wait + back_off, MAX_RETRY_AFTER)

    def _give_up(self, fault: Fault, *, others_were_served: bool) -> Exception:
        lost = SampleError(f"{self._target.title}: {_said(fault)}")
        if fault.kind is FaultKind.BLOCKED:
            return lost
        if fault.kind is FaultKind.REJECTED:
            return self._count_unusable(str(lost)) or Rejected(str(lost))
        self._failed_streak += 1
        is_alone = not others_were_served and not self._first_attempts
        is_invalid = self._failed_streak > self._retry_policy.allowed_errors
        if is_alone and is_invalid and fault.kind is FaultKind.THROTTLED and self._retry_policy.retries:
            return self._stop(fault, "it outlasted the retries, so the quota may be spent")
        # An address that cannot be reached is no fault of single samples, so --max-errors does not excuse it.
        streak = HOPELESS if fault.kind is FaultKind.UNREACHABLE else self._most_failures
        if self._failed_streak >= (streak if is_alone else streak + 2 * self._limits.concurrency):
            return self._stop(fault, f"{self._failed_streak} requests in a row have failed")
        return lost

    @property
    def _most_failures(self) -> int:
        return max(HOPELESS, self._retry_policy.allowed_errors + 1)

    def _count_unusable(self, cause: str) -> RunError | None:
        """Refusals and a judge's nonsense come again on every run, so they count by their share, and not in a row."""
        self._unusable += 1
        usable = self._usable + self._count_reused()
        if self._unusable < self._most_failures or self._unusable <= usable:
            return None
        self._fatal = self._fatal or f"{cause}; {self._unusable} of {self._unusable + usable} requests have failed"
        return RunError(self._fatal)

    def _stop(self, fault: Fault, advice: str) -> RunError:
        where = " at ".join(filter(None, (self._target.title, self._target.public_url)))
        self._fatal = self._fatal or "; ".join(filter(None, (f"{where}: {_said(fault)}", advice)))
        return RunError(self._fatal)


def _said(fault: Fault) -> str:
    return error_line(fault.message).rstrip(".")
