"""Adding `action_for` to the Python export of a plan for a Gymnasium world."""

import ast
import re
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pprint import pformat
from typing import Any

from saga.engine.rules.schema import List, Numeric, Schema

_MARK = "# POLICY\n"


def with_action_for(module: str, schema: Schema, world: str | None) -> str:
    """Build on the `Policy` of an exported module. Other worlds' modules stay as they are."""
    if not (schema.spaces or (world or "").startswith("gym:")):
        return module
    spaces = schema.spaces or _spaces_in_meanings(schema)
    helpers = files("saga.engine.catalogue.gym").joinpath("portable.py").read_text("utf-8")
    template = files(__package__).joinpath("gymnasium_template.py").read_text("utf-8")
    module = module.replace("\nclass Policy:", "\nclass NamedPolicy:")
    module = module.replace("import math\n", "import math\nimport sys\n", 1)
    module = module.replace(
        "\nfrom collections.abc import ", "\nfrom collections.abc import Iterator, ", 1
    )
    sensors = {sensor.alias or sensor.name: sensor.name for sensor in schema.sensors}
    tables = [
        f"SPACES = {_literal(dict(spaces))}",
        f"SENSOR_NAMES = {_literal(sensors)}",
        "# For each action: its numbered name, the number of each value, and its default.",
        f"ACTIONS = {_literal(dict(_actions(schema, spaces['action'])))}",
    ]
    parts = module, "\n".join(tables), helpers[helpers.index("def ") :], template.split(_MARK)[1]
    return "\n\n\n".join(part.strip("\n") for part in parts) + "\n"


def _literal(data: object) -> str:
    return pformat(data, width=90, compact=True, sort_dicts=False)


def _defaults(space: Mapping[str, Any]) -> list[float]:
    own: list[float] = space.get("defaults", [])
    return own + [default for part in space.get("parts", ()) for default in _defaults(part)]


def _actions(schema: Schema, space: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for action, default in zip(schema.actions, _defaults(space), strict=True):
        values = {}
        if isinstance(action, List):
            values = dict(zip(action.values, action.aliases or action.values, strict=True))
        yield action.name, (action.alias or action.name, values, default)


def _spaces_in_meanings(schema: Schema) -> dict[str, Any]:
    """An older run file says only in words where each sensor lies. Its actions are flat."""
    key = r"\[('[^']*'|\d+)\]"
    paths = []
    for sensor in schema.sensors:
        found = re.match(rf"observation({key})*", sensor.meaning)
        paths.append(
            [ast.literal_eval(each) for each in re.findall(key, found[0] if found else "")]
        )
    # A number at the end of a path may be an index into an array, and one of two numbers is not
    # matched at all. Either way the shorter path gives the same numbers, once.
    unique = [path for place, path in enumerate(paths) if path not in paths[:place]]
    lists = [action for action in schema.actions if isinstance(action, List)]
    numeric = [action for action in schema.actions if isinstance(action, Numeric)]
    is_one = schema.actions[0].name == "action"
    action = {
        "kind": "Discrete" if is_one else "MultiDiscrete" if lists else "Box",
        "dtype": "float32" if numeric and not numeric[0].whole else "int64",
        "shape": [] if is_one else [len(schema.actions)],
        "counts": [len(each.values) for each in lists],
        "defaults": [int((each.aliases or each.values)[0]) for each in lists]
        + [min(max(0, each.low), each.high) for each in numeric],
    }
    return {"paths": unique, "action": action, "mask": "info" * schema.actions[0].may_be_impossible}
