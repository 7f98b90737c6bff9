"""Up to four models side by side, on the same data and the same folds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QPushButton

from engine.charts.chart import Chart, Key, Layer, Scene
from engine.charts.scene import model_layers, scene_frame
from engine.core.limits import MOST_MODELS
from engine.core.wording import percent, without_flags
from engine.features.plane import Bounds
from engine.insight.compare.bayes import Bayes, bayes_for
from engine.insight.compare.comparison import (
    Disagreement,
    accuracies,
    by_fold,
    disagreement,
    distinct,
    effective,
    outcomes_for,
    titles,
    toggled,
    with_shared_settings,
)
from engine.pipeline.evaluation import CrossValidation, cross_validation_or_reason
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import Fit
from engine.settings.settings import Settings
from gui.core import theme
from gui.inspectors.linked import LinkedInspector, canvas_bounds
from gui.inspectors.model_grid import Legend, ModelGrid
from gui.state.overlays import Annotation
from gui.state.workspace import Workspace
from gui.widgets.controls import check_box, column, described, icon_button
from gui.widgets.layouts import flow
from gui.widgets.text import label

_BAYES_NAME = "Bayes boundary"
_BAYES = "The best boundary there is. It is known for generated data, until that is edited."
_LARGE = (
    "Give the plots the room of the canvas. You can add, drag and delete points in any of them."
)
# A text says why there is no result.
_Folds = dict[Fit, CrossValidation | str]


class _Comparison(NamedTuple):
    current: Outcome
    bounds: Bounds
    outcomes: list[Outcome]
    accuracies: list[dict[str, float]]
    bayes: Bayes | None


class _Overlay(NamedTuple):
    disagreement: Disagreement | None = None
    on_canvas: Annotation = Annotation()
    on_panels: tuple[Layer, ...] = ()


class CompareInspector(LinkedInspector[_Comparison]):
    """The current model is shown after the pinned ones, while there is room.

    As large plots, they take the room of the canvas too. docs/lesson-reference.md lists the
    options and the readings.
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
        self.large = QPushButton(theme.icon("view-grid-outline"), "Large plots")
        self.large.setCheckable(True)
        described(self.large, "Large plots", _LARGE).toggled.connect(self._resize_plots)
        self.refit = icon_button("fit-to-screen-outline", "Fit views", lambda: self._look_at(None))
        self.summary, self.legend = label(wrap=True), Legend()
        self.caption = label(wrap=True, faint=True)
        self.grid = ModelGrid(workspace, self._use, self._toggle)
        self.panels = self.grid.panels
        self.switches = {"large": self.large, "disagreement": self.differences, "bayes": self.bayes}
        controls = flow(self.pin, *self.switches.values(), (self.summary, 1), self.refit)
        self.lay_out(column(controls, self.legend, (self.grid, 1), self.caption))
        self._bounds: Bounds | None = None
        self._folds: _Folds = {}
        # A panel keeps its picture for as long as it is given the very same scene.
        self._scenes: dict[Outcome, Scene] = {}
        self._overlay = _Overlay()
        for panel in self.panels:
            panel.view.navigated.connect(self._look_at)
            panel.view.target_changed.connect(self._retrace.ask)
        self.pin.clicked.connect(lambda: self._set_pins([*self.pins, workspace.document.settings]))
        workspace.document.view_changed.connect(self._zoom_along)
        workspace.document.pins_changed.connect(self.recompute)
        self.follow_canvas(self._retrace)

    @property
    def pins(self) -> tuple[Settings, ...]:
        return self.workspace.document.pins

    def work(self, outcome: Outcome) -> Callable[[], _Comparison]:
        models = distinct([*self.pins, outcome.settings])
        previous = self.result.outcomes if self.result else []
        recipe = self.workspace.document.source.recipe

        def compare() -> _Comparison:
            outcomes = outcomes_for(outcome, models, previous)
            scores, bayes = list(map(accuracies, outcomes)), bayes_for(recipe, outcome.data)
            return _Comparison(outcome, outcome.bounds, outcomes, scores, bayes)

        return compare

    def present(self, result: _Comparison) -> None:
        models = [outcome.settings for outcome in result.outcomes]
        current, pinned = effective(result.current.settings), list(map(effective, self.pins))
        named = titles([outcome.settings_in_use for outcome in result.outcomes])
        for panel, model, title in zip(self.panels, models, named, strict=False):
            panel.name(*title, effective(model) in pinned, effective(model) == current)
        self._scenes = {o: s for o, s in self._scenes.items() if o in result.outcomes}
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
            self._set_pins(toggled(self.pins, model))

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

    def _chart(self, result: _Comparison, outcome: Outcome) -> Chart:
        view = self.workspace.document.view
        # Rings would bury the points of a small picture.
        display = replace(view.display, rings=view.display.rings and self.large.isChecked())
        scene = self._scenes[outcome] = self._scenes.get(outcome) or outcome.scene(display)
        return scene_frame(scene, self._bounds or result.bounds, view.equal_axes)

    def _keys(self, charts: Sequence[Chart]) -> tuple[Key, ...]:
        bayes = [Key(_BAYES_NAME, "ink", "dashed")] * len(self._overlay.on_panels)
        return tuple(dict.fromkeys([*(key for chart in charts for key in chart.keys), *bayes]))

    def _draw(self) -> None:
        if (result := self.result) is None:
            return
        is_large, outcomes = self.large.isChecked(), result.outcomes
        charts = [self._chart(result, outcome) for outcome in outcomes]
        for panel, chart, outcome in zip(self.panels, charts, outcomes, strict=False):
            caption, scene = without_flags(str(outcome.refusal or "")), self._scenes[outcome]
            layers = scene, *model_layers(scene, panel.seen(chart)), *self._overlay.on_panels
            bare = replace(chart, show_axes=False, keys=(), caption=caption)
            panel.view.show_chart(replace(bare, layers=layers))
        self.legend.keys = self._keys(charts)
        self.legend.update()
        self.legend.setVisible(is_large)
        self.caption.setText(charts[0].caption)
        self.caption.setVisible(is_large and bool(charts[0].caption))
        self.differences.setVisible(not is_large)
        aspect = result.bounds.width / result.bounds.height if charts[0].equal_axes else 1.0
        self.workspace.overlays.canvas_wanted.emit(not is_large)
        if not self.workspace.document.in_gesture:
            self.grid.show_panels(len(charts), aspect, is_large)

    def _resize_plots(self) -> None:
        self.large.setText("Back to the canvas" if self.large.isChecked() else "Large plots")
        self._scenes = {}
        self._draw()
        self._retrace.ask()

    def _refuse(self, error: Exception) -> None:
        """Without plots, or when hidden, it gives the canvas back."""
        if self.result is not None:
            self.workspace.overlays.canvas_wanted.emit(True)
        super()._refuse(error)

    def _trace(self, result: _Comparison) -> None:
        is_large, panels = self.large.isChecked(), self.panels[0].view.mapping.bounds
        seen = panels if is_large else canvas_bounds(self.workspace)
        models = [outcome.model for outcome in result.outcomes if outcome.model is not None]
        bayes = result.bayes if self.bayes.isChecked() else None
        shaded = self.differences.isChecked() and not is_large

        def trace() -> _Overlay:
            found = disagreement(models, result.current.plane, seen) if models[1:] else None
            area = found.area if found and shaded else None
            on_canvas = Annotation(data=result.current.data, highlight=area)
            if bayes is None:
                return _Overlay(found, on_canvas)
            line = replace(bayes.boundary(seen, 2.0), label=_BAYES_NAME)
            small = replace(line, label="") if is_large else bayes.boundary(panels, 1.3)
            return _Overlay(found, replace(on_canvas, layers=(line,)), (small,))

        self.ask(self._tracing, trace, self._show_overlay)

    def _show_overlay(self, overlay: _Overlay) -> None:
        assert self.result is not None
        self._overlay, parts = overlay, []
        if overlay.disagreement is not None:
            parts.append(f"They differ on {percent(overlay.disagreement.share)} of the view.")
        if self.result.bayes is not None:
            parts.append(f"Bayes: {percent(self.result.bayes.accuracy)} right.")
        self.summary.setText(" ".join(parts))
        self.annotate(overlay.on_canvas)
        self._draw()

    def drop_stale(self) -> None:
        if self._tracing.job:
            self._show_overlay(_Overlay())

    def _score(self, result: _Comparison) -> None:
        known, fits = self._folds, [outcome.fit for outcome in result.outcomes if outcome.fit]

        def score() -> _Folds:
            return {fit: known.get(fit) or cross_validation_or_reason(fit) for fit in fits}

        self.ask(self._scoring, score, self._show_scores)

    def _scores(self, result: _Comparison, index: int) -> dict[str, float]:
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
            parts = [f"{name.replace('cv', 'CV')}\xa0{text}" for name, text in scores.items()]
            help = "Accuracy: " + ", ".join(parts)
            if outcome.fit and (crossed := folds.get(outcome.fit)):
                help += "\n" + (crossed if isinstance(crossed, str) else by_fold(crossed))
            self.panels[index].score(" · ".join(parts[-2:]), help)

    def charts(self) -> Sequence[Chart]:
        assert self.result is not None
        result, panels = self.result, zip(self.panels, self.result.outcomes, strict=False)
        bayes = result.bayes if self._overlay.on_panels else None
        keys = self._keys([self._chart(result, outcome) for outcome in result.outcomes])

        def layers_for(scene: Scene, bounds: Bounds) -> tuple[Layer, ...]:
            best = [bayes.boundary(bounds, 1.3)] if bayes else []
            return scene, *model_layers(scene, bounds), *best

        return [
            replace(
                self._chart(result, outcome),
                layers=panel.view.chart.layers,
                layers_for=partial(layers_for, self._scenes[outcome]),
                title=panel.full_title,
                caption=panel.scores.text(),
                keys=keys,
            )
            for panel, outcome in panels
        ]

    def configure(self, **options: object) -> None:
        super().configure(**options)
        if isinstance(pins := options.get("pins"), list | tuple):
            settings = self.workspace.document.settings
            self._set_pins([settings.changed(pin) for pin in pins if isinstance(pin, Mapping)])

    def chosen_options(self) -> dict[str, object]:
        return super().chosen_options() | {"pins": tuple(pin.as_dict() for pin in self.pins)}

    def readings(self) -> dict[str, float]:
        found: dict[str, float] = {"pinned": len(self.pins), "large": self.large.isChecked()}
        if (result := self.result) is not None:
            found |= {"models": len(result.outcomes), "bayes": bool(self._overlay.on_panels)}
            for index in range(len(result.outcomes)):
                found |= {f"{n}_{index}": s for n, s in self._scores(result, index).items()}
            if self._overlay.disagreement is not None:
                found["disagreement"] = self._overlay.disagreement.share
            if result.bayes is not None:
                found["bayes_accuracy"] = result.bayes.accuracy
        return found
