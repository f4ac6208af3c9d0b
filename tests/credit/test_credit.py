"""Thesis 5.4.3 and 5.5.2, against sums done here."""

import pytest

from saga.engine.credit.bucket_brigade import constant_of_adaptation
from support.bench import CALM, THESIS, Bench, practise
from support.worlds import Scripted

pytestmark = pytest.mark.usefixtures("plain_python")

CHAIN = """
sharp:  IF (Internal, 1111) THEN (forward, TRUE) (0001) [strength=20]
broad:  IF (Internal, 11##) THEN (forward, TRUE) (0001)
outbid: IF (Internal, 1###) THEN (wait, TRUE)
last:   IF (Internal, 0#01) THEN (fire, TRUE) [strength=8]
"""


@pytest.mark.parametrize(
    ("form", "lowest", "top", "expected"),
    [
        (0, 0, 80, 1),
        (20, 0, 80, 0.5),
        (80, 0, 80, -1),
        (99, 0, 80, -1),
        (0, -80, 80, 0),
        (0, 0, 0, 1),
    ],
)
def test_the_constant_of_adaptation(form, lowest, top, expected):
    assert constant_of_adaptation(form, lowest, top) == expected


@pytest.mark.parametrize(("form", "theta"), [(0, 1), (25, 0.5), (100, -1)])
def test_an_episode_of_two_moves(form, theta):
    world = Scripted(THESIS, [CALM, CALM], payoff=40)
    world.critic_top = 100
    bench = Bench(CHAIN, world=world)
    bench.plan.form = form
    practise(bench.saga, 0)

    # Move 1: sharp and broad bid 2 and 0.5, and pay a tenth more in tax. Everyone loses 1%.
    sharp, broad, outbid, last = (20 - 2.2) * 0.99, (10 - 0.55) * 0.99, 10 * 0.99, 8 * 0.99
    # Move 2: last bids, and the two share that by strength times specificity to the theta.
    bid = 0.1 * 0.75 * last
    sharp, broad, outbid, last = (
        sharp * 0.99,
        broad * 0.99,
        outbid * 0.99,
        (last - 1.1 * bid) * 0.99,
    )
    sharps_share = sharp / (sharp + broad * 0.5**theta)
    sharp, broad, last = sharp + bid * sharps_share, broad + bid * (1 - sharps_share), last + 40

    def profit_shared(strength, first_strength):
        mean = 0.9 * first_strength + 0.1 * 40
        return 0.9 * strength + 0.1 * (mean - (0.1 * (mean - 40) ** 2) ** 0.5)

    expected = [profit_shared(sharp, 20), profit_shared(broad, 10), outbid, profit_shared(last, 8)]
    assert bench.strengths() == pytest.approx(expected)
    assert bench.plan.form == pytest.approx(0.9 * form + 4)
    assert world.played == [{"forward": True}, {"fire": True}]


def test_mean_variance_and_form_carry_over_between_episodes():
    world = Scripted(THESIS, [CALM])
    bench = Bench("IF THEN (wait, TRUE)", world=world)
    for world.payoff in (30, 0):
        practise(bench.saga, 0)
    head = bench.heads[0]
    assert (head.expected, head.variance) == pytest.approx((10.8, 0.9 * 32.4 + 0.1 * 10.8**2))
    assert bench.plan.form == pytest.approx(2.7)


def test_strength_stays_positive_under_any_loss_and_a_locked_rules_never_moves():
    bench = Bench("IF THEN\nIF THEN [locked]", world=Scripted(THESIS, [CALM], payoff=-1e6))
    practise(bench.saga, 0)
    assert bench.strengths() == [1e-6, 10]
