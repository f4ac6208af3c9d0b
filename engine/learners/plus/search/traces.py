"""Playing an episode onto a trace, and using a trace in place of an episode."""

import numpy as np

from saga.engine.dice import TRIALS
from saga.engine.history.log import note_progress
from saga.engine.jit import inlined, kernel
from saga.engine.learners.plus.champion import CHAMPION, close_episode, decide_and_count, take_seat
from saga.engine.learners.plus.search.state import EPISODE_EFFORT, RULES_PER_EFFORT, Outcome, Search
from saga.engine.play.episode import clear_messages, play_episode
from saga.engine.play.game import Game
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING, copy_readings
from saga.engine.rules.measures import action_digest, widen_spans


@kernel
def _doing(game: Game) -> np.uint64:
    digest = np.uint64(0)
    for place in range(game.board.turn.chosen):
        digest ^= action_digest(game.board.chosen[place])
    return digest


@inlined
def _decide_and_trace(tracing: tuple[Search, Outcome, int]) -> None:
    search, outcome, room = tracing
    game = search.workspace.game
    own = game.board.turn.seat == 0
    if not own or outcome.moves == room:
        outcome.whole &= not own
        decide_and_count(game)
        return
    row = outcome.first + outcome.moves
    outcome.moves += 1
    step = search.steps[row]
    copy_readings(search.readings[row], game.board.readings)
    widen_spans(game.tables, game.board.readings)
    assign(step.heard, game.messages[0, 0])
    decide_and_count(game)
    step.identity, step.doing = NOTHING, _doing(game)
    for place in range(game.play_state.candidates - 1, -1, -1):
        head = game.rules.heads[game.candidates[place].rule]
        if head.actions or step.identity == NOTHING:
            step.identity = head.origin.identity
    assign(step.action, game.board.chosen[0])
    if not game.board.turn.chosen:
        step.action.name = NOTHING


@kernel
def play(search: Search, plan: int, case: int, outcome: Outcome, first: int, room: int) -> None:
    """Play a plan on one of the sample's cases, tracing up to `room` moves from row `first`."""
    game, turn = search.workspace.game, search.workspace.game.board.turn
    outcome.first, outcome.moves, outcome.whole = first, 0, True
    take_seat(game, search.workspace.log, plan)
    number = (search.sampling.offset + case) % search.champion_state.cases
    play_episode(game, TRIALS, number, _decide_and_trace, (search, outcome, room))
    outcome.price = search.champion_state.loss_price * turn.won[1]
    outcome.payoff, outcome.won = turn.payoff[0] - outcome.price, turn.won[0] != 0
    account(search, plan)


@kernel
def account(search: Search, plan: int) -> None:
    """Count the episode that a plan has just played."""
    game, log, state = search.workspace.game, search.workspace.log, search.state
    turn, sampling = game.board.turn, search.sampling
    move_cost = search.champion_state.move_cost + game.plans[plan].count // RULES_PER_EFFORT
    state.effort += (turn.moves + EPISODE_EFFORT) * move_cost
    if not state.knows_top and turn.payoff[0] > state.top:
        state.top, sampling.faults = turn.payoff[0], sampling.count
    if state.leader == CHAMPION:
        state.form = sampling.payoff / sampling.count if sampling.count else turn.payoff[0]
    note_progress(log, CHAMPION, turn, state.form)
    close_episode(game, log, search.champion_state)


@kernel
def recall(search: Search, row: int) -> None:
    """Put the game back as it was sensed on a traced move."""
    game = search.workspace.game
    copy_readings(game.board.readings, search.readings[row])
    assign(game.messages[0, 0], search.steps[row].heard)
    game.board.turn.seat, game.seats[0].messages = 0, 1


@kernel
def acts_alike(search: Search, plan: int, outcome: Outcome) -> bool:
    """Say whether a plan would make every move of a trace, and so need not play its episode.

    The world cannot be asked what was possible then, so everything is taken to be. That errs
    only towards playing: an action that was not the traced one counts as a difference anyway.
    """
    if not outcome.whole:
        return False
    game = search.workspace.game
    clear_messages(game)
    game.seats[0].plan, game.board.turn.seat, game.play_state.all_possible = plan, 0, True
    alike = True
    for row in range(outcome.first, outcome.first + outcome.moves):
        copy_readings(game.board.readings, search.readings[row])
        game.board.turn.chosen = 0
        decide_and_count(game)
        search.state.effort += 1
        if _doing(game) != search.steps[row].doing:
            alike = False
            break
    game.play_state.all_possible = False
    return alike
