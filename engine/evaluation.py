"""Frozen play of a plan or a rule file, as callers ask for it."""

from collections.abc import Callable, Mapping

from saga.engine.play.frozen import default_episodes, score
from saga.engine.play.tally import Score
from saga.engine.settings import Value
from saga.engine.sources import Source, Where, read_plans
from saga.engine.worlds import Trust


def evaluate(
    plan: Source,
    world: Where | None = None,
    *,
    options: Mapping[str, Value] | None = None,
    episodes: int | None = None,
    seed: int = 1,
    opponent: Source | None = None,
    trust: Trust = False,
    on_compile: Callable[[], None] = lambda: None,
    on_progress: Callable[[int], None] = lambda episodes: None,
) -> Score:
    """Score a plan on fresh episodes, in `world` or else in the world that it names.

    By default it plays 1,000, or each row of a table once.
    """
    (own,), world = read_plans([plan], world, options, trust)
    other = read_plans([opponent], world, None)[0][0] if opponent else None
    episodes = default_episodes(world) if episodes is None else episodes
    return score(own, world, episodes, seed, other, on_compile, on_progress)
