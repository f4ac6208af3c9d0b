"""Rewriting a plan's learned sums, so that it plays nearly as before but can be tuned otherwise."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from saga.engine.learners.plus.distilling.cuts import roundest
from saga.engine.learners.plus.distilling.sums import Weights, roundings, significant
from saga.engine.learners.plus.editing import identity_of, is_free, lets_used, linear_form, tidied
from saga.engine.learners.plus.numbers import NEXT_TO_NOTHING
from saga.engine.learners.plus.situations import Situations
from saga.engine.learners.plus.state import State
from saga.engine.records import Array
from saga.engine.rules.derived import terms
from saga.engine.rules.formulas import weighted_sum
from saga.engine.rules.plan import Action, Condition, Plan, Rule
from saga.engine.rules.schema import Linear


def learned_sums(plan: Plan, state: State) -> dict[str, Weights]:
    """Give the weights of the learned lets that only conditions use."""
    in_actions = lets_used([Rule(actions=rule.actions) for rule in plan.rules], dict(plan.lets))
    forms = {name: linear_form(formula) for name, formula in plan.lets.items()}
    fixed = {*state.written.lets, *in_actions}
    return {name: form[0] for name, form in forms.items() if form and form[0] and name not in fixed}


def with_sum(plan: Plan, name: str, weights: Weights, seen: Situations) -> Plan:
    """Give a let other weights. Its bounds move, to cut off the same shares of the situations."""
    formula = weighted_sum(weights)
    changed = _retested(plan, name, name, seen.value(plan.lets[name]), seen.value(formula))
    return replace(changed, lets={**plan.lets, name: formula})


def _retested(plan: Plan, name: str, other: str, old: Array, new: Array) -> Plan:
    new = np.sort(np.nan_to_num(new))

    def moved(bound: Any) -> Any:
        if not isinstance(bound, float) or math.isinf(bound):
            return bound
        place, near = int((old <= bound).sum()), len(new) // 200 + 1
        low, high = new[np.clip([place - near, place + near - 1], 0, len(new) - 1)]
        return roundest(float(low), float(high))

    def retested(condition: Condition) -> Condition:
        if condition.sensor != name:
            return condition
        return replace(condition, sensor=other, arguments=tuple(map(moved, condition.arguments)))

    rules = (replace(r, conditions=tuple(map(retested, r.conditions))) for r in plan.rules)
    return replace(plan, rules=tuple(rules))


def normalised(plan: Plan, state: State) -> Plan:
    """Scale each learned sum that has no weight of 1, and its bounds, so that it has one."""
    seen = state.recent(plan)
    for name, weights in learned_sums(plan, state).items():
        if 1 not in map(abs, weights.values()):
            sizes = {each: abs(weights[each]) * np.nanstd(seen.columns[each]) for each in weights}
            lead = abs(weights[max(sizes, key=sizes.__getitem__)])
            scaled = {each: significant(weight / lead, 2) for each, weight in weights.items()}
            plan = with_sum(plan, name, scaled, seen)
    return plan


def plainer(plan: Plan, state: State) -> Plan:
    """Make weights that are near 1 just that, and let the longest of like sums stand for all."""
    seen, kept = state.recent(plan), list[str]()
    for name, weights in sorted(learned_sums(plan, state).items(), key=lambda each: -len(each[1])):
        own = np.nan_to_num(seen.columns[name])
        for other in kept:
            column = np.nan_to_num(seen.value(plan.lets[other]))
            if np.corrcoef(own, column)[0, 1] > state.parameters.like_sums:
                plan = _retested(plan, name, other, own, column)
                break
        else:
            plan = with_sum(plan, name, next(roundings(weights)), seen)
            kept.append(name)
    return tidied(plan, state.written.lets, seen.schema)


def without_weak_rules(plan: Plan, state: State) -> Plan:
    """Drop the learned rules that add little, for the others to be tuned to do without them."""
    least = state.parameters.weak_rule * state.champion.payoffs.std()
    kept = [
        rule
        for rule in plan.rules
        if not is_free(rule)
        or state.written.has(rule)
        or state.strengths.get(identity_of(rule), (math.inf,))[0] > least
    ]
    return tidied(replace(plan, rules=tuple(kept)), state.written.lets, state.task.world.schema)


def widened(plan: Plan, state: State) -> Plan:
    """Give a plan more terms, of no weight as yet, as far as there is room on the card.

    A number that is done may come to follow what its rule tests, and a sum to take in more sensors.
    """
    schema, room = state.task.world.schema, state.parameters.card_terms - terms(plan)
    numbers = [each.name for each in schema.sensors if isinstance(each, Linear)]

    def with_more(formula: Any, names: list[str]) -> Any:
        nonlocal room
        weights, constant = linear_form(formula) or ({}, None)
        more = [name for name in names if name not in weights][: max(room, 0)]
        if constant is None or not more or state.parameters.sum_terms < 2:
            return formula
        room -= len(more)
        return weighted_sum(weights | dict.fromkeys(more, NEXT_TO_NOTHING), constant)

    def wider(action: Action, rule: Rule) -> Action:
        owner = schema.action[action.name]
        if not isinstance(owner, Linear) or action.value == owner.low or not is_free(rule):
            return action
        tested = [each.sensor for each in rule.conditions if each.sensor in (*plan.lets, *numbers)]
        more = sorted(tested, key=numbers.count)[:1] if rule.conditions else numbers
        return Action(action.name, with_more(action.value, more))

    rules = tuple(replace(r, actions=tuple(wider(a, r) for a in r.actions)) for r in plan.rules)
    others = state.rng.permutation(numbers).tolist()
    lets = {
        name: formula if name in state.written.lets else with_more(formula, others)
        for name, formula in plan.lets.items()
    }
    return replace(plan, rules=rules, lets=lets)
