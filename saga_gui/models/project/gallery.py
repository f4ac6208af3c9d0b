"""The worlds that the start page offers, and a glimpse of each."""

import re
from contextlib import suppress
from dataclasses import replace
from importlib.resources import as_file, files
from typing import NamedTuple

from saga.engine import Plan, SagaError, load_plan, make_world, read_plan, replay
from saga.engine.api import WORLDS, Episode, Move, World
from saga.resources import EXAMPLE_WORLDS, example_world, examples
from saga_gui.models.debug.lanes import Lane, sensor_lanes
from saga_gui.models.project.examples import example_for
from saga_gui.models.work.worker import Line

MOST_MOVES, MOST_LANES = 30, 3


class Card(NamedTuple):
    summary: str
    name: str
    is_python: bool


class Glimpse(NamedTuple):
    """An episode that has pictures or else, for a world that has none, what its sensors read."""

    episode: Episode
    lanes: list[Lane]
    actions: list[str]


def example_world_summary(name: str) -> str:
    found = re.search(r'^class .*\n\s+"""(.*?)(?:"""|$)', example_world(name)[0], re.MULTILINE)
    return found[1] if found else name


def cards() -> list[Card]:
    own = [Card(example_world_summary(name), name, True) for name in EXAMPLE_WORLDS]
    return own + [Card(world.summary, name, False) for name, world in WORLDS.items()]


def glimpses(line: Line) -> dict[str, Glimpse]:
    found = {}
    for card in cards():
        with suppress(SagaError):
            found[card.name] = _glimpse(*_example(card))
    return found


def _example(card: Card) -> tuple[Plan, World]:
    if card.is_python:
        with as_file(files("saga.resources") / "worlds" / f"{card.name}.rules") as path:
            return load_plan(path, trust=True)
    name = example_for(card.name)
    return read_plan(examples()[name]) if name else (Plan(), make_world(card.name))


def _glimpse(plan: Plan, world: World) -> Glimpse:
    episode, moves = replay(plan, world, most_moves=MOST_MOVES), list[Move]()
    if episode.picture is None:
        for case in range(min(world.cases or MOST_MOVES, MOST_MOVES)):
            if len(moves) < MOST_MOVES:
                moves += replay(plan, world, case, most_moves=MOST_MOVES).moves
    lanes = sensor_lanes(moves, world.schema.sensors[:MOST_LANES]) if moves else []
    return Glimpse(replace(episode, transfers=()), lanes, list(world.schema.action))
