import gc
import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job
from engine.families.estimator import example
from engine.files.project import Project, save_project
from engine.pipeline.training import train
from engine.settings.code import Reference, allow, definitions
from engine.settings.settings import Settings
from tests.engine.clouds import cloud, probes

DATA = cloud(90, 4)
PROBES = probes(DATA)
# What goes wrong follows the seed, so that one child serves for all the cases.
FAULTY = """\
import ctypes, os, sys
import numpy as np
class Mine:
    def fit(self, X, y):
        self.case = np.random.get_state()[1][0]
    def predict(self, X):
        n = len(X)
        return [
            lambda: np.linalg.inv(np.zeros((2, 2))),
            lambda: sys.exit(4),
            lambda: input("?"),
            lambda: np.zeros((n, 4)),
            lambda: None,
            lambda: np.full(n, 4),
            lambda: np.full(n, 0.5),
            lambda: ["cat"] * n,
            lambda: np.full(n, np.nan),
            lambda: os._exit(7),
        ][self.case]() if self.case < 10 else [0] * n
    def predict_proba(self, X):
        return np.full((len(X), 3 if self.case == 10 else 4), {11: np.nan}.get(self.case, 1))
"""
FAULTS = [
    r"mine.py, line 9, during Mine.predict: LinAlgError: Singular matrix\nlambda: np.linalg",
    r"line 10.*sys.exit\(4\)",
    r"line 11.*input\(\) has no keyboard",
    r"Mine.predict returned the shape \(45, 4\) for 45 points",
    "returned None",
    "the label 4, which fit was never given",
    "the label 0.5",
    "the label 'cat'",
    "predict returned NaN",
    r"Mine.predict or predict_proba ended its process suddenly \(exit code 7\)",
    r"predict_proba returned the shape \(45, 3\)",
    "predict_proba returned NaN",
    "must return probabilities",
]
CONTRARY = """\
import numpy as np
class Bare:
    def fit(self, X, y):
        if len(X) == 7:
            while True: pass
        self.edge, self.classes = np.random.default_rng().normal(), y.max() + 1
    def predict(self, X):
        return X[:, 0] > self.edge
class Mine(Bare):
    def predict_proba(self, X):
        return np.eye(self.classes)[1 - self.predict(X)]
class Unpicklable(Bare):
    def fit(self, X, y):
        super().fit(X, y)
        self.edge, self.function = np.random.normal(), lambda: 0
"""


def chosen(code, **more):
    settings = Settings(algorithm="estimator", estimator=code, **more)
    allow(settings.code)
    return settings


@pytest.fixture
def written(tmp_path):
    def write(source, name="Mine"):
        (tmp_path / "mine.py").write_text(source)
        return chosen(f"{tmp_path / 'mine.py'}:{name}")

    return write


def test_references_keep_a_windows_path_and_become_absolute():
    assert Reference.parse(r"C:\my work\a.py:Mine") == (r"C:\my work\a.py", "Mine")
    assert Reference.parse("a.py:Mine").place == str(Path.cwd() / "a.py")
    assert Reference.parse("a.b:make").title == "make (a.b)"
    for bad in ("a.py", r"C:\a.py", "a.py:Mine()", "a b:Mine", ":Mine"):
        with pytest.raises(InputError, match="MODULE:NAME"):
            Reference.parse(bad)


def test_definitions_are_found_without_running_the_file(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("raise SystemExit\ndef helper(x): ...\ndef make(k=3): ...\n" + example.SOURCE)
    assert definitions(path, ("fit", "predict")) == ["MyClassifier", "make"]


def test_scikit_learn_answers_as_it_does_alone():
    settings = chosen("sklearn.linear_model:Perceptron")
    wrappers = {"native": lambda e: e, "ovr": OneVsRestClassifier, "ovo": OneVsOneClassifier}
    for strategy, wrap in wrappers.items():
        model = train(DATA, settings.changed({"strategy": strategy})).model
        reference = wrap(Perceptron()).fit(model.transform(DATA.points).T, DATA.labels)
        asked, have = model.transform(PROBES).T, model.predict(PROBES)
        assert not model.has_probabilities
        assert_array_equal(have.labels, reference.predict(asked))
        assert_allclose(have.per_class, reference.decision_function(asked), atol=1e-6)


def test_the_example_is_logistic_regression(written):
    model = train(DATA, written(example.SOURCE, "MyClassifier")).model
    reference = LogisticRegression(C=1 / (0.01 * len(DATA)))
    reference.fit(model.transform(DATA.points).T, DATA.labels)
    want = reference.predict_proba(model.transform(PROBES).T)
    assert_allclose(model.predict(PROBES).per_class, want, atol=0.02)


def test_each_fault_is_named(written):
    settings = written(FAULTY)
    for seed, message in enumerate(FAULTS):
        with pytest.raises(InputError, match=message):
            train(DATA, settings.changed({"seed": seed}))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\ndef broken(:\n", "mine.py, line 2: SyntaxError"),
        ("\n\nimport not_installed\n", "mine.py, line 3: ModuleNotFoundError"),
        ("Other = 1\n", "mine.py has nothing named Mine"),
        ("class Mine:\n  def fit(self, X, y): ...\n", "has no method predict"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(written, source, message):
    with pytest.raises(InputError, match=message):
        train(DATA, written(source))


def test_predict_picks_the_class_and_no_probability_is_made_up(written):
    model = train(DATA, written(CONTRARY)).model
    labels, shares, _ = model.predict(PROBES)
    assert_array_equal(shares.argmax(1), 1 - labels)
    bare = written(CONTRARY, "Bare")
    for strategy in ("native", "ovr", "ovo"):
        assert not train(DATA, bare.changed({"strategy": strategy})).model.has_probabilities


@pytest.mark.parametrize("name", ["Bare", "Unpicklable"])
def test_a_model_outlives_the_child_that_an_endless_fit_takes_with_it(written, name):
    settings = written(CONTRARY, name)
    model, job = train(DATA, settings).model, Job()
    before = model.predict(PROBES).labels
    threading.Timer(0.2, job.cancel).start()
    with job.running(), pytest.raises(Cancelled):
        train(cloud(7), settings)
    assert_array_equal(model.predict(PROBES).labels, before)


def test_the_child_forgets_models_that_are_gone(written):
    settings = written(
        "import gc\nclass Mine:\n"
        "  def fit(self, X, y): self.n = sum(type(o) is Mine for o in gc.get_objects())\n"
        "  def predict(self, X): return [self.n] * len(X)\n"
    )
    for _ in range(5):
        assert train(DATA, settings).model.predict(PROBES).labels[0] == 1
        gc.collect(0)


def test_only_the_option_runs_code_and_prints_stay_out_of_the_report(tmp_path):
    source = "print('loaded'); open('ran', 'w').close()\n" + example.SOURCE
    (tmp_path / "mine.py").write_text(source)
    settings = Settings(algorithm="estimator", estimator=f"{tmp_path / 'mine.py'}:MyClassifier")
    save_project(Project(DATA, settings), tmp_path / "work.separatrix")
    with pytest.raises(InputError, match="runs only if you choose it"):
        train(DATA, settings)

    def fit(*options):
        main = Path(__file__).parents[4] / "main.py"
        command = [sys.executable, main, "fit", "work.separatrix", "--json", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, input=b"")

    refused = fit("--algorithm", "estimator")
    assert (refused.returncode, b"--estimator" in refused.stderr) == (1, True)
    assert not (tmp_path / "ran").exists()
    done = fit("--estimator", "mine.py:MyClassifier")
    assert json.loads(done.stdout)["model"] == "Your own classifier, MyClassifier (mine.py)"
    assert b"loaded" in done.stderr
