"""What goes into a bundle, and what stays out."""

import importlib.util
import re
import sys
import tomllib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from bundling.layout import ROOT, files_in

# Ours are found by name at run time. A user's own classifier may import any part of the others.
_WHOLE_PACKAGES = ("engine", "gui", "numpy", "scipy", "sklearn", "joblib")
_FOUND_BY_NAME = [f"matplotlib.backends.backend_{name}" for name in ("agg", "pdf", "svg")]
WITH_DATA = ("latex2mathml", "ziafont", "ziamath", "scipy")

_UNUSED_STANDARD_MODULES = """
    _curses _curses_panel _dbm _gdbm _tkinter antigravity curses distutils ensurepip idlelib lib2to3
    nis pydoc_data readline test this tkinter turtle turtledemo venv
"""
_UNUSED_LIBRARY_MODULES = """
    PIL._avif PIL._imagingcms PIL._imagingft PIL._imagingtk PIL._webp PIL.ImageQt
    PySide6.QtDBus PySide6.QtNetwork PySide6.QtTest PySide6.QtUiTools
    numpy._pyinstaller numpy.distutils onnx.backend onnx.reference pyqtgraph.examples
    pyqtgraph.opengl
"""
_TEST_MODULE = re.compile(r"\.(tests?|conftest|__main__|_build_utils)(\.|$)")
_UNUSED_FILE = re.compile(
    r"""
    /tests/ | \.(pyi|pyx|pxd|pxi|tp|c|cpp|h|a|lib|build)$
    | ^matplotlib/mpl-data/(images|sample_data)/
    | ^pyqtgraph/icons/peegee/
    # The app draws without OpenGL, speaks English, and its pictures are PNG and SVG.
    | opengl32sw | ^PySide6/(Qt/)?translations/
    | /plugins/(egldevice|generic|network|tls|xcbgl|wayland-graphics)
    | /plugins/imageformats/(?!(lib)?qsvg)
    | /plugins/platforms/(?!(lib)?q(windows|cocoa|xcb|wayland|offscreen))
    | virtualkeyboard | libqgtk3 | Qt6?(Egl|Network|Pdf|Qml|Quick)
    # Part of Windows 10.
    | ^(api-ms-win-|ucrtbase)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Of the system's libraries, a Linux bundle takes just those that another desktop may well lack.
LINUX_LIBRARIES = [
    *(f"lib{name}.so*" for name in ("bz2", "ffi")),
    *(f"libxcb-{name}.so*" for name in ("cursor", "icccm", "image", "keysyms", "shape", "xkb")),
    "libxcb-*util.so*",
]


def libraries() -> list[metadata.Distribution]:
    """All that the project depends on, directly or not."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pending, found = list(project["dependencies"]), {}
    while pending:
        wanted = Requirement(pending.pop())
        if wanted.marker and not wanted.marker.evaluate({"extra": ""}):
            continue
        try:
            library = metadata.distribution(wanted.name)
        except metadata.PackageNotFoundError:
            sys.exit(f'{wanted.name} is missing. Run: python -m pip install -e ".[bundle]"')
        if library.name not in found:
            found[library.name] = library
            pending += library.requires or ()
    return sorted(found.values(), key=lambda library: library.name.lower())


def excluded_modules() -> list[str]:
    """Libraries import pandas and the like if they can, so all else that is installed is named."""
    needed = {library.name for library in libraries()} | {"separatrix"}
    owners = metadata.packages_distributions()
    others = {name for name in owners if name.isidentifier() and needed.isdisjoint(owners[name])}
    unused = (_UNUSED_STANDARD_MODULES + _UNUSED_LIBRARY_MODULES).split()
    return sorted({*unused, *others} - {*_WHOLE_PACKAGES, "main", "resources"})


def hidden_modules() -> list[str]:
    """Those that no import statement leads to."""
    unused = tuple(f"{name}." for name in excluded_modules())
    packages = {*_WHOLE_PACKAGES, *(n for n in sys.stdlib_module_names if not n.startswith("__"))}
    return _FOUND_BY_NAME + sorted(
        module
        for package in packages
        if f"{package}." not in unused
        for module in _modules_of(package)
        if not f"{module}.".startswith(unused) and not _TEST_MODULE.search(module)
    )


def _modules_of(package: str) -> Iterator[str]:
    """By their files, since importing them all would be slow."""
    if (spec := importlib.util.find_spec(package)) is None:
        return
    yield package
    for folder in map(Path, spec.submodule_search_locations or ()):
        for path in files_in(folder):
            parts = (package, *path.parent.relative_to(folder).parts, path.name.split(".")[0])
            if path.suffix in (".py", ".so", ".pyd") and all(map(str.isidentifier, parts)):
                yield ".".join(parts).removesuffix(".__init__")


def own_data() -> list[tuple[str, str]]:
    """Each file, and its folder in the bundle."""
    return [
        (str(path), str(place / path.parent.relative_to(ROOT / folder)))
        for folder, place in (("resources", Path("resources")), ("docs", Path("resources/docs")))
        for path in files_in(ROOT / folder)
        if path.suffix not in (".py", ".pyc")
    ]


def is_used(name: str) -> bool:
    """Of a file that PyInstaller would put at this place in the bundle."""
    path = Path(name)
    if path.match("qtawesome/fonts/*"):
        # Where Windows blocks our one font, qtawesome installs it, and then loads all the others.
        return sys.platform == "win32" or path.name.startswith("materialdesignicons6")
    return not _UNUSED_FILE.search(path.as_posix())
