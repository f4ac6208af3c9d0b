"""How each rule of a new champion differs from the last one's, as an operator and a sentence."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from saga.engine.common.settings import as_text
from saga.engine.export.rules import actions_text, conditions_text, in_style
from saga.engine.history.events import Operator
from saga.engine.learners.plus.editing import identity_of, lets_used
from saga.engine.rules.derived import formulas_of, with_derived
from saga.engine.rules.formulas import formula_text, params_in
from saga.engine.rules.plan import Condition, Plan, Rule
from saga.engine.rules.schema import Schema


class Change(NamedTuple):
    identity: int
    operator: Operator
    sentence: str


class _Wording(NamedTuple):
    """All that decides what a rule does, as text."""

    conditions: frozenset[str]
    actions: str
    definitions: frozenset[str]  # the lets and params that it uses


def _wording(rule: Rule, plan: Plan, schema: Schema) -> _Wording:
    lets = lets_used([rule], dict(plan.lets))
    formulas = [
        *formulas_of(rule),
        *(c.formula for c in rule.conditions),
        *map(plan.lets.get, lets),
    ]
    params = {name for formula in formulas for name in params_in(formula)}
    rule = in_style(rule, "plain")
    return _Wording(
        frozenset(conditions_text(replace(rule, conditions=(c,)), schema) for c in rule.conditions),
        actions_text(rule, schema) or "nothing",
        frozenset(
            [f"{name} = {formula_text(plan.lets[name])}" for name in lets]
            + [f"{name} = {as_text(plan.params[name].value)}" for name in params]
        ),
    )


def changes_between(
    old: Plan, new: Plan, past: dict[int, list[object]], schema: Schema
) -> Iterator[Change]:
    """Yield the deletions, and then the other changes. `past` gains what each rule said."""
    old_schema, new_schema = with_derived(schema, old), with_derived(schema, new)
    before, after = ({identity_of(rule): rule for rule in plan.rules} for plan in (old, new))
    for identity in (each for each in before if each not in after):
        past.setdefault(identity, []).append(_wording(before[identity], old, old_schema))
        yield Change(identity, Operator.DELETE, "This rule was dropped.")
    stayed = [
        [each for each in one if each in other] for one, other in ((before, after), (after, before))
    ]
    moved_up = {each for place, each in enumerate(stayed[1]) if place < stayed[0].index(each)}
    for identity, rule in after.items():
        earlier = before.get(identity)
        if earlier is rule and (old.lets, old.params) == (new.lets, new.params):
            now = was = None
        else:
            now, was = (
                _wording(rule, new, new_schema),
                earlier and _wording(earlier, old, old_schema),
            )
        if now == was:
            if identity in moved_up:
                yield Change(identity, Operator.REORDER, "This rule was moved up the plan.")
            continue
        assert now
        if now in past.setdefault(identity, []):
            yield Change(identity, Operator.REPAIR, "An earlier version of this rule came back.")
        elif not (earlier and was):
            yield Change(identity, Operator.NEW_RULE, f"This rule was added, to do {now.actions}.")
        else:
            yield Change(identity, _operator(earlier, rule), _difference(was, now))
        past[identity] += filter(None, [was])


def _operator(old: Rule, new: Rule) -> Operator:
    if old.actions != new.actions:
        return Operator.ACTION_CHANGE
    gone = [each for each in old.conditions if each not in new.conditions]
    come = [each for each in new.conditions if each not in old.conditions]
    if not (gone or come):
        return Operator.MESSAGE_CHANGE if old.message != new.message else Operator.TUNING
    if not (gone and come):
        return Operator.CONDITION_ADDING if come else Operator.CONDITION_DROPPING
    if [each.sensor for each in gone] != [each.sensor for each in come]:
        return Operator.CONDITION_CHANGE
    if all(map(_holds_within, gone, come)):
        return Operator.EXTEND_BOUNDS
    return (
        Operator.REDUCE_BOUNDS if all(map(_holds_within, come, gone)) else Operator.CONDITION_CHANGE
    )


def _holds_within(inner: Condition, outer: Condition) -> bool:
    if inner.negated != outer.negated:
        return False
    inner, outer = (outer, inner) if inner.negated else (inner, outer)
    match inner.arguments, outer.arguments:
        case (float(low), float(high)), (float(least), float(most)):
            return least <= low <= high <= most
    return set(inner.arguments) <= set(outer.arguments)


def _difference(was: _Wording, now: _Wording) -> str:
    parts = []
    for old, new in ((was.conditions, now.conditions), (was.definitions, now.definitions)):
        gone, come = " and ".join(sorted(old - new)), " and ".join(sorted(new - old))
        if gone and come:
            parts.append(f"{gone} became {come}")
        elif old is was.conditions and (gone or come):
            parts.append(f"it gained {come}" if come else f"it lost {gone}")
    if was.actions != now.actions:
        parts.append(f"it does {now.actions} in place of {was.actions}")
    return f"In this rule, {'; '.join(parts)}."
