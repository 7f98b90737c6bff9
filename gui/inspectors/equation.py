"""The Model tab: the equation, sigmoid and derivatives at a step, and the coefficients."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget, QWidget

from engine.charts.chart import Chart
from engine.data.dataset import Dataset
from engine.files.models.equation import equation_lines, equation_outline
from engine.insight.reports.coefficient_table import CoefficientTable
from engine.insight.sheet import figure
from engine.insight.solvers.descent import LARGEST_SHOWN_HESSIAN, Derivatives, Portion, derivatives
from engine.insight.solvers.race import Race
from engine.model.model import Model
from engine.pipeline.outcome import Outcome
from gui.inspectors.coefficients import CoefficientPage
from gui.inspectors.replay import ReplayInspector
from gui.plot.chart_view import ChartView
from gui.state.threshold import ThresholdDrag
from gui.state.workspace import Workspace
from gui.widgets.controls import ChoiceBox, column, holder
from gui.widgets.formula import Formula, broken, can_typeset
from gui.widgets.layouts import flow, tiles
from gui.widgets.matrix import Matrix
from gui.widgets.text import label

_LETTERS = 44
# On more numbers than this, the estimates are shown before their standard errors.
_MANY_CELLS = 100_000
_PAGES = {
    "equation": "Equation",
    "derivatives": "Gradient and Hessian",
    "coefficients": "Coefficients",
}


class Snapshot(NamedTuple):
    """The model at one moment. `aliases` say what stands in for names that cannot be typeset."""

    moment: int
    lines: list[str]
    spoken: str
    aliases: str
    caption: str
    chart: Chart
    derivatives: Derivatives


_Result = tuple[Race, Snapshot] | CoefficientTable


def _typesettable(model: Model) -> tuple[Model, str]:
    aliases: list[str] = []

    def named(name: str, alias: str) -> str:
        if can_typeset(name):
            return name
        aliases.append(f"{alias} is {name}")
        return alias

    features = tuple(named(name, f"x{n}") for n, name in enumerate(model.features, 1))
    classes = tuple(
        replace(style, name=named(style.name, f"class {n}"))
        for n, style in enumerate(model.classes, 1)
    )
    label_name = named(model.label_name, "label")
    renamed = replace(model, features=features, classes=classes, label_name=label_name)
    return renamed, "; ".join(aliases)


def _snapshot(race: Race, moment: int, index: int) -> Snapshot:
    descent, theta = race.descent, race.theta(moment)
    model, part = descent.model_at(theta), descent.subproblem.part
    model = model if part is None else model.binary(part)
    plain, aliases = _typesettable(model)
    return Snapshot(
        moment,
        [
            *(row for line in equation_lines(plain) for row in broken(line, _LETTERS)),
            descent.own.link_formula(descent),
        ],
        "; ".join(equation_outline(model)),
        aliases,
        descent.own.caption(model, index),
        descent.own.score_chart(descent, theta, index),
        derivatives(descent, theta),
    )


def _coefficients(outcome: Outcome, errors_wait: bool) -> CoefficientTable:
    table_of = outcome.settings.family.require("coefficients.table", "list its coefficients")
    table: CoefficientTable = table_of(outcome.model if errors_wait else outcome.model_with_errors)
    return table.awaiting_errors() if errors_wait else table


def _scrolled(*widgets: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(holder(column(None, *widgets, None, margins=(6, 0, 2, 0))))
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setAccessibleName(widgets[0].accessibleName())
    area.setMinimumSize(60, 40)
    return area


class EquationInspector(ReplayInspector[_Result]):
    """Until a page is chosen, it shows the equation, or with over two features the table."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.snapshot: Snapshot | None = None
        self._index, self._chosen_page = 0, ""
        self.page = ChoiceBox(
            "Show", "The equation, the loss's derivatives at this step, or the coefficients.", 22
        )
        self.page.offer(_PAGES, "equation")
        self.classes = ChoiceBox("Class", "The class whose probability the sigmoid shows.", 12)
        self.where = label(faint=True)
        self.equation = Formula(workspace.worker, "The model's equation", scale=1.2)
        self.aliases = label(wrap=True, faint=True)
        self.view = ChartView(workspace.worker, "Probability against score, with the points")
        self._drag = ThresholdDrag(workspace.document, self)
        self.view.held.connect(self._drag.hold)
        self.view.picked.connect(self._pick)
        self.formulas = Formula(
            workspace.worker, "Formulas of the gradient and the Hessian", scale=1.1
        )
        self.matrix = Matrix(
            "Parameters, gradient and Hessian",
            "As the solver sees them. The columns after the gradient ∇J are the Hessian's.",
        )
        self.note = label(wrap=True, faint=True)
        self._sheets = QStackedWidget()
        for layout in (
            tiles((_scrolled(self.equation, self.aliases), 1), (self.view, 1)),
            tiles((_scrolled(self.formulas), 1), (column((self.matrix, 1), self.note), 2)),
        ):
            self._sheets.addWidget(holder(layout))
        self.coefficients = CoefficientPage(workspace)
        self._sheets.addWidget(self.coefficients)
        self._steps = holder(
            flow((self.transport, 1), self.where, self.usual_start, self.parts, self.classes)
        )
        top = flow(self.page, (self._steps, 1), (self.coefficients.bar, 1))
        self.lay_out(column(top, (self._sheets, 1)))
        self.page.activated.connect(lambda: self.configure(show=self.page.currentData()))
        self.classes.activated.connect(lambda index: self.configure(of_class=index))

    def _pick(self, x: float, y: float) -> None:
        if (model := self.workspace.scheduler.outcome.model) and model.takes_threshold:
            self._drag.choose_height(y)

    def _outcome_changed(self) -> None:
        """The threshold's lines must keep up with the mouse that drags them."""
        if self._drag.is_held:
            self.recompute()
        else:
            super()._outcome_changed()

    def can_show(self, outcome: Outcome) -> bool:
        return outcome.model is not None

    def _page_for(self, outcome: Outcome) -> str:
        return "coefficients" if outcome.fit is None else self._wanted_page(outcome.data)

    def _wanted_page(self, data: Dataset) -> str:
        return self._chosen_page or ("coefficients" if len(data.features) > 2 else "equation")

    def work(self, outcome: Outcome, portion: Portion = "first") -> Callable[[], _Result]:
        if self._page_for(outcome) == "coefficients":
            errors_wait = portion == "first" and outcome.data.points.size > _MANY_CELLS
            return partial(_coefficients, outcome, errors_wait)
        descent, start = self.playhead.descent(outcome), self.playhead.start
        iteration, index = self.playhead.iteration, self._index

        def first_snapshot() -> tuple[Race, Snapshot]:
            race = Race(descent(), descent().runs(start, False, portion=portion))
            return race, _snapshot(race, race.moment_of(iteration), index)

        return first_snapshot

    def is_unfinished(self, result: _Result) -> bool:
        return (result if isinstance(result, CoefficientTable) else result[0]).is_unfinished

    def more_work(self, outcome: Outcome, result: _Result) -> Callable[[], _Result]:
        return self.work(outcome, "more")

    def _turn_to(self, page: str) -> None:
        is_opened = self.workspace.document.source.model is not None
        self.page.offer({page: _PAGES[page]} if is_opened else _PAGES, page)
        self._sheets.setCurrentIndex(list(_PAGES).index(page))
        self._steps.setVisible(page != "coefficients")
        self.coefficients.bar.setVisible(page == "coefficients")

    def present(self, result: _Result) -> None:
        if isinstance(result, CoefficientTable):
            # The table is of the fitted model, so no step of the solver may stay on the canvas.
            self.transport.set_playing(False)
            self.race = self.snapshot = None
            self.details.cancel()
            self.annotate()
            self._turn_to("coefficients")
            self.coefficients.show_table(result)
            return
        self._turn_to("derivatives" if self._chosen_page == "derivatives" else "equation")
        race, snapshot = result
        styles = race.descent.own.charted_classes(race.descent)
        titles = {index: f"P({style.name})" for index, style in enumerate(styles)}
        self.classes.offer(titles, min(self._index, len(styles) - 1))
        self.formulas.set_lines(race.descent.own.derivative_formulas(race.descent))
        self.details.cancel()
        self._show_snapshot(race, snapshot)
        self.show_race(race)

    def show_moment(self, race: Race, moment: int) -> None:
        widest = f"{race.progress(race.last)} "
        self.where.setMinimumWidth(self.fontMetrics().horizontalAdvance(widest))
        self.where.setText(race.progress(moment))
        if self.details.job or self.snapshot is None or self.snapshot.moment != moment:
            work = partial(_snapshot, race, moment, self._index)
            self.details.request(work, partial(self._show_snapshot, race), interrupt=False)

    def _show_snapshot(self, race: Race, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.equation.set_lines(snapshot.lines, snapshot.spoken)
        self.aliases.setText(snapshot.aliases)
        self.aliases.setVisible(bool(snapshot.aliases))
        self.view.show_chart(snapshot.chart)
        can_drag = race.descent.subproblem.model.takes_threshold
        self.view.setToolTip("Drag up or down to set the threshold" * can_drag)
        theta, loss, gradient, hessian = snapshot.derivatives
        names = race.descent.parameter_names
        # Tinted against the whole run, the gradient is seen to fade.
        full = [np.abs(race.own.thetas).max(), race.own.gradient_norms.max()]
        columns, headers = [theta, gradient], [race.descent.symbol, "∇J"]
        note = f"Loss {figure(loss, 5)}, on {race.descent.coordinates}."
        if hessian is None:
            note += f" The Hessian is shown for up to {LARGEST_SHOWN_HESSIAN} parameters."
        else:
            note += f" The Hessian H follows the gradient ∇J. {race.descent.own.DERIVATIVES_NOTE}"
            columns += list(hessian)
            headers += names
            full += [np.abs(hessian).max()] * len(names)
        self.matrix.show_matrix(np.column_stack(columns), names, headers, np.array(full))
        self.note.setText(note)

    def charts(self) -> Sequence[Chart]:
        if self.snapshot is None:
            return []
        race, moment = self.race, self.snapshot.moment
        title = race.title(moment) if race and (moment != race.last or race.is_unfinished) else ""
        return [replace(self.snapshot.chart, title=title, caption=self.snapshot.caption)]

    def configure(self, **options: object) -> None:
        """`show`: "equation", "derivatives" or "coefficients". `of_class`: among three or more
        classes, the one whose sigmoid is drawn, counted from 0. And the replay's.
        """
        if options.get("show") in _PAGES:
            self._chosen_page = str(options["show"])
            if self.snapshot is not None and self._chosen_page != "coefficients":
                self._turn_to(self._chosen_page)
        if isinstance(index := options.get("of_class"), int):
            self._index = max(index, 0)
        super().configure(**options)

    def chosen_options(self) -> dict[str, object]:
        own = {"show": self._wanted_page(self.workspace.document.data), "of_class": self._index}
        return super().chosen_options() | own

    def readings(self) -> dict[str, float]:
        """`derivatives` and `coefficients` (that page is on show), `of_class`, the Hessian's first
        entry as `first_curvature`, and the replay's.
        """
        if self.result is None:
            return {}
        own = {page: float(page == self.page.currentData()) for page in list(_PAGES)[1:]}
        if self.snapshot and (hessian := self.snapshot.derivatives.hessian) is not None:
            own["first_curvature"] = float(hessian[0, 0])
        return super().readings() | own | {"of_class": float(self._index)}
