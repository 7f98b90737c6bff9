"""Saved work, and steps that are added to a lesson file."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.charts.chart import Display
from engine.charts.scene import View
from engine.cli.inputs import read_input
from engine.core.errors import InputError
from engine.data.dataset import make_dataset
from engine.data.edits import Move, reorder_classes
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.features.plane import Bounds
from engine.files.samples import load_sample
from engine.files.tables.options import TableOptions
from engine.files.tables.reading import read_table
from engine.lessons.authoring import NewStep, add_step
from engine.lessons.loading import Venue, load_lesson
from engine.lessons.work import StepState
from engine.lessons.work_file import load_work, save_work
from engine.settings.settings import Settings

FIXTURE = Path(__file__).parents[2] / "fixtures" / "work-1.separatrix"
VENUE = Venue(["point", "probe"], len)
RECIPE = Recipe("moons", 40)
TEACHERS = """\ufeff# Mine.\r
format = "separatrix-lesson"\r
version = 1\r
title = "Week 3"  # not 4\r
data.a.generator = "xor"\r
setup = { probe = [1, 1], hide = ["rings"], inspector = "scores", settings = { l2 = 3 } }\r
[[steps]]\r
title = "One"\r
text = "Mine." # the end"""


def test_the_stored_work_opens_and_is_written_again(tmp_path):
    save_work(load_work(FIXTURE, VENUE), again := tmp_path / "again.separatrix")
    work = load_work(again, VENUE)
    first, second = work.works
    assert (work.student, work.page, second.result.written) == ("A student", 1, "It is nearer.")
    assert [each.is_right for each in first.result.tries] == [False, True]
    assert first.state.data is work.lesson.data_sets["line"]
    assert (second.state.data.points[-1].tolist(), second.state.probe) == ([7, 7], (0.5, 0))
    with pytest.raises(InputError, match="saved work in a lesson"):
        read_input(FIXTURE, TableOptions(), Settings())


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"version":1', '"version":2,"more":0', "newer Separatrix"),
        ('"page":1', '"page":', "damaged"),
        ('"answer":1', '"answer":5', "step 1 has an answer that does not fit"),
        ('"tool":"point"', '"tool":"saw"', "tool is unknown"),
        ('"data_name":"line"', '"data_name":"x"', "not in the lesson"),
        ("[[steps]]", "[[step]]", "lesson in bad.separatrix cannot be played"),
    ],
)
def test_damaged_or_newer_work_is_refused(tmp_path, old, new, said):
    (path := tmp_path / "bad.separatrix").write_text(FIXTURE.read_text().replace(old, new))
    with pytest.raises(InputError, match=said):
        load_work(path, VENUE)


def own_table(folder):
    rows = [
        f"{n},{n % 7 or ''},{'abc'[n % 3]}''',{n * n / 7},{'x,y'[n % 2 * 2]}" for n in range(90)
    ]
    (path := folder / "own.csv").write_text("\n".join(["id,a,kind,b,class", *rows]))
    data = read_table(path, TableOptions(missing="fill"), whole=True).data
    return reorder_classes(data, [1, 0]).apply(data)[0]


def step_of(data, recipe=None):
    view = View(Bounds(-1.5, 2, 1e-7, 3), False, Display(shading=False))
    settings = Settings(algorithm="knn", k=3, test_share=0.2)
    state = StepState("My data", data, settings, view, "point", 1, None, "", {})
    return NewStep('"A" \\ step', "One\n\n$\\alpha$ it's'", state, recipe)


@pytest.mark.parametrize("start", ["", TEACHERS])
@pytest.mark.parametrize("form", ["generator", "sample", "points", "table", "moved"])
def test_an_added_step_shows_the_same_and_keeps_the_file(tmp_path, start, form):
    drawn = generate(RECIPE)
    data = {
        "generator": lambda: drawn,
        "moved": lambda: Move(np.array([0]), np.array([[5.0, 5.0]])).apply(drawn)[0],
        "sample": lambda: load_sample("iris"),
        "points": lambda: make_dataset([[0, 1], [2, 3]], [0, 1], styled(["a.b", "é"])),
        "table": lambda: own_table(tmp_path),
    }[form]()
    step = step_of(data, RECIPE if form in ("generator", "moved") else None)
    (path := tmp_path / "mine.toml").write_bytes(start.encode())
    add_step(path, step, VENUE)
    assert add_step(path, step, VENUE) == 2 + bool(start)
    lesson = load_lesson(path, VENUE)
    assert lesson.source.startswith(start)
    assert len(lesson.materials) == 1 + bool(start)
    # Version 1 does not round generated points.
    is_whole = form == "moved" or (start and form == "generator")
    assert f"\n{'table' if is_whole else form} = " in lesson.source
    shown = lesson.steps[-1].baseline.setup
    assert lesson.steps[-1].title == step.title
    for name in ("settings", "view", "active_class", "probe", "inspector"):
        assert getattr(shown, name) == getattr(step.state, name)
    for name in ("points", "labels", "tickets"):
        np.testing.assert_array_equal(getattr(shown.data, name), getattr(data, name))
    assert (shown.data.classes, shown.data.encoding) == (data.classes, data.encoding)


def test_a_step_that_cannot_be_added_leaves_the_file(tmp_path):
    step, path = step_of(generate(RECIPE)), tmp_path / "mine.toml"
    inline = TEACHERS.partition("[[")[0] + "steps = [{ title = 'a', text = 'b' }]"
    for content, change, said in (
        (TEACHERS, {"state": replace(step.state, data=generate(Recipe("xor", 20_001)))}, "20,000"),
        (TEACHERS, {"text": "$$"}, "does not end"),
        (inline, {}, "brackets"),
        (json.dumps({}), {}, "not valid TOML"),
    ):
        path.write_bytes(content.encode())
        with pytest.raises(InputError, match=said):
            add_step(path, step._replace(**change), VENUE)
        assert path.read_bytes() == content.encode()
