"""Co-evolution for saga-plus: the sides search in turn, each against the other's hall of fame.

    an era, for A and then for B:
        a challenger is grown from nothing, with the one aim of beating that side's champion;
        it joins the other side's hall of fame, and so does the other side's champion;
        the champion is improved against the whole hall, and above all must not lose

Every turn is an ordinary search, so nothing more is compiled.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from saga.engine.common.sides import SIDES
from saga.engine.dice import MOST_SEED
from saga.engine.history.description import Edit
from saga.engine.history.log import OUT_OF_ERAS, SETTLED, drain, has_room
from saga.engine.jit import interpreted, prepared
from saga.engine.learners.learner import Entrant, Learning, bytes_of, fill, fit_to_compile
from saga.engine.learners.plus import champion
from saga.engine.learners.plus.coevolution import hall_of_fame
from saga.engine.learners.plus.search.cycle import search_until
from saga.engine.learners.plus.search.leaders import take_up_leader
from saga.engine.learners.plus.search.state import Outcome, Search, new_search
from saga.engine.learners.seeds import take_over
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import Game
from saga.engine.play.loader import define_opponents
from saga.engine.play.tally import clear
from saga.engine.records import Array, Record, new_record, new_records
from saga.engine.rules.definitions import Definitions, harmonised
from saga.engine.rules.plan import Plan
from saga.engine.rules.program import NO_ROOM, Room

TURNS = 4  # of an era: the challenge to A, A's answer, and the same for B
CHALLENGER_RULES, CHALLENGER_CONFIRM = 40, 200
MOST_NOTED_ERAS, MOST_SAMPLED = 4096, 1 << 14
ROUNDING = 1e-9


class EraState(Record):
    turn: int  # since the run began
    is_open: bool
    eras: int  # ended since the run began or was last edited
    quiet: int  # eras in a row in which neither champion needed to change
    gained: bool  # in this era
    varies: bool  # two plans have been seen to end their games in more than one way


class _State(NamedTuple):
    a: Search
    b: Search
    challenger: Search
    era_state: EraState
    ends: Array  # the episode at which each era ended


def _new_search(entrant: Entrant, seed: int, room: Room, rival: Definitions) -> Search:
    patience = float(entrant.values["patience"]) * float(entrant.values["era_patience"])
    values = {**entrant.values, "patience": patience}
    search = new_search(entrant.world, entrant.seeds, values, seed, room)
    define_opponents(search.workspace.game, entrant.world.schema, rival)
    sample = new_records(Outcome, MOST_SAMPLED)
    return search._replace(workspace=hall_of_fame.with_hall(search.workspace), sample=sample)


def _new_challenger(entrant: Entrant, seed: int, room: Room, rival: Definitions) -> Search:
    values = {**entrant.values, "max_rules": CHALLENGER_RULES, "confirm": CHALLENGER_CONFIRM}
    # It has no rules, but its side's lets and guards, which number as they do for that side.
    like = next(iter(harmonised(entrant.seeds)), Plan())
    blank = Definitions.of(like).given_to(Plan(bits=like.bits))
    search = _new_search(Entrant(entrant.world, [blank], values), seed, room, rival)
    search.champion_state.seeds, search.workspace.operator_state.identities = 0, champion.UNRECORDED
    search.weighing.is_off = True
    return search


def _workings(search: Search) -> tuple[object, ...]:
    """Give the parts of a search that begin afresh with each turn."""
    return tuple(
        part
        for part in search
        if part is not search.workspace and part is not search.champion_state
    )


class Eras(Learning):
    def __init__(self, a: Entrant, b: Entrant, seed: int) -> None:
        of_a, of_b = (Definitions.of(*harmonised(each.seeds)) for each in (a, b))
        room = NO_ROOM.holding(of_a, of_b)
        sides = _new_search(a, seed, room, of_b), _new_search(b, seed, room, of_a)
        challengers = _new_challenger(a, seed, room, of_b), _new_challenger(b, seed, room, of_a)
        state = _State(
            *sides, challengers[0], new_record(EraState), np.zeros(MOST_NOTED_ERAS, np.int64)
        )
        super().__init__(search_until, state, sides[0].workspace)
        self._entrants, self._seed, self._era_state = (a, b), seed, state.era_state
        self._fresh_workings = [bytes_of(_workings(side)) for side in sides]
        self._fresh_challengers = list(map(bytes_of, challengers))
        self._sides, self._challenger, self._last = sides, state.challenger, sides[0]
        self._playable = *sides, state.challenger

    @property
    def workspaces(self) -> Sequence[Workspace]:
        return [side.workspace for side in self._sides]

    @property
    def last_game(self) -> Game:
        return self._last.workspace.game

    @property
    def eras(self) -> list[int]:
        return [end for end in self._state.ends.tolist() if end]

    def take_over(self, earlier: Self, edit: Edit) -> None:
        """Begin a new era, with both halls as they were."""
        for name, side, before in zip(SIDES, self._sides, earlier._sides, strict=True):
            if name == edit.side:
                take_over(side.workspace, before.workspace, edit)
                if members := hall_of_fame.members_of(before.workspace.game):
                    hall_of_fame.seat(side.workspace.game, members)
            else:
                fill(side, bytes_of(before))
            side.workspace.log.counters.ending = 0
        self._state.ends[:], self._era_state.varies = earlier._state.ends, earlier._era_state.varies
        self._era_state.turn = -(-earlier._era_state.turn // TURNS) * TURNS

    def compile(self) -> None:
        a, b, challenger = map(fit_to_compile, self._playable)
        self._playable, self._kernel = (a, b, challenger), prepared(self._kernel, a, 0)

    def advance(self, episodes: int) -> None:
        for search in self._playable[:-1]:
            if not search.champion_state.started:
                self._kernel(search, 0)
        while self.episodes < episodes and not self.workspace.log.counters.ending:
            if not all(has_room(workspace.log) for workspace in self.workspaces):
                return
            side, is_answer = divmod(int(self._era_state.turn) % TURNS, 2)
            if not self._era_state.is_open:
                (self._open_answer if is_answer else self._open_challenge)(side)
            search = self._playable[side if is_answer else -1]
            self._play(search, episodes - self.episodes)
            if search.workspace.log.counters.ending:
                self._close(search, bool(is_answer))

    def _play(self, search: Search, episodes: int) -> None:
        """Let one search play, and count its episodes in the books of both sides."""
        counters = search.workspace.log.counters
        before = int(counters.episodes), int(counters.moves)
        cases = search.sample[: search.champion_state.cases]
        self._kernel(search._replace(sample=cases), before[0] + episodes)
        drain(self._challenger.workspace.log)  # the run does not keep its history
        if counters.episodes == before[0]:
            return
        self._last = search
        for workspace in self.workspaces:
            if (idle := workspace.log.counters) is not counters:
                idle.episodes = idle.now = idle.episodes + counters.episodes - before[0]
                idle.moves += counters.moves - before[1]
                workspace.game.seats["uncovered"] = 0

    def _open_challenge(self, side: int) -> None:
        search, game = self._challenger, self._challenger.workspace.game
        fill(search, self._fresh_challengers[1 - side])
        game.play_state.seed = (self._seed + int(self._era_state.turn) + 1) % MOST_SEED
        search.state.patience *= search.parameters.persistence**self._era_state.quiet
        best, rival = (
            hall_of_fame.champion_of(self._sides[side].workspace.game),
            self._sides[1 - side],
        )
        self._face(search, [best])
        if self._era_state.eras == 0:  # a seed or an edit is remembered, whatever becomes of it
            hall_of_fame.seat(
                rival.workspace.game, [*hall_of_fame.members_of(rival.workspace.game), best]
            )

    def _open_answer(self, side: int) -> None:
        search, entrant = self._sides[side], self._entrants[side]
        game, counters = search.workspace.game, search.workspace.log.counters
        newcomers = self._sides[1 - side].workspace.game, self._challenger.workspace.game
        best_seen = search.state.top
        fill(_workings(search), self._fresh_workings[side])
        self._face(
            search, [*hall_of_fame.members_of(game), *map(hall_of_fame.champion_of, newcomers)]
        )
        search.champion_state.ending, search.champion_state.began = 0, counters.episodes
        search.state.seeds_tried, search.sampling.offset = (
            min(search.champion_state.seeds, 1),
            counters.episodes,
        )
        clear(counters.audit)
        with interpreted():
            take_up_leader(search)
        # Where a game always ends one way, one loss outweighs beating all the rest of the hall.
        stakes = max(best_seen - search.champion_state.lowest_payoff, 0.0)
        weight = 1 if self._era_state.varies else game.play_state.opponents
        search.champion_state.loss_price = float(entrant.values["caution"]) * stakes * weight

    def _face(self, search: Search, members: Sequence[hall_of_fame.Member]) -> None:
        """Where chance has shown no hand, one game against each member tells all."""
        hall_of_fame.seat(search.workspace.game, members)
        each = self._entrants[0].world.cases or (champion.NO_LIMIT if self._era_state.varies else 1)
        count = int(search.workspace.game.play_state.opponents)
        champion.set_cases(search.champion_state, min(each * count, champion.NO_LIMIT))
        self._era_state.is_open = True

    def _close(self, search: Search, is_answer: bool) -> None:
        era_state, counters = self._era_state, search.workspace.log.counters
        if is_answer:
            era_state.gained |= search.state.gained_at > 0
        else:
            era_state.varies |= counters.audit.spread > ROUNDING * abs(counters.audit.payoff)
        counters.ending, era_state.is_open = 0, False
        era_state.turn += 1
        if era_state.turn % TURNS:
            return
        self._state.ends[min(len(self.eras), MOST_NOTED_ERAS - 1)] = self.episodes
        era_state.eras += 1
        era_state.quiet, era_state.gained = 0 if era_state.gained else era_state.quiet + 1, False
        if era_state.quiet == self._entrants[0].values["quiet_eras"]:
            self.workspace.log.counters.ending = SETTLED
        elif era_state.eras == self._entrants[0].values["eras"]:
            self.workspace.log.counters.ending = OUT_OF_ERAS
