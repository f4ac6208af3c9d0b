"""Everything that the search knows between two episodes."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.jit import by_reference, kernel
from saga.engine.learners.plus.champion import OWN_PLANS, ChampionState, new_champion_state
from saga.engine.learners.plus.search.parameters import SearchParameters, search_parameters
from saga.engine.learners.plus.search.tabular.model import TabularModel, is_real, new_model
from saga.engine.operators.workspace import Workspace
from saga.engine.play.tally import Tally
from saga.engine.records import Array, Grid, Int16, Int32, Record, Records, new_record, new_records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.plan import Plan
from saga.engine.rules.program import NO_ROOM, Room
from saga.engine.worlds.world import World

# A rival to the champion, grown afresh; the plan being bred from; the archive's best on its case;
# the champion less one rule; and the slots of all the archive's other plans.
RIVAL, PARENT, ELITE, ABLATED, ARCHIVED = range(OWN_PLANS, OWN_PLANS + 5)
ARCHIVED_PLANS = 12  # of the largest size; far more of the usual size

MOST_CASES, MOST_ENTRIES, NOVELTY_SLOTS = 1 << 17, 1 << 10, 1 << 14
TRACED_READINGS, LEAST_TRACED_MOVES, MOST_TRACED_MOVES = 1 << 16, 256, 4096

# Effort is counted in moves, never in seconds, so that a run does not depend on the machine.
EPISODE_EFFORT = 10  # of starting one
RULES_PER_EFFORT = 32  # matching this many takes as long as a move
PATIENCE, YOUTH = 20_000_000, 2_000_000

SEARCHING, SIMPLIFYING, SHRINKING = range(3)
# Each job is an episode, but that Python sees to DISTIL and then leaves DISTILLED.
NO_JOB, SAMPLE, REPLAY, PROBE, SCREEN, EXPLORE, DISTIL, DISTILLED = range(8)


class TracedStep(Record):
    """One move of a trace: the rule that led it, the message heard, and what was done."""

    identity: int
    heard: Reading
    action: ActionRow
    doing: np.uint64


class Outcome(Record):
    """An episode that was played. Its trace is `moves` rows from `first` on, all of it if `whole`.
    The `price` of a lost game has been taken off its payoff.
    """

    payoff: float
    price: float
    first: Int32
    moves: Int16
    whole: bool
    won: bool


class SearchState(Record):
    knows_top: bool
    top: float  # the world's top payoff, or else the best seen
    good_mean: float  # a mean payoff that counts as a solution, or else infinity
    real_share: float  # of the sensors, those that are real numbers on a line
    confirm: int
    patience: float
    rule_price: float
    trace_rows: int  # the most moves of one episode that are traced
    leader: int  # the plan being improved: CHAMPION or, when that is stuck, RIVAL
    newcomers: int  # identities from here up are of rules that the leader lacks
    form: float  # the champion's mean payoff
    phase: int
    job: int  # the next episode, and its place in the sample
    case: int
    effort: int
    gained_at: int  # efforts at which these last happened
    simplified_at: int
    shrunk_at: int
    leading_since: int
    leader_gained_at: int
    may_simplify: bool
    solved: bool  # the champion has no fault left to mend, so a shorter plan is sought
    rival_waits: bool  # to challenge the champion
    seeds_tried: int
    children: int  # since the last gain
    screenings: int
    proof: int  # the most cases that it has taken to show a gain
    offspring: int  # children still to breed from PARENT
    from_archive: bool  # PARENT comes from the archive
    lone_change: bool  # the child is the champion with just one change
    frontier: int  # the move at which it first did something new
    parent_case: int
    parent: Outcome
    probe: Outcome  # the child on that case
    screened: Outcome


class Sampling(Record):
    """The leader's own episodes, on cases from `offset` on."""

    offset: int
    count: int
    faults: int
    traced: int
    rows: int
    payoff: float
    squares: float
    effort: int


class Screening(Record):
    kind: int
    running: bool
    distilled: bool  # the child comes from the tabular model
    mended: bool  # it has made a case as good as can be, or won it
    known: int  # the sample's size at the start
    start: int
    played: int
    limit: int
    horizon: float  # by this many cases, the gain must be a standard error
    probed: int  # the case on which the child was picked, which is no evidence
    killer: int
    stake: float  # a gain that would matter: a part of that on the probed case
    telling: float  # the cases played, each counted as far as that much hung on it
    handicap: float  # for each case, the price of the rules that the child has more
    gain: float
    squares: float
    better: int
    worse: int
    tally: Tally


class ArchiveEntry(Record):
    start: int
    count: int
    frontier: int
    tries: int


class Novelty(Record):
    key: np.uint64
    move: int


class Archiving(Record):
    live: bool
    restarts: int
    focus: int
    oldest: int
    entries: int
    stored: int  # slots filled, ever; they form a ring
    children: int
    fresh_at: int
    elite_payoff: float


class SimplifyingCursor(Record):
    edit: int
    rule: int
    variant: int
    written: bool
    changed: bool
    thorough: bool


class Weighing(Record):
    is_off: bool
    left: int  # of the champion's rules, those still to be left out of this audit case
    payoff: float  # of the whole champion there


@by_reference
class Search(NamedTuple):
    workspace: Workspace
    parameters: SearchParameters
    champion_state: ChampionState
    state: SearchState
    sampling: Sampling
    sample: Records[Outcome]
    screening: Screening
    archive: Archiving
    entries: Records[ArchiveEntry]
    novelty: Records[Novelty]
    cursor: SimplifyingCursor
    # Traces: the parent's, the child's, then as many of the sample's as fit.
    steps: Records[TracedStep]
    readings: Grid[Reading]  # [row, sensor]
    relevance: Array  # each sensor's weight when a condition is drawn
    model: TabularModel
    weighing: Weighing
    added: Array  # by each of the champion's rules, in all the audit cases so far


@kernel
def youth(state: SearchState) -> float:
    """Give 1 for a new leader, and a half once it has had YOUTH of effort."""
    return float(YOUTH / (YOUTH + state.effort - state.leading_since))


def new_search(
    world: World,
    seeds: Sequence[Plan],
    values: Mapping[str, Value],
    seed: int,
    spare: Room = NO_ROOM,
) -> Search:
    workspace, champion_state = new_champion_state(
        world, seeds, int(values["max_rules"]), seed, (1, 1, 1, 1, ARCHIVED_PLANS), spare
    )
    state = new_record(SearchState)
    state.knows_top = world.top_payoff is not None
    state.top = -math.inf if world.top_payoff is None else world.top_payoff
    state.good_mean = math.inf if world.good_mean is None else world.good_mean
    state.confirm, state.patience = int(values["confirm"]), float(values["patience"]) * PATIENCE
    state.rule_price = float(values["rule_price"])
    sensors, own = len(workspace.game.board.readings), world.schema.sensors
    state.real_share = sum(map(is_real, own)) / max(len(own), 1)
    sample_rows = max(TRACED_READINGS // max(sensors, 4), LEAST_TRACED_MOVES)
    state.trace_rows = min(sample_rows, MOST_TRACED_MOVES)
    rows = 2 * state.trace_rows + sample_rows
    return Search(
        workspace,
        search_parameters(values),
        champion_state,
        state,
        new_record(Sampling),
        new_records(Outcome, min(champion_state.cases, MOST_CASES)),
        new_record(Screening),
        new_record(Archiving),
        new_records(ArchiveEntry, MOST_ENTRIES),
        new_records(Novelty, NOVELTY_SLOTS),
        new_record(SimplifyingCursor),
        new_records(TracedStep, rows),
        new_records(Reading, (rows, sensors)),
        np.ones(sensors),
        new_model(world),
        new_record(Weighing),
        np.zeros(workspace.game.plans[ABLATED].room),
    )
