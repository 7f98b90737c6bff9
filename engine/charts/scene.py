"""The main picture: what the canvas shows, and what `--plot` draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Area, Chart, Display, Key, Layer, Line, Scene
from engine.charts.look import FOCUS_VEIL, HATCHES
from engine.core.arrays import Ints
from engine.core.polygons import box
from engine.features.plane import Bounds
from engine.model.classifier import Ambiguity
from engine.model.strategies import OneVsOne, OneVsRest
from engine.pipeline.outcome import outcome_of
from engine.pipeline.training import Fit
from engine.settings.settings import Settings

_AMBIGUITIES: dict[type, tuple[Ambiguity, ...]] = {
    OneVsRest: (Ambiguity.UNCLAIMED, Ambiguity.CONTESTED),
    OneVsOne: (Ambiguity.TIED,),
}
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
    own_units = plane.is_line or (bool(plane.columns) and not settings.keeps_angles)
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
    if display.hatching and model is not None:
        kinds = _AMBIGUITIES.get(type(model.classifier.strategy), ())
        keys += [Key(kind.name.lower(), "ink", HATCHES[kind]) for kind in kinds]
    return tuple(keys)


def probability_curves(scene: Scene, bounds: Bounds) -> tuple[Line, ...]:
    """With one feature, each class's probability along it."""
    if scene.model is None or not scene.plane.is_line:
        return ()
    x = np.linspace(bounds.left, bounds.right, 600)
    probabilities = scene.model.predict(x[:, None]).probabilities
    return tuple(
        Line(x, probabilities[:, index], scene.model.classes[index].colour, 2.0)
        for index in scene.model.present
    )


def focus_layers(scene: Scene, rows: Ints, bounds: Bounds) -> tuple[Layer, ...]:
    """To go over a scene, so that all but these points fade."""
    is_test, wrong = (None if of is None else of[rows] for of in (scene.is_test, scene.wrong))
    lifted = Scene(scene.plane, scene.data.subset(rows), None, is_test, wrong, scene.display)
    return Area(*box(*bounds), "background", FOCUS_VEIL), lifted


def scene_frame(scene: Scene, bounds: Bounds, equal_axes: bool) -> Chart:
    """The axes, legend and caption that go around a scene."""
    return Chart(
        (),
        x_label=scene.plane.x_label,
        y_label=scene.plane.y_label,
        bounds=bounds,
        equal_axes=equal_axes,
        keys=legend_keys(scene),
        caption=scene.plane.caption,
        shares_y=scene.plane.is_line,
    )


def scene_chart(
    scene: Scene, bounds: Bounds, equal_axes: bool, overlay: Sequence[Layer] = ()
) -> Chart:
    layers = (scene, *probability_curves(scene, bounds), *overlay)
    return replace(scene_frame(scene, bounds, equal_axes), layers=layers)


def chart_of_fit(fit: Fit, view: View | None = None) -> Chart:
    """The picture of a fit, in a saved view or else around all its points."""
    view = view or View()
    scene = outcome_of(fit).with_classes().scene(view.display)
    if view.bounds is not None:
        return scene_chart(scene, view.bounds, view.equal_axes)
    view = view_around(scene, fit.model.settings)
    assert view.bounds is not None
    bounds = view.bounds.widened_to(4 / 3) if view.equal_axes else view.bounds
    return scene_chart(scene, bounds, view.equal_axes)
