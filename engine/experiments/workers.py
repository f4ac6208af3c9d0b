"""Handing jobs to a pool, a few at a time, so that neither a failure nor a death loses others."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TypeAlias

from saga.engine.catalogue.recipes import FilesWanted
from saga.engine.common.errors import SagaError
from saga.engine.common.versions import engine_version
from saga.engine.experiments.jobs import Figures, Job, checked_figures
from saga.engine.workers.pools import Pool, pool_at
from saga.engine.workers.watchdog import Overdue
from saga.engine.worlds.user_code import world_folders

TICK_SECONDS = 0.1
DIED = "Its process died, and again when it ran alone. It may have crashed, or run out of memory."

Reply: TypeAlias = tuple[Figures, str | None] | None  # None asks for the job with its files


class Task(NamedTuple):
    job: Job
    seed: int
    with_files: bool = False


class Outcome(NamedTuple):
    job: Job
    seed: int
    figures: Figures
    error: str | None = None


def attempt(job: Job, seed: int, version: str, folders: Sequence[str]) -> Reply:
    """Do a job in a worker. Its failure comes back as text, which any parent can unpickle."""
    if version != engine_version():
        raise SagaError("A worker has another version of SAGA Workbench. Install this one there.")
    # A spawned process inherits sys.path, where one world's modules could hide another's.
    world_folders.extend({*folders} - {*world_folders})
    try:
        return checked_figures(job(seed)), None
    except FilesWanted:
        return None
    except SagaError as error:
        return {}, str(error)
    except (Exception, SystemExit) as error:
        return {}, f"{type(error).__name__}: {error}"


class Workers:
    """`add` tasks while there `is_room`, and `collect` their outcomes while any are `pending`.

    A death may be another task's doing, as when memory runs out, so its task is tried again alone.
    """

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._waiting: deque[Task] = deque()
        self._suspects: deque[Task] = deque()
        self._running: dict[Future[Reply], Task] = {}
        self._alone = False

    @property
    def pending(self) -> int:
        return len(self._waiting) + len(self._suspects) + len(self._running)

    @property
    def is_room(self) -> bool:
        """With its next task at hand, a worker never waits for us."""
        return self.pending < 2 * self.pool.width + 1

    def add(self, job: Job, seed: int) -> None:
        self._waiting.append(Task(job, seed))

    def collect(self) -> list[Outcome]:
        """Give what ends within a moment."""
        try:
            self._submit()
            return self._finished()
        except SagaError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".removesuffix(": ")
            raise SagaError(
                f"The workers were lost, or cannot load a run ({cause}). The results so far are "
                "kept, and the same command goes on from them."
            ) from error

    def _finished(self) -> list[Outcome]:
        done, _ = wait(self._running, TICK_SECONDS, FIRST_COMPLETED)
        outcomes = []
        for future in done:
            task = self._running.pop(future)
            try:
                if reply := future.result():
                    outcomes.append(Outcome(task.job, task.seed, *reply))
                else:
                    queue = self._suspects if self._alone else self._waiting
                    queue.appendleft(task._replace(with_files=True))
            except Overdue as reason:
                outcomes.append(Outcome(task.job, task.seed, {}, str(reason)))
            except self.pool.deaths:
                if self._alone:
                    outcomes.append(Outcome(task.job, task.seed, {}, DIED))
                else:
                    self._suspects.append(task)
        return outcomes

    def _submit(self) -> None:
        if self._running and (self._suspects or self._alone):
            return
        self._alone = bool(self._suspects)
        queue = self._suspects or self._waiting
        for _ in range(1 if self._alone else len(queue)):
            task = queue.popleft()
            job = task.job if task.with_files else task.job.without_files()
            call = partial(attempt, job, task.seed, engine_version(), tuple(world_folders))
            self._running[self.pool.submit(call, job.may_hang)] = task


@contextmanager
def workers_at(
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
) -> Iterator[Workers]:
    with pool_at(jobs, scheduler, executor, timeout) as pool:
        yield Workers(pool)
