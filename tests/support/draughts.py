"""Draughts played slowly on a dict, to hold the bitboards against.

A board maps (x, y) to a letter: w and W are our man and king, b and B theirs. We play up, to y = 0.
"""

from saga.engine.catalogue.draughts import game
from saga.engine.catalogue.draughts.board import SQUARES, UP, Position
from support.stepping import Hand

WAYS = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


def board_of(text):
    """Read pieces written as "W40 b13": the letter, x and y."""
    return {(int(x), int(y)): letter for letter, x, y in text.split()}


def text_of(board):
    return " ".join(sorted(f"{letter}{x}{y}" for (x, y), letter in board.items()))


def position_of(board):
    def bits(letters):
        return sum(SQUARES[spot] for spot, letter in board.items() if letter in letters)

    return Position(bits("wW"), bits("bB"), bits("WB"), UP)


def board_from(position):
    ours, theirs = position[:2] if position.forward == UP else position[1::-1]
    men = {spot: "wb"[not at & ours] for spot, at in SQUARES.items() if at & (ours | theirs)}
    return {at: men[at].upper() if SQUARES[at] & position.kings else men[at] for at in men}


def hand_at(world, text, dice=0):
    """Start an episode from a given board."""
    hand = Hand(world, dice)
    game.store(hand.board.state, game.NOW, position_of(board_of(text)))
    return hand


def shown(hand):
    return board_from(game.load(hand.board.state, game.NOW))


def _rays(letter, spot):
    for dx, dy in {"w": WAYS[:2], "b": WAYS[2:]}.get(letter, WAYS):
        line = [(spot[0] + dx * far, spot[1] + dy * far) for far in range(1, 8)]
        yield [(x, y) for x, y in line if 0 <= x < 8 and 0 <= y < 8]


def _after(board, spot, landing, victim=None):
    letter = board[spot]
    if landing[1] == {"w": 0, "b": 7}.get(letter):
        letter = letter.upper()
    return {at: board[at] for at in board if at not in (spot, victim)} | {landing: letter}


def _jumps(board, spot):
    letter = board[spot]
    for ray in _rays(letter, spot):
        met = next((far for far, at in enumerate(ray[:-1]) if at in board), None)
        if met is None or (met and letter.islower()):
            continue
        victim, landing = ray[met : met + 2]
        if board[victim].lower() != letter.lower() and landing not in board:
            after = _after(board, spot, landing, victim)
            onward = list(_jumps(after, landing)) if after[landing] == letter else []
            yield from onward or [after]


def steps(board, spot):
    for ray in _rays(board[spot], spot):
        for landing in ray if board[spot].isupper() else ray[:1]:
            if landing in board:
                break
            yield _after(board, spot, landing)


def captures(board, side):
    return [to for spot in board if board[spot].lower() == side for to in _jumps(board, spot)]


def legal(board, side):
    """Give the board after each legal move."""
    own = [spot for spot in board if board[spot].lower() == side]
    return captures(board, side) or [after for spot in own for after in steps(board, spot)]


def random_board(rng):
    """Draw five pieces, close together half of the time so that captures run on."""
    spots = [at for at in SQUARES if rng.random() < 0.5 or 0 < min(at) <= max(at) < 6]
    letters = [*rng.choices("wW", k=2), *rng.choices("bB", k=2), rng.choice("wWbB")]
    return {
        spot: letter.upper() if spot[1] == {"w": 0, "b": 7}.get(letter) else letter
        for spot, letter in zip(rng.sample(spots, 5), letters, strict=True)
    }
