"""What proposers may do to a plan, and the few edits that they share."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from saga.engine.export.ranking import ranking
from saga.engine.learners.plus.champion import UNRECORDED
from saga.engine.learners.plus.distilling.sums import name_for
from saga.engine.rules.definitions import renamed
from saga.engine.rules.derived import formulas_of
from saga.engine.rules.formulas import Formula, Operation, Variable, sensors_in
from saga.engine.rules.plan import Plan, Rule
from saga.engine.rules.schema import Schema

UNNAMED = "?"  # begins the name of a let until `named` gives it one


class Written(NamedTuple):
    """What a plan owes to its author."""

    identities: int = 0  # rules with a lower identity were written, though they may have changed
    lets: tuple[str, ...] = ()
    precautions: tuple[Rule, ...] = ()  # those that seldom act
    originals: Mapping[int, Rule] = {}  # by identity, as they were written

    def has(self, rule: Rule) -> bool:
        return identity_of(rule) < self.identities


def identity_of(rule: Rule) -> int:
    """Give a rule's number in the run's history or, if no champion has had it, UNRECORDED."""
    return UNRECORDED if rule.identity is None else rule.identity


def is_free(rule: Rule) -> bool:
    return not (rule.locked or rule.pinned or rule.off)


def first_open_place(rules: Sequence[Rule], kept: Collection[Rule] = ()) -> int:
    """Give the first place for a learned rule: after every pin, and any kept rules next to it."""
    place = max((n + 1 for n, rule in enumerate(rules) if rule.pinned and not rule.off), default=0)
    while place < len(rules) and rules[place] in kept:
        place += 1
    return place


def in_order(plan: Plan, schema: Schema) -> Plan:
    """Give a plan as `select first`, with its rules in the order of their bids if it has bids."""
    if plan.select == "first":
        return plan
    ranked = [plan.rules[place] for place in ranking(plan, schema)]
    off = [rule for rule in plan.rules if rule.off]
    return replace(plan, rules=(*ranked, *off), select="first", seen={})


def lets_used(owners: Iterable[Rule], lets: dict[str, Formula]) -> set[str]:
    """Give the lets that some rules need, directly or through other lets."""
    names: set[str] = set()
    for rule in owners:
        for condition in rule.conditions:
            names |= {condition.sensor, *sensors_in(condition.formula)}
        names |= {name for formula in formulas_of(rule) for name in sensors_in(formula)}
    for name in reversed(lets):
        names |= set(sensors_in(lets[name])) if name in names else set()
    return names & lets.keys()


def tidied(plan: Plan, written_lets: Collection[str], schema: Schema) -> Plan:
    """Drop the learned lets that no rule uses, and name the new ones after their sensors."""
    kept = lets_used(plan.rules, dict(plan.lets)) | set(written_lets)
    plan = replace(plan, lets={name: each for name, each in plan.lets.items() if name in kept})
    names: dict[str, str] = {}
    for name in [name for name in plan.lets if name.startswith(UNNAMED)]:
        world = [n for each in (*schema.sensors, *schema.actions) for n in (each.name, each.alias)]
        taken = [*world, *plan.lets, *plan.params, *plan.tags, *names.values()]
        names[name] = name_for(sensors_in(plan.lets[name]), taken)
    return renamed(plan, names)


def linear_form(formula: object) -> tuple[dict[str, float], float] | None:
    """Give the weights and the constant of a formula that is just a weighted sum."""
    if isinstance(formula, Variable):
        return {formula.sensor: 1.0}, formula.offset
    if not isinstance(formula, Operation):
        is_number = isinstance(formula, float | int) and not isinstance(formula, bool)
        return ({}, float(formula)) if is_number else None  # type: ignore[arg-type]
    forms = [form for each in formula.operands if (form := linear_form(each))]
    if len(forms) < len(formula.operands):
        return None
    if formula.operator == "*" and not forms[0][0]:
        signed = [(forms[0][1], forms[1])]
    elif formula.operator in ("+", "-"):
        signs = (1.0, 1.0 if formula.operator == "+" else -1.0)[-len(forms) :]
        signed = list(zip(signs, forms, strict=True))
    else:
        return None
    weights: dict[str, float] = {}
    for factor, (own, _) in signed:
        for name, weight in own.items():
            weights[name] = weights.get(name, 0.0) + factor * weight
    return weights, sum(factor * constant for factor, (_, constant) in signed)
