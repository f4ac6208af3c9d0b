"""When the `saga` learner applies each operator (thesis 5.4.4.2, 6.2)."""

from collections import Counter

import pytest

from support.bench import CALM, THESIS, Bench, draws, practise
from support.worlds import Scripted

pytestmark = pytest.mark.usefixtures("plain_python")

TESTS = ["(speed, 0, 9)", "(fuel, 0, 9)", "(depth, 0, 9)", "(wind, 0, 9)", "(bearing, 0, 9)"]
# Ten rules that never act, with two conditions each.
IDLE = "".join(f"IF (speed, {n}, 99) (fuel, 1, 9) THEN\n" for n in range(1, 11))


def after_an_episode(conditions, world, strength=10, count=30, **parameters):
    """Count the operators that follow an episode in which only one rule acts."""
    rule = f"IF {' '.join(TESTS[:conditions])} THEN (fire, TRUE) [strength={strength}]\n"
    happened = Counter()
    for bench in draws(rule + IDLE, count=count, world=world, **parameters):
        bench.saga.state.operating = True
        practise(bench.saga, 0)
        happened.update(bench.events().keys() - {"REPLACED"})
    return happened


def one_move(won, payoff=10):
    return Scripted(THESIS, [CALM], payoff, won)


@pytest.mark.parametrize(
    ("conditions", "operator"),
    [(5, "CONJUNCTION_TO_DISJUNCTION"), (4, "CONDITION_DROPPING"), (2, "EXTEND_BOUNDS")],
)
def test_the_number_of_conditions_chooses_how_to_generalise(conditions, operator):
    assert set(after_an_episode(conditions, one_move(True), p_go=1, p_coup=0, p_cv=0)) == {operator}


@pytest.mark.parametrize(
    ("weights", "shares"),
    [({}, (0.9 / 1.9, 0.9 / 1.9, 0.1 / 1.9)), ({"p_go": 0.1, "p_coup": 0.3}, (0.1, 0.3, 0.1))],
)
def test_a_success_is_followed_by_at_most_one_operator_by_weight(weights, shares):
    happened = after_an_episode(3, one_move(True), count=400, **weights)
    assert happened.total() <= 400
    names = ("CONDITION_DROPPING", "COUPLING", "CONSTANT_TO_VARIABLE")
    for name, share in zip(names, shares, strict=True):
        assert abs(happened[name] - 400 * share) < 3 * (400 * share * (1 - share)) ** 0.5


@pytest.mark.parametrize(
    ("conditions", "strength", "p_uc", "operator"),
    [
        (2, 1, 1, "ACTION_CHANGE"),
        (2, 10, 1, "UNCOUPLE"),
        (1, 10, 0, "CONDITION_ADDING"),
        (2, 10, 0, "REDUCE_BOUNDS"),
        (3, 10, 0, "REDUCE_BOUNDS"),
    ],
)
def test_after_a_failure(conditions, strength, p_uc, operator):
    happened = after_an_episode(conditions, one_move(False), strength, p_uc=p_uc)
    assert set(happened) == {operator}


@pytest.mark.parametrize(("payoff", "operator"), [(1, "COUPLING"), (0, "UNCOUPLE")])
def test_without_wins_success_is_a_payoff_above_current_form(payoff, operator):
    world = one_move(False, payoff)
    world.has_wins = False
    happened = after_an_episode(2, world, 20, p_go=0, p_cv=0, p_coup=1, p_uc=1)
    assert set(happened) == {operator}


def test_the_rule_to_change_is_drawn_evenly_from_those_used_with_what_it_sensed():
    rules = "IF (speed, 0, 9) THEN (fire, TRUE)\nIF (speed, 20, 29) THEN (wait, TRUE)"
    world, bounds = Scripted(THESIS, [CALM | {"speed": n} for n in (1, 2, 3, 21)]), Counter()
    for bench in draws(rules, count=600, world=world, p_uc=0):
        bench.saga.state.operating = True
        practise(bench.saga, 0)
        bounds.update(int(bench.term(rule).condition.low) for rule in (0, 1))
    # Half of the draws narrow the tag instead.
    assert bounds[22] == pytest.approx(150, abs=30)
    assert [bounds[low] for low in (2, 3, 4)] == pytest.approx([50] * 3, abs=20)


def test_only_no_match_acts_before_the_plans_together_have_had_the_threshold_of_episodes():
    bench = Bench(world=one_move(False), plans=3, threshold=21, plan_period=100, p_uc=1)
    bench.run(21)
    assert set(bench.events()) <= {"NO_MATCH", "REPLACED"}
    bench.run(22)
    assert "UNCOUPLE" in bench.events()


def test_plans_breed_once_a_period_of_each_plans_episodes():
    bench = Bench(world=one_move(True, 99), plans=3, threshold=12, plan_period=2, p_pc=1, p_ep=1)
    for episodes, steps in [(11, 0), (12, 1), (17, 1), (18, 2)]:
        bench.run(episodes)
        assert [bench.events().get(name, 0) for name in ("PLAN_CROSSOVER", "ELITE_PLAN")] == [
            steps
        ] * 2


@pytest.mark.parametrize("parameters", [{"p_pc": 0}, {"plan_crossover": False}])
def test_without_plan_crossover_no_plan_is_selected(parameters):
    texts = [f"IF THEN (new_speed, {n})" for n in range(4)]
    world, quiet = one_move(False), {"threshold": 0, "plan_period": 1, "p_ep": 0, "trial_cases": 1}
    bench = Bench(*texts, world=world, no_match=False, **quiet, **parameters)
    bench.run(60)
    assert [bench.heads[bench.slots(n)[0]].origin.identity for n in range(4)] == [0, 1, 2, 3]


def test_the_auction_lets_a_lower_bid_act_only_when_the_message_list_overflows():
    rules = "IF THEN (fire, TRUE) [strength=30]\nIF THEN (wait, TRUE)"
    for messages, share in [(2, 0), (1, 0.25)]:
        world, waits = one_move(False), 0
        for bench in draws(f"select bid messages={messages}\n{rules}", count=300, world=world):
            practise(bench.saga, 0)
            waits += "wait" in world.played[0]
        assert waits == pytest.approx(300 * share, rel=0.3)
