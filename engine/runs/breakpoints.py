"""Halting a learner just after the episode in which something happens.

A `Watcher` sets breakpoints on a live run, and `analysis.reliving.find_episode` looks for them
in a past one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from saga.engine.errors import UsageError
from saga.engine.learners.learner import Learning
from saga.engine.play.game import MOST_WATCHED
from saga.engine.runs.events import Operator

Kind = Literal["fires", "no-match", "operator", "first-win", "win", "loss"]


@dataclass(frozen=True)
class Breakpoint:
    """`subject` is the identity of the rule that "fires", or the "operator", REPAIR included."""

    kind: Kind
    subject: int = 0


def check_meaning(breakpoints: Sequence[Breakpoint], has_wins: bool, world: str) -> None:
    if not has_wins and any(each.kind in ("first-win", "win", "loss") for each in breakpoints):
        raise UsageError(f"{world} cannot be won or lost.")


def advance_to_break(
    learning: Learning, episodes: int, breakpoints: Sequence[Breakpoint]
) -> Breakpoint | None:
    """Learn as `advance` does, but no further than an episode that meets a breakpoint."""
    if not breakpoints:
        learning.advance(episodes)
        return None
    watched = [each.subject for each in breakpoints if each.kind == "fires"]
    if len(watched) > MOST_WATCHED:
        raise UsageError(f"At most {MOST_WATCHED} rules can have a breakpoint at once.")
    game, book = learning.nursery.game, learning.nursery.log.book
    referee, turn, counts = game.referee, game.board.turn, book["counts"]

    def is_met(point: Breakpoint) -> bool:
        if point.kind == "fires":
            return bool(referee["fired"] >> watched.index(point.subject) & 1)
        if point.kind == "operator":
            return bool(counts[point.subject] > counted[point.subject])
        if point.kind == "no-match":
            covered_by_learning = is_met(Breakpoint("operator", Operator.NO_MATCH))
            return bool(game.seats["uncovered"][0]) or covered_by_learning
        if point.kind == "first-win":
            return bool(book["wins"] and not wins)
        return bool(turn["won"][0]) == (point.kind == "win")

    referee["watched"][: len(watched)], referee["watching"] = watched, len(watched)
    try:
        for episode in range(learning.episodes + 1, episodes + 1):
            counted, wins = counts.copy(), book["wins"]
            learning.advance(episode)
            if book["episodes"] < episode:  # its log is full, or it has ended
                break
            if met := next(filter(is_met, breakpoints), None):
                return met
        return None
    finally:  # a checkpoint must not depend on who was watching
        referee["watched"], referee["watching"], referee["fired"] = 0, 0, 0
