"""Rules that can have no effect, found from the plan alone. Rules that are off are left out."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from saga.engine.analysis.hiding import Cover, GaveUp
from saga.engine.analysis.regions import Box, Space
from saga.engine.common.plurals import listed
from saga.engine.export.rules import conditions_text
from saga.engine.export.tidying import may_ban, names_action
from saga.engine.rules.derived import formulas_of, own_sensors, with_derived
from saga.engine.rules.encoding import pattern_words
from saga.engine.rules.formulas import params_in, sensors_in
from saga.engine.rules.plan import Action, Condition, Guard, Plan, Rule, start_message
from saga.engine.rules.schema import INTERNAL, Schema
from saga.engine.rules.wiring import width

MOST_NAMED = 3


class Smell(NamedTuple):
    """What is wrong with the rule at a place. It is "unsure" if the search for hiders gave up."""

    rule: int
    kind: Literal["never", "deaf", "banned", "duplicate", "hidden", "unsure"]
    others: tuple[int, ...] = ()  # its twin, the rules that hide it, or the guards that ban it
    conditions: tuple[Condition, ...] = ()  # those that cannot hold


def smells(plan: Plan, schema: Schema) -> Iterator[Smell]:
    """Give at most one smell a rule, in order."""
    space = Space(plan, schema)
    boxes = {place: space.box(rule) for place, rule in enumerate(plan.rules) if not rule.off}
    cover = Cover(boxes, space.whole) if plan.select == "first" else None
    unheard, blockers = _unheard(plan, schema), Blockers(plan, schema, space)
    banning = _banning(plan, schema, space)
    firsts: dict[Hashable, int] = {}
    for place, box in boxes.items():
        rule = plan.rules[place]
        if not all(box.values()):
            yield Smell(place, "never", conditions=_clashing(rule, box, space))
        elif waiting := tuple(c for c in rule.conditions if c in unheard):
            yield Smell(place, "deaf", conditions=waiting)
        elif guards := banning(rule, box):
            yield Smell(place, "banned", guards)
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


def smell_text(smell: Smell, plan: Plan, schema: Schema, mention: Callable[[int], str]) -> str:
    """Say what is wrong, to follow the rule's name. `mention` names the rule at a place."""
    schema = with_derived(schema, replace(plan, rules=(plan.rules[smell.rule],)))
    alone = (Rule((each,), spelling=plan.rules[smell.rule].spelling) for each in smell.conditions)
    tests = listed([conditions_text(rule, schema, plan.tags) for rule in alone], most=MOST_NAMED)
    if smell.kind == "never":
        sensor = schema.sensor.get(name := smell.conditions[0].sensor)
        if sensor and not (sensor.may_be_missing or smell.conditions[0].arguments):
            return f"can never match: {name} is never missing"
        domain = f" ({sensor.domain})" if sensor else ""
        return f"can never match: no value of {name}{domain} fits {tests}"
    if smell.kind == "deaf":
        return f"can never match: no rule posts a message that fits {tests}"
    names = [guard_name(plan, n) if smell.kind == "banned" else mention(n) for n in smell.others]
    others = "one of " * (len(names) > 1) + listed(names, most=MOST_NAMED)
    if smell.kind == "banned":
        return f"can never fire: {others} bans its action whenever it matches"
    if smell.kind == "duplicate":
        return f"is a duplicate of {others}"
    return f"can never fire: {others} matches whenever it does"


def guard_name(plan: Plan, place: int) -> str:
    line = plan.guards[place].line
    return f"the guard on line {line}" if line else f"guard {place + 1}"


def unused_names(plan: Plan) -> list[str]:
    """List the params and lets on which no rule or guard depends."""
    owners: tuple[Rule | Guard, ...] = (*plan.guards, *plan.rules)
    tested = [c for owner in owners for c in owner.conditions]
    formulas = [*(f for owner in owners for f in formulas_of(owner)), *(c.formula for c in tested)]
    used = {c.sensor for c in tested} | {
        n for f in formulas for n in (*sensors_in(f), *params_in(f))
    }
    for name, formula in reversed(list(plan.lets.items())):
        if name in used:
            used |= {*sensors_in(formula), *params_in(formula)}
    return [name for name in (*plan.params, *plan.lets) if name not in used]


def idle_guards(plan: Plan, schema: Schema) -> list[int]:
    """List the places of the guards whose conditions can never hold."""
    space = Space(plan, schema)
    return [place for place, guard in enumerate(plan.guards) if not all(space.box(guard).values())]


def _banning(plan: Plan, schema: Schema, space: Space) -> Callable[[Rule, Box], tuple[int, ...]]:
    """Make a finder of guards that between them ban a rule throughout its box."""
    boxes = {place: space.box(guard) for place, guard in enumerate(plan.guards)}
    boxes = {place: box for place, box in boxes.items() if all(box.values())}
    cover = Cover(boxes, space.whole)

    @cache
    def against(actions: tuple[Action, ...]) -> int:
        named = (n for n in boxes if any(names_action(plan.guards[n], a, schema) for a in actions))
        return sum(1 << place for place in named)

    def banning(rule: Rule, box: Box) -> tuple[int, ...]:
        with suppress(GaveUp):
            if boxes and (guards := against(rule.actions)):
                return tuple(cover.hiders(box, guards))
        return ()

    return banning


def _clashing(rule: Rule, box: Box, space: Space) -> tuple[Condition, ...]:
    axis = next(axis for axis, edges in box.items() if not edges)
    return tuple(c for c in rule.conditions if axis in space.box(Rule((c,))))


def _unheard(plan: Plan, schema: Schema) -> set[Condition]:
    """Find the Internal conditions that no message can fit. A posted # may be either bit."""
    rules = [rule for rule in plan.rules if not rule.off]
    first = start_message(plan.bits)
    if plan.wired:
        first = ("#" * sum(map(width, own_sensors(schema)))).rjust(plan.bits, "1")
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

    def __init__(self, plan: Plan, schema: Schema, space: Space) -> None:
        self._guards, self._schema, self._space = plan.guards, schema, space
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
        return (
            self._schema.action[action.name].may_be_impossible
            or self._space.may_be_missing(action.value)
            or any(may_ban(guard, action, self._schema) for guard in self._guards)
        )

    def _find_rivals(self, names: frozenset[str]) -> set[str]:
        schema = self._schema
        return {other for other in schema.action if any(schema.conflict(n, other) for n in names)}
