import itertools
import math

import numpy as np
import pytest

from saga.engine.experiments.statistics import (
    fisher,
    holm,
    mean_of,
    median_of,
    signed_rank,
)
from saga.engine.play.tally import student_t


@pytest.mark.parametrize(
    ("freedom", "tabled"), [(1, 12.7062), (2, 4.3027), (9, 2.2622), (19, 2.0930), (10**6, 1.96)]
)
def test_students_t_is_as_in_the_tables(freedom, tabled):
    assert student_t(freedom) == pytest.approx(tabled, abs=1e-4)


def test_the_interval_of_a_mean_is_that_of_students_sleep_data():
    gains = np.array([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4])
    assert mean_of(gains) == pytest.approx((1.58, 0.7001, 2.4599), abs=1e-4)


@pytest.mark.parametrize(("count", "ends"), [(6, (1, 6)), (20, (6, 15)), (100, (40, 61))])
def test_a_medians_interval_has_the_tabled_ranks(count, ends):
    assert median_of(np.arange(count, 0, -1.0)) == ((count + 1) / 2, *ends)


def test_five_values_give_a_median_no_interval():
    assert math.isnan(median_of(np.arange(5.0)).low)


@pytest.mark.parametrize("seed", range(8))
def test_the_signed_rank_test_counts_every_way_to_toss_the_signs(seed):
    differences = np.random.default_rng(seed).integers(-3, 6, 11).astype(float)
    kept = [each for each in differences if each]
    sizes = list(map(abs, kept))
    ranks = [sum(s < size for s in sizes) + (sizes.count(size) + 1) / 2 for size in sizes]
    seen = np.dot(ranks, np.sign(kept))
    tossed = np.dot(list(itertools.product((1, -1), repeat=len(kept))), ranks)
    p, direction = signed_rank(differences)
    assert (p, direction) == (pytest.approx(np.mean(abs(tossed) >= abs(seen))), np.sign(seen))


def test_with_many_pairs_it_has_the_textbooks_normal_form():
    count = 300
    differences = np.arange(1.0, count + 1) * np.where(np.arange(count) % 7 < 4, 1, -1)
    above = differences[differences > 0].sum()
    z = (above - count * (count + 1) / 4) / math.sqrt(count * (count + 1) * (2 * count + 1) / 24)
    assert signed_rank(differences) == (pytest.approx(math.erfc(z / math.sqrt(2))), 1)


def test_holm_raises_the_smallest_most_and_keeps_their_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_fishers_test_of_the_lady_tasting_tea():
    assert (fisher(4, 4, 0, 4), fisher(3, 4, 1, 4)) == pytest.approx((2 / 70, 34 / 70))
