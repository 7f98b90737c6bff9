"""The canvas as a figure."""

import io

import numpy as np
import pytest
from PIL import Image

from engine.charts.export import FigureOptions, render_png, with_palette
from gui.state.overlays import Annotation


@pytest.fixture
def document(blobs):
    return blobs


def picture(window):
    png = render_png(window.canvas.figure()(), FigureOptions(dpi=80))
    return Image.open(io.BytesIO(png)).convert("RGB")


def test_a_figure_fades_all_but_the_points_in_focus(window, document):
    data, plain = document.data, np.asarray(picture(window))
    window.workspace.overlays.annotate(
        Annotation(data=data, focus=np.flatnonzero(data.labels == 1))
    )
    focused = np.asarray(picture(window))

    def in_full_colour(pixels, label):
        return (pixels == list(bytes.fromhex(data.classes[label].colour[1:]))).all(2).sum()

    assert in_full_colour(focused, 1) >= 0.9 * in_full_colour(plain, 1)
    # The legend keeps its key.
    assert in_full_colour(focused, 0) < 0.2 * in_full_colour(plain, 0)


def test_an_animations_palette_keeps_the_shading_and_the_small_marks(window, document):
    full = picture(window)
    error = np.abs(np.asarray(with_palette(full).convert("RGB"), int) - np.asarray(full)).max(2)
    assert (error == 0).mean() > 0.9
    assert error.max() < 20
