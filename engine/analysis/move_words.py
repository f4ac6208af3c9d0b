"""The debugger's rows and sentences, as both the window and the command line show them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from saga.engine.analysis.smells import guard_name
from saga.engine.analysis.survey import Gap
from saga.engine.analysis.wording import (
    chosen_text,
    reading_text,
    rule_name,
    state_text,
    value_text,
)
from saga.engine.common.numbers import number_text
from saga.engine.common.plurals import counted, listed
from saga.engine.export.bit_fields import field_values, tag_bits
from saga.engine.rules.derived import own_sensors
from saga.engine.rules.grouping import title_of
from saga.engine.rules.plan import Guard, Plan, Rule
from saga.engine.rules.schema import INTERNAL, Schema
from saga.engine.rules.wiring import width
from saga.engine.tracing.traces import Episode, Move, Poster

MOST_NAMED = 3


class Heard(NamedTuple):
    """A message of one cycle, counted from 1. `source` names the `poster`, if there is one."""

    cycle: int
    message: str
    source: str
    poster: Poster | None


def actors(move: Move, identities: Sequence[int] = ()) -> str:
    """Name the rules that acted, cycle by cycle."""
    if move.forced:
        return "(forced)"
    if move.seat and not move.plan.rules:
        return "(built in)"

    def names(rules: Sequence[int]) -> str:
        named = [rule_name(move.plan, rule, identities) for rule in rules[:MOST_NAMED]]
        return ", ".join(named) + f" +{len(rules) - MOST_NAMED}" * (len(rules) > MOST_NAMED)

    return (
        " > ".join(names(cycle.effective) for cycle in move.cycles if cycle.acting) or "(no match)"
    )


def action_text(move: Move, schema: Schema, identities: Sequence[int] = ()) -> str:
    """Say what was done, and which rules a guard blocked."""
    blocked = dict.fromkeys(block.rule for cycle in move.cycles for block in cycle.blocked)
    names = listed([rule_name(move.plan, rule, identities) for rule in blocked], most=MOST_NAMED)
    return chosen_text(move.actions, schema) + f" (a guard blocked {names})" * bool(names)


def ending_text(episode: Episode, has_wins: bool) -> str:
    ending = "Cut short" if episode.cut else episode.verdict.capitalize() if has_wins else "Over"
    moves = counted(len(episode.moves), "move")
    return f"{ending} after {moves}, with payoff {number_text(episode.payoff)}."


def sensor_rows(move: Move, schema: Schema) -> list[tuple[str, str]]:
    """List a move's sensors, the plan's derived ones, and what the world offers to watch."""
    rows = [(name, reading_text(schema.sensor.get(name), v)) for name, v in move.sensors.items()]
    return rows + [(f"{name} (watched)", value_text(v)) for name, v in move.watched.items()]


def message_text(message: str, plan: Plan, schema: Schema, raw: bool = False) -> str:
    """Word a message. A wired plan's is its tag and the action that its end would ask for."""
    if raw or not plan.wired:
        return title_of(message, "tag", plan.tags)
    (action,), tag = schema.actions, message[: tag_bits(plan, schema)]
    asked = f"{action.name} {field_values(action, message[-width(action) :])}"
    return f"tag {title_of(tag, 'tag', plan.tags)}, " * bool(tag) + f"ending in {asked}"


def hears_messages(plan: Plan) -> bool:
    """Say whether messages have any part in a plan's play."""
    owners: tuple[Rule | Guard, ...] = (*plan.guards, *plan.rules)
    return any(test.sensor == INTERNAL for owner in owners for test in owner.conditions)


def heard(
    move: Move, episode: Episode, schema: Schema, identities: Sequence[int] = (), raw: bool = False
) -> Iterator[Heard]:
    """List the messages that each cycle of a move was matched against."""
    for number, cycle in enumerate(move.cycles, 1):
        for message, poster in zip(cycle.messages, cycle.posters, strict=True):
            text = message_text(message, move.plan, schema, raw)
            if poster:
                then = episode.moves[poster.move]
                author = rule_name(then.plan, poster.rule, then.identities or identities)
                source = f"{author} on move {poster.move + 1}"
            elif number > 1:  # as in a what-if
                source = "the cycle before"
            elif move.plan.wired:
                text, source = message if raw else "the readings", "the sensors"
            else:
                source = "the episode's start"
            yield Heard(number, text, source, poster)


def by_rank(move: Move) -> list[int]:
    """List a plan's places: those that matched as they were ranked, those blocked, the rest."""
    ranked = [rule for cycle in move.cycles for rule, _ in (*cycle.matching, *cycle.blocked)]
    return list(dict.fromkeys([*ranked, *range(len(move.plan.rules))]))


def gap_text(gap: Gap, plan: Plan, schema: Schema, identities: Sequence[int] = ()) -> str:
    """Say why no rule acted in a state, with no full stop."""
    named = *(sensor.name for sensor in own_sensors(schema)), *plan.lets
    state = state_text({name: gap.situation.sensors[name] for name in named})
    if not plan.wired and hears_messages(plan):
        state += f"{' and ' * bool(state)}message {gap.situation.messages[0]}"
    if gap.refused is None:
        return f"No rule matches with {state}"
    names = [action.name for action in plan.rules[gap.refused].actions]
    if gap.guard is not None:
        why = f"{guard_name(plan, gap.guard)} bans its action"
    elif unsure := [name for name in names if schema.action[name].may_be_impossible]:
        why = f"{listed(unsure, 'or')} is impossible"
    else:
        why = f"the value for {listed(names, 'or')} is missing"
    return f"With {state}, {rule_name(plan, gap.refused, identities)} would match, but {why} there"
