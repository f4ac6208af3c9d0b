"""Everything that induction knows between two episodes."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple, cast

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.jit import by_reference
from saga.engine.learners.plus.champion import MOST_CONDITIONS, OWN_PLANS, ChampionState, new_court
from saga.engine.operators.workspace import Workspace
from saga.engine.play.tally import Tally
from saga.engine.records import (
    Array,
    Grid,
    Record,
    Records,
    new_record,
    new_records,
    unsaved,
)
from saga.engine.rules.arrays import NOTHING, WORD_BITS, ActionRow, ConditionRow
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Boolean, Identifier, List, Numeric, Pattern, Tree, named_codes
from saga.engine.worlds.world import World

ASKER = OWN_PLANS  # a plan of one rule, which gives the answer that is being tried

MOST_ANSWERS = 1000
FIRST_ROWS, SURVEY_ROWS, MOST_ROWS = 1024, 4096, 1 << 21
MOST_BITS = 1 << 31  # of experience
FEWEST_CUTS, MOST_CUTS, MOST_CUT_COLUMNS, MOST_COMPARED_SENSORS = 16, 128, 8192, 12
SAMPLED_WORDS = 512
RULE_LENGTH = 2  # what a rule costs besides its literals, in literals

SURVEYING, GATHERING, REVISING, ADDING = range(4)


class Surveyed(Record):
    """A surveyed value, with the fields by which `rank` sorts."""

    rule: int
    bid: float


class Clause(Record):
    """A conjunction of the catalogue's elementary conditions, by their columns."""

    count: int
    columns: Annotated[Array, ("i4", (MOST_CONDITIONS,))]
    gain: float


class Learned(Record):
    """A learned rule: its answer, its clause now and before, and its place in the champion."""

    answer: int
    clause: Clause
    earlier: Clause
    identity: int
    operator: int


class Held(Record):
    rows: int


class InductionState(Record):
    phase: int
    cuts: int  # for each numeric sensor
    columns: int
    surveyed: int
    rows: int  # cases of which every answer has been tried
    tried: int  # answers of the next case
    wanted: int
    most_rows: int
    refit_rows: int  # what `most_rows` becomes once a table's held-out rows may be used
    confirm: int
    patience: float
    rules: int
    rank: int  # where a pass is: a place in the order of answers, and a rule
    rule: int
    failures: int
    passes: int  # on these rows
    idle_passes: int
    changed: bool
    settled_at: int  # the rows that there were when the rules last changed
    errors: int
    least_cost: float
    literal_cost: float  # in errors, in the whole plan
    price: float  # and in a rule for the answer in hand
    miss_cost: float
    accuracy: float
    win_payoff: float
    work: int


@unsaved  # it is gathered again, by playing the same cases
@by_reference
class Experience(NamedTuple):
    """Sets of cases, one bit a case."""

    held: Held  # how many rows these arrays hold
    columns: Array  # [column]: the cases in which an elementary condition holds
    right: Array  # [answer]: the cases that it wins
    seed: Array  # [SEED_WINS, SEED_ANSWERS, SEED_LEADS]
    covers: Array  # [rule]
    work: Array  # [WANTED, UNWANTED, COVER], scratch
    places: Array  # scratch: some words of the wanted and the unwanted cases, as (place, bits)


SEED_WINS, SEED_ANSWERS, SEED_LEADS = range(3)
WANTED, UNWANTED, COVER = range(3)


@by_reference
class Induction(NamedTuple):
    workspace: Workspace
    court: ChampionState
    clock: InductionState
    answers: Records[ActionRow]
    order: Array  # of the answers, rarest first; the last is the default
    catalogue: Records[ConditionRow]  # in pairs of opposites
    members: Array
    survey: Grid[Surveyed]  # [numeric sensor, row]
    learned: Records[Learned]  # the last is the default rule
    tally: Tally
    clauses: Records[Clause]  # the best so far, the one being built, and a spare
    experience: Experience


def answers_of(world: World) -> list[tuple[int, int]] | None:
    """List a world's actions with their values, if each episode is one right or wrong answer."""
    actions = world.schema.actions
    choices = [None if action.may_be_impossible else named_codes(action) for action in actions]
    alone = world.schema.groups is None or len(actions) == 1
    if not (world.one_move and world.has_wins and world.seats == 1 and alone and all(choices)):
        return None
    answers = [(name, value) for name, values in enumerate(choices) for value in values or ()]
    return answers if len(answers) <= MOST_ANSWERS else None


def _fixed_columns(sensor: Identifier) -> int:
    if isinstance(sensor, List | Tree):
        return 2 * len(sensor.values)
    return 2 * sensor.bits if isinstance(sensor, Pattern) else 2 * isinstance(sensor, Boolean)


def new_induction(
    world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int
) -> Induction:
    workspace, court = new_court(world, seeds, int(values["max_rules"]), seed, (1,))
    pairs, clock = answers_of(world) or [], new_record(InductionState)
    answers = np.array([(name, NOTHING, value, 0) for name, value in pairs], ActionRow.dtype)
    numeric = sum(isinstance(sensor, Numeric) for sensor in world.schema.sensors)
    numeric += len(workspace.game.board.readings) - len(world.schema.sensors)  # the derived ones
    rows = int(min(court.cases, MOST_ROWS // court.move_cost**2))

    affordable = min(MOST_BITS // rows, MOST_CUT_COLUMNS) // (2 * max(numeric, 1))
    clock.cuts = min(max(affordable, FEWEST_CUTS), MOST_CUTS)
    columns = sum(map(_fixed_columns, world.schema.sensors)) + 2 * numeric * int(clock.cuts)
    columns += numeric**2 * (numeric <= MOST_COMPARED_SENSORS)
    clock.refit_rows = min(rows, max(2 * MOST_BITS // max(columns, 1), FIRST_ROWS))
    clock.most_rows = min(clock.refit_rows, court.cases - (world.held_out or 0))
    clock.wanted = min(FIRST_ROWS, clock.most_rows)
    clock.confirm, clock.patience = int(values["confirm"]), float(values["patience"])
    if world.held_out is not None:  # any row of a table may be the exception
        clock.confirm = clock.refit_rows

    room = int(workspace.game.plans[ASKER].room)
    words = (int(clock.refit_rows) // WORD_BITS + 8) | 8  # so that columns do not share cache lines
    holds, right, seeded, covers, work = (
        np.zeros((count, words), np.int64) for count in (columns, len(answers), 3, room, 3)
    )
    held, places = new_record(Held), np.zeros((2, SAMPLED_WORDS, 2), np.int64)
    return Induction(
        workspace,
        court,
        clock,
        cast(Records[ActionRow], answers),
        np.arange(len(answers)),
        new_records(ConditionRow, columns),
        np.zeros((columns, workspace.game.rules.members.shape[2]), np.int64),
        new_records(Surveyed, (numeric, min(SURVEY_ROWS, clock.most_rows) + 1)),
        new_records(Learned, room + 1),
        new_record(Tally),
        new_records(Clause, 3),
        Experience(held, holds, right, seeded, covers, work, places),
    )
