"""A child against the leader, on the same cases, for only as long as the result is in doubt."""

import math

from saga.engine.dice import below, uniform
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import CHILD
from saga.engine.learners.plus.search.state import (
    EPISODE_EFFORT,
    RACE,
    RIVAL,
    SAMPLE,
    Outcome,
    Sampling,
    Search,
)
from saga.engine.learners.plus.search.traces import acts_alike, play
from saga.engine.play.tally import clear
from saga.engine.rules.arrays import NOTHING

# To win, a child must be better; no worse; no worse than chance explains; or, to be kept as a
# stepping stone, no worse on a few cases.
BETTER, NO_WORSE, AS_GOOD, GLANCE = range(4)
OPEN, WON, LOST = range(3)

FEWEST_CASES, LEAST_CASES, GLANCE_CASES, LEAST_CONFIRMATION = 8, 16, 24, 100
RACE_SHARE = 0.1  # of all the effort so far, the most that one race takes
RARE, FEW_FAULTS, FAULTS_TO_MEET, MANY_FAULTS = 0.1, 3, 20, 100
CONFIRMATION_EFFORT, LEVEL_EFFORT = 1_500_000, 500_000  # of a known top, and of just the best seen
GLANCE_EFFORT = 15_000
LEAST_DEVIATION = 0.05  # of the range of payoffs
BAR_SHARE, CHILDREN_TO_HALVE_BAR = 0.1, 100
LARGE_GAIN, MOST_CAUTION, OVERTIME = 0.03, 200, 4
QUICK_TIDY_SHARE, STAKE_SHARE, TIE_DISCOUNT, TOLERATED_FLUKES = 0.2, 0.3, 0.9, 6
# Shares of a rule's price. A plan from the atlas is made of many small gains, and none is luck.
ATLAS_PRICE, GRID_PRICE = 0.02, 0.25

# Gains, in standard errors.
LIKELY, SURE, CERTAIN = 1.5, 3.0, 5.0
SLIGHT_LOSS, HOPELESS = -0.99, -2.5  # a single lost case is -1


@kernel
def sample_next(search: Search) -> None:
    """Play the leader's next case."""
    sampling, effort = search.sampling, search.clock.effort
    outcome, first = search.sample[sampling.count], 2 * search.clock.trace_rows + sampling.rows
    room = min(len(search.steps) - first, search.clock.trace_rows)
    play(search, search.clock.leader, sampling.count, outcome, first, room)
    sampling.count += 1
    sampling.traced += outcome.moves > 0
    sampling.rows += outcome.moves
    if outcome.payoff < search.clock.top:
        sampling.faults += 1
        if sampling.faults == 1 and sampling.count > LEAST_CASES:
            # A late fault may come of an earlier change. Tidying starts by trying to undo those.
            search.clock.untidy, search.clock.tidied_at = True, 0
    sampling.payoff += outcome.payoff
    sampling.squares += outcome.payoff * outcome.payoff
    sampling.effort += search.clock.effort - effort


@kernel
def resample(search: Search) -> None:
    """Move on to new cases: a new leader was chosen for doing well on the old ones."""
    sampling = search.sampling
    sampling.offset += sampling.count
    sampling.count = sampling.faults = sampling.traced = sampling.rows = sampling.effort = 0
    sampling.payoff, sampling.squares, search.race.killer = 0.0, 0.0, 0


@kernel
def is_flawless(search: Search) -> bool:
    clock = search.clock
    return bool((clock.knows_top or clock.top >= clock.good_mean) and search.sampling.faults == 0)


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
    return bool(sampling.payoff / sampling.count - margin >= search.clock.good_mean)


@kernel
def faults_are_rare(search: Search) -> bool:
    sampling = search.sampling
    return bool(sampling.faults <= max(RARE * sampling.count, sampling.count > 2))


@kernel
def case_limit(search: Search) -> int:
    """Give the most cases that a question is worth by now. It grows as the search goes on."""
    sampling, clock = search.sampling, search.clock
    each = max(sampling.effort / max(sampling.count, 1), EPISODE_EFFORT)
    # A rival to a solved champion has only to retrace its steps, so it is as hasty as that was.
    effort = clock.effort - clock.leading_since * (clock.solved and clock.leader == RIVAL)
    limit = max(RACE_SHARE * effort / each, FEWEST_CASES)
    if is_flawless(search):
        effort = CONFIRMATION_EFFORT if clock.knows_top else LEVEL_EFFORT
        limit = min(max(effort / each, LEAST_CONFIRMATION), clock.confirm)
    return min(int(limit), len(search.sample))


@kernel
def price_of_rule(search: Search, charted: bool) -> float:
    """Give what a rule must add to the mean payoff."""
    clock, survey, price = search.clock, search.atlas.survey, search.clock.rule_price
    if charted or survey.heeded:
        price *= GRID_PRICE if survey.bins else ATLAS_PRICE
    # With real numbers there is always a trifle to gain, however steady the payoff is.
    least = LEAST_DEVIATION * clock.real_share * (clock.top - search.court.lowest_payoff)
    return float(price * max(deviation(search.sampling), least))


@kernel
def way_to_go(search: Search) -> float:
    """Give how far the leader's mean is from a solution or, if none is stated, from the top."""
    clock, sampling = search.clock, search.sampling
    goal = clock.good_mean if clock.good_mean < math.inf else clock.top
    return float(max(goal - sampling.payoff / sampling.count, 0.0))


@kernel
def bar(search: Search) -> float:
    """Give the least gain worth a race: a part of the way still to go, less with each child.

    A small gain takes many episodes to prove, and its rule may stand in the way of a large one.
    """
    sinking = 1 + search.clock.children / CHILDREN_TO_HALVE_BAR
    return float(BAR_SHARE * way_to_go(search) / sinking)


@kernel
def start_race(search: Search, kind: int, probed: int, charted: bool = False) -> None:
    race, known = search.race, search.sampling.count
    race.kind, race.running, race.known, race.probed = kind, True, known, probed
    race.limit = max(case_limit(search), known)
    if kind == GLANCE:
        race.limit = min(GLANCE_CASES, known, 2 + GLANCE_EFFORT * known // search.sampling.effort)
    if kind == NO_WORSE and not is_flawless(search):
        race.limit = max(int(QUICK_TIDY_SHARE * race.limit), known, search.clock.proof)
    # Where one loss is fatal, the case that stopped the last child is the likeliest to stop this.
    fatal = not search.sampling.faults
    race.start = race.killer if fatal else below(search.workspace.operator_state.dice, known)
    # Most races look for a large gain and so end soon. A few look for one too small to show early.
    luck = (1.0 - uniform(search.workspace.operator_state.dice)) ** -1.25
    race.horizon = min(LEAST_CASES * luck * known / max(search.sampling.faults, 1), race.limit / 2)
    plans, race.charted = search.workspace.game.plans, charted
    extra = plans[CHILD].count - plans[search.clock.leader].count
    extra = max(extra, 0) if search.court.seeds and kind == BETTER else extra  # seeds cost nothing
    race.handicap, race.mended = extra * price_of_rule(search, charted), False
    if kind == BETTER and probed != NOTHING and extra > 0:
        race.handicap += bar(search)
    race.played = race.better = race.worse = 0
    race.gain = race.squares = race.telling = race.stake = 0.0
    if probed != NOTHING:
        race.stake = STAKE_SHARE * (search.clock.probe.payoff - search.sample[probed].payoff)
    clear(race.tally)
    search.clock.races += kind == BETTER


@kernel
def score_case(search: Search, case: int, outcome: Outcome) -> None:
    race = search.race
    gain = outcome.payoff - search.sample[case].payoff
    race.played += 1
    race.tally.episodes += 1
    race.tally.wins += outcome.won
    race.tally.payoff += outcome.payoff + outcome.price
    if case != race.probed or search.court.cases <= race.limit:
        race.gain += gain
        race.squares += gain * gain
    if gain:
        race.telling += abs(gain) / max(race.stake, abs(gain))
    race.better += gain > 0
    race.worse += gain < 0
    is_best = outcome.payoff >= search.clock.top or outcome.won > search.sample[case].won
    race.mended |= gain > 0 and is_best
    race.killer = case if gain < 0 else race.killer


@kernel
def _verdict_on_mending(search: Search) -> int:
    """Judge a child that has lost no case yet, where faults may be too rare for proof."""
    race, faults = search.race, search.sampling.faults
    cases = min(FAULTS_TO_MEET * race.known / max(faults, 1), race.known)
    if race.played < min(max(cases, 2 * LEAST_CASES), race.limit):
        return OPEN
    # Of many faults it must mend more than the one that it was made for.
    if not (race.squares or (race.better and faults <= FEW_FAULTS)):
        return LOST
    # A child that seldom acts otherwise mends a few by luck, so ask for proof if it can be had.
    can_be_proved = faults * race.limit > MANY_FAULTS * race.known
    return OPEN if can_be_proved and race.played < race.limit else WON


@kernel
def may_be_a_fluke(search: Search) -> bool:
    """Say whether a child won by mending a few of many faults, as luck will for ever allow."""
    race = search.race
    return bool(search.sampling.faults > MANY_FAULTS and not race.worse and race.better < SURE**2)


@kernel
def _may_hide_a_disaster(search: Search) -> bool:
    """A small, steady gain is soon certain, but one bad episode not yet met could outweigh it."""
    race, stakes = search.race, search.clock.top - search.court.lowest_payoff
    is_small = race.gain < LARGE_GAIN * stakes * race.played
    return bool(is_small and race.played < min(race.limit / 4, MOST_CAUTION))


@kernel
def _is_promising(search: Search, errors: float) -> bool:
    """A child that wins much on a few cases must outlast the ties and trifling losses between."""
    race = search.race
    if errors < 0:
        errors *= math.sqrt(race.squares / (race.squares + race.stake * race.stake))
    discount = TIE_DISCOUNT * search.sampling.faults / race.known  # the horizon allows for the rest
    tested = race.played - discount * (race.played - race.telling)
    return bool(errors >= SLIGHT_LOSS + 2.0 * math.sqrt(max(tested - 2, 0.0) / race.horizon))


@kernel
def _verdict_on_gain(search: Search, errors: float) -> int:
    race = search.race
    if race.played == search.court.cases:
        return WON if race.gain > 0 else LOST
    if search.court.cases <= race.limit:  # it can play them all
        return LOST if errors < SLIGHT_LOSS else OPEN
    # The more children have raced, the likelier that one is merely lucky. A seed needs proof.
    needed = math.sqrt(2 * math.log(1.0 + search.clock.races / TOLERATED_FLUKES))
    if errors >= min(max(needed, SURE if search.court.seeds else LIKELY), CERTAIN):
        return OPEN if _may_hide_a_disaster(search) else WON
    if race.charted:  # there are few such children, and each has far more behind it than a race
        if errors >= HOPELESS and race.played < race.limit:
            return OPEN
        return WON if errors >= (SURE if search.court.seeds else -SLIGHT_LOSS) else LOST
    if not race.worse and faults_are_rare(search):
        return _verdict_on_mending(search)
    limit = min(OVERTIME * race.limit, len(search.sample)) if errors >= LIKELY else race.limit
    return OPEN if race.played < limit and _is_promising(search, errors) else LOST


@kernel
def _verdict(search: Search) -> int:
    race = search.race
    # A rule must earn its place, unless it mends a fault outright and loses nothing.
    pays = race.better > 0 and (race.worse > 0 or not race.mended)
    gain = race.gain - race.handicap * race.played * pays
    errors = gain / math.sqrt(race.squares) if race.squares else 0.0
    if race.kind == BETTER:
        return _verdict_on_gain(search, errors)
    if errors < HOPELESS or (race.worse and not search.sampling.faults):
        return LOST
    if race.played < race.limit:
        return OPEN
    by_chance = race.kind == AS_GOOD and race.played < search.court.cases
    return WON if errors >= (SLIGHT_LOSS if by_chance else 0.0) else LOST


@kernel
def run_race(search: Search) -> int:
    """Go on until the race is decided, or OPEN and in need of an episode, which is the next job."""
    race, clock = search.race, search.clock
    while _verdict(search) == OPEN:
        case = (race.start + race.played) % race.known if race.played < race.known else race.played
        if case == search.sampling.count:
            clock.job = SAMPLE
            return OPEN
        if case == race.probed:
            score_case(search, case, clock.probe)
        elif acts_alike(search, CHILD, search.sample[case]):
            score_case(search, case, search.sample[case])
        else:
            clock.job, clock.case = RACE, case
            return OPEN
    race.running = False
    return _verdict(search)
