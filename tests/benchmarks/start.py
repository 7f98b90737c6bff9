"""From the start of the program to a usable window, with bytecode cached.

A bundle cannot be looked into, so it is timed until Qt reports that it has painted the window.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.benchmarks.harness import OPTIONS, ROOT, Case, Result, peak_memory, timed
from tests.benchmarks.workloads import table
from tests.isolation import private_environment

_BUNDLE = OPTIONS.bundle.absolute() / "separatrix"
# Runs the app as users do, and stops it once the window is painted and idle.
_UNTIL_READY = """
import os
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication, QMainWindow
def ready(*_):
    (window,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
    while window.property("busy"):
        QApplication.processEvents(QEventLoop.WaitForMoreEvents)
    QApplication.processEvents()
    print(len(window.workspace.document.data), flush=True)
    os._exit(0)
QApplication.exec = ready
import main
main.main()
"""


@contextmanager
def _new_home():
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(private_environment(home))
        yield Path(home)


def _start(workload, suffix, seed):
    with _new_home() as home:
        asked = [workload.write(home / f"t{suffix}", seed), "--missing=fill"] if workload else []
        start = partial(subprocess.check_output, cwd=ROOT)
        start([sys.executable, "-c", _UNTIL_READY])
        ours, rows = timed(lambda: start([sys.executable, "-c", _UNTIL_READY, *asked]), 2, True)
    assert int(rows) == (workload.rows if workload else 0)
    return Result(ours, memory=peak_memory(resource.RUSAGE_CHILDREN))


def _until_painted():
    os.environ.update(QT_LOGGING_RULES="qt.widgets.painting=true", QT_FORCE_STDERR_LOGGING="1")
    start = time.perf_counter()
    with _new_home(), subprocess.Popen([_BUNDLE], stderr=subprocess.PIPE) as program:
        has_painted = any(b"Flushing" in line for line in program.stderr)
        seconds = time.perf_counter() - start
        program.kill()
    assert has_painted, "the window never came"
    return seconds


def _start_bundle(_):
    first, *later = (_until_painted() for _ in range(4))
    note = f"{first:.2f} s the first time"
    return Result(min(later), note=note, memory=peak_memory(resource.RUSAGE_CHILDREN))


_EMPTY, _MILLION = {"seconds": 1, "memory": 160}, {"seconds": 5, "memory": 1024}
CASES = [
    Case("No file", partial(_start, None, ""), **_EMPTY),
    *[Case("The bundle, no file", _start_bundle, **_EMPTY)] * _BUNDLE.is_file(),
    *(
        Case(f"{suffix}, {workload}", partial(_start, workload, suffix), **_MILLION)
        for workload, suffix in (
            (table(10**6, 4, 2), ".csv"),
            (table(10**6, 4, 2), ".libsvm"),
            (table(10**6, 4, 4, "mixed"), ".csv"),
        )
    ),
]
