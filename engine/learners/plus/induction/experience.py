"""Trying every answer on case after case, and remembering what came of it as sets of cases."""

from saga.engine.bits import bit
from saga.engine.dice import TRIALS
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import BASE, play_counting
from saga.engine.learners.plus.induction.state import (
    ASKER,
    SEED_ANSWERS,
    SEED_LEADS,
    SEED_WINS,
    Induction,
)
from saga.engine.play.matching import condition_holds
from saga.engine.records import assign
from saga.engine.rules.arrays import CYCLIC, LINEAR, NOTHING, WORD_BITS


@kernel
def tries_per_case(induction: Induction) -> int:
    """Each answer is tried, and then the seed if there is one."""
    return len(induction.answers) + int(induction.court.seeds > 0)


@kernel
def _ask(induction: Induction, case: int, attempt: int) -> None:
    game = induction.workspace.game
    game.seats[0].plan = BASE if attempt == len(induction.answers) else ASKER
    if attempt < len(induction.answers):
        assign(game.rules.actions[game.plans[ASKER].first, 0], induction.answers[attempt])
    play_counting(game, TRIALS, case)


@kernel
def survey_case(induction: Induction) -> None:
    """Play a case only to see what its numbers are like."""
    game, clock, numeric = induction.workspace.game, induction.clock, 0
    _ask(induction, clock.surveyed, 0)
    for sensor in range(len(game.board.readings)):
        if game.tables.sensors[sensor].kind in (LINEAR, CYCLIC):
            induction.survey[numeric, clock.surveyed].bid = game.board.readings[sensor].value
            numeric += 1
    clock.surveyed += 1


@kernel
def try_answer(induction: Induction, case: int, attempt: int) -> None:
    game, experience = induction.workspace.game, induction.experience
    word, place, turn = case // WORD_BITS, bit(case % WORD_BITS), game.board.turn
    _ask(induction, case, attempt)
    if attempt == 0:
        for column in range(induction.clock.columns):
            held = condition_holds(game, induction.catalogue[column], induction.members[column])
            experience.columns[column, word] |= place * held
    if attempt < len(induction.answers):
        experience.right[attempt, word] |= place * int(turn.won[0])
    elif turn.chosen:
        acted = game.rules.heads[game.candidates[game.play_state.candidates - 1].rule]
        experience.seed[SEED_ANSWERS, word] |= place
        experience.seed[SEED_WINS, word] |= place * int(turn.won[0])
        experience.seed[SEED_LEADS, word] |= place * int(acted.lead != NOTHING)
