"""The inspected plan's episodes case by case, and the moves that cost most in one of them."""

from collections.abc import Sequence

import numpy as np

from saga.engine.analysis.episodes import Played, play_cases
from saga.engine.analysis.mistakes import CostlyMove, costly_moves
from saga.engine.analysis.wording import chosen_text
from saga.engine.api import Schema
from saga.engine.common.numbers import number_text
from saga.engine.common.plurals import counted
from saga_gui.models.debug.subject import Subject
from saga_gui.models.tables import Column, Table, figures, numbers
from saga_gui.models.work import questions
from saga_gui.models.work.worker import Line


def played_episodes(subject: Subject, line: Line) -> Played:
    world = subject.world()
    with questions.compiling(line):
        count = questions.affordable(subject.plan, world)
        return play_cases(subject.plan, world, count, on_progress=line.progressed)


def mistakes(subject: Subject, case: int, line: Line) -> list[CostlyMove]:
    world = subject.world()
    case = min(case, world.cases - 1) if world.cases else case
    with questions.compiling(line):
        return costly_moves(subject.plan, world, case, on_progress=line.progressed)


def episodes_caption(played: Played) -> str:
    lost = "" if played.score.win_rate is None else f", {np.count_nonzero(~played.won):,} not won"
    return f"{counted(len(played.payoffs), 'episode')}{lost}, worst first"


def episodes_table(played: Played) -> Table:
    won, cases = played.won, np.arange(len(played.payoffs))
    columns = [numbers("Case", cases, 4), figures("Payoff", played.payoffs, 6)]
    columns += [figures(name, values, 6) for name, values in played.figures.items()]
    if played.score.win_rate is not None:
        columns.append(Column("Won", lambda key: "yes" if won[key] else "no", 4, won.__getitem__))
    if np.ptp(played.moves):
        columns.append(numbers("Moves", played.moves, 6))
    return Table(columns, np.array(played.worst_first))


def mistakes_table(found: Sequence[CostlyMove], schema: Schema) -> Table:
    def instead(key: int) -> str:
        own = found[key]
        played = f", not {chosen_text(own.played, schema)}" * bool(own.played)
        return chosen_text(own.better, schema) + played

    gains = np.array([each.gain for each in found])
    columns = [
        numbers("Move", np.array([each.move for each in found]), 5, base=1),
        Column("Gain", lambda key: f"+{number_text(gains[key])}", 7, gains.__getitem__, True),
        Column("Better action", instead, 10, grows=True),
    ]
    return Table(columns, np.arange(len(found)))
