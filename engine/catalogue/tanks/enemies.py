"""The fixed strategies by which the enemy can be played."""

from saga.engine.catalogue.tanks import field
from saga.engine.catalogue.tanks.field import can_obey, gap
from saga.engine.dice import Dice, below, coin
from saga.engine.jit import kernel
from saga.engine.records import Array

ENEMIES = ("wait", "fire", "random", "aim", "dodge")
WAITS, FIRES, RANDOM, AIMS, DODGES = range(len(ENEMIES))


@kernel
def _aim(state: Array, tank: int) -> int:
    """Bring the gun to bear and fire. Drive only where the gun cannot reach, and never to harm."""
    short = gap(state) - state[field.RANGE + tank]
    if short <= 0:
        return field.DEC_ELEV if short else field.FIRE
    if can_obey(state, tank, field.INC_ELEV):
        return field.INC_ELEV
    return field.WAIT if state[field.ADVANCE + tank] + 1 == state[field.RIVER] else field.FORWARD


@kernel
def _dodge(state: Array, dice: Dice, is_hit: bool) -> int:
    """When hit, come nearer for good, or step back and return (4.4.4)."""
    if is_hit:
        return field.FORWARD if coin(dice) else field.BACKWARD
    return field.FORWARD if state[field.ENEMY_DID] == field.BACKWARD else field.WAIT


@kernel
def enemy_order(state: Array, dice: Dice, is_hit: bool) -> int:
    """Give the enemy's next order. It waits if it cannot do what its strategy asks."""
    strategy, tank, order = state[field.ENEMY], int(state[field.ENEMY_TANK]), field.WAIT
    if strategy == FIRES:
        order = field.FIRE
    elif strategy == RANDOM:
        order = int(state[field.ORDERS + below(dice, field.GAUGES - field.ORDERS)])
    elif strategy == AIMS:
        order = _aim(state, tank)
    elif strategy == DODGES:
        order = _dodge(state, dice, is_hit)
    return order if can_obey(state, tank, order) else field.WAIT
