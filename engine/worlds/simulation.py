"""The class on which a user's world is built."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import Field, replace
from math import inf
from random import Random
from typing import Any, ClassVar, TypeAlias, TypeVar, cast

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Setting, Value
from saga.engine.rules.schema import Identifier
from saga.engine.worlds.pictures import Picture

Values: TypeAlias = Mapping[str, Any]  # by the name of a sensor or an action
_Option = TypeVar("_Option", bool, int, float, str)


def option(
    default: _Option,
    meaning: str = "",
    *,
    low: float = -inf,
    high: float = inf,
    choices: Sequence[str] = (),
) -> _Option:
    """Declare an attribute that `-w NAME=VALUE` sets. Its default decides its type."""
    if choices and not isinstance(default, str):
        raise UsageError("Only an option of text has choices. Give a number low and high.")
    return cast(_Option, Setting("", default, meaning, low, high, tuple(choices)))


class Simulation(ABC):
    """A world in plain Python. The first line of a subclass's docstring is its summary.

    A subclass may also define these, which are left out here so that it may use the names freely:
    `payoff_so_far()`, the score up to this move; `figures()`, named numbers of a finished episode;
    and `watch()`, named values for a replay to show.
    """

    sensors: Sequence[Identifier]
    actions: Sequence[Identifier]
    groups: Sequence[Sequence[str]] | None = None  # of actions that exclude each other; None: all
    top_payoff: float | None = None  # of a perfect episode, if that is known
    default_move: str = "the move passes"  # in words: what `step` does with no action
    one_move: bool = False  # every episode is a single move
    repeatable: bool = True  # False for one that no seed can control, such as a real device
    players: int = 1  # or 2
    # With two, every method is about this one, 0 for A or 1 for B. `step` sets it to the next to
    # move, and at the end `payoff` and `won` are asked with it set to each in turn.
    player: int = 0

    option_table: ClassVar[Mapping[str, Setting]] = {}

    def __init_subclass__(cls) -> None:
        cls.option_table = dict(cls.option_table)
        for name, value in list(vars(cls).items()):
            if isinstance(value, Field) and isinstance(value.default, Setting):  # of a dataclass
                cls.option_table[name] = replace(value.default, name=name)
                value.default = value.default.default
            elif isinstance(value, Setting):
                cls.option_table[name] = replace(value, name=name)
                setattr(cls, name, value.default)
            elif name in cls.option_table:  # a subclass gives another default
                default = value.default if isinstance(value, Field) else value
                if isinstance(default, Value):
                    cls.option_table[name] = replace(cls.option_table[name], default=default)

    @abstractmethod
    def reset(self, rng: Random) -> None:
        """Start an episode afresh. All its chance, now and in `step`, must come from `rng`."""

    @abstractmethod
    def sense(self) -> Values:
        """Give every sensor's value. One that `may_be_missing` may be None."""

    @abstractmethod
    def step(self, actions: Values) -> bool:
        """Carry out the chosen actions, if there are any, and say whether the episode is over."""

    @abstractmethod
    def payoff(self) -> float:
        """Score the episode that has just ended. More is better."""

    def won(self) -> bool:
        """Say whether the episode that has just ended was won. Optional."""
        return False

    def possible(self, name: str, value: Any) -> bool:
        """Say whether an action can be carried out now. Optional."""
        return True

    def picture(self) -> Picture | None:
        """Describe the present state as shapes, for replays. Optional. It must change nothing."""
        return None
