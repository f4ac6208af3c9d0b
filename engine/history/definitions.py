"""How a run keeps the lets, params, guards and formulas that its stored rules point to.

Those of its seeds and edits follow from their texts. A learner that changes them attaches more.
"""

from collections.abc import Mapping
from itertools import count
from typing import Any

from saga.engine.common.names import fold
from saga.engine.export.rules import plan_text
from saga.engine.history.log import Counters
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.formulas import formula_text
from saga.engine.rules.loading import read_plan
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.engine.worlds.world import World

DEFINITIONS = "definitions"  # the kind of Attachment


def as_attached(
    definitions: Definitions, schema: Schema, bits: int, counters: Counters
) -> dict[str, Any]:
    """Give the value to attach before any rule or plan with these definitions is noted.

    Its text is a rule file, in which the formulas that have no name follow the lets.
    """
    lets = dict(definitions.lets)
    taken = schema.folded_names | set(map(fold, (*lets, *definitions.params)))
    names = (name for number in count() if (name := f"formula{number}") not in taken)
    unnamed = [*list(definitions.derived.values())[len(lets) :], *definitions.formulas]
    lets |= zip(names, unnamed, strict=False)
    plan = Plan(bits=bits, lets=lets, params=definitions.params, guards=definitions.guards)
    return {
        "version": int(counters.versions),
        "episode": int(counters.now),
        "lets": len(definitions.lets),
        "derived": len(definitions.derived),
        "text": plan_text(plan, schema),
    }


def from_attached(value: Mapping[str, Any], world: World) -> Definitions:
    plan = read_plan(value["text"], world)[0]
    named, first, end = list(plan.lets.items()), value["lets"], value["derived"]
    lets = dict(named[:first])
    derived = lets | {formula_text(formula): formula for _, formula in named[first:end]}
    formulas = tuple(formula for _, formula in named[end:])
    return Definitions(lets, plan.params, plan.guards, derived, formulas)
