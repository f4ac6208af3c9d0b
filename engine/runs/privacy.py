"""Keeping a table's cells out of its run, which people pass on.

The run's schema has a stand-in for each category until a rule names it. The run has no
checkpoints and no traces, since both would hold rows.
"""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from typing import Self, cast

import numpy as np

from saga.engine.common.names import spellings
from saga.engine.history.description import Attachment
from saga.engine.records import Array
from saga.engine.rules.arrays import LIST
from saga.engine.rules.mentions import Mention
from saga.engine.rules.schema import Identifier, List, Schema
from saga.engine.worlds.world import DescribedWorld

NAMED = "named"  # the attachment: [sensor, place, value] for each category that rules now name


def _stand_in(place: int) -> str:
    return f"(withheld {place + 1})"


def withheld(schema: Schema, like: Schema | None = None) -> Schema:
    """Put a stand-in for every category, or just where `like` has one."""
    sensors = list(schema.sensors)
    for number, listed in enumerate(sensors):
        if isinstance(listed, List):
            hidden = list(map(_stand_in, range(len(listed.values))))
            known = (
                set(getattr(like.sensor.get(listed.name), "values", ())) if like else set(hidden)
            )
            pairs = zip(listed.values, hidden, strict=True)
            sensors[number] = replace(listed, values=[h if h in known else v for v, h in pairs])
    return replace(schema, sensors=sensors)


def revealed(schema: Schema, named: Iterable[tuple[int, int, str]]) -> Schema:
    sensors, values = list(schema.sensors), dict[int, list[str]]()
    for sensor, place, value in named:
        if isinstance(listed := sensors[sensor], List):
            if sensor not in values:
                values[sensor] = list(listed.values)
            values[sensor][place] = value
    for sensor, names in values.items():
        sensors[sensor] = replace(cast(List, sensors[sensor]), values=names)
    return replace(schema, sensors=sensors)


def newly_named(schema: Schema, streams: Mapping[str, Array], episode: int) -> list[Attachment]:
    """Give the categories that the rules in a stretch of history name."""
    conditions, named = streams["conditions"], []
    for sensor in np.unique(conditions["sensor"][conditions["kind"] == LIST]).tolist():
        is_own = (conditions["kind"] == LIST) & (conditions["sensor"] == sensor)
        words = np.bitwise_or.reduce(streams["members"][is_own]).astype("<i8")
        places = np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little"))
        values = getattr(schema.sensors[sensor], "values", ())
        named += [(sensor, place, values[place]) for place in places.tolist()]
    return [Attachment(NAMED, episode, named)] if named else []


class DescribedTable(DescribedWorld):
    """A table as its run describes it. Any category that a plan names may be a withheld one."""

    def suited_to(self, mentions: Iterable[Mention]) -> Self:
        sensors: dict[str, Identifier] = dict(self.schema.sensor)
        is_exact = self.options.get("spelling") == "exact"
        for mention in (each for each in mentions if not each.is_action):
            for name in spellings(mention.name, sensors)[:1]:
                if isinstance(listed := sensors[name], List):
                    typed = [term.whole for term in mention.terms]
                    new = [v for v in typed if is_exact or not spellings(v, listed.values)]
                    values = dict.fromkeys([*listed.values, *new])
                    sensors[name] = replace(listed, values=list(values))
        suited = copy(self)
        suited.schema = replace(self.schema, sensors=list(sensors.values()))
        return suited
