"""The one job at a time that the worker is doing, as the window sees it."""

import time
from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from typing import Any

from saga.engine import UsageError
from saga.engine.api import Breakpoint, Status
from saga_gui.models.changes import Change, Signal
from saga_gui.models.work.worker import (
    CLOSING_SECONDS,
    GRACE_SECONDS,
    Job,
    Order,
    Report,
    Worker,
    failure_text,
)


class Activity(Enum):
    IDLE = auto()
    STARTING = auto()
    COMPILING = auto()
    LEARNING = auto()
    PAUSED = auto()
    WORKING = auto()  # on a job that is not a run
    STOPPING = auto()


_ACTIVITY_AFTER = {
    Report.COMPILING: Activity.COMPILING,
    Report.SAVED: Activity.LEARNING,
    Report.COUNTED: Activity.LEARNING,
    Report.PAUSED: Activity.PAUSED,
    Report.SHARE: Activity.WORKING,
}


class Runner:
    def __init__(
        self, changed: Signal[Change], failed: Signal[str], placed: Callable[[Job], Job]
    ) -> None:
        self._changed, self._failed, self._placed = changed, failed, placed
        self.started: Signal[Path] = Signal()
        self.noticed: Signal[str] = Signal()
        self.erred: Signal[Exception] = Signal()
        self.halted: Signal[Breakpoint] = Signal()
        self.halted_by: Breakpoint | None = None
        self.activity = Activity.IDLE
        self.path: Path | None = None  # the run being written
        self.status: Status | None = None
        self.share = 0.0
        self.worker: Worker | None = None
        self._on_done: Callable[[Any], object] | None = None
        self._kill_at = 0.0

    @property
    def busy(self) -> bool:
        return self.activity is not Activity.IDLE

    def warm_up(self) -> Worker:
        if self.worker is None or not self.worker.process.is_alive():
            self.worker = Worker(learns=True)
        return self.worker

    def submit(self, job: Job, on_done: Callable[[Any], object] | None = None) -> None:
        """Start a job. `on_done` gets its result, unless it fails or is stopped."""
        if self.busy:
            raise UsageError("A run is under way. Stop it first (F8).")
        self._on_done, self.status, self.share = on_done, None, 0.0
        self.halted_by = None
        self.warm_up().send(self._placed(job))
        self._become(Activity.STARTING)

    def watch(self, breakpoints: list[Breakpoint]) -> None:
        if self.worker and self.busy:
            self.worker.send(breakpoints)

    def pause(self) -> None:
        self.warm_up().send(Order.PAUSE)

    def go_on(self) -> None:
        self.warm_up().send(Order.GO)
        self.halted_by = None
        self._become(Activity.LEARNING)

    def stop(self, then: Callable[[Any], object] | None = None) -> None:
        """Ask the job to save and stop. If it does not, `poll` kills the worker."""
        self.warm_up().send(Order.STOP)
        self._on_done, self._kill_at = then, time.monotonic() + GRACE_SECONDS
        self._become(Activity.STOPPING)

    def poll(self) -> None:
        if not (self.worker and self.busy):
            return
        for report, detail in self.worker.reports():
            self._hear(report, detail)
        if self.activity is Activity.STOPPING and time.monotonic() > self._kill_at:
            self.worker.end()
            self._hear(Report.DONE, None)

    def close(self) -> None:
        if self.worker:
            saving = self.activity in (Activity.LEARNING, Activity.PAUSED, Activity.STOPPING)
            self.worker.end(GRACE_SECONDS if saving else CLOSING_SECONDS * (not self.busy))
        self.worker, self.activity = None, Activity.IDLE

    def _hear(self, report: Report, detail: Any) -> None:
        if report is Report.STARTED:
            self.path = detail
            self.started.emit(detail)
        elif report is Report.SAVED:
            self.status, self.share = detail, detail.share_done
            if self.halted_by:
                self.halted.emit(self.halted_by)
        elif report is Report.NOTICE:
            self.noticed.emit(detail)
        elif report is Report.REACHED:
            self.halted_by = detail
        elif report is Report.SHARE:
            self.share = detail
        elif report in (Report.DONE, Report.FAILED):
            self.path = None
            self._become(Activity.IDLE)
            if report is Report.FAILED:
                self.erred.emit(detail)
                self._failed.emit(failure_text(detail))
            elif self._on_done:
                self._on_done(detail)
        if report in _ACTIVITY_AFTER and self.activity is not Activity.STOPPING:
            self._become(_ACTIVITY_AFTER[report])

    def _become(self, activity: Activity) -> None:
        self.activity = activity
        self._changed.emit(Change.ACTIVITY)
