"""An inspector as plain data, which one widget lays out.

A `Tab` names a function in `show`. That takes a `Question` and gives a `Panel`. It runs on the
worker, anew whenever the model, an option or the position changes.
"""

import pkgutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from engine.charts.chart import Chart, Key, Layer
from engine.core.arrays import Floats, Ints
from engine.data.recipe import Recipe
from engine.data.styles import ClassStyle
from engine.features.plane import Bounds, Position
from engine.insight.sheet import Sheet
from engine.insight.subproblem import Subproblem, nearest_part, part_names, subproblem_of
from engine.model.model import Model
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import Fit
from engine.settings.tab import Tab

T = TypeVar("T")
Item = TypeVar("Item")
_INSTALMENT_SECONDS, _SLOW_FIT_SECONDS, _MANY_NUMBERS = 0.06, 2.0, 200_000


class Reply(NamedTuple):
    """What a click does: it changes the tab's options or the settings, or moves the probe."""

    options: Mapping[str, Any] = {}
    settings: Mapping[str, Any] = {}
    probe: Position | None = None


class Choice(NamedTuple):
    """A list of `titles` by value, for an option. It is hidden unless there are several."""

    option: str
    name: str
    help: str
    titles: Mapping[Any, str]
    value: Any


class Switch(NamedTuple):
    option: str
    name: str
    help: str
    value: bool


class Number(NamedTuple):
    """A box, with a slider if `slides`. `reply` says what a new value does."""

    name: str
    help: str
    value: float
    bounds: tuple[float, float]
    reply: Callable[[float], Reply]
    decimals: int = 0
    prefix: str = ""
    suffix: str = ""
    slides: bool = False


class Button(NamedTuple):
    """With `checked`, it shows a state. `style` gives it a marker."""

    name: str
    help: str
    reply: Reply
    enabled: bool = True
    checked: bool | None = None
    style: ClassStyle | None = None


class Playback(NamedTuple):
    """Plays an option from 0 to `last`. At the end the option is "end", and stays so in an edit."""

    option: str
    value: int
    last: int
    label: str = ""


class Remark(NamedTuple):
    """A sentence or two, which take the room that is left, and wrap."""

    text: str


class Plot(NamedTuple):
    """`picked` says what a click at (x, y) does and, if the plot `follows_drag`, a drag too."""

    name: str
    chart: Chart
    share: int = 1
    picked: Callable[[float, float], Reply] | None = None
    help: str = ""
    follows_drag: bool = True


def with_class_keys(plots: Sequence[Plot], styles: Sequence[ClassStyle]) -> list[Chart]:
    """For a figure, which has no canvas beside it to say which class has which colour."""
    keys = tuple(Key(style.name, style.colour, style.marker) for style in styles)
    return [replace(plot.chart, title=plot.chart.title or plot.name, keys=keys) for plot in plots]


class Listing(NamedTuple):
    """`picked` says what choosing a row does."""

    name: str
    sheet: Sheet
    share: int = 1
    picked: Callable[[int], Reply] | None = None


class Numbers(NamedTuple):
    """A matrix under a line of LaTeX, tinted so that `full` is the deepest."""

    name: str
    latex: str
    values: Floats
    rows: Sequence[str]
    columns: Sequence[str]
    full: float
    share: int = 1


class CodeText(NamedTuple):
    """Text in a fixed-width font, which can be scrolled and copied."""

    name: str
    text: str
    share: int = 1


class Stack(NamedTuple):
    """Parts that stay together, in a column, a row or a grid, whichever suits their room."""

    parts: Sequence["Part"]
    share: int = 1


Control = Choice | Switch | Number | Button | Playback | Remark
Part = Plot | Listing | Numbers | CodeText | Stack


@dataclass(frozen=True, eq=False)
class Panel:
    """`controls` above `parts`, which are side by side or stacked, and as large as their shares.

    The canvas gets `layers`, fades all rows but those in `focus`, and shows `model` under `title`
    in place of the fitted one. `dragged` says what moving the `handle` does. `figure` makes the
    exported charts, if they are not those on show. `readings` are for lessons. With `hides_marks`,
    the layers take the place of the model's own marks. A panel that `is_unfinished` is shown, and
    asked for again at once. One that `is_costly` leaves the canvas at any change, and waits for a
    drag to rest. Layers are left off an axis of categories, unless the panel `knows_bands`.
    """

    controls: Sequence[Control]
    parts: Sequence[Part]
    layers: tuple[Layer, ...] = ()
    focus: Ints | None = None
    model: Model | None = None
    title: str = ""
    hides_marks: bool = False
    handle: Position | None = None
    dragged: Callable[[float, float], Reply] | None = None
    figure: Callable[[], Sequence[Chart]] | None = None
    readings: Mapping[str, float] = field(default_factory=dict)
    is_unfinished: bool = False
    is_costly: bool = False
    knows_bands: bool = False


@dataclass(frozen=True, eq=False)
class Question:
    """`options` is an instance of the tab's. `position` is what the tab follows, if it is anywhere.

    `bounds` are those of the canvas. `recipe` drew the points, which may have been edited since.
    """

    outcome: Outcome
    options: Any
    bounds: Bounds
    position: Position | None = None
    memory: dict[str, tuple[object, Any]] = field(default_factory=dict)
    recipe: Recipe | None = None

    @property
    def fit(self) -> Fit:
        assert self.outcome.fit is not None
        return self.outcome.fit

    def remembered(self, name: str, make: Callable[[], T], key: object = None) -> T:
        """Made once for as long as `key` stays, which by default is the model and its part."""
        key = (self.outcome, getattr(self.options, "part", 0)) if key is None else key
        if name not in self.memory or self.memory[name][0] != key:
            self.memory[name] = key, make()
        value: T = self.memory[name][1]
        return value

    def gradually(
        self, name: str, items: Sequence[Item], make: Callable[[Item], T], key: object = None
    ) -> list[T]:
        """What is made so far of `items`. Each call adds a moment's worth, and at least one.

        If even one may be slow, the first call adds none, so that the rest is shown at once.
        """
        known = self.memory.get(name)
        made: list[T] = self.remembered(name, list, key)
        is_large = self.fit.data.points.size > _MANY_NUMBERS
        is_slow = is_large or self.fit.seconds > _SLOW_FIT_SECONDS
        if is_slow and self.memory[name] is not known:
            return []
        deadline = time.perf_counter() + _INSTALMENT_SECONDS
        for item in items[len(made) :]:
            made.append(make(item))
            if time.perf_counter() > deadline:
                break
        return made[: len(items)]

    @property
    def subproblem(self) -> Subproblem:
        """Under a strategy, the binary model that the option `part` chooses."""
        return self.remembered("subproblem", lambda: subproblem_of(self.outcome, self.options.part))

    @property
    def part_choice(self) -> Choice:
        """The control for the option `part`."""
        titles = dict(enumerate(part_names(self.fit.model)))
        help = "Which of the strategy's binary models to look into."
        return Choice(
            "part", "Binary model", help, titles, nearest_part(self.fit.model, self.options.part)
        )


def panel_for(tab: Tab, question: Question) -> Panel:
    name, family = tab.show, question.outcome.settings.family
    show = pkgutil.resolve_name(name) if ":" in name else family.require(name, "show this")
    panel: Panel = show(question)
    return panel
