"""Whether earlier rules leave a rule any state of its own. A set of rules is an integer's bits."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import accumulate
from operator import xor

from saga.engine.analysis.regions import Box, common, without

# A step is one look at one axis.
STEPS_A_RULE, STEPS_A_PLAN = 100_000, 2_000_000
_STEPS_A_SPLIT = 5


class GaveUp(Exception):
    """The search has used up its steps."""


class Cover:
    """An index of the rules that match at each point of each axis."""

    def __init__(self, boxes: Mapping[int, Box], whole: Box) -> None:
        self._boxes, self._whole = boxes, whole
        self._plan_steps, self._steps = STEPS_A_PLAN, 0
        testing: dict[Hashable, list[int]] = defaultdict(list)
        for rule, box in boxes.items():
            for axis in box:
                testing[axis].append(rule)
        self._axes: dict[Hashable, tuple[list[float], list[int]]] = {}
        for axis, rules in testing.items():
            toggles: dict[float, int] = defaultdict(int)
            for rule in rules:
                for edge in boxes[rule][axis]:
                    toggles[edge] ^= 1 << rule
            edges, others = sorted(toggles), ~sum(1 << rule for rule in rules)
            self._axes[axis] = edges, list(accumulate(map(toggles.pop, edges), xor, initial=others))

    def hiders(self, box: Box, earlier: int) -> list[int]:
        """Give some of the `earlier` rules that between them match all of a box, or none.

        Raises GaveUp.
        """
        self._steps = allowed = min(STEPS_A_RULE, self._plan_steps)
        try:
            return self._search(box, earlier)
        finally:
            self._plan_steps -= allowed - self._steps

    def _search(self, box: Box, earlier: int) -> list[int]:
        at_both = self._at_corner(box, earlier, top=False)
        for rule in _members(at_both and self._at_corner(box, at_both, top=True)):
            if not any(True for _ in self._outside(box, rule)):
                return [rule]
        used, waiting = 0, [box]
        while waiting:
            piece = waiting.pop()
            found = self._at_corner(piece, earlier, top=False)
            at_top = found and self._at_corner(piece, earlier, top=True)
            if not at_top:
                return []
            found = found & at_top or found
            rule = next(_members(found & used or found))
            used |= 1 << rule
            waiting += self._outside(piece, rule)
        return list(_members(used))

    def _at_corner(self, box: Box, rules: int, top: bool) -> int:
        """Keep the rules that match at a box's lowest or highest corner."""
        # The box's own axes come first and are free: they settle most rules of most plans.
        for axis in box:
            rules &= self._at_end(axis, box, top)
        for axis in self._axes:
            if not rules:
                break
            self._spend(1)
            if axis not in box:
                rules &= self._at_end(axis, self._whole, top)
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
