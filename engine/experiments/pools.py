"""Where jobs are done: a Dask cluster, or any executor. `processes` has this machine's own."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import TypeVar

from saga.engine.common.errors import UsageError

CONNECT_SECONDS = 10

Result = TypeVar("Result")


class Pool:
    """An executor that does `width` jobs at once, and belongs to the caller."""

    deaths: tuple[type[Exception], ...] = ()  # what a job raises when its worker has died

    def __init__(self, executor: Executor, width: int) -> None:
        self.executor, self.width = executor, width

    def submit(self, call: Callable[[], Result], may_hang: bool) -> Future[Result]:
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
