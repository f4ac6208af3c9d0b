"""Induction's main loop.

    try every answer on some cases; then, for each answer, revise its rules and add more while
    they pay; crown the result; gather as many cases again, which test it; and so on

An episode of audit follows each thought, so that a run can be stopped between any two.
"""

from saga.engine.history.log import CONFIRMED, STALLED, has_room, note_progress
from saga.engine.jit import kernel
from saga.engine.learners.plus import champion
from saga.engine.learners.plus.champion import BASE, CHAMPION
from saga.engine.learners.plus.induction import covering
from saga.engine.learners.plus.induction.catalogue import compile_catalogue
from saga.engine.learners.plus.induction.experience import survey_case, tries_per_case, try_answer
from saga.engine.learners.plus.induction.publishing import default_is_needed, publish
from saga.engine.learners.plus.induction.state import (
    ADDING,
    ASKER,
    GATHERING,
    REVISING,
    RULE_LENGTH,
    SURVEYING,
    Induction,
)
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.measures import blank_rule

# At first a wrong answer counts double, which keeps rules exact while others are still missing.
STRICT_MISS_COST = 2.0
MOST_FAILURES, MOST_PASSES, IDLE_PASSES = 6, 3, 3
MANY_ROWS = 50_000  # beyond which passes are too dear to repeat on the off chance
CONFIRMING_GROWTH = 4
WORK_PER_CALL, WORK_PER_EPISODE = 30_000_000, 300


@kernel
def _start_pass(induction: Induction) -> None:
    clock = induction.clock
    clock.phase, clock.rank, clock.rule, clock.changed = REVISING, 0, 0, False
    covering.take_stock(induction)


@kernel
def _cost(induction: Induction) -> float:
    literals = 0
    for rule in induction.learned[: induction.clock.rules]:
        literals += rule.clause.count + RULE_LENGTH
    return float(induction.clock.errors + induction.clock.literal_cost * literals)


@kernel
def _finish(induction: Induction, ending: int) -> None:
    """Wind up, unless a table's held-out rows are still to be learned from."""
    clock, counters = induction.clock, induction.workspace.log.counters
    if clock.most_rows == clock.refit_rows:
        champion.wind_up(counters, induction.court, ending)
        return
    counters.refit_at = (
        counters.refit_at or counters.episodes
    )  # an edited run may have refitted before
    clock.most_rows = clock.wanted = clock.refit_rows
    clock.phase, clock.passes = GATHERING, 0


@kernel
def _end_pass(induction: Induction) -> None:
    """Crown what a pass has made; then pass again, gather more cases, or stop."""
    clock = induction.clock
    covering.take_stock(induction)
    if clock.changed or default_is_needed(induction) != (induction.learned[-1].identity != NOTHING):
        publish(induction)
        clock.settled_at = clock.rows
    clock.passes += 1
    cost = _cost(induction)
    clock.idle_passes = 0 if cost < 0.995 * clock.least_cost else clock.idle_passes + 1
    clock.least_cost = min(cost, clock.least_cost)
    is_settled = not clock.changed or (clock.rows > MANY_ROWS and clock.idle_passes > 0)
    most_idle = (1 if clock.rows > MANY_ROWS else IDLE_PASSES) * clock.patience

    has_all = clock.rows == clock.most_rows
    enough = max(CONFIRMING_GROWTH * clock.settled_at, clock.confirm)
    if not clock.errors and not clock.changed and (has_all or clock.rows >= enough):
        _finish(induction, CONFIRMED)
    elif not has_all and (is_settled or clock.passes >= MOST_PASSES):
        clock.phase, clock.wanted, clock.passes = GATHERING, min(2 * clock.rows, clock.most_rows), 0
    elif has_all and clock.idle_passes >= most_idle:
        was_strict, clock.miss_cost, clock.idle_passes = clock.miss_cost > 1.0, 1.0, 0
        _start_pass(induction)
        if not was_strict:
            _finish(induction, STALLED)
    else:
        _start_pass(induction)


@kernel
def _think(induction: Induction) -> None:
    clock, game = induction.clock, induction.workspace.game
    if clock.phase == REVISING:
        answer = induction.order[clock.rank]
        while clock.rule < clock.rules and induction.learned[clock.rule].answer != answer:
            clock.rule += 1
        if clock.rule < clock.rules:
            clock.rule += covering.revise_rule(induction, clock.rank, clock.rule)
            return
        clock.phase, clock.failures = ADDING, 0
    has_space = clock.rules + game.plans[BASE].count + 1 < game.plans[CHAMPION].room
    if has_space and clock.failures < MOST_FAILURES and covering.add_rule(induction, clock.rank):
        return
    clock.phase, clock.rank, clock.rule = REVISING, clock.rank + 1, 0
    if clock.rank == len(induction.order):
        _end_pass(induction)


@kernel
def _gather(induction: Induction) -> None:
    """Play one episode for what it shows."""
    clock, game, log = induction.clock, induction.workspace.game, induction.workspace.log
    champion.take_seat(game, log, ASKER)
    if clock.phase == SURVEYING:
        survey_case(induction)
    else:
        try_answer(induction, clock.rows, clock.tried)
        clock.tried = (clock.tried + 1) % tries_per_case(induction)
        clock.rows += clock.tried == 0
        induction.experience.held.rows = clock.rows + (clock.tried > 0)
    turn = game.board.turn
    clock.win_payoff = turn.payoff[0] if turn.won[0] else clock.win_payoff
    note_progress(log, CHAMPION, turn, clock.accuracy * clock.win_payoff)
    champion.close_episode(game, log, induction.court)
    if clock.phase == GATHERING and clock.rows == clock.wanted:
        if not clock.settled_at:
            covering.order_answers(induction)
        _start_pass(induction)
        clock.least_cost, clock.idle_passes = _cost(induction), 0


@kernel
def _begin(induction: Induction) -> None:
    game, clock = induction.workspace.game, induction.clock
    champion.convene(induction.workspace, induction.court)
    asker = game.plans[ASKER]
    blank_rule(game.rules, game.tables, asker.first)
    asker.count = game.rules.heads[asker.first].actions = 1
    game.rules.heads[asker.first].origin.identity = NOTHING  # or it would pass for the first rule
    induction.learned[-1].identity, clock.miss_cost = NOTHING, STRICT_MISS_COST


@kernel
def _remember(induction: Induction) -> None:
    """Play again the cases that a restored run had gathered. They have been counted already."""
    clock, held = induction.clock, induction.experience.held
    while held.rows < clock.rows + (clock.tried > 0):
        for attempt in range(tries_per_case(induction) if held.rows < clock.rows else clock.tried):
            try_answer(induction, held.rows, attempt)
        held.rows += 1
        if held.rows >= clock.rows:
            covering.write_covers(induction)


def induce_until(induction: Induction, episodes: int) -> None:
    """Play until the run has this many episodes, is over, has filled its log or has worked long."""
    game, log, clock = induction.workspace.game, induction.workspace.log, induction.clock
    if not induction.court.started:
        _begin(induction)
    _remember(induction)
    clock.work = 0
    while not champion.is_over(log.counters, induction.court) and log.counters.episodes < episodes:
        if clock.work > WORK_PER_CALL or not has_room(log):
            break
        clock.work += WORK_PER_EPISODE * induction.court.move_cost**3
        if clock.phase == SURVEYING and (
            not len(induction.survey) or clock.surveyed == induction.survey.shape[1] - 1
        ):
            compile_catalogue(induction)
            clock.phase = GATHERING
        if champion.audit_is_due(log.counters, induction.court):
            champion.audit(game, log, induction.court)
        elif clock.phase <= GATHERING:
            _gather(induction)
        else:
            _think(induction)
            champion.audit(game, log, induction.court)
    clock.work = 0  # so that the state does not depend on where a call ends
