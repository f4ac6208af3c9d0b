"""Thesis 5.5.3. A rule is known here by its speed: 1 to 8 in one plan, 11 to 19 in the other."""

from collections import Counter

import pytest

from saga.engine.operators.plan_level import cross_plans, elite_plan, plan_crossover
from support.bench import Bench, draws

pytestmark = pytest.mark.usefixtures("plain_python")


def plan(*speeds, strength=10):
    return "".join(f"IF (speed, {n}, {n}) THEN [strength={strength}]\n" for n in speeds)


EIGHT, NINE = list(range(1, 9)), list(range(11, 20))


def speeds(bench, number):
    return [int(bench.term(slot).condition.low) for slot in bench.slots(number)]


def cross(bench, cut):
    plans = bench.game.plans
    cross_plans(bench.game.rules, bench.workspace.operator_state, plans[:2], plans[2:4], cut)
    return speeds(bench, 2), speeds(bench, 3)


def breed(bench, forms, p_cross, lowest=0.0):
    plans, count = bench.game.plans, len(forms)
    plans["form"][:count] = forms
    plan_crossover(bench.workspace, plans[:count], plans[count:], bench.saga.pool, lowest, p_cross)
    return [speeds(bench, number) for number in range(count)]


def test_one_point_crossover_at_position_3():
    children = cross(Bench(plan(*EIGHT), plan(*NINE)), 3)
    assert children == ([1, 2, 3, 14, 15, 16, 17, 18, 19], [11, 12, 13, 4, 5, 6, 7, 8])


def test_uniform_crossover_deals_each_pair_out_and_keeps_the_tail_together():
    dealt = set()
    for bench in draws(plan(1, 2), plan(11, 12, 13, 14), count=60):
        one, other = cross(bench, -1)
        assert [{*pair} for pair in zip(one, other, strict=False)] == [{1, 11}, {2, 12}]
        assert sorted([one[2:], other[2:]]) == [[], [13, 14]]
        dealt.add(tuple(one))
    assert len(dealt) == 8


def test_the_thesis_example_of_uniform_crossover():
    bench = Bench(plan(*EIGHT), plan(*NINE))
    example = [11, 12, 3, 14, 5, 6, 7, 18, 19], [1, 2, 13, 4, 15, 16, 17, 8]
    assert any(cross(bench, -1) == example for _ in range(4000))


def test_a_child_holds_no_rule_twice_and_every_locked_rule_once():
    bench = Bench(plan(1, 2) + plan(3, strength="1, locked"), plan(2, 1, 4))
    assert cross(bench, 1) == ([1, 4, 3], [2, 3])


@pytest.mark.parametrize(("forms", "lowest"), [([1, 3, 0], 0), ([-3, -1, -4], -4)])
def test_plans_are_drawn_in_proportion_to_form_above_the_lowest_payoff(forms, lowest):
    drawn = Counter()
    for bench in draws(plan(1), plan(2), plan(3), count=400):
        drawn.update(speed for (speed,) in breed(bench, forms, 0.0, lowest))
    assert (drawn[1], drawn[3]) == (pytest.approx(300, abs=45), 0)


def test_the_fittest_of_the_pool_is_not_crossed_and_the_rest_are_at_the_given_rate():
    parents, crossings = [[1, 2, 3], [11, 12, 13], [21, 22, 23]], 0
    for bench in draws(*(plan(*each) for each in parents), count=200):
        children = breed(bench, [1, 2, 3], 0.7)
        fittest = max(speed for child in children for speed in child) // 10
        assert children[0] == parents[fittest]
        crossings += bench.events().get("PLAN_CROSSOVER", 0)
    assert crossings == pytest.approx(140, abs=20)


def elite_of(bench):
    plans = bench.game.plans
    plans["form"][:3] = 5, 1, 3
    elite_plan(bench.workspace, plans[:3], plans[3], bench.saga.ranking)
    return [speeds(bench, number) for number in range(3)]


def test_the_elite_plan_takes_the_rules_above_mean_plus_deviation_and_replaces_the_worst():
    # The mean is 33.75 and the deviation 35.5, so 60 is above the mean but not high.
    one, other = plan(1, 2, 3) + plan(4, strength=90), plan(11, 12) + plan(13, strength=60)
    third = plan(21, 22, 23) + plan(24, strength=95) + plan(25, strength=80)
    assert elite_of(Bench(one, other, third)) == [[1, 2, 3, 4], [24, 4, 25], [21, 22, 23, 24, 25]]


def test_an_elite_too_large_for_a_plan_keeps_its_strongest():
    texts = [plan(n, strength=100 + n) + plan(n + 10) for n in (1, 2, 3)] + [plan(7, 8)] * 3
    bench = Bench(*texts, max_rules=2)
    elite_plan(bench.workspace, bench.game.plans[:6], bench.game.plans[6], bench.saga.ranking)
    assert speeds(bench, 0) == [3, 2]


def test_with_no_outstanding_rule_there_is_no_elite_plan():
    assert elite_of(Bench(plan(1), plan(2), plan(3))) == [[1], [2], [3]]
