"""Frozen play as docs/language.md words it: slow, and sharing no code with the kernels."""

import math
import operator

from saga.engine.rules.derived import own_sensors, with_derived
from saga.engine.rules.formulas import Computed, Operation, ParamName, Variable, sensors_in
from saga.engine.rules.plan import Action

_OPERATORS = {
    "+": operator.add,
    "-": lambda *values: values[0] - values[1] if values[1:] else -values[0],
    "*": operator.mul,
    "/": lambda above, below: above / below if below else None,
    "abs": abs,
    "min": min,
    "max": max,
}


def number(argument, observation):
    if isinstance(argument, ParamName):
        return observation["(params)"][argument.name]
    if isinstance(argument, Operation) and argument.operator == "previous":
        return observation["(previous)"].get(argument.operands[0].sensor)
    if isinstance(argument, Operation):
        values = [number(operand, observation) for operand in argument.operands]
        return None if None in values else _OPERATORS[argument.operator](*values)
    if not isinstance(argument, Variable):
        return argument
    value = observation[argument.sensor]
    return None if value is None else value + argument.offset


def _fits(pattern, text):
    return all("#" in (want, got) or want == got for want, got in zip(pattern, text, strict=True))


def _under(tree, node):
    return [node, *(each for child in tree.children.get(node, ()) for each in _under(tree, child))]


def _on_arc(sensor, low, high, value):
    period = sensor.high - sensor.low
    return high - low >= period or (value - low) % period <= (high - low) % period


def _holds(condition, schema, observation, messages):
    if condition.sensor == "Internal":
        return any(_fits(condition.arguments[0], each) for each in messages) != condition.negated
    sensor = schema.sensor[condition.sensor]
    value = observation.get(condition.sensor)
    if condition.formula is not None:
        value = number(condition.formula, observation)
    if not condition.arguments:
        return (value is None) != condition.negated
    arguments = [number(argument, observation) for argument in condition.arguments]
    if value is None or None in arguments:
        return False
    inside = {
        "linear": lambda: arguments[0] <= value <= arguments[1],
        "cyclic": lambda: _on_arc(sensor, *arguments, value),
        "tree": lambda: value in _under(sensor, arguments[0]),
        "pattern": lambda: _fits(arguments[0], value),
    }.get(sensor.kind, lambda: value in arguments)()
    return inside != condition.negated


def _share_of_numbers(sensor, low, high, is_constant, seen):
    if sensor.kind == "cyclic":
        circle = range(int(sensor.low), int(sensor.high))
        if sensor.whole:
            return sum(_on_arc(sensor, low, high, value) for value in circle) / len(circle)
        return 1 if high - low >= len(circle) else (high - low) % len(circle) / len(circle)
    if is_constant and low <= sensor.low and high >= sensor.high:
        return 1
    start, end = seen.get(sensor.name, (0, -1)) if sensor.unbounded else (sensor.low, sensor.high)
    if start > end:
        return 0.5
    if is_constant:
        low, high = max(low, start), min(high, end)
    if start == end and not sensor.whole:
        return 0.5
    if sensor.whole and low <= high:
        low, high = math.ceil(low), math.floor(high)
    return min(max(high - low + sensor.whole, 0) / (end - start + sensor.whole), 1)


def _folded(bound, plan):
    value = None if sensors_in(bound) else number(bound, {"(params)": plan.param_values})
    return bound if value is None else value


def _specificity(condition, schema, plan):
    sensor, arguments = schema.sensor.get(condition.sensor), condition.arguments
    kind = sensor.kind if sensor else "pattern"
    if kind == "boolean" or not arguments:
        return 0.5
    if kind == "list":
        held = len(sensor.values) - len(arguments) if condition.negated else len(arguments)
        return min(1 - (held - 1) / (len(sensor.values) - 1), 1)
    if kind == "pattern":
        share = arguments[0].count("#") / len(arguments[0])
    elif kind == "tree":
        leaves = {node for node in sensor.values if node not in sensor.children}
        if arguments[0] in leaves and not condition.negated:
            return 1
        share = len(leaves.intersection(_under(sensor, arguments[0]))) / len(leaves)
    else:
        arguments = [_folded(argument, plan) for argument in arguments]
        bases = {getattr(a, "sensor", a) if isinstance(a, Computed) else None for a in arguments}
        if len(bases) > 1:
            return 0.5
        low, high = (getattr(a, "offset", 0) if isinstance(a, Computed) else a for a in arguments)
        share = _share_of_numbers(sensor, low, high, bases == {None}, plan.seen)
    return share if condition.negated else 1 - share


def _fixed_share(rule, schema, plan):
    """Thesis 3.3.3: each of the two messages has a tag of two bits, which are never #."""
    widths = {sensor.name: getattr(sensor, "bits", 1) for sensor in own_sensors(schema)}
    lengths, fixed = {"outside": sum(widths.values()), "inside": plan.bits}, {}
    for condition in rule.conditions:
        sensor, own = (
            schema.sensor.get(condition.sensor),
            _specificity(condition, schema, plan),
        )
        is_pattern, side = not sensor or sensor.kind == "pattern", "outside" if sensor else "inside"
        if own > 0 or (is_pattern and condition.negated):
            bits = own * widths.get(condition.sensor, plan.bits) if is_pattern else 1
            fixed[side] = fixed.get(side, 0) + bits
    sides = list(lengths) if plan.specificity == "whole" else list(fixed) or ["outside"]
    return sum(2 + fixed.get(side, 0) for side in sides) / sum(2 + lengths[side] for side in sides)


def _bid(rule, schema, plan):
    specificity = sum(_specificity(condition, schema, plan) for condition in rule.conditions)
    if plan.specificity != "sum":
        specificity = _fixed_share(rule, schema, plan)
    return rule.strength * max(round(specificity, 9), 1e-6)


def _action_value(action, schema, observation):
    value, domain = number(action.value, observation), schema.action[action.name]
    if value is None or not isinstance(action.value, Computed):
        return value
    value = math.floor(value + 0.5) if domain.whole else value
    if domain.kind == "cyclic" and not domain.low <= value < domain.high:
        return domain.low + (value - domain.low) % (domain.high - domain.low)
    return min(max(value, domain.low), domain.high)


def _posted(rule, messages, bits):
    tags = [c.arguments[0] for c in rule.conditions if c.sensor == "Internal" and not c.negated]
    heard = next(each for each in messages if not tags or _fits(tags[0], each))
    pairs = zip(rule.message or "0" * bits, heard, strict=True)
    return "".join(kept if symbol == "#" else symbol for symbol, kept in pairs)


def _input(schema, observation, bits):
    text = ""
    for sensor in own_sensors(schema):
        value = observation[sensor.name]
        if value is None:
            text += "#" * getattr(sensor, "bits", 1)
        else:
            text += value if sensor.kind == "pattern" else "01"[value]
    return "1" * (bits - len(text)) + text


def _output(action, message):
    last = message[-getattr(action, "bits", 1) :].replace("#", "0")
    return {action.name: last if action.kind == "pattern" else last == "1"}


def _is_banned(plan, wanted, schema, observation, messages):
    for guard in (guard for guard in plan.guards if guard.action in wanted):
        action, value = schema.action[guard.action], wanted[guard.action]
        if guard.value is None:
            named = True
        elif action.kind == "tree":
            named = value in _under(action, guard.value)
        else:
            named = value == _action_value(Action(action.name, guard.value), schema, observation)
        if named and all(_holds(each, schema, observation, messages) for each in guard.conditions):
            return True
    return False


def _cycle(plan, ranking, schema, observation, messages):
    chosen, acting, matching = {}, [], []
    for rule in ranking:
        wanted = {each.name: _action_value(each, schema, observation) for each in rule.actions}
        if None in wanted.values() or wanted.keys() & observation.get("impossible", ()):
            continue
        if _is_banned(plan, wanted, schema, observation, messages):
            continue
        if all(_holds(each, schema, observation, messages) for each in rule.conditions):
            matching.append((rule, wanted))
    if matching and (plan.select, plan.resolve) == ("bid", "total"):
        del matching[plan.messages :]
        bids = [(set(rule.actions), _bid(rule, schema, plan)) for rule, _ in matching]
        totals = [sum(bid for wish, bid in bids if wish and wish == own) for own, _ in bids]
        matching.insert(0, matching.pop(totals.index(max(totals))))
    for rule, wanted in matching:
        conflicts = any(
            one != other and schema.conflict(one[0], other[0])
            for one in wanted.items()
            for other in chosen.items()
        )
        if not conflicts:
            chosen |= wanted
            acting.append(rule)
    return chosen, acting


def play(plan, schema, observations):
    """Give the actions of each move, and how many moves were uncovered."""
    messages, played, uncovered = ["1111".ljust(plan.bits, "0")[: plan.bits]], [], 0
    schema, previous = with_derived(schema, plan), {}
    ranking = [rule for rule in plan.rules if not rule.off]
    if plan.select == "bid":
        ranking.sort(key=lambda rule: -_bid(rule, schema, plan))
    for sensed in observations:
        observation = sensed | {"(params)": plan.param_values, "(previous)": previous}
        for name, formula in plan.lets.items():
            observation[name] = number(formula, observation)
        previous = observation
        if plan.interface == "messages":
            messages = [_input(schema, observation, plan.bits)]
        taken = None
        for _ in range(plan.cycles):
            chosen, acting = _cycle(plan, ranking, schema, observation, messages)
            if not acting:
                break
            posting = acting[: plan.messages if plan.select == "bid" else 1]
            taken, messages = chosen, [_posted(rule, messages, plan.bits) for rule in posting]
        if taken == {} and plan.interface == "messages" and not observation.get("impossible"):
            taken = _output(schema.actions[0], messages[0])
            taken = {} if _is_banned(plan, taken, schema, observation, messages) else taken
        uncovered += taken is None
        played.append(taken or {})
    return played, uncovered
