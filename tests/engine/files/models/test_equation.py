import re
import string

import numpy as np
import pytest
import ziamath

from engine.core.errors import InputError
from engine.data.dataset import make_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.files.models.equation import equation_latex, equation_lines, equation_text
from engine.files.samples import load_sample
from engine.pipeline.training import train
from engine.settings.settings import Settings

BLOBS = generate(Recipe("blobs", 90, 1.0, 3))


def values(model, **variables):
    """Work out the right side of each line of the text, as a reader would."""
    text = equation_text(model).replace("·", "*").replace("²", "**2").replace("³", "**3")
    sides = [line.split(" = ") for line in text.splitlines()]
    variables |= {left: eval(right, variables) for left, right in sides if left in "uv"}
    return np.transpose([eval(right, variables) for left, right in sides if left not in "uv"])


@pytest.mark.parametrize("origin", [0, 30, 1.7e9, -1e6])
@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("algorithm", ["logistic", "lda", "ordinal"])
def test_the_written_numbers_give_the_model_s_probabilities(algorithm, degree, origin):
    data = make_dataset(BLOBS.points + np.array([origin, 0]), BLOBS.labels, BLOBS.classes)
    model = train(data, Settings(algorithm=algorithm, degree=degree, l2=1)).model
    p = model.predict(data.points).per_class
    odds = np.exp(values(model, x=data.points[:, 0], y=data.points[:, 1]))
    if algorithm == "ordinal":
        np.testing.assert_allclose(odds / (1 + odds), p.cumsum(1)[:, :-1], atol=1e-3)
    else:
        np.testing.assert_allclose(odds / (1 + odds.sum(1, keepdims=True)), p[:, 1:], atol=1e-3)


@pytest.mark.parametrize(("unit", "size"), [(1e98, "small"), (1e53, "small"), (1e-98, "large")])
def test_coefficients_out_of_range_are_refused(unit, size):
    data = make_dataset(BLOBS.points * unit, BLOBS.labels, BLOBS.classes)
    with pytest.raises(InputError, match=f"too {size} to write down"):
        equation_text(train(data, Settings(degree=6)).model)
    assert equation_text(train(data, Settings(degree=3)).model)


def test_pairs_on_a_plane_name_their_classes_and_define_the_plane():
    iris = load_sample("iris")
    data = make_dataset(iris.points, iris.labels, styled("ABC"), "abcd")
    model = train(data, Settings(strategy="ovo", degree=2, reduce=True)).model
    scores = model.classifier.scores(model.transform(data.points)).log_odds.T
    written = values(model, **dict(zip("abcd", data.points.T, strict=True)))
    np.testing.assert_allclose(written, scores, atol=0.02)
    assert re.findall(r"P\((.)\) / P\((.)\)", equation_text(model))[-1] == ("C", "B")


@pytest.mark.parametrize(
    "settings", [{}, {"algorithm": "ordinal"}, {"algorithm": "knn", "strategy": "ovo"}]
)
def test_any_name_is_typeset_as_text(settings):
    names = [string.punctuation[:16], string.punctuation[16:], "\\frac{1}\n\0类"]
    data = make_dataset(BLOBS.points, BLOBS.labels, styled(names), ["x<y & z", "$a_$"], "%}")
    model = train(data, Settings(**settings)).model
    for line in equation_lines(model):
        assert ziamath.Latex(line).getsize()[0] > 0
    assert r"\frac{1}" not in equation_latex(model)


def test_the_lines_for_the_screen_are_few_and_short():
    model = train(
        generate(Recipe("blobs", classes=8)), Settings(algorithm="lda", strategy="ovo", degree=5)
    ).model
    lines = equation_lines(model)
    assert (len(lines), lines[-1]) == (11, r"\ldots")
    assert max(map(len, lines)) < 400
    assert equation_latex(model).count(r"\log") == 28
