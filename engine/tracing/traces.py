"""An episode as plain data. Moves, and rules' places in a plan, count from 0."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from saga.engine.common.settings import Value
from saga.engine.rules.plan import Action, Argument, Plan
from saga.engine.worlds.pictures import Picture

Sensors = Mapping[str, Argument | None]  # None is a missing value
Forced = Mapping[int, Mapping[str, Argument]]  # move -> the actions to take instead
Cause = Literal["bid", "bid tax", "life tax", "receipts", "payoff", "profit sharing", "group"]


class Bid(NamedTuple):
    """A matching rule, and its specificity times its strength."""

    rule: int
    bid: float


class Block(NamedTuple):
    """A rule whose conditions held, and the place in `Plan.guards` of a guard that stopped it."""

    rule: int
    guard: int


class Poster(NamedTuple):
    """The move on which a message was posted, and the rule's place in that move's plan."""

    move: int
    rule: int


class Transfer(NamedTuple):
    """A change to a rule's strength, which left it at `strength`."""

    move: int | None  # None once the episode is over
    rule: int
    identity: int
    cause: Cause
    amount: float
    strength: float


@dataclass(frozen=True)
class Move:
    """One decision. Rules are places in `plan`, which learning can change between two moves.

    From `messages` to `acting`, it describes the first cycle of matching. `later` has any others.
    """

    seat: int  # 0 for the side that is examined, and 1 for its opponent
    sensors: Sensors  # the world's, and then those that the plan derives
    messages: tuple[str, ...]
    posters: tuple[Poster | None, ...]  # one a message; None for one that no rule posted
    matching: tuple[Bid, ...]  # as they were ranked
    outdrawn: tuple[int, ...]  # those of them that lost a learner's roulette
    acting: tuple[int, ...]  # best first
    actions: Mapping[str, Argument]
    impossible: tuple[Action, ...]  # the plan's actions that the world would have refused
    plan: Plan = field(repr=False)
    identities: tuple[int, ...] = ()  # of the plan's rules, if it is a run's
    picture: Picture | None = field(default=None, repr=False)  # before the move
    reward: float = 0.0  # to the side that is examined
    forced: bool = False  # `actions` were imposed, in place of those of `acting`
    later: tuple["Move", ...] = field(default=(), repr=False)  # no rule may match in the last
    blocked: tuple[Block, ...] = ()
    previous: Sensors = field(default_factory=dict)  # what the plan's `previous(...)` read
    watched: Mapping[str, Value | None] = field(default_factory=dict)  # the world's, before it

    @property
    def cycles(self) -> tuple["Move", ...]:
        return self, *self.later

    @cached_property
    def effective(self) -> tuple[int, ...]:
        """Those of `acting` that had an action, or else a place on the message list."""
        rules, posted = self.plan.rules, 1 if self.plan.select == "first" else self.plan.messages
        return tuple(r for rank, r in enumerate(self.acting) if rank < posted or rules[r].actions)

    @property
    def fired(self) -> tuple[int, ...]:
        """The rules that acted or posted in any cycle."""
        return tuple(dict.fromkeys(rule for cycle in self.cycles for rule in cycle.effective))

    @property
    def deciding(self) -> "Move":
        """The cycle that chose the actions: the last in which any rule matched."""
        return next((cycle for cycle in reversed(self.later) if cycle.acting), self)


@dataclass(frozen=True)
class Episode:
    """A game as the examined side saw it end. If `cut`, only its start was traced."""

    moves: tuple[Move, ...]
    payoff: float
    won: bool
    case: int = 0
    picture: Picture | None = field(default=None, repr=False)  # after the last move
    cut: bool = False
    picture_note: str = ""  # why pictures are missing, if there is something to say
    transfers: tuple[Transfer, ...] = field(default=(), repr=False)  # none in frozen play
    undecided: bool = False  # there were two players, and neither won
    true_class: Argument | None = None  # of a table's row
    figures: Mapping[str, float] = field(default_factory=dict)  # the world's own

    @property
    def verdict(self) -> str:
        """How it ended, in a world that can be won."""
        return "won" if self.won else "won by neither" if self.undecided else "lost"

    @property
    def route(self) -> list[tuple[float, float]]:
        """Where the player was before each move, and at the end."""
        pictures = [*(move.picture for move in self.moves), self.picture]
        return [picture.position for picture in pictures if picture and picture.position]
