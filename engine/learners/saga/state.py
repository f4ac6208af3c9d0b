"""Everything that the `saga` learner knows between two episodes."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Value
from saga.engine.credit.bank import Bank, new_bank
from saga.engine.history.log import new_log
from saga.engine.jit import by_reference
from saga.engine.learners.saga.parameters import NUMBERS, SWITCHES
from saga.engine.learners.seeds import lay_out, room_for
from saga.engine.learners.trials import OPPONENT_PLAN, TRIAL
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import CANDIDATE
from saga.engine.records import Array, Record, layout, new_record
from saga.engine.rules.arrays import READING
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import World

SPARE_CONDITIONS = 4  # beyond one a sensor, for a child that CONDITION_CHECK has not trimmed

KNOBS = layout(**{setting.name: type(setting.default) for setting in NUMBERS})

CLOCK = layout(
    started="?",
    sides="i8",  # how many populations learn
    practised="i8",  # episodes of learning, by all plans
    has_wins="?",
    knows_top="?",
    top_payoff="f8",  # the world's, or else the best seen
    lowest_payoff="f8",  # the lowest seen, or 0
    has_unbounded="?",
    spans_grew="?",
    # Within an episode:
    operating="?",  # the plan is past its threshold
    rules_used="i8",
)

# One use of one rule, drawn from those of the episode, for its closing operator to work on.
LESSON = layout(rule="i8", digest="u8", move="i8", heard=READING)


@by_reference
class Saga(NamedTuple):
    """The game's plans: the population, as many to breed into, one on trial and the opponent."""

    workspace: Workspace
    knobs: Record
    clock: Record
    trial: Record
    lesson: Record
    lesson_readings: Array
    bank: Bank
    ranking: Array  # CANDIDATE, scratch space for all rules
    pool: Array


Sides = tuple[Saga, Saga]  # predators A and B, or else the one population twice


def new_saga(world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int) -> Saga:
    knobs, clock, trial = map(new_record, (KNOBS, CLOCK, TRIAL))
    for setting in NUMBERS:
        knobs[setting.name] = values[setting.name]
    count, room = int(knobs.plans), room_for(int(knobs.max_rules), seeds)
    if len(seeds) > count:
        raise UsageError(f"{len(seeds)} seeds need as many plans: set plans={len(seeds)}.")

    rooms = [room] * (2 * count + 1) + [0]
    game, operator_state = lay_out(
        world, seeds, rooms, 0, len(world.schema.sensors) + SPARE_CONDITIONS, seed
    )
    game.seats[1].plan = len(rooms) + OPPONENT_PLAN
    for operator in SWITCHES:
        operator_state.enabled[operator] = values[operator.name.lower()]

    clock.has_wins, clock.knows_top = world.has_wins, world.top_payoff is not None
    clock.top_payoff = -math.inf if world.top_payoff is None else world.top_payoff
    clock.has_unbounded = game.tables.sensors["unbounded"].any()
    trial.cases, trial.seeds = min(knobs.trial_cases, world.cases or math.inf), len(seeds)
    clock.sides, trial.wait = 1, trial.cases * knobs.trial_gap
    return Saga(
        Workspace(game, new_log(game.rules, count, room), operator_state),
        knobs,
        clock,
        trial,
        new_record(LESSON),
        np.zeros_like(game.board.readings),
        new_bank(values, room),
        np.zeros(count * room + 1, CANDIDATE),
        np.zeros(count, np.int64),
    )
