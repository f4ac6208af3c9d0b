"""What a reader must know of each rule, beyond its text, to read its plan truly."""

from collections.abc import Sequence
from typing import NamedTuple

from saga.engine.analysis.smells import smell_text, smells
from saga.engine.export.tidying import may_be_refused
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.grammar.spelling import shown


class Mark(NamedTuple):
    if_possible: bool  # the world or a guard may refuse its action, and it is then passed over
    dead: str = ""  # why it can never fire, to follow its name
    idle: bool = False  # it is on, and was counted, and never fired

    @property
    def text(self) -> str:
        """A few words, for a table's cell."""
        if self.dead or self.idle:
            return "can never fire" if self.dead else "never fired"
        return "if possible" * self.if_possible


def dead_rules(plan: Plan, schema: Schema) -> dict[int, str]:
    """Say, by their places, why rules can never fire. A duplicate may still post, or vote."""

    def mention(place: int) -> str:
        label = plan.rules[place].label
        return shown(label) if label else f"rule {place + 1}"

    harmless = ("unsure", *["duplicate"] * (plan.select == "bid"))
    found = (smell for smell in smells(plan, schema) if smell.kind not in harmless)
    return {smell.rule: smell_text(smell, plan, schema, mention) for smell in found}


def rule_marks(plan: Plan, schema: Schema, fires: Sequence[int] | None = None) -> list[Mark]:
    """Mark each rule. `fires` counts how often each acted, if that is known. It plays nothing."""
    dead = dead_rules(plan, schema)
    return [
        Mark(
            may_be_refused(rule, schema, plan.guards),
            dead.get(place, ""),
            fires is not None and not (rule.off or fires[place]),
        )
        for place, rule in enumerate(plan.rules)
    ]
