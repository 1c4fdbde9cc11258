"""Keeping long replies on disk while a run lasts. A reasoning model's may be 100 KB each."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from pytest_physics.core.values import Result

KEPT = 700  # characters at the end of a reply, a few more than the terminal shows
_LONG = 4000  # a shorter text is not worth a write


def shortened(result: Result) -> Result:
    """The same object, where it has no long text."""
    if len(result.reply or "") + len(result.reasoning) <= _LONG:
        return result
    return replace(result, reply=result.reply and result.reply[-KEPT:], reasoning="")


class LongTexts:
    def __init__(self, folder: Path) -> None:
        """The file has no name, and goes with the process. It is not in /tmp, which is often memory too."""
        self._folder = folder
        self._file: IO[bytes] | None = None
        self._places: dict[tuple[str, int], tuple[int, int, int]] = {}

    def set_aside(self, result: Result) -> Result:
        """Returns the result shortened, or whole where the disk is full."""
        if (short := shortened(result)) is not result:
            reply, reasoning = (text.encode(errors="surrogatepass") for text in (result.reply or "", result.reasoning))
            with suppress(OSError):
                self._file = self._file or tempfile.TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115
                start = self._file.seek(0, 2)
                if self._file.write(reply + reasoning) == len(reply) + len(reasoning):
                    self._places[result.nodeid, result.repeat] = start, len(reply), len(reasoning)
                    return short
        return result

    def whole(self, result: Result) -> Result:
        if not self._file or not (place := self._places.get((result.nodeid, result.repeat))):
            return result
        self._file.seek(place[0])
        reply, reasoning = (self._file.read(size).decode(errors="surrogatepass") for size in place[1:])
        return replace(result, reply=reply, reasoning=reasoning)

    def close(self) -> None:
        if self._file:
            self._file.close()
