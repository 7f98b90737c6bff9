"""The smooth line against the true distance from the boundary."""

import numpy as np
import pytest

from gui.plot.boundaries import boundary_ink

ROWS, COLUMNS = np.indices((151, 203)) - 75.3
INNER = np.s_[25:-25, 25:-25]


def cover_of(labels, thickness):
    cover = np.zeros(labels.shape)
    places, depth = boundary_ink(labels.astype(np.uint8), thickness)
    cover.ravel()[places] = depth / 255
    return cover


def mean_error(distance, thickness):
    cover, true = (
        cover_of(distance > 0, thickness),
        (thickness / 2 + 0.5 - abs(distance)).clip(0, 1),
    )
    assert not cover[abs(distance) > thickness / 2 + 1.3].any()
    return abs(cover - true)[INNER][true[INNER] > 0].mean()


@pytest.mark.parametrize("thickness", [1.7, 3.4])
@pytest.mark.parametrize("degrees", [4, 17, 33, 44, 62, 85, 96, 130, 171])
def test_a_sloping_line_is_placed_within_its_pixels(degrees, thickness):
    angle = np.radians(degrees)
    # Near a diagonal the pixels say least: they are the same for lines 0.7 of a pixel apart.
    allowed = 0.14 if degrees == 44 else 0.1
    assert mean_error(ROWS * np.cos(angle) + COLUMNS * np.sin(angle), thickness) < allowed


def test_a_circle_is_round():
    assert mean_error(np.hypot(ROWS, COLUMNS) - 43.4, 1.7) < 0.11


def test_a_box_keeps_straight_sides_and_a_single_pixel_gets_no_line():
    labels = (abs(ROWS) < 20) & (abs(COLUMNS) < 30)
    labels[10, 190] = True
    cover = cover_of(labels, 2)
    assert (cover[55:57, 46:106] == 1).all()
    assert not cover[54, :180].any()
    assert not cover[:20].any()


@pytest.mark.parametrize("shape", [(1, 1), (2, 9), (9, 2), (7, 7), (40, 3)])
def test_noise_in_any_shape_stays_inside_the_picture(shape):
    labels = np.random.default_rng(0).integers(3, size=shape, dtype=np.uint8)
    for thickness in (1.7, 5.4):
        places, _ = boundary_ink(labels, thickness)
        assert ((places >= 0) & (places < labels.size)).all()
