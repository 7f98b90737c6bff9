"""The `check` command. Some tabs need a window, so it has one that needs no display."""

import os
from functools import partial
from pathlib import Path
from typing import TextIO

from engine.core.errors import InputError
from engine.core.wording import counted, printable
from engine.files.kinds import file_kind
from gui.shell.system import check_system


def run_check(path: Path, out: TextIO) -> int:
    if (kind := file_kind(path)) != "table":
        raise InputError(f"{path} is a {kind}. Give a lesson's .toml file.")
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    check_system()
    from PySide6.QtWidgets import QApplication

    from engine.lessons.checking import lesson_faults
    from gui.lessons.hidden_window import HiddenWindow, window_readings
    from gui.lessons.reading import read_lesson
    from gui.shell.application import configure

    if QApplication.instance() is None:
        configure(QApplication(["separatrix"]))
    lesson, window, faults = read_lesson(path), HiddenWindow(), 0
    try:
        for fault in lesson_faults(lesson, partial(window_readings, window.arranger)):
            faults += 1
            print(printable(fault), file=out, flush=True)
    finally:
        window.dispose()
    for number, step in enumerate(lesson.steps, 1):
        if step.task and not step.task.solution:
            print(f"Step {number} has no `solution`, so its task may be impossible.", file=out)
    found = counted(faults, "fault") if faults else "no faults"
    print(printable(f"{path.name}: {counted(len(lesson.steps), 'step')}, {found}."), file=out)
    return int(faults > 0)
