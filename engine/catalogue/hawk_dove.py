"""The Hawk-Dove Game (thesis 3.2.2), as one player meets a crowd of opponents (3.2.5)."""

from collections.abc import Mapping

import numpy as np

from saga.engine.common.settings import Setting, Value
from saga.engine.dice import chance, coin
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.schema import Order, Schema
from saga.engine.worlds.pictures import Picture, Role, Shape
from saga.engine.worlds.world import Calls, Turn, World, always_possible

HAWK, DOVE, UNDECIDED = range(3)
TERRITORY, INJURY, LONG_CONTEST = 50.0, -100.0, -10.0
SUPPLEMENT = 100.0  # added to every reward, so that none is negative
STABLE_SHARE = 7 / 12  # of hawks: at this share the two strategies earn the same

# The state: the player's strategy, the opponents met so far by strategy, and the options.
OWN, MET, CONTESTS, HAWKS = 0, 1, 3, 4


@kernel
def reward(own: int, other: int, wins_a_tie: bool) -> float:
    """Give one contestant's reward. Between two of a kind, chance picks the winner."""
    if own != other:
        return SUPPLEMENT + TERRITORY * (own == HAWK)
    if own == HAWK:
        return SUPPLEMENT + (TERRITORY if wins_a_tie else INJURY)
    return SUPPLEMENT + TERRITORY * wins_a_tie + LONG_CONTEST


@kernel
def start(state: Array, turn: Turn) -> None:
    state[OWN], state[MET + HAWK], state[MET + DOVE] = UNDECIDED, 0, 0


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    """Nobody sees what the other will do."""


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    if turn.seat == 0:
        state[OWN], turn.seat = chosen[0].name if turn.chosen else DOVE, 1
        return
    if turn.chosen:
        other = int(chosen[0].name)
    else:
        other = HAWK if chance(turn.dice, state[HAWKS]) else DOVE
    own, wins_a_tie = int(state[OWN]), coin(turn.dice)
    state[MET + other] += 1
    turn.payoff[0] += reward(own, other, wins_a_tie)
    turn.payoff[1] += reward(other, own, not wins_a_tie)
    turn.over = turn.moves == state[CONTESTS]
    if turn.over:
        turn.payoff[0] /= state[CONTESTS]
        turn.payoff[1] /= state[CONTESTS]


class HawkDove(World):
    name = "hawk-dove"
    summary = "Choose hawk or dove once, then contest a territory with each of fifty opponents."
    default_move = "dove"
    option_table = (
        Setting("contests", 50, "Opponents in an episode, which pays the mean reward.", 1, 10_000),
        Setting("hawks", STABLE_SHARE, "The share of hawks among opponents with no plan.", 0, 1),
    )
    seats = 2
    opponent_option = "hawks"
    has_wins = False
    one_move = True
    critic_top = SUPPLEMENT + TERRITORY

    def __init__(self, options: Mapping[str, Value] | None = None) -> None:
        super().__init__(options)
        hawk = Order("hawk", meaning="Attack: 150 against a dove, and 150 or 0 against a hawk.")
        dove = Order("dove", meaning="Posture: 100 against a hawk, and 140 or 90 against a dove.")
        self.schema = Schema([], [hawk, dove])

    def calls(self) -> Calls:
        return Calls(start, sense, always_possible, step)

    def new_state(self) -> Array:
        return np.array([UNDECIDED, 0, 0, self.options["contests"], self.options["hawks"]], float)

    def picture(self, state: Array) -> Picture:
        own, hawks, doves, contests = state[: CONTESTS + 1].tolist()
        played = ("plays hawk", "plays dove", "has yet to choose")[int(own)]
        shapes = [
            Shape("disc", 1, 1, 1, 1, "self", "the player"),
            Shape("text", 6, 2.2, label=f"The player {played}."),
            Shape("text", 6, -0.2, label=f"met {hawks:.0f} hawks and {doves:.0f} doves"),
        ]
        bars: tuple[tuple[float, float, Role, str], ...] = (
            (0, hawks, "danger", "hawks met"),
            (hawks, doves, "goal", "doves met"),
            (hawks + doves, contests - hawks - doves, "obstacle", "still to meet"),
        )
        for before, count, role, label in bars:
            middle, width = 2 + 9 * (before + count / 2) / contests, 9 * count / contests
            shapes += [Shape("box", middle, 1, width, 0.8, role, label)] * (count > 0)
        return Picture((0, -0.8, 12, 2.8), tuple(shapes))


WORLDS = (HawkDove,)
