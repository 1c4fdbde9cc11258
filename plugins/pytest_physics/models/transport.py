"""The connection behind one request slot."""

import re
import socket
import ssl
from functools import cache

import httpx

from pytest_physics.errors import RunError

# Gateways drop a connection that is silent for a few minutes, which a long reply always is.
_KEEP_ALIVE = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)] + [
    (socket.IPPROTO_TCP, getattr(socket, name), 30)
    for name in ("TCP_KEEPIDLE", "TCP_KEEPINTVL")
    if hasattr(socket, name)
]


def new_transport(*, has_proxy: bool) -> httpx.AsyncBaseTransport:
    try:
        if has_proxy:
            return _Proxied()
        # A client above it would add a fifth to the cost, and keep each request's figures until a collection.
        return httpx.AsyncHTTPTransport(_tls_context(), socket_options=_KEEP_ALIVE)
    except (ImportError, OSError, ValueError) as error:
        cause = re.sub(r"//\S*@", "//", str(error))
        raise RunError(f"cannot set up HTTP: {cause}; check the *_PROXY and SSL_CERT_* variables") from None


class _Proxied(httpx.AsyncBaseTransport):
    """Only a client reads the proxy variables."""

    def __init__(self) -> None:
        self._client = httpx.AsyncClient(verify=_tls_context())

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        return await self._client.send(request, stream=True)

    async def aclose(self) -> None:
        await self._client.aclose()


@cache
def _tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()
