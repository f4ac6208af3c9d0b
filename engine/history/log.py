"""The buffers in which kernels write a run's history.

History is whole for the first `whole_until` episodes. After that a change is only counted, plans
are noted at growing intervals, and a version of a rule is stored when it is first found in one.
What is stored depends on episode numbers alone, never on where a batch ends.
"""

from typing import Annotated, NamedTuple

import numpy as np

from saga.engine.history.events import OPERATORS, Operator
from saga.engine.jit import by_reference, kernel
from saga.engine.play.tally import Tally
from saga.engine.records import (
    Array,
    Int32,
    Record,
    Records,
    assign,
    new_record,
    new_records,
    unsaved,
)
from saga.engine.rules.arrays import (
    NOTHING,
    ActionRow,
    ConditionRow,
    Event,
    PlanHead,
    RuleHead,
    Rules,
    Tables,
)
from saga.engine.worlds.world import Turn

WHOLE_EPISODES = 10_000
WHOLE_STRENGTHS = 1_000_000  # large plans reach this sooner
EPISODES_PER_SNAPSHOT_GAP, EPISODES_PER_PROGRESS_GAP = 50, 500  # so gaps are 2% and 0.2%
SPARE_EVENTS = 256  # an episode stores this many events, and one for each rule of its plan
BATCH_ROWS = 1 << 17
# A full batch forces a checkpoint, which costs large plans as much as hundreds of snapshots.
SNAPSHOTS_A_BATCH, MOST_BATCH_STRENGTHS = 500, 1 << 22
CHAMPION_PLAN = -1
ENDINGS = (None, "confirmed", "stalled", "settled", "eras")
CONFIRMED, STALLED, SETTLED, OUT_OF_ERAS = range(1, len(ENDINGS))


class ProgressRow(Record):
    """One plan's episodes since its last row. `payoff` is their sum."""

    episode: int
    plan: Int32
    episodes: Int32
    wins: int
    moves: int
    payoff: float
    form: float


class SnapshotRow(Record):
    """A plan after `episode` episodes: the next `count` rows of strengths."""

    episode: int
    plan: Int32
    count: Int32
    messages: Int32
    ordered: bool


class StrengthRow(Record):
    strength: float
    version: Int32
    fires: Int32


class ChampionRow(Record):
    """A new best plan. Its rules are the next snapshot of CHAMPION_PLAN, with a span for each
    unbounded sensor.
    """

    episode: int
    plan: int
    cases: int
    wins: int
    payoff: float
    spans: int


class SpanRow(Record):
    low: float
    high: float


@unsaved  # they are drained before a state is saved
@by_reference
class Streams(NamedTuple):
    """Append-only arrays. An event owns the next rows of `conditions`, `members`, `actions`."""

    events: Records[Event]
    conditions: Records[ConditionRow]
    members: Array
    actions: Records[ActionRow]
    snapshots: Records[SnapshotRow]
    strengths: Records[StrengthRow]
    progress: Records[ProgressRow]
    champions: Records[ChampionRow]
    spans: Records[SpanRow]


class Used(Record):
    events: int
    conditions: int
    members: int
    actions: int
    snapshots: int
    strengths: int
    progress: int
    champions: int
    spans: int


class Counters(Record):
    episodes: int  # finished, trials included
    moves: int
    wins: int
    trial_episodes: int
    counts: Annotated[Array, ("i8", (len(OPERATORS),))]
    versions: int  # events stored since the run began
    whole_until: int
    more_strengths: int  # than BATCH_ROWS, that a batch may hold
    next_snapshot: int
    next_progress: int
    allowance: int  # events that this episode may still store at once
    now: int  # the episode, plan and move to which an event belongs
    plan: int
    move: int
    ending: int  # why a learner has stopped by itself: a place in ENDINGS
    refit_at: int  # the episode after which it took in a table's held-out rows
    audit: Tally  # of the best plan, on episodes that decide nothing


@unsaved  # it belongs to whoever is running the learner now
@by_reference
class Cap(NamedTuple):
    moves: Array  # one number: no episode begins once the run has made so many


@by_reference
class Log(NamedTuple):
    counters: Counters
    pending: Records[ProgressRow]  # [plan], still adding up
    used: Used
    streams: Streams
    cap: Cap


_ROWS = (
    Event.dtype,
    ConditionRow.dtype,
    np.dtype(np.int64),
    ActionRow.dtype,
    SnapshotRow.dtype,
    StrengthRow.dtype,
    ProgressRow.dtype,
    ChampionRow.dtype,
    SpanRow.dtype,
)


def empty_streams() -> Streams:
    return Streams._make(np.zeros(0, row) for row in _ROWS)


def new_log(rules: Rules, plans: int, room: int, usual: int = 0) -> Log:
    """Make a log for `plans` plans of up to `room` rules, though `usual` may be fewer."""
    counters, pending = new_record(Counters), new_records(ProgressRow, plans)
    counters.whole_until = min(WHOLE_EPISODES, WHOLE_STRENGTHS // (usual or room))
    pending["plan"] = range(plans)
    most_in_an_episode = SPARE_EVENTS + 2 * (plans + 2) * room + len(rules.conditions[0])
    _, conditions, words = rules.members.shape
    rows_an_event = (1, conditions, conditions, rules.actions.shape[1], 1, 1, 1, 1, 1)
    lengths = (BATCH_ROWS + most_in_an_episode * rows for rows in rows_an_event)
    streams = Streams._make(map(np.zeros, lengths, _ROWS))
    members = np.zeros((len(streams.conditions), words), np.int64)
    counters.more_strengths = min(SNAPSHOTS_A_BATCH * plans * (usual or room), MOST_BATCH_STRENGTHS)
    strengths = new_records(StrengthRow, len(streams.strengths) + counters.more_strengths)
    streams = streams._replace(members=members, strengths=strengths)
    return Log(counters, pending, new_record(Used), streams, Cap(np.array([1 << 62])))


def drain(log: Log) -> dict[str, Array]:
    """Take what has been written. The arrays are valid until a kernel writes again."""
    log.used.members = log.used.conditions
    written = {name: stream[: log.used[name]] for name, stream in log.streams._asdict().items()}
    for name in written:
        log.used[name] = 0
    return written | {"pending": log.pending[log.pending["episodes"] > 0]}


@kernel
def has_room(log: Log) -> bool:
    """Say whether another episode surely fits, and is allowed."""
    if log.counters.moves >= log.cap.moves[0]:
        return False
    used = log.used
    strengths = used.strengths - log.counters.more_strengths
    rows = max(used.events, used.conditions, used.actions, strengths, used.snapshots)
    return bool(max(rows, used.progress, used.spans) < BATCH_ROWS)


@kernel
def open_episode(counters: Counters, plan: int, room: int) -> None:
    counters.now, counters.plan, counters.move = counters.episodes + 1, plan, 0
    counters.allowance = SPARE_EVENTS + room if counters.now <= counters.whole_until else 0


@kernel
def _describe(
    counters: Counters, event: Event, operator: Operator, strength: float, by: float
) -> None:
    counters.counts[operator.value] += 1
    event.episode, event.plan, event.move = counters.now, counters.plan, counters.move
    event.operator, event.strength, event.yardstick = operator.value, strength, by


@kernel
def _store_version(log: Log, rules: Rules, rule: int) -> None:
    head, used, streams = rules.heads[rule], log.used, log.streams
    origin = head.origin
    origin.before, origin.conditions, origin.actions = head.version, head.conditions, head.actions
    origin.message_bits, origin.message_keep = head.message_bits, head.message_keep
    assign(streams.events[used.events], origin)
    used.events += 1
    for slot in range(head.conditions):
        assign(streams.conditions[used.conditions], rules.conditions[rule, slot])
        for word in range(rules.members.shape[2]):
            streams.members[used.conditions, word] = rules.members[rule, slot, word]
        used.conditions += 1
    for slot in range(head.actions):
        assign(streams.actions[used.actions], rules.actions[rule, slot])
        used.actions += 1
    head.version, origin.changes = log.counters.versions, 0
    log.counters.versions += 1


@kernel
def note_version(
    log: Log, rules: Rules, rule: int, operator: Operator, strength: float, yardstick: float
) -> None:
    """Record that an operator made the rule in a slot from the version that its head names."""
    origin = rules.heads[rule].origin
    _describe(log.counters, origin, operator, strength, yardstick)
    origin.changes = min(origin.changes + 1, 1 << 30)
    if log.counters.allowance > 0:
        log.counters.allowance -= 1
        _store_version(log, rules, rule)


@kernel
def note_plan(log: Log, operator: Operator, strength: float, yardstick: float) -> None:
    """Record an event that made no rule. It is written to the next row, kept or not."""
    event = log.streams.events[log.used.events]
    _describe(log.counters, event, operator, strength, yardstick)
    event.identity = event.founder = event.before = event.mate = NOTHING
    event.conditions = event.actions = event.changes = event.born = event.birth = 0
    event.message_bits = event.message_keep = 0
    if log.counters.allowance > 0:
        log.counters.allowance -= 1
        log.used.events += 1
        log.counters.versions += 1


@kernel
def note_rule(log: Log, head: RuleHead, operator: Operator, yardstick: float) -> None:
    """Record an event that concerns a rule and leaves its text alone."""
    event, origin = log.streams.events[log.used.events], head.origin
    note_plan(log, operator, head.strength, yardstick)
    event.identity, event.founder, event.before = origin.identity, origin.founder, head.version
    event.born, event.birth = origin.born, origin.birth


@kernel
def snapshot(log: Log, rules: Rules, plan: PlanHead, number: int) -> None:
    """Note a plan's rules and their strengths."""
    for rule in range(plan.first, plan.first + plan.count):
        head = rules.heads[rule]
        if head.origin.changes:
            _store_version(log, rules, rule)
        row = log.streams.strengths[log.used.strengths]
        row.strength, row.version = head.strength, head.version
        row.fires = min(head.fires, (1 << 31) - 1)
        log.used.strengths += 1
    noted = log.streams.snapshots[log.used.snapshots]
    noted.episode, noted.plan, noted.count = log.counters.now, number, plan.count
    noted.messages, noted.ordered = plan.messages, plan.ordered
    log.used.snapshots += 1


@kernel
def snapshots_due(counters: Counters) -> bool:
    """Say whether it is time to note every plan of a thinned history."""
    if counters.now <= counters.whole_until or counters.now < counters.next_snapshot:
        return False
    counters.next_snapshot = counters.now + counters.now // EPISODES_PER_SNAPSHOT_GAP
    return True


@kernel
def note_progress(log: Log, plan: int, turn: Turn, form: float) -> None:
    """Count an episode of learning."""
    counters, row = log.counters, log.pending[plan]
    counters.wins += turn.won[0]
    row.episode, row.form = counters.now, form
    row.episodes += 1
    row.wins += turn.won[0]
    row.moves += turn.moves
    row.payoff += turn.payoff[0]
    if counters.now < counters.next_progress:
        return
    if counters.now >= counters.whole_until:
        counters.next_progress = counters.now + counters.now // EPISODES_PER_PROGRESS_GAP
    for row in log.pending:
        if row.episodes:
            assign(log.streams.progress[log.used.progress], row)
            log.used.progress += 1
            row.episodes = row.wins = row.moves = row.payoff = 0


@kernel
def note_champion(
    log: Log, rules: Rules, tables: Tables, plan: PlanHead, source: int, tally: Tally
) -> None:
    """Record a new best plan, which came from plan `source`, and its tally."""
    snapshot(log, rules, plan, CHAMPION_PLAN)
    row = log.streams.champions[log.used.champions]
    row.episode, row.plan = log.counters.now, source
    row.cases, row.wins, row.payoff = tally.episodes, tally.wins, tally.payoff
    log.used.champions += 1
    row.spans = 0
    for domain in tables.sensors:
        if domain.unbounded:
            span = log.streams.spans[log.used.spans]
            span.low, span.high = domain.span_low, domain.span_high
            log.used.spans += 1
            row.spans += 1
