"""Standard errors, against statsmodels."""

import json
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.miscmodels.ordinal_model import OrderedModel

from engine.cli.inputs import Input
from engine.cli.readable import readable
from engine.cli.report import build_report
from engine.core.errors import InputError
from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.files.models import export_model
from engine.files.models.json_file import load_model
from engine.files.samples import load_sample
from engine.pipeline.training import train
from engine.settings.settings import Settings

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(300, 2)) * [1, 40] + [2, 100]
LATENT = X @ [1, 0.02] + RANDOM.logistic(size=300)
TWO, THREE = (LATENT > 4).astype(int), np.digitize(LATENT, [3, 5])


def fitted(points, labels, **settings):
    names = list("abcde")[: points.shape[1]]
    data = make_dataset(points, labels, styled(list("PQR")[: labels.max() + 1]), names, "y")
    return train(replace(data, order_known=True), Settings(**{"l2": 0, **settings}))


def report(*arguments, **settings):
    fit = fitted(*arguments, **settings)
    keys, found, notices = build_report(fit, Input(fit.data, fit.chosen), None, False)
    return json.loads(json.dumps(keys, allow_nan=False)) | {"text": readable(keys, found, notices)}


def column(found, name):
    return [row[name] for row in found["coefficient_table"]]


def logit(points, labels):
    return sm.Logit(labels, sm.add_constant(points)).fit(disp=0)


@pytest.mark.parametrize(
    "settings", [{"scale": "standard"}, {"scale": "common"}, {"scale": "none"}, {"solver": "cg"}]
)
def test_binomial(settings):
    found, reference = report(X, TWO, **settings), logit(X, TWO)
    low, high = reference.conf_int().T
    expected = {"se": reference.bse, "z": reference.tvalues, "low": low, "high": high}
    for name, values in (expected | {"odds_ratio": np.exp(reference.params)}).items():
        assert column(found, name) == pytest.approx(values, rel=1e-4)
    assert column(found, "p") == pytest.approx(reference.pvalues, rel=1e-2)
    assert found["intercept_se"] + found["coef_se"][0] == column(found, "se")
    assert [found["deviance"], found["aic"]] == pytest.approx([-2 * reference.llf, reference.aic])
    assert "Std. error" in found["text"]


@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize("shift", [0, 1e9])
def test_polynomial_terms_far_from_zero(scale, shift):
    a = X[:, :1]
    to_own = np.array([[1, -shift, shift**2], [0, 1, -2 * shift], [0, 0, 1]])
    covariance = to_own @ logit(np.hstack([a, a * a]), TWO).cov_params() @ to_own.T
    found = report(a + shift, TWO, degree=2, scale=scale)
    assert column(found, "se") == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)


def test_multinomial():
    found, reference = report(X, THREE), sm.MNLogit(THREE, sm.add_constant(X)).fit(disp=0)
    assert column(found, "se") == pytest.approx(reference.bse.T.ravel(), rel=1e-6)
    assert found["aic"] == pytest.approx(reference.aic)


@pytest.mark.parametrize("strategy", ["ovr", "ovo"])
def test_each_binary_model(strategy):
    for model in report(X, THREE, strategy=strategy)["binary_models"]:
        yes = np.equal(THREE, "PQR".index(model["positive"]))
        rows = yes | (
            np.equal(THREE, "PQR".index(model["negative"])) if model["negative"] else True
        )
        reference = logit(X[rows], yes[rows])
        assert [model["intercept_se"], *model["coef_se"]] == pytest.approx(reference.bse, rel=1e-6)
        assert model["aic"] == pytest.approx(reference.aic)


def test_ordinal():
    found = report(X, THREE, algorithm="ordinal")
    reference = OrderedModel(THREE, X, distr="logit").fit(method="newton", disp=0)
    # Its parameters are the first threshold and the logarithm of the gap.
    slopes = np.eye(4)
    slopes[3, 2:] = 1, np.exp(reference.params[3])
    expected = np.sqrt((slopes @ reference.cov_params() @ slopes.T).diagonal())
    assert found["coef_se"][0] + found["thresholds_se"] == pytest.approx(expected, rel=1e-3)
    assert found["aic"] == pytest.approx(reference.aic)


@pytest.mark.parametrize("shift", [0, 1e9])
def test_collinear_terms_are_named_and_the_others_keep_their_errors(shift):
    found, reference = report(np.c_[X, 3 * X[:, 1]] + [shift, 0, 0], TWO), logit(X, TWO)
    assert column(found, "cause") == [None, None, "collinear", "collinear"]
    assert found["coef_se"] == [[pytest.approx(reference.bse[1], rel=1e-5), None, None]]
    assert found["aic"] == pytest.approx(reference.aic)
    assert any('Collinear: "b", "c"' in notice for notice in found["notices"])


@pytest.mark.parametrize("count", [1, 30])
@pytest.mark.parametrize(("algorithm", "labels"), [("logistic", TWO), ("ordinal", THREE)])
def test_a_separated_term_is_named(count, algorithm, labels):
    sure = np.isin(np.arange(300), np.flatnonzero(labels == labels.max())[:count])
    found = report(np.c_[X, sure], labels, algorithm=algorithm, scale="standard")
    rest = report(X[~sure], labels[~sure], algorithm=algorithm)
    assert found["coef_se"] == [[*map(pytest.approx, rest["coef_se"][0]), None]]
    assert [row["term"] for row in found["coefficient_table"] if row["cause"]] == ["c"]
    assert any('Separated: "c"' in notice for notice in found["notices"])


def test_wholly_separated_classes_have_no_errors():
    assert set(column(report(X, (X[:, 0] > 2).astype(int)), "cause")) == {"separated"}
    iris = load_sample("iris")
    assert set(column(report(iris.points, iris.labels), "cause")) == {"separated"}


def test_a_wild_value_is_not_separation():
    found = report(np.r_[X, [[1e7, 100]]], np.r_[TWO, 1], scale="standard")
    assert column(found, "se") == pytest.approx(logit(X, TWO).bse, rel=1e-4)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"l2": 0.01}, "need --l2 0"),
        ({"iterations": 2}, "stopped short"),
        ({"solver": "batch", "step": 1e4}, "stopped short"),
        ({"reduce": True}, "Fisher's plane was chosen"),
    ],
)
def test_errors_that_would_be_false_are_left_out(settings, reason):
    found = report(np.c_[X, X[::-1]], TWO, **settings)
    assert "coef_se" not in found
    assert set(column(found, "se")) == {None}
    assert reason in found["text"]


def test_a_model_file_carries_the_errors(tmp_path):
    model, path = fitted(np.c_[X, X[:, 0]], THREE).model_with_errors, tmp_path / "model.json"
    export_model(model, path)
    assert load_model(path).errors == model.errors != ()
    content = json.loads(path.read_text())
    content["errors"][0]["coef"][1].pop()
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match="an entry for each coefficient"):
        load_model(path)
