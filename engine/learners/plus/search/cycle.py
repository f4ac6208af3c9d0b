"""The search's main loop: decide which episode to play next, play it, and act on the result.

    sample the leader; simplify it if a pass is due; else breed a child and probe it on one case;
    screen a child that shows promise; promote one that wins

All that it has under way is in its state, so it can stop between any two episodes.
"""

from saga.engine.history.log import CONFIRMED, STALLED, has_room
from saga.engine.jit import kernel
from saga.engine.learners.plus import champion
from saga.engine.learners.plus.champion import CHAMPION, CHILD
from saga.engine.learners.plus.search import (
    breeding,
    leaders,
    sampling,
    screening,
    simplifying,
    strengths,
)
from saga.engine.learners.plus.search.screening import AS_GOOD, BETTER, NO_WORSE, OPEN, WON
from saga.engine.learners.plus.search.state import (
    DISTIL,
    DISTILLED,
    EXPLORE,
    NO_JOB,
    PROBE,
    RIVAL,
    SAMPLE,
    SCREEN,
    SEARCHING,
    SHRINKING,
    SIMPLIFYING,
    Search,
)
from saga.engine.learners.plus.search.tabular import exploring
from saga.engine.learners.plus.search.traces import play
from saga.engine.rules.arrays import NOTHING

FIRST_CASES, ENOUGH_TO_AIM_AT = 4, 256
FEW_RULES = 4  # a longer plan is given longer to shrink


@kernel
def _is_content(search: Search) -> bool:
    return search.state.leader != RIVAL and sampling.is_good_enough(search)


@kernel
def _has_stalled(search: Search) -> bool:
    state = search.state
    idle = state.effort - state.gained_at
    if _is_content(search):
        return bool(idle > search.parameters.content_patience * state.patience)
    return bool(idle > max(state.patience, state.gained_at / 2))


@kernel
def _is_worth_regrowing(search: Search) -> bool:
    """Rules whose real bounds were tuned together cannot go singly, but a rival may need fewer."""
    is_long = search.workspace.game.plans[CHAMPION].count > FEW_RULES
    return bool(search.parameters.rivals and search.state.real_share > 0 and is_long)


@kernel
def _has_stopped_shrinking(search: Search) -> bool:
    game, state = search.workspace.game, search.state
    best = game.plans[CHAMPION]
    if best.count <= 1 or champion.is_all_written(game.rules, best, search.champion_state):
        return True
    share = min(search.parameters.shrink_patience * max(best.count / FEW_RULES, 1.0) ** 2, 1.0)
    share = 1.0 if _is_worth_regrowing(search) else share
    return bool(state.effort - state.shrunk_at > share * state.patience)


@kernel
def _simplify(search: Search) -> None:
    """Screen the next edit. Only the last pass gives up anything at all for simplicity."""
    state, cursor = search.state, search.cursor
    if simplifying.next_edit(search):
        kind = AS_GOOD if cursor.thorough else NO_WORSE
        if cursor.edit == simplifying.RESTORE and not cursor.written:
            kind = BETTER
        screening.start_screening(search, kind, NOTHING)
        return
    state.may_simplify, state.simplified_at, state.phase = False, state.effort, SEARCHING
    # Simplifying may have met cases that a flawless champion fails. Then the search goes on.
    flawless = sampling.is_flawless(search)
    if cursor.thorough and (flawless or _has_stalled(search)):
        champion.stop_learning(
            search.workspace.log.counters, search.champion_state, CONFIRMED if flawless else STALLED
        )


@kernel
def _next_phase(search: Search) -> None:
    """Search while faults can be mended, then shrink; simplify in between, and thoroughly last."""
    state, stalled, solved = search.state, _has_stalled(search), sampling.is_flawless(search)
    if state.leader == CHAMPION:
        solved |= stalled and _is_content(search) and sampling.faults_are_rare(search)
        state.solved = solved
    if not state.solved:
        state.shrunk_at = state.effort  # only time spent on shrinking tries its patience
    done = _has_stopped_shrinking(search) if state.solved else stalled
    is_time = state.effort > search.parameters.simplify_gap * state.simplified_at
    # A quick pass would drop a distilled plan's rules for rare states.
    is_time &= not search.model.exploration.was_promoted
    must_be_short = state.solved and state.may_simplify  # a rival too, before it challenges
    if state.leader == RIVAL and (done or (solved and not must_be_short)):
        leaders.change_leader(search)
    elif done or (state.may_simplify and (solved or is_time)):
        state.phase = SIMPLIFYING
        simplifying.start_simplifying(search, done)
    elif not state.solved and exploring.round_is_due(search):
        if state.leader == RIVAL:
            leaders.change_leader(search)
        else:
            exploring.start_round(search)
    elif leaders.change_is_due(search) and (not solved or _is_worth_regrowing(search)):
        leaders.change_leader(search)
    else:
        state.phase = SHRINKING if solved else SEARCHING
        breeding.choose_parent(search)


@kernel
def _wants_more_cases(search: Search) -> bool:
    """A few cases show a common fault. It takes many to find a rare one, or rule it out."""
    state, wanted = search.state, sampling.case_limit(search)
    if not (sampling.faults_are_rare(search) and (state.knows_top or state.gained_at)):
        wanted = min(wanted // 4, ENOUGH_TO_AIM_AT)
    return bool(search.sampling.count < min(max(wanted, FIRST_CASES), len(search.sample)))


@kernel
def _explore(search: Search) -> None:
    exploration = search.model.exploration
    if exploration.usable and search.state.effort < exploration.turn_at:
        search.state.job = EXPLORE
        return
    if exploration.usable and exploration.states:
        search.state.job = DISTIL
    exploring.set_running(search, False)


@kernel
def _think(search: Search) -> None:
    """Take one step that needs no episode. It may leave a job that does."""
    state = search.state
    if search.screening.running:
        verdict = screening.run_screening(search)
        if verdict != OPEN:
            leaders.end_screening(search, verdict == WON)
    elif search.model.exploration.running:
        _explore(search)
    elif state.offspring:
        breeding.breed(search)
    elif _wants_more_cases(search):
        state.job = SAMPLE
    elif state.seeds_tried < search.champion_state.seeds:
        seed = champion.seed_plan(search.workspace.game, search.champion_state, state.seeds_tried)
        leaders.challenge(search, seed)
    elif state.rival_waits:
        state.rival_waits = False
        leaders.challenge(search, RIVAL)
    elif state.phase == SIMPLIFYING:
        _simplify(search)
    else:
        _next_phase(search)


@kernel
def _do_job(search: Search) -> None:
    state = search.state
    job, state.job = state.job, NO_JOB
    if job == SAMPLE:
        sampling.sample_next(search)
    elif job == SCREEN:
        play(search, CHILD, state.case, state.screened, 0, 0)
        screening.score_case(search, state.case, state.screened)
    elif job == EXPLORE:
        exploring.explore_episode(search)
    elif job == DISTILLED:
        screening.start_screening(search, BETTER, NOTHING, True)
    elif job == PROBE:
        breeding.probe_child(search)
    else:
        breeding.replay_parent(search)


def search_until(search: Search, episodes: int) -> None:
    """Play until the run has this many episodes, is over, has filled its log or must distil."""
    game, log, state = search.workspace.game, search.workspace.log, search.state
    if not search.champion_state.started:
        champion.start_from_seeds(search.workspace, search.champion_state)
        state.seeds_tried = min(search.champion_state.seeds, 1)
        leaders.take_up_leader(search)
    while (
        (search.weighing.left > 0 or not champion.is_over(log.counters, search.champion_state))
        and log.counters.episodes < episodes
        and has_room(log)
    ):
        if search.weighing.left:
            strengths.weigh_next(search)
        elif champion.audit_is_due(log.counters, search.champion_state):
            champion.audit(game, log, search.champion_state)
            strengths.start_weighing(search)
        elif state.job == NO_JOB:
            _think(search)
        elif state.job == DISTIL:
            return
        else:
            _do_job(search)
