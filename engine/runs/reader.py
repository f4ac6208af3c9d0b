"""The rules and plans of a run, finished or live. It needs neither numba nor the world's code."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from saga.engine.common.errors import FileError
from saga.engine.common.showing import Shown, from_notebook
from saga.engine.history.events import OPERATORS, Operator
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING, Event
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.derived import with_derived
from saga.engine.rules.mixes import as_mix
from saga.engine.rules.plan import SHARED_SETTINGS, Plan, Rule
from saga.engine.rules.schema import Schema
from saga.engine.runs.reasons import reasons_for
from saga.engine.runs.sizes import Sized, best_by_size
from saga.engine.runs.stored import StoredRun

_IS_CHECK = np.array([operator.effect == "check" for operator in OPERATORS])


@dataclass(frozen=True)
class RuleState:
    """A rule of a plan at some episode. `rule` carries its strength then."""

    rule: Rule
    identity: int
    version: int  # a row of `Run.events`
    fires: int


@dataclass(frozen=True)
class PlanState:
    """A plan as it was after `episode` episodes."""

    episode: int
    plan: Plan
    rules: tuple[RuleState, ...]


class Run(StoredRun, Shown):
    """A run's history. `refresh` takes in what a live run has added.

    A *version* of a rule is the row of `events` that made it. An *identity* is shared by all
    versions of one rule, in whichever plans they are.

    Where both sides learn, each has a history of its own, and this is one `side` of the run.
    """

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r}{f', {self.side!r}' * (len(self.sides) > 1)})"

    def frame(self, view: str = "progress", **narrowing: Any) -> Any:
        """Give a view of `saga inspect`, narrowed as by its flags, as a pandas data frame."""
        return from_notebook("handing_over:run_frame")(self, view, **narrowing)

    def plot(self) -> Any:
        """Give the curves of payoff and strength, which show in Jupyter and can be saved."""
        return from_notebook("plots:plot")(self)

    def opponent(self, episode: int | None = None) -> Plan | None:
        """Give the fixed opponent, or else the other side's best plan by an episode or by now."""
        if (rival := self.rival) is None:
            return self._fixed
        best = rival.best() if episode is None else rival.plan_at(CHAMPION_PLAN, episode)
        return best.plan if best else None

    def name(self, identity: int) -> str:
        """Call a rule by its label, or else by its number."""
        written = self.written(identity)
        return (written and written.label) or f"#{identity + 1}"

    def rule(self, version: int) -> Rule:
        """Give a version's text. Its strength is the one that it had when it was made."""
        if version not in self._rules:
            event, streams = self.events[version], self.streams
            conditions = slice(self.first_condition[version], None)
            actions = streams.actions[self.first_action[version] :]
            bare = self.epochs.of_version(version).rule(
                event, streams.conditions[conditions], actions, streams.members[conditions]
            )
            self._rules[version] = self.annotated(bare, event)
        return self._rules[version]

    def annotated(self, bare: Rule, origin: Event) -> Rule:
        """Give a decoded rule its written label and group, or all as written if it is that."""
        strength, operator = float(f"{origin['strength']:.6g}"), int(origin["operator"])
        episode = int(origin["episode"]) + (operator == Operator.EDIT)
        written = self.written(int(origin["identity"]), episode)
        if written and (operator in (Operator.SEED, Operator.EDIT) or written.says == bare.says):
            return written
        model = written or self.written(int(origin["founder"]), episode) or bare
        label = written.label if written else None
        return Rule(bare.conditions, bare.actions, bare.message, label, strength, group=model.group)

    def before_and_after(self, event: int) -> tuple[Rule | None, Rule | None]:
        """Give the rule that an event worked on, and the rule that it left."""
        before, after = map(int, self.versions_round(np.array(event)))
        return (
            None if before == NOTHING else self.rule(before),
            None if after == NOTHING else self.rule(after),
        )

    def versions_round(self, events: Array) -> tuple[Array, Array]:
        """Give the version on which each event worked, and the one that it left, or NOTHING."""
        is_check, before = _IS_CHECK[self.events["operator"][events]], self.events["before"][events]
        made = np.where(self.events["conditions"][events] > 0, events, NOTHING)
        return np.where(is_check, NOTHING, before), np.where(is_check, before, made)

    def why(self, event: int) -> str:
        """Say in a sentence or two why an event happened."""
        return next(self.reasons(np.array([event])))

    def reasons(self, rows: Array) -> Iterator[str]:
        """Say why each of some events happened, which are given as rows of `events`."""
        return reasons_for(self, rows)

    def strength_history(self, identity: int, plan: int | None = None) -> tuple[Array, Array]:
        """Give episodes, and a rule's strength after each: in one plan, or in whichever played.

        Where several copies were noted at once, the strongest counts.
        """
        rows, identities = self._in_plan(plan)
        rows = rows[identities == identity]
        noted = self.snapshots["episode"][self.snapshot_of[rows]]
        episodes, firsts = np.unique(noted, return_index=True)
        strengths = self.strengths["strength"][rows]
        return episodes, np.maximum.reduceat(strengths, firsts) if len(firsts) else strengths

    def _in_plan(self, plan: int | None) -> tuple[Array, Array]:
        """Give a plan's rows of `strengths`, and their identities. A table asks for each rule."""
        if plan not in self._in_plans:
            plans = self.snapshots["plan"]
            wanted = plans != CHAMPION_PLAN if plan is None else plans == plan
            rows = np.flatnonzero(np.repeat(wanted, self.snapshots["count"]))
            self._in_plans[plan] = rows, self.identity_of[rows]
        return self._in_plans[plan]

    def plan_at(self, plan: int, episode: int) -> PlanState | None:
        """Give a plan as last noted at or before an episode. CHAMPION_PLAN is the best so far."""
        plan = 0 if plan == CHAMPION_PLAN and self.plays_a_mix else plan
        noted = self._noted(plan, episode)
        if not len(noted):
            return None
        snapshot, rows = self.snapshots[noted[-1]], self._rows_of(noted[-1])
        if plan == CHAMPION_PLAN and snapshot.ordered and self.plans == 1:
            # A lone plan that is still the champion has gone on earning strength since.
            latest = self._rows_of(self._noted(0, episode)[-1])
            rows = latest if np.array_equal(latest["version"], rows["version"]) else rows
        rules = tuple(
            RuleState(
                replace(self.rule(version), strength=strength),
                int(self.events["identity"][version]),
                version,
                fires,
            )
            for strength, version, fires in rows.tolist()
        )
        decoder = self.epochs.of_plan(int(snapshot.episode), int(rows["version"].max(initial=0)))
        whole = self.as_plan(
            [state.rule for state in rules], bool(snapshot.ordered), snapshot.messages, decoder
        )
        if snapshot.ordered and (plan == CHAMPION_PLAN or self.plans == 1):
            whole = self.with_written_strengths(whole, rules, int(snapshot.episode))
        if plan == CHAMPION_PLAN and not snapshot.ordered:
            whole = self._with_seen(whole, self._seen(len(noted) - 1, decoder.schema))
        return PlanState(int(snapshot.episode), whole, rules)

    def _noted(self, plan: int, episode: int) -> Array:
        return np.flatnonzero(
            (self.snapshots["plan"] == plan) & (self.snapshots["episode"] <= episode)
        )

    def _rows_of(self, snapshot: int) -> Array:
        return self.strengths[self.first_strength[snapshot] :][: self.snapshots["count"][snapshot]]

    def best(self) -> PlanState | None:
        """Give the plan that did best in a trial or, before the first, the one in top form."""
        last = self.status.episodes
        if len(self.champions):
            return self.plan_at(CHAMPION_PLAN, last)
        forms = dict(self.progress[["plan", "form"]].tolist())
        return self.plan_at(max(forms, key=forms.__getitem__, default=0), last)

    def best_plan(self) -> Plan:
        """Give the best plan, ready to export or to use as a seed."""
        if best := self.best():
            return best.plan
        if self.seeds:
            return self.seeds[0]
        raise FileError(f"{self.path}: this run has no plan yet. `saga resume` starts it.")

    def best_by_size(self) -> list[Sized]:
        """Give the best plan of each number of rules, from the shortest to the best."""
        return best_by_size(self)

    def as_plan(
        self, rules: Sequence[Rule], ordered: bool, messages: int, decoder: Decoder | None = None
    ) -> Plan:
        """Put rules of this run into a plan that names its world and its seeds' tags.

        It has the lets, params and guards of an epoch's `decoder`, or else the seeds'.
        """
        base = self.seeds[0] if len(self.seeds) == 1 else Plan()
        shared: dict[str, Any] = {name: self.blank.settings[name] for name in SHARED_SETTINGS}
        plan = replace(
            as_mix(base) if self.plays_a_mix else base,
            rules=tuple(rules),
            world=self.setup.world,
            options=self.setup.options,
            select="first" if ordered else "bid",
            messages=int(messages),
            tags=self.tags,
            schema=self.schema,
            evolve="",  # that was an order for this run alone
            **shared,
        )
        return self._with_seen((decoder or self.decoder).definitions.given_to(plan), plan.seen)

    def _with_seen(self, plan: Plan, seen: Mapping[str, tuple[float, float]]) -> Plan:
        """Leave out the ranges of formulas that the plan no longer has."""
        known = with_derived(self.schema, plan).sensor if seen else {}
        return replace(plan, seen={name: ends for name, ends in seen.items() if name in known})

    def with_written_strengths(self, plan: Plan, states: Sequence[RuleState], episode: int) -> Plan:
        """Strengths play no part in an ordered plan, and a measured one may be 0 or less."""
        rules = (
            replace(
                each.rule, strength=(self.written(each.identity, episode + 1) or Rule()).strength
            )
            for each in states
        )
        return replace(plan, rules=tuple(rules))

    def _seen(self, champion: int, schema: Schema) -> dict[str, tuple[float, float]]:
        names = [sensor.name for sensor in schema.sensors if sensor.unbounded]
        own = sum(sensor.unbounded for sensor in self.schema.sensors)  # older files count no more
        first = int(np.maximum(self.champions["spans"][:champion], own).sum())
        spans = self.streams.spans[first:][: len(names)].tolist()
        return {name: span for name, span in zip(names, spans, strict=True) if span[0] <= span[1]}
