"""Reading lesson files: what is accepted, and how each kind of mistake is refused."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.core.errors import InputError
from engine.insight.tab_choice import all_tabs
from engine.lessons.checking import lesson_faults
from engine.lessons.expressions import filled, parse_condition
from engine.lessons.loading import Venue, load_lesson
from engine.lessons.measures import _OF_A_CLASS, MEASURES, measure
from engine.settings.settings import Settings

MANUAL = "".join(
    (Path(__file__).parents[3] / "docs" / page).read_text("utf-8")
    for page in ("writing-lessons.md", "lesson-reference.md")
)
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
VENUE = Venue(["point", "probe"], len)
MOONS = 'generator = "moons"\nnoise = 0.8'
SOLUTION = "solution.settings = { k = 15 }"
ASK = "question = { text = 'Why?', kind = "


@pytest.fixture
def load(tmp_path):
    def load(*changes, content=None):
        text, path = EXAMPLE, tmp_path / "mine.toml"
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        path.write_bytes(text.encode("utf-8-sig") if content is None else content)
        return load_lesson(path, VENUE)

    return load


def test_the_manuals_examples_pass_their_check(load):
    lesson = load(content="\n".join(re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)).encode())
    assert len(lesson.steps) > 1
    assert list(lesson_faults(lesson, None)) == []


CHOOSE = ASK + "'choice', choices = [{ text = 'a', when = ['k > 0'] }, { text = 'b', when = "


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("k = 15", "k = 5", "the solution does not meet “k >= 9”: k is 5"),
        ("k >= 9", "k >= 1", "done before the student does anything"),
        ("{errors}", "{probe.x}", "probe.x has no value after the solution"),
        (SOLUTION, "wrong = [{ settings.k = 20 }]", "wrong action 1 completes"),
        (SOLUTION, "wrong = [{ settings.k = 3, hint = true }]", "gets no hint"),
        (SOLUTION, "keep = ['probe']\nwrong = [{ probe = [0, 0], hint = 'far' }]", "lacks “far”"),
        (SOLUTION, "claims.start = ['accuracy ~ 99%']", "claim fails at the start"),
        (SOLUTION, CHOOSE + "['k < 2'] }] }", "right choices are [1, 2]"),
        (SOLUTION, CHOOSE + "['k > 2'] }] }", "choice 2 is wrong, and has no `why`"),
        (SOLUTION, ASK + "'number', answer = 'data' }", "is not a number"),
        (SOLUTION, ASK + "'place', when = ['probe.x > 1'], answer = [0, 0] }", "probe.x is 0"),
    ],
)
def test_the_check_names_each_kind_of_fault(load, old, new, fault):
    (found,) = lesson_faults(load(old, new), None)
    assert found.startswith("Step 1, “One neighbour")
    assert fault in found


def test_the_manual_names_every_measure_setting_and_option():
    names = [name.removeprefix("settings.") for name in MEASURES]
    names += [f"{name}.CLASS" for name in _OF_A_CLASS]
    names += [name for tab in all_tabs().values() for name in tab.options.__struct_fields__]
    assert [name for name in names if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("separatrix-lesson", "other", "not a lesson"),
        ("version = 2", "version = 3\nmore = 1", "newer Separatrix"),
        ("version = 2", "version = '2'", "version"),
        ("noise = 0.8", "noise = ", "not valid TOML.*line 7"),
        ("noise = 0.8", "noise = nan", "Data “noisy”: The noise"),
        ("noise = 0.8", "size = 20001", "<= 20000"),
        ("noise = 0.8", "repeat = 101", "more than 20,000 points"),
        ("noise = 0.8", "sample = 'iris'", "exactly one"),
        ("noise = 0.8", "names = ['a', 'a']", "already a class"),
        ("noise = 0.8", "names = ['a']", "needs 2 names"),
        ("noise = 0.8", "stretch = [1]", "needs 2 numbers"),
        ('"moons"', '"moon"', "Did you mean “moons”"),
        (MOONS, "sample = 'iris'\nseed = 1", "Only a generator takes `seed`"),
        (MOONS, "sample = '../iris'", "no sample named"),
        (MOONS, "sample = 'iris'\nfeatures = ['height']", "no feature named"),
        (MOONS, "points.a = [[1, 2], [3]]", "must have length 2"),
        (MOONS, "points.a = [[1, inf]]", "Expected `float`"),
        ("task =", "tusk =", "Step 1: .*unknown field `tusk`"),
        ('task = "Raise k to 9 or more."', "", "Without a `task`"),
        ("until =", "#", "needs `until`"),
        ("k >= 9", "k >= 9 or 1", "not a condition"),
        ("k >= 9", "__import__('os') == 1", "not a condition"),
        ("k >= 9", "settings.__class__ == 1", "no measure named"),
        ("k >= 9", "k >= 'nine'", "only == and !="),
        ("{errors}", "{erors}", "Did you mean “errors”"),
        ("{k} $$", "{k}", "does not end"),
        ("{errors}", "{inspector.best_eror}", "reading of “tune”.*Did you mean “best_error”"),
        ("{errors}", "{start.inspector.value}", "cannot go before a reading"),
        ("{errors}", "{change.recall.Z}", "no measure named “recall.Z”"),
        ("{errors}", "{answer}", "no measure named"),
        ("k >= 9", "k ~ points", "needs a number"),
        (SOLUTION, "wrong = [{ settings = { q = 1 } }]", "In `wrong`"),
        (SOLUTION, "claims.solution = ['k == 1']", "no `solution`"),
        (SOLUTION, "shows.solvers = ['newtons']", "In `shows`.*Did you mean “newton”"),
        (SOLUTION, "question = { text = 'Why?' }", "missing required field `kind`"),
        (SOLUTION, ASK + "'written', hide = ['scores'] }", "Did you mean “score”"),
        (SOLUTION, ASK + "'written', tolerance = 1 }", "unknown field `tolerance`"),
        (SOLUTION, ASK + "'number', answer = 'erors' }", "In `question`.*Did you mean"),
        (SOLUTION, ASK + "'number', answer = 0.5, percent = true, tolerance = 5 }", "0.05 for 5%"),
        (SOLUTION, ASK + "'choice', choices = [{ text = 'a' }, { text = 'b' }] }", "`when`"),
        (SOLUTION, ASK + "'choice', choices = [{text='a', right=true}, {text='b'}] }", "2 needs"),
        ('["k"]', '["kay"]', "no control named"),
        ('data = "noisy"', 'data = "quiet"', "no data set named"),
        ("k = 1 }", "k = 0 }", "k must be"),
        ('"tune" }', '"margins" }', "“margins” is not for k-NN"),
        ('"tune" }', '"tune", options = { setting = "kay" } }', "no setting named 'kay'"),
        ('"tune" }', '"tune", options = { largest = "many" } }', "In `options`: Expected `float"),
        ('"tune" }', '"compare", options = { pins = [{ q = 1 }] } }', "no setting named 'q'"),
        ('"tune" }', '"tune", view = [1, 1, 0, 2] }', "left, right"),
        ('"tune" }', '"tune", hide = ["points"] }', "no layer named"),
        ('"tune" }', '"tune", tool = "hammer" }', "no tool named"),
        (SOLUTION, "solution.add.Z = [[0, 0]]", "In `solution`: There is no class"),
        (SOLUTION, "solution.remove = [[0, 0, 0]]", "must have length 2"),
        (SOLUTION, "solution.order = ['A', 'A']", "each class once"),
        (SOLUTION, "[[steps]]\ntitle = 'x'\ntext = ''\n" * 40, "length <= 40"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(load, old, new, cause):
    with pytest.raises(InputError, match=f"^mine.toml cannot be played.*{cause}"):
        load(old, new)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a lesson"),
        (b"\xff\xfe", "not UTF-8"),
        (b"#" * (257 << 10), "256 KiB"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
    ],
    ids=range(4),
)
def test_other_files_are_refused(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content=content)


def test_data_are_reshaped_and_a_solution_edits_them(load):
    points = "points = { b = [[0, 0], [1, 1]], a = [[5, 5]], none = [] }\nstretch = [1, 10]"
    solution = """solution = { move = [{ near = [1, 9], to = [2, 2] }], remove = [[0, 1]],"""
    solution += """ add.none = [[7, 7]], order = ["a", "none", "b"] }"""
    (step,) = load(MOONS, points, SOLUTION, solution).steps
    data = step.task.solution.data
    assert data.points.tolist() == [[2, 2], [5, 50], [7, 7]]
    assert [data.class_names[label] for label in data.labels] == ["b", "a", "none"]
    now = step.baseline.situation(step.task.solution)
    expected = {
        "changed_points": 2,
        "removed_points": 2,
        "kept.points": False,
        "change.count.b": -1,
    }
    assert {name: measure(name, now) for name in expected} == expected


@pytest.mark.parametrize("algorithm", ["logistic", "ordinal", "lda", "knn"])
@pytest.mark.parametrize("rows", [0, 1, 200])
def test_every_measure_can_be_shown_in_any_state(load, algorithm, rows):
    baseline = load().steps[0].baseline
    data, settings = baseline.setup.data.subset(np.arange(rows)), Settings(algorithm=algorithm)
    now = baseline.situation(
        replace(baseline.setup, data=data, settings=settings, probe=(0.0, 0.0))
    )
    names = [*MEASURES, *(f"{name}.B" for name in _OF_A_CLASS), "change.accuracy", "change.data"]
    values = {name: measure(name, now) for name in names}
    assert (values["probe.class"] is None) == (rows < 2)
    assert "nan" not in filled(" ".join(f"{{{name}}} {{{name}%}}" for name in names), values)


def test_a_missing_value_or_a_word_meets_no_numeric_condition():
    for value in (None, "cv"):
        assert not parse_condition("settings.k >= 3").holds({"settings.k": value})
    assert not parse_condition("k != 3").holds({"k": None})
    assert parse_condition("points>k").holds({"points": 4, "k": 3})


@pytest.mark.parametrize(("was", "scale"), [("true", "standard"), ("false", "common")])
@pytest.mark.parametrize("sign", ["==", "!="])
def test_version_1_had_scale_on_or_off_and_batches_of_32(load, was, scale, sign):
    text = f"""
        format = "separatrix-lesson"
        version = 1
        title = "Old"
        data.settings.generator = "moons"
        [[steps]]
        title = "Scale"
        text = ""
        task = "Tick it."
        until = ["settings.scale {sign} true"]
        setup.settings.scale = {was}
        setup.inspector = "compare"
        setup.options.pins = [{{ scale = {was} }}]
        solution.settings.scale = {was}
    """
    (step,) = load(content=text.encode()).steps
    setup = step.baseline.setup
    assert setup.settings == step.task.solution.settings == Settings(scale=scale, batch_size=32)
    assert setup.options["compare"]["pins"][0]["scale"] == scale
    assert step.task.until[0].holds({"settings.scale": scale}) == (
        (was == "true") == (sign == "==")
    )
