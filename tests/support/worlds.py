"""Small worlds that stand on the same interface as the built-in ones."""

import math

import numpy as np

from saga.engine.rules.schema import Boolean, Cyclic, Linear, List, Order, Pattern, Schema, Tree
from saga.engine.worlds.python_world import Outcome, PythonWorld
from saga.engine.worlds.world import Calls, World, critic

WEATHER = {"any": ["wet", "dry"], "wet": ["rain", "snow"], "dry": ["sun", "cloud"]}
TANKS = ["MkI", "MkII", "MkIII", "MkIV"]


class Scripted(PythonWorld):
    """Shows given observations, one a move, and keeps the actions of the last episode.

    An observation's "impossible" lists the actions that cannot be carried out on that move.
    """

    name = "scripted"

    def __init__(self, schema, observations=(), payoff=0.0, won=False):
        super().__init__()
        self.schema, self.observations, self.payoff, self.won = schema, observations, payoff, won

    def reset(self, case, rng):
        self.played = []

    def sense(self, seat):
        return self.observations[len(self.played)]

    def possible(self, seat, name, value):
        return name not in self.sense(seat).get("impossible", ())

    def step(self, seat, actions):
        self.played.append(actions)
        if len(self.played) < len(self.observations):
            return Outcome()
        return Outcome((self.payoff,), over=True, winner=0 if self.won else None)


class Patrol(PythonWorld):
    """Every tuple type, as sensor and as action, with unbounded and missing readings."""

    name = "patrol"
    schema = Schema(
        [
            Linear("depth"),
            Linear("contacts", 0, math.inf, whole=True),
            Linear("fuel", 0, 3, whole=True),
            Linear("shells", 0, 3, whole=True, may_be_missing=True),
            Cyclic("bearing"),
            Tree("weather", WEATHER),
            List("tank_type", TANKS),
            Boolean("alarm"),
            Pattern("radio", 3),
        ],
        [
            Order("fire", may_be_impossible=True),
            Order("hide"),
            Linear("dive"),
            Cyclic("head"),
            Tree("expect", WEATHER),
            List("call", TANKS),
            Boolean("lights"),
            Pattern("signal", 2),
        ],
        groups=[["fire", "hide", "dive"], ["head", "expect", "call", "lights", "signal", "hide"]],
    )

    def __init__(self, base=0.0, winning=2):
        super().__init__()
        self.base, self.winning = base, winning

    def reset(self, case, rng):
        self.rng, self.moves, self.points = rng, 0, 0

    def sense(self, seat):
        rng = self.rng
        self.now = {
            "depth": rng.gauss(0, 100),
            "contacts": int(rng.expovariate(0.2)),
            "fuel": rng.randrange(4),
            "shells": rng.choice([None, 0, 1, 2, 3]),
            "bearing": rng.uniform(-360, 720),
            "weather": rng.choice(["rain", "snow", "sun", "cloud"]),
            "tank_type": rng.choice(TANKS),
            "alarm": rng.random() < 0.5,
            "radio": "".join(rng.choices("01#", k=3)),
        }
        return self.now

    def possible(self, seat, name, value):
        return self.now["shells"] != 0

    def step(self, seat, actions):
        right = ("fire" if self.now["depth"] > 0 else "hide") in actions
        self.moves, self.points = self.moves + 1, self.points + right
        over = self.moves == 4
        won = over and self.points >= self.winning
        return Outcome((self.base + 10.0 * right,), over, 0 if won else None)


# Nim: from a heap of 7, take one or two. Whoever takes the last wins. The default is to take one.
HEAP = 7
NIM = Schema(
    [Linear("heap", 1, HEAP, whole=True)], [Order("one"), Order("two", may_be_impossible=True)]
)


def _start(state, turn):
    state[0] = HEAP


def _sense(state, turn, readings):
    readings[0].value = state[0]


def _possible(state, turn, action):
    return state[0] > action.name


def _step(state, turn, chosen):
    state[0] -= 1 + (chosen[0].name if turn.chosen else 0)
    if state[0] == 0:
        turn.over = turn.won[turn.seat] = True
        turn.payoff[turn.seat] = 10.0
    turn.seat = 1 - turn.seat


class Nim(World):
    name, schema, seats, critic_top = "nim", NIM, 2, 10.0
    option_table = (critic("ten"),)

    def calls(self):
        return Calls(_start, _sense, _possible, _step)

    def new_state(self):
        return np.zeros(1)


class PythonNim(PythonWorld):
    name, schema, seats, critic_top = "nim", NIM, 2, 10.0
    option_table = (critic("ten"),)

    def reset(self, case, rng):
        self.heap = HEAP

    def sense(self, seat):
        return {"heap": self.heap}

    def possible(self, seat, name, value):
        return self.heap > 1

    def step(self, seat, actions):
        self.heap -= 2 if "two" in actions else 1
        if self.heap:
            return Outcome(next_seat=1 - seat)
        return Outcome((10.0 * (seat == 0), 10.0 * (seat == 1)), over=True, winner=seat)
