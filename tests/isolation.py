"""Keeps tests, benchmarks and their child processes away from the user's own files."""


def private_environment(home):
    """Off screen, even the clipboard is the process's own."""
    places = ("SEPARATRIX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
    return dict.fromkeys(places, str(home)) | {"QT_QPA_PLATFORM": "offscreen"}
