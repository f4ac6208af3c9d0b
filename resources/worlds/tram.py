"""A world for SAGA Workbench. Check it after each change: F4, or `saga check`."""

from saga.engine.simulation import Linear, Order, Random, Simulation, Values


class Tram(Simulation):
    """Stop a tram at the platform, in as few moves as can be."""

    # Other types to import: Boolean("doors_open"), List("signal", ["red", "green"]),
    # Cyclic("heading", 0, 360), Tree and Pattern. An action may have any type, too.
    sensors = (Linear("distance", 0, 30, whole=True), Linear("speed", 0, 3, whole=True))
    actions = (Order("faster"), Order("slower"))

    def reset(self, rng: Random) -> None:
        """Start an episode. Take all chance from `rng`, and keep it if `step` needs some."""
        self.distance, self.speed, self.moves = rng.randint(10, 30), 0, 0

    def sense(self) -> Values:
        return {"distance": self.distance, "speed": self.speed}

    def step(self, actions: Values) -> bool:
        """Make one move, perhaps with no action, and say whether the episode is over."""
        change = ("faster" in actions) - ("slower" in actions)
        self.speed = min(max(self.speed + change, 0), 3)
        self.distance -= self.speed
        self.moves += 1
        return self.won() or self.distance < 0 or self.moves == 30

    def won(self) -> bool:
        return self.speed == 0 and 0 <= self.distance <= 2

    def payoff(self) -> float:
        return 100 - self.moves if self.won() else 30 - abs(self.distance)

    def payoff_so_far(self) -> float:
        """Optional. Learning is quicker if it can tell what each move gained or lost."""
        return 30 - abs(self.distance)

    def figures(self) -> Values:
        """Optional. Scores and comparisons report these beside the payoff."""
        return {"overshoot": max(-self.distance, 0)}
