"""Worlds of one move, whose best plans can be worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest

from saga.engine import evaluate, learn, make_world, read_plan
from saga.engine.history.events import Operator
from saga.engine.simulation import Boolean, Cyclic, Linear, List, Order, Pattern, Simulation, Tree


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def learned(world, *seeds, **how):
    world = make_world(world)
    plans = [read_plan(f"select first\n{text}", world)[0] for text in seeds]
    return learn(world, seeds=plans, traced=False, **how)


class Harvest(Simulation):
    """Picking earns 1, and costs 9 if the fruit is unripe, as it is with the chance `green` / 2.

    So picking always wins more often than not, but pays only below 0.2, for 0.1 on average.
    """

    sensors, actions, one_move = (Linear("green", 0, 1),), (Order("pick"), Order("leave")), True

    def reset(self, rng):
        self.green = rng.random()
        self.unripe = rng.random() < self.green / 2

    def sense(self):
        return {"green": self.green}

    def step(self, actions):
        self.picked = "pick" in actions
        return True

    def won(self):
        return self.picked != self.unripe

    def payoff(self):
        return self.picked * (-9 if self.unripe else 1)


def worth(plan):
    """Integrate Harvest's payoff, for a plan whose rules test only `green`."""

    def picks(green):
        for rule in plan.rules:
            if all(c.arguments[0] <= green <= c.arguments[1] for c in rule.conditions):
                return rule.actions[0].name == "pick"
        return False

    return sum((1 - 5 * n / 1000) / 1000 for n in range(1000) if picks(n / 1000))


def test_payoff_is_maximised_and_not_wins():
    run = learned(Harvest)
    assert worth(run.best_plan()) > 0.095
    assert len(run.best().rules) <= 2


def test_doing_nothing_can_be_the_default():
    class OnlyPicking(Harvest):
        actions = (Order("pick"),)

    (rule,) = learned(OnlyPicking).best_plan().rules
    assert rule.conditions[0].arguments == (0, pytest.approx(0.2, abs=0.04))


@pytest.mark.parametrize(("random_seed", "episodes"), [(1, 2500), (2, 6000), (3, 6000), (4, None)])
def test_a_seed_that_is_right_comes_back(random_seed, episodes):
    seed = "ripe: IF (green, 0, 0.2) THEN (pick, TRUE)\nrest: IF THEN (leave, TRUE)"
    plan = learned(Harvest, seed, episodes=episodes, seed=random_seed).best_plan()
    assert [rule.label for rule in plan.rules] == ["ripe", "rest"]


def test_a_seed_that_is_wrong_is_mended_and_its_rules_stay():
    run = learned(Harvest, "eager: IF (green, 0, 0.9) THEN (pick, TRUE)")
    plan, (override,) = run.best_plan(), run.overridden
    assert override.rule == "eager"
    assert override.gain == pytest.approx(worth(plan) + 1.125, abs=2 * override.error)
    assert worth(plan) > 0.05  # from -1.125
    assert "eager" in [rule.label for rule in plan.rules]


def test_of_several_seeds_the_best_is_built_on():
    seeds = "all: IF THEN (pick, TRUE)", "ripe: IF (green, 0, 0.2) THEN (pick, TRUE)"
    assert learned(Harvest, *seeds, episodes=3000).best_plan().rules[0].label == "ripe"


KINDS = {
    "an arc through north": (Cyclic("x", 0, 360, True), range(360), lambda x: not 20 < x < 340),
    "a range": (Linear("x", 0, 99, True), range(100), lambda x: 17 <= x <= 41),
    "a node": (
        Tree("x", {"any": ["wet", "dry"], "wet": ["rain", "snow"], "dry": ["sun", "wind"]}),
        ["rain", "snow", "sun", "wind"],
        lambda x: x in ("rain", "snow"),
    ),
    "a bit": (Pattern("x", 3), [f"{n:03b}" for n in range(8)], lambda x: x[1] == "1"),
    "values": (List("x", list("abcdefg")), "abcdefg", lambda x: x in "bdg"),
    "late values of a long list": (
        List("x", [f"v{n}" for n in range(70)]),
        [f"v{n}" for n in range(70)],
        lambda x: x in ("v64", "v69"),
    ),
    "a missing value": (
        Boolean("x", may_be_missing=True),
        [True, False, None],
        lambda x: x is None,
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_one_condition_is_found_on_every_type_of_sensor(kind):
    sensor, values, truth = KINDS[kind]

    class Quiz(Simulation):
        sensors, actions, one_move = (sensor,), (Boolean("answer"),), True

        def reset(self, rng):
            self.x = values[int(rng.random() * len(values))]

        def sense(self):
            return {"x": self.x}

        def step(self, actions):
            self.answer = actions.get("answer")
            return True

        def won(self):
            return self.answer == truth(self.x)

        payoff = won

    run = learned(Quiz, parameters={"confirm": 500})
    assert [len(rule.conditions) for rule in run.best_plan().rules] == [1, 0]
    assert run.status.ending == "confirmed"
    assert evaluate(run.best_plan(), Quiz, episodes=1500).win_rate == 1


def test_a_rules_strength_is_what_the_plan_would_lose_without_it():
    best = learned("mux-6").best()
    for state in best.rules:
        others = tuple(each.rule for each in best.rules if each is not state)
        loss = 100 - evaluate(replace(best.plan, rules=others), episodes=20_000).mean_payoff
        assert state.rule.strength == pytest.approx(loss, abs=3)


def test_a_change_that_later_cases_fault_is_repaired():
    for seed in range(18, 99):  # at x=3 either answer is as good, so the bound wavers
        chance = np.random.default_rng(seed)
        x = chance.integers(0, 8, 16_000)
        run = learned(
            {"x": x, "y": chance.random(len(x)) < (x + 1) / 8}, parameters={"patience": 0.01}
        )
        for event in np.flatnonzero(run.events["operator"] == Operator.REPAIR):
            harmed, restored = run.before_and_after(event)
            same_rule = np.flatnonzero(run.events["identity"][:event] == run.events[event].identity)
            assert restored.says in {run.rule(v).says for v in same_rule} - {harmed.says}
            return
    pytest.fail("no run brought an earlier version back")
