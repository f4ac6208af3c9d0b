"""A world of two players for SAGA Workbench. Check it with F4, or `saga check`."""

from saga.engine.simulation import Linear, Random, Simulation, Values


class Nim(Simulation):
    """Two players take 1 to 3 stones in turn, and whoever takes the last wins."""

    players = 2  # every method is then about `self.player`: 0 for side A, and 1 for side B
    sensors = (
        Linear("stones", 1, 20, whole=True),
        Linear("spare", 0, 3, whole=True, meaning="What is left if the stones are put in fours."),
    )
    actions = (Linear("take", 1, 3, whole=True),)
    default_move = "take one"
    top_payoff = 1

    def reset(self, rng: Random) -> None:
        self.stones, self.winner = rng.randint(5, 20), -1

    def sense(self) -> Values:
        return {"stones": self.stones, "spare": self.stones % 4}

    def step(self, actions: Values) -> bool:
        self.stones -= min(actions.get("take", 1), self.stones)
        if not self.stones:
            self.winner = self.player
        self.player = 1 - self.player  # who moves next
        return not self.stones

    def won(self) -> bool:
        """Once the game is over, this and `payoff` are asked for each player in turn."""
        return self.winner == self.player

    def payoff(self) -> float:
        return 1 if self.won() else 0
