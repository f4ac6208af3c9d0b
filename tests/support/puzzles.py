"""Compiled worlds that each ask one thing of a learner, which the built-in worlds do not."""

import math

import numpy as np

from saga.engine.dice import below, coin, uniform
from saga.engine.jit import kernel
from saga.engine.rules.schema import Boolean, Linear, List, Order, Schema, Tree
from saga.engine.worlds.world import Calls, World, always_possible


class Puzzle(World):
    critic_top = 100.0
    kernels = ()

    def calls(self):
        start, sense, step = self.kernels
        return Calls(start, sense, always_possible, step)

    def new_state(self):
        return np.zeros(8)


@kernel
def finish(turn, won):
    turn.over, turn.won[0], turn.payoff[0] = True, won, 100.0 * won


def maze_start(state, turn):
    state[0], state[1], state[2] = 0, coin(turn.dice), 3 + below(turn.dice, 3)


def maze_sense(state, turn, readings):
    readings[0].value = (1 + state[1]) if state[0] == 0 else 0
    readings[1].value = state[0] == state[2]


def maze_step(state, turn, chosen):
    order = chosen[0].name if turn.chosen else -1
    if state[0] == state[2] or order != 0:
        finish(turn, state[0] == state[2] and order == 1 + state[1])
    state[0] += 1


class TMaze(Puzzle):
    """A sign at the start says which way to turn at the end of a corridor of unknown length."""

    name = "t-maze"
    kernels = maze_start, maze_sense, maze_step
    schema = Schema(
        [List("sign", ["none", "left", "right"]), Boolean("junction")],
        [Order("walk"), Order("turn_left"), Order("turn_right")],
    )


WEATHER = {"any": ["wet", "dry"], "wet": ["rain", "snow", "hail"], "dry": ["sun", "cloud", "wind"]}
ENEMIES = ["scout", "tank", "gun", "truck", "mortar", "drone"]


def patrol_start(state, turn):
    state[0], state[1] = 2 + below(turn.dice, 3) + 4 * coin(turn.dice), below(turn.dice, 6)


def patrol_sense(state, turn, readings):
    readings[0].value, readings[1].value = state[0], state[1]


def patrol_step(state, turn, chosen):
    heavy = state[1] == 1 or state[1] == 2
    right = 0 if state[0] <= 4 else 1 if heavy else 2
    if not turn.chosen or chosen[0].name != right or turn.moves == 2:
        finish(turn, turn.chosen > 0 and chosen[0].name == right)
    state[0], state[1] = 2 + below(turn.dice, 3) + 4 * coin(turn.dice), below(turn.dice, 6)


class Patrol(Puzzle):
    """Three encounters: shelter if it is wet, else flee a tank or gun, else attack."""

    name = "patrol"
    kernels = patrol_start, patrol_sense, patrol_step
    schema = Schema(
        [Tree("weather", WEATHER), List("enemy", ENEMIES)],
        [Order("shelter"), Order("flee"), Order("attack")],
    )


def market_start(state, turn):
    state[0] = 10 * uniform(turn.dice)


def market_sense(state, turn, readings):
    readings[0].value = state[0]


def market_step(state, turn, chosen):
    """The noise differs with the action, so playing the same case twice does not cancel it."""
    buys = turn.chosen > 0 and chosen[0].name == 0
    noises = uniform(turn.dice) - 0.5, uniform(turn.dice) - 0.5
    turn.payoff[0] += (4 - state[0]) * buys + 10 * noises[int(buys)]
    state[0], turn.over = 10 * uniform(turn.dice), turn.moves == 4


class Market(Puzzle):
    """Five offers of a thing worth 4, in much noise. Buying below 4 earns 5 x 0.8 on average."""

    name = "market"
    has_wins, critic_top = False, None
    kernels = market_start, market_sense, market_step
    schema = Schema([Linear("price", 0, 10)], [Order("buy"), Order("pass_up")])


def homing_start(state, turn):
    state[0], state[1] = below(turn.dice, 9) - 4, below(turn.dice, 9) - 4
    state[0] += state[0] == 0 and state[1] == 0


def homing_sense(state, turn, readings):
    for sensor in range(32):
        readings[sensor].value = (
            coin(turn.dice) if sensor % 2 else math.floor(100 * uniform(turn.dice))
        )
    readings[10].value, readings[20].value = state[0], state[1]


def homing_step(state, turn, chosen):
    if turn.chosen:
        state[chosen[0].name // 2] += 1 - 2 * (chosen[0].name % 2)
    if (state[0] == 0 and state[1] == 0) or turn.moves == 9:
        finish(turn, state[0] == 0 and state[1] == 0)


def _homing_sensor(number):
    if number in (10, 20):
        return Linear("x" if number == 10 else "y", -14, 14, whole=True)
    return Boolean(f"noise_{number}") if number % 2 else Linear(f"noise_{number}", 0, 100)


class Homing(Puzzle):
    """Walk to the origin in ten moves. Only 2 of 32 sensors mean anything."""

    name = "homing"
    kernels = homing_start, homing_sense, homing_step
    schema = Schema(
        [_homing_sensor(number) for number in range(32)],
        [Order("east"), Order("west"), Order("north"), Order("south")],
    )


def gunnery_start(state, turn):
    state[0], state[1] = below(turn.dice, 60), below(turn.dice, 60)


def gunnery_sense(state, turn, readings):
    readings[0].value, readings[1].value = state[0], state[1]


def gunnery_step(state, turn, chosen):
    order = chosen[0].name if turn.chosen else 0
    if order == 0 or turn.moves == 60:
        finish(turn, turn.chosen > 0 and order == 0 and state[0] == state[1])
    state[1] += 1 if order == 1 else -1


class Gunnery(Puzzle):
    """Bring the range to the gap, then fire. With constant bounds that takes a hundred rules."""

    name = "gunnery"
    kernels = gunnery_start, gunnery_sense, gunnery_step
    schema = Schema(
        [Linear("gap", -70, 130, whole=True), Linear("range", -70, 130, whole=True)],
        [Order("fire"), Order("raise_gun"), Order("lower_gun")],
    )


def random_mud(seed, patches=16):
    """Draw a `mud` option for the collision worlds that leaves a route of at most 30 moves."""
    rng = np.random.default_rng(seed)
    free = [
        (x, y) for x in range(2, 15) for y in range(2, 15) if not (6 <= x <= 10 and 6 <= y <= 10)
    ]
    drawn_from = [cell for cell in free if cell not in ((8, 3), (8, 13))]
    ways = (0, 1), (1, 0), (0, -1), (-1, 0)
    while True:
        mud = [drawn_from[i] for i in rng.choice(len(drawn_from), patches, replace=False)]
        reached, open_cells = {(8, 3, 0)}, set(free) - set(mud)
        for _ in range(30):
            turned = {(x, y, (way + turn) % 4) for x, y, way in reached for turn in (1, 3)}
            moved = {
                (x + s * ways[w][0], y + s * ways[w][1], w) for x, y, w in reached for s in (1, -1)
            }
            reached |= turned | {place for place in moved if place[:2] in open_cells}
        if any(place[:2] == (8, 13) for place in reached):
            return " ".join(f"{x},{y}" for x, y in mud)
