"""Categories, blanks, and changes to what a table's columns are for."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal

from engine.core.errors import InputError
from engine.data.blanks import FILL, blank_notices
from engine.data.columns import ChangeColumns, column_roles, whole_table
from engine.data.edits import Append, Move, Remove, RenameColumns, SetClasses, delete_class
from engine.files.project import Project, load_project, save_project
from engine.files.tables.options import TableOptions
from engine.files.tables.reading import read_table, read_text
from engine.files.tables.writing import write_table
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.survey import HEADER, TOWNS, as_text, survey, survey_rows

FIXTURE = Path(__file__).parents[2] / "fixtures" / "project-2-table.separatrix"


def changed(data, **changes):
    return ChangeColumns(**changes).apply(data)[0]


def cells(data):
    return {column.name: column.cells(slice(None)) for column in whole_table(data).columns}


def assert_same(have, want):
    assert (have.encoding, have.classes, have.fills) == (want.encoding, want.classes, want.fills)
    for part in ("points", "labels", "tickets"):
        assert_array_equal(getattr(have, part), getattr(want, part))
    assert (column_roles(have), cells(have)) == (column_roles(want), cells(want))


def test_few_texts_are_categories_and_names_and_ids_are_not():
    data = survey(categorical=("rank",))
    assert data.encoding.names == ("age", "town", "rank", "smoker")
    assert data.features[3:] == ("rank=2", "rank=3", "rank=4", "smoker=yes")
    assert [role.name for role in column_roles(data)] == HEADER


def test_indicators_give_the_coefficients_of_treatment_coding():
    rows = [row for row in survey_rows() if "" not in row]
    design = [[r[2], *(r[4] == k for k in (2, 3, 4)), r[5] == "yes"] for r in rows]
    data = changed(survey(), categorical={"rank": True})
    data = changed(data, used={"town": False})
    data = Remove(np.flatnonzero(np.isin(data.sources, range(5, 150, 25)))).apply(data)[0]
    x = sm.add_constant(np.array(design, float))
    want = sm.Logit([row[6] == "medium" for row in rows], x).fit(disp=0).predict(x)
    model = train(data, Settings(l2=0)).model
    assert_allclose(model.predict(data.points).per_class[:, 1], want, atol=1e-6)


def test_categories_that_were_typed_carelessly_are_one():
    rows = survey_rows()
    for row, spelling in zip(
        [r for r in rows if r[5] == "yes"], ["Yes", "YES", "yes.", "ｙｅｓ"], strict=False
    ):
        row[5] = spelling
    table = read_text(as_text(rows), TableOptions(label="outcome"))
    assert_same(table.data, survey())
    assert any('"YES" as "yes"' in notice.text for notice in table.notices)
    genes = read_text("gene,class\n" + "AA,p\nAa,q\naa,p\naa,q\n" * 2).data
    assert len(genes.encoding.variables[0].categories) == 3


@pytest.mark.parametrize("missing", ["drop", "fill"])
def test_saved_points_read_back_with_their_categories(missing, tmp_path):
    write_table(tmp_path / "t.csv", data := survey(missing=missing))
    again = read_table(tmp_path / "t.csv", TableOptions(missing=missing)).data
    assert again.encoding == data.encoding
    assert_array_equal(again.points, data.points)


def test_unticking_a_column_brings_its_rows_back_and_folds_stay():
    data = survey()
    assert len(data) == 150 - 15 - 6
    without = changed(data, used={"age": False})
    assert len(without) == 144
    assert_array_equal(without.tickets[np.isin(without.sources, data.sources)], data.tickets)
    assert_same(changed(without, used={"age": True}), data)


def test_blanks_are_filled_from_the_training_rows_alone():
    (notice,) = blank_notices(survey())
    assert notice.remedy is FILL
    data = FILL.edit.apply(survey())[0]
    fit = train(data, Settings(test_share=0.3))
    ages = fit.training.points[:, 0]
    assert len(data) == 150
    assert fit.model.scale.fill[0] == np.nanmedian(ages) != np.nanmedian(data.points[:, 0])
    assert_same(data, survey(missing="fill"))


@pytest.mark.parametrize("code", [9999, ".a"])
def test_a_code_becomes_a_blank_in_one_step_from_its_notice(code):
    rows = survey_rows()
    for row in rows[3::30]:
        row[2] = code
    data = read_text(as_text(rows), TableOptions(label="outcome")).data
    notices = *blank_notices(data), *train(data, Settings()).notices
    remedies = [r for n in notices for r in (n.remedy, n.other_remedy) if r]
    (remedy,) = [r for r in remedies if r.label == f"Treat {code} as blank"]
    mended = FILL.edit.apply(remedy.edit.apply(data)[0])[0]
    assert_array_equal(mended.points, survey(missing="fill").points)


def test_the_label_can_change_and_change_back():
    data = changed(survey(), label="smoker")
    assert (data.label_name, data.class_names) == ("smoker", ("no", "yes"))
    assert data.encoding.names == ("age", "town", "rank")
    back = changed(changed(data, label="outcome"), used={"smoker": True})
    assert_same(back, survey())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"used": {"name": True}}, '"name" has too many different values'),
        ({"label": "age"}, '"age" has too many different values to be the label'),
        ({"categorical": {"town": False}}, '"town" holds text'),
        ({"features": []}, "at least one feature"),
    ],
)
def test_impossible_changes_name_the_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        changed(survey(), **changes)


def test_the_number_of_indicators_is_bounded():
    rows = [[*(f"c{(i * k) % 29}" for k in range(1, 13)), "ab"[i % 2]] for i in range(300)]
    text = as_text(rows, [*"abcdefghijkl", "class"])
    table = read_text(text)
    assert 150 < len(table.data.features) <= 200
    assert "too many categories" in table.notices[0].text
    with pytest.raises(InputError, match="an indicator for each category"):
        changed(table.data, features=[*"abcdefghijkl"])


def random_edit(data, random):
    rows = np.sort(random.choice(len(data), min(3, len(data)), replace=False))
    name = str(random.choice([role.name for role in column_roles(data)]))
    renamed = replace(data.classes[0], name=f"class {random.integers(1000)}")
    choices = [
        Remove(rows),
        Append(data.points[rows], data.labels[rows]),
        Move(rows, data.points[rows[::-1]]),
        SetClasses((renamed, *data.classes[1:])),
        RenameColumns((f"f{random.integers(1000)}", *data.encoding.names[1:]), data.label_name),
        ChangeColumns(used={name: bool(random.integers(2))}),
        ChangeColumns(categorical={name: bool(random.integers(2))}),
        ChangeColumns(label=name),
        ChangeColumns(blanks={name: ["2"]}),
        ChangeColumns(fills=not data.fills),
    ]
    return choices[random.integers(len(choices))]


@pytest.mark.parametrize("seed", range(12))
def test_any_edits_can_be_saved_and_undone(seed, tmp_path):
    random, data, undos = np.random.default_rng(seed), survey(60, 3), []
    for _ in range(15):
        try:
            after, undo = random_edit(data, random).apply(data)
        except InputError:
            continue
        undos.append((data, undo))
        save_project(Project(data := after, Settings()), tmp_path / "p")
        assert_same(load_project(tmp_path / "p").data, data)
    assert len(undos) > 5
    for before, undo in reversed(undos):
        assert_same(data := undo.apply(data)[0], before)


def test_a_project_keeps_its_columns_when_every_point_is_gone(tmp_path):
    data = survey()
    data = Remove(np.arange(len(data))).apply(data)[0]
    save_project(Project(data, Settings()), tmp_path / "p")
    assert_same(load_project(tmp_path / "p").data, data)
    assert '"Person 0"' not in (tmp_path / "p").read_text("utf-8")


def test_a_deleted_class_does_not_come_back_with_its_incomplete_rows():
    data = survey(classes=3)
    assert (
        changed(delete_class(data, 0).apply(data)[0], fills=True).class_names
        == data.class_names[1:]
    )


def test_a_stored_table_opens_whole():
    data = load_project(FIXTURE).data
    assert_same(data, survey(30, categorical=("rank",), missing="fill"))
    assert set(cells(data)["town"]) == {*TOWNS, None}


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file["columns"].pop(),
        lambda file: file["columns"][0].update(name="age"),
        lambda file: file["blocks"][0]["cells"][0].pop(),
        lambda file: file["blocks"][0]["cells"][2].__setitem__(0, 1e300),
        lambda file: file["blocks"].clear(),
        lambda file: file.update(label="age"),
    ],
)
def test_a_damaged_table_is_said_to_be(damage, tmp_path):
    damage(file := json.loads(FIXTURE.read_text("utf-8")))
    (tmp_path / "p").write_text(json.dumps(file))
    with pytest.raises(InputError, match="damaged project"):
        load_project(tmp_path / "p")
