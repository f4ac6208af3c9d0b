"""A control problem, with several actions a move, a numeric action and a sensor that fails."""

from saga.engine.simulation import Boolean, Linear, List, Order, Random, Simulation, Values, option

VENTS = {"ajar": 0.3, "open": 0.6}  # the share of the air that an hour changes; 0.1 when shut
HOURS = 24


class Greenhouse(Simulation):
    """Keep a greenhouse warm and watered for a day, on little fuel."""

    sensors = (
        Linear("warmth", -10, 60, meaning="Degrees inside. Plants like 18 to 26."),
        Linear("soil", 0, 100, may_be_missing=True, meaning="Moisture. Plants like 40 to 80."),
        Boolean("daylight"),
    )
    actions = (
        Linear("heat", 0, 5, whole=True, meaning="Degrees to add in this hour."),
        List("vent", tuple(VENTS)),
        Order("water"),
    )
    groups = (("heat", "vent"),)  # these two exclude each other, and watering goes with either
    default_move = "no heat, vents shut, no water"
    fuel_price = option(0.2, "What a degree of heat costs. A good hour earns 4.", low=0, high=10)

    def reset(self, rng: Random) -> None:
        self.rng, self.hour, self.earned = rng, 0, 0.0
        self.fuel, self.warm_hours = 0, 0
        self.warmth, self.soil = rng.uniform(16, 24), rng.uniform(30, 70)
        self.night, self.sun = rng.uniform(-2, 12), rng.uniform(2, 6)

    @property
    def daylight(self) -> bool:
        return 7 <= self.hour < 19

    def sense(self) -> Values:
        soil = self.soil if self.rng.random() < 0.9 else None  # the probe has a loose wire
        return {"warmth": self.warmth, "soil": soil, "daylight": self.daylight}

    def step(self, actions: Values) -> bool:
        heat, draught = actions.get("heat", 0), VENTS.get(actions.get("vent", ""), 0.1)
        outside = self.night + 8 * self.daylight
        self.warmth += heat + self.sun * self.daylight + draught * (outside - self.warmth)
        self.warmth = min(self.warmth, 60)
        self.soil += 25 * ("water" in actions) - (8 if self.daylight else 2)
        self.soil = min(max(self.soil, 0), 100)
        is_warm = 18 <= self.warmth <= 26
        self.fuel, self.warm_hours = self.fuel + heat, self.warm_hours + is_warm
        self.earned += 2 * is_warm + 2 * (40 <= self.soil <= 80)
        self.earned -= self.fuel_price * heat
        self.hour += 1
        return self.hour == HOURS

    def payoff(self) -> float:
        return self.earned

    def payoff_so_far(self) -> float:
        """With this, learning can tell which hours earned what."""
        return self.earned

    def figures(self) -> Values:
        return {"fuel": self.fuel, "warm_hours": self.warm_hours}

    def watch(self) -> Values:
        return {"hour": self.hour, "true_soil": self.soil}
