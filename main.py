"""Separatrix: open the window, or fit and predict from the command line."""

import os
import sys

from engine.cli.console import HEADLESS_COMMANDS, exit_code_of
from engine.core.jobs import CHILD_OPTION, on_termination


def _run() -> int:
    # Each command imports only what it needs, where Ctrl+C is already handled.
    from engine.cli.arguments import parse

    request = parse(sys.argv[1:])
    if request.command in HEADLESS_COMMANDS:
        on_termination(sys.exit)
    if request.command == "fit":
        from engine.cli.fit import run_fit

        run_fit(request, sys.stdout)
        return 0
    if request.command == "predict":
        from engine.cli.predict import run_predict

        run_predict(request, sys.stdout)
        return 0
    if request.command == "check":
        from gui.shell.check import run_check

        return run_check(request.files[0], sys.stdout)
    from gui.shell.launch import launch

    return launch(next(iter(request.files), None), request.table_options, request.overrides)


def main() -> None:
    # On our narrow matrices more threads gain little, and on a busy machine they cost dearly.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:] == [CHILD_OPTION]:
        from engine.core.process import serve_parent

        serve_parent()
    if sys.argv[1:] and sys.argv[1] in HEADLESS_COMMANDS:
        sys.exit(exit_code_of(_run))
    from gui.shell.failed_start import with_failure_shown

    sys.exit(exit_code_of(lambda: with_failure_shown(_run)))


if __name__ == "__main__":
    main()
