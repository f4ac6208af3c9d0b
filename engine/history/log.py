"""The buffers in which kernels write a run's history.

History is whole for the first `whole_until` episodes. After that a change is only counted, plans
are noted at growing intervals, and a version of a rule is stored when it is first found in one.
What is stored depends on episode numbers alone, never on where a batch ends.
"""

from typing import NamedTuple

import numpy as np

from saga.engine.history.events import OPERATORS, Operator
from saga.engine.jit import by_reference, kernel
from saga.engine.play.tally import TALLY
from saga.engine.records import Array, Record, assign, layout, new_record, unsaved
from saga.engine.rules.arrays import ACTION, CONDITION, EVENT, NOTHING, Rules, Tables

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

# One plan's episodes since its last row. `payoff` is their sum.
PROGRESS = layout(
    episode="i8", plan="i4", episodes="i4", wins="i8", moves="i8", payoff="f8", form="f8"
)
# A plan after `episode` episodes: the next `count` rows of STRENGTH.
SNAPSHOT = layout(episode="i8", plan="i4", count="i4", messages="i4", ordered="?")
STRENGTH = layout(strength="f8", version="i4", fires="i4")
# A new best plan. Its rules are the next snapshot of CHAMPION_PLAN, with a SPAN for each
# unbounded sensor.
CHAMPION = layout(episode="i8", plan="i8", cases="i8", wins="i8", payoff="f8")
SPAN = layout(low="f8", high="f8")


@unsaved  # they are drained before a state is saved
@by_reference
class Streams(NamedTuple):
    """Append-only arrays. An event owns the next rows of `conditions`, `members`, `actions`."""

    events: Array
    conditions: Array
    members: Array
    actions: Array
    snapshots: Array
    strengths: Array
    progress: Array
    champions: Array
    spans: Array


USED = layout(**dict.fromkeys(Streams._fields, "i8"))

BOOK = layout(
    episodes="i8",  # finished, trials included
    moves="i8",
    wins="i8",
    trial_episodes="i8",
    counts=("i8", (len(OPERATORS),)),
    versions="i8",  # events stored since the run began
    whole_until="i8",
    more_strengths="i8",  # than BATCH_ROWS, that a batch may hold
    next_snapshot="i8",
    next_progress="i8",
    allowance="i8",  # events that this episode may still store at once
    now="i8",  # the episode, plan and move to which an event belongs
    plan="i8",
    move="i8",
    ending="i8",  # why a learner has stopped by itself: a place in ENDINGS
    refit_at="i8",  # the episode after which it took in a table's held-out rows
    audit=TALLY,  # of the best plan, on episodes that decide nothing
)


@by_reference
class Log(NamedTuple):
    book: Record
    pending: Array  # PROGRESS[plan], still adding up
    used: Record
    streams: Streams


_ROWS = (EVENT, CONDITION, np.dtype(np.int64), ACTION, SNAPSHOT, STRENGTH, PROGRESS, CHAMPION, SPAN)


def empty_streams() -> Streams:
    return Streams(*(np.zeros(0, row) for row in _ROWS))


def new_log(rules: Rules, plans: int, room: int, usual: int = 0) -> Log:
    """Make a log for `plans` plans of up to `room` rules, though `usual` may be fewer."""
    book, pending = new_record(BOOK), np.zeros(plans, PROGRESS)
    book.whole_until = min(WHOLE_EPISODES, WHOLE_STRENGTHS // (usual or room))
    pending["plan"] = range(plans)
    most_in_an_episode = SPARE_EVENTS + 2 * (plans + 2) * room + len(rules.conditions[0])
    _, conditions, words = rules.members.shape
    rows_an_event = (1, conditions, conditions, rules.actions.shape[1], 1, 1, 1, 1, 1)
    lengths = (BATCH_ROWS + most_in_an_episode * rows for rows in rows_an_event)
    streams = Streams(*map(np.zeros, lengths, _ROWS))
    members = np.zeros((len(streams.conditions), words), np.int64)
    book.more_strengths = min(SNAPSHOTS_A_BATCH * plans * (usual or room), MOST_BATCH_STRENGTHS)
    strengths = np.zeros(len(streams.strengths) + book.more_strengths, STRENGTH)
    streams = streams._replace(members=members, strengths=strengths)
    return Log(book, pending, new_record(USED), streams)


def drain(log: Log) -> dict[str, Array]:
    """Take what has been written. The arrays are valid until a kernel writes again."""
    log.used.members = log.used.conditions
    written = {name: stream[: log.used[name]] for name, stream in log.streams._asdict().items()}
    for name in written:
        log.used[name] = 0
    return written | {"pending": log.pending[log.pending["episodes"] > 0]}


@kernel
def has_room(log: Log) -> bool:
    """Say whether another episode surely fits."""
    used = log.used
    strengths = used.strengths - log.book.more_strengths
    rows = max(used.events, used.conditions, used.actions, strengths, used.snapshots)
    return bool(max(rows, used.progress, used.spans) < BATCH_ROWS)


@kernel
def open_episode(book: Record, plan: int, room: int) -> None:
    book.now, book.plan, book.move = book.episodes + 1, plan, 0
    book.allowance = SPARE_EVENTS + room if book.now <= book.whole_until else 0


@kernel
def _describe(book: Record, event: Record, operator: Operator, strength: float, by: float) -> None:
    book.counts[operator.value] += 1
    event.episode, event.plan, event.move = book.now, book.plan, book.move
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
    head.version, origin.changes = log.book.versions, 0
    log.book.versions += 1


@kernel
def note_version(
    log: Log, rules: Rules, rule: int, operator: Operator, strength: float, yardstick: float
) -> None:
    """Record that an operator made the rule in a slot from the version that its head names."""
    origin = rules.heads[rule].origin
    _describe(log.book, origin, operator, strength, yardstick)
    origin.changes = min(origin.changes + 1, 1 << 30)
    if log.book.allowance > 0:
        log.book.allowance -= 1
        _store_version(log, rules, rule)


@kernel
def note_plan(log: Log, operator: Operator, strength: float, yardstick: float) -> None:
    """Record an event that made no rule. It is written to the next row, kept or not."""
    event = log.streams.events[log.used.events]
    _describe(log.book, event, operator, strength, yardstick)
    event.identity = event.founder = event.before = event.mate = NOTHING
    event.conditions = event.actions = event.changes = event.born = event.birth = 0
    event.message_bits = event.message_keep = 0
    if log.book.allowance > 0:
        log.book.allowance -= 1
        log.used.events += 1
        log.book.versions += 1


@kernel
def note_rule(log: Log, head: Record, operator: Operator, yardstick: float) -> None:
    """Record an event that concerns a rule and leaves its text alone."""
    event, origin = log.streams.events[log.used.events], head.origin
    note_plan(log, operator, head.strength, yardstick)
    event.identity, event.founder, event.before = origin.identity, origin.founder, head.version
    event.born, event.birth = origin.born, origin.birth


@kernel
def snapshot(log: Log, rules: Rules, plan: Record, number: int) -> None:
    """Note a plan's rules and their strengths."""
    for rule in range(plan.first, plan.first + plan.count):
        head = rules.heads[rule]
        if head.origin.changes:
            _store_version(log, rules, rule)
        row = log.streams.strengths[log.used.strengths]
        row.strength, row.version = head.strength, head.version
        row.fires = min(head.fires, (1 << 31) - 1)
        log.used.strengths += 1
    row = log.streams.snapshots[log.used.snapshots]
    row.episode, row.plan, row.count = log.book.now, number, plan.count
    row.messages, row.ordered = plan.messages, plan.ordered
    log.used.snapshots += 1


@kernel
def snapshots_due(book: Record) -> bool:
    """Say whether it is time to note every plan of a thinned history."""
    if book.now <= book.whole_until or book.now < book.next_snapshot:
        return False
    book.next_snapshot = book.now + book.now // EPISODES_PER_SNAPSHOT_GAP
    return True


@kernel
def note_progress(log: Log, plan: int, turn: Record, form: float) -> None:
    """Count an episode of learning."""
    book, row = log.book, log.pending[plan]
    book.wins += turn.won[0]
    row.episode, row.form = book.now, form
    row.episodes += 1
    row.wins += turn.won[0]
    row.moves += turn.moves
    row.payoff += turn.payoff[0]
    if book.now < book.next_progress:
        return
    if book.now >= book.whole_until:
        book.next_progress = book.now + book.now // EPISODES_PER_PROGRESS_GAP
    for row in log.pending:
        if row.episodes:
            assign(log.streams.progress[log.used.progress], row)
            log.used.progress += 1
            row.episodes = row.wins = row.moves = row.payoff = 0


@kernel
def note_champion(
    log: Log, rules: Rules, tables: Tables, plan: Record, source: int, tally: Record
) -> None:
    """Record a new best plan, which came from plan `source`, and its TALLY."""
    snapshot(log, rules, plan, CHAMPION_PLAN)
    row = log.streams.champions[log.used.champions]
    row.episode, row.plan = log.book.now, source
    row.cases, row.wins, row.payoff = tally.episodes, tally.wins, tally.payoff
    log.used.champions += 1
    for domain in tables.sensors:
        if domain.unbounded:
            span = log.streams.spans[log.used.spans]
            span.low, span.high = domain.span_low, domain.span_high
            log.used.spans += 1
