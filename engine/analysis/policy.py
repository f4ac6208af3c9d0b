"""A policy map: the rule that acts over two sensors, while the others are held still."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import cast

import numpy as np

from saga.engine.analysis.situation import Situation, posed
from saga.engine.analysis.survey import Survey
from saga.engine.analysis.wording import orders_text
from saga.engine.common.errors import UsageError
from saga.engine.common.names import suggestion
from saga.engine.export.tidying import may_be_refused
from saga.engine.jit import compiled, prepared
from saga.engine.play.episode import decide_frozen
from saga.engine.play.game import Game, with_compiled_world
from saga.engine.records import Array, assign, new_records
from saga.engine.rules.arrays import NOTHING, Reading, copy_readings
from saga.engine.rules.decoding import plain_value
from saga.engine.rules.derived import own_sensors
from saga.engine.rules.formulas import Formula, evaluate, sensors_in
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Argument, Guard, Plan, Rule
from saga.engine.rules.schema import (
    Cyclic,
    Identifier,
    Linear,
    Numeric,
    Pattern,
    named_codes,
)
from saga.engine.tracing.derived_values import as_numbers
from saga.engine.tracing.traces import Move

MOST_CELLS = 120  # along one axis
MARGIN = 0.1  # of the visited range, on each side

Range = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    """A sensor, and the value at which each cell is decided, in rising order."""

    sensor: str
    values: tuple[Argument, ...]


@dataclass(frozen=True)
class PolicyMap:
    """`rules[y, x]` is the place of the first rule to act in a cell, or -1 if none matches.

    `actions` words what each of those rules does. `visits[y, x]` counts the surveyed moves in
    a cell, whatever the other sensors read then. With no second sensor there is one row.
    """

    x: Axis
    y: Axis | None
    held: Situation | Move  # the other sensors, and the messages
    rules: Array
    actions: dict[int, str]
    visits: Array


def _decide_cells(game: Game, states: Array, heard: Array, rules: Array) -> None:
    for cell in range(len(rules)):
        copy_readings(game.board.readings, states[cell])
        for place in range(len(heard)):
            assign(game.messages[0, place], heard[place])
        game.seats[0].messages, game.board.turn.chosen = len(heard), 0
        decide_frozen(game)
        rules[cell] = game.candidates[0].rule if game.play_state.candidates else NOTHING


def visited_range(survey: Survey, name: str) -> Range | None:
    """Give the part of a linear sensor's domain in which play was seen, with a margin."""
    schema = survey.decoder.schema
    sensor, seen = schema.sensor[name], survey.readings["value"][:, list(schema.sensor).index(name)]
    if not (isinstance(sensor, Linear) and len(seen := seen[np.isfinite(seen)])):
        return None
    low, high = float(seen.min()), float(seen.max())
    margin = max(MARGIN * (high - low), float(sensor.whole)) or MARGIN * (abs(low) or 1.0)
    return max(low - margin, sensor.low), min(high + margin, sensor.high)


def _intervals(plan: Plan, name: str) -> Iterator[Range]:
    """Yield the fixed intervals of a sensor that a plan tests."""
    owners: list[Rule | Guard] = [*plan.guards, *plan.rules]
    for bounds in {c.arguments for each in owners for c in each.conditions if c.sensor == name}:
        if bounds and not any(map(sensors_in, bounds)):
            low, high = (evaluate(cast(Formula, each), {}, plan.param_values) for each in bounds)
            yield float(low), float(high)


def _with_narrow(steps: Array, intervals: Iterator[Range], whole: bool) -> Array:
    """Decide a cell inside any interval that would fall between two, so that its rule shows."""
    for low, high in sorted(intervals):
        inside = math.ceil(low) if whole and math.isfinite(low) else low / 2 + high / 2
        after = int(np.searchsorted(steps, low))
        if low <= inside <= high and 0 < after < len(steps) and steps[after] > high:
            steps[after - int(inside - steps[after - 1] < steps[after] - inside)] = inside
    return steps


def _steps(sensor: Numeric, seen: Array, cells: int, wanted: Range | None) -> Array:
    seen = seen[np.isfinite(seen)]
    low, high = sensor.low, sensor.high
    if wanted and isinstance(sensor, Linear):
        low, high = max(wanted[0], low), min(wanted[1], high)
        if not (math.ceil(low) if sensor.whole and math.isfinite(low) else low) <= high:
            raise UsageError(f"{sensor.name} has no value in that range. It is {sensor.domain}.")
    if math.isinf(low):
        low = min(seen.min() if len(seen) else -1.0, high - (0.0 if len(seen) else 1.0))
    if math.isinf(high):
        high = max(seen.max() if len(seen) else 1.0, low + 1e-6)
    if sensor.whole:
        last = high - isinstance(sensor, Cyclic)
        stride = max(math.ceil((last - low + 1) / cells), 1)
        turns = {int(value - low) for value in seen} if isinstance(sensor, Cyclic) else set()
        if stride > 1 and len(turns) > 1:  # a heading that turns by quarters gets four cells
            stride = max(stride, math.gcd(int(high - low), *turns))
        return np.arange(math.ceil(low), last + 0.5, stride, dtype=float)
    return np.asarray(low + (np.arange(cells) + 0.5) * (high - low) / cells)


def _codes(sensor: Identifier, seen: Array, cells: int) -> Array:
    """Give all of a sensor's names or patterns if they fit, and else those that were seen."""
    count = 1 << sensor.bits if isinstance(sensor, Pattern) else len(named_codes(sensor) or ())
    return np.unique(seen)[:cells] if count > cells and len(seen) else np.arange(min(count, cells))


def _axis(
    survey: Survey, name: str, cells: int, wanted: Range | None
) -> tuple[Axis, int, Array, Array]:
    """Give an axis, its sensor's number, each cell's reading, and each visit's cell or -1."""
    schema = survey.decoder.schema
    if name not in schema.sensor:
        raise UsageError(f'There is no sensor "{name}". {suggestion(name, schema.sensor)}')
    sensor, index = schema.sensor[name], list(schema.sensor).index(name)
    field, visited = "bits" if isinstance(sensor, Pattern) else "value", survey.readings[:, index]
    seen, is_known = visited[field], ~np.isnan(visited["value"])
    if isinstance(sensor, Numeric):
        steps = _steps(sensor, seen, cells, wanted)
        steps = _with_narrow(steps, _intervals(survey.plan, name), sensor.whole)
        if wanted and isinstance(sensor, Linear):
            is_known &= (wanted[0] <= seen) & (seen <= wanted[1])
    else:
        steps = _codes(sensor, seen[is_known], max(cells, MOST_CELLS))
        is_known &= np.isin(seen, steps)
    readings = new_records(Reading, len(steps))
    readings[field] = steps
    nearest = np.searchsorted(steps[:-1] / 2 + steps[1:] / 2, seen)
    values = tuple(plain_value(sensor, *reading) for reading in readings.tolist())
    return Axis(name, values), index, readings, np.where(is_known, nearest, NOTHING)


def _commonest(survey: Survey, mapped: list[int]) -> Situation:
    """Find the state that was seen most, the mapped sensors aside."""
    if not len(survey.visits):
        raise UsageError("The plan made no move, so there is no state to draw a map round.")
    derived = range(len(own_sensors(survey.decoder.schema)), survey.readings.shape[1])
    others = np.delete(survey.readings, [*mapped, *derived], axis=1)
    keys = [a.tobytes() + b.tobytes() for a, b in zip(others, survey.visits["heard"], strict=True)]
    return survey.situation(keys.index(Counter(keys).most_common(1)[0][0]))


def _derive(states: Array, survey: Survey, held: Situation | Move, mapped: list[int]) -> None:
    """Work out each cell's derived sensors again, but for those that are mapped."""
    decoder, previous = survey.decoder, as_numbers(held.previous)
    columns = {name: states[..., n]["value"] for n, name in enumerate(decoder.schema.sensor)}
    for number, name in enumerate(columns):
        if name in decoder.definitions.derived and number not in mapped:
            formula = decoder.definitions.derived[name]
            columns[name][...] = evaluate(formula, columns, survey.plan.param_values, previous)


def policy_map(
    survey: Survey,
    x: str,
    y: str | None = None,
    held: Situation | Move | None = None,
    cells: int = MOST_CELLS,
    ranges: Mapping[str, Range | None] | None = None,
) -> PolicyMap:
    """Map a surveyed plan. Other sensors are `held` as in a move, or else as most often seen.

    A mapped let takes each value whatever its parts read. The other lets follow from the cell.
    `ranges` narrow the axes of linear sensors.
    """
    if x == y:
        raise UsageError("A map needs two different sensors.")
    plan, schema = survey.plan, survey.decoder.schema
    if plan.wired:
        raise UsageError(
            "Under interface=messages, rules test messages and not sensors, so there is no map. "
            "A replay shows what is done."
        )
    ranges = ranges or {}
    across, x_sensor, x_readings, columns = _axis(survey, x, cells, ranges.get(x))
    up, mapped, rows = None, [x_sensor], np.zeros_like(columns)
    if y is not None:
        up, y_sensor, y_readings, rows = _axis(survey, y, cells, ranges.get(y))
        mapped.append(y_sensor)
    held = held or _commonest(survey, mapped)
    game = with_compiled_world(posed(plan, schema, held, compiled(measure_plan)))

    shape = len(up.values) if up else 1, len(across.values)
    states = np.tile(game.board.readings, (*shape, 1))
    states[:, :, x_sensor] = x_readings
    if up:
        states[:, :, y_sensor] = y_readings[:, None]
    _derive(states, survey, held, mapped)
    rules, visits = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    heard = game.messages[0, : len(held.messages)].copy()
    arguments = game, states.reshape(rules.size, -1), heard, rules.reshape(-1)
    prepared(_decide_cells, *arguments)(*arguments)

    known = (rows != NOTHING) & (columns != NOTHING)
    np.add.at(visits, (rows[known], columns[known]), 1)
    acting = np.unique(rules[rules != NOTHING]).tolist()
    actions = {rule: orders_text(plan.rules[rule], schema) for rule in acting}
    if not isinstance(held, Move):  # only a move says what the world refused
        unsure = (rule for rule in acting if may_be_refused(plan.rules[rule], schema))
        actions |= {rule: f"{actions[rule]}, if possible" for rule in unsure}
    return PolicyMap(across, up, held, rules, actions, visits)
