"""QDA against scipy's densities, and on classes without a covariance of full rank."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import multivariate_normal

from engine.core.errors import InputError
from engine.pipeline.training import train
from engine.settings.settings import Settings
from tests.engine.clouds import SCALES, cloud, dataset, kinds, probes

QDA = Settings(algorithm="qda")


def log_joint(points, at, shrink_to=None):
    covariance = np.cov(points.T) if len(points) > 1 else 0
    if shrink_to is not None:
        covariance = 0.9 * covariance + 0.1 * np.diag(shrink_to)
    return np.log(len(points)) + multivariate_normal(points.mean(0), covariance).logpdf(at)


@pytest.mark.parametrize("scale", SCALES)
def test_probabilities_follow_bayes_rule(scale):
    data = cloud(features=4)
    fit, at = train(data, QDA.changed({"scale": scale})), probes(data)
    want = softmax([log_joint(data.points[data.labels == c], at) for c in range(3)], 0)
    assert_allclose(fit.model.predict(at).per_class, want.T, atol=1e-10)
    assert kinds(fit) == []


def test_the_report_gives_each_covariance_in_the_datas_units():
    data = cloud(features=3)
    data = dataset(data.points * [1, 1e3, 1e-3] + 50, data.labels)
    fit = train(data, QDA.changed({"scale": "standard"}))
    found = QDA.family.find("report.findings")(fit).keys
    for label in range(3):
        own, deviations = data.points[data.labels == label], found["deviations"][label]
        assert_allclose(found["means"][label], own.mean(0))
        assert_allclose(
            np.outer(deviations, deviations) * found["correlations"][label], np.cov(own.T)
        )


@pytest.mark.parametrize("few", [[[4, 4]], [[4, 4], [5, 6]], [[4, 4], [5, 4], [7, 4]]])
def test_only_a_singular_class_is_shrunk_and_named(few):
    many, few = cloud().points, np.array(few, float)
    data = dataset(np.vstack([many, few]), [0] * len(many) + [1] * len(few))
    fit, at = train(data, QDA), probes(data)
    want = softmax([log_joint(many, at), log_joint(few, at, data.points.var(0))], 0)
    assert_allclose(fit.model.predict(at).per_class, want.T, atol=1e-10)
    assert kinds(fit) == ["singular"]
    assert f'of "{data.class_names[1]}" is' in fit.notices[0].text


def test_covariances_too_large_to_hold_are_refused():
    with pytest.raises(InputError, match="Lower the degree"):
        train(cloud(60, 20, 43), QDA.changed({"degree": 2}))
