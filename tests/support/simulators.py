"""Small simulators of the kind that users bring, whose best tactics are known."""

from saga.engine.simulation import Boolean, Linear, Order, Simulation


class Tank(Simulation):
    """Keep a level at 20. What is poured arrives a move later, so the best pour is a formula."""

    sensors = (Linear("level", 0, 60, whole=True), Linear("pipe", 0, 20, whole=True))
    actions = (Linear("pour", 0, 20, whole=True),)

    def reset(self, rng):
        self.rng, self.level, self.pipe, self.time, self.cost = rng, rng.randint(5, 30), 0, 0, 0

    def sense(self):
        return {"level": self.level, "pipe": self.pipe}

    def step(self, actions):
        self.level = min(max(self.level + self.pipe - self.rng.randint(0, 10), 0), 60)
        self.pipe, self.time = actions.get("pour", 0), self.time + 1
        self.cost += abs(self.level - 20)
        return self.time == 20

    def payoff(self):
        return 200 - self.cost

    payoff_so_far = payoff


class Auction(Simulation):
    """Buying a lot pays its two parts' worth, less 10. So buy if they add up to more."""

    sensors = (Linear("gold", 0, 10), Linear("silver", 0, 10), Boolean("rainy"))
    actions = (Order("buy"),)
    offset = 0.0

    def reset(self, rng):
        self.rng, self.time, self.profit = rng, 0, 0.0
        self.draw()

    def draw(self):
        self.lot, self.rainy = [self.rng.uniform(0, 10) for _ in "ab"], self.rng.random() < 0.5

    def sense(self):
        gold, silver = (part + self.offset for part in self.lot)
        return {"gold": gold, "silver": silver, "rainy": self.rainy}

    def step(self, actions):
        self.profit += (sum(self.lot) - 10) * ("buy" in actions)
        self.time += 1
        self.draw()
        return self.time == 12

    def payoff(self):
        return self.profit

    payoff_so_far = payoff


BEST_AUCTION = 12 * 10 / 6  # the mean of max(U + V - 1, 0) is a sixth


class FarAuction(Auction):
    sensors = (Linear("gold", 500, 510), Linear("silver", 500, 510), Boolean("rainy"))
    offset = 500.0


class Helm(Simulation):
    """Each move loses how far the rudder is from the wind less the tide."""

    sensors = (Linear("wind", -1, 1), Linear("tide", -1, 1))
    actions = (Linear("rudder", -2, 2),)

    def reset(self, rng):
        self.rng, self.time, self.loss = rng, 0, 0.0
        self.wind, self.tide = rng.uniform(-1, 1), rng.uniform(-1, 1)

    def sense(self):
        return {"wind": self.wind, "tide": self.tide}

    def step(self, actions):
        self.loss += abs(actions.get("rudder", 0) - self.wind + self.tide)
        self.wind, self.tide = self.rng.uniform(-1, 1), self.rng.uniform(-1, 1)
        self.time += 1
        return self.time == 10

    def payoff(self):
        return -self.loss

    payoff_so_far = payoff


class Kiln(Simulation):
    """Firing pays 1. While it smokes, firing now and then burns the shop down."""

    sensors = (Boolean("smoke"), Boolean("rush"))
    actions = (Order("fire"), Order("boost"), Order("damp"))

    def reset(self, rng):
        self.rng, self.time, self.profit = rng, 0, 0.0
        self.draw()

    def draw(self):
        self.smoke, self.rush = self.rng.random() < 0.08, self.rng.random() < 0.5

    def sense(self):
        return {"smoke": self.smoke, "rush": self.rush}

    def step(self, actions):
        is_lit, luck = "fire" in actions or "boost" in actions, self.rng.random()
        self.profit += ("fire" in actions) + ("boost" in actions) * (3 if self.rush else -1)
        self.profit -= 100_000 * (is_lit and self.smoke and luck < 0.0002)
        self.time += 1
        self.draw()
        return self.time == 15

    def payoff(self):
        return self.profit

    payoff_so_far = payoff


class Swing(Simulation):
    """Each move costs 1 until the swing is high, which takes pushing the way that it goes."""

    sensors = (Linear("place", 40, 60), Linear("speed", 97, 103), Linear("breeze", 0, 1))
    actions = (Order("forth"), Order("back"))

    def reset(self, rng):
        self.rng, self.place, self.speed, self.time = rng, rng.uniform(-0.5, 0.5), 0.0, 0

    def sense(self):
        return {"place": 50 + self.place, "speed": 100 + self.speed, "breeze": self.rng.random()}

    def step(self, actions):
        push = ("forth" in actions) - ("back" in actions)
        self.speed += 0.02 * push - 0.04 * self.place
        self.place, self.time = self.place + self.speed, self.time + 1
        return self.place > 6 or self.time == 200

    def payoff(self):
        return -self.time

    payoff_so_far = payoff


class Ferry(Simulation):
    """Each move costs 1, and to come alongside pays 50."""

    sensors = (Linear("east", -70, 70), Linear("north", -70, 70))
    actions = (Order("go_east"), Order("go_west"), Order("go_north"), Order("go_south"))

    def reset(self, rng):
        self.east, self.north, self.time = rng.uniform(-12, 12), rng.uniform(-12, 12), 0

    def sense(self):
        return {"east": self.east, "north": self.north}

    def step(self, actions):
        self.east += ("go_east" in actions) - ("go_west" in actions)
        self.north += ("go_north" in actions) - ("go_south" in actions)
        self.time += 1
        return self.won() or self.time == 50

    def won(self):
        return max(abs(self.east), abs(self.north)) < 1

    def payoff(self):
        return 50 * self.won() - self.time

    payoff_so_far = payoff
