"""Which of a plan's deeds make up one role: those that follow each other more than by chance.

This is greedy modularity (Clauset, Newman and Moore, 2004) on the graph of activations.
"""

from collections.abc import Collection, Sequence

import numpy as np

from saga.engine.analysis.activations import Activation
from saga.engine.rules.grouping import Roles

MOST_DEEDS = 4  # in one role, which is named after them all
LEAST_GAIN = 0.01  # in modularity, so that a chance meeting joins nothing


def roles_from(activations: Sequence[Activation], named: Collection[str] = ()) -> Roles:
    """Join deeds into two roles or more. The author's own groups, `named`, are left alone."""
    links = [each for each in activations if each.source is not None]
    deeds = list(dict.fromkeys(str(key) for each in links for key in (each.source, each.target)))
    number, shares = {deed: n for n, deed in enumerate(deeds)}, np.zeros((len(deeds), len(deeds)))
    for source, target, times, _ in links:
        shares[number[str(source)], number[target]] += times
    uses = shares.sum(axis=0)
    shares = (shares + shares.T) / max(2 * shares.sum(), 1)
    roles = [[deed] for deed in deeds]
    while len(roles) > 2:
        busy = shares.sum(axis=1)
        sizes = np.array([MOST_DEEDS if role[0] in named else len(role) for role in roles])
        gains = np.triu(2 * (shares - np.outer(busy, busy)), 1)
        gains[np.add.outer(sizes, sizes) > MOST_DEEDS] = 0
        kept, joined = np.unravel_index(gains.argmax(), gains.shape)
        if gains[kept, joined] < LEAST_GAIN:
            break
        shares[kept] += shares[joined]
        shares[:, kept] += shares[:, joined]
        shares = np.delete(np.delete(shares, joined, 0), joined, 1)
        roles[kept] += roles.pop(joined)
    for role in roles:
        role.sort(key=lambda deed: -uses[number[deed]])
    return {deed: ", ".join(role) for role in roles for deed in role if len(role) > 1}
