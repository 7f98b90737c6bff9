"""Calling a function of ours in a child process, where it can be stopped and may safely crash.

A child is this program again, started with `CHILD_OPTION`, so a frozen bundle needs no Python.
`multiprocessing` would run the parent's main module once more, whatever that happens to be.
"""

import atexit
import importlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from engine.core.errors import InputError
from engine.core.jobs import CHILD_OPTION, checkpoint
from engine.core.stopwatch import untimed

T = TypeVar("T")

_POLL_SECONDS = 0.01
# A new child takes a second to import its libraries, so a cancelled call gets a moment to end.
_GRACE_SECONDS = 0.05
_MOST_IDLE = 3


class Crashed(InputError):
    """The child ended in the middle of a call. `how` is such as "exit code 3" or "SIGSEGV"."""

    def __init__(self, how: str) -> None:
        super().__init__(f"The process that did the work ended suddenly ({how}).")
        self.how = how


class Children:
    """Reusable child processes, one for each call under way. Any thread may call.

    Each child first imports the modules in `preload`, and no cancel kills it for that. With
    `patience`, a cancelled call may run on unattended for so many seconds before it is killed.
    """

    def __init__(self, *preload: str, patience: float = 0) -> None:
        self._preload, self._patience = preload, patience
        self._idle: list[_Child] = []
        self._lock = threading.Lock()
        atexit.register(self.close)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Return or raise what the function does. It and its arguments must pickle."""
        checkpoint()
        with untimed():
            child = self._take()
        try:
            result: T = child.call(function, arguments, self._patience)
            return result
        finally:
            with self._lock:
                if keep := child.is_alive and len(self._idle) < _MOST_IDLE:
                    self._idle.append(child)
            if not keep:
                child.kill()

    def close(self) -> None:
        """End the idle children. A later call starts a new one."""
        with self._lock:
            idle, self._idle = self._idle, []
        for child in idle:
            child.kill()

    def _take(self) -> "_Child":
        has_started_one = False
        while True:
            with self._lock:
                # The last one used has the warmest caches.
                for child in self._idle[::-1]:
                    # Asked first, as a kill also ends the reply, and may come between the two.
                    is_free = child.last_reply.done()
                    if not child.is_alive:
                        self._idle.remove(child)
                        child.kill()
                    elif is_free:
                        self._idle.remove(child)
                        return child
                pending = [child.last_reply for child in self._idle]
            if not pending:
                child = _Child(self._preload)
                if has_started_one:
                    return child
                # It waits among the idle, since a busy one may come free before it is ready.
                has_started_one, pending = True, [child.last_reply]
                with self._lock:
                    self._idle.append(child)
            # One that is starting or finishing will be free sooner than a new one.
            wait(pending, _POLL_SECONDS, FIRST_COMPLETED)
            checkpoint()


def call_in_child(function: Callable[..., T], *arguments: object) -> T:
    """Like `Children.call`, for work too rare to keep a process waiting for."""
    child = _Child(())
    try:
        result: T = child.call(function, arguments, patience=0)
        return result
    finally:
        child.kill()


class _Child:
    def __init__(self, preload: tuple[str, ...]) -> None:
        try:
            self._process = _start()
            self._end = _tie_to_this_process(self._process.pid)
        except OSError as error:
            raise InputError(f"Cannot start a process: {error.strerror or error}.") from error
        self._killed = threading.Lock()
        self._ready = self.last_reply = self._send(_import_all, preload)

    @property
    def is_alive(self) -> bool:
        return not self._killed.locked() and self._process.poll() is None

    def call(
        self, function: Callable[..., object], arguments: tuple[object, ...], patience: float
    ) -> Any:
        with untimed():
            self._await(self._ready)
        reply = self.last_reply = self._send(function, arguments)
        try:
            return self._await(reply)
        finally:
            if patience and not reply.done():
                threading.Thread(
                    target=self._kill_unless, args=(reply, patience), daemon=True
                ).start()
            else:
                self._kill_unless(reply, _GRACE_SECONDS)

    def _kill_unless(self, reply: "Future[Any]", seconds: float) -> None:
        if not wait([reply], seconds).done or reply.exception():
            self.kill()

    def kill(self) -> None:
        if self._killed.acquire(blocking=False):
            self._end()
            # Freeing a large process takes a while, which nobody need wait for.
            with suppress(RuntimeError):
                threading.Thread(target=self._reap, daemon=True).start()

    def _reap(self) -> None:
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()

    def _send(self, function: object, arguments: object) -> "Future[tuple[bool, Any]]":
        """Pipes block, so a thread uses them. It is a daemon, which never holds up the exit."""
        reply: Future[tuple[bool, Any]] = Future()
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None

        def exchange() -> None:
            try:
                pickle.dump((function, arguments), requests, pickle.HIGHEST_PROTOCOL)
                requests.flush()
                reply.set_result(pickle.load(replies))
            except Exception as error:
                reply.set_exception(error)

        threading.Thread(target=exchange, daemon=True).start()
        return reply

    def _await(self, reply: "Future[tuple[bool, Any]]") -> Any:
        while not wait([reply], _POLL_SECONDS).done and self.is_alive:
            checkpoint()
        try:
            succeeded, result = reply.result(_GRACE_SECONDS)
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            how = _ending(self._process.returncode)
            self.kill()
            raise Crashed(how) from None
        except Exception:
            # Half a message may be left in a pipe.
            self.kill()
            raise
        if not succeeded:
            raise result
        return result


def _ending(code: int | None) -> str:
    if code is None:
        return "it stopped answering"
    with suppress(ValueError):
        if code < 0:
            return signal.Signals(-code).name
    return f"exit code {code}" if code < 256 else f"exit code 0x{code:X}"


def _start() -> "subprocess.Popen[bytes]":
    script = [] if getattr(sys, "frozen", False) else [str(Path(__file__).parents[2] / "main.py")]
    terminal, flags = sys.__stderr__, 0
    if sys.platform == "win32":
        has_console = terminal is not None and terminal.isatty()
        flags = subprocess.CREATE_NEW_PROCESS_GROUP if has_console else subprocess.CREATE_NO_WINDOW
    # In a group of its own, a child leaves Ctrl+C to its parent.
    return subprocess.Popen(
        [sys.executable, *script, CHILD_OPTION],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if terminal is None else None,
        start_new_session=True,
        creationflags=flags,
    )


def _tie_to_this_process(pid: int) -> Callable[[], object]:
    """Have a child and its own children killed when we end in any way, or call what is returned.

    The child cannot see to that itself: a loop in compiled code lets none of its threads run.
    """
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import HANDLE

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = HANDLE
        job = HANDLE(kernel.CreateJobObjectW(None, None))
        # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION whose flags are KILL_ON_JOB_CLOSE and, so that a
        # crash opens no dialog, DIE_ON_UNHANDLED_EXCEPTION.
        limits, extended_limits = (ctypes.c_uint32 * 36)(0, 0, 0, 0, 0x2000 | 0x400), 9
        kernel.SetInformationJobObject(job, extended_limits, limits, ctypes.sizeof(limits))
        set_quota_and_terminate = 0x101
        process = HANDLE(kernel.OpenProcess(set_quota_and_terminate, False, pid))
        kernel.AssignProcessToJobObject(job, process)

        def end() -> None:
            kernel.TerminateProcess(process, 1)
            kernel.CloseHandle(process)
            kernel.CloseHandle(job)

        return end
    # The shell reads until our end of its pipe closes.
    guard = subprocess.Popen(
        ["/bin/sh", "-c", f"read line; kill -s KILL -- -{pid}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    return guard.communicate


def _import_all(*modules: str) -> None:
    for module in modules:
        importlib.import_module(module)


def serve_parent() -> NoReturn:
    """The child's whole life: answer calls until the parent has no more."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What is called must not reach those pipes: it reads nothing, and prints to standard error.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = sys.stderr = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    try:
        while requests.peek(1):
            replies.write(_answer(*pickle.load(requests)))
            replies.flush()
    finally:
        # Threads that a call left behind must not keep the child alive.
        os._exit(1)


def _answer(function: Callable[..., object], arguments: tuple[object, ...]) -> bytes:
    try:
        return pickle.dumps((True, function(*arguments)), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        return pickle.dumps((False, error))
