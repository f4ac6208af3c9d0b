"""A game against the paper's opponent: what both draughts worlds share."""

from saga.engine.catalogue.draughts import payments
from saga.engine.catalogue.draughts.board import UP, Position, can_move, passed
from saga.engine.catalogue.draughts.moves import MOVE_BITS, crowned, decoded, taken
from saga.engine.catalogue.draughts.openings import opening
from saga.engine.dice import Dice, chance
from saga.engine.jit import inlined, kernel
from saga.engine.records import Array
from saga.engine.worlds.world import Turn

# The state: settings, then positions, each as three bitboards. A float holds their 36 bits exactly.
OPENING, BOARD_RANDOMNESS, OPPONENT_RANDOMNESS, MOVE_LIMIT, NOW = range(5)
POSITION_SIZE = 3
BEFORE_MOVE = NOW + POSITION_SIZE  # this and the next let a picture show the last two moves
BEFORE_REPLY = BEFORE_MOVE + POSITION_SIZE
SHARED = BEFORE_REPLY + POSITION_SIZE  # each world's own part starts here


@inlined
def load(state: Array, at: int) -> Position:
    """Read a position from our side."""
    return Position(int(state[at]), int(state[at + 1]), int(state[at + 2]), UP)


@inlined
def store(state: Array, at: int, position: Position) -> None:
    state[at], state[at + 1], state[at + 2] = position.mover, position.other, position.kings


@kernel
def set_up(state: Array, turn: Turn) -> None:
    position = opening(turn.dice, int(state[OPENING]), state[BOARD_RANDOMNESS])
    for at in range(NOW, SHARED, POSITION_SIZE):
        store(state, at, position)


@kernel
def random_message(dice: Dice, randomness: float) -> int:
    """Write an output message whose bits are each, by that chance, a coin's; the rest are 0."""
    message = 0
    for _ in range(MOVE_BITS):
        message = message << 1 | int(chance(dice, randomness / 2))
    return message


@kernel
def play_round(state: Array, turn: Turn, played: Position) -> None:
    """Go on from our move: make the opponent's reply, pay, and see whether the game is over."""
    before, theirs = load(state, NOW), passed(played)
    replied, can_reply = theirs, can_move(theirs)
    if can_reply:
        replied = decoded(theirs, random_message(turn.dice, state[OPPONENT_RANDOMNESS]))
    now = passed(replied)
    store(state, BEFORE_MOVE, before)
    store(state, BEFORE_REPLY, played)
    store(state, NOW, now)

    turn.over = not (can_reply and can_move(now) and turn.moves + 1 < state[MOVE_LIMIT])
    turn.won[0] = not now.other
    if not turn.over:
        turn.payoff[0] += payments.payment(
            taken(before, played),
            crowned(before, played),
            taken(theirs, replied),
            crowned(theirs, replied),
        )
    elif now.mover and now.other:
        turn.payoff[0] += payments.DRAW
    else:
        turn.payoff[0] += payments.WIN if now.mover else payments.LOSS
