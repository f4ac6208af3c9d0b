"""What a world's rules may say: the thesis's identifier look-up and action group tables (5.3.2)."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Self, cast

from saga.engine.common.errors import UsageError
from saga.engine.common.names import fold
from saga.engine.common.settings import as_text
from saga.grammar.spelling import spell_date

INTERNAL = "Internal"
STATE = "state"  # another word for the message list, where the world has no such name
MOST_BITS = 64
MOST_SENSORS, MOST_ACTIONS, MOST_VALUES = 10_000, 1_000, 1_000_000


@dataclass(frozen=True)
class Identifier:
    """A sensor or an action. Its subclass is its tuple type, and holds its domain."""

    name: str
    _: KW_ONLY
    meaning: str = ""
    alias: str = ""  # another name that rules may use for it
    may_be_missing: bool = False  # a sensor that sometimes has no value
    may_be_impossible: bool = False  # an action that the world sometimes cannot carry out

    def __post_init__(self) -> None:
        self._require(isinstance(self.name, str), "a name in quotes")

    @property
    def kind(self) -> str:
        """The name of the tuple type."""
        return type(self).__name__.lower()

    @property
    def domain(self) -> str:
        """The legal values, in words."""
        raise NotImplementedError

    @property
    def unbounded(self) -> bool:
        return False

    def _require(self, holds: bool, need: str) -> None:
        if not holds:
            raise UsageError(f'The {self.kind} identifier "{self.name}" needs {need}.')

    def _keep(self, **fields: object) -> None:
        """Hold plain copies of what was given, since a run file cannot save NumPy's values."""
        vars(self).update(fields)

    def _names(self, given: object, need: str) -> tuple[str, ...]:
        """A set will not do: its order, and so a run's, would differ from one day to the next."""
        is_listed = isinstance(given, Collection) and not isinstance(given, str | set | frozenset)
        names = tuple(cast(Collection[object], given)) if is_listed else (None,)
        self._require(all(isinstance(name, str) for name in names), need)
        return tuple(map(str, names))


@dataclass(frozen=True)
class Numeric(Identifier):
    """A number from `low` to `high`; with `whole`, a whole number."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        ends: tuple[Any, ...] = self.low, self.high
        are_numbers = all(isinstance(end, Real) for end in ends)
        self._require(are_numbers, "numbers for low and high. Leave out an end that is unbounded")
        self._require(self.whole in (True, False), 'whole=True or False. Words go in meaning="..."')
        low, high = (int(end) if isinstance(end, Integral) else float(end) for end in ends)
        self._keep(low=low, high=high, whole=bool(self.whole))

    @property
    def unbounded(self) -> bool:
        return math.isinf(self.low) or math.isinf(self.high)

    @property
    def domain(self) -> str:
        return f"{'whole, ' * self.whole}{as_text(self.low)} to {as_text(self.high)}"


@dataclass(frozen=True)
class Linear(Numeric):
    """A number on a line. Either end may be infinite."""

    _: KW_ONLY
    dates: bool = False  # it counts days since 1970, which rules write as dates

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(self.low <= self.high, "low <= high")

    @property
    def domain(self) -> str:
        return "dates" if self.dates else super().domain

    def spelled(self, value: float) -> str:
        return (self.dates and spell_date(value)) or as_text(value)


@dataclass(frozen=True)
class Cyclic(Numeric):
    """A number on a circle, where `high` is `low` again."""

    low: float = 0
    high: float = 360

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(0 < self.high - self.low < math.inf, "finite ends with low < high")

    def reduced(self, value: float) -> float:
        """Bring a finite number onto the circle."""
        if self.low <= value < self.high:
            return value
        reduced = self.low + (value - self.low) % (self.high - self.low)
        return reduced if reduced < self.high else float(self.low)  # rounding can reach the end


@dataclass(frozen=True)
class Tree(Identifier):
    """A node of a hierarchy, given as the children of each inner node, root first.

    Tree("weather", {"any": ["wet", "dry"], "wet": ["rain", "snow"]})
    """

    children: Mapping[str, Sequence[str]]

    def __post_init__(self) -> None:
        super().__post_init__()
        need = 'a list of names under each inner node, as in {"any": ["wet", "dry"], "wet": [...]}'
        self._require(isinstance(self.children, Mapping), need)
        self._require(not any(isinstance(each, Mapping) for each in self.children.values()), need)
        nodes = self._names(self.children, need)
        self._keep(children={node: self._names(self.children[node], need) for node in nodes})
        below = [child for children in self.children.values() for child in children]
        named = [*list(self.children)[:1], *below]
        self._require(0 < len(named) == len(set(named)), "a root, and each node once")
        self._require(set(self.children) <= set(self.values), "every node below its root")

    @cached_property
    def values(self) -> tuple[str, ...]:
        """Every node, each followed at once by all those under it."""
        return self.under(next(iter(self.children)))

    def under(self, node: str) -> tuple[str, ...]:
        """Give a node, and then all those under it."""
        nodes, waiting = [], [node]
        while waiting:
            nodes.append(waiting.pop())
            waiting.extend(reversed(self.children.get(nodes[-1], ())))
        return tuple(nodes)

    @property
    def domain(self) -> str:
        return "; ".join(f"{node}: {', '.join(under)}" for node, under in self.children.items())


@dataclass(frozen=True)
class List(Identifier):
    """One of several named values."""

    values: Sequence[str]
    _: KW_ONLY
    aliases: Sequence[str] = ()  # if given, another name that rules may use for each value

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep(aliases=tuple(self.aliases))
        self._keep(values=self._names(self.values, 'a list of names, such as ["calm", "rough"]'))
        self._require(0 < len(self.values) == len(set(self.values)), "values, each once")

    @property
    def domain(self) -> str:
        return ", ".join(self.values)


@dataclass(frozen=True)
class Boolean(Identifier):
    """TRUE or FALSE."""

    @property
    def domain(self) -> str:
        return "TRUE, FALSE"


@dataclass(frozen=True)
class Order(Boolean):
    """A boolean action for which FALSE is the same as leaving it out."""

    @property
    def domain(self) -> str:
        return "TRUE"


@dataclass(frozen=True)
class Field:
    """Some bits of a Pattern, read as a binary number. With no name, it is the whole pattern.

    `values` are the numbers that occur, such as `range(8)`, or their names: `{1: "forward"}`.
    """

    name: str
    bits: int
    values: Iterable[int] | Mapping[int, str] = ()
    may_be_absent: bool = False  # it then reads all #, which fits any test

    def __post_init__(self) -> None:
        given = self.values
        is_sound = isinstance(self.name, str) and self.bits in range(1, MOST_BITS + 1)
        if not (is_sound and isinstance(given, Collection) and len(given) <= MOST_VALUES):
            raise UsageError('Write a field as in Field("x", 4) or Field("x", 4, range(8)).')
        names = given if isinstance(given, Mapping) else {number: number for number in given}
        if not all(isinstance(n, Integral) and 0 <= int(n) < 2**self.bits for n in names):
            raise UsageError(f'The field "{self.name}" has a value that its bits cannot hold.')
        values = {int(number): str(names[number]) for number in sorted(names)}
        vars(self).update(bits=int(self.bits), values=values)

    @property
    def names(self) -> Mapping[int, str]:
        return cast(Mapping[int, str], self.values)


@dataclass(frozen=True)
class Pattern(Identifier):
    """A string of bits. Its `fields`, from left to right, only help people to read it."""

    bits: int
    fields: Sequence[Field] = field(default=(), compare=False, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(self.bits in range(1, MOST_BITS + 1), f"1 to {MOST_BITS} bits")
        need = f"a list of fields whose bits add up to {self.bits}"
        is_listed = isinstance(self.fields, list | tuple)
        self._require(is_listed and all(isinstance(each, Field) for each in self.fields), need)
        self._require(sum(each.bits for each in self.fields) in (0, self.bits), need)
        self._keep(bits=int(self.bits), fields=tuple(self.fields))

    @property
    def domain(self) -> str:
        return f"{self.bits} bits"


def by_any_name(identifiers: Sequence[Identifier]) -> dict[str, Identifier]:
    """Give identifiers by their names and by their aliases."""
    named = {each.name: each for each in identifiers}
    return {each.alias: each for each in identifiers if each.alias} | named


def values_by_any_name(named: "Tree | List") -> dict[str, str]:
    """Give the value that each of an identifier's values and aliases stands for."""
    aliases = zip(named.aliases, named.values, strict=False) if isinstance(named, List) else ()
    return dict(aliases) | dict(zip(named.values, named.values, strict=True))


def named_codes(identifier: Identifier) -> range | None:
    """Give the numbers that stand for an identifier's values, if those are names or truths."""
    if isinstance(identifier, List | Tree):
        return range(len(identifier.values))
    return range(isinstance(identifier, Order), 2) if isinstance(identifier, Boolean) else None


def _check_count(count: int, most: int, owner: str, things: str) -> None:
    if count > most:
        raise UsageError(f"{owner} has {count:,} {things}, and the most is {most:,}.")


_TYPES = {t.__name__.lower(): t for t in (Linear, Cyclic, Tree, List, Boolean, Order, Pattern)}


@dataclass(frozen=True)
class Schema:
    """A world's sensors and actions. Two actions conflict if one of `groups` holds both.

    With no `groups`, all actions conflict: the world takes one a move.
    """

    sensors: Sequence[Identifier]
    actions: Sequence[Identifier]
    groups: Sequence[Sequence[str]] | None = None
    # Of a Gymnasium world: its spaces as plain data, so that an export needs no environment.
    spaces: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        _check_count(len(self.sensors), MOST_SENSORS, "This world", "sensors")
        _check_count(len(self.actions), MOST_ACTIONS, "This world", "actions")
        for each in (*self.sensors, *self.actions):
            _check_count(len(named_codes(each) or ()), MOST_VALUES, f'"{each.name}"', "values")
        if len(self.sensor) < len(self.sensors) or len(self.action) < len(self.actions):
            raise UsageError("Each sensor and each action needs a name of its own.")
        if INTERNAL in self.sensor:
            raise UsageError(f'"{INTERNAL}" names the message list, so no sensor can take it.')
        if not self.actions:
            raise UsageError("A world needs at least one action.")
        for name in (name for group in self.groups or () for name in group):
            if name not in self.action:
                raise UsageError(f'An action group names "{name}", which is not an action.')

    @cached_property
    def sensor(self) -> dict[str, Identifier]:
        """The sensors by name."""
        return {sensor.name: sensor for sensor in self.sensors}

    @cached_property
    def action(self) -> dict[str, Identifier]:
        """The actions by name."""
        return {action.name: action for action in self.actions}

    @cached_property
    def folded_names(self) -> set[str]:
        """What tells apart the names and aliases of all the world's sensors and actions."""
        return {fold(name) for each in (self.sensors, self.actions) for name in by_any_name(each)}

    def conflict(self, one: str, other: str) -> bool:
        """Say whether two actions exclude each other. Two values of one action always do."""
        if self.groups is None or one == other:
            return True
        return any(one in group and other in group for group in self.groups)

    def to_json(self) -> dict[str, Any]:
        """Give the plain data that `from_json` takes."""
        return {
            "sensors": [{"kind": sensor.kind, **asdict(sensor)} for sensor in self.sensors],
            "actions": [{"kind": action.kind, **asdict(action)} for action in self.actions],
            "groups": self.groups,
            "spaces": self.spaces,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Rebuild a schema without its world's code."""

        def build(kind: str, **fields: Any) -> Identifier:
            if parts := fields.get("fields"):  # JSON has made their numbers text
                fields["fields"] = [
                    Field(**part | {"values": {int(n): name for n, name in part["values"].items()}})
                    for part in parts
                ]
            identifier: Identifier = _TYPES[kind](**fields)
            return identifier

        sensors, actions = ([build(**row) for row in data[key]] for key in ("sensors", "actions"))
        return cls(sensors, actions, data["groups"], data.get("spaces"))
