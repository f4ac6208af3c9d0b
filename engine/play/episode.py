"""The one episode loop, and the frozen way of deciding a move."""

from collections.abc import Callable
from typing import TypeVar

from saga.engine.common.errors import SagaError
from saga.engine.dice import reseed
from saga.engine.jit import inlined, kernel, observable
from saga.engine.play.competition import match_and_rank, resolve
from saga.engine.play.game import Game
from saga.engine.play.interfaces import post_input, read_output
from saga.engine.play.matching import match
from saga.engine.play.totals import vote
from saga.engine.play.working_out import forget_previous, take_readings
from saga.engine.records import assign
from saga.engine.rules.arrays import PlanHead
from saga.engine.worlds.world import MOST_SEATS, WIN_PAYOFF, Turn

MOST_MOVES = 10_000_000
_ENDLESS = f"An episode has gone on for {MOST_MOVES:,} moves. Make the world end its episodes."

Player = TypeVar("Player")


@inlined
def watch(game: Game) -> None:
    if game.play_state.watching and not game.board.turn.seat:
        _note_watched(game)


@kernel
def _note_watched(game: Game) -> None:
    """Note which of the rules that have a breakpoint have just acted."""
    play_state = game.play_state
    for place in range(play_state.candidates):
        identity = game.rules.heads[game.candidates[place].rule].origin.identity
        for bit in range(play_state.watching):
            if play_state.watched[bit] == identity:
                play_state.fired |= 1 << bit


@inlined
def clear_messages(game: Game) -> None:
    game.play_state.cycle = 0  # a world that failed may have left it anywhere
    for seat in range(MOST_SEATS):
        game.seats[seat].messages, game.seats[seat].uncovered = 1, 0
        game.messages[seat, 0].bits, game.messages[seat, 0].wild = game.play_state.start_message, 0
        forget_previous(game, seat)


@kernel
def turn_round(turn: Turn) -> None:
    """Show a turn as the other side sees it."""
    turn.seat ^= 1
    turn.payoff[0], turn.payoff[1] = turn.payoff[1], turn.payoff[0]
    turn.won[0], turn.won[1] = turn.won[1], turn.won[0]


@observable
@inlined
def play_episode(
    game: Game, stream: int, case: int, decide: Callable[[Player], None], player: Player
) -> None:
    """Play one case to its end. `decide(player)` chooses each move, for whichever seat has it.

    To `decide`, and afterwards, the game's own side is seat 0, whichever it is to the world.
    """
    board, turn, play_state = game.board, game.board.turn, game.play_state
    reseed(turn.dice, play_state.seed, stream, case)
    turn.case, turn.moves, turn.seat, turn.over = case, 0, 0, False
    for seat in range(MOST_SEATS):
        turn.payoff[seat], turn.won[seat] = 0.0, False
    if play_state.opponents:
        assign(game.plans[game.seats[1].plan], game.opponents[case % play_state.opponents])
        turn.case = case // play_state.opponents
    clear_messages(game)

    board.calls.start(board.state, turn)
    while not turn.over:
        if turn.moves == MOST_MOVES:
            raise SagaError(_ENDLESS)
        board.calls.sense(board.state, turn, game.workings.sensed)
        turn.chosen = 0
        if play_state.side:
            turn_round(turn)
        take_readings(game)
        decide(player)
        watch(game)
        if play_state.side:
            turn_round(turn)
        board.calls.step(board.state, turn, board.chosen)
        turn.moves += 1

    if play_state.side:
        turn_round(turn)
    if play_state.pays_only_wins:
        for seat in range(MOST_SEATS):
            turn.payoff[seat] = WIN_PAYOFF * turn.won[seat]


@inlined
def think(game: Game, plan: PlanHead, cycle: Callable[[Player], None], player: Player) -> None:
    """Choose a move in up to `plan.cycles` calls of `cycle(player)`, which matches and resolves.

    The last cycle in which any rule matched decides the move, and its rules stay the candidates.
    """
    play_state, acting = game.play_state, 0
    if plan.wired:
        post_input(game)
    while True:
        cycle(player)
        play_state.cycle += 1
        acting = play_state.candidates or acting
        if not play_state.candidates or play_state.cycle >= plan.cycles:
            break
        watch(game)
    play_state.cycle, play_state.candidates = 0, acting
    if plan.wired and acting and not game.board.turn.chosen:
        read_output(game)


@observable
@inlined
def rank_frozen(game: Game, plan: PlanHead) -> None:
    if plan.ordered:
        match(game, plan, game.play_state.one_action)
    else:
        match_and_rank(game, plan)
        if plan.totals:
            vote(game, plan)


@inlined
def frozen_cycle(game: Game) -> None:
    plan = game.plans[game.seats[game.board.turn.seat].plan]
    rank_frozen(game, plan)
    resolve(game, plan)


@inlined
def decide_frozen(game: Game) -> None:
    """Choose a move by the seat's plan, learning nothing and drawing no random number."""
    think(game, game.plans[game.seats[game.board.turn.seat].plan], frozen_cycle, game)


@kernel
def play_frozen(game: Game, stream: int, case: int) -> None:
    play_episode(game, stream, case, decide_frozen, game)
