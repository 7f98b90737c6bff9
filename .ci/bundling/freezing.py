"""Has PyInstaller make the folder and, on macOS, the app. It runs inside PyInstaller."""

import filecmp
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_data_files

from bundling import contents, layout
from bundling.icons import write_icons
from bundling.layout import FOLDER, HERE, NAME, PROGRAM, ROOT, VERSION, files_in
from bundling.licences import gather_licences
from engine.files.kinds import PROJECT_SUFFIX

_IDENTIFIER = "com.separatrix.Separatrix"
# The first has matplotlib list the fonts again at every start. The second loads Qt even for `fit`,
# and before `check_system` can say what Qt lacks. Only a macOS app's layout needs it.
_UNWANTED_HOOKS = {"pyi_rth_mplconfig"} | (
    set() if sys.platform == "darwin" else {"pyi_rth_pyside6"}
)


def freeze() -> None:
    write_icons()
    found = Analysis(
        [str(HERE / "start.py")],
        pathex=[str(ROOT)],
        datas=contents.own_data() + [d for p in contents.WITH_DATA for d in collect_data_files(p)],
        hiddenimports=contents.hidden_modules(),
        excludes=contents.excluded_modules(),
        hooksconfig={"matplotlib": {"backends": "Agg"}},
    )
    if sys.platform == "linux":
        found.exclude_system_libraries(contents.LINUX_LIBRARIES)
    files = [entry for entry in found.binaries + found.datas if contents.is_used(entry[0])]
    licences = gather_licences([Path(source) for _, source, kind in files if kind == "BINARY"])
    files += [(str(f.relative_to(licences.parent)), str(f), "DATA") for f in files_in(licences)]

    code = PYZ(found.pure), [entry for entry in found.scripts if entry[0] not in _UNWANTED_HOOKS]
    programs = [_program(code, PROGRAM, has_console=sys.platform != "darwin")]
    if sys.platform == "win32":
        programs.append(_program(code, layout.WINDOWED_PROGRAM, has_console=False))
    folder = COLLECT(*programs, files, name=NAME)
    if sys.platform == "linux":
        _shrink_linux_libraries()
    if sys.platform == "darwin":
        icon, name = str(layout.MAC_ICON), layout.APP.name
        BUNDLE(folder, name=name, icon=icon, bundle_identifier=_IDENTIFIER, info_plist=_mac_info())


def _program(code: tuple[Any, Any], name: str, has_console: bool) -> Any:
    on_windows = sys.platform == "win32"
    return EXE(
        *code,
        name=name,
        console=has_console,
        exclude_binaries=True,
        contents_directory=layout.CONTENTS,
        icon=str(layout.WINDOWS_ICON) if on_windows else None,
        version=_windows_info() if on_windows else None,
    )


def _shrink_linux_libraries() -> None:
    """A wheel's `.libs` are patched, and `strip` can break them. Two wheels may hold the same."""
    seen: dict[str, Path] = {}
    for path in files_in(FOLDER):
        if ".so" not in path.suffixes or path.is_symlink():
            continue
        if path.parent.suffix != ".libs":
            subprocess.run(["strip", "--strip-unneeded", path], check=True)
        elif (first := seen.setdefault(path.name, path)) != path and filecmp.cmp(first, path):
            path.unlink()
            path.symlink_to(Path("..", first.parent.name, first.name))


def _windows_info() -> Any:
    """The name that the taskbar, the Task Manager and Open With show."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", VERSION)[:3]), 0)
    texts = {"FileDescription": NAME, "ProductName": NAME, "ProductVersion": VERSION}
    # American English, in Unicode.
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 0x4B0])])
    fixed = info.FixedFileInfo(filevers=numbers, prodvers=numbers)
    return info.VSVersionInfo(fixed, [info.StringFileInfo([table]), language])


def _mac_info() -> dict[str, object]:
    project, title = f"{_IDENTIFIER}.project", f"{NAME} project"
    tags = "".join(library.read_text("WHEEL") or "" for library in contents.libraries())
    oldest = max((int(a), int(b)) for a, b in re.findall(r"macosx_(\d+)_(\d+)", tags))
    return {
        "CFBundleShortVersionString": VERSION,
        "CFBundleVersion": VERSION,
        "LSMinimumSystemVersion": ".".join(map(str, oldest)),
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": title,
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [project],
            }
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": project,
                "UTTypeDescription": title,
                "UTTypeConformsTo": ["public.json"],
                "UTTypeTagSpecification": {"public.filename-extension": [PROJECT_SUFFIX[1:]]},
            }
        ],
    }
