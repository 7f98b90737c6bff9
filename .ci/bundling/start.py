"""What a bundle runs: `main`, once other programs can be started as they would be from Python."""

import multiprocessing
import os
import sys
from pathlib import Path

from main import main

if sys.platform == "win32":
    # Children get a hidden console, which their own children share instead of opening one.
    sys.executable = str(Path(sys.executable).with_name("separatrix.exe"))
elif sys.platform == "linux":
    # The system's programs must not load our libraries. Our own children set the path afresh.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
# For `n_jobs` in a user's classifier, joblib would start this program as if it were Python.
os.environ["JOBLIB_MULTIPROCESSING"] = "0"
multiprocessing.freeze_support()
main()
