"""What a folder holds. None of its code is run to find out."""

import os
import re
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from saga.engine import SagaError
from saga.engine.api import SUFFIXES, RunFile, RunSummary, Setup, summary_of, world_has_changed
from saga.engine.experiments.store import STORE
from saga_gui.models.project.folders import Stamp, stamp

DEEPEST, MOST_FOLDERS, MOST_FILES = 3, 200, 20_000
READING_SECONDS, GROWING_NS = 0.3, 2 * 10**9
HEAD_BYTES = 200_000  # of a Python file, in which a world's class is looked for
_NOT_THE_USERS = {"__pycache__", "site-packages", "node_modules", "venv", "build", "dist"}
_WORLD_CLASS = re.compile(rb"^class \w+\([^)]*(Simulation|World)\b", re.MULTILINE)


class StoredRun(NamedTuple):
    path: Path
    stamp: Stamp
    is_read: bool = False
    summary: RunSummary | None = None  # None if the file cannot be read
    setup: Setup | None = None
    is_old: bool = False  # a file that its world loaded has been edited since

    @property
    def world(self) -> str:
        return self.setup.world if self.setup else ""

    @property
    def created(self) -> float:
        return self.summary.created if self.summary else self.stamp.time / 1e9


@dataclass(frozen=True)
class Listing:
    simulators: Sequence[Path] = ()
    scripts: Sequence[Path] = ()  # the other Python files
    tables: Sequence[Path] = ()
    plans: Sequence[Path] = ()
    runs: Sequence[StoredRun] = ()  # newest first, as are the experiments
    experiments: Sequence[Path] = ()


def list_folder(roots: Sequence[Path], more_runs: Sequence[Path] = ()) -> Listing:
    """List some folders. The runs are not yet read."""
    files = sorted(islice(_files(roots), MOST_FILES))

    def ending(*suffixes: str) -> list[Path]:
        return [path for path in files if path.suffix.lower() in suffixes]

    stores = sorted((path for path in files if path.name == STORE), key=stamp, reverse=True)
    return Listing(
        [path for path in ending(".py") if is_simulator(path)],
        [path for path in ending(".py") if not is_simulator(path)],
        ending(*SUFFIXES),
        ending(".rules"),
        [StoredRun(path, stamp(path)) for path in dict.fromkeys([*ending(".saga"), *more_runs])],
        [path.parent for path in stores],
    )


def with_summaries(listing: Listing, earlier: Listing, is_urgent: bool) -> Listing:
    """Read the runs that are new or changed, the newest first, for as long as a moment allows.

    One that is still growing must be read whole, so it keeps its last summary unless `is_urgent`.
    """
    known, runs = {run.path: run for run in earlier.runs if run.is_read}, []
    deadline, lately = time.monotonic() + READING_SECONDS, time.time_ns() - GROWING_NS
    for run in sorted(listing.runs, key=lambda run: run.stamp, reverse=True):
        last = known.get(run.path)
        is_settled = is_urgent or not lately < run.stamp.time < lately + 2 * GROWING_NS
        is_due = last is None or (last.stamp != run.stamp and is_settled)
        runs.append(_read(run) if is_due and time.monotonic() < deadline else last or run)
    runs = _with_ages(runs)
    return replace(listing, runs=sorted(runs, key=lambda run: run.created, reverse=True))


def _with_ages(runs: list[StoredRun]) -> list[StoredRun]:
    answers: dict[str, bool] = {}  # many runs share a world
    for place, run in enumerate(runs):
        if run.setup:
            if (key := f"{run.setup.world} {run.setup.world_files}") not in answers:
                answers[key] = world_has_changed(run.setup, run.path.parent)
            runs[place] = run._replace(is_old=answers[key])
    return runs


def is_simulator(path: Path) -> bool:
    return _defines_a_world(path, stamp(path))


def _files(roots: Sequence[Path]) -> Iterator[Path]:
    """Go through folders, the shallowest first. An experiment's shows as its store alone."""
    waiting = deque((root, 1) for root in roots)
    for _ in range(MOST_FOLDERS):
        if not waiting:
            return
        folder, depth = waiting.popleft()
        with suppress(OSError), os.scandir(folder) as found:
            entries = sorted(islice(found, MOST_FILES), key=lambda entry: entry.name)
            if any(entry.name == STORE for entry in entries):
                yield folder / STORE
                continue
            for entry in entries:
                if entry.name.startswith(".") or entry.name in _NOT_THE_USERS:
                    continue
                if entry.is_file():
                    yield Path(entry.path)
                elif depth < DEEPEST and entry.is_dir(follow_symlinks=False):
                    waiting.append((Path(entry.path), depth + 1))


@lru_cache(maxsize=MOST_FILES)
def _defines_a_world(path: Path, stamp: Stamp) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return _WORLD_CLASS.search(file.read(HEAD_BYTES)) is not None
    return False


def _read(run: StoredRun) -> StoredRun:
    with suppress(SagaError):
        setup = RunFile(run.path).setup()
        return StoredRun(
            run.path, run.stamp, True, summary_of(run.path), replace(setup, seeds=(), schema={})
        )
    return run._replace(is_read=True)
