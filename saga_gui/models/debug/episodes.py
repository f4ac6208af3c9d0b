"""The inspected plan's episodes, case by case."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from saga.engine.analysis.survey import survey
from saga.engine.common.plurals import counted
from saga.engine.records import Array
from saga_gui.models.debug.subject import Subject
from saga_gui.models.tables import Column, Table, figures, numbers
from saga_gui.models.work import questions
from saga_gui.models.work.worker import Line


class Episodes(NamedTuple):
    """Each array goes by case."""

    payoffs: Array
    won: Array | None
    figures: Mapping[str, Array]

    @property
    def caption(self) -> str:
        lost = "" if self.won is None else f", {np.count_nonzero(~self.won):,} not won"
        return f"{counted(len(self.payoffs), 'episode')}{lost}. Worst first:"


def played_episodes(subject: Subject, line: Line) -> Episodes:
    world = subject.world()
    with questions.compiling(line):
        count = questions.affordable(subject.plan, world)
        results = survey(subject.plan, world, count, on_progress=line.progressed).results
    return Episodes(results["payoff"], results["won"] if world.has_wins else None, {})


def episodes_table(found: Episodes) -> Table:
    columns = [
        numbers("Case", np.arange(len(found.payoffs)), 5),
        figures("Payoff", found.payoffs, 7),
    ]
    if (won := found.won) is not None:
        columns.append(Column("Won", lambda key: "yes" if won[key] else "no", 4, won.__getitem__))
    columns += [figures(name, values, 7) for name, values in found.figures.items()]
    return Table(columns, np.argsort(found.payoffs, kind="stable"))
