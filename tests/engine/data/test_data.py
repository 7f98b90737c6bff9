"""Edits and their inverses, splits, planes and settings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA

from engine.core.errors import InputError
from engine.data import edits
from engine.data.splits import folds, held_out
from engine.data.styles import styled
from engine.features.plane import plane_for
from engine.features.steps import summarise
from engine.pipeline.training import train
from engine.settings.settings import SETTINGS, Settings
from tests.engine.clouds import cloud, dataset

DATA = cloud(40, 4)
ROWS = np.array([30, 2, 17])
EDITS = {
    "append": edits.Append([[1, 2], [3, 4]], [0, 3]),
    "remove": edits.Remove(ROWS),
    "move": edits.Move(ROWS, np.ones((3, 2))),
    "relabel": edits.Relabel(ROWS, 1),
    "rename": edits.SetClasses(styled("wxyz")),
    "reorder": edits.reorder_classes(DATA, [2, 0, 3, 1]),
    "delete a class": edits.delete_class(DATA, 1),
    "merge": edits.merge_classes(DATA, [[0, 2], [1, 3]]),
    "replace": edits.Replace(cloud(9, 2, 5)),
}


def contents(data):
    return data.points.tolist(), data.labels.tolist(), data.tickets.tolist(), data.classes


def names(data):
    return [data.class_names[label] for label in data.labels]


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_can_be_undone_and_redone(name):
    before = contents(DATA)
    changed, undo = EDITS[name].apply(DATA)
    restored, redo = undo.apply(changed)
    assert contents(changed) != before
    assert contents(restored) == contents(DATA) == before
    assert contents(redo.apply(restored)[0]) == contents(changed)


def test_points_keep_their_class_when_the_list_changes():
    assert names(EDITS["reorder"].apply(DATA)[0]) == names(DATA)
    assert names(EDITS["delete a class"].apply(DATA)[0]) == [n for n in names(DATA) if n != "B"]
    merged = [{"C": "A", "D": "B"}.get(name, name) for name in names(DATA)]
    assert names(EDITS["merge"].apply(DATA)[0]) == merged


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (edits.Append([[np.nan, 0]], 0), "must be numbers"),
        (edits.Move(ROWS, np.full((3, 2), 1e200)), "must be numbers"),
        (edits.SetClasses(styled("abca")), "already a class"),
    ],
)
def test_bad_edits_are_refused(edit, cause):
    with pytest.raises(InputError, match=cause):
        edit.apply(DATA)


@pytest.mark.parametrize("split", [folds, lambda data, seed: held_out(data, 0.3, seed)])
def test_splits_follow_the_seed_but_not_row_order_or_a_drag(split):
    order = np.random.default_rng(0).permutation(len(DATA))
    assert_array_equal(split(DATA.subset(order), 1), split(DATA, 1)[order])
    assert_array_equal(split(EDITS["move"].apply(DATA)[0], 1), split(DATA, 1))
    assert (split(DATA, 2) != split(DATA, 1)).any()


def test_splits_are_stratified():
    table = np.zeros((4, 5))
    np.add.at(table, (DATA.labels, folds(DATA, 0)), 1)
    assert np.ptp(table, axis=1).max() <= 1
    assert_array_equal(np.bincount(DATA.labels[held_out(DATA, 0.25, 0)]), DATA.counts / 4)


def test_every_class_keeps_a_point_to_train_on():
    data = dataset([0, 1, 2, 3], [0, 1, 1, 1])
    assert sorted(folds(data, 0)) == [-1, 0, 1, 2]
    assert data.subset(~held_out(data, 0.9, 0)).counts.tolist() == [1, 1]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("name", ["fisher", "principal", "columns"])
def test_a_reduced_model_sees_only_its_plane(name, classes):
    data = cloud(100, classes, 5)
    settings = Settings(plane=name, x_feature=4, reduce=True, scale="standard", degree=2)
    plane, model = plane_for(data, settings), train(data, settings).model
    positions = plane.positions(data.points)
    shadows = plane.points(*positions)
    assert_allclose(plane.positions(shadows), positions, atol=1e-9)
    assert_allclose(model.predict(shadows)[1], model.predict(data.points)[1], atol=1e-8)


def test_the_principal_plane_agrees_with_scikit_learn():
    data = cloud(100, 3, 5)
    ours = plane_for(data, Settings(plane="principal")).positions(data.points)
    for have, want in zip(ours, PCA(2).fit_transform(data.points).T, strict=True):
        assert abs(np.corrcoef(have, want)[0, 1]) == pytest.approx(1)


def test_a_slice_says_where_the_other_features_are_held():
    data = cloud(50, 2, 3)
    caption = plane_for(data, Settings(plane="columns")).caption
    assert f"x3 = {data.points[:, 2].mean():.4g}" in caption


@pytest.mark.parametrize(
    ("name", "text"), [("l2", "nan"), ("l2", "-1"), ("k", "0"), ("k", "2.5"), ("solver", "adam")]
)
def test_bad_settings_are_refused(name, text):
    with pytest.raises(InputError, match=f"{name} must be|not a whole number"):
        SETTINGS[name].parse(text)


def test_an_endless_polynomial_is_refused():
    with pytest.raises(InputError, match="Lower the degree"):
        train(cloud(20, 2, 200), Settings(degree=6))


@pytest.mark.parametrize("unit", [1, 1e-200, 1e90])
def test_a_summary_of_many_blocks_agrees_with_numpy(unit):
    count = 100_000
    points = np.c_[np.arange(count) + 1e9, np.arange(count) > 90_000, np.full(count, 0.1)]
    summary = summarise(points * unit)
    assert_allclose(summary.mean / unit, points.mean(0))
    assert_allclose(summary.deviation / unit, [*points.std(0)[:2], 0])
    assert_array_equal([summary.low, summary.high], [points.min(0) * unit, points.max(0) * unit])
