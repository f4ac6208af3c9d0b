"""The window's use of a worker process: orders for a job under way, and reports without waiting."""

import gc
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import Any

from saga.engine import SagaError, Watcher
from saga.engine.api import Breakpoint, Channel, RunFile, Status, WorkerProcess
from saga.engine.api import Report as Report
from saga_gui.models.work.packing import packed, unpacked

CLOSING_SECONDS = 0.3  # for an idle worker to close its world's environment
GRACE_SECONDS = 3.0  # to save and stop, before being killed. A run file survives either.
MOMENT_SECONDS = 0.002  # in which a short report is unpacked


class Order(Enum):
    GO = auto()
    PAUSE = auto()
    STOP = auto()


class Abandoned(Exception):
    """Ends a job that has nothing to save."""


class Line(Watcher):
    """A job's line to the window. If the window is gone, the order is to stop."""

    def __init__(self, channel: Channel) -> None:
        self.report, self._pipe, self._order = channel.report, channel.pipe, Order.GO
        self.watched: Sequence[Breakpoint] = ()

    def started(self, file: RunFile) -> None:
        self.report(Report.STARTED, file.path)

    def compiling(self) -> None:
        self.report(Report.COMPILING)

    def replaying(self, share: float) -> None:
        self.report(Report.SHARE, share)

    def upgraded(self, message: str) -> None:
        self.report(Report.NOTICE, message)

    def saved(self, status: Status) -> None:
        self.report(Report.SAVED, status)
        if self._order is Order.PAUSE and not status.finished:
            self.report(Report.PAUSED)
            while self._order is Order.PAUSE:
                self._listen(None)

    def breakpoints(self) -> Sequence[Breakpoint]:
        return self.watched

    def reached(self, breakpoint: Breakpoint, episode: int) -> None:
        self.report(Report.REACHED, breakpoint)
        if self._order is Order.GO:
            self._order = Order.PAUSE

    def wants_stop(self) -> bool:
        self._listen(0)
        return self._order is Order.STOP

    def progressed(self, share: float) -> None:
        if self.wants_stop():
            raise Abandoned
        self.report(Report.SHARE, share)

    def _listen(self, seconds: float | None) -> None:
        try:
            if self._order is not Order.STOP and self._pipe.poll(seconds):
                message = self._pipe.recv()
                if isinstance(message, Order):
                    self._order = message
                else:
                    self.watched = message
        except (EOFError, OSError):
            self._order = Order.STOP


Job = Callable[[Line], object]  # it is pickled: a module's function, or a partial of one


def calm_collector() -> None:
    """A search for cycles is slow among many rules, so spare it the imports, and make it rare."""
    gc.freeze()
    gc.set_threshold(10_000, 1, 4000)


def _prepare(learns: bool) -> None:
    if learns:
        import numba  # noqa: F401  (now, while the user is still reading)

    calm_collector()


def _do(job: Job, channel: Channel) -> object:
    with suppress(Abandoned):
        return job(Line(channel))
    return None


def failure_text(error: Exception) -> str:
    """Word the exception that comes with FAILED."""
    if isinstance(error, SagaError):
        return str(error)
    return f"The engine failed: {type(error).__name__}: {error}"


class Worker(WorkerProcess):
    def __init__(self, learns: bool = False) -> None:
        super().__init__(partial(_prepare, learns), GRACE_SECONDS)
        # A large plan takes a while to pack or unpack, and to be read at the far end.
        self._sender, self._reader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._incoming: list[Future[tuple[Report, Any]]] = []  # the report being read, if any

    def send(self, message: Job | Order | list[Breakpoint]) -> None:
        self._sender.submit(self._write, partial(_do, message) if callable(message) else message)

    def _write(self, message: object) -> None:
        with suppress(OSError):  # `reports` tells of a dead worker
            self.pipe.send_bytes(packed(message))

    def _read(self) -> Any:
        return unpacked(self.pipe.recv_bytes())

    def reports(self) -> list[tuple[Report, Any]]:
        """Take what has come, without waiting."""
        reports = []
        try:
            while self._incoming or self.pipe.poll():
                self._incoming = self._incoming or [self._reader.submit(self._read)]
                if not wait(self._incoming, MOMENT_SECONDS).done:
                    break
                reports.append(self._incoming.pop().result())
        except (EOFError, OSError):
            self.end(GRACE_SECONDS)
            ending = f"The engine's process died (exit code {self.process.exitcode})."
            reports.append((Report.FAILED, SagaError(f"{ending} A run keeps its last save.")))
        return reports

    def end(self, grace: float = 0.0) -> None:
        """Hang up, which stops any job, and kill the process if it has not gone in time."""
        if grace:
            wait(self._incoming, grace)  # a pipe must not be closed under its reader
            self.pipe.close()
            self.process.join(grace)
        self.kill()
        self._sender.shutdown(cancel_futures=True)
        self._reader.shutdown(cancel_futures=True)
        self.pipe.close()
