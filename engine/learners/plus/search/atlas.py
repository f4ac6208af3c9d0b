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
from saga.engine.records import Array, Int32, Record, assign, new_record, new_records
from saga.engine.rounding import shortened
from saga.engine.rules.arrays import LINEAR, NOTHING, ActionRow, Reading
from saga.engine.rules.schema import Identifier, Linear, Numeric, Pattern, Schema, named_codes
from saga.engine.worlds.world import World

MOST_PLACES, MOST_CHOICES, LINKS_PER_ROAD = 1024, 16, 8
MOST_COMBINATIONS = 4 * MOST_PLACES  # of the sensors' values; in most worlds many never occur
FEWEST_BINS, MOST_BINS, COARSENING = 4, 24, 0.85


class Place(Record):
    """A place is what the sensors read. `allowed` has a bit for each choice, and `advice` for
    the best as last charted.
    """

    key: np.uint64
    allowed: int
    starts: int
    advice: int
    curiosity: float


class Road(Record):
    """A road is a choice at a place. Links count from 1, so that 0 can end a list."""

    tries: int
    reward: float
    link: Int32
    doubtful: bool


class Link(Record):
    road: int
    place: Int32
    next: Int32
    count: int


class SurveyState(Record):
    usable: bool
    running: bool
    full: bool
    heeded: bool  # a plan from the atlas has been champion
    bins: float  # for each real-valued sensor, or 0 if there is none
    turn_at: int  # the effort at which the next round starts, or this one ends
    places: int
    links: int
    episodes: int
    longest: int
    timeouts: int  # episodes as long as any before
    place: int  # the last move, and the payoff before it
    choice: int
    payoff: float


@by_reference
class Atlas(NamedTuple):
    survey: SurveyState
    choices: Array  # ACTION
    widths: Array  # of each sensor's bins, or 0 if it has none
    slots: Array  # a hash table of places, counted from 1
    places: Array
    readings: Array  # READING[place, sensor]
    roads: Array  # ROAD[place, choice]
    links: Array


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
    """Say whether a table can hold every state exactly, so that no other model is needed."""
    sensors = world.schema.sensors
    is_discrete = not any(is_real(each) or each.unbounded for each in sensors)
    return is_discrete and world.seats == 1 and bool(_choices(world.schema))


def new_atlas(world: World) -> Atlas:
    listed = _choices(world.schema) if world.seats == 1 else []
    survey, choices = new_record(SurveyState), new_records(ActionRow, len(listed))
    survey.usable, places = bool(listed), MOST_PLACES if listed else 0
    if reals := sum(is_real(sensor) for sensor in world.schema.sensors):
        survey.bins = min(MOST_COMBINATIONS ** (1 / reals), MOST_BINS)
    choices["name"], choices["sensor"] = [name for name, _ in listed], NOTHING
    choices["value"] = [code for _, code in listed]
    return Atlas(
        survey,
        choices,
        np.zeros(len(world.schema.sensors)),
        np.zeros(2 * places, np.int32),
        new_records(Place, places),
        new_records(Reading, (places, len(world.schema.sensors))),
        new_records(Road, (places, len(choices))),
        new_records(Link, places * len(choices) * LINKS_PER_ROAD),
    )


@kernel
def lay_grid(atlas: Atlas, sensors: Array) -> None:
    """Forget everything, and cut the range seen of each real-valued sensor into bins."""
    survey = atlas.survey
    for place in range(survey.places):
        here = atlas.places[place]
        here.allowed = here.starts = here.advice = 0
        for road in atlas.roads[place]:
            road.tries, road.reward, road.link, road.doubtful = 0, 0.0, 0, False
    for slot in range(len(atlas.slots)):
        atlas.slots[slot] = 0
    survey.places, survey.links, survey.timeouts, survey.full = 0, 0, 0, False
    for sensor in range(len(atlas.widths)):
        span = sensors[sensor].span_high - sensors[sensor].span_low
        if sensors[sensor].kind == LINEAR and not sensors[sensor].whole:
            atlas.widths[sensor] = shortened((span if span > 0 else 1.0) / survey.bins, 2)


@kernel
def make_room(atlas: Atlas, sensors: Array) -> None:
    """Start a full atlas again on a coarser grid, or give it up."""
    atlas.survey.bins *= COARSENING
    atlas.survey.usable = atlas.survey.bins >= FEWEST_BINS
    if atlas.survey.usable:
        lay_grid(atlas, sensors)


@kernel
def locate(atlas: Atlas, readings: Array) -> int:
    """Give the place that the sensors show. Its readings are the middles of their bins."""
    key, survey = np.uint64(0), atlas.survey
    for sensor in range(len(readings)):
        value, width = readings[sensor].value, atlas.widths[sensor]
        value = value // width if width else value
        key = blend(key, int(value) if abs(value) < 2.0**62 else 1 << 62)
        key = blend(key, readings[sensor].bits)
    slot = int(np.int64(key % np.uint64(len(atlas.slots))))
    while atlas.slots[slot]:
        if atlas.places[atlas.slots[slot] - 1].key == key:
            return int(atlas.slots[slot]) - 1
        slot = (slot + 1) % len(atlas.slots)
    place = int(survey.places)
    if place == len(atlas.places):
        survey.full = True
        return 0
    atlas.slots[slot] = survey.places = place + 1
    atlas.places[place].key = key
    for sensor in range(len(readings)):
        kept, width = atlas.readings[place, sensor], atlas.widths[sensor]
        assign(kept, readings[sensor])
        if width:
            kept.value = (kept.value // width + 0.5) * width
    return place


@kernel
def note_move(atlas: Atlas, reward: float, reached: int, at_limit: bool) -> None:
    """Note where the last move led, which is NOTHING if it ended the episode.

    An episode as long as any may have been ended by the clock and not by the move. That is
    believed only until the road is seen at another time.
    """
    survey = atlas.survey
    road = atlas.roads[survey.place, survey.choice]
    survey.timeouts += at_limit
    if at_limit and road.tries and not road.doubtful:
        return
    if road.doubtful and not at_limit:
        road.tries, road.reward = 0, 0.0
    road.doubtful = at_limit
    road.tries += 1
    road.reward += reward
    if reached == NOTHING:
        return
    link = road.link
    while link and atlas.links[link].place != reached:
        link = atlas.links[link].next
    if link:
        atlas.links[link].count += 1
    elif survey.links + 1 < len(atlas.links):
        survey.links += 1
        added = atlas.links[survey.links]
        added.road = survey.place * len(atlas.choices) + survey.choice
        added.place, added.next, added.count, road.link = reached, road.link, 1, survey.links
    else:
        survey.full = True
