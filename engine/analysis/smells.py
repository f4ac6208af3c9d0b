"""Rules that can have no effect, found from the plan alone. Rules that are off are left out."""

from collections.abc import Hashable, Iterator
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from saga.engine.analysis.hiding import Cover, GaveUp
from saga.engine.analysis.regions import Box, Space
from saga.engine.rules.encoding import pattern_words
from saga.engine.rules.plan import Action, Condition, Plan, Rule, Variable, start_message
from saga.engine.rules.schema import INTERNAL, Schema
from saga.engine.rules.wiring import width


class Smell(NamedTuple):
    """What is wrong with the rule at a place. It is "unsure" if the search for hiders gave up."""

    rule: int
    kind: Literal["never", "deaf", "duplicate", "hidden", "unsure"]
    others: tuple[int, ...] = ()  # its twin, or the rules that hide it
    conditions: tuple[Condition, ...] = ()  # those that cannot hold


def smells(plan: Plan, schema: Schema) -> Iterator[Smell]:
    """Give at most one smell a rule, in order."""
    space = Space(plan, schema)
    boxes = {place: space.box(rule) for place, rule in enumerate(plan.rules) if not rule.off}
    cover = Cover(boxes, space.whole) if plan.select == "first" else None
    unheard, blockers = _unheard(plan, schema), Blockers(schema)
    firsts: dict[Hashable, int] = {}
    for place, box in boxes.items():
        rule = plan.rules[place]
        if not all(box.values()):
            yield Smell(place, "never", conditions=_clashing(rule, box, space))
        elif waiting := tuple(c for c in rule.conditions if c in unheard):
            yield Smell(place, "deaf", conditions=waiting)
        elif (twin := firsts.setdefault(rule.says, place)) != place:
            yield Smell(place, "duplicate", (twin,))
        elif cover:
            try:
                if hiders := cover.hiders(box, blockers.of(rule)):
                    yield Smell(place, "hidden", tuple(hiders))
                    continue
            except GaveUp:
                yield Smell(place, "unsure")
            blockers.add(place, rule)


def _clashing(rule: Rule, box: Box, space: Space) -> tuple[Condition, ...]:
    axis = next(axis for axis, edges in box.items() if not edges)
    return tuple(c for c in rule.conditions if axis in space.box(Rule((c,))))


def _unheard(plan: Plan, schema: Schema) -> set[Condition]:
    """Find the Internal conditions that no message can fit. A posted # may be either bit."""
    rules = [rule for rule in plan.rules if not rule.off]
    first = start_message(plan.bits)
    if plan.wired:
        first = ("#" * sum(map(width, schema.sensors))).rjust(plan.bits, "1")
        rules = rules if plan.cycles > 1 else []  # the next move's input replaces what they post
    posted = {first, *(rule.message or "0" for rule in rules)}
    ones, wild = np.array([pattern_words(message) for message in posted]).T
    unheard = set()
    for condition in {c for rule in plan.rules for c in rule.conditions if c.sensor == INTERNAL}:
        wanted, free = pattern_words(str(condition.arguments[0]))
        if not condition.negated and ((ones ^ wanted) & ~(wild | free)).all():
            unheard.add(condition)
    return unheard


class Blockers:
    """The rules so far that, whenever they match, surely keep a later one from having an effect."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._by_actions: dict[frozenset[Action], int] = {}
        self._sure_by_names: dict[frozenset[str], int] = {}  # those whose actions never fail
        self._rivals = cache(self._find_rivals)

    def add(self, place: int, rule: Rule) -> None:
        actions = frozenset(rule.actions)
        self._by_actions[actions] = self._by_actions.get(actions, 0) | 1 << place
        if not any(map(self._may_fail, actions)):
            names = frozenset(action.name for action in actions)
            self._sure_by_names[names] = self._sure_by_names.get(names, 0) | 1 << place

    def of(self, rule: Rule) -> int:
        if not rule.actions:  # all that it does is post, and only the first rule to match does
            return sum(self._sure_by_names.values())
        same = self._by_actions.get(frozenset(rule.actions), 0)  # possible whenever its own are
        if len(rule.actions) > 1:  # it may share one action with an earlier rule, and add another
            return same
        # An earlier rule may be blocked itself, so whatever blocks it must block this one too.
        rivals = self._rivals(frozenset([rule.actions[0].name]))
        return same | sum(
            rules
            for names, rules in self._sure_by_names.items()
            if names & rivals and self._rivals(names) <= rivals
        )

    def _may_fail(self, action: Action) -> bool:
        value, schema = action.value, self._schema
        is_unknown = isinstance(value, Variable) and schema.sensor[value.sensor].may_be_missing
        return is_unknown or schema.action[action.name].may_be_impossible

    def _find_rivals(self, names: frozenset[str]) -> set[str]:
        schema = self._schema
        return {other for other in schema.action if any(schema.conflict(n, other) for n in names)}
