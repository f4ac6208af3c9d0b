"""Telling a world that hangs from one that is slow, by looking at a worker's stack.

However long a run takes, each call of its world returns soon. Looking costs the moves nothing.
"""

import sys
import threading
import traceback
from itertools import pairwise
from pathlib import Path
from types import FrameType

from saga.engine.worlds.user_code import place_among

_ENGINE = Path(__file__).parents[1]
_CALLERS = _ENGINE / "worlds", _ENGINE / "catalogue" / "gym"

_last_seen: FrameType | None = None  # held, so that no later call can be taken for it


def stuck_at() -> str | None:
    """If the main thread is in the call of a world that it was in last time, say where."""
    global _last_seen
    innermost = sys._current_frames()[threading.main_thread().ident or 0]
    stack = _in_the_world(list(traceback.walk_stack(innermost))[::-1])
    before, _last_seen = _last_seen, stack[0][0] if stack else None
    return (place_among(stack) or "") if stack and before is stack[0][0] else None


def note_progress(*_: object) -> None:
    """For a function that enters a kernel again and again, and so would look stuck."""
    global _last_seen
    _last_seen = None


def _in_the_world(stack: list[tuple[FrameType, int]]) -> list[tuple[FrameType, int]]:
    """Give the frames of the world's own code. A compiled one has only that of its caller."""
    files = [Path(frame.f_code.co_filename) for frame, _ in stack]
    for depth, (caller, callee) in enumerate(pairwise(files), 1):
        if any(map(caller.is_relative_to, _CALLERS)) and not callee.is_relative_to(_ENGINE):
            return stack[depth:]
    return stack[-1:] if files[-1].is_relative_to(_ENGINE) else []
