"""From the document's state to the canvas's frames. All of this runs on the worker."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.charts.chart import Area, Display, Layer, Scene
from engine.charts.look import MOST_MARKERS
from engine.charts.scene import View, model_layers, view_around
from engine.core.errors import InputError
from engine.core.jobs import Cancelled, progress
from engine.data.dataset import Dataset
from engine.features.plane import Plane
from engine.model.model import Model
from engine.pipeline.outcome import Outcome, trained, untrained
from engine.regions.compute import Regions, compute_regions, is_slow
from engine.regions.points import PointClasses
from engine.regions.viewport import Viewport
from engine.settings.settings import Settings
from gui.plot.picture import Picture, RenderTarget, paint_picture, patched

_COARSENESS = 8
_SLOW_FIT_SECONDS = 0.25
_SLOW_ZOOM_SECONDS = 0.15


@dataclass(frozen=True)
class FrameRequest:
    """Without a `target`, the canvas is waiting to learn where the points are."""

    data: Dataset
    settings: Settings
    opened: Model | None
    stand_in: Model | None
    display: Display
    target: RenderTarget | None
    code_revision: int = 0
    highlight: Area | None = None


@dataclass(frozen=True, eq=False)
class Frame:
    """What the canvas shows. Ahead of a slow `final` frame come the points, or coarse regions."""

    scene: Scene
    outcome: Outcome | None = None
    picture: Picture | None = None
    regions: Regions | None = None
    curves: tuple[Layer, ...] = ()
    fitted_view: View | None = None
    final: bool = False

    def stand_in_accuracy(self) -> float | None:
        """On the training points, if the model drawn is a step on the way to the fitted one."""
        scene, outcome = self.scene, self.outcome
        if outcome is None or scene.model is outcome.model or scene.wrong is None:
            return None
        return 1 - float(scene.wrong[~outcome.is_test].mean())


Show = Callable[[Frame], None]


class FrameMaker:
    """Remembers its last results, which make the next ones quick. One job uses it at a time."""

    def __init__(self) -> None:
        self._outcome: Outcome | None = None
        self._opened: Model | None = None
        self._regions: Regions | None = None
        self._classes: PointClasses | None = None
        self._last: Frame | None = None
        self._fit_seconds = self._paint_seconds = 0.0

    def make(self, request: FrameRequest, show: Show) -> None:
        data, settings, target = request.data, request.settings, request.target
        if target is None:
            found = self._outcome_of(request) if request.opened else untrained(data, settings)
            scene = found.scene(request.display)
            show(Frame(scene, fitted_view=view_around(scene, settings)))
            return
        try:
            self._make(request, target, show)
        except Cancelled:
            raise
        except Exception as error:
            reason = InputError(f"The model could not be drawn: {error or type(error).__name__}")
            blank = untrained(data, settings, reason)
            show(replace(_frame(blank.scene(request.display), blank, None, target), final=True))
            raise

    def _make(self, request: FrameRequest, target: RenderTarget, show: Show) -> None:
        # The canvas draws a few points by itself, but a crowd has to come from here.
        is_crowd = len(request.data) > MOST_MARKERS
        if is_crowd and self._may_train_slowly(request):
            points = untrained(request.data, request.settings).scene(request.display)
            show(_frame(points, None, None, target))
        outcome = self._outcome_of(request)
        # A crowd has no rings, so its regions need not wait for each point's class.
        early = None if is_crowd else self._classified(outcome)
        last = self._last if self._last and self._last.regions is self._regions else None
        scene, viewport, regions = _scene(early or outcome, request), target.viewport, None
        if scene.model is not None:
            progress("Drawing the regions")
            if slow := self._wants_coarse_frame(scene.model, scene.plane, viewport):
                coarse = compute_regions(scene.model, scene.plane, viewport.coarser(_COARSENESS))
                show(_frame(scene, early, coarse, target))
            # Points still without classes from an earlier frame are slow to classify.
            slow |= self._has_painted(scene.model)
            regions = self._painted(scene.model, scene.plane, viewport)
            if slow and is_crowd and outcome.classified is None:
                show(_frame(scene, outcome, regions, target))
                progress("Classifying the points")
        if early is None:
            early = self._classified(outcome)
            scene = scene if request.stand_in else _scene(early, request)
        self._last = replace(_frame(scene, early, regions, target, last), final=True)
        show(self._last)

    def _has_painted(self, model: Model) -> bool:
        return self._regions is not None and self._regions.painting.target.model is model

    def _wants_coarse_frame(self, model: Model, plane: Plane, viewport: Viewport) -> bool:
        """In a zoom the last picture is stretched meanwhile, and is the sharper of the two."""
        if self._has_painted(model) and self._paint_seconds < _SLOW_ZOOM_SECONDS:
            return False
        return is_slow(model, plane, viewport, self._regions)

    def _painted(self, model: Model, plane: Plane, viewport: Viewport) -> Regions:
        started, longest = time.perf_counter(), self._paint_seconds * self._has_painted(model)
        self._regions = compute_regions(model, plane, viewport, self._regions)
        self._paint_seconds = max(longest, time.perf_counter() - started)
        return self._regions

    def _classified(self, outcome: Outcome) -> Outcome:
        self._outcome = outcome.with_classes(self._classes)
        self._classes = self._outcome.classified
        return self._outcome

    def _known(self, request: FrameRequest) -> Outcome | None:
        """The outcome that is asked for, if it takes no training."""
        last = self._outcome if self._opened is request.opened else None
        return last and last.moved_to(request.data, request.settings)

    def _may_train_slowly(self, request: FrameRequest) -> bool:
        has_grown = self._outcome is None or 2 * len(self._outcome.data) < len(request.data)
        return not self._known(request) and (has_grown or self._fit_seconds > _SLOW_FIT_SECONDS)

    def _outcome_of(self, request: FrameRequest) -> Outcome:
        if (outcome := self._known(request)) is None:
            started = time.perf_counter()
            previous = self._outcome.fit if self._outcome else None
            outcome = trained(request.data, request.settings, request.opened, previous)
            self._opened, self._fit_seconds = request.opened, time.perf_counter() - started
        self._outcome = outcome
        return outcome


def _scene(outcome: Outcome, request: FrameRequest) -> Scene:
    shown = outcome if request.stand_in is None else outcome.showing(request.stand_in)
    return replace(shown.scene(request.display), highlight=request.highlight)


def _frame(
    scene: Scene,
    outcome: Outcome | None,
    regions: Regions | None,
    target: RenderTarget,
    last: Frame | None = None,
) -> Frame:
    """`last` is the frame whose regions these were computed from."""
    curves, picture = model_layers(scene, target.viewport.bounds), None
    if last and last.picture and last.picture.target == target and regions:
        picture = patched(last.picture, last.scene, scene, regions)
    return Frame(scene, outcome, picture or paint_picture(scene, regions, target), regions, curves)
