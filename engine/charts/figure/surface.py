"""The inside of a panel, where layers are drawn."""

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.path import Path
from matplotlib.transforms import TransformedPath

from engine.charts.figure.lettering import Ruler
from engine.charts.figure.pen import Pen
from engine.features.plane import Bounds
from engine.regions.tracing import Grid


@dataclass(frozen=True)
class Surface:
    """It is `width` by `height` points, with `detail` pixels to a point.

    `pen` works in the chart's coordinates, and `pen_in_points` from the bottom left corner.
    """

    pen: Pen
    pen_in_points: Pen
    ruler: Ruler
    bounds: Bounds
    width: float
    height: float
    detail: float
    text_size: float
    report: Callable[[float], None]

    def grid(self, share: float, most: float) -> Grid:
        """A sample for this share of the pixels."""
        samples = min(self.width * self.height * self.detail**2 * share, most)
        return Grid.of_about(samples, self.bounds, self.width / self.height)

    def clip(self, artist: Artist, shape: Path) -> None:
        artist.set_clip_path(TransformedPath(shape, self.pen.transform))
