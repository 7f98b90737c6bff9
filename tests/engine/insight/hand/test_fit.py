"""A hand-made line's numbers, against scikit-learn and finite differences."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import hinge_loss, log_loss
from sklearn.svm import SVC

from engine.core.errors import InputError
from engine.core.special import sigmoid
from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.features.plane import Bounds
from engine.insight.hand.fit import HandFit
from engine.insight.hand.line import HandLine, LineInView
from engine.insight.solvers.descent import Descent
from engine.insight.solvers.loss_surface import loss_surface, newtons_bowl
from engine.insight.solvers.race import Race
from engine.insight.subproblem import subproblem_of
from engine.pipeline.outcome import compute_outcome
from engine.settings.settings import Settings

FAMILIES = [
    {"algorithm": "logistic"},
    {"algorithm": "ordinal"},
    {"algorithm": "least-squares"},
    {"algorithm": "svm", "kernel": "linear"},
]
LINE = HandLine(np.array([3.2, 2.9]), np.array([0.8, -0.3]))


def cloud(width=2, classes=2, unit=1.0):
    labels = np.arange(60) % classes
    points = np.random.default_rng(0).normal(3, 1, (60, width)) + labels[:, None]
    names = [f"x{n}" for n in range(width)]
    return make_dataset(points * unit, labels, styled(list("ABC"[:classes])), names)


def problem_of(data, **settings):
    return subproblem_of(compute_outcome(data, Settings(**settings)))


@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
@pytest.mark.parametrize("solver", [{}, {"solver": "batch", "iterations": 2}])
def test_log_likelihoods_are_scikit_learns(algorithm, solver):
    data = cloud()
    fit = HandFit(problem_of(data, algorithm=algorithm, scale="none", l2=4, **solver))
    x, y = data.points, data.labels
    best, found = LogisticRegression(C=1 / 4, tol=1e-10).fit(x, y), fit.readings(fit.tally(LINE))
    scores = LINE.scores(x.T)
    assert found["cost"] == pytest.approx(log_loss(y, sigmoid(scores), normalize=False))
    assert found["errors"] == ((scores > 0) != y).sum()
    assert found["penalty"] == pytest.approx(2 * (0.8**2 + 0.3**2))
    wanted = -log_loss(y, best.predict_proba(x), normalize=False)
    assert found["best_log_likelihood"] == pytest.approx(wanted, rel=1e-5)
    assert found["best_errors"] == (best.predict(x) != y).sum()


def test_squared_errors_and_hinge_losses_are_scikit_learns():
    data = cloud()
    x, y, scores = data.points, data.labels, LINE.scores(data.points.T)
    fit = HandFit(problem_of(data, algorithm="least-squares"))
    assert fit.tally(LINE).cost == pytest.approx(((y - (1 + scores) / 2) ** 2).sum())
    assert fit.best.cost == pytest.approx(
        ((y - LinearRegression().fit(x, y).predict(x)) ** 2).sum()
    )
    fit = HandFit(problem_of(data, algorithm="svm", kernel="linear", cost=0.5, scale="none"))
    best = SVC(kernel="linear", C=0.5, tol=1e-8).fit(x, y)
    assert fit.tally(LINE).cost == pytest.approx(60 * hinge_loss(y, scores))
    total = 60 * hinge_loss(y, best.decision_function(x)) + (best.coef_**2).sum()
    assert fit.best.total == pytest.approx(total, rel=1e-3)
    assert fit.best.width == pytest.approx(2 / np.linalg.norm(best.coef_), rel=1e-2)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("width", "settings"),
    [
        (1, {}),
        (2, {"degree": 3, "test_share": 0.3, "threshold": 0.8}),
        (4, {"plane": "columns", "x_feature": 3, "y_feature": 1, "scale": "standard"}),
        (4, {"plane": "columns", "reduce": True, "degree": 2}),
        (4, {"plane": "fisher"}),
        (4, {"plane": "principal", "reduce": True, "scale": "none"}),
    ],
)
def test_the_model_on_the_canvas_is_the_line_on_any_plane(family, width, settings):
    problem = problem_of(cloud(width), **family, **settings)
    fit, outcome = HandFit(problem), problem.outcome
    line = fit.first_line()
    own, weights = fit.tally(line), fit.weights(line)
    assert fit.tally_of(weights).margins == pytest.approx(own.margins)
    assert outcome.showing(fit.objective.model(weights)).wrong[problem.rows].sum() == own.errors
    assert outcome.wrong[problem.rows].sum() == fit.best.errors
    assert fit.gap(own) > 0


@pytest.mark.parametrize("family", [FAMILIES[0], *FAMILIES[2:]])
@pytest.mark.parametrize("strategy", ["ovr", "ovo"])
def test_under_a_strategy_the_line_is_one_binary_model(family, strategy):
    problem = subproblem_of(compute_outcome(cloud(2, 3), Settings(**family, strategy=strategy)), 1)
    fit, points = HandFit(problem), problem.outcome.data.points
    model = fit.objective.model(fit.weights(LINE))
    assert (model.binary(1).predict(points).labels == (LINE.scores(points.T) > 0)).all()
    wanted = problem.model.binary(0).predict(points).per_class
    assert model.binary(0).predict(points).per_class == pytest.approx(wanted)


def test_a_line_can_beat_the_best_log_likelihood_but_not_the_best_total():
    data = cloud()
    fit = HandFit(problem_of(data, l2=20))
    free = LogisticRegression(C=1e9).fit(data.points, data.labels)
    slope = free.coef_[0]
    own = fit.tally(HandLine(-free.intercept_ * slope / (slope @ slope), slope))
    assert own.cost < fit.best.cost < fit.best.total < own.total
    assert "larger penalty" in fit.verdict(own)


@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
def test_the_solver_starts_with_the_lines_total(algorithm):
    problem = problem_of(cloud(), algorithm=algorithm, l2=2)
    fit = HandFit(problem)
    run = Descent(problem).runs(fit.objective.start(fit.weights(LINE)), False)["newton"]
    assert 60 * run.losses[[0, -1]] == pytest.approx([fit.tally(LINE).total, fit.best.total])


def test_it_says_what_it_needs():
    with pytest.raises(InputError, match="one-vs-rest"):
        HandFit(problem_of(cloud(2, 3)))
    with pytest.raises(InputError, match="Kernel to Linear"):
        HandFit(problem_of(cloud(), algorithm="svm"))
    fit = HandFit(problem_of(cloud()))
    for change in ({"steepness": 0}, {"steepness": 1e200}, {"through": (1e200, 0)}):
        with pytest.raises(InputError):
            fit.changed(LINE, **change)


def test_a_handle_that_is_not_moved_changes_nothing_whatever_the_units():
    random = np.random.default_rng(0)
    for _ in range(30):
        unit = 10.0 ** random.uniform(-9, 9, 2)
        line = HandLine.of(random.uniform(-1, 1, 2) * unit, random.uniform(0, 360), 2, unit)
        view = LineInView(line, 1, Bounds(*np.outer(unit, (-4, 4)).ravel()), unit / (90, 50))
        turned = view.turned(view.spot(0, view.angle_handle_side), unit)
        for same in (turned, view.steepened(view.spot(-1, 0.6), -1), view.moved(view.spot(0))):
            assert same.slope * unit == pytest.approx(line.slope * unit, abs=1e-6)
            assert same.scores(line.through[:, None]) == pytest.approx(0, abs=1e-6)


def test_newtons_bowl_is_the_quadratic_of_finite_differences():
    descent = Descent(problem_of(cloud(), line_search=False))
    loss, steps = descent.loss, 1e-3 * np.eye(3)
    before, after = descent.runs(None, False)["newton"].thetas[1:3]

    def slope(theta):
        rises = [loss.evaluate(theta + h).value - loss.evaluate(theta - h).value for h in steps]
        return np.array(rises) / 2e-3

    hessian = np.array([slope(before + h) - slope(before - h) for h in steps]) / 2e-3
    bowl = newtons_bowl(loss, before, (1, 2))
    assert bowl.hessian == pytest.approx(hessian[1:, 1:], abs=1e-6)
    lowest = before - np.linalg.solve(hessian, slope(before))
    assert bowl.lowest == pytest.approx(lowest[1:], abs=1e-4)
    assert bowl.lowest == pytest.approx(after[1:])


@pytest.mark.parametrize(("unit", "l2"), [(1, 0.01), (1, 300), (1000, 0.01)])
def test_the_paths_fill_the_surfaces_view(unit, l2):
    descent = Descent(problem_of(cloud(unit=unit), scale="none", l2=l2))
    race = Race(descent, descent.runs(None, False))
    frame, path = loss_surface(descent, (1, 2)).frame(race), race.own.thetas[:, 1:].T
    assert frame.contains(path).all()
    assert np.ptp(path, axis=1).max() > 0.3 * max(frame.width, frame.height)
