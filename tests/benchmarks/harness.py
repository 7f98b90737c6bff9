"""Time Separatrix beside its peers: `python -m tests.benchmarks [--seed N] [GROUP...]`.

To add a group, write a module here and add its name to `GROUPS`. The first line of the module's
docstring heads its table, and its `CASES` is a list of `Case`. A case's function takes the seed,
runs in a process of its own, asserts that the answers are right, and returns a `Result`.

A wrong answer makes the command fail. A missed target is only marked, as timings are noisy.
"""

import argparse
import importlib
import json
import os
import resource
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

GROUPS = ("window", "inspectors", "first_use", "fit", "k", "regions", "command", "growth", "cancel")
ROOT = Path(__file__).parents[2]


class Result(NamedTuple):
    """Times are in seconds. Take `memory` before loading a peer, so that it is ours alone."""

    ours: float
    memory: float
    peer: float | None = None
    note: str = ""


class Case(NamedTuple):
    """Targets: at least `ratio` times the peer's speed, at most `seconds`, at most `memory` MiB."""

    name: str
    run: Callable[[int], Result]
    ratio: float | None = None
    seconds: float | None = None
    memory: float | None = None


def timed(work, budget=0.4, warm=False):
    """The shortest time of as many runs as fit the budget, and the answer.

    The first run pays for late imports, so it stands alone only if it is long or all is `warm`.
    """
    times = []
    while sum(times) < budget or (len(times) == 1 and times[0] < 2 and not warm):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def peak_memory(who=resource.RUSAGE_SELF):
    """The most that the process has held so far, in MiB."""
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _time(seconds):
    if seconds is None:
        return ""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def _cells(case, result):
    ratio = result.peer and result.peer / result.ours
    targets = {}
    if case.ratio:
        targets[f"{case.ratio:g}×"] = ratio >= case.ratio
    if case.seconds:
        targets[_time(case.seconds)] = result.ours <= case.seconds
    if case.memory:
        targets[f"{case.memory:,} MiB"] = result.memory <= case.memory
    return (
        _time(result.ours),
        _time(result.peer),
        f"{ratio:.{1 if ratio >= 1 else 2}f}×" if ratio else "",
        ", ".join(text if met else f"**{text} missed**" for text, met in targets.items()),
        f"{result.memory:,.0f} MiB",
        result.note,
    )


def _group(name):
    return importlib.import_module(f"tests.benchmarks.{name}")


def _print_table(group, seed, only, scratch):
    """Return whether all the answers were right."""
    module, right = _group(group), True
    print(f"\n### {module.__doc__.splitlines()[0].rstrip('.')}\n")
    print("| Case | Separatrix | Peer | Ratio | Target | Peak memory | Note |")
    print("|---|--:|--:|--:|---|--:|---|")
    # As in an installed copy, bytecode is cached and BLAS has one thread.
    as_installed = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": scratch}
    as_installed.setdefault("OPENBLAS_NUM_THREADS", "1")
    for index, case in enumerate(module.CASES):
        if only not in case.name:
            continue
        command = [sys.executable, "-m", __package__, group, f"--seed={seed}", f"--case={index}"]
        done = subprocess.run(command, cwd=ROOT, env=as_installed, capture_output=True, text=True)
        if done.returncode:
            print(done.stderr, file=sys.stderr)
            right, cells = False, [""] * 5 + ["**FAILED**"]
        else:
            cells = _cells(case, Result(*json.loads(done.stdout.splitlines()[-1])))
        print("|", " | ".join([case.name, *cells]), "|", flush=True)
    return right


def main():
    parser = argparse.ArgumentParser(f"python -m {__package__}")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--only", default="", metavar="TEXT", help="cases with this in their name")
    parser.add_argument("--case", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group named {min(unknown)}")
    if options.case is not None:
        print(json.dumps(_group(options.groups[0]).CASES[options.case].run(options.seed)))
        return
    print(f"Seed {options.seed}, on {os.cpu_count()} cores.")
    with tempfile.TemporaryDirectory() as scratch:
        groups = options.groups or GROUPS
        right = [_print_table(group, options.seed, options.only, scratch) for group in groups]
    sys.exit(0 if all(right) else "Some cases failed.")
