"""Queues: one clerk serves two lines, and loses a move in changing between them."""

from saga.engine.simulation import Boolean, Linear, Order, Simulation

WRITTEN = """select first
IF at_express AND express = 0 AND regular >= 2 THEN change
IF NOT at_express AND express >= 2 THEN change
IF NOT at_express AND regular = 0 THEN change
IF express + regular >= 8 THEN overtime
"""


class Counters(Simulation):
    sensors = (
        Linear("express", 0, 20, whole=True),
        Linear("regular", 0, 20, whole=True),
        Boolean("at_express"),
        Boolean("lunch_hour"),
    )
    actions = (Order("change"), Order("overtime"))
    default_move = "serve the present line"

    def reset(self, rng):
        self.rng, self.lines, self.at, self.time, self.cost = rng, [0, 0], 0, 0, 0.0

    def sense(self):
        express, regular = self.lines
        lunch = 30 <= self.time < 50
        return {
            "express": express,
            "regular": regular,
            "at_express": not self.at,
            "lunch_hour": lunch,
        }

    def step(self, actions):
        rush, luck = 1.6 if 30 <= self.time < 50 else 1.0, [self.rng.random() for _ in range(3)]
        if "change" in actions:
            self.at ^= 1
        else:
            served = (luck[2] < 0.85) + ("overtime" in actions)
            self.lines[self.at] = max(self.lines[self.at] - served, 0)
        for line, rate in enumerate((0.25, 0.35)):
            self.lines[line] = min(self.lines[line] + (luck[line] < rate * rush), 20)
        self.cost += 2 * self.lines[0] + 0.6 * self.lines[1] + 7 * ("overtime" in actions)
        self.time += 1
        return self.time == 80

    def payoff(self):
        return -self.cost

    payoff_so_far = payoff
