"""The state of a tank game, and what one order does to it (thesis 3.3.2)."""

from saga.engine.jit import kernel
from saga.engine.records import Array

# An order is its three bits in the thesis (3.3.3).
WAIT, FORWARD, BACKWARD, FIRE, INC_ELEV, DEC_ELEV = 0b000, 0b001, 0b010, 0b011, 0b101, 0b110
OURS, THEIRS = range(2)

# The state starts with pairs, so that state[RANGE + tank] is that tank's range.
ADVANCE, RANGE, SHELLS, HITS, WIN_PAY, DRAW_PAY = range(0, 12, 2)
(
    START_GAP,
    ENEMY_DID,  # its last order
    POINTS,  # the critic's running total
    # From here on, and in the two pays, are the settings, which play never changes.
    LEAST_GAP,  # the gap at the start is drawn from here
    MOST_GAP,  # to here
    START_RANGE,
    RANGE_FROM_GAP,  # whether START_RANGE is added to the gap
    RANGE_ERROR,  # the range starts from 1 to this much too long or too short
    LEAST_RANGE,
    MOST_RANGE,
    START_SHELLS,
    SHELLS_FROM_GAP,  # whether START_SHELLS is added to the gap
    ENDLESS_ENEMY_SHELLS,
    RIVER,  # how far ahead of a tank a river lies, with a mine just behind; 0 for neither
    HITS_TO_WIN,
    MOST_MOVES,  # of each tank
    SEATS,
    ENEMY,  # a fixed strategy
    ENEMY_TANK,  # which it plays
    CRITIC,
    WIN_BONUS,
    BITS,  # whether sensors and actions are patterns
    OFFERED,  # a bit for each order that the game has
    ORDERS,  # the order that each symbolic action gives
) = range(12, 36)
GAUGES = ORDERS + 6  # what each sensor shows, to the end of the state


@kernel
def gap(state: Array) -> float:
    return float(state[START_GAP] - state[ADVANCE + OURS] - state[ADVANCE + THEIRS])


@kernel
def can_obey(state: Array, tank: int, order: int) -> bool:
    if not int(state[OFFERED]) >> order & 1:
        return False
    if order == FORWARD:
        return gap(state) > 1
    if order == FIRE:
        return bool(state[SHELLS + tank] > 0)
    if order == INC_ELEV:
        return bool(state[RANGE + tank] < state[MOST_RANGE])
    return bool(order != DEC_ELEV or state[RANGE + tank] > state[LEAST_RANGE])


@kernel
def obey(state: Array, tank: int, order: int) -> bool:
    """Carry out an order, and say whether it scored a hit."""
    state[ADVANCE + tank] += int(order == FORWARD) - int(order == BACKWARD)
    state[RANGE + tank] += int(order == INC_ELEV) - int(order == DEC_ELEV)
    state[SHELLS + tank] -= order == FIRE
    hit = bool(order == FIRE and state[RANGE + tank] == gap(state))
    state[HITS + tank] += hit
    return hit


@kernel
def has_won(state: Array, tank: int) -> bool:
    return bool(state[HITS + tank] == state[HITS_TO_WIN])


@kernel
def is_wrecked(state: Array, tank: int) -> bool:
    """Say whether a player's tank is in the river or on the mine. A built-in enemy has neither."""
    has_hazards = state[RIVER] > 0 and tank < state[SEATS]
    return bool(has_hazards and not 0 <= state[ADVANCE + tank] < state[RIVER])
