"""The Boolean multiplexer: some inputs are an address, and the answer is the input they name."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from saga.engine.bits import random_bits
from saga.engine.common.settings import Value
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.schema import Boolean, Schema
from saga.engine.worlds.world import WIN_PAYOFF, Calls, Turn, World, always_possible, critic

ADDRESS_BITS, INPUTS = range(2)  # the state: how long the address is, then every input
_DRAWN_AT_ONCE = 32


@kernel
def start(state: Array, turn: Turn) -> None:
    bits = 0
    for place in range(len(state) - INPUTS):
        bits = bits >> 1 if place % _DRAWN_AT_ONCE else random_bits(turn.dice, _DRAWN_AT_ONCE)
        state[INPUTS + place] = bits & 1


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    for sensor in range(len(readings)):
        readings[sensor].value = state[INPUTS + sensor]


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    length, address = int(state[ADDRESS_BITS]), 0
    for place in range(length):
        address = 2 * address + int(state[INPUTS + place])
    turn.won[0] = turn.chosen > 0 and chosen[0].value == state[INPUTS + length + address]
    turn.payoff[0], turn.over = WIN_PAYOFF * turn.won[0], True


class Multiplexer(World):
    address_bits: ClassVar[int]
    default_move = "no answer, which is wrong"
    option_table = (critic(),)
    one_move = True

    def __init__(self, options: Mapping[str, Value] | None = None) -> None:
        super().__init__(options)
        high_first = "A bit of the address; a0 is the highest."
        address = [Boolean(f"a{bit}", meaning=high_first) for bit in range(self.address_bits)]
        places = range(2**self.address_bits)
        data = [Boolean(f"d{n}", meaning=f"The input at address {n}.") for n in places]
        answer = Boolean("answer", meaning="The value of the input that the address names.")
        self.schema = Schema([*address, *data], [answer])

    def calls(self) -> Calls:
        return Calls(start, sense, always_possible, step)

    def new_state(self) -> Array:
        state = np.zeros(INPUTS + len(self.schema.sensors))
        state[ADDRESS_BITS] = self.address_bits
        return state


def _of_size(bits: int) -> type[Multiplexer]:
    summary = f"The multiplexer: {bits} address bits say which of {2**bits} inputs is the answer."
    facts = {"name": f"mux-{bits + 2**bits}", "summary": summary, "address_bits": bits}
    return type(f"Multiplexer{bits}", (Multiplexer,), {"__module__": __name__, **facts})


WORLDS = tuple(map(_of_size, range(2, 8)))
