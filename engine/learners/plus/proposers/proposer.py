"""What a proposer is: a way of finding challengers, which takes turns with the others."""

from abc import ABC, abstractmethod
from typing import ClassVar

from saga.engine.learners.plus.state import State, Turn

COMPILED_TURN = 3  # times as long, since there the work between turns costs more than moves do


class Proposer(ABC):
    """Its attributes are saved between turns, so they must pickle."""

    parameter: ClassVar[str]  # the one that scales its weight
    price: ClassVar[float] = 0.0  # a guess at its `work` for each move
    work = 0.0  # all that it has done besides playing, counted in moves of a small Python world
    failures = 0  # its turns since it last made a real gain
    moves = 0  # that its turns have taken, races included

    @abstractmethod
    def weight(self, state: State) -> float:
        """Give its claim on the budget, before any gains are counted. At 0 it has no turn."""

    @abstractmethod
    def turn(self, state: State) -> Turn[None]:
        """Look for a better plan, and `challenge` with it."""

    def least_moves(self, state: State) -> float:
        """Guess the length of its shortest turn, which it must wait to afford."""
        return 1000

    def turn_moves(self, state: State, least: float | None = None) -> float:
        """Give the moves for which its next turn should look."""
        share = state.parameters.turn_share * (COMPILED_TURN if state.task.world.compiled else 1)
        return max(self.least_moves(state) if least is None else least, share * self.moves)
