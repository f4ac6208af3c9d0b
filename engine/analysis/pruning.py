"""Taking out of a plan only what is proved to change no move, in any state.

So the plan that is left does just as well against every opponent. Locked rules stay as they are.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from saga.engine.analysis.hiding import Cover, GaveUp
from saga.engine.analysis.regions import Space
from saga.engine.analysis.smells import Blockers, smells
from saga.engine.export.ranking import ranking
from saga.engine.learners.simplifications import is_free
from saga.engine.rules.plan import Guard, Plan, Rule
from saga.engine.rules.schema import INTERNAL, Schema


def pruned(plan: Plan, schema: Schema) -> Plan:
    while True:
        simpler = _without_dead_rules(_in_order(plan, schema), schema)
        if simpler.select == "first":
            simpler = _merged(_without_idle_messages(simpler), schema)
        if simpler == plan:
            return plan
        plan = simpler


def _listens(plan: Plan) -> bool:
    """Say whether a rule can have any effect but by its actions."""
    owners: list[Rule | Guard] = [*plan.guards, *(rule for rule in plan.rules if not rule.off)]
    tests = (test for owner in owners for test in owner.conditions)
    return plan.wired or plan.cycles > 1 or any(test.sensor == INTERNAL for test in tests)


def _in_order(plan: Plan, schema: Schema) -> Plan:
    """Bids never change in frozen play, so they are just an order, unless the lower ones count."""
    posts_several = plan.messages > 1 and len({rule.message for rule in plan.rules}) > 1
    if plan.select == "first" or plan.votes or (posts_several and _listens(plan)):
        return plan
    return in_bid_order(plan, schema)


def in_bid_order(plan: Plan, schema: Schema) -> Plan:
    ranked = [plan.rules[place] for place in ranking(plan, schema)]
    return replace(plan, select="first", rules=(*ranked, *(r for r in plan.rules if r.off)))


def _without_dead_rules(plan: Plan, schema: Schema) -> Plan:
    # Under `select bid` a duplicate still votes, and takes a place on the message list.
    kinds = ("never", "deaf", "banned", "hidden", *["duplicate"] * (plan.select == "first"))
    dead = {smell.rule for smell in smells(plan, schema) if smell.kind in kinds}
    kept = (rule for n, rule in enumerate(plan.rules) if n not in dead or not is_free(rule))
    return replace(plan, rules=tuple(kept))


def _without_idle_messages(plan: Plan) -> Plan:
    if _listens(plan):
        return plan
    kept = (rule for rule in plan.rules if rule.actions or not is_free(rule))
    return replace(plan, rules=tuple(replace(r, message=None) if is_free(r) else r for r in kept))


def _merged(plan: Plan, schema: Schema) -> Plan:
    """Drop each rule, and each condition, that matters only where another rule settles the move.

    That is an earlier rule which blocks it, or a neighbour which does the same.
    """
    space = Space(plan, schema)
    blockers, kept = Blockers(plan, schema, space), []
    boxes = {place: space.box(rule) for place, rule in enumerate(plan.rules) if not rule.off}
    cover = Cover(boxes, space.whole)

    def is_settled(rule: Rule, neighbours: int) -> bool:
        with suppress(GaveUp):
            return bool(cover.hiders(space.box(rule), blockers.of(rule) | neighbours))
        return False

    for _, run in groupby(enumerate(plan.rules), lambda each: (each[1].actions, each[1].message)):
        alike = dict(run)
        neighbours = sum(1 << place for place in alike)
        for place, rule in alike.items():
            if is_free(rule) and is_settled(rule, neighbours ^ 1 << place):
                neighbours ^= 1 << place
                continue
            for condition in rule.conditions if is_free(rule) else ():
                others = tuple(each for each in rule.conditions if each is not condition)
                if is_settled(wider := replace(rule, conditions=others), neighbours):
                    rule = wider
            blockers.add(place, rule)
            kept.append(rule)
    return replace(plan, rules=tuple(kept))
