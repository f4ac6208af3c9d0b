"""Induction's main loop.

    try every answer on some cases; fit a list of rules to them; gather as many cases again, on
    which it races the champion; fit it to those too; and so on

An episode of audit follows each step of fitting, so that a run can be stopped between any two.
"""

from saga.engine.dice import LEARNER, reseed
from saga.engine.history.log import CONFIRMED, STALLED, has_room, note_progress
from saga.engine.jit import kernel
from saga.engine.learners.plus import champion
from saga.engine.learners.plus.champion import BASE, CHAMPION
from saga.engine.learners.plus.induction.fitting import annealing, descent, lists
from saga.engine.learners.plus.induction.fitting.clauses import set_test
from saga.engine.learners.plus.induction.fitting.experience import take_in
from saga.engine.learners.plus.induction.fitting.state import (
    ASIDE,
    BUILT,
    PROMOTED,
    WORKING,
    Test,
)
from saga.engine.learners.plus.induction.gathering import survey_case, try_next
from saga.engine.learners.plus.induction.publishing import publish, renew_strengths
from saga.engine.learners.plus.induction.racing import (
    note_overrides,
    wins_on_all_cases,
    wins_on_fresh_cases,
)
from saga.engine.learners.plus.induction.sizes import keep_size, next_size, score_sizes
from saga.engine.learners.plus.induction.state import (
    ANNEALING,
    ASKER,
    CUTTING,
    GATHERING,
    PASSING,
    SURVEYING,
    Induction,
)
from saga.engine.play.tally import clear
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.measures import blank_rule

MOST_PASSES, MANY_CASES = 3, 100_000  # beyond so many, a pass is too dear to repeat
CONFIRMING_GROWTH = 4
ROUNDS, TRIALS_A_ROUND, WORK_A_ROUND = 3, 800, 250_000_000
TRIALS_A_STEP = 25
SIZE_EFFORT = 0.08  # of a round, for each shorter list
WORK_PER_CALL, WORK_PER_EPISODE = 30_000_000, 300


@kernel
def _first_list(induction: Induction) -> None:
    """Make the list of the seed's rules. It is the champion, which by default does nothing."""
    game, fit = induction.workspace.game, induction.fit
    base, clause = game.plans[BASE], fit.scratch.clauses[BUILT]
    fit.state.written, clause.count = base.count, 0
    lists.insert_rule(fit, 0, fit.state.answers, clause)
    for place in range(base.count):
        head, action = (
            game.rules.heads[base.first + place],
            game.rules.actions[base.first + place, 0],
        )
        answer, clause.count = 0, 1
        for number in range(len(induction.answers)):
            given = induction.answers[number]
            answer = number if (given.name, given.value) == (action.name, action.value) else answer
        set_test(clause, 0, Test(place, 0, 0, 1))
        lists.insert_rule(fit, place, answer, clause)
        rule = fit.lists[WORKING, place]
        rule.written, rule.identity = True, head.origin.identity
        fit.state.leaders = place + 1 if head.lead != NOTHING else fit.state.leaders
    lists.copy_list(fit, PROMOTED, WORKING)
    fit.lists[WORKING, base.count].answer = lists.best_answer(fit, base.count)
    fit.state.strict = True


@kernel
def _start_pass(induction: Induction) -> None:
    induction.state.phase = PASSING
    descent.start_pass(induction.fit)


@kernel
def _start_round(induction: Induction) -> None:
    state, fit = induction.state, induction.fit
    lists.set_prices(fit)
    annealing.start_annealing(fit)
    state.phase, state.trials, state.began = ANNEALING, 0, fit.state.work


@kernel
def _finish(induction: Induction) -> None:
    renew_strengths(induction)
    lists.take_stock(induction.fit)
    ending = STALLED if induction.fit.state.errors else CONFIRMED
    champion.stop_learning(induction.workspace.log.counters, induction.champion_state, ending)


@kernel
def _start_stage(induction: Induction) -> None:
    """Take in the cases that have been gathered, and race on them before fitting to them."""
    state, fit = induction.state, induction.fit
    first, state.taken_in = state.taken_in, state.cases
    take_in(fit.experience, state.cases)
    lists.copy_list(fit, WORKING, WORKING)  # for its covers
    if state.sizes and not induction.sizes[0].cases:
        score_sizes(induction, first)
    if not first:
        _first_list(induction)
    elif not lists.are_same(fit, WORKING, PROMOTED) and wins_on_fresh_cases(induction, first):
        note_overrides(induction, first)
        publish(induction)
    if state.cases == state.most_cases and not state.is_finite:
        _finish(induction)
        return
    is_early = state.cases < state.thorough_cases
    fit.state.strict &= (is_early or not first) and not fit.experience.extent.graded
    state.passes = 0
    _start_pass(induction)


@kernel
def _promote_unraced(induction: Induction) -> None:
    """Promote the first list, or one that is better on all the cases that there are."""
    state, fit = induction.state, induction.fit
    is_first = not induction.workspace.game.plans[CHAMPION].count  # so there is nothing to lose
    has_all = state.cases == state.most_cases
    if not lists.are_same(fit, WORKING, PROMOTED) and (
        is_first or (has_all and wins_on_all_cases(induction))
    ):
        note_overrides(induction, 0)
        publish(induction)


@kernel
def _end_stage(induction: Induction) -> None:
    """After the last fit that can be tested, shrink the list."""
    state, fit = induction.state, induction.fit
    has_all = state.cases == state.most_cases
    _promote_unraced(induction)
    if not state.sizes and state.annealed_at and (has_all or not state.is_finite):
        state.most_rules = fit.state.most_rules
        lists.copy_list(fit, ASIDE, WORKING)
        _shrink(induction)
    else:
        _go_on(induction)


@kernel
def _shrink(induction: Induction) -> None:
    """Keep the list in hand, and seek a shorter one or else go back to the best of all."""
    state, fit = induction.state, induction.fit
    keep_size(induction)
    fit.state.most_rules = next_size(fit, induction.shorter.shape[1])
    if fit.state.most_rules:
        _start_round(induction)
        return
    fit.state.most_rules, state.most_rules = state.most_rules, 0
    lists.copy_list(fit, WORKING, ASIDE)
    if state.cases == state.refit_cases:
        score_sizes(induction, 0)
    _go_on(induction)


@kernel
def _go_on(induction: Induction) -> None:
    """Gather more cases, or else stop."""
    state, fit, counters = induction.state, induction.fit, induction.workspace.log.counters
    has_all, is_promoted = state.cases == state.most_cases, lists.are_same(fit, WORKING, PROMOTED)
    lists.take_stock(fit)
    enough = max(CONFIRMING_GROWTH * state.settled_at, state.confirm)
    is_confirmed = is_promoted and not fit.state.errors and state.cases >= enough
    if has_all and state.most_cases < state.refit_cases:  # held-out rows are still to come
        counters.refit_at = counters.refit_at or counters.episodes  # an edit may have followed one
        state.phase, state.wanted, state.most_cases = (
            GATHERING,
            state.refit_cases,
            state.refit_cases,
        )
    elif has_all or (is_confirmed and not state.is_finite):
        _finish(induction)
    else:
        limit = state.thorough_cases if state.cases < state.thorough_cases else state.most_cases
        state.phase, state.wanted = GATHERING, min(2 * state.cases, limit)


@kernel
def _end_pass(induction: Induction) -> None:
    state, fit = induction.state, induction.fit
    state.passes += 1
    if fit.state.changed:
        state.settled_at = state.cases
    if fit.state.changed and state.passes < MOST_PASSES and state.cases <= MANY_CASES:
        _start_pass(induction)
        return
    # Beside a Python world's episodes, the search for a shorter faultless list takes no time.
    may_shrink = induction.champion_state.move_cost > 1 and not (
        fit.state.errors or state.annealed_at
    )
    if state.cases >= state.thorough_cases or (may_shrink and state.settled_at < state.cases):
        is_main = not state.annealed_at or state.cases == state.most_cases < state.refit_cases
        state.rounds, state.annealed_at = ROUNDS if is_main else 1, state.cases
        _promote_unraced(induction)  # for a run that is stopped while it anneals
        fit.state.strict = False
        _start_round(induction)
    else:
        _end_stage(induction)


@kernel
def _anneal(induction: Induction) -> None:
    state, fit = induction.state, induction.fit
    done = max((fit.state.work - state.began) / WORK_A_ROUND, state.trials / TRIALS_A_ROUND)
    done /= state.patience * (SIZE_EFFORT if state.most_rules else 1.0)
    if done < 1:
        state.trials += 1
        if annealing.anneal(fit, 1 - done) and not state.most_rules:
            state.settled_at = state.cases
        return
    annealing.end_annealing(fit)
    state.rounds -= 1
    if state.most_rules:
        _shrink(induction)
    elif state.rounds:
        _start_round(induction)
    else:
        _end_stage(induction)


@kernel
def _anneal_a_while(induction: Induction) -> None:
    """On few cases a trial is so quick that an audit after each would be most of a run."""
    last_work = induction.fit.state.work + WORK_PER_CALL
    for _ in range(TRIALS_A_STEP):
        if induction.state.phase == ANNEALING and induction.fit.state.work < last_work:
            _anneal(induction)


@kernel
def _end_survey(induction: Induction) -> None:
    """Build on the seed that has earned most."""
    workspace, champion_state, best = induction.workspace, induction.champion_state, 0
    for number in range(champion_state.seeds):
        if induction.seed_payoffs[number] > induction.seed_payoffs[best]:
            best = number
    if best:
        seed = workspace.game.plans[champion.seed_plan(workspace.game, champion_state, best)]
        champion.rebase(workspace, seed)
        clear(induction.tally)
        champion.promote(workspace, champion_state, seed, induction.tally)
    induction.state.phase = CUTTING


@kernel
def _gather(induction: Induction) -> None:
    """Play one episode for what it shows."""
    state, game, log = induction.state, induction.workspace.game, induction.workspace.log
    champion_state, held = induction.champion_state, induction.outcomes.held
    champion.take_seat(game, log, ASKER)
    if state.phase == GATHERING:
        try_next(induction)
        state.cases, state.tried = held.cases, held.tried
    elif champion_state.seeds > 1:
        survey_case(
            induction, champion.seed_plan(game, champion_state, state.tried), state.surveyed
        )
        induction.seed_payoffs[state.tried] += game.board.turn.payoff[0]
        state.tried = (state.tried + 1) % champion_state.seeds
        state.surveyed += not state.tried
    else:
        survey_case(induction, ASKER, state.surveyed)
        state.surveyed += 1
    note_progress(log, CHAMPION, game.board.turn, state.mean_payoff)
    champion.close_episode(game, log, champion_state)
    if state.phase == GATHERING and state.cases == state.wanted:
        _start_stage(induction)


@kernel
def _begin(induction: Induction) -> None:
    game = induction.workspace.game
    champion.start_from_seeds(induction.workspace, induction.champion_state)
    reseed(induction.fit.state.dice, game.play_state.seed, LEARNER, 1)
    asker = game.plans[ASKER]
    blank_rule(game.rules, game.tables, asker.first)
    asker.count = game.rules.heads[asker.first].actions = 1
    game.rules.heads[asker.first].origin.identity = NOTHING  # or it would pass for the first rule


@kernel
def _remember(induction: Induction) -> None:
    """Play again the cases that a restored run had gathered. They have been counted already."""
    state, held, fit = induction.state, induction.outcomes.held, induction.fit
    while held.surveyed < state.surveyed:
        survey_case(induction, ASKER, held.surveyed)
    if held.is_cut and (held.cases, held.tried) != (state.cases, state.tried):
        work = fit.state.work
        while (held.cases, held.tried) != (state.cases, state.tried):
            try_next(induction)
            if held.cases == state.taken_in and not held.tried:
                take_in(fit.experience, held.cases)
        lists.copy_list(fit, WORKING, WORKING)
        fit.state.work = work


def induce_until(induction: Induction, episodes: int) -> None:
    """Play until the run has this many episodes, is over, has filled its log or has worked long.

    It also returns whenever Python has numbers to cut, or findings to attach to the run.
    """
    game, log, state = induction.workspace.game, induction.workspace.log, induction.state
    champion_state, counters, fit = induction.champion_state, log.counters, induction.fit
    if not champion_state.started:
        _begin(induction)
    _remember(induction)
    last_work = fit.state.work + WORK_PER_CALL
    while not champion.is_over(counters, champion_state) and counters.episodes < episodes:
        if state.phase == SURVEYING and state.surveyed == induction.features.survey.shape[1]:
            _end_survey(induction)
        needs_cuts = state.phase >= CUTTING and not induction.outcomes.held.is_cut
        has_news = state.are_sizes_due or state.are_overrides_due
        if needs_cuts or has_news or fit.state.work > last_work or not has_room(log):
            break
        state.phase += state.phase == CUTTING
        last_work -= WORK_PER_EPISODE * champion_state.move_cost**3
        if champion.audit_is_due(counters, champion_state):
            champion.audit(game, log, champion_state)
        elif state.phase <= GATHERING:
            _gather(induction)
        else:
            if state.phase == ANNEALING:
                _anneal_a_while(induction)
            elif descent.step_pass(fit):
                _end_pass(induction)
            champion.audit(game, log, champion_state)
