"""Why a rule fired at a move or did not, and what would have fired. No world is needed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from saga.engine.analysis.situation import Situation, posed
from saga.engine.analysis.smells import guard_name
from saga.engine.analysis.wording import orders_text, reading_text, rule_name, value_text
from saga.engine.common.errors import UsageError
from saga.engine.common.names import suggestion
from saga.engine.common.numbers import number_text
from saga.engine.common.plurals import counted, listed
from saga.engine.export.bit_fields import has_fields, message_tests, misfits, tag_bits
from saga.engine.export.rules import conditions_text
from saga.engine.export.sentences import condition_words
from saga.engine.jit import interpreted, observing
from saga.engine.play.competition import resolve
from saga.engine.play.episode import decide_frozen
from saga.engine.play.game import Game
from saga.engine.play.matching import enter
from saga.engine.rules.arrays import NOTHING, PlanHead
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.derived import formulas_of, own_sensors, with_derived
from saga.engine.rules.formulas import Computed, Formula, Variable, formula_text
from saga.engine.rules.plan import Action, Argument, Condition, Guard, Plan, Rule, Spelling
from saga.engine.rules.schema import INTERNAL, Schema
from saga.engine.tracing.decisions import concluded, note_decision, with_cycle
from saga.engine.tracing.derived_values import Deriver, value_of
from saga.engine.tracing.refusals import guard_against
from saga.engine.tracing.traces import Move, Sensors

Outcome = Literal[
    "fired", "off", "failed", "impossible", "blocked", "outbid", "preceded", "outdrawn"
]


@dataclass(frozen=True)
class Verdict:
    """What became of one rule at one move. `text` says it in a sentence or two."""

    outcome: Outcome
    text: str
    failed: tuple[Condition, ...] = ()  # every condition that did not hold
    impossible: tuple[Action, ...] = ()
    rival: int | None = None  # the place of the rule that outbid or preceded it
    guard: int | None = None  # the place of a guard that banned its action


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
    if rule in move.acting and rule not in move.effective:
        places = counted(1 if plan.select == "first" else plan.messages, "place")
        text = f"{name} matched, but it has no action, and others took the {places} for messages."
        return Verdict("preceded", text)
    if rule in move.acting:
        how = "" if plan.select == "first" else f", with a bid of {number_text(bids[rule])}"
        sensed = {sensor.name for sensor in own_sensors(schema)}
        worked = [
            f for f in _read_by(asked) if not (isinstance(f, Variable) and f.sensor in sensed)
        ]
        values = _values(move, worked)
        return Verdict("fired", f"{name} fired{how}{': ' * bool(values)}{values}.")
    if rule in move.outdrawn:
        lost = "did not win" if plan.votes else "was not drawn for"
        where = "on the list" if plan.votes else "in the learner's auction"
        text = f"{name} matched, but its bid of {number_text(bids[rule])} {lost} one of"
        return Verdict("outdrawn", f"{text} {plan.messages} places {where}.")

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
        text = f"{start} {rival_name} {how}: the bids for their actions came to"
        return Verdict(
            "outbid", f"{text} {number_text(theirs)} and {number_text(own)}.", rival=rival
        )
    if bids[rival] > bids[rule]:
        both = f"{number_text(bids[rival])} to {number_text(bids[rule])}"
        return Verdict("outbid", f"{start} {rival_name} outbid it: {both}.", rival=rival)
    ahead = "is pinned ahead" if any(each.pinned for each in plan.rules) else "was drawn ahead"
    reason = "bid the same and comes before it" if bids[rival] == bids[rule] else ahead
    return Verdict("preceded", f"{start} {rival_name} {reason}.", rival=rival)


def _total(move: Move, rule: int) -> float:
    """Add up the bids on the list for a rule's actions."""
    rules, listed = move.plan.rules, (b for b in move.matching if b.rule not in move.outdrawn)
    return sum(bid for ally, bid in listed if set(rules[ally].actions) == set(rules[rule].actions))


def _read_by(owner: Rule | Guard) -> list[Formula]:
    tested = [Variable(each.sensor) for each in owner.conditions if each.sensor != INTERNAL]
    return [*tested, *formulas_of(owner)]


def _values(move: Move, formulas: list[Formula]) -> str:
    """Say what some formulas came to. Of a sensor with an offset, give the sensor's own value."""
    values: dict[str, Argument | None] = {}
    for each in formulas:
        if isinstance(each, Variable):
            values[each.sensor] = move.sensors[each.sensor]
        else:
            values[formula_text(each)] = value_of(each, move.plan, move.sensors, move.previous)
    return listed([f"{name} is {value_text(value)}" for name, value in values.items()])


def _mismatch(move: Move, name: str, rule: Rule, schema: Schema) -> Verdict:
    """Try each condition and action as a rule of its own."""
    parts = [*(Rule((c,)) for c in rule.conditions), *(Rule((), (a,)) for a in rule.actions)]
    with interpreted():
        game = posed(replace(move.plan, rules=tuple(parts)), schema, move)
        unfit = {n: guard_against(game, n) for n in range(len(parts)) if not enter(game, n)}
    failed = tuple(condition for place in unfit for condition in parts[place].conditions)
    refused = {action: guard for place, guard in unfit.items() for action in parts[place].actions}
    reasons = [_failure(move, condition, rule.spelling, schema) for condition in failed]
    reasons += [
        _refusal(move, action, guard, rule.spelling, schema) for action, guard in refused.items()
    ]
    guard = next((int(each) for each in refused.values() if each != NOTHING), None)
    if not failed and guard is not None:
        text = f"{name} was blocked: {'; '.join(reasons)}."
        return Verdict("blocked", text, impossible=tuple(refused), guard=guard)
    text = f"{name} did not match: {'; '.join(reasons)}."
    return Verdict("failed" if failed else "impossible", text, failed, tuple(refused), guard=guard)


def _refusal(move: Move, action: Action, guard: int, how: Spelling | None, schema: Schema) -> str:
    written, value = orders_text(Rule((), (action,), spelling=how), schema), action.value
    read = move.sensors, move.previous
    if isinstance(value, Computed) and value_of(value, move.plan, *read) is None:
        return f"{action.name} gets no value, as {_values(move, [value])}"
    if guard == NOTHING:
        return f"{written} cannot be carried out now"
    values = _values(move, _read_by(move.plan.guards[guard]))
    return f"{guard_name(move.plan, guard)} bans {written}{', as ' * bool(values)}{values}"


def _failure(move: Move, condition: Condition, how: Spelling | None, schema: Schema) -> str:
    plan, sensor = move.plan, schema.sensor.get(condition.sensor)
    if condition.sensor == INTERNAL and plan.wired and not condition.negated:
        return _unheard(move, str(condition.arguments[0]), schema)
    alone = Rule((condition,), spelling=how)
    known = with_derived(schema, replace(plan, rules=(alone,)))
    written = conditions_text(alone, known, plan.tags)
    if sensor and has_fields(sensor):
        reading = reading_text(sensor, move.sensors[sensor.name])
        return f'"{condition_words(condition, plan, schema)}" fails, as {sensor.name} is {reading}'
    if condition.sensor == INTERNAL:
        return f"{written} fails, as the message list holds {', '.join(move.messages)}"
    value = move.sensors[condition.sensor]
    others = (bound for bound in condition.arguments if bound != value)
    if isinstance(value, float) and value_text(value) in map(value_text, others):
        return f"{written} fails, as {condition.sensor} is {value!r}"  # rounded, it would hold
    return f"{written} fails, as {_values(move, _read_by(alone))}"


def _unheard(move: Move, pattern: str, schema: Schema) -> str:
    """Tell of the message that comes nearest to fitting, in a plan whose sensors are messages."""
    length = tag_bits(move.plan, schema)
    tagged = [each for each in move.messages if not misfits(pattern[:length], each)]
    if not tagged:
        tags = ", ".join(dict.fromkeys(each[:length] for each in move.messages))
        return f"no message has the tag {pattern[:length]}, as the list holds {tags}"
    nearest = min(tagged, key=lambda each: misfits(pattern, each))
    tests = [f'"{each}"' for each in message_tests(pattern, move.plan, schema, failed_by=nearest)]
    return f"the {'nearest ' * (len(move.messages) > 1)}message fails {listed(tests)}"


def what_if(
    move: Move, schema: Schema, sensors: Sensors | None = None, plan: Plan | None = None
) -> Move:
    """Decide a move again, frozen, with some sensors changed or by another plan.

    The actions that were impossible stay so, and all others count as possible. A derived sensor
    is worked out again, unless it is among those changed.
    """
    rules, identities = (plan, ()) if plan else (move.plan, move.identities)
    known = with_derived(schema, rules).sensor
    for name in sensors or ():
        if name not in known:
            raise UsageError(f'There is no sensor "{name}". {suggestion(name, known)}')
    sensed = {sensor.name: move.sensors.get(sensor.name) for sensor in own_sensors(schema)}
    values = Deriver(rules).completed(sensed, move.previous, sensors)
    situation = Situation(values, move.messages, move.impossible, move.previous)
    decoder, decided = Decoder(schema, rules.bits), []

    def note(settle: Callable[..., None], game: Game, seated: PlanHead) -> None:
        cycle = note_decision(settle, game, seated, decoder, rules, identities)
        decided.append(replace(cycle, sensors=values, previous=move.previous))

    with interpreted(), observing({resolve: note}):
        game = posed(rules, schema, situation)
        decide_frozen(game)
    again = concluded(reduce(with_cycle, decided), game, decoder)
    posters = again.posters if rules.wired else move.posters
    return replace(
        again, seat=move.seat, posters=posters, picture=move.picture, watched=move.watched
    )
