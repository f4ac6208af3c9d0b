"""What a run is, and how far it has come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from saga.engine.common.settings import Value
from saga.engine.common.sides import SIDE, SIDES, A, B


@dataclass(frozen=True)
class Setup:
    """Everything that decides a run. The same setup always gives the same run."""

    world: str
    options: Mapping[str, Value]  # those that are not defaults
    learner: str
    parameters: Mapping[str, Value]  # all of them
    seed: int
    seeds: Sequence[str]  # the text of each seed plan
    schema: Mapping[str, Any]
    has_wins: bool
    top_payoff: float | None
    cases: int | None
    engine_version: str
    world_version: str
    world_files: Mapping[str, str] = field(default_factory=dict)  # digests, by relative paths
    held_out: int | None = None  # of a table: how many rows
    notes: Sequence[str] = field(default_factory=list)  # the world's
    seats: int = 1
    opponent: str | None = None  # the text of a fixed one
    b: Mapping[str, Any] = field(default_factory=dict)  # if both sides learn: B's own fields
    teacher: Sequence[str] = field(default_factory=list)  # its name and version, if there is one
    hashes_imports: bool = False  # its versions are hashes of what was reached, as since format 3
    restart: Mapping[str, Any] = field(default_factory=dict)  # the Status at an upgrade, if any

    @property
    def sides(self) -> tuple[str, ...]:
        """The sides that learn."""
        return SIDES if self.b else (str(self.options.get(SIDE.name, A)) if self.seats > 1 else A,)

    def of_side(self, side: str) -> Self:
        return replace(self, **self.b) if side == B else self

    def edited(self, edits: Sequence["Edit"]) -> Self:
        """Give each side its last edited plan as its only seed."""
        setup = self
        for edit in edits:
            if edit.side == B and self.b:
                setup = replace(setup, b={**setup.b, "seeds": [edit.text]})
            else:
                setup = replace(setup, seeds=[edit.text])
        return setup


class Origin(NamedTuple):
    """The past of a rule in an edited plan: the version that it continues, and that one's EVENT."""

    version: int
    identity: int
    founder: int
    born: int
    birth: int


@dataclass(frozen=True)
class Edit:
    """After `episode` episodes the run went on from the plan in `text`."""

    episode: int
    text: str
    origins: Sequence[Origin]  # one a rule
    identities: int  # how many had been given out, these rules' included
    side: str = A


class Attachment(NamedTuple):
    """Anything more that a run keeps, as JSON, from the time when it had `episode` episodes."""

    kind: str
    episode: int
    value: Any
    side: str = A


WHY = "why"  # the kind whose value maps rows of the events to sentences that explain them
SCORE = "score"  # the kind that holds the best plan's Score, `after` so many episodes and edits
SIZES = "sizes"  # the best plan of each size: its `text`, `payoff`, `error` and `episodes`
TEACHER = "teacher"  # how a plan fitted to it agrees: `agreement`, `moves` and `differences`
RESTART = "restart"  # the kind that marks an upgrade, with the number of `events` before it


@dataclass(frozen=True)
class Status:
    """Exact totals, however thin the history. A run ends at the first of its goals."""

    goal_episodes: int | None = None
    goal_seconds: float | None = None
    episodes: int = 0  # trials included
    trial_episodes: int = 0
    moves: int = 0
    wins: int = 0  # while learning, not in trials
    learn_seconds: float = 0.0
    events: Mapping[str, int] = field(default_factory=dict)
    whole_until: int = 0  # history is thinned after this episode
    ending: str | None = None  # one of ENDINGS, once a learner has stopped by itself
    audit: Mapping[str, float] = field(default_factory=dict)  # the sums behind `Run.score`
    refit_at: int = 0  # the episode after which the learner took in a table's held-out rows
    held_out: Mapping[str, Any] = field(default_factory=dict)  # what `Run.held_out` is made of
    eras: Sequence[int] = field(default_factory=list)  # where each ended, if a learner has any
    b: Mapping[str, Any] = field(default_factory=dict)  # if both sides learn: B's own figures
    goal_moves: int | None = None
    other_moves: int = 0  # of those, what checking the world took, and what a trace may take

    def of_side(self, side: str) -> Self:
        return replace(self, **self.b) if side == B else self

    @property
    def share_done(self) -> float:
        """How much of the way to the nearest goal the run has come, from 0 to 1."""
        by_episodes = self.episodes / self.goal_episodes if self.goal_episodes else 0.0
        by_clock = self.learn_seconds / self.goal_seconds if self.goal_seconds else 0.0
        by_moves = (self.moves + self.other_moves) / self.goal_moves if self.goal_moves else 0.0
        return 1.0 if self.ending else min(max(by_episodes, by_clock, by_moves), 1.0)

    @property
    def finished(self) -> bool:
        return self.share_done == 1.0
