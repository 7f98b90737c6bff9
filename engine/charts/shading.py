"""What a figure says about its shading and hatching. On screen, the status bar does that."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.charts.chart import Chart, ColourScale, Key, Scene, Shade
from engine.charts.look import HATCHES, REGION_OPACITY, veil
from engine.charts.scene import hatch_keys
from engine.model.model import Model
from engine.model.rules import Ambiguity

_STEPS = 10
_MOST_STRIPES = 4
_MEANINGS = {
    HATCHES[Ambiguity.UNCLAIMED]: "no model says yes",
    HATCHES[Ambiguity.CONTESTED]: "several say yes",
    HATCHES[Ambiguity.TIED]: "equal votes",
}


def with_shading_keys(charts: Sequence[Chart]) -> list[Chart]:
    """Panels whose classes differ get a key that names none, so that they can share it."""
    scenes = {chart: scene for chart in charts if (scene := _scene_of(chart))}
    names_classes = len({s.model.trained_classes for s in scenes.values() if s.model}) == 1
    keyed = [_keyed(c, scenes[c], names_classes) if c in scenes else c for c in charts]
    return _pooled(keyed) if all(chart.layers_for for chart in charts) else keyed


def _pooled(charts: Sequence[Chart]) -> list[Chart]:
    """Plots that are to fill the page share their keys, and scales that differ only in name."""
    keys = tuple(dict.fromkeys(key for chart in charts for key in chart.keys))
    scales = [c.colour_scale for c in charts if c.colour_scale and c.colour_scale.stripes]
    if len({scale.stripes for scale in scales}) == 1:
        label = ", or ".join(dict.fromkeys(scale.label for scale in scales))
        label += ", if the model has one" * (len(scales) < len(charts))
        charts = [replace(c, colour_scale=replace(scales[0], label=label)) for c in charts]
    return [replace(chart, keys=keys) for chart in charts]


def _scene_of(chart: Chart) -> Scene | None:
    return next((each for each in chart.layers if isinstance(each, Scene) and each.model), None)


def _keyed(chart: Chart, scene: Scene, names_classes: bool) -> Chart:
    keys = [key for key in chart.keys if key.symbol not in _MEANINGS]
    keys += [
        Key(f"{key.label}: {_MEANINGS[key.symbol]}", key.colour, key.symbol)
        for key in hatch_keys(scene)
    ]
    if scene.model and scene.display.regions and scene.display.shading:
        chart = replace(chart, colour_scale=shading_scale(scene.model, names_classes))
    return replace(chart, keys=tuple(keys))


def shading_scale(model: Model, names_classes: bool = True) -> ColourScale:
    if not model.has_probabilities:
        return ColourScale("No shading: the model gives scores, not probabilities.")
    classes, lowest = model.trained_classes, 1 / len(model.present)
    # A strategy makes probabilities of its own from those of the binary models.
    name = "probability" if model.classifier.strategy else model.classifier.probability_name
    is_two_sided = len(classes) == 2 and (names_classes or model.threshold is not None)

    def shades(first: float, last: float, colour: str) -> tuple[Shade, ...]:
        edges = np.linspace(first, last, _STEPS + 1)
        places = (edges[1:] + edges[:-1]) / 2
        both = np.array([1 - places, places])
        confidence = model.shading(both).max(0) if is_two_sided else lowest + (1 - lowest) * places
        opacities = REGION_OPACITY * (1 - veil(confidence, len(classes)))
        steps = zip(pairwise(edges), opacities, strict=True)
        return tuple(Shade(start, end, colour, opacity) for (start, end), opacity in steps)

    if is_two_sided:
        level = 0.5 if model.threshold is None else model.threshold
        stripe = shades(0, level, classes[0].colour) + shades(level, 1, classes[1].colour)
        ticks = (level, f"{level:.12g}"), (0.0, "0"), (1.0, "1")
        return ColourScale(f"{name} of {classes[1].name}", (stripe,), ticks)
    has_stripes = names_classes and len(classes) <= _MOST_STRIPES
    colours = [style.colour for style in classes] if has_stripes else ["ink"]
    return ColourScale(
        f"{name} of the predicted class",
        tuple(shades(0, 1, colour) for colour in colours),
        ((0.0, f"1/{len(classes)}"), (1.0, "1")),
    )
