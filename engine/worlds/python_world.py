"""Worlds in plain Python that need more than a Simulation has: numbered cases, or rewards."""

import random
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TypeVar

from saga.engine.records import Array
from saga.engine.rules.plan import Argument
from saga.engine.worlds import bridge
from saga.engine.worlds.pictures import Picture
from saga.engine.worlds.plain_values import WrongValue, is_finite
from saga.engine.worlds.user_code import WorldError, blamed, place_of
from saga.engine.worlds.world import Board

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Outcome:
    """What a move led to. `rewards` has one number a seat, and `winner` is a seat."""

    rewards: tuple[float, ...] = ()
    over: bool = False
    winner: int | None = None
    next_seat: int = 0


class PythonWorld(bridge.BridgedWorld):
    """A world that deals in names and plain values."""

    gives_rewards = True

    @abstractmethod
    def reset(self, case: int, rng: random.Random) -> None:
        """Start a numbered episode. All its chance must come from `rng`."""

    @abstractmethod
    def sense(self, seat: int) -> Mapping[str, Argument | None]:
        """Give each sensor's value for the seat to move. One that `may_be_missing` may be None."""

    @abstractmethod
    def step(self, seat: int, actions: Mapping[str, Argument]) -> Outcome:
        """Carry out a seat's actions, of which there may be none."""

    def possible(self, seat: int, name: str, value: Argument) -> bool:
        """Say whether an action that `may_be_impossible` can be carried out now."""
        return True

    def draw(self) -> Picture | None:
        """Describe the present state as shapes, for replays. It must change nothing."""
        return None

    def picture(self, state: Array) -> Picture | None:
        return self.draw()

    def holders(self) -> dict[str, object]:
        ours = "learned", "origin", "schema", "options", "option_table", "opponent"
        return {"self": SimpleNamespace(**{k: v for k, v in vars(self).items() if k not in ours})}

    def connect(self, board: Board) -> None:
        _Bridge(self, board)


class _Bridge(bridge.Bridge):
    def __init__(self, world: PythonWorld, board: Board) -> None:
        super().__init__(world, board)
        self.world, self._seats, self._sensors = world, range(world.seats), world.schema.sensor

    def start(self, case: int) -> None:
        self._call(self.world.reset, case, self.new_random())
        self._sense()

    def step(self, count: int) -> bool:
        outcome = self._call(self.world.step, self.seat[0], self.chosen(count))
        self._check(outcome)
        for seat, reward in enumerate(outcome.rewards):
            self.payoffs[seat] += reward
        if outcome.winner is not None:
            self.wins[int(outcome.winner)] = True
        self.seat[0] = int(outcome.next_seat)
        if not outcome.over:
            self._sense()
        return bool(outcome.over)

    def possible(self, action: int) -> bool:
        return bool(self._call(self.world.possible, self.seat[0], *self.asked(action)))

    def _call(self, method: Callable[..., _Result], *arguments: object) -> _Result:
        try:
            return method(*arguments)
        except (Exception, SystemExit) as error:
            if not self.world.files():  # a script's own object: it wants the traceback
                raise
            raise self.located(
                blamed(error, place_of(method)), method == self.world.reset
            ) from error

    def _check(self, outcome: Outcome) -> None:
        """Kernels index by seat unchecked, and one reward of NaN would spread to every strength."""
        seats = self._seats
        if not (
            isinstance(outcome, Outcome)
            and outcome.next_seat in seats
            and (outcome.winner is None or outcome.winner in seats)
            and isinstance(outcome.rewards, (tuple, list))
            and len(outcome.rewards) <= len(seats)
            and all(map(is_finite, outcome.rewards))
        ):
            raise WorldError(
                f"{self.world.title}'s step gave {outcome!r}. It must give an Outcome whose "
                f"rewards are a tuple of finite numbers, one a seat, with seats up to {seats[-1]}."
            )

    def _sense(self) -> None:
        values = self._call(self.world.sense, self.seat[0])
        try:
            # It may leave out missing sensors, and hold other things.
            if isinstance(values, (dict, Mapping)) and values.keys() != self._sensors.keys():
                values = {name: values.get(name) for name in self._sensors}
            self.writer.write(values)
        except WrongValue as error:
            raise WorldError(f"{self.world.title} gave {error}") from None
