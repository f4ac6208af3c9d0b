"""The order in which frozen play offers a plan's rules the move. It never changes."""

from saga.engine.jit import interpreted
from saga.engine.records import new_record
from saga.engine.rules.arrays import PlanHead
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.measures import specificity_of
from saga.engine.rules.plan import Plan
from saga.engine.rules.program import NO_ROOM
from saga.engine.rules.schema import Schema


def ranking(plan: Plan, schema: Schema) -> list[int]:
    """Give the places of the rules that are on: in file order, or by bid with ties in that."""
    places = [place for place, rule in enumerate(plan.rules) if not rule.off]
    if plan.select == "first":
        return places
    bids = bids_of(plan, schema)
    return sorted(places, key=lambda place: -bids[place])


def bids_of(plan: Plan, schema: Schema) -> list[float]:
    """Give each rule's strength times its specificity."""
    definitions, held = Definitions.of(plan), new_record(PlanHead)
    encoder = Encoder(schema, plan.bits, NO_ROOM.holding(definitions))
    encoder.define(definitions)
    rules = encoder.new_rules(len(plan.rules), [plan])
    encoder.write_seen([plan])
    encoder.write_plan(rules, held, plan)
    with interpreted():
        return [
            float(specificity_of(rules, encoder.tables, place) * rule.strength)
            for place, rule in enumerate(plan.rules)
        ]
