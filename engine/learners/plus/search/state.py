"""Everything that the search knows between two episodes."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.jit import by_reference, kernel
from saga.engine.learners.plus.champion import OWN_PLANS, new_court
from saga.engine.learners.plus.search.atlas import Atlas, is_real, new_atlas
from saga.engine.operators.workspace import Workspace
from saga.engine.play.tally import TALLY
from saga.engine.records import Array, Record, layout, new_record
from saga.engine.rules.arrays import ACTION, READING
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import World

# A rival to the champion, grown afresh; the plan being bred from; the archive's best on its case;
# and the slots of all the archive's other plans.
RIVAL, PARENT, WALKER, SHELF = range(OWN_PLANS, OWN_PLANS + 4)
SHELF_PLANS = 12  # of the largest size; far more of the usual size

MOST_CASES, MOST_ENTRIES, NOVELTY_SLOTS = 1 << 17, 1 << 10, 1 << 14
TRACED_READINGS, LEAST_TRACED_MOVES, MOST_TRACED_MOVES = 1 << 16, 256, 4096

# Effort is counted in moves, never in seconds, so that a run does not depend on the machine.
EPISODE_EFFORT = 10  # of starting one
RULES_PER_EFFORT = 32  # matching this many takes as long as a move
PATIENCE, YOUTH = 20_000_000, 2_000_000

SEARCHING, TIDYING, SHRINKING = range(3)
# Each job is an episode, but that Python sees to CHART and then leaves CHARTED.
NO_JOB, SAMPLE, REPLAY, PROBE, RACE, SURVEY, CHART, CHARTED = range(8)

# One move of a trace: the rule that led it, the message heard, and what was done.
STEP = layout(identity="i8", heard=READING, action=ACTION, doing="u8")

# An episode that was played. Its trace is `moves` rows from `first` on, all of it if `whole`.
# The `price` of a lost game has been taken off its payoff.
OUTCOME = layout(payoff="f8", price="f8", first="i4", moves="i2", whole="?", won="?")

CLOCK = layout(
    only_simplify="?",
    knows_top="?",
    top="f8",  # the world's top payoff, or else the best seen
    good_mean="f8",  # a mean payoff that counts as a solution, or else infinity
    real_share="f8",  # of the sensors, those that are real numbers on a line
    confirm="i8",
    patience="f8",
    rule_price="f8",
    trace_rows="i8",  # the most moves of one episode that are traced
    leader="i8",  # the plan being improved: CHAMPION or, when that is stuck, RIVAL
    newcomers="i8",  # identities from here up are of rules that the leader lacks
    form="f8",  # the champion's mean payoff
    phase="i8",
    job="i8",  # the next episode, and its place in the sample
    case="i8",
    effort="i8",
    gained_at="i8",  # efforts at which these last happened
    tidied_at="i8",
    shrunk_at="i8",
    leading_since="i8",
    leader_gained_at="i8",
    untidy="?",
    solved="?",  # the champion has no fault left to mend, so a shorter plan is sought
    rival_waits="?",  # to challenge the champion
    seeds_tried="i8",
    children="i8",  # since the last gain
    races="i8",
    proof="i8",  # the most cases that it has taken to show a gain
    brood="i8",  # children still to breed from PARENT
    exploring="?",  # PARENT comes from the archive
    lone_change="?",  # the child is the champion with just one change
    frontier="i8",  # the move at which it first did something new
    parent_case="i8",
    parent=OUTCOME,
    probe=OUTCOME,  # the child on that case
    raced=OUTCOME,
)

# The leader's own episodes, on cases from `offset` on.
SAMPLING = layout(
    offset="i8",
    count="i8",
    faults="i8",
    traced="i8",
    rows="i8",
    payoff="f8",
    squares="f8",
    effort="i8",
)

RACING = layout(
    kind="i8",
    running="?",
    charted="?",  # the child comes from the atlas
    mended="?",  # it has made a case as good as can be, or won it
    known="i8",  # the sample's size at the start
    start="i8",
    played="i8",
    limit="i8",
    horizon="f8",  # by this many cases, the gain must be a standard error
    probed="i8",  # the case on which the child was picked, which is no evidence
    killer="i8",
    stake="f8",  # a gain that would matter: a part of that on the probed case
    telling="f8",  # the cases played, each counted as far as that much hung on it
    handicap="f8",  # for each case, the price of the rules that the child has more
    gain="f8",
    squares="f8",
    better="i8",
    worse="i8",
    tally=TALLY,
)

ENTRY = layout(start="i8", count="i8", frontier="i8", tries="i8")
NOVELTY = layout(key="u8", move="i8")
ARCHIVING = layout(
    live="?",
    restarts="i8",
    focus="i8",
    oldest="i8",
    entries="i8",
    shelved="i8",  # slots filled, ever; the shelf is a ring
    children="i8",
    fresh_at="i8",
    walker_payoff="f8",
)

TIDYING_CURSOR = layout(edit="i8", rule="i8", variant="i8", written="?", changed="?", thorough="?")


@by_reference
class Search(NamedTuple):
    workspace: Workspace
    court: Record
    clock: Record
    sampling: Record
    sample: Array  # OUTCOME
    race: Record
    archive: Record
    entries: Array
    novelty: Array
    cursor: Record
    # Traces: the parent's, the child's, then as many of the sample's as fit.
    steps: Array
    readings: Array  # READING[row, sensor]
    relevance: Array  # each sensor's weight when a condition is drawn
    atlas: Atlas


@kernel
def youth(clock: Record) -> float:
    """Give 1 for a new leader, and a half once it has had YOUTH of effort."""
    return float(YOUTH / (YOUTH + clock.effort - clock.leading_since))


def new_search(
    world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int
) -> Search:
    workspace, court = new_court(
        world, seeds, int(values["max_rules"]), seed, (1, 1, 1, SHELF_PLANS)
    )
    clock = new_record(CLOCK)
    clock.knows_top = world.top_payoff is not None
    clock.top = -math.inf if world.top_payoff is None else world.top_payoff
    clock.good_mean = math.inf if world.good_mean is None else world.good_mean
    clock.confirm, clock.patience = values["confirm"], float(values["patience"]) * PATIENCE
    clock.rule_price = values["rule_price"]
    sensors = len(world.schema.sensors)
    clock.real_share = sum(map(is_real, world.schema.sensors)) / max(sensors, 1)
    sample_rows = max(TRACED_READINGS // max(sensors, 4), LEAST_TRACED_MOVES)
    clock.trace_rows = min(sample_rows, MOST_TRACED_MOVES)
    rows = 2 * clock.trace_rows + sample_rows
    return Search(
        workspace,
        court,
        clock,
        new_record(SAMPLING),
        np.zeros(min(court.cases, MOST_CASES), OUTCOME),
        new_record(RACING),
        new_record(ARCHIVING),
        np.zeros(MOST_ENTRIES, ENTRY),
        np.zeros(NOVELTY_SLOTS, NOVELTY),
        new_record(TIDYING_CURSOR),
        np.zeros(rows, STEP),
        np.zeros((rows, sensors), READING),
        np.ones(sensors),
        new_atlas(world),
    )
