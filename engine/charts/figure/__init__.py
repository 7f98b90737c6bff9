"""Drawing charts with matplotlib. Slow to import, so `engine.charts.export` loads it late."""

import sys

if sys.platform == "win32":
    import ctypes
    from importlib import import_module
    from importlib.util import find_spec
    from pathlib import Path

    # As it loads, ft2font holds Windows' loader lock and waits for Python's. A thread that has
    # Python's and needs the loader's would hang for good. Unlike an import, PyDLL keeps Python's.
    _SEARCH_AS_PYTHON_DOES = 0x1100
    _spec = find_spec("matplotlib")
    for _folder in (_spec and _spec.submodule_search_locations) or ():
        for _library in Path(_folder).glob("ft2font*.pyd"):
            ctypes.PyDLL("kernel32").LoadLibraryExW(str(_library), None, _SEARCH_AS_PYTHON_DOES)
    # Loaded but never imported, it would crash at the exit.
    import_module("matplotlib.ft2font")
