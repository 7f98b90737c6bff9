"""The main picture: what the canvas shows, and what `--plot` draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Area, Chart, Display, Guide, Key, Layer, Line, Scene
from engine.charts.look import FOCUS_VEIL, HATCHES
from engine.core.arrays import Ints
from engine.core.polygons import box
from engine.features.plane import Bounds
from engine.settings.settings import Settings

_DEVIATIONS_SHOWN = 2.5
_SLIVER = 20


@dataclass(frozen=True)
class View:
    """How the user looks at the plane. Without `bounds`, it is yet to be fitted to the data."""

    bounds: Bounds | None = None
    equal_axes: bool = True
    display: Display = Display()


def view_around(scene: Scene, settings: Settings) -> View:
    """A view of all the points or, without any, of where the model's points were.

    Distances look true, unless the axes are in units of their own or the picture would be a sliver.
    """
    plane, positions = scene.plane, scene.positions
    if len(scene.data) == 0 and scene.model is not None:
        summary = scene.model.summary
        reach = np.diag(summary.deviation * _DEVIATIONS_SHOWN)
        positions = plane.positions(summary.mean + np.vstack([reach, -reach]))
    bounds = plane.bounds_around(positions)
    is_sliver = max(bounds.width, bounds.height) > _SLIVER * min(bounds.width, bounds.height)
    has_no_angles = plane.is_line or plane.has_bands
    own_units = has_no_angles or (bool(plane.columns) and not settings.keeps_angles)
    return View(bounds, not (own_units or (is_sliver and len(scene.data) >= 10)), scene.display)


def legend_keys(scene: Scene) -> tuple[Key, ...]:
    data, model, display = scene.data, scene.model, scene.display
    if not display.legend:
        return ()
    shown = np.flatnonzero(data.counts) if model is None else model.present
    classes = data.classes if model is None else model.classes
    keys = [Key(classes[i].name, classes[i].colour, classes[i].marker) for i in shown]
    if scene.is_test is not None and scene.is_test.any():
        keys.append(Key("test point", "faint", "circle", hollow=True))
    if display.rings and scene.wrong is not None and scene.wrong.any():
        keys.append(Key("misclassified", "ink", "ring"))
    if model is not None and display.shows_model and (model.threshold or scene.threshold_height):
        rule = f"threshold {model.settings.threshold:.12g}"
        keys.append(Key(rule, *(("accent", "dashed") if scene.plane.is_line else ("ink", "line"))))
    keys += hatch_keys(scene)
    if scene.has_marks and model is not None and (own := model.settings.family.find("marks.keys")):
        keys += own(scene)
    if scene.highlight is not None:
        keys.append(Key(scene.highlight.label, scene.highlight.colour, "area"))
    return tuple(keys)


def hatch_keys(scene: Scene) -> list[Key]:
    strategy = scene.model.classifier.strategy if scene.model and scene.display.hatching else None
    kinds = strategy.ambiguities if strategy else ()
    return [Key(kind.name.lower(), "ink", HATCHES[kind]) for kind in kinds]


def model_layers(scene: Scene, bounds: Bounds) -> tuple[Layer, ...]:
    """The family's own marks and, with one feature, each class's probability or score along it."""
    if (model := scene.model) is None or not scene.display.shows_model:
        return ()
    marks = scene.has_marks and model.settings.family.find("marks.layers")
    layers: list[Layer] = list(marks(scene, bounds)) if marks else []
    if scene.plane.is_line:
        x = np.linspace(bounds.left, bounds.right, 600)
        curves = model.predict(scene.plane.points(x, x)).per_class
        colours = {i: model.classes[i].colour for i in model.present}
        if model.takes_threshold:
            # The first curve is this one upside down. In a class's colour it would pass for points.
            colours = {model.present[1]: "ink"}
        layers += [Line(x, curves[:, i], colour, 2.0) for i, colour in colours.items()]
    if scene.threshold_height is not None:
        layers.append(Guide("y", scene.threshold_height, "accent"))
    return tuple(layers)


def focus_layers(scene: Scene, rows: Ints, bounds: Bounds) -> tuple[Layer, ...]:
    """To go over a scene, so that all but these points fade."""
    is_test, wrong = (None if of is None else of[rows] for of in (scene.is_test, scene.wrong))
    lifted = Scene(scene.plane, scene.data.subset(rows), None, is_test, wrong, scene.display)
    return Area(*box(*bounds), "background", FOCUS_VEIL), lifted


def scene_frame(scene: Scene, bounds: Bounds, equal_axes: bool) -> Chart:
    """The axes, legend and caption that go around a scene."""
    model, y_label = scene.model, scene.plane.y_label
    if model is not None and scene.plane.is_line and model.takes_threshold:
        y_label = f"probability of {model.trained_classes[1].name}"
    elif model is not None and scene.plane.is_line and not model.has_probabilities:
        y_label = "score"
    return Chart(
        (),
        x_label=scene.plane.x_label,
        y_label=y_label,
        bounds=bounds,
        equal_axes=equal_axes and not scene.plane.has_bands,
        keys=legend_keys(scene),
        caption=scene.plane.caption,
        shares_y=scene.plane.is_line,
        bands=scene.plane.bands,
    )


def scene_chart(
    scene: Scene, bounds: Bounds, equal_axes: bool, overlay: Sequence[Layer] = ()
) -> Chart:
    layers = (scene, *model_layers(scene, bounds), *overlay)
    return replace(scene_frame(scene, bounds, equal_axes), layers=layers)
