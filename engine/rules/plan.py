"""Rules and plans as plain values, with names spelled as their world's schema spells them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from saga.engine.common.settings import Setting, Value
from saga.engine.common.showing import Shown
from saga.engine.rules.formulas import Formula, formula_text
from saga.engine.rules.formulas import Variable as Variable
from saga.engine.rules.schema import INTERNAL, MOST_BITS, Schema

DEFAULT_STRENGTH = 10.0
TAG_BITS = 4
MOST_MESSAGES = 1000
SPECIFICITIES = ("sum", "tested", "whole")

PLAY_SETTINGS = (
    Setting("messages", 5, "How many messages the message list holds.", 1, MOST_MESSAGES),
    Setting("bits", 4, "The length of a message.", 1, MOST_BITS),
    Setting(
        "resolve",
        "highest",
        "Whether the highest bid settles a conflict, or the highest total of bids for one action.",
        choices=("highest", "total"),
    ),
    Setting("cycles", 1, "How often the rules are matched before each move.", 1, 100),
    Setting(
        "interface",
        "tuples",
        "Whether the sensors and the action also travel as messages.",
        choices=("tuples", "messages"),
    ),
    Setting(
        "specificity",
        "sum",
        "A sum over conditions, or the share of fixed bits in the messages tested or in both.",
        choices=SPECIFICITIES,
    ),
    Setting("evolve", "", "The only group that learning may change, such as group:aiming."),
)
# The settings that all the plans of a run have in common, since their rules mix.
SHARED_SETTINGS = ("bits", "resolve", "cycles", "interface", "specificity")


def start_message(bits: int) -> str:
    """Give the one message with which an episode starts."""
    return ("1" * TAG_BITS).ljust(bits, "0")[:bits]


# A number or formula (linear, cyclic), a name (tree, list), a truth, or a string over 0, 1 and #.
Argument = Formula | str | bool


@dataclass(frozen=True)
class Condition:
    """A test of one sensor or let, or of the message list if the sensor is INTERNAL.

    `arguments` are two bounds (linear, cyclic), any number of values (list), or else one value.
    With none, it says that the sensor `is missing`.
    """

    sensor: str
    arguments: tuple[Argument, ...]
    negated: bool = False
    formula: Formula | None = None  # if that is what it tests. `sensor` is then its text

    @classmethod
    def on(cls, tested: Formula, low: Formula, high: Formula, negated: bool = False) -> Self:
        """Test any formula, which may be just a sensor."""
        if isinstance(tested, Variable) and not tested.offset:
            return cls(tested.sensor, (low, high), negated)
        return cls(formula_text(tested), (low, high), negated, tested)


@dataclass(frozen=True)
class Action:
    """One thing to do, and its value. An order's value is always True."""

    name: str
    value: Argument


@dataclass(frozen=True)
class Param:
    """A named number, which learning may tune within `range`. With none it is a constant."""

    value: float
    range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Spelling:
    """How a rule or guard was written, if not wholly in tuples. It has no effect on play."""

    tuples: frozenset[Condition | Action | str] = frozenset()  # its parts that were tuples
    chained: frozenset[Condition] = frozenset()  # each was the second half of a `2 < x < 5`
    otherwise: bool = False  # it began with ELSE
    alternative: bool = False  # an OR joined it to the one before, whose label and line it has
    shortest: bool = False  # it was in tuples, and need not keep a bound at its domain's end


class Comments(NamedTuple):
    """Those of a let, a param or a guard, each with its # or //."""

    above: tuple[str, ...] = ()
    remark: str | None = None


@dataclass(frozen=True)
class Guard:
    """While all `conditions` hold, no rule can give `action` this value or, with None, any."""

    action: str
    value: Argument | None = None
    conditions: tuple[Condition, ...] = ()
    spelling: Spelling | None = field(default=Spelling(), compare=False)
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Rule:
    """IF all `conditions` hold THEN do `actions` and post `message` (None posts all 0)."""

    conditions: tuple[Condition, ...] = ()
    actions: tuple[Action, ...] = ()
    message: str | None = None
    label: str | None = None
    strength: float = DEFAULT_STRENGTH
    locked: bool = False  # as written: a pinned rule is locked whatever this says
    pinned: bool = False
    off: bool = False
    group: str | None = None
    comments: tuple[str, ...] = ()  # whole lines above the rule, each with its # or //
    remark: str | None = None  # the comment that follows the rule, with its # or //
    line: int | None = field(default=None, compare=False)  # where it starts in its file
    spelling: Spelling | None = field(default=None, compare=False)
    identity: int | None = field(default=None, compare=False, repr=False)  # within a learner's run

    @property
    def says(self) -> Hashable:
        """What is equal for two rules with the same tuples, in whatever order."""
        return frozenset(self.conditions), frozenset(self.actions), self.message

    @property
    def awaited(self) -> str:
        """The message pattern that the rule waits for; a tag of all # if it waits for none."""
        for condition in self.conditions:
            if condition.sensor == INTERNAL and not condition.negated:
                return str(condition.arguments[0])
        return "#" * TAG_BITS

    @property
    def tag(self) -> str:
        return self.awaited[:TAG_BITS]


@dataclass(frozen=True)
class Plan(Shown):
    """Rules, and everything else that decides how they play."""

    rules: tuple[Rule, ...] = ()
    world: str | None = None
    options: Mapping[str, Value] = field(default_factory=dict)  # those that are not defaults
    select: str = "bid"  # or "first"
    messages: int = 5
    bits: int = 4
    tags: Mapping[str, str] = field(default_factory=dict)  # name -> pattern
    # The range seen of each unbounded sensor. Specificity, and so a bid, is measured against it.
    seen: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    header: tuple[str, ...] = ()  # comment lines above the first rule's own
    footer: tuple[str, ...] = ()  # comment lines after the last rule
    resolve: str = "highest"
    cycles: int = 1
    interface: str = "tuples"  # or "messages"
    specificity: str = "sum"
    evolve: str = ""
    lets: Mapping[str, Formula] = field(default_factory=dict)  # each may name those before it
    params: Mapping[str, Param] = field(default_factory=dict)
    guards: tuple[Guard, ...] = ()
    # By a let's or a param's name, or by Guard.
    comments: Mapping[Hashable, Comments] = field(default_factory=dict, compare=False)
    schema: Schema | None = field(default=None, compare=False, repr=False)  # only for `print`

    @property
    def param_values(self) -> dict[str, float]:
        return {name: param.value for name, param in self.params.items()}

    def with_params(self, values: Mapping[str, float]) -> Self:
        """Give this plan with new values for some of its params."""
        changed = {name: replace(self.params[name], value=float(values[name])) for name in values}
        return replace(self, params={**self.params, **changed})

    @property
    def settings(self) -> dict[str, Value]:
        """The value of each of PLAY_SETTINGS."""
        return {setting.name: getattr(self, setting.name) for setting in PLAY_SETTINGS}

    @property
    def votes(self) -> bool:
        """Whether rules that want the same actions add up their bids."""
        return self.resolve == "total" and self.select == "bid"

    @property
    def wired(self) -> bool:
        """Whether the world posts its sensors as a message, and reads its action from one."""
        return self.interface == "messages"
