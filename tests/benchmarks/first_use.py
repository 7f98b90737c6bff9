"""The longest stall of the window at the first use of each part, which loads its libraries.

A stall is a gap between the ticks of a 1 ms timer. It counts only as far as the process had a
processor, so other programs add little to it. Parts of one kind share a process, so a library's
stall shows at the first of them that needs it.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from unittest import mock

from PySide6.QtCore import Qt, QTimer

from engine.insight.tab_choice import all_tabs, tabs_for
from engine.settings.registry import FAMILIES
from gui.shell.application import warm_up
from tests.benchmarks.harness import SHARED, Case, Result, together
from tests.benchmarks.workloads import drawn
from tests.driving import driven_window

# Run in another process, so that this one has loaded none of the libraries.
_WRITE_TABLE = """
import sys, pandas, pyreadstat, scipy.io
path, columns = sys.argv[1], {"a": [1.5, 2, 3, 4], "b": [2.5, 1, 4, 3], "class": [0, 0, 1, 1]}
frame = pandas.DataFrame(columns)
{
    "csv": lambda: frame.to_csv(path, index=False),
    "xlsx": lambda: frame.to_excel(path, index=False),
    "sav": lambda: pyreadstat.write_sav(frame, path),
    "mat": lambda: scipy.io.savemat(path, {"X": frame[["a", "b"]].values, "y": columns["class"]}),
    "libsvm": lambda: open(path, "w").write("0 1:1.5 2:2\\n0 1:2 2:1\\n1 1:3 2:4\\n1 1:4 2:3\\n"),
}[path.rpartition(".")[2]]()
"""


def _longest_stall(driver, act):
    ticks, timer = [], QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.process_time())))
    timer.start(1)
    driver.pause(0.01)
    act()
    driver.settle()
    driver.rest()
    timer.stop()
    return max(min(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(ticks))


# Each of these yields what to do, and then checks that it was done.
def _choose(name, driver, _):
    yield partial(driver.document.change_settings, {"algorithm": name})
    assert driver.scheduler.outcome.fit.model.settings.algorithm == name


def _open_tab(key, driver, _):
    driver.window.workspace.overlays.set_probe((0.0, 0.0))
    yield partial(driver.window.inspectors.open_tab, key)
    assert driver.window.inspectors.inspector.isVisible()


def _open_file(suffix, driver, folder):
    path = folder / f"table{suffix}"
    subprocess.run([sys.executable, "-c", _WRITE_TABLE, path], check=True)
    driver.window.files.saver.before_discarding = lambda go_on: go_on()
    yield partial(driver.window.files.opener.open, path)
    assert driver.document.data.points[:, 0].tolist() == [1.5, 2, 3, 4]


def _export(suffix, driver, folder):
    path = folder / f"model{suffix}"
    with mock.patch("gui.files.exporting.path_to_write", return_value=path):
        yield driver.window.commands["export_model"].trigger
    # Running it here would load the libraries that the next case must meet first.
    assert path.stat().st_size > 100


def _command(name, driver, _):
    assert driver.window.commands[name].isEnabled()
    yield driver.window.commands[name].trigger


@cache
def _warm_window():
    driver = SHARED.enter_context(driven_window())
    warm_up(driver.window.workspace.worker)
    driver.pause(2.5)
    return driver


def _run(prepare, workload, seed):
    driver = _warm_window()
    driver.load(workload.data(seed), workload.settings)
    with tempfile.TemporaryDirectory() as folder, prepare(driver, Path(folder)) as act:
        driver.wait(lambda: driver.window.workspace.worker.is_idle)
        driver.pause(0.1)
        return Result(_longest_stall(driver, act))


def _case(name, prepare, which, workload=drawn(300, 3)):
    return Case(
        name, partial(_run, partial(contextmanager(prepare), which), workload), seconds=0.05
    )


def _having(key):
    workloads = (drawn(300, 3, algorithm=name, strategy="ovo") for name in FAMILIES)
    return next(each for each in workloads if key in {tab.key for tab in tabs_for(each.settings)})


_COMMANDS = "copy_figure", "export_figure", "copy_latex", "manual", "glossary", "present"
_BUILT_IN = {name: family for name, family in FAMILIES.items() if not family.code_setting()}
CASES = [
    *together((_case(f"Choose {f.title}", _choose, n) for n, f in _BUILT_IN.items()), "families"),
    *together(
        (_case(f"Tab {t.title}", _open_tab, key, _having(key)) for key, t in all_tabs().items()),
        "tabs",
    ),
    *together(
        (_case(f"Open {e}", _open_file, e) for e in (".csv", ".xlsx", ".sav", ".mat", ".libsvm")),
        "files",
    ),
    *together((_case(f"Export {e}", _export, e) for e in (".json", ".py", ".onnx")), "exports"),
    *together(_case(f"Command {name}", _command, name) for name in _COMMANDS),
]
