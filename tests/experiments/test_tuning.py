from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from saga.engine import FileError, UsageError, learn
from saga.engine.experiments import load_settings, plan_tune, reproduce, tune
from saga.engine.experiments.published import meta_ea
from saga.engine.experiments.tuning.genes import BIT_GENES
from saga.engine.experiments.tuning.meta_ea import Member, MetaEA, weighted_rank
from support.experiments import Counter, table_in

SMALL = {
    "learner": "saga",
    "episodes": 300,
    "seeds": ["half.rules"],
    "parameters": {"threshold": 0, "plans": 2},
    "vary": {"threshold": [0, 5, 1000], "repair": [True, False], "life_tax": [0.01, 0.02]},
    "population": 6,
    "evaluations": 24,
    "repeats": 8,
    "eval_episodes": 0,
}


def test_weighted_ranking_has_the_thesiss_worked_value_and_reaches_both_ends():
    assert [weighted_rank(20, draw) for draw in (0, 0.5, 1 - 1e-12)] == [1, 14, 20]


def test_a_child_replaces_one_of_the_worst_five_and_a_bit_mutates_one_time_in_25():
    ea = MetaEA(BIT_GENES, seed=1)
    population = tuple(Member(rank, (0,) * 10, (rank,)) for rank in range(20))
    children = [Member(number, (), (99,)) for number in range(20, 120)]
    lost = {each.number for c in children for each in {*population} - {*ea.admit(population, c)}}
    flips = np.mean([ea.candidate(population, number) for number in range(20, 2020)])
    assert (lost, flips) == ({0, 1, 2, 3, 4}, pytest.approx(0.04, abs=0.005))


def test_the_meta_ea_finds_a_hidden_string_in_420_evaluations():
    hidden = (1, 1, 0, 1, 1, 1, 0, 1, 0, 1)
    for seed in range(5):
        steps = list(MetaEA(BIT_GENES, seed).evolve(lambda _, __, g: (np.equal(g, hidden).sum(),)))
        last = steps[-1][1]
        assert (len(steps), len(last)) == (420, 20)
        assert last[-1].genome == last[10].genome == hidden  # half of it: luck would give one


def test_by_default_all_is_searched_that_is_not_fixed_within_its_limits():
    genes = dict(plan_tune("clp1", learner="saga", parameters={"Plans": 3}).ea.genes)
    assert not {"plans", "trial_gap"} & set(genes)
    assert (genes["p_go"], genes["repair"]) == (("0.225", "0.45", "0.9", "1"), ("false", "true"))


def test_only_params_is_not_searched_since_it_sets_another_task():
    genes = dict(plan_tune("clp1", learner="saga-plus").ea.genes)
    assert ("rule_price" in genes, "only_params" in genes) == (True, False)


def test_scs_ea_is_searched_by_its_ten_bits_unless_one_of_them_is_fixed():
    def searched(**fixed):
        genes = plan_tune("cp1", learner="scs-ea", parameters=fixed).ea.genes
        return [gene.parameter for gene in genes]

    assert searched(period=7) == ["config"] * 10
    assert {"config", "crowding", "credit"} & {*searched(crowding=False)} == {"credit"}
    assert {"config", "crowding", "period"} & {*searched(config="0" * 10)} == {"period"}


def test_a_published_study_is_the_search_that_tune_makes(here, monkeypatch):
    monkeypatch.setattr(meta_ea, "EVALUATIONS", 24)
    monkeypatch.setattr(meta_ea, "FRESH_SEEDS", 1)
    (study,) = reproduce("meta-ea-cp1", out="r", **here)
    settings = {"learner": "scs-ea", "parameters": {"trial_gap": 0}, "eval_episodes": 0}
    best = tune("cp1", evaluations=24, repeats=1, out="t", **settings, **here).population[-1]
    bits = "".join(map(str, best.genome))
    assert study.verdicts[0].ours.startswith(f"{bits}, which scored {best.fitness[0]:.3g} ")


def test_the_search_is_the_same_on_any_number_of_workers_and_after_a_stop(here):
    found = tune("clp1", out="one", **SMALL, **here)
    with ThreadPoolExecutor(3) as executor:
        wide = {"executor": executor, "jobs": 3, "out": "three"}
        assert tune("clp1", watcher=Counter(stop_at=10), **SMALL, **wide) is None
        tune("clp1", **SMALL, **wide)
    for name in "search.csv", "settings.toml", "report.html":
        assert Path("one", name).read_bytes() == Path("three", name).read_bytes()

    # The seed is better left alone, and the file gives the very runs that confirmed that.
    assert found.winner["threshold"] == "1000"
    assert "is really better" in found.verdict[0]
    tuned, settings = table_in("one/confirmation")[-1], load_settings("one/settings.toml")
    run = learn("clp1", seeds=["half.rules"], episodes=300, seed=int(tuned["seed"]), **settings)
    assert run.online_payoff == float(tuned["online_payoff"])
    assert found.confirmation.seeds[0] > max(step.seed for step in found.steps)
    with pytest.raises(UsageError, match="holds another search"):
        tune("clp1", out="one", goal="wins", **SMALL, **here)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("learner = ", "This is not TOML"),
        ("[parameters]\np_na = 1", "Settings are a line learner"),
        ('learner = "saga"\np_na = 1', "Settings are a line learner"),
        ('learner = "saga"\n[parameters]\np_na = 2', "p_na must be a number from 0 to 1"),
        ('learner = "saga"\n[parameters]\np_na = [1]', "p_na must be a number, true"),
    ],
)
def test_a_wrong_settings_file_is_named(text, message):
    Path("s.toml").write_text(text)
    with pytest.raises(FileError, match=f"s.toml: error: {message}"):
        load_settings("s.toml")
