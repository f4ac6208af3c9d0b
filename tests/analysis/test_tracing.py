import math
from dataclasses import replace

import pytest

from saga.engine import UsageError, evaluate, make_world, read_plan, replay
from saga.engine.analysis.moves import moves_at, moves_by, moves_with, uncovered_moves
from saga.engine.analysis.why import what_if, why
from saga.engine.analysis.writing import add_rule, rule_for, typed_reading
from saga.engine.rules.plan import Action, Condition, Plan
from saga.engine.rules.schema import List
from saga.engine.worlds.pictures import Shape
from saga.grammar.edits import apply_edits
from saga.resources import examples
from support.worlds import Nim, Patrol

HALF_RIGHT, CLP1 = read_plan(examples()["clp1-half-right"])
NOTCH_1, NOTCH_2, ADVANCE, STRIKE, HOLD = range(5)
ENEMY_COMES_NEARER = 1  # a case

PATROLLING = """select {}
IF (depth, 0, inf) NOT (shells, 3, 3) THEN (fire, TRUE) (head, bearing + 90) (01#1)
IF (weather, wet) (Internal, 0###) THEN (hide, TRUE) [strength=30]
IF (radio, 1#0) THEN (signal, 10) (1000)
IF (bearing, 300, 90) (fuel, shells - 1, 3) THEN (dive, depth)
IF (tank_type, MkI, MkIV) THEN (call, MkII) (0010)
"""


def test_each_message_names_the_rule_that_posted_it():
    moves = replay(HALF_RIGHT, CLP1).moves
    assert [(move.messages, move.posters) for move in moves[:4]] == [
        (("1111",), (None,)),
        (("0100",), ((0, NOTCH_1),)),
        (("1000",), ((1, NOTCH_2),)),
        (("1000",), ((2, ADVANCE),)),
    ]


def test_a_message_outlasts_the_moves_on_which_nothing_matches():
    plan, world = read_plan("world clp1\nIF (Internal, 1111) THEN (wait, TRUE) (0110)")
    played = replay(plan, world)
    assert played.moves[5].posters == ((0, 0),)
    assert uncovered_moves(played) == list(range(1, 9))


@pytest.mark.parametrize("options", [{}, {"critic": "win"}])
def test_rewards_add_up_to_the_payoff(options):
    plan, _ = read_plan(examples()["clp1-winner"])
    played = replay(plan, make_world("clp1", options))
    assert sum(move.reward for move in played.moves) == played.payoff > 0


def test_the_route_through_the_grid_is_the_one_worked_out_by_hand():
    plan, world = read_plan(examples()["collision-3"])
    played = replay(plan, world)
    east, north = [(x, 5) for x in range(8, 13)], [(12, y) for y in range(5, 11)]
    assert played.route == [(8, 3), (8, 4), (8, 5), *east, *north]
    assert moves_at(played, (8.2, 5.1)) == [2, 3]
    assert moves_with(played, "turn_left") == moves_by(played, 1) == [7]
    assert (12, 10) in [(s.x, s.y) for s in played.picture.shapes if s.label == "mud"]


def test_the_pursuit_is_drawn_at_the_bearing_that_is_sensed():
    moves = replay(Plan(), make_world("hide-and-seek"), 2).moves
    assert moves
    for move in moves:
        at = {shape.label: shape for shape in move.picture.shapes}
        east, north = at["searcher"].x - at["hider"].x, at["searcher"].y - at["hider"].y
        bearing = math.degrees(math.atan2(east, north)) % 360
        assert bearing == pytest.approx(move.sensors["searcher_bearing"])


def test_a_shape_of_no_known_kind_is_refused():
    with pytest.raises(UsageError, match="box, disc"):
        Shape("square", 0, 0)


def test_why_names_the_value_the_impossible_action_or_the_rival():
    move = replay(HALF_RIGHT, CLP1, ENEMY_COMES_NEARER).moves[6]  # both shells are spent
    verdicts = [why(move, rule, CLP1.schema) for rule in range(5)]
    assert [v.outcome for v in verdicts] == ["failed", "failed", "failed", "impossible", "fired"]
    assert Condition("dist_to_target", (14.0, 15.0)) in verdicts[ADVANCE].failed
    assert "dist_to_target is 12" in verdicts[ADVANCE].text
    assert verdicts[STRIKE].impossible == (Action("fire", True),)
    first = why(replay(HALF_RIGHT, CLP1).moves[0], HOLD, CLP1.schema)
    assert (first.outcome, first.rival) == ("preceded", NOTCH_1)


def test_bids_are_specificity_times_strength_and_ties_go_to_the_earlier_rule():
    plan, world = read_plan(
        "world clp1\nIF (dist_to_target, 13, 15) THEN (wait, TRUE)\n"
        "IF (dist_to_target, 15, 15) THEN (forward, TRUE) [strength=12]\n"
        "IF (dist_to_target, 15, 15) THEN (backward, TRUE) [strength=12]\nIF THEN [off]"
    )
    move = replay(plan, world).moves[0]
    assert dict(move.matching) == pytest.approx({0: 10 * 3 / 6, 1: 12 * 5 / 6, 2: 12 * 5 / 6})
    verdicts = [why(move, rule, world.schema) for rule in range(4)]
    expected = [("outbid", 1), ("fired", None), ("preceded", 1), ("off", None)]
    assert [(v.outcome, v.rival) for v in verdicts] == expected


@pytest.mark.parametrize("select", ["bid", "first"])
def test_a_move_decided_again_without_its_world_comes_out_the_same(select):
    plan, world = read_plan(PATROLLING.format(select), Patrol())
    for move in (move for case in range(15) for move in replay(plan, world, case).moves):
        assert what_if(move, world.schema) == replace(move, reward=0.0)
        for rule in set(range(5)) - set(dict(move.matching)):
            verdict = why(move, rule, world.schema)
            assert verdict.failed or verdict.impossible or move.sensors["shells"] is None


def test_what_if_changes_the_winner_and_refuses_an_illegal_value():
    move = replay(HALF_RIGHT, CLP1).moves[2]
    assert what_if(move, CLP1.schema, {"dist_to_target": 13}).actions == {"fire": True}
    for wrong in ({"dist_to_target": 99}, {"dist": 13}):
        with pytest.raises(UsageError, match="dist_to_target"):
            what_if(move, CLP1.schema, wrong)


def test_giving_way_to_the_enemy_turns_a_loss_into_a_win():
    assert not replay(HALF_RIGHT, CLP1, ENEMY_COMES_NEARER).won
    played = replay(HALF_RIGHT, CLP1, ENEMY_COMES_NEARER, forced={5: {"backward": True}})
    assert played.won
    assert [move.forced for move in played.moves] == [False] * 5 + [True, False]
    for forced, words in [({7: {"fire": True}}, "cannot be carried out"), ({9: {}}, "no move 10")]:
        with pytest.raises(UsageError, match=words):
            replay(HALF_RIGHT, CLP1, ENEMY_COMES_NEARER, forced=forced)


def test_here_do_this_mends_the_plan():
    text, move = examples()["clp1-half-right"], replay(HALF_RIGHT, CLP1, 1).moves[5]
    rule = rule_for(move, {"backward": True}, HALF_RIGHT, CLP1.schema)
    mended = apply_edits(text, [add_rule(text, rule, HALF_RIGHT, CLP1.schema, above=STRIKE)])
    line = "IF (dist_to_target, 12, 12) (Internal, 0000) THEN (backward, TRUE)\n"
    assert mended == text.replace("# Too eager", f"{line}# Too eager")
    assert evaluate(read_plan(mended)[0], episodes=50).win_rate == 1


def test_a_rule_made_from_a_state_wins_its_auction():
    plan, world = read_plan(PATROLLING.format("bid"), Patrol())
    for move in (move for case in range(8) for move in replay(plan, world, case).moves):
        rule = rule_for(move, {"hide": True}, plan, world.schema, ["bearing", "depth"])
        assert (
            what_if(move, world.schema, plan=replace(plan, rules=(*plan.rules, rule))).acting[0]
            == 5
        )


def test_both_seats_are_traced_and_a_long_episode_is_cut():
    plan, world = read_plan("IF THEN (two, TRUE)", Nim())
    played = replay(plan, world)
    assert [(m.seat, m.sensors["heap"]) for m in played.moves] == [
        (0, 7),
        (1, 5),
        (0, 4),
        (1, 2),
        (0, 1),
    ]
    assert not played.cut
    assert replay(plan, world, most_moves=2).cut


@pytest.mark.parametrize(
    ("sensor", "typed", "value"),
    [
        (List("size", ["5 (cm)", "b"]), "5 (CM)", "5 (cm)"),
        (Patrol.schema.sensor["radio"], "1#0", "1#0"),
        (Patrol.schema.sensor["bearing"], " -10", 350),
        (Patrol.schema.sensor["alarm"], "false", False),
        (Patrol.schema.sensor["shells"], "Missing", None),
    ],
)
def test_a_sensors_value_is_typed_as_it_is_shown(sensor, typed, value):
    assert typed_reading(sensor, typed) == value
    with pytest.raises(UsageError, match='cannot be "far"'):
        typed_reading(sensor, "far")
