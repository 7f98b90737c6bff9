"""Gathers the licences of all that a bundle holds."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from bundling.contents import libraries
from bundling.layout import BUILD, HERE, ROOT, files_in

_FOLDER = BUILD / "licences"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
# Their wheels lack the licence that we use them under. licences/README.txt names it.
_COVERED = {"latex2mathml", "PySide6_Essentials", "shiboken6"}


def gather_licences(binaries: list[Path]) -> Path:
    shutil.rmtree(_FOLDER, ignore_errors=True)
    shutil.copytree(HERE / "licences", _FOLDER)
    _copy("Separatrix", [ROOT / "LICENSE", ROOT / "resources" / "samples" / "README.md"])
    homes = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    _copy(f"Python-{sys.version.split()[0]}", [f for home in homes for f in home.glob("LICENSE*")])
    for library in (*libraries(), metadata.distribution("pyinstaller")):
        texts = [
            Path(str(file.locate()))
            for file in library.files or ()
            if _LICENCE_FILE.match(file.name) and file.suffix not in (".py", ".pyc")
        ]
        if library.name in _COVERED:
            texts = [HERE / "licences" / "README.txt"]
        _copy(f"{library.name}-{library.version}", texts)
    for name, texts in (*_debian_packages(binaries), *_conda_packages(binaries)):
        _copy(name, texts)
    return _FOLDER


def _copy(name: str, texts: Iterable[Path]) -> None:
    """Into one file, as a library's own folders would make paths too long for Windows."""
    parts = [b"==== %s ====\n\n%s\n" % (path.name.encode(), path.read_bytes()) for path in texts]
    if not parts:
        sys.exit(f"No licence was found for {name}. See {Path(__file__).name}.")
    (_FOLDER / f"{name}.txt").write_bytes(b"\n".join(parts))


def _debian_packages(binaries: list[Path]) -> Iterator[tuple[str, list[Path]]]:
    names = [f"*/{path.name}" for path in binaries if path.parent.name.endswith("-linux-gnu")]
    if names and shutil.which("dpkg"):
        owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True, check=False)
        for package in set(re.findall(r"^[\w.+-]+(?=:)", owners.stdout, re.MULTILINE)):
            yield package, [Path("/usr/share/doc", package, "copyright")]


def _conda_packages(binaries: list[Path]) -> Iterator[tuple[str, list[Path]]]:
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_text("utf-8"))
        is_used = {Path(sys.base_prefix, file) for file in package["files"]}.intersection(binaries)
        texts = files_in(Path(package["extracted_package_dir"], "info", "licenses"))
        if is_used and texts:
            yield record.stem, texts
