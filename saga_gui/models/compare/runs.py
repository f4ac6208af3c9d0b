"""The project's runs as a table, and their curves laid over each other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from saga.engine import Run, Score
from saga.engine.common.numbers import estimate_text
from saga_gui.models.charts import Chart
from saga_gui.models.evolve.progress import TITLES, progress_chart
from saga_gui.models.project.folders import Stamp
from saga_gui.models.project.listing import StoredRun
from saga_gui.models.project.tree import date_text
from saga_gui.models.tables import Column, Table, numbers
from saga_gui.models.work.questions import Renewal
from saga_gui.models.work.worker import Line

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench


def runs_table(bench: "Workbench", runs: Sequence[StoredRun], drawn: Sequence[int]) -> Table:
    standings = [bench.scores.of_stored(run) for run in runs]
    means = np.array([-np.inf if each.mean is None else each.mean for each in standings])
    times, colours = (
        np.array([run.created for run in runs]),
        {key: n for n, key in enumerate(drawn)},
    )

    def score(key: int) -> str:
        own = standings[key]
        return "" if own.mean is None else "⟳ " * own.is_old + estimate_text(own.mean, own.interval)

    def words(title: str, field: str, width: int, grows: bool = False) -> Column:
        return Column(title, lambda key: getattr(runs[key].summary, field, ""), width, grows=grows)

    def counts(title: str, field: str, width: int) -> Column:
        return numbers(title, np.array([getattr(run.summary, field, 0) for run in runs]), width)

    columns = [
        Column("Run", lambda key: runs[key].path.stem, 20, colour=colours.get),
        Column("Score", score, 13, means.__getitem__, numeric=True),
        counts("Rules", "rules", 6),
        counts("Episodes", "episodes", 10),
        words("Learner", "learner", 9),
        words("World", "world", 12),
        Column("Date", lambda key: date_text(runs[key]), 9, times.__getitem__),
        words("Note", "note", 10, grows=True),
    ]
    return Table(columns, np.arange(len(runs)))


class Drawn(NamedTuple):
    path: Path
    stamp: Stamp  # so that a run that has grown is read again
    is_old: bool
    measured: Renewal | None
    steps: Mapping[int, Score]  # its earlier best plans, as far as they have been measured


def overlaid(runs: Sequence[Drawn], line: Line) -> Chart:
    """Draw each run's best plan or, for a learner that has none, its payoff while learning."""
    curves, last, first_gain = [], 1, 0.0
    for colour, (path, _, is_old, measured, steps) in enumerate(runs):
        run, name = Run(path), path.stem + " (in an older world)" * is_old
        seed, best = (measured.seed, measured.best) if measured else (None, None)
        own = progress_chart(run, "payoff", seed, False, best, steps)
        first_gain = max(first_gain, own.eventful_from or 0)
        *_, curve = (each for each in own.curves if not each.dashed)
        curves.append(replace(curve, name=name, colour=colour, dashed=is_old))
        last = max(last, run.status.episodes)
    return Chart(TITLES["payoff"], curves, last, None, eventful_from=first_gain)
