"""Which plugins hear of a sample's item. It only asserts a verdict, so pytest's usual round is most of its cost."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

# These watch or equip a test's code, and a sample's item runs none.
_IDLE = (
    *("capturemanager", "logging-plugin", "warnings", "assertion", "unraisableexception", "threadexception"),
    *("unittest", "tmpdir", "hypothesispytest", "physics-pipeline"),
)
# These act alike whether or not they hear of a set-up and a tear-down that pass, if the item has no marker.
_CONTENT_WITH_THE_CALL = {
    *("runner", "skipping", "session", "terminal", "terminalreporter", "lfplugin", "subtests", "faulthandler"),
    *("huggingface_hub", "pytest_physics.plugin", "physics-lead", "physics-collection"),
}
_ITEM_HOOKS = (
    *(f"pytest_runtest_{step}" for step in ("protocol", "setup", "call", "teardown", "makereport")),
    *(f"pytest_runtest_log{step}" for step in ("start", "report", "finish")),
    *("pytest_report_teststatus", "pytest_exception_interact"),
)


class SampleHooks:
    """A sample lies in no folder, so the conftest files that apply to it are those of the project's root."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._left_out = {
            plugin
            for name, plugin in config.pluginmanager.list_name_plugin()
            if name in _IDLE or (name.endswith("conftest.py") and not config.rootpath.is_relative_to(Path(name).parent))
        } - {None}

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, self._config.pluginmanager.subset_hook_caller(name, self._left_out))

    def run(self, item: pytest.Item, *, is_scored: bool) -> None:
        """A scored sample's set-up is sure to pass, so where nobody would notice, only its call is reported."""
        if not is_scored or self._is_watched or next(item.iter_markers(), None):
            self.pytest_runtest_protocol(item=item, nextitem=None)
        else:
            call = pytest.CallInfo.from_call(item.runtest, "call", reraise=KeyboardInterrupt)
            self.pytest_runtest_logreport(report=self.pytest_runtest_makereport(item=item, call=call))

    @cached_property
    def _is_watched(self) -> bool:
        plugins = {each.plugin_name for hook in _ITEM_HOOKS for each in getattr(self, hook).get_hookimpls()}
        return bool(plugins - _CONTENT_WITH_THE_CALL or self._config.getoption("setupshow", False))
