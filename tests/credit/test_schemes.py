"""Every scheme on one short episode, against the formulas of thesis 3.3.3, 3.4 and 5.4.3."""

import math

import pytest

from saga.engine.credit.schemes import NAMES
from saga.engine.tracing.transfers import Accountant
from support.bench import CALM, THESIS, Bench, practise
from support.worlds import Scripted

pytestmark = pytest.mark.usefixtures("plain_python")

# sharp and broad act on moves 1 and 3, middle on move 2, and idle never.
PLAN = """
sharp:  IF (Internal, 1111) THEN (forward, TRUE) (0001) [strength=20]
broad:  IF (Internal, 11##) THEN (forward, TRUE) (0001)
middle: IF (Internal, 0#01) THEN (fire, TRUE) (1111) [strength=8]
idle:   IF (Internal, 0110) THEN (wait, TRUE)
"""
FIRST = {"sharp": 20.0, "broad": 10.0, "middle": 8.0, "idle": 10.0}
SPECIFICITY = {"sharp": 1.0, "broad": 0.5, "middle": 0.75}
ACTING = (("sharp", "broad"), ("middle",), ("sharp", "broad"))
PAYOFF, THETA = 40.0, 0.5


def in_equal_parts(strength, specificity):
    return 1


def by_bid(strength, specificity):
    return strength * specificity


def by_generality(strength, specificity):
    return strength / specificity


def adaptively(strength, specificity):
    return strength * specificity**THETA


def epochal(strength, mean, variance, trace):
    return 0.9 * strength + 0.1 * PAYOFF


def backward(strength, mean, variance, trace):
    return 0.9 * strength + trace * 0.1 * PAYOFF


def pspv(strength, mean, variance, trace):
    return mean - 0.1 * variance


def hybrid(strength, mean, variance, trace):
    return 0.9 * strength + 0.1 * (mean - math.sqrt(variance))


def traced_hybrid(strength, mean, variance, trace):
    return 0.9 * strength + trace * 0.1 * (mean - math.sqrt(variance))


BY_THE_BOOK = {
    "bba": (in_equal_parts, None),
    "abba1": (by_bid, None),
    "abba2": (by_generality, None),
    "adaptive": (adaptively, None),
    "sea": (None, epochal),
    "ba": (None, backward),
    "pspv": (None, pspv),
    "ba-abba1": (by_bid, backward),
    "pspv-abba1": (by_bid, hybrid),
    "ba-pspv-abba1": (by_bid, traced_hybrid),
    "pspv-adaptive": (adaptively, hybrid),
}


def worked_out(weigh, revalue):
    strength, trace, earlier = dict(FIRST), dict.fromkeys(FIRST, 0.0), ()

    def share(amount):
        weights = {rule: weigh(strength[rule], SPECIFICITY[rule]) for rule in earlier}
        for rule in earlier:
            strength[rule] += amount * weights[rule] / sum(weights.values())

    for acting in ACTING:
        bids = {rule: 0.1 * SPECIFICITY[rule] * strength[rule] for rule in acting if weigh}
        for rule in FIRST:
            strength[rule] = 0.99 * (strength[rule] - 1.1 * bids.get(rule, 0))
            trace[rule] = 0.9 * trace[rule] + 0.1 * (rule in acting)
        if weigh:
            share(sum(bids.values()))
        earlier = acting
    if weigh:
        share(PAYOFF)
    for rule in SPECIFICITY if revalue else ():
        mean = 0.9 * FIRST[rule] + 0.1 * PAYOFF
        strength[rule] = revalue(strength[rule], mean, 0.1 * (mean - PAYOFF) ** 2, trace[rule])
    return list(strength.values())


def bench_of(text, moves=3, **parameters):
    world = Scripted(THESIS, [CALM] * moves, payoff=PAYOFF)
    world.critic_top = 100
    bench = Bench(text, world=world, **parameters)
    bench.plan.form = 25  # a quarter of the top, which makes the constant of adaptation a half
    return bench


@pytest.mark.parametrize("name", NAMES)
def test_a_scheme_pays_by_its_formulas_and_the_ledger_shows_all_of_it(name):
    weigh, revalue = BY_THE_BOOK[name]
    bench = bench_of(PLAN, credit=name)
    accountant = Accountant(bench.game)
    with accountant.watching():
        practise(bench.saga, 0)
    assert bench.strengths() == pytest.approx(worked_out(weigh, revalue))

    sharps = [transfer for transfer in accountant.transfers if transfer.rule == 0]
    causes = {"life tax"} | ({"bid", "bid tax", "receipts", "payoff"} if weigh else set())
    assert {each.cause for each in sharps} == causes | ({"profit sharing"} if revalue else set())
    assert 20 + sum(each.amount for each in sharps) == pytest.approx(bench.strengths()[0])


def test_a_trace_starts_afresh_in_each_episode():
    bench = bench_of("IF THEN (wait, TRUE)", moves=2, credit="ba", life_tax=0)
    for _ in range(2):
        practise(bench.saga, 0)
    gain = 0.19 * 0.1 * PAYOFF
    assert bench.strengths() == pytest.approx([0.9 * (9 + gain) + gain])


@pytest.mark.parametrize(
    ("brigade", "heard", "unheard"), [("explicit", 9 + 1, 9), ("implicit", 9 + 1, 9 + 1)]
)
def test_the_explicit_brigade_pays_only_for_messages_that_were_matched(brigade, heard, unheard):
    plan = """
    heard:    IF (Internal, 1111) THEN (0001)
    unheard:  IF (Internal, 1111) THEN (0010)
    listener: IF (Internal, 0001) THEN (wait, TRUE)
    deaf:     IF (engine, TRUE) THEN (wait, TRUE)
    """
    bench = bench_of(plan, moves=2, credit="bba", brigade=brigade, life_tax=0, bid_tax=0)
    bench.world.observations[0] = CALM | {"engine": False}
    bench.heads["specificity"][3] = 1
    practise(bench.saga, 0)
    assert bench.strengths() == pytest.approx([heard, unheard, 9 + 20, 9 + 20])
