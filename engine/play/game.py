"""Everything that an episode is played with."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from saga.engine.common.sides import SIDES
from saga.engine.jit import by_reference, compiled, inlined
from saga.engine.records import Array, Record, layout, new_record
from saga.engine.rules import arrays
from saga.engine.rules.arrays import Rules, Tables
from saga.engine.rules.encoding import Encoder, pattern_words
from saga.engine.rules.measures import GROUPS
from saga.engine.rules.plan import start_message
from saga.engine.worlds.user_code import uncompilable
from saga.engine.worlds.world import MOST_SEATS, TURN, Board, Calls, World

# A rule that matches on this move. Once it has posted or done anything, `heard` is the message
# that it matched.
CANDIDATE = layout(rule="i8", bid="f8", heard=arrays.READING)

SEAT = layout(plan="i8", messages="i8", uncovered="i8", ranked="i8")  # rules in its `Game.order`

# A reading that the sieve knows, and the bit that stands for it.
MARK = layout(reading=arrays.READING, mark="i8")

MOST_WATCHED = MARKS_A_SENSOR = 32

REFEREE = layout(
    seed="i8",
    start_message="i8",
    side="i8",  # the world's number for the seat that kernels call 0
    opponents="i8",  # how many of `Game.opponents` take turns, case by case
    pays_only_wins="?",
    one_action="?",  # every action conflicts with every other
    all_possible="?",  # the world is not to be asked, as when a trace stands in for it
    cycle="i8",  # of this move, from 0
    candidates="i8",  # how many rules match; once conflicts are settled, how many act
    marks="i8",  # how many have been given out
    has_lanes="?",  # some sensor has
    bands="u8",  # of the readings, when the sieve last looked at them
    weighed="?",  # the auction's sum tree is that of the plan that is learning
    grouped="?",  # so are its members
    leaves="i8",  # of their tree
    lots_a_bid="f8",
    rest="i8",  # how many more candidates are to be listed before a lottery is tried again
    watched=("i8", (MOST_WATCHED,)),  # the first `watching` are identities with a breakpoint
    watching="i8",
    fired="i8",  # a bit for each of those that has acted
)


@by_reference
class SampledAuction(NamedTuple):
    """What the lottery works with."""

    sum_tree: Array  # node 1 is the root, and a node's children are at twice its number and next
    aside: Array  # the rules that are out of this draw
    members: Array  # the plan's rules, group after group
    starts: Array  # each group's first place in `members`, and then their end


@by_reference
class Game(NamedTuple):
    board: Board
    tables: Tables
    rules: Rules
    plans: Array  # PLAN
    opponents: Array  # PLAN: each is copied to the second seat's plan when its turn comes
    seats: Array  # SEAT
    messages: Array  # READING[seat, place]
    candidates: Array  # CANDIDATE
    referee: Record
    marks: Array  # MARK[sensor, place], a hash table for each sensor
    shortlist: Array  # the rules that have passed the sieve
    order: Array  # CANDIDATE[seat, rank]: the places of a frozen plan's rules, by their bids
    auction: SampledAuction


def new_game(
    world: World, encoder: Encoder, rules: Rules, rooms: Sequence[int], messages: int, seed: int
) -> Game:
    """Set up a game whose plans, still empty, take `rooms` slots each, one after another."""
    plans = np.zeros(len(rooms), arrays.PLAN)
    plans["room"], plans["first"] = rooms, np.cumsum([0, *rooms[:-1]])
    referee = new_record(REFEREE)
    referee.seed, referee.pays_only_wins = seed, world.pays_only_wins
    referee.side = SIDES.index(world.side)
    referee.one_action = encoder.tables.conflicts.all()
    referee.has_lanes = (encoder.tables.sensors["lane"] != arrays.NOTHING).any()
    bits = encoder.tables.sensors[-1].count
    referee.start_message = pattern_words(start_message(bits))[0]
    return Game(
        world.new_board(),
        encoder.tables,
        rules,
        plans,
        np.zeros(1, arrays.PLAN),
        np.zeros(MOST_SEATS, SEAT),
        np.zeros((MOST_SEATS, messages), arrays.READING),
        np.zeros(max(rooms) + 1, CANDIDATE),  # one more, to swap through
        referee,
        np.zeros((len(world.schema.sensors), MARKS_A_SENSOR), MARK),
        np.zeros(max(rooms), np.int64),
        np.zeros((MOST_SEATS, max(rooms)), CANDIDATE),
        SampledAuction(
            np.zeros(4 * max(rooms), np.int64),
            np.zeros(max(rooms), np.int64),
            np.zeros(max(rooms), np.int64),
            np.zeros(GROUPS + 1, np.int64),
        ),
    )


def with_room_for(game: Game, rules: int) -> Game:
    """Let a game match a plan of so many rules, which is not one of its own."""
    most = max(len(game.shortlist), rules)
    return game._replace(
        candidates=np.zeros(most + 1, CANDIDATE),
        shortlist=np.zeros(most, np.int64),
        order=np.zeros((MOST_SEATS, most), CANDIDATE),
    )


@inlined
def is_possible(game: Game, action: Record) -> bool:
    """Ask the world about an action, while a move is being decided."""
    board, side = game.board, game.referee.side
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

    state, turn = types.float64[::1], from_dtype(TURN)
    action, reading = from_dtype(arrays.ACTION), from_dtype(arrays.READING)
    signatures = (
        types.void(state, turn),
        types.void(state, turn, reading[::1]),
        types.boolean(state, turn, action),
        types.void(state, turn, action[::1]),
    )
    pointers = types.NamedTuple(list(map(types.FunctionType, signatures)), Calls)
    typeof_impl.register(Calls)(lambda calls, context: pointers)
    return signatures
