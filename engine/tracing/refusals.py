"""Rules whose conditions hold, and which play passes over all the same."""

from saga.engine.jit import kernel, observable
from saga.engine.play.game import Game
from saga.engine.play.matching import banning_guard, holds, propose
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING, PlanHead


@kernel
def may_be_passed_over(game: Game, rule: int) -> bool:
    """Say whether a rule's conditions hold, and its actions could yet keep it from matching."""
    head = game.rules.heads[rule]
    fits = head.guarded and not head.off
    for slot in range(head.conditions):
        fits = fits and holds(game, rule, slot)
    return bool(fits)


@kernel
def guard_against(game: Game, rule: int) -> int:
    """Give the place of a guard that now bans one of a rule's actions, or NOTHING."""
    for slot in range(game.rules.heads[rule].actions):
        action = propose(game, rule, slot)
        guard = banning_guard(game, action)
        if guard != NOTHING:
            return guard
    return NOTHING


@observable
@kernel
def find_blocks(game: Game, plan: PlanHead, guards: Array) -> None:
    """Note for each rule the guard that now blocks it, or NOTHING."""
    for place in range(plan.count):
        rule = plan.first + place
        guards[place] = guard_against(game, rule) if may_be_passed_over(game, rule) else NOTHING
