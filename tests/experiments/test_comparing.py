import math

import numpy as np
import pytest

from saga.engine.experiments import Results, comparisons, findings
from saga.engine.experiments.batches import ledger_in
from saga.engine.experiments.jobs import Curve
from saga.engine.experiments.statistics import enough_repeats, fewest_repeats, signed_rank


def stored(folder, figure, **columns):
    """Make the results of a sweep whose cells gave these figures, seed by seed."""
    cells = [{"job": name, "name": name} for name in columns]
    seeds = [0, max(map(len, columns.values()))]
    design = {"command": "sweep", "title": "", "compared": [figure], "seeds": seeds, "cells": cells}
    with ledger_in(folder) as ledger:
        ledger.set_design(design)
        for name, values in columns.items():
            for seed, value in enumerate(values):
                ledger.add(name, seed, {figure: value}, None)
    return Results(folder)


def test_pairing_finds_a_small_gain_among_seeds_that_differ_widely(folder):
    luck = np.arange(10) * 1000
    (found,) = comparisons(stored(folder, "wins", a=luck, b=luck + 1))
    assert (found.verdict, found.p, found.difference.value) == ("really better", 2 / 2**10, 1)
    assert findings([found]) == ['"b" is really better than "a" in wins.']


def test_what_is_real_alone_could_be_chance_among_many(folder):
    others = {f"c{n}": [1, -1] * 3 + [0] * 4 for n in range(9)}
    results = stored(folder, "wins", a=[0] * 10, b=[1] * 7 + [0] * 3, **others)
    found = comparisons(results)[0]
    assert (found.verdict, found.p) == ("could be chance", 10 * 2 / 2**7)


def test_a_run_that_never_won_ranks_after_all_that_did(folder):
    never = [math.inf] * 9
    (found,) = comparisons(stored(folder, "first_win", a=never, b=[*range(1, 8), *never[:2]]))
    assert (found.verdict, found.lower, found.equal) == ("really better", 7, 2)


def test_only_seeds_that_both_cells_have_are_compared(folder):
    (found,) = comparisons(stored(folder, "wins", a=[None, 5, 1, 9], b=[9, None, 2]))
    assert (found.higher, found.lower, found.equal) == (1, 0, 0)
    assert findings([found]) == ["There are too few repeats to tell. It takes at least 6."]


def test_the_findings_begin_with_the_final_score_even_if_it_shows_nothing(folder):
    wins = comparisons(stored(folder, "wins", a=[0] * 8, b=[1] * 8))
    final = comparisons(stored(folder, "frozen_payoff", a=[0] * 8, b=[1, -1] * 4, c=[5] * 8))
    assert findings([*wins, *final]) == [
        'In the final score, "c" is really better than "a": the difference is 5.',
        'In the final score, any difference of "b" from "a" could be chance. More repeats would '
        "show a smaller one.",
        '"b" is really better than "a" in wins.',
    ]


@pytest.mark.parametrize("family", [1, 7, 70])
def test_the_repeats_said_to_be_needed_are_those_that_the_test_needs(family):
    def is_real(differences):
        return signed_rank(differences)[0] * family <= 0.05

    fewest, dice = fewest_repeats(family), np.random.default_rng(1)
    assert (is_real(np.ones(fewest - 1)), is_real(np.ones(fewest))) == (False, True)
    found = [is_real(each) for each in dice.normal(1, 1, (300, enough_repeats(family)))]
    assert 0.75 < np.mean(found) < 0.95


def test_a_band_holds_the_middle_half_and_a_short_run_keeps_its_last_value(folder):
    curves = [Curve(np.array([1, 2, 3]), np.full(3, level)) for level in (0, 10, 30, 40)]
    (cell,) = stored(folder, "c", a=[*curves, Curve(np.array([1, 2]), np.array([100, 20]))]).cells
    band = cell.band("c")
    assert np.array(band) == pytest.approx(
        np.array([[1, 2, 3], [10, 10, 10], [30, 20, 20], [40, 30, 30]])
    )
