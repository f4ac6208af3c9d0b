"""A plan as JSON, for other programs, and back."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from saga.engine.common.errors import FileError
from saga.engine.common.names import suggestion
from saga.engine.common.settings import as_text, changed
from saga.engine.export.rules import variable_text
from saga.engine.export.tidying import telling_actions, telling_conditions, with_unique_labels
from saga.engine.export.translation import Translation
from saga.engine.rules.plan import PLAY_SETTINGS, Argument, Condition, Plan, Rule, Variable
from saga.engine.rules.schema import List, Numeric, Schema
from saga.grammar.spelling import quote, shown, spell_value
from saga.grammar.tree import FLAGS

FORMAT = "saga-plan-1"

# The keys of each kind of object, and the types of their values.
_Keys = Mapping[str, tuple[type, ...]]
_NUMBER, _BOUND = (int, float), (int, float, dict)
_VALUE = (*_BOUND, str, bool)
_PLAN: _Keys = {
    **dict.fromkeys(("format", "world", "select"), (str,)),
    **dict.fromkeys(("options", "tags", "seen"), (dict,)),
    **{each.name: (str,) if isinstance(each.default, str) else _NUMBER for each in PLAY_SETTINGS},
    **dict.fromkeys(("comments", "rules"), (list,)),
}
_RULE: _Keys = {
    **dict.fromkeys(("label", "message", "group"), (str,)),
    **dict.fromkeys(("if", "then", "comments"), (list,)),
    **dict.fromkeys(FLAGS, (bool,)),
    "strength": _NUMBER,
}
_CONDITION: _Keys = {
    "sensor": (str,),
    "not": (bool,),
    "low": _BOUND,
    "high": _BOUND,
    "value": _VALUE,
    "values": (list,),
}
_ACTION: _Keys = {"action": (str,), "value": _VALUE}
_VARIABLE: _Keys = {"sensor": (str,), "offset": _NUMBER}
_WORDS = {str: "text", bool: "true or false", int: "a number", list: "a list", dict: "an object"}


def json_text(plan: Plan, schema: Schema) -> str:
    """Write one rule a line."""
    head = {
        "format": FORMAT,
        "comments": [*plan.header, *plan.footer],
        **{key: getattr(plan, key) for key in ("world", "select", "messages", "bits")},
        **changed(PLAY_SETTINGS, plan.settings),
        **{key: dict(getattr(plan, key)) for key in ("options", "tags", "seen")},
    }
    head["options"] = {
        k: as_text(v) if v in (math.inf, -math.inf) else v for k, v in plan.options.items()
    }
    rules = [f"\n    {_dumps(_rule(rule, schema))}" for rule in with_unique_labels(plan.rules)]
    lines = [f"  {_dumps(key)}: {_dumps(value)},\n" for key, value in head.items()]
    return f'{{\n{"".join(lines)}  "rules": [{",".join(rules)}\n  ]\n}}\n'


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _rule(rule: Rule, schema: Schema) -> dict[str, Any]:
    actions = telling_actions(rule, schema)
    extras = {key: getattr(rule, key) for key in ("message", *FLAGS, "group")}
    extras["comments"] = list(filter(None, [*rule.comments, rule.remark]))
    return {
        "label": rule.label,
        "if": [_condition(each, schema) for each in telling_conditions(rule, schema)],
        "then": [{"action": action.name, "value": _value(action.value)} for action in actions],
        "strength": _value(rule.strength),
    } | {key: value for key, value in extras.items() if value or value == ""}


def _condition(condition: Condition, schema: Schema) -> dict[str, Any]:
    sensor, values = schema.sensor.get(condition.sensor), list(map(_value, condition.arguments))
    found: dict[str, Any] = {"sensor": condition.sensor}
    if condition.negated:
        found["not"] = True
    if isinstance(sensor, Numeric):
        low, high = values
        return found | {
            "low": None if low == "-inf" else low,
            "high": None if high == "inf" else high,
        }
    return found | ({"values": values} if isinstance(sensor, List) else {"value": values[0]})


def _value(argument: Argument) -> object:
    if isinstance(argument, Variable):
        return {"sensor": argument.sensor, "offset": _value(argument.offset)}
    if not isinstance(argument, float):
        return argument
    return as_text(argument) if math.isinf(argument) else json.loads(as_text(argument))


class _Misshapen(Exception):
    pass


def read_json(text: str, name: str) -> Translation:
    translation, where = Translation(), ""
    try:
        plan = _object(json.loads(text, object_pairs_hook=_unique), _PLAN, "A plan", "rules")
        if plan.get("format", FORMAT) != FORMAT:
            raise _Misshapen(f'Its format is {shown(plan["format"])}, and not "{FORMAT}".')
        _add_comments(plan, translation)
        translation.add("\n".join(_settings(plan)) + "\n")
        for number, each in enumerate(plan["rules"], 1):
            where = f"Rule {number}: "
            rule = _object(each, _RULE, "A rule")
            _add_comments(rule, translation)
            translation.add(" ".join(_rule_words(rule)), where=where)
        translation.text.encode()
    except UnicodeEncodeError:
        raise FileError(f"{name}: error: A \\u escape in it stands for no character.") from None
    except json.JSONDecodeError as error:
        place = f"{name}:{error.lineno}:{error.colno}"
        raise FileError(f"{place}: error: This is not JSON: {error.msg}.") from None
    except (RecursionError, ValueError, OverflowError):
        raise FileError(f"{name}: error: This is too deep, or has too long a number.") from None
    except _Misshapen as error:
        raise FileError(f"{name}: error: {where}{error}") from None
    return translation


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise _Misshapen(f"An object has {shown(key)} twice. Keep only one.")
        found[key] = value
    return found


def _object(given: object, keys: _Keys, what: str, *needed: str) -> dict[str, Any]:
    """Check an object's keys and types. A null is the same as leaving its key out."""
    if not isinstance(given, dict):
        raise _Misshapen(f"{what} must be an object, in curly brackets.")
    found = {key: value for key, value in given.items() if value is not None}
    for key, value in found.items():
        if key not in keys:
            raise _Misshapen(f"{what} takes no {shown(key)}. {suggestion(key[:80], keys)}")
        if type(value) not in keys[key] and not (keys[key] is _BOUND and value in ("inf", "-inf")):
            raise _Misshapen(f'"{key}" must be {_WORDS[keys[key][0]]}, not {shown(str(value))}.')
    for key in (key for key in needed if key not in found):
        raise _Misshapen(f'{what} needs "{key}".')
    return found


def _add_comments(owner: Mapping[str, Any], translation: Translation) -> None:
    for comment in owner.get("comments", ()):
        translation.add_comment(str(comment))


def _settings(plan: Mapping[str, Any]) -> Iterator[str]:
    if "world" in plan:
        yield " ".join(["world", quote(plan["world"]), *_pairs(plan.get("options", {}))])
    play = {each.name: plan[each.name] for each in PLAY_SETTINGS if each.name in plan}
    yield " ".join(["select", spell_value(plan.get("select", "bid")), *_pairs(play)])
    for name, pattern in plan.get("tags", {}).items():
        is_bare = isinstance(pattern, str) and pattern and not pattern.strip("01#")
        yield f"tag {quote(name)} = {pattern if is_bare else quote(str(pattern))}"
    for name, ends in plan.get("seen", {}).items():
        yield f"seen {_tuple(name, *(ends if isinstance(ends, list) else [ends]))}"


def _pairs(values: Mapping[str, Any]) -> list[str]:
    for key in (key for key, value in values.items() if isinstance(value, list | dict | None)):
        raise _Misshapen(f"{shown(key)} must be text, a number, true or false.")
    return [f"{spell_value(key)}={spell_value(as_text(value))}" for key, value in values.items()]


def _rule_words(rule: Mapping[str, Any]) -> Iterator[str]:
    yield f"{quote(rule['label'])}: IF" if "label" in rule else "IF"
    for each in rule.get("if", ()):
        test = _object(each, _CONDITION, "A condition", "sensor")
        terms = [*test.get("values", ()), *[test.get("value")] * ("value" in test)]
        if "low" in each or "high" in each:
            terms += [test.get("low", -math.inf), test.get("high", math.inf)]
        yield "NOT " * test.get("not", False) + _tuple(test["sensor"], *terms)
    yield "THEN"
    for each in rule.get("then", ()):
        action = _object(each, _ACTION, "An action", "action", "value")
        yield _tuple(action["action"], action["value"])
    if "message" in rule:
        yield _tuple(rule["message"])
    notes = [flag for flag in FLAGS if rule.get(flag)]
    notes += _pairs({key: rule[key] for key in ("strength", "group") if key in rule})
    yield f"[{', '.join(notes)}]" * bool(notes)


def _tuple(*terms: object) -> str:
    return f"({', '.join(map(_term, terms))})"


def _term(term: object) -> str:
    if isinstance(term, dict):
        variable = _object(term, _VARIABLE, "A sensor that stands for a number", "sensor")
        return variable_text(Variable(variable["sensor"], float(variable.get("offset", 0))))
    if not isinstance(term, str | int | float):
        raise _Misshapen(f"{shown(json.dumps(term))} is no value.")
    return quote(term) if isinstance(term, str) and term not in ("inf", "-inf") else as_text(term)
