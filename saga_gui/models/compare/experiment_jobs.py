"""What workers do for the Experiments page. The user has agreed to run each job's worlds."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from saga.engine.common.plurals import counted
from saga.engine.experiments.batches import Progress, SweepWatcher
from saga.engine.experiments.knapsack.problems import chosen, petersen, read_problems
from saga.engine.experiments.knapsack.sweeping import plan_comparison
from saga.engine.experiments.results import Cell
from saga.engine.experiments.resuming import reopen_sweep
from saga.engine.experiments.sweeping import Sweep, open_run, plan_sweep
from saga.engine.experiments.tuning.tuner import plan_tune
from saga_gui.models.compare.experiment_form import Request
from saga_gui.models.work.worker import Line, Report

REPORT_SECONDS = 0.1  # small runs end far more often than a bar can move


class _Reporter(SweepWatcher):
    def __init__(self, line: Line) -> None:
        self._line, self._told_at = line, 0.0
        self._untold: Progress | None = None

    def planned(self, progress: Progress) -> None:
        self._untold = progress

    advanced = planned

    def compiling(self) -> None:
        self._line.compiling()

    def wants_stop(self) -> bool:
        if self._untold and time.monotonic() > self._told_at + REPORT_SECONDS:
            self._line.report(Report.COUNTED, self._untold)
            self._untold, self._told_at = None, time.monotonic()
        return self._line.wants_stop()


def plan_knapsack(file: Path | None, names: Sequence[str], **how: Any) -> Sweep:
    return plan_comparison(chosen(read_problems(file) if file else petersen(), names), **how)


def _sweep_of(request: Request) -> Sweep:
    return (plan_knapsack if request.kind == "knapsack" else plan_sweep)(**request.arguments)


def preview(request: Request, line: Line) -> str:
    given = request.arguments
    if request.kind == "tuning":
        tuner = plan_tune(**given)
        names = list(dict.fromkeys(gene.parameter for gene in tuner.ea.genes))
        searched = ", ".join(names) if len(names) <= 4 else counted(len(names), "parameter")
        return f"{tuner.runs:,} runs of {given['learner']}, searching {searched}."
    sweep = _sweep_of(request)
    learners = (each.settings.get("learner", "the knapsack EA") for each in sweep.variants)
    shape = f"{counted(len(sweep.jobs), 'setting')} on {counted(len(sweep.seeds), 'random seed')}"
    runs = f"{counted(sweep.runs, 'run')} of {' and '.join(dict.fromkeys(learners))}: {shape}."
    return f"{runs} {sweep.forecast.partition('. ')[2]}".strip()


def carry_out(request: Request, folder: Path, line: Line) -> None:
    plan = plan_tune(**request.arguments) if request.kind == "tuning" else _sweep_of(request)
    plan.run(folder, watcher=_Reporter(line))


def go_on(folder: Path, more_seeds: int, line: Line) -> None:
    reopen_sweep(folder, more_seeds, trust=True).run(folder, watcher=_Reporter(line))


def rerun(cell: Cell, seed: int, out: Path, line: Line) -> None:
    open_run(cell, seed, out, trust=True, watcher=line)
