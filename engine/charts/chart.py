"""A chart as plain data: layers, labels and a legend. All text in it is literal, never markup."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.core.caching import cached_property
from engine.data.dataset import Dataset
from engine.features.bands import AxisBands
from engine.features.plane import Bounds, Plane
from engine.model.model import Model


@dataclass(frozen=True, eq=False)
class Line:
    """A NaN breaks the line. A layer with a `label` gets a legend entry."""

    x: Floats
    y: Floats
    colour: str = "ink"
    width: float = 1.5
    dashed: bool = False
    label: str = ""
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Dots:
    x: Floats
    y: Floats
    colour: str = "ink"
    marker: str = "circle"
    radius: float = 4.0
    hollow: bool = False
    label: str = ""


@dataclass(frozen=True, eq=False)
class Area:
    """A filled polygon, or several with a NaN between them."""

    x: Floats
    y: Floats
    colour: str = "faint"
    opacity: float = 0.35
    label: str = ""


@dataclass(frozen=True)
class Guide:
    """A dashed line right across the chart, at one x or one y."""

    axis: Literal["x", "y"]
    position: float
    colour: str = "faint"
    label: str = ""


@dataclass(frozen=True)
class Text:
    """`anchor` is the spot of the text that sits on (x, y), from (0, 0) top left to (1, 1).

    In a figure, text with a `room` shrinks to that width along x, and has no backing.
    """

    x: float
    y: float
    text: str
    colour: str = "ink"
    anchor: tuple[float, float] = (0.5, 0.5)
    room: float | None = None


@dataclass(frozen=True)
class Display:
    """Which parts of a scene are drawn."""

    regions: bool = True
    boundaries: bool = True
    shading: bool = True
    hatching: bool = True
    rings: bool = True
    legend: bool = True
    marks: bool = True

    @property
    def shows_model(self) -> bool:
        return any(
            (self.regions, self.boundaries, self.shading, self.hatching, self.rings, self.marks)
        )


@dataclass(frozen=True, eq=False)
class Scene:
    """A model's regions on a plane, under the data's points.

    Test points are hollow, and `wrong` points get a ring. Without a model there are just points.
    A `highlight` replaces the regions' tints, and so has the very colour of its key.
    """

    plane: Plane
    data: Dataset
    model: Model | None = None
    is_test: Bools | None = None
    wrong: Bools | None = None
    display: Display = Display()
    highlight: Area | None = None

    @property
    def has_marks(self) -> bool:
        """A family's marks take the plane to be flat, so across bands they would be false."""
        return self.display.marks and not self.plane.has_bands

    @cached_property
    def positions(self) -> Floats:
        return self.plane.positions_of(self.data)

    @property
    def threshold_height(self) -> float | None:
        """Where the threshold crosses the second class's curve, if that is what is drawn."""
        has_curve = self.plane.is_line and self.model is not None and self.model.takes_threshold
        is_drawn = has_curve and self.display.shows_model
        return self.model.settings.threshold if self.model and is_drawn else None


Layer = Line | Dots | Area | Guide | Text | Scene


@dataclass(frozen=True)
class Key:
    """A legend entry. `symbol` is a marker, "ring", "line", "dashed", "area" or a hatch pattern."""

    label: str
    colour: str
    symbol: str
    hollow: bool = False


class Shade(NamedTuple):
    """A stretch of a colour scale, whose places run from 0 to 1."""

    start: float
    end: float
    colour: str
    opacity: float


@dataclass(frozen=True)
class ColourScale:
    """A figure's key to its shades: a bar of `stripes`, with `ticks` as places and their numbers.

    Without stripes there is just the label.
    """

    label: str
    stripes: tuple[tuple[Shade, ...], ...] = ()
    ticks: tuple[tuple[float, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Chart:
    """Without `bounds` the view fits the layers; a chart with a scene must give them.

    With `log_y`, layers and bounds still hold plain values. `keys` are legend entries beyond
    those of labelled layers. With `decades_x`, each x is the base-ten logarithm of the value that
    the axis shows. With `shares_y`, only heights from 0 to 1 are numbered. An axis with `bands`
    shows their names in place of numbers, and `x_ticks` (place, text) do the same across. With
    `layers_for`, which gives the layers for any bounds, the view grows to fill a figure's cell.
    """

    layers: tuple[Layer, ...]
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    bounds: Bounds | None = None
    equal_axes: bool = False
    log_y: bool = False
    show_axes: bool = True
    keys: tuple[Key, ...] = ()
    caption: str = ""
    decades_x: bool = False
    x_ticks: tuple[tuple[float, str], ...] = ()
    shares_y: bool = False
    bands: AxisBands = (None, None)
    colour_scale: ColourScale | None = None
    layers_for: Callable[[Bounds], tuple[Layer, ...]] | None = None

    @property
    def named_bands(self) -> AxisBands:
        """The chart's own or its scene's. They are named even where the axes are hidden."""
        scenes = (layer.plane.bands for layer in self.layers if isinstance(layer, Scene))
        return next(scenes, self.bands)

    @property
    def is_matrix(self) -> bool:
        """Square cells in named rows and columns. No name may be left out."""
        return self.equal_axes and all(self.bands)

    def coordinates(self) -> tuple[Floats, Floats]:
        """Every x and every y that a view around the layers must hold."""
        values: dict[str, list[Floats | float]] = {"x": [np.empty(0)], "y": [np.empty(0)]}
        for layer in self.layers:
            match layer:
                case Line() | Dots() | Area() | Text():
                    values["x"].append(layer.x)
                    values["y"].append(layer.y)
                case Guide():
                    values[layer.axis].append(layer.position)
        return np.hstack(values["x"]), np.hstack(values["y"])

    @property
    def legend(self) -> tuple[Key, ...]:
        keys = list(self.keys)
        for layer in self.layers:
            match layer:
                case Line(label=label) if label:
                    keys.append(Key(label, layer.colour, "dashed" if layer.dashed else "line"))
                case Dots(label=label) if label:
                    keys.append(Key(label, layer.colour, layer.marker, layer.hollow))
                case Area(label=label) if label:
                    keys.append(Key(label, layer.colour, "area"))
                case Guide(label=label) if label:
                    keys.append(Key(label, layer.colour, "dashed"))
        return tuple(keys)
