"""Figures of a finished run. A measure is a top-level function of the run and its world."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from saga.engine.experiments.jobs import CURVE_POINTS, Curve, Figures
from saga.engine.play.frozen import default_episodes, score
from saga.engine.records import Array
from saga.engine.runs.reader import Run
from saga.engine.workers.watchdog import note_progress
from saga.engine.worlds.world import World

Measure: TypeAlias = Callable[[Run, World], Figures]

STRENGTH = "strength of "  # and a rule's name
OWN_FIGURE = "figure_"  # and the name of one of a world's `figures()`
MOST_STRENGTHS = 50


def totals(run: Run, world: World) -> Figures:
    """Give the figures of `saga run --json`, on-line payoff, and the episode of the first win."""
    status, progress = run.status, run.progress
    won_at = progress["episode"][progress["wins"] > 0]
    return {
        "episodes": status.episodes,
        "moves": status.moves,
        "learn_seconds": status.learn_seconds,
        "wins": status.wins,
        "rules": len(best.rules) if (best := run.best()) else 0,
        "online_payoff": run.online_payoff,
        "first_win": (won_at[0] if len(won_at) else math.inf) if world.has_wins else None,
    }


def events(run: Run, world: World) -> Figures:
    """Count each operator's work, under its name in capitals."""
    return run.status.events


def frozen(run: Run, world: World, episodes: int | None = None) -> Figures:
    """Score the best plan as `saga eval` would or, for a table, on its held-out rows."""
    if run.plays_a_mix:  # frozen, only its strongest rule would ever act
        return {}
    world, episodes = world.against(run.opponent()), episodes or default_episodes(world)
    if world.held_out:
        found = run.score
    else:
        found = score(run.best_plan(), world, episodes, on_progress=note_progress)
    own = dict(found.figures if found else {})
    if tested := run.held_out:
        own["balanced accuracy"] = tested.balanced_accuracy
        own["accuracy of the commonest answer"] = tested.commonest_accuracy
    return {
        "frozen_win_rate": found.win_rate if found else None,
        "frozen_payoff": found.mean_payoff if found else None,
    } | {OWN_FIGURE + name: mean for name, mean in own.items()}


def learning_curves(run: Run, world: World) -> Figures:
    """Give the mean payoff and the share of wins, in each hundredth of the run."""
    return {
        "payoff_curve": mean_curve(run, run.progress, "payoff"),
        "win_curve": mean_curve(run, run.progress, "wins") if world.has_wins else None,
    }


def side_b(run: Run, world: World) -> Figures:
    """Where both sides learn, give B's own figures, with `b_` before their names."""
    if not (rival := run.rival):
        return {}
    figures = {**totals(rival, world), **learning_curves(rival, world)}
    shared = "episodes", "moves", "learn_seconds"
    return {f"b_{name}": value for name, value in figures.items() if name not in shared}


def mean_curve(run: Run, progress: Array, field: str) -> Curve | None:
    """Average a field of some of a run's `progress` rows over stretches of episodes."""
    ends = checkpoints(run)
    stretch = np.searchsorted(ends, progress["episode"])
    sums, played = (np.bincount(stretch, progress[name], len(ends)) for name in (field, "episodes"))
    seen = played > 0
    return Curve(ends[seen], sums[seen] / played[seen]) if seen.any() else None


def checkpoints(run: Run) -> Array:
    """Give the episodes at which curves have their points."""
    return np.unique(-(-np.arange(1, CURVE_POINTS + 1) * run.status.episodes // CURVE_POINTS))


def seed_strengths(run: Run, world: World) -> Figures:
    """Follow each of the seeds' first rules: its strongest copy in any plan, or 0 if none is left.

    The curves are named `strength of NAME`.
    """
    count, ends = min(len(run.seed_rules), MOST_STRENGTHS), checkpoints(run)
    if not count:
        return {}
    strongest = np.full((count, len(ends)), -np.inf)
    plans, episodes = (np.ascontiguousarray(run.snapshots[name]) for name in ("plan", "episode"))
    for plan in range(run.plans):
        noted = np.flatnonzero(plans == plan)
        places = np.searchsorted(episodes[noted], ends, "right") - 1
        points, latest = np.flatnonzero(places >= 0), noted[places[places >= 0]]
        sizes = run.snapshots["count"][latest]
        offsets = run.first_strength[latest] - (np.cumsum(sizes) - sizes)
        rows = np.arange(sizes.sum()) + np.repeat(offsets, sizes)
        identities = run.events["identity"][run.strengths["version"][rows]]
        seeded = identities < count
        where = identities[seeded], np.repeat(points, sizes)[seeded]
        np.maximum.at(strongest, where, run.strengths["strength"][rows[seeded]])
    curves: dict[str, Curve] = {}
    for identity, strengths in enumerate(np.nan_to_num(strongest, neginf=0.0)):
        name = STRENGTH + run.name(identity)  # two seeds may use one label
        curves[f"{name} #{identity + 1}" if name in curves else name] = Curve(ends, strengths)
    return curves
