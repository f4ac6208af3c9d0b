"""Driving a world's kernels by hand, with no plan."""

import numpy as np

from saga.engine.records import new_record
from saga.engine.rules.arrays import ActionRow


class Hand:
    """One episode of a world whose actions are all orders, or one pattern that a move spells."""

    def __init__(self, world, dice=0):
        self.world, self.board = world, world.new_board()
        self.turn, self.names = self.board.turn, list(world.schema.action)
        self.turn.dice.state = dice
        self.board.calls.start(self.board.state, self.turn)

    def save(self):
        return self.board.state.tobytes(), int(self.turn.moves)

    def restore(self, saved, dice=0):
        self.board.state[:], self.turn.moves = np.frombuffer(saved[0]), saved[1]
        self.turn.over = self.turn.won[0] = self.turn.payoff[0] = 0
        self.turn.dice.state = dice
        return self

    def sensed(self):
        self.board.calls.sense(self.board.state, self.turn, self.board.readings)
        return dict(
            zip(self.world.schema.sensor, self.board.readings["value"].tolist(), strict=True)
        )

    def _write(self, action, name):
        action.name, action.bits = (
            (0, int(name, 2)) if name.isdigit() else (self.names.index(name), 0)
        )

    def can(self, name):
        self._write(action := new_record(ActionRow), name)
        return self.board.calls.possible(self.board.state, self.turn, action)

    def do(self, *names):
        """Make moves. None chooses no action."""
        for name in names:
            assert not self.turn.over
            self.turn.chosen = name is not None
            self._write(self.board.chosen[0], name or "0")
            self.board.calls.step(self.board.state, self.turn, self.board.chosen)
            self.turn.moves += 1
        return self

    def result(self):
        """Give whether the episode, which must be over, was won, and its payoff."""
        assert self.turn.over
        return bool(self.turn.won[0]), float(self.turn.payoff[0])
