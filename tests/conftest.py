import gc
import os
import sys
from pathlib import Path

import pytest

from support.endpoint import Endpoint
from support.runs import Physics

CLOSED = "http://127.0.0.1:9"
UNUSED_PLUGINS = "unraisableexception", "doctest", "pastebin", "legacypath", "unittest", "subtests", "faulthandler"
# Searching for plugins, loading unused ones and collecting garbage at the end would take half of each short run.
QUICK_START = {
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTEST_PLUGINS": "pytest_physics.plugin,xdist.plugin,support.quick_exit",
    "PYTEST_ADDOPTS": " ".join(f"-p no:{name}" for name in UNUSED_PLUGINS),
    "PYTHONPATH": str(Path(__file__).parent),
}


def pytest_configure(config):
    """No test may fall through to a provider or to the Hub. A real run in this checkout loads this file too."""
    if not config.getoption("physics_model", None):
        os.environ.update(HF_ENDPOINT=CLOSED, OPENAI_BASE_URL=f"{CLOSED}/v1", ANTHROPIC_BASE_URL=CLOSED)
        os.environ.pop("ANTHROPIC_API_KEY", None)
        os.environ.pop("OPENAI_API_KEY", None)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts compiles the package anew
        gc.set_threshold(50_000, 20)  # each full collection walks SymPy, Arrow and both providers' SDKs


@pytest.fixture(autouse=True)
def imported():
    """The modules that runs have imported. As an autouse fixture it ends after pytester, which unloads them."""
    modules = {}
    yield modules
    sys.modules.update(modules)


@pytest.fixture
def endpoint():
    server = Endpoint()
    yield server
    server.close()


@pytest.fixture
def physics(pytester, endpoint, imported, monkeypatch):
    for name, value in QUICK_START.items():
        monkeypatch.setenv(name, value)
    return Physics(pytester, endpoint, imported)


@pytest.fixture
def plugins_as_installed(physics, monkeypatch):
    """For a run that finds its plugins as a user's does."""
    for name in QUICK_START:
        monkeypatch.delenv(name)
