"""Which example stands for a world, and what an example needs in order to show its point."""

from collections.abc import Mapping
from typing import NamedTuple

from saga.engine.common.settings import Value
from saga.resources import examples
from saga_gui.models.write.world_line import stated


class Needs(NamedTuple):
    learner: str
    parameters: Mapping[str, Value] = {}
    episodes: str = ""


NEEDS = {
    "clp1-bits": Needs("scs-ea"),
    "hawk-dove": Needs("hdcs"),
    "ttp1-duplicates": Needs("scs1"),
    "ttp1-equivalent": Needs("scs1"),
    "ttp1-subsuming": Needs("scs1"),
    "ttp2-rivals": Needs("scs1", {"auction": "stochastic", "conflict": "stochastic"}, "300"),
}


def needs_of(text: str) -> Needs | None:
    """Know an example, or a copy that has been edited, by its first line."""
    first = text.partition("\n")[0]
    shipped = examples()
    return next((NEEDS[name] for name in NEEDS if shipped[name].startswith(f"{first}\n")), None)


def example_for(world: str) -> str | None:
    """Name a world's example, if possible one that any learner can start from."""
    suited = [name for name, text in examples().items() if stated(text).name == world]
    return min(suited, key=lambda name: name in NEEDS, default=None)
