"""Whole runs of the `saga` learner."""

import random

import numpy as np
import pytest

from saga.engine import export_plan, make_world, read_plan
from saga.engine.learners.saga.parameters import PARAMETERS, SWITCHES
from saga.engine.rules.schema import Order, Schema
from saga.resources import examples
from support.bench import Bench
from support.random_games import random_observation, random_plan, random_schema
from support.runs import assert_champions_play_as_recorded, trial_score
from support.worlds import Nim, Patrol, Scripted

BUSY = {"threshold": 0, "plans": 4, "plan_period": 3, "trial_cases": 3, "trial_gap": 5}
# Settings under which even the rare operators have their chance.
LIVELY = {"threshold": 0, "p_ir": 1, "p_cv": 1, "deletion_threshold": 3, "p_uc": 0.2}
LIVELY_SEED = "\n".join(
    f"IF (alarm, {alarm}) (fuel, 0, {top}) (contacts, 0, 9) "
    f"THEN ({order}, TRUE) [strength={strength}]"
    for alarm in ("TRUE", "FALSE")
    for top in (1, 2)
    for order, strength in (("hide", 40), ("fire", 10))
)
# One weak rule that always fails, among equals that never act.
FEEBLE_SEED = "IF THEN (dive, 1) [strength=4]" + "\nIF (contacts, 999, inf) THEN [strength=99]" * 9


def test_the_defaults_are_those_of_thesis_6_2():
    published = {
        **{"bid_coefficient": 0.1, "life_tax": 0.01, "bid_tax": 0.1, "psp_rate": 0.1},
        **{"threshold": 100, "p_uc": 0.05, "p_go": 0.9, "p_coup": 0.9, "p_cv": 0.1, "p_ir": 0.1},
        **{"deletion_threshold": 0.001, "plan_period": 10, "p_pc": 0.7, "p_ep": 0.8},
        **{"initial_strength": 10, "max_rules": 20, "plans": 10, "plan_rate": 0.1},
    }
    assert published.items() <= {setting.name: setting.default for setting in PARAMETERS}.items()


@pytest.mark.parametrize(
    ("world", "texts", "episodes"),
    [
        (make_world("clp1", {"sense_range": True}), [], 300),
        (make_world("clp1"), [examples()["clp1-winner"].replace("group=aiming", "pinned")], 300),
        (make_world("collision-3"), [], 100),
        (Patrol(), [], 300),
        (Patrol(), [LIVELY_SEED, "IF (fuel, 0, 1) THEN (hide, TRUE) [pinned]"], 300),
        (Nim(), [], 200),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_compiled_equals_interpreted_byte_for_byte(world, texts, episodes, plain_python):
    slow, fast = (Bench(*texts, world=world, **BUSY | LIVELY) for _ in range(2))
    fast.learning.compile()
    assert slow.run(episodes) == fast.run(episodes)
    assert slow.learning.save() == fast.learning.save()


@pytest.fixture
def lively(run_saga):
    return lambda **more: run_saga(
        Patrol(), LIVELY_SEED, FEEBLE_SEED, episodes=1500, **LIVELY | more
    )


@pytest.mark.parametrize("operator", SWITCHES, ids=lambda operator: operator.name)
def test_each_switch_silences_its_operator(lively, operator):
    assert lively(**{operator.name.lower(): False}).status.events[operator.name] == 0


def test_every_operator_occurs_when_none_is_switched_off(lively):
    events = lively().status.events
    assert [operator.name for operator in SWITCHES if not events[operator.name]] == []


def test_with_every_switch_off_only_strengths_change(run_saga):
    run = run_saga("clp1", **{operator.name.lower(): False for operator in SWITCHES})
    assert (len(run.events), sum(run.status.events.values())) == (20, 0)
    assert len(set(run.strengths["strength"])) > 100


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(
    "world", [make_world("clp1"), make_world("collision-1"), Patrol()], ids=lambda w: w.name
)
def test_every_best_plan_loads_back_and_scores_what_its_trial_did(run_saga, world, seed):
    run = run_saga(world, seed=seed, threshold=10, trial_cases=10, trial_gap=5)
    assert_champions_play_as_recorded(run, world)


@pytest.mark.parametrize("name", examples())
def test_the_best_plan_never_scores_below_the_seed(run_saga, name):
    seed, world = read_plan(examples()[name])
    fixed = "built-in" if world.seats > 1 else None  # against a learning side, scores don't compare
    run = run_saga(world, examples()[name], opponent=fixed, threshold=0)
    best = run.champions[-1]
    assert best.payoff >= trial_score(seed, world, best.cases, 1)[1]
    assert_champions_play_as_recorded(run, world)


def test_learning_on_random_schemas_from_random_plans_exports_what_it_tried(run_saga):
    class Fickle(Scripted):
        def step(self, seat, actions):
            self.payoff = sum(len(repr(each)) % 7 for each in self.played)
            self.won = self.payoff % 2 == 0
            return super().step(seat, actions)

    for seed in range(25):
        rng = random.Random(seed)
        schema = random_schema(rng)
        world = Fickle(schema, [random_observation(rng, schema) for _ in range(8)])
        text = export_plan(random_plan(rng, schema), schema)
        run = run_saga(world, text, episodes=300, **BUSY | {"trial_cases": 1})
        assert_champions_play_as_recorded(run, world)


def test_it_finds_a_route_in_collision_1_from_most_seeds(run_saga):
    assert (
        sum(run_saga("collision-1", seed=s, episodes=50_000).status.wins > 0 for s in range(5)) > 2
    )


def without_wins(world):
    world.has_wins = False
    return world


def with_top(world, top):
    world.critic_top = top
    return world


@pytest.mark.parametrize(
    ("world", "parameters"),
    [
        (Patrol(), {"plans": 1}),
        (Patrol(), {"plans": 2, "plan_period": 1, "p_pc": 1, "p_ep": 1}),
        (Patrol(), {"max_rules": 1}),
        (Patrol(), {"max_rules": 300, "plans": 3}),
        (Patrol(), {"life_tax": 1, "bid_tax": 1, "bid_coefficient": 1, "psp_rate": 1}),
        (Patrol(), {"life_tax": 0, "bid_coefficient": 0, "psp_rate": 0, "plan_rate": 0}),
        (Patrol(), {"deletion_threshold": 1e9}),
        (Patrol(), {"deletion_threshold": 1e9, "no_match": False}),
        (Patrol(), {"extend_rate": 100, "initial_strength": 1e-6, "repair_fall": 1}),
        (Patrol(), {"condition_check": False, "action_check": False, "trial_gap": 1}),
        (with_top(Patrol(base=-100), -360), {}),
        (Patrol(base=1e12), {}),
        (Patrol(winning=99), {}),
        (without_wins(Patrol(base=-5, winning=99)), {}),
        (
            Scripted(
                Schema([], [Order("go", may_be_impossible=True)]), [{}, {"impossible": ["go"]}]
            ),
            {},
        ),
    ],
)
def test_extremes_leave_sound_strengths_and_a_plan_that_exports(run_saga, world, parameters):
    run = run_saga(world, episodes=600, **BUSY | parameters)
    strengths = run.strengths["strength"]
    assert run.status.episodes == 600
    assert np.all(np.isfinite(strengths) & (strengths > 0))
    assert np.isfinite(run.progress["form"]).all()
    assert_champions_play_as_recorded(run, world)
