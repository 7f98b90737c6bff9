"""Says what the system lacks for a window."""

import ctypes
import os
import sys

from engine.core.errors import InputError

# The shared libraries that Qt needs on Linux, and their Debian and Ubuntu packages.
_QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def check_system() -> None:
    """Qt itself would abort, without saying what to do."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or "wayland" * ("WAYLAND_DISPLAY" in os.environ)
    uses_x11 = platform in ("", "xcb")
    needed = _QT_LIBRARIES | (_X11_LIBRARIES if uses_x11 else {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        raise InputError(
            "Qt needs system libraries that are not installed. On Debian or Ubuntu, run:\n"
            f"    sudo apt install {' '.join(missing)}"
        )
    if uses_x11 and not os.environ.get("DISPLAY"):
        raise InputError(
            "There is no display to open a window on. “fit” and “predict” work without one."
        )
