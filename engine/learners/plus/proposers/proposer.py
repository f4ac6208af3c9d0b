"""What a proposer is: a way of finding challengers, which takes turns with the others."""

from abc import ABC, abstractmethod
from typing import ClassVar

from saga.engine.learners.plus.state import State, Turn


class Proposer(ABC):
    """Its attributes are saved between turns, so they must pickle."""

    parameter: ClassVar[str]  # the one that scales its weight
    work: ClassVar[float] = 0.0  # its own for each move, counted in moves of a small Python world
    moves = 0  # that its turns have taken, races included

    @abstractmethod
    def weight(self, state: State) -> float:
        """Give its claim on the budget, before any gains are counted. At 0 it has no turn."""

    @abstractmethod
    def turn(self, state: State) -> Turn[None]:
        """Look for a better plan, and `challenge` with it."""

    def allowance(self, state: State, least: float) -> float:
        """Give the run's moves at which this turn should stop looking."""
        return state.moves + max(least, state.parameters.turn_share * self.moves)
