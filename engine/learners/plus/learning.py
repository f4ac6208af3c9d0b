"""saga-plus at work: turn follows turn, and whatever a turn asks for is played and counted.

A checkpoint is the state as a turn began, and all that has been played in that turn. Restoring
runs the turn again from those results, and plays nothing.
"""

import pickle
import secrets
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from threadpoolctl import ThreadpoolController

from saga.engine.catalogue.recipes import WorldRecipe
from saga.engine.dice import AUDIT
from saga.engine.history.description import Attachment, Edit, Origin
from saga.engine.history.log import Log, has_room, new_log, note_progress, open_episode
from saga.engine.jit import interpreted, prepared
from saga.engine.learners.learner import Learning, fill, memory_of
from saga.engine.learners.plus.budget import Budget
from saga.engine.learners.plus.editing import Written
from saga.engine.learners.plus.history import Historian
from saga.engine.learners.plus.player import NOTED, Batch, Outcome, Played, Player, all_played
from saga.engine.learners.plus.proposers.aimed import Found, Searching
from saga.engine.learners.plus.remote import Remote, Setting
from saga.engine.learners.plus.search.searcher import Searcher
from saga.engine.learners.plus.state import State, Turn
from saga.engine.learners.plus.task import Task
from saga.engine.learners.plus.teacher import Teacher
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import Game
from saga.engine.play.tally import clear
from saga.engine.records import Array, Records, assign, new_record
from saga.engine.rules.definitions import Definitions
from saga.engine.workers.pools import Pool
from saga.engine.worlds.world import Turn as TurnRecord


def _count(
    log: Log, turn: TurnRecord, outcomes: Records[Outcome], form: float, is_audit: bool
) -> None:
    counters = log.counters
    for outcome in outcomes:
        open_episode(counters, NOTED, 0)
        turn.payoff[0], turn.won[0], turn.moves = outcome.payoff, outcome.won, outcome.moves
        if is_audit:
            counters.trial_episodes += 1
        else:
            note_progress(log, NOTED, turn, form)
        counters.episodes += 1
        counters.moves += outcome.moves


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()


@dataclass
class Journal:
    """What has been played in this turn."""

    answers: list[Any] = field(default_factory=list)  # to the requests that are done
    parts: list[list[Played]] = field(default_factory=list)  # of each batch of the present one


@dataclass
class Work:
    """All that changes, which a plain Python copy of the learner shares."""

    state: State
    budget: Budget
    began: list[bytes | memoryview] = field(default_factory=list)  # the two, as this turn began
    turn: Turn[int] | None = None
    request: list[Batch] | Searching | None = None
    form: float = 0.0
    journal: Journal = field(default_factory=Journal)
    last_game: Game | None = None


class Racing(Learning):
    has_whole_log = True

    def __init__(self, task: Task, seed: int) -> None:
        self._seed, self._past = seed, list[Origin]()
        self._player = Player(task.world, task.seeds, task.parameters.max_rules, seed)
        game, usual = (
            self._player.game,
            1 + max((len(each.rules) for each in task.seeds), default=0),
        )
        log = new_log(game.rules, 1, self._player.room, usual)
        self.workspace = Workspace(game, log, self._player.operator_state)
        self._count: Callable[..., None] = _count
        self._historian, self._turn = Historian(self._player, log), new_record(TurnRecord)
        self._remote: Remote | None = None
        self._is_compiled = False
        self._set_out(task, range(sum(len(each.rules) for each in task.seeds)))

    def _set_out(self, task: Task, identities: Sequence[int], given_out: int | None = None) -> None:
        numbers = iter(identities)
        seeds = [
            replace(each, rules=tuple(replace(rule, identity=next(numbers)) for rule in each.rules))
            for each in task.seeds
        ]
        self._task = task = replace(task, seeds=seeds)
        written = Written(len(identities) if given_out is None else given_out, task.written_lets)
        state = State(task, written, self._seed)
        self._work, self._searcher = Work(state, Budget(state)), Searcher(task, self._seed)

    @property
    def last_game(self) -> Game:
        return self._work.last_game or self.workspace.game

    def take_over(self, earlier: Self, edit: Edit) -> None:
        log, before = self.workspace.log, earlier.workspace.log
        assign(log.counters, before.counters)
        log.pending[:], log.counters.ending = before.pending, 0
        clear(log.counters.audit)
        self._past = [Origin(*each) for each in edit.origins]
        self._set_out(self._task, [each.identity for each in self._past], edit.identities)
        self._work.state.next_case = int(log.counters.episodes)

    def take_attachments(self) -> list[Attachment]:
        return self._historian.take_attachments()

    @property
    def seated_definitions(self) -> Definitions | None:
        if isinstance(self._work.request, Searching) and self._searcher.start:
            return Definitions.of(self._searcher.start.plan)
        return self._player.definitions

    def spread(self, pool: Pool) -> None:
        task, recipe = self._task, WorldRecipe.of(self._task.world)
        facts = recipe, task.seeds, task.parameters.max_rules, self._seed
        self._remote = Remote(pool, Setting(secrets.token_hex(), *facts))

    def compile(self) -> None:
        self._player, self._is_compiled = copy(self._player), True
        self._player.compile()
        example = np.zeros(0, Outcome.dtype), 0.0, False
        self._count = prepared(_count, self.workspace.log, self._turn, *example)
        if self._work.budget.searches:
            self._searcher.compile()
        if self._remote:
            self._remote.await_start()

    def advance(self, episodes: int) -> None:
        work, log = self._work, self.workspace.log
        # The matrices are too small to gain from threads, which could also change their sums.
        with _threads().limit(limits=1), interpreted():
            if not work.turn:
                self._historian.begin(work.state, self._past)
                self._begin_turn()
                self._go_on(None)
            while self.episodes < episodes and not log.counters.ending and has_room(log):
                if (answer := self._serve(episodes)) is not None:
                    work.journal = Journal([*work.journal.answers, answer])
                    self._go_on(answer)

    def _begin_turn(self) -> None:
        work, buffers = self._work, list[pickle.PickleBuffer]()
        pickled = pickle.dumps((work.state, work.budget), 5, buffer_callback=buffers.append)
        views = [buffer.raw() for buffer in buffers]
        work.began = [pickled, *(view if view.readonly else bytes(view) for view in views)]
        work.turn, work.journal = work.budget.turn(work.state), Journal()

    def _go_on(self, answer: object) -> None:
        """Give the turn its answer, and run it, or those after it, until more must be played."""
        work, log = self._work, self.workspace.log
        while not log.counters.ending:
            assert work.turn
            try:
                self._ask(work.turn.send(answer))
            except StopIteration as stop:
                work.request, log.counters.ending = None, stop.value
            while work.state.news:
                self._historian.note(work.state, work.state.news.pop(0))
            if isinstance(work.request, Searching):
                self._searcher.begin(work.request, log, self._is_compiled)
            if work.request is not None:
                return
            self._begin_turn()
            answer = None

    def _ask(self, request: list[Batch] | Searching) -> None:
        payoffs = self._work.state.champion.payoffs
        self._work.request, self._work.form = (
            request,
            float(payoffs.mean()) if len(payoffs) else 0.0,
        )

    def _serve(self, episodes: int) -> list[Played] | Found | None:
        """Play some of what has been asked for. Give the answer, if that was the last of it."""
        work, log = self._work, self.workspace.log
        if isinstance(work.request, Searching):
            work.last_game = self._searcher.game
            return self._searcher.advance(
                work.request, self.workspace, episodes, work.form, self._is_compiled
            )
        assert work.request
        parts, work.last_game = work.journal.parts, None
        parts += [[] for _ in work.request[len(parts) :]]
        rest = [
            (own, batch._replace(cases=batch.cases[done:]))
            for batch, own in zip(work.request, parts, strict=True)
            if (done := sum(len(each.outcomes) for each in own)) < len(batch.cases)
        ]
        batches, room = [], episodes - self.episodes
        for _, batch in rest:
            batches += [batch._replace(cases=batch.cases[:room])] * (room > 0)
            room -= len(batch.cases)
        moves = int(log.cap.moves[0] - log.counters.moves)
        results = self._players([batch for _, batch in rest], moves).play_all(batches, moves)
        for (own, batch), played in zip(rest, results, strict=False):
            own.append(played)
            self._count(log, self._turn, played.outcomes, work.form, batch.stream == AUDIT)
        done = sum(len(played.outcomes) for own in parts for played in own)
        is_done = done == sum(len(batch.cases) for batch in work.request)
        return list(map(all_played, parts)) if is_done else None

    def _players(self, batches: list[Batch], moves_left: int) -> Player | Remote:
        """A teacher is this process's, and so is a game in which a breakpoint is watched for."""
        remote, state = self._remote, self._work.state
        if remote and remote.is_idle:
            is_taught = any(isinstance(each.actor, Teacher) for each in batches)
            length = max(state.champion.episode_length, state.episode_length)
            if is_taught or self.workspace.game.play_state.watching or not state.episodes:
                return self._player
            remote.send(batches, max(int(moves_left / length / 2), 1))
        return remote or self._player

    @property
    def _saved(self) -> Any:
        return self.workspace.log

    def memory(self) -> list[Array]:
        work, searcher = self._work, self._searcher
        live = pickle.dumps(
            (work.journal, self._historian.lineage, searcher.start, searcher.began), 5
        )
        groups: list[Sequence[Any]] = [
            [live],
            list(memory_of(self._saved)),
            searcher.memory(),
            *([each] for each in work.began),
        ]
        parts = [[np.frombuffer(each, np.uint8) for each in group] for group in groups]
        sizes = np.array([len(groups), *(sum(map(len, group)) for group in parts)], np.int64)
        return [sizes.view(np.uint8), *(each for group in parts for each in group)]

    def save(self) -> bytes:
        return b"".join(part.data for part in self.memory())

    def restore(self, saved: bytes) -> None:
        count = int(np.frombuffer(saved, np.int64, 1)[0])
        ends = 8 * (count + 1) + np.cumsum([0, *np.frombuffer(saved, np.int64, count, 8)])
        live, log, search, *began = (saved[start:end] for start, end in pairwise(ends))
        work = self._work
        work.journal, lineage, start, search_began = pickle.loads(live)
        fill(self._saved, log)
        self._searcher.restore(start, search_began, search)
        if not began:
            return
        work.state, work.budget = pickle.loads(began[0], buffers=map(bytearray, began[1:]))
        work.state.task, work.began = self._task, list(began)
        work.turn = work.budget.turn(work.state)
        with _threads().limit(limits=1), interpreted():
            self._historian.restore(lineage)
            for answer in (
                () if self.workspace.log.counters.ending else (None, *work.journal.answers)
            ):
                self._ask(work.turn.send(answer))
                work.state.news.clear()
