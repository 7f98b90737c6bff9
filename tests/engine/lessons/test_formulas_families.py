"""The formulas and numbers of the lessons on flexible models and judging that no claim can back."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from scipy.stats import multivariate_normal, norm
from sklearn.metrics import confusion_matrix
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.tree import DecisionTreeClassifier

from engine.pipeline.evaluation import cross_validate
from tests.engine.lessons.test_formulas_logistic import Quoted

approx = pytest.approx


def classes(step):
    return [step.points[step.y == label] for label in np.unique(step.y)]


def test_the_posterior_is_prior_times_height_over_their_sum():
    step = Quoted(12, 1, r"\frac{\pi_c\, p(x \mid c)}{\sum_k \pi_k\, p(x \mid k)}", "equally high")
    x = np.array([0, -1, 2.0])
    heights = np.array([norm.pdf(x, own.mean(), own.std()) for own in classes(step)]).T
    assert heights[0, 0] == approx(heights[0, 1], rel=1e-3)
    products = heights * [12 / 16, 4 / 16]
    assert step.chances(x[:, None]) == approx(products / products.sum(1)[:, None], abs=1e-6)


def test_the_score_of_qda_is_the_log_of_prior_times_height():
    formula = r"\ln |\Sigma_c| - \frac{1}{2} (x - \mu_c)^\top {\Sigma_c}^{-1} (x - \mu_c)"
    step, x, scores = Quoted(12, 3, r"\ln \pi_c - \frac{1}{2} " + formula), np.array([-1, 1]), []
    for own in classes(step):
        mean, covariance = own.mean(0), np.cov(own.T)
        distance = (x - mean) @ np.linalg.inv(covariance) @ (x - mean)
        scores.append(-np.log(np.linalg.det(covariance)) / 2 - distance / 2)
        assert scores[-1] - np.log(2 * np.pi) == approx(
            multivariate_normal.logpdf(x, mean, covariance)
        )
    assert step.chances([x], algorithm="qda")[0] == approx(softmax(scores), abs=0.005)


def test_naive_bayes_multiplies_the_heights():
    step, x = Quoted(12, 4, r"p(x_1 \mid c)\; p(x_2 \mid c)"), [0.5, 1]
    heights = np.array([norm.pdf(x, own.mean(0), own.std(0)).prod() for own in classes(step)])
    assert step.chances([x], algorithm="naive-bayes")[0] == approx(heights / heights.sum())


def test_the_numbers_in_a_covariance():
    Quoted(12, 7, "n (n + 1) / 2", r"20 \cdot 21 / 2 = 210")
    assert [len(np.triu_indices(n)[0]) for n in (2, 20)] == [3, 210]


def test_lda_wins_on_average_with_five_points_per_class():
    step = Quoted(12, 6, "LDA wins on average", "five points per class")
    assert np.bincount(step.y[~step.outcome().is_test]).tolist() == [5, 5, 5]

    def accuracy(algorithm, seed):
        outcome = step.outcome(algorithm=algorithm, seed=seed)
        return (outcome.model.predict(step.points).labels == step.y)[outcome.is_test].mean()

    means = [
        np.mean([accuracy(a, seed) for seed in range(20)]) for a in ("lda", "naive-bayes", "qda")
    ]
    assert means == sorted(means, reverse=True)


def test_the_stray_point_has_the_quoted_score():
    step = Quoted(13, 3, "f(x) = -0.5", "answer = 1.5")
    score = step.outcome().model.classifier.values(np.array([[-0.4], [-0.3]]))
    assert score.item() == approx(-0.5, abs=1e-4)


def test_an_svm_minimises_the_quoted_sum():
    step = Quoted(13, 4, r"\frac{1}{2} \|w\|^2 + C \sum \text{hinge loss}", r"2 / \|w\|")

    def total(theta):
        losses = np.maximum(0, 1 - (2.0 * step.y - 1) * (step.x @ theta))
        return theta[1:] @ theta[1:] / 2 + 0.1 * losses.sum()

    best = minimize(total, [0, 1, 1], method="SLSQP", tol=1e-9)
    machine = step.outcome(cost=0.1).model.classifier
    assert total(np.r_[machine.bias, machine.normals[0]]) == approx(best.fun, rel=1e-3)


def test_the_score_is_a_sum_of_kernels():
    Quoted(13, 5, r"\sum_i \alpha_i \, y_i \, K(x, s_i) + b")
    step = Quoted(13, 6, r"e^{-\gamma \|x - s\|^2}")
    machine = step.outcome().model.classifier
    sums = rbf_kernel(step.points, machine.vectors.T, gamma=0.3) @ machine.weights[0] + machine.bias
    assert machine.values(step.points.T)[0] == approx(sums)


def test_the_impurity_before_and_after_the_first_split():
    step = Quoted(14, 1, r"1 - \sum_c p_c^2", "from $0.5$ to $0.2$")
    tree = DecisionTreeClassifier(max_depth=1).fit(step.points, step.y).tree_
    after = np.average(tree.impurity[1:], weights=tree.n_node_samples[1:])
    assert (tree.impurity[0], after, tree.threshold[0]) == approx((0.5, 0.2, 1))


def test_the_share_that_a_bootstrap_sample_misses():
    Quoted(14, 5, r"(1 - 1/n)^n \\approx 0.37")
    samples = np.random.default_rng(0).integers(160, size=(500, 160))
    missed = np.mean([1 - len(set(sample)) / 160 for sample in samples])
    assert round(missed, 2) == round((1 - 1 / 160) ** 160, 2) == 0.37


def test_the_mistakes_in_each_fold():
    step = Quoted(16, 1, "2, 5, 3, 3 and 2 mistakes")
    accuracies = np.array(cross_validate(step.outcome().fit).fold_accuracies)
    assert 20 * (1 - accuracies) == approx([2, 5, 3, 3, 2])


def test_the_total_costs_at_both_thresholds():
    step = Quoted(17, 6, r"3 + 4 \\cdot 13 = 55", r"15 + 4 \\cdot 5 = 35", "$p = 0.2$")
    for threshold, mistakes, total in ((0.5, (3, 13), 55), (0.2, (15, 5), 35)):
        matrix = confusion_matrix(step.y, step.chances(step.points)[:, 1] > threshold)
        assert (matrix[0, 1], matrix[1, 0]) == mistakes
        assert (matrix * [[0, 1], [4, 0]]).sum() == total
