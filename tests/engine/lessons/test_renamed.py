"""Lessons that call Tune `k` keep playing."""

import pytest

from engine.core.errors import InputError
from engine.insight.panel import Question
from engine.insight.tabs import TUNE
from engine.insight.tune import show
from engine.lessons.expressions import filled
from engine.lessons.lesson import Venue, load_lesson
from engine.lessons.measures import Situation, measure
from engine.pipeline.outcome import compute_outcome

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
until = ["inspector != 'k'", "inspector.k > 0"]
setup.inspector = "scores"
"""  # noqa: E501


def load(folder, text):
    (folder / "mine.toml").write_text(text)
    return load_lesson(folder / "mine.toml", Venue(["point"], len))


@pytest.mark.parametrize("version", "12")
def test_a_stored_step_is_done_at_the_best_k_and_not_before(tmp_path, version):
    step, other = load(tmp_path, STORED.replace("version = 2", f"version = {version}")).steps
    setup = step.setup
    for k, is_done in ((1, False), ("cv", True)):
        outcome = compute_outcome(setup.material.data, setup.settings.changed({"k": k}))
        question = Question(outcome, TUNE.options().changed(setup.options), outcome.bounds)
        while (panel := show(question)).is_unfinished:
            pass
        now = Situation(outcome, outcome.data, "", None, setup.inspector, panel.readings)
        values = {name: measure(name, now) for name in step.measures}
        assert all(condition.holds(values) for condition in step.until) == is_done
    k = outcome.fit.facts["k"]
    assert filled(step.done, values).startswith(f"inspector.k is {k}, up to 30; {k} has")
    assert [each.text for each in other.until] == ["inspector != 'tune'", "inspector.k > 0"]


@pytest.mark.parametrize("wrong", ["until = 3", "until = [3]", "done = 3", "setup = 3"])
def test_a_wrong_shape_is_still_refused(tmp_path, wrong):
    with pytest.raises(InputError, match="Step 3"):
        load(tmp_path, f"{STORED}[[steps]]\ntitle = 'x'\ntext = ''\n{wrong}")
