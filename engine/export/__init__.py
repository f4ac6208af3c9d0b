"""Writing a plan out, in one of several formats."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from saga.engine.errors import UsageError
from saga.engine.export.rules import actions_text, conditions_text, plan_text, rule_text
from saga.engine.names import spellings, suggestion
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.engine.worlds import parts

__all__ = ["FORMATS", "actions_text", "conditions_text", "export", "rule_text"]

FORMATS: dict[str, Callable[[Plan, Schema], str]] = {
    "rules": plan_text,
}


def export(plan: Plan, schema: Schema, format: str = "rules", *, folder: Path = Path()) -> str:
    """Give the text of a plan in one of the FORMATS, for a file in `folder`."""
    found = spellings(format, FORMATS)
    if not found:
        raise UsageError(f'There is no format "{format}". {suggestion(format, FORMATS)}')
    if plan.world:
        plan = replace(plan, world=parts(plan.world).written_in(folder))
    return FORMATS[found[0]](plan, schema)
