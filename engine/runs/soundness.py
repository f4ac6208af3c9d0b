"""Whether the parts of a run fit together.

Checksums show that each stored row is as it was written. They cannot show that the rows belong
together, as they do not in a copy that was made in the middle of a save.
"""

from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from saga.engine.history.description import Edit
from saga.engine.history.events import OPERATORS
from saga.engine.history.log import CHAMPION_PLAN, Streams, empty_streams
from saga.engine.records import Array
from saga.engine.rules.arrays import CYCLIC, LINEAR, MESSAGE, NOTHING, TREE
from saga.engine.rules.schema import List, Schema, Tree
from saga.engine.runs.epochs import Epochs

Described = TypeVar("Described")

_hints = cache(get_type_hints)


def _is_a(value: object, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return any(_is_a(value, part) for part in parts)
    if origin is Mapping:
        return isinstance(value, dict) and all(_is_a(each, parts[1]) for each in value.values())
    if origin is Sequence:
        return isinstance(value, list | tuple) and all(_is_a(each, parts[0]) for each in value)
    if kind is Any:
        return True
    if not isinstance(value, int | float if kind is float else origin or kind):
        return False
    fields = _hints(kind) if is_dataclass(kind) or hasattr(kind, "_fields") else {}
    return all(_is_a(getattr(value, name), hint) for name, hint in fields.items())


def well_typed(read: Described) -> Described:
    """Raise ValueError unless the fields of a dataclass, read from JSON, are as it declares."""
    if not _is_a(read, type(read)):
        raise ValueError(f"its {type(read).__name__.lower()} holds a value of a wrong type")
    return read


def _within(values: Array, low: float | Array, end: float | Array) -> bool:
    return bool(np.all((values >= low) & (values < end)))


def _owns(counts: Array, rows: Array) -> bool:
    return bool(counts.min(initial=0) >= 0 and counts.sum(dtype=np.int64) == len(rows))


def check_edit(edit: Edit) -> None:
    """Raise ValueError unless an edit's numbers fit the fields to which a learner copies them."""
    for version, identity, founder, born, birth in edit.origins:
        if not (
            all(NOTHING <= number < 1 << 31 for number in (version, founder))
            and 0 <= identity < edit.identities < 1 << 62
            and 0 <= born <= edit.episode < 1 << 62
            and 0 <= birth < len(OPERATORS)
        ):
            raise ValueError("one of its edits does not fit its history")


def check_history(streams: Streams, schema: Schema, epochs: Epochs) -> None:
    """Raise ValueError unless every number that points into a history finds something there."""
    for name, like in empty_streams()._asdict().items():
        if getattr(streams, name).dtype.names != like.dtype.names:
            raise ValueError("a part of its history has another's place")
    events, conditions, actions = streams.events, streams.conditions, streams.actions
    versions = streams.strengths["version"]
    if not (
        _owns(events["conditions"], conditions)
        and _owns(events["conditions"], streams.members)
        and _owns(events["actions"], actions)
        and _owns(streams.snapshots["count"], streams.strengths)
        and _within(streams.snapshots["plan"], CHAMPION_PLAN, len(streams.snapshots))
        and _within(streams.progress["episodes"], 1, np.inf)
        and _within(events["identity"], NOTHING, np.inf)
        and _within(versions, 0, len(events))
        and ((events["conditions"] > 0) & (events["identity"] != NOTHING))[versions].all()
        and all(_within(events[name], 0, len(OPERATORS)) for name in ("operator", "birth"))
        and all(_within(events[n], NOTHING, np.arange(len(events))) for n in ("before", "mate"))
        and _within(actions["name"], 0, len(schema.actions))
        and _finds_its_sensors(streams, epochs)
        and _finds_its_names(streams, schema)
    ):
        raise ValueError("the parts of its history do not fit together")


def _finds_its_names(streams: Streams, schema: Schema) -> bool:
    """Say whether each value of a list or a tree that a rule names is one that it has."""
    actions, trees = streams.actions, streams.conditions[streams.conditions["kind"] == TREE]
    return all(
        _within(values[owners == place], 0, len(owner.values))
        for identifiers, owners, values in (
            (schema.actions, actions["name"], actions["value"]),
            (schema.sensors, trees["sensor"], trees["low"]),
        )
        for place, owner in enumerate(identifiers)
        if isinstance(owner, List | Tree)
    )


def _finds_its_sensors(streams: Streams, epochs: Epochs) -> bool:
    """Say whether each rule names only sensors and formulas of its own epoch."""
    events, conditions = streams.events, streams.conditions
    used, numbers = np.unique(epochs.numbers(np.arange(len(events))), return_inverse=True)
    decoders = [epochs.all[number].decoder for number in used]
    sizes = [(len(each.schema.sensors), len(each.definitions.formulas)) for each in decoders]
    of_events = np.array(sizes, np.int32).reshape(-1, 2)[numbers]

    def are_known(places: Array, counts: Array) -> bool:
        sensors, formulas = np.repeat(of_events, counts, axis=0).T
        return _within(places, NOTHING - formulas, sensors)

    sensors, formulas = np.repeat(of_events, events["conditions"], axis=0).T
    is_interval = np.isin(conditions["kind"], (LINEAR, CYCLIC))
    return (
        _within(conditions["sensor"], 0, np.where(conditions["kind"] == MESSAGE, np.inf, sensors))
        and all(_within(conditions[n] * is_interval, 0, formulas + 1) for n in ("care", "bits"))
        and all(
            are_known(conditions[n], events["conditions"]) for n in ("low_sensor", "high_sensor")
        )
        and are_known(streams.actions["sensor"], events["actions"])
    )
