"""Up to four models side by side, on the same data and the same folds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QToolButton, QWidget

from engine.charts.chart import Chart, Key, Layer, Scene
from engine.charts.scene import scene_chart
from engine.core.limits import MOST_MODELS
from engine.features.plane import Bounds
from engine.insight.bayes import Bayes, bayes_for
from engine.insight.comparison import (
    Disagreement,
    accuracies,
    by_fold,
    disagreement,
    distinct,
    effective,
    outcomes_for,
    titles,
    with_shared_settings,
)
from engine.insight.sheet import percent
from engine.pipeline.evaluation import CrossValidation, cross_validation_or_reason
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import Fit
from engine.settings.settings import Settings
from gui.core import theme
from gui.core.worker import Worker
from gui.inspectors.linked import LinkedInspector, canvas_bounds, lay_out
from gui.plot.chart_view import ChartView
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.controls import check_box, column, described, row
from gui.widgets.layouts import flow, tiles
from gui.widgets.text import bold_font, label, tip

_HINT = "Pin this model, then change the algorithm or a setting to see the two side by side."
_BAYES_NAME = "Bayes boundary"
_BAYES = (
    "The best boundary there is. It is known for generated Gaussian data, until that is edited."
)
# A text says why there is no result.
_Folds = dict[Fit, CrossValidation | str]


class ModelPanel(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.title, self.scores = label(wrap=True), label(wrap=True)
        self.scores.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.details, self.full_title = label(wrap=True), ""
        self.title.setFont(bold_font())
        self.use, self.pin = QToolButton(autoRaise=True), QToolButton(autoRaise=True)
        self.use.setIcon(theme.icon("arrow-up-bold-box-outline"))
        described(self.use, "Use this model", "Make this the canvas's model.")
        self.view = ChartView(worker, "Regions", navigable=True)
        self.view.setToolTip("Drag or scroll to move all the views")
        top = row((column(self.title, self.details, spacing=0), 1), self.use, self.pin, spacing=0)
        self.setLayout(column(top, (self.view, 1), self.scores, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def name(self, algorithm: str, details: str, is_pinned: bool, is_current: bool) -> None:
        self.full_title = title = ", ".join(filter(None, (algorithm, details)))
        self.title.setText(algorithm)
        self.details.setText(", ".join(filter(None, (details, "not pinned" * (not is_pinned)))))
        for line in (self.title, self.details):
            line.setToolTip(tip(title))
        self.view.setAccessibleName(f"Regions of {title}")
        self.use.setVisible(not is_current)
        if (action := "Unpin" if is_pinned else "Pin") != self.pin.accessibleName():
            self.pin.setIcon(theme.icon("close" if is_pinned else "pin-outline"))
            described(self.pin, action, f"{action} this model.")

    def score(self, text: str, help: str) -> None:
        self.scores.setText(text)
        self.scores.setToolTip(tip(help))


class _Result(NamedTuple):
    current: Outcome
    bounds: Bounds
    outcomes: list[Outcome]
    accuracies: list[dict[str, float]]
    bayes: Bayes | None


class _Overlay(NamedTuple):
    disagreement: Disagreement | None = None
    on_canvas: tuple[Layer, ...] = ()
    on_panels: tuple[Layer, ...] = ()


class Compare(LinkedInspector[_Result]):
    """The current model is shown after the pinned ones, while there is room.

    Options: `pins` (a list of changes to the current settings, one mapping per model), and the
    switches `bayes` and `disagreement`. Readings: `pinned`, `models`, `disagreement` (a share of
    the view), `bayes` (1 while drawn), `bayes_accuracy`, and the accuracies `train_0`, `test_0`
    and `cv_0` of the first panel, and so on.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.pin = QPushButton(theme.icon("pin-outline"), "Pin model")
        described(self.pin, "Pin model", f"Keep the current model here, up to {MOST_MODELS}.")
        self._tracing, self._scoring = self.side_channel(), self.side_channel()
        self._retrace, self._rescore = self.paced(self._trace), self.paced(self._score)
        help = "Shade the canvas where the models differ."
        self.differences = check_box("Disagreement", self._retrace.ask, help, checked=True)
        self.bayes = check_box(_BAYES_NAME, self._retrace.ask, _BAYES, checked=True)
        self.refit = described(
            QToolButton(autoRaise=True), "Fit views", "Fit the views to the data."
        )
        self.refit.setIcon(theme.icon("fit-to-screen-outline"))
        self.summary, self.hint = label(wrap=True), label(_HINT, wrap=True, faint=True)
        self.hint.setMargin(24)
        self.panels = [ModelPanel(workspace.worker) for _ in range(MOST_MODELS)]
        controls = flow(self.pin, self.differences, self.bayes, (self.summary, 1), self.refit)
        panels = tiles(*((panel, 1) for panel in self.panels), (self.hint, 1))
        lay_out(self.body, column(controls, (panels, 1)))
        self._bounds: Bounds | None = None
        self._folds: _Folds = {}
        # A panel keeps its picture for as long as it is given the very same scene.
        self._scenes: dict[Outcome, Scene] = {}
        self._overlay = _Overlay()
        for index, panel in enumerate(self.panels):
            panel.view.navigated.connect(self._look_at)
            panel.pin.clicked.connect(partial(self._toggle, index))
            panel.use.clicked.connect(partial(self._use, index))
        self.pin.clicked.connect(lambda: self._set_pins([*self.pins, workspace.document.settings]))
        self.refit.clicked.connect(lambda: self._look_at(None))
        workspace.document.view_changed.connect(self._zoom_along)
        workspace.document.pins_changed.connect(self.recompute)
        self.follow_canvas(self._retrace)

    @property
    def pins(self) -> tuple[Settings, ...]:
        return self.workspace.document.pins

    def work(self, outcome: Outcome) -> Callable[[], _Result]:
        models = distinct([*self.pins, outcome.settings])
        previous = self.result.outcomes if self.result else []
        recipe = self.workspace.document.source.recipe

        def compare() -> _Result:
            outcomes = outcomes_for(outcome, models, previous)
            scores, bayes = list(map(accuracies, outcomes)), bayes_for(recipe, outcome.data)
            return _Result(outcome, outcome.bounds, outcomes, scores, bayes)

        return compare

    def present(self, result: _Result) -> None:
        models = [outcome.settings for outcome in result.outcomes]
        current, pinned = effective(result.current.settings), list(map(effective, self.pins))
        named = titles([outcome.settings_in_use for outcome in result.outcomes])
        for panel, model, title in zip(self.panels, models, named, strict=False):
            panel.name(*title, effective(model) in pinned, effective(model) == current)
        for index, panel in enumerate(self.panels):
            panel.setVisible(index < len(models))
        self._scenes = {o: s for o, s in self._scenes.items() if o in result.outcomes}
        self.hint.setVisible(len(models) == 1)
        self.pin.setEnabled(current not in pinned and len(pinned) < MOST_MODELS)
        self.differences.setEnabled(len(models) > 1)
        self.bayes.setEnabled(result.bayes is not None)
        if result.bayes is None:
            self._overlay = self._overlay._replace(on_panels=())
        self._draw()
        self._show_scores(self._folds)
        self.at_rest(self._rescore)
        if not self.at_rest(self._retrace):
            self._show_overlay(_Overlay())

    def _set_pins(self, pins: Sequence[Settings]) -> None:
        self.workspace.document.set_pins(tuple(distinct(pins)))

    def _toggle(self, index: int) -> None:
        if self.result is not None and index < len(self.result.outcomes):
            model = self.result.outcomes[index].settings
            others = [pin for pin in self.pins if effective(pin) != effective(model)]
            self._set_pins(others if len(others) < len(self.pins) else [*others, model])

    def _use(self, index: int) -> None:
        if self.result is not None:
            document = self.workspace.document
            model = with_shared_settings(self.result.outcomes[index].settings, document.settings)
            document.change_settings(model.as_dict())

    def _look_at(self, bounds: Bounds | None) -> None:
        if self.result is not None and bounds is not None and self.result.current.plane.is_line:
            bounds = bounds._replace(bottom=self.result.bounds.bottom, top=self.result.bounds.top)
        if self.result is not None and bounds is not None:
            bounds = self.result.current.plane.within_bands(bounds)
        self._bounds = bounds
        self._draw()
        self._retrace.ask()

    def _zoom_along(self) -> None:
        """Zooming into the canvas zooms the panels. Else they keep close around the points."""
        view, result = self.workspace.document.view.bounds, self.result
        self._scenes = {}
        is_close = view and result and view.width < result.bounds.width
        self._look_at(view if is_close else None)

    def _chart(self, result: _Result, outcome: Outcome) -> Chart:
        view = self.workspace.document.view
        # Rings would bury the points of so small a picture.
        scene = self._scenes.get(outcome) or outcome.scene(replace(view.display, rings=False))
        self._scenes[outcome] = scene
        bounds = self._bounds or result.bounds
        return scene_chart(scene, bounds, view.equal_axes, self._overlay.on_panels)

    def _draw(self) -> None:
        if self.result is None:
            return
        for panel, outcome in zip(self.panels, self.result.outcomes, strict=False):
            chart, caption = self._chart(self.result, outcome), str(outcome.refusal or "")
            panel.view.show_chart(replace(chart, show_axes=False, keys=(), caption=caption))

    def _trace(self, result: _Result) -> None:
        canvas, panels = canvas_bounds(self.workspace), self.panels[0].view.mapping.bounds
        models = [outcome.model for outcome in result.outcomes if outcome.model is not None]
        bayes = result.bayes if self.bayes.isChecked() else None
        shaded = self.differences.isChecked()

        def trace() -> _Overlay:
            found = disagreement(models, result.current.plane, canvas) if models[1:] else None
            layers = found.layers if found and shaded else ()
            if bayes is None:
                return _Overlay(found, layers)
            line = replace(bayes.boundary(canvas, 2.0), label=_BAYES_NAME)
            return _Overlay(found, (*layers, line), (bayes.boundary(panels, 1.3),))

        self.ask(self._tracing, trace, self._show_overlay)

    def _show_overlay(self, overlay: _Overlay) -> None:
        assert self.result is not None
        self._overlay, parts = overlay, []
        if overlay.disagreement is not None:
            parts.append(f"They differ on {percent(overlay.disagreement.share)} of the view.")
        if self.result.bayes is not None:
            parts.append(f"Bayes: {percent(self.result.bayes.accuracy)} right.")
        self.summary.setText(" ".join(parts))
        self.summary.setToolTip(tip(" ".join(parts)))
        self.annotate(Annotation(overlay.on_canvas))
        self._draw()

    def drop_stale(self) -> None:
        if self._tracing.job:
            self._show_overlay(_Overlay())

    def _score(self, result: _Result) -> None:
        known, fits = self._folds, [outcome.fit for outcome in result.outcomes if outcome.fit]

        def score() -> _Folds:
            return {fit: known.get(fit) or cross_validation_or_reason(fit) for fit in fits}

        self.ask(self._scoring, score, self._show_scores)

    def _scores(self, result: _Result, index: int) -> dict[str, float]:
        fit = result.outcomes[index].fit
        folds = self._folds.get(fit) if fit else None
        return result.accuracies[index] | (
            {"cv": folds.accuracy} if isinstance(folds, CrossValidation) else {}
        )

    def _show_scores(self, folds: _Folds) -> None:
        assert self.result is not None
        self._folds = folds
        for index, outcome in enumerate(self.result.outcomes):
            scores = {name: percent(s) for name, s in self._scores(self.result, index).items()}
            if outcome.fit is not None:
                scores.setdefault("cv", "–" if outcome.fit in folds else "…")
            parts = [f"{name.replace('cv', 'CV')} {text}" for name, text in scores.items()]
            help = "Accuracy: " + ", ".join(parts)
            if outcome.fit and (crossed := folds.get(outcome.fit)):
                help += "\n" + (crossed if isinstance(crossed, str) else by_fold(crossed))
            self.panels[index].score(" · ".join(parts[-2:]), help)

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        charts, bayes = [], (Key(_BAYES_NAME, "ink", "dashed"),) * len(self._overlay.on_panels)
        for panel, outcome in zip(self.panels, self.result.outcomes, strict=False):
            chart = self._chart(self.result, outcome)
            names = panel.full_title, panel.scores.text()
            charts.append(replace(chart, title=names[0], caption=names[1], keys=chart.keys + bayes))
        return charts

    def configure(self, **options: object) -> None:
        for name, box in (("bayes", self.bayes), ("disagreement", self.differences)):
            box.setChecked(bool(options.get(name, box.isChecked())))
        if isinstance(pins := options.get("pins"), list | tuple):
            settings = self.workspace.document.settings
            self._set_pins([settings.changed(pin) for pin in pins if isinstance(pin, Mapping)])

    def chosen_options(self) -> dict[str, object]:
        on = {"bayes": self.bayes.isChecked(), "disagreement": self.differences.isChecked()}
        return {"pins": tuple(pin.as_dict() for pin in self.pins), **on}

    def readings(self) -> dict[str, float]:
        found: dict[str, float] = {"pinned": len(self.pins)}
        if (result := self.result) is not None:
            found |= {"models": len(result.outcomes), "bayes": bool(self._overlay.on_panels)}
            for index in range(len(result.outcomes)):
                found |= {f"{n}_{index}": s for n, s in self._scores(result, index).items()}
            if self._overlay.disagreement is not None:
                found["disagreement"] = self._overlay.disagreement.share
            if result.bayes is not None:
                found["bayes_accuracy"] = result.bayes.accuracy
        return found
