"""CS and TCS. Single operators run as plain Python, and whole runs compiled."""

from collections import Counter

import pytest

from saga.engine import UsageError, evaluate, export_plan, learn, read_plan, resume
from saga.engine.analysis.reliving import relive
from saga.engine.common.settings import settle
from saga.engine.credit.groups import sum_up
from saga.engine.experiments.published.forgetting import after_a_rest
from saga.engine.learners import LEARNERS
from saga.engine.learners.classifier.genetic import breed_child, draw_parent
from saga.engine.learners.classifier.practice import practise
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.schema import Pattern, Schema
from saga.resources import examples
from support.worlds import Scripted

BITS = Schema([Pattern("input", 4)], [Pattern("output", 2)])


class Opened:
    """A `tcs` that has begun, from rules written as (pattern, message, strength)."""

    def __init__(self, *rules, select="", payoff=0.0, **parameters):
        lines = [f"IF (Internal, {test}) THEN ({post}) [strength={s}]" for test, post, s in rules]
        text = "\n".join([f"select bid bits=8 interface=messages {select}", *lines])
        plan, world = read_plan(text, Scripted(BITS, [{"input": "0110"}], payoff))
        given = {"max_rules": len(rules), "life_tax": 0} | parameters
        values = settle(LEARNERS["tcs"].parameters, given, "tcs", "parameter")
        self.learning = LEARNERS["tcs"].start(world, [plan], values, 1)
        self.learning.advance(0)
        self.system, self.game = self.learning._state, self.learning.workspace.game
        self.heads = self.game.rules.heads[: len(rules)]

    def again_and_again(self, times):
        saved = self.learning.save()
        for number in range(times):
            self.learning.restore(saved)
            self.system.workspace.operator_state.dice.state = number
            yield self.system

    def strings(self):
        decoder = Decoder(BITS, 8)
        rules = [decoder.rule_at(self.game.rules, n) for n in range(self.game.plans[0].count)]
        tests = [rule.conditions[0].arguments[0] if rule.conditions else "#" * 8 for rule in rules]
        return [test + (rule.message or "0" * 8) for test, rule in zip(tests, rules, strict=True)]


def test_bids_go_back_along_the_chain_and_the_payoff_to_the_message_that_was_read(plain_python):
    opened = Opened(
        ("1111####", "0001####", 100),  # specificity 1/2, so it bids 25
        ("0001####", "00100011", 200),  # bids 50, and its message is read
        ("00######", "00100001", 80),  # bids 10, for another output
        select="cycles=2",
        payoff=40.0,
        group_share=0,
    )
    practise(opened.system)
    assert opened.heads["strength"].tolist() == pytest.approx([100 - 25 + 60, 200 - 50 + 40, 70])


@pytest.mark.parametrize(("level", "share"), [(False, 1 / 20), (True, 1 / 4)])
def test_rules_of_one_group_do_not_outbid_each_other_for_a_place(plain_python, level, share):
    rules = ("1111####", "00000001", 1), ("1111####", "00000010", 9), ("11######", "00000011", 20)
    opened, wins = Opened(*rules, select="messages=1", group_bids=level), 0
    for system in opened.again_and_again(200):
        practise(system)
        wins += opened.heads[0].fires
    assert wins / 200 == pytest.approx(share, abs=0.06)


CROWD = [("1111" + f"{n:04b}", "00000000", 10 + n) for n in range(4)]


@pytest.mark.parametrize(("by_group", "share"), [(False, 11.5 / 57.5), (True, 1 / 2)])
def test_a_parent_is_drawn_by_its_groups_mean_strength_and_then_by_its_own(
    plain_python, by_group, share
):
    opened = Opened(*CROWD, ("0001####", "00000000", 11.5), group_parents=by_group)
    sum_up(opened.system.credit.groups, opened.heads, opened.game.plans[0])
    drawn = Counter(draw_parent(opened.system) for _ in range(300))
    assert drawn[4] / 300 == pytest.approx(share, abs=0.07)
    assert len(drawn) == 5


@pytest.mark.parametrize(("from_crowd", "ousted"), [(False, 4), (True, 0)])
def test_a_child_replaces_the_weakest_of_a_crowded_group(plain_python, from_crowd, ousted):
    opened = Opened(*CROWD, ("0001####", "00000000", 1), group_deletion=from_crowd, p_mutation=1)
    before = opened.strings()
    breed_child(opened.system)
    assert [n for n, now in enumerate(opened.strings()) if now != before[n]] == [ousted]


@pytest.mark.parametrize("whole", [False, True])
def test_crossover_has_one_cut_and_none_within_a_whole_tag(plain_python, whole):
    parents = ("0" * 8, "0" * 8, 10), ("1" * 8, "1" * 8, 10)
    opened = Opened(*parents, max_rules=3, p_mutation=0, p_crossover=1, whole_tags=whole)
    cuts = set()
    for system in opened.again_and_again(160):
        breed_child(system)
        for child in opened.strings()[2:]:
            cuts.add(cut := len(child) - len(child.lstrip(child[0])))
            assert len(set(child[cut:])) == 1
    assert cuts == set(range(1, 16)) - ({1, 2, 3, 9, 10, 11} if whole else set())


def test_mutation_draws_a_whole_tag_again_at_once(plain_python):
    def changes(whole):
        how = {"max_rules": 2, "p_mutation": 0.1, "p_crossover": 0, "whole_tags": whole}
        opened = Opened(("1" * 8, "1" * 8, 10), **how)
        for system in opened.again_and_again(120):
            breed_child(system)
            yield from (4 - opened.strings()[-1][at : at + 4].count("1") for at in (0, 8))

    together, apart = ([count for count in changes(whole) if count] for whole in (True, False))
    assert sum(together) / len(together) == pytest.approx(4 * 2 / 3, abs=0.5)
    assert sum(apart) / len(apart) < 1.4


@pytest.mark.parametrize(("learner", "bits"), [("cs", 57), ("tcs", 61)])
def test_a_draughts_run_resumes_relives_and_exports_exactly(tmp_path, learner, bits):
    how = {"learner": learner, "parameters": {"max_rules": 40, "trial_gap": 2}}
    whole = learn("draughts", episodes=700, out=tmp_path / "whole.saga", **how)
    learn("draughts", episodes=333, out=tmp_path / "parts.saga", traced=False, **how)
    parts = resume(tmp_path / "parts.saga", episodes=700, traced=False)
    assert parts.strengths.tolist() == whole.strengths.tolist()
    assert whole.status.events["CROSSOVER"] > 0

    text = export_plan(whole.best_plan(), whole.schema)
    assert f"select bid bits={bits} cycles=3 interface=messages" in text
    assert read_plan(text)[0].rules[0].says == whole.best_plan().rules[0].says
    row = whole.progress[150]
    played = relive(whole, int(row.episode))
    assert (played.payoff, len(played.moves)) == (row.payoff, row.moves)
    assert played.moves[0].messages[0].startswith("1" * (bits - 57))


def test_cs_learns_most_of_the_multiplexer(tmp_path):
    run = learn("mux-6", learner="cs", parameters={"cycles": 1}, out=tmp_path / "r", traced=False)
    assert evaluate(run.best_plan()).win_rate > 0.75


def test_a_group_left_unused_survives_in_tcs_and_not_in_cs():
    cs, tcs = ([after_a_rest(name, seed=n) for n in range(1, 6)] for name in ("cs", "tcs"))
    assert sum(run["groups_left"] for run in tcs) > sum(run["groups_left"] for run in cs)
    assert sum(run["life"] for run in tcs) > 1.5 * sum(run["life"] for run in cs)


@pytest.mark.parametrize(
    ("world", "how", "reason"),
    [
        ("collision-1", {}, "direction is of the cyclic type"),
        ("mux-70", {}, "needs messages of 70 bits, and there is room for 60"),
        ("clp1", {"options": {"coding": "symbols"}}, "Set the world's option coding=bits"),
        (
            "mux-6",
            {"seeds": ["select bid bits=10 interface=messages"], "parameters": {"cycles": 2}},
            "has cycles=1. Change it there",
        ),
    ],
)
def test_what_cannot_be_learned_is_refused_with_the_reason(tmp_path, world, how, reason):
    seeds = [read_plan(f"world {world}\n{text}")[0] for text in how.get("seeds", ())]
    with pytest.raises(UsageError, match=reason):
        learn(world, learner="tcs", out=tmp_path / "run.saga", **how | {"seeds": seeds})


@pytest.mark.parametrize("learner", ["cs", "tcs"])
@pytest.mark.parametrize("name", ["draughts", "cp1", "clp1-bits", "sp1", "ttp1-subsuming"])
def test_an_example_is_a_seed_as_it_is_written(name, learner, tmp_path):
    seed, world = read_plan(examples()[name])
    run = learn(world, learner=learner, seeds=[seed], episodes=1500, out=tmp_path / "run.saga")
    first, last = (run.plan_at(0, episode).plan for episode in (0, 1500))
    assert evaluate(first, world, episodes=50) == evaluate(seed, world, episodes=50)
    assert len(last.rules) > len(seed.rules)
    assert len(read_plan(export_plan(last, world.schema))[0].rules) == len(last.rules)


def test_a_run_reports_the_score_that_eval_gives_its_best_plan(tmp_path):
    run = learn("draughts", learner="tcs", episodes=500, out=tmp_path / "run.saga")
    assert run.score == evaluate(run.path)
    longer = resume(run.path, episodes=2500)
    assert longer.score == evaluate(run.path) != run.score
