"""A plan facing one state, away from the world that the state came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.jit import kernel
from saga.engine.play.frozen import set_up_game
from saga.engine.play.game import Game
from saga.engine.records import Array, Grid, new_records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.derived import own_sensors
from saga.engine.rules.encoding import Encoder, pattern_words
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Action, Plan
from saga.engine.rules.schema import Schema
from saga.engine.tracing.derived_values import Deriver, as_numbers
from saga.engine.tracing.traces import Move, Sensors
from saga.engine.worlds.plain_values import ReadingWriter, WrongValue
from saga.engine.worlds.world import Calls, Turn, World

NAME, VALUE, BITS, FIELDS = range(4)  # the state lists the refused actions


@dataclass(frozen=True)
class Situation:
    """All that a decision rests on. A Move has these fields too, and serves as one."""

    sensors: Sensors
    messages: tuple[str, ...]
    impossible: tuple[Action, ...] = ()
    previous: Sensors = field(default_factory=dict)


@kernel
def _start(state: Array, turn: Turn) -> None:
    """The readings are set from outside."""


@kernel
def _sense(state: Array, turn: Turn, readings: Array) -> None:
    """They stay as they were set."""


@kernel
def _possible(state: Array, turn: Turn, action: ActionRow) -> bool:
    for at in range(0, len(state), FIELDS):
        named = state[at + NAME] == action.name
        if named and state[at + VALUE] == action.value and state[at + BITS] == action.bits:
            return False
    return True


@kernel
def _step(state: Array, turn: Turn, chosen: Array) -> None:
    turn.over = True


class Standstill(World):
    """A world that never moves on, and refuses the actions that a situation does."""

    name = "this state"

    def __init__(self, schema: Schema, impossible: Sequence[Action]) -> None:
        super().__init__()
        self.schema, self._impossible = schema, impossible

    def calls(self) -> Calls:
        return Calls(_start, _sense, _possible, _step)

    def new_state(self) -> Array:
        encoder, refused = Encoder(self.schema, 1), new_records(ActionRow, len(self._impossible))
        for into, action in zip(refused, self._impossible, strict=True):
            encoder.write_action(into, action)
        return np.array(refused[["name", "value", "bits"]].tolist(), float).reshape(-1)


def posed(
    plan: Plan,
    schema: Schema,
    situation: Situation | Move,
    measure: Callable[..., None] = measure_plan,
) -> Game:
    """Set up a game in which a plan is about to decide. Derived values that it lacks are added."""
    schema = replace(schema, sensors=own_sensors(schema))
    game = set_up_game(plan, Standstill(schema, situation.impossible), 1, None, measure)
    values = {name: situation.sensors.get(name) for name in schema.sensor}
    try:
        ReadingWriter(schema, game.board.readings[: len(values)]).write(values)
    except WrongValue as error:
        raise UsageError(f"This situation has {error}") from None
    deriver = Deriver(plan)
    given = {
        name: situation.sensors[name] for name in deriver.formulas if name in situation.sensors
    }
    numbers = as_numbers(deriver.completed(values, situation.previous, given))
    for column, name in enumerate(deriver.formulas, len(values)):
        game.board.readings[column].value = numbers[name]
    messages = np.zeros((2, max(len(situation.messages), plan.messages)), game.messages.dtype)
    for into, message in zip(messages[0], situation.messages, strict=False):
        into.bits, into.wild = pattern_words(message)
    game.seats[0].messages = len(situation.messages)
    return game._replace(messages=cast(Grid[Reading], messages))
