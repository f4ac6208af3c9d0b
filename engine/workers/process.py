"""A worker process, and the one protocol by which the window, sweeps and runs all use it.

The parent sends a job, and then perhaps messages for it. The worker sends reports, the last of
them DONE or FAILED. It stays alive between jobs, so that its kernels and worlds stay loaded.
"""

import atexit
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from saga.engine.common.errors import SagaError

CLOSING_SECONDS = 5.0


class Report(Enum):
    DONE = auto()  # with the job's result
    FAILED = auto()  # with its exception
    COMPILING = auto()
    BEAT = auto()  # with None, or where the world is stuck
    SHARE = auto()  # with how much of the job is done
    COUNTED = auto()  # with an experiment's Progress
    STARTED = auto()  # with the run's path
    SAVED = auto()  # with its Status
    REACHED = auto()  # with a breakpoint, whose episode ends the next save
    PAUSED = auto()
    NOTICE = auto()  # with a sentence for the user


class Channel:
    """The worker's end of the pipe. Any thread may report."""

    def __init__(self, pipe: Connection) -> None:
        self.pipe, self._turn = pipe, threading.Lock()

    def report(self, report: Report, detail: object = None) -> None:
        with self._turn, suppress(OSError):  # the parent has gone
            self.pipe.send((report, detail))


class WorkerProcess:
    """The parent's end. Making one starts the process. A job is a picklable `job(channel)`.

    What it and its own children print goes to standard error. If we are killed, it ends after
    `grace` seconds.
    """

    def __init__(self, prepare: Callable[[], None] | None = None, grace: float = 0) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        arguments = far_end, prepare, grace
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
        self._has_ended = False
        with far_end, _ctrl_c_held_back():
            self.process.start()

    def finish(self) -> None:
        """End an idle process, with time to close its environments and pools."""
        with suppress(OSError):
            self.pipe.send_bytes(b"")
        self.process.join(CLOSING_SECONDS)
        self.kill()

    def kill(self) -> None:
        """End the process, and with it those that its world has started."""
        if not self._has_ended and self.process.pid:
            self._has_ended = True
            _kill_group(self.process.pid)
            self.process.kill()
        self.process.join()


def _serve(pipe: Connection, prepare: Callable[[], None] | None, grace: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    _allow_children()
    _print_aside()
    threading.Thread(target=_end_with_parent, args=(grace,), daemon=True).start()
    if prepare:
        prepare()
    channel = Channel(pipe)
    with suppress(EOFError, OSError):
        while message := pipe.recv_bytes():
            try:
                if callable(job := pickle.loads(message)):  # or it came just after its job ended
                    channel.report(Report.DONE, job(channel))
            except Exception as error:
                channel.report(Report.FAILED, _portable(error))
    atexit._run_exitfuncs()  # which `_end` leaves no time for
    _end()


def _allow_children() -> None:
    """Let a world start processes just as it would in the parent, and let those end with us."""
    multiprocessing.current_process().daemon = False  # the parent still ends us as it exits
    multiprocessing.set_start_method(None, force=True)
    if sys.platform != "win32":
        os.setpgid(0, 0)


def _print_aside() -> None:
    """Redirect the descriptors, since C libraries and other programs write to those."""
    if sys.stderr is None:  # as under pythonw
        sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
        os.dup2(sys.stderr.fileno(), 2)
    os.dup2(2, 1)
    sys.stdout = sys.stderr


def _portable(error: Exception) -> Exception:
    """Give an exception that the parent can unpickle. A fault of ours is also printed whole."""
    is_users = isinstance(error, SagaError)
    if not is_users:
        traceback.print_exception(error)
    with suppress(Exception):
        copy: Any = pickle.loads(pickle.dumps(error))
        if str(copy) == str(error):
            return error
    return SagaError(str(error)) if is_users else RuntimeError(f"{type(error).__name__}: {error}")


def _end_with_parent(grace: float) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        time.sleep(grace)
        _end()


def _end() -> None:
    """Neither a world's own threads nor its processes must outlast us."""
    if sys.platform != "win32":
        with suppress(OSError):  # leave the group, so as to end with 0 and not be killed with it
            os.setpgid(0, os.getpgid(os.getppid()))
    _kill_group(os.getpid())
    os._exit(0)


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # it has not begun, or has gone
            os.killpg(leader, signal.SIGKILL)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A child inherits this, so it is deaf during its imports too. Windows has nothing like it."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # or the first child starts it, which lets Ctrl-C in again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
