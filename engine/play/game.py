"""Everything that an episode is played with."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, NamedTuple

import numpy as np

from saga.engine.common.sides import SIDES
from saga.engine.dice import blend
from saga.engine.jit import by_reference, compiled, inlined, kernel
from saga.engine.records import Array, Grid, Record, Records, new_record, new_records, unsaved
from saga.engine.rules import arrays
from saga.engine.rules.arrays import ActionRow, PlanHead, Reading, Rules, Tables
from saga.engine.rules.encoding import Encoder, pattern_words
from saga.engine.rules.measures import GROUPS
from saga.engine.rules.plan import start_message
from saga.engine.rules.program import Program
from saga.engine.worlds.user_code import uncompilable
from saga.engine.worlds.world import MOST_SEATS, Board, Calls, Turn, World


class Candidate(Record):
    """A rule that matches on this move. Once it has posted or done anything, `heard` is the message
    that it matched.
    """

    rule: int
    bid: float
    heard: arrays.Reading


class Seat(Record):
    plan: int
    messages: int
    uncovered: int


class Mark(Record):
    """A reading that the sieve knows, and the bit that stands for it."""

    reading: arrays.Reading
    mark: int


MOST_WATCHED = MARKS_A_SENSOR = 32
RANKINGS = MOST_SEATS + 2  # one for each seat, and one each for a race's seed and challenger


class PlayState(Record):
    seed: int
    start_message: int
    side: int  # the world's number for the seat that kernels call 0
    opponents: int  # how many of `Game.opponents` take turns, case by case
    pays_only_wins: bool
    one_action: bool  # every action conflicts with every other
    all_possible: bool  # the world is not to be asked, as when a trace stands in for it
    aside: int  # 0, or the ranking of a plan that is only being asked what it would do
    cycle: int  # of this move, from 0
    candidates: int  # how many rules match; once conflicts are settled, how many act
    marks: int  # how many have been given out
    has_lanes: bool  # some sensor has
    bands: np.uint64  # of the readings, when the sieve last looked at them
    weighed: bool  # the auction's sum tree is that of the plan that is learning
    grouped: bool  # so are its members
    leaves: int  # of their tree
    weight_a_bid: float
    rest: int  # how many more candidates are to be listed before sampling is tried again
    watched: Annotated[
        Array, ("i8", (MOST_WATCHED,))
    ]  # the first `watching` are identities with a breakpoint
    watching: int
    fired: int  # a bit for each of those that has acted


@by_reference
class SampledAuction(NamedTuple):
    """What the sampled auction works with."""

    sum_tree: Array  # node 1 is the root, and a node's children are at twice its number and next
    aside: Array  # the rules that are out of this draw
    members: Array  # the plan's rules, group after group
    starts: Array  # each group's first place in `members`, and then their end


@unsaved  # each episode starts them afresh
@by_reference
class Workings(NamedTuple):
    """What formulas are worked out with."""

    sensed: Records[Reading]  # the world's own array. With no derived sensors, the board's too
    previous: Array  # float64[seat, sensor]: the values on that seat's last move
    cells: Array  # what each step came to


@by_reference
class Game(NamedTuple):
    board: Board  # its readings are the world's and then the derived ones
    tables: Tables
    rules: Rules
    plans: Records[PlanHead]
    opponents: Records[PlanHead]  # each is copied to the second seat's plan when its turn comes
    seats: Records[Seat]
    messages: Grid[Reading]  # [seat, place]
    candidates: Records[Candidate]
    play_state: PlayState
    marks: Grid[Mark]  # [sensor, place], a hash table for each sensor
    shortlist: Array  # the rules that have passed the sieve
    order: Grid[Candidate]  # [ranking, rank]: the places of a frozen plan's rules, by their bids
    ranked: Array  # int64[ranking]: how many rules it has
    auction: SampledAuction
    program: Program
    workings: Workings


def new_game(
    world: World, encoder: Encoder, rules: Rules, rooms: Sequence[int], messages: int, seed: int
) -> Game:
    """Set up a game whose plans, still empty, take `rooms` slots each, one after another."""
    plans = new_records(arrays.PlanHead, len(rooms))
    plans["room"], plans["first"] = rooms, np.cumsum([0, *rooms[:-1]])
    play_state = new_record(PlayState)
    play_state.seed, play_state.pays_only_wins = seed, world.pays_only_wins
    play_state.side = SIDES.index(world.side)
    play_state.one_action = bool(encoder.tables.conflicts.all())
    play_state.has_lanes = (encoder.tables.sensors["lane"] != arrays.NOTHING).any()
    bits = encoder.tables.sensors[-1].count
    play_state.start_message = pattern_words(start_message(bits))[0]
    board, columns = world.new_board(), len(encoder.tables.sensors) - 1
    cells = np.zeros(1 + encoder.program.steps.shape[1])
    return Game(
        _with_columns(board, columns),
        encoder.tables,
        rules,
        plans,
        new_records(arrays.PlanHead, 1),
        new_records(Seat, MOST_SEATS),
        new_records(arrays.Reading, (MOST_SEATS, messages)),
        new_records(Candidate, max(rooms) + 1),  # one more, to swap through
        play_state,
        new_records(Mark, (columns, MARKS_A_SENSOR)),
        np.zeros(max(rooms), np.int64),
        new_records(Candidate, (RANKINGS, max(rooms))),
        np.zeros(RANKINGS, np.int64),
        SampledAuction(
            np.zeros(4 * max(rooms), np.int64),
            np.zeros(max(rooms), np.int64),
            np.zeros(max(rooms), np.int64),
            np.zeros(GROUPS + 1, np.int64),
        ),
        encoder.program,
        Workings(board.readings, np.zeros((MOST_SEATS, columns)), cells),
    )


def _with_columns(board: Board, columns: int) -> Board:
    if columns == len(board.readings):
        return board
    return board._replace(readings=new_records(Reading, columns))


def in_world_of(game: Game, other: Game) -> Game:
    """Let a game, with its own derived sensors, play in another's copy of the world."""
    return on_board(game, other.board._replace(readings=other.workings.sensed))


def on_board(game: Game, board: Board) -> Game:
    """Let a game play on a board as a world set it out."""
    workings = game.workings._replace(sensed=board.readings)
    return game._replace(board=_with_columns(board, len(game.board.readings)), workings=workings)


def with_room_for(game: Game, rules: int) -> Game:
    """Let a game match a plan of so many rules, which is not one of its own."""
    most = max(len(game.shortlist), rules)
    return game._replace(
        candidates=new_records(Candidate, most + 1),
        shortlist=np.zeros(most, np.int64),
        order=new_records(Candidate, (RANKINGS, most)),
        ranked=np.zeros(RANKINGS, np.int64),
    )


@inlined
def ranking(game: Game) -> int:
    """Give the row of `Game.order` for the plan that is choosing."""
    return int(game.play_state.aside or game.board.turn.seat)


@kernel
def actions_digest(game: Game) -> np.uint64:
    """Give a number that is equal for moves with the same actions, in whatever order."""
    digest = np.uint64(0)
    for place in range(game.board.turn.chosen):
        action = game.board.chosen[place]
        value = int(np.float64(action.value).view(np.int64))
        digest += blend(blend(blend(np.uint64(0), action.name), value), action.bits)
    return digest


@inlined
def is_possible(game: Game, action: ActionRow) -> bool:
    """Ask the world about an action, while a move is being decided."""
    board, side = game.board, game.play_state.side
    board.turn.seat ^= side
    answer = board.calls.possible(board.state, board.turn, action)
    board.turn.seat ^= side
    return answer


def with_compiled_world(game: Game) -> Game:
    """Make a game fit to pass to compiled code, which calls its world through pointers."""
    calls = compiled_calls(game.board.calls)
    return game._replace(board=game.board._replace(calls=calls))


def compiled_calls(calls: Calls) -> Calls:
    """Compile a world's kernels, which may be a user's."""
    from numba.core.errors import NumbaError

    entries = []
    for call, signature in zip(calls, _signatures(), strict=True):
        try:
            entries.append(compiled(call, signature))
        except NumbaError as error:
            raise uncompilable(call, error) from error
    return Calls(*entries)


@cache
def _signatures() -> tuple[Any, ...]:
    """Give the types of a world's kernels, and teach numba that all worlds share them."""
    from numba import from_dtype, types
    from numba.extending import typeof_impl

    state, turn = types.float64[::1], from_dtype(Turn.dtype)
    action, reading = from_dtype(arrays.ActionRow.dtype), from_dtype(arrays.Reading.dtype)
    signatures = (
        types.void(state, turn),
        types.void(state, turn, reading[::1]),
        types.boolean(state, turn, action),
        types.void(state, turn, action[::1]),
    )
    pointers = types.NamedTuple(list(map(types.FunctionType, signatures)), Calls)
    typeof_impl.register(Calls)(lambda calls, context: pointers)
    return signatures
