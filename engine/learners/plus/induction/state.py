"""Everything that induction knows between two episodes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.jit import by_reference
from saga.engine.learners.plus.champion import OWN_PLANS, ChampionState, new_champion_state
from saga.engine.learners.plus.induction.features import Features, list_features
from saga.engine.learners.plus.induction.fitting.experience import new_experience
from saga.engine.learners.plus.induction.fitting.state import MOST_BINS, Fit, Learned, new_fit
from saga.engine.learners.plus.parameters import PARAMETERS
from saga.engine.learners.verdict import Evidence
from saga.engine.operators.workspace import Workspace
from saga.engine.play.tally import Tally
from saga.engine.records import Array, Grid, Record, Records, new_record, new_records, unsaved
from saga.engine.rules.arrays import NOTHING, ActionRow
from saga.engine.rules.definitions import harmonised
from saga.engine.rules.derived import with_derived
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Numeric, Order, Schema, named_codes
from saga.engine.worlds.world import World

ASKER = OWN_PLANS  # a plan of one rule, which gives the answer that is being tried

MOST_ANSWERS = MOST_WRITTEN_RULES = 1000
# In a compiled world. A Python one has a quarter of the first two, and a hundredth of the last.
FIRST_CASES, SURVEY_CASES, MOST_CASES = 1024, 4096, 1 << 21
THOROUGH_CASES = 1 << 15  # of a table: from so many on, the list is annealed
MOST_BITS, FEWEST_BINS = 1 << 31, 16  # of the sets of cases that numbers take
MOST_BYTES = 1 << 30  # of all experience
MOST_SIZES, LONGEST_SHORTER = 20, 48  # how many shorter lists are kept, and their most rules

SURVEYING, CUTTING, GATHERING, PASSING, ANNEALING = range(5)


class InductionState(Record):
    phase: int
    surveyed: int
    cases: int  # of which every answer has been tried
    taken_in: int  # of those, the ones that the list is fitted to
    tried: int  # answers of the next case, or seeds of the next to survey
    tries: int  # of a case
    wanted: int
    most_cases: int
    refit_cases: int  # what `most_cases` becomes once a table's held-out rows may be used
    thorough_cases: int
    is_finite: bool  # `most_cases` are all that there are to learn from
    confirm: int
    patience: float
    passes: int  # on these cases
    settled_at: int  # the cases that there were when the rules last changed
    annealed_at: int
    rounds: int  # of annealing, still to come
    trials: int  # in this round
    began: int  # the work at which it began
    most_rules: int  # of the list that is set aside while shorter ones are sought, or 0
    sizes: int  # how many of those have been kept
    are_sizes_due: bool  # they have been scored, and are yet to be attached to the run
    are_overrides_due: bool
    promotions: int
    mean_payoff: float  # of the champion, when it was promoted


class Sums(Record):
    """The payoffs of a shorter list, or the gains of overriding a written rule."""

    count: int  # the list's rules, or the cases in which the rule was overridden
    cases: int
    is_fresh: bool
    payoff: float
    squares: float


class Held(Record):
    """How much of the experience is in memory. A restored run has none."""

    surveyed: int
    is_cut: bool
    cases: int
    tried: int


@unsaved
@by_reference
class Outcomes(NamedTuple):
    held: Held
    payoffs: Array  # [answer], in the case that is being tried
    won: Array  # [answer]: a set of cases
    deciders: Array  # [champion or challenger, case]: the place of the rule that answers


@by_reference
class Induction(NamedTuple):
    workspace: Workspace
    champion_state: ChampionState
    state: InductionState
    answers: Records[ActionRow]
    seed_payoffs: Array  # [seed], over the survey
    tally: Tally
    evidence: Evidence
    fit: Fit
    shorter: Grid[Learned]  # [size]
    sizes: Records[Sums]
    overrides: Records[Sums]  # [written rule]
    features: Features
    outcomes: Outcomes


def answers_of(world: World) -> list[tuple[int, int]]:
    """List a world's actions with their values, if each episode is one choice among those."""
    actions = world.schema.actions
    choices = [None if action.may_be_impossible else named_codes(action) for action in actions]
    alone = world.schema.groups is None or len(actions) == 1
    if not (world.one_move and world.seats == 1 and alone and all(choices)):
        return []
    answers = [(name, value) for name, values in enumerate(choices) for value in values or ()]
    return answers if len(answers) <= MOST_ANSWERS else []


def with_lets(schema: Schema, seeds: Sequence[Plan]) -> Schema:
    """Add the seeds' lets, which learned rules may test too. Their readings follow the world's."""
    if not (seeds and (plan := harmonised(seeds)[0]).lets):
        return schema
    sensors = with_derived(schema, plan).sensors[: len(schema.sensors) + len(plan.lets)]
    return replace(schema, sensors=sensors)


def _tries_nothing(world: World) -> bool:
    """Say whether doing nothing may be the best answer, as it never is where a label must match."""
    has_orders = any(isinstance(action, Order) for action in world.schema.actions)
    return world.held_out is None and (has_orders or not world.pays_only_wins)


def new_induction(
    world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int
) -> Induction:
    workspace, champion_state = new_champion_state(
        world, seeds, int(values["max_rules"]), seed, (1,)
    )
    pairs, state = answers_of(world), new_record(InductionState)
    answers = np.array([(name, NOTHING, value, 0) for name, value in pairs], ActionRow.dtype)
    room, is_graded = int(workspace.game.plans[ASKER].room), not world.pays_only_wins
    written = min(sum(len(each.rules) for each in seeds), room)

    schema = with_lets(world.schema, seeds)
    numeric = sum(isinstance(sensor, Numeric) for sensor in schema.sensors)
    cases = int(min(champion_state.cases, MOST_CASES // champion_state.move_cost**2))
    bins = min(max(MOST_BITS // (cases * max(numeric, 1)), FEWEST_BINS), MOST_BINS)
    sources, features = list_features(schema, written, bins)
    a_case = 2 * len(features) + features["bins"].sum() // 8 + 4 * len(pairs) * is_graded
    state.refit_cases = min(cases, max(MOST_BYTES // (a_case + 1), FIRST_CASES))
    state.most_cases = min(state.refit_cases, champion_state.cases - (world.held_out or 0))
    state.is_finite = world.held_out is not None or state.most_cases == champion_state.cases
    # Elsewhere the last half of the cases only tests what the first half has taught.
    state.thorough_cases = state.most_cases // 2
    if state.is_finite:
        state.thorough_cases = min(THOROUGH_CASES, state.most_cases)
    fewer = 1 if world.compiled else 4
    state.wanted = min(FIRST_CASES // fewer, state.thorough_cases)
    state.tries = len(pairs) + _tries_nothing(world)
    state.confirm, state.patience = int(values["confirm"]), float(values["patience"])

    experience = new_experience(features, len(pairs) + 1, int(state.refit_cases), is_graded)
    fit = new_fit(experience, max(room, written + 1))
    (usual_price,) = (each.default for each in PARAMETERS if each.name == "rule_price")
    fit.state.thrift = float(values["rule_price"]) / float(usual_price)
    surveyed = min(SURVEY_CASES // fewer, state.most_cases) * (numeric > 0 or len(seeds) > 1)
    return Induction(
        workspace,
        champion_state,
        state,
        cast(Records[ActionRow], answers),
        np.zeros(len(seeds)),
        new_record(Tally),
        new_record(Evidence),
        fit,
        new_records(Learned, (MOST_SIZES, written + LONGEST_SHORTER)),
        new_records(Sums, MOST_SIZES),
        new_records(Sums, written),
        Features(sources, np.zeros(len(experience.cut_costs)), np.zeros((numeric, surveyed))),
        Outcomes(
            new_record(Held),
            np.zeros(len(pairs) + 1),
            np.zeros(experience.right.shape, np.int64),
            np.zeros((2, state.refit_cases), np.int16),
        ),
    )
