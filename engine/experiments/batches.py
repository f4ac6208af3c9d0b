"""Doing many jobs into a folder, and skipping those that it already holds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.files import refuse_overwriting, write_bytes
from saga.engine.common.plurals import counted
from saga.engine.common.progress import Bar, say_compiling
from saga.engine.experiments.jobs import Job
from saga.engine.experiments.store import STORE, Ledger, database_at, delete_store, design_in
from saga.engine.experiments.workers import Outcome, Workers
from saga.engine.runs.locks import BeingWritten, sole_writer


class Progress(NamedTuple):
    runs: int
    done: int  # those that failed, and those of an earlier go, included
    failed: int = 0


class SweepWatcher:
    """Follows an experiment, on the thread that called it."""

    def planned(self, progress: Progress) -> None:
        """Every value has been checked, and no run has begun."""

    def compiling(self) -> None:
        """A worker is compiling the engine, and the others wait for it."""

    def advanced(self, progress: Progress) -> None:
        """More runs have ended."""

    def wants_stop(self) -> bool:
        """Asked several times a second. Runs under way are dropped, and the rest are kept."""
        return False


class SweepProgress(SweepWatcher):
    """Shows a progress bar. It watches an experiment that is given no other watcher."""

    def __init__(self, bar: Bar) -> None:
        self.progress, self._bar = Progress(0, 0), bar

    def compiling(self) -> None:
        say_compiling()

    def advanced(self, progress: Progress) -> None:
        self.progress = progress
        failed = f", {progress.failed:,} failed" * bool(progress.failed)
        self._bar.show(progress.done / progress.runs, counted(progress.done, "run") + failed)


@contextmanager
def or_progress(watcher: SweepWatcher | None) -> Iterator[SweepWatcher]:
    with closing(Bar()) as bar:
        yield watcher or SweepProgress(bar)


class Batch(NamedTuple):
    job: Job
    seeds: range
    stem: str = ""  # how the names of the files that it keeps begin


@contextmanager
def claimed(
    folder: Path, outputs: Sequence[str], force: bool, command: str, inputs: Sequence[Path] = ()
) -> Iterator[None]:
    """Make a folder ours. Without `force`, only what the same command wrote may be replaced."""
    for output in *(folder / name for name in (*outputs, STORE)), *folder.glob("cell*-seed*-*"):
        refuse_overwriting(output, inputs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: error: Cannot make this folder: {error.strerror}.") from None
    try:
        with sole_writer(folder / STORE):
            if force:
                delete_store(folder)
            maker = design_in(folder).get("command")
            taken = [
                name for name in (*outputs, *[STORE] * bool(maker)) if (folder / name).exists()
            ]
            if taken and maker != command and not force:
                raise UsageError(
                    f"{folder / taken[0]} exists. Choose another folder, or replace it by --force."
                )
            yield
    except BeingWritten:
        raise FileError(f"{folder}: error: Another process is working in this folder.") from None


@contextmanager
def ledger_in(folder: Path) -> Iterator[Ledger]:
    with database_at(folder / STORE, "rwc") as database:
        ledger = Ledger(database)
        try:
            yield ledger
        finally:
            ledger.save()


def collected(workers: Workers, ledger: Ledger, watcher: SweepWatcher) -> list[Outcome]:
    """Wait a moment for outcomes, and store them."""
    outcomes = workers.collect()
    for job, seed, figures, error in outcomes:
        ledger.add(job.fingerprint, seed, figures, error)
    ledger.save_if_due()
    if workers.pool.is_compiling():
        watcher.compiling()
    return outcomes


def do_batches(
    batches: Sequence[Batch], folder: Path, ledger: Ledger, workers: Workers, watcher: SweepWatcher
) -> Progress:
    """Go seed by seed, so that the cells of a stopped sweep can still be compared in pairs."""
    stems: Mapping[str, str] = {batch.job.fingerprint: batch.stem for batch in batches}

    def missing() -> Iterator[tuple[Job, int]]:
        for place in range(max(len(batch.seeds) for batch in batches)):
            for job, seeds, _ in batches:
                if place < len(seeds) and ledger.figures(job.fingerprint, seeds[place]) is None:
                    yield job, seeds[place]

    runs = sum(len(batch.seeds) for batch in batches)
    progress, tasks = Progress(runs, runs - sum(1 for _ in missing())), missing()
    watcher.planned(progress)
    while not watcher.wants_stop():
        while workers.is_room and (task := next(tasks, None)):
            workers.add(*task)
        if not workers.pending:
            break
        for job, seed, figures, error in collected(workers, ledger, watcher):
            if job.fingerprint not in stems:  # left over from a search on the same workers
                continue
            for name, data in figures.items():
                if isinstance(data, bytes):
                    write_bytes(folder / f"{stems[job.fingerprint]}-seed{seed}-{name}", data)
            progress = Progress(runs, progress.done + 1, progress.failed + bool(error))
            watcher.advanced(progress)
    ledger.save()
    return progress
