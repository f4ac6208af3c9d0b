"""A sampled auction must give exactly the chances of a whole one among the rules that match."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from saga.engine import learn, make_world
from saga.engine.analysis.reliving import relive
from saga.engine.common.settings import settle
from saga.engine.jit import interpreted
from saga.engine.learners import LEARNERS, sampled_auction
from saga.engine.learners.contest import compete
from support.bench import Bench

DRAWS = 1500
# By tag, the strengths of rules that match. All have the same specificity.
MATCHING = [("1###", 1.0), ("1###", 7.0), ("#1##", 3.0), ("##1#", 9.0)]


def bench_with(idle_strength):
    """Put those four among 66 rules that do not match, for two places on the message list."""
    action = f"THEN (wait, TRUE) [strength={idle_strength}]"
    lines = [f"IF (engine, false) {action}", f"IF (Internal, 1###) (speed, 1, 100) {action}"] * 33
    for place, (tag, strength) in enumerate(MATCHING):
        lines.insert(17 * place, f"IF (Internal, {tag}) THEN (wait, TRUE) [strength={strength}]")
    return Bench("\n".join(["select bid messages=2", *lines])).sense()


def assert_roulette(bench, bids):
    game, credit, pairs = bench.game, bench.saga.credit, Counter()
    for _ in range(DRAWS):
        bench.sense()
        game.play_state.rest, game.play_state.weighed = 0, False
        won = sampled_auction.call_bidders(credit, game, bench.plan, bench.dice)
        compete(credit, game, bench.plan, won, bench.dice)
        pairs[frozenset((game.candidates["rule"][:2] // 17).tolist())] += 1
        pairs["by sampling"] += won
    chances, total = Counter(), sum(bids)
    for one, other in permutations(range(len(bids)), 2):
        chances[frozenset({one, other})] += bids[one] / total * bids[other] / (total - bids[one])
    share = pairs.pop("by sampling") / (2 * DRAWS)
    assert set(pairs) == set(chances)
    for pair, chance in chances.items():
        assert abs(pairs[pair] - DRAWS * chance) < 3.5 * (DRAWS * chance * (1 - chance)) ** 0.5
    return share


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize(("idle_strength", "least", "most"), [(0.001, 0.99, 1), (1.0, 0.2, 0.8)])
@pytest.mark.parametrize(("by_group", "bids"), [(False, [1, 7, 3, 9]), (True, [4, 4, 3, 9])])
def test_the_chances_are_the_auctions_even_if_sampling_gives_up_halfway(
    idle_strength, least, most, by_group, bids
):
    bench = bench_with(idle_strength)
    bench.saga.credit.terms.group_bids = by_group
    assert least <= assert_roulette(bench, bids) <= most


@pytest.mark.usefixtures("plain_python")
def test_a_rule_has_no_chances_for_strength_that_it_has_lost_since_it_was_weighed(monkeypatch):
    bench, weigh_all = bench_with(0.001), sampled_auction.weigh_all

    def weigh_then_tax(game, plan):
        bench.heads["strength"][51] = 30.0
        weigh_all(game, plan)
        bench.heads["strength"][51] = 2.0

    monkeypatch.setattr(sampled_auction, "weigh_all", weigh_then_tax)
    assert_roulette(bench, [1, 7, 3, 2])


LARGE = [
    ("saga", "collision-3", {}, {"plans": 1, "delete": False}),
    ("tcs", "draughts", {}, {"period": 2}),
    ("scs-ea", "clp1", {"coding": "bits"}, {"p_wild_sensed": 1, "p_wild_heard": 0.8}),
]


@pytest.mark.parametrize(("name", "world", "options", "parameters"), LARGE)
def test_no_rule_ever_holds_less_weight_than_it_bids(name, world, options, parameters, monkeypatch):
    learner, world, draw, draws = (
        LEARNERS[name],
        make_world(world, options),
        sampled_auction._draw,
        [],
    )
    values = settle(learner.parameters, parameters | {"max_rules": 80}, name, "")
    seeds = [learner.first_plan(world, values)] if learner.first_plan else []
    plain, compiled = (learner.start(world, seeds, values, 1) for _ in range(2))
    compiled.compile()
    compiled.advance(1000)  # until many rules match at once
    plain.restore(compiled.save())
    compiled.advance(1010)
    with interpreted():
        plain.advance(1010)
    assert np.array_equal(compiled.workspace.game.rules.heads, plain.workspace.game.rules.heads)

    def checked(credit, game, plan, dice):
        heads, leaves = game.rules.heads[plan.first :][: plan.count], game.play_state.leaves
        held = game.auction.sum_tree[leaves : leaves + plan.count]
        assert (
            held >= heads["strength"] * heads["specificity"] * game.play_state.weight_a_bid
        ).all()
        assert game.auction.sum_tree[1] == held.sum()
        draws.append(plan.count)
        return draw(credit, game, plan, dice)

    monkeypatch.setattr(sampled_auction, "_draw", checked)
    monkeypatch.setattr(sampled_auction, "REST", -1)
    with interpreted():
        plain.advance(1040)
    assert len(draws) > 100


def test_the_debugger_shows_every_bid_after_the_life_tax_that_is_owed(tmp_path):
    parameters = {"life_tax": 0.1, "max_rules": 80}
    run = learn("draughts", learner="cs", parameters=parameters, episodes=1, out=tmp_path / "a")
    first = relive(run, 1).moves[0]
    acted = {rule for cycle in (first, *first.later) for rule in cycle.acting}
    idle = min(set(range(80)) - acted)
    strengths = [cycle.plan.rules[idle].strength for cycle in (first, *first.later)]
    assert strengths == pytest.approx([1000, 900, 810])


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize("strength", [1e-320, 1.7e308])
def test_bids_at_the_ends_of_the_floats_still_fill_the_message_list(strength):
    rule = f"IF (Internal, 1111) (engine, true) THEN (wait, TRUE) [strength={strength}]"
    bench = Bench("\n".join(["select bid messages=2", *[rule] * 70])).sense()
    won = sampled_auction.call_bidders(bench.saga.credit, bench.game, bench.plan, bench.dice)
    compete(bench.saga.credit, bench.game, bench.plan, won, bench.dice)
    assert bench.game.seats[0].messages == 2
