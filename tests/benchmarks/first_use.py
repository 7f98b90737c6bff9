"""The longest stall of the window at the first use of each part, which loads its libraries.

A stall is a gap between the ticks of a 1 ms timer. It counts only as far as the process had a
processor, so other programs add little to it.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest import mock

from PySide6.QtCore import Qt, QTimer

from engine.insight.tab_choice import all_tabs, tabs_for
from engine.settings.registry import FAMILIES
from gui.shell.application import warm_up
from tests.benchmarks.harness import Case, Result, peak_memory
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


def _choose(name, driver, _):
    return partial(driver.document.change_settings, {"algorithm": name})


def _open_tab(key, driver, _):
    driver.window.workspace.overlays.set_probe((0.0, 0.0))
    return partial(driver.window.inspectors.open_tab, key)


def _open_file(suffix, driver, folder):
    path = folder / f"table{suffix}"
    subprocess.run([sys.executable, "-c", _WRITE_TABLE, path], check=True)
    driver.window.files.saver.before_discarding = lambda go_on: go_on()
    return partial(driver.window.files.opener.open, path)


def _export(suffix, driver, folder):
    mock.patch("gui.files.exporting.path_to_write", return_value=folder / f"model{suffix}").start()
    return driver.window.commands["export_model"].trigger


def _command(name, driver, _):
    return driver.window.commands[name].trigger


def _run(prepare, workload, seed):
    with driven_window() as driver, tempfile.TemporaryDirectory() as folder:
        warm_up(driver.window.workspace.worker)
        driver.load(workload.data(seed), workload.settings)
        act = prepare(driver, Path(folder))
        driver.pause(2.5)
        driver.rest()
        return Result(_longest_stall(driver, act), peak_memory())


def _case(name, prepare, which, workload=drawn(300, 3)):
    return Case(name, partial(_run, partial(prepare, which), workload), seconds=0.05)


def _having(key):
    workloads = (drawn(300, 3, algorithm=name, strategy="ovo") for name in FAMILIES)
    return next(each for each in workloads if key in {tab.key for tab in tabs_for(each.settings)})


CASES = [
    *(_case(f"Choose {f.title}", _choose, n) for n, f in FAMILIES.items() if not f.code_setting()),
    *(_case(f"Tab {tab.title}", _open_tab, key, _having(key)) for key, tab in all_tabs().items()),
    *(
        _case(f"Open {end}", _open_file, end)
        for end in (".csv", ".xlsx", ".sav", ".mat", ".libsvm")
    ),
    *(_case(f"Export {end}", _export, end) for end in (".json", ".py", ".onnx")),
    *(
        _case(f"Command {name}", _command, name)
        for name in ("copy_figure", "export_figure", "copy_latex", "manual", "glossary")
    ),
]
