"""Writing onto a file that another program holds."""

import errno
import sys
from pathlib import Path

import pytest

from engine.core import atomic
from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job


@pytest.fixture
def held(tmp_path, monkeypatch):
    """An open file. Only Windows refuses to replace one, so elsewhere that is imitated."""
    path, replace = tmp_path / "table.csv", Path.replace
    path.write_text("old")

    def refuse_while_open(draft, target):
        if not holder.closed:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refuse_while_open)
    with path.open() as holder:
        yield holder


def write_while(waiting, held, monkeypatch):
    path = Path(held.name)
    monkeypatch.setattr(atomic.time, "sleep", lambda _: waiting())
    try:
        with atomic.atomic_write(path) as file:
            file.write(b"new")
    finally:
        assert list(path.parent.iterdir()) == [path]


def test_a_file_that_is_soon_let_go_is_written(held, monkeypatch):
    write_while(held.close, held, monkeypatch)
    assert Path(held.name).read_text() == "new"


def test_a_file_that_stays_held_is_named_and_left_whole(held, monkeypatch):
    with pytest.raises(InputError, match=r"table\.csv: another program"):
        write_while(lambda: None, held, monkeypatch)
    assert held.read() == "old"


def test_the_wait_can_be_cancelled(held, monkeypatch):
    job = Job()
    with job.running(), pytest.raises(Cancelled):
        write_while(job.cancel, held, monkeypatch)
