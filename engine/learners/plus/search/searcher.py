"""Running the search for a proposer: starting it from a plan, and counting its episodes."""

from collections.abc import Callable
from dataclasses import replace

from saga.engine.dice import MOST_SEED
from saga.engine.history.log import Log, drain
from saga.engine.jit import interpreted, prepared
from saga.engine.learners.learner import fill, fit_to_compile, memory_of
from saga.engine.learners.plus.champion import BASE, CHAMPION, UNRECORDED
from saga.engine.learners.plus.editing import identity_of, tidied
from saga.engine.learners.plus.proposers.aimed import Found, Searching, Start
from saga.engine.learners.plus.search.cycle import search_until
from saga.engine.learners.plus.search.state import DISTIL, DISTILLED, Search, new_search
from saga.engine.learners.plus.search.tabular.distilling import distil
from saga.engine.learners.plus.task import Task
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import Game
from saga.engine.records import Array
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.plan import Plan, Rule

_SHARED = "episodes", "moves", "wins", "next_progress"
_WATCHING = "watched", "watching", "fired"  # breakpoints


class Searcher:
    def __init__(self, task: Task, seed: int) -> None:
        self._task, self._seed = task, seed
        self.start: Start | None = None
        self.began = 0, 0  # the run's moves and episodes when this turn began
        self._search: Search | None = None
        self._compiled: tuple[Callable[[Search, int], None], Search] | None = None

    @property
    def game(self) -> Game | None:
        return self._search.workspace.game if self._search else None

    def _build(self, start: Start) -> Search:
        task, seed = self._task, (self._seed + start.number) % MOST_SEED
        is_blank = not (task.seeds or start.plan.rules)
        seeds = [] if is_blank else [replace(start.plan, evolve=task.evolve)]
        self.start, self._compiled = start, None
        self._search = new_search(task.world, seeds, task.parameters.values, seed)
        self._search.champion_state.audit_size, self._search.champion_state.is_unaudited = 0, True
        return self._search

    def compile(self) -> None:
        example = fit_to_compile(
            self._search or new_search(self._task.world, [], self._task.parameters.values, 0)
        )
        prepared(search_until, example, 0)

    def begin(self, request: Searching, log: Log, compiled: bool) -> None:
        self.began = int(log.counters.moves), int(log.counters.episodes)
        if start := request.start:
            search = self._build(start)
            self._call(0, compiled)  # it lays out its plans
            game, state = search.workspace.game, search.champion_state
            # Its seed's rules are numbered from 0. Give them the run's numbers, so that it knows
            # which were written, and a breakpoint finds them.
            numbers = [*map(identity_of, start.plan.rules)]
            for plan in game.plans:
                origins = game.rules.heads[plan.first :][: plan.count * (plan.room > 0)]["origin"]
                origins["identity"] = origins["founder"] = [
                    numbers[each] for each in origins["identity"]
                ]
            state.seed_rules, state.identities = start.written, UNRECORDED
            if not self._task.seeds:  # so rivals still grow from nothing
                state.seeds = search.state.seeds_tried = game.plans[BASE].count = 0
            drain(search.workspace.log)

    def _call(self, episodes: int, compiled: bool) -> None:
        assert self._search
        if compiled and not self._compiled:
            fitted = fit_to_compile(self._search)
            self._compiled = prepared(search_until, fitted, 0), fitted
        kernel, search = (
            self._compiled if compiled and self._compiled else (search_until, self._search)
        )
        kernel(search, episodes)
        while search.state.job == DISTIL:
            with interpreted():
                distil(self._search)
            search.state.job = DISTILLED
            kernel(search, episodes)

    def advance(
        self, request: Searching, run: Workspace, episodes: int, form: float, compiled: bool
    ) -> Found | None:
        """Search on, into the run's log. Give the result, if the turn is over."""
        assert self._search
        log, watched = run.log, self._search.workspace.game.play_state
        own, last = self._search.workspace.log, self.began[0] + request.moves
        for name in _SHARED:
            own.counters[name] = log.counters[name]
        own.counters.whole_until, own.counters.counts[:] = log.counters.whole_until, 0
        own.pending[:], own.cap.moves[0] = log.pending, min(last, log.cap.moves[0])
        for name in _WATCHING:
            watched[name] = run.game.play_state[name]
        self._call(episodes, compiled)
        run.game.play_state.fired = watched.fired
        run.game.seats["uncovered"] = self._search.workspace.game.seats["uncovered"]
        for name in _WATCHING:
            watched[name] = 0
        rows = drain(own)["progress"]
        log.pending[:] = own.pending
        rows["form"] = form
        log.pending["form"][log.pending["episode"] > self.began[1]] = form
        log.streams.progress[log.used.progress :][: len(rows)] = rows
        log.used.progress += len(rows)
        for name in _SHARED:
            log.counters[name] = own.counters[name]
        if not own.counters.ending and log.counters.moves < last:
            return None
        moves, played = log.counters.moves - self.began[0], log.counters.episodes - self.began[1]
        return Found(self._leader(), int(moves), int(played), int(own.counters.ending))

    def _leader(self) -> Plan:
        assert self._search
        assert self.start
        game, base = self._search.workspace.game, self.start.plan
        held, known = game.plans[CHAMPION], {rule.identity: rule for rule in base.rules}
        decoder = Decoder(self._task.world.schema, base.bits, Definitions.of(base))
        rules = []
        for slot in range(held.first, held.first + held.count):
            read = decoder.rule_at(game.rules, slot)
            origin = game.rules.heads[slot].origin
            old = known.get(
                int(origin.identity), Rule(group=known.get(int(origin.founder), Rule()).group)
            )
            is_same = old.identity is not None and old.says == read.says
            changed = replace(
                old, conditions=read.conditions, actions=read.actions, message=read.message
            )
            rules.append(old if is_same else changed)
        plan = replace(base, rules=tuple(rules), select="first" if held.ordered else "bid")
        return tidied(plan, self._task.written_lets, self._task.world.schema)

    def memory(self) -> list[Array]:
        return list(memory_of(self._search)) if self._search else []

    def restore(self, start: Start | None, began: tuple[int, int], saved: bytes) -> None:
        self.began, self.start, self._search = began, None, None
        if start:
            fill(self._build(start), saved)
