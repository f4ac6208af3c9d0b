"""The options, state and picture that the two draughts worlds have in common."""

import numpy as np

from saga.engine.catalogue.draughts import game
from saga.engine.catalogue.draughts.openings import OPENINGS
from saga.engine.catalogue.draughts.picture import picture
from saga.engine.common.settings import Setting
from saga.engine.records import Array
from saga.engine.worlds.pictures import Picture
from saga.engine.worlds.world import World, critic

CRITIC = critic(
    "payments",
    meaning="payments is the paper's: points for captures and crownings, then 700 for a win, "
    "400 for a draw and -700 for a loss;",
)
OPTIONS = (
    Setting(
        "opening",
        "random",
        "fixed is a king and a man against a king; moved puts those on other squares; "
        "random also draws how many there are, of what kind, and who has an odd one.",
        choices=OPENINGS,
    ),
    Setting(
        "board_randomness",
        100.0,
        "The chance, in percent, of each change that the opening allows.",
        0,
        100,
    ),
    Setting(
        "opponent_randomness",
        100.0,
        "The chance, in percent, that each bit of the opponent's move is random and not 0.",
        0,
        100,
    ),
    Setting("moves", 100, "Moves each, after which the game is drawn.", 1, 10_000),
)


class DraughtsWorld(World):
    def shared_state(self, more: int) -> Array:
        """Make a state with the game's settings, and room for `more` numbers at its end."""
        state = np.zeros(game.SHARED + more)
        state[game.OPENING] = OPENINGS.index(str(self.options["opening"]))
        state[game.BOARD_RANDOMNESS] = float(self.options["board_randomness"]) / 100
        state[game.OPPONENT_RANDOMNESS] = float(self.options["opponent_randomness"]) / 100
        state[game.MOVE_LIMIT] = self.options["moves"]
        return state

    def picture(self, state: Array) -> Picture:
        return picture(state)
