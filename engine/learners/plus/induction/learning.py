"""Induction as a learner at work, and where it is the method to use."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from saga.engine.common.settings import Value
from saga.engine.export.rules import plan_text
from saga.engine.history.description import Attachment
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


class Inducing(Learning):
    """Induction's kernel, with the two steps that are plain Python."""

    def __init__(
        self, world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int
    ) -> None:
        super().__init__(induce_until, new_induction(world, seeds, values, seed))
        self._schema, self._seeds = world.schema, harmonised(seeds)
        self._attachments: list[Attachment] = []

    def advance(self, episodes: int) -> None:
        induction: Induction = self._state
        held = induction.outcomes.held
        while True:
            super().advance(episodes)
            if induction.state.phase >= CUTTING and not held.is_cut:
                schema = with_lets(self._schema, self._seeds)
                cut_numbers(schema, induction.features, induction.fit.experience)
                held.is_cut = True
            elif induction.state.are_sizes_due:
                self._attachments.append(
                    Attachment(SIZES, self.episodes, list(self._sizes(induction)))
                )
                induction.state.are_sizes_due = False
            else:
                return

    def take_attachments(self) -> list[Attachment]:
        taken, self._attachments = self._attachments, []
        return taken

    def _sizes(self, induction: Induction) -> Iterator[dict[str, object]]:
        game, draft = induction.workspace.game, induction.workspace.operator_state.draft
        written = {rule.says: rule for seed in self._seeds for rule in seed.rules}
        base = replace(self._seeds[0] if self._seeds else Plan(), select="first", world=None)
        decoder = Decoder(self._schema, base.bits, Definitions.of(*self._seeds))

        def as_rule(learned: Learned) -> Rule:
            if learned.written:
                slot = game.plans[BASE].first + test_at(learned.clause, 0).feature
                bare = decoder.rule_at(game.rules, slot)
                return written.get(bare.says, bare)
            with interpreted():
                write_rule(induction, learned, start_orphan(induction.workspace, DEFAULT_STRENGTH))
            return decoder.rule_at(game.rules, draft)

        for number, size in enumerate(induction.sizes[: induction.state.sizes]):
            rules = induction.shorter[number][: size.rules]
            acting = [rule for rule in rules if rule.answer < len(induction.answers)]
            mean = size.payoff / size.cases
            variance = max(size.squares / size.cases - mean**2, 0.0) / max(size.cases - 1, 1)
            yield {
                "text": plan_text(replace(base, rules=tuple(map(as_rule, acting))), self._schema),
                "payoff": float(mean),
                "episodes": int(size.cases),
                "error": Z_95 * math.sqrt(variance) if size.is_fresh else None,
            }
