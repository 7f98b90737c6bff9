"""Asking for a path, or before something is lost."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.core.atomic import check_writable
from engine.core.errors import InputError
from gui.files.recent import last_folder, remember_folder_of
from gui.widgets.text import message_box

Button = QMessageBox.StandardButton


def warn(parent: QWidget, title: str, error: Exception) -> None:
    """Show bad input. A cancel needs no word, and the worker reports any other error."""
    if isinstance(error, InputError):
        message_box(parent, title, str(error)).open()


def ask(parent: QWidget, title: str, text: str, buttons: Button, default: Button) -> Button:
    box = message_box(parent, title, text)
    box.setStandardButtons(buttons)
    box.setDefaultButton(default)
    return Button(box.exec())


def confirm(parent: QWidget, title: str, question: str) -> bool:
    return ask(parent, title, question, Button.Yes | Button.No, Button.No) == Button.Yes


def path_to_open(parent: QWidget, title: str, kind: str) -> Path | None:
    filters = f"{kind};;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(last_folder()), filters)
    return Path(name) if name else None


def path_to_write(
    parent: QWidget,
    title: str,
    stem: str,
    formats: Mapping[str, str],
    check: Callable[[Path], None] = check_writable,
) -> Path | None:
    """Ask for a path that passes `check`. `formats` maps each extension to its name.

    The chosen format's extension is added to a name without one. With only one format, it is also
    added to a name with another.
    """
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}
    suggestion = last_folder() / (stem + (next(iter(formats)) if len(formats) == 1 else ""))
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(suffixes))
    if not name:
        return None
    path = typed = Path(name)
    if typed.suffix.lower() not in formats and (len(formats) == 1 or not typed.suffix):
        path = Path(name + suffixes.get(chosen, next(iter(formats))))
    try:
        check(path)
    except InputError as error:
        warn(parent, title, error)
        return None
    # The dialog asked only about the name as it was typed.
    question = f"{path.name} already exists. Replace it?"
    if path != typed and path.exists() and not confirm(parent, title, question):
        return None
    remember_folder_of(path)
    return path
