"""Checks on runs."""

import sqlite3
from contextlib import closing

import numpy as np

from saga.engine import export_plan, read_plan
from saga.engine.dice import TRIALS
from saga.engine.history.events import OPERATORS
from saga.engine.jit import interpreted
from saga.engine.play.episode import play_frozen
from saga.engine.play.frozen import set_up_game
from saga.engine.rules.measures import measure_plan
from saga.engine.runs.database import insert


def events_in(workspace):
    """Say how often each operator has acted, if at all."""
    counts = zip(OPERATORS, workspace.log.counters.counts.tolist(), strict=True)
    return {each.name: count for each, count in counts if count and each.effect != "start"}


def trial_score(plan, world, cases, seed):
    """Export a plan and load it back; give its wins and payoff on a run's trial cases."""
    loaded, _ = read_plan(export_plan(plan, world.schema), world)
    wins, payoff = 0, 0.0
    with interpreted():
        game = set_up_game(loaded, world, seed, None, measure_plan)
        for case in range(cases):
            play_frozen(game, TRIALS, case)
            wins += int(game.board.turn.won[0])
            payoff += float(game.board.turn.payoff[0])
    return wins, payoff


def assert_champions_play_as_recorded(run, world):
    assert len(run.champions)
    assert np.all(np.diff(run.champions["payoff"]) >= 0)
    for champion in run.champions:
        plan = run.plan_at(-1, champion.episode).plan
        recorded = champion.wins, champion.payoff
        assert trial_score(plan, world, champion.cases, run.setup.seed) == recorded
    assert plan == run.best_plan()


def rewrite(path, table, change):
    """Change a table's rows, and give them good checksums."""
    with closing(sqlite3.connect(path)) as database, database:
        rows = [list(row[:-1]) for row in database.execute(f"SELECT * FROM {table}")]
        database.execute(f"DELETE FROM {table}")
        for row in change(rows):
            insert(database, table, *row)
