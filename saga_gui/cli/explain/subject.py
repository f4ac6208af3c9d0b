"""What a question is about. A world is built only if the answer needs one."""

import re
from argparse import Namespace
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from saga.engine import Plan, Run, UsageError, replay
from saga.engine.analysis.reliving import relive
from saga.engine.analysis.survey import Survey, survey
from saga.engine.analysis.wording import rule_name
from saga.engine.analysis.writing import typed_actions
from saga.engine.api import (
    Episode,
    Forced,
    Move,
    Schema,
    World,
    default_episodes,
    facing,
    is_run_file,
    read_plans,
    stored_traces,
)
from saga.engine.common.names import spellings, suggestion
from saga.engine.common.plurals import counted
from saga.engine.common.progress import Bar

MOST_NUMBER = 2**62


class Subject:
    """A rule file's plan, or a run and its best plan."""

    def __init__(self, given: Namespace, bar: Bar) -> None:
        self.given, self._bar = given, bar
        self.words: list[str] = given.words
        self.run = Run(given.file, given.side) if is_run_file(given.file) else None
        self._as_it_was = not (given.world or given.options or given.opponent)
        for name in ("case", "after"):
            if not 0 <= (getattr(given, name) or 0) <= MOST_NUMBER:
                raise UsageError(f"--{name} must be from 0 to {MOST_NUMBER:,}.")

    def progressed(self, share: float) -> None:
        self._bar.show(share, "")

    @property
    def history(self) -> Run:
        if self.run is None:
            raise UsageError(f"{self.given.file} is a plan, and only a run has a history.")
        return self.run

    @cached_property
    def _loaded(self) -> tuple[Plan, World]:
        given = self.given
        source = self.run or given.file
        (plan,), world = read_plans([source], given.world, dict(given.options), given.trust)
        return plan, facing(world, given.opponent)

    @property
    def plan(self) -> Plan:
        return self._loaded[0]

    @property
    def world(self) -> World:
        return self._loaded[1]

    @property
    def schema(self) -> Schema:
        return self.run.schema if self.run and self._as_it_was else self.world.schema

    @cached_property
    def identities(self) -> tuple[int, ...]:
        """Those of the plan's rules, if it is a run's."""
        best = self.run and self.run.best()
        return tuple(rule.identity for rule in best.rules) if best else ()

    @cached_property
    def survey(self) -> Survey:
        given = self.given
        episodes = default_episodes(self.world) if given.episodes is None else given.episodes
        return survey(self.plan, self.world, episodes, given.seed, None, self.progressed)

    @cached_property
    def episode(self) -> Episode:
        """The episode that the flags name. A run's stored trace serves where there is one."""
        given, forced, case = self.given, self._forced(), self.given.case or 0
        if given.episode is not None:
            if given.case is not None or given.options or given.opponent:
                raise UsageError("--episode is played as it was: without --case, -w or --opponent.")
            run = self.history
            return relive(run, given.episode, given.world, forced, self.progressed, given.trust)
        if self.run and self._as_it_was and not forced and given.seed == 1:
            newest = self.run.champions["episode"].max(initial=0)
            for since, stored in stored_traces(self.run):
                if (since, stored.case) == (newest, case):
                    return stored
        return replay(self.plan, self.world, case, given.seed, forced=forced)

    def move(self) -> Move:
        moves, number = self.episode.moves, 1 if self.given.move is None else self.given.move
        if not 1 <= number <= len(moves):
            raise UsageError(f"The episode has {counted(len(moves), 'move')}, so no move {number}.")
        return moves[number - 1]

    def identities_in(self, move: Move) -> tuple[int, ...]:
        return move.identities or (() if move.seat else self.identities)

    def _forced(self) -> Forced:
        typed: dict[int, dict[str, str]] = {}
        for text in self.given.forced or ():
            if not (parts := re.fullmatch(r"([1-9]\d{0,9}):([^=]+)(?:=(.+))?", text)):
                raise UsageError(f'Write --force as in 6:fire or 2:head=90, not "{text}".')
            typed.setdefault(int(parts[1]) - 1, {})[parts[2]] = parts[3] or "TRUE"
        return {move: typed_actions(actions, self.schema) for move, actions in typed.items()}


def named(noun: str, typed: str, names: Collection[str]) -> str:
    if found := spellings(typed, names):
        return found[0]
    owners = names.values() if isinstance(names, Mapping) else ()
    aliases = {each.alias: each.name for each in owners if getattr(each, "alias", "")}
    if found := spellings(typed, aliases):
        return str(aliases[found[0]])
    raise UsageError(f'There is no {noun} "{typed}". {suggestion(typed, names)}')


def places_of(typed: str, plan: Plan, identities: Sequence[int]) -> list[int]:
    """Find a rule, with any alternatives, by its label or by its number or identity."""
    labels: dict[str, list[int]] = {}
    for place, rule in enumerate(plan.rules):
        for label in {rule.label, rule_name(plan, place)} if rule.label else ():
            labels.setdefault(label, []).append(place)
    number = re.fullmatch(r"(?:#|rule )?(\d{1,18})", typed)
    if not number or typed in labels:
        return labels[named("rule", typed, labels)]
    numbers = identities or range(len(plan.rules))
    if int(number[1]) - 1 not in numbers:
        raise UsageError(f"This plan has no rule {typed}.")
    return [numbers.index(int(number[1]) - 1)]
