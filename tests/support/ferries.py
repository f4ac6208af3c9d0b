"""A world in which a precaution has a steady cost, and guards against a rare loss."""

from saga.engine import make_world, read_plan
from saga.engine.simulation import Boolean, Linear, Order, Simulation, option


class Ferry(Simulation):
    """A crossing earns its fares less 2 for fuel. In a storm it may sink the ferry."""

    sensors = (Boolean("storm"), Linear("waiting", 0, 9, whole=True))
    actions = (Order("sail"), Order("moor"))
    storms = option(0.1, "The chance of a storm.")
    sinking = option(1e-5, "The chance of sinking in one.")

    def reset(self, rng):
        self.days = [
            (rng.random() < self.storms, rng.randrange(10), rng.random()) for _ in range(11)
        ]
        self.day = self.profit = self.crossings = 0

    def sense(self):
        storm, waiting, _ = self.days[self.day]
        return {"storm": storm, "waiting": waiting}

    def step(self, actions):
        storm, waiting, luck = self.days[self.day]
        if "sail" in actions:
            self.crossings += 1
            self.profit += waiting - 2 - 30 / self.sinking * (storm and luck < self.sinking)
        self.day += 1
        return self.day == 10

    def payoff(self):
        return self.profit

    def figures(self):
        return {"crossings": self.crossings}


def ferry(**options):
    return make_world(Ferry, options)


def plan_for(world, rules, select="first"):
    return read_plan(f"select {select}\n{rules}", world)[0]
