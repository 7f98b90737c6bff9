"""Every family takes categories and blanks, and its exports read them as the app does."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.files.models import export_model, formats_of
from engine.files.models.json_file import load_model
from engine.files.tables.cases import read_cases
from engine.pipeline.cases import rows_for
from engine.pipeline.training import train
from tests.engine.clouds import EVERY_MODEL
from tests.engine.files.models.test_model_files import from_onnx
from tests.engine.survey import TOWNS, as_text, survey

NAMES = ["age", "town", "rank", "smoker"]
CASES = [
    [30.5, TOWNS[0], 1, "no"],
    [66, TOWNS[1], "4", "YES"],
    [None, TOWNS[2], 2.0, "yes"],
    [41, None, 3, "no"],
    [999, "Atlantis", 3, "no"],
]
EXPORTED = [s for s in EVERY_MODEL if s.strategy != "ovo" and formats_of(s.family)]


def exported(settings, folder, **options):
    data = survey(90, 3, categorical=("rank",), blanks=("999",), **options)
    model = train(replace(data, order_known=True), settings).model
    for suffix in formats_of(settings.family):
        export_model(model, folder / f"model{suffix}")
    (folder / "new.csv").write_text(as_text(CASES, NAMES), "utf-8", newline="")
    opened = load_model(folder / "model.json")
    rows = rows_for(opened, read_cases(folder / "new.csv", opened.encoding.names))
    return model, opened, rows, runpy.run_path(str(folder / "model.py"))


@pytest.mark.parametrize("settings", EXPORTED, ids=lambda s: s.title)
def test_exports_fill_blanks_as_the_app_does(settings, tmp_path):
    model, opened, rows, module = exported(settings, tmp_path, missing="fill")
    assert rows.usable.all()
    want = model.predict(np.where(np.isnan(rows.points), model.scale.fill, rows.points))
    names = [model.classes[label].name for label in want.labels]
    assert_allclose(opened.predict(rows.points).per_class, want.per_class, atol=1e-9)
    assert list(module["predict"](CASES)) == names
    cells = np.column_stack(model.encoding.decode(rows.points))
    cells[-1, 0] = 999
    classes, per_class = from_onnx(tmp_path / "model.onnx", cells)
    assert list(classes) == names
    assert_allclose(per_class, want.per_class, atol=1e-6)


def test_without_filling_a_blank_or_an_unknown_category_gets_no_answer(tmp_path):
    *_, rows, module = exported(EXPORTED[0], tmp_path)
    assert np.flatnonzero(~rows.usable).tolist() == [2, 3, 4]
    with pytest.raises(ValueError, match="'town' must be"):
        module["predict"]([[41, "Atlantis", 3, "no"]])
    classes, per_class = from_onnx(
        tmp_path / "model.onnx", np.array([[30, 0, 0, 0], [30, 7, 0, 0.0]])
    )
    assert list(map(bool, classes)) == [True, False]
    assert np.isnan(per_class[1]).all()
