"""Giving the second seat to a plan that only plays."""

from saga.engine.common.errors import UsageError
from saga.engine.rules.plan import Plan
from saga.engine.rules.wiring import obstacle
from saga.engine.worlds.world import World


def check_seating(world: World, plan: Plan, opponent: Plan | None) -> None:
    if opponent and world.seats == 1:
        raise UsageError(f"{world.title} has one player, so it takes no opponent.")
    if opponent and opponent.bits != plan.bits:
        raise UsageError("A plan and its opponent need messages of the same number of bits.")
    wired = plan.wired or (opponent and opponent.wired)
    if wired and (why := obstacle(world.schema, plan.bits)):
        raise UsageError(f"{world.title} cannot use interface=messages: {why}.")
