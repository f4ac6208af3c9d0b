"""Reading a long plan out of a run on a side thread, without stalling the window's."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count

from saga.engine.rules.plan import Rule
from saga.engine.runs.reader import PlanState, Run
from saga_gui.models.packing import REST_SECONDS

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


def read_aside(read: Callable[[Run], PlanState | None], run: Run) -> Future[PlanState | None]:
    return _reader.submit(read, _Unhurried(run))
