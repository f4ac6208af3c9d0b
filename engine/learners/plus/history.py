"""Writing saga-plus's line of champions into the run's history, with a sentence for each change."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from saga.engine.common.numbers import estimate_text
from saga.engine.common.plurals import counted
from saga.engine.common.sides import SIDES
from saga.engine.export import export
from saga.engine.export.rules import bare_writer
from saga.engine.history.definitions import DEFINITIONS, as_attached
from saga.engine.history.description import SIZES, TEACHER, WHY, Attachment, Origin
from saga.engine.history.events import Operator
from saga.engine.history.log import Log, note_champion, note_rule, note_version, snapshot
from saga.engine.history.overrides import DEFAULT_MOVE, OVERRIDDEN, Override
from saga.engine.jit import interpreted
from saga.engine.learners.plus.audit import Audited, Sizes
from saga.engine.learners.plus.champion import NO_LIMIT
from saga.engine.learners.plus.changes import changes_between
from saga.engine.learners.plus.editing import identity_of
from saga.engine.learners.plus.player import NOTED, Played, Player
from saga.engine.learners.plus.proposers.teaching import Lesson
from saga.engine.learners.plus.state import Gain, Promotion, State
from saga.engine.play.tally import Tally, clear
from saga.engine.records import Records, assign, new_record
from saga.engine.rules.arrays import NOTHING, RuleHead
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.derived import with_derived
from saga.engine.rules.plan import Plan


@dataclass
class Lineage:
    """What the history has said so far."""

    plan: Plan = field(default_factory=Plan)
    origins: dict[int, Origin] = field(default_factory=dict)  # by identity
    past: dict[int, list[object]] = field(default_factory=dict)  # what each rule has said before
    founders: dict[str, int] = field(default_factory=dict)  # a written rule of each group
    definitions: Definitions | None = None
    overrides: dict[int, Override] = field(default_factory=dict)


def tally_of(played: Played | None) -> Tally:
    tally = new_record(Tally)
    if played:
        outcomes, payoffs = played.outcomes, played.payoffs
        tally.episodes, tally.wins, tally.moves = (
            len(payoffs),
            outcomes["won"].sum(),
            outcomes["moves"].sum(),
        )
        tally.uncovered, tally.payoff = outcomes["uncovered"].sum(), payoffs.sum()
        tally.spread = payoffs.var() * len(payoffs)
    return tally


def _evidence(gain: Gain | None) -> str:
    if gain is None:
        return ""
    cases = counted(gain.cases, "shared case")
    if not gain.mean:
        return f"The plan did just as well on {cases}."
    verb, size = "gained" if gain.mean > 0 else "gave up", abs(gain.mean)
    interval = (size - gain.error, size + gain.error) if gain.error < math.inf else None
    return f"The plan {verb} {estimate_text(size, interval)} an episode, on {cases}."


class Historian:
    def __init__(self, player: Player, log: Log) -> None:
        self._player, self._log, self.lineage = player, log, Lineage()
        self._attachments: list[Attachment] = []

    def take_attachments(self) -> list[Attachment]:
        taken, self._attachments = self._attachments, []
        return taken

    def _attach(self, kind: str, value: object) -> None:
        side = SIDES[self._player.game.play_state.side]
        self._attachments.append(Attachment(kind, int(self._log.counters.episodes), value, side))

    def begin(self, state: State, past: Sequence[Origin]) -> None:
        """Note the seeds' rules, which after an edit have a `past`, and the first champion."""
        self.lineage.origins = {each.identity: each for each in past}
        self._open()
        self.lineage.definitions = Definitions.of(*state.task.seeds)
        for seed in state.task.seeds:
            for head, rule in zip(
                self._seat(seed, self.lineage.definitions), seed.rules, strict=True
            ):
                self._note_version(head, rule.strength, Operator.EDIT if past else Operator.SEED)
        written = (rule for seed in state.task.seeds for rule in seed.rules)
        self.lineage.founders = {rule.group: identity_of(rule) for rule in written if rule.group}
        self._crown(state, state.champion.plan, None)

    def note(self, state: State, news: object) -> None:
        self._open()
        if isinstance(news, Promotion):
            self._promote(state, news)
        elif isinstance(news, Audited):
            assign(self._log.counters.audit, tally_of(state.champion.audit))
            self._snapshot(state)
        elif isinstance(news, Sizes):
            schema = state.task.world.schema
            keys = "text", "payoff", "error", "episodes"
            rows = [
                (export(replace(plan, world=None, options={}), schema), *figures)
                for plan, *figures in news.plans
            ]
            self._attach(SIZES, [dict(zip(keys, row, strict=True)) for row in rows])
        elif isinstance(news, Lesson):
            self._attach(TEACHER, news._asdict())

    def restore(self, lineage: Lineage) -> None:
        self.lineage = lineage
        self._seat(lineage.plan)

    def _open(self) -> None:
        counters = self._log.counters
        counters.now, counters.plan, counters.move = counters.episodes, NOTED, 0
        counters.allowance = NO_LIMIT

    def _seat(self, plan: Plan, definitions: Definitions | None = None) -> Records[RuleHead]:
        """Put a plan where the log's kernels read it, each rule with the past that it has."""
        self._player.load(plan, NOTED, definitions)
        game = self._player.game
        heads = game.rules.heads[game.plans[NOTED].first :][: len(plan.rules)]
        for head, rule in zip(heads, plan.rules, strict=True):
            identity, origin = identity_of(rule), head.origin
            # A learned rule is stored without its group, and has its founder's.
            founder = self.lineage.founders.get(rule.group or "", identity)
            new = Origin(NOTHING, identity, founder, int(self._log.counters.now), NOTHING)
            head.version, origin.identity, origin.founder, origin.born, birth = (
                self.lineage.origins.get(identity, new)
            )
            origin.episode = self._log.counters.episodes + 1
            origin.birth, origin.mate, origin.changes = max(birth, 0), NOTHING, 0
        return heads

    def _note_version(
        self, head: RuleHead, strength: float, operator: Operator, gain: float = 0.0
    ) -> None:
        game, origin = self._player.game, head.origin
        if origin.identity not in self.lineage.origins:
            origin.birth = operator.value
        slot = int(game.plans[NOTED].first) + [each.origin.identity for each in self._heads].index(
            origin.identity
        )
        note_version(self._log, game.rules, slot, operator, strength, gain)
        past = head.version, origin.identity, origin.founder, origin.born, origin.birth
        self.lineage.origins[int(origin.identity)] = Origin(*map(int, past))

    @property
    def _heads(self) -> Records[RuleHead]:
        held = self._player.game.plans[NOTED]
        return self._player.game.rules.heads[held.first :][: held.count]

    def _promote(self, state: State, promotion: Promotion) -> None:
        old, new, log, sentences = self.lineage.plan, promotion.plan, self._log, {}
        changes = list(changes_between(old, new, self.lineage.past, state.task.world.schema))
        gain = promotion.gain.mean if promotion.gain else 0.0
        for plan in (old, new):
            self._define(state, plan)
            heads = {int(head.origin.identity): head for head in self._seat(plan)}
            for change in (
                each for each in changes if (each.operator == Operator.DELETE) == (plan is old)
            ):
                head = heads[change.identity]
                head.strength = state.strengths.get(change.identity, (0.0,))[0]
                sentences[int(log.counters.versions)] = " ".join(
                    [promotion.cause, change.sentence, _evidence(promotion.gain)]
                )
                if plan is old:
                    note_rule(log, head, Operator.DELETE, gain)
                else:
                    self._note_version(head, head.strength, change.operator, gain)
        self._attach(WHY, sentences)
        self._note_overrides(state, promotion)
        self._crown(state, new, promotion.played)

    def _define(self, state: State, plan: Plan) -> None:
        """Note what a plan's stored rules will point to."""
        if (definitions := Definitions.of(plan)) != self.lineage.definitions:
            self.lineage.definitions, schema = definitions, state.task.world.schema
            self._attach(
                DEFINITIONS, as_attached(definitions, schema, plan.bits, self._log.counters)
            )

    def _note_overrides(self, state: State, promotion: Promotion) -> None:
        """Keep, for each written rule, the first race in which it was overridden."""
        assert promotion.gain
        mean, error, cases = promotion.gain
        known, episode = self.lineage.overrides, int(self._log.counters.episodes)
        named = {
            rule.identity: (
                rule.label or f"rule {place}",
                bare_writer(with_derived(state.task.world.schema, seed), seed.tags)(rule),
            )
            for seed in state.task.seeds
            for place, rule in enumerate(seed.rules, 1)
            if rule.identity in dict(promotion.overrides)
        }
        for identity, acted in promotion.overrides:
            name, text = named.get(identity, (DEFAULT_MOVE, ""))
            known.setdefault(identity, Override(name, text, episode, cases, acted, mean, error))
        for identity in known.keys() - state.overridden:  # a seed has come back
            del known[identity]
        if state.task.seeds:
            self._attach(OVERRIDDEN, list(map(asdict, known.values())))

    def _crown(self, state: State, plan: Plan, played: Played | None) -> None:
        game, self.lineage.plan = self._player.game, plan
        self._define(state, plan)
        self._seat(plan)
        self._snapshot(state)
        with interpreted():
            note_champion(
                self._log, game.rules, game.tables, game.plans[NOTED], NOTED, tally_of(played)
            )
        clear(self._log.counters.audit)

    def _snapshot(self, state: State) -> None:
        game, plan, heads = self._player.game, self.lineage.plan, self._heads
        if plan.select == "first":
            heads["strength"] = [state.strengths.get(identity_of(r), (0.0,))[0] for r in plan.rules]
        if len(plan.rules) == len(state.champion.plan.rules):
            heads["fires"] = sum(each.uses.sum(axis=0) for each in state.champion.results)
        snapshot(self._log, game.rules, game.plans[NOTED], NOTED)
