"""The verdict of a race, in which a challenger and the champion play the same fresh cases.

`verdict` may be asked after every case. It puts two questions.

**Is the gain more than luck?** If two plans are equal, each difference is as likely to be a loss
as a gain. The sum of the differences, over the root of the sum of their squares, then has tails
no heavier than a normal's, however heavy the payoffs' are (de la Pena, 1999). It must pass a
boundary that chance seldom crosses at any time (Robbins, 1970).

**Could a loss that has not been seen outweigh it?** No test on the cases played can say. But what
did not happen in n cases has a chance below 3/n, so a gain g is safe from a loss L once the change
has acted in 3L/g cases. The loss to fear is a multiple of the payoff's scale:

- a small one, where the champion's moves were learned;
- about the scale itself, for a written rule that makes most of the moves. That is the author's
  everyday tactic, and a missing rule or too tight a threshold is mended at its expense;
- up to thousands, for a written rule that seldom acts. An exception is how people write a
  precaution, and the more so if it is never seen to pay: a steady cost with nothing to show for
  it is what insurance looks like.

So a large gain at the expense of an everyday rule takes tens of cases, and a small gain from
dropping a precaution takes more than most runs have. The gain must be the override's own: one
that rides with a real improvement has to race that same improvement without it.
"""

import math

import numpy as np

from saga.engine.jit import kernel
from saga.engine.records import Array, Record, new_record

PLAY_ON, ACCEPT, REJECT = range(3)

RISK, WRITTEN_RISK = 0.05, 0.01  # bounds on the chance that luck crosses the boundary
BOUNDARY_CASES = 3.0  # the boundary is lowest at about ten times this many cases
HOPE = 2.0  # a race goes on while a gain this many standard errors higher would win it
FEWEST_CASES = 10
LIKELY = 1.3  # the standard errors that a lenient race asks for at its limit
FEWEST_LENIENT_CASES, PLAIN_GAIN = 5, 2.0  # it may end so soon, if it gains so many deviations
FEWEST_WRITTEN_CASES, FEWEST_WRITTEN_MOVES = 20, 500  # of those in which the change acted
ENOUGH_TIES = 200  # cases that show a simpler plan to be no worse

# In units of the payoff's scale:
LEARNED_LOSS, WORST_LOSS = 0.2, 2000.0  # the least and the most that is feared
LEAST_GAIN = 0.02  # a smaller one counts as this, since a constant in the payoff swells the scale
BAD_LOSS = 3.0

# A written rule is everyday if it makes this share of the moves. Below that, the feared loss grows
# as a power of its rarity.
EVERYDAY, EVERYDAY_IF_IT_PAYS, RARITY_POWER = 1.0, 0.4, 4
SEEN_TO_PAY = 0.1  # the share of the changed cases in which the champion did better


class Evidence(Record):
    # The terms of the race. They may be changed while it runs.
    limit: int  # the most cases that it is worth
    all_cases: int  # how many different cases the world has, or 0 if there is no end to them
    simpler: bool  # the challenger need only be no worse
    lenient: bool  # a likely gain will do: the champion is a stage in a search, and not a seed
    margin: float  # the mean gain to beat: the price of more rules or, below 0, a loss to tolerate
    written: bool  # the challenger overrides, shadows or drops a written rule
    share: float  # of the champion's moves, those made by the rarest such rule
    most_loss: float  # the most that a case can lose, or 0 if that is not known
    # What has been seen.
    cases: int
    changed: int  # cases in which the two plans acted differently
    changed_moves: int  # all the moves of those
    worse: int
    gain: float
    squares: float
    worst: float  # the largest loss
    champion_squares: float
    kept_gain: float


def new_evidence(limit: int, **terms: float) -> Evidence:
    """Open a race from Python. The terms are fields of `Evidence`."""
    evidence = new_record(Evidence)
    for name, value in {"limit": limit, **terms}.items():
        evidence[name] = value
    return evidence


@kernel
def clear_evidence(evidence: Evidence) -> None:
    """Forget the cases, and keep the terms."""
    evidence.cases = evidence.changed = evidence.changed_moves = evidence.worse = 0
    evidence.gain = evidence.squares = evidence.worst = 0.0
    evidence.champion_squares = evidence.kept_gain = 0.0


@kernel
def add_case(
    evidence: Evidence, champion: float, challenger: float, changed: bool, moves: int
) -> None:
    """Count the two payoffs of a case that had no part in making or choosing the challenger."""
    gain = challenger - champion
    evidence.cases += 1
    if changed or gain != 0:
        evidence.changed += 1
        evidence.changed_moves += moves
    evidence.worse += gain < 0
    evidence.gain += gain
    evidence.squares += gain * gain
    evidence.worst = max(evidence.worst, -gain)
    evidence.champion_squares += champion * champion


def add_cases(
    evidence: Evidence, champion: Array, challenger: Array, changed: Array, moves: Array
) -> None:
    """Do `add_case` for arrays of cases, from Python."""
    gains = challenger - champion
    acted = np.logical_or(changed, gains != 0)
    evidence.cases += len(gains)
    evidence.changed += int(acted.sum())
    evidence.changed_moves += int(moves[acted].sum())
    evidence.worse += int((gains < 0).sum())
    evidence.gain += math.fsum(gains)
    evidence.squares += math.fsum(gains * gains)
    evidence.worst = float(np.max(-gains, initial=evidence.worst))
    evidence.champion_squares += math.fsum(champion * champion)


@kernel
def add_kept_case(evidence: Evidence, champion: float, challenger: float) -> None:
    """Count a case kept because some plan lost it badly. Such cases can only count against."""
    evidence.kept_gain += challenger - champion


@kernel
def scale_of(evidence: Evidence) -> float:
    """Give the root mean square of the champion's payoffs."""
    return math.sqrt(evidence.champion_squares / max(evidence.cases, 1))


@kernel
def is_bad_loss(evidence: Evidence, loss: float) -> bool:
    """Say whether a loss is so far beyond the usual payoffs that its case should be kept."""
    return bool(loss > BAD_LOSS * scale_of(evidence) > 0)


@kernel
def _feared_loss(evidence: Evidence, hope: float) -> float:
    if not evidence.written:
        return LEARNED_LOSS
    worse = evidence.worse + hope * math.sqrt(evidence.worse)
    pays = worse >= max(SEEN_TO_PAY * evidence.changed, 2)
    rarity = (EVERYDAY_IF_IT_PAYS if pays else EVERYDAY) / max(evidence.share, 1e-9)
    feared = min(max(rarity, 1.0) ** RARITY_POWER, WORST_LOSS)
    if evidence.most_loss and scale_of(evidence):
        feared = min(feared, evidence.most_loss / scale_of(evidence))
    return float(feared)


@kernel
def cases_needed(evidence: Evidence, hope: float = 0.0) -> float:
    """Give the cases in which the change must act, at its gain so far plus `hope` errors."""
    changed, scale = max(evidence.changed, 1), scale_of(evidence)
    gain = (evidence.gain + hope * math.sqrt(evidence.squares)) / changed
    needed = 3 * _feared_loss(evidence, hope) / max(gain / scale, LEAST_GAIN) if scale else 0.0
    if not evidence.written:
        return float(needed)
    moves_each = max(evidence.changed_moves / changed, 1.0)
    return float(max(needed, FEWEST_WRITTEN_CASES, FEWEST_WRITTEN_MOVES / moves_each))


@kernel
def _errors(evidence: Evidence, margin: float) -> float:
    """Give the gain beyond a margin, in standard errors."""
    cases, debt = evidence.cases, min(evidence.kept_gain, 0.0)
    squares = evidence.squares - 2 * margin * evidence.gain + cases * margin * margin + debt * debt
    return (evidence.gain + debt - margin * cases) / math.sqrt(squares) if squares > 0 else 0.0


@kernel
def _boundary(evidence: Evidence, cases: int) -> float:
    risk, spans = WRITTEN_RISK if evidence.written else RISK, cases / BOUNDARY_CASES
    return math.sqrt((1 + 1 / spans) * (math.log(1 + spans) - 2 * math.log(2 * risk)))


@kernel
def _is_proved(evidence: Evidence) -> bool:
    boundary = _boundary(evidence, evidence.cases)
    is_safe = evidence.changed >= cases_needed(evidence)
    if is_safe and _errors(evidence, max(evidence.margin, 0.0)) >= boundary:
        return True
    if not evidence.simpler or evidence.cases < min(ENOUGH_TIES, evidence.limit):
        return False
    never_lost = not evidence.worse and evidence.kept_gain >= 0
    if not (never_lost or _errors(evidence, evidence.margin) >= boundary):
        return False
    if evidence.written and not evidence.changed:  # other rules made the very same moves
        return bool(evidence.cases * evidence.share >= FEWEST_WRITTEN_CASES)
    return bool(is_safe or not evidence.written)


@kernel
def _is_likely(evidence: Evidence, limit: int) -> bool:
    cases, errors = evidence.cases, _errors(evidence, max(evidence.margin, 0.0))
    if cases >= limit:
        return errors >= LIKELY
    if cases < FEWEST_LENIENT_CASES or evidence.worse or evidence.changed < cases_needed(evidence):
        return False
    return errors >= PLAIN_GAIN * math.sqrt(cases / (1 + PLAIN_GAIN**2))


@kernel
def _is_hopeless(evidence: Evidence, limit: int) -> bool:
    """Say whether the cases that are left could hardly prove the challenger."""
    debt = min(evidence.kept_gain, 0.0)
    if evidence.gain + debt < 0 and is_bad_loss(evidence, max(evidence.worst, -debt)):
        return True
    errors, to_come = _errors(evidence, evidence.margin), limit / evidence.cases
    if errors <= -HOPE:
        return True
    if evidence.cases < FEWEST_CASES or limit == evidence.all_cases:
        return False
    if evidence.written and evidence.changed >= FEWEST_WRITTEN_CASES:
        changed = evidence.changed + HOPE * math.sqrt(evidence.changed)
        if changed * to_come < cases_needed(evidence, HOPE):
            return True
    may_tie = evidence.simpler and not evidence.worse
    needed = LIKELY if evidence.lenient else _boundary(evidence, limit)
    return not may_tie and (errors + HOPE) * math.sqrt(to_come) < needed


@kernel
def verdict(evidence: Evidence) -> int:
    """Give ACCEPT, REJECT or PLAY_ON. By the race's limit it is one of the first two.

    A world's cases must be played without repeats: when all have been, the result is exact.
    """
    cases, limit = evidence.cases, evidence.limit
    if not cases:
        return PLAY_ON
    if cases == evidence.all_cases:
        beyond = evidence.gain - evidence.margin * cases
        rounding = 1e-12 * cases * scale_of(evidence)
        return ACCEPT if beyond > rounding or (evidence.simpler and beyond >= -rounding) else REJECT
    can_be_exact = 0 < evidence.all_cases <= limit
    if can_be_exact:
        limit = evidence.all_cases
    waits = can_be_exact and (evidence.written or evidence.simpler)
    if not waits and cases >= FEWEST_CASES and _is_proved(evidence):
        return ACCEPT
    if not waits and evidence.lenient and not evidence.written and _is_likely(evidence, limit):
        return ACCEPT
    return REJECT if cases >= limit or _is_hopeless(evidence, limit) else PLAY_ON
