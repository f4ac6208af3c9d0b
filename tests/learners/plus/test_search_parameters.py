"""Each of the search's mechanisms can be switched off, and no legal value breaks it."""

import pytest

from saga.engine import evaluate, learn
from saga.engine.learners.plus.search.parameters import SEARCH_PARAMETERS
from support import puzzles
from support.proposers import only
from support.toy_text import best_mean, exact_mean

KINDS = [each.name for each in SEARCH_PARAMETERS if each.name.startswith("weight_")]
ALONE = only("aimed_changes")


@pytest.fixture
def search(tmp_path):
    def run(world, episodes, **parameters):
        how = {"out": tmp_path / "run.saga", "force": True, "traced": False}
        return learn(world, episodes=episodes, parameters=ALONE | parameters, **how).best_plan()

    return run


def test_with_no_kind_of_change_the_plan_never_grows(search):
    off = dict.fromkeys(KINDS, 0) | {"p_analogy": 0, "tabular_model": False, "patience": 0.01}
    assert len(search(puzzles.Patrol(), 5000).rules) >= 3
    assert len(search(puzzles.Patrol(), 5000, **off).rules) <= 1


def test_without_comparisons_no_sensor_bounds_another(search):
    def bounds(**parameters):
        plan = search(puzzles.Gunnery(), 20_000, **parameters)
        return {type(b) for rule in plan.rules for c in rule.conditions for b in c.arguments}

    assert bounds() - {float, str}
    assert not bounds(p_compare_sensors=0) - {float, str}


def test_only_the_tabular_model_soon_crosses_the_frozen_lake(search):
    name = "FrozenLake-v1"
    means = [
        exact_mean(name, search(f"gym:{name}", 8000, tabular_model=on)) for on in (True, False)
    ]
    assert means[0] > best_mean(name) - 0.03 > means[1]


@pytest.mark.parametrize("end", ["low", "high"])
def test_the_ends_of_every_range_are_safe(search, end):
    numbers = [each for each in SEARCH_PARAMETERS if not isinstance(each.default, bool)]
    world = puzzles.Market()
    plan = search(world, 2000, patience=0.01, **{each.name: getattr(each, end) for each in numbers})
    assert evaluate(plan, world, episodes=2000).mean_payoff > -1  # doing nothing earns 0
