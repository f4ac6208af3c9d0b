"""Who learns in a run and who opposes it, from what a caller asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from saga.engine.catalogue import WORLDS
from saga.engine.common.errors import UsageError
from saga.engine.common.names import fold
from saga.engine.common.settings import SettingError, Value, settle
from saga.engine.common.sides import SIDE, SIDES, A, B, other_side
from saga.engine.export.rules import plan_text
from saga.engine.learners import LEARNERS
from saga.engine.learners.classifier.genome import obstacle
from saga.engine.learners.classifier.recoding import in_bits
from saga.engine.learners.learner import Learner
from saga.engine.rules.plan import Plan
from saga.engine.runs.sources import (
    LEARNER,
    Options,
    Source,
    Where,
    facing,
    read_plans,
    stated_side,
)
from saga.engine.worlds.world import CODING, World


def line_up(
    world: Where,
    options: Options,
    learner: Learner,
    parameters: Mapping[str, Value],
    seeds: Sequence[Source],
    seeds_b: Sequence[Source],
    opponent: Source | None,
) -> tuple[dict[str, Any], World]:
    """Give the fields of a Setup that can differ by side, and the world of the first learner."""
    given = {fold(key): value for key, value in (options or {}).items()}
    sources = [*(stated_side(each) for each in seeds), *(stated_side(each, B) for each in seeds_b)]
    plans, built = read_plans([source for source, _ in sources], world, options)
    built = built.against(world.opponent if isinstance(world, World) else None)
    if _needs_recoding(learner, built, plans) and not (opponent or built.opponent):
        plans, built = _in_bits(plans, built)
    both_learn = co_evolves(built, learner, opponent, given)
    if not both_learn:
        built = facing(built, opponent)
        if learner.plays_a_mix and (opponent or _has_opponent(built, given)):
            # A mix would play itself. A plan of no rules leaves every move to the world.
            built = built.against(built.opponent or Plan())
        _refuse_idle(built, {_split(key)[0] for key in parameters} | {B if seeds_b else None})

    def fields_of(side: str, own: Sequence[Plan]) -> dict[str, Any]:
        mine, values = built.for_side(side), _parameters_of(side, learner, parameters)
        if learner.first_plan and not own:
            own = read_plans([learner.first_plan(mine, values)], mine, None)[0]
        return {
            "options": mine.changed_options,
            "parameters": values,
            "seeds": [
                plan_text(replace(p, options=mine.changed_options), mine.schema) for p in own
            ],
            "top_payoff": mine.top_payoff,
        }

    if not both_learn:
        text = built.opponent and plan_text(built.opponent, built.schema)
        return fields_of(built.side, plans) | {"opponent": text}, built
    named = built.side if SIDE.name in given else None
    sides = [named or side for _, side in sources[: len(seeds)]] + [B] * len(seeds_b)
    seated = list(zip(plans, sides, strict=True))
    a, b = (fields_of(side, [plan for plan, own in seated if own == side]) for side in SIDES)
    return a | {"b": b}, built.for_side(A)


def _needs_recoding(learner: Learner, world: World, seeds: Sequence[Plan]) -> bool:
    """Say whether a learner that breeds bit strings has seeds that test a world's numbers."""
    breeds_bits = learner.first_plan and CODING.name in learner.world_options
    can_recode = world.name in WORLDS and CODING.name in world.options
    has_rules = any(each.rules for each in seeds)
    return bool(breeds_bits and can_recode and has_rules and obstacle(world.schema))


def _in_bits(seeds: Sequence[Plan], world: World) -> tuple[list[Plan], World]:
    coded = WORLDS[world.name](world.changed_options | {CODING.name: "bits"})
    coded.notes += ("This learner needs coding=bits, so the seed was rewritten for that.",)
    return [in_bits(each, world.schema, coded.schema) for each in seeds], coded


def co_evolves(
    world: World, learner: Learner, opponent: Source | None, options: Mapping[str, Value]
) -> bool:
    """Both sides learn where they can, unless an opponent has been chosen in some way."""
    if opponent is None:
        return world.seats > 1 and bool(learner.co_evolve) and not _has_opponent(world, options)
    if opponent == LEARNER and world.seats > 1 and not learner.co_evolve:
        able = " and ".join(name for name, each in LEARNERS.items() if each.co_evolve)
        raise UsageError(f"{learner.name} learns one side at a time. {able} can learn both.")
    return opponent == LEARNER and world.seats > 1


def _has_opponent(world: World, options: Mapping[str, Value]) -> bool:
    option = world.opponent_option
    return bool(world.opponent or fold(option) in options or option in world.changed_options)


def _refuse_idle(world: World, addressed: set[str | None]) -> None:
    """Refuse seeds and parameters for a side that does not learn."""
    if (idle := other_side(world.side)) in addressed:
        why = f"It is a fixed opponent here. To have it learn, give --opponent {LEARNER}."
        why = why if world.seats > 1 else f"{world.title} has one player."
        raise UsageError(f"Side {idle.upper()} takes no seeds or parameters. {why}")


def _split(key: str) -> tuple[str | None, str]:
    """Read `b.plans` as a side and a parameter."""
    side, dot, name = key.partition(".")
    return (fold(side), name) if dot and fold(side) in SIDES else (None, key)


def _parameters_of(side: str, learner: Learner, given: Mapping[str, Value]) -> dict[str, Value]:
    shared, own = dict[str, Value](), dict[str, Value]()
    for key, value in given.items():
        named, name = _split(key)
        if named and fold(name) in map(fold, learner.shared):
            raise SettingError(key, f"{name} holds for both sides, so give it without {named}.")
        if named in (None, side):
            (own if named else shared)[name] = value
    return settle(learner.parameters, shared | own, learner.name, "parameter")
