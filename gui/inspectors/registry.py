"""The list of inspector tabs. A tab's module is imported when it is first opened."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.settings.settings import Settings


@dataclass(frozen=True)
class Tab:
    """`path` is "module:class" of a widget that takes the workspace."""

    title: str
    help: str
    path: str
    applies: Callable[[Settings], bool] = lambda _: True


def _has_solver(settings: Settings) -> bool:
    return settings.applies("solver")


def _has_fisher_axis(settings: Settings) -> bool:
    return settings.applies("priors")


TABS: dict[str, Tab] = {
    "training": Tab(
        "Training",
        "Play the solver's steps, or race all four solvers.",
        "gui.inspectors.training:TrainingInspector",
        _has_solver,
    ),
    "surface": Tab(
        "Loss surface",
        "The loss over two weights, with each solver's path.",
        "gui.inspectors.surface:SurfaceInspector",
        _has_solver,
    ),
    "equation": Tab(
        "Model",
        "The equation, the sigmoid, the gradient and the Hessian.",
        "gui.inspectors.equation:EquationInspector",
        _has_solver,
    ),
    "projection": Tab(
        "Projection",
        "The classes along Fisher's direction, and the scatter matrices.",
        "gui.inspectors.projection:ProjectionInspector",
        _has_fisher_axis,
    ),
    "axis": Tab(
        "Turn the axis",
        "Choose a direction by hand, and see how well it separates the classes.",
        "gui.inspectors.axis:AxisInspector",
        _has_fisher_axis,
    ),
    "k": Tab(
        "Choose k",
        "The error against k, and who votes under the mouse.",
        "gui.inspectors.choose_k:ChooseK",
        lambda settings: settings.applies("k"),
    ),
    "binaries": Tab(
        "Binary models",
        "Each of the two-class models that the strategy combines.",
        "gui.inspectors.binaries:Binaries",
        lambda settings: settings.applies("strategy") and settings.strategy != "native",
    ),
    "strategies": Tab(
        "Strategies",
        "What each multi-class strategy costs, and where it has no clear answer.",
        "gui.inspectors.strategies:Strategies",
        lambda settings: settings.applies("strategy"),
    ),
    "why": Tab("Why this class?", "The arithmetic at the probe.", "gui.inspectors.why:Why"),
    "scores": Tab(
        "Scores",
        "The confusion matrix, precision, recall, F1, log-loss and ROC curves.",
        "gui.inspectors.scores:ScoresInspector",
    ),
    "compare": Tab(
        "Compare", "Up to four models side by side, live.", "gui.inspectors.compare:Compare"
    ),
    "points": Tab("Points", "Read and type exact values.", "gui.panels.points_table:PointsTable"),
}
