"""Lets, params, guards and written spelling, through the learners and their run files."""

import random
from dataclasses import replace

import pytest

from saga.engine import evaluate, export_from, learn, resume
from saga.engine.catalogue import make_world
from saga.engine.history.definitions import DEFINITIONS, as_attached, from_attached
from saga.engine.history.description import Attachment
from saga.engine.history.log import Counters
from saga.engine.records import new_record
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.loading import read_plan
from saga.engine.runs.editing import edit_run
from saga.engine.runs.reader import Run
from saga.engine.simulation import Linear, Order, Simulation
from saga.engine.worlds.world import DescribedWorld
from support.random_formulas import with_formulas
from support.random_games import random_plan, random_schema

SEED = """\
world clp1 sense_range=true
select bid
param slack = 0 [-2, 2]  # tuned
let over = dist_to_target - range
never backward

close: IF over > slack + 2 OR dist_to_target - 2 * range > previous(range) THEN forward [locked]
raise: IF 1 <= over <= 2 THEN inc_elev
shoot: IF over = slack THEN fire
"""


def learned(tmp_path, text=SEED, learner="saga", **given):
    (seed := tmp_path / "seed.rules").write_text(text)
    world = read_plan(text)[1]
    return learn(
        world, learner=learner, seeds=[seed], episodes=300, out=tmp_path / "run.saga", **given
    )


def test_a_run_gives_back_its_definitions_and_spelling_and_learns_on_lets(tmp_path):
    run = Run(learned(tmp_path).path)
    seed, best = run.seeds[0], run.best_plan()
    assert (best.lets, best.params, best.guards) == (seed.lets, seed.params, seed.guards)
    text = export_from(run)
    assert "param slack = 0 [-2, 2]  # tuned\n" in text
    assert "IF over > slack" in text
    assert read_plan(text)[0].rules == best.rules
    rules = [run.rule(row) for row, event in enumerate(run.events) if event["conditions"]]
    new = [rule for rule in rules if rule.spelling is None]
    assert any(condition.sensor == "over" for rule in new for condition in rule.conditions)


@pytest.mark.parametrize("learner", ["saga", "saga-plus"])
def test_no_learned_rule_gets_past_a_guard(tmp_path, learner):
    winner = "world tanks-simple\nselect first\nIF dist_to_target = range THEN fire\n"
    winner += "IF THEN inc_elev\nELSE forward\n"
    assert evaluate(read_plan(winner)[0], episodes=20).win_rate == 1
    run = learned(tmp_path, f"{winner}never fire", learner)
    assert run.status.wins == 0
    assert evaluate(run.best_plan(), episodes=20).win_rate == 0


def test_an_edit_may_change_the_lets_and_earlier_plans_keep_theirs(tmp_path):
    run = learned(tmp_path)
    before = run.plan_at(0, 299).plan
    edit_run(run.path, "let near = 30 - dist_to_target\nIF near < 17 THEN forward\nELSE fire")
    assert Run(run.path).best_plan().lets.keys() == {"over"}
    resume(run.path, episodes=600)
    run = Run(run.path)
    assert run.plan_at(0, 299).plan == before
    for plan in (run.best_plan(), run.plan_at(0, 600).plan):
        assert (plan.lets.keys(), plan.params, plan.guards) == ({"near"}, {}, ())
    assert read_plan(export_from(run))[0].rules == run.best_plan().rules


def test_a_learner_can_attach_new_values_for_the_same_rules(tmp_path):
    run = learned(tmp_path)
    counters, tuned = new_record(Counters), run.seeds[0].with_params({"slack": 1.5})
    counters.versions, counters.now = len(run.events), 200
    value = as_attached(Definitions.of(tuned), run.schema, tuned.bits, counters)
    run.file.attach([Attachment(DEFINITIONS, 200, value)])
    run = Run(run.path)
    assert [run.plan_at(0, at).plan.param_values["slack"] for at in (150, 300)] == [0, 1.5]


def test_any_definitions_come_back_from_an_attachment():
    for seed in range(60):
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan = with_formulas(rng, random_plan(rng, schema), schema)
        own = Definitions.of(plan)
        value = as_attached(own, schema, plan.bits, new_record(Counters))
        back = from_attached(value, DescribedWorld("random", {}, schema))
        assert replace(back, guards=()) == replace(own, guards=())
        assert list(back.derived) == list(own.derived)
        assert [each.action for each in back.guards] == [each.action for each in own.guards]


DUELLIST = "select first\nIF gap = 0 THEN fire\nIF THEN inc_elev\nELSE forward\n"
GAP = "let gap = dist_to_target - range\n"


def test_an_opponent_plays_by_its_own_lets_and_guards():
    world = make_world("tanks-duel", {"sense_range": True})
    idle = read_plan("let gap = 1\nIF gap = 0 THEN forward", world)[0]

    def against(text):
        return evaluate(idle, world, episodes=30, opponent=read_plan(text, world)[0])

    plainly = against(DUELLIST.replace("gap = 0", "dist_to_target = range"))
    assert against(f"let first = 5\n{GAP}{DUELLIST}") == plainly
    disarmed = against(f"never fire\n{GAP}{DUELLIST}")
    assert disarmed == against(DUELLIST.replace("IF gap = 0 THEN fire", "")) != plainly


@pytest.mark.parametrize("learner", ["saga", "saga-plus"])
def test_two_sides_that_learn_each_keep_their_own(tmp_path, learner):
    world = make_world("tanks-duel", {"sense_range": True})
    a, b = (
        read_plan(lines + DUELLIST, world)[0]
        for lines in (f"never fire\nnever forward\n{GAP}", f"let first = 5\n{GAP}")
    )
    out = tmp_path / "run.saga"
    run = learn(world, learner=learner, seeds=[a], seeds_b=[b], episodes=400, out=out)
    best_a, best_b = (Run(out, side).best_plan() for side in "ab")
    assert (best_a.guards, best_a.lets, best_b.guards, best_b.lets) == (
        a.guards,
        a.lets,
        (),
        b.lets,
    )
    assert run.status.wins == 0
    assert evaluate(best_b, world.for_side("b"), episodes=20, opponent=a).win_rate > 0


@pytest.mark.parametrize("learner", ["saga", "saga-plus"])
def test_a_python_world_is_never_given_a_banned_action(tmp_path, learner):
    class Press(Simulation):
        sensors = (Linear("heat", 0, 9, whole=True),)
        actions = (Order("stamp"), Order("rest"))

        def reset(self, rng):
            self.rng, self.heat, self.moves, self.made = rng, 0, 0, 0

        def sense(self):
            return {"heat": self.heat}

        def step(self, actions):
            assert not ("stamp" in actions and self.heat > 5)
            self.made += "stamp" in actions
            self.heat, self.moves = self.rng.randint(0, 9), self.moves + 1
            return self.moves == 8

        def payoff_so_far(self):
            return self.made

        payoff = payoff_so_far

    world = make_world(Press)
    text = "let spare = 6 - heat\nnever stamp IF spare <= 0\nIF heat <= 7 THEN stamp"
    seed = read_plan(text, world)[0]
    run = learn(world, learner=learner, seeds=[seed], episodes=500, out=tmp_path / "run.saga")
    assert run.best_plan().guards == seed.guards
    assert evaluate(run.best_plan(), world).mean_payoff > 2
