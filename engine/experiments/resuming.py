"""Going on with a sweep from its folder alone."""

from functools import partial
from pathlib import Path
from typing import Any

from saga.engine.catalogue import Trust
from saga.engine.common.errors import FileError
from saga.engine.experiments import measures
from saga.engine.experiments.jobs import spelled
from saga.engine.experiments.results import Cell, Results
from saga.engine.experiments.rule_runs import RunJob, recipe_for
from saga.engine.experiments.sweeping import Sweep, seed_range, settings_of
from saga.engine.experiments.variants import Variant

# A folder only names its measures, and a name must never choose other code to run.
_OURS = (
    measures.totals,
    measures.learning_curves,
    measures.frozen,
    measures.side_b,
    measures.events,
    measures.seed_strengths,
)


def reopen_sweep(folder: str | Path, more_seeds: int = 0, *, trust: Trust = False) -> Sweep:
    """Give the sweep that a folder holds. To `run` it there makes the runs that are missing."""
    results = Results(folder)
    jobs = [_job_of(cell, trust) for cell in results.cells]
    variants = [Variant(cell.name, cell.labels, {}) for cell in results.cells]
    seeds = seed_range(results.seeds.start, len(results.seeds) + more_seeds, len(jobs))
    return Sweep(results.title, variants, jobs, seeds, results.compared)


def _measure(spelling: Any) -> measures.Measure:
    known = {spelled(each): each for each in _OURS}
    if isinstance(spelling, str):
        return known[spelling]
    name, arguments, keywords = spelling
    return partial(known[name], *arguments, **keywords)


def _job_of(cell: Cell, trust: Trust) -> RunJob:
    setup, goal, world = settings_of(cell, trust)
    refusal = FileError(
        f"{cell.path}: error: This sweep has measures of its own, or files that have changed. "
        "Go on with it by the call that made it."
    )
    try:
        own, keeps = map(_measure, cell.description["measures"]), cell.description["keeps_file"]
        job = RunJob(setup, goal, tuple(own), keeps, recipe_for(setup, world))
    except (LookupError, TypeError, ValueError):
        raise refusal from None
    if job.fingerprint != cell.job:
        raise refusal
    return job
