"""Turns regions into an image, pixel for pixel. The image is made on the worker."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from engine.charts.chart import Scene
from engine.charts.look import BAND_EDGE_OPACITY, MOST_MARKERS, Look, crowd_diameter
from engine.core.arrays import Ints, blocks
from engine.core.jobs import checkpoint
from engine.features.bands import AxisBands
from engine.regions.compute import Regions
from engine.regions.panning import cropped
from engine.regions.viewport import Viewport
from gui.core import theme
from gui.plot.boundaries import boundary_ink
from gui.plot.fill import fill_regions
from gui.plot.highlight import draw_highlight
from gui.plot.mapping import Mapping
from gui.plot.markers import Marks, draw_marks, radius_in

_BOUNDARY_OPACITY = 0.85
_BOUNDARY_THICKNESS = 1.7
_PATCH_MARGIN, _MOST_PATCHES = 24, 12


def draw_crowd(
    pixels: Ints, viewport: Viewport, marks: Marks, tickets: Ints, ratio: float, look: Look
) -> Marks | None:
    """Very many points, as dots. If few enough are in view to have markers, return those."""
    bounds, (u, v) = viewport.bounds, marks.positions
    rows = np.flatnonzero(bounds.contains(marks.positions))
    if len(rows) <= MOST_MARKERS:
        return marks.only(rows)
    # In ticket order no class lies on top, so the mix of colours shows the mix of classes.
    rows = rows[np.argsort(tickets[rows].astype(np.uint8), kind="stable")]
    height, width = pixels.shape
    diameter = round(ratio * crowd_diameter(len(rows)))
    diameter = min(diameter, height, width)
    down, across = np.indices((diameter, diameter))
    within = np.hypot(down - (diameter - 1) / 2, across - (diameter - 1) / 2) <= diameter / 2
    dot = (down * width + across)[within]
    colours = np.array([QColor(look.colour(c.colour)).rgb() for c in marks.classes], np.uint32)
    for block in blocks(len(rows), len(dot)):
        some = rows[block]
        left = (u[some] - bounds.left) * (width / bounds.width) - (diameter - 1) / 2
        top = (bounds.top - v[some]) * (height / bounds.height) - (diameter - 1) / 2
        corners = top.clip(0, height - diameter).astype(np.intp) * width
        corners += left.clip(0, width - diameter).astype(np.intp)
        dots = (corners[:, None] + dot).ravel()
        pixels.ravel()[dots] = colours[marks.labels[some]].repeat(len(dot))
    return None


@dataclass(frozen=True)
class RenderTarget:
    """What a picture is made for. `ratio` is the screen's pixels per logical pixel."""

    viewport: Viewport
    ratio: float
    look: Look
    magnification: float = 1.0


@dataclass(frozen=True, eq=False)
class Picture:
    """`marks` go on top of the image. If there are too many, they are dots within it instead.

    `patches` are later changes to the image, each with its place in it.
    """

    target: RenderTarget
    image: QImage
    marks: Marks | None
    patches: tuple[tuple[QRectF, QImage], ...] = ()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        """On the GUI thread. One made for other bounds is moved and stretched to its place."""
        painter.drawImage(mapping.rect(self.target.viewport.bounds), self.image)
        for place, patch in self.placed_patches(mapping) if self.patches else ():
            painter.drawImage(place, patch)

    def placed_patches(self, mapping: Mapping) -> list[tuple[QRectF, QImage]]:
        """With their places on the screen."""
        whole = mapping.rect(self.target.viewport.bounds)
        to_screen = QTransform.fromTranslate(whole.left(), whole.top())
        to_screen.scale(whole.width() / self.image.width(), whole.height() / self.image.height())
        return [(to_screen.mapRect(place), patch) for place, patch in self.patches]

    def draw_with_marks(self, painter: QPainter, mapping: Mapping) -> None:
        self.draw(painter, mapping)
        if (marks := self.marks) is not None:
            draw_marks(painter, mapping, marks, radius_in(mapping, len(marks.labels)), theme.look())


def marks_of(scene: Scene) -> Marks:
    data, ringed = scene.data, scene.wrong if scene.display.rings else None
    return Marks(scene.positions, data.labels, data.classes, scene.is_test, ringed)


def paint_picture(scene: Scene, regions: Regions | None, target: RenderTarget) -> Picture:
    """`regions` may be coarser than the target, and are then stretched, without their lines."""
    viewport, look = target.viewport, target.look
    exact = regions is not None and regions.labels.shape == viewport.cells(1)
    if regions is None or scene.model is None:
        image = QImage(viewport.width, viewport.height, QImage.Format.Format_RGB32)
        image.fill(QColor(look.background))
    else:
        hatch_ratio = target.ratio if exact else None
        image = fill_regions(regions, scene.model, scene.display, look, hatch_ratio)
        if not exact:
            image = image.scaled(viewport.width, viewport.height)
    if scene.highlight is not None:
        draw_highlight(image, scene.highlight, viewport.bounds, look, target.ratio)
    checkpoint()
    pixels = np.frombuffer(image.bits(), np.uint32).reshape(viewport.height, viewport.width)
    _draw_band_edges(pixels, scene.plane.bands, target)
    marks: Marks | None = marks_of(scene)
    if marks is not None and len(scene.data) > MOST_MARKERS:
        marks = draw_crowd(pixels, viewport, marks, scene.data.tickets, target.ratio, look)
    if regions is not None and exact and scene.display.boundaries:
        _draw_boundaries(pixels, regions.labels, target)
    return Picture(target, image, marks)


def patched(picture: Picture, drawn: Scene, scene: Scene, regions: Regions) -> Picture | None:
    """The picture of `drawn` brought up to date, if these next regions redid only a small part."""
    view, redone = regions.viewport, regions.painting.redone
    if redone is None or len(picture.patches) >= _MOST_PATCHES:
        return None
    if not (_is_patchable(drawn) and _is_patchable(scene)):
        return None
    if (drawn.display, drawn.data.classes) != (scene.display, scene.data.classes):
        return None
    # Shading and lines reach a little further than the change, and depend on what is around them.
    kept, painted = (view.around(redone, margin) for margin in (_PATCH_MARGIN, 2 * _PATCH_MARGIN))
    area = sum(patch.width() * patch.height() for _, patch in picture.patches)
    if not 0 < kept.width * kept.height < view.width * view.height / 2 - area:
        return None
    part = Regions(painted, cropped(regions.painting, painted))
    image = paint_picture(scene, part, replace(picture.target, viewport=painted)).image
    place = QRect(kept.columns.start, kept.rows.start, kept.width, kept.height)
    patch = image.copy(place.translated(-QPoint(*reversed(painted.corner))))
    place.translate(-QPoint(*reversed(view.corner)))
    return replace(
        picture, marks=marks_of(scene), patches=(*picture.patches, (QRectF(place), patch))
    )


def _is_patchable(scene: Scene) -> bool:
    """Hatching, a highlight and a crowd's dots are laid out over the whole picture."""
    is_plain = scene.highlight is None and len(scene.data) <= MOST_MARKERS
    is_flat = not (scene.plane.is_line or scene.plane.has_bands)
    return bool(is_plain and is_flat and scene.model and not scene.model.classifier.strategy)


def _draw_boundaries(pixels: Ints, labels: Ints, target: RenderTarget) -> None:
    thickness = _BOUNDARY_THICKNESS * target.ratio * target.magnification
    at, cover = boundary_ink(labels, thickness)
    opacity = cover * np.uint32(256 * _BOUNDARY_OPACITY) >> 8
    pixels.ravel()[at] = _inked(pixels.take(at), opacity, target.look)


def _draw_band_edges(pixels: Ints, bands: AxisBands, target: RenderTarget) -> None:
    view, opacity = target.viewport, np.array(256 * BAND_EDGE_OPACITY, np.uint32)
    for along, centres, lines in zip(bands, (view.x, view.y), (pixels.T, pixels), strict=True):
        if along is not None:
            at = np.flatnonzero(np.diff(along.at(centres(np.arange(len(lines))))))
            lines[at] = _inked(lines[at], opacity, target.look)


def _inked(under: Ints, opacity: Ints, look: Look) -> Ints:
    """`opacity` is out of 256."""
    ink = QColor(look.ink).rgb()
    # Red and blue are mixed together in one word, and then green.
    red_blue, green = (
        ((under & mask) * (256 - opacity) + (ink & mask) * opacity) >> 8 & mask
        for mask in (0xFF00FF, 0x00FF00)
    )
    mixed: Ints = red_blue | green | 0xFF000000
    return mixed
