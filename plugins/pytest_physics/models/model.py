"""A model that is never paid twice: the store first, the endpoint only for what it lacks."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from pytest_physics.blocking import run_blocking
from pytest_physics.errors import RunError
from pytest_physics.models.store import Row
from pytest_physics.targets import Target
from pytest_physics.values import Image, Reply, Request, fingerprint

if TYPE_CHECKING:
    from pytest_physics.models.endpoint import Endpoint


class Shelf(Protocol):
    """What a model needs of a store. A worker on another machine also passes these calls to its controller."""

    def find(self, key: str) -> Row | None: ...
    def knows(self, model: str) -> bool: ...
    def save(self, row: Row) -> None: ...


@dataclass(frozen=True)
class Ledger:
    """What the models of one run share."""

    shelf: Shelf
    run_id: str
    fresh: bool
    max_image_bytes: int
    render: Callable[[Request], Sequence[Image]]
    halt: Callable[[RunError], object]


class Model:
    def __init__(self, target: Target, ledger: Ledger, connect: Callable[[], "Endpoint"]) -> None:
        self.target, self._ledger, self._connect = target, ledger, connect
        self._identity = fingerprint(target.public_url, target.model, target.revision)
        self._endpoint: Endpoint | None = None
        self._asking: dict[str, asyncio.Event] = {}

    def may_have_saved(self) -> bool:
        return not self._ledger.fresh and self._ledger.shelf.knows(self._identity)

    def saved(self, request: Request) -> Reply | None:
        return self._saved(self._key(request), request.has_images)

    async def ask(self, request: Request, check: Callable[[Reply], object] = lambda _: None) -> Reply:
        """A reply that `check` raises on is not saved: a judge's nonsense must be asked for again."""
        key = self._key(request)
        while twin := self._asking.get(key):
            await twin.wait()
        if reply := self._saved(key, request.has_images):
            check(reply)
            return reply
        self._asking[key] = asyncio.Event()
        try:
            self._endpoint = self._endpoint or self._connect()
            images = await run_blocking("figures", self._ledger.render, request) if request.has_images else ()
            reply = await self._endpoint.ask(request, images)
            if images:
                sent = [{"mime": each.mime, "bytes": each.base64_size, "changes": each.changes} for each in images]
                reply = replace(reply, details=reply.details | {"images": sent})
            check(reply)
            self._save(self._shrunk_key(key) if any(image.shrunk for image in images) else key, reply)
            return reply
        finally:
            self._asking.pop(key).set()

    def _key(self, request: Request) -> str:
        """Figures count by their source bytes, so a re-run converts none and a new Pillow loses no reply."""
        figures = [figure.digest for figure in request.figures]
        return fingerprint(
            self._identity,
            self.target.merged_params(request.params),
            request.system,
            request.prompt,
            figures,
            request.figures_first or not figures,
            request.drawn_text,
            request.repeat,
        )

    def _shrunk_key(self, key: str) -> str:
        """The size limit shapes a reply only where it shrank a figure."""
        return fingerprint(key, self._ledger.max_image_bytes)

    def _saved(self, key: str, has_images: bool) -> Reply | None:
        ledger = self._ledger
        for is_shrunk in (False, True) if has_images else (False,):
            row = ledger.shelf.find(self._shrunk_key(key) if is_shrunk else key)
            if row is None or (ledger.fresh and row.run != ledger.run_id):
                continue
            try:
                reply = Reply(**json.loads(row.body), saved_at=None if row.run == ledger.run_id else row.saved_at)
            except (ValueError, TypeError):
                raise RunError("a saved reply is damaged: restore the store, or ask again with --fresh") from None
            if all(image["bytes"] <= ledger.max_image_bytes for image in reply.details.get("images", ())):
                return reply
        return None

    def _save(self, key: str, reply: Reply) -> None:
        body = {"text": reply.text, "finish": reply.finish, "reasoning": reply.reasoning, "details": reply.details}
        try:
            self._ledger.shelf.save(Row(key, self._identity, self._ledger.run_id, time.time(), json.dumps(body)))
        except RunError as error:
            self._ledger.halt(error)  # spend no more, but still grade and report this reply
