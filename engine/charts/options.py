"""The size and style of an exported figure."""

from dataclasses import dataclass

from engine.core.errors import InputError

POINTS_PER_INCH = 72
SIDE_RANGE = (1.0, 100.0)
DPI_RANGE = (10, 2400)
TEXT_SIZE_RANGE = (4.0, 96.0)
MAX_SIDE_PIXELS = 16_000
MAX_PIXELS = 64_000_000
# Above this many points in view, SVG and PDF hold the points, and nothing else, as a bitmap.
MAX_VECTOR_POINTS = 20_000


@dataclass(frozen=True)
class FigureOptions:
    """The size is in inches. `text_size` is in points; markers and lines grow with it.

    A view with equal axes keeps its shape. `trim` cuts off the room that it leaves empty.
    `shading_key` adds a key to the shading, and says what any hatching means.
    """

    width: float = 8.0
    height: float = 6.0
    dpi: float = 200
    text_size: float = 11.0
    transparent: bool = False
    trim: bool = False
    title: str = ""
    shading_key: bool = True

    def __post_init__(self) -> None:
        for name, value, (low, high), unit in (
            ("width", self.width, SIDE_RANGE, "inches"),
            ("height", self.height, SIDE_RANGE, "inches"),
            ("resolution", self.dpi, DPI_RANGE, "dpi"),
            ("text size", self.text_size, TEXT_SIZE_RANGE, "points"),
        ):
            if not low <= value <= high:
                raise InputError(
                    f"A figure's {name} must be from {low:g} to {high:g} {unit}, not {value:g}."
                )

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.width * self.dpi), round(self.height * self.dpi)

    @property
    def highest_dpi(self) -> float:
        """The finest resolution at which a bitmap of this size is within the limits."""
        by_area: float = (MAX_PIXELS / (self.width * self.height)) ** 0.5
        return min(by_area, MAX_SIDE_PIXELS / max(self.width, self.height))

    def check_pixels(self) -> None:
        if self.dpi > self.highest_dpi:
            width, height = self.pixels
            raise InputError(
                f"That makes {width:,} × {height:,} pixels, and the limit is "
                f"{MAX_SIDE_PIXELS:,} a side and {MAX_PIXELS // 10**6} million in all. "
                "Lower the resolution, or use SVG or PDF."
            )


PRESETS = {
    "Standard": FigureOptions(),
    "Slide, 16:9": FigureOptions(40 / 3, 7.5, 144, 17),
    "Slide, 4:3": FigureOptions(10, 7.5, 160, 17),
    "Paper column": FigureOptions(3.5, 3, 600, 7.5),
    "Paper, full width": FigureOptions(7, 4.2, 600, 8.5),
}
