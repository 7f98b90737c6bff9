import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog, QLabel, QPushButton

from engine.files.project import Project, save_project
from engine.settings.settings import Settings
from gui.files.code_dialog import CodeDialog
from tests.engine.clouds import cloud

ALWAYS = """\
open(__file__ + ".ran", "w").close()
class Mine:
    def fit(self, X, y): {fit}
    def predict(self, X): return [{label}] * len(X)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.py"


def save_by_rename(path, label=0, fit="pass"):
    draft = path.with_suffix(".new")
    draft.write_text(ALWAYS.format(label=label, fit=fit))
    draft.replace(path)


def shown_classes(window):
    regions = window.workspace.scheduler.frame.regions
    return None if regions is None else np.unique(regions.labels).tolist()


def test_the_list_opens_the_dialog_whose_example_runs(
    window, blobs, settle, path, monkeypatch, qtbot
):
    algorithms = window.model_side.model.controls["algorithm"]
    algorithms.setCurrentIndex(algorithms.findData("estimator"))
    assert algorithms.currentData() == blobs.settings.algorithm == "logistic"
    dialog = window.findChild(CodeDialog)
    dialog.run.click()
    assert "Choose a file" in dialog.said.text()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    dialog.write.click()
    qtbot.waitUntil(lambda: "Wrote" in dialog.said.text())
    dialog.run.click()
    settle()
    assert blobs.settings.title == "Your own classifier, MyClassifier (mine.py)"
    assert shown_classes(window) == [0, 1, 2]
    window.model_side.model.controls["estimator"].click()
    again = window.findChildren(CodeDialog)[-1]
    assert (again.place.text(), again.name.itemText(0)) == (str(path), "MyClassifier")
    again.reject()
    window.commands.refresh()
    for name in ("export_model", "copy_latex", "copy_equation"):
        assert not window.commands[name].isEnabled()
        assert "this model" in window.commands[name].text()


def test_saving_reloads_the_model_and_its_pin(window, blobs, settle, qtbot, path):
    save_by_rename(path)
    window.workspace.own_code.choose("estimator", f"{path}:Mine")
    blobs.set_pins((blobs.settings,))
    settle()
    assert shown_classes(window) == [0]
    save_by_rename(path, 1)
    qtbot.waitUntil(lambda: shown_classes(window) == [1])
    blobs.change_settings({"algorithm": "lda"})
    compare = window.inspectors.open_tab("compare")
    settle()
    assert "Mine (mine.py)" in compare.panels[0].full_title
    save_by_rename(path, 2)
    qtbot.waitUntil(lambda: compare.result.outcomes[0].predicted[0] == 2)


def test_an_endless_loop_is_named_and_can_be_stopped(window, blobs, settle, qtbot, path):
    save_by_rename(path, fit="sum(range(10**13))")
    window.workspace.own_code.choose("estimator", f"{path}:Mine")
    qtbot.waitUntil(lambda: window.status.summary.text() == "Running Mine.fit…")
    window.status.cancel.click()
    settle()
    assert window.canvas.hint() == "Mine (mine.py) was stopped."
    assert shown_classes(window) is None
    save_by_rename(path, 1)
    qtbot.waitUntil(lambda: shown_classes(window) == [1])


def test_a_project_names_its_code_and_waits_to_be_asked(window, settle, path):
    save_by_rename(path, 1)
    settings = Settings(algorithm="estimator", estimator=f"{path}:Mine")
    project = path.with_suffix(".separatrix")
    save_project(Project(cloud(), settings, pins=(settings.changed({"degree": 2}),)), project)
    window.files.opener.open(project)
    settle()
    window.inspectors.open_tab("compare")
    settle()
    offers = window.model_side.code_offers
    assert str(path) in offers.findChild(QLabel).text().replace("\u200b", "")
    assert not path.with_suffix(".py.ran").exists()
    offers.findChild(QPushButton).click()
    settle()
    assert shown_classes(window) == [1]
    assert offers.isHidden()
