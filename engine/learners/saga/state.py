"""Everything that the `saga` learner knows between two episodes."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.errors import UsageError
from saga.engine.jit import by_reference
from saga.engine.learners.saga.parameters import NUMBERS, SWITCHES
from saga.engine.learners.seeds import room_for, write_seeds
from saga.engine.operators.nursery import DESK, SPARE_SLOTS, Nursery
from saga.engine.play.game import CANDIDATE, new_game
from saga.engine.play.tally import TALLY
from saga.engine.records import Array, Record, layout, new_record
from saga.engine.rules.arrays import READING
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.plan import Plan
from saga.engine.runs.log import new_log
from saga.engine.settings import Value
from saga.engine.worlds.world import World

SPARE_CONDITIONS = 4  # beyond one a sensor, for a child that CONDITION_CHECK has not trimmed
MOST_CONDITION_SLOTS = 50_000_000

KNOBS = layout(**{setting.name: type(setting.default) for setting in NUMBERS})

CLOCK = layout(
    started="?",
    practised="i8",  # episodes of learning, by all plans
    has_wins="?",
    knows_top="?",
    top_payoff="f8",  # the world's, or else the best seen
    lowest_payoff="f8",  # the lowest seen, or 0
    has_unbounded="?",
    spans_grew="?",
    # Within an episode:
    adaptation="f8",
    operating="?",  # the plan is past its threshold
    earners="i8",  # how many rules acted on the last move
    rules_used="i8",
)

# One use of one rule, drawn from those of the episode, for its closing operator to work on.
LESSON = layout(rule="i8", digest="u8", move="i8", heard=READING)

TRIAL = layout(
    cases="i8",
    seeds="i8",
    seeds_tried="i8",
    due="i8",  # at this many episodes of learning
    running="?",
    source="i8",
    tally=TALLY,
    best=TALLY,
    best_size="i8",
)


@by_reference
class Saga(NamedTuple):
    """The game's plans are the population, as many again to breed into, and these two more."""

    nursery: Nursery
    knobs: Record
    clock: Record
    trial: Record
    lesson: Record
    lesson_readings: Array
    earners: Array  # the rules that acted on the last move
    ranking: Array  # CANDIDATE, scratch space for all rules
    pool: Array


TRIAL_PLAN, OPPONENT_PLAN = -2, -1


def new_saga(world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int) -> Saga:
    knobs, clock, trial, desk = map(new_record, (KNOBS, CLOCK, TRIAL, DESK))
    for setting in NUMBERS:
        knobs[setting.name] = values[setting.name]
    for operator in SWITCHES:
        desk.enabled[operator] = values[operator.name.lower()]
    count, room = int(knobs.plans), room_for(int(knobs.max_rules), seeds)
    if len(seeds) > count:
        raise UsageError(f"{len(seeds)} seeds need as many plans: set plans={len(seeds)}.")

    rooms = [room] * (2 * count + 1) + [0]
    desk.draft, desk.memory = sum(rooms), sum(rooms) + SPARE_SLOTS
    tuples = len(world.schema.sensors) + SPARE_CONDITIONS
    if 2 * desk.memory * tuples > MOST_CONDITION_SLOTS:
        raise UsageError(f"{count} plans of {room} rules need too much memory. Use fewer plans.")
    encoder = Encoder(world.schema, (seeds or [Plan()])[0].bits)
    rules = encoder.new_rules(2 * desk.memory, seeds, tuples)
    messages = max(plan.messages for plan in seeds or [Plan()])
    game = new_game(world, encoder, rules, rooms, messages, seed)
    game.plans["messages"], game.seats[1].plan = messages, len(rooms) + OPPONENT_PLAN
    write_seeds(game, encoder, seeds)

    clock.has_wins, clock.knows_top = world.has_wins, world.top_payoff is not None
    clock.top_payoff = -math.inf if world.top_payoff is None else world.top_payoff
    clock.has_unbounded = game.tables.sensors["unbounded"].any()
    trial.cases, trial.seeds = min(knobs.trial_cases, world.cases or math.inf), len(seeds)
    trial.due = trial.cases * knobs.trial_gap
    return Saga(
        Nursery(game, new_log(rules, count, room), desk),
        knobs,
        clock,
        trial,
        new_record(LESSON),
        np.zeros_like(game.board.readings),
        np.zeros(room, np.int64),
        np.zeros(count * room + 1, CANDIDATE),
        np.zeros(count, np.int64),
    )
