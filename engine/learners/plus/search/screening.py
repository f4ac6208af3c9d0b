"""Screening a child: it meets the leader on the same cases, only while the result is in doubt."""

import math

from saga.engine.dice import below, uniform
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import CHILD
from saga.engine.learners.plus.search.sampling import (
    LEAST_CASES,
    SURE,
    case_limit,
    deviation,
    faults_are_rare,
    is_flawless,
    way_to_go,
)
from saga.engine.learners.plus.search.state import SAMPLE, SCREEN, Outcome, Search
from saga.engine.learners.plus.search.traces import acts_alike
from saga.engine.play.tally import clear
from saga.engine.rules.arrays import NOTHING

# To win, a child must be better; no worse; no worse than chance explains; or, to be kept as a
# stepping stone, no worse on a few cases.
BETTER, NO_WORSE, AS_GOOD, BRIEFLY = range(4)
OPEN, WON, LOST = range(3)

FEW_FAULTS, FAULTS_TO_MEET, MANY_FAULTS = 3, 20, 100
BRIEF_CASES, BRIEF_EFFORT = 24, 15_000
LEAST_DEVIATION = 0.05  # of the range of payoffs
LARGE_GAIN, MOST_CAUTION, OVERTIME = 0.03, 200, 4
QUICK_PASS_SHARE, STAKE_SHARE, TIE_DISCOUNT = 0.2, 0.3, 0.9
SLIGHT_LOSS, HOPELESS = -0.99, -2.5  # in standard errors. A single lost case is -1


@kernel
def price_of_rule(search: Search, distilled: bool) -> float:
    """Give what a rule must add to the mean payoff."""
    state, exploration, price = search.state, search.model.exploration, search.state.rule_price
    if distilled or exploration.was_promoted:  # its plan is of many small gains, and none is luck
        price *= search.parameters.grid_price if exploration.bins else search.parameters.table_price
    # With real numbers there is always a trifle to gain, however steady the payoff is.
    least = LEAST_DEVIATION * state.real_share * (state.top - search.champion_state.lowest_payoff)
    return float(price * max(deviation(search.sampling), least))


@kernel
def bar(search: Search) -> float:
    """Give the least gain worth a screening: a part of the way still to go, less with each child.

    A small gain takes many episodes to prove, and its rule may stand in the way of a large one.
    """
    sinking = 1 + search.state.children / search.parameters.stuck_children
    return float(search.parameters.bar_share * way_to_go(search) / sinking)


@kernel
def start_screening(search: Search, kind: int, probed: int, distilled: bool = False) -> None:
    trial, known = search.screening, search.sampling.count
    trial.kind, trial.running, trial.known, trial.probed = kind, True, known, probed
    trial.limit = max(case_limit(search), known)
    if kind == BRIEFLY:
        trial.limit = min(BRIEF_CASES, known, 2 + BRIEF_EFFORT * known // search.sampling.effort)
    if kind == NO_WORSE and not is_flawless(search):
        trial.limit = max(int(QUICK_PASS_SHARE * trial.limit), known, search.state.proof)
    # Where one loss is fatal, the case that stopped the last child is the likeliest to stop this.
    fatal = not search.sampling.faults
    trial.start = trial.killer if fatal else below(search.workspace.operator_state.dice, known)
    # Most look for a large gain and so end soon. A few look for one too small to show early.
    luck = (1.0 - uniform(search.workspace.operator_state.dice)) ** -1.25
    trial.horizon = min(
        LEAST_CASES * luck * known / max(search.sampling.faults, 1), trial.limit / 2
    )
    plans, trial.distilled = search.workspace.game.plans, distilled
    extra = plans[CHILD].count - plans[search.state.leader].count
    if search.champion_state.seeds and kind == BETTER:
        extra = max(extra, 0)  # a seed's rules cost nothing
    trial.handicap, trial.mended = extra * price_of_rule(search, distilled), False
    if kind == BETTER and probed != NOTHING and extra > 0:
        trial.handicap += bar(search)
    trial.played = trial.better = trial.worse = 0
    trial.gain = trial.squares = trial.telling = trial.stake = 0.0
    if probed != NOTHING:
        trial.stake = STAKE_SHARE * (search.state.probe.payoff - search.sample[probed].payoff)
    clear(trial.tally)
    search.state.screenings += kind == BETTER


@kernel
def score_case(search: Search, case: int, outcome: Outcome) -> None:
    trial = search.screening
    gain = outcome.payoff - search.sample[case].payoff
    trial.played += 1
    trial.tally.episodes += 1
    trial.tally.wins += outcome.won
    trial.tally.payoff += outcome.payoff + outcome.price
    if case != trial.probed or search.champion_state.cases <= trial.limit:
        trial.gain += gain
        trial.squares += gain * gain
    if gain:
        trial.telling += abs(gain) / max(trial.stake, abs(gain))
    trial.better += gain > 0
    trial.worse += gain < 0
    is_best = outcome.payoff >= search.state.top or outcome.won > search.sample[case].won
    trial.mended |= gain > 0 and is_best
    trial.killer = case if gain < 0 else trial.killer


@kernel
def _verdict_on_mending(search: Search) -> int:
    """Judge a child that has lost no case yet, where faults may be too rare for proof."""
    trial, faults = search.screening, search.sampling.faults
    cases = min(FAULTS_TO_MEET * trial.known / max(faults, 1), trial.known)
    if trial.played < min(max(cases, 2 * LEAST_CASES), trial.limit):
        return OPEN
    # Of many faults it must mend more than the one that it was made for.
    if not (trial.squares or (trial.better and faults <= FEW_FAULTS)):
        return LOST
    # A child that seldom acts otherwise mends a few by luck, so ask for proof if it can be had.
    can_be_proved = faults * trial.limit > MANY_FAULTS * trial.known
    return OPEN if can_be_proved and trial.played < trial.limit else WON


@kernel
def may_be_a_fluke(search: Search) -> bool:
    """Say whether a child won by mending a few of many faults, as luck will for ever allow."""
    trial = search.screening
    return bool(search.sampling.faults > MANY_FAULTS and not trial.worse and trial.better < SURE**2)


@kernel
def _may_hide_a_disaster(search: Search) -> bool:
    """A small, steady gain is soon certain, but one bad episode not yet met could outweigh it."""
    trial, stakes = search.screening, search.state.top - search.champion_state.lowest_payoff
    is_small = trial.gain < LARGE_GAIN * stakes * trial.played
    return bool(is_small and trial.played < min(trial.limit / 4, MOST_CAUTION))


@kernel
def _is_promising(search: Search, errors: float) -> bool:
    """A child that wins much on a few cases must outlast the ties and trifling losses between."""
    trial = search.screening
    if errors < 0:
        errors *= math.sqrt(trial.squares / (trial.squares + trial.stake * trial.stake))
    discount = TIE_DISCOUNT * search.sampling.faults / trial.known  # the horizon has the rest
    tested = trial.played - discount * (trial.played - trial.telling)
    return bool(errors >= SLIGHT_LOSS + 2.0 * math.sqrt(max(tested - 2, 0.0) / trial.horizon))


@kernel
def _verdict_on_gain(search: Search, errors: float) -> int:
    trial, parameters = search.screening, search.parameters
    if trial.played == search.champion_state.cases:
        return WON if trial.gain > 0 else LOST
    if search.champion_state.cases <= trial.limit:  # it can play them all
        return LOST if errors < SLIGHT_LOSS else OPEN
    # The more children are screened, the likelier that one is merely lucky. A seed needs proof.
    needed = math.sqrt(2 * math.log(1.0 + search.state.screenings / parameters.tolerated_flukes))
    least = SURE if search.champion_state.seeds else parameters.least_proof
    if errors >= min(max(needed, least), max(parameters.most_proof, least)):
        return OPEN if _may_hide_a_disaster(search) else WON
    if trial.distilled:  # there are few such children, and each has a whole model behind it
        if errors >= HOPELESS and trial.played < trial.limit:
            return OPEN
        return WON if errors >= (SURE if search.champion_state.seeds else -SLIGHT_LOSS) else LOST
    if not trial.worse and faults_are_rare(search):
        return _verdict_on_mending(search)
    is_likely = errors >= parameters.least_proof
    limit = min(OVERTIME * trial.limit, len(search.sample)) if is_likely else trial.limit
    return OPEN if trial.played < limit and _is_promising(search, errors) else LOST


@kernel
def _verdict(search: Search) -> int:
    trial = search.screening
    # A rule must earn its place, unless it mends a fault outright and loses nothing.
    pays = trial.better > 0 and (trial.worse > 0 or not trial.mended)
    gain = trial.gain - trial.handicap * trial.played * pays
    errors = gain / math.sqrt(trial.squares) if trial.squares else 0.0
    if trial.kind == BETTER:
        return _verdict_on_gain(search, errors)
    if errors < HOPELESS or (trial.worse and not search.sampling.faults):
        return LOST
    if trial.played < trial.limit:
        return OPEN
    by_chance = trial.kind == AS_GOOD and trial.played < search.champion_state.cases
    return WON if errors >= (SLIGHT_LOSS if by_chance else 0.0) else LOST


@kernel
def run_screening(search: Search) -> int:
    """Go on until it is decided, or OPEN and in need of an episode, which is the next job."""
    trial, state = search.screening, search.state
    while _verdict(search) == OPEN:
        case = (
            (trial.start + trial.played) % trial.known
            if trial.played < trial.known
            else trial.played
        )
        if case == search.sampling.count:
            state.job = SAMPLE
            return OPEN
        if case == trial.probed:
            score_case(search, case, state.probe)
        elif acts_alike(search, CHILD, search.sample[case]):
            score_case(search, case, search.sample[case])
        else:
            state.job, state.case = SCREEN, case
            return OPEN
    trial.running = False
    return _verdict(search)
