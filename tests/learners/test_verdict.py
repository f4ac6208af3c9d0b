"""The race's verdict, on made-up payoffs whose true means are known."""

import numpy as np
import pytest

from saga.engine.learners.verdict import (
    ACCEPT,
    PLAY_ON,
    REJECT,
    add_case,
    add_cases,
    add_kept_case,
    new_evidence,
    verdict,
)


def race(champion, challenger, moves=50, kept=(), every=1, **terms):
    """Give the verdict, and the cases that it took."""
    evidence = new_evidence(len(champion), **terms)
    for pair in kept:
        add_kept_case(evidence, *pair)
    for case, pair in enumerate(zip(champion.tolist(), challenger.tolist(), strict=True), 1):
        add_case(evidence, *pair, False, moves)
        if (case % every == 0 or case == len(champion)) and verdict(evidence) != PLAY_ON:
            break
    return verdict(evidence), case


def races(draw, count, **terms):
    """Give the share of races accepted, and their median length."""
    rng = np.random.default_rng(1)
    verdicts, cases = np.transpose([race(*draw(rng), **terms) for _ in range(count)])
    assert PLAY_ON not in verdicts
    return np.mean(verdicts == ACCEPT), np.median(cases)


def shifted(gain, noise, cases):
    def draw(rng):
        champion = rng.normal(100, 20, cases)
        return champion, champion + rng.normal(gain, noise, cases)

    return draw


def insured(alarms, chance, cases, base=20.0, noise=0.0):
    """A precaution costs 1 at each alarm of 20 moves. Without it, each costs 10 on average."""

    def draw(rng):
        met = rng.binomial(20, alarms, cases)
        wrecks = rng.binomial(met, chance)
        return base - met, base - wrecks * 10 / chance + (met > 0) * rng.normal(0, noise, cases)

    return draw


@pytest.mark.parametrize(
    "payoffs",
    [
        lambda rng: rng.normal(100, 20, (2, 120)),
        lambda rng: rng.standard_cauchy((2, 120)),
        lambda rng: rng.lognormal(0, 2.5, (2, 120)),
        lambda rng: 100.0 * (rng.random((2, 120)) < 0.9),
        lambda rng: rng.normal(100, 20, (2, 12)),
    ],
    ids=["normal", "cauchy", "lognormal", "wins", "few"],
)
def test_an_equal_plan_is_seldom_accepted_though_judged_after_every_case(payoffs):
    assert races(payoffs, 200)[0] <= 0.05


def test_an_equal_plan_is_still_more_seldom_accepted_over_a_written_rule():
    assert races(shifted(0, 60, 150), 200, written=True, share=0.9, every=3)[0] <= 0.01


def test_a_clear_gain_over_a_learned_champion_takes_ten_to_thirty_cases():
    accepted, cases = races(shifted(10, 10, 100), 50)
    assert accepted >= 0.95
    assert 10 <= cases <= 30


def test_a_clear_loss_is_rejected_within_ten_cases():
    assert races(shifted(-10, 10, 1000), 50) <= (0, 10)


@pytest.mark.parametrize(("share", "gain", "noise"), [(0.8, 20, 10), (0.8, 10, 15), (0.3, 25, 30)])
def test_a_half_right_seed_is_mended_within_sixty_cases(share, gain, noise):
    accepted, cases = races(shifted(gain, noise, 200), 30, written=True, share=share)
    assert accepted >= 0.9
    assert cases <= 60


@pytest.mark.parametrize(
    ("alarms", "chance", "more"),
    [
        (0.1, 2e-3, {}),
        (0.1, 1e-6, {}),
        (0.005, 1e-4, {}),
        (0.3, 2e-3, {}),
        (0.1, 1e-5, {"base": 0.0}),
        (0.1, 1e-4, {"noise": 2.0}),
    ],
)
@pytest.mark.parametrize("simpler", [False, True])
def test_a_precaution_against_a_rare_catastrophe_is_kept(alarms, chance, more, simpler):
    draw = insured(alarms, chance, 3000, **more)
    terms = {"written": True, "share": alarms, "simpler": simpler}
    assert races(draw, 20, moves=20, every=10, **terms)[0] == 0


def test_a_race_too_short_to_override_a_precaution_is_soon_given_up():
    assert races(insured(0.1, 1e-6, 1000), 10, written=True, share=0.1)[1] <= 30


def test_a_needless_precaution_goes_once_the_worst_possible_loss_is_ruled_out():
    draw = insured(0.1, 1e-12, 1000)
    assert races(draw, 5, written=True, share=0.1, most_loss=100, every=5)[0] == 1


def test_episodes_of_one_move_must_be_many_to_override_even_an_everyday_rule():
    def lending(rng):
        return np.zeros(2000), np.where(rng.random(2000) < 0.02, -100.0, 1.0)

    assert races(lending, 50, moves=1, written=True, share=0.9, every=10)[0] == 0


def test_a_kept_case_stops_a_challenger_but_never_helps_one():
    steady = np.full(100, 18.0)
    assert race(steady, steady + 2)[0] == ACCEPT
    assert race(steady, steady + 2, kept=[(18, -5000)]) == (REJECT, 1)
    assert race(steady, steady, kept=[(-5000, 18)] * 20)[0] == REJECT


def test_a_simpler_plan_need_only_tie():
    payoffs = np.arange(300.0)
    assert race(payoffs, payoffs, simpler=True) == (ACCEPT, 200)
    assert race(payoffs, payoffs)[0] == REJECT


def test_a_simpler_plan_may_lose_less_than_the_tolerance_and_no_more():
    terms = {"simpler": True, "margin": -2.0, "every": 10}
    assert races(shifted(0, 5, 400), 40, **terms)[0] >= 0.9
    assert races(shifted(-2, 5, 400), 100, **terms)[0] <= 0.05


def test_a_written_rule_that_changed_nothing_goes_only_if_it_acted_often():
    payoffs, terms = np.full(1000, 100.0), {"simpler": True, "written": True}
    assert race(payoffs, payoffs, share=0.2, **terms)[0] == ACCEPT
    assert race(payoffs, payoffs, share=1e-5, **terms)[0] == REJECT


@pytest.mark.parametrize(("last", "right"), [(-38.0, ACCEPT), (-39.0, REJECT), (-40.0, REJECT)])
def test_all_the_cases_of_a_world_decide_exactly(last, right):
    champion, gains = np.full(40, 50.0), np.append(np.ones(39), last)
    assert race(champion, champion + gains, all_cases=40, written=True, share=0.01) == (right, 40)


def test_a_lenient_race_takes_a_plain_gain_sooner_and_an_equal_plan_at_times():
    assert races(shifted(20, 4, 50), 20, lenient=True) == (1, 5)
    assert 0.04 <= races(shifted(0, 10, 40), 200, lenient=True)[0] <= 0.16


def test_adding_cases_together_is_adding_them_one_by_one():
    champion, challenger, changed, moves = np.random.default_rng(1).integers(0, 3, (4, 60))
    singly, together = new_evidence(100), new_evidence(100)
    for case in zip(champion, challenger, changed, moves, strict=True):
        add_case(singly, *case)
    add_cases(together, champion, challenger, changed, moves)
    assert together.tolist() == singly.tolist()
