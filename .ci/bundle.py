"""Build dist/Separatrix/, which needs no Python, and from it this system's download."""

import argparse
import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

from bundling.layout import BUILD, DIST, FOLDER, HERE, ROOT, files_in
from bundling.packing import pack

MOST_INSTALLED, MOST_DOWNLOAD = 300 << 20, 100_000_000


def build_folder() -> None:
    if importlib.util.find_spec("PyInstaller") is None:
        sys.exit('PyInstaller is missing. Install it with: python -m pip install -e ".[bundle]"')
    if sys.platform == "linux" and not all(map(shutil.which, ("objdump", "strip"))):
        sys.exit("objdump or strip is missing. Install the package binutils.")
    places = ("--distpath", str(DIST), "--workpath", str(BUILD))
    command = (sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places)
    print("Collecting the program and its libraries. This takes a few minutes.", flush=True)
    subprocess.run([*command, str(HERE / "separatrix.spec")], cwd=ROOT, check=True)


def check_size(path: Path, most: int) -> None:
    files = files_in(path) if path.is_dir() else [path]
    size = sum(file.lstat().st_size for file in files)
    print(f"{path.name}: {size / 1e6:.1f} MB ({size / 2**20:.1f} MiB)", flush=True)
    if size > most:
        sys.exit(f"That is {(size - most) / 1e6:.1f} MB over the limit. See bundling/contents.py.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("folder", "download"), help="take just this step")
    only = parser.parse_args().only
    try:
        if only != "download":
            build_folder()
        elif not FOLDER.is_dir():
            sys.exit(f"{FOLDER} is missing. Build it first, with --only folder.")
        check_size(FOLDER, MOST_INSTALLED)
        if only != "folder":
            check_size(pack(), MOST_DOWNLOAD)
    except subprocess.CalledProcessError as error:
        sys.exit(f"This command failed: {subprocess.list2cmdline(error.cmd)}")


if __name__ == "__main__":
    main()
