"""Worlds written as plain Python classes, which keep their own state and need no numba."""

import itertools
import math
import random
import weakref
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numba import objmode

from saga.engine.errors import SagaError
from saga.engine.records import Array, Record
from saga.engine.rules.decoding import Decoder, plain_value
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.plan import Argument
from saga.engine.worlds.pictures import Picture
from saga.engine.worlds.world import Board, Calls, World

KEY = 0  # the state array holds only the key of the board's bridge


@dataclass(frozen=True)
class Outcome:
    """What a move led to. `rewards` has one number a seat, and `winner` is a seat."""

    rewards: tuple[float, ...] = ()
    over: bool = False
    winner: int | None = None
    next_seat: int = 0


class PythonWorld(World):
    """A world that deals in names and plain values."""

    compiled = False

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

    def calls(self) -> Calls:
        return Calls(_start, _sense, _possible, _step)

    def new_state(self) -> Array:
        return np.zeros(1)

    def new_board(self) -> Board:
        board = super().new_board()
        board.state[KEY] = key = next(_keys)
        _bridges[key] = _Bridge(self, board.turn, board.readings, board.chosen)
        weakref.finalize(board.state, _bridges.pop, key)
        return board


class _Bridge:
    """Carries a board's records to and from a PythonWorld.

    Only a key crosses from compiled code, once a move: boxing arrays would cost far more.
    """

    def __init__(self, world: PythonWorld, turn: Record, readings: Array, chosen: Array) -> None:
        self.world, self.turn, self.readings, self.chosen = world, turn, list(readings), chosen
        self.encoder, self.decoder = Encoder(world.schema, 1), Decoder(world.schema, 1)

    def start(self) -> None:
        self.world.reset(int(self.turn["case"]), random.Random(int(self.turn["dice"]["state"])))
        self._sense(0)

    def step(self) -> None:
        turn = self.turn
        actions = map(self.decoder.action, self.chosen[: turn["chosen"]])
        outcome = self.world.step(int(turn["seat"]), {each.name: each.value for each in actions})
        self._check(outcome)
        for seat, reward in enumerate(outcome.rewards):
            turn["payoff"][seat] += reward
        if outcome.winner is not None:
            turn["won"][outcome.winner] = True
        turn["over"], turn["seat"] = outcome.over, outcome.next_seat
        if not outcome.over:
            self._sense(outcome.next_seat)

    def possible(self, name: int, value: float, bits: int) -> bool:
        action = self.world.schema.actions[name]
        seat = int(self.turn["seat"])
        return bool(self.world.possible(seat, action.name, plain_value(action, value, bits)))

    def _check(self, outcome: Outcome) -> None:
        """Kernels index by seat unchecked, and one reward of NaN would spread to every strength."""
        seats = range(self.world.seats)
        if not (
            isinstance(outcome, Outcome)
            and outcome.next_seat in seats
            and (outcome.winner is None or outcome.winner in seats)
            and isinstance(outcome.rewards, tuple | list)
            and len(outcome.rewards) <= len(seats)
            and all(map(math.isfinite, outcome.rewards))
        ):
            raise SagaError(
                f"{self.world.name}'s step gave {outcome!r}. It must give an Outcome whose rewards "
                f"are a tuple of finite numbers, one a seat, with seats from 0 to {seats[-1]}."
            )

    def _sense(self, seat: int) -> None:
        values = self.world.sense(seat)
        for index, sensor in enumerate(self.world.schema.sensors):
            value = values.get(sensor.name)
            try:
                self.encoder.write_reading(self.readings[index], index, value)
            except ValueError:
                raise SagaError(
                    f'{self.world.name} gave {value!r} for "{sensor.name}", '
                    f"which takes {sensor.domain}."
                ) from None


_keys = itertools.count()
_bridges: dict[int, _Bridge] = {}


def _python_start(key: int) -> None:
    _bridges[key].start()


def _python_step(key: int) -> None:
    _bridges[key].step()


def _python_possible(key: int, name: int, value: float, bits: int) -> bool:
    return _bridges[key].possible(name, value, bits)


def _start(state: Array, turn: Record) -> None:
    key = int(state[KEY])
    with objmode():
        _python_start(key)


def _sense(state: Array, turn: Record, readings: Array) -> None:
    """The readings were written when the last call returned."""


def _possible(state: Array, turn: Record, action: Record) -> bool:
    key, name, value, bits = int(state[KEY]), action.name, action.value, action.bits
    with objmode(answer="boolean"):
        answer = _python_possible(key, name, value, bits)
    return bool(answer)


def _step(state: Array, turn: Record, chosen: Array) -> None:
    key = int(state[KEY])
    with objmode():
        _python_step(key)
