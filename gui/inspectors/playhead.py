"""The place in a solver's run that its tabs share."""

import math
from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QObject

from engine.insight.solvers.descent import Descent, Start
from engine.insight.subproblem import subproblem_of
from engine.model.classifier import Classifier
from engine.pipeline.outcome import Outcome
from gui.state.workspace import Workspace


class Playhead(QObject):
    """The binary model, start and iteration that are looked at, which all the tabs agree on.

    An infinite `iteration` is the end of the run, however long that turns out to be.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.overlays)
        self.part, self.iteration = 0, math.inf
        self.start: Start = None
        self._document, self._data = workspace.document, workspace.document.data
        self._scheduler = workspace.scheduler
        self._known: dict[tuple[Classifier, int], Callable[[], Descent]] = {}
        workspace.scheduler.outcome_changed.connect(self._forget)
        workspace.document.changed.connect(self._follow_data)

    @classmethod
    def of(cls, workspace: Workspace) -> "Playhead":
        return workspace.overlays.findChild(cls) or cls(workspace)

    def descent(self, outcome: Outcome) -> Callable[[], Descent]:
        """For the worker to call. The latest is kept: another tab or threshold repeats no run."""
        assert outcome.model is not None
        key = outcome.model.classifier, self.part
        if key not in self._known:
            self._known = {key: cache(lambda: Descent(subproblem_of(outcome, key[1])))}
        known = self._known[key]
        return lambda: known().for_outcome(outcome)

    def _forget(self) -> None:
        model = self._scheduler.outcome.model
        if not (model and (model.classifier, self.part) in self._known):
            self._known = {}

    def _follow_data(self) -> None:
        """Whoever edits the points wants to see the fitted model follow."""
        if self._document.data is not self._data:
            self._data, self.iteration = self._document.data, math.inf
