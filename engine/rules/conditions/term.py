"""One condition, with everything needed to measure or change it."""

from typing import NamedTuple

from saga.engine.jit import lending
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ConditionRow, Domain, Node, Rules, Tables


class Term(NamedTuple):
    condition: ConditionRow
    members: Array
    domain: Domain
    nodes: Records[Node]  # of this sensor's tree


@lending
def term_at(rules: Rules, tables: Tables, rule: int, slot: int) -> Term:
    condition = rules.conditions[rule, slot]
    domain = tables.sensors[condition.sensor]
    return Term(condition, rules.members[rule, slot], domain, tables.nodes[domain.first_node :])
