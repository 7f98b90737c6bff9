"""The regions' shading and hatching against the model's own answers."""

import numpy as np
import pytest

from engine.charts.chart import Display
from engine.charts.look import DEEPEST_VEIL, LIGHT, REGION_OPACITY
from engine.data.generators import Recipe, generate
from engine.features.plane import Bounds
from engine.pipeline.outcome import compute_outcome
from engine.regions.compute import compute_regions
from engine.regions.viewport import Viewport
from engine.settings.settings import Settings
from gui.plot.fill import fill_regions

VIEW = Viewport(Bounds(-3, 3, -2, 2), 403, 301)


def drawn(classes, display, **settings):
    outcome = compute_outcome(generate(Recipe("blobs", 300, 0.9, classes)), Settings(**settings))
    regions = compute_regions(outcome.model, outcome.plane, VIEW)
    image = fill_regions(regions, outcome.model, display, LIGHT, 1.0)
    packed = np.frombuffer(image.constBits(), np.uint32).astype(int)
    u, v = np.meshgrid(VIEW.x(np.arange(VIEW.width)), VIEW.y(np.arange(VIEW.height)))
    answer = outcome.model.predict(np.column_stack([u.ravel(), v.ravel()]))
    return packed[:, None] >> [16, 8, 0] & 255, answer, outcome.model


@pytest.mark.parametrize(("classes", "tolerance"), [(2, 3), (3, 3), (7, 4), (30, 8)])
def test_a_pixel_pales_with_the_doubt_about_its_class(classes, tolerance):
    pixels, answer, model = drawn(classes, Display(), l2=1 if classes > 10 else 20)
    colours = np.array([list(bytes.fromhex(style.colour[1:])) for style in model.classes])
    doubt = (1 - answer.per_class.max(1)) / (1 - 1 / classes)
    opacity = REGION_OPACITY * (1 - DEEPEST_VEIL * doubt)
    expected = 255 + (colours[answer.labels] - 255) * opacity[:, None]
    assert np.ptp(doubt) > 0.1
    assert np.abs(pixels - expected).max() <= tolerance


def test_hatching_marks_each_ambiguous_area_and_nothing_else():
    plain, answer, _ = drawn(4, Display(hatching=False), strategy="ovr")
    changed = (drawn(4, Display(), strategy="ovr")[0] != plain).any(1)
    shares = [changed[answer.ambiguity == kind].mean() for kind in range(3)]
    assert shares == pytest.approx([0, 1 / 11, 2 / 11], abs=0.02)
    assert shares[0] == 0
