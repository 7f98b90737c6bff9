"""Where the app keeps things for its user: Qt's standard places, unless it is given a folder."""

import os
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QSettings, QStandardPaths  # noqa: TID251

HOME_VARIABLE = "SEPARATRIX_HOME"


def _own_home() -> Path | None:
    return Path(home).absolute() if (home := os.environ.get(HOME_VARIABLE)) else None


def locate_storage() -> None:
    """Call before any `QSettings()` or `data_folder()`. It needs no application yet."""
    QCoreApplication.setApplicationName("Separatrix")
    QCoreApplication.setOrganizationName("Separatrix")
    if home := _own_home():
        # The native format is the registry on Windows and a plist on macOS, which cannot be moved.
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))


def data_folder() -> Path:
    """For all that is not a setting. It may not exist yet."""
    standard = QStandardPaths.StandardLocation.AppLocalDataLocation
    return _own_home() or Path(QStandardPaths.writableLocation(standard))


def progress_file() -> Path:
    return data_folder() / "progress.json"
