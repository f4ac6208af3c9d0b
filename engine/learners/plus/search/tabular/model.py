"""What is known of a world with few states: where each action has led from each, and its reward.

A few real-valued sensors are cut into a grid, as fine as there is room for.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.dice import blend
from saga.engine.jit import by_reference, kernel
from saga.engine.learners.plus.champion import MOST_CONDITIONS
from saga.engine.records import Array, Grid, Int32, Record, Records, assign, new_record, new_records
from saga.engine.rounding import shortened
from saga.engine.rules.arrays import LINEAR, NOTHING, ActionRow, Reading
from saga.engine.rules.schema import Identifier, Linear, Numeric, Pattern, Schema, named_codes
from saga.engine.worlds.world import World

MOST_STATES, MOST_CHOICES, TRANSITIONS_PER_PAIR = 1024, 16, 8
MOST_COMBINATIONS = 4 * MOST_STATES  # of the sensors' values; in most worlds many never occur
FEWEST_BINS, MOST_BINS, COARSENING = 4, 24, 0.85


class ModelState(Record):
    """A state is what the sensors read. `allowed` has a bit for each choice, and `greedy_choices`
    for the best as last worked out.
    """

    key: np.uint64
    allowed: int
    starts: int
    greedy_choices: int
    curiosity: float


class StateAction(Record):
    """A choice in a state. Its transitions are a linked list. They count from 1, and 0 ends it."""

    tries: int
    reward: float
    transition: Int32
    may_be_truncated: bool


class Transition(Record):
    pair: int
    state: Int32
    next: Int32
    count: int


class Exploration(Record):
    usable: bool
    running: bool
    full: bool
    was_promoted: bool  # a plan from the model has been champion
    bins: float  # for each real-valued sensor, or 0 if there is none
    turn_at: int  # the effort at which the next round starts, or this one ends
    states: int
    transitions: int
    episodes: int
    longest: int
    timeouts: int  # episodes as long as any before
    state: int  # the last move, and the payoff before it
    choice: int
    payoff: float


@by_reference
class TabularModel(NamedTuple):
    exploration: Exploration
    choices: Records[ActionRow]
    widths: Array  # of each sensor's bins, or 0 if it has none
    slots: Array  # a hash table of states, counted from 1
    states: Records[ModelState]
    readings: Grid[Reading]  # [state, sensor]
    pairs: Grid[StateAction]  # [state, choice]
    transitions: Records[Transition]


def is_real(sensor: Identifier) -> bool:
    return isinstance(sensor, Linear) and not sensor.whole


def _fewest_values(sensor: Identifier) -> float:
    if isinstance(sensor, Pattern):
        return 1 << sensor.bits
    if not isinstance(sensor, Numeric):
        return len(named_codes(sensor) or ())
    if not sensor.whole:
        return FEWEST_BINS if is_real(sensor) else math.inf
    return 2 if sensor.unbounded else sensor.high - sensor.low + 1


def _codes(action: Identifier) -> Sequence[float]:
    """Give an action's values or, for a number, its ends and middle."""
    if isinstance(action, Linear) and not action.unbounded:
        ends = action.low + action.high
        return sorted({action.low, ends // 2 if action.whole else ends / 2, action.high})
    return named_codes(action) or ()


def _choices(schema: Schema) -> list[tuple[int, float]]:
    """List every move, if there are few and the sensors have few values."""
    codes = [_codes(action) for action in schema.actions]
    alone = schema.groups is None or len(codes) == 1
    small = math.prod(map(_fewest_values, schema.sensors)) <= MOST_COMBINATIONS
    choices = [(name, code) for name, each in enumerate(codes) for code in each]
    fits = len(choices) <= MOST_CHOICES and len(schema.sensors) < MOST_CONDITIONS
    return choices if alone and small and fits and all(codes) else []


def has_few_states(world: World) -> bool:
    """Say whether a table of every state is the best model of a world."""
    sensors = world.schema.sensors
    is_discrete = not any(is_real(each) or each.unbounded for each in sensors)
    # If it may not all fit, a value model does better wherever there are rewards to learn from.
    may_overflow = math.prod(map(_fewest_values, sensors)) > MOST_STATES and len(sensors) > 1
    is_better_modelled = may_overflow and world.pays_along_the_way
    return (
        is_discrete and world.seats == 1 and bool(_choices(world.schema)) and not is_better_modelled
    )


def new_model(world: World) -> TabularModel:
    listed = _choices(world.schema) if world.seats == 1 else []
    exploration, choices = new_record(Exploration), new_records(ActionRow, len(listed))
    exploration.usable, states = bool(listed), MOST_STATES if listed else 0
    if reals := sum(is_real(sensor) for sensor in world.schema.sensors):
        exploration.bins = min(MOST_COMBINATIONS ** (1 / reals), MOST_BINS)
    choices["name"], choices["sensor"] = [name for name, _ in listed], NOTHING
    choices["value"] = [code for _, code in listed]
    return TabularModel(
        exploration,
        choices,
        np.zeros(len(world.schema.sensors)),
        np.zeros(2 * states, np.int32),
        new_records(ModelState, states),
        new_records(Reading, (states, len(world.schema.sensors))),
        new_records(StateAction, (states, len(choices))),
        new_records(Transition, states * len(choices) * TRANSITIONS_PER_PAIR),
    )


@kernel
def lay_grid(model: TabularModel, sensors: Array) -> None:
    """Forget everything, and cut the range seen of each real-valued sensor into bins."""
    exploration = model.exploration
    for state in range(exploration.states):
        here = model.states[state]
        here.allowed = here.starts = here.greedy_choices = 0
        for pair in model.pairs[state]:
            pair.tries, pair.reward, pair.transition, pair.may_be_truncated = 0, 0.0, 0, False
    for slot in range(len(model.slots)):
        model.slots[slot] = 0
    exploration.states, exploration.transitions, exploration.timeouts, exploration.full = (
        0,
        0,
        0,
        False,
    )
    for sensor in range(len(model.widths)):
        span = sensors[sensor].span_high - sensors[sensor].span_low
        if sensors[sensor].kind == LINEAR and not sensors[sensor].whole:
            model.widths[sensor] = shortened((span if span > 0 else 1.0) / exploration.bins, 2)


@kernel
def make_room(model: TabularModel, sensors: Array) -> None:
    """Start a full model again on a coarser grid, or give it up."""
    model.exploration.bins *= COARSENING
    model.exploration.usable = model.exploration.bins >= FEWEST_BINS
    if model.exploration.usable:
        lay_grid(model, sensors)


@kernel
def locate(model: TabularModel, readings: Array) -> int:
    """Give the state that the sensors show. Its readings are the middles of their bins."""
    key, exploration = np.uint64(0), model.exploration
    for sensor in range(len(readings)):
        value, width = readings[sensor].value, model.widths[sensor]
        value = value // width if width else value
        key = blend(key, int(value) if abs(value) < 2.0**62 else 1 << 62)
        key = blend(key, readings[sensor].bits)
    slot = int(np.int64(key % np.uint64(len(model.slots))))
    while model.slots[slot]:
        if model.states[model.slots[slot] - 1].key == key:
            return int(model.slots[slot]) - 1
        slot = (slot + 1) % len(model.slots)
    state = int(exploration.states)
    if state == len(model.states):
        exploration.full = True
        return 0
    model.slots[slot] = exploration.states = state + 1
    model.states[state].key = key
    for sensor in range(len(readings)):
        kept, width = model.readings[state, sensor], model.widths[sensor]
        assign(kept, readings[sensor])
        if width:
            kept.value = (kept.value // width + 0.5) * width
    return state


@kernel
def note_move(model: TabularModel, reward: float, reached: int, at_limit: bool) -> None:
    """Note where the last move led, which is NOTHING if it ended the episode.

    An episode as long as any may have been ended by a time limit and not by the move. That is
    believed only until the pair is seen at another time.
    """
    exploration = model.exploration
    pair = model.pairs[exploration.state, exploration.choice]
    exploration.timeouts += at_limit
    if at_limit and pair.tries and not pair.may_be_truncated:
        return
    if pair.may_be_truncated and not at_limit:
        pair.tries, pair.reward = 0, 0.0
    pair.may_be_truncated = at_limit
    pair.tries += 1
    pair.reward += reward
    if reached == NOTHING:
        return
    transition = pair.transition
    while transition and model.transitions[transition].state != reached:
        transition = model.transitions[transition].next
    if transition:
        model.transitions[transition].count += 1
    elif exploration.transitions + 1 < len(model.transitions):
        exploration.transitions += 1
        added = model.transitions[exploration.transitions]
        added.pair = exploration.state * len(model.choices) + exploration.choice
        added.state, added.next, added.count, pair.transition = (
            reached,
            pair.transition,
            1,
            exploration.transitions,
        )
    else:
        exploration.full = True
