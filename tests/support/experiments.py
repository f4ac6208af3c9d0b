"""Worlds, jobs and readers for the tests of sweeps."""

import csv
import os
import time
from pathlib import Path

import numpy as np

from saga.engine.experiments import SweepWatcher
from saga.engine.experiments.jobs import Curve

COIN = '''
import os
import re
import time
from saga.engine.simulation import Boolean, Simulation, option
from prizes import PRIZE


class Coin(Simulation):
    """Say what a coin shows."""

    fault = option("none", choices=["none", "raise", "die", "hang", "lock", "slow"])
    remark = option("")
    sensors = [Boolean("heads")]
    actions = [Boolean("call")]

    def reset(self, rng):
        self.heads = rng.random() < 0.5

    def sense(self):
        return {"heads": self.heads}

    def step(self, actions):
        if self.fault == "die":
            os._exit(9)
        if self.fault == "raise":
            raise ValueError("<script>bent</script>")
        while self.fault == "hang":
            time.sleep(0.01)
        if self.fault == "lock":  # this never lets another thread run
            print("locking", flush=True)
            re.match("(a*)*b", "a" * 99)
        if self.fault == "slow":
            time.sleep(0.25)
        self.right = actions.get("call") == self.heads
        return True

    def payoff(self):
        return PRIZE * self.right

    def won(self):
        return self.right
'''


ENDLESS_KERNEL = """
import numpy as np
from saga.engine.rules.schema import Boolean, Order, Schema
from saga.engine.worlds.world import Calls, World, always_possible

def start(state, turn):
    state[0] = 0

def sense(state, turn, readings):
    readings[0].value = 0

def step(state, turn, chosen):
    while state[0] >= 0 and turn.case > 1:  # not in the episodes that vet it
        state[0] = (state[0] + 1) % 7
    turn.over = True

class Endless(World):
    schema = Schema([Boolean("on")], [Order("go")])

    def calls(self):
        return Calls(start, sense, always_possible, step)

    def new_state(self):
        return np.zeros(1)
"""


def write_coin(folder=".", prize=7):
    """Write a world of two files."""
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "prizes.py").write_text(f"PRIZE = {prize}\n")
    Path(folder, "coin.py").write_text(COIN)
    return str(Path(folder, "coin.py"))


def table_in(folder, name="results.csv"):
    """Read a table, but for the clock."""
    with Path(folder, name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [{key: text for key, text in row.items() if key != "learn_seconds"} for row in rows]


def seed_times(factor, seed):
    return {"value": factor * seed, "line": Curve(np.array([0, 10]), np.array([0, factor * seed]))}


def failing_on(bad, seed):
    return {"value": 1 / (seed - bad)}


def dying_on(bad, seed):
    return {"value": seed if seed != bad else os._exit(9)}


def hanging_on(bad, seed):
    while seed == bad:
        time.sleep(1)
    return {"value": seed}


class Counter(SweepWatcher):
    """Notes what it is told, and asks to stop once so many runs have ended."""

    def __init__(self, stop_at=None):
        self.first = self.last = None
        self._stop_at = stop_at

    def planned(self, progress):
        self.first = self.last = progress

    def advanced(self, progress):
        self.last = progress

    def wants_stop(self):
        return self._stop_at is not None and self.last.done >= self._stop_at
