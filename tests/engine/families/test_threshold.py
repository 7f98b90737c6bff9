"""What a threshold promises, for every family and strategy."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine.features.plane import plane_for
from engine.files.models import export_model, formats_of
from engine.files.models.equation import equation_latex, equation_text
from engine.insight.answers.why import explain
from engine.pipeline.outcome import compute_outcome
from engine.pipeline.training import train
from engine.regions.compute import compute_regions
from engine.regions.viewport import Viewport
from engine.settings.settings import Settings
from tests.engine.clouds import EVERY_MODEL, cloud, dataset, probes
from tests.engine.files.models.test_model_files import READERS

# Leaves of five points and five voters give shares that land right on 0.2 and 0.6.
SMALL = {"k": 5, "min_leaf": 5, "trees": 4, "iterations": 30}


def small(settings, **changes):
    own = {name: value for name, value in SMALL.items() if settings.applies(name)}
    return settings.changed({**own, **changes})


NATIVE = [small(each) for each in EVERY_MODEL if each.strategy == "native"]
LIKELY = [each for each in NATIVE if each.family.gives_probabilities]


def each_of(models):
    return pytest.mark.parametrize("settings", models, ids=lambda s: s.title)


def pair(features=2, on_grid=False):
    """Two classes, around an empty one."""
    data = cloud(90, 2, features, apart=0.6)
    return dataset(data.points.round() if on_grid else data.points, 2 * data.labels)


@each_of(list(map(small, EVERY_MODEL)))
def test_the_second_class_wins_above_it_and_nothing_else_changes(settings):
    data = pair()
    plain = train(data, settings).model.predict(probes(data))
    model = train(data, settings.changed({"threshold": 0.2})).model
    moved = model.predict(probes(data))
    assert_array_equal(moved.per_class, plain.per_class)
    if model.has_probabilities:
        assert_array_equal(moved.labels, 2 * (plain.per_class[:, 2].round(12) > 0.2))
        assert (moved.labels != plain.labels).any()
    else:
        assert_array_equal(moved.labels, plain.labels)
    assert ("threshold 0.2" in model.settings_in_use.title) == model.has_probabilities


@pytest.mark.parametrize("strategy", Settings.strategy.choices)
def test_it_is_idle_with_three_classes(strategy):
    data = cloud()
    plain, moved = (train(data, Settings(strategy=strategy, threshold=t)).model for t in (0.5, 0.1))
    assert_array_equal(moved.predict(probes(data)).labels, plain.predict(probes(data)).labels)
    assert equation_text(moved) == equation_text(plain)
    assert "threshold" not in moved.settings_in_use.title
    assert strategy == "native" or moved.binary(0).threshold is None


@each_of([*LIKELY, Settings(algorithm="knn", k=6, weighted=True, metric="manhattan")])
@pytest.mark.parametrize(
    ("features", "on_grid", "degree"), [(1, False, 1), (2, True, 1), (2, False, 2), (3, False, 1)]
)
def test_regions_and_points_follow_it_exactly(settings, features, on_grid, degree):
    data, regions, outcome = pair(features, on_grid), None, None
    plane = plane_for(data, settings)
    view = Viewport(plane.bounds_around(plane.positions(data.points)), 97, 65)
    u, v = np.meshgrid(view.x(np.arange(view.width)), view.y(np.arange(view.height)))
    for threshold in (0.5, 0.2, 0.6, 0.97, 0.5):
        chosen = settings.changed({"threshold": threshold, "degree": degree})
        outcome = compute_outcome(data, chosen, previous=outcome)
        regions = compute_regions(outcome.model, plane, view, regions)
        want = outcome.model.predict(plane.points(u.ravel(), v.ravel())).labels
        assert_array_equal(regions.labels.ravel(), want)
        assert_array_equal(outcome.predicted, outcome.model.predict(data.points).labels)
        assert regions.confidence.min() > 0.499


@each_of(LIKELY)
def test_exports_keep_it(settings, tmp_path):
    data = pair()
    model = train(data, settings.changed({"threshold": 0.2})).model
    want = [data.class_names[label] for label in model.predict(probes(data)).labels]
    for suffix in formats_of(settings.family):
        export_model(model, tmp_path / f"model{suffix}")
        assert list(READERS[suffix](tmp_path / f"model{suffix}", probes(data))[0]) == want, suffix
    if settings.family.offers("equation"):
        assert equation_text(model).endswith("C if P(C) > 0.2, else A")
        assert "> 0.2" in equation_latex(model)


@each_of(LIKELY)
def test_why_names_it_where_the_less_likely_class_wins(settings):
    data = pair()
    fit, points = train(data, settings.changed({"threshold": 0.1})), probes(data)
    labels, per_class, _ = fit.model.predict(points)
    position = tuple(points[(labels == 2) & (per_class[:, 2] < 0.5)][0])
    text = explain(fit, plane_for(data, settings), position).working.text
    assert text.endswith("is above the threshold 0.1, so “C” wins.")
    assert text.count("wins") == 1
    assert "“A” has" not in text


def test_a_tree_s_rules_name_the_class_that_is_given():
    data = dataset([0, 0, 0, 1, 1, 1], [0, 0, 0, 0, 0, 1])
    rules = equation_text(train(data, Settings(algorithm="tree", threshold=0.3)).model)
    assert "→ B (1 of 3)" in rules
