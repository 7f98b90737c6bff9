import ctypes
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from engine.core import process
from engine.core.jobs import Cancelled, Job
from engine.core.process import Children, Crashed


@pytest.fixture
def children():
    children = Children()
    yield children
    children.close()


def test_one_child_answers_call_after_call(children):
    pid = children.call(os.getpid)
    assert pid != os.getpid()
    values = np.arange(300_000.0)
    assert np.array_equal(children.call(np.negative, values), -values)
    with pytest.raises(ValueError, match="invalid literal"):
        children.call(int, "x")
    children.call(print, "noise é→")
    children.call(os.write, 1, b"noise")
    with pytest.raises(EOFError):
        children.call(input)
    assert children.call(os.getpid) == pid


def test_a_crash_is_an_input_error_and_the_next_call_works(children):
    with pytest.raises(Crashed, match="exit code 3"):
        children.call(os._exit, 3)
    if sys.platform != "win32":
        with pytest.raises(Crashed, match="SIGSEGV"):
            children.call(ctypes.string_at, 0)
    assert children.call(abs, -2) == 2


def test_a_call_takes_a_child_that_comes_free_before_a_new_one_is_ready(children):
    pid, busy = children.call(os.getpid), children._take()
    # A new child now takes for ever to start, and the busy one comes back meanwhile.
    start = process._Child.__init__

    def start_slowly(child, preload):
        start(child, preload)
        child._ready = child.last_reply = Future()
        children._idle.append(busy)

    with mock.patch.object(process._Child, "__init__", start_slowly):
        assert children.call(os.getpid) == pid


def test_a_cancel_kills_a_busy_child(children):
    pid, job = children.call(os.getpid), Job()
    threading.Timer(0.1, job.cancel).start()
    with job.running(), pytest.raises(Cancelled):
        children.call(time.sleep, 600)
    assert children.call(os.getpid) != pid


@pytest.mark.parametrize(("patience", "sleep", "is_kept"), [(60, 0.3, True), (0.1, 600, False)])
def test_with_patience_a_cancelled_call_may_end_by_itself(patience, sleep, is_kept):
    children, job = Children(patience=patience), Job()
    pid = children.call(os.getpid)
    threading.Timer(0.05, job.cancel).start()
    with job.running(), suppress(Cancelled):
        children.call(time.sleep, sleep)
    assert (children.call(os.getpid) == pid) == is_kept
    children.close()


@pytest.mark.parametrize("ending", ["killed", "exits"])
def test_a_busy_child_ends_with_its_parent(ending):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        # The connection lasts as long as the child, whose sum never lets another thread run.
        busy = f"import socket; s = socket.create_connection({server.getsockname()}); "
        busy += "sum(range(10**11))"
        script = (
            "import threading; from engine.core.process import Children; "
            f"threading.Thread(target=Children().call, args=(exec, {busy!r}), daemon=True).start();"
            "input()"
        )
        root = Path(__file__).parents[3]
        with subprocess.Popen([sys.executable, "-c", script], stdin=-1, cwd=root) as parent:
            connection, _ = server.accept()
            if ending == "killed":
                parent.kill()
            else:
                parent.communicate(b"\n", timeout=30)
                assert parent.returncode == 0
    with connection:
        connection.settimeout(30)
        try:
            left = connection.recv(1)
        except ConnectionResetError:
            left = b""
    assert left == b""
