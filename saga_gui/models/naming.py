"""The names and the spelling under which the window shows a run's rules."""

import re
from dataclasses import replace

from saga.engine import Plan, Run
from saga.engine.api import DEFAULT_LEARNER, PlanState, respelled

_NUMBERED = re.compile(r"(?:#|rule )(\d+)")


def style_of(run: Run) -> str | None:
    """Give the spelling in which to show a run's rules: plain, unless its user wrote tuples."""
    if not run.seed_rules:
        return "plain" if run.setup.learner == DEFAULT_LEARNER else None
    return "plain" if all(rule.spelling for rule in run.seed_rules) else None


def named(plan: Plan, identities: tuple[int, ...], run: Run) -> Plan:
    """Label every rule as the run calls it, so that explanations use the names in the tables."""
    pairs = zip(plan.rules, identities, strict=True)
    rules = (rule if rule.label else replace(rule, label=run.name(own)) for rule, own in pairs)
    return replace(plan, rules=tuple(rules))


def as_shown(run: Run, state: PlanState) -> Plan:
    """Give a run's plan with the names and in the spelling that the window shows."""
    identities = tuple(each.identity for each in state.rules)
    return named(respelled(state.plan, style_of(run)), identities, run)


def renumbered(plan: Plan, label: str) -> Plan:
    """Respell the labels that are only a rule's number, which stands for `{}`, or drop them."""
    numbers = (_NUMBERED.fullmatch(rule.label or "") for rule in plan.rules)
    rules = (
        replace(rule, label=label.format(number[1]) or None) if number else rule
        for rule, number in zip(plan.rules, numbers, strict=True)
    )
    return replace(plan, rules=tuple(rules))
