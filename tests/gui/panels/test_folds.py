"""The number of folds, in the window."""

from engine.core.wording import percent
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.pipeline.evaluation import cross_validate
from engine.settings.settings import Settings
from gui.panels.score import ScorePanel
from gui.panels.sides import DataSide


def test_one_click_leaves_one_out(window, blobs, settle, qtbot):
    window.findChild(DataSide).split.controls["folds"].automatic.click()
    settle()
    crossed = cross_validate(window.workspace.scheduler.outcome.fit)
    assert crossed.leaves_one_out
    shown = window.findChild(ScorePanel).values["cv"]
    qtbot.waitUntil(lambda: shown.text() == percent(crossed.accuracy))


def test_a_long_one_can_be_cancelled_and_a_longer_is_refused(window, settle, qtbot):
    document, score = window.workspace.document, window.findChild(ScorePanel)
    document.load("Open", generate(Recipe("blobs", 9000, 0.9, 3)), Settings(folds="loo"))
    qtbot.waitUntil(lambda: "of 9,000" in window.status.summary.text())
    window.status.cancel.click()
    qtbot.waitUntil(lambda: score.why_not.isVisible() and "cancelled" in score.why_not.text())
    document.load("Open", generate(Recipe("blobs", 12_000, 0.9, 3)), Settings(folds="loo"))
    compare = window.inspectors.open_tab("compare")
    settle()
    qtbot.waitUntil(lambda: "the limit is 8,333 folds" in score.why_not.text())
    qtbot.waitUntil(lambda: "CV\xa0–" in compare.panels[0].scores.text())
