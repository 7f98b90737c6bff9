"""Planes of columns: categories as axes, and where the other columns are held."""

import io
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine.cli.arguments import parse
from engine.cli.fit import run_fit
from engine.core.errors import InputError
from engine.data.columns import ChangeColumns
from engine.data.edits import RenameColumns
from engine.features.column_choice import following, for_table, with_options
from engine.features.plane import Bounds, plane_for
from engine.pipeline.outcome import compute_outcome, plane_of_model
from engine.regions.compute import compute_regions
from engine.regions.viewport import Viewport
from engine.settings.hold import hold_text, hold_values
from engine.settings.registry import FAMILIES
from engine.settings.settings import Settings
from tests.engine.mixed import expected_labels, mixed, write_mixed

HELD = {"port": 3, "rank": 1.0, "sex": 0, "age": 30.0, "fare": 12.5}
HOLD = "port=west,rank=1,sex=f,age=30,fare=12.5"


def on(across, up, **more):
    return Settings(plane="columns", x_feature=across, y_feature=up, scale="standard", **more)


def assert_exact(model, plane, bounds, across, up):
    # Wider than the bands, which the outermost ones must fill.
    viewport = Viewport(Bounds(*np.add(bounds, [-0.73, 0.9, -0.61, 0.8])), 47, 31)
    regions = compute_regions(model, plane, viewport)
    labels, ambiguity = expected_labels(model, viewport, across, up, **HELD)
    assert_array_equal(regions.labels, labels)
    assert_array_equal(regions.ambiguity, ambiguity)
    return set(labels.ravel())


@pytest.mark.parametrize("strategy", ["native", "ovr", "ovo"])
@pytest.mark.parametrize("algorithm", [n for n, f in FAMILIES.items() if not f.code_setting()])
def test_each_pixel_is_the_answer_for_a_real_row(tmp_path, algorithm, strategy):
    data = replace(mixed(tmp_path), order_known=True)
    model = compute_outcome(data, on(1, 2, algorithm=algorithm, strategy=strategy)).model
    seen = set()
    for axes in ("port", "age"), ("fare", "sex"), ("sex", "port"), ("age", "fare"):
        plane = plane_for(data, on(*axes, hold=HOLD))
        seen |= assert_exact(model, plane, plane.bounds_around(plane.positions(data.points)), *axes)
    assert len(seen) > 1


@pytest.mark.parametrize("features", [("port",), ("sex",), ("age", "port"), ("port", "sex")])
def test_one_or_two_columns_are_the_whole_picture(tmp_path, features):
    outcome = compute_outcome(mixed(tmp_path, *features), Settings(degree=2, reduce=True))
    plane = outcome.plane
    assert (plane.caption, plane.is_line, outcome.model.projection) == (
        "",
        len(features) == 1,
        None,
    )
    assert_exact(outcome.model, plane, outcome.bounds, *[*features, None][:2])
    # So each point lies in the region of its own prediction.
    assert_array_equal(plane.points(*outcome.positions), outcome.data.points)


def test_points_are_spread_within_their_bands_and_stay_put(tmp_path):
    data = mixed(tmp_path)
    plane, cells = plane_for(data, on("port", "sex")), data.encoding.decode(data.points)
    positions = plane.positions(data.points, data.tickets)
    assert 0.3 < np.abs(positions - [cells[0], cells[2]]).max() < 0.4
    assert np.unique(positions, axis=1).shape[1] == len(data)
    rest = data.subset(np.arange(5, len(data)))
    assert_array_equal(plane.positions(rest.points, rest.tickets), positions[:, 5:])


def test_a_blank_stays_blank_until_its_own_cell_moves(tmp_path):
    data = mixed(tmp_path, blanks=True)
    plane, two = plane_for(data, on("port", "age")), data.subset(np.arange(2))

    def moved(*shift):
        port, _, _, age, _ = data.encoding.decode(plane.shifted(two.points, two.tickets, shift))
        return port[0], age[1]

    assert np.isnan(moved(0.1, 0)).all()
    assert_array_equal(moved(1, 0), [3, np.nan])
    assert_array_equal(moved(0, 2), [np.nan, data.fill[data.features.index("age")] + 2])


def test_unless_chosen_a_number_is_at_its_mean_and_a_category_at_its_commonest(tmp_path):
    data = mixed(tmp_path)
    outcome = compute_outcome(data, for_table(Settings(), data))
    rank = data.points[:, data.features.index("rank")].mean()
    for plane in outcome.plane, plane_of_model(outcome.model, outcome.settings):
        assert (plane.x_label, plane.y_label) == ("age", "fare")
        assert plane.caption.endswith(f"port = south, rank = {rank:.4g}, sex = m.")
        assert plane.origin == pytest.approx([0, 1, 0, rank, 1, 0, 0])
    moved = outcome.holding("port=east,rank=3,sex=7,gone=1")
    assert moved.fit is outcome.fit
    assert moved.plane.origin.tolist() == [0, 0, 0, 3, 1, 0, 0]
    assert moved.holding("").plane.same_as(outcome.plane)


def test_any_names_and_values_survive_the_setting():
    rng = np.random.default_rng(0)
    for _ in range(300):
        words = ["".join(rng.choice(list('a ,="\né'), rng.integers(1, 5))) for _ in range(4)]
        values = dict(zip(words[:2], words[2:], strict=True))
        assert hold_values(Settings(hold=hold_text(values)).hold) == values
    assert hold_values(" pay = >=50K , age=3") == {"pay": ">=50K", "age": "3"}


def test_axes_and_held_values_go_with_their_columns(tmp_path):
    data, settings = mixed(tmp_path), on(4, 5, hold="rank=3,sex=f")

    def after(edit):
        new = edit.apply(data)[0]
        plane = plane_for(new, following(settings, data, new))
        chosen = {each.variable.name: each.text for each in plane.held if each.chosen is not None}
        return plane.x_label, plane.y_label, chosen

    swapped = RenameColumns(("port", "sex", "rank", "years", "fare"), "kind")
    assert after(swapped) == ("years", "fare", {"sex": "3", "rank": "f"})
    assert after(ChangeColumns(features=["sex", "age", "fare"])) == ("age", "fare", {"sex": "f"})
    fewer = ChangeColumns(features=["port", "rank", "sex", "fare"])
    assert after(fewer) == ("rank", "fare", {"sex": "f"})
    assert after(ChangeColumns(categorical={"rank": True}))[2] == {"rank": "3", "sex": "f"}


def test_a_model_reduces_to_a_category_only_if_it_has_two_values(tmp_path):
    data = mixed(tmp_path)
    outcome = compute_outcome(data, on("sex", "age", reduce=True))
    drawn = outcome.model.predict(outcome.plane.points(*outcome.positions)).labels
    assert_array_equal(drawn, outcome.predicted)
    assert "4 categories" in str(compute_outcome(data, on("port", "age", reduce=True)).refusal)
    assert for_table(Settings(reduce=True), data).plane == "fisher"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hold": "sex=x"}, "not one of its categories"),
        ({"hold": "rank=high"}, "not a number"),
        ({"hold": "height=1"}, "no feature"),
        ({"hold": "age"}, "NAME=VALUE"),
        ({"hold": "age=3", "x_feature": "age"}, "is an axis"),
        ({"x_feature": 6}, "no feature 6"),
        ({"x_feature": "Sex", "y_feature": 3}, "must differ"),
    ],
)
def test_options_that_name_nothing_are_refused(tmp_path, options, words):
    data = mixed(tmp_path)
    with pytest.raises(InputError, match=words):
        with_options(for_table(Settings(), data), options, data)


def test_a_figure_names_the_bands_and_the_held_values(tmp_path):
    figure = tmp_path / "slice.svg"
    options = ["--y-feature", "port", "--hold", "SEX=F,age=30", "--plot", str(figure)]
    run_fit(parse(["fit", str(write_mixed(tmp_path)), *options]), io.StringIO())
    text = figure.read_text(encoding="utf-8")
    assert all(f">{name}<" in text for name in ("east", "north", "south", "west", "fare"))
    assert "sex = f, age = 30" in text
