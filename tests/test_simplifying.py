"""Simplifying any plan, from a person or from either learner."""

import pytest

from saga.engine import evaluate, export_plan, learn, read_plan, simplify
from support.ferries import ferry, plan_for

WORDY = """world collision-1
select first
# Sidestep the forest.
veer:   IF (dist_to_forest, 1, 1) (mud_left, FALSE) THEN (turn_right, TRUE) (0110)
twin:   IF (dist_to_forest, 1, 1) THEN (turn_right, TRUE)
kept:   IF (mud_front, TRUE) THEN (backward, TRUE) [locked]
corner: IF (dist_to_mine, 2, 2) THEN (turn_left, TRUE)
drive:  IF (first_move, TRUE) THEN (forward, TRUE)
on:     IF (first_move, FALSE) THEN (forward, TRUE)  # and on
"""
BRIEF = """world collision-1
select first
twin:   IF (dist_to_forest, 1, 1) THEN (turn_right, TRUE)
kept:   IF (mud_front, TRUE) THEN (backward, TRUE) [locked]
corner: IF (dist_to_mine, 1, 2) THEN (turn_left, TRUE)
drive:  IF THEN (forward, TRUE)
"""


def test_what_a_plan_plays_as_well_without_goes_and_is_listed():
    result = simplify(read_plan(WORDY)[0])
    assert (result.before.win_rate, result.after.win_rate) == (1, 1)
    assert export_plan(result.plan, result.schema).split() == BRIEF.split()
    removed = [c.before for c in result.changes.rules if c.kind == "removed"]
    assert [result.original.rules[place].label for place in removed] == ["veer", "on"]
    assert not simplify(result.plan).changes


def test_neighbours_merge():
    plan = read_plan("""world clp1 critic=win
    select first
    IF (dist_to_target, 15, 15) (Internal, 1111) THEN (forward, TRUE) (1111)
    IF (dist_to_target, 14, 14) (Internal, 1111) THEN (forward, TRUE) (1111)
    IF THEN (inc_elev, TRUE)
    IF (dist_to_target, 12, 12) THEN (backward, TRUE)
    IF (dist_to_target, 13, 13) THEN (fire, TRUE)""")[0]
    result = simplify(plan)
    assert (len(result.plan.rules), result.after.win_rate) == (4, 1)


def test_numbers_are_rounded_as_far_as_noise_allows():
    plan = read_plan("world hide-and-seek\nIF THEN (head_from_searcher, 173.2841)")[0]
    # The angles are about as good, so on some seeds the last score goes against rounding.
    angles = {simplify(plan, seed=seed).plan.rules[0].actions[0].value for seed in range(1, 7)}
    assert 180 in angles
    assert all(170 <= angle <= 180 for angle in angles)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_thesis_plan_keeps_its_payoff_with_fewer_rules(tmp_path, seed):
    run = learn("collision-1", learner="saga", seed=seed, out=tmp_path / "run.saga")
    result = simplify(run.path)
    loaded = read_plan(export_plan(result.plan, run.schema))[0]
    assert evaluate(loaded).mean_payoff == result.after.mean_payoff >= result.before.mean_payoff
    assert len(loaded.rules) < len(run.best_plan().rules)


def test_a_plan_that_needs_its_bids_keeps_them():
    """Both first rules post on the first move. In file order only one would."""
    plan = read_plan("""world collision-1
    a: IF (first_move, TRUE) THEN (forward, TRUE) (0001) [locked]
    b: IF (first_move, TRUE) THEN (forward, TRUE) (0010) [locked]
    c: IF (Internal, 0001) (Internal, 0010) THEN (forward, TRUE) [locked]
    d: IF (mud_left, TRUE) THEN (backward, TRUE)""")[0]
    result = simplify(plan)
    assert (result.plan.select, result.plan.rules) == ("bid", plan.rules[:3])


@pytest.mark.parametrize("storms", [0.1, 1e-3, 1e-9])
@pytest.mark.parametrize(
    "rules",
    ["safety: IF storm THEN moor\nIF THEN sail", "IF NOT storm THEN sail\nsafety: ELSE moor"],
)
def test_a_precaution_stays_and_is_listed_as_untested(rules, storms):
    world = ferry(storms=storms)
    plan = plan_for(world, rules)
    result = simplify(plan, world, episodes=50)
    assert (result.plan.rules, result.untested) == (plan.rules, ("safety",))


def test_a_written_rule_goes_if_it_is_dead_or_acts_often_and_does_not_matter():
    world = ferry(storms=0.0)
    rules = "a: IF waiting >= 8 THEN sail\ndead: IF waiting >= 9 THEN moor\nidle: ELSE moor"
    result = simplify(plan_for(world, rules), world, episodes=50)
    assert ([rule.label for rule in result.plan.rules], result.untested) == (["a"], ())


def test_a_learned_sum_is_cut_back_while_guards_and_their_params_stay():
    world = ferry(storms=0.0)
    plan = plan_for(
        world,
        """param most = 9 [0, 9]
        let load = 1.0003 * waiting + 0.0001 * waiting
        let spare = waiting / 2
        never moor IF waiting > most
        IF load >= 2.4137 AND NOT storm THEN sail [strength=31.27]""",
    )
    simpler = simplify(plan, world, episodes=50).plan
    assert "let load = waiting\n" in export_plan(simpler, world.schema)
    assert (list(simpler.lets), simpler.params, simpler.guards) == (
        ["load"],
        plan.params,
        plan.guards,
    )
    assert [c.arguments[0] for c in simpler.rules[0].conditions] == [2]


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_result_never_scores_below_the_original(seed):
    plan = read_plan("world hide-and-seek\nIF THEN (head_from_searcher, 173.2841)")[0]
    result = simplify(plan, episodes=5, seed=seed)
    assert result.after == evaluate(result.plan, episodes=5, seed=seed)
    assert result.after.mean_payoff >= result.before.mean_payoff
