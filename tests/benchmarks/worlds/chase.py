"""Pursuit: a boat that turns slowly must run down a faster-turning one, on limited fuel."""

import math

from saga.engine.simulation import Cyclic, Linear, Order, Simulation

WRITTEN = """select first
IF (bearing, 20, 180) THEN starboard
IF (bearing, 180, 340) THEN port
IF distance < 30 THEN sprint
"""


class Chase(Simulation):
    sensors = (
        Linear("distance", 0, 200),
        Cyclic("bearing", 0, 360),
        Cyclic("course", 0, 360, meaning="The quarry's, less ours."),
        Linear("fuel", 0, 10, whole=True),
    )
    actions = (Order("port"), Order("starboard"), Order("sprint", may_be_impossible=True))
    default_move = "hold course"

    def reset(self, rng):
        angle, far = rng.uniform(0, math.tau), rng.uniform(40, 80)
        self.rng, self.x, self.y = rng, far * math.sin(angle), far * math.cos(angle)
        self.ours, self.theirs = 0.0, rng.uniform(0, math.tau)
        self.fuel, self.time, self.caught = 10, 0, False

    def sense(self):
        return {
            "distance": min(math.hypot(self.x, self.y), 200),
            "bearing": math.degrees(math.atan2(self.x, self.y) - self.ours),
            "course": math.degrees(self.theirs - self.ours),
            "fuel": self.fuel,
        }

    def possible(self, name, value):
        return self.fuel > 0

    def step(self, actions):
        self.ours += 0.45 * (("starboard" in actions) - ("port" in actions))
        self.theirs += self.rng.gauss(0, 0.25)
        speed = 8 if "sprint" in actions else 4
        self.fuel -= "sprint" in actions
        self.x += 3 * math.sin(self.theirs) - speed * math.sin(self.ours)
        self.y += 3 * math.cos(self.theirs) - speed * math.cos(self.ours)
        self.time, self.caught = self.time + 1, math.hypot(self.x, self.y) < 6
        return self.caught or self.time == 60

    def won(self):
        return self.caught

    def payoff(self):
        return 100 * self.caught - self.time

    payoff_so_far = payoff
