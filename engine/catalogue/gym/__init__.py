"""Gymnasium's environments, as `gym:ID`. Nothing imports Gymnasium until one is asked for."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Setting, Value
from saga.engine.rules.mentions import Mention
from saga.engine.worlds.naming import Family
from saga.engine.worlds.world import World

NUMBERED = Setting("numbered", False, "Whether only the names given as options are used.")


def _build(name: str, options: Mapping[str, Value], mentions: Iterable[Mention]) -> World:
    if not find_spec("gymnasium"):
        raise UsageError(f'gym:{name} needs Gymnasium. Run: pip install "saga-workbench[gym]"')
    from saga.engine.catalogue.gym.making import named_world

    return named_world(name, options)


GYM = Family(
    _build,
    "gym:[MODULE:]ID",
    "A Gymnasium environment, such as gym:CartPole-v1.",
    runs_code=lambda name: ":" in name,
)
