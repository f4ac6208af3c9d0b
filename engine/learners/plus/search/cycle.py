"""The search's main loop: decide which episode to play next, play it, and act on the result.

    sample the champion; if a pass is due, tidy it; else breed a child and probe it on one case;
    race a child that shows promise; crown one that wins

All that it has under way is in its state, so it can stop between any two episodes.
"""

import math

from saga.engine.dice import below, chance
from saga.engine.jit import kernel
from saga.engine.learners.plus import court
from saga.engine.learners.plus.court import BASE, CHAMPION, CHILD
from saga.engine.learners.plus.search import archive, racing, tidying
from saga.engine.learners.plus.search.mutations import mutate
from saga.engine.learners.plus.search.racing import AS_GOOD, BETTER, GLANCE, NO_WORSE, OPEN, WON
from saga.engine.learners.plus.search.state import (
    NO_JOB,
    PARENT,
    PROBE,
    RACE,
    REPLAY,
    SAMPLE,
    SEARCHING,
    SHRINKING,
    TIDYING,
    Search,
)
from saga.engine.learners.plus.search.traces import acts_alike, play
from saga.engine.operators.plan_level import copy_plan
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING, TAG_SLOT
from saga.engine.rules.measures import size_of
from saga.engine.runs.log import CONFIRMED, STALLED, has_room

FIRST_CASES, BROOD = 4, 6
CHILD_EFFORT = 10
SHRINK_PATIENCE = 0.1  # as a share of the patience for a better plan
CHILDREN_BEFORE_EXPLORING = 100  # by then, half the parents come from the archive
MOST_EXPLORING = 0.85


@kernel
def _weigh_sensors(search: Search) -> None:
    """Give the champion's sensors, together, as much weight as all sensors had."""
    rules, champion = search.nursery.game.rules, search.nursery.game.plans[CHAMPION]
    for sensor in range(len(search.relevance)):
        search.relevance[sensor] = 1.0
    for rule in range(champion.first, champion.first + champion.count):
        for slot in range(TAG_SLOT + 1, rules.heads[rule].conditions):
            sensor = rules.conditions[rule, slot].sensor
            if sensor < len(search.relevance):
                search.relevance[sensor] = 1.0 + len(search.relevance) / 4


@kernel
def _crown_child(search: Search) -> None:
    game, clock, race = search.nursery.game, search.clock, search.race
    court.crown(search.nursery, search.court, game.plans[CHILD], race.tally)
    _weigh_sensors(search)
    if race.better or race.worse:
        racing.resample(search)
    search.archive.live, clock.brood, clock.shrunk_at = False, 0, clock.effort
    if clock.phase == TIDYING:
        search.cursor.changed = True
    else:
        clock.untidy = True
    if race.kind == BETTER:
        clock.gained_at, clock.children, clock.races = clock.effort, 0, 0


@kernel
def _end_race(search: Search, won: bool) -> None:
    game, clock = search.nursery.game, search.clock
    if won and search.race.kind == GLANCE:
        archive.make_walker(search, game.plans[CHILD], clock.top)
    elif won:
        if clock.seeds_tried < search.court.seeds:
            court.rebase(search.nursery, game.plans[CHILD])
        _crown_child(search)
    elif clock.phase == TIDYING:
        search.cursor.variant += 1
    clock.seeds_tried = min(clock.seeds_tried + 1, search.court.seeds)


@kernel
def _bad_case(search: Search) -> int:
    """Draw one of the cases on which the champion does worst."""
    count, worst = search.sampling.count, NOTHING
    for _ in range(2):
        case = below(search.nursery.desk.dice, count)
        while search.sampling.faults and search.sample[case].payoff >= search.clock.top:
            case = (case + 1) % count
        if worst == NOTHING or search.sample[case].payoff < search.sample[worst].payoff:
            worst = case
    return worst


@kernel
def _choose_parent(search: Search) -> None:
    """Take the champion on a bad case or, the longer that has not helped, a stepping stone."""
    game, clock, dice = search.nursery.game, search.clock, search.nursery.desk.dice
    ordered_champion = CHAMPION if game.plans[CHAMPION].ordered else BASE
    stuck = MOST_EXPLORING * clock.children / (clock.children + CHILDREN_BEFORE_EXPLORING)
    clock.exploring, clock.brood = clock.phase == SHRINKING or chance(dice, stuck), BROOD
    if clock.exploring:
        if archive.is_dry(search.archive):
            afresh = search.archive.live and search.archive.restarts % 2 == 0
            archive.restart(search, BASE if afresh else ordered_champion, _bad_case(search))
        archive.draw_parent(search)
        clock.parent_case, clock.job = search.archive.focus, REPLAY
        return
    copy_plan(game.rules, search.nursery.desk, game.plans[PARENT], game.plans[ordered_champion])
    clock.parent_case, clock.frontier = _bad_case(search), 0
    assign(clock.parent, search.sample[clock.parent_case])
    clock.job = NO_JOB if clock.parent.whole else REPLAY


@kernel
def _breed(search: Search) -> None:
    game, clock = search.nursery.game, search.clock
    child, parent = game.plans[CHILD], game.plans[PARENT]
    clock.effort += CHILD_EFFORT + parent.count
    clock.brood -= 1
    clock.children += 1
    search.archive.children += clock.exploring
    if not clock.parent.moves:
        return
    copy_plan(game.rules, search.nursery.desk, child, parent)
    mutate(search)
    for rule in range(child.first, child.first + child.count):
        game.rules.heads[rule].uses = 0
    if not acts_alike(search, CHILD, clock.parent):
        clock.job = PROBE
    elif clock.exploring and clock.parent.payoff >= search.archive.walker_payoff:
        assign(clock.probe, clock.parent)
        _judge_probe(search)


@kernel
def _judge_probe(search: Search) -> None:
    """Keep a child that got somewhere new, and race one that beat the champion on its case."""
    game, clock = search.nursery.game, search.clock
    child, case, payoff = game.plans[CHILD], clock.parent_case, clock.probe.payoff
    outwalks = False
    if clock.exploring:
        archive.drop_unused(search, child)
        archive.shelve_if_new(search, child, clock.probe)
        outwalks = archive.outwalks(search, child, payoff)
    if clock.phase == SHRINKING and payoff >= clock.top:
        smaller = size_of(game.rules, child) < size_of(game.rules, game.plans[CHAMPION])
        if smaller or outwalks:
            racing.start_race(search, NO_WORSE if smaller else GLANCE, case)
        return
    if outwalks:
        archive.make_walker(search, child, payoff)
    if payoff > search.sample[case].payoff:
        racing.start_race(search, BETTER, case)


@kernel
def _tidy(search: Search) -> None:
    clock, cursor = search.clock, search.cursor
    if tidying.next_edit(search):
        must_gain = cursor.edit == tidying.RESTORE and not cursor.written
        racing.start_race(
            search, BETTER if must_gain else AS_GOOD if cursor.thorough else NO_WORSE, NOTHING
        )
        return
    clock.untidy, clock.tidied_at, clock.phase = False, clock.effort, SEARCHING
    # Tidying may have met cases that a flawless champion fails. Then the search goes on.
    flawless = racing.is_flawless(search)
    if cursor.thorough and (flawless or clock.only_simplify or _has_stalled(search)):
        court.wind_up(search.nursery.log.book, search.court, CONFIRMED if flawless else STALLED)


@kernel
def _has_stalled(search: Search) -> bool:
    clock = search.clock
    return bool(clock.effort - clock.gained_at > max(clock.patience, clock.gained_at / 2))


@kernel
def _next_phase(search: Search) -> None:
    """Search while there are faults, then shrink; tidy in between, and thoroughly at the end."""
    clock, flawless = search.clock, racing.is_flawless(search)
    champion = search.nursery.game.plans[CHAMPION]
    if flawless:
        is_seed = court.is_all_written(search.nursery.game.rules, champion, search.court)
        waited = clock.effort - max(clock.shrunk_at, clock.gained_at)
        done = is_seed or champion.count <= 1 or waited > SHRINK_PATIENCE * clock.patience
    else:
        done = _has_stalled(search)
    if (
        done
        or clock.only_simplify
        or (clock.untidy and (flawless or clock.effort > 2 * clock.tidied_at))
    ):
        clock.phase, clock.brood = TIDYING, 0
        tidying.start_tidying(search, done or clock.only_simplify)
    else:
        clock.phase = SHRINKING if flawless else SEARCHING


@kernel
def _wants_more_cases(search: Search) -> bool:
    limit = racing.case_limit(search)
    wanted = (
        limit if racing.faults_are_rare(search) and search.clock.phase != TIDYING else limit // 4
    )
    if not search.clock.knows_top and not search.clock.gained_at:
        wanted = limit // 4
    if racing.is_flawless(search):
        wanted = limit
    return bool(search.sampling.count < min(max(wanted, FIRST_CASES), len(search.sample)))


@kernel
def _think(search: Search) -> None:
    """Take one step that needs no episode. It may leave a job that does."""
    game, clock = search.nursery.game, search.clock
    if search.race.running:
        verdict = racing.run_race(search)
        if verdict != OPEN:
            _end_race(search, verdict == WON)
    elif not clock.brood and _wants_more_cases(search):
        clock.job = SAMPLE
    elif clock.seeds_tried < search.court.seeds:
        seed = game.plans[court.seed_plan(game, search.court, clock.seeds_tried)]
        copy_plan(game.rules, search.nursery.desk, game.plans[CHILD], seed)
        racing.start_race(search, BETTER, NOTHING)
    elif clock.phase == TIDYING:
        _tidy(search)
    elif clock.brood:
        _breed(search)
    else:
        _next_phase(search)
        if clock.phase != TIDYING:
            _choose_parent(search)


@kernel
def _do_job(search: Search) -> None:
    clock, rows = search.clock, search.trace_rows
    job, clock.job = clock.job, NO_JOB
    if job == SAMPLE:
        racing.sample_next(search)
    elif job == RACE:
        play(search, CHILD, clock.case, clock.raced, 0, 0)
        racing.score_case(search, clock.case, clock.raced)
    elif job == PROBE:
        play(search, CHILD, clock.parent_case, clock.probe, rows, rows if clock.exploring else 0)
        _judge_probe(search)
    else:
        play(search, PARENT, clock.parent_case, clock.parent, 0, rows)
        if clock.exploring and search.archive.walker_payoff == -math.inf:  # the archive's root
            search.archive.walker_payoff = clock.parent.payoff
            archive.shelve_if_new(search, search.nursery.game.plans[PARENT], clock.parent)


def search_until(search: Search, episodes: int) -> None:
    """Play until the run has this many episodes, is over, or has filled its log."""
    game, log, clock = search.nursery.game, search.nursery.log, search.clock
    if not search.court.started:
        court.convene(search.nursery, search.court)
        clock.seeds_tried = min(search.court.seeds, 1)
        _weigh_sensors(search)
    while (
        not court.is_over(log.book, search.court) and log.book.episodes < episodes and has_room(log)
    ):
        if court.audit_is_due(log.book, search.court):
            court.audit(game, log, search.court)
        elif clock.job == NO_JOB:
            _think(search)
        else:
            _do_job(search)
