"""Running the published experiments, and judging each claim."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion
from saga.engine.experiments.agreement import Cells, Verdict
from saga.engine.experiments.batches import (
    Batch,
    SweepWatcher,
    claimed,
    do_batches,
    ledger_in,
    or_progress,
)
from saga.engine.experiments.experiment import Experiment, Reproduction
from saga.engine.experiments.published import TOPICS, experiments_of
from saga.engine.experiments.reports.markup import REPORT
from saga.engine.experiments.reports.reproduction_report import SUMMARY, write_reproduction_files
from saga.engine.experiments.results import Cell
from saga.engine.experiments.store import STORE
from saga.engine.experiments.sweeping import seed_range
from saga.engine.experiments.workers import workers_at


def find_experiments(names: Sequence[str] = ()) -> list[Experiment]:
    """Give the experiments of these names or topics, or else all."""
    topics = {topic: experiments_of(topic) for topic in TOPICS}
    known = {each.name: (each,) for found in topics.values() for each in found} | topics
    chosen: dict[str, Experiment] = {}
    for name in names or topics:
        if not (found := spellings(name, known)):
            raise UsageError(f'There is no experiment "{name}". {suggestion(name, known)}')
        chosen |= {each.name: each for each in known[found[0]]}
    return list(chosen.values())


def reproduce(
    *experiments: str | Experiment,
    out: str | Path,
    repeats: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
    force: bool = False,
    watcher: SweepWatcher | None = None,
) -> list[Reproduction]:
    """Run experiments, by default all, and write a report. `repeats` replaces their own seeds."""
    chosen = [each for each in experiments if isinstance(each, Experiment)]
    names = [each for each in experiments if isinstance(each, str)]
    chosen += find_experiments(names) if names or not chosen else []
    folder, batches, planned = Path(out), dict[str, Batch](), []
    for each in chosen:
        seeds = seed_range(1, each.seeds if repeats is None else repeats, len(each.cells))
        cells = {}
        for name, recipe in each.cells.items():
            job = recipe.checked()
            cells[name] = Cell(folder / STORE, job.fingerprint, seeds, name)
            if len(seeds) > len(batches.setdefault(job.fingerprint, Batch(job, seeds)).seeds):
                batches[job.fingerprint] = Batch(job, seeds)
        planned.append((each, cells))
    with (
        workers_at(jobs, scheduler, executor, timeout) as workers,
        or_progress(watcher) as watcher,
        claimed(folder, (REPORT, SUMMARY), force, "reproduce"),
    ):
        with ledger_in(folder) as ledger:
            ledger.set_design({"command": "reproduce"})
            do_batches(list(batches.values()), folder, ledger, workers, watcher)
        found = [_judged(experiment, cells) for experiment, cells in planned]
        write_reproduction_files(found, folder)
    return found


def _judged(experiment: Experiment, cells: Cells) -> Reproduction:
    """A verdict on only the runs that happened to end would mislead."""
    for cell in cells.values():
        rows = list(cell.rows())
        faults = [f"{cell.name} failed on random seed {r.seed}: {r.error}" for r in rows if r.error]
        if faults or len(rows) < len(cell.seeds):
            verdicts = [Verdict("not run to the end", None)] * len(experiment.claims)
            return Reproduction(experiment, cells, verdicts, next(iter(faults), "It was stopped."))
    verdicts = [claim.agreement.judge(cells) for claim in experiment.claims]
    return Reproduction(experiment, cells, verdicts)
