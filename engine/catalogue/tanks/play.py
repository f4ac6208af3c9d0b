"""The four kernels that every tank game shares."""

from saga.engine.catalogue.tanks import field
from saga.engine.catalogue.tanks.critics import pay, rate_move
from saga.engine.catalogue.tanks.enemies import enemy_order
from saga.engine.catalogue.tanks.field import OURS, THEIRS, can_obey, gap, has_won, is_wrecked, obey
from saga.engine.dice import below, coin
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.worlds.world import Turn

# What a sensor can show. The first four are the bits of the thesis's report of the enemy (3.3.3).
FIRED, WAITED, MOVED, ELEVATED, REPORT, GAP, OWN_RANGE = range(7)
_REPORTED_AS = (WAITED, MOVED, MOVED, FIRED, WAITED, ELEVATED, ELEVATED)  # by order


@kernel
def start(state: Array, turn: Turn) -> None:
    distance = state[field.LEAST_GAP]
    if state[field.MOST_GAP] > distance:
        distance += below(turn.dice, int(state[field.MOST_GAP] - distance) + 1)
    reach = state[field.START_RANGE] + state[field.RANGE_FROM_GAP] * distance
    if state[field.RANGE_ERROR]:
        error = 1 + below(turn.dice, int(state[field.RANGE_ERROR]))
        reach += error if coin(turn.dice) else -error
    shells = state[field.START_SHELLS] + state[field.SHELLS_FROM_GAP] * distance

    state[field.START_GAP], state[field.ENEMY_DID], state[field.POINTS] = distance, field.WAIT, 0
    for tank in (OURS, THEIRS):
        state[field.ADVANCE + tank] = state[field.HITS + tank] = 0
        state[field.RANGE + tank], state[field.SHELLS + tank] = reach, shells
    if state[field.ENDLESS_ENEMY_SHELLS]:
        state[field.SHELLS + THEIRS] = state[field.MOST_MOVES]


@kernel
def _gauge(state: Array, tank: int, shown: int) -> int:
    if shown == GAP:
        return int(gap(state))
    if shown == OWN_RANGE:
        return int(state[field.RANGE + tank])
    report = 1 << _REPORTED_AS[int(state[field.ENEMY_DID])]
    return report if shown == REPORT else report >> shown & 1


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    for sensor in range(len(readings)):
        value = _gauge(state, turn.seat, int(state[field.GAUGES + sensor]))
        if state[field.BITS]:
            readings[sensor].bits = value
        else:
            readings[sensor].value = value


@kernel
def _order(state: Array, action: ActionRow) -> int:
    return int(action.bits) if state[field.BITS] else int(state[field.ORDERS + action.name])


@kernel
def possible(state: Array, turn: Turn, action: ActionRow) -> bool:
    return can_obey(state, turn.seat, _order(state, action))


@kernel
def _has_ended(state: Array, tank: int) -> bool:
    return has_won(state, tank) or is_wrecked(state, tank)


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    tank, seats = turn.seat, int(state[field.SEATS])
    if turn.chosen:
        order = _order(state, chosen[0])
    elif tank == state[field.ENEMY_TANK]:
        order = enemy_order(state, turn.dice, False)
    else:
        order = field.WAIT
    hit = obey(state, tank, order)
    rate_move(state, turn.moves, order, hit)

    ended = _has_ended(state, tank)
    if seats == 2:
        turn.seat = 1 - tank
    elif not ended:
        answer = enemy_order(state, turn.dice, hit)
        obey(state, THEIRS, answer)
        state[field.ENEMY_DID], ended = answer, has_won(state, THEIRS)
    turn.over = ended or turn.moves + 1 == seats * state[field.MOST_MOVES]
    if turn.over:
        pay(state, turn)
