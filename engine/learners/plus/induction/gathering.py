"""Trying every answer on case after case, and noting what came of it."""

from saga.engine.bits import bit
from saga.engine.dice import TRIALS
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import BASE, play_counting
from saga.engine.learners.plus.induction.features import NUMBER, bin_of
from saga.engine.learners.plus.induction.fitting.experience import note_bin, note_payoffs
from saga.engine.learners.plus.induction.state import ASKER, Induction
from saga.engine.play.episode import clear_messages
from saga.engine.play.matching import enter
from saga.engine.records import assign
from saga.engine.rules.arrays import WORD_BITS


@kernel
def play_case(induction: Induction, plan: int, case: int, answer: int) -> None:
    """Let a plan play. ASKER gives an answer or, for the one after the last, does nothing."""
    game = induction.workspace.game
    game.seats[0].plan, asker = plan, game.plans[ASKER]
    asker.count = int(answer < len(induction.answers))
    if asker.count:
        assign(game.rules.actions[asker.first, 0], induction.answers[answer])
    play_counting(game, TRIALS, case)


@kernel
def survey_case(induction: Induction, plan: int, case: int) -> None:
    """Play a case only to see what its numbers are like."""
    play_case(induction, plan, case, 0)
    for source in induction.features.sources:
        if source.kind == NUMBER:
            value = induction.workspace.game.board.readings[source.sensor].value
            induction.features.survey[source.detail, case] = value
    induction.outcomes.held.surveyed = case + 1


@kernel
def _note_readings(induction: Induction, case: int) -> None:
    game, experience = induction.workspace.game, induction.fit.experience
    base, sources = game.plans[BASE], induction.features.sources
    for number in range(base.count):
        clear_messages(game)
        game.play_state.candidates, rule = 0, base.first + number
        matched = experience.below[experience.features[number].first + 1]
        if game.rules.heads[rule].actions and enter(game, rule):
            matched[case // WORD_BITS] |= bit(case % WORD_BITS)
    for number in range(base.count, len(sources)):
        if experience.features[number].bins > 1:
            code = bin_of(game, induction.features, sources[number], experience.features[number])
            note_bin(experience, number, case, code)


@kernel
def try_next(induction: Induction) -> None:
    """Try the next answer that is not yet held."""
    outcomes, turn = induction.outcomes, induction.workspace.game.board.turn
    held, payoffs, tries = outcomes.held, outcomes.payoffs, induction.state.tries
    case, answer = held.cases, held.tried
    play_case(induction, ASKER, case, answer)
    payoffs[answer] = turn.payoff[0]
    outcomes.won[answer, case // WORD_BITS] |= bit(case % WORD_BITS) * int(turn.won[0])
    held.tried = (answer + 1) % tries
    if held.tried:
        return
    if tries < len(payoffs):  # no answer is as bad as a wrong one
        payoffs[-1] = 0.0
        for payoff in payoffs:
            payoffs[-1] = min(payoffs[-1], payoff)
    note_payoffs(induction.fit.experience, case, payoffs)
    _note_readings(induction, case)
    held.cases += 1
