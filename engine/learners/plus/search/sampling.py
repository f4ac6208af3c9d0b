"""The leader's own episodes, which children are compared with, and what they say of it."""

import math

from saga.engine.jit import kernel
from saga.engine.learners.plus.search.state import EPISODE_EFFORT, RIVAL, Sampling, Search
from saga.engine.learners.plus.search.traces import play

FEWEST_CASES, LEAST_CASES, LEAST_CONFIRMATION = 8, 16, 100
CONFIRMATION_EFFORT, LEVEL_EFFORT = 1_500_000, 500_000  # of a known top, and of just the best seen
SURE = 3.0  # standard errors


@kernel
def sample_next(search: Search) -> None:
    """Play the leader's next case."""
    sampling, effort = search.sampling, search.state.effort
    outcome, first = search.sample[sampling.count], 2 * search.state.trace_rows + sampling.rows
    room = min(len(search.steps) - first, search.state.trace_rows)
    play(search, search.state.leader, sampling.count, outcome, first, room)
    sampling.count += 1
    sampling.traced += outcome.moves > 0
    sampling.rows += outcome.moves
    if outcome.payoff < search.state.top:
        sampling.faults += 1
        if sampling.faults == 1 and sampling.count > LEAST_CASES:
            # A late fault may come of an earlier change. Simplifying first tries to undo those.
            search.state.may_simplify, search.state.simplified_at = True, 0
    sampling.payoff += outcome.payoff
    sampling.squares += outcome.payoff * outcome.payoff
    sampling.effort += search.state.effort - effort


@kernel
def resample(search: Search) -> None:
    """Move on to new cases: a new leader was chosen for doing well on the old ones."""
    sampling = search.sampling
    sampling.offset += sampling.count
    sampling.count = sampling.faults = sampling.traced = sampling.rows = sampling.effort = 0
    sampling.payoff, sampling.squares, search.screening.killer = 0.0, 0.0, 0


@kernel
def is_flawless(search: Search) -> bool:
    state = search.state
    return bool((state.knows_top or state.top >= state.good_mean) and search.sampling.faults == 0)


@kernel
def deviation(sampling: Sampling) -> float:
    mean = sampling.payoff / sampling.count
    return math.sqrt(max(sampling.squares / sampling.count - mean * mean, 0.0))


@kernel
def is_good_enough(search: Search) -> bool:
    """Say whether the leader's mean is surely one that the world counts as a solution."""
    sampling = search.sampling
    if sampling.count < LEAST_CASES:
        return False
    margin = SURE * deviation(sampling) / math.sqrt(sampling.count)
    return bool(sampling.payoff / sampling.count - margin >= search.state.good_mean)


@kernel
def faults_are_rare(search: Search) -> bool:
    sampling, share = search.sampling, search.parameters.rare_faults
    return bool(sampling.faults <= max(share * sampling.count, sampling.count > 2))


@kernel
def case_limit(search: Search) -> int:
    """Give the most cases that a question is worth by now. It grows as the search goes on."""
    sampling, state = search.sampling, search.state
    each = max(sampling.effort / max(sampling.count, 1), EPISODE_EFFORT)
    # A rival to a solved champion has only to retrace its steps, so it is as hasty as that was.
    effort = state.effort - state.leading_since * (state.solved and state.leader == RIVAL)
    limit = max(search.parameters.screening_share * effort / each, FEWEST_CASES)
    if is_flawless(search):
        effort = CONFIRMATION_EFFORT if state.knows_top else LEVEL_EFFORT
        limit = min(max(effort / each, LEAST_CONFIRMATION), state.confirm)
    return min(int(limit), len(search.sample))


@kernel
def way_to_go(search: Search) -> float:
    """Give how far the leader's mean is from a solution or, if none is stated, from the top."""
    state, sampling = search.state, search.sampling
    goal = state.good_mean if state.good_mean < math.inf else state.top
    return float(max(goal - sampling.payoff / sampling.count, 0.0))
