import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.charts.chart import Display
from engine.charts.scene import View
from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job
from engine.data.dataset import empty_dataset, make_dataset
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.features.plane import Bounds
from engine.files.kinds import file_kind
from engine.files.project import Project, load_project, save_project
from engine.settings.settings import SETTINGS, Settings

FIXTURES = Path(__file__).parents[1].parent / "fixtures"
VERSION_1 = FIXTURES / "project-1.separatrix"
NAMES = ["007", 'a "b"\\', '\n    {"points":[[1]]}', '"format": "separatrix-model"', "类😀", "\0"]


def random_project(seed):
    rng = np.random.default_rng(seed)
    count, width = rng.choice([1, 40, 9000]), rng.integers(1, 6)
    points = rng.normal(size=(count, width)) * 10.0 ** rng.integers(-320, 99, (count, width))
    points[0, 0] = -0.0
    data = make_dataset(points, rng.integers(0, 5, count), styled(NAMES), NAMES[:width], NAMES[3])
    data = replace(data, tickets=rng.integers(0, 2**32, count, np.uint32))
    choices = {name: str(rng.choice(list(s.choices))) for name, s in SETTINGS.items() if s.choices}
    settings = Settings(**choices, l2=rng.random(), k="cv", seed=seed)
    view = View(Bounds(*np.sort(rng.normal(size=4))), False, Display(rings=False))
    return Project(data, settings, view, Recipe("moons", seed=seed))


def contents(project):
    data = project.data
    arrays = [(a.dtype, a.shape, a.tobytes()) for a in (data.points, data.labels, data.tickets)]
    names = data.classes, data.features, data.label_name
    return arrays, names, project.settings, project.view, project.recipe


@pytest.mark.parametrize("seed", range(8))
def test_save_then_open_is_exact_even_after_reformatting(seed, tmp_path):
    project, path = random_project(seed), tmp_path / "work.txt"
    save_project(project, path)
    assert contents(load_project(path)) == contents(project)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert contents(load_project(path)) == contents(project)
    path.write_text(json.dumps(json.loads(path.read_bytes()), sort_keys=True))
    assert contents(load_project(path)) == contents(project)


def test_an_empty_project_and_an_impossible_view_still_open(tmp_path):
    project = Project(empty_dataset(), Settings(), View(Bounds(0, np.inf, 1, 1)))
    save_project(project, tmp_path / "a")
    assert contents(load_project(tmp_path / "a")) == contents(replace(project, view=None))


def test_version_2_holds_the_pinned_models():
    project = load_project(VERSION_1.with_name("project-2.separatrix"))
    pins = [(pin.algorithm, pin.value("k"), pin.scale) for pin in project.pins]
    assert pins == [("knn", 1, "none"), ("lda", 5, "standard")]
    assert (project.data.labels.tolist(), project.data.order_known) == ([0, 0, 0, 1, 1, 1], False)
    assert load_project(VERSION_1).pins == ()


def test_version_1_still_opens():
    project = load_project(VERSION_1)
    assert project.data.labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert project.settings == Settings(
        algorithm="knn", k="cv", seed=7, scale="common", batch_size=32
    )
    assert project.view == View(Bounds(-5, 5, -4, 4), False, Display(shading=False))
    assert project.recipe == Recipe("moons", 6, seed=3)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"version": 1', '"version": 3, "new": 1', "newer Separatrix"),
        ('"version": 1', '"version": "1"', "version"),
        ("separatrix-project", "something-else", "not a Separatrix project"),
        ("separatrix-project", "separatrix-model", "It is a model"),
        ('"name": "B"', '"name": "A"', "share a name"),
        ('"circle"', '"blot"', "marker"),
        ("#0072b2", "red", "colour"),
        ('"knn"', '"oracle"', "algorithm must be"),
        ('"count": 6', '"count": 7', "6 of its 7"),
        ('"labels":[0', '"labels":[2', "not one of the classes"),
        ('"labels":[0,', '"labels":[', "one label per point"),
        ('"tickets":[', '"tickets":[1,', "one ticket per point"),
        ('"points":[[', '"points":[[1,', "length 3"),
        ('"points":[[', '"points":[[NaN,', "malformed"),
        ('"x",', "", "must have 1 values"),
        ("[-5", "[50", "bounds"),
        ('"moons"', '"comets"', "comets"),
        ('"count": 6', '"count": ' + "[" * 100_000, "damaged"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_file_is_refused_with_the_reason(tmp_path, old, new, reason):
    path = tmp_path / "work.separatrix"
    path.write_text(VERSION_1.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=reason):
        load_project(path)


def test_a_file_cut_short_anywhere_is_refused(tmp_path):
    whole, path = VERSION_1.read_bytes().rstrip(), tmp_path / "work.separatrix"
    for length in range(0, len(whole), 13):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="damaged"):
            load_project(path)


def test_failed_and_cancelled_saves_leave_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path, job = tmp_path / "work.separatrix", Job()
    path.write_text("old")
    job.cancel()
    with job.running(), pytest.raises(Cancelled):
        save_project(random_project(0), path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        save_project(random_project(0), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.csv", VERSION_1.read_bytes(), "project"),
        ("a.json", VERSION_1.read_bytes(), "project"),
        ("a", (FIXTURES / "model-1-linear.json").read_bytes(), "model"),
        ("a.SEPARATRIX", b"", "project"),
        ("a.json", b"x,y\n1,2\n", "table"),
        ("a.csv", b"{x},y\n1,2\n", "table"),
    ],
    ids=range(6),
)
def test_a_file_s_kind_goes_by_its_content(tmp_path, name, content, kind):
    (tmp_path / name).write_bytes(content)
    assert file_kind(tmp_path / name) == kind


def test_a_folder_or_an_absent_file_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError, match="Cannot read"):
            load_project(path)


def test_a_project_does_not_tell_where_unused_code_lies(tmp_path):
    chosen = Settings(algorithm="estimator", estimator=f"{tmp_path / 'secret.py'}:Mine")
    for settings, is_told in ((chosen, True), (chosen.changed({"algorithm": "lda"}), False)):
        save_project(Project(empty_dataset(), settings, pins=(settings,)), tmp_path / "p")
        assert ("secret" in (tmp_path / "p").read_text()) == is_told
