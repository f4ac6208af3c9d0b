"""Writing a plan out, in one of several formats, and reading those that load back."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from saga.engine.catalogue import parts
from saga.engine.catalogue.gym import NUMBERED
from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion
from saga.engine.export.as_csv import csv_text, read_csv
from saga.engine.export.as_json import json_text
from saga.engine.export.english import Firing, english_text
from saga.engine.export.from_json import read_json
from saga.engine.export.gymnasium import with_action_for
from saga.engine.export.python import python_text
from saga.engine.export.rules import actions_text, conditions_text, plan_text, respelled, rule_text
from saga.engine.export.translation import Translation
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema

__all__ = ["FORMATS", "actions_text", "conditions_text", "export", "rule_text", "translated"]

Count = Callable[[], Firing | None]  # it may play episodes, so a format calls it only at need


class Format(NamedTuple):
    suffix: str
    write: Callable[[Plan, Schema, Count], str]
    translate: Callable[[str, str], Translation] | None = None  # words a file as a rule file


FORMATS = {
    "rules": Format(".rules", lambda plan, schema, _: plan_text(plan, schema)),
    "english": Format(".txt", lambda plan, schema, count: english_text(plan, schema, count())),
    "python": Format(
        ".py", lambda p, schema, _: with_action_for(python_text(p, schema), schema, p.world)
    ),
    "json": Format(".json", lambda plan, schema, _: json_text(plan, schema), read_json),
    "csv": Format(".csv", lambda plan, schema, _: csv_text(plan, schema), read_csv),
}
_BY_SUFFIX = {each.suffix: each.translate for each in FORMATS.values()} | {".tsv": read_csv}


def export(
    plan: Plan,
    schema: Schema,
    format: str = "rules",
    *,
    style: str | None = None,
    folder: Path = Path(),
    count: Count = lambda: None,
) -> str:
    """Give the text of a plan in one of the FORMATS, for a file in `folder`."""
    found = spellings(format, FORMATS)
    if not found:
        raise UsageError(f'There is no format "{format}". {suggestion(format, FORMATS)}')
    if plan.world:
        plan = replace(plan, world=parts(plan.world).written_in(folder))
    if (plan.world or "").startswith("gym:"):  # numbered names load without that option
        plan = replace(plan, options={k: v for k, v in plan.options.items() if k != NUMBERED.name})
    return FORMATS[found[0]].write(respelled(plan, style), schema, count)


def translated(text: str, name: str) -> Translation | None:
    """Word a JSON or CSV file as a rule file. A pipe has no suffix, so its start tells."""
    by_start = read_csv if text.startswith("label,if,then,") else None
    by_start = read_json if text.lstrip().startswith("{") else by_start
    read = by_start or _BY_SUFFIX.get(Path(name).suffix.lower())
    return read(text, name) if read else None
