"""Telling a world that hangs from one that is slow, by looking at the stack that plays it.

However long a run takes, each call of its world returns soon. Looking costs the moves nothing.
"""

import math
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from itertools import pairwise
from pathlib import Path
from types import FrameType
from typing import TypeVar

from saga.engine.common.errors import SagaError
from saga.engine.worlds.user_code import place_among

HANG_SECONDS = 120.0  # which one call of a world may take, unless there is a timeout
LOOK_SECONDS = 0.1
TOO_SLOW = "It took over the timeout of {:g} s."
HUNG = "The world has not answered for {:g} s, and may hang. If it is only slow, use --timeout inf."

Result = TypeVar("Result")

_ENGINE = Path(__file__).parents[1]
_CALLERS = _ENGINE / "worlds", _ENGINE / "catalogue"
_last_seen: dict[int, FrameType] = {}  # by thread. Held, so no later call can be taken for it


class Overdue(SagaError):
    """A job was given up. `place` is the `file:line` at which its world was stuck, if known."""

    place = ""


class Watchdog:
    """Keeps the time of one job, which may last `timeout`, and be stuck for `patience`."""

    def __init__(self, patience: float, timeout: float = math.inf) -> None:
        self._patience, self._timeout = patience, timeout
        self.left, self.place = timeout, ""
        self._stuck_for, self._heard = 0.0, time.monotonic()

    def hear(self, place: str | None) -> None:
        """Take what `stuck_at` gave, and raise Overdue if the time is up."""
        earlier, self._heard = self._heard, time.monotonic()
        waited = min(self._heard - earlier, 1.0)  # if longer, we were suspended too
        self.left, self.place = self.left - waited, place or ""
        self._stuck_for = 0.0 if place is None else self._stuck_for + waited
        if self.left < 0:
            raise Overdue(TOO_SLOW.format(self._timeout))
        if self._stuck_for > self._patience:
            error = Overdue(f"{place}: error: " * bool(place) + HUNG.format(self._patience))
            error.place = self.place
            raise error


def watched(call: Callable[[], Result], patience: float) -> Result:
    """Make a call where no process is ours to end. If it hangs, its thread is left behind."""
    done = Future[Result]()

    def make_call() -> None:
        try:
            done.set_result(call())
        except BaseException as error:
            done.set_exception(error)

    thread, watchdog = threading.Thread(target=make_call, daemon=True), Watchdog(patience)
    thread.start()
    while not wait([done], LOOK_SECONDS).done:
        watchdog.hear(stuck_at(thread))
    _last_seen.pop(thread.ident or 0, None)
    return done.result()


def stuck_at(thread: threading.Thread) -> str | None:
    """If a thread is in the call of a world that it was in last time, say where."""
    stack, before = _in_the_world(thread), _last_seen.pop(thread.ident or 0, None)
    if not stack:
        return None
    _last_seen[thread.ident or 0] = stack[0][0]
    return (place_among(stack) or "") if before is stack[0][0] else None


def where_is(thread: threading.Thread) -> str | None:
    """Give the `file:line` of the user's code that a thread is running."""
    return place_among(_in_the_world(thread))


def note_progress(*_: object) -> None:
    """For a function that enters a kernel again and again, and so would look stuck."""
    _last_seen.pop(threading.get_ident(), None)


def _in_the_world(thread: threading.Thread) -> list[tuple[FrameType, int]]:
    """Give the frames of the world's own code. A compiled one has only that of its caller."""
    if not (innermost := sys._current_frames().get(thread.ident or 0)):
        return []
    stack = list(traceback.walk_stack(innermost))[::-1]
    files = [Path(frame.f_code.co_filename) for frame, _ in stack]
    for depth, (caller, callee) in enumerate(pairwise(files), 1):
        is_ours = callee.is_relative_to(_ENGINE) or callee.name == "contextlib.py"
        if any(map(caller.is_relative_to, _CALLERS)) and not is_ours:
            return stack[depth:]
    return stack[-1:] if files[-1].is_relative_to(_ENGINE) else []
