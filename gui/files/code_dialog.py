"""Choosing the user's own code for a family that runs some. Nothing runs before Run is pressed."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from engine.core.atomic import atomic_write
from engine.core.errors import InputError
from engine.settings.code import Reference, definitions, read_source, revision
from engine.settings.registry import FAMILIES
from gui.core.worker import Channel
from gui.files.prompts import path_to_open, path_to_write
from gui.state.workspace import Workspace
from gui.widgets.controls import column, described, dialog_buttons, push_button, row
from gui.widgets.text import label

_WARNING = "The code can do all that you can, so run only what you trust. Saving a file reloads it."


class CodeDialog(QDialog):
    def __init__(self, workspace: Workspace, algorithm: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._own_code, self._algorithm = workspace.own_code, algorithm
        self._writing = Channel(workspace.worker, self)
        family = FAMILIES[algorithm]
        setting = family.code_setting()
        assert setting is not None
        self._setting, self._example = setting, family.module("example")
        self.setWindowTitle(family.title.title())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.place = described(QLineEdit(), "File or module", "A Python file, or a module's name.")
        self.name = described(QComboBox(editable=True), "Class or function")
        self.said = label(wrap=True)
        self.said.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.said.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.browse = push_button("&Browse…", self._browse, "Choose a Python file.")
        self.write = push_button("Write an &Example…", self._write, "A short file to start from.")
        self.folder = push_button("Show &Folder", self._show_folder, "Open the file's folder.")
        buttons, self.run = dialog_buttons(self, "&Run")
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("File or module", row((self.place, 1), self.browse))
        form.addRow("Class or function", self.name)
        about, warning = label(self._setting.help, wrap=True), label(_WARNING, wrap=True)
        ending = row(self.write, self.folder, None, buttons)
        self.setLayout(column(about, form, self.said, warning, ending, margins=12, spacing=10))
        self.setMinimumWidth(36 * self.fontMetrics().height())
        self.write.setVisible(self._example is not None)
        self.folder.setEnabled(False)
        self.run.setDefault(True)
        self._listed = ""
        self.place.editingFinished.connect(self._list)
        if revision(code := workspace.document.settings[self._setting]):
            self.place.setText(code)
            self._list()
        elif code:
            # It comes from a project, so not even its file is read unasked.
            self._listed, name = Reference.parse(code)
            self.place.setText(self._listed)
            self.name.setEditText(name)
            self.folder.setEnabled(Reference.parse(code).is_file)

    def _reference(self, name: str) -> Reference:
        return Reference.parse(f"{self.place.text()}:{name}")

    def _list(self) -> None:
        """Offer what the file defines. A whole FILE.py:NAME may be typed in the first field."""
        place, _, name = self.place.text().strip().rpartition(":")
        if place and name.isidentifier():
            self.place.setText(place)
        elif self.place.text() == self._listed:
            return
        else:
            name = ""
        self._listed = self.place.text()
        self.name.clear()
        self.said.clear()
        self.folder.setEnabled(False)
        try:
            if self._listed.strip(' "').lower().endswith(".py"):
                path = self._reference("any").path
                self.folder.setEnabled(path.is_file())
                self.name.addItems(definitions(path, self._setting.code_methods))
                if self.name.count() == 0:
                    self.said.setText(f"{path.name} defines no class or function to choose.")
        except InputError as error:
            self.said.setText(str(error))
        if name:
            self.name.setEditText(name)

    def _show(self, path: Path) -> None:
        self.place.setText(str(path))
        self._listed = ""
        self._list()
        self.run.setFocus()

    def _browse(self) -> None:
        if path := path_to_open(self, "Choose a Python File", "Python files (*.py)"):
            self._show(path)

    def _write(self) -> None:
        example, formats = self._example, {".py": "Python file"}
        if (path := path_to_write(self, "Write an Example", example.STEM, formats)) is None:
            return

        def write() -> None:
            with atomic_write(path) as file:
                file.write(example.SOURCE.encode())

        def written(_: None) -> None:
            self._show(path)
            self.said.setText(f"Wrote {path.name}. Press Run, then change the file in any editor.")

        self._writing.request(write, written, lambda error: self.said.setText(str(error)))

    def _show_folder(self) -> None:
        # Not the file itself, which Windows would run.
        if (folder := Path(self.place.text().strip(' "')).expanduser().absolute().parent).is_dir():
            QDesktopServices.openUrl(QUrl.fromLocalFile(folder))

    def accept(self) -> None:
        self._list()
        try:
            if not self.place.text().strip():
                raise InputError("Choose a file, or type the name of a module.")
            if not (name := self.name.currentText().strip()):
                raise InputError(self.said.text() or "Give the name of the class or function.")
            if (reference := self._reference(name)).is_file:
                read_source(reference.path)
        except InputError as error:
            self.said.setText(str(error))
            return
        self._own_code.choose(self._algorithm, str(reference))
        super().accept()
