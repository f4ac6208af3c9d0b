"""Induction as a learner at work, and where it is the method to use."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from saga.engine.common.settings import Value
from saga.engine.export.rules import plan_text, rule_text
from saga.engine.history.description import Attachment
from saga.engine.history.overrides import Override, attachment_of
from saga.engine.jit import interpreted
from saga.engine.learners.learner import Learning
from saga.engine.learners.plus.champion import BASE
from saga.engine.learners.plus.induction.cutting import cut_numbers
from saga.engine.learners.plus.induction.cycle import induce_until
from saga.engine.learners.plus.induction.fitting.clauses import test_at
from saga.engine.learners.plus.induction.fitting.state import Learned
from saga.engine.learners.plus.induction.publishing import write_rule
from saga.engine.learners.plus.induction.state import (
    CUTTING,
    MOST_WRITTEN_RULES,
    Induction,
    Sums,
    answers_of,
    new_induction,
    with_lets,
)
from saga.engine.operators.workspace import start_orphan
from saga.engine.play.tally import Z_95
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.definitions import Definitions, harmonised
from saga.engine.rules.plan import DEFAULT_STRENGTH, Plan, Rule
from saga.engine.worlds.world import World

SIZES = "sizes"


def can_induce(world: World, seeds: Sequence[Plan]) -> bool:
    """Induction adds plain rules for every answer, among a seed's, and changes nothing else."""
    return bool(answers_of(world)) and not any(
        each.evolve
        or each.votes
        or each.guards
        or any(param.range for param in each.params.values())
        or len(each.rules) > MOST_WRITTEN_RULES
        for each in seeds
    )


def _error(sums: Sums) -> float:
    """Give half of the 95% interval of the mean, which is 0 if those were all the cases."""
    square = sums.squares / sums.cases  # one more case could differ, even if all these are alike
    variance = max(square - (sums.payoff / sums.cases) ** 2, square / sums.cases)
    return Z_95 * math.sqrt(variance / max(sums.cases - 1, 1)) if sums.is_fresh else 0.0


class Inducing(Learning):
    """Induction's kernel, with the steps that are plain Python."""

    def __init__(
        self, world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int
    ) -> None:
        super().__init__(induce_until, new_induction(world, seeds, values, seed))
        self._schema, self._seeds = world.schema, harmonised(seeds)
        self._base = replace(self._seeds[0] if seeds else Plan(), select="first", world=None)
        self._decoder = Decoder(world.schema, self._base.bits, Definitions.of(*self._seeds))
        self._written = {rule.says: rule for seed in self._seeds for rule in seed.rules}
        self._attachments: list[Attachment] = []

    def advance(self, episodes: int) -> None:
        induction: Induction = self._state
        state, held = induction.state, induction.outcomes.held
        while True:
            super().advance(episodes)
            if state.phase >= CUTTING and not held.is_cut:
                schema = with_lets(self._schema, self._seeds)
                cut_numbers(schema, induction.features, induction.fit.experience)
                held.is_cut = True
            elif state.are_sizes_due:
                self._attachments.append(Attachment(SIZES, self.episodes, list(self._sizes())))
                state.are_sizes_due = False
            elif state.are_overrides_due:
                self._attachments.append(attachment_of(self._overrides(), self.episodes))
                state.are_overrides_due = False
            else:
                return

    def take_attachments(self) -> list[Attachment]:
        taken, self._attachments = self._attachments, []
        return taken

    def _seed_rule(self, place: int) -> Rule:
        game = self.workspace.game
        bare = self._decoder.rule_at(game.rules, game.plans[BASE].first + place)
        return self._written.get(bare.says, bare)

    def _rule(self, learned: Learned) -> Rule:
        if learned.written:
            return self._seed_rule(test_at(learned.clause, 0).feature)
        with interpreted():
            draft = start_orphan(self.workspace, DEFAULT_STRENGTH)
            write_rule(self._state, learned, draft)
        return self._decoder.rule_at(self.workspace.game.rules, draft)

    def _sizes(self) -> Iterator[dict[str, object]]:
        induction: Induction = self._state
        for number, sums in enumerate(induction.sizes[: induction.state.sizes]):
            listed = induction.shorter[number][: sums.count]
            rules = (self._rule(each) for each in listed if each.answer < len(induction.answers))
            yield {
                "text": plan_text(replace(self._base, rules=tuple(rules)), self._schema),
                "payoff": float(sums.payoff / sums.cases),
                "episodes": int(sums.cases),
                "error": _error(sums) if sums.is_fresh else None,
            }

    def _overrides(self) -> Iterator[Override]:
        for place, sums in enumerate(self._state.overrides):
            if sums.count:
                rule, counts = self._seed_rule(place), (int(sums.cases), int(sums.count))
                text = rule_text(replace(rule, label=None), self._decoder.schema, self._base.tags)
                gain = float(sums.payoff / sums.cases), _error(sums)
                yield Override(
                    rule.label or f"rule {place + 1}", text, self.episodes, *counts, *gain
                )
