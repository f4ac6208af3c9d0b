"""The operators of thesis 4.2, each against every outcome that the text allows."""

from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from saga.engine.dice import Dice
from saga.engine.history.events import Operator
from saga.engine.learners.classifier.births import weighted_rank
from saga.engine.learners.classifier.crossover import cross
from saga.engine.learners.classifier.mutation import clonal_mutation, standard_mutation
from saga.engine.records import new_record
from support.classifiers import LEGAL, Open, Tanks, play

pytestmark = pytest.mark.usefixtures("plain_python")

WON = {"payoff": 10.0, "won": True}


def differences(one, other):
    """Count the genes in which two rules differ. The action's three bits are one gene."""
    bits = sum(a != b for a, b in zip(one[:-3], other[:-3], strict=True))
    return bits + (one[-3:] != other[-3:])


def test_the_random_start_has_no_duplicate_and_no_lethal_rule():
    rules = Open(max_rules=300).rules()
    assert len(set(rules)) == 300
    sensed, heard, posted = zip(*map(str.split, rules), strict=True)
    assert set(posted) == {f"0{code}" for code in LEGAL}
    for pattern in heard:
        fits = (zip(pattern, message, strict=True) for message in ("1111", *set(posted)))
        assert any(all(symbol in ("#", bit) for symbol, bit in pairs) for pairs in fits)
    assert "".join(sensed).count("#") / 1200 == pytest.approx(0.5, abs=0.05)
    assert "".join(heard).count("#") / 1200 == pytest.approx(0.33, abs=0.05)


def test_rules_for_a_world_of_one_move_start_by_hearing_anything():
    world = Tanks()
    world.one_move = True
    assert {rule.split()[1] for rule in Open(world=world).rules()} == {"####"}


def test_ranked_selection_has_its_median_at_the_seventh_best_of_twenty():
    dice = new_record(Dice)
    places = sorted(weighted_rank(20, dice) for _ in range(4000))
    assert (places[0], places[2000] + 1, places[-1]) == (0, 7, 19)


def test_no_match_mends_each_misfit_of_the_nearest_rule_in_one_of_two_ways():
    system = Open("0110 0111 0011", "1101 0000 0001", no_match=True)
    assert system.children(play) == {f"0{a}10 {b}111 0011" for a, b in product("0#", "1#")}
    assert system.world.played == [{"action": "011"}]


def test_crossover_cuts_only_within_the_string_of_change():
    system = Open("###0 010# 0011", "#100 0#0# 0001")  # the thesis's example: four differences

    def both_ways(state):
        cross(state, 0, 1, Operator.TRIGGERED_CROSSOVER)
        cross(state, 1, 0, Operator.TRIGGERED_CROSSOVER)

    assert system.children(both_ways) == {
        *("#1#0 010# 0011", "#100 010# 0011", "#100 0#0# 0011"),
        *("##00 0#0# 0001", "###0 0#0# 0001", "###0 010# 0001"),
    }


@pytest.mark.parametrize("mutates", [True, False])
def test_a_duplicate_child_is_mutated_or_else_lost(mutates):
    system = Open("0000 0000 0011", "1000 0001 0011", "0000 0001 0011", cross_mutation=mutates)
    children = system.children(lambda state: cross(state, 0, 1, Operator.TRIGGERED_CROSSOVER), 10)
    assert (bool(children), "CROSS_MUTATION" in system.events()) == (mutates, mutates)


def test_parents_that_differ_in_one_gene_are_not_crossed():
    system = Open("0000 0000 0011", "0000 0000 0110")
    assert not cross(system.system, 0, 1, Operator.TRIGGERED_CROSSOVER)
    assert system.rules() == system.start


@pytest.mark.parametrize(("actions", "crossed"), [("0011", True), ("0001", False)])
def test_triggered_crossover_needs_two_rules_that_act_together(actions, crossed):
    system = Open("00## #### 0011", f"##10 #### {actions}", triggered_crossover=True, p_trigger=1)
    assert bool(system.children(play, 5)) == crossed


def test_crossover_waits_for_the_threshold_and_then_comes_once_a_period():
    system = Open(end_of_episode_crossover=True, threshold=7, period=3)
    counts = []
    for _ in range(14):
        play(system.system)
        counts.append(system.events().get("END_OF_EPISODE_CROSSOVER", 0))
    assert counts == [0] * 9 + [1] * 3 + [2] * 2


def test_clonal_mutation_changes_one_gene_of_a_copy_of_a_rule_in_profit():
    parent = "01#0 #011 0101"
    system = Open(f"{parent} [strength=10.5]", "1111 1111 0000", p_replication=1)
    children = system.children(clonal_mutation, 400)
    assert {differences(child, parent) for child in children} == {1}
    assert len(children) == 8 * 2 + 1 + 5
    assert system.strengths() == [10.5, 10, 10]


def test_standard_mutation_rewrites_only_the_weakest_quarter():
    rules = [f"{number:04b} #### 0011 [strength={number + 1}]" for number in range(8)]
    system = Open(*rules, p_mutation=0.01)
    outcomes = list(system.outcomes(lambda state: standard_mutation(state, 4), 200))
    lost = Counter(rule for _, lost in outcomes for rule in lost)
    assert set(lost) == {"0000 #### 0011", "0001 #### 0011"}
    assert lost.total() / 400 == pytest.approx(1 - (1 - 5 * 0.01) ** 10, abs=0.07)


def test_repair_undoes_a_mutation_once_the_rule_has_fallen():
    system = Open("#### #### 0011", repair=True, p_mutation=0.3)
    system.heads[0].proven = True
    standard_mutation(system.system, 0)
    assert system.rules() != system.start
    system.heads[0].strength = 1.0
    play(system.system)
    assert (system.rules(), system.strengths()) == (system.start, [10])


def test_loose_coupling_fixes_one_wildcard_to_what_a_rule_in_profit_matched():
    rules = "0#10 11#1 0001 [strength=1]", "#### 0001 0011 [strength=50]"
    system = Open(*rules, world=Tanks("0110", "0001"), loose_coupling=True)
    assert system.children(play, 20) == {"0110 11#1 0001", "0#10 1111 0001"}


def test_coupling_goes_on_past_a_duplicate_and_gives_up_when_no_wildcard_is_left():
    twins = "0010 11#1 0001 [strength=1]", "0#10 1111 0001 [strength=1]"
    world = Tanks(payoff=100.0)
    system = Open("0#10 11#1 0001", *twins, world=world, loose_coupling=True)
    assert system.children(play, 5) == {"0010 1111 0001"}
    assert system.events() == {"LOOSE_COUPLING": 1}


@pytest.mark.parametrize("won", [True, False])
def test_tight_coupling_fixes_some_of_the_last_rules_internal_wildcards_after_a_win(won):
    world = Tanks("0010", "0010", payoff=10.0, won=won)
    system = Open("#### 1111 0001", "#### 0#0# 0011", world=world, tight_coupling=True)
    expected = {f"#### {heard} 0011" for heard in ("000#", "0#01", "0001")}
    assert system.children(play, 30) == (expected if won else set())


def test_new_rule_repeats_one_move_of_a_win_each_with_the_same_chance():
    world = Tanks("0010", "0001", "0100", **WON)
    system = Open("#### 1### 0001", "#### 0### 0011", world=world, new_rule=True)
    made = Counter(rule for gained, _ in system.outcomes(play, 150) for rule in gained)
    assert set(made) == {"0010 1111 0001", "0001 0001 0011", "0100 0011 0011"}
    assert (made.total(), min(made.values()) > 35) == (150, True)


def crowded(**parameters):
    """Eight rules fill the base, and NEW RULE is about to add 0010 1111 0011."""
    near, far = "0010 1110 0011 [strength=3]", "1101 0000 0110 [strength=2]"
    strong = [f"1{number:03b} 0000 0001 [strength=50]" for number in range(4)]
    rules = near, far, "1111 0000 0001 [strength=0.1, locked]", "#### #### 0011", *strong
    return Open(*rules, world=Tanks(**WON), max_rules=8, new_rule=True, **parameters)


def test_remove_draws_from_the_weakest_quarter_of_those_not_locked():
    system = crowded(crowding=False)
    lost = {rule for _, lost in system.outcomes(play, 20) for rule in lost}
    assert (lost, system.events()["REMOVE"]) == ({"0010 1110 0011", "1101 0000 0110"}, 1)


def test_crowding_takes_the_weak_rule_that_is_most_like_the_new_one():
    system = crowded(crowding_pool=150, crowding_factor=2)
    lost = {rule for _, lost in system.outcomes(play, 10) for rule in lost}
    assert (lost, system.events()["CROWDING"]) == ({"0010 1110 0011"}, 1)


def test_without_remove_a_full_rule_base_stays_as_it_is():
    assert crowded(remove=False).children(play, 3) == set()


def test_a_large_rule_base_defers_its_life_tax_and_ends_with_the_same_strengths():
    ends = []
    for defers in (True, False):
        world = Tanks(*["0010", "0001", "0100"] * 3, **WON)
        operators = {"loose_coupling": True, "triggered_crossover": True, "p_trigger": 0.3}
        system = Open(world=world, max_rules=70, no_match=True, **operators)
        assert system.system.credit.terms.defers
        system.system.credit.terms.defers = defers
        system.heads["strength"][:70] = [
            5 + rule**0.5 for rule in range(70)
        ]  # rounding breaks ties
        system.learning.advance(6)
        ends.append((system.rules(), system.strengths()))
    assert ends[0] == (ends[1][0], pytest.approx(ends[1][1]))


@pytest.mark.parametrize(("conflict", "share"), [("stochastic", 0.6), ("deterministic", 1)])
def test_an_action_is_chosen_by_the_total_of_its_bids(conflict, share):
    rules = "0### #### 0001 [strength=8]", "#0## #### 0011 [strength=6]"
    fixed = {"credit": "sea", "life_tax": 0, "conflict": conflict}
    system = Open(*rules, "##1# #### 0011 [strength=6]", world=Tanks(*["0010"] * 400), **fixed)
    play(system.system)
    assert system.world.played.count({"action": "011"}) / 400 == pytest.approx(share, abs=0.06)


def test_payday_decides_whether_an_early_reward_goes_to_the_rule_that_earned_it():
    class PaysAtOnce(Tanks):
        def step(self, seat, actions):
            outcome = super().step(seat, actions)
            return replace(outcome, rewards=(0.0 if outcome.over else 7.0,))

    free = {"bid_coefficient": 0, "life_tax": 0, "world": PaysAtOnce("0010", "0010")}
    for payday, expected in ("move", [17, 10]), ("episode", [10, 17]):
        system = Open("#### 1111 0001", "#### 0001 0011", payday=payday, **free)
        play(system.system)
        assert system.strengths() == expected
