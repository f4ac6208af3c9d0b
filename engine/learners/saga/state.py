"""Everything that the `saga` learner knows between two episodes."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Value
from saga.engine.credit.assignment import Credit, new_credit
from saga.engine.history.log import new_log
from saga.engine.jit import by_reference
from saga.engine.learners.racing import OPPONENT_PLAN, Race, new_race
from saga.engine.learners.saga.parameters import NUMBERS, SWITCHES
from saga.engine.learners.seeds import lay_out, room_for, sensor_count
from saga.engine.learners.trials import TrialState, new_trial, trial_rooms
from saga.engine.operators.parameters import Parameters
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import Candidate
from saga.engine.records import Array, Record, Records, new_record, new_records
from saga.engine.rules.arrays import Reading
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import World

SPARE_CONDITIONS = 4  # beyond one a sensor, for a child that CONDITION_CHECK has not trimmed


class SagaState(Record):
    started: bool
    sides: int  # how many populations learn
    practised: int  # episodes of learning, by all plans
    has_wins: bool
    knows_top: bool
    top_payoff: float  # the world's, or else the best seen
    lowest_payoff: float  # the lowest seen, or 0
    has_unbounded: bool
    spans_grew: bool
    operating: bool  # the plan is past its threshold
    rules_used: int


class Lesson(Record):
    """One use of one rule, drawn from those of the episode, for its closing operator to work on."""

    rule: int
    digest: np.uint64
    move: int
    heard: Reading


@by_reference
class Saga(NamedTuple):
    """The game's plans: the population, as many to breed into, and those of a race."""

    workspace: Workspace
    parameters: Parameters
    state: SagaState
    trial: TrialState
    race: Race
    lesson: Lesson
    lesson_readings: Records[Reading]
    credit: Credit
    ranking: Records[Candidate]  # scratch space for all rules
    pool: Array


Sides = tuple[Saga, Saga]  # predators A and B, or else the one population twice


def new_saga(world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int) -> Saga:
    parameters, state = new_record(Parameters), new_record(SagaState)
    for setting in NUMBERS:
        parameters[setting.name] = values[setting.name]
    count, room = int(parameters.plans), room_for(int(parameters.max_rules), seeds)
    if len(seeds) > count:
        raise UsageError(f"{len(seeds)} seeds need as many plans: set plans={len(seeds)}.")

    rooms = [room] * (2 * count) + trial_rooms(room, len(seeds))
    game, operator_state = lay_out(
        world, seeds, rooms, 0, sensor_count(world, seeds) + SPARE_CONDITIONS, seed
    )
    game.seats[1].plan = len(rooms) + OPPONENT_PLAN
    for operator in SWITCHES:
        operator_state.enabled[operator] = values[operator.name.lower()]

    state.has_wins, state.knows_top = world.has_wins, world.top_payoff is not None
    state.top_payoff = -math.inf if world.top_payoff is None else world.top_payoff
    state.has_unbounded = bool(game.tables.sensors["unbounded"].any())
    trial = new_trial(world, parameters.trial_cases, parameters.trial_gap, len(seeds))
    state.sides = 1
    return Saga(
        Workspace(game, new_log(game.rules, count, room), operator_state),
        parameters,
        state,
        trial,
        new_race(game, world, seeds, trial.cases),
        new_record(Lesson),
        np.zeros_like(game.board.readings),
        new_credit(values, room),
        new_records(Candidate, count * room + 1),
        np.zeros(count, np.int64),
    )
