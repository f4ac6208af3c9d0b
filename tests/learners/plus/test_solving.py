"""saga-plus, with default settings, finds short plans that win on episodes it never saw."""

from dataclasses import replace

import pytest

from saga.engine import evaluate, export_plan, learn, make_world, read_plan
from saga.engine.rules.plan import Variable
from support import puzzles


@pytest.fixture
def solve(tmp_path):
    return lambda world, **how: learn(world, out=tmp_path / "run.saga", force=True, **how)


def assert_nothing_is_dead(plan, world):
    def wins(rules):
        return evaluate(replace(plan, rules=tuple(rules)), world, episodes=3000).win_rate

    for place, rule in enumerate(plan.rules):
        before, after = plan.rules[:place], plan.rules[place + 1 :]
        assert wins([*before, *after]) < 1
        for cut in range(len(rule.conditions)):
            fewer = replace(rule, conditions=rule.conditions[:cut] + rule.conditions[cut + 1 :])
            assert wins([*before, fewer, *after]) < 1


@pytest.mark.parametrize(
    ("name", "options", "most_rules"),
    [
        ("clp1", {"critic": "win"}, 6),
        ("clp1", {}, 6),
        ("collision-3", {"critic": "win"}, 8),
        ("collision-3", {}, 8),
        ("collision-1", {"critic": "win", "mud": puzzles.random_mud(77)}, 12),
        ("mux-6", {}, 5),
        ("mux-20", {}, 17),
    ],
)
def test_it_wins_every_game_with_a_short_plan(solve, name, options, most_rules):
    world = make_world(name, options)
    run = solve(world, seed=41)
    plan = read_plan(export_plan(run.best_plan(), world.schema))[0]
    assert (run.status.ending, plan.select) == ("confirmed", "first")
    assert evaluate(plan, episodes=20_000, seed=9).win_rate == run.score.win_rate == 1
    assert len(plan.rules) <= most_rules
    if options.get("critic") == "win" or world.one_move:
        assert_nothing_is_dead(plan, world)


def test_it_finds_the_smallest_cover_of_a_large_multiplexer(solve):
    plan = solve("mux-70", seed=41).best_plan()
    assert sorted(len(rule.conditions) for rule in plan.rules) == [0] + [7] * 64
    assert evaluate(plan, episodes=100_000).win_rate == 1


def winning_plan(solve, world):
    plan = solve(world, seed=41).best_plan()
    assert evaluate(plan, world, episodes=2000, seed=9).win_rate == 1
    return plan


def test_it_remembers_by_messages_where_two_states_look_alike(solve):
    plan = winning_plan(solve, puzzles.TMaze())
    assert any(rule.message for rule in plan.rules)
    assert len(plan.rules) <= 5


def test_it_uses_inner_nodes_and_lists(solve):
    assert len(winning_plan(solve, puzzles.Patrol()).rules) == 3


def test_it_ignores_thirty_irrelevant_sensors(solve):
    plan = winning_plan(solve, puzzles.Homing())
    assert {c.sensor for rule in plan.rules for c in rule.conditions} <= {"x", "y", "Internal"}


def test_it_bounds_one_sensor_by_another_where_that_pays(solve):
    plan = winning_plan(solve, puzzles.Gunnery())
    bounds = [bound for rule in plan.rules for c in rule.conditions for bound in c.arguments]
    assert any(isinstance(bound, Variable) for bound in bounds)
    assert len(plan.rules) <= 4


def test_under_noise_it_stalls_on_the_best_rule_and_scores_it_honestly(solve):
    world = puzzles.Market()
    run = solve(world, seed=41)
    (rule,) = run.best_plan().rules
    low, high = rule.conditions[0].arguments
    assert (run.status.ending, rule.actions[0].name, low, high) == ("stalled", "buy", 0, 4)
    least, most = run.score.payoff_interval
    assert most - least < 0.5
    assert abs(run.score.mean_payoff - 4.0) < most - least  # five offers, each worth 0.8


def test_it_hides_at_least_as_well_as_by_heading_straight_away(solve):
    plan = solve("hide-and-seek", seed=41).best_plan()
    away = read_plan("world hide-and-seek\nIF THEN (head_from_searcher, 180)")[0]
    ours, theirs = (evaluate(each, episodes=200_000).mean_payoff for each in (plan, away))
    assert ours >= 0.99 * theirs
    assert len(plan.rules) <= 3
