"""Reading a lesson, and making sure that this window can show it. Runs on the worker."""

import re
from pathlib import Path

from PySide6.QtSvg import QSvgRenderer

from engine.core.errors import InputError
from engine.lessons.lesson import Lesson
from engine.lessons.loading import Venue, load_lesson
from gui.canvas.tools import TOOLS
from gui.widgets.formula import can_typeset, latex_to_svg

_LONGEST_FORMULA = 400
_LARGEST_PIXELS = 2_000
# A few macros that call each other could take for ever to expand.
_MACRO = re.compile(r"\\(?:newcommand|newenvironment|def|DeclareMathOperator)(?![A-Za-z])")


def check_formula(latex: str) -> None:
    name = f"The formula “{latex[:60]}{'…' * (len(latex) > 60)}”"
    if len(latex) > _LONGEST_FORMULA:
        raise InputError(f"{name} is longer than {_LONGEST_FORMULA} characters.")
    if _MACRO.search(latex):
        raise InputError(f"{name} defines a macro, which a lesson cannot do.")
    try:
        size = QSvgRenderer(latex_to_svg(latex).encode()).viewBoxF().size()
    except Exception:  # The typesetter's errors share no base class.
        raise InputError(f"{name} is not LaTeX that can be typeset.") from None
    if not can_typeset(latex):
        raise InputError(f"{name} has letters that the mathematical font lacks.")
    if not all(0 < side < _LARGEST_PIXELS for side in (size.width(), size.height())):
        raise InputError(f"{name} is empty, or too large to show.")


VENUE = Venue(TOOLS, check_formula)


def read_lesson(path: Path, trust_formulas: bool = False) -> Lesson:
    """Trying every formula takes most of the time."""
    return load_lesson(path, Venue(TOOLS, lambda _: None) if trust_formulas else VENUE)
