"""`hf:ORG/NAME`: a model served on this machine by `transformers serve`, for as long as the run lasts."""

import os
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from pytest_physics.config.targets import Target
from pytest_physics.core.errors import RunError, UsageError
from pytest_physics.core.text import one_line

START_TIMEOUT = 3600  # the first start downloads the weights


def serve(targets: Iterable[Target], logs: Path, cleanup: ExitStack, say: Callable[[str], None]) -> dict[str, str]:
    """Starts a server for each `hf:` model among the targets, to last until `cleanup` closes. Returns their URLs."""
    urls = {}
    for name in dict.fromkeys(target.model for target in targets if target.served_locally):
        log = logs / f"serve-{re.sub(r'[^A-Za-z0-9.]+', '-', name)}.log"
        server = LocalServer(name.removeprefix("hf:"), log)
        cleanup.callback(server.stop)
        say(f"starting {name} on this machine; its log is {log.name}, in the store")
        server.wait()
        urls[name] = server.url
    return urls


class LocalServer:
    def __init__(self, model: str, log: Path) -> None:
        if not all(find_spec(module) for module in ("transformers", "torch", "fastapi", "uvicorn")):
            raise UsageError(
                'an hf: model needs the extra `local`: in a clone of pytest-physics, pip install ".[local]"'
            )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}/v1"
        self._model, self._log = model, log
        command = [sys.executable, "-m", __name__, "serve", model, "--host", "127.0.0.1", "--port", str(port)]
        with log.open("wb") as output:
            # In a session of its own, so that Ctrl-C does not end it with a reply in flight.
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=output, stderr=output, start_new_session=True
            )

    def wait(self) -> None:
        import httpx

        deadline = time.monotonic() + START_TIMEOUT
        with httpx.Client(trust_env=False, timeout=5) as client:
            while self._process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if client.get(self.url.removesuffix("/v1") + "/health").is_success:
                        return
                time.sleep(0.25)
        lines = self._log.read_text(encoding="utf-8", errors="replace").splitlines()
        cause = next((line for line in reversed(lines) if "Error" in line), "it did not come up")
        raise RunError(f"cannot serve {self._model}: {one_line(cause)} (all of its output is in {self._log})")

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()


def _serve() -> None:
    """The child's side. Its input closes when the parent dies, even by kill -9, and then it ends too."""

    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    # Threads that spin while they wait make it many times slower as soon as anything else wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    import torch

    if not torch.accelerator.is_available():
        sys.argv += ["--dtype", "float32"]  # half precision is far slower on most CPUs
    entry_points(group="console_scripts")["transformers"].load()()


if __name__ == "__main__":
    _serve()
