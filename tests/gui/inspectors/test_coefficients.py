"""The Model tab's page of coefficients."""

import csv

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.files.models import export_model
from engine.settings.settings import Settings


def test_errors_are_one_click_away_and_stay_with_the_model(
    window, settle, qtbot, tmp_path, monkeypatch
):
    random = np.random.default_rng(0)
    points, labels = random.normal(size=(80, 3)), random.integers(2, size=80)
    data = make_dataset(points, labels, styled(["No", "Yes"]), ["=1+1", "b", "c"], "y")
    window.workspace.document.load("Open", data, Settings(solver="sgd"))
    tab = window.inspectors.open_tab("equation")
    page = tab.coefficients
    settle()
    assert len(page.view.sheet.headers) == 3
    assert tab.chosen_options()["show"] == "coefficients"
    page.remedy.click()
    settle()
    assert not page.remedy.isVisible()
    sheet = page.view.sheet

    path = tmp_path / "table.csv"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    page.export.click()
    page.copy.click()
    qtbot.waitUntil(lambda: not window.workspace.worker.chores)
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()] == rows
    assert [row[1] for row in rows] == ["Term", "(intercept)", "'=1+1", "b", "c"]
    reference = sm.Logit(labels, sm.add_constant(points)).fit(disp=0)
    assert [float(row[3]) for row in rows[1:]] == pytest.approx(reference.bse)

    tab.configure(show="equation")
    settle()
    assert tab.transport.isVisible()
    export_model(window.workspace.scheduler.outcome.model_with_errors, tmp_path / "model.json")
    monkeypatch.setattr(window.files.saver, "before_discarding", lambda then: then())
    window.files.opener.open(tmp_path / "model.json")
    qtbot.waitUntil(lambda: window.workspace.document.source.model is not None)
    qtbot.waitUntil(page.isVisible)
    assert page.view.sheet == sheet
