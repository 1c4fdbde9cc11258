"""Running pytest as a user does, in a folder of its own, and reading what it left."""

import json
import re
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass
class Ran:
    status: int
    output: str
    folder: Path

    @cached_property
    def results(self):
        return json.loads((self.folder / "results.json").read_text(encoding="utf-8"))

    @cached_property
    def samples(self):
        with (self.folder / "samples.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    @property
    def outcomes(self):
        return {sample["key"]: sample["outcome"] for sample in self.samples}

    @property
    def score(self):
        """Of the run's one benchmark."""
        (score,) = self.results["benchmarks"].values()
        return score

    @property
    def counts(self):
        return {outcome: count for outcome, count in self.score["counts"].items() if count}

    @property
    def last_line(self):
        return self.output.strip().splitlines()[-1]


class Physics:
    """`physics("exam.yaml", "-k", "optics")` runs pytest with a model named `m` at the test's endpoint."""

    def __init__(self, pytester, endpoint, imported):
        self.path, self._pytester, self._endpoint, self._imported = pytester.path, pytester, endpoint, imported
        self._runs, self._loaded_before = 0, set(sys.modules)

    def __call__(self, *arguments, model="m", isolated=False):
        """`isolated` runs it in a process of its own, which is slower."""
        arguments, folder = self._arguments(arguments, model)
        if isolated:
            result = self._pytester.runpytest_subprocess(*arguments, timeout=120)
        else:
            result = self._pytester.runpytest_inprocess(*arguments, plugins=[self])
            sys.modules.update(self._imported)
        return Ran(int(result.ret), "\n".join([*result.outlines, *result.errlines]), folder)

    def start(self, *arguments, model="m", **popen):
        """A process to interrupt or kill, and the function that waits for its end."""
        arguments, folder = self._arguments(arguments, model)
        log = folder.with_suffix(".log")
        with log.open("wb") as output:
            command = [sys.executable, "-m", "pytest", *arguments]
            process = subprocess.Popen(command, cwd=self.path, stdout=output, stderr=output, **popen)
        return process, lambda: Ran(process.wait(120), log.read_text(encoding="utf-8"), folder)

    def write(self, name, content):
        (path := self.path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def exam(self, count=10, *, spec="", name="exam", **columns):
        """Problem N has the gold `N m`; odd ones are mechanics, even ones optics. Each column is a function of N."""
        columns = {
            "id": str,
            "question": lambda n: f"Problem {n}: how far?",
            "answer": lambda n: f"{n} m",
            "subset": lambda n: "mechanics" if n % 2 else "optics",
        } | columns
        rows = ({column: cell(n) for column, cell in columns.items()} for n in range(1, count + 1))
        self.write(f"{name}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        self.write(f"{name}.yaml", f"name: {name}\ndata: {name}.jsonl\n{spec}")
        return f"{name}.yaml"

    def pytest_unconfigure(self):
        """pytester unloads what a run imported, which NumPy, Arrow and SymPy do not survive."""
        own = str(self.path)
        modules = [(name, each) for name, each in sys.modules.copy().items() if name not in self._loaded_before]
        self._imported.update((name, each) for name, each in modules if not _file_of(each).startswith(own))

    def _arguments(self, arguments, model):
        self._runs += 1
        folder = self.path / f"out{self._runs}"
        ours = [f"--model={model}", f"--api-url={self._endpoint.url}", f"--out={folder}"] if model else []
        return [*ours, *map(str, arguments)], folder


def with_default_signals():
    """A child would go on ignoring those that a background job or nohup ignores."""
    for each in (signal.SIGINT, signal.SIGHUP):
        signal.signal(each, signal.SIG_DFL)


def number(call):
    """Which problem of `Physics.exam` a request is about."""
    return int(re.search(r"Problem (\d+)", call.prompt)[1])


def right_when(is_right):
    """A model that answers problem N of `Physics.exam` rightly if `is_right(N)`."""
    return lambda call: rf"So \boxed{{{number(call) * (1 if is_right(number(call)) else 3)} m}}"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def _file_of(module):
    return str(getattr(module, "__dict__", {}).get("__file__"))
