"""Tests run without a display, and never touch the user's own settings or files."""

import os
import sys
import tempfile
import threading
from importlib.util import find_spec
from pathlib import Path

import pytest

# As in the app. It has to be set before numpy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from engine.core.errors import InputError
from gui.shell.system import check_system
from tests.isolation import private_environment

# For what runs outside any one test, and for font caches, which are too slow to make for each.
_SESSION_HOME = tempfile.TemporaryDirectory(prefix="separatrix-", ignore_cleanup_errors=True)
os.environ.update(private_environment(_SESSION_HOME.name))
os.environ.update(MPLCONFIGDIR=_SESSION_HOME.name, XDG_CACHE_HOME=_SESSION_HOME.name)

# How far each module's clock moves when it is read. An instalment then has four items.
_TICK_SECONDS = {
    "engine.core.stopwatch": 2**-16,
    "engine.insight.panel": 2**-6,
    "engine.optimise.nonconvex": 2**-16,
    "engine.pipeline.training": 2**-16,
    "gui.state.frames": 2**-16,
}

if sys.platform == "win32":
    # Off screen, Qt finds no fonts there. These include DejaVu Sans, as on Linux.
    _MATPLOTLIB = Path(find_spec("matplotlib").origin).parent
    os.environ["QT_QPA_FONTDIR"] = str(_MATPLOTLIB / "mpl-data" / "fonts" / "ttf")


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    """Ahead of pytest-qt, which would fail on importing Qt without naming the packages."""
    try:
        check_system()
    except InputError as error:
        raise pytest.UsageError(str(error)) from None


def pytest_unconfigure():
    _SESSION_HOME.cleanup()


class _Ticks(threading.local):
    """A clock that moves only when it is read, and for each thread apart."""

    def __init__(self, tick):
        self.now, self.tick = 0.0, tick

    def perf_counter(self):
        self.now += self.tick
        return self.now

    monotonic = perf_counter


@pytest.fixture(scope="session", autouse=True)
def steady_clocks():
    """What counts as slow, and what runs out of time, must not depend on the machine."""
    with pytest.MonkeyPatch.context() as patch:
        for module, tick in _TICK_SECONDS.items():
            patch.setattr(f"{module}.time", _Ticks(tick))
        yield


@pytest.fixture(autouse=True)
def private_home(monkeypatch):
    # `tmp_path_factory` would list all earlier folders for each test, which is slow on Windows.
    home = Path(tempfile.mkdtemp(dir=_SESSION_HOME.name))
    for name, value in private_environment(home).items():
        monkeypatch.setenv(name, value)
    return home
