"""Samples, lessons, icons and the manual, which ship with the app."""

from pathlib import Path

FOLDER = Path(__file__).parent
# A wheel and a bundle hold the manual in this folder. A checkout has it beside.
MANUAL = FOLDER / "docs" if (FOLDER / "docs").is_dir() else FOLDER.parent / "docs"
