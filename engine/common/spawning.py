"""Starting a worker process, which leaves Ctrl-C to its parent."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess


def spawn(
    serve: Callable[[Connection], None], daemon: bool = False
) -> tuple[BaseProcess, Connection]:
    """Call `serve` in a new process, with one end of a pipe. Give the process and the other end."""
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    process = context.Process(target=_begin, args=(serve, far_end), daemon=daemon)
    with far_end, _ctrl_c_held_back():
        process.start()
    return process, pipe


def _begin(serve: Callable[[Connection], None], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    serve(pipe)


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
