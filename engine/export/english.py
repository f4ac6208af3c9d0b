"""A plan in plain sentences."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill
from types import MappingProxyType
from typing import NamedTuple

from saga.engine.common.numbers import number_text, percent_text
from saga.engine.common.plurals import counted, listed
from saga.engine.common.settings import as_text
from saga.engine.export.bit_fields import tag_bits
from saga.engine.export.ranking import bids_of, ranking
from saga.engine.export.sentences import guard_sentence, sentence
from saga.engine.export.tidying import (
    may_be_refused,
    telling_actions,
    telling_conditions,
    with_unique_labels,
)
from saga.engine.rules.derived import own_sensors, with_derived
from saga.engine.rules.formulas import Computed, formula_text
from saga.engine.rules.mixes import MIX_NOTE, is_mix
from saga.engine.rules.plan import Plan, Rule, start_message
from saga.engine.rules.schema import INTERNAL, Schema
from saga.engine.rules.wiring import width
from saga.grammar.spelling import spell_name, spell_value, spell_word

_WIDTH = 96


class Firing(NamedTuple):
    """How often each rule of a plan acted: in frozen play or, with no `episodes`, in its run."""

    fires: Sequence[int] = ()  # empty if they were not counted
    episodes: int = 0
    moves: int = 0  # none if the world has two players
    uncovered: int = 0
    dead: Mapping[int, str] = MappingProxyType({})  # why a rule can never fire, by its place
    result: str = ""  # a sentence on how well it played
    default_move: str = ""  # in the world's words


def english_text(plan: Plan, schema: Schema, firing: Firing | None = None) -> str:
    rules, places = with_unique_labels(plan.rules), ranking(plan, schema)
    schema, firing = with_derived(schema, plan), firing or Firing()
    paragraphs = [_wrapped(" ".join(_preface(plan, schema, firing)))]
    paragraphs += [_wrapped(MIX_NOTE)] * is_mix(plan)
    if definitions := [_wrapped(line, "  ") for line in _definitions(plan, schema)]:
        paragraphs.append("\n".join(definitions))
    bids = bids_of(plan, schema) if plan.votes else []
    for number, place in enumerate(places, 1):
        rule, margin = rules[place], " " * len(f"{number}. ")
        label = "" if rule.label is None else f"{spell_name(rule.label)}: "
        lines = [_wrapped(f"{number}. {label}{sentence(rule, plan, schema)}", margin)]
        if bids:
            lines.append(f"{margin}It bids {number_text(bids[place])}.")
        if place in firing.dead:
            lines.append(_wrapped(f"{margin}It {firing.dead[place]}.", margin))
        elif firing.fires:
            lines.append(margin + _how_often(firing, firing.fires[place]))
        paragraphs.append("\n".join(lines))
    for rule in (rule for rule in rules if rule.off):
        paragraphs.append(_wrapped(f"Switched off: {sentence(rule, plan, schema)}"))
    return "\n\n".join([*paragraphs, *map(_wrapped, _ending(plan, schema, firing))]) + "\n"


def _ending(plan: Plan, schema: Schema, firing: Firing) -> Iterator[str]:
    """Say what happens when no rule acts, unless one always does."""
    sure = [rule for rule in plan.rules if _always_applies(rule, plan, schema)]
    default = "the world makes its default move" + f": {firing.default_move}" * bool(
        firing.default_move
    )
    if not sure:
        happened = firing.moves and f" That happened on {_share(firing.uncovered, firing.moves)}."
        yield f"If no rule applies, {default}.{happened or ''}"
    elif plan.votes or not any(telling_actions(rule, schema) for rule in sure):
        yield f"If no action is chosen, {default}."


def _always_applies(rule: Rule, plan: Plan, schema: Schema) -> bool:
    may_be_missing = any(isinstance(action.value, Computed) for action in rule.actions)
    may_fail = telling_conditions(rule, schema) or may_be_refused(rule, schema, plan.guards)
    return not (rule.off or may_fail or may_be_missing)


def _definitions(plan: Plan, schema: Schema) -> Iterator[str]:
    for name, param in plan.params.items():
        ends = " to ".join(map(as_text, param.range or ()))
        yield f"{spell_word(name)} is {as_text(param.value)}" + (
            f", and may be tuned from {ends}." if ends else "."
        )
    for name, formula in plan.lets.items():
        yield f"{spell_word(name)} stands for {formula_text(formula)}."
    yield from (guard_sentence(guard, plan, schema) for guard in plan.guards)


def _preface(plan: Plan, schema: Schema, firing: Firing) -> Iterator[str]:
    options = ", ".join(f"{key}={spell_value(as_text(v))}" for key, v in plan.options.items())
    world = f" for {spell_value(plan.world)}" if plan.world else ""
    yield f"A plan of {counted(len(plan.rules), 'rule')}{world}{f' ({options})' * bool(options)}."
    if firing.result:
        yield firing.result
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
    if any(may_be_refused(rule, schema, plan.guards) for rule in plan.rules):
        banned = ' or banned by a "Never" line' * bool(plan.guards)
        yield 'A rule that says "if possible" does not apply while its action is'
        yield f"impossible{banned}."
    if any(sensor.may_be_missing for sensor in schema.sensors):
        yield "A rule does not apply while a value that it needs is missing."
    if any("previous(" in each.meaning for each in schema.sensors[len(own_sensors(schema)) :]):
        yield "previous(x) is the value of x one move ago, and is missing on the first move."
    yield from _about_messages(plan, schema)
    if firing.episodes:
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
        tag, action = "1" * tag_bits(plan, schema), schema.actions[0]
        sensors = (spell_name(sensor.name) for sensor in own_sensors(schema))
        parts = listed([*[f"the tag {tag}"] * bool(tag), *sensors])
        yield f"Each move starts with one message, made of {parts}. A # in it fits any test."
        if plan.cycles > 1:
            yield "A test that names a sensor looks at the same bits of the rules' own messages,"
            yield "which the rule file gives whole."
        yield f"If no rule chooses an action, {spell_name(action.name)} is what the top message"
        yield f"asks for in its last {counted(width(action), 'bit')}, where a # counts as 0."


def _how_often(firing: Firing, fires: int) -> str:
    if not fires:
        return "It never fired." if firing.episodes else "It never fired while learning."
    if firing.moves:
        return f"It fired on {_share(fires, firing.moves)}."
    times = "once" if fires == 1 else f"{fires:,} times"
    return f"It fired {times}{'' if firing.episodes else ' while learning'}."


def _share(part: int, moves: int) -> str:
    return f"{part:,} of {moves:,} moves ({percent_text(part / moves)})"


def _wrapped(text: str, margin: str = "") -> str:
    return fill(
        text, _WIDTH, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )
