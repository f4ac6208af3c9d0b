"""A plan written in a world's symbols, rewritten for its `coding=bits` so that it plays the same.

The world's fields say which bits stand for each number and each order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import cast

from saga.engine.common.errors import UsageError
from saga.engine.export.ranking import bids_of, ranking
from saga.engine.rules.formulas import Formula, Variable
from saga.engine.rules.plan import Action, Condition, Guard, Plan, Rule
from saga.engine.rules.schema import INTERNAL, Pattern, Schema
from saga.engine.tracing.derived_values import Deriver, value_of
from saga.engine.tracing.traces import Sensors

_TIE_BREAK = 1e-9  # of a bid, for each place down the ranking, so that rounding reorders no tie


def in_bits(plan: Plan, symbols: Schema, bits: Schema) -> Plan:
    """A rule becomes several, which never match together, if no one pattern says its intervals."""
    if (deriver := Deriver(plan)).remembered({}):
        raise UsageError(
            "This learner evolves bits, so it cannot test previous(...). Use saga-plus."
        )
    sensors = cast(Sequence[Pattern], bits.sensors)
    states = {}
    for numbers in product(*(sensor.fields[0].names for sensor in sensors)):
        read = list(zip(sensors, numbers, strict=True))
        code = "".join(f"{number:0{sensor.bits}b}" for sensor, number in read)
        states[code] = deriver.completed(
            {sensor.name: float(number) for sensor, number in read}, {}
        )
    action = cast(Pattern, bits.actions[0])
    codes = {name: f"{code:0{action.bits}b}" for code, name in action.fields[0].names.items()}

    def pieces(conditions: Sequence[Condition]) -> Iterator[tuple[Condition, ...]]:
        heard = [each for each in conditions if each.sensor == INTERNAL]
        sensed = [each for each in conditions if each.sensor != INTERNAL]
        holds = {code: all(_holds(c, plan, s) for c in sensed) for code, s in states.items()}
        for pattern in _cover(holds, "#" * sum(sensor.bits for sensor in sensors)):
            yield *_tests(pattern, sensors), *heard

    origins, rules = list[int](), list[Rule]()
    for place, rule in enumerate(plan.rules):
        actions = tuple(Action(action.name, codes[each.name]) for each in rule.actions)
        for tests in pieces(rule.conditions):
            rules.append(replace(rule, conditions=tests, actions=actions, spelling=None))
            origins.append(place)
            rule = replace(rule, comments=(), remark=None)
    guards = tuple(
        Guard(action.name, codes[guard.action], tests)
        for guard in plan.guards
        for tests in pieces(guard.conditions)
    )
    recoded = replace(plan, rules=tuple(rules), guards=guards, lets={}, params={}, seen={})
    if plan.select == "first":
        return recoded
    bids, ranks = bids_of(plan, symbols), {n: rank for rank, n in enumerate(ranking(plan, symbols))}
    return _bidding(recoded, bits, [bids[n] * (1 - _TIE_BREAK * ranks.get(n, 0)) for n in origins])


def _bidding(plan: Plan, schema: Schema, bids: Sequence[float]) -> Plan:
    """Give each rule the strength at which it makes a bid."""
    both = zip(plan.rules, bids, bids_of(plan, schema), strict=True)
    rules = (replace(rule, strength=rule.strength * bid / now) for rule, bid, now in both)
    return replace(plan, rules=tuple(rules))


def _holds(condition: Condition, plan: Plan, state: Sensors) -> bool:
    formulas = Variable(condition.sensor), *cast(tuple[Formula, ...], condition.arguments)
    value, *bounds = (value_of(formula, plan, state, {}) for formula in formulas)
    if not bounds:
        return (value is None) != condition.negated
    low, high = bounds
    if value is None or low is None or high is None:
        return False
    return (low <= value <= high) != condition.negated


def _cover(holds: dict[str, bool], pattern: str) -> Iterator[str]:
    """Split codes by one bit after another, until each part all holds or all fails."""
    if not any(holds.values()):
        return
    if all(holds.values()):
        yield pattern
        return

    def halves(place: int) -> list[dict[str, bool]]:
        return [{code: h for code, h in holds.items() if code[place] == bit} for bit in "01"]

    def mixed(place: int) -> float:
        shares = ((sum(half.values()), len(half)) for half in halves(place))
        return sum(held * (size - held) / size for held, size in shares)

    place = min((n for n in range(len(pattern)) if all(halves(n))), key=mixed)
    for bit, half in zip("01", halves(place), strict=True):
        yield from _cover(half, pattern[:place] + bit + pattern[place + 1 :])


def _tests(pattern: str, sensors: Sequence[Pattern]) -> Iterator[Condition]:
    for sensor in sensors:
        own, pattern = pattern[: sensor.bits], pattern[sensor.bits :]
        if own.strip("#"):
            yield Condition(sensor.name, (own,))
