"""Rules, states and actions in a few words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from saga.engine.common.numbers import MOST_WHOLE, Interval, number_text, percent_text
from saga.engine.common.plurals import counted
from saga.engine.export.bit_fields import field_values, has_bit_rules, has_fields
from saga.engine.export.rules import actions_text, bare_writer, conditions_text
from saga.engine.export.sentences import rule_words
from saga.engine.play.tally import Score
from saga.engine.rules.decoding import Days
from saga.engine.rules.plan import Argument, Plan, Rule
from saga.engine.rules.schema import Identifier, Pattern, Schema
from saga.engine.runs.reader import PlanState, Run
from saga.engine.tracing.traces import Episode, Sensors
from saga.grammar.spelling import spell_date
from saga.grammar.tree import FLAGS

MOST_SHARES = 5


def rule_name(plan: Plan, place: int, identities: Sequence[int] = ()) -> str:
    """Call a rule by its label, or else as its run does, or else by its place."""
    number = f"#{identities[place] + 1}" if identities else f"rule {place + 1}"
    label, first = plan.rules[place].label, place
    while label and first and plan.rules[first - 1].label == label:  # the alternatives of an OR
        first -= 1
    return f"{label} {place - first + 1}" if first < place else label or number


def bare_text(rule: Rule, schema: Schema, tags: Mapping[str, str] | None = None) -> str:
    """Write a rule without its label and strength."""
    return bare_writer(schema, tags)(rule)


def rule_line(rule: Rule, plan: Plan, schema: Schema, raw: bool = False) -> str:
    """Write a rule as `bare_text` does but, unless it is wanted `raw`, a bit rule in words."""
    if raw or not has_bit_rules(plan, schema):
        return bare_text(rule, schema, plan.tags)
    return says(rule, plan, schema) + "".join(f" [{flag}]" for flag in FLAGS if getattr(rule, flag))


def says(rule: Rule, plan: Plan, schema: Schema, raw: bool = False) -> str:
    """Write a rule without label and annotations. A bit rule is in words, unless it is `raw`."""
    if raw or not has_bit_rules(plan, schema):
        tests, deeds = (part(rule, schema, plan.tags) for part in (conditions_text, actions_text))
        is_else = rule.spelling and rule.spelling.otherwise and not tests
        return " ".join(filter(None, [*(["ELSE"] if is_else else ["IF", tests, "THEN"]), deeds]))
    tag, checks, does = rule_words(rule, plan, schema)
    start = f"tag {tag}: " * bool(tag) + " ".join(["IF", " AND ".join(checks)]).strip()
    return f"{start} THEN {', '.join(does)}"


def orders_text(rule: Rule, schema: Schema) -> str:
    """Write a rule's actions without its message."""
    if any(has_fields(schema.action[action.name]) for action in rule.actions):
        return chosen_text({action.name: action.value for action in rule.actions}, schema)
    return actions_text(replace(rule, message=None), schema) or "no action"


def value_text(value: Argument | None) -> str:
    """Write a value so that it can be typed back: to six digits, and with no commas."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, Days) and (date := spell_date(value)):
        return date
    if isinstance(value, float):
        if not 1e-12 < abs(value) < MOST_WHOLE:
            return f"{value + 0.0:.6g}"
        digits = max(6, len(str(int(abs(value)))))
        return np.format_float_positional(value, digits, fractional=False, trim="-")
    return "missing" if value is None else str(value)


def signed_text(amount: float) -> str:
    return "+" * (amount > 0) + number_text(amount)


def reading_text(identifier: Identifier | None, value: Argument | None) -> str:
    """Write a value and, after bits that have fields, what those come to."""
    if identifier and has_fields(identifier) and isinstance(value, str) and value.strip("#"):
        return f"{value} ({field_values(identifier, value)})"
    return value_text(value)


def state_text(sensors: Sensors) -> str:
    return " ".join(f"{name}={value_text(value)}" for name, value in sensors.items())


def chosen_text(actions: Mapping[str, Argument], schema: Schema) -> str:
    def one(action: Identifier, value: Argument) -> str:
        if not (isinstance(action, Pattern) and action.fields):
            return action.name if action.kind == "order" else f"{action.name}={value_text(value)}"
        values = field_values(action, str(value))
        return f"{action.name}={f'({values})' if action.fields[1:] else values}"

    return " ".join(one(schema.action[name], v) for name, v in actions.items()) or "no action"


def true_class_text(episode: Episode) -> str:
    return "" if episode.true_class is None else f"True class: {value_text(episode.true_class)}."


ENDING_TEXTS = {
    "confirmed": "the plan made no fault in its last test, and has stopped shrinking",
    "stalled": "progress has stalled",
    "settled": "neither champion has needed to change for several eras",
    "eras": "its last era is over",
}


def _with_range(value: float, interval: Interval, spell: Callable[[float, Interval], str]) -> str:
    if interval is None or interval[0] == interval[1]:
        return spell(value, None)
    middle, low, high = (spell(each, interval) for each in (value, *interval))
    return f"{middle} (95% interval {low} to {high})"


def wins_text(score: Score) -> str:
    return _with_range(score.win_rate or 0.0, score.win_interval, percent_text)


def payoff_text(score: Score) -> str:
    return _with_range(score.mean_payoff, score.payoff_interval, number_text)


def score_text(score: Score) -> str:
    wins = "" if score.win_rate is None else f"wins {wins_text(score)}, "
    interval = score.win_interval or score.payoff_interval
    is_exact = interval is not None and interval[0] == interval[1]
    episodes = counted(score.episodes, "fresh episode")
    if score.alike:
        episodes = "its one case" if is_exact else f"{episodes}, all alike, which count as one case"
    elif is_exact and score.win_interval:  # a steady payoff has no width either
        episodes = "every case that there is"
    return f"{wins}mean payoff {payoff_text(score)}, over {episodes}"


def held_out_text(score: Score, refitted: bool) -> str:
    after = "was then refitted on all rows" if refitted else "has not learned from them"
    return f"{wins_text(score)} right, of {score.episodes:,} rows. The plan {after}."


def mix_text(run: Run, state: PlanState) -> str:
    """Give a run's on-line payoff, and the largest shares of a plan's strength."""
    total = sum(held.rule.strength for held in state.rules)
    ranked = sorted(state.rules, key=lambda held: -held.rule.strength)[:MOST_SHARES]
    shares = ", ".join(f"{run.name(r.identity)} {r.rule.strength / total:.1%}" for r in ranked)
    payoff = "" if run.online_payoff is None else f"mean payoff {number_text(run.online_payoff)}; "
    return f"{payoff}shares of strength {shares}"
