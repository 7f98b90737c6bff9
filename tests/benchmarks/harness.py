"""Time Separatrix beside its peers: `python -m tests.benchmarks [--seed N] [GROUP...]`.

To add a group, write a module here and add its name to `GROUPS`. The first line of the module's
docstring heads its table, and its `CASES` is a list of `Case`. A case's function takes the seed,
asserts that the answers are right, and returns a `Result`. It runs in a process of its own, unless
it names a `process` to share with the cases next to it.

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
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

GROUPS = (
    *("start", "window", "inspectors", "judging", "first_use", "fit", "k", "regions", "models"),
    *("command", "growth", "cancel"),
)
ROOT = Path(__file__).parents[2]
OPTIONS = argparse.Namespace()
# What the cases of one process share. It is closed after the last.
SHARED = ExitStack()


class Result(NamedTuple):
    """Times are in seconds. `memory` is in MiB, and only for a process that is ours alone."""

    ours: float
    peer: float | None = None
    note: str = ""
    memory: float | None = None


class Case(NamedTuple):
    """Targets: at least `ratio` times the peer's speed, at most `seconds`, at most `memory` MiB."""

    name: str
    run: Callable[[int], Result]
    ratio: float | None = None
    seconds: float | None = None
    memory: float | None = None
    process: str = ""


def together(cases, process="all"):
    return [case._replace(process=process) for case in cases]


def timed(work, budget=0.1, warm=False):
    """The shortest time of as many runs as fit the budget, and the answer.

    The first run pays for late imports, so it stands alone only if it is long or all is `warm`.
    """
    times, clock = [], time.process_time if OPTIONS.cpu else time.perf_counter
    while sum(times) < budget or (len(times) == 1 and times[0] < 3 and not warm):
        start = clock()
        answer = work()
        times.append(clock() - start)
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
        f"{result.memory:,.0f} MiB" if result.memory else "",
        result.note,
    )


def _group(name):
    return importlib.import_module(f"tests.benchmarks.{name}")


def _run_cases(group, indices):
    """In the child: a line for each case, which is `null` if it failed."""
    with SHARED:
        for index in indices:
            try:
                result = _group(group).CASES[index].run(OPTIONS.seed)
            except Exception:
                traceback.print_exc()
                result = None
            print(json.dumps(result), flush=True)


def _print_table(group):
    """Return whether all the answers were right."""
    module, right, before = _group(group), True, os.times()
    chosen = {i: case for i, case in enumerate(module.CASES) if OPTIONS.only in case.name}
    if not chosen:
        return True
    print(f"\n### {module.__doc__.splitlines()[0].rstrip('.')}\n")
    print("| Case | Separatrix | Peer | Ratio | Target | Peak memory | Note |")
    print("|---|--:|--:|--:|---|--:|---|")
    command = [sys.executable, "-m", __package__, *sys.argv[1:], f"--seed={OPTIONS.seed}"]
    for _, (*indices,) in groupby(chosen, lambda index: chosen[index].process or index):
        asked = [*command, "--cases", group, *map(str, indices)]
        with subprocess.Popen(asked, cwd=ROOT, stdout=subprocess.PIPE) as child:
            for case in map(chosen.get, indices):
                answer = json.loads(child.stdout.readline() or "null")
                cells = _cells(case, Result(*answer)) if answer else [""] * 5 + ["**FAILED**"]
                right &= bool(answer)
                print("|", " | ".join([case.name, *cells]), "|", flush=True)
        right &= child.returncode == 0
    *_, user, system, wall = (now - then for now, then in zip(os.times(), before, strict=True))
    print(f"\n`{group}` took {wall:.0f} s, and {user + system:.0f} s of processor time.")
    return right


def main():
    parser = argparse.ArgumentParser(f"python -m {__package__}")
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    add("--seed", type=int, default=secrets.randbelow(10**6))
    add("--only", default="", metavar="TEXT", help="cases with this in their name")
    add("--small", action="store_true", help="a tenth of each large input, to try the cases out")
    add("--cpu", action="store_true", help="use this process's CPU time, on a busy machine")
    built = ROOT / "dist" / "Separatrix"
    add("--bundle", type=Path, default=built, metavar="FOLDER", help="default: dist/Separatrix")
    add("--cases", nargs="+", help=argparse.SUPPRESS)
    parser.parse_args(namespace=OPTIONS)
    if unknown := set(OPTIONS.groups) - set(GROUPS):
        parser.error(f"there is no group named {min(unknown)}")
    if OPTIONS.bundle != built and not (OPTIONS.bundle / "separatrix").is_file():
        parser.error(f"there is no program named separatrix in {OPTIONS.bundle}")
    if OPTIONS.cases:
        _run_cases(OPTIONS.cases[0], map(int, OPTIONS.cases[1:]))
        return
    print(f"Seed {OPTIONS.seed}, on {os.cpu_count()} cores." + " Small inputs." * OPTIONS.small)
    with tempfile.TemporaryDirectory() as scratch:
        # As in an installed copy, bytecode is cached and BLAS has one thread.
        os.environ["PYTHONDONTWRITEBYTECODE"] = ""
        os.environ.setdefault("PYTHONPYCACHEPREFIX", scratch)
        os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        subprocess.run([sys.executable, "-m", "compileall", "-q", "engine", "gui"], cwd=ROOT)
        right = [_print_table(group) for group in OPTIONS.groups or GROUPS]
    sys.exit(0 if all(right) else "Some cases failed.")
