"""pytest-physics, the floor and evalscope side by side, on loopback. It needs Linux, 20 GB of disk and 30 minutes.

    python perf/harness.py WORK_FOLDER [SCENARIO ...]

The first run makes the data and installs each tool in an environment of its own in the folder, as its user would,
without the pytest plugins of development. Later runs use them again.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

HERE = Path(__file__).resolve().parent
PEER = "evalscope==1.14.1"
# Offline, and with Python's caches as a user has them.
ENVIRONMENT = os.environ | {"HF_HUB_OFFLINE": "1", "HF_ENDPOINT": "http://127.0.0.1:9", "PYTHONDONTWRITEBYTECODE": ""}
Line = tuple[str, str, float, float | None]  # what, the figures behind it, its value, and its target, if it has one


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    to_first_request: float
    stats: dict[str, float]


class Rig:
    def __init__(self, work: Path, url: str) -> None:
        self._work, self._scratch, self._url = work, work / "scratch", url
        self._pytest: list[str | Path] = [work / "ours/bin/python", "-m", "pytest"]

    def ours(self, *arguments: str, data: str = "phyx") -> Cost:
        """Also checks the score against the endpoint's own count."""
        what = [f"--data=phyx_oe={self._work / 'data' / data}", "phyx_oe"]
        what = [str(self._work / "data" / data)] if data.endswith(".yaml") else what
        options = ["--model=m", f"--api-url={self._url}", "--min-accuracy=0", "--out=out", "--junitxml=junit.xml"]
        cost = self._measure([*self._pytest, *options, *what, *arguments])
        (score,) = json.loads((self._scratch / "out" / "results.json").read_text())["benchmarks"].values()
        assert not cost.stats["requests"] or score["counts"]["correct"] == cost.stats["right"], "a wrong score"
        return cost

    @property
    def page_megabytes(self) -> float:
        return (self._scratch / "out" / "report.html").stat().st_size / 1e6

    def floor(self, in_flight: int, *flags: str, data: str = "phyx") -> Cost:
        folder = self._work / "data" / data
        return self._measure([sys.executable, HERE / "floor.py", folder, str(in_flight), self._url, *flags])

    def peer(self, in_flight: int, *arguments: str, data: str = "phyx") -> Cost:
        where = json.dumps({"phyx_oe": {"local_path": str(self._work / "data" / data)}})
        options = f"""eval --model m --eval-type openai_api --api-url {self._url} --api-key k --datasets phyx_oe
            --judge {{"strategy":"rule"}} --eval-batch-size {in_flight} --work-dir peer --no-timestamp"""
        return self._measure([self._work / "peer/bin/evalscope", *options.split(), "--dataset-args", where, *arguments])

    def unrelated(self, *arguments: str) -> Cost:
        (self._scratch / "test_other.py").write_text("def test_other():\n    assert True\n")
        return self._measure([*self._pytest, "test_other.py", *arguments])

    def pytest_alone(self) -> Cost:
        plugins = ["-o", f"pythonpath={HERE}", "-p", "empty_items", "-p", "no:pytest_physics.plugin"]
        return self._measure([*self._pytest, *plugins, "-qq", "--no-summary", "--junitxml=junit.xml", "pytest.ini"])

    def _measure(self, command: list[str | Path]) -> Cost:
        with (self._scratch / "log").open("w") as log:
            started = time.time()
            child = subprocess.Popen(command, cwd=self._scratch, env=ENVIRONMENT, stdout=log, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.time() - started
        if status:
            sys.exit(f"{command} failed; see {log.name}")
        stats = httpx.get(self._url.replace("/v1", "/stats"), trust_env=False).json()
        return Cost(
            wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, stats["first_request"] - started, stats
        )


@contextmanager
def rig(work: Path, latency: float, accuracy: float = 0.6, thinking: int = 0) -> Iterator[Rig]:
    shutil.rmtree(work / "scratch", ignore_errors=True)
    (work / "scratch").mkdir()
    (work / "scratch" / "pytest.ini").touch()
    command = [sys.executable, str(HERE / "endpoint.py"), str(latency), str(accuracy), str(thinking)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield Rig(work, server.stdout.readline().strip())
        finally:
            server.kill()


def ratio(what: str, ours: float, theirs: float, most: float | None, unit: str = "s") -> Line:
    return what, f"{ours:.2f} {unit} / {theirs:.2f} {unit}", ours / theirs, most


def slow(work: Path) -> Iterator[Line]:
    with rig(work, latency=1) as on:
        floor, ours, peer = on.floor(256), on.ours("--concurrency=256"), on.peer(256)
    yield ratio("1 s replies, 256 in flight: wall / the floor's", ours.wall, floor.wall, 1.3)
    yield ratio("  CPU / evalscope's", ours.cpu, peer.cpu, 0.4)
    yield "  memory in MB", f"evalscope {peer.megabytes:.0f} MB", ours.megabytes, 250


def instant(work: Path) -> Iterator[Line]:
    with rig(work, latency=0) as on:
        on.peer(64, "--limit", "1")  # each fills its caches first
        on.ours("--limit=1", "--store=warm-up")
        ours, peer = on.ours("--concurrency=64"), on.peer(64)
        ours_again, peer_again = on.ours("--concurrency=64"), on.peer(64, "--use-cache", "peer")
        alone = on.pytest_alone()
    yield ratio("Instant replies, 64 in flight: wall / evalscope's", ours.wall, peer.wall, 0.5)
    yield ratio("Re-run from the store: wall / evalscope's", ours_again.wall, peer_again.wall, 0.7)
    yield ratio("  pytest alone, with empty items / evalscope's", alone.wall, peer_again.wall, None)
    yield "  requests", "", ours_again.stats["requests"], 0
    yield ratio("Start to first request / evalscope's", ours.to_first_request, peer.to_first_request, 0.4)


def streams(work: Path) -> Iterator[Line]:
    with rig(work, latency=0, thinking=500) as on:
        floor = on.floor(256, "--stream", data="phyx_512")
        ours = on.ours("--concurrency=256", "--param=stream=true", data="phyx_512")
        peer = on.peer(256, "--generation-config", '{"stream":true}', data="phyx_512")
    yield ratio("512 streams of 500 tokens: wall / the floor's", ours.wall, floor.wall, 1.25)
    yield ratio("  CPU / evalscope's", ours.cpu, peer.cpu, 0.4)


def long(work: Path) -> Iterator[Line]:
    with rig(work, latency=0, thinking=25_000) as on:
        ours = on.ours("--concurrency=64")
        yield "3,000 replies of 100 KB: memory in MB", "", ours.megabytes, 300
        yield "  report.html in MB", "", on.page_megabytes, 20
        ours = on.ours("--concurrency=64", "--store=tenfold", data="phyx_tenfold")
        yield "30,000 replies of 100 KB: memory in MB", "", ours.megabytes, 600


def crowd(work: Path) -> Iterator[Line]:
    with rig(work, latency=10) as on:
        ours = on.ours("--concurrency=1000")
    figures = f"{ours.wall:.1f} s, {ours.megabytes:.0f} MB"
    yield "10 s replies: short of 1,000 in flight by", figures, 1000 - ours.stats["peak_in_flight"], 0


def tenfold(work: Path) -> Iterator[Line]:
    with rig(work, latency=0, accuracy=0.02) as on:
        once, ours = (on.ours("--concurrency=64", f"--store={data}", data=data) for data in ("phyx", "phyx_tenfold"))
    yield ratio("30,000 nearly all wrong: wall / 3,000's", ours.wall, once.wall, 11)
    yield "  memory in MB", "", ours.megabytes, 600


def parquet(work: Path) -> Iterator[Line]:
    with rig(work, latency=0) as on:
        small, large = (on.ours("--limit=5", f"--store={name}", data=f"{name}.yaml") for name in ("small", "large"))
    yield ratio("1 GB of parquet, --limit=5: memory / 0.1 GB's", large.megabytes, small.megabytes, 1.1, "MB")


def unrelated(work: Path) -> Iterator[Line]:
    with rig(work, latency=0) as on:
        pairs = [(on.unrelated().wall, on.unrelated("-p", "no:pytest_physics.plugin").wall) for _ in range(40)]
    added = 1000 * statistics.median(ours - without for ours, without in pairs)
    yield "An unrelated pytest run: ms added", f"to {1000 * statistics.median(p[1] for p in pairs):.0f} ms", added, 20


SCENARIOS: dict[str, Callable[[Path], Iterator[Line]]] = {
    each.__name__: each for each in (slow, instant, streams, long, crowd, tenfold, parquet, unrelated)
}
ROUNDS = {"slow": 3, "instant": 3, "streams": 3}  # the median is shown, since a shared machine's speed drifts


def install(environment: Path, program: str, *requirement: str) -> None:
    if not (environment / "bin" / program).exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin" / "pip", "install", "--quiet", *requirement], check=True)


def main(work: Path, names: list[str]) -> None:
    if not (work / "data").exists():
        subprocess.run([sys.executable, HERE / "problems.py", work / "data"], check=True)
    install(work / "peer", "evalscope", PEER)
    install(work / "ours", "pytest-physics", "--editable", str(HERE.parent))
    for name in names or SCENARIOS:
        for lines in zip(*(list(SCENARIOS[name](work)) for _ in range(ROUNDS.get(name, 1))), strict=True):
            what, figures, value, most = sorted(lines, key=lambda line: line[2])[len(lines) // 2]
            if len(lines) > 1:
                figures += f" (from {min(line[2] for line in lines):.2f} to {max(line[2] for line in lines):.2f})"
            verdict = "" if most is None else f"{'met' if value <= most else 'MISSED':6} (at most {most:g})"
            print(f"{what:58}{value:8.2f}  {verdict}  {figures}")


if __name__ == "__main__":
    if len(sys.argv) < 2 or not SCENARIOS.keys() >= set(sys.argv[2:]):
        sys.exit(f"{__doc__}\nScenarios: {', '.join(SCENARIOS)}")
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
