"""A project's note: a bar at the top of the window, and the dialog that edits it."""

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtWidgets import QDialog, QFrame, QMainWindow, QPlainTextEdit, QTextEdit, QToolBar

from engine.core.limits import MAX_NOTE_LETTERS
from gui.state.document import Document
from gui.widgets.controls import column, described, dialog_buttons, holder, push_button, row
from gui.widgets.text import heading, label

_MOST_LINES = 4


class _Reader(QTextEdit):
    """As high as its text, up to a few lines."""

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("The project's note")
        self.viewport().setAutoFillBackground(False)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self) -> None:
        most = _MOST_LINES * self.fontMetrics().lineSpacing() + 2 * self.document().documentMargin()
        self.setFixedHeight(round(min(self.document().size().height(), most)))


class ProjectNote(QObject):
    """The bar is built when there first is a note."""

    def __init__(self, window: QMainWindow, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self._shown: tuple[str, object] = "", None
        self.bar: QToolBar | None = None
        document.setup_changed.connect(self._follow)

    def can_be_edited(self) -> bool:
        return not self._document.is_scratch and self._document.source.model is None

    def edit(self) -> None:
        dialog, editor = QDialog(self._window), described(QPlainTextEdit(), "Note")
        dialog.setWindowTitle("Project Note")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        about, (buttons, accept) = label(wrap=True), dialog_buttons(dialog, "OK")

        def check() -> None:
            extra = len(editor.toPlainText()) - MAX_NOTE_LETTERS
            accept.setEnabled(extra <= 0)
            about.setText(
                f"The note is past the limit of {MAX_NOTE_LETTERS:,} letters, by {extra:,}."
                if extra > 0
                else "The note is saved with the project, and shown when the project is opened."
            )

        def keep() -> None:
            self._document.set_note(editor.toPlainText().strip())
            self._show()

        editor.setTabChangesFocus(True)
        editor.textChanged.connect(check)
        editor.setPlainText(self._document.source.note)
        check()
        dialog.setLayout(column(about, editor, buttons, margins=(12, 12, 12, 12), spacing=8))
        dialog.setTabOrder(editor, accept)
        accept.setDefault(True)
        dialog.resize(QSize(34, 18) * dialog.fontMetrics().height())
        dialog.accepted.connect(keep)
        dialog.open()

    def _follow(self) -> None:
        """A note that was hidden stays so until it changes, or a project is opened."""
        shown = self._document.source.note, self._document.edition.origin
        if shown != self._shown:
            self._shown = shown
            self._show()

    def _show(self) -> None:
        if note := self._document.source.note:
            self.bar = self.bar or self._make_bar()
            self.reader.setPlainText(note)
        if self.bar is not None:
            self.bar.setVisible(bool(note))

    def _make_bar(self) -> QToolBar:
        bar, self.reader = QToolBar("Note", self._window, movable=False), _Reader()
        bar.setObjectName("note")
        bar.toggleViewAction().setVisible(False)
        edit = push_button("Edit…", self.edit, "Change the note, or delete its text.")
        hide = push_button("Hide", bar.hide, "The note stays in File > Project Note.")
        parts = heading("Note"), (self.reader, 1), edit, hide
        bar.addWidget(holder(row(*parts, margins=(8, 2, 8, 2), spacing=8)))
        self._window.addToolBarBreak(Qt.ToolBarArea.TopToolBarArea)
        self._window.addToolBar(bar)
        return bar
