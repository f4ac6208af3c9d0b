"""A hidden state: the stock of fish shows only through a noisy sonar and the last catch."""

from saga.engine.simulation import Boolean, Linear, Order, Simulation

WRITTEN = """select first
IF sonar > 70 THEN trawl
IF sonar > 45 THEN line
"""


class Fishery(Simulation):
    sensors = (
        Linear("sonar", 0, 200),
        Linear("last_catch", 0, 40),
        Linear("weeks_rested", 0, 50, whole=True),
        Boolean("high_price"),
    )
    actions = (Order("line"), Order("trawl"))
    default_move = "rest"

    def reset(self, rng):
        self.rng, self.fish, self.catch = rng, rng.uniform(20, 90), 0.0
        self.rested, self.week, self.profit = 0, 0, 0.0
        self.draw()

    def draw(self):
        self.sonar = min(max(self.fish + self.rng.gauss(0, 22), 0), 200)
        self.is_dear = self.rng.random() < 0.3

    def sense(self):
        return {
            "sonar": self.sonar,
            "last_catch": self.catch,
            "weeks_rested": self.rested,
            "high_price": self.is_dear,
        }

    def step(self, actions):
        effort = 0.3 * ("trawl" in actions) + 0.1 * ("line" in actions)
        self.catch = min(effort * self.fish * self.rng.uniform(0.9, 1.1), 40)
        self.profit += self.catch * (2.5 if self.is_dear else 1) - 25 * effort
        self.fish -= self.catch
        self.fish += 0.25 * self.fish * (1 - self.fish / 100)
        self.rested, self.week = 0 if effort else self.rested + 1, self.week + 1
        self.draw()
        return self.week == 50

    def payoff(self):
        return self.profit

    payoff_so_far = payoff
