"""Frozen play of a plan or a rule file, as callers ask for it."""

from collections.abc import Callable, Mapping

from saga.engine.catalogue import Trust
from saga.engine.common.settings import Value
from saga.engine.play.frozen import default_episodes, score
from saga.engine.play.tally import Score
from saga.engine.runs.sources import Source, Where, facing, read_plans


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

    By default it plays 1,000, or each row of a table once. In a world of two, a run's best plan
    meets the opponent that it had, unless another is given.
    """
    (own,), world = read_plans([plan], world, options, trust)
    world = facing(world, opponent)
    episodes = default_episodes(world) if episodes is None else int(episodes)
    return score(own, world, episodes, seed, None, on_compile, on_progress)
