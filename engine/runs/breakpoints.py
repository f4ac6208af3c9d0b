"""Halting a learner just after the episode in which something happens.

A `Watcher` sets breakpoints on a live run, and `analysis.reliving.find_episode` looks for them
in a past one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from saga.engine.common.errors import UsageError
from saga.engine.common.sides import SIDES, A
from saga.engine.history.events import Operator
from saga.engine.learners.learner import Learning
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import MOST_WATCHED

Kind = Literal["fires", "no-match", "operator", "first-win", "win", "loss"]


@dataclass(frozen=True)
class Breakpoint:
    """`subject` is the identity of the rule that "fires", or the "operator", REPAIR included."""

    kind: Kind
    subject: int = 0
    side: str = A  # whose it is, if both sides learn


def check_meaning(breakpoints: Sequence[Breakpoint], has_wins: bool, world: str) -> None:
    if not has_wins and any(each.kind in ("first-win", "win", "loss") for each in breakpoints):
        raise UsageError(f"{world} cannot be won or lost.")


def advance_to_break(
    learning: Learning, episodes: int, breakpoints: Sequence[Breakpoint], seats: int
) -> Breakpoint | None:
    """Learn as `advance` does, but no further than an episode that meets a breakpoint."""
    if not breakpoints:
        learning.advance(episodes)
        return None
    spies = [_Spy(learning, workspace, breakpoints, seats) for workspace in learning.workspaces]
    try:
        for episode in range(learning.episodes + 1, episodes + 1):
            for spy in spies:
                spy.get_ready()
            learning.advance(episode)
            if learning.episodes < episode:  # its log is full, or it has ended
                break
            if met := next((each for spy in spies for each in spy.own if spy.saw(each)), None):
                return met
        return None
    finally:
        for spy in spies:
            spy.leave()


class _Spy:
    """Watches one side of a learner, an episode at a time."""

    def __init__(
        self,
        learning: Learning,
        workspace: Workspace,
        breakpoints: Sequence[Breakpoint],
        seats: int,
    ) -> None:
        self._seats = seats
        self._learning, self._game, self._counters = (
            learning,
            workspace.game,
            workspace.log.counters,
        )
        self._play_state, self._side = (
            workspace.game.play_state,
            int(workspace.game.play_state.side),
        )
        is_alone = len(learning.workspaces) == 1
        self.own = [each for each in breakpoints if is_alone or each.side == SIDES[self._side]]
        self._watched = [each.subject for each in self.own if each.kind == "fires"]
        if len(self._watched) > MOST_WATCHED:
            raise UsageError(f"At most {MOST_WATCHED} rules can have a breakpoint at once.")

    def get_ready(self) -> None:
        count = len(self._watched)
        self._play_state["watched"][:count], self._play_state["watching"] = self._watched, count
        self._counts, self._wins = self._counters["counts"].copy(), self._counters["wins"]

    def saw(self, point: Breakpoint) -> bool:
        counters, played = self._counters, self._learning.last_game
        if point.kind == "fires":
            return bool(self._play_state["fired"] >> self._watched.index(point.subject) & 1)
        if point.kind == "operator":
            return bool(counters["counts"][point.subject] > self._counts[point.subject])
        if point.kind == "no-match":
            covered_by_learning = self.saw(Breakpoint("operator", Operator.NO_MATCH))
            return bool(self._game.seats["uncovered"][0]) or covered_by_learning
        if point.kind == "first-win":
            return bool(counters["wins"] and not self._wins)
        won, own = played.board.turn["won"], self._side ^ played.play_state["side"]
        lost = won[1 - own] if self._seats > 1 else not won[own]
        return bool(won[own] if point.kind == "win" else lost)

    def leave(self) -> None:
        """A checkpoint must not depend on who was watching."""
        self._play_state["watched"], self._play_state["watching"], self._play_state["fired"] = (
            0,
            0,
            0,
        )
