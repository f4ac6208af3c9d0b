"""Reading a run, finished or live. It needs neither numba nor the world's code."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.numbers import number_text
from saga.engine.common.showing import Shown, from_notebook
from saga.engine.common.sides import SIDE, B, other_side
from saga.engine.history.definitions import DEFINITIONS, from_attached
from saga.engine.history.description import SCORE, WHY, Attachment, Edit
from saga.engine.history.events import IN_PLACE_WHY, OPERATORS, Operator, is_in_place
from saga.engine.history.log import CHAMPION_PLAN, Streams, empty_streams
from saga.engine.history.overrides import OVERRIDDEN, Override
from saga.engine.history.reasons import REASONS
from saga.engine.history.rows import columns, conformed, joined
from saga.engine.play.confusion import Confusion
from saga.engine.play.tally import Score, summarise
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING, Event
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.definitions import Definitions, harmonised
from saga.engine.rules.derived import with_derived
from saga.engine.rules.loading import read_plan
from saga.engine.rules.mixes import MIXING_LEARNERS, as_mix
from saga.engine.rules.plan import SHARED_SETTINGS, Plan, Rule
from saga.engine.rules.schema import Schema
from saga.engine.runs.epochs import Epoch, Epochs
from saga.engine.runs.file import B_STREAM, PENDING, RunFile
from saga.engine.runs.privacy import NAMED, DescribedTable, revealed
from saga.engine.runs.sizes import Sized, best_by_size
from saga.engine.runs.soundness import check_edit, check_history, well_typed
from saga.engine.worlds.world import DescribedWorld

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


def _decoder_of(world: DescribedWorld, bits: int, *plans: Plan) -> Decoder:
    return Decoder(world.schema, bits, Definitions.of(*plans))


def _attached_decoder(file: RunFile, world: DescribedWorld, bits: int, value: Any) -> Decoder:
    try:
        return Decoder(world.schema, bits, from_attached(value, world))
    except (FileError, LookupError, TypeError) as error:
        raise file.damaged(error) from None


class Run(Shown):
    """A run's history. `refresh` takes in what a live run has added.

    A *version* of a rule is the row of `events` that made it. An *identity* is shared by all
    versions of one rule, in whichever plans they are.

    Where both sides learn, each has a history of its own, and this is one `side` of the run.
    """

    def __init__(self, path: str | Path | RunFile, side: str | None = None) -> None:
        self.file = path if isinstance(path, RunFile) else RunFile(Path(path))
        self.path, whole = self.file.path, self.file.setup()
        self.sides = whole.sides
        self.side = str(SIDE.read(side)) if side else self.sides[0]
        if self.side not in self.sides:
            raise UsageError(f"Only side {self.sides[0].upper()} learns in {self.path}.")
        # Nothing here refers back to it: a cycle would keep a history in memory long after its use.
        self._views = WeakValueDictionary({self.side: self})
        self._prefix = B_STREAM if whole.b and self.side == B else ""
        try:
            self.setup = whole.of_side(self.side)
            self.schema = Schema.from_json(self.setup.schema)
            described = DescribedWorld if self.setup.held_out is None else DescribedTable
            self.described_world = described(self.setup.world, self.setup.options, self.schema)
            seeds = [read_plan(text, self.described_world)[0] for text in self.setup.seeds]
            self.seeds = harmonised(seeds)
            fixed = self.setup.opponent
            self._fixed = read_plan(fixed, self.described_world)[0] if fixed else None
        except (FileError, UsageError, AttributeError, LookupError, TypeError) as error:
            raise self.file.damaged(error) from None
        self.seed_rules = [rule for seed in self.seeds for rule in seed.rules]  # by identity
        self.tags = {name: tag for seed in self.seeds for name, tag in seed.tags.items()}
        self.blank = self.seeds[0] if self.seeds else Plan()  # has the run's SHARED_SETTINGS
        self._decoder_of = partial(_decoder_of, self.described_world, self.blank.bits)
        self._learned_epochs = [Epoch(0, partial(self._decoder_of, *self.seeds), 0)]
        self.decoder = self._learned_epochs[0].decoder  # later ones are in `epochs`
        self._edited_epochs: list[Epoch] = []
        self.streams = empty_streams()
        self._pending = self.streams.progress
        self._last_chunk = 0
        self._rules: dict[int, Rule] = {}
        self._attachments: list[Attachment] = []
        self._sentences: dict[int, str] = {}  # by event
        self.edits: list[Edit] = []
        self._edited: dict[int, list[tuple[int, Rule]]] = {}  # identity -> when, and what to
        self._index()
        try:
            self.refresh()
            _ = self.score  # sums that no play could give would otherwise fail in some view
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise self.file.damaged(error) from None

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r}{f', {self.side!r}' * (len(self.sides) > 1)})"

    def frame(self, view: str = "progress", **narrowing: Any) -> Any:
        """Give a view of `saga inspect`, narrowed as by its flags, as a pandas data frame."""
        return from_notebook("handing_over:run_frame")(self, view, **narrowing)

    def plot(self) -> Any:
        """Give the curves of payoff and strength, which show in Jupyter and can be saved."""
        return from_notebook("plots:plot")(self)

    def of_side(self, side: str) -> "Run":
        """Give the history of a side that learns in this run, up to date with this one."""
        if (view := self._views.get(side)) is None:
            view = self._views[side] = self._other_view = Run(self.file, side)
            view._views = self._views
        elif view.status.episodes < self.status.episodes:
            view.refresh()
        return view

    @property
    def rival(self) -> "Run | None":
        """The other side's history, if it learns too."""
        return self.of_side(other_side(self.side)) if len(self.sides) > 1 else None

    def opponent(self, episode: int | None = None) -> Plan | None:
        """Give the fixed opponent, or else the other side's best plan by an episode or by now."""
        if (rival := self.rival) is None:
            return self._fixed
        best = rival.best() if episode is None else rival.plan_at(CHAMPION_PLAN, episode)
        return best.plan if best else None

    def refresh(self) -> bool:
        """Read what is new in the file, and say whether the history grew."""
        if self.file.is_replaced:
            raise FileError(f"{self.path}: another run has replaced this one. Open it again.")
        status, chunks, attached = self.file.read(self._last_chunk, len(self._attachments))
        self.status = status.of_side(self.side)
        self._attachments += attached
        if named := [entry for each in attached if each.kind == NAMED for entry in each.value]:
            self._reveal(named)
        for kind, _, value, side in attached:
            if (kind, side) == (WHY, self.side):
                self._sentences |= {int(row): str(text) for row, text in dict(value).items()}
            elif (kind, side) == (DEFINITIONS, self.side):
                read = partial(
                    _attached_decoder, self.file, self.described_world, self.blank.bits, value
                )
                self._learned_epochs.append(
                    Epoch(int(value["episode"]), read, int(value["version"]))
                )
                vars(self).pop("epochs", None)
        edits = [edit for edit in self.file.edits() if edit.side == self.side]
        if edits != self.edits:
            self._take_in(edits)
        if not chunks:
            return False

        def new_rows(stream: str, like: Array) -> list[Array]:
            own = (chunk for chunk in chunks if chunk.stream == self._prefix + stream)
            return [conformed(chunk.rows, like.dtype) for chunk in own]

        grown = {}
        for name, rows in self.streams._asdict().items():
            grown[name] = joined([rows, *new]) if (new := new_rows(name, rows)) else rows
        if self.file.on_disk and not self._last_chunk:
            check_history(Streams(**grown), self.schema, self._epochs_in(grown["events"]))
        self.streams, self._last_chunk = Streams(**grown), chunks[-1].number
        self._pending = joined(new_rows(PENDING, self._pending)[-1:])
        self._index()
        return True

    def _reveal(self, named: list[tuple[int, int, str]]) -> None:
        """Take in categories of a table that rules have come to name."""
        self.schema = self.described_world.schema = revealed(self.schema, named)
        for epoch in (*self._learned_epochs, *self._edited_epochs):
            vars(epoch).pop("decoder", None)
        self.decoder = self._learned_epochs[0].decoder

    def attached(self, kind: str) -> list[Attachment]:
        """Give this side's attachments of a kind, oldest first."""
        return [each for each in self._attachments if (each.kind, each.side) == (kind, self.side)]

    def latest(self, kind: str, episode: float = math.inf) -> Any:
        """Give the value last attached under a kind, by an episode or by now, or else None."""
        values = (each.value for each in self.attached(kind)[::-1] if each.episode <= episode)
        return next(values, None)

    def _take_in(self, edits: list[Edit]) -> None:
        self.edits, self._edited, self._edited_epochs = edits, {}, []
        vars(self).pop("epochs", None)
        for edit in edits:
            check_edit(edit)
            plan = read_plan(edit.text, self.described_world, f"{self.path} (an edit)")[0]
            self.tags |= plan.tags
            self._edited_epochs.append(Epoch(edit.episode, partial(self._decoder_of, plan)))
            for origin, rule in zip(edit.origins, plan.rules, strict=True):
                self._edited.setdefault(origin.identity, []).append((edit.episode, rule))

    def _epochs_in(self, events: Array) -> Epochs:
        return Epochs([*self._learned_epochs, *self._edited_epochs], events)

    @cached_property
    def epochs(self) -> Epochs:
        """What knows the lets, params and guards of each version and plan."""
        return self._epochs_in(self.events)

    def written(self, identity: int, episode: float = math.inf) -> Rule | None:
        """Give a rule as a person last wrote it before an episode, in a seed or in an edit."""
        for edited_at, rule in reversed(self._edited.get(identity, ())):
            if edited_at < episode:
                return rule
        return self.seed_rules[identity] if 0 <= identity < len(self.seed_rules) else None

    def labels(self) -> dict[int, str]:
        """Give the label of each identity that has one."""
        rules = {n: self.written(n) for n in (*range(len(self.seed_rules)), *self._edited)}
        return {identity: rule.label for identity, rule in rules.items() if rule and rule.label}

    def _index(self) -> None:
        streams = self.streams
        self.events, self.champions = streams.events, streams.champions
        self.snapshots, self.strengths = streams.snapshots, streams.strengths
        progress = joined([streams.progress, self._pending])
        self.progress = progress[np.argsort(progress["episode"], kind="stable")]
        self.first_condition = _starts(self.events["conditions"])
        self.first_action = _starts(self.events["actions"])
        self.first_strength = _starts(self.snapshots["count"])
        self._in_plans: dict[int | None, tuple[Array, Array]] = {}
        for stale in "snapshot_of", "identity_of", "epochs":
            vars(self).pop(stale, None)

    @cached_property
    def snapshot_of(self) -> Array:
        """For each row of `strengths`, the snapshot that it belongs to."""
        # `np.repeat` would hold Python's lock throughout, and so stall the window.
        ends, rows = self.snapshots["count"].cumsum(), len(self.strengths)
        return np.bincount(ends, minlength=rows + 1)[:rows].cumsum()

    @cached_property
    def identity_of(self) -> Array:
        """For each row of `strengths`, its rule's identity."""
        identities: Array = self.events["identity"][self.strengths["version"]]
        return identities

    @property
    def plans(self) -> int:
        """How many plans learn side by side."""
        return int(self.snapshots["plan"].max(initial=-1)) + 1

    @property
    def plays_a_mix(self) -> bool:
        return self.setup.learner in MIXING_LEARNERS

    @property
    def online_payoff(self) -> float | None:
        """The mean payoff of the episodes of learning."""
        played = int(self.progress["episodes"].sum())
        # An exact sum does not depend on how the rows lie in memory.
        return math.fsum(self.progress["payoff"].tolist()) / played if played else None

    @property
    def held_out(self) -> Confusion | None:
        """The answers to a table's held-out rows, from when learning last stopped."""
        return Confusion(**self.status.held_out) if self.status.held_out else None

    @property
    def score(self) -> Score | None:
        """How the best plan did on episodes that had no part in choosing it, if it played any.

        For a table, that is its score on the held-out rows before it was refitted to them.
        """
        if self.setup.held_out is not None:
            return self.held_out.score if self.held_out else None
        if self.status.audit.get("episodes"):
            return summarise(self.status.audit, self.setup.has_wins, self.setup.cases)
        try:
            kept = dict(self.latest(SCORE) or {})
            if kept.pop("after", None) != [self.status.episodes, len(self.edits)]:
                return None
            kept |= {key: tuple(ends) for key, ends in kept.items() if isinstance(ends, list)}
            return well_typed(Score(**kept))
        except (TypeError, ValueError) as error:
            raise self.file.damaged(error) from None

    @property
    def overridden(self) -> list[Override]:
        """The written rules that the best plan overrides. An edit is a new seed, and has none."""
        since = max((edit.episode for edit in self.edits), default=-1)
        lists = [each.value for each in self.attached(OVERRIDDEN) if each.episode > since]
        try:
            return [well_typed(Override(**each)) for each in (lists[-1] if lists else ())]
        except (TypeError, ValueError):
            raise FileError(f"{self.path}: its list of overridden rules is damaged.") from None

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
        own = REASONS.get(self.setup.learner, {})
        short = {"move": "{0}", "strength": "{1}", "yardstick": "{2}"}
        wordings = [own.get(each, each.why).format_map(short).format for each in OPERATORS]
        fields, spelled = ["operator", "changes", *short], cache(number_text)
        events, changed = self.events[rows], IN_PLACE_WHY.format_map(short).format
        described = zip(rows.tolist(), is_in_place(events), columns(events, *fields), strict=True)
        for row, in_place, (operator, changes, move, strength, yardstick) in described:
            wording = changed if in_place else wordings[operator]
            why = self._sentences.get(row) or wording(move, spelled(strength), spelled(yardstick))
            if changes > 1:
                why += f" Of the {changes:,} changes here, only this last one was kept on file."
            yield why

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


def _starts(lengths: Array) -> Array:
    return np.cumsum(lengths, dtype=np.int64) - lengths
