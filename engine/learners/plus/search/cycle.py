"""The search's main loop: decide which episode to play next, play it, and act on the result.

    sample the leader; tidy it if a pass is due; else breed a child and probe it on one case;
    race a child that shows promise; promote one that wins

All that it has under way is in its state, so it can stop between any two episodes.
"""

from saga.engine.history.log import CONFIRMED, STALLED, has_room
from saga.engine.jit import kernel
from saga.engine.learners.plus import champion
from saga.engine.learners.plus.champion import CHAMPION, CHILD
from saga.engine.learners.plus.search import breeding, racing, succession, surveying, tidying
from saga.engine.learners.plus.search.racing import AS_GOOD, BETTER, NO_WORSE, OPEN, WON
from saga.engine.learners.plus.search.state import (
    CHART,
    CHARTED,
    NO_JOB,
    PROBE,
    RACE,
    RIVAL,
    SAMPLE,
    SEARCHING,
    SHRINKING,
    SURVEY,
    TIDYING,
    Search,
)
from saga.engine.learners.plus.search.traces import play
from saga.engine.rules.arrays import NOTHING

FIRST_CASES, ENOUGH_TO_AIM_AT = 4, 256
TIDY_GAP = 4.0  # the effort so far grows this many times between two quick tidies
# Shares of the patience for a better plan: for a smaller one, and once the plan is good enough.
SHRINK_PATIENCE, CONTENT_PATIENCE = 0.1, 0.05
FEW_RULES = 4  # a longer plan is given longer to shrink


@kernel
def _is_content(search: Search) -> bool:
    return search.clock.leader != RIVAL and racing.is_good_enough(search)


@kernel
def _has_stalled(search: Search) -> bool:
    clock = search.clock
    idle = clock.effort - clock.gained_at
    if _is_content(search):
        return bool(idle > CONTENT_PATIENCE * clock.patience)
    return bool(idle > max(clock.patience, clock.gained_at / 2))


@kernel
def _is_worth_regrowing(search: Search) -> bool:
    """Rules whose real bounds were tuned together cannot go singly, but a rival may need fewer."""
    return bool(search.clock.real_share and search.workspace.game.plans[CHAMPION].count > FEW_RULES)


@kernel
def _has_stopped_shrinking(search: Search) -> bool:
    game, clock = search.workspace.game, search.clock
    best = game.plans[CHAMPION]
    if best.count <= 1 or champion.is_all_written(game.rules, best, search.court):
        return True
    share = min(SHRINK_PATIENCE * max(best.count / FEW_RULES, 1.0) ** 2, 1.0)
    share = 1.0 if _is_worth_regrowing(search) else share
    return bool(clock.effort - clock.shrunk_at > share * clock.patience)


@kernel
def _tidy(search: Search) -> None:
    """Race the next edit. Only the last tidy gives up anything, however little, for simplicity."""
    clock, cursor = search.clock, search.cursor
    if tidying.next_edit(search):
        kind = AS_GOOD if cursor.thorough else NO_WORSE
        if cursor.edit == tidying.RESTORE and not cursor.written:
            kind = BETTER
        racing.start_race(search, kind, NOTHING)
        return
    clock.untidy, clock.tidied_at, clock.phase = False, clock.effort, SEARCHING
    # Tidying may have met cases that a flawless champion fails. Then the search goes on.
    flawless = racing.is_flawless(search)
    if cursor.thorough and (flawless or _has_stalled(search)):
        champion.wind_up(
            search.workspace.log.counters, search.court, CONFIRMED if flawless else STALLED
        )


@kernel
def _next_phase(search: Search) -> None:
    """Search while faults can be mended, then shrink; tidy in between, and thoroughly last."""
    clock, stalled, solved = search.clock, _has_stalled(search), racing.is_flawless(search)
    if clock.leader == CHAMPION:
        solved |= stalled and _is_content(search) and racing.faults_are_rare(search)
        clock.solved = solved
    if not clock.solved:
        clock.shrunk_at = clock.effort  # only time spent on shrinking tries its patience
    done = _has_stopped_shrinking(search) if clock.solved else stalled
    # A quick tidy would drop a charted plan's rules for rare places.
    is_time = clock.effort > TIDY_GAP * clock.tidied_at and not search.atlas.survey.heeded
    must_be_short = clock.solved and clock.untidy  # so a rival is tidied before it challenges
    if clock.leader == RIVAL and (done or (solved and not must_be_short)):
        succession.change_leader(search)
    elif done or (clock.untidy and (solved or is_time)):
        clock.phase = TIDYING
        tidying.start_tidying(search, done)
    elif not clock.solved and surveying.round_is_due(search):
        if clock.leader == RIVAL:
            succession.change_leader(search)
        else:
            surveying.start_round(search)
    elif succession.leader_is_stuck(search) and (not solved or _is_worth_regrowing(search)):
        succession.change_leader(search)
    else:
        clock.phase = SHRINKING if solved else SEARCHING
        breeding.choose_parent(search)


@kernel
def _wants_more_cases(search: Search) -> bool:
    """A few cases show a common fault. It takes many to find a rare one, or rule it out."""
    clock, wanted = search.clock, racing.case_limit(search)
    if not (racing.faults_are_rare(search) and (clock.knows_top or clock.gained_at)):
        wanted = min(wanted // 4, ENOUGH_TO_AIM_AT)
    return bool(search.sampling.count < min(max(wanted, FIRST_CASES), len(search.sample)))


@kernel
def _survey(search: Search) -> None:
    survey = search.atlas.survey
    if survey.usable and search.clock.effort < survey.turn_at:
        search.clock.job = SURVEY
        return
    if survey.usable and survey.places:
        search.clock.job = CHART
    surveying.end_round(search)


@kernel
def _think(search: Search) -> None:
    """Take one step that needs no episode. It may leave a job that does."""
    clock = search.clock
    if search.race.running:
        verdict = racing.run_race(search)
        if verdict != OPEN:
            succession.end_race(search, verdict == WON)
    elif search.atlas.survey.running:
        _survey(search)
    elif clock.brood:
        breeding.breed(search)
    elif _wants_more_cases(search):
        clock.job = SAMPLE
    elif clock.seeds_tried < search.court.seeds:
        seed = champion.seed_plan(search.workspace.game, search.court, clock.seeds_tried)
        succession.challenge(search, seed)
    elif clock.rival_waits:
        clock.rival_waits = False
        succession.challenge(search, RIVAL)
    elif clock.phase == TIDYING:
        _tidy(search)
    else:
        _next_phase(search)


@kernel
def _do_job(search: Search) -> None:
    clock = search.clock
    job, clock.job = clock.job, NO_JOB
    if job == SAMPLE:
        racing.sample_next(search)
    elif job == RACE:
        play(search, CHILD, clock.case, clock.raced, 0, 0)
        racing.score_case(search, clock.case, clock.raced)
    elif job == SURVEY:
        surveying.survey_episode(search)
    elif job == CHARTED:
        racing.start_race(search, BETTER, NOTHING, True)
    elif job == PROBE:
        breeding.probe_child(search)
    else:
        breeding.replay_parent(search)


def search_until(search: Search, episodes: int) -> None:
    """Play until the run has this many episodes, is over, has filled its log or wants a chart."""
    game, log, clock = search.workspace.game, search.workspace.log, search.clock
    if not search.court.started:
        champion.convene(search.workspace, search.court)
        clock.seeds_tried = min(search.court.seeds, 1)
        succession.take_up_leader(search)
    while (
        not champion.is_over(log.counters, search.court)
        and log.counters.episodes < episodes
        and has_room(log)
    ):
        if champion.audit_is_due(log.counters, search.court):
            champion.audit(game, log, search.court)
        elif clock.job == NO_JOB:
            _think(search)
        elif clock.job == CHART:
            return
        else:
            _do_job(search)
