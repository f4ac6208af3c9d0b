"""Everything that a classifier system knows between two episodes."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Value
from saga.engine.credit.assignment import Credit, new_credit
from saga.engine.history.log import new_log
from saga.engine.jit import by_reference
from saga.engine.learners.classifier.genome import Genome, new_genome
from saga.engine.learners.classifier.parameters import EVERY_PARAMETER, EVOLUTION, SWITCHES, TAGGED
from saga.engine.learners.racing import OPPONENT_PLAN, Race, new_race
from saga.engine.learners.seeds import lay_out, room_for, sensor_count
from saga.engine.learners.trials import TrialState, new_trial, trial_rooms
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import Candidate
from saga.engine.records import Array, Grid, Record, Records, new_record, new_records
from saga.engine.rules.arrays import Reading
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Order, Schema
from saga.engine.worlds.world import World

LIVE_PLAN = 0
NOW, BEFORE, LESSON = range(3)  # the situations that are kept
DEFERRED_FROM = 64  # rules. Fewer are taxed sooner than their deferred taxes are worked out.
_NO_GENES = Schema([], [Order("none")])


class ClassifierParameters(Record):
    max_rules: int
    initial_strength: float
    inheritance: float
    p_wild_sensed: float
    p_wild_heard: float
    threshold: int
    period: int
    p_trigger: float
    p_mutation: float
    p_replication: float
    crowding_factor: int
    crowding_pool: int
    repair_rise: float
    repair_fall: float
    trial_cases: int
    trial_gap: int
    offspring: int
    p_crossover: float
    group_bids: bool
    group_parents: bool
    whole_tags: bool
    group_deletion: bool
    tag_bits: int
    form_rate: float
    pays_each_move: bool
    evolves: bool
    has_wins: bool
    one_move: bool


class ClassifierState(Record):
    started: bool
    success_rate: float
    operating: bool  # the run is past its threshold
    paid: float  # how much of the payoff the bucket brigade has had
    steps: int  # cycles in which rules have acted
    actors: int  # how many acted in the last of those
    lesson_move: int  # the move that NEW_RULE would repeat


@by_reference
class Classifier(NamedTuple):
    workspace: Workspace
    credit: Credit
    genome: Genome
    parameters: ClassifierParameters
    state: ClassifierState
    trial: TrialState
    race: Race
    situations: Grid[Reading]  # [situation, sensor], with the first message after the sensors
    lesson: Array  # the genes of the rule that acted in the situation LESSON
    actors: Array  # the rules that acted in the situation BEFORE, best first
    opening: Array  # each rule's strength when the episode began; infinite once it is coupled
    ranking: Records[Candidate]  # scratch space


def new_classifier(world: World, plan: Plan, given: Mapping[str, Value], seed: int) -> Classifier:
    """Set up a system that starts from a plan. Parameters that are not given take their defaults.

    A plan with no rules is filled with random ones.
    """
    values = {setting.name: setting.default for setting in EVERY_PARAMETER} | dict(given)
    parameters = _new_parameters(world, values)
    if parameters.evolves and sensor_count(world, [plan, world.opponent or Plan()]) > len(
        world.schema.sensors
    ):
        raise UsageError(
            "This learner evolves bits, so it can test no let or formula. Use saga or saga-plus."
        )
    room = room_for(int(parameters.max_rules), [plan]) if parameters.evolves else len(plan.rules)
    seeds = [plan] * bool(plan.rules)
    rooms = [room, *trial_rooms(room if parameters.trial_gap else 0, len(seeds))]
    game, operator_state = lay_out(world, [plan], rooms, LIVE_PLAN, len(world.schema.sensors), seed)
    game.seats[1].plan = len(rooms) + OPPONENT_PLAN
    for operator in SWITCHES:
        operator_state.enabled[operator] = values[operator.name.lower()]

    credit = new_credit(values, room)
    credit.terms.defers, credit.terms.group_bids = room >= DEFERRED_FROM, parameters.group_bids
    credit.terms.draws_auction = values["auction"] == "stochastic"
    credit.terms.draws_conflict = values["conflict"] == "stochastic"
    trial = new_trial(world, parameters.trial_cases, parameters.trial_gap, len(seeds))
    trial.wait = 0 if seeds else trial.wait
    genome = new_genome(world.schema if parameters.evolves else _NO_GENES, plan)
    return Classifier(
        Workspace(game, new_log(game.rules, 1, room), operator_state),
        credit,
        genome,
        parameters,
        new_record(ClassifierState),
        trial,
        new_race(game, world, seeds if trial.gap else [], trial.cases),
        new_records(Reading, (LESSON + 1, len(game.tables.sensors))),
        genome.genes[0].copy(),
        np.zeros(room, np.int64),
        np.zeros(room),
        new_records(Candidate, room + 1),
    )


def _new_parameters(world: World, values: Mapping[str, Value]) -> ClassifierParameters:
    parameters = new_record(ClassifierParameters)
    for name in (*(setting.name for setting in (*EVOLUTION, *TAGGED)), "form_rate"):
        parameters[name] = values[name]
    parameters.pays_each_move = values["payday"] == "move" and not world.pays_only_wins
    parameters.evolves = parameters.max_rules > 0
    parameters.has_wins, parameters.one_move = world.has_wins, world.one_move
    return parameters
