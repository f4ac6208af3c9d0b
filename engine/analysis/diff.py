"""How two rules differ, and two plans."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal, NamedTuple

from saga.engine.common.settings import as_text
from saga.engine.export import actions_text
from saga.engine.export.bit_fields import has_bit_rules
from saga.engine.export.rules import (
    condition_text,
    conditions_text,
    definition_lines,
    guard_text,
    in_style,
)
from saga.engine.export.sentences import rule_words
from saga.engine.rules.pairing import paired
from saga.engine.rules.plan import Plan, Rule, Spelling
from saga.engine.rules.schema import Schema
from saga.grammar.tree import FLAGS


class Difference(NamedTuple):
    """One part of a rule or a plan, as text. None on a side that lacks it."""

    before: str | None
    after: str | None

    def __str__(self) -> str:
        if self.before and self.after:
            return f"{self.before} -> {self.after}"
        return f"+ {self.after}" if self.after else f"- {self.before}"


@dataclass(frozen=True)
class RuleChange:
    """A rule's places in the two plans. `moved` says that it changed its order among the rest."""

    kind: Literal["same", "changed", "added", "removed"]
    before: int | None
    after: int | None
    differences: tuple[Difference, ...] = ()
    moved: bool = False


@dataclass(frozen=True)
class PlanDiff:
    """`rules` follow the second plan's order, with each removed rule near where it stood."""

    settings: tuple[Difference, ...]
    rules: tuple[RuleChange, ...]

    def __bool__(self) -> bool:
        return bool(self.settings) or any(r.kind != "same" or r.moved for r in self.rules)


Parts = Mapping[Hashable, list[str]]


def _differences(before: Parts, after: Parts) -> Iterator[Difference]:
    for key in {**before, **after}:
        old, new = before.get(key, []), after.get(key, [])
        gone, come = [p for p in old if p not in new], [p for p in new if p not in old]
        yield from (Difference(*pair) for pair in zip_longest(gone, come))


def _rule_parts(rule: Rule, schema: Schema, strengths: bool, how: Spelling | None) -> Parts:
    parts: dict[Hashable, list[str]] = defaultdict(list)
    for each in rule.conditions:
        text = conditions_text(Rule((each,), spelling=how), schema) or condition_text(each, schema)
        parts["IF", each.sensor].append(text)
    parts["THEN"] = [actions_text(Rule((), (each,), spelling=how), schema) for each in rule.actions]
    parts["message"] = [f"({rule.message})"] if rule.message else []
    parts["label"] = [f"{rule.label}:"] if rule.label else []
    parts["group"] = [f"[group={rule.group}]"] if rule.group else []
    parts["flags"] = [f"[{flag}]" for flag in FLAGS if getattr(rule, flag)]
    parts["strength"] = [f"[strength={as_text(rule.strength)}]"] * strengths
    return parts


def _worded_parts(rule: Rule, plan: Plan, schema: Schema) -> Parts:
    tag, tests, deeds = rule_words(rule, plan, schema)
    parts: dict[Hashable, list[str]] = defaultdict(list)
    parts["tag"] = [f"tag {tag}"] * bool(tag)
    for test in tests:
        parts["IF", test.partition(" ")[0]].append(test)
    return {**parts, "THEN": deeds}


def rule_diff(
    before: Rule, after: Rule, schema: Schema, strengths: bool = False, plan: Plan | None = None
) -> tuple[Difference, ...]:
    """List the parts that differ, strength only if asked. Both rules are spelled alike.

    The bit rules of a `plan` are compared in words, unless only their bits show a difference.
    """
    how, in_words = Spelling() if before.spelling or after.spelling else None, list[Difference]()
    if plan and has_bit_rules(plan, schema):
        in_words += _differences(*(_worded_parts(rule, plan, schema) for rule in (before, after)))
    if in_words:
        before, after = (
            replace(r, conditions=(), actions=(), message=None) for r in (before, after)
        )
    rest = _differences(*(_rule_parts(rule, schema, strengths, how) for rule in (before, after)))
    return *in_words, *rest


def _longest_rise(numbers: list[int]) -> set[int]:
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(ends, number)
        previous[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    rise, last = set(), ends[-1] if ends else None
    while last is not None:
        rise.add(last)
        last = previous[last]
    return rise


def _plan_parts(plan: Plan, schema: Schema) -> Parts:
    values = {**plan.settings, **plan.options}
    guards: dict[Hashable, list[str]] = defaultdict(list)
    for guard in plan.guards:
        guards["never", guard.action].append(
            guard_text(in_style(guard, "plain"), schema, plan.tags)
        )
    named = *plan.params, *plan.lets
    lines = definition_lines(Plan(params=plan.params, lets=plan.lets), schema)
    return {
        "world": [f"world {plan.world}"],
        "select": [f"select {plan.select}"],
        **{("set", key): [f"{key}={as_text(value)}"] for key, value in values.items()},
        **{("tag", name): [f"tag {name} = {tag}"] for name, tag in plan.tags.items()},
        **{("seen", name): [f"seen {name} {ends}"] for name, ends in plan.seen.items()},
        **{("name", name): [line] for name, line in zip(named, lines, strict=True)},
        **guards,
    }


def plan_diff(
    before: Plan, after: Plan, schema: Schema, pairs: Mapping[int, int] | None = None
) -> PlanDiff:
    """Compare two plans, whose rules are `paired` unless it is known which is which.

    Strengths count only if both select by bid.
    """
    pairs = paired(before, after) if pairs is None else pairs
    bids = before.select == after.select == "bid"
    alike = after if (before.bits, before.wired) == (after.bits, after.wired) else None
    in_order = _longest_rise([pairs[place] for place in sorted(pairs)])
    removed = sorted(set(range(len(before.rules))) - set(pairs.values()), reverse=True)
    changes = []
    for place, rule in enumerate(after.rules):
        earlier = pairs.get(place)
        if earlier is None:
            changes.append(RuleChange("added", None, place))
            continue
        while earlier in in_order and removed and removed[-1] < earlier:
            changes.append(RuleChange("removed", removed.pop(), None))
        parts = rule_diff(before.rules[earlier], rule, schema, bids, alike)
        moved = earlier not in in_order
        changes.append(RuleChange("changed" if parts else "same", earlier, place, parts, moved))
    changes += [RuleChange("removed", place, None) for place in reversed(removed)]
    lines = _differences(_plan_parts(before, schema), _plan_parts(after, schema))
    return PlanDiff(tuple(lines), tuple(changes))
