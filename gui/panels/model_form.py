"""The model's settings: the few that matter most, and the rest under "More"."""

from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QWidget

from engine.settings.registry import FAMILIES
from engine.settings.setting import Setting
from engine.settings.settings import SETTINGS, Settings
from gui.core import theme
from gui.panels.settings_form import SettingsForm, names_in
from gui.state.document import Document
from gui.widgets.controls import column, row, text_button

_ALWAYS = Settings.algorithm, Settings.strategy, Settings.scale
_REMEMBERED = "window/more_settings"


def model_names() -> list[str]:
    """Any family's main settings come before the others, and the scaling comes last."""
    main = {each for family in FAMILIES.values() for each in family.main_settings}
    first = {*_ALWAYS[:2], Settings.last_takes_rest, *main}
    return sorted(names_in("model", "solver"), key=lambda name: SETTINGS[name] not in first)


class ModelForm(QWidget):
    """A setting that is not at its default is never folded away: it explains what is on show."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._kept: set[Setting[Any]] = set()
        self.more = text_button("More", "More settings", self._toggle, "Show the other settings.")
        self.more.setCheckable(True)
        self.more.setChecked(QSettings().value(_REMEMBERED, False, bool) is True)
        self.more.setAutoRaise(True)
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._form = SettingsForm(document, model_names(), self._shows)
        self.controls = self._form.controls
        self.setLayout(column(self._form, row(self.more, None), spacing=2))
        document.setup_changed.connect(lambda: self.more.setHidden(bool(document.scope.controls)))
        self._unfold()

    def _shows(self, setting: Setting[Any]) -> bool:
        settings = self._document.settings
        if settings[setting] != setting.default:
            # Or it would vanish from under the mouse on its way through the default.
            self._kept.add(setting)
        is_main = setting in (*_ALWAYS, *settings.family.main_settings)
        is_main |= self._document.scope.controls is not None
        return is_main or setting in self._kept or self.more.isChecked()

    def _toggle(self) -> None:
        QSettings().setValue(_REMEMBERED, self.more.isChecked())
        self._unfold()

    def _unfold(self) -> None:
        is_open = self.more.isChecked()
        self.more.setText("Fewer" if is_open else "More")
        self.more.setIcon(theme.icon("chevron-up" if is_open else "chevron-down"))
        self._kept.clear()
        self._form.refresh()
