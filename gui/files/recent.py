"""The files that were last opened or saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu, QWidget

from gui.widgets.text import button_text

_KEY = "files/recent"
_FOLDER = "files/folder"
_MOST = 10


def recent_files() -> list[Path]:
    names = QSettings().value(_KEY, [], list)
    return [Path(str(name)) for name in names] if isinstance(names, list) else []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue(_KEY, [str(path) for path in paths][:_MOST])
    remember_folder_of(path)


def last_folder() -> Path:
    """Where a file dialog should start."""
    return Path(str(QSettings().value(_FOLDER, str(Path.home()))))


def remember_folder_of(path: Path) -> None:
    QSettings().setValue(_FOLDER, str(path.absolute().parent))


def recent_menu(parent: QWidget, open_file: Callable[[Path], None]) -> QMenu:
    """Files are not looked for here: one on a network drive could hold the menu up."""

    def fill() -> None:
        menu.clear()
        for path in (paths := recent_files()):
            action = menu.addAction(button_text(f"{path.name}  —  {path.parent}"))
            action.triggered.connect(partial(lambda path, *_: open_file(path), path))
        menu.addSeparator()
        menu.addAction("Clear List", lambda: QSettings().remove(_KEY)).setEnabled(bool(paths))

    menu = QMenu("Open &Recent", parent)
    menu.aboutToShow.connect(fill)
    return menu
