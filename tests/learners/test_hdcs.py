"""Thesis 3.2.5."""

import numpy as np
import pytest
from processes import differences

from saga.engine import UsageError, export_plan, learn, make_world, read_plan, resume
from saga.engine.analysis.reliving import relive
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.rules.mixes import MIX_NOTE, is_mix
from saga.engine.rules.plan import Action, Plan, Rule
from saga.engine.runs.editing import edit_run


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_hdcs(*texts, world="hawk-dove", episodes=None, seed=1, **parameters):
    seeds = [read_plan(text, make_world(world))[0] for text in texts]
    return learn(
        world, learner="hdcs", seeds=seeds, episodes=episodes, seed=seed, parameters=parameters
    )


def strengths(run):
    return np.column_stack([run.strength_history(rule)[1] for rule in range(len(run.seed_rules))])


@pytest.mark.parametrize("tax", [0, 0.01])
def test_one_rule_an_episode_pays_a_tenth_and_takes_the_payoff(tax):
    run = run_hdcs(life_tax=tax)
    history = strengths(run)
    assert ([rule.label for rule in run.seed_rules], len(history)) == (["hawk", "dove"], 1001)
    assert history[0].tolist() == [10, 10]
    fires = run.strengths["fires"].reshape(-1, 2)
    drawn = np.diff(fires, axis=0)
    assert (drawn.sum(axis=1) == 1).all()
    expected = (
        history[:-1] * (1 - 0.1 * drawn) * (1 - tax) + drawn * run.progress["payoff"][:, None]
    )
    assert history[1:] == pytest.approx(expected)


def test_the_player_and_its_opponents_are_drawn_in_proportion_to_strength():
    locked = (
        "IF THEN (hawk, TRUE) [strength=6] [locked]\nIF THEN (dove, TRUE) [strength=4] [locked]"
    )
    run = run_hdcs(f"select first\n{locked}", episodes=5000)
    assert run.best().rules[0].fires / 5000 == pytest.approx(0.6, abs=0.02)
    hawk, dove = 150 - 75 * 0.6, 115 - 15 * 0.6
    assert run.online_payoff == pytest.approx(0.6 * hawk + 0.4 * dove, abs=0.5)


@pytest.mark.parametrize(
    ("parameters", "share"),
    [
        # Each strength tends to ten times its payoff: x (265 - 90 x) = 150 - 75 x.
        ({}, (340 - (340**2 - 4 * 90 * 150) ** 0.5) / 180),
        # Each tends to its sum of recent payoffs, which rests where the two pay the same.
        ({"bid_coefficient": 0, "life_tax": 0.005}, 7 / 12),
    ],
)
def test_where_the_share_of_hawks_settles(parameters, share):
    seed = "IF THEN (hawk, TRUE) [strength=5000]\nIF THEN (dove, TRUE) [strength=5000]"
    late = strengths(run_hdcs(seed, episodes=10_000, **parameters))[3000:]
    assert (late[:, 0] / late.sum(axis=1)).mean() == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(
    ("how", "hawks"),
    [
        ({"opponent": Plan((Rule(actions=(Action("hawk", True),)),))}, 1),
        ({"opponent": "built-in"}, 7 / 12),
        ({"options": {"hawks": 0}}, 0),
    ],
)
def test_against_an_opponent_each_strength_tends_to_ten_times_its_payoff(how, hawks):
    late = strengths(learn("hawk-dove", learner="hdcs", episodes=4000, **how))[2000:]
    assert late.mean(axis=0) / 10 == pytest.approx([150 - 75 * hawks, 115 - 15 * hawks], abs=1.5)


def test_it_learns_only_the_side_that_chooses_once():
    with pytest.raises(UsageError, match="side A"):
        learn("hawk-dove", learner="hdcs", options={"side": "b"})


def test_only_matching_rules_are_drawn_so_it_can_pick_out_a_classifier():
    right, wrong = "IF (bit_1, FALSE) THEN (output, 1)", "IF (bit_1, FALSE) THEN (output, 2)"
    run = run_hdcs(f"{right}\n{wrong}", world="cp1", episodes=2000)
    good, bad = run.best().rules
    assert good.rule.strength == pytest.approx(100)
    assert bad.rule.strength < 2
    assert run.status.wins == good.fires == pytest.approx(1000, abs=100)


def test_its_best_plan_is_the_mix_as_it_stands_and_says_so_in_every_export():
    run = run_hdcs()
    assert (len(run.champions), run.score, run.setup.notes) == (0, None, [MIX_NOTE])
    assert [rule.strength for rule in run.best_plan().rules] == strengths(run)[-1].tolist()
    assert run.plan_at(CHAMPION_PLAN, 500) == run.plan_at(0, 500)
    for format in ("rules", "english", "python", "json", "csv"):
        assert "learned as a mix" in export_plan(run.best_plan(), run.schema, format)
    assert is_mix(read_plan(export_plan(run.best_plan(), run.schema))[0])


def test_a_resumed_run_equals_an_unbroken_one():
    resumed = resume(run_hdcs(episodes=300).path, episodes=12_000)
    assert differences(resumed, run_hdcs(episodes=12_000)) == []


def test_a_run_goes_on_from_an_edit():
    path = run_hdcs(episodes=100).path
    edit_run(path, "dove: IF THEN (dove, TRUE)")
    assert resume(path, episodes=200).progress["payoff"][100:].mean() == pytest.approx(115, abs=2)


def test_the_debugger_shows_the_draws_and_the_payments():
    run = run_hdcs(life_tax=0.01)
    episode, before = relive(run, 700), strengths(run)[699]
    (drawn,) = episode.moves[0].acting
    assert [move.seat for move in episode.moves] == [0] + [1] * 50
    assert {bid.rule: bid.bid for bid in episode.moves[0].matching} == dict(enumerate(before))
    own = {each.cause: each.amount for each in episode.transfers if each.rule == drawn}
    taxed = {"bid": -0.1 * before[drawn], "life tax": -0.009 * before[drawn]}
    assert own == pytest.approx(taxed | {"payoff": run.progress["payoff"][699]})


@pytest.mark.parametrize(
    ("texts", "world", "why"),
    [
        ([], "clp1", "one choice an episode"),
        (["IF THEN (fire, TRUE)"], "clp1", "one choice an episode"),
        (["IF THEN (hawk, TRUE)"] * 2, "hawk-dove", "one seed"),
        (["select bid cycles=2\nIF THEN (hawk, TRUE)"], "hawk-dove", "no messages"),
        ([""], "hawk-dove", "one seed with rules"),
    ],
)
def test_it_says_why_it_cannot_work(texts, world, why):
    with pytest.raises(UsageError, match=why):
        run_hdcs(*texts, world=world)
