"""Everything that induction knows between two episodes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.jit import by_reference
from saga.engine.learners.plus.champion import MOST_CONDITIONS, OWN_PLANS, new_court
from saga.engine.operators.workspace import Workspace
from saga.engine.play.tally import TALLY
from saga.engine.records import Array, Record, layout, new_record, unsaved
from saga.engine.rules.arrays import ACTION, CONDITION, NOTHING, WORD_BITS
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

# A surveyed value, with the fields by which `rank` sorts.
SURVEYED = layout(rule="i8", bid="f8")

# A conjunction of the catalogue's elementary conditions, by their columns.
CLAUSE = layout(count="i8", columns=("i4", (MOST_CONDITIONS,)), gain="f8")

# A learned rule: its answer, its clause now and before, and its place in the champion.
LEARNED = layout(answer="i8", clause=CLAUSE, earlier=CLAUSE, identity="i8", operator="i8")

CLOCK = layout(
    phase="i8",
    cuts="i8",  # for each numeric sensor
    columns="i8",
    surveyed="i8",
    rows="i8",  # cases of which every answer has been tried
    tried="i8",  # answers of the next case
    wanted="i8",
    most_rows="i8",
    refit_rows="i8",  # what `most_rows` becomes once a table's held-out rows may be used
    confirm="i8",
    patience="f8",
    rules="i8",
    rank="i8",  # where a pass is: a place in the order of answers, and a rule
    rule="i8",
    failures="i8",
    passes="i8",  # on these rows
    idle_passes="i8",
    changed="?",
    settled_at="i8",  # the rows that there were when the rules last changed
    errors="i8",
    least_cost="f8",
    literal_cost="f8",  # in errors, in the whole plan
    price="f8",  # and in a rule for the answer in hand
    miss_cost="f8",
    accuracy="f8",
    win_payoff="f8",
    work="i8",
)


@unsaved  # it is gathered again, by playing the same cases
@by_reference
class Experience(NamedTuple):
    """Sets of cases, one bit a case."""

    held: Record  # how many rows these arrays hold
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
    court: Record
    clock: Record
    answers: Array  # ACTION
    order: Array  # of the answers, rarest first; the last is the default
    catalogue: Array  # CONDITION, in pairs of opposites
    members: Array
    survey: Array  # SURVEYED[numeric sensor, row]
    learned: Array  # the last is the default rule
    tally: Record
    clauses: Array  # CLAUSE: the best so far, the one being built, and a spare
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
    pairs, clock = answers_of(world) or [], new_record(CLOCK)
    answers = np.array([(name, NOTHING, value, 0) for name, value in pairs], ACTION)
    numeric = sum(isinstance(sensor, Numeric) for sensor in world.schema.sensors)
    rows = int(min(court.cases, MOST_ROWS // court.move_cost**2))

    affordable = min(MOST_BITS // rows, MOST_CUT_COLUMNS) // (2 * max(numeric, 1))
    clock.cuts = min(max(affordable, FEWEST_CUTS), MOST_CUTS)
    columns = sum(map(_fixed_columns, world.schema.sensors)) + 2 * numeric * int(clock.cuts)
    columns += numeric**2 * (numeric <= MOST_COMPARED_SENSORS)
    clock.refit_rows = min(rows, max(2 * MOST_BITS // max(columns, 1), FIRST_ROWS))
    clock.most_rows = min(clock.refit_rows, court.cases - (world.held_out or 0))
    clock.wanted = min(FIRST_ROWS, clock.most_rows)
    clock.confirm, clock.patience = values["confirm"], values["patience"]
    if world.held_out is not None:  # any row of a table may be the exception
        clock.confirm = clock.refit_rows

    room = int(workspace.game.plans[ASKER].room)
    words = (int(clock.refit_rows) // WORD_BITS + 8) | 8  # so that columns do not share cache lines
    holds, right, seeded, covers, work = (
        np.zeros((count, words), np.int64) for count in (columns, len(answers), 3, room, 3)
    )
    held, places = new_record(layout(rows="i8")), np.zeros((2, SAMPLED_WORDS, 2), np.int64)
    return Induction(
        workspace,
        court,
        clock,
        answers,
        np.arange(len(answers)),
        np.zeros(columns, CONDITION),
        np.zeros((columns, workspace.game.rules.members.shape[2]), np.int64),
        np.zeros((numeric, min(SURVEY_ROWS, clock.most_rows) + 1), SURVEYED),
        np.zeros(room + 1, LEARNED),
        new_record(TALLY),
        np.zeros(3, CLAUSE),
        Experience(held, holds, right, seeded, covers, work, places),
    )
