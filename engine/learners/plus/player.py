"""Playing batches of episodes for saga-plus: any plan, on any cases, with its moves recorded."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from saga.engine.compiler.callbacks import call_python, handle_of
from saga.engine.dice import TRIALS, blend
from saga.engine.history.events import Operator
from saga.engine.jit import by_reference, inlined, kernel, prepared
from saga.engine.learners.plus.choices import Choices
from saga.engine.learners.plus.editing import identity_of
from saga.engine.learners.plus.experience import Moves, joined
from saga.engine.learners.seeds import lay_out, room_for
from saga.engine.play.episode import decide_frozen, play_episode
from saga.engine.play.game import Game, actions_digest, with_compiled_world
from saga.engine.play.loader import PlanLoader
from saga.engine.play.matching import is_allowed
from saga.engine.records import Array, Grid, Record, Records, assign, new_record, new_records
from saga.engine.rules.arrays import NOTHING, ActionRow, Reading
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.plan import Plan
from saga.engine.rules.program import NO_ROOM, Room
from saga.engine.rules.schema import Pattern
from saga.engine.worlds.world import World

NOTED, SEATED, OPPONENT = range(
    3
)  # the game's plans: the champion as last noted, and two that play
RECORDED_READINGS, MOST_RECORDED_MOVES = 1 << 20, 1 << 15  # at once. Half may be of one episode
LEARNED_ROOM = Room(derived=8, formulas=16, steps=1024)
LEARNED_CONDITIONS = 12


class Outcome(Record):
    payoff: float
    moves: int
    uncovered: int
    digest: np.uint64  # of all its actions, to tell whether two plans played a case alike
    won: bool


class Actor(Protocol):
    """A policy in Python that may overrule a plan."""

    def start(self, case: int) -> None: ...

    def act(self, readings: Records[Reading], number: int, allowed: Array, done: Array) -> Array:
        """Give its own value for each action, or NaN. To take those, it copies them to `done`."""


class Batch(NamedTuple):
    plan: Plan
    cases: Sequence[int] | Array
    stream: int = TRIALS
    recorded: bool = True
    actor: Actor | None = None


class Played(NamedTuple):
    outcomes: Records[Outcome]
    uses: Array  # [episode, rule]
    moves: Moves | None = None
    advice: Array | None = None  # [move, action]: the actor's own values

    @property
    def payoffs(self) -> Array:
        return self.outcomes["payoff"]


def all_played(parts: Sequence[Played]) -> Played:
    if len(parts) == 1:
        return parts[0]
    outcomes, uses, moves, advice = zip(*parts, strict=True)
    return Played(
        np.concatenate(outcomes).view(Outcome.dtype),  # type: ignore[arg-type]
        np.concatenate(uses),
        None if moves[0] is None else joined(moves),
        None if advice[0] is None else np.concatenate(advice),
    )


def episodes_of(played: Played, first: int, last: int | None) -> Played:
    own = Played(played.outcomes[first:last], played.uses[first:last])
    if played.moves is None:
        return own
    starts = [*np.flatnonzero(played.moves.number == 0), played.moves.rows]
    rows = slice(*(starts[-1 if n is None else min(n, len(starts) - 1)] for n in (first, last)))
    advice = None if played.advice is None else played.advice[rows]
    return own._replace(moves=played.moves.at(rows), advice=advice)


class Cursor(Record):
    stream: int
    actor: float  # a handle, or 0
    episodes: int
    moves_left: int
    rows: int
    room: int  # for rows. Moves past it all use the last
    number: int  # of the move in its episode
    paid: float
    digest: np.uint64


@by_reference
class Recording(NamedTuple):
    game: Game
    cursor: Cursor
    choices: Records[ActionRow]
    readings: Grid[Reading]  # the last of a row is the first message heard
    allowed: Array
    done: Array
    reward: Array
    number: Array


@kernel
def _record(recording: Recording, row: int) -> None:
    """Note the move that the plan has chosen, and let the actor have its say."""
    game, cursor, done = recording.game, recording.cursor, recording.done[row]
    turn, chosen = game.board.turn, game.board.chosen
    for sensor in range(recording.readings.shape[1] - 1):
        assign(recording.readings[row, sensor], game.board.readings[sensor])
    for place in range(len(recording.choices)):
        choice = recording.choices[place]
        recording.allowed[row, place] = choice.name == NOTHING or is_allowed(game, choice)
    for name in range(len(done)):
        done[name] = math.nan
    for action in chosen[: turn.chosen]:
        done[action.name] = action.value + action.bits
    recording.number[row] = cursor.number
    if cursor.actor and call_python(cursor.actor, row):
        turn.chosen = 0
        for name in range(len(done)):
            action = chosen[turn.chosen]
            action.name, action.sensor, action.value, action.bits = name, NOTHING, done[name], 0
            if not math.isnan(done[name]) and is_allowed(game, action):
                turn.chosen += 1
            else:
                done[name] = math.nan


@inlined
def _pay_last_move(recording: Recording, payoff: float) -> None:
    cursor = recording.cursor
    if 0 < cursor.number <= cursor.rows <= cursor.room:
        recording.reward[cursor.rows - 1] = payoff - cursor.paid
    cursor.paid = payoff


@inlined
def _decide(recording: Recording) -> None:
    game, cursor, turn = recording.game, recording.cursor, recording.game.board.turn
    row = min(cursor.rows, cursor.room)
    if not turn.seat:
        assign(recording.readings[row, recording.readings.shape[1] - 1], game.messages[0, 0])
    decide_frozen(game)
    if turn.seat:
        return
    for place in range(game.play_state.candidates):
        game.rules.heads[game.candidates[place].rule].uses += 1
    if cursor.room:
        _pay_last_move(recording, 0.0 if game.play_state.pays_only_wins else turn.payoff[0])
        _record(recording, row)
        cursor.rows += 1
    cursor.number += 1
    cursor.digest += blend(actions_digest(game), cursor.number)


def _play(recording: Recording, cases: Array, outcomes: Records[Outcome], uses: Array) -> None:
    """Play until the cases or the moves run out, or half the rows are used."""
    game, cursor, turn = recording.game, recording.cursor, recording.game.board.turn
    heads = game.rules.heads[game.plans[SEATED].first :]
    while cursor.episodes < len(cases) and cursor.moves_left > 0 and 2 * cursor.rows <= cursor.room:
        for rule in range(uses.shape[1]):
            heads[rule].uses = 0
        cursor.number, cursor.digest = 0, np.uint64(0)
        play_episode(game, cursor.stream, cases[cursor.episodes], _decide, recording)
        _pay_last_move(recording, turn.payoff[0])
        outcome = outcomes[cursor.episodes]
        outcome.payoff, outcome.moves, outcome.won = turn.payoff[0], turn.moves, turn.won[0]
        outcome.uncovered, outcome.digest = game.seats[0].uncovered, cursor.digest
        for rule in range(uses.shape[1]):
            uses[cursor.episodes, rule] = heads[rule].uses
        cursor.episodes += 1
        cursor.moves_left -= turn.moves


class Player:
    """One game, into which plan after plan is loaded."""

    def __init__(self, world: World, seeds: Sequence[Plan], max_rules: int, seed: int) -> None:
        self.room = room_for(max_rules, seeds) + max_rules // 2 * bool(seeds)
        rooms = [self.room, self.room, 0, *(len(each.rules) for each in seeds)]
        own = NO_ROOM.holding(Definitions.of(*seeds))
        spare = Room(*map(sum, zip(own, LEARNED_ROOM, strict=True)))
        game, self.operator_state = lay_out(world, seeds, rooms, 3, LEARNED_CONDITIONS, seed, spare)
        game.seats[0].plan, game.seats[1].plan = SEATED, OPPONENT
        schema, choices = world.schema, Choices(world)
        sensors, self.game, self._schema = len(schema.sensors), game, schema
        self._patterns = [n for n, s in enumerate(schema.sensors) if isinstance(s, Pattern)] + [-1]
        coded = new_records(ActionRow, len(choices))
        coded["name"] = coded["sensor"] = NOTHING
        for offer in choices.offers.values():
            own_rows = coded[offer.first :][: len(offer.values)]
            own_rows["name"], own_rows["value"] = offer.number, offer.values
        rows = 1 + min(RECORDED_READINGS // (sensors + len(schema.actions)), MOST_RECORDED_MOVES)
        self._recording = Recording(
            game,
            new_record(Cursor),
            coded,
            new_records(Reading, (rows, sensors + 1)),
            np.zeros((rows, len(choices)), bool),
            np.zeros((rows, len(schema.actions))),
            np.zeros(rows),
            np.zeros(rows, np.int32),
        )
        self._kernel: Callable[..., None] = _play
        self._seated: list[Plan | None] = [None]  # a list, which a plain Python copy shares

    @cached_property
    def _loader(self) -> PlanLoader:
        return PlanLoader(self.game, self._schema)

    @property
    def definitions(self) -> Definitions:
        """Those of the plan that is playing."""
        return Definitions.of(*filter(None, self._seated))

    def compile(self) -> None:
        self._recording = self._recording._replace(game=with_compiled_world(self.game))
        example = np.zeros(0, np.int64), new_records(Outcome, 0), np.zeros((0, 0), np.int32)
        self._kernel = prepared(_play, self._recording, *example)

    def load(self, plan: Plan, slot: int, definitions: Definitions | None = None) -> None:
        self._loader.load(plan, slot, definitions)
        heads = self.game.rules.heads[self.game.plans[slot].first :][: len(plan.rules)]
        origins = heads["origin"]  # by which a run's reader finds a rule's label
        origins["identity"] = origins["founder"] = [identity_of(rule) for rule in plan.rules]
        origins["operator"], origins["episode"] = Operator.NEW_RULE, 1 << 62
        self._seated[0] = plan if slot == SEATED else None

    def play_all(self, batches: Sequence[Batch], most_moves: int) -> Iterator[Played]:
        """Play batches in turn, until the moves run out or one is cut short."""
        for batch in batches:
            yield (played := self.play(batch, most_moves))
            most_moves -= int(played.outcomes["moves"].sum())
            if most_moves <= 0 or len(played.outcomes) < len(batch.cases):
                return

    def play(self, batch: Batch, most_moves: int) -> Played:
        """Play a batch or, if the moves or the room to record them run out, its first cases."""
        recording, cursor, actor = self._recording, self._recording.cursor, batch.actor
        if batch.plan is not self._seated[0]:
            self.load(batch.plan, SEATED)
        cases, advice = np.array(batch.cases, np.int64), list[Array]()

        def consult(row: int) -> bool:
            assert actor
            number, done = recording.number[row], recording.done[row]
            if not number:
                actor.start(int(cases[cursor.episodes]))
            before = done.tobytes()
            advice.append(actor.act(recording.readings[row], number, recording.allowed[row], done))
            return bool(done.tobytes() != before)

        cursor.stream, cursor.actor = batch.stream, handle_of(consult) if actor else 0.0
        cursor.episodes, cursor.rows, cursor.moves_left = 0, 0, most_moves
        cursor.room = (len(recording.reward) - 1) * batch.recorded
        outcomes = new_records(Outcome, len(cases))
        uses = np.zeros((len(cases), len(batch.plan.rules)), np.int32)
        self._kernel(recording, cases, outcomes, uses)
        played = Played(outcomes[: cursor.episodes], uses[: cursor.episodes])
        if not batch.recorded:
            return played
        moves = self._recorded_moves()
        told = np.array(advice[: moves.rows]).reshape(moves.done.shape) if actor else None
        return played._replace(moves=moves, advice=told)

    def _recorded_moves(self) -> Moves:
        recording, cursor = self._recording, self._recording.cursor
        # However an episode is batched, no more of it is kept than would always have fitted.
        rows = np.flatnonzero(
            recording.number[: min(cursor.rows, cursor.room)] < cursor.room // 2 - 1
        )
        number, readings = recording.number[rows], recording.readings[rows]
        return Moves(
            readings["value"][:, :-1].copy(),
            readings["bits"][:, self._patterns],
            recording.allowed[rows],
            recording.done[rows],
            recording.reward[rows],
            number,
            np.roll(number == 0, -1),
        )
