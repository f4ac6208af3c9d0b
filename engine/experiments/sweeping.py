"""Sweeps: some settings, each over many random seeds."""

import itertools
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from numbers import Number
from pathlib import Path
from typing import Any

from saga.engine.catalogue import Trust, named_world
from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.names import suggestion
from saga.engine.common.plurals import counted
from saga.engine.common.settings import Value
from saga.engine.dice import check_seed
from saga.engine.experiments.batches import (
    Batch,
    SweepWatcher,
    claimed,
    do_batches,
    ledger_in,
    or_progress,
)
from saga.engine.experiments.comparing import YARDSTICKS, repeats_text
from saga.engine.experiments.jobs import Job, spelled
from saga.engine.experiments.measures import Measure, events, frozen, seed_strengths, side_b
from saga.engine.experiments.reports.markup import REPORT
from saga.engine.experiments.reports.sweep_report import TABLE, write_sweep_files
from saga.engine.experiments.results import MOST_RUNS, Cell, Results
from saga.engine.experiments.rule_runs import RunJob, Runs
from saga.engine.experiments.store import damaged, design_in
from saga.engine.experiments.variants import QUESTIONS, Variant, grid
from saga.engine.experiments.workers import Workers, workers_at
from saga.engine.history.description import Setup, Status
from saga.engine.runs.locks import real
from saga.engine.runs.reader import Run
from saga.engine.runs.recorder import Watcher
from saga.engine.runs.restoring import is_outdated
from saga.engine.runs.sessions import learn_into_file, suited_world
from saga.engine.runs.sources import Where
from saga.engine.runs.whereabouts import found_setup, stored_setup
from saga.engine.worlds.world import World

DEFAULT_REPEATS = 20


@dataclass(frozen=True)
class Sweep:
    """A sweep whose every value has been checked. `run` carries it out."""

    title: str
    variants: Sequence[Variant]
    jobs: Sequence[Job]  # one a variant
    seeds: range
    compared: Sequence[str]

    @property
    def runs(self) -> int:
        return len(self.jobs) * len(self.seeds)

    @property
    def forecast(self) -> str:
        """Say how many repeats the sweep has and needs, if it compares anything."""
        family, repeats = (len(self.jobs) - 1) * len(self.compared), len(self.seeds)
        each = f"Each of its {len(self.jobs):,} cells gets {counted(repeats, 'repeat')}."
        return f"{each} {repeats_text(repeats, family)}" if family else ""

    def run(
        self,
        out: str | Path,
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        executor: Executor | None = None,
        timeout: float | None = None,
        force: bool = False,
        watcher: SweepWatcher | None = None,
    ) -> Results:
        """Make the runs that the folder `out` lacks, and write its report and its table.

        They go to `jobs` new processes, to the Dask `scheduler` at an address, or to `executor`.
        In those new processes, a run fails if it takes over `timeout` seconds or, with none, if
        its world hangs.
        """
        with workers_at(jobs, scheduler, executor, timeout) as workers, or_progress(watcher) as own:
            return self.run_on(workers, Path(out), force, own)

    def run_on(self, workers: Workers, folder: Path, force: bool, watcher: SweepWatcher) -> Results:
        batches = [Batch(job, self.seeds, f"cell{n}") for n, job in enumerate(self.jobs, 1)]
        inputs = [path for job in self.jobs for path in job.inputs]
        with claimed(folder, (REPORT, TABLE), force, "sweep", inputs):
            if not self.extends(folder):
                raise UsageError(
                    f"{folder} holds a sweep with other settings, random seeds or files, or from "
                    "another version. Choose another folder, or replace it by --force."
                )
            self._check_numbers(folder)
            with ledger_in(folder) as ledger:
                ledger.set_design(self._design(folder))
                do_batches(batches, folder, ledger, workers, watcher)
            results = Results(folder)
            write_sweep_files(results)
        return results

    def extends(self, folder: Path) -> bool:
        """Say whether every run that a folder was meant for is one of this sweep's."""
        if not design_in(folder):
            return True
        earlier = Results(folder)
        kept = {cell.job for cell in earlier.cells} <= {job.fingerprint for job in self.jobs}
        return kept and earlier.seeds[0] in self.seeds and earlier.seeds[-1] in self.seeds

    def _check_numbers(self, folder: Path) -> None:
        """Run files are named by cell number, so another cell's would overwrite them."""
        earlier = Results(folder).cells if design_in(folder) else []
        for number, (cell, job) in enumerate(zip(earlier, self.jobs, strict=False), 1):
            if cell.description.get("keeps_file") and cell.job != job.fingerprint:
                raise UsageError(
                    f"{folder} keeps the run files of {cell.name} as cell {number}, which it would "
                    "no longer be. Add values only at the end of the first key, or choose another "
                    "folder."
                )

    def _design(self, folder: Path) -> dict[str, Any]:
        cells = [
            {
                "job": job.fingerprint,
                "name": variant.name,
                "labels": variant.labels,
                "description": _stored(job, folder),
            }
            for variant, job in zip(self.variants, self.jobs, strict=True)
        ]
        seeds = self.seeds.start, self.seeds.stop
        design = {"title": self.title, "compared": self.compared, "seeds": seeds, "cells": cells}
        return {"command": "sweep", **design}


def _stored(job: Job, folder: Path) -> Any:
    setup = {"setup": stored_setup(job.setup, real(folder))} if isinstance(job, RunJob) else {}
    return json.loads(json.dumps({**job.description(), **setup}, default=spelled))


def plan_sweep(
    world: Where,
    *,
    vary: Mapping[str, Sequence[Value]] | None = None,
    ask: str | None = None,
    repeats: int = DEFAULT_REPEATS,
    seed: int = 1,
    compare: Sequence[str] = (),
    eval_episodes: int | None = None,
    measures: Sequence[Measure] = (),
    keep_runs: bool = False,
    **settings: Any,
) -> Sweep:
    """Check a sweep of `repeats` random seeds from `seed` on. `settings` are those of `learn`.

    It tries every mix of the values in `vary`, or else `ask`s one of the QUESTIONS.
    """
    check_seeds(settings.get("seeds"))
    base = {"world": world, **settings}
    if ask is not None and ask not in QUESTIONS:
        raise UsageError(f'There is no question "{ask}". {suggestion(ask, QUESTIONS)}')
    if ask and vary:
        raise UsageError("A ready-made question chooses what to vary, so leave out --vary.")
    for figure in () if measures else compare:  # a caller's own measures name their own figures
        if figure not in YARDSTICKS:
            raise UsageError(f'Cannot compare "{figure}". {suggestion(figure, YARDSTICKS)}')
    title, variants_of = QUESTIONS[ask] if ask else ("", partial(grid, vary=vary or {}))
    variants = variants_of(base)
    seeds = seed_range(seed, repeats, len(variants))
    every = (*frozen_score(eval_episodes), *measures)
    return checked_sweep(title, variants, seeds, compare or list(YARDSTICKS), every, keep_runs)


def check_seeds(seeds: object) -> None:
    """On the command line, --seeds is a number."""
    if isinstance(seeds, Number | range):
        raise UsageError(
            "In Python, seeds are the plans that learning starts from, such as "
            f'seeds=["plan.rules"]. For {seeds} random seeds, give repeats={seeds}.'
            if isinstance(seeds, Number)
            else "Give the first random seed as seed=, and how many there are as repeats=."
        )


def checked_sweep(
    title: str,
    variants: Sequence[Variant],
    seeds: range,
    compared: Sequence[str],
    measures: Sequence[Measure],
    keep_runs: bool = False,
) -> Sweep:
    every = (*measures, side_b, events, seed_strengths)
    jobs = [Runs(**each.settings, measures=every, keep=keep_runs).checked() for each in variants]
    check_distinct(variants, jobs)
    is_idle = {
        "wins": not any(job.setup.has_wins for job in jobs),
        "episodes": any(job.goal.goal_seconds for job in jobs),  # the slower would seem the better
    }
    compared = [figure for figure in compared if not is_idle.get(figure)] or compared
    title = title or f"A sweep of {Path(jobs[0].setup.world).name}"
    return Sweep(title, variants, jobs, seeds, list(dict.fromkeys(compared)))


def check_distinct(variants: Sequence[Variant], jobs: Sequence[Job]) -> None:
    names: dict[str, Variant] = {}
    for variant, job in zip(variants, jobs, strict=True):
        if (first := names.setdefault(job.fingerprint, variant)) is not variant:
            raise UsageError(f"{first.name} and {variant.name} are the same. Leave one out.")


def seed_range(first: int, repeats: int, cells: int) -> range:
    if repeats < 1:
        raise UsageError(f"Give at least one repeat, not {repeats}.")
    if repeats * cells > MOST_RUNS:
        raise UsageError(f"That is {repeats * cells:,} runs, and the most is {MOST_RUNS:,}.")
    check_seed(first)
    check_seed(first + repeats - 1)
    return range(first, first + repeats)


def frozen_score(episodes: int | None) -> tuple[Measure, ...]:
    if episodes is not None and episodes < 0:
        raise UsageError(f"The frozen score takes 0 episodes or more, not {episodes}.")
    return () if episodes == 0 else (partial(frozen, episodes=episodes),)


def sweep(world: Where, *, out: str | Path | None = None, **arguments: Any) -> Results:
    """Plan a sweep and run it, with the arguments of `plan_sweep` and of `Sweep.run`.

    It goes to the folder `out`, by default a new one here.
    """
    running = taken_for_running(arguments)
    names = (Path(f"sweep{number}") for number in itertools.count(1))
    planned = plan_sweep(world, **arguments)
    return planned.run(out or next(name for name in names if not name.exists()), **running)


def taken_for_running(arguments: dict[str, Any]) -> dict[str, Any]:
    names = "jobs", "scheduler", "executor", "timeout", "force", "watcher"
    return {name: arguments.pop(name) for name in names if name in arguments}


def open_run(
    cell: Cell,
    seed: int,
    out: str | Path | None = None,
    *,
    force: bool = False,
    trust: Trust = False,
    watcher: Watcher | None = None,
) -> Run:
    """Make one run of a sweep again, into a run file. A world that is code needs `trust`."""
    check_seed(seed)
    setup, goal, world = settings_of(cell, trust)
    for row in cell.rows() if goal.goal_seconds else ():
        if row.seed == seed and not row.error:  # the clock would stop it elsewhere this time
            goal = Status(row.figures["episodes"])
    return learn_into_file(replace(setup, seed=seed), goal, world, out, force, watcher)


def settings_of(cell: Cell, trust: Trust) -> tuple[Setup, Status, World]:
    """Give what decides a cell's runs, if they can still be made the same."""
    if "setup" not in cell.description:
        raise UsageError(f"{cell.path.parent} holds no runs of a learner, so none can be opened.")
    try:
        setup = found_setup(cell.description["setup"], real(cell.path).parent)
        goal = Status(cell.description["episodes"], cell.description["seconds"])
        goal = replace(goal, goal_moves=cell.description.get("moves"))
    except (KeyError, TypeError, ValueError) as fault:
        raise damaged(cell.path, fault) from None
    if setup.teacher:
        raise UsageError("These runs had a teacher. To open one, sweep with --keep-runs.")
    world = suited_world(setup, named_world(setup.world, setup.options, Path(), trust))
    if is_outdated(setup, world):
        raise FileError(
            f"{cell.path}: error: Another version of SAGA Workbench made this sweep, so its runs "
            "would not come out the same. Sweep again, into a new folder."
        )
    if world.version != setup.world_version:
        raise FileError(f"{cell.path}: error: {world.title} has changed since this sweep.")
    return setup, goal, world
