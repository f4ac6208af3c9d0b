"""Loading a run's file, and keeping up with it while it grows."""

import math
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

import numpy as np

from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.sides import SIDE, B, other_side
from saga.engine.history.definitions import DEFINITIONS, from_attached
from saga.engine.history.description import SCORE, WHY, Attachment, Edit
from saga.engine.history.log import Streams, empty_streams
from saga.engine.history.overrides import OVERRIDDEN, Override
from saga.engine.history.rows import conformed, joined
from saga.engine.play.confusion import Confusion
from saga.engine.play.tally import Score, summarise
from saga.engine.records import Array
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.definitions import Definitions, harmonised
from saga.engine.rules.loading import read_plan
from saga.engine.rules.mixes import MIXING_LEARNERS
from saga.engine.rules.plan import Plan, Rule
from saga.engine.rules.schema import Schema
from saga.engine.runs.database import B_STREAM, PENDING
from saga.engine.runs.epochs import Epoch, Epochs
from saga.engine.runs.file import RunFile
from saga.engine.runs.privacy import NAMED, DescribedTable, revealed
from saga.engine.runs.soundness import check_edit, check_history, well_typed
from saga.engine.worlds.world import DescribedWorld


def _decoder_of(world: DescribedWorld, bits: int, *plans: Plan) -> Decoder:
    return Decoder(world.schema, bits, Definitions.of(*plans))


def _attached_decoder(file: RunFile, world: DescribedWorld, bits: int, value: Any) -> Decoder:
    try:
        return Decoder(world.schema, bits, from_attached(value, world))
    except (FileError, LookupError, TypeError) as error:
        raise file.damaged(error) from None


class StoredRun:
    """One side's history as arrays. `refresh` takes in what a live run has added."""

    def __init__(self, path: str | Path | RunFile, side: str | None = None) -> None:
        self.file = path if isinstance(path, RunFile) else RunFile(Path(path))
        self.path, whole = self.file.path, self.file.setup()
        self.sides = whole.sides
        self.side = str(SIDE.read(side)) if side else self.sides[0]
        if self.side not in self.sides:
            raise UsageError(f"Only side {self.sides[0].upper()} learns in {self.path}.")
        # Nothing here refers back to it: a cycle would keep a history in memory long after its use.
        self._views = WeakValueDictionary[str, Any]({self.side: self})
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
        self.sentences: dict[int, str] = {}  # by event: the reasons that the learner gave itself
        self.edits: list[Edit] = []
        self._edited: dict[int, list[tuple[int, Rule]]] = {}  # identity -> when, and what to
        self._index()
        try:
            self.refresh()
            _ = self.score  # sums that no play could give would otherwise fail in some view
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise self.file.damaged(error) from None

    def of_side(self, side: str) -> Self:
        """Give the history of a side that learns in this run, up to date with this one."""
        view: Self | None = self._views.get(side)
        if view is None:
            view = self._views[side] = self._other_view = type(self)(self.file, side)
            view._views = self._views
        elif view.status.episodes < self.status.episodes:
            view.refresh()
        return view

    @property
    def rival(self) -> Self | None:
        """The other side's history, if it learns too."""
        return self.of_side(other_side(self.side)) if len(self.sides) > 1 else None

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
                self.sentences |= {int(row): str(text) for row, text in dict(value).items()}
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


def _starts(lengths: Array) -> Array:
    return np.cumsum(lengths, dtype=np.int64) - lengths
