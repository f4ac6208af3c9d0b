"""Bidding: forty sealed first-price auctions, from one purse."""

from saga.engine.simulation import Linear, List, Simulation

WRITTEN = """select first
IF worth >= 8 THEN bid = 0.6 * worth
"""
RIVALS = {"quiet": 0.45, "busy": 0.75}  # the most that others bid, as a share of 20


class Bidding(Simulation):
    sensors = (
        Linear("worth", 0, 20),
        List("room", tuple(RIVALS)),
        Linear("purse", 0, 150),
        Linear("lots_left", 1, 40, whole=True),
    )
    actions = (Linear("bid", 0, 20),)
    default_move = "pass"

    def reset(self, rng):
        self.rng, self.purse, self.left, self.profit = rng, 150.0, 40, 0.0
        self.draw()

    def draw(self):
        self.worth, self.room = self.rng.uniform(0, 20), self.rng.choice(tuple(RIVALS))
        self.rival = 20 * RIVALS[self.room] * max(self.rng.random(), self.rng.random())

    def sense(self):
        return {"worth": self.worth, "room": self.room, "purse": self.purse, "lots_left": self.left}

    def step(self, actions):
        bid = min(actions.get("bid", 0), self.purse)
        if bid > self.rival:
            self.purse, self.profit = self.purse - bid, self.profit + self.worth - bid
        self.draw()
        self.left -= 1
        return self.left == 0

    def payoff(self):
        return self.profit

    payoff_so_far = payoff
