"""Drives a built bundle from outside. Its name keeps it out of the suite, so name it to run it.

It moves the real mouse and presses real keys. `SEPARATRIX_PROGRAM` may name an installed program.
"""

import csv
import json
import os
import runpy
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import onnxruntime
import pandas as pd
import pyreadstat
import pytest
import scipy.io
import xlwt
from PIL import Image, ImageGrab
from sklearn.datasets import dump_svmlight_file

from engine.settings.registry import FAMILIES

ROOT = Path(__file__).parents[2]
BUILT = {
    "win32": "Separatrix/separatrix.exe",
    "darwin": "Separatrix.app/Contents/MacOS/separatrix",
}.get(sys.platform, "Separatrix/separatrix")
PROGRAM = Path(os.environ.get("SEPARATRIX_PROGRAM") or ROOT / "dist" / BUILT)
WINDOWED = PROGRAM.with_stem("separatrixw") if sys.platform == "win32" else PROGRAM
IRIS = ROOT / "resources" / "samples" / "iris.csv"
OWN_CODE = Path(__file__).with_name("own_code.py")
TABLE = pd.read_csv(IRIS).set_axis(["a", "b", "c", "d", "kind"], axis=1)
POINTS, LABELS = TABLE.iloc[:, :4].to_numpy(), pd.factorize(TABLE.kind)[0]
KINDS = ",".join(TABLE.kind.unique())


@pytest.fixture(autouse=True)
def no_python(tmp_path, monkeypatch):
    assert PROGRAM.exists(), "Build the bundle first: python .ci/bundle.py"
    monkeypatch.chdir(tmp_path)
    # macOS takes screenshots with a program from /usr/sbin.
    monkeypatch.setenv("PATH", "/usr/sbin" if sys.platform == "darwin" else str(tmp_path))
    for name in ("PYTHONPATH", "PYTHONHOME", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


def run(*arguments):
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


def fit(table, *options):
    report = json.loads(run("fit", table, "--json", *options))
    assert report["rows"] == 150
    assert report["train_error"] < 0.2
    return report


@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_fits_and_draws(name):
    own = ["--estimator", "sklearn.ensemble:HistGradientBoostingClassifier"]
    order = ["--classes", KINDS]
    fit(IRIS, "--algorithm", name, "--plot", "a.png", *order, *(own * (name == "estimator")))
    assert len(Image.open("a.png").getcolors(1 << 24)) > 100


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("iris")
    for place, cell in np.ndenumerate(np.vstack([TABLE.columns, TABLE])):
        sheet.write(*place, cell)
    book.save(path)


def write_under(header, separator):
    rows = TABLE.to_csv(index=False, header=False, sep=separator, lineterminator="\n")
    return lambda path: Path(path).write_text(header + rows)


ATTRIBUTES = "".join(f"@attribute {name} numeric\n" for name in "abcd")
WRITERS = {
    "csv": lambda path: TABLE.to_csv(path, index=False),
    "xlsx": lambda path: TABLE.to_excel(path, index=False),
    "ods": lambda path: TABLE.to_excel(path, index=False),
    "xls": write_xls,
    "arff": write_under(f"@relation iris\n{ATTRIBUTES}@attribute kind {{{KINDS}}}\n@data\n", ","),
    "tab": write_under("a\tb\tc\td\tkind\nc\tc\tc\tc\td\n\t\t\t\tclass\n", "\t"),
    "libsvm": lambda path: dump_svmlight_file(POINTS, LABELS, path, zero_based=False),
    "mat": lambda path: scipy.io.savemat(path, {"X": POINTS, "y": LABELS}, do_compression=True),
    "sav": lambda path: pyreadstat.write_sav(TABLE, path),
    "zsav": lambda path: pyreadstat.write_sav(TABLE, path, compress=True),
    "dta": lambda path: pyreadstat.write_dta(TABLE, path),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_every_table_format_is_read(kind):
    WRITERS[kind](f"iris.{kind}")
    assert list(fit(f"iris.{kind}")["classes"].values()) == [50, 50, 50]


def test_an_old_encoding_is_read_from_a_path_beyond_ascii():
    TABLE.rename(columns={"a": "Größe"}).to_csv("Åre 花.csv", index=False, encoding="cp1252")
    assert fit("Åre 花.csv", "--encoding", "cp1252")["features"][0] == "Größe"


def test_figures_models_and_predictions_are_exported():
    plots = (f"--plot=a.{kind}" for kind in ("svg", "pdf"))
    fit(IRIS, *plots, *(f"--model=a.{kind}" for kind in ("json", "py", "onnx")))
    assert "setosa" in "".join(ElementTree.parse("a.svg").getroot().itertext())
    assert b"/FontFile2" in Path("a.pdf").read_bytes()

    run("predict", "a.json", IRIS, "--output", "a.csv")
    with Path("a.csv").open(encoding="utf-8-sig") as file:
        answers = np.array([row[0] for row in csv.reader(file)][1:])
    assert (answers == TABLE.kind).mean() > 0.9
    assert list(runpy.run_path("a.py")["predict"](POINTS.tolist())) == list(answers)
    session = onnxruntime.InferenceSession("a.onnx")
    given = session.get_inputs()[0]
    points = POINTS.astype(np.float32 if "float" in given.type else np.float64)
    shares = session.run(None, {given.name: points})[1]
    assert list(TABLE.kind.unique()[shares.argmax(1)]) == list(answers)


def test_a_users_classifier_may_import_the_libraries_and_work_in_parallel():
    fit(IRIS, "--estimator", f"{OWN_CODE}:with_libraries")


def test_what_only_the_window_reaches_is_there():
    ours = (path for top in ("engine", "gui") for path in (ROOT / top).rglob("*.py"))
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in ours)
    Path("modules.txt").write_text(" ".join(name.removesuffix(".__init__") for name in names))
    fit(IRIS, "--estimator", f"{OWN_CODE}:with_window_parts")
    assert Image.open("steps.gif").n_frames == 2
    assert len(pd.read_csv("points.csv")) == 150
    assert "<path" in Path("equation.svg").read_text("utf-8")
    shipped = set(Path("shipped.txt").read_text("utf-8").splitlines())
    assert {path.name for path in (ROOT / "docs").rglob("*.*")} <= shipped
    assert {path.name for path in (ROOT / "resources").rglob("*.toml")} <= shipped
    assert {"LGPL-3.0.txt", "Separatrix.txt"} <= shipped


def wait_for(look, what):
    for _ in range(240):
        if found := look():
            return found
        time.sleep(0.5)
    pytest.fail(f"Waited in vain for {what}.")


def middle_of_magenta_region():
    red, green, blue = np.asarray(ImageGrab.grab().convert("RGB"), int).transpose(2, 0, 1)
    rows, columns = np.nonzero((abs(red - blue) < 8) & (red - green > 15))
    return len(rows) > 20_000 and (int(np.median(columns)), int(np.median(rows)))


def test_a_click_in_the_window_adds_a_point_that_is_saved():
    from pynput import keyboard, mouse

    project = json.loads((ROOT / "tests" / "fixtures" / "project-2.separatrix").read_text())
    project["classes"][0]["colour"] = "#ff00ff"
    path = Path("a b.separatrix")
    path.write_text(json.dumps(project))
    pointer, keys = mouse.Controller(), keyboard.Controller()

    def press(letter):
        with keys.pressed(keyboard.Key.cmd if sys.platform == "darwin" else keyboard.Key.ctrl):
            keys.tap(letter)

    def is_saved():
        press("s")
        return json.loads(path.read_text("utf-8"))["count"] == project["count"] + 1

    # With a user's classifier, the regions also show that the window can start a child.
    own = "sklearn.linear_model:LogisticRegression"
    window = subprocess.Popen([WINDOWED, path, "--estimator", own])
    try:
        pointer.position = wait_for(middle_of_magenta_region, "the regions")
        time.sleep(0.5)
        pointer.click(mouse.Button.left)
        wait_for(is_saved, "the new point in the file")
        press("q")
        assert window.wait(60) == 0
    finally:
        window.kill()
    log = Path(os.environ["SEPARATRIX_HOME"], "separatrix.log").read_text("utf-8")
    assert "(bundle)" in log
    assert "Traceback" not in log
