"""The elementary conditions from which rules are built. Column c ^ 1 is the opposite of c."""

import math

from saga.engine.bits import bit
from saga.engine.jit import kernel, lending
from saga.engine.learners.plus.induction.state import MOST_COMPARED_SENSORS, Induction
from saga.engine.play.competition import rank
from saga.engine.records import Array
from saga.engine.rounding import shortest_between
from saga.engine.rules import conditions
from saga.engine.rules.arrays import BOOLEAN, CYCLIC, LINEAR, NOTHING, PATTERN, Domain
from saga.engine.rules.conditions.interval import reduced
from saga.engine.rules.conditions.pattern import fix
from saga.engine.rules.conditions.term import Term


@lending
def column_term(induction: Induction, column: int) -> Term:
    tables, condition = induction.workspace.game.tables, induction.catalogue[column]
    domain = tables.sensors[condition.sensor]
    return Term(condition, induction.members[column], domain, tables.nodes[domain.first_node :])


@kernel
def _new_pair(induction: Induction, sensor: int) -> int:
    """Add two columns that hold for a sensor's whole domain, and give the first."""
    first, domain = int(induction.clock.columns), induction.workspace.game.tables.sensors[sensor]
    induction.clock.columns += 2
    for condition in induction.catalogue[first : first + 2]:
        condition.kind, condition.sensor = domain.kind, sensor
        condition.low_sensor = condition.high_sensor = NOTHING
        condition.low, condition.high = domain.low, domain.high
    return first


@kernel
def _add_values(induction: Induction, sensor: int) -> None:
    """Add "is" and "is not" for each value of a list or tree, each bit of a pattern, or TRUE."""
    game = induction.workspace.game
    domain, reading = game.tables.sensors[sensor], game.board.readings[sensor]
    for value in range(1 if domain.kind == BOOLEAN else domain.count):
        first = _new_pair(induction, sensor)
        for side in range(2):
            made = column_term(induction, first + side)
            if domain.kind == PATTERN:
                fix(made.condition, bit(value), -side)
            else:
                reading.value = side if domain.kind == BOOLEAN else value
                conditions.pinpoint(made, reading)
                made.condition.negated = side == 1 and domain.kind != BOOLEAN


@kernel
def _add_cut(induction: Induction, sensor: int, under: float, over: float) -> None:
    """Add the two sides of a short number between two values: half lines, or half circles."""
    domain, first = induction.workspace.game.tables.sensors[sensor], _new_pair(induction, sensor)
    below, above = induction.catalogue[first], induction.catalogue[first + 1]
    below.high = above.low = shortest_between(under, over)
    if domain.whole:
        below.high = math.floor(below.high)
        above.low = below.high + 1
    if domain.kind == CYCLIC:
        half = (domain.high - domain.low) / 2
        below.low = reduced(domain, above.low + (half // 1 if domain.whole else half))
        above.high = reduced(domain, below.low - domain.whole)


@kernel
def _sorted_values(values: Array, count: int, distinct: bool) -> int:
    """Sort surveyed values from the top down, leaving out missing ones. Give how many are left."""
    kept = 0
    for row in range(count):
        value = values[row].bid
        if math.isfinite(value) and not (distinct and kept and value == values[kept - 1].bid):
            values[kept].bid = value
            kept += 1
    rank(values, kept)
    return kept


@kernel
def _add_cuts(induction: Induction, sensor: int, values: Array) -> None:
    """Cut between all the values seen if they are few, and else between quantiles."""
    count = _sorted_values(values, induction.clock.surveyed, False)
    cuts, steps = induction.clock.cuts, 0
    for row in range(1, count):
        steps += values[row].bid != values[row - 1].bid
    if steps <= cuts:
        count, cuts = _sorted_values(values, count, True), steps
    for cut in range(cuts):
        over = values[cut * (count - 1) // cuts].bid
        under = values[(cut + 1) * (count - 1) // cuts].bid
        if under < over:
            _add_cut(induction, sensor, under, over)


@kernel
def _are_comparable(one: Domain, other: Domain) -> bool:
    return bool(one.kind == other.kind == LINEAR and (one.low, one.high) == (other.low, other.high))


@kernel
def compile_catalogue(induction: Induction) -> None:
    domains, numeric = induction.workspace.game.tables.sensors, 0
    for sensor in range(len(domains) - 1):
        if domains[sensor].kind not in (LINEAR, CYCLIC):
            _add_values(induction, sensor)
            continue
        _add_cuts(induction, sensor, induction.survey[numeric])
        numeric += 1
        for other in range(sensor if len(induction.survey) <= MOST_COMPARED_SENSORS else 0):
            if _are_comparable(domains[sensor], domains[other]):
                first = _new_pair(induction, sensor)
                at_most, at_least = induction.catalogue[first], induction.catalogue[first + 1]
                at_most.high_sensor, at_most.high = other, 0.0
                at_least.low_sensor, at_least.low = other, 1.0 if domains[sensor].whole else 0.0
