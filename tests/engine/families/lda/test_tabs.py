"""LDA's scatter, histograms and turning axis, against numpy, scipy and scikit-learn."""

import numpy as np
import pytest
from scipy.linalg import eigh
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from engine.charts.chart import Dots, Line
from engine.core.errors import InputError
from engine.data.dataset import make_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.families.lda.axis import heading, turned_axis
from engine.families.lda.projected_histograms import projected_histograms
from engine.families.lda.projection import project
from engine.files.samples import load_sample
from engine.insight.subproblem import subproblem_of
from engine.pipeline.outcome import compute_outcome
from engine.settings.settings import Settings

TILTED = generate(Recipe("correlated", 120, 0.5))


def subproblem(data, **settings):
    return subproblem_of(compute_outcome(data, Settings(algorithm="lda", **settings)))


def groups(data):
    return [data.points[data.labels == label] for label in np.unique(data.labels)]


def scatters(data):
    within = sum(np.cov(group.T) * (len(group) - 1) for group in groups(data))
    return within, np.cov(data.points.T) * (len(data) - 1) - within


def degrees(vector):
    return np.degrees(np.arctan2(vector[1], vector[0])) % 180


@pytest.mark.parametrize("scale", ["none", "common", "standard"])
def test_scatter_and_eigenvalues_are_in_the_datas_own_units(scale):
    iris = load_sample("iris")
    projection, (within, between) = project(subproblem(iris, scale=scale)), scatters(iris)
    reference = LinearDiscriminantAnalysis().fit(iris.points, iris.labels)
    assert np.array(projection.scatters) == pytest.approx(np.array([within, between]))
    assert projection.fisher.eigenvalues == pytest.approx(eigh(between, within)[0][:1:-1])
    assert projection.fisher.shares == pytest.approx(reference.explained_variance_ratio_)


@pytest.mark.parametrize("kind", ["own", "pooled"])
def test_ellipses_are_two_deviations_from_the_means(kind):
    layers = project(subproblem(TILTED, scale="standard")).layers(kind)
    rings = [layer for layer in layers if isinstance(layer, Line) and len(layer.x) > 2]
    (means,) = [layer for layer in layers if isinstance(layer, Dots)]
    for index, (ring, group) in enumerate(zip(rings, groups(TILTED), strict=True)):
        assert (means.x[index], means.y[index]) == pytest.approx(group.mean(0))
        covariance = np.cov(group.T) if kind == "own" else scatters(TILTED)[0] / (len(TILTED) - 2)
        offsets = np.column_stack([ring.x, ring.y]) - group.mean(0)
        assert (offsets @ np.linalg.inv(covariance) * offsets).sum(1) == pytest.approx(4)


def test_the_axis_on_the_canvas_is_fishers():
    axis = project(subproblem(TILTED)).layers("none")[0]
    reference = LinearDiscriminantAnalysis().fit(TILTED.points, TILTED.labels)
    along = np.diff([axis.x, axis.y]).ravel()
    assert degrees(along) == pytest.approx(degrees(reference.coef_[0]))


@pytest.mark.parametrize("priors", ["frequency", "equal"])
def test_with_two_classes_the_threshold_is_the_models_boundary(priors):
    data = generate(Recipe("imbalanced", 300, 0.8))
    looked_into = subproblem(data, priors=priors)
    projection = project(looked_into)
    values = projection.fisher.directions[0] @ looked_into.problem.features
    (threshold,) = projection.projected.thresholds
    assert np.array_equal(values > threshold, looked_into.outcome.predicted == 1)
    assert projection.projected.error == looked_into.outcome.wrong.mean() > 0


@pytest.mark.parametrize("seed", range(4))
def test_histograms_and_thresholds_along_any_axis(seed):
    random = np.random.default_rng(seed)
    labels = random.choice(5, 300, p=[0.5, 0.25, 0.15, 0.05, 0.05])
    values = random.normal(random.normal(size=5)[labels] * 2)
    data = make_dataset(values, labels, styled([None] * 5), ("x",))
    projected = projected_histograms(values, subproblem(data).problem)
    means = np.array([group.mean() for group in groups(data)])
    variance = ((values - means[labels]) ** 2).sum() / (300 - 5)
    grid = np.linspace(-30, 30, 3001)
    posterior = np.log(data.counts) - (grid[:, None] - means) ** 2 / (2 * variance)
    assert np.array_equal(
        projected.winners[np.searchsorted(projected.thresholds, grid)], posterior.argmax(1)
    )
    for counts, group in zip(projected.counts, groups(data), strict=True):
        assert np.array_equal(counts, np.histogram(group, projected.edges)[0])


def test_criterion_at_any_angle_and_the_three_snaps():
    table, (first, second) = turned_axis(subproblem(TILTED)), groups(TILTED)
    for angle in (0, 37, 90, 161):
        a, b = first @ heading(angle), second @ heading(angle)
        between = len(a) * len(b) / len(TILTED) * (a.mean() - b.mean()) ** 2
        assert table.criterion(angle) == pytest.approx(
            between / (a.var() * len(a) + b.var() * len(b))
        )
    reference = LinearDiscriminantAnalysis().fit(TILTED.points, TILTED.labels)
    assert table.snaps == pytest.approx(
        {
            "fisher": degrees(reference.coef_[0]),
            "principal": degrees(PCA().fit(TILTED.points).components_[0]),
            "means": degrees(second.mean(0) - first.mean(0)),
        }
    )
    assert table.criterion(table.snaps["fisher"]) >= table.criterion(np.arange(180)).max()
    assert table.angle_towards(*table.handle(-130)) == pytest.approx(-130)


@pytest.mark.parametrize(
    "points",
    [
        [[0, 0], [1, 1]],
        [[1, 1], [1, 1]],
        [[0, 0], [0, 1], [1, 0], [1, 1]],
        [[1e9, 0], [1e9 + 1, 0], [1e9 + 2, 0], [1e9 + 3, 0]],
        [[1e99, -1e99], [0, 1e98], [5e98, 0], [0, 0]],
    ],
)
def test_degenerate_points_give_finite_pictures(points):
    data = make_dataset(points, np.arange(len(points)) % 2, styled([None, None]))
    projection, table = project(subproblem(data)), turned_axis(subproblem(data))
    charts = projection.histograms(), table.histograms(table.projected(90)), table.curve(90)
    for chart in (*charts, projection.shares()):
        assert np.isfinite(chart.bounds).all()
        assert min(chart.bounds.width, chart.bounds.height) > 0
        assert "nan" not in chart.title
    assert np.isfinite([*table.snaps.values(), *table.handle(45)]).all()


def test_turning_says_that_it_needs_two_features():
    data = make_dataset([0, 1, 2, 3], [0, 0, 1, 1], styled([None, None]), ("x",))
    with pytest.raises(InputError, match="two features"):
        turned_axis(subproblem(data))
