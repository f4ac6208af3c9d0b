"""What a tank game pays: for its outcome (3.3.3), a sequence (4.4.3), or sub-goals (4.4.4)."""

from saga.engine.catalogue.tanks import field
from saga.engine.catalogue.tanks.field import OURS, THEIRS, has_won, is_wrecked
from saga.engine.jit import kernel
from saga.engine.records import Array
from saga.engine.worlds.world import Turn

OUTCOME, SEQUENCE, SUBGOALS = range(3)

HIT_POINTS, RIVER_POINTS, PAYOFF_PER_POINT = 9, -3, 5
RIGHT_SEQUENCE = (field.FORWARD, field.INC_ELEV, field.FIRE)
SEQUENCE_PAYS = (0.0, 2.5, 5.0, 10.0)  # by how many of the first moves are right


@kernel
def _subgoal_points(state: Array, order: int, hit: bool) -> int:
    if order == field.FORWARD:
        return RIVER_POINTS if is_wrecked(state, OURS) else 1
    if order == field.INC_ELEV:
        return 1
    if order == field.FIRE:
        return HIT_POINTS if hit else -1
    if order == field.WAIT:
        return 1 if state[field.ENEMY_DID] == field.BACKWARD else -1
    # An enemy's return from a step back only restores the gap, so it earns no answer.
    came_nearer = state[field.ENEMY_DID] == field.FORWARD and state[field.ADVANCE + THEIRS] > 0
    return 1 if came_nearer else -1


@kernel
def rate_move(state: Array, move: int, order: int, hit: bool) -> None:
    """Add the points for an order that has just been carried out."""
    if state[field.CRITIC] == SUBGOALS:
        state[field.POINTS] += _subgoal_points(state, order, hit)
    elif state[field.CRITIC] == SEQUENCE:
        state[field.POINTS] += state[field.POINTS] == move and order == RIGHT_SEQUENCE[move]


@kernel
def pay(state: Array, turn: Turn) -> None:
    """Judge an episode that is over."""
    for tank in range(int(state[field.SEATS])):
        won, lost = has_won(state, tank), has_won(state, 1 - tank) or is_wrecked(state, tank)
        turn.won[tank] = won
        if not lost:
            turn.payoff[tank] = state[(field.WIN_PAY if won else field.DRAW_PAY) + tank]
    if state[field.CRITIC] == SUBGOALS:
        points = state[field.POINTS] + turn.won[OURS] * state[field.WIN_BONUS]
        turn.payoff[OURS] = PAYOFF_PER_POINT * max(points, 0.0)
    elif state[field.CRITIC] == SEQUENCE:
        turn.won[OURS] = state[field.POINTS] == len(RIGHT_SEQUENCE)
        turn.payoff[OURS] = SEQUENCE_PAYS[int(state[field.POINTS])]
