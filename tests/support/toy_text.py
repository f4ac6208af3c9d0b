"""Exact mean payoffs in Gymnasium's toy-text environments, worked out from their own rules."""

from functools import cache

import gymnasium
import numpy as np

from saga.engine import export_plan, make_world

CARDS = [(card, (4 if card == 10 else 1) / 13) for card in range(1, 11)]


def _table_mean(env, choices):
    """Give the mean within the time limit, of the best among `choices(state)` at each state."""
    table = env.unwrapped.P
    roads = [(state, action) for state in table for action in choices(state)]
    rows = [(n, *end) for n, (state, action) in enumerate(roads) for end in table[state][action]]
    road, sum_tree, to, pay, over = map(np.array, zip(*rows, strict=True))
    firsts = np.searchsorted([state for state, _ in roads], range(len(table)))
    values = np.zeros(len(table))
    for _ in range(env.spec.max_episode_steps or 1000):
        worth = np.bincount(road, sum_tree * (pay + ~over * values[to]))
        values = np.maximum.reduceat(worth, firsts)
    return values @ env.unwrapped.initial_state_distrib


def _count(hard, ace):
    return hard + 10 if ace and hard <= 11 else hard


def _blackjack_mean(choices):
    """The deck is endless, the dealer sticks at 17, and a natural beats any other 21."""

    def drawn(then, hard, ace, *more):
        return sum(
            sum_tree * then(hard + card, ace or card == 1, *more) for card, sum_tree in CARDS
        )

    @cache
    def dealer(hard, ace, ours):
        if (theirs := _count(hard, ace)) < 17:
            return drawn(dealer, hard, ace, ours)
        return 1 if theirs > 21 else np.sign(ours - theirs)

    @cache
    def player(hard, ace, shown, dealt):
        if (ours := _count(hard, ace)) > 21:
            return -1
        stick = dealer(shown, shown == 1, ours)
        if dealt and ours == 21:
            stick = 1 - sum(sum_tree for card, sum_tree in CARDS if {card, shown} == {1, 10})
        worth = stick, drawn(player, hard, ace, shown, False)
        return max(worth[action] for action in choices((ours, shown, int(ours > hard))))

    return sum(
        p * q * drawn(player, own, own == 1, up, True) for own, p in CARDS for up, q in CARDS
    )


def _mean(env, choices):
    return _table_mean(env, choices) if hasattr(env.unwrapped, "P") else _blackjack_mean(choices)


def best_mean(name):
    env = gymnasium.make(name)
    return _mean(env, lambda state: range(env.action_space.n))


def exact_mean(name, plan):
    """Give the mean payoff of a plan that has no memory."""
    env, module = gymnasium.make(name), {}
    exec(export_plan(plan, make_world(f"gym:{name}").schema, "python"), module)
    mask_of = getattr(env.unwrapped, "action_mask", lambda state: np.ones(env.action_space.n))

    def choices(state):
        mask, sensors = mask_of(state), {f"obs_{n}": v for n, v in enumerate(np.ravel(state))}
        chosen = module["Policy"]().act(sensors, lambda name, value: mask[int(value)])
        return [int(chosen.get("action", mask.argmax()))]

    return _mean(env, choices)
