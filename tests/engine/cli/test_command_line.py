"""The command line, as a user types it."""

import csv
import errno
import io
import json
import os
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import main
from engine import __version__
from engine.cli.arguments import as_options, option_for, parse
from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.files.models import formats_of
from engine.files.project import Project, save_project
from engine.files.tables.options import TableOptions
from engine.settings.settings import SETTINGS, Settings
from tests.engine.clouds import EVERY_MODEL, cloud

DATA = cloud(90, 3)
POINTS = DATA.points * [10, 0.1] + [50, 0]
NAMES = ["-1", "a,b", "中"]
RANKED = "--classes", '-1,"a,b",中'
ROWS = [[*point, NAMES[label]] for point, label in zip(POINTS.tolist(), DATA.labels, strict=True)]


def write(name, rows, header=("u", "v", "kind")):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return name


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("data.csv", ROWS)
    data = make_dataset(POINTS, DATA.labels, styled(NAMES), ("u", "v"), "kind")
    save_project(Project(data, Settings(algorithm="knn", k=7, strategy="ovo")), Path("work.json"))


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["separatrix", *arguments])
        with pytest.raises(SystemExit) as stop:
            main.main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def fit(run):
    def fit(*arguments):
        code, out, err = run("fit", *arguments, "--json")
        assert (code, err) == (0, "")
        return json.loads(out, parse_constant=pytest.fail)

    return fit


def test_the_report_describes_the_table(fit):
    report = fit(write("gaps.csv", [*ROWS, ["", 1, "-1"]]))
    assert (report["rows"], report["skipped_rows"]) == (90, 1)
    assert (report["features"], report["label"]) == (["u", "v"], "kind")
    assert list(report["classes"].items()) == list(zip(NAMES, DATA.counts, strict=True))
    assert np.sum(report["confusion"], 1).tolist() == DATA.counts.tolist()
    assert report["train_error"] == pytest.approx(1 - np.trace(report["confusion"]) / 90)
    assert report["test_error"] is None
    assert report["settings"]["scale"] == "standard"
    assert "line 92" in report["notices"][0]


def test_logistic_coefficients_give_the_likelihood(fit):
    report = fit("data.csv", "--classes", '-1,empty,"a,b",中')
    odds = np.exp(np.c_[np.zeros(90), POINTS @ np.transpose(report["coef"]) + report["intercept"]])
    own = odds[np.arange(90), DATA.labels] / odds.sum(1)
    assert report["log_likelihood"] == pytest.approx(np.log(own).sum())
    assert (report["classes"]["empty"], report["fitted_classes"]) == (0, NAMES)


def test_the_ordinal_model_does_not_guess_the_order_of_words(run):
    code, _, said = run("fit", "data.csv", "--algorithm", "ordinal")
    assert code == 1
    assert "--classes" in said


def test_ordinal_coefficients_give_the_likelihood(fit):
    report = fit("data.csv", "--algorithm", "ordinal", *RANKED)
    below = 1 / (1 + np.exp(POINTS @ np.transpose(report["coef"]) - report["thresholds"]))
    own = np.diff(below, prepend=0, append=1)[np.arange(90), DATA.labels]
    assert report["log_likelihood"] == pytest.approx(np.log(own).sum())


def test_fisher_directions_have_unit_variance_within_classes(fit):
    projected = POINTS @ np.transpose(fit("data.csv", "--algorithm", "lda")["directions"])
    within = sum(count * projected[DATA.labels == c].var(0) for c, count in enumerate(DATA.counts))
    assert_allclose(within / (90 - 3), 1)


@pytest.mark.parametrize(
    "settings", [s for s in EVERY_MODEL if formats_of(s.family)], ids=lambda s: s.title
)
def test_predict_repeats_the_readable_reports_error(run, settings):
    options = ["--algorithm", settings.algorithm, "--strategy", settings.strategy, *RANKED]
    report = run("fit", "data.csv", *options, "--cv", "--model", "model.json")[1]
    _, *rows = csv.reader(io.StringIO(run("predict", "model.json", "data.csv")[1]))
    wrong = sum(have[0] != want[2] for have, want in zip(rows, ROWS, strict=True))
    assert f"Training error  {wrong / 90:.2%} ({wrong} of 90)" in report


def test_the_readable_report_offers_the_remedy(run):
    table = write("two.csv", [[0, 0, "a"], [1, 1, "b\x1b[2J"]])
    out = " ".join(run("fit", table, "--l2", "0")[1].split())
    assert "separable" in out
    assert "Try --l2 0.01." in out
    assert "\x1b" not in out


def test_a_test_table_is_matched_by_name_and_may_have_new_classes(fit):
    rows = [[kind, v, u] for u, v, kind in ROWS if kind == "中"] + [["new", 0, 50]]
    report = fit(
        "data.csv", "--features", "1,2", "--test", write("t.csv", rows, ["kind", "v", "u"])
    )
    assert report["confusion_classes"] == [*NAMES, "new"]
    assert report["confusion"][2] == [*fit("data.csv")["confusion"][2], 0]
    assert report["test_error"] == pytest.approx(1 - report["confusion"][2][2] / len(rows))
    assert '"new"' in report["notices"][-1]


def test_totals_and_unlabelled_rows_of_a_test_table_are_not_scored(fit):
    rows = [*ROWS, [0, 0, ""], [*POINTS.sum(0), "Total"]]
    report = fit("data.csv", "--test", write("t.csv", rows))
    assert (report["test_rows"], report["test_error"]) == (90, report["train_error"])
    assert "line 92 has no label" in report["notices"][0]


def test_k_is_reported_as_used(fit):
    assert fit("data.csv", "--algorithm", "knn", "--k", "500")["k"] == 90
    chosen = fit("data.csv", "--algorithm", "knn", "--k", "cv")
    fixed = fit("data.csv", "--algorithm", "knn", "--k", str(chosen["k"]))
    assert chosen["confusion"] == fixed["confusion"]


def test_coefficients_too_large_to_write_become_a_notice(fit):
    report = fit(write("tiny.csv", [[u * 1e-80, v, kind] for u, v, kind in ROWS]), "--degree", "6")
    assert "coef" not in report
    assert "too large" in report["notices"][-1]


def test_options_override_a_project(fit):
    saved = fit("work.json")
    assert (saved["k"], saved["settings"]["scale"]) == (7, "common")
    changed = fit("work.json", "--k", "1", "--features", "v", "--classes", '中,-1,new,"a,b"')
    assert (changed["k"], changed["settings"]["strategy"]) == (1, "ovo")
    assert changed["features"] == ["v"]
    assert list(changed["classes"].values()) == [22, 45, 0, 23]
    assert "thresholds" in fit("work.json", "--algorithm", "ordinal")


def test_an_option_without_effect_is_pointed_out(run):
    code, _, err = run("fit", "data.csv", "--k", "3")
    assert code == 0
    assert "no effect: --k 3" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit", "FILE"),
        ("fit absent.csv", "absent.csv"),
        ("absent.csv", "absent.csv"),
        ("fit .", "folder"),
        ("fit frame.json", "JSON, XML or HTML, not a table"),
        ("fit data.csv --colour red", "--colour"),
        ("fit data.csv --l2 -1e-3", "--l2: must be a number"),
        ("fit data.csv --degree 7", "from 1 to 6"),
        ("fit data.csv --algorithm oracle", "one of logistic, ordinal, "),
        ("fit data.csv --algorithm ordinal --strategy ovr", "native only"),
        ("fit data.csv --features u,,v", "--features"),
        ("fit data.csv --label nope", "nope"),
        ("fit data.csv --encoding nope", "nope"),
        ("fit one.csv --label kind", "two classes"),
        ("fit data.csv --test other.csv", "test table"),
        ("fit data.csv --test work.json", "not a table"),
        ("fit one.csv --model out/model.json", "does not exist"),
        ("fit one.csv --plot figure.bmp", ".svg"),
        ("fit work.json --model work.json", "being read"),
        ("fit work.json --classes 中,-1", "a,b"),
        ("fit work.json --label u", "label"),
        ("predict data.csv data.csv", "model"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run, line, cause):
    write("one.csv", [row for row in ROWS if row[2] == "中"])
    write("other.csv", ROWS, ["u", "w", "kind"])
    Path("frame.json").write_text('{"u": {"0": 1.5}, "kind": {"0": "a"}}', "utf-8")
    code, out, err = run(*line.split())
    assert code in (1, 2)
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    assert "fault in the program" not in err


def test_every_setting_has_an_option(run):
    defaults = Settings().as_dict()
    defaults |= {"estimator": "module:Name", "hold": "age=30"}
    assert parse(as_options(defaults).split()).overrides == defaults
    text = run("fit", "--help")[1]
    assert all(option_for(name) in text for name in SETTINGS)
    assert run("--version")[1] == f"separatrix {__version__}\n"


def test_a_figure_takes_a_title_and_may_leave_out_its_key(run):
    run("fit", "data.csv", "--plot", "f.svg", "--title", "-1 < $k$", "--no-shading-key")
    svg = Path("f.svg").read_text("utf-8")
    assert ">-1 &lt; $k$<" in svg
    assert "probability" not in svg
    assert "Without --plot" in run("fit", "data.csv", "--title", "Unused")[2]


def test_the_window_gets_only_what_was_given(run, monkeypatch):
    calls = []
    window = types.SimpleNamespace(launch=lambda *given: calls.append(given) or 7)
    monkeypatch.setitem(sys.modules, "gui.shell.launch", window)
    assert run()[0] == run("data.csv", "--no-scale", "--k", "cv", "--label", "3")[0] == 7
    assert calls == [
        (None, TableOptions(), {}),
        (Path("data.csv"), TableOptions(label="3"), {"scale": "none", "k": "cv"}),
    ]


@pytest.mark.parametrize(
    ("error", "code", "words"),
    [(KeyboardInterrupt, 130, "Interrupted"), (MemoryError, 1, "memory")],
)
def test_an_interruption_is_one_line(run, monkeypatch, error, code, words):
    def interrupted(*_):
        raise error

    monkeypatch.setattr("engine.cli.fit.train", interrupted)
    result = run("fit", "data.csv")
    assert result[0] == code
    assert words in result[2]


def launch(*arguments, **more):
    command = [sys.executable, "-X", "importtime", main.__file__, *arguments]
    done = subprocess.run(command, stderr=subprocess.PIPE, check=False, **more)
    lines = done.stderr.decode().splitlines()
    imported = {line.split("|")[-1].strip() for line in lines if line.startswith("import time")}
    return done, imported, [line for line in lines if not line.startswith("import time")]


def test_fit_needs_no_qt_scipy_or_unicode_locale():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done, imported, messages = launch("fit", "data.csv", stdout=subprocess.PIPE, env=ascii_only)
    assert (done.returncode, messages) == (0, [])
    assert "中" in done.stdout.decode()
    assert imported & {"numpy", "PySide6", "gui", "scipy", "matplotlib"} == {"numpy"}


def test_a_closed_pipe_ends_predict_quietly(fit):
    fit("data.csv", "--model", "model.json")
    reader, writer = os.pipe()
    os.close(reader)
    done, imported, messages = launch("predict", "model.json", "data.csv", stdout=writer)
    os.close(writer)
    assert (done.returncode, messages) == (141, [])
    assert "PySide6" not in imported


@pytest.mark.parametrize(("file", "code"), [((), 141), (("a?.csv",), 1)])
def test_an_invalid_argument_is_a_closed_pipe_unless_it_names_a_file(run, monkeypatch, file, code):
    def fail(*_):
        raise OSError(errno.EINVAL, "Invalid argument", *file)

    monkeypatch.setattr("engine.cli.fit.readable", fail)
    result = run("fit", "data.csv")
    assert (result[0], "Invalid" in result[2]) == (code, bool(file))


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--x-feature 9", "no feature 9"), ("--x-feature 2 --y-feature 2", "must differ")],
)
def test_columns_that_cannot_be_drawn_are_refused(run, options, cause):
    code, _, said = run("fit", "data.csv", "--plane", "columns", *options.split())
    assert code == 1
    assert cause in said


def test_a_threshold_reaches_the_report_and_predictions_or_is_said_to_be_idle(run):
    pair = [row for row in ROWS if row[2] != NAMES[2]]
    options = "fit", write("pair.csv", pair), "--threshold", "0.2"
    report = json.loads(run(*options, "--json", "--model", "model.json")[1])
    _, *rows = csv.reader(io.StringIO(run("predict", "model.json", "pair.csv")[1]))
    is_above = [float(row[2]) > 0.2 for row in rows]
    assert [row[0] == NAMES[1] for row in rows] == is_above
    assert np.sum(report["confusion"], 0)[1] == sum(is_above)
    assert report["model"].endswith("threshold 0.2")
    assert report["baseline_error"] == pytest.approx(min(report["classes"].values()) / len(pair))
    assert f"{report['baseline_error']:.2%} (always answering -1)" in run(*options)[1]
    _, out, error = run("fit", "data.csv", "--threshold", "0.2")
    assert "needs two classes" in error
    assert "threshold" not in out
