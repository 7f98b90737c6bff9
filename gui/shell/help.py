"""The manual, the shortcut sheet and the About box."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidget, QTreeWidgetItem

from engine import __version__
from engine.core.keys import ALT, CTRL, ENTER, PAGE_DOWN, PAGE_UP
from engine.files.samples import SAMPLES
from gui.shell.workbench import Workbench
from gui.widgets.controls import column
from gui.widgets.text import bold_font, message_box

_ON_THE_CANVAS = (
    ("Add a point", "Click"),
    ("Move a point", "Drag it"),
    ("Remove a point", "Right-click it"),
    ("Choose or add a class", "1 to 9"),
    ("Pan", "Drag the background, or use two fingers"),
    ("Pan with keys", f"{CTRL}+arrows"),
    ("Zoom", "Wheel, or pinch"),
    ("Move the cursor", "Arrows; finely with Shift"),
    ("Use the tool at the cursor", f"{ENTER} or Space"),
    ("Add to the selection", "Hold Shift"),
    ("Move the selection", f"{ALT}+arrows"),
    ("Select nothing, or stop presenting", "Esc"),
    ("Come back from a panel", "Esc"),
)
_IN_A_LESSON = (
    ("Read on, then go to the next step", PAGE_DOWN),
    ("Go back a step", PAGE_UP),
    ("Answer the question", f"{ALT}+A"),
    ("Show me", f"{ALT}+S"),
    ("Reset the step", f"{ALT}+R"),
)


def show_manual(window: Workbench, page: str = "") -> None:
    """Without a page, it opens where the reader left it."""
    from gui.manual.window import ManualWindow

    if (manual := window.findChild(ManualWindow)) is None:
        manual = ManualWindow(window)
        manual.lesson_asked.connect(window.lessons_menu.open_lesson)
    manual.open_at(page)


def show_shortcuts(window: Workbench) -> None:
    dialog, sheet = QDialog(window), QTreeWidget(columnCount=2)
    dialog.setWindowTitle("Keys and Mouse")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    sections = {"On the canvas": list(_ON_THE_CANVAS), "In a lesson": list(_IN_A_LESSON)}
    for menu in window.menus:
        sections[menu.menuAction().iconText()] = [
            (action.iconText(), action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
            for action in menu.actions()
            if action.shortcuts()
        ]
    for title, rows in sections.items():
        if rows:
            section = QTreeWidgetItem(sheet, [title])
            section.setFont(0, bold_font())
            section.addChildren([QTreeWidgetItem(list(row)) for row in rows])
    sheet.setAccessibleName("Keys and mouse")
    sheet.setHeaderHidden(True)
    sheet.setRootIsDecorated(False)
    sheet.setAlternatingRowColors(True)
    sheet.expandAll()
    sheet.resizeColumnToContents(0)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(sheet, buttons, margins=11, spacing=6))
    line = dialog.fontMetrics().height()
    dialog.resize(38 * line, min(40 * line, window.height()))
    dialog.show()


def show_about(window: Workbench) -> None:
    box = message_box(window, "About Separatrix", f"Separatrix {__version__}")
    credits = "\n\n".join(f"{s.title}: {s.credit} {s.licence}." for s in SAMPLES.values())
    box.setInformativeText(f"A playground for classification, under the MIT licence.\n\n{credits}")
    box.setIconPixmap(window.windowIcon().pixmap(64))
    box.open()
