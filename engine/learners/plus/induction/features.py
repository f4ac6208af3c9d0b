"""What rules can test in a world: from readings to bins, and from bins back to conditions."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from saga.engine.bits import bit, count_bits
from saga.engine.jit import by_reference, kernel
from saga.engine.learners.plus.induction.fitting.experience import NO_BIN, Experience, Feature
from saga.engine.learners.plus.induction.fitting.state import Test
from saga.engine.play.game import Game
from saga.engine.records import Array, Record, Records, new_records, unsaved
from saga.engine.rules.arrays import MISSING, NOTHING, ConditionRow, Domain
from saga.engine.rules.conditions.listed import toggle
from saga.engine.rules.measures import blank_condition
from saga.engine.rules.schema import Boolean, Cyclic, Linear, List, Numeric, Pattern, Schema, Tree

WRITTEN, TRUTH, NUMBER, VALUES, NODE, BIT, COMPARISON, PRESENCE = range(8)
MOST_VALUES = 63  # of a list in one feature. A longer one has several, each with a bin for the rest
MOST_COMPARED_SENSORS = 12
MOST_SPELLED_OUT = 4  # values that a condition names even where NOT would name far fewer

# Where a plain test costs 1. A range pays the rest for its bounds.
RANGE_COST, COMPARISON_COST, VALUE_COST_A_BIT = 0.5, 1.5, 0.2


class Source(Record):
    """Where a feature comes from."""

    kind: int
    sensor: int
    detail: int  # its first value, its node or bit, the other sensor, or its row of the survey


@unsaved  # its numbers come from the cases, which a restored run plays again
@by_reference
class Features(NamedTuple):
    sources: Records[Source]
    cuts: Array  # [feature.first + bin]: the least number of that bin
    survey: Array  # [numeric sensor, case]


def _are_comparable(one: object, other: object) -> bool:
    if not (isinstance(one, Linear) and isinstance(other, Linear)):
        return False
    return (one.low, one.high, one.dates) == (other.low, other.high, other.dates)


def _listed(schema: Schema, bins: int) -> Iterator[tuple[int, int, int, int]]:
    """Yield each feature's source and bins."""
    numeric = [place for place, each in enumerate(schema.sensors) if isinstance(each, Numeric)]
    for place, sensor in enumerate(schema.sensors):
        if sensor.may_be_missing:
            yield PRESENCE, place, 0, 2
        if isinstance(sensor, Boolean):
            yield TRUTH, place, 0, 2
        elif isinstance(sensor, List):
            count = len(sensor.values)
            for first in range(0, count, MOST_VALUES):
                yield VALUES, place, first, min(count - first, MOST_VALUES) + (count > MOST_VALUES)
        elif isinstance(sensor, Tree):
            yield from ((NODE, place, node, 2) for node in range(1, len(sensor.values)))
        elif isinstance(sensor, Pattern):
            yield from ((BIT, place, each, 2) for each in range(sensor.bits))
        else:
            yield NUMBER, place, numeric.index(place), bins
            for other in numeric if len(numeric) <= MOST_COMPARED_SENSORS else ():
                if other < place and _are_comparable(sensor, schema.sensors[other]):
                    yield COMPARISON, place, other, 2


def list_features(
    schema: Schema, written: int, bins: int
) -> tuple[Records[Source], Records[Feature]]:
    """List a feature for each of so many written rules, and then those of the sensors."""
    rows = [*[(WRITTEN, 0, 0, 1)] * written, *_listed(schema, bins)]
    sources, features = new_records(Source, len(rows)), new_records(Feature, len(rows))
    columns = np.array(rows, np.int64).reshape(-1, 4).T
    sources["kind"][:], sources["sensor"][:], sources["detail"][:], features["bins"][:] = columns
    is_number = sources["kind"] == NUMBER
    features["ordered"][:] = is_number
    features["circular"][is_number] = [
        isinstance(each, Cyclic) for each in schema.sensors if isinstance(each, Numeric)
    ]
    features["cost"][:] = np.select(
        [is_number, sources["kind"] == COMPARISON], [RANGE_COST, COMPARISON_COST], 1.0
    )
    features["value_cost"][:] = VALUE_COST_A_BIT * np.log2(features["bins"])
    of_sensor = np.full(len(schema.sensors) + 1, NOTHING)
    of_sensor[sources["sensor"][sources["kind"] == PRESENCE]] = np.flatnonzero(
        sources["kind"] == PRESENCE
    )
    features["presence"][:] = of_sensor[sources["sensor"]]
    return sources, features


@kernel
def bin_of(game: Game, features: Features, source: Source, feature: Feature) -> int:
    """Give the bin of a sensor's present reading."""
    reading = game.board.readings[source.sensor]
    value, detail = reading.value, source.detail
    if source.kind == PRESENCE:
        return int(not math.isnan(value))
    if math.isnan(value):
        return NO_BIN
    if source.kind == TRUTH:
        return int(value)
    if source.kind == NUMBER:
        low, count = 0, feature.bins
        while count > 1:
            half = count // 2
            low += half * (features.cuts[feature.first + low + half] <= value)
            count -= half
        return low
    if source.kind == VALUES:
        return int(value) - detail if 0 <= value - detail < MOST_VALUES else feature.bins - 1
    if source.kind == NODE:
        node = game.tables.nodes[game.tables.sensors[source.sensor].first_node + detail]
        return int(detail <= value <= node.last)
    if source.kind == BIT:
        return int(reading.bits & bit(detail) != 0)
    other = game.board.readings[detail].value
    return NO_BIN if math.isnan(other) else int(value > other)


@kernel
def _write_range(into: ConditionRow, domain: Domain, cuts: Array, bins: int, test: Test) -> None:
    into.low = cuts[test.low] if test.low else domain.low
    if test.high + 1 < bins:
        into.high = cuts[test.high + 1] - domain.whole
    else:
        into.high = domain.high


@kernel
def _write_values(
    into: ConditionRow, members: Array, domain: Domain, first: int, bins: int, test: Test
) -> None:
    """Name the values that pass, since one that was never seen would pass a NOT."""
    named = count_bits(test.members)
    if domain.count > MOST_VALUES:
        into.negated = bool(test.members & bit(bins - 1))
    else:
        into.negated = named > max(MOST_SPELLED_OUT, 2 * (bins - named))
    for code in range(bins):
        if bool(test.members & bit(code)) != into.negated:
            toggle(members, first + code)


@kernel
def add_condition(
    game: Game, features: Features, experience: Experience, rule: int, test: Test
) -> None:
    """Give the rule in a slot the condition that a test stands for."""
    source, feature = features.sources[test.feature], experience.features[test.feature]
    slot = blank_condition(game.rules, game.tables, rule, source.sensor)
    into, domain = game.rules.conditions[rule, slot], game.tables.sensors[source.sensor]
    detail, is_upper = source.detail, test.low == 1
    if source.kind == PRESENCE:
        into.kind, into.negated = MISSING, is_upper
    elif source.kind == TRUTH:
        into.low = into.high = test.low
    elif source.kind == NUMBER:
        _write_range(into, domain, features.cuts[feature.first :], feature.bins, test)
        if feature.circular and into.high == domain.high:
            into.high = domain.high - 1 if domain.whole else domain.low
    elif source.kind == VALUES:
        _write_values(into, game.rules.members[rule, slot], domain, detail, feature.bins, test)
    elif source.kind == NODE:
        into.low, into.high = detail, game.tables.nodes[domain.first_node + detail].last
        into.negated = not is_upper
    elif source.kind == BIT:
        into.care, into.bits = bit(detail), bit(detail) * is_upper
    elif is_upper and domain.whole and game.tables.sensors[detail].whole:
        into.low_sensor, into.low, into.high = detail, 1.0, domain.high
    else:
        into.low, into.high_sensor, into.negated = domain.low, detail, is_upper
