"""Outlines against shapes whose geometry is known, and against the models themselves."""

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial import Voronoi

from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.features.plane import Bounds, plane_for
from engine.pipeline.training import train
from engine.regions.outlines import Outliner, boundary_lines, label_borders
from engine.regions.tracing import Grid, trace
from engine.settings.settings import Settings

VIEW = Bounds(-4, 4, -3, 3)
GRID = Grid(VIEW, 81, 61)
CELL = 0.1


def rings_of(labeller):
    return trace(GRID, labeller(*GRID.positions()), labeller)


def area(rings):
    x_y = [ring.points.T for ring in rings]
    return abs(sum((x[:-1] * y[1:] - x[1:] * y[:-1]).sum() for x, y in x_y)) / 2


def covers(rings, probes):
    return sum(Path(ring.points).contains_points(probes).astype(int) for ring in rings) % 2 == 1


def fitted(classes, **settings):
    rng, labels = np.random.default_rng(4), np.arange(20 * classes) % classes
    points = rng.normal(size=(len(labels), 2)) + 1.5 * rng.normal(size=(classes, 2))[labels]
    fit = train(make_dataset(points, labels, styled([None] * classes)), Settings(**settings))
    return fit.model, plane_for(fit.training, fit.model.settings)


def test_a_circle_is_round_far_below_the_grid_spacing():
    (line,) = label_borders(lambda u, v: np.hypot(u, v) < 2, VIEW)
    assert np.array_equal(line[0], line[-1])
    assert np.abs(np.hypot(*line.T) - 2).max() < 0.002


def test_a_straight_border_is_one_segment_from_edge_to_edge():
    (line,) = label_borders(lambda u, v: v > 0.3 * u + 0.123, VIEW)
    assert np.allclose(sorted(line.tolist()), [[-4, -1.077], [4, 1.323]], atol=1e-3)


def test_no_sliver_of_a_label_between_its_neighbours_in_number():
    rings = rings_of(lambda u, v: 2 * (u + v > 0.05))
    assert sorted(ring.label for ring in rings) == [0, 2]


def test_one_label_fills_the_view_and_has_no_border():
    (ring,) = rings_of(lambda u, v: np.zeros(len(u), int))
    assert area([ring]) == pytest.approx(48)
    assert ring.borders() == []


@pytest.mark.parametrize("turn", [0.0, 0.2, 0.5, np.pi / 4])
def test_corners_stay_sharp(turn):
    def square(u, v):
        turned = (u - 0.03 + 1j * (v - 0.04)) * np.exp(-1j * turn)
        return np.maximum(np.abs(turned.real), np.abs(turned.imag)) < 1.5

    corners = (1.5 + 1.5j) * 1j ** np.arange(4) * np.exp(1j * turn) + (0.03 + 0.04j)
    for ring in rings_of(square):
        points = ring.points @ [1, 1j]
        if np.abs(points).max() < 3:
            assert np.abs(points[:, None] - corners).min(0).max() < CELL / 10


def test_a_thin_diagonal_stripe_stays_in_one_piece():
    rings = rings_of(lambda u, v: np.abs(u - v) < 0.03)
    assert [ring.label for ring in rings].count(1) == 1


@pytest.mark.parametrize("seed", range(5))
def test_voronoi_cells_tile_the_view_and_meet_at_their_vertices(seed):
    sites = np.random.default_rng(seed).uniform(-3, 3, (9, 2))
    rings = rings_of(lambda u, v: np.hypot(u - sites[:, :1], v - sites[:, 1:]).argmin(0))
    assert sum(area([ring]) for ring in rings) == pytest.approx(48, abs=0.01)
    points = np.vstack([ring.points for ring in rings])
    inside = [vertex for vertex in Voronoi(sites).vertices if (np.abs(vertex) < (3.9, 2.9)).all()]
    assert np.median([np.hypot(*(points - vertex).T).min() for vertex in inside]) < CELL / 5


def test_noise_gives_closed_rings_that_keep_each_sample_in_its_label():
    labels = np.random.default_rng(0).integers(0, 4, (12, 16))
    grid = Grid(Bounds(0, 15, -11, 0), 16, 12)

    def labeller(u, v):
        return labels[np.rint(-v).astype(int), np.rint(u).astype(int)]

    rings = trace(grid, labels, labeller)
    probes = np.column_stack(grid.positions()).reshape(12, 16, 2)[1:-1, 1:-1].reshape(-1, 2)
    for label in range(4):
        own = [ring for ring in rings if ring.label == label]
        assert np.array_equal(covers(own, probes), labels[1:-1, 1:-1].ravel() == label)


@pytest.mark.parametrize(
    "settings", [{"strategy": "ovr"}, {"algorithm": "knn"}, {"degree": 4, "strategy": "ovo"}]
)
def test_regions_and_hatching_agree_with_the_model(settings):
    model, plane = fitted(4, **settings)
    probes = np.random.default_rng(1).uniform((-4, -3), (4, 3), (3000, 2))
    truth = model.predict(probes)
    found = Outliner(model, plane).regions(Grid(VIEW, 200, 150))
    for rings, labels in zip(found, (truth.labels, truth.ambiguity), strict=True):
        drawn = np.zeros(len(probes), int)
        for label in {ring.label for ring in rings}:
            drawn += label * covers([ring for ring in rings if ring.label == label], probes)
        assert np.mean(drawn != labels) < 0.002


def test_bands_of_a_vote_are_its_exact_shares():
    model, plane = fitted(2, algorithm="knn", k=5)
    for bands in Outliner(model, plane).bands(GRID).values():
        assert [band.probability for band in bands] == pytest.approx([0.6, 0.8, 1.0])


def test_a_binary_boundary_lies_at_even_odds():
    model, plane = fitted(2, degree=3)
    points = np.vstack(boundary_lines(model, plane, VIEW))
    assert np.abs(model.predict(points).per_class - 0.5).max() < 0.01
