"""The task on which xcsf is timed, as a world: name the quadrant of two inputs in eight."""

import random

import numpy as np

from saga.engine.dice import uniform
from saga.engine.rules.schema import Linear, Order, Schema
from saga.engine.worlds.world import Calls, World, always_possible

INPUTS, MOVES = 8, 30


def start(state, turn):
    pass


def sense(state, turn, readings):
    for place in range(INPUTS):
        readings[place].value = state[place] = uniform(turn.dice)


def step(state, turn, chosen):
    quadrant = 2 * (state[0] > 0.5) + (state[1] > 0.5)
    turn.payoff[0] += turn.chosen and chosen[0].name == quadrant
    turn.over = turn.moves + 1 == MOVES


class Quadrants(World):
    schema = Schema(
        [Linear(f"x{n}", 0, 1) for n in range(INPUTS)], [Order(f"q{n}") for n in range(4)]
    )

    def calls(self):
        return Calls(start, sense, always_possible, step)

    def new_state(self):
        return np.zeros(INPUTS)


def boxes(rules, seed):
    """Write rules like those that xcsf starts from: each is a box about a random centre."""
    rng = random.Random(seed)

    def interval(sensor):
        centre, spread = rng.random(), rng.uniform(0.1, 1)
        return f"(x{sensor}, {max(centre - spread, 0):.3f}, {min(centre + spread, 1):.3f})"

    return "\n".join(
        f"IF {' '.join(map(interval, range(INPUTS)))} THEN (q{rng.randrange(4)}, TRUE)"
        for _ in range(rules)
    )
