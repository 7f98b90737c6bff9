"""The formulas of lessons 6 to 11 that no claim can back, against independent references."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import f_oneway, multivariate_normal
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from engine.features.fisher import analyse
from engine.lessons.catalogue import built_in_lessons
from engine.lessons.loading import Venue, load_lesson
from engine.model.rules import Ambiguity
from engine.pipeline.outcome import compute_outcome

GRID = np.mgrid[-5:5:40j, -5:5:40j].reshape(2, -1).T


@cache
def lesson(number):
    path = list(built_in_lessons())[number - 1]
    venue = Venue(("point", "select", "probe"), lambda latex: None)
    return load_lesson(path, venue), " ".join(path.read_text(encoding="utf-8").split())


def quoting(number, step, *quotes):
    """The step's states, once its lesson is known to say these things."""
    loaded, source = lesson(number)
    assert not [quote for quote in quotes if quote not in source]
    return loaded.steps[step - 1].baseline


def examples(state):
    return state.data.points, state.data.labels


def fisher_of(x, y):
    return analyse(x.T, y, len(np.unique(y)))


def predicted(state, points=GRID):
    return compute_outcome(state.data, state.settings).fit.model.predict(points)


def within_scatter(x, y):
    return sum(np.cov(x[y == c].T) * ((y == c).sum() - 1) for c in np.unique(y))


def test_the_scatters_of_two_classes_give_fishers_axis_and_add_up_to_pcas():
    quotes = (
        r"S_B = \frac{N_1 N_2}{N_1 + N_2} (\mu_2 - \mu_1)(\mu_2 - \mu_1)^\top",
        r"w \propto {S_W}^{-1} (\mu_2 - \mu_1)",
        "It equals $S_W + S_B$",
    )
    x, y = examples(quoting(6, 5, *quotes).setup)
    fisher, counts, gap = fisher_of(x, y), np.bincount(y), x[y == 1].mean(0) - x[y == 0].mean(0)
    assert fisher.between == pytest.approx(counts.prod() / counts.sum() * np.outer(gap, gap))
    assert fisher.within == pytest.approx(within_scatter(x, y))
    ratios = np.linalg.solve(fisher.within, gap) / LinearDiscriminantAnalysis().fit(x, y).coef_[0]
    assert ratios[0] == pytest.approx(ratios[1])
    assert fisher.within + fisher.between == pytest.approx(
        PCA().fit(x).get_covariance() * (len(x) - 1)
    )


def test_fishers_axis_brings_the_means_closer_and_narrows_the_classes_more():
    x, y = examples(quoting(6, 3, "came a little closer", "became much narrower").setup)
    gap, axis = x[y == 1].mean(0) - x[y == 0].mean(0), fisher_of(x, y).directions[0]
    before, after = (each / np.linalg.norm(each) for each in (gap, axis))
    assert 0.85 < abs(gap @ after) / (gap @ before) < 1
    assert all((x[y == c] @ after).std() < 0.6 * (x[y == c] @ before).std() for c in (0, 1))


def test_the_threshold_is_where_the_classes_are_equally_likely_whatever_the_priors():
    step = quoting(6, 5, r"t = \frac{m_1 + m_2}{2} + \frac{\log (\pi_1 / \pi_2)}{m_2 - m_1}")
    x, y = examples(step.setup)
    w = LinearDiscriminantAnalysis().fit(x, y).coef_[0]
    w /= np.sqrt(w @ within_scatter(x, y) @ w / (len(x) - 2))
    m1, m2 = ((x[y == c] @ w).mean() for c in (0, 1))
    for state, priors in ((step.setup, np.bincount(y)), (step.experiment, (1, 1))):
        t = (m1 + m2) / 2 + np.log(priors[0] / priors[1]) / (m2 - m1)
        along_the_boundary = t * w / (w @ w) + np.outer([-3, 3], [w[1], -w[0]])
        assert predicted(state, along_the_boundary).per_class == pytest.approx(0.5, abs=1e-6)


def test_the_criterion_of_several_directions_is_the_product_of_the_eigenvalues():
    quotes = r"\frac{|A^\top S_B A|}{|A^\top S_W A|}", r"\sum_{c=1}^C N_c\, (\mu_c - \mu)"
    x, y = examples(quoting(7, 2, *quotes, "$J$ is their product").setup)
    offsets = [x[y == c].mean(0) - x.mean(0) for c in range(3)]
    between = sum(n * np.outer(d, d) for n, d in zip(np.bincount(y), offsets, strict=True))
    a, within = LinearDiscriminantAnalysis().fit(x, y).scalings_, within_scatter(x, y)
    eigenvalues = fisher_of(x, y).eigenvalues
    assert np.linalg.solve(within, between) @ a == pytest.approx(a * eigenvalues)
    criterion = np.linalg.det(a.T @ between @ a) / np.linalg.det(a.T @ within @ a)
    assert criterion == pytest.approx(eigenvalues.prod())


def test_proline_is_nearly_all_of_the_wines_first_principal_axis():
    data = quoting(7, 4, "thirteen measurements", "almost only proline").setup.data
    axis = PCA().fit(data.points).components_[0]
    assert len(axis) == 13
    assert abs(axis[data.features.index("proline")]) > 0.99


def test_the_f_ratio_is_fishers_criterion_times_a_constant():
    x, y = examples(quoting(7, 6, "Fisher's $J$ for one feature, times a constant").setup)
    criteria = np.array([fisher_of(column[:, None], y).eigenvalues[0] for column in x.T])
    assert f_oneway(*(x[y == c] for c in range(3))).statistic / criteria == pytest.approx(
        (178 - 3) / 2
    )


def test_gaussians_with_the_pooled_covariance_give_a_sigmoid():
    quotes = r"w = \Sigma^{-1} (\mu_B - \mu_A)", r"\Sigma = \frac{S_W}{N - C}"
    state = quoting(8, 4, r"P(B \mid x) = \sigma(w^\top x + b)", *quotes).setup
    x, y = examples(state)
    pooled, means = within_scatter(x, y) / (len(x) - 2), [x[y == c].mean(0) for c in (0, 1)]
    a, b = (multivariate_normal(mean, pooled).pdf(GRID) for mean in means)
    w = np.linalg.solve(pooled, means[1] - means[0])
    assert expit((GRID - np.mean(means, 0)) @ w) == pytest.approx(b / (a + b))
    assert predicted(state).per_class[:, 1] == pytest.approx(b / (a + b))


def test_the_last_class_gains_every_unclaimed_place_and_loses_every_contested_one():
    step = quoting(9, 5, "It gains unclaimed places, and loses contested ones.")
    usual, is_last = predicted(step.setup), predicted(step.experiment).labels == 2
    assert set(is_last[usual.ambiguity == Ambiguity.UNCLAIMED]) == {True}
    assert set(is_last[usual.ambiguity == Ambiguity.CONTESTED]) == {False}


def test_the_counts_of_pairs_and_of_their_rows():
    quoting(10, 6, r"30 \cdot 29 / 2 = 435", r"$(C - 1)\, m$", "With four or more classes")
    pairs = {classes: list(combinations(range(classes), 2)) for classes in (3, 4, 30)}
    assert [len(each) for each in pairs.values()] == [3, 6, 435]
    sizes = np.arange(1, 31)
    assert sizes[pairs[30]].sum() == 29 * sizes.sum()


def test_the_neighbours_vote_in_standardised_units():
    quotes = r"\frac{\text{neighbours of class } c}{k}", r"\frac{x_j - \text{mean}_j}{s_j}"
    state = quoting(11, 3, r"\sqrt{\sum_j (x_j - x'_j)^2}", *quotes).setup
    x, y = examples(state)
    scaled = StandardScaler().fit(x).transform
    expected = KNeighborsClassifier(5).fit(scaled(x), y).predict_proba(scaled(GRID))
    fit = compute_outcome(state.data, state.settings.changed({"scale": "standard"})).fit
    assert fit.model.predict(GRID).per_class == pytest.approx(expected)
