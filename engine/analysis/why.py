"""Why a rule fired at a move or did not, and what would have fired. No world is needed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from saga.engine.analysis.situation import Situation, posed
from saga.engine.analysis.wording import orders_text, rule_name, value_text
from saga.engine.common.errors import UsageError
from saga.engine.common.names import suggestion
from saga.engine.export.rules import condition_text
from saga.engine.jit import interpreted, observing
from saga.engine.play.competition import resolve
from saga.engine.play.episode import decide_frozen
from saga.engine.play.game import Game
from saga.engine.play.matching import enter
from saga.engine.rules.arrays import PlanHead
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.plan import Action, Condition, Plan, Rule, Variable
from saga.engine.rules.schema import INTERNAL, Schema
from saga.engine.tracing.replay import concluded, note_decision, with_cycle
from saga.engine.tracing.traces import Move, Sensors

Outcome = Literal["fired", "off", "failed", "impossible", "outbid", "preceded", "outdrawn"]


@dataclass(frozen=True)
class Verdict:
    """What became of one rule at one move. `text` says it in a sentence or two."""

    outcome: Outcome
    text: str
    failed: tuple[Condition, ...] = ()  # every condition that did not hold
    impossible: tuple[Action, ...] = ()
    rival: int | None = None  # the place of the rule that outbid or preceded it


def why(move: Move, rule: int, schema: Schema) -> Verdict:
    """Explain the rule at a place of `move.plan`, in the cycle where it came nearest to firing."""
    verdicts = [_in_one_cycle(cycle, rule, schema) for cycle in move.cycles]
    nearest = min(verdicts, key=lambda each: (each.outcome != "fired", len(each.failed)))
    if not move.later or nearest.outcome == "off":
        return nearest
    alike = [str(n) for n, each in enumerate(verdicts, 1) if each.text == nearest.text]
    if len(alike) == len(verdicts):
        return replace(nearest, text=f"{nearest.text} That was so in every cycle.")
    cycles = f"cycle{'s' * (len(alike) > 1)} {', '.join(alike)}"
    return replace(nearest, text=f"{nearest.text} That was in {cycles} of {len(verdicts)}.")


def _in_one_cycle(move: Move, rule: int, schema: Schema) -> Verdict:
    plan, bids = move.plan, dict(move.matching)
    name, asked = rule_name(plan, rule, move.identities), plan.rules[rule]
    if asked.off:
        return Verdict("off", f"{name} is off.")
    if rule not in bids:
        return _mismatch(move, name, asked, schema)
    if rule in move.acting:
        how = "" if plan.select == "first" else f", with a bid of {bids[rule]:.4g}"
        if plan.select == "bid" and not asked.actions and move.acting.index(rule) >= plan.messages:
            how += f", but only the first {plan.messages} post their messages"
        return Verdict("fired", f"{name} fired{how}.")
    if rule in move.outdrawn:
        lost = "did not win" if plan.votes else "was not drawn for"
        where = "on the list" if plan.votes else "in the learner's auction"
        text = f"{name} matched, but its bid of {bids[rule]:.4g} {lost} one of {plan.messages}"
        return Verdict("outdrawn", f"{text} places {where}.")

    def blocks(other: int) -> bool:
        theirs = plan.rules[other].actions
        return any(schema.conflict(a.name, b.name) for a in asked.actions for b in theirs)

    rival = next(filter(blocks, move.acting), move.acting[-1])
    rival_name, start = rule_name(plan, rival, move.identities), f"{name} matched, but"
    if plan.select == "first":
        return Verdict("preceded", f"{start} {rival_name} comes before it.", rival=rival)
    if plan.votes and not plan.rules[rival].pinned:
        own, theirs = _total(move, rule), _total(move, rival)
        how = "outvoted it" if theirs >= own else "won the learner's draw"
        text = f"{start} {rival_name} {how}: the bids for their actions came to {theirs:.4g} and"
        return Verdict("outbid", f"{text} {own:.4g}.", rival=rival)
    if bids[rival] > bids[rule]:
        text = f"{start} {rival_name} outbid it: {bids[rival]:.4g} to {bids[rule]:.4g}."
        return Verdict("outbid", text, rival=rival)
    ahead = "is pinned ahead" if any(each.pinned for each in plan.rules) else "was drawn ahead"
    reason = "bid the same and comes before it" if bids[rival] == bids[rule] else ahead
    return Verdict("preceded", f"{start} {rival_name} {reason}.", rival=rival)


def _total(move: Move, rule: int) -> float:
    """Add up the bids on the list for a rule's actions."""
    rules, listed = move.plan.rules, (b for b in move.matching if b.rule not in move.outdrawn)
    return sum(bid for ally, bid in listed if set(rules[ally].actions) == set(rules[rule].actions))


def _mismatch(move: Move, name: str, rule: Rule, schema: Schema) -> Verdict:
    """Try each tuple as a rule of its own."""
    parts = [*(Rule((c,)) for c in rule.conditions), *(Rule((), (a,)) for a in rule.actions)]
    with interpreted():
        game = posed(replace(move.plan, rules=tuple(parts)), schema, move)
        misfits = [part for place, part in enumerate(parts) if not enter(game, place)]
    failed = tuple(condition for part in misfits for condition in part.conditions)
    impossible = tuple(action for part in misfits for action in part.actions)
    reasons = [_failure(move, condition, schema) for condition in failed]
    if impossible:
        reasons.append(f"{orders_text(Rule((), impossible), schema)} cannot be carried out now")
    text = f"{name} did not match: {'; '.join(reasons)}."
    return Verdict("failed" if failed else "impossible", text, failed, impossible)


def _failure(move: Move, condition: Condition, schema: Schema) -> str:
    written = condition_text(condition, schema, move.plan.tags)
    if condition.sensor == INTERNAL:
        return f"{written} fails, as the message list holds {', '.join(move.messages)}"
    read = [condition.sensor, *(a.sensor for a in condition.arguments if isinstance(a, Variable))]
    values = (f"{sensor} is {value_text(move.sensors[sensor])}" for sensor in dict.fromkeys(read))
    return f"{written} fails, as {' and '.join(values)}"


def what_if(
    move: Move, schema: Schema, sensors: Sensors | None = None, plan: Plan | None = None
) -> Move:
    """Decide a move again, frozen, with some sensors changed or by another plan.

    The actions that were impossible stay so, and all others count as possible.
    """
    for name in sensors or ():
        if name not in schema.sensor:
            raise UsageError(f'There is no sensor "{name}". {suggestion(name, schema.sensor)}')
    situation = Situation({**move.sensors, **(sensors or {})}, move.messages, move.impossible)
    rules, identities = (plan, ()) if plan else (move.plan, move.identities)
    decoder, decided = Decoder(schema, rules.bits), []

    def note(settle: Callable[..., None], game: Game, seated: PlanHead) -> None:
        decided.append(note_decision(settle, game, seated, decoder, rules, identities))

    with interpreted(), observing({resolve: note}):
        game = posed(rules, schema, situation)
        decide_frozen(game)
    again = concluded(reduce(with_cycle, decided), game, decoder)
    posters = again.posters if rules.wired else move.posters
    return replace(again, seat=move.seat, posters=posters, picture=move.picture)
