"""Reading a run on a side thread, where a long plan or a busy disk does not stall the window.

The thread works on a shallow copy, so the window's Run never changes under it.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from itertools import count

from saga.engine import Rule, Run
from saga.engine.api import PlanState
from saga_gui.models.work.packing import REST_SECONDS

LONG = 1000  # rules. A shorter plan is read at once
RULES_BETWEEN_RESTS = 100

_reader = ThreadPoolExecutor(1)


class _Unhurried(Run):
    """A run as it stands now, which a refresh leaves alone, and which rests as it is read."""

    def __init__(self, run: Run) -> None:
        vars(self).update(vars(run))
        self._rules_read = count(1)

    def rule(self, version: int) -> Rule:
        if next(self._rules_read) % RULES_BETWEEN_RESTS == 0:
            time.sleep(REST_SECONDS)
        return super().rule(version)


def has_long_plans(run: Run) -> bool:
    return bool(run.snapshots["count"].max(initial=0) > LONG)


def read_in_background(
    read: Callable[[Run], PlanState | None], run: Run
) -> Future[PlanState | None]:
    return _reader.submit(read, _Unhurried(run))


def refresh_in_background(run: Run) -> Future[list[Run]]:
    """Make an up-to-date copy of each side of a run, for `take_over`."""
    return _reader.submit(_refreshed, [copy(side) for side in (run, run.rival) if side])


def _refreshed(copies: list[Run]) -> list[Run]:
    for side in copies:
        side.refresh()
        _ = side.snapshot_of, side.identity_of  # cached, and as long as the history
    return copies


def take_over(run: Run, copies: list[Run]) -> None:
    for side, fresh in [(run.of_side(each.side), each) for each in copies]:
        side.__dict__ = vars(fresh)
