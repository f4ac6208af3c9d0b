"""A plan in plain sentences."""

import math
from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill
from typing import NamedTuple

from saga.engine.common.plurals import counted, listed
from saga.engine.common.settings import as_text
from saga.engine.export.ranking import bids_of, ranking
from saga.engine.export.tidying import telling_actions, telling_conditions, with_unique_labels
from saga.engine.rules.mixes import MIX_NOTE, is_mix
from saga.engine.rules.plan import Action, Argument, Condition, Plan, Rule, Variable, start_message
from saga.engine.rules.schema import (
    INTERNAL,
    Boolean,
    Cyclic,
    Identifier,
    Linear,
    Order,
    Pattern,
    Schema,
    Tree,
)
from saga.engine.rules.wiring import width
from saga.grammar.spelling import quote, spell_name, spell_value

_WIDTH, _MOST_LEAVES = 96, 6


class Firing(NamedTuple):
    """How often each rule of a plan acted: in frozen play or, with no `episodes`, in its run."""

    fires: Sequence[int]
    episodes: int = 0
    moves: int = 0  # none if the world has two players
    uncovered: int = 0


def english_text(plan: Plan, schema: Schema, firing: Firing | None = None) -> str:
    rules, places = with_unique_labels(plan.rules), ranking(plan, schema)
    paragraphs = [_wrapped(" ".join(_preface(plan, schema, firing)))]
    paragraphs += [_wrapped(MIX_NOTE)] * is_mix(plan)
    bids = bids_of(plan, schema) if plan.votes else []
    for number, place in enumerate(places, 1):
        rule, margin = rules[place], " " * len(f"{number}. ")
        label = "" if rule.label is None else f"{spell_name(rule.label)}: "
        lines = [_wrapped(f"{number}. {label}{sentence(rule, schema, plan.tags)}", margin)]
        if bids:
            lines.append(f"{margin}It bids {bids[place]:.4g}.")
        if firing:
            lines.append(margin + _how_often(firing, firing.fires[place]))
        paragraphs.append("\n".join(lines))
    for rule in (rule for rule in rules if rule.off):
        paragraphs.append(_wrapped(f"Switched off: {sentence(rule, schema, plan.tags)}"))
    ending = "If no rule applies, the world makes its default move."
    if firing and firing.moves:
        ending += f" That happened on {_share(firing.uncovered, firing.moves)}."
    return "\n\n".join([*paragraphs, _wrapped(ending)]) + "\n"


def sentence(rule: Rule, schema: Schema, tags: Mapping[str, str] | None = None) -> str:
    """Say what one rule does."""
    names = {pattern: spell_name(name) for name, pattern in reversed(dict(tags or {}).items())}
    tests = [_test(condition, schema, names) for condition in telling_conditions(rule, schema)]
    deeds = [_deed(action, schema.action[action.name]) for action in telling_actions(rule, schema)]
    deeds = deeds or ["choose no action"]
    if rule.message and rule.message.strip("0"):
        deeds.append(f"post the message {names.get(rule.message, rule.message)}")
    start = f"If {' and '.join(tests)}, then" if tests else "In any case,"
    return f"{start} {listed(deeds)}."


def _preface(plan: Plan, schema: Schema, firing: Firing | None) -> Iterator[str]:
    options = ", ".join(f"{key}={spell_value(as_text(v))}" for key, v in plan.options.items())
    world = f" for {spell_value(plan.world)}" if plan.world else ""
    yield f"A plan of {counted(len(plan.rules), 'rule')}{world}{f' ({options})' * bool(options)}."
    if plan.select == "bid":
        yield "They are listed by bid, which is strength times specificity, highest first."
    if plan.votes:
        yield f"Of the rules that apply, only the first {plan.messages} count. Add up their bids"
        yield "for each action, and put the first rule for the highest total ahead of the others."
    if schema.groups is None:
        yield "On each move, follow the first rule that applies and chooses an action."
    else:
        yield "On each move, follow every rule that applies, from the top, but skip one whose"
        yield "action conflicts with an action already chosen."
        for group in schema.groups:
            yield f"Choose at most one of {listed(list(map(spell_name, group)))}."
    if any(action.may_be_impossible for action in schema.actions):
        yield "A rule does not apply while its action is impossible."
    if any(sensor.may_be_missing for sensor in schema.sensors):
        yield "A rule does not apply while a value that it needs is missing."
    yield from _about_messages(plan, schema)
    if firing and firing.episodes:
        yield f"The counts come from playing {counted(firing.episodes, 'episode')}."


def _about_messages(plan: Plan, schema: Schema) -> Iterator[str]:
    if plan.cycles > 1:
        yield f"Go through the rules in this way up to {plan.cycles} times a move, stopping early"
        yield "if none applies. Only the actions of the last time that any did are taken."
    if plan.wired or any(c.sensor == INTERNAL for rule in plan.rules for c in rule.conditions):
        is_one = plan.select == "first" or plan.messages == 1
        who = "first rule" if is_one else f"first {plan.messages} rules"
        when = "the time before" if plan.cycles > 1 or plan.wired else "on the move before"
        yield f"Messages come from the {who} followed {when}, and are all 0 unless"
        yield "the rule says otherwise."
        if any("#" in (rule.message or "") for rule in plan.rules):
            yield "A # in a posted message keeps that bit of the message that the rule fitted."
        if not plan.wired:
            yield f"An episode starts with {start_message(plan.bits)}."
    if plan.wired:
        tag = "1" * (plan.bits - sum(map(width, schema.sensors)))
        parts = [*filter(None, [tag]), *(spell_name(sensor.name) for sensor in schema.sensors)]
        action = schema.actions[0]
        yield f"Each move starts with one message, made of {listed(parts)}."
        yield f"If no rule chooses an action, {spell_name(action.name)} is the last"
        yield f"{counted(width(action), 'bit')} of the top message, where a # counts as 0."


def _how_often(firing: Firing, fires: int) -> str:
    if not fires:
        return "It never fired." if firing.episodes else "It never fired while learning."
    if firing.moves:
        return f"It fired on {_share(fires, firing.moves)}."
    times = "once" if fires == 1 else f"{fires:,} times"
    return f"It fired {times}{'' if firing.episodes else ' while learning'}."


def _share(part: int, moves: int) -> str:
    return f"{part:,} of {moves:,} moves ({part / moves:.1%})"


def _test(condition: Condition, schema: Schema, tags: Mapping[str, str]) -> str:
    arguments, negated = condition.arguments, condition.negated
    if condition.sensor == INTERNAL:
        pattern = str(arguments[0])
        verb = "fits" if "#" in pattern else "is"
        return f"{'no' if negated else 'a'} message {verb} {tags.get(pattern, pattern)}"
    sensor, name = schema.sensor[condition.sensor], spell_name(condition.sensor)
    is_ = "is not" if negated else "is"
    if isinstance(sensor, Boolean):
        return f"{name} is {as_text(arguments[0] != negated)}"
    if isinstance(sensor, Pattern):
        return f"{name} {'does not fit' if negated else 'fits'} {arguments[0]}"
    if isinstance(sensor, Linear):
        return f"{name} {_range(sensor, *arguments, negated=negated)}"
    words = list(map(_value, arguments))
    if isinstance(sensor, Cyclic):
        arc = words[0] if words[0] == words[1] else f"from {words[0]} round to {words[1]}"
        return f"{name} {is_} {arc}"
    if isinstance(sensor, Tree):
        leaves = [n for n in sensor.under(str(arguments[0]))[1:] if not sensor.children.get(n)]
        if 0 < len(leaves) <= _MOST_LEAVES:
            return f"{name} {is_} {words[0]} ({listed(list(map(_value, leaves)), 'or')})"
        return f"{name} {is_} {'any kind of ' * bool(leaves)}{words[0]}"
    return f"{name} {is_} {listed(words, 'or')}"


def _range(sensor: Linear, low: Argument, high: Argument, *, negated: bool) -> str:
    if low == high:
        return f"is {'not ' * negated}{_value(low)}"
    if (low, high) == (-math.inf, math.inf):
        return "is no number at all" if negated else "has a value"
    if isinstance(low, float | int) and low <= sensor.low and high != math.inf:
        return f"is {'above' if negated else 'at most'} {_value(high)}"
    if isinstance(high, float | int) and high >= sensor.high:
        return f"is {'below' if negated else 'at least'} {_value(low)}"
    return f"is {'not ' * negated}from {_value(low)} to {_value(high)}"


def _deed(action: Action, owner: Identifier) -> str:
    name = spell_name(action.name)
    return f"do {name}" if isinstance(owner, Order) else f"set {name} to {_value(action.value)}"


def _value(argument: Argument) -> str:
    if not isinstance(argument, Variable):
        return spell_name(argument) if isinstance(argument, str) else as_text(argument)
    offset = f" {'plus' if argument.offset > 0 else 'minus'} {as_text(abs(argument.offset))}"
    name = quote(argument.sensor) if argument.sensor.isdigit() else spell_name(argument.sensor)
    return name + offset * bool(argument.offset)


def _wrapped(text: str, margin: str = "") -> str:
    return fill(
        text, _WIDTH, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )
