"""The threshold between two classes. It needs no training, so an opened model has one too."""

from PySide6.QtWidgets import QWidget

from engine.insight.bars import short
from engine.settings.settings import Settings
from gui.state.threshold import ThresholdDrag
from gui.state.workspace import Workspace
from gui.widgets.controls import column, described, icon_button, row
from gui.widgets.number import NumberField
from gui.widgets.text import label

_SETTING = Settings.threshold


class ThresholdPanel(QWidget):
    """Hidden while the model takes no threshold, unless one is set: then it says that it idles."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document, self._scheduler = workspace.document, workspace.scheduler
        drag = ThresholdDrag(workspace.document, self)
        field = NumberField(_SETTING.label, _SETTING.stops or (), _SETTING.parse)
        self.field = described(field, _SETTING.label, _SETTING.help)
        self.reset = icon_button("restore", "Back to 0.5", lambda: drag.choose(_SETTING.default))
        self.meaning = label(wrap=True, faint=True)
        top = row(label(_SETTING.label), (field, 1), self.reset)
        self.setLayout(column(top, self.meaning, spacing=0))
        field.chosen.connect(drag.choose)
        field.sliding.connect(drag.hold)
        field.refused.connect(self._document.message)
        self._document.setup_changed.connect(self._follow)
        self._scheduler.outcome_changed.connect(self._follow)
        self._shown: float | None = None
        self._said = "", False, True
        self.hide()

    def _follow(self) -> None:
        model, threshold = self._scheduler.outcome.model, self._document.settings.threshold
        if threshold != self._shown:
            self._shown = threshold
            self.field.set_value(threshold)
        is_set, applies = threshold != _SETTING.default, bool(model and model.takes_threshold)
        if model is None:
            text = "Idle: there is no model."
        elif applies:
            text = f"“{short(model.trained_classes[1].name, 14)}” wins above this probability."
        elif not model.has_probabilities:
            text = "Idle: this model has only scores."
        else:
            text = "Idle: it is only for two classes."
        is_offered = self._document.scope.has_control(_SETTING.name)
        if (text, is_set, is_offered) == self._said:
            return
        self._said = text, is_set, is_offered
        self.meaning.setText(text)
        self.field.setEnabled(applies)
        self.reset.setEnabled(is_set)
        self.setHidden(not (is_offered and (applies or is_set)))
