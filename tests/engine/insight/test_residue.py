"""What is only rounding shows as 0, and what really is tiny keeps its digits."""

import re

import numpy as np
import pytest

from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.families.lda.projection import project
from engine.files.models.equation import equation_text
from engine.insight.answers.why import explain
from engine.insight.sheet import as_cell, figure
from engine.insight.solvers.descent import Descent, derivatives
from engine.insight.subproblem import subproblem_of
from engine.model.coefficients import in_own_units, shown_in_own_units
from engine.pipeline.outcome import compute_outcome
from engine.settings.settings import Settings

RESIDUE = re.compile(r"e[-−](1[3-9]|[23]\d)")


def mirrored(unit=1.0, **settings):
    """The classes mirror each other, and each is the same above as below: much is exactly 0."""
    upper = np.array([[0.1, 0.7], [1.3, 0.3], [-0.3, 1.1], [2.1, 0.9], [0.7, 1.9]])
    half = np.vstack([upper, upper[::-1] * (1, -1)])
    points, labels = np.vstack([-half, half]) * unit, np.arange(20) // 10
    data = make_dataset(points, labels, styled(["A", "B"]), ["x", "y"])
    return compute_outcome(data, Settings(**settings))


def test_a_figure_is_judged_beside_its_neighbours():
    assert (figure(5.22e-17, beside=1), figure(5.22e-17, beside=1e-16)) == ("0", "5.22e−17")


@pytest.mark.parametrize(
    "algorithm", ["logistic", "ordinal", "least-squares", "lda", "qda", "naive-bayes", "svm"]
)
@pytest.mark.parametrize("scale", ["common", "none"])
def test_equations_and_arithmetic_show_no_residue(algorithm, scale):
    outcome = mirrored(algorithm=algorithm, scale=scale)
    working = explain(outcome.fit, outcome.plane, (0.1 + 0.2 - 0.3, 0.0)).working
    cells = [as_cell(cell).text for row in working.sheet.rows for cell in row]
    assert not RESIDUE.search(" ".join([equation_text(outcome.model), working.text, *cells]))


@pytest.mark.parametrize("unit", [1e-17, 1, 1e17])
def test_matrices_and_weights_keep_what_is_real_in_any_units(unit):
    outcome = mirrored(unit)
    model, descent = outcome.model, Descent(subproblem_of(outcome))
    found = derivatives(descent, descent.runs(None, False)["newton"].thetas[-1])
    assert np.array_equal(found.theta != 0, [0, 1, 0])
    assert np.array_equal(found.hessian != 0, np.eye(3))
    linear = model.classifier.weights[1:], model.classifier.bias[1:]
    shown, exact = shown_in_own_units(model, *linear), in_own_units(model, *linear)
    assert [*shown.intercepts, *shown.weights[0]] == [0, exact.weights[0, 0], 0]
    within, between = project(subproblem_of(mirrored(unit, algorithm="lda"))).scatters
    assert np.array_equal(within != 0, np.eye(2))
    assert np.array_equal(between != 0, [[1, 0], [0, 0]])
