"""Runs that start from written plans."""

from dataclasses import replace

import pytest

from saga.engine import UsageError, evaluate, export_plan, read_plan, replay
from saga.resources import examples
from support.runs import assert_champions_play_as_recorded
from support.worlds import Patrol

FIRE, HIDE = "THEN (fire, TRUE)", "THEN (hide, TRUE)"
BUSY = {"threshold": 0, "plan_period": 3, "trial_cases": 10, "trial_gap": 3, "episodes": 2000}


def states(run):
    """Every plan at several episodes, and every best plan."""
    episodes = range(0, run.status.episodes + 1, 250)
    plans = [run.plan_at(plan, episode) for plan in range(run.plans) for episode in episodes]
    return plans + [run.plan_at(-1, episode) for episode in run.champions["episode"]]


def test_seeds_fill_the_plans_in_turn_with_their_strengths_and_select_lines(run_saga):
    texts = f"select first\nIF {FIRE} [strength=3.5]", f"select bid messages=2\nIF {HIDE}"
    run = run_saga(Patrol(), *texts, plans=5, episodes=1)
    plans = [run.plan_at(number, 0).plan for number in range(5)]
    begun = [(plan.select, plan.messages, plan.rules[0].strength) for plan in plans]
    assert begun == [("first", 5, 3.5), ("bid", 2, 10)] * 2 + [("first", 5, 3.5)]


@pytest.mark.parametrize("select", ["bid", "first"])
def test_locked_rules_of_every_seed_stay_in_every_plan_unchanged(run_saga, select):
    texts = [
        f"select {select}\nIF (fuel, 0, 2) {HIDE}\n# Why.\nbad: IF (depth, -9, 0) {FIRE} [locked]",
        f"select {select}\nfeeble: IF (fuel, 1, 2) {HIDE} [locked, strength=0.0001]",
        f"select {select}\nresting: IF {FIRE} [off]",
    ]
    run = run_saga(Patrol(), *texts, max_rules=4, **BUSY)
    kept = [seed.rules[-1] for seed in run.seeds]
    for state in states(run):
        assert [state.plan.rules.count(rule) for rule in kept] == [1, 1, 1]
        assert [each.fires for each in state.rules if each.rule.off] == [0]
    assert_champions_play_as_recorded(run, Patrol())


@pytest.mark.parametrize("select", ["bid", "bid messages=1", "first"])
@pytest.mark.parametrize("strength", [10, 1e-6])
def test_no_learned_rule_comes_before_a_pinned_one(run_saga, select, strength):
    class Watched(Patrol):
        def step(self, seat, actions):
            assert self.now["fuel"] > 0 or "hide" in actions
            return super().step(seat, actions)

    text = f"select {select}\nIF (fuel, 0, 0) {HIDE} [pinned, strength={strength}]"
    run = run_saga(Watched(), text, **BUSY)
    assert len(run.best_plan().rules) > 1
    assert evaluate(run.best_plan(), Watched(), episodes=200).mean_payoff > 5
    assert_champions_play_as_recorded(run, Watched())


@pytest.mark.parametrize("select", ["bid", "first"])
def test_a_rule_written_ahead_of_a_pinned_one_stays_there_only_while_unchanged(run_saga, select):
    text = f"select {select}\nahead: IF (fuel, 0, 1) {FIRE} [strength=50]\n"
    text += f"IF (fuel, 0, 2) {HIDE} [pinned]"
    run = run_saga(Patrol(), text, **BUSY)
    ahead = run.seeds[0].rules[0]
    assert len(run.champions) > 1
    for episode in run.champions["episode"]:
        plan = run.plan_at(-1, episode).plan
        for move in (move for case in range(8) for move in replay(plan, Patrol(), case).moves):
            if move.sensors["fuel"] <= 2:
                first = plan.rules[move.acting[0]]
                assert first.pinned or replace(first, strength=50) == ahead


def test_offspring_inherit_the_group_and_a_changed_rule_keeps_its_label(run_saga):
    run = run_saga(Patrol(), f"# Mine.\nmine: IF (fuel, 0, 1) {HIDE} [group=shy]", **BUSY)
    versions = [each for state in states(run) for each in state.rules]
    assert {each.rule.group for each in versions} == {"shy"}
    assert {(each.identity == 0, each.rule.label) for each in versions} == {
        (True, "mine"),
        (False, None),
    }


def test_a_seed_that_is_never_beaten_comes_back_as_it_was_written(run_saga):
    text = examples()["clp1-winner"]
    seed, world = read_plan(text)
    best = run_saga(world, text, threshold=0).best_plan()
    assert export_plan(best, world.schema) == export_plan(seed, world.schema)
    assert "# Two notches bring the range to 13." in export_plan(best, world.schema)


def test_a_seed_larger_than_max_rules_is_kept_whole(run_saga):
    text = "\n".join(f"IF (contacts, {n}, {n}) {HIDE}" for n in range(50))
    run = run_saga(Patrol(), text, max_rules=5, **BUSY)
    assert len(run.plan_at(9, 0).rules) == run.snapshots["count"].max() == 50


def test_a_seed_of_only_locked_rules_leaves_room_to_learn(run_saga):
    run = run_saga(Patrol(), f"IF (fuel, 0, 0) {HIDE} [locked]", max_rules=1, **BUSY)
    assert run.snapshots["count"].max() > 1


def test_an_empty_seed_grows_rules(run_saga):
    run = run_saga("collision-1", "", **BUSY)
    assert not run.plan_at(0, 0).rules
    assert run.plan_at(0, 2000).rules


def test_seeds_that_cannot_mix_or_fit_are_refused(run_saga):
    with pytest.raises(UsageError, match="agree on bits"):
        run_saga("clp1", "", "select bid bits=5")
    with pytest.raises(UsageError, match="plans=2"):
        run_saga("clp1", "", "", plans=1)


def test_pinned_rules_keep_their_order_when_seeds_mix(run_saga):
    pins = f"one: IF (fuel, 0, 0) {HIDE} [pinned]\ntwo: IF (fuel, 0, 1) {FIRE} [pinned]"
    other = "\n".join(f"IF (contacts, {n}, {n}) {HIDE}" for n in range(3))
    run = run_saga(Patrol(), f"select first\n{pins}", f"select first\n{other}", **BUSY)
    for state in states(run):
        assert [rule.label for rule in state.plan.rules if rule.pinned] == ["one", "two"]
