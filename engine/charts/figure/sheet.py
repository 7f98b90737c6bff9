"""The figure being drawn, and its words. Lengths are points from the bottom left."""

from dataclasses import dataclass

from matplotlib.figure import Figure

from engine.charts.chart import Chart
from engine.charts.figure.legend import place_legend
from engine.charts.figure.lettering import LINE_HEIGHT, Ruler
from engine.charts.figure.pen import Pen
from engine.features.plane import Bounds

# In units of the text size.
SMALL = 0.88
GAP = 0.45
SOFT_INK = "#565c66"


def inset(
    room: Bounds, left: float = 0, right: float = 0, bottom: float = 0, top: float = 0
) -> Bounds:
    return Bounds(room.left + left, room.right - right, room.bottom + bottom, room.top - top)


@dataclass(frozen=True)
class Sheet:
    """The figure being drawn. `pen` measures in points, and `size` is that of plain text."""

    figure: Figure
    pen: Pen
    ruler: Ruler
    size: float
    detail: float

    def height_of(self, lines: list[str], scale: float = 1.0) -> float:
        """The room that these lines take, with a gap."""
        return (len(lines) * LINE_HEIGHT * scale + GAP) * self.size if lines else 0.0

    def caption_lines(self, caption: str, width: float) -> tuple[list[str], float]:
        lines = self.ruler.wrap(caption, SMALL * self.size, width, 4)
        return lines, self.height_of(lines, SMALL)

    def draw_caption(self, lines: list[str], centre: float, top: float) -> None:
        size, top = SMALL * self.size, top - GAP * self.size
        self.pen.paragraph(centre, top, lines, size, SOFT_INK, ha="center")

    def draw_y_label(self, lines: list[str], right: float, middle: float) -> None:
        for index, line in enumerate(reversed(lines)):
            x = right - (GAP + 0.3 + index * LINE_HEIGHT) * self.size
            self.pen.text(
                x, middle, line, self.size, ha="center", rotation=90, rotation_mode="anchor"
            )

    def add_shared(self, shared: Chart, room: Bounds) -> Bounds:
        """Draw the words that all the panels have in common, and return the room left for them."""
        lines, height = self.caption_lines(shared.caption, room.width)
        room = inset(room, bottom=height)
        self.draw_caption(lines, room.left + room.width / 2, room.bottom)
        if shared.keys:
            aspect = room.width / room.height
            legend = place_legend(shared.keys, self.ruler, SMALL * self.size, room, aspect)
            if legend.is_beside:
                top = room.bottom + (room.height + legend.height) / 2
                legend.draw(self.pen, room.right - legend.width, top)
            else:
                legend.draw(self.pen, room.left + (room.width - legend.width) / 2, room.top)
            room = legend.taken_from(room)
        x_label = self.ruler.wrap(shared.x_label, self.size, 0.8 * room.width, 2)
        y_label = self.ruler.wrap(shared.y_label, self.size, 0.8 * room.height, 2)
        room = inset(room, self.height_of(y_label), bottom=self.height_of(x_label))
        self.pen.paragraph(room.left + room.width / 2, room.bottom, x_label, self.size, ha="center")
        self.draw_y_label(y_label, room.left, room.bottom + room.height / 2)
        return room
