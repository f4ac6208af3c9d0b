"""Changes aimed at single moves, and the tabular model: the compiled `search/`, as a proposer.

It plays its own episodes and keeps a leader of its own, which it offers at the end of each turn.
"""

from typing import NamedTuple

from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge, plays_as
from saga.engine.learners.plus.state import State, Turn
from saga.engine.rules.plan import Plan

FIRST_TURN, FIRST_COMPILED_TURN = 1000, 4000  # moves
MOST_FIRST_EPISODES = 600  # so that a short run of short episodes has something to show
CAUSE = "The plan went wrong on a move of a bad episode, and a change aimed at that move helped."


class Start(NamedTuple):
    plan: Plan
    written: int  # identities below this are of written rules
    number: int  # how many starts came before


class Searching(NamedTuple):
    """A request to search for so many moves: on from where it was, or from a new start."""

    moves: int
    start: Start | None


class Found(NamedTuple):
    plan: Plan
    moves: int
    episodes: int
    ending: int  # a place in ENDINGS, if the search can do no more


class AimedChanges(Proposer):
    parameter = "aimed_changes"

    def __init__(self) -> None:
        self._follows, self._starts = -1, 0  # the champion from which its leader descends
        self._offered: Plan | None = None
        self.ending, self._gained = 0, 0.0  # that of the last champion that its leader matched

    def weight(self, state: State) -> float:
        if self.ending and self._follows == state.champion.number:
            return 0.0
        if state.task.suits_search or state.is_flawless:
            return 100.0 if state.task.world.compiled or state.is_flawless else 30.0
        # It is at its best where only the end pays, most of all in mending a half-right plan.
        told = state.told
        untold = 1 - told
        own = (9 * untold + 6 * untold**4) * (1 + 2 * untold**2 * bool(state.task.seeds))
        return (1 + own) / (1 + told * self.failures / state.parameters.aimed_failures)

    def has_ended(self, state: State) -> int:
        return self.ending if self._follows == state.champion.number else 0

    def turn(self, state: State) -> Turn[None]:
        start = None
        # Starting again loses what it has explored, so a slightly better champion is no reason.
        gap = state.champion.gained - self._gained
        is_near = (
            self._follows >= 0
            and not self.ending
            and gap < state.parameters.aimed_restart * state.champion.payoffs.std()
        )
        if self._follows != state.champion.number and (state.is_flawless or not is_near):
            start = Start(state.champion.plan, state.written.identities, self._starts)
            self._starts += 1
        least = FIRST_COMPILED_TURN if state.task.world.compiled else FIRST_TURN
        least = min(least, int(MOST_FIRST_EPISODES * state.episode_length))
        found: Found = yield Searching(int(self.turn_moves(state, least)), start)
        state.moves += found.moves
        state.episodes += found.episodes
        self.ending, gain = found.ending, None
        if found.ending or not (self._offered and plays_as(found.plan, self._offered)):
            cases = state.parameters.confirm if found.ending and state.task.world.compiled else 0
            self._offered = found.plan
            gain = yield from challenge(state, Challenger(found.plan, CAUSE, True, cases=cases))
        if start or state.champion.screened:
            self._gained = state.champion.gained
        self._follows = state.champion.number
        if gain and not plays_as(found.plan, state.champion.plan):
            if gain.mean + gain.error < 0:
                self._follows = -1  # its leader has gone astray
            elif gain.mean > gain.error:
                self._offered = None  # it lacked only evidence, and later races are longer
