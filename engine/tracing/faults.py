"""Playing again the episode in which a world failed."""

from copy import copy
from dataclasses import replace
from typing import cast

from saga.engine.rules.plan import Plan
from saga.engine.tracing.replay import replay
from saga.engine.tracing.traces import Episode, Forced
from saga.engine.worlds.bridge import BridgedWorld
from saga.engine.worlds.user_code import Fault
from saga.engine.worlds.world import World


def trace_fault(
    world: World, fault: Fault, plan: Plan | None = None, forced: Forced | None = None
) -> Episode:
    """Give the moves that led to a WorldError's `fault`. The last is chosen, but not made.

    If it came in frozen play, give that `plan`, so that each move has its rules.
    """
    if not fault.move:
        return Episode((), 0.0, False, fault.case, cut=True)
    rehearsal = cast(BridgedWorld, copy(world if plan else world.against(None)))
    rehearsal.rehearsed = fault
    forced = forced if plan else cast(Forced, dict(enumerate(fault.actions)))
    return replace(replay(plan or Plan(), rehearsal, fault.case, forced=forced), cut=True)
