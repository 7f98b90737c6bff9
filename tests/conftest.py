"""Tests run without a display, and never touch the user's own settings or recovery files."""

import os

import pytest

# As in the app. It has to be set before numpy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from engine.core.errors import InputError
from gui.shell.launch import check_system

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    """Ahead of pytest-qt, which would fail on importing Qt without naming the packages."""
    try:
        check_system()
    except InputError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind))
    return home
