"""On a user's own simulator saga-plus finds sums and formulas, and keeps what was written."""

import numpy as np
import pytest
from processes import differences

from saga.engine import (
    UsageError,
    Watcher,
    evaluate,
    export_from,
    learn,
    make_world,
    read_plan,
    resume,
)
from saga.engine.analysis.reliving import relive
from saga.engine.history.events import Operator
from saga.engine.learners.plus.proposers.actor_critic import ActorCritic
from saga.engine.learners.plus.proposers.values import Values
from saga.engine.rules.derived import terms
from saga.engine.rules.formulas import sensors_in
from saga.engine.runs.rerun import resimulate
from support.proposers import only
from support.simulators import BEST_AUCTION, Auction, FarAuction, Ferry, Helm, Kiln, Swing, Tank

BEST_TANK = "select first\nIF THEN pour = 30 - level - pipe"  # two mean draws above the mark


@pytest.fixture
def run_of(tmp_path):
    def run(kind, text=None, name="run.saga", **how):
        world = make_world(kind)
        seeds = [read_plan(text, world)[0]] if text else []
        return learn(world, seeds=seeds, out=tmp_path / name, force=True, **how)

    return run


@pytest.fixture(scope="module")
def auction(tmp_path_factory):
    return learn(Auction, moves=12_000, out=tmp_path_factory.mktemp("runs") / "auction.saga")


def payoff_of(plan, kind):
    world = make_world(kind)
    plan = read_plan(plan, world)[0] if isinstance(plan, str) else plan
    return evaluate(plan, world, episodes=1500).mean_payoff


def test_it_invents_a_sum_of_numbers_and_names_it_after_them(auction):
    plan = read_plan(export_from(auction), make_world(Auction))[0]
    ((name, formula),) = plan.lets.items()
    assert (name, sensors_in(formula)) == ("gold_silver", ["gold", "silver"])
    assert terms(plan) <= 4
    assert payoff_of(plan, Auction) > 0.95 * BEST_AUCTION


def test_where_a_sensor_has_its_zero_does_not_matter(run_of):
    assert payoff_of(run_of(FarAuction, moves=12_000).best_plan(), FarAuction) > 0.93 * BEST_AUCTION


def test_every_event_says_what_changed_and_what_that_gained(auction):
    for event in range(len(auction.events)):
        assert "rule" in auction.why(event)
        assert "shared case" in auction.why(event)


def test_moves_cap_every_step_of_the_world(run_of):
    class Counted(Auction):
        steps = 0

        def step(self, actions):
            Counted.steps += 1
            return super().step(actions)

    assert run_of(Counted, moves=3000).status.finished
    assert abs(Counted.steps - 3000) <= 12


def test_a_run_stopped_within_any_turn_resumes_to_the_unbroken_run(auction, run_of):
    parts = run_of(Auction, episodes=3)
    for episodes in 75, 333, 334, 700, auction.status.episodes:
        parts = resume(parts.path, episodes=episodes, world=Auction)
    assert set(differences(parts, auction)) <= {"status"}
    assert parts.score == auction.score
    assert parts.attached("why") == auction.attached("why")


def test_two_jobs_make_the_same_run_as_one(run_of):
    alone, spread = (run_of(Tank, name=f"{jobs}.saga", moves=5000, jobs=jobs) for jobs in (1, 2))
    assert not differences(alone, spread)


def test_a_precaution_outlasts_a_real_gain_that_is_made_beside_it(run_of):
    run = run_of(Kiln, "select first\nsafe: IF smoke THEN damp\nwork: IF THEN fire", moves=15_000)
    plan = run.best_plan()
    assert plan.rules[0] == run.seeds[0].rules[0]
    assert "boost" in [action.name for rule in plan.rules for action in rule.actions]
    assert [each.rule for each in run.overridden] == ["work"]
    assert all(each.plan.rules[0] == plan.rules[0] for each in run.best_by_size())


def test_a_precaution_that_is_only_the_default_move_is_kept_too(run_of):
    run = run_of(Kiln, "select first\nwork: IF NOT smoke THEN fire", moves=15_000)
    world = make_world(Kiln)
    lit = read_plan(export_from(run) + "never fire IF smoke\nnever boost IF smoke\n", world)[0]
    assert payoff_of(run.best_plan(), Kiln) == payoff_of(lit, Kiln)


def test_a_guard_binds_exploring_as_well_as_rules(run_of):
    class Watched(Kiln):
        def step(self, actions):
            Watched.lit += self.smoke and "boost" in actions and Watched.is_learning
            return super().step(actions)

    class Started(Watcher):
        def started(self, file):
            Watched.is_learning = True

    Watched.lit, Watched.is_learning = 0, False
    run_of(
        Watched, "select first\nnever boost IF smoke\nIF THEN fire", moves=5000, watcher=Started()
    )
    assert (Watched.is_learning, Watched.lit) == (True, 0)


def test_a_strength_is_what_the_rule_adds_to_an_episode(run_of):
    text = """select first
    safe: IF smoke THEN damp [locked]
    hurry: IF rush THEN boost [locked]
    idle: IF rush THEN fire [locked]
    work: IF THEN fire [locked]"""
    run = run_of(Kiln, text, moves=30_000, parameters=only("aimed_changes") | {"audit_share": 0.5})
    strengths = {state.rule.label: state.rule.strength for state in run.best().rules}
    each = 15 * 0.92 / 2  # moves with a rush and no smoke, and as many with neither
    assert strengths["hurry"] == pytest.approx((3 - 1) * each, rel=0.1)
    assert strengths["work"] == pytest.approx(each, rel=0.1)
    assert strengths["idle"] == 0


def test_only_params_tunes_those_and_leaves_the_rest_as_written(run_of):
    text = "select first\nparam mark = 5 [0, 60]\nfill: IF THEN pour = mark - level - pipe [locked]"
    run = run_of(Tank, text, only_params=True, moves=15_000)
    plan = run.best_plan()
    assert plan.rules == run.seeds[0].rules
    assert plan.params["mark"].value == pytest.approx(30, abs=1.5)
    assert Operator.TUNING in run.events["operator"]
    with pytest.raises(UsageError, match="each with a range"):
        run_of(Tank, BEST_TANK, only_params=True)


def test_a_teacher_is_turned_into_the_rule_that_it_follows(run_of, tmp_path):
    teacher = tmp_path / "teacher.py"
    teacher.write_text(
        "def act(seen):\n    return {'pour': max(30 - seen['level'] - seen['pipe'], 0)}"
    )
    run = run_of(Tank, teacher=teacher, moves=8000)
    assert payoff_of(run.best_plan(), Tank) >= 0.99 * payoff_of(BEST_TANK, Tank)
    assert run.latest("teacher")["agreement"] > 0.95
    assert resume(run.path, moves=9000, world=Tank).status.moves > run.status.moves


def test_a_teacher_that_gives_no_move_is_told_so(run_of):
    with pytest.raises(Exception, match=r"the teacher gave .*puor.* Did you mean \"pour\""):
        run_of(Tank, teacher=lambda seen: {"puor": 3}, moves=3000)


def test_a_run_keeps_its_best_plan_of_each_size(tmp_path):
    run = learn("clp1", out=tmp_path / "run.saga")
    sized = run.best_by_size()
    assert [each.rules for each in sized] == list(range(1, len(run.best_plan().rules) + 1))
    for each in sized:
        assert evaluate(each.plan).mean_payoff == pytest.approx(each.payoff, abs=25)
    best_of_two = max(sized[:2], key=lambda each: each.payoff).plan
    assert read_plan(export_from(run, max_rules=2))[0].rules == best_of_two.rules


def test_a_proposer_can_be_switched_off(run_of):
    run = run_of(Auction, moves=6000, parameters=only("aimed_changes"))
    assert not run.best_plan().lets
    assert np.all(["aimed" in run.why(event) for event in range(len(run.events))])


def test_any_episode_can_be_relived_with_the_sums_of_the_plan_that_played_it(auction):
    rows = auction.progress[auction.progress["episodes"] == 1]
    for row in rows[:: len(rows) // 4][1:]:
        assert relive(auction, int(row.episode), Auction).payoff == row.payoff
    last = auction.plan_at(0, auction.status.episodes)
    assert resimulate(auction, 0, last.episode, Auction).plan.lets == last.plan.lets


def test_a_seed_that_is_plainly_too_timid_is_soon_widened(run_of):
    run = run_of(Auction, "select first\nIF gold > 9 THEN buy", moves=12_000)
    assert payoff_of(run.best_plan(), Auction) > 0.85 * BEST_AUCTION
    assert [each.rule for each in run.overridden][:1] == ["the default move"]


@pytest.mark.parametrize("proposer", ["value_model", "actor_critic"])
def test_either_model_alone_finds_the_sum(run_of, proposer):
    plan = run_of(Auction, moves=8000, parameters=only(proposer)).best_plan()
    assert payoff_of(plan, Auction) > 0.93 * BEST_AUCTION


def test_a_policy_of_sums_gives_a_real_number_a_formula(run_of):
    plan = run_of(Helm, moves=9000, parameters=only("actor_critic")).best_plan()
    assert any(set(sensors_in(rule.actions[0].value)) == {"wind", "tide"} for rule in plan.rules)
    assert payoff_of(plan, Helm) > -2  # no constant loses less than 10 * 2 / 3


def test_mending_improves_a_seed_and_leaves_it_the_authors(run_of):
    text = "select first\nrich: IF gold > 6 THEN buy"
    run = run_of(Auction, text, moves=25_000, parameters=only("mending"))
    plan = run.best_plan()
    assert payoff_of(plan, Auction) > 0.9 * BEST_AUCTION > payoff_of(text, Auction)
    assert "rich" in [rule.label for rule in plan.rules]


def test_a_split_of_one_reading_is_found_wherever_its_middle_lies(run_of):
    plan = run_of(Swing, moves=12_000, parameters=only("splits", "value_model")).best_plan()
    written = "select first\nIF speed >= 100 THEN forth\nELSE back"
    assert [each.sensor for rule in plan.rules for each in rule.conditions] == ["speed"]
    assert payoff_of(plan, Swing) == pytest.approx(payoff_of(written, Swing), rel=0.1)


def test_a_model_learns_the_way_to_a_goal_where_each_move_costs_the_same(run_of):
    run = run_of(Ferry, moves=20_000)
    told = " ".join(run.why(event) for event in range(len(run.events)))
    assert Values.cause in told or ActorCritic.cause in told
    # The shortest way takes the whole part of each distance, whose mean is 5.5.
    assert payoff_of(run.best_plan(), Ferry) > 0.95 * (50 - 2 * 5.5)
