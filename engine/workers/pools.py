"""Where calls are made side by side: this machine's processes, a Dask cluster, or any executor."""

import math
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from queue import LifoQueue
from typing import Any

from saga.engine.common.errors import SagaError, UsageError
from saga.engine.jit import announcing
from saga.engine.workers import watchdog
from saga.engine.workers.process import Channel, Report, WorkerProcess
from saga.engine.workers.watchdog import LOOK_SECONDS, Result, Watchdog, stuck_at, watched

MOST_JOBS, MOST_PROCESSES = 10_000, 512
CONNECT_SECONDS = 10
COMPILE_SECONDS = 600  # which a call that compiles may take beyond its timeout

_NO_START = (
    "Worker processes cannot start. They import the main script, so it must do its work under "
    '`if __name__ == "__main__":`.'
)


class Died(Exception):
    """A worker's process ended in the middle of a call."""


class Pool:
    """An executor that does `width` jobs at once, and belongs to the caller."""

    deaths: tuple[type[Exception], ...] = ()  # what a job raises when its worker has died

    def __init__(self, executor: Executor, width: int) -> None:
        self.executor, self.width = executor, width

    def submit(self, call: Callable[[], Result], may_hang: bool = False) -> Future[Result]:
        """Have a picklable call made. If it `may_hang`, it plays a world that is not ours."""
        if may_hang:
            return self.executor.submit(watched, call, watchdog.HANG_SECONDS)
        return self.executor.submit(call)

    def is_compiling(self) -> bool:
        """Say whether a worker has begun to compile since this was last asked."""
        return False

    def close(self) -> None:
        """Give up all jobs, even those under way."""


class Cluster(Pool):
    """A Dask scheduler's workers. It moves the jobs of one that dies to the others by itself."""

    def __init__(self, address: str, width: int | None) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError(
                'A cluster needs Dask. Install it with: pip install "saga-workbench[dask]"'
            ) from None
        try:
            distributed.comm.get_address_host(address)  # a Client would hang on a wrong scheme
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise UsageError(f"No Dask scheduler answers at {address}: {error}") from None
        self.deaths = (distributed.KilledWorker,)
        self.executor = self._client.get_executor(pure=False)
        self.width = width or sum(self._client.nthreads().values())
        if not self.width:
            self.close()
            raise UsageError(
                f"The scheduler at {address} has no workers. Start some, or give --jobs N to wait."
            )

    def close(self) -> None:
        self._client.close()


class Processes(Pool):
    """This machine's own workers, started as they are needed. They end even if we are killed.

    A ProcessPoolExecutor cannot end one job: a death fails them all, and closing it waits for ever
    on a world that holds Python's lock. So each process has a thread that serves and watches it.
    """

    deaths = (Died,)

    def __init__(self, width: int, timeout: float | None = None) -> None:
        super().__init__(ThreadPoolExecutor(width), width)
        self._timeout, self._idle = timeout, LifoQueue[WorkerProcess | None]()
        self._closing, self._compiling = threading.Event(), threading.Event()
        for _ in range(width):
            self._idle.put(None)

    def submit(self, call: Callable[[], Result], may_hang: bool = False) -> Future[Result]:
        patience = watchdog.HANG_SECONDS if may_hang and not self._timeout else math.inf
        return self.executor.submit(self._do, pickle.dumps(partial(_beating, call)), patience)

    def is_compiling(self) -> bool:
        has_begun = self._compiling.is_set()
        if has_begun:
            self._compiling.clear()
        return has_begun

    def close(self) -> None:
        self._closing.set()
        self.executor.shutdown(cancel_futures=True)
        for worker in filter(None, self._idle.queue):
            worker.finish()

    def _do(self, job: bytes, patience: float) -> Any:
        worker = self._idle.get()
        try:
            if not worker:
                worker = WorkerProcess()
                self._await_start(worker, job)
            report, detail = self._ask(worker, job, Watchdog(patience, self._timeout or math.inf))
        except Exception:
            if worker:
                worker.kill()
            worker = None
            raise
        finally:
            self._idle.put(worker)
        if report is Report.FAILED:
            raise detail
        return detail

    def _await_start(self, worker: WorkerProcess, job: bytes) -> None:
        """Neither starting nor the imports of its first job count against a timeout."""
        try:
            self._ask(worker, pickle.dumps(partial(_import_for, job)), Watchdog(math.inf))
        except Died:
            worker.process.join()
            if worker.process.exitcode == 1:  # an exception, and not Ctrl-C or a kill
                raise SagaError(_NO_START) from None
            raise

    def _ask(self, worker: WorkerProcess, job: bytes, timer: Watchdog) -> tuple[Report, Any]:
        with suppress(OSError):  # `_news` tells of a death
            worker.pipe.send_bytes(job)
        while not self._closing.is_set():
            # There is silence while a world holds Python's lock.
            report, detail = _news(worker) or (Report.BEAT, timer.place)
            if report in (Report.DONE, Report.FAILED):
                return report, detail
            if report is Report.COMPILING:
                self._compiling.set()
                timer.left += COMPILE_SECONDS
            timer.hear(detail)
        raise CancelledError


def _news(worker: WorkerProcess) -> Any:
    with suppress(EOFError, OSError):
        if worker.pipe.poll(2 * LOOK_SECONDS):
            return worker.pipe.recv()
        if worker.process.is_alive():  # a world's own children may keep the pipe open
            return None
    raise Died


def _import_for(job: bytes, channel: Channel) -> None:
    pickle.loads(job)


def _beating(call: Callable[[], Result], channel: Channel) -> Result:
    """Make a call in a worker, and tell the parent meanwhile whether its world is stuck."""
    caller, over = threading.current_thread(), threading.Event()

    def beat() -> None:
        while not over.wait(LOOK_SECONDS):
            channel.report(Report.BEAT, stuck_at(caller))

    threading.Thread(target=beat, daemon=True).start()
    try:
        with announcing(partial(channel.report, Report.COMPILING)):
            return call()
    finally:
        over.set()


@contextmanager
def pool_at(
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
) -> Iterator[Pool]:
    """By default there is a process for each core that we may use."""
    most = MOST_JOBS if scheduler or executor else MOST_PROCESSES
    if jobs is not None and not 1 <= jobs <= most:
        raise UsageError(f"jobs must be from 1 to {most:,}, not {jobs}.")
    if timeout is not None and not timeout > 0:
        raise UsageError(f"timeout must be a number of seconds above 0, not {timeout:g}.")
    if timeout and (scheduler or executor):
        raise UsageError("A timeout ends a worker's process, so it is only for this machine's own.")
    if scheduler:
        pool: Pool = Cluster(scheduler, jobs)
    else:
        width = jobs or min(cores(), most)
        pool = Pool(executor, width) if executor else Processes(width, timeout)
    with closing(pool):
        yield pool


def cores(quota: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """Count the cores that we may use. On Linux, an affinity or a container may allow only some."""
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # the first is "max" if there is no limit
        allowed, period = map(int, quota.read_text().split())
        count = min(count, math.ceil(allowed / period))
    return count
