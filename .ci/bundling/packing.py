"""Packs the built folder into one file to download."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path, PureWindowsPath

from bundling import layout
from bundling.layout import DIST, FOLDER, HERE, NAME, PROGRAM, VERSION, files_in


def pack() -> Path:
    """By what the folder holds, since makensis runs on any system."""
    if (FOLDER / f"{PROGRAM}.exe").exists():
        return _installer(DIST / f"{NAME}-{VERSION}-windows-setup.exe")
    if sys.platform == "darwin":
        return _disk_image(DIST / f"{NAME}-{VERSION}-macos-{platform.machine()}.dmg")
    return _archive(DIST / f"{NAME}-{VERSION}-linux-{platform.machine()}.tar.xz")


def _archive(path: Path) -> Path:
    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with tarfile.open(path, "w:xz") as archive:
        archive.add(FOLDER, NAME, filter=without_owner)
    return path


def _disk_image(path: Path) -> Path:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["ditto", layout.APP, Path(folder, layout.APP.name)], check=True)
        Path(folder, "Applications").symlink_to("/Applications")
        # ULMO is compressed with LZMA.
        options = ("-ov", "-format", "ULMO", "-fs", "HFS+", "-volname", NAME, "-srcfolder", folder)
        subprocess.run(["hdiutil", "create", *options, path], check=True)
    return path


def _installer(path: Path) -> Path:
    usual_place = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    if (makensis := shutil.which("makensis") or shutil.which(usual_place)) is None:
        sys.exit(
            "The folder is built, but the installer needs makensis, which is missing. Install NSIS "
            "(winget install NSIS.NSIS, or apt install nsis), then run this with --only download."
        )
    removals = layout.BUILD / "removals.nsh"
    removals.write_text(removal_script(FOLDER), "utf-8-sig")
    values = {
        "NAME": NAME,
        "VERSION": VERSION,
        "PROGRAM": f"{PROGRAM}.exe",
        "WINDOWED_PROGRAM": f"{layout.WINDOWED_PROGRAM}.exe",
        "KIBIBYTES": sum(file.stat().st_size for file in files_in(FOLDER)) >> 10,
        "FILES": FOLDER / "*",
        "ICON": layout.WINDOWS_ICON,
        "REMOVALS": removals,
        "OUTPUT": path,
    }
    options = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([makensis, "-V2", "-WX", *options, HERE / "installer.nsi"], check=True)
    return path


def removal_script(folder: Path) -> str:
    """Deletes each of our files by name, and then each of our folders if it is empty."""
    lines = []
    for path in sorted(folder.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)
