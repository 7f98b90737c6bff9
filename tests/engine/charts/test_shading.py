"""A figure's title and keys, against what is drawn beside them."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import confusion_matrix

from engine.charts.chart import Area, Display
from engine.charts.confusion import matrix_chart
from engine.charts.export import PRESETS, FigureOptions, export_figure, render_png
from engine.charts.look import LIGHT, rgb
from engine.charts.shading import shading_scale, with_shading_keys
from engine.data.generators import Recipe, generate
from engine.data.styles import styled
from engine.pipeline.outcome import chart_of_fit
from engine.pipeline.training import train
from engine.settings.settings import Settings


def chart_for(classes, **settings):
    data = generate(Recipe("blobs", 60, 1.0, classes))
    return chart_of_fit(train(data, Settings().changed(settings)), None)


@pytest.fixture
def words(tmp_path):
    def written(charts, **options):
        export_figure(charts, tmp_path / "figure.svg", FigureOptions(**options))
        return list(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())

    return written


@pytest.mark.parametrize(("classes", "threshold"), [(2, 0.5), (2, 0.2), (3, 0.5)])
def test_the_key_has_the_shade_of_a_place_with_that_probability(classes, threshold):
    model = chart_for(classes, threshold=threshold).layers[0].model
    points = np.random.default_rng(0).normal(size=(200, 2)) * 2
    answer, scale = model.predict(points), shading_scale(model)
    confidence = model.confidence(model.classifier.scores(model.transform(points)))
    for label, shares, sure in zip(answer.labels, answer.per_class, confidence, strict=True):
        place = shares[1] if classes == 2 else (shares[label] - 1 / 3) * 1.5
        stripe = scale.stripes[0 if classes == 2 else label]
        *_, colour, opacity = next(shade for shade in stripe if place <= shade.end)
        doubt = np.array([(1 - sure) / (1 - 1 / classes)])
        drawn = LIGHT.tints(model.classes[label].colour, doubt)[0]
        assert np.abs(255 + (rgb(colour) - 255) * opacity - drawn).max() < 12
    assert classes > 2 or (threshold, str(threshold)) in scale.ticks


@pytest.mark.parametrize(
    ("classes", "settings", "label"),
    [
        (2, {"algorithm": "knn"}, "vote share of B"),
        (3, {"algorithm": "knn", "strategy": "ovr"}, "probability of the predicted class"),
        (3, {"algorithm": "least-squares"}, "No shading"),
    ],
)
def test_the_key_names_what_the_model_gives(classes, settings, label):
    chart = chart_for(classes, **settings)
    assert with_shading_keys([chart])[0].colour_scale.label.startswith(label)
    flat = replace(chart.layers[0], display=Display(shading=False))
    assert with_shading_keys([replace(chart, layers=(flat,))])[0].colour_scale is None


def test_panels_share_one_title_and_one_key(words):
    chart = chart_for(3, strategy="ovr")
    said = ["x<y $a_$", "probability of the predicted class", "unclaimed: no model says yes"]
    assert [*map(words([chart, chart], title=said[0]).count, said)] == [1, 1, 1]
    assert not {*said} & {*words([chart], shading_key=False)}


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_a_long_title_and_the_key_stay_on_the_page(preset):
    options = replace(preset, title="A very long title. " * 30, dpi=500 / preset.width)
    image = np.array(Image.open(io.BytesIO(render_png([chart_for(2)], options))))
    assert (image[[0, -1]] == 255).all()
    assert (image[:, [0, -1]] == 255).all()


def test_the_confusion_matrix_has_one_scale_and_names_every_class(words):
    true, said = np.random.default_rng(0).integers(30, size=(2, 120))
    names = [f"kind {number}" for number in range(30)]
    matrix, shares = (
        confusion_matrix(true, said, labels=range(30), normalize=how) for how in (None, "true")
    )
    chart = matrix_chart(matrix, styled(names))
    cells = [layer for layer in chart.layers if isinstance(layer, Area)]
    assert len({cell.colour for cell in cells}) == 1
    assert np.corrcoef([cell.opacity for cell in cells], shares[shares > 0])[0, 1] == pytest.approx(
        1
    )
    assert {*map(words([chart], width=3.5, height=3).count, names)} == {2}
