"""saga-plus completes what a person wrote, and changes no more of it than it must."""

from dataclasses import replace
from pathlib import Path

import pytest

from saga.engine import evaluate, export_plan, learn, make_world, read_plan
from saga.resources import examples
from saga.resources.worlds import patrol
from support import puzzles

HALF_RIGHT = """
# It gets the first hit, and knows nothing of the dodge.
world clp1 critic=win
select first

# Get near.
near:  IF (dist_to_target, 14, 15) (Internal, 1111) THEN (forward, TRUE) (1111) [{0}]
raise: IF THEN (inc_elev, TRUE) [group=aiming]  # as far as it goes
never: IF (dist_to_target, 16, 16) THEN (wait, TRUE)
spare: IF (dist_to_target, 12, 12) THEN (wait, TRUE) [off]
shoot: IF THEN (fire, TRUE) [locked]
"""


@pytest.fixture
def finish(tmp_path):
    def run(*texts, world=None, **how):
        plans, worlds = zip(*(read_plan(text, world) for text in texts), strict=True)
        return learn(worlds[0], seeds=plans, out=tmp_path / "run.saga", force=True, **how)

    return run


@pytest.mark.parametrize("seed", range(1, 6))
@pytest.mark.parametrize("mark", ["locked", "pinned"])
def test_a_half_right_seed_is_completed_round_what_was_written(finish, mark, seed):
    written = read_plan(HALF_RIGHT.format(mark))[0]
    plan = finish(HALF_RIGHT.format(mark), seed=seed).best_plan()
    assert evaluate(written).win_rate < 1 == evaluate(plan).win_rate
    near, _, _, spare, shoot = written.rules
    assert {near, spare, shoot} <= set(plan.rules)  # comments and all
    assert "never" in [rule.label for rule in plan.rules]  # it may be mended, but is not dropped
    assert plan.header == written.header
    assert mark == "locked" or plan.rules[0] == near


@pytest.mark.parametrize("name", ["clp1-winner", "clp1-range", "collision-1"])
def test_a_seed_that_is_never_beaten_comes_back_unchanged(finish, name):
    written, world = read_plan(examples()[name])
    run = finish(examples()[name])
    assert export_plan(run.best_plan(), world.schema) == export_plan(written, world.schema)
    assert run.status.ending == "confirmed"


def test_a_bid_seed_keeps_its_bids_until_it_is_beaten(finish):
    text = """world collision-1
    go: IF THEN (forward, TRUE) [strength=3]
    veer: IF (dist_to_forest, 1, 2) THEN (turn_right, TRUE) [strength=0.5]
    """
    turn = "turn: IF (dist_to_mine, 1, 2) THEN (turn_left, TRUE)"
    assert finish(text + turn).best_plan() == read_plan(text + turn)[0]
    plan = finish(text).best_plan()
    assert (plan.select, evaluate(plan).win_rate) == ("first", 1)
    labels = [rule.label for rule in plan.rules if rule.label]
    assert labels == ["veer", "go"]  # a rule with no condition bids least


@pytest.mark.parametrize("episodes", [50, 5000, None])
@pytest.mark.parametrize("seed", range(1, 4))
def test_luck_does_not_unseat_the_best_possible_seed(finish, seed, episodes):
    text, world = "select first\nbuy: IF (price, 0, 4) THEN (buy, TRUE)", puzzles.Market()
    run = finish(text, world=world, seed=seed, episodes=episodes)
    assert run.best_plan().rules == read_plan(text, world)[0].rules


def test_what_a_seed_does_for_one_kind_of_contact_is_copied_for_another(finish):
    text = Path(patrol.__file__).with_suffix(".rules").read_text()
    world = make_world(patrol.Patrol)
    plan = finish(text, world=world, episodes=10_000).best_plan()
    assert "board" in [action.name for rule in plan.rules for action in rule.actions]
    assert evaluate(plan, world).win_rate > 0.75  # without boarding, the most is two thirds


def test_the_best_of_several_seeds_is_kept_with_the_locked_rules_of_all(finish):
    idle = (
        "world collision-1\nselect first\nidle: IF (mud_left, TRUE) THEN (backward, TRUE) [locked]"
    )
    plan = finish(idle, examples()["collision-1"], episodes=10).best_plan()
    assert evaluate(plan).win_rate == 1
    assert {"idle", "drive"} <= {rule.label for rule in plan.rules}


def test_in_a_world_of_one_move_learned_rules_mend_a_seed_but_stay_behind_a_pin(finish):
    text = """world mux-6
    select first
    wrong: IF (a0, FALSE) (a1, FALSE) THEN (answer, TRUE) [pinned]
    rough: IF (d3, TRUE) THEN (answer, TRUE)  # right for one address
    """
    written, run = read_plan(text)[0], finish(text)
    plan = run.best_plan()
    assert (plan.rules[0], run.status.ending) == (written.rules[0], "stalled")
    assert written.rules[1] in plan.rules
    # Only the pin is left to err: on a quarter of the cases, half the time.
    assert evaluate(plan, episodes=20_000).win_rate == pytest.approx(7 / 8, abs=0.01)
    free = replace(plan, rules=plan.rules[1:])
    assert evaluate(free, make_world("mux-6")).win_rate > evaluate(written).win_rate


def test_a_seed_larger_than_max_rules_still_leaves_room_to_learn(finish):
    rules = (f"IF (dist_to_forest, {n}, {n}) THEN (backward, TRUE) [locked]" for n in range(20, 30))
    text = "\n".join(["world collision-1", "select first", *rules])
    assert finish(text, parameters={"max_rules": 10}).score.win_rate == 1
