"""This machine's own workers.

A ProcessPoolExecutor cannot end one job: a death fails them all, and closing it waits for ever
on a world that holds Python's lock. So each process here has a thread that serves and watches it.
"""

import math
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any

from saga.engine.common.errors import SagaError
from saga.engine.common.spawning import spawn
from saga.engine.experiments.hanging import stuck_at
from saga.engine.experiments.pools import Pool, Result
from saga.engine.jit import announcing

HANG_SECONDS = 120.0  # which one call of a world may take, unless there is a timeout
COMPILE_SECONDS = 600  # which a job that compiles may take beyond its timeout
BEAT_SECONDS = 0.1

TOO_SLOW = "It took over the timeout of {:g} s."
HUNG = "The world has not answered for {:g} s, and may hang. If it is only slow, use --timeout inf."
_NO_START = (
    "Worker processes cannot start. They import the main script, so it must make its sweeps under "
    '`if __name__ == "__main__":`.'
)


class Died(Exception):
    """A worker's process ended in the middle of a job."""


class Overdue(Exception):
    """A worker's process was ended, for the reason given."""


class _News(Enum):
    BEAT = auto()  # with None, or where the world is stuck
    COMPILING = auto()
    RESULT = auto()
    ERROR = auto()


class Processes(Pool):
    """Spawned processes, started as they are needed. They end even if we are killed."""

    deaths = (Died,)

    def __init__(self, width: int, timeout: float | None) -> None:
        super().__init__(ThreadPoolExecutor(width), width)
        self._timeout, self._idle = timeout, LifoQueue[_Child | None]()
        self._closing, self._compiling = threading.Event(), threading.Event()
        for _ in range(width):
            self._idle.put(None)

    def submit(self, call: Callable[[], Result], may_hang: bool) -> Future[Result]:
        patience = HANG_SECONDS if may_hang and not self._timeout else math.inf
        return self.executor.submit(self._do, call, patience)

    def is_compiling(self) -> bool:
        has_begun = self._compiling.is_set()
        if has_begun:
            self._compiling.clear()
        return has_begun

    def close(self) -> None:
        self._closing.set()
        self.executor.shutdown(cancel_futures=True)
        for child in filter(None, self._idle.queue):
            child.end()

    def _do(self, call: Callable[[], Result], patience: float) -> Any:
        message, child = pickle.dumps(call), self._idle.get()
        try:
            if not child:
                child = _Child()
                self._await_start(child)
            with suppress(OSError):  # `_answer` tells of a death
                child.pipe.send_bytes(message)
            return self._answer(child, self._timeout or math.inf, patience)
        except Exception:
            if child:
                child.end()
            child = None
            raise
        finally:
            self._idle.put(child)

    def _await_start(self, child: "_Child") -> None:
        try:
            self._answer(child, math.inf, math.inf)
        except Died:
            child.process.join()
            if child.process.exitcode == 1:  # an exception, and not Ctrl-C or a kill
                raise SagaError(_NO_START) from None
            raise

    def _answer(self, child: "_Child", left: float, patience: float) -> Any:
        stuck_for, place = 0.0, ""
        while not self._closing.is_set():
            began = time.monotonic()
            news, detail = child.news(if_silent=(_News.BEAT, place))
            waited = min(time.monotonic() - began, 1.0)  # if longer, we were suspended too
            left, stuck_for = left - waited, stuck_for + waited
            if news is _News.RESULT:
                return detail
            if news is _News.ERROR:
                raise detail
            if news is _News.COMPILING:
                self._compiling.set()
                left += COMPILE_SECONDS
            elif detail is None:
                stuck_for = 0.0
            place = detail or ""
            if left < 0:
                raise Overdue(TOO_SLOW.format(self._timeout))
            if stuck_for > patience:
                raise Overdue(f"{place}: error: " * bool(place) + HUNG.format(patience))
        raise CancelledError


class _Child:
    def __init__(self) -> None:
        self.process, self.pipe = spawn(_serve)

    def news(self, if_silent: tuple[_News, str]) -> tuple[_News, Any]:
        """Wait a moment. There is silence while a world holds Python's lock."""
        with suppress(EOFError, OSError):
            if self.pipe.poll(2 * BEAT_SECONDS):
                return self.pipe.recv()  # type: ignore[no-any-return]
            if self.process.is_alive():  # a world's own children may keep the pipe open
                return if_silent
        raise Died

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection) -> None:
    sys.stdout = sys.stderr  # what a user's world prints must not spoil a result
    turn = threading.Lock()

    def tell(news: _News, detail: object = None) -> None:
        try:
            with turn:
                pipe.send((news, detail))
        except OSError:  # the parent has gone
            os._exit(0)

    def beat() -> None:
        while True:
            time.sleep(BEAT_SECONDS)
            tell(_News.BEAT, stuck_at())

    threading.Thread(target=beat, daemon=True).start()
    tell(_News.RESULT)
    with suppress(EOFError, OSError):
        while message := pipe.recv_bytes():
            try:
                with announcing(lambda: tell(_News.COMPILING)):
                    tell(_News.RESULT, pickle.loads(message)())
            except Exception as error:
                tell(_News.ERROR, error)
    os._exit(0)  # a world's own threads must not keep us
