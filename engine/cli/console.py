"""Ending a command with a short message and an exit code, whatever goes wrong."""

import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from engine.core.errors import InputError
from engine.core.wording import printable

PROGRAM = "separatrix"
HEADLESS_COMMANDS = "fit", "predict", "check"
# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def complain(message: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"{PROGRAM}:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def exit_code_of(command: Callable[[], int]) -> int:
    """Run a command. Under `python -X dev`, a fault in the program keeps its traceback."""
    try:
        _prepare_output()
        try:
            return command()
        finally:
            sys.stdout.flush()
    except InputError as error:
        complain(str(error))
    except KeyboardInterrupt:
        complain("Interrupted.")
        return _INTERRUPTED
    except MemoryError:
        complain("There is not enough memory. Use fewer rows or features, or a lower degree.")
    except OSError as error:
        _discard_output()
        # Windows calls a closed pipe an invalid argument. An error about a file names the file.
        is_invalid = error.errno == errno.EINVAL and error.filename is None
        if isinstance(error, BrokenPipeError) or is_invalid:
            return _PIPE_CLOSED
        complain(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.")
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        complain(f"A fault in the program stopped it ({type(error).__name__}: {error}).")
    return 1


def _prepare_output() -> None:
    """Files and pipes get UTF-8. A terminal gets escapes for what it cannot show."""
    if sys.stdout is None:
        sys.stdout = io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def _discard_output() -> None:
    """Python flushes standard output once more on exit, and would print that failure too."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
