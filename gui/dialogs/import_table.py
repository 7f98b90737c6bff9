"""The import dialog: a preview of a table, with the reader's guesses laid open to change."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QStyle, QWidget

from engine.core.errors import InputError
from engine.core.wording import counted, listed, without_flags
from engine.files.tables.options import GUESS, OptionError, TableOptions
from engine.files.tables.reading import Preview, preview_table
from gui.core.theme import translucent
from gui.core.worker import Channel, Worker
from gui.dialogs.import_choices import ImportChoices
from gui.widgets.controls import column, dialog_buttons, row
from gui.widgets.grid import LEFT, RIGHT, CellModel, GridView, Index, cell_line, shortened
from gui.widgets.text import label, tip

_COLUMN_OPTIONS = ("label", "features", "classes", "categorical")
_FITTED_COLUMNS = 250
_Role = Qt.ItemDataRole
_LABEL_TINT = 45 / 255


class PreviewModel(CellModel):
    """The first rows of a file, with the role of each column."""

    _names: tuple[str, ...] = ()
    _rows: tuple[tuple[str, ...], ...] = ()
    _numeric: tuple[bool, ...] = ()
    _roles: dict[str | None, str]

    def show(self, preview: Preview | None) -> bool:
        """Say whether the cells changed. If only the roles did, the view keeps its place."""
        cells = (preview.columns, preview.rows) if preview else ((), ())
        changed = cells != (self._names, self._rows)
        with self.changing(reset=changed):
            self._names, self._rows = cells
            if preview:
                self._numeric = preview.numeric
                self._roles = {**dict.fromkeys(preview.features, "feature"), preview.label: "label"}
        if preview and not changed:
            last = self.index(len(self._rows) - 1, len(self._names) - 1)
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last.column())
            self.dataChanged.emit(self.index(0, 0), last)
        return changed

    def shape(self) -> tuple[int, int]:
        return len(self._rows), len(self._names)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self._names):
            return None
        name = self._names[section]
        if role == _Role.DisplayRole:
            return f"{shortened(name)}\n({self._roles.get(name, 'not used')})"
        if role == _Role.ToolTipRole:
            return tip(cell_line(name))
        return self._style(section, role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return cell_line(self._rows[index.row()][index.column()])
        return self._style(index.column(), role)

    def _style(self, column: int, role: int) -> Any:
        use = self._roles.get(self._names[column])
        if role == _Role.TextAlignmentRole:
            return RIGHT if self._numeric[column] else LEFT
        if role == _Role.ForegroundRole and use is None:
            return QGuiApplication.palette().placeholderText()
        if role == _Role.BackgroundRole and use == "label":
            return translucent(QGuiApplication.palette().highlight().color(), _LABEL_TINT)
        return None


class ImportDialog(QDialog):
    """After it is accepted, `options` says how to read the file.

    `problem` is why reading all of the file failed: a preview sees only its top.
    """

    def __init__(
        self,
        path: Path,
        options: TableOptions,
        worker: Worker,
        parent: QWidget | None = None,
        problem: str = "",
    ) -> None:
        super().__init__(parent)
        self._path, self._options, self._earlier_problem = path, options, problem
        self._untouched = True
        self._preview: Preview | None = None
        self._channel = Channel(worker, self)
        self.setWindowTitle(f"Import {path.name}")
        self.choices = ImportChoices()
        self._model = PreviewModel(self)
        self.grid = GridView(self._model, "The first rows of the table")
        self.grid.setSelectionMode(GridView.SelectionMode.NoSelection)
        self.grid.verticalHeader().hide()
        self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.status = label(wrap=True)
        self.status.setAccessibleName("What will be imported")
        self._warning = label()
        warning = self.style().standardIcon(QStyle.StandardPixmap.SP_MessageBoxWarning)
        self._warning.setPixmap(warning.pixmap(2 * self.fontMetrics().height()))
        buttons, self.import_button = dialog_buttons(self, "&Import")
        self._lay_out(buttons)
        # Cancel must not become the default while a preview is read.
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.import_button.setDefault(True)

        self.finished.connect(self._channel.cancel)
        self.choices.chosen.connect(self._choose)
        self.choices.show_file(options, (), None)
        self.choices.show_columns(None)
        self._request()

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        top = row(self.choices, (self.grid, 1), spacing=12)
        bottom = row(self._warning, (self.status, 1), buttons, spacing=12)
        bottom.setAlignment(buttons, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column((top, 1), bottom, margins=11, spacing=12))
        line = self.fontMetrics().height()
        # Room for most messages, so that the controls do not jump.
        self.status.setMinimumHeight(3 * line)
        self.resize(min(66 * line, self.screen().availableSize().width() - 40), 33 * line)

    def options(self) -> TableOptions:
        """The label is no longer a guess, once it has been seen."""
        return replace(self._options, label=self._preview.label if self._preview else None)

    def _choose(self, option: str, value: Any) -> None:
        changes: dict[str, Any] = {}
        if option == "features":
            changes = {"label": self.options().label}
        elif option == "label":
            changes = {"classes": None}
            if self._preview and self._options.features is not None:
                changes["features"] = tuple(n for n in self._preview.features if n != value)
        elif option not in ("decimal", "keep_markers"):
            # The columns will be others, or have other names.
            changes = {name: getattr(GUESS, name) for name in _COLUMN_OPTIONS}
        if option == "sheet":
            changes["header"] = None
        self._options = replace(self._options, **changes, **{option: value})
        self._untouched, self._earlier_problem = False, ""
        self._request()

    def _request(self) -> None:
        self.import_button.setEnabled(False)
        self._say("Reading…", warn=False)
        read = partial(preview_table, self._path, self._options)
        self._channel.request(read, self._show, self._show_failure)

    def _drops_given_option(self, problem: Exception | None) -> bool:
        """A name given on the command line may not be in the file: say so, and guess instead."""
        option = problem.option if isinstance(problem, OptionError) else ""
        given = option in ("sheet", *_COLUMN_OPTIONS) and getattr(self._options, option)
        if not (given and self._untouched):
            return False
        cleared = {option: getattr(GUESS, option)}
        self._options, self._earlier_problem = replace(self._options, **cleared), str(problem)
        self._request()
        return True

    def _show(self, preview: Preview) -> None:
        if self._drops_given_option(preview.problem):
            return
        if self._options.features is not None and self._untouched:
            # They may have been given by position.
            self._options = replace(self._options, features=preview.features)
        elif self._options.features is not None:
            # The reader answers a choice that it refuses with a guess, but the ticks must stay.
            preview = replace(preview, features=self._options.features)
        self.choices.show_file(self._options, preview.sheets, preview.sheet)
        self._show_table(preview)
        self.import_button.setEnabled(preview.problem is None)
        problem = str(preview.problem or self._earlier_problem)
        self._say(problem or _summary(preview), warn=bool(problem))

    def _show_failure(self, error: Exception) -> None:
        if self._drops_given_option(error):
            return
        sheets = error.sheets if isinstance(error, OptionError) else ()
        self.choices.show_file(self._options, sheets, self._options.sheet)
        self._show_table(None)
        self._say(str(error) if isinstance(error, InputError) else "The file cannot be read.")

    def _show_table(self, preview: Preview | None) -> None:
        self._preview = preview
        self.choices.show_columns(preview)
        if self._model.show(preview) and preview:
            for index, name in enumerate(preview.columns[:_FITTED_COLUMNS]):
                longest = max((cells[index] for cells in preview.rows), key=len)
                self.grid.fit_column(index, name, "(not used)", longest)
            if preview.label is not None:
                self.grid.doItemsLayout()
                self.grid.scrollTo(self._model.index(0, preview.columns.index(preview.label)))

    def _say(self, text: str, warn: bool = True) -> None:
        self.status.setText(without_flags(text))
        self._warning.setVisible(warn)


def _summary(preview: Preview) -> str:
    where = "Classes" if preview.complete else "Classes in the first rows"
    return f"{counted(len(preview.features), 'feature')}. {where}: {listed(preview.classes)}."
