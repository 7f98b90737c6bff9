"""The steps of the build that need no bundle."""

import importlib
from pathlib import Path

import pytest


@pytest.fixture
def step(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / ".ci")
    return importlib.import_module


def test_the_uninstaller_names_each_file_before_its_folder(step, tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    (tmp_path / "a" / "b" / "$1.txt").touch()
    assert step("bundling.packing").removal_script(tmp_path).splitlines() == [
        r'Delete "$INSTDIR\a\b\$$1.txt"',
        r'RMDir "$INSTDIR\a\b"',
        r'RMDir "$INSTDIR\a"',
    ]


def test_a_bundle_over_its_limit_is_refused(step, tmp_path):
    (tmp_path / "a").write_bytes(bytes(60))
    (tmp_path / "b").write_bytes(bytes(40))
    step("bundle").check_size(tmp_path, 100)
    with pytest.raises(SystemExit, match="over the limit"):
        step("bundle").check_size(tmp_path, 99)
