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
    earlier_handlers = [signal.signal(number, lambda *_: None) for number in _SIGNALS]
    try:
        yield
    finally:
        for number, handler in zip(_SIGNALS, earlier_handlers, strict=True):
            signal.signal(number, handler)
        signal.set_wakeup_fd(earlier_socket)
        told.close()
        listener.join()
        heard.close()
