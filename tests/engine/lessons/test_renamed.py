"""Lessons that call Tune `k` keep playing."""

from dataclasses import replace

import pytest

from engine.core.errors import InputError
from engine.lessons.checking import StepCheck
from engine.lessons.loading import Venue, load_lesson
from engine.lessons.measures import measured

STORED = """
format = "separatrix-lesson"
version = 2
title = "Mine"
data.noisy = { generator = "moons", noise = 0.8, seed = 1 }
setup = { settings = { algorithm = "knn", k = 1 }, inspector = "k", options = { largest = 30 } }

[[steps]]
title = "Choose"
text = ""
task = "Find the best k."
until = ['inspector=="k"', "inspector.k == inspector.best_k", "inspector.cv_error<=inspector.best_error"]
done = "inspector.k is {inspector.k}, up to {inspector.largest}; {k} has {inspector.training_error%}"

[[steps]]
title = "Another tab"
text = ""
task = "Leave it."
until = ["inspector != 'k'", "inspector.auc > 0"]
setup.inspector = "scores"
"""  # noqa: E501


def load(folder, text):
    (folder / "mine.toml").write_text(text)
    return load_lesson(folder / "mine.toml", Venue(["point"], len))


@pytest.mark.parametrize("version", "12")
def test_a_stored_step_is_done_at_the_best_k_and_not_before(tmp_path, version):
    lesson = load(tmp_path, STORED.replace("version = 2", f"version = {version}"))
    step, other = lesson.steps
    setup = step.baseline.setup
    for k, is_done in ((1, False), ("cv", True)):
        state = replace(setup, settings=setup.settings.changed({"k": k}))
        now = StepCheck(lesson, step, None).with_readings(state)
        holds, text = step.task.status(now, measured(step.task.measures, now))
        assert holds == is_done
    k = now.outcome.fit.facts["k"]
    assert str(text).startswith(f"inspector.k is {k}, up to 30; {k} has")
    assert [each.text for each in other.task.until] == ["inspector != 'tune'", "inspector.auc > 0"]


@pytest.mark.parametrize("wrong", ["until = 3", "until = [3]", "done = 3", "setup = 3"])
def test_a_wrong_shape_is_still_refused(tmp_path, wrong):
    with pytest.raises(InputError, match="Step 3"):
        load(tmp_path, f"{STORED}[[steps]]\ntitle = 'x'\ntext = ''\n{wrong}")
