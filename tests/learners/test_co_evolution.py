"""Runs with two sides: both learning, or one against a fixed opponent."""

from dataclasses import replace

import numpy as np
import pytest
from processes import differences

from saga.engine import (
    Plan,
    Run,
    UsageError,
    evaluate,
    learn,
    make_world,
    read_plan,
    resume,
    tournament,
)
from saga.engine.analysis.reliving import find_episode, relive
from saga.engine.analysis.tournament import meeting
from saga.engine.history.log import CHAMPION_PLAN, drain
from saga.engine.rules.decoding import Decoder
from saga.engine.runs.breakpoints import Breakpoint
from saga.engine.runs.editing import edit_run
from saga.engine.runs.rerun import resimulate
from saga.engine.runs.sessions import describe_run, learn_in_memory, set_up
from saga.engine.runs.stored_traces import stored_traces
from support.duels import AMBUSH, RUSH, duel_plan
from support.worlds import Nim, PythonNim

LEARNERS = ["saga", "saga-plus"]
QUICK = {"saga": {"b.plans": 4, "threshold": 10}, "saga-plus": {"patience": 0.05}}


def in_memory(world="tanks-duel", **settings):
    return learn_in_memory(*describe_run(world, **settings))


def duel(path, learner, episodes):
    settings = {"parameters": QUICK[learner], "seeds": [duel_plan(RUSH)], "episodes": episodes}
    return learn("tanks-duel", learner=learner, out=path, traced=False, **settings)


def assert_same(one, other):
    for side in "ab":
        assert differences(one.of_side(side), other.of_side(side)) == []


@pytest.fixture(scope="module")
def settled(tmp_path_factory):
    return learn("tanks-duel", out=tmp_path_factory.mktemp("duel") / "run.saga")


@pytest.mark.parametrize(
    ("a", "b", "result"),
    [
        (RUSH, "", (1, 0, 200, 0)),
        ("", RUSH, (0, 1, 0, 400)),
        (RUSH, AMBUSH, (0, 1, 0, 400)),
        (AMBUSH, RUSH, (1, 0, 200, 0)),
        (AMBUSH, AMBUSH, (0, 0, 20, 20)),
    ],
)
def test_a_plan_is_scored_from_either_side(a, b, result):
    world = make_world("tanks-duel", {"win_pay_b": 400})
    assert meeting(duel_plan(a), duel_plan(b), world, 3) == result
    assert (world.top_payoff, world.for_side("b").top_payoff) == (200, 400)


def test_each_side_has_its_own_seeds_parameters_and_critic():
    run = in_memory(
        learner="saga",
        options={"win_pay_b": 400},
        parameters={"plans": 3, "b.plans": 5, "threshold": 10**6},
        seeds=[duel_plan(RUSH)],
        seeds_b=[duel_plan(AMBUSH)],
        episodes=200,
    )
    a, b = run, run.rival
    assert (a.plans, b.plans, b.setup.top_payoff) == (3, 5, 400)
    assert [rule.label for rule in b.seed_rules] == ["raise", "shoot"]
    assert np.array_equal(a.progress["episode"], b.progress["episode"])  # the same episodes
    assert set(b.progress["payoff"][b.progress["wins"] > 0]) == {400}
    assert not a.progress["payoff"][b.progress["wins"] > 0].any()
    assert (a.status.wins, b.status.wins) == (a.progress["wins"].sum(), b.progress["wins"].sum())
    assert b.best_plan().options == {"win_pay_b": 400, "side": "b"}


def test_a_seed_goes_to_the_side_that_it_names():
    setup, _, _ = describe_run("tanks-duel", seeds=[duel_plan(AMBUSH, "b"), duel_plan(RUSH)])
    assert ["drive" in text for side in "ab" for text in setup.of_side(side).seeds] == [True, False]
    assert (setup.options, setup.b["options"]) == ({}, {"side": "b"})


def test_the_champions_of_saga_meet_as_their_trials_recorded():
    run = in_memory(learner="saga", seeds=[duel_plan(RUSH)], episodes=3000)
    played = tournament(run, games=1)
    assert played.episodes == run.champions["episode"].tolist()
    for era, (a, b) in enumerate(zip(run.champions, run.rival.champions, strict=True)):
        recorded = (a.wins, b.wins, a.payoff, b.payoff)
        assert played.results[era][era] == tuple(np.divide(recorded, a.cases))


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_resumed_duel_equals_an_unbroken_one(learner, tmp_path):
    whole = duel(tmp_path / "whole.saga", learner, 12_000)
    broken = duel(tmp_path / "broken.saga", learner, 7)
    for episodes in (431, *whole.status.eras[:1], 12_000):
        broken = resume(broken.path, episodes=episodes, traced=False)
    assert_same(broken, whole)


@pytest.mark.parametrize("learner", LEARNERS)
def test_both_sides_can_be_edited_and_the_run_lived_again(learner, tmp_path):
    path = duel(tmp_path / "run.saga", learner, 425).path
    edit_run(path, AMBUSH.replace("shoot", "pounce"), side="b")
    edit_run(path, AMBUSH, side="a")
    resume(path, episodes=600, traced=False)
    before = Run(path)
    assert "pounce" in before.rival.labels().values()
    edit_run(path, RUSH, side="b")
    run = resume(path, episodes=900, traced=False)
    assert ([e.episode for e in run.edits], [e.episode for e in run.rival.edits]) == (
        [425],
        [425, 600],
    )
    assert run.plan_at(0, 600).plan == before.plan_at(0, 600).plan  # A is left as it was
    for own in (run, run.rival):
        noted = own.plan_at(0, 900)
        assert resimulate(own, 0, noted.episode).plan.rules == noted.plan.rules


@pytest.mark.parametrize("learner", LEARNERS)
def test_an_episode_is_relived_from_either_side(learner, tmp_path):
    run = duel(tmp_path / "run.saga", learner, 10_000)  # long enough for each side to win
    for winner in (run, run.rival):
        episode = find_episode(winner, [Breakpoint("win")], after=25)
        won, lost = relive(winner, episode), relive(winner.rival, episode)
        assert (won.verdict, won.payoff, lost.verdict, lost.payoff) == ("won", 200, "lost", 0)
        assert (won.moves[-1].seat, list(won.moves[-1].actions)) == (0, ["fire"])
        assert [(1 - m.seat, m.actions) for m in lost.moves] == [
            (m.seat, m.actions) for m in won.moves
        ]
        assert {won.moves[t.move].seat for t in won.transfers if t.move is not None} <= {0}


def test_a_breakpoint_on_a_rule_of_b_is_met_where_it_fires(tmp_path):
    seeds = [duel_plan(RUSH), duel_plan(AMBUSH, "b")]
    run = learn("tanks-duel", learner="saga", seeds=seeds, episodes=50, out=tmp_path / "run.saga")
    assert find_episode(run.rival, [Breakpoint("fires", 1)]) == 1  # B's "shoot"
    assert find_episode(run, [Breakpoint("fires", 2)]) != 1  # A is hit before its own


def test_saga_plus_settles_on_champions_that_no_earlier_one_beats(settled):
    assert settled.status.ending == "settled"
    results = tournament(settled, games=1).results
    assert not any(each.b_wins for each in results[-1])
    assert not any(row[-1].a_wins for row in results)
    for own in (settled, settled.rival):
        assert evaluate(own, opponent=duel_plan(RUSH)).win_rate == 1
        assert own.plan_at(CHAMPION_PLAN, settled.status.eras[-1]).plan == own.best_plan()


def test_stored_traces_hold_the_moves_of_both_plans(settled):
    for own in (settled, settled.rival):
        plans = {move.seat: move.plan.rules for move in stored_traces(own)[0].episode.moves}
        assert plans == {0: own.best_plan().rules, 1: own.rival.best_plan().rules}


@pytest.mark.parametrize("world", [Nim, PythonNim])
def test_saga_plus_finds_perfect_nim(world):
    run = in_memory(world(), parameters={"patience": 0.2})
    greedy = run.rival.best_plan()
    for opponent in (Plan(), greedy, replace(greedy, rules=greedy.rules[1:])):
        assert evaluate(run.best_plan(), world(), episodes=1, opponent=opponent).win_rate == 1


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("side", "ab")
def test_a_fixed_opponent_is_kept_in_the_run_and_beaten(learner, side, tmp_path):
    (file := tmp_path / "rush.rules").write_text(RUSH)
    settings = {"learner": learner, "options": {"side": side}, "opponent": file}
    whole = learn("tanks-duel", episodes=4000, out=tmp_path / "whole.saga", **settings)
    learn("tanks-duel", episodes=50, out=tmp_path / "run.saga", **settings)
    file.unlink()
    run = resume(tmp_path / "run.saga", episodes=4000)
    assert (run.sides, differences(run, whole)) == ((side,), [])
    assert evaluate(run.path).win_rate == 1
    assert {move.plan.rules[0].label for move in relive(run, 30).moves if move.seat} == {"raise"}


@pytest.mark.parametrize(
    ("settings", "sides", "options"),
    [
        ({}, "ab", {}),
        ({"opponent": "built-in"}, "a", {}),
        ({"opponent": "aim"}, "a", {"enemy": "aim"}),
        ({"options": {"enemy": "wait"}}, "a", {}),
        ({"options": {"enemy": "aim"}, "opponent": "learner"}, "ab", {"enemy": "aim"}),
    ],
)
def test_both_sides_learn_unless_an_opponent_is_chosen(settings, sides, options):
    setup, _, _ = describe_run("tanks-duel", **settings)
    assert (setup.sides, setup.options) == (tuple(sides), options)


@pytest.mark.parametrize(
    ("world", "settings", "message"),
    [
        ("clp1", {"opponent": "learner"}, "has one player"),
        ("clp1", {"parameters": {"b.patience": 2}}, "has one player"),
        ("tanks-duel", {"opponent": "aim", "seeds_b": [Plan()]}, "fixed opponent here"),
        ("tanks-duel", {"opponent": "ami"}, "built-in, wait, fire, random, aim"),
        ("tanks-duel", {"parameters": {"b.eras": 2}}, "holds for both sides"),
        ("tanks-duel", {"parameters": {"b.plans": 2}}, 'no parameter "plans"'),
        ("tanks-duel", {"seeds_b": [Plan(bits=5)]}, "same number of bits"),
        ("hawk-dove", {"learner": "hdcs", "opponent": "learner"}, "one side at a time"),
    ],
)
def test_a_line_up_that_makes_no_sense_is_refused(world, settings, message):
    with pytest.raises(UsageError, match=message):
        in_memory(world, **settings)


@pytest.mark.parametrize("learner", ["scs1", "scs-ea", "cs", "tcs"])
@pytest.mark.parametrize("side", "ab")
def test_a_bit_string_learner_meets_a_fixed_opponent(learner, side, plain_python):
    options = {"coding": "bits", "side": side}
    world = make_world("tanks-duel", options)
    mine = read_plan("IF THEN (action, 000)", world)[0]
    seeds = [mine] * (learner == "scs1")
    setup, _, _ = describe_run("tanks-duel", options=options, learner=learner, seeds=seeds)
    bits = read_plan(setup.seeds[0], world)[0].bits
    reverser = read_plan(f"select first bits={bits}\nIF THEN (action, 010)", world)[0]
    setup, _, world = describe_run(
        "tanks-duel", options=options, learner=learner, seeds=seeds, opponent=reverser
    )
    learning = set_up(setup, world)
    learning.advance(5)
    assert learning.workspace.log.counters.moves <= 2 * 5  # it backs on to its mine at once


def test_a_strength_is_what_the_rule_adds_against_the_hall():
    locked = "\n".join(
        [f"{line} [locked]" if "IF" in line else line for line in AMBUSH.splitlines()]
    )
    idle = "\nidle: IF (dist_to_target, 0, 0) THEN (backward, TRUE) [locked]"
    seeds = {"seeds": [duel_plan(locked + idle)], "seeds_b": [duel_plan(RUSH, "b")]}
    setup, _, world = describe_run("tanks-duel", parameters={"eras": 1}, **seeds)
    learning = set_up(setup, world)
    learning.compile()
    while not learning.workspace.log.counters.ending:
        learning.advance(learning.episodes + 1000)
        for each in learning.workspaces:
            drain(each.log)
    game, decoder = learning.workspace.game, Decoder(world.schema, 4)

    def rules_of(plan):
        return tuple(decoder.rule_at(game.rules, plan.first + n) for n in range(plan.count))

    def payoff(rules):
        hall = game.opponents[: game.play_state.opponents]
        plans = [Plan(each, select="first") for each in (rules, *map(rules_of, hall))]
        scores = [evaluate(plans[0], world, episodes=1, opponent=each) for each in plans[1:]]
        return np.mean([each.mean_payoff for each in scores])

    rules = rules_of(game.plans[0])
    added = [payoff(rules) - payoff(rules[:n] + rules[n + 1 :]) for n in range(len(rules))]
    assert game.rules.heads["strength"][: len(rules)] == pytest.approx(added)
    assert min(map(abs, added)) == 0 < max(added)
