"""A rule from the fields of a form."""

import re
from collections.abc import Mapping
from dataclasses import replace

from saga.engine import Plan, Rule, UsageError
from saga.engine.analysis.wording import rule_name, value_text
from saga.engine.analysis.writing import rule_for
from saga.engine.api import (
    INTERNAL,
    DescribedWorld,
    Identifier,
    List,
    Move,
    Numeric,
    Pattern,
    Schema,
    Tree,
    check_text,
    condition_text,
    definition_lines,
    in_style,
    rule_text,
    with_derived,
)
from saga.grammar.spelling import spell_name, spell_word

MOST_PLACES = 200


def examples_of(identifier: Identifier) -> list[str]:
    """Spell all of an identifier's values or, for a number or a pattern, the ends."""
    if isinstance(identifier, Numeric):
        return [value_text(identifier.low), value_text(identifier.high)]
    if isinstance(identifier, Pattern):
        return [bit * identifier.bits for bit in "01"]
    if isinstance(identifier, Tree | List):
        return [spell_name(value) for value in identifier.values]
    return identifier.domain.split(", ")


def typed_conditions(rule: Rule | None, schema: Schema) -> dict[str, str]:
    """Give what stands after the sensor in the tuple of each of a rule's conditions."""
    return {
        each.sensor: condition_text(each, schema)[len(f"({spell_name(each.sensor)}, ") : -1]
        for each in (rule.conditions if rule else ())
        if each.sensor in schema.sensor or each.sensor == INTERNAL
    }


def _condition(name: str, typed: str) -> str:
    is_plain = re.match(r"\s*([<>=!]|i[sn]\b)", typed, re.IGNORECASE)
    return f"{spell_word(name)} {typed}" if is_plain else f"({spell_name(name)}, {typed})"


def _conditions(tests: Mapping[str, str]) -> str:
    return " AND ".join(_condition(name, typed) for name, typed in tests.items())


class Draft:
    """A new rule for a plan, perhaps to act on a move of it, or of a plan like it."""

    def __init__(self, plan: Plan, schema: Schema, move: Move | None) -> None:
        self._plan, self.schema, self._move = plan, schema, move
        self.sensed = with_derived(schema, plan)
        self.usual_place: int | None = None  # last
        if move and move.acting:
            keys = [rule.says for rule in plan.rules]
            rival = move.plan.rules[move.deciding.acting[0]].says
            self.usual_place = keys.index(rival) if rival in keys else 0 if keys else None

    def testable(self) -> dict[str, str]:
        """Give an example of a condition on each sensor, and on the messages."""
        examples = {
            s.name: ", ".join(examples_of(s)[: 1 + isinstance(s, Numeric | List)])
            for s in self.sensed.sensors
            if s.name in self.schema.sensor or s.name in self._plan.lets
        }
        has_messages = any(rule.message for rule in self._plan.rules)
        return examples | ({INTERNAL: "1" * self._plan.bits} if has_messages else {})

    def places(self) -> dict[str, object]:
        count = len(self._plan.rules)
        listed = [n for n in range(count) if n < MOST_PLACES or n == self.usual_place]
        return {f"above {rule_name(self._plan, n)}": n for n in listed} | {"last": None}

    def plan_with(self, rule: Rule, above: int | None) -> Plan:
        rules = list(self._plan.rules)
        rules.insert(len(rules) if above is None else above, rule)
        return replace(self._plan, rules=tuple(rules))

    def ban(self, tests: Mapping[str, str]) -> tuple[Plan, str] | None:
        """Forbid what the move did, and give the plan and the new lines.

        A rule with no action would not do, since it keeps no other rule from acting.
        """
        if not (self._move and self._move.actions):
            return None
        where = f" IF {_conditions(tests)}" * bool(tests)
        lines = [f"never {spell_word(name)}{where}" for name in self._move.actions]
        return replace(self._plan, guards=self._read(lines).guards), "\n".join(lines)

    def _read(self, lines: list[str]) -> Plan:
        plan = self._plan
        tags = [f"tag {spell_name(name)} = {tag}" for name, tag in plan.tags.items()]
        start = f"select bid bits={plan.bits}", *tags, *definition_lines(plan, self.schema)
        checked = check_text(
            "\n".join([*start, *lines]), DescribedWorld("This world", {}, self.schema)
        )
        if checked.plan is None:
            raise UsageError(checked.problems[0].message)
        return checked.plan

    def rule(
        self, label: str, tests: Mapping[str, str], actions: Mapping[str, str]
    ) -> tuple[Rule, str]:
        """Read the fields as a rule file would, and give the rule and its text."""
        plan, label = self._plan, label.strip()
        if any(rule.label == label for rule in plan.rules):
            raise UsageError(f"Another rule has the label {label}.")
        orders = " ".join(f"({spell_name(n)}, {value})" for n, value in actions.items() if n)
        read = self._read([f"IF {_conditions(tests)} THEN {orders}"])
        rule = replace(read.rules[0], label=label or None)
        if not any(each.spelling is None for each in plan.rules):  # it follows a plain file
            rule = in_style(rule, "plain")
        if self._move:
            strength = rule_for(self._move, {}, plan, self.sensed, tests).strength
            rule = replace(rule, strength=strength)
        return rule, rule_text(rule, self.sensed, plan.tags)
