"""Where jobs are done: processes of our own, a Dask cluster, or any executor."""

import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from saga.engine.errors import SagaError, UsageError

MOST_JOBS = 10_000
MOST_PROCESSES = 61 if sys.platform == "win32" else 512  # Python's own limit on Windows
CONNECT_SECONDS = 10
COMPILE_SECONDS = 600  # which a job that compiles may take beyond its timeout
WATCH_SECONDS = 0.2

# In one of our processes:
_parent: Connection | None = None
_deadline = math.inf


class Pool:
    """An executor that does `width` jobs at once, and belongs to the caller."""

    deaths: tuple[type[Exception], ...] = ()  # what a job raises when a worker has died
    timeout = math.inf  # seconds, after which a job's worker ends itself

    def __init__(self, executor: Executor, width: int) -> None:
        self.executor, self.width = executor, width

    def recover(self) -> None:
        """Get ready for more jobs, after a death."""

    def is_compiling(self) -> bool:
        """Say whether a worker has begun to compile since this was last asked."""
        return False

    def close(self) -> None:
        """Give up all jobs, even those under way."""


class Processes(Pool):
    """Spawned processes, which end as soon as their line to us does, even if we are killed."""

    deaths = (BrokenExecutor,)

    def __init__(self, width: int, timeout: float) -> None:
        self.width, self.timeout = width, timeout
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._ours, self._theirs = context.Pipe()
        self.executor = ProcessPoolExecutor(self.width, context, _serve, (self._theirs,))

    def recover(self) -> None:
        self.close()
        self._start()
        if self.executor.submit(int).exception():
            raise SagaError(
                "Worker processes cannot start. They import the main script, so it must make its "
                'sweeps under `if __name__ == "__main__":`.'
            )

    def is_compiling(self) -> bool:
        return self._ours.poll() and bool(self._ours.recv_bytes())

    def close(self) -> None:
        self._ours.close()
        self.executor.shutdown(cancel_futures=True)
        self._theirs.close()


def _serve(parent: Connection) -> None:
    global _parent
    _parent = parent
    sys.stdout = sys.stderr  # what a user's world prints must not spoil a result
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too

    def follow() -> None:
        with suppress(EOFError, OSError):
            while not parent.poll(WATCH_SECONDS) and time.monotonic() < _deadline:
                pass
        os._exit(0)

    threading.Thread(target=follow, daemon=True).start()


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """End this worker if a job takes longer. Nothing less would stop a world that hangs."""
    global _deadline
    _deadline = time.monotonic() + seconds
    try:
        yield
    finally:
        _deadline = math.inf


def tell_of_compiling() -> None:
    global _deadline
    _deadline += COMPILE_SECONDS
    if _parent:
        _parent.send_bytes(b"compiling")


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


def open_pool(
    jobs: int | None, scheduler: str | None, executor: Executor | None, timeout: float | None
) -> Pool:
    """By default there is a process for each core that we may use."""
    most = MOST_JOBS if scheduler or executor else MOST_PROCESSES
    if jobs is not None and not 1 <= jobs <= most:
        raise UsageError(f"jobs must be from 1 to {most:,}, not {jobs}.")
    if timeout is not None and not timeout > 0:
        raise UsageError(f"timeout must be a number of seconds above 0, not {timeout:g}.")
    if timeout and (scheduler or executor):
        raise UsageError("A timeout ends a worker's process, so it is only for this machine's own.")
    if scheduler:
        return Cluster(scheduler, jobs)
    width = jobs or min(_cores(), most)
    return Pool(executor, width) if executor else Processes(width, timeout or math.inf)


def _cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())  # unlike os.cpu_count, it heeds affinity and a container's quota
