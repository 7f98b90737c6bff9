"""The formulas and numbers of the lessons on logistic regression that no claim can back."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit, softmax
from scipy.stats import entropy
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from statsmodels.api import Logit, MNLogit

from engine.data.generators import generate
from engine.lessons.loading import Venue, load_lesson
from engine.pipeline.outcome import compute_outcome
from resources import FOLDER

approx = pytest.approx


@cache
def lesson(number):
    (path,) = (FOLDER / "lessons").glob(f"{number:02}-*.toml")
    return load_lesson(path, Venue(["point", "probe"], len))


class Quoted:
    """The setup of a step, which must still have these words."""

    def __init__(self, number, place, *quotations):
        source = lesson(number).source.split("[[steps]]")[place]
        assert [words for words in quotations if words not in source] == []
        self.setup = lesson(number).steps[place - 1].baseline.setup
        self.points, self.y = self.setup.data.points, self.setup.data.labels
        self.x = np.column_stack([np.ones(len(self.y)), self.points])

    def outcome(self, data=None, **changes):
        return compute_outcome(data or self.setup.data, self.setup.settings.changed(changes))

    def chances(self, points, **changes):
        return self.outcome(**changes).model.predict(np.array(points, float)).per_class

    def theta(self, **changes):
        """Read from the log-odds at the origin and one unit along each feature."""
        size = self.points.shape[1]
        first, second = self.chances(np.eye(size + 1, size, -1), **changes).T.reshape(2, -1)
        odds = np.log(second / first)
        return np.r_[odds[0], odds[1:] - odds[0]]

    def loss(self, theta):
        return -Logit(self.y, self.x).loglike(theta) / len(self.y)

    def gradient(self, theta):
        return (expit(self.x @ theta) - self.y) @ self.x / len(self.y)


def test_the_sigmoid_of_one():
    Quoted(1, 3, r"\frac{1}{1 + e^{-z}}", r"e^{-1} \\approx 0.37", "$1.37$ is about 73%")
    assert (round(math.exp(-1), 2), round(1 / 1.37, 2), round(expit(1), 2)) == (0.37, 0.73, 0.73)


def test_the_likelihood_and_the_cross_entropy():
    step = Quoted(1, 4, "p = h^y (1 - h)^{1 - y}", "not always give the fewest errors")
    Quoted(1, 6, r"-\frac{1}{m} \log L", "$0.693$ nats, or one bit")
    h, y = expit(step.x @ step.theta()), step.y
    log_likelihood = np.log(h**y * (1 - h) ** (1 - y)).sum()
    assert log_likelihood == approx(Logit(y, step.x).fit(disp=0).llf)
    assert -log_likelihood / len(y) == approx(log_loss(y, h))
    assert ((step.x @ [0.48, 0.91, 0.42] > 0) != y).sum() < ((h > 0.5) != y).sum()
    assert (round(entropy([1, 1]), 3), entropy([1, 1], base=2)) == (0.693, 1)


def test_the_gradient_and_a_batch_step():
    step = Quoted(2, 1, r"\sum_i (y_i - h_i)\, x_{ij}", r"\theta + \tfrac{\alpha}{m} \nabla \log L")
    Quoted(2, 6, r"\theta + \alpha\, \nabla \log L")
    first, alpha = step.theta(iterations=1), step.setup.settings.value("step")
    assert step.gradient(first) == approx(approx_fprime(first, step.loss), abs=1e-6)
    assert step.theta(iterations=2) == approx(first - alpha * step.gradient(first))
    assert step.theta(iterations=1, loss_total="sum", step=alpha / len(step.y)) == approx(first)


def test_the_same_step_diverges_in_millimetres():
    step = Quoted(2, 4, "In millimetres, the steps would be too long")
    outcome = step.outcome(replace(step.setup.data, points=10 * step.points))
    assert log_loss(step.y, outcome.model.predict(10 * step.points).per_class) > math.log(2)


def test_a_stochastic_step_uses_one_point():
    step = Quoted(2, 5, r"\theta_j + \alpha\, (y_i - h_i)\, x_{ij}")
    possible = step.setup.settings.value("step") * (step.y - 0.5)[:, None] * step.x
    assert np.isclose(possible, step.theta(solver="sgd", iterations=1)).all(1).any()


def test_the_hessian_and_newtons_step():
    step = Quoted(3, 3, r"\tfrac{1}{m} \textstyle\sum_i h_i (1 - h_i)\, x_{ij}\, x_{ik}")
    Quoted(3, 1, r"\theta - H^{-1} \nabla J")
    first = step.theta(iterations=1)
    h = expit(step.x @ first)
    hessian = (h * (1 - h) * step.x.T) @ step.x / len(h)
    assert hessian == approx(approx_fprime(first, step.gradient), abs=1e-6)
    assert step.theta(iterations=2) == approx(
        first - np.linalg.solve(hessian, step.gradient(first))
    )


def test_the_batch_path_goes_from_side_to_side():
    step = Quoted(3, 5, "with a step size of 4, goes from side to side")
    assert step.setup.settings.value("step") == 4
    reference = Logit(step.y, step.x)
    best = reference.fit(disp=0).params
    across = np.linalg.eigh(-reference.hessian(best))[1][:, -1]
    sides = np.array([(step.theta(iterations=n) - best) @ across for n in range(1, 11)])
    assert (sides[1:] * sides[:-1] < 0).all()


def test_conjugate_gradients_second_direction():
    step = Quoted(3, 5, r"(\nabla J - \nabla J_\text{old}) \,/\, \|\nabla J_\text{old}\|^2")
    first, second = (step.theta(solver="cg", iterations=n) for n in (1, 2))
    old, new = step.gradient(np.zeros(2)), step.gradient(first)
    direction = -new - new @ (new - old) / (old @ old) * old
    taken = second - first
    assert taken / np.linalg.norm(taken) == approx(direction / np.linalg.norm(direction))


@pytest.mark.parametrize("solver", ["newton", "batch", "sgd", "cg"])
def test_every_solver_goes_to_the_same_optimum(solver):
    step = Quoted(3, 6, "All four solvers go to the same optimum")
    assert step.loss(step.theta(solver=solver)) == approx(minimize(step.loss, [0] * 3).fun, 1e-3)


def test_the_penalty_leaves_out_the_intercept():
    step = Quoted(4, 2, r"-\log L + \frac{\lambda}{2} \|w\|^2", "not for the intercept")
    reference = LogisticRegression(C=1 / 2, tol=1e-10).fit(step.points, step.y)
    assert step.theta(l2=2) == approx(np.r_[reference.intercept_, reference.coef_[0]], abs=1e-5)


def test_the_softmax_at_the_marked_place():
    step = Quoted(5, 1, "1 for A, $0.30$ for B and $0.26$ for C", "1 out of $1.56$")
    reference = LogisticRegression(C=100, tol=1e-10).fit(step.points, step.y)
    (scores,) = reference.decision_function([step.setup.probe])
    assert np.exp(scores - scores[0]) == approx([1, 0.30, 0.26], abs=0.005)
    assert step.chances([step.setup.probe]).ravel() == approx(softmax(scores), abs=1e-3)


def test_the_multinomial_model_has_twelve_free_numbers():
    step = Quoted(5, 3, "$12$ free numbers")
    reference = MNLogit(step.y, step.x).fit(disp=0)
    assert np.linalg.matrix_rank(reference.cov_params()) == reference.params.size == 12


def test_the_ordinal_models_cumulative_chances():
    step = Quoted(5, 3, r"P(y \le j \mid x) = \sigma(t_j - w^\top x)")
    model = step.outcome(algorithm="ordinal").model
    scores = step.points @ model.classifier.weights.ravel()
    expected = expit(model.classifier.rule.thresholds - scores[:, None])
    assert model.predict(step.points).per_class.cumsum(1)[:, :-1] == approx(expected, abs=1e-9)


def test_the_ordinal_model_also_wins_on_other_small_samples():
    step, leads = Quoted(5, 4, "A true assumption needs less data"), []
    for seed in range(3, 11):
        data = generate(replace(lesson(5).materials["grades"].recipe, seed=seed))
        both = (step.outcome(data, algorithm=a, test_share=0.9) for a in ("ordinal", "logistic"))
        ordinal, multinomial = ((o.predicted == data.labels)[o.is_test].mean() for o in both)
        leads.append(ordinal - multinomial)
    assert np.mean(leads) > 0.02


def test_the_product_separates_xor():
    step = Quoted(15, 2, "The product is positive for A, and negative for B")
    assert ((step.points.prod(1) < 0) == step.y).all()
