"""One condition, with everything needed to measure or change it."""

from typing import NamedTuple

from saga.engine.jit import lending
from saga.engine.records import Array, Record
from saga.engine.rules.arrays import Rules, Tables


class Term(NamedTuple):
    condition: Record
    members: Array
    domain: Record
    nodes: Array  # of this sensor's tree


@lending
def term_at(rules: Rules, tables: Tables, rule: int, slot: int) -> Term:
    condition = rules.conditions[rule, slot]
    domain = tables.sensors[condition.sensor]
    return Term(condition, rules.members[rule, slot], domain, tables.nodes[domain.first_node :])
