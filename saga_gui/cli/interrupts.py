"""Ctrl-C and SIGTERM while the engine works.

Python runs a signal's handler only between bytecodes, and the compiler can go many seconds
without one. So a thread hears of signals, through the wake-up socket.
"""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from saga_gui.cli.terminal import INTERRUPTED, say

_SIGNALS = signal.SIGINT, signal.SIGTERM


def _restore_signals() -> None:
    """A child that a world forks must end when told to, and not pass that on as our Ctrl-C."""
    if signal.getsignal(signal.SIGTERM) is _leave_to_the_thread:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _leave_to_the_thread(*_: object) -> None:
    """Only a signal that has a handler reaches the wake-up socket."""


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_restore_signals)


def leave(message: str = "Stopped.") -> NoReturn:
    """End the process from any thread. A run file survives this as it would a crash."""
    with suppress(OSError):
        say(f"\n{message}")
    os._exit(INTERRUPTED)


@contextmanager
def on_interrupt(react: Callable[[], None]) -> Iterator[None]:
    """Call `react`, on another thread, for each Ctrl-C or SIGTERM."""
    heard, told = socket.socketpair()

    def listen() -> None:
        while number := heard.recv(1):
            if number[0] in _SIGNALS:
                react()

    told.setblocking(False)
    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    earlier_socket = signal.set_wakeup_fd(told.fileno())
    earlier_handlers = [signal.signal(number, _leave_to_the_thread) for number in _SIGNALS]
    try:
        yield
    finally:
        for number, handler in zip(_SIGNALS, earlier_handlers, strict=True):
            signal.signal(number, handler)
        signal.set_wakeup_fd(earlier_socket)
        told.shutdown(socket.SHUT_WR)  # closing would not do, if a world has forked a child
        listener.join()
        told.close()
        heard.close()
