"""Rules, states and actions in a few words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from saga.engine.common.plurals import counted
from saga.engine.export.rules import actions_text, bare_writer
from saga.engine.play.tally import Score
from saga.engine.rules.plan import Argument, Plan, Rule
from saga.engine.rules.schema import Schema
from saga.engine.runs.reader import PlanState, Run
from saga.engine.tracing.traces import Episode, Sensors

MOST_SHARES = 5


def rule_name(plan: Plan, place: int, identities: Sequence[int] = ()) -> str:
    """Call a rule by its label, or else as its run does, or else by its place."""
    number = f"#{identities[place] + 1}" if identities else f"rule {place + 1}"
    return plan.rules[place].label or number


def bare_text(rule: Rule, schema: Schema, tags: Mapping[str, str] | None = None) -> str:
    """Write a rule without its label and strength."""
    return bare_writer(schema, tags)(rule)


def orders_text(rule: Rule, schema: Schema) -> str:
    """Write a rule's actions without its message."""
    return actions_text(replace(rule, message=None), schema) or "no action"


def value_text(value: Argument | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.6g}"
    return "missing" if value is None else str(value)


def state_text(sensors: Sensors) -> str:
    return " ".join(f"{name}={value_text(value)}" for name, value in sensors.items())


def chosen_text(actions: Mapping[str, Argument], schema: Schema) -> str:
    words = (
        name if schema.action[name].kind == "order" else f"{name}={value_text(value)}"
        for name, value in actions.items()
    )
    return " ".join(words) or "no action"


def true_class_text(episode: Episode) -> str:
    return "" if episode.true_class is None else f"True class: {value_text(episode.true_class)}."


ENDING_TEXTS = {
    "confirmed": "the plan made no fault in its last test, and has stopped shrinking",
    "stalled": "progress has stalled",
    "settled": "neither champion has needed to change for several eras",
    "eras": "its last era is over",
}


def _range_text(interval: tuple[float, float] | None, style: str) -> str:
    if interval is None or interval[0] == interval[1]:
        return ""
    return f" (95% interval {interval[0]:{style}} to {interval[1]:{style}})"


def wins_text(score: Score) -> str:
    return f"{score.win_rate:.2%}{_range_text(score.win_interval, '.2%')}"


def payoff_text(score: Score) -> str:
    return f"{score.mean_payoff:.6g}{_range_text(score.payoff_interval, '.4g')}"


def score_text(score: Score) -> str:
    wins = "" if score.win_rate is None else f"wins {wins_text(score)}, "
    is_exact = score.win_interval is not None and score.win_interval[0] == score.win_interval[1]
    episodes = "every case that there is" if is_exact else counted(score.episodes, "fresh episode")
    return f"{wins}mean payoff {payoff_text(score)}, over {episodes}"


def held_out_text(score: Score, refitted: bool) -> str:
    after = "was then refitted on all rows" if refitted else "has not learned from them"
    return f"{wins_text(score)} right, of {score.episodes:,} rows. The plan {after}."


def mix_text(run: Run, state: PlanState) -> str:
    """Give a run's on-line payoff, and the largest shares of a plan's strength."""
    total = sum(held.rule.strength for held in state.rules)
    ranked = sorted(state.rules, key=lambda held: -held.rule.strength)[:MOST_SHARES]
    shares = ", ".join(f"{run.name(r.identity)} {r.rule.strength / total:.1%}" for r in ranked)
    payoff = "" if run.online_payoff is None else f"mean payoff {run.online_payoff:.6g}; "
    return f"{payoff}shares of strength {shares}"
