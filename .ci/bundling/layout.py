"""The names and places that the steps share."""

import runpy
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD, DIST = ROOT / "build" / "bundle", ROOT / "dist"

NAME = "Separatrix"
VERSION: str = runpy.run_path(str(ROOT / "engine" / "__init__.py"))["__version__"]
FOLDER, APP = DIST / NAME, DIST / f"{NAME}.app"
# Windows ignores case, so the program without a console is named as pythonw is.
PROGRAM, WINDOWED_PROGRAM = "separatrix", "separatrixw"
# The user may install into a folder that holds other things, even another program's `_internal`.
CONTENTS = "separatrix-files"
WINDOWS_ICON, MAC_ICON = BUILD / "icon.ico", BUILD / "icon.icns"


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if not path.is_dir())
