"""Tree conditions: the interval from a node to the last node under it."""

import math

from saga.engine.dice import Dice, below, chance, coin
from saga.engine.jit import kernel
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING, Reading
from saga.engine.rules.conditions.term import Term

ROOT = 0


@kernel
def _node(term: Term) -> int:
    return int(term.condition.low)


@kernel
def _move_to(term: Term, node: int) -> bool:
    if node == NOTHING or node == _node(term):
        return False
    term.condition.low, term.condition.high = node, term.nodes[node].last
    return True


@kernel
def _is_under(nodes: Array, node: int, top: int) -> bool:
    return bool(top <= node <= nodes[top].last)


@kernel
def _child_avoiding(nodes: Array, parent: int, avoided: int, dice: Dice) -> int:
    """Draw a child of `parent` that does not have `avoided` under it."""
    chosen, found, child = NOTHING, 0, parent + 1
    while child <= nodes[parent].last:
        if not _is_under(nodes, avoided, child):
            found += 1
            chosen = child if below(dice, found) == 0 else chosen
        child = nodes[child].last + 1
    return chosen


@kernel
def specificity(term: Term) -> float:
    node = _node(term)
    share = float(term.nodes[node].leaves / term.nodes[ROOT].leaves)
    if term.condition.negated:
        return share
    return 1.0 if term.nodes[node].last == node and node != ROOT else 1.0 - share


@kernel
def holds_everything(term: Term) -> bool:
    return _node(term) == ROOT


@kernel
def randomise(term: Term, dice: Dice) -> None:
    term.condition.low = NOTHING
    _move_to(term, below(dice, term.domain.count))


@kernel
def pinpoint(term: Term, reading: Reading) -> None:
    term.condition.low = NOTHING
    _move_to(term, int(reading.value))


@kernel
def admit(term: Term, reading: Reading) -> bool:
    """Climb to the lowest common ancestor."""
    node = _node(term)
    while not _is_under(term.nodes, int(reading.value), node):
        node = term.nodes[node].parent
    return _move_to(term, node)


@kernel
def exclude(term: Term, reading: Reading, dice: Dice) -> bool:
    """Move to another child of the parent."""
    node = _node(term)
    parent = term.nodes[node].parent
    return node != ROOT and _move_to(term, _child_avoiding(term.nodes, parent, node, dice))


@kernel
def extend(term: Term, factor: float, dice: Dice) -> bool:
    """Climb to the parent or the grandparent."""
    node = term.nodes[_node(term)].parent
    if node > ROOT and coin(dice):
        node = term.nodes[node].parent
    return _move_to(term, node)


@kernel
def close_towards(term: Term, other: Term, reading: Reading, dice: Dice) -> bool:
    """Climb to the other's node."""
    return _is_under(term.nodes, _node(term), _node(other)) and _move_to(term, _node(other))


@kernel
def open_from(term: Term, other: Term, reading: Reading, dice: Dice) -> bool:
    """Descend to a child that does not hold the other's node."""
    node, avoided = _node(term), _node(other)
    if node == avoided or not _is_under(term.nodes, avoided, node):
        return False
    return _move_to(term, _child_avoiding(term.nodes, node, avoided, dice))


@kernel
def separate(term: Term, reading: Reading, other: Reading, dice: Dice) -> bool:
    """Hold a node above the one value, or NOT a node above the other."""
    held, shut_out = int(reading.value), NOTHING if math.isnan(other.value) else int(other.value)
    negated = shut_out != NOTHING and (_is_under(term.nodes, shut_out, held) or chance(dice, 0.3))
    node, avoided = (shut_out, held) if negated else (held, shut_out)
    if _is_under(term.nodes, avoided, node):
        return False
    while (
        node != ROOT and coin(dice) and not _is_under(term.nodes, avoided, term.nodes[node].parent)
    ):
        node = term.nodes[node].parent
    term.condition.low, term.condition.negated = NOTHING, negated
    return _move_to(term, node)


@kernel
def join(term: Term, other: Term) -> bool:
    if term.condition.negated or other.condition.negated:
        return bool(
            term.condition.negated == other.condition.negated and _node(term) == _node(other)
        )
    while not _is_under(term.nodes, _node(other), _node(term)):
        _move_to(term, term.nodes[_node(term)].parent)
    return True


@kernel
def meet(term: Term, other: Term) -> bool:
    if term.condition.negated or other.condition.negated:
        return False
    if _is_under(term.nodes, _node(other), _node(term)):
        _move_to(term, _node(other))
    return _is_under(term.nodes, _node(term), _node(other))
