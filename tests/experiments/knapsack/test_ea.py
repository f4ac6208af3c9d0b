from collections import Counter

import numpy as np
import pytest

from saga.engine import UsageError
from saga.engine.experiments.knapsack import Problem, petersen, solve
from saga.engine.experiments.knapsack.crossover import breed_templates, cross
from saga.engine.experiments.knapsack.cycle import evolve
from saga.engine.experiments.knapsack.evaluation import evaluate, raise_multipliers
from saga.engine.experiments.knapsack.mutation import common_rate, inherited_rate, mutate
from saga.engine.experiments.knapsack.parameters import PARAMETERS, settled
from saga.engine.experiments.knapsack.selection import (
    choose_mate,
    fill_pool,
    find_leaders,
    make_relative,
)
from saga.engine.experiments.knapsack.state import new_search

pytestmark = pytest.mark.usefixtures("plain_python")

# Relative values are 10/7, 20/4 and 30/5. All three overload the capacities by 3 and 4.
SMALL = Problem([10, 20, 30], [[4, 2, 2], [3, 2, 3]], [5, 4])
EVERY_CHOICE = [{s.name: c} for s in PARAMETERS for c in s.choices[1:]] + [{}, {"shuffle": 2}]


def search_of(problem=SMALL, **parameters):
    return new_search(problem, settled({"population": 4} | parameters)[0])


def of_length(items, **parameters):
    return search_of(Problem([1] * items, [[1] * items], [items]), **parameters)


def bits(text):
    return np.array([bit == "1" for bit in text])


def scored(generation=0, **parameters):
    search = search_of(**parameters)
    search.packings.members[:] = [bits(text) for text in ("100", "111", "001", "010")]
    evaluate(search, generation)
    return search


def children(search, first, second, times=400):
    made = Counter()
    for _ in range(times):
        cross(search, child := bits(first), bits(second))
        made["".join("01"[int(bit)] for bit in child)] += 1
    return made


def test_a_fixed_penalty_is_1000_times_the_squared_overloads():
    assert scored().packings.fitness == pytest.approx([10, 60 - 1000 * 25, 30, 20])


def test_the_measures_count_an_overloaded_packing_as_0():
    totals = scored().totals
    assert (totals.best, totals.found_at) == (30, 3)
    assert (totals.of_worths, totals.of_bests) == (10 + 0 + 30 + 20, 10 + 10 + 30 + 30)


def test_variable_penalties_start_at_0_and_grow_by_the_formula():
    search = scored(constraints="variable_penalty")
    assert search.packings.fitness[1] == 60
    raise_multipliers(search, search.packings.members[1])
    assert search.multipliers == pytest.approx([0.25 * (60 - 30) * e / 5 for e in (3, 4)])
    evaluate(search, 1)
    assert search.packings.fitness[1] == pytest.approx(60 - 4.5 * 9 - 6 * 16)


def test_oscillation_looks_at_value_alone_and_then_at_overload_alone():
    assert scored(0, constraints="oscillating").packings.fitness.tolist() == [10, 60, 30, 20]
    assert scored(1, constraints="oscillating").packings.fitness == pytest.approx([1, 1 / 26, 1, 1])


def test_removal_takes_out_the_least_relative_value_first():
    packings = scored(constraints="removal").packings
    assert (packings.members[1].tolist(), packings.fitness[1]) == ([False, False, True], 30)


@pytest.mark.parametrize(
    ("scores", "expected"),
    [([6, 2, -50, 0], [3, 1, 0, 0]), ([-1, -3, -4, -4], [3, 1, 0, 0]), ([0] * 4, [1] * 4)],
)
def test_relative_fitness(scores, expected):
    make_relative(fitness := np.array(scores, float))
    assert fitness.tolist() == expected


def test_the_pool_gives_each_its_expected_places_rounded_one_way_or_the_other():
    search = search_of()
    search.packings.fitness[:] = expected = [2.5, 1, 0.5, 0]
    places = []
    for _ in range(400):
        fill_pool(search.dice, search.packings)
        places.append(tuple(np.bincount(search.packings.pool, minlength=4)))
    assert set(places) == {(3, 1, 0, 0), (2, 1, 1, 0)}
    assert np.mean(places, axis=0) == pytest.approx(expected, abs=0.07)


@pytest.mark.parametrize(
    ("mate", "shares"),
    [
        ("random", [0.25] * 4),
        ("fitness", [0.1, 0.4, 0.2, 0.3]),
        ("herd_leader", [0, 1, 0, 0]),
        ("lek", [0, 0.625, 0.1875, 0.1875]),
    ],
)
def test_each_way_to_choose_a_mate(mate, shares):
    search = search_of(mate=mate)
    search.packings.fitness[:] = 0.4, 1.6, 0.8, 1.2
    find_leaders(search.packings.fitness, search.leaders)
    mates = [choose_mate(search) for _ in range(2000)]
    assert np.bincount(mates, minlength=4) / 2000 == pytest.approx(shares, abs=0.03)


@pytest.mark.parametrize(
    ("crossover", "possible"),
    [
        ("one_point", "0111 0011 0001 1000 1100 1110"),
        ("two_point", "0100 0110 0010 1011 1001 1101"),
        ("uniform", " ".join(f"{n:04b}" for n in range(16))),
    ],
)
def test_the_children_that_a_crossover_can_make(crossover, possible):
    assert set(children(of_length(4, crossover=crossover), "0000", "1111")) == {*possible.split()}


def test_string_of_change_is_never_wasted_on_the_parents_of_2_4_4():
    parents = "001011101001001110110100101", "001011100010110111010100101"
    assert not set(parents) & set(children(of_length(27, crossover="string_of_change"), *parents))
    assert set(parents) <= set(children(of_length(27), *parents))


def test_a_shuffle_changes_which_items_are_neighbours():
    search = of_length(3)
    search.loci[:] = 1, 0, 2
    assert set(children(search, "000", "111")) == {"010", "110", "101", "001"}


def test_a_template_is_rated_by_its_childs_novelty_and_bred_by_its_rating():
    search = of_length(4, crossover="lamarckian")
    templates = search.templates
    templates.members[:], templates.fitness[:] = bits("0100"), 1
    assert set(children(search, "0000", "1111", 1)) <= {"0100", "1011"}
    assert sorted(templates.fitness) == pytest.approx([1, 1, 1, 0.9 + 25])
    templates.fitness[:] = 0, 0, 7, 0
    breed_templates(search)
    assert (templates.pool.tolist(), templates.fitness.tolist()) == ([2] * 4, [1] * 4)


@pytest.mark.parametrize("rate", [0, 1e-320, 0.1, 1])
def test_every_bit_flips_at_the_rate(rate):
    dice, strings = search_of().dice, np.zeros((2000, 3), bool)
    for string in strings:
        mutate(dice, string, rate)
    assert strings.mean(axis=0) == pytest.approx([rate] * 3, abs=0.02 * (rate == 0.1) + 1e-9)


@pytest.mark.parametrize(
    ("scheme", "rate"),
    [
        ("fixed", 0.001),
        ("online", 0.001 / 2**2),
        ("offline", 0.001 / 3**2),
        ("dm1", 0.0001 * (5 - 2)),
        ("dm2", 0.0002 * 5 / 2),
        ("dm3", 0.000002 * 2**2),
    ],
)
def test_each_schemes_rate(scheme, rate):
    search = of_length(5, mutation=scheme)
    search.packings.children[:] = [bits(text) for text in ("10000", "10000", "10010", "10001")]
    search.history["online"][:2], search.history["offline"][:2] = (10, 20), (10, 30)
    assert common_rate(search, 1) == pytest.approx(rate)


@pytest.mark.parametrize(("scheme", "rates"), [("im1", {0.5}), ("im2", {0.25, 0.75})])
def test_individual_rates_are_inherited(scheme, rates):
    search = search_of(mutation=scheme)
    search.rates[:2] = 0.25, 0.75
    assert {inherited_rate(search, 0, 1) for _ in range(30)} == rates


@pytest.mark.parametrize("choice", EVERY_CHOICE, ids=str)
def test_a_compiled_trial_equals_a_plain_one_and_its_packing_fits(choice):
    problem, parameters = petersen()[1], {"population": 6, "evaluations": 70} | choice
    trial, plain = solve(problem, seed=3, **parameters), search_of(problem, **parameters)
    evolve(plain, 3)
    assert np.allclose(trial.history.tolist(), plain.history.tolist())
    assert trial.history["evaluations"][-2:].tolist() == [66, 70]
    assert problem.values[list(trial.items)].sum() == trial.best >= trial.offline >= trial.online
    assert all(problem.weights[:, list(trial.items)].sum(axis=1) <= problem.capacities)


@pytest.mark.parametrize("choice", EVERY_CHOICE, ids=str)
def test_the_smallest_problems_are_solved(choice):
    assert solve(Problem([5], [[1]], [1]), population=2, **choice).best in (0, 5)
    assert solve(Problem([5, 7], [[0.1, 0.2]], [0.3]), evaluations=200, **choice).best == 12


def test_removal_finds_the_first_two_optima_as_in_table_2_2():
    for problem in petersen()[:2]:
        bests = [solve(problem, seed=seed, constraints="removal").best for seed in range(10)]
        assert max(bests) == problem.optimum


def test_a_penalty_finds_its_way_to_a_capacity_that_no_first_packing_keeps():
    trial = solve(Problem([1] * 200, [[1] * 200], [60]))
    assert trial.history["best"][0] == 0 < trial.best


@pytest.mark.parametrize(
    ("parameters", "message"),
    [({"c2": 0.1}, "no effect without mutation=dm1"), ({"evaluations": 10**9}, "generations")],
)
def test_a_senseless_parameter_is_refused(parameters, message):
    with pytest.raises(UsageError, match=message):
        solve(SMALL, **parameters)
