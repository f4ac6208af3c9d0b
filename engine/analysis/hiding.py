"""Whether earlier rules leave a rule any state of its own. A set of rules is an integer's bits."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import accumulate
from operator import xor

from saga.engine.analysis.regions import Box, common, without

# Work is counted in steps of about a microsecond. Each rule has a few that the plan's budget does
# not pay for, enough to find a single rule that hides it.
STEPS_A_RULE, STEPS_A_PLAN, _FREE_STEPS = 100_000, 400_000, 80
_STEPS_A_SPLIT, _LOOKS_A_STEP = 2, 6
MOST_HIDERS = 10_000  # the index grows with the square of its rules, so later ones are left out
_ENDS = False, True  # whether it is the top one


class GaveUp(Exception):
    """The search has used up its steps."""


class Cover:
    """An index of the rules that match at each point of each axis."""

    def __init__(self, boxes: Mapping[int, Box], whole: Box) -> None:
        boxes = {rule: box for rule, box in boxes.items() if rule < MOST_HIDERS}
        self._boxes, self._whole = boxes, whole
        self._plan_steps, self._steps = STEPS_A_PLAN, 0
        testing: dict[Hashable, list[int]] = defaultdict(list)
        for rule, box in boxes.items():
            for axis in box:
                testing[axis].append(rule)
        self._everyone = everyone = sum(1 << rule for rule in boxes)
        self._axes: dict[Hashable, tuple[list[float], list[int]]] = {}
        for axis, rules in testing.items():
            toggles: dict[float, int] = defaultdict(int)
            for rule in rules:
                for edge in boxes[rule][axis]:
                    toggles[edge] ^= 1 << rule
            edges, others = sorted(toggles), everyone - sum(1 << rule for rule in rules)
            self._axes[axis] = edges, list(accumulate(map(toggles.pop, edges), xor, initial=others))
        # For each axis: the rules that match all along it, and those that do at either end.
        self._throughout = {axis: matching[0] for axis, (_, matching) in self._axes.items()}
        self._ends = [{axis: self._at_end(axis, whole, top) for axis in testing} for top in _ENDS]

    def hiders(self, box: Box, earlier: int) -> list[int]:
        """Give some of the `earlier` rules that between them match all of a box, or none.

        Raises GaveUp.
        """
        self._steps = allowed = _FREE_STEPS + min(STEPS_A_RULE, self._plan_steps)
        try:
            return self._search(box, earlier & self._everyone)
        finally:
            self._plan_steps = max(
                self._plan_steps - max(allowed - _FREE_STEPS - self._steps, 0), 0
            )

    def _search(self, box: Box, earlier: int) -> list[int]:
        low, high = (self._at_corner(box, earlier, top) for top in _ENDS)
        for rule in _members(self._elsewhere(box, low & high, self._throughout)):
            if next(self._outside(box, rule), None) is None:
                return [rule]
        used, waiting = 0, [box]
        while waiting:
            piece, corners = waiting.pop(), []
            for top in _ENDS:
                found = self._elsewhere(
                    piece, self._at_corner(piece, earlier, top), self._ends[top]
                )
                if not found:
                    return []
                corners.append(found)
            if not self._plan_steps:
                raise GaveUp
            self._spend(len(piece))
            found = corners[0] & corners[1] or corners[0]
            rule = next(_members(found & used or found))
            used |= 1 << rule
            waiting += self._outside(piece, rule)
        return list(_members(used))

    def _at_corner(self, box: Box, rules: int, top: bool) -> int:
        """Keep the rules that match at the lowest or highest end of each of a box's own axes."""
        for axis in box:
            if axis in self._axes:
                rules &= self._at_end(axis, box, top)
        return rules

    def _elsewhere(self, box: Box, rules: int, matching: Mapping[Hashable, int]) -> int:
        """Keep the rules that are `matching` on every axis that a box does not narrow."""
        looked = 0
        for axis, kept in matching.items():
            if not rules:
                break
            looked += 1
            if axis not in box:
                rules &= kept
        self._spend(looked // _LOOKS_A_STEP)
        return rules

    def _at_end(self, axis: Hashable, box: Box, top: bool) -> int:
        edges, matching = self._axes[axis]
        end = box[axis][-top]
        place = bisect_right(edges, end)
        return matching[place - (top and place > 0 and edges[place - 1] == end)]

    def _outside(self, box: Box, rule: int) -> Iterator[Box]:
        """Cut into boxes the part of a box in which a rule does not match."""
        inside = dict(box)
        for axis, edges in self._boxes[rule].items():
            self._spend(_STEPS_A_SPLIT)
            own = inside.get(axis, self._whole[axis])
            if rest := without(own, edges):
                yield {**inside, axis: rest}
            inside[axis] = common(own, edges)

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise GaveUp


def _members(rules: int) -> Iterator[int]:
    while rules:
        lowest = rules & -rules
        yield lowest.bit_length() - 1
        rules ^= lowest
