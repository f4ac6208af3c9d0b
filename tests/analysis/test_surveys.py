import statistics
from dataclasses import replace

import pytest

from saga.engine import evaluate, read_plan, replay
from saga.engine.analysis.policy import policy_map
from saga.engine.analysis.review import trial_warnings
from saga.engine.analysis.survey import next_case, next_lost, survey
from saga.engine.analysis.why import what_if
from saga.engine.analysis.worth import rule_groups, worth
from saga.engine.rules.schema import List, Order, Schema
from saga.engine.runs.breakpoints import Breakpoint
from saga.resources import examples
from support.worlds import Patrol, Scripted

WINNER, CLP1 = read_plan(examples()["clp1-winner"])
HALF_RIGHT, _ = read_plan(examples()["clp1-half-right"])
RETREAT, HOLD = 4, 5


def test_a_survey_agrees_with_eval_and_with_each_replay():
    found, played = survey(HALF_RIGHT, CLP1, 30), [replay(HALF_RIGHT, CLP1, n) for n in range(30)]
    assert found.score == evaluate(HALF_RIGHT, episodes=30)
    assert found.lost == [each.case for each in played if not each.won]
    acting = [move.acting[0] for each in played for move in each.moves]
    assert found.visits["rule"].tolist() == acting
    assert found.fires.tolist() == [acting.count(rule) for rule in range(5)]


def test_the_next_case_is_found_across_batches():
    lost = survey(HALF_RIGHT, CLP1, 60).lost
    assert [next_lost(HALF_RIGHT, CLP1, after) for after in (-1, *lost[:-1])] == lost
    assert next_lost(WINNER, CLP1) is None
    # The winner gives way in just the games that the other plan loses.
    assert next_case(WINNER, CLP1, Breakpoint("fires", RETREAT), lost[3]) == lost[4]
    assert next_case(WINNER, CLP1, Breakpoint("no-match")) is None


def test_worth_is_the_mean_paired_difference_with_its_interval():
    rules = list(WINNER.rules)
    rules[RETREAT] = replace(rules[RETREAT], off=True)
    without = replace(WINNER, rules=tuple(rules))
    gains = [replay(WINNER, CLP1, n).payoff - replay(without, CLP1, n).payoff for n in range(40)]
    retreat, hold = worth(WINNER, CLP1, [[RETREAT], [HOLD]], 40)
    # Student's t for 39 degrees of freedom.
    mean, half = statistics.mean(gains), 2.0227 * statistics.stdev(gains) / 40**0.5
    assert retreat.payoff.interval == pytest.approx((mean - half, mean + half), rel=1e-3)
    assert retreat.changed == sum(map(bool, gains)) == round(40 * retreat.win_rate.mean)
    assert (hold.changed, hold.payoff.mean) == (0, 0)  # waiting is the default anyway
    assert rule_groups(WINNER, CLP1.schema)["moving"] == [2, RETREAT]


def test_a_trial_shows_idle_rules_and_uncovered_states():
    text = "world clp1\ngo: IF (dist_to_target, 15, 15) THEN (forward, TRUE)\n"
    text += "idle: IF (dist_to_target, 11, 11) THEN (fire, TRUE)\n"
    found = survey(*read_plan(text), 10)
    ((state, times, case, move, *_),) = found.gaps
    assert (state.sensors, times, case, move) == ({"dist_to_target": 14}, 80, 0, 1)
    idle, gap = trial_warnings(text, found)
    assert (idle.line, idle.message) == (3, '"idle" never fired in 10 episodes.')
    assert "dist_to_target=14" in gap.message


def test_a_trial_warns_of_each_idle_rule_that_has_no_other_warning():
    idle = "IF (dist_to_target, 11, {})\n  THEN (fire, TRUE)\n"
    text = f"world clp1\n{idle.format(11) * 2}{idle.format(12)}IF THEN (wait, TRUE)\n"
    found = trial_warnings(text, survey(*read_plan(text), 2))
    assert [(each.line, each.fixes[1].edits[0].end_line) for each in found] == [(2, 4), (6, 8)]


@pytest.mark.parametrize("axes", [("depth", "weather"), ("bearing", "radio"), ("fuel", "alarm")])
def test_each_cell_of_a_map_holds_the_rule_that_would_fire_there(axes):
    plan, world = read_plan(
        "select first\nIF (depth, 0, inf) (weather, wet) THEN (hide, TRUE)\n"
        "IF (bearing, 300, 90) (radio, 1##) THEN (call, MkI)\n"
        "IF (fuel, 2, 3) (alarm, TRUE) THEN (dive, 3)",
        Patrol(),
    )
    quiet = {"depth": -1, "bearing": 180, "fuel": 0}
    move = what_if(replay(plan, world).moves[0], world.schema, quiet)
    found = policy_map(survey(plan, world, 5), *axes, held=move, cells=8)
    assert found.visits.sum() == 20
    assert len(set(found.rules.flat)) == 2
    for y, row in zip(found.y.values, found.rules, strict=True):
        for x, rule in zip(found.x.values, row, strict=True):
            acting = what_if(move, world.schema, dict(zip(axes, (x, y), strict=True))).acting
            assert rule == (acting[0] if acting else -1)


def test_a_map_of_thousands_of_names_has_those_that_were_seen():
    sensors = [List(name, [f"v{n}" for n in range(100_000)]) for name in "xy"]
    states = [{"x": "v7", "y": "v99999"}, {"x": "v500", "y": "v3"}]
    world = Scripted(Schema(sensors, [Order("go")]), states)
    found = policy_map(survey(read_plan("IF (x, v7) THEN", world)[0], world, 1), "x", "y")
    assert (found.x.values, found.y.values) == (("v7", "v500"), ("v3", "v99999"))
    assert (found.rules.tolist(), found.visits.tolist()) == ([[0, -1]] * 2, [[0, 1], [1, 0]])
