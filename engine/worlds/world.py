"""The interface between the episode loop and every world."""

import hashlib
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any, ClassVar, NamedTuple, NoReturn, Protocol, Self

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Setting, Value, changed, settle
from saga.engine.common.sides import SIDE, A
from saga.engine.common.versions import module_version
from saga.engine.dice import Dice
from saga.engine.jit import by_reference, kernel
from saga.engine.records import Array, Record, Records, new_record, new_records, unsaved
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.mentions import Mention
from saga.engine.rules.plan import Argument, Plan
from saga.engine.rules.schema import Schema
from saga.engine.worlds.pictures import Picture

WIN_PAYOFF = 100.0
MOST_SEATS = 2


class Turn(Record):
    """Where an episode stands. The loop sets it up; the world's `step` writes the second half."""

    case: int  # the number of the episode to play: a table's row, or the same game again
    dice: Dice  # the world's only source of chance, set from the seed and the case
    moves: int  # moves made so far, by all seats
    chosen: int  # how many actions the seat to move has chosen
    seat: int  # who moves next
    over: bool
    payoff: Annotated[Array, ("f8", (MOST_SEATS,))]  # of each seat, so far
    won: Annotated[Array, ("u1", (MOST_SEATS,))]


class Calls(NamedTuple):
    """A world's four kernels. Each takes the world's state array and the turn first."""

    start: Callable[[Array, Turn], None]
    sense: Callable[[Array, Turn, Records[Reading]], None]  # fills a reading for each sensor
    possible: Callable[[Array, Turn, ActionRow], bool]  # can this action be carried out now?
    step: Callable[[Array, Turn, Records[ActionRow]], None]  # carries out `turn.chosen` actions


@unsaved  # each episode starts it afresh
@by_reference
class Board(NamedTuple):
    """A world as kernels see it."""

    calls: Calls
    state: Array
    turn: Turn
    readings: Records[Reading]  # [sensor]
    chosen: Records[ActionRow]  # ; the last is scratch space


@kernel
def always_possible(state: Array, turn: Turn, action: ActionRow) -> bool:
    return True


def critic(*own: str, meaning: str = "") -> Setting:
    """Describe the `critic` option: a world's own critics, the default first, and `win`."""
    win = f"win pays {WIN_PAYOFF:.0f} for a win and nothing else."
    choices = (*own, "win")
    return Setting("critic", choices[0], f"{meaning} {win}".strip(), choices=choices)


CODING = Setting(
    "coding",
    "symbols",
    "Whether sensors and actions are named values, or bit strings as in the thesis.",
    choices=("symbols", "bits"),
)


class Origin(Protocol):
    """The user's files from which a world was built."""

    def files(self) -> list[Path]: ...

    def version(self) -> str: ...

    def has_changed(self) -> bool: ...


class World(ABC):
    """A problem to learn: a schema, a few facts, and four kernels over an array of state."""

    name: str
    summary: str = ""
    default_move: str = "the move passes"  # what happens when no action is chosen
    # What each action that is left unchosen is exactly equal to, where the world knows.
    default_actions: Mapping[str, Argument] = MappingProxyType({})
    option_table: tuple[Setting, ...] = ()
    seats: int = 1
    opponent_option: str = ""  # the option that chooses how the second seat plays without a plan
    has_wins: bool = True
    one_move: bool = False  # the first seat makes a single move an episode, as in classifying
    gives_rewards: bool = False  # every `step` leaves the payoff so far in `turn.payoff`
    has_figures: bool = False  # see `figures`
    compiled: ClassVar[bool] = True  # a learner can afford many more moves in such a world

    schema: Schema
    cases: int | None = None  # how many different episodes there are, if only so many
    held_out: int | None = None  # of a table: how many of the last cases are kept for a test
    notes: tuple[str, ...] = ()  # what a user should know of how this world was read
    critic_top: float | None = None  # the most that the world's own critic pays, if known
    good_mean: float | None = None  # a mean payoff from that critic which counts as a solution
    picture_note: str = ""  # why there is no picture, once that is known
    source_version: str | None = None  # in place of a hash of the file that holds the class
    origin: Origin | None = None  # of a world whose code is the user's
    maker: object = None  # the class or function that a script gave in place of a name
    opponent: Plan | None = None  # see `against`
    teacher: Any = None  # see `teachers.taught_by`

    def __init__(self, options: Mapping[str, Value] | None = None) -> None:
        if self.seats == MOST_SEATS:
            self.option_table = (*self.option_table, SIDE)
        self.options = settle(self.option_table, options or {}, self.title, "option")

    @property
    def title(self) -> str:
        """The name without the folders of its path, for messages."""
        return Path(self.name).name

    @property
    def changed_options(self) -> dict[str, Value]:
        """The options that a file must name to get this world again."""
        return changed(self.option_table, self.options)

    @property
    def pays_only_wins(self) -> bool:
        """Whether the episode loop replaces the world's rewards by WIN_PAYOFF for a win."""
        return self.options.get("critic") == "win"

    @property
    def pays_along_the_way(self) -> bool:
        """Whether a move's change to `turn.payoff` is its reward. If not, only the end counts."""
        return self.gives_rewards and not self.pays_only_wins

    @property
    def top_payoff(self) -> float | None:
        """The payoff of a perfect episode, if known."""
        return WIN_PAYOFF if self.pays_only_wins else self.best_pay(int(self.side != A))

    def best_pay(self, seat: int) -> float | None:
        """The most that the world's own critic pays a seat, if known."""
        return self.critic_top

    @property
    def side(self) -> str:
        """The side whose plans are played, scored and learned."""
        return str(self.options.get(SIDE.name, A)) if self.seats == MOST_SEATS else A

    def for_side(self, side: str) -> Self:
        if side == self.side:
            return self
        turned = copy(self)
        turned.options = {**self.options, SIDE.name: side}
        return turned

    def against(self, opponent: Plan | None) -> Self:
        """Give this world with a plan that plays the other side, frozen, wherever it is used."""
        if opponent is self.opponent:
            return self
        facing = copy(self)
        facing.opponent = opponent
        return facing

    @property
    def version(self) -> str:
        """A hash of the files that define this world. A run goes on only in the same world."""
        if self.origin:
            return self.origin.version()
        if self.source_version is not None:
            return self.source_version
        if type(self).__module__.startswith("saga.engine."):
            return module_version(type(self).__module__)
        try:
            source = Path(inspect.getfile(type(self))).read_bytes()
        except (OSError, TypeError):  # typed at a prompt
            return ""
        return hashlib.sha256(source).hexdigest()[:16]

    def files(self) -> list[Path]:
        """Give the user's files that this world has loaded, code and data."""
        return self.origin.files() if self.origin else []

    def has_changed(self) -> bool:
        """Say whether any of those has been edited since. It runs none of the user's code."""
        return bool(self.origin and self.origin.has_changed())

    @abstractmethod
    def calls(self) -> Calls:
        """Give the kernels, uncompiled."""

    @abstractmethod
    def new_state(self) -> Array:
        """Make the float array that the kernels share. `start` resets whatever `step` changes."""

    def suited_to(self, mentions: Iterable[Mention]) -> Self:
        """Give this world as a plan with these tuples means it. Only a table's schema can bend."""
        return self

    def without_held_out(self) -> Self:
        return self

    def picture(self, state: Array) -> Picture | None:
        """Describe a state as shapes, for replays. Without one, they plot the sensors."""
        return None

    def played_alike(self, episodes: int) -> bool:
        """Say whether chance played no part in so many episodes that one plan has just played."""
        return self.cases == 1

    def figures(self, state: Array) -> dict[str, float]:
        """Give named numbers of the episode that has just ended, such as a fill rate."""
        return {}

    def watched(self, state: Array) -> dict[str, Value | None]:
        """Give named values of the present state for a replay to show. No rule can read them."""
        return {}

    def true_class(self, state: Array) -> Argument | None:
        """Give the right answer to the case in a state, if the cases come with labels."""
        return None

    def new_board(self) -> Board:
        """Set out a copy of this world to play on."""
        readings = new_records(Reading, len(self.schema.sensors))
        chosen = new_records(ActionRow, len(self.schema.actions) + 1)
        state = np.asarray(self.new_state(), float).ravel()
        return Board(self.calls(), state, new_record(Turn), readings, chosen)


class DescribedWorld(World):
    """A world as a run file describes it: rules can be read for it, but not played."""

    def __init__(self, name: str, options: Mapping[str, Value], schema: Schema) -> None:
        self.name, self.options, self.schema = name, dict(options), schema

    @property
    def changed_options(self) -> dict[str, Value]:
        return self.options

    def calls(self) -> NoReturn:
        raise UsageError(f"A run file does not hold the code of {self.name}.")

    new_state = calls
