"""Learning into a run file: batches of episodes, with a commit every so often."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

from saga.engine.common.pacing import BATCH_SECONDS, Pace
from saga.engine.history.description import Status
from saga.engine.history.events import OPERATORS
from saga.engine.history.log import ENDINGS, Counters, drain, has_room
from saga.engine.jit import announcing
from saga.engine.learners.learner import Learning
from saga.engine.play.tally import sums_of
from saga.engine.records import Array
from saga.engine.runs.breakpoints import Breakpoint, advance_to_break
from saga.engine.runs.database import B_STREAM
from saga.engine.runs.file import RunFile

COMMIT_SECONDS = 0.25
GLANCE_SECONDS = 0.005  # between looks at the clock, since a better plan may play far longer
MOST_COMMIT_SHARE = 0.05  # large states are saved less often, so that saving stays this small
SMALL_STATE_BYTES = 2_000_000  # which every commit holds


class Watcher:
    """Follows a run from its own thread. Time spent in here does not count as learning."""

    def started(self, file: RunFile) -> None:
        """The run file exists."""

    def compiling(self) -> None:
        """The engine is not in the cache, so it is being compiled."""

    def replaying(self, share: float) -> None:
        """The learner's state is being worked out by playing again, before the run goes on."""

    def upgraded(self, message: str) -> None:
        """Another version began the run, so it goes on from its best plan."""

    def saved(self, status: Status) -> None:
        """The file holds this much. Not returning pauses the run."""

    def breakpoints(self) -> Sequence[Breakpoint]:
        """Asked many times a second. While there are any, learning is slower but no different."""
        return ()

    def reached(self, breakpoint: Breakpoint, episode: int) -> None:
        """An episode met a breakpoint. `wants_stop` and `saved` come next, before any other."""

    def wants_stop(self) -> bool:
        """Asked many times a second. The run is saved before it stops."""
        return False


def _figures(counters: Counters) -> dict[str, Any]:
    counts = {each.name: int(counters.counts[each]) for each in OPERATORS if each.effect != "start"}
    totals = ("episodes", "trial_episodes", "moves", "wins", "whole_until", "refit_at")
    figures: dict[str, Any] = {name: int(counters[name]) for name in totals}
    return figures | {"events": counts, "audit": sums_of(counters.audit)}


def _status(learning: Learning, earlier: Status, seconds: float) -> Status:
    figures, *second = (_figures(workspace.log.counters) for workspace in learning.workspaces)
    figures |= {"ending": ENDINGS[learning.workspace.log.counters.ending], "eras": learning.eras}
    figures["b"] = second[0] if second else {}
    figures["held_out"] = earlier.held_out if earlier.refit_at else {}  # the plan may have changed
    return replace(earlier, learn_seconds=seconds, **figures)


def drained(learning: Learning) -> dict[str, Array]:
    """Take what every side has written, under the names of the file's streams."""
    sides = zip(("", B_STREAM), learning.workspaces, strict=False)
    return {start + name: rows for start, each in sides for name, rows in drain(each.log).items()}


def _commit(learning: Learning, file: RunFile, status: Status, memory: list[Array] | None) -> None:
    file.commit(status, drained(learning), memory, learning.take_attachments())


class _Saver:
    """Saves the history at every commit, and a large state only as often as is cheap.

    After a crash, the episodes since the last state are played again.
    """

    def __init__(self, learning: Learning, file: RunFile) -> None:
        self._learning, self._file = learning, file
        self.interval = COMMIT_SECONDS  # until the next commit
        self._state_due, self._is_behind = 0.0, False

    def commit(self, status: Status, is_last: bool) -> None:
        began = time.perf_counter()
        memory = self._learning.memory() if is_last or began >= self._state_due else None
        _commit(self._learning, self._file, status, memory)
        rest = (time.perf_counter() - began) / MOST_COMMIT_SHARE
        self._is_behind = memory is None
        if memory and sum(map(len, memory)) > SMALL_STATE_BYTES:
            self._state_due = began + rest
        else:
            self.interval = max(COMMIT_SECONDS, rest)

    def close(self, status: Status) -> None:
        if self._is_behind:
            self.commit(status, is_last=True)
        self._file.save_status(status)  # only now is it known how long the last save took


@contextmanager
def _kept_if_failing(
    learning: Learning, file: RunFile, status: Status, began: float
) -> Iterator[None]:
    """If the world fails in a batch, save the run as it was before that batch."""
    is_at_risk = learning.may_fail and learning.episodes > status.episodes
    before = learning.save() if is_at_risk and not learning.has_whole_log else None
    try:
        yield
    except Exception:
        if before is not None:
            learning.restore(before)
        if is_at_risk:
            status = _status(learning, status, status.learn_seconds + time.perf_counter() - began)
            _commit(learning, file, status, None if before is None else learning.memory())
        raise


def _play_batch(
    learning: Learning,
    pace: Pace,
    last_episode: int,
    until: float,
    breaks: Sequence[Breakpoint],
    seats: int,
) -> tuple[Breakpoint | None, bool]:
    """Learn until the clock shows `until`. Give any breakpoint met, and whether it could go on."""
    while True:
        with pace as episodes:
            end = min(learning.episodes + episodes, last_episode)
            met = advance_to_break(learning, end, breaks, seats)
        is_over = met or learning.workspace.log.counters.ending or learning.episodes == last_episode
        goes_on = not is_over and all(has_room(workspace.log) for workspace in learning.workspaces)
        if not goes_on or time.perf_counter() >= until:
            return met, goes_on


def record(learning: Learning, file: RunFile, status: Status, watcher: Watcher) -> None:
    """Learn until a goal is reached, or the watcher asks to stop."""
    watcher.started(file)
    if status.finished:
        return
    with announcing(watcher.compiling):
        learning.compile()
    pace, saver = Pace(GLANCE_SECONDS), _Saver(learning, file)
    last_episode, seats = status.goal_episodes or 1 << 62, file.setup().seats
    for workspace in learning.workspaces if status.goal_moves else ():
        workspace.log.cap.moves[0] = (status.goal_moves or 0) - status.other_moves
    # The first batches are short, so that an early stop is heard and an early fault loses little.
    batches = chain((0.0, BATCH_SECONDS / 16, BATCH_SECONDS / 4), repeat(BATCH_SECONDS))
    stopping = False
    while not (status.finished or stopping):
        began = time.perf_counter()
        left = (status.goal_seconds or float("inf")) - status.learn_seconds
        allowed = left if left < 2 * saver.interval else saver.interval  # no save just before it
        while True:
            until = min(time.perf_counter() + next(batches), began + allowed)
            with _kept_if_failing(learning, file, status, began):
                met, goes_on = _play_batch(
                    learning, pace, last_episode, until, watcher.breakpoints(), seats
                )
            if met:
                watcher.reached(met, learning.episodes)
            stopping, took = watcher.wants_stop(), time.perf_counter() - began
            if stopping or took >= allowed or not goes_on:
                break
        status = _status(learning, status, status.learn_seconds + took)
        saver.commit(status, is_last=stopping or status.finished)
        saving = time.perf_counter() - began - took
        status = replace(status, learn_seconds=status.learn_seconds + saving)
        watcher.saved(status)
        stopping = stopping or watcher.wants_stop()  # a pause may have ended that way
    saver.close(status)
