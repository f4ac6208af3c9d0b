"""Finding moves in an episode. Each function gives their numbers, from 0."""

from saga.engine.rules.plan import Argument
from saga.engine.tracing.traces import Episode
from saga.engine.worlds.pictures import Point


def moves_at(episode: Episode, spot: Point, radius: float | None = None) -> list[int]:
    """List the moves made near a spot of the picture."""
    pictures = (move.picture for move in episode.moves)
    return [n for n, picture in enumerate(pictures) if picture and picture.is_near(spot, radius)]


def moves_with(episode: Episode, action: str, value: Argument | None = None) -> list[int]:
    """List the moves that took an action, with this value or with any."""
    taken = (move.actions.get(action) for move in episode.moves)
    return [n for n, given in enumerate(taken) if given is not None and value in (None, given)]


def moves_by(episode: Episode, rule: int) -> list[int]:
    """List the first seat's moves on which a rule fired.

    `rule` is an identity if the episode is a run's, and else a place in the plan.
    """
    return [
        number
        for number, move in enumerate(episode.moves)
        if not move.seat
        and rule in (move.identities[place] if move.identities else place for place in move.fired)
    ]


def uncovered_moves(episode: Episode) -> list[int]:
    """List the first seat's moves on which no rule matched."""
    return [n for n, move in enumerate(episode.moves) if not (move.seat or move.matching)]
