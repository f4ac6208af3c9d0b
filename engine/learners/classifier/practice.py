"""One episode of learning: the rule and message system of thesis 3.3.3."""

from saga.engine.credit.assignment import (
    collect_deferred_taxes,
    finish_credit,
    reward,
    settle,
    start_credit,
)
from saga.engine.credit.bucket_brigade import constant_of_adaptation
from saga.engine.dice import PRACTICE
from saga.engine.history.events import Operator
from saga.engine.history.log import note_progress
from saga.engine.jit import inlined, kernel
from saga.engine.learners.classifier.covering import no_match
from saga.engine.learners.classifier.evolution import after_cycle, after_episode, before_episode
from saga.engine.learners.classifier.state import LIVE_PLAN, NOW, Classifier
from saga.engine.learners.contest import compete
from saga.engine.learners.sampled_auction import call_bidders
from saga.engine.operators.workspace import enabled
from saga.engine.play.episode import decide_frozen, play_episode, think
from saga.engine.play.game import Game, is_possible
from saga.engine.play.interfaces import output_places
from saga.engine.play.sum_tree import reweigh
from saga.engine.records import assign
from saga.engine.rules.arrays import copy_readings


@kernel
def _opponents_move(game: Game) -> None:
    decide_frozen(game)


@kernel
def try_code(system: Classifier, code: int) -> None:
    """An action's code is legal once the world has said that it can be carried out."""
    entry = system.genome.menu[code]
    if not entry.legal and is_possible(system.workspace.game, entry.action):
        entry.legal = True
        system.genome.shape.unproven -= 1


@inlined
def _cycle(system: Classifier) -> None:
    """Match, compete, pay, and let the operators see it."""
    game, operator_state = system.workspace.game, system.workspace.operator_state
    plan = game.plans[LIVE_PLAN]
    assign(system.situations[NOW, -1], game.messages[0, 0])
    may_cover = enabled(operator_state, Operator.NO_MATCH) and not game.play_state.cycle
    for last_try in (not may_cover, True):
        won = call_bidders(system.credit, game, plan, operator_state.dice)
        if game.play_state.candidates or last_try:
            break
        no_match(system)
    compete(system.credit, game, plan, won, operator_state.dice)
    settle(system.credit, game, plan)
    if system.state.operating and game.play_state.candidates:
        after_cycle(system)


@inlined
def _pay_out(system: Classifier) -> None:
    """Give the bucket brigade what the world has paid since the last time."""
    game = system.workspace.game
    payoff = game.board.turn.payoff[0]
    if payoff != system.state.paid:
        reward(system.credit, game.rules.heads, payoff - system.state.paid)
        reweigh(game, game.plans[LIVE_PLAN], system.credit.earners[: system.credit.terms.earners])
        system.state.paid = payoff


@kernel
def _keep_effective(system: Classifier) -> None:
    """Leave the world's payment to the rules whose messages end as the one that it read."""
    game, credit, kept = system.workspace.game, system.credit, 0
    if game.play_state.candidates and game.rules.heads[game.candidates[0].rule].actions:
        return
    messages, output = game.messages[0], output_places(game)
    for place in range(min(game.play_state.candidates, game.seats[0].messages)):
        credit.earners[kept] = credit.earners[place]
        kept += not (messages[place].bits ^ messages[0].bits) & output
    credit.terms.earners = kept


@inlined
def _decide_and_learn(system: Classifier) -> None:
    game, genome = system.workspace.game, system.genome
    if game.board.turn.seat:
        _opponents_move(game)
        return
    counters = system.workspace.log.counters
    counters.move += 1
    if system.parameters.pays_each_move:
        _pay_out(system)
    if system.parameters.evolves:
        copy_readings(system.situations[NOW], game.board.readings)
        if genome.shape.unproven:
            try_code(system, (counters.now + counters.move) % len(genome.menu))
    think(game, game.plans[LIVE_PLAN], _cycle, system)
    if game.plans[LIVE_PLAN].wired:
        _keep_effective(system)


@kernel
def practise(system: Classifier) -> None:
    """Play an episode, and learn from it."""
    workspace, state = system.workspace, system.state
    parameters, credit = system.parameters, system.credit
    game, plan, counters = workspace.game, workspace.game.plans[LIVE_PLAN], workspace.log.counters
    heads, turn = game.rules.heads, game.board.turn
    practised = counters.episodes - counters.trial_episodes
    game.seats[0].plan, state.paid = LIVE_PLAN, 0.0
    state.operating = parameters.evolves and practised >= parameters.threshold
    start_credit(credit, heads, plan, constant_of_adaptation(state.success_rate, 0.0, 1.0))
    before_episode(system)

    play_episode(game, PRACTICE, practised, _decide_and_learn, system)

    payoff = turn.payoff[0]
    succeeded = turn.won[0] != 0 if parameters.has_wins else payoff > plan.form
    game.play_state.weighed = False
    _pay_out(system)
    collect_deferred_taxes(credit, heads, plan)
    finish_credit(credit, heads, plan, payoff)
    state.success_rate += parameters.form_rate * (succeeded - state.success_rate)
    plan.form += parameters.form_rate * (payoff - plan.form)
    note_progress(workspace.log, LIVE_PLAN, turn, plan.form)
    if state.operating:
        after_episode(
            system, succeeded, (practised + 1 - parameters.threshold) % parameters.period == 0
        )
