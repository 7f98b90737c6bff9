"""A family with nothing but `fit` and scores gets every general feature."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

from engine.charts.export import export_figure
from engine.core.errors import InputError
from engine.files.models import export_model
from engine.files.models.equation import equation_text
from engine.insight.tab_choice import tabs_for
from engine.settings.registry import FAMILIES
from engine.settings.settings import Settings, register
from tests import bare_family
from tests.engine.clouds import cloud

DATA = cloud(90, 4)


@pytest.fixture(autouse=True)
def registered():
    register("bare", bare_family.FAMILY)
    yield
    del FAMILIES["bare"], Settings.algorithm.choices["bare"]


def test_it_is_the_manuals_example():
    manual = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
    source = Path(bare_family.__file__).with_name("fit.py").read_text()
    assert source[source.index("@dataclass") :] in manual


@pytest.mark.parametrize("strategy", ["native", "ovr", "ovo"])
def test_it_gets_regions_inspectors_and_figures(window, settle, tmp_path, strategy):
    document, settings = window.workspace.document, Settings(algorithm="bare", strategy=strategy)
    document.load("Open", DATA, settings)
    settle()
    frame = window.workspace.scheduler.frame
    model, viewport = frame.scene.model, frame.regions.viewport
    rows, columns = np.indices(frame.regions.labels.shape)[:, ::7, ::7].reshape(2, -1)
    points = np.c_[viewport.x(columns), viewport.y(rows)]
    reference = model.predict(points).labels
    if strategy != "ovr":
        reference = NearestCentroid().fit(DATA.points, DATA.labels).predict(points)
    assert np.array_equal(frame.regions.labels[rows, columns], reference)

    window.inspectors.open_tab("compare").configure(pins=[{"algorithm": "lda"}])
    for tab in tabs_for(settings)[:-1]:
        inspector = window.inspectors.open_tab(tab.key)
        settle()
        export_figure(inspector.charts(), tmp_path / f"{tab.key}.svg")
        assert not {"probability", "log_loss"} & inspector.readings().keys()
        if tab.key == "compare":
            assert inspector.readings()["cv_1"] > 0.4
    assert inspector.readings()["accuracy"] > 0.4
    export_figure(window.canvas.figure()(), tmp_path / "canvas.svg")
    assert "Nearest mean" in (tmp_path / "compare.svg").read_text("utf-8")


def test_what_it_lacks_is_refused_with_the_reason(window, settle, tmp_path):
    window.workspace.document.load("Open", DATA, Settings(algorithm="bare"))
    settle()
    model = window.workspace.scheduler.outcome.model
    with pytest.raises(InputError, match="“Nearest mean” cannot be exported"):
        export_model(model, tmp_path / "model.onnx")
    with pytest.raises(InputError, match="cannot be written as an equation"):
        equation_text(model)
