"""A pytest plugin with 3,000 items that do nothing but pass or fail: the least that any re-run of ours could cost."""

from collections.abc import Iterator
from pathlib import Path

import pytest


class Empty(pytest.Item):
    def runtest(self) -> None:
        if int(self.name) % 5 < 2:
            pytest.fail("wrong", pytrace=False)


class Items(pytest.File):
    def collect(self) -> Iterator[Empty]:
        return (Empty.from_parent(self, name=str(number)) for number in range(3000))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Items:
    return Items.from_parent(parent, path=file_path)


def pytest_sessionfinish(session: pytest.Session) -> None:
    if session.exitstatus == pytest.ExitCode.TESTS_FAILED:
        session.exitstatus = pytest.ExitCode.OK
