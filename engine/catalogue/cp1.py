"""Classification Problem 1 (thesis 4.4.2): give the right one of eight answers to four bits."""

from collections.abc import Mapping

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.dice import below
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.schema import Boolean, Field, List, Pattern, Schema
from saga.engine.worlds.pictures import Picture, Role, Shape
from saga.engine.worlds.world import CODING, Calls, Turn, World, always_possible, critic

INPUT_BITS, OUTPUT_BITS, RIGHT_PAYOFF, NO_ANSWER = 4, 3, 10.0, -1
DESIRED = (*[0b001] * 8, *[0b101] * 4, 0b011, 0b011, 0b110, 0b010)  # Table 4.3

INPUT, ANSWER, BITS = range(3)  # the state


@kernel
def start(state: Array, turn: Turn) -> None:
    state[INPUT], state[ANSWER] = below(turn.dice, len(DESIRED)), NO_ANSWER


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    if state[BITS]:
        readings[0].bits = int(state[INPUT])
        return
    for place in range(INPUT_BITS):
        readings[place].value = int(state[INPUT]) >> (INPUT_BITS - 1 - place) & 1


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    if turn.chosen:
        state[ANSWER] = chosen[0].bits if state[BITS] else chosen[0].value
    turn.won[0] = state[ANSWER] == DESIRED[int(state[INPUT])]
    turn.payoff[0], turn.over = RIGHT_PAYOFF * turn.won[0], True


class Cp1(World):
    name = "cp1"
    summary = "Classification: give the right one of eight outputs for each input of four bits."
    default_move = "no answer, which is wrong"
    option_table = (critic("points", meaning="points pays 10 for the right output;"), CODING)
    one_move = True
    critic_top = RIGHT_PAYOFF

    def __init__(self, options: Mapping[str, Value] | None = None) -> None:
        super().__init__(options)
        if self.options["coding"] == "bits":
            bits = [Field(f"bit_{place + 1}", 1) for place in range(INPUT_BITS)]
            meaning, whole = "The input's class, in binary.", Field("", OUTPUT_BITS)
            self.schema = Schema(
                [Pattern("input", INPUT_BITS, meaning="Drawn at random.", fields=bits)],
                [Pattern("output", OUTPUT_BITS, meaning=meaning, fields=[whole])],
            )
        else:
            meaning = "A bit of the input; bit_1 is the leftmost."
            outputs = [str(output) for output in range(2**OUTPUT_BITS)]
            self.schema = Schema(
                [Boolean(f"bit_{place + 1}", meaning=meaning) for place in range(INPUT_BITS)],
                [List("output", outputs, meaning="The input's class.")],
            )

    def calls(self) -> Calls:
        return Calls(start, sense, always_possible, step)

    def new_state(self) -> Array:
        return np.array([0, NO_ANSWER, self.options["coding"] == "bits"], float)

    def picture(self, state: Array) -> Picture:
        given, answer = int(state[INPUT]), int(state[ANSWER])
        shapes = [
            Shape("disc" if digit == "1" else "ring", place, 1, 0.8, 0.8, "self", digit)
            for place, digit in enumerate(f"{given:04b}", 1)
        ]
        words = f"input {given:04b}, right output {DESIRED[given]:03b} ({DESIRED[given]})"
        shapes.append(Shape("text", 2.5, 0, label=words))
        if answer != NO_ANSWER:
            role: Role = "goal" if answer == DESIRED[given] else "danger"
            said = f"answered {answer:03b} ({answer})"
            shapes.append(Shape("text", 2.5, -0.7, role=role, label=said))
        return Picture((-1, -1.3, 6, 1.8), tuple(shapes))


WORLDS = (Cp1,)
