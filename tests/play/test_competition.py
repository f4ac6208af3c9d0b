from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from saga.engine.dice import Dice
from saga.engine.play.competition import auction, rank
from saga.engine.play.game import Candidate
from saga.engine.records import new_record, new_records

pytestmark = pytest.mark.usefixtures("plain_python")


def candidates(bids):
    bidders = new_records(Candidate, len(bids) + 1)
    bidders["rule"][:-1], bidders["bid"][:-1] = range(len(bids)), bids
    return bidders


def winners(bids, sure, places, draws):
    dice, drawn = new_record(Dice), Counter()
    for _ in range(draws):
        bidders = candidates(bids)
        auction(bidders, len(bids), sure, places, dice)
        drawn[tuple(bidders["rule"][:places].tolist())] += 1
    return drawn


def test_the_auction_is_a_roulette_without_replacement():
    bids, draws = [1, 3, 6], 4000
    drawn = winners(bids, 0, 2, draws)
    assert set(drawn) == set(permutations(range(3), 2))
    for (first, second), count in drawn.items():
        expected = draws * bids[first] / 10 * bids[second] / (10 - bids[first])
        assert abs(count - expected) < 3.5 * expected**0.5


def test_a_sure_place_is_not_auctioned():
    assert set(winners([1e-9, 5, 5], 1, 2, 50)) == {(0, 1), (0, 2)}


@pytest.mark.parametrize("count", [0, 1, 2, 3, 7, 60])
def test_ranking_is_by_bid_and_then_by_order(count):
    bids = np.random.default_rng(count).integers(5, size=count).tolist()
    bidders = candidates(bids)
    rank(bidders, count)
    assert bidders["rule"][:count].tolist() == sorted(range(count), key=lambda rule: -bids[rule])
