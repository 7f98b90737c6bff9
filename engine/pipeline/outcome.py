"""Everything that follows from data and settings, short of pixels: what the views show."""

from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Chart, Display, Scene
from engine.charts.scene import View, scene_chart, view_around
from engine.core.arrays import Bools, Floats, Ints
from engine.core.caching import cached_property
from engine.core.errors import InputError
from engine.data.dataset import Dataset
from engine.data.splits import held_out
from engine.features.plane import REDUCED, Bounds, Plane, column_plane, plane_for
from engine.model.model import Model
from engine.pipeline.training import Fit, train
from engine.regions.points import PointClasses, predict_points
from engine.settings.code import revision
from engine.settings.settings import Settings


@dataclass(frozen=True, eq=False)
class Outcome:
    """Without a `model`, `refusal` says why. A model that was opened from a file has no `fit`."""

    data: Dataset
    settings: Settings
    plane: Plane
    is_test: Bools
    model: Model | None = None
    fit: Fit | None = None
    classified: PointClasses | None = None
    refusal: InputError | None = None
    code_revision: int = 0

    def is_of(self, data: Dataset, settings: Settings) -> bool:
        """False also once the user's own code, if it ran any, has been saved anew or stopped."""
        is_fresh = self.code_revision == revision(settings.code)
        return self.data is data and self.settings == settings and is_fresh

    @property
    def settings_in_use(self) -> Settings:
        """For titles, which leave out a threshold that is idle."""
        return self.settings.at_threshold(self.model.threshold if self.model else None)

    def moved_to(self, data: Dataset, settings: Settings) -> "Outcome | None":
        """The outcome for these without training, if at most the slice or threshold differ."""
        held = self.holding(settings.hold)
        if held.is_of(data, settings):
            return held
        if self.fit is None or not held.is_of(data, settings.at_threshold(self.settings.threshold)):
            return None
        if self.fit.has_choice and self.fit.model.takes_threshold:
            return None
        fit = self.fit.at_threshold(settings.threshold)
        return replace(held, settings=settings, model=fit.model, fit=fit, classified=None)

    def holding(self, hold: str) -> "Outcome":
        """The same fit with the slice moved, which takes no training."""
        if hold == self.settings.hold:
            return self
        settings = self.settings.changed({"hold": hold})
        return replace(self, settings=settings, plane=self.plane.holding(hold))

    @cached_property
    def positions(self) -> Floats:
        """Where the points appear, as a row of u above a row of v."""
        return self.plane.positions_of(self.data)

    @cached_property
    def bounds(self) -> Bounds:
        """A view of all the points."""
        return self.plane.bounds_around(self.positions)

    @property
    def model_with_errors(self) -> Model | None:
        return self.fit.model_with_errors if self.fit else self.model

    @property
    def awaits_classes(self) -> bool:
        return self.fit is not None and self.classified is None

    @property
    def predicted(self) -> Ints | None:
        """The model's class for each point."""
        return None if self.classified is None else self.classified.labels

    @cached_property
    def wrong(self) -> Bools | None:
        return None if self.classified is None else self.classified.labels != self.data.labels

    def accuracy(self, on_test: bool = False) -> float | None:
        """On the training or the test points. None without a model, or without such points."""
        rows = self.is_test == on_test
        return None if self.wrong is None or not rows.any() else 1 - float(self.wrong[rows].mean())

    def scene(self, display: Display = Display()) -> Scene:
        return Scene(self.plane, self.data, self.model, self.is_test, self.wrong, display)

    def with_classes(self, previous: PointClasses | None = None) -> "Outcome":
        """Classify the points, unless that is done. `previous` only makes it quicker."""
        if self.fit is None or self.classified is not None:
            return self
        return replace(self, classified=predict_points(self.fit.model, self.data.points, previous))

    def showing(self, model: Model) -> "Outcome":
        """The same points under another model of them, such as one step of a solver."""
        return replace(self, model=model, classified=predict_points(model, self.data.points, None))


def untrained(data: Dataset, settings: Settings, refusal: InputError | None = None) -> Outcome:
    is_test = held_out(data, settings.test_share, settings.seed)
    plane = plane_for(data.subset(~is_test) if is_test.any() else data, settings)
    code_revision = revision(settings.code)
    return Outcome(data, settings, plane, is_test, refusal=refusal, code_revision=code_revision)


def outcome_of(fit: Fit) -> Outcome:
    settings = fit.model.settings
    plane = plane_for(fit.training, settings)
    return Outcome(fit.data, settings, plane, fit.is_test, fit.model, fit)


def trained(
    data: Dataset, settings: Settings, opened: Model | None = None, previous: Fit | None = None
) -> Outcome:
    """The model and its plane, with the points yet to be classified."""
    code_revision = revision(settings.code)
    return replace(_trained(data, settings, opened, previous), code_revision=code_revision)


def _trained(
    data: Dataset, settings: Settings, opened: Model | None, previous: Fit | None
) -> Outcome:
    if opened is not None:
        model = replace(opened, classes=data.classes) if _same_classes(opened, data) else opened
        model, plane = model.at_threshold(settings.threshold), plane_of_model(model, settings)
        return replace(untrained(data, settings), plane=plane, model=model)
    try:
        fit = train(data, settings, previous)
    except InputError as refusal:
        return untrained(data, settings, refusal)
    return outcome_of(fit)


def compute_outcome(
    data: Dataset,
    settings: Settings,
    opened: Model | None = None,
    previous: Outcome | None = None,
) -> Outcome:
    """Train and classify the points. A `previous` outcome only makes it quicker."""
    fit, classified = (previous.fit, previous.classified) if previous else (None, None)
    moved = previous.moved_to(data, settings) if previous and fit and opened is None else None
    return (moved or trained(data, settings, opened, fit)).with_classes(classified)


def _same_classes(model: Model, data: Dataset) -> bool:
    """True also after a class was recoloured, which the picture should follow."""
    return tuple(style.name for style in model.classes) == data.class_names


def plane_of_model(model: Model, settings: Settings) -> Plane:
    """The plane on which to show a model that comes without its data."""
    scale, project = model.scale, model.projection
    if project is None or model.settings.plane == "columns":
        chosen = settings.changed({"reduce": False}) if project is None else model.settings
        return column_plane(model.encoding, model.summary, chosen)
    axes = np.linalg.pinv(project.matrix).T * scale.spread
    return Plane(scale.centre, axes, project.matrix / scale.spread, "u", "v", (), REDUCED)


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
