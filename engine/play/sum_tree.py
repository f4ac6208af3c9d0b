"""A binary tree of sums over a plan's bids, from which a rule is drawn in a few steps.

Bids become whole-number weights, which add up exactly and quickly. A rule may weigh more than its
bid is worth, but never less. So whatever raises a strength during an episode calls `reweigh`, and
whatever changes a rule calls `weigh_again`.
"""

import numpy as np

from saga.engine.dice import Dice, below
from saga.engine.jit import inlined, kernel
from saga.engine.play.game import Game
from saga.engine.play.matching import bid_by
from saga.engine.records import Array
from saga.engine.rules.arrays import PlanHead

_TOP_WEIGHT, _MOST_WEIGHT = 2.0**36, 2.0**44  # of the highest bid; of any, lest the sums overflow
_LEAST_TOP_BID = 1e-290  # lest the weight for a bid of 1 overflow


@inlined
def weight_of(game: Game, rule: int) -> float:
    """Give a rule's bid as a weight."""
    weight = bid_by(game.rules.heads[np.uint64(rule)]) * game.play_state.weight_a_bid
    return float(weight if weight < _MOST_WEIGHT else _MOST_WEIGHT)  # an infinite bid gives NaN


@inlined
def set_weight(game: Game, plan: PlanHead, rule: int, weight: int) -> None:
    """Set a rule's weight."""
    sum_tree, node = game.auction.sum_tree, game.play_state.leaves + rule - plan.first
    sum_tree[np.uint64(node)] = weight
    while node > 1:
        weight += sum_tree[np.uint64(node ^ 1)]
        node >>= 1
        sum_tree[np.uint64(node)] = weight


@inlined
def reweigh(game: Game, plan: PlanHead, rules: Array) -> None:
    """Bring the weights of some rules up to date."""
    for rule in rules[: len(rules) if game.play_state.weighed else 0]:
        if weight_of(game, rule) < _MOST_WEIGHT:
            set_weight(game, plan, rule, int(weight_of(game, rule)) + 1)
        else:
            game.play_state.weighed = False


@kernel
def weigh_again(game: Game, rule: int) -> None:
    """Take in a rule that is new or changed."""
    play_state, plan = game.play_state, game.plans[game.seats[0].plan]
    play_state.weighed &= rule - plan.first < play_state.leaves and not play_state.grouped
    game.auction.aside[0] = rule
    reweigh(game, plan, game.auction.aside[:1])


@kernel
def weigh_all(game: Game, plan: PlanHead) -> None:
    sum_tree, play_state = game.auction.sum_tree, game.play_state
    leaves, highest = 1, _LEAST_TOP_BID
    while leaves < plan.count:
        leaves *= 2
    for head in game.rules.heads[plan.first :][: plan.count]:
        highest = max(highest, bid_by(head))
    play_state.leaves, play_state.weight_a_bid = leaves, _TOP_WEIGHT / highest
    play_state.weighed = True
    for place in range(plan.count):
        sum_tree[np.uint64(leaves + place)] = int(weight_of(game, plan.first + place)) + 1
    for leaf in range(leaves + plan.count, 2 * leaves):
        sum_tree[np.uint64(leaf)] = 0
    for node in range(leaves - 1, 0, -1):
        sum_tree[np.uint64(node)] = (
            sum_tree[np.uint64(2 * node)] + sum_tree[np.uint64(2 * node + 1)]
        )


@inlined
def draw_point(game: Game, plan: PlanHead, dice: Dice) -> tuple[int, int]:
    """Give the rule that owns a point drawn from the total, and the point's place in its weight."""
    sum_tree, leaves = game.auction.sum_tree, game.play_state.leaves
    node, point, width = 1, below(dice, sum_tree[1]), 1
    while width < leaves:
        left = sum_tree[np.uint64(2 * node)]
        goes_right = int(point >= left)  # a branch on this could never be predicted
        node, point, width = 2 * node + goes_right, point - (left & -goes_right), 2 * width
    return int(plan.first + min(node - leaves, plan.count - 1)), point  # even if all weights are 0
