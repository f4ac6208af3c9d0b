"""Runs of the `saga` learner as chapter 6 of the thesis makes and measures them."""

from collections.abc import Mapping

from saga.engine.common.settings import Value
from saga.engine.experiments.jobs import Figures
from saga.engine.experiments.measures import events
from saga.engine.experiments.rule_runs import Runs
from saga.engine.runs.reader import Run
from saga.engine.worlds.world import World

Settings = Mapping[str, Value]

NO_TRIALS: dict[str, Value] = {"trial_gap": 10**9}  # the thesis has none
TRIGGERED = ("closing_interval", "opening_interval", "crossover")
# The table names P_UC, but its text speaks of COUPLING, so both are off.
TABLE_6_3: dict[str, Value] = {"p_uc": 0, "p_coup": 0, "p_cv": 0} | dict.fromkeys(TRIGGERED, False)
# What the period of 10 comes to if it counts all ten plans' episodes, as the threshold does.
TOTAL_PERIOD: dict[str, Value] = {"plan_period": 1}
LATE_EPISODES = 500  # the span of the thesis's moving averages


def late(run: Run, world: World, episodes: int = LATE_EPISODES) -> Figures:
    """Give the mean payoff and the share of wins at the end of a run."""
    rows = run.progress[run.progress["episode"] > run.status.episodes - episodes]
    played = rows["episodes"].sum()
    return {
        "late_payoff": rows["payoff"].sum() / played,
        "late_win_rate": rows["wins"].sum() / played,
    }


def saga_runs(
    world: str, episodes: int, options: Settings | None = None, /, **parameters: Value
) -> Runs:
    return Runs(
        world,
        measures=[late, events],
        options=options,
        learner="saga",
        parameters=NO_TRIALS | parameters,
        episodes=episodes,
    )
