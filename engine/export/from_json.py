"""Reading a plan's JSON, by wording it as a rule file."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from saga.engine.common.errors import FileError
from saga.engine.common.names import suggestion
from saga.engine.common.plurals import listed
from saga.engine.common.settings import as_text
from saga.engine.export.as_json import JSON_FORMATS
from saga.engine.export.spelling import variable_text
from saga.engine.export.translation import Translation
from saga.engine.rules.formulas import Formula, Operation, ParamName, Variable, formula_text
from saga.engine.rules.plan import PLAY_SETTINGS
from saga.grammar.spelling import quote, shown, spell_value
from saga.grammar.tree import FLAGS

# The keys of each kind of object, and the types of their values.
_Keys = Mapping[str, tuple[type, ...]]
_NUMBER, _BOUND = (int, float), (int, float, dict)
_VALUE = (*_BOUND, str, bool)
_PLAN: _Keys = {
    **dict.fromkeys(("format", "world", "select"), (str,)),
    **dict.fromkeys(("options", "tags", "seen", "params", "lets"), (dict,)),
    **{each.name: (str,) if isinstance(each.default, str) else _NUMBER for each in PLAY_SETTINGS},
    **dict.fromkeys(("comments", "guards", "rules"), (list,)),
}
_RULE: _Keys = {
    **dict.fromkeys(("label", "message", "group"), (str,)),
    **dict.fromkeys(("if", "then", "comments"), (list,)),
    **dict.fromkeys(FLAGS, (bool,)),
    "strength": _NUMBER,
}
_CONDITION: _Keys = {
    "sensor": (str,),
    "formula": _BOUND,
    "not": (bool,),
    "missing": (bool,),
    "low": _BOUND,
    "high": _BOUND,
    "value": _VALUE,
    "values": (list,),
}
_ACTION: _Keys = {"action": (str,), "value": _VALUE}
_VARIABLE: _Keys = {"sensor": (str,), "offset": _NUMBER}
_GUARD: _Keys = {**_ACTION, "if": (list,)}
_PARAM: _Keys = dict.fromkeys(("value", "low", "high"), _NUMBER)
_OPERATION: _Keys = {"op": (str,), "of": (list,)}
# The fewest and the most operands of each operator.
_OPERANDS = {
    **dict.fromkeys("+*/", (2, 2)),
    "-": (1, 2),
    **dict.fromkeys(("abs", "previous"), (1, 1)),
    **dict.fromkeys(("min", "max"), (2, math.inf)),
}
_WORDS = {str: "text", bool: "true or false", int: "a number", list: "a list", dict: "an object"}


class _Misshapen(Exception):
    pass


def read_json(text: str, name: str) -> Translation:
    translation, where = Translation(), ""
    try:
        plan = _object(json.loads(text, object_pairs_hook=_unique), _PLAN, "A plan", "rules")
        if plan.get("format", JSON_FORMATS[0]) not in JSON_FORMATS:
            known = listed(list(map(quote, JSON_FORMATS)), "or")
            raise _Misshapen(f"Its format is {shown(plan['format'])}, and not {known}.")
        _add_comments(plan, translation)
        translation.add("\n".join(_settings(plan)))
        for name, each in plan.get("params", {}).items():
            where = f"The param {shown(name)}: "
            translation.add(_param_line(name, _object(each, _PARAM, "It", "value")), where=where)
        for name, each in plan.get("lets", {}).items():
            where = f"The let {shown(name)}: "
            translation.add(f"let {quote(name)} = {_formula_words(each)}", where=where)
        for number, each in enumerate(plan.get("guards", ()), 1):
            where = f"Guard {number}: "
            translation.add(_guard_line(_object(each, _GUARD, "A guard", "action")), where=where)
        translation.add("")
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


def _param_line(name: str, param: Mapping[str, Any]) -> str:
    ends = [as_text(param[key]) for key in ("low", "high") if key in param]
    if len(ends) == 1:
        raise _Misshapen('It needs both "low" and "high", or neither.')
    return f"param {quote(name)} = {as_text(param['value'])}" + f" [{', '.join(ends)}]" * bool(ends)


def _guard_line(guard: Mapping[str, Any]) -> str:
    value = f" = {_plain_term(guard['value'])}" if "value" in guard else ""
    tests = " AND ".join(map(_condition_words, guard.get("if", ())))
    return f"never {quote(guard['action'])}{value}" + f" IF {tests}" * bool(tests)


def _condition_words(given: Any) -> str:
    test = _object(given, _CONDITION, "A condition")
    if ("sensor" in test) == ("formula" in test):
        raise _Misshapen('A condition needs "sensor" or else "formula".')
    tested = quote(test["sensor"]) if "sensor" in test else _formula_words(test["formula"])
    terms = [*test.get("values", ()), *[test.get("value")] * ("value" in test)]
    if "low" in given or "high" in given:
        terms += [test.get("low", -math.inf), test.get("high", math.inf)]
    if "missing" in test:
        if terms:
            raise _Misshapen('A condition with "missing" takes no bounds or values.')
        return f"{tested} is {'not ' * (test.get('not', False) == test['missing'])}missing"
    return "NOT " * bool(test.get("not")) + f"({', '.join([tested, *map(_term, terms)])})"


def _rule_words(rule: Mapping[str, Any]) -> Iterator[str]:
    yield f"{quote(rule['label'])}: IF" if "label" in rule else "IF"
    yield " AND ".join(map(_condition_words, rule.get("if", ())))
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
        formula = _formula(term)
        return variable_text(formula) if isinstance(formula, Variable) else _formula_words(term)
    if not isinstance(term, str | int | float):
        raise _Misshapen(f"{shown(json.dumps(term))} is no value.")
    return quote(term) if isinstance(term, str) and term not in ("inf", "-inf") else as_text(term)


def _plain_term(term: object) -> str:
    return _formula_words(term) if isinstance(term, dict) else _term(term)


def _formula_words(given: object) -> str:
    return formula_text(_formula(given), quote)


def _formula(given: Any) -> Formula:
    if type(given) in _NUMBER or given in ("inf", "-inf"):
        return float(given)
    if not isinstance(given, dict):
        raise _Misshapen(f"{shown(json.dumps(given))} is no number or formula.")
    if "param" in given:
        return ParamName(_object(given, {"param": (str,)}, "A param's use", "param")["param"])
    if "op" not in given:
        variable = _object(given, _VARIABLE, "A sensor that stands for a number", "sensor")
        return Variable(variable["sensor"], float(variable.get("offset", 0)))
    operation = _object(given, _OPERATION, "A formula", "op", "of")
    operator, operands = operation["op"], operation["of"]
    if operator not in _OPERANDS:
        raise _Misshapen(f'"op" must be {listed(list(_OPERANDS), "or")}, not {shown(operator)}.')
    fewest, most = _OPERANDS[operator]
    if not fewest <= len(operands) <= most:
        raise _Misshapen(f'"{operator}" cannot have {len(operands)} under "of".')
    return Operation(operator, tuple(map(_formula, operands)))
