"""The plan under examination: the editor's or a run's, with all that a worker needs to play it."""

from collections.abc import Mapping
from dataclasses import dataclass

from saga.engine import Plan, make_world
from saga.engine.api import Schema, World, facing, read_plans
from saga.engine.common.settings import Value


@dataclass(frozen=True)
class Subject:
    """One is made only for a world that the user permits."""

    title: str
    plan: Plan
    schema: Schema
    world_name: str
    options: Mapping[str, Value]
    identities: tuple[int, ...] = ()  # of its rules, if it is a run's
    world_revision: int = 0  # so that an edit to the world asks questions anew
    opponent: Plan | None = None

    def world(self) -> World:
        world = make_world(self.world_name, self.options)
        if world.schema != self.schema:  # it has been edited, or is a table that the plan bends
            world = read_plans([self.plan], world, None)[1]
        return facing(world, self.opponent)
