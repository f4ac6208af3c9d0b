"""What saga-plus knows between two turns, and what a turn is.

A *turn* is a generator. It yields batches of episodes to be played, and is sent what happened. So
it cannot tell who played them, or whether the run was stopped and resumed in between.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from saga.engine.dice import TRIALS
from saga.engine.learners.plus.editing import Written
from saga.engine.learners.plus.experience import Experience, Moves
from saga.engine.learners.plus.parameters import Parameters
from saga.engine.learners.plus.player import Batch, Played, all_played
from saga.engine.learners.plus.situations import Situations
from saga.engine.learners.plus.task import Task, with_locked_of_all
from saga.engine.records import Array
from saga.engine.rules.plan import Plan

if TYPE_CHECKING:
    from saga.engine.learners.plus.value_model import ValueModel

Result = TypeVar("Result")
Turn = Generator[Any, Any, Result]

MOST_RECORDED_EPISODES = 64  # of a batch in a compiled world, where playing costs less than that
RECORDED_READINGS = 2_000_000
FEWEST_CASES_TO_BELIEVE = 8
LENGTH_POWER = 6  # how steeply the end tells less, in episodes longer than `short_episode`
FEWEST_MOVES_TO_TELL = 1000  # moves
FIRST_VARIED = 10_000  # moves of plans that the models see, however few were explored
REWARDS_SEEN, NEARLY_ALL = 5000, 0.97


class Gain(NamedTuple):
    """What a race showed: the mean of the paired differences, and half its 95% interval."""

    mean: float
    error: float
    cases: int


class Override(NamedTuple):
    identity: int
    episodes: int  # in which the new plan did otherwise than this written rule would have


class Sized(NamedTuple):
    plan: Plan
    payoffs: Array  # on the first audit cases


class Promotion(NamedTuple):
    plan: Plan
    cause: str  # what was wrong, as its proposer saw it
    gain: Gain | None
    played: Played | None
    overrides: Sequence[Override] = ()


@dataclass
class Champion:
    """`sample` is its play of `cases`, which every challenger meets."""

    plan: Plan
    number: int = 0
    cases: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    sample: Played | None = None
    flattered: int = 0  # races for which the sample that it won on may still serve
    is_seed: bool = False
    screened: bool = False  # by aimed changes
    gained: float = 0.0  # in all the races that led to it
    audit: Played | None = None
    forgotten: Played | None = None  # that sample, which still tells how it plays
    kept: dict[int, float] = field(default_factory=dict)  # its payoff in each kept case

    def forget_sample(self) -> None:
        self.cases, self.sample, self.forgotten = self.cases[:0], None, self.sample

    @property
    def results(self) -> list[Played]:
        return [each for each in (self.forgotten, self.sample, self.audit) if each]

    @property
    def payoffs(self) -> Array:
        return np.concatenate([np.zeros(0), *(each.payoffs for each in self.results)])

    @property
    def episode_length(self) -> float:
        lengths = [each.outcomes["moves"] for each in self.results]
        return max(float(np.concatenate(lengths).mean()), 1.0) if lengths else 1.0


def extended(earlier: Played | None, later: Played) -> Played:
    """Add outcomes to others, without their moves."""
    later = Played(later.outcomes, later.uses)
    return all_played([earlier, later]) if earlier else later


class State:
    def __init__(self, task: Task, written: Written, seed: int) -> None:
        world = task.world
        blank = Plan(world=world.name, options=world.changed_options, select="first")
        plan, *self.other_seeds = with_locked_of_all(task.seeds) or [blank]
        self.task, self.rng = task, np.random.default_rng(seed)
        self.champion, self.written = Champion(plan, is_seed=bool(task.seeds)), written
        self.overridden: set[int] = set()  # the written rules that a race has let be changed
        self.former: list[Champion] = []
        self.identities = written.identities
        rows = min(
            task.parameters.memory, RECORDED_READINGS // (len(task.world.schema.sensors) + 1)
        )
        self.experience = Experience(max(rows // 2, 1000))
        # Plans' own moves tell nothing of other moves, so they must not crowd out the explored.
        self.varied, self._explored = Experience(max(rows, 1000)), 0
        self.model: ValueModel | None = None
        self.disasters: Moves | None = None  # moves that lost far more than episodes usually differ
        self.disaster_rate = 0.0  # of those, an episode
        self.kept_cases: list[int] = []
        self.moves = self.episodes = self.next_case = self._longest = 0
        self.best_payoff, self._worst_payoff = -math.inf, math.inf
        self.strengths: dict[int, tuple[float, float]] = {}  # identity -> mean, and its weight
        self.sizes: dict[int, Sized] = {}  # the best plan of each number of rules
        self.untried: list[Plan] = []  # that may be better
        self.sized_for = -1  # the champion whose parts were last added to those
        self.news: list[object] = []  # for the history, which takes them after each step

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "task"}

    @property
    def parameters(self) -> Parameters:
        return self.task.parameters

    @property
    def episode_length(self) -> float:
        return max(self.moves / max(self.episodes, 1), 1.0)

    @property
    def age(self) -> float:
        """The run's length, where 1 is the start of its late part."""
        return min(
            self.episodes / self.parameters.late_episodes, self.moves / self.parameters.late_moves
        )

    @property
    def lateness(self) -> float:
        """A run that has been allowed so many moves has shown that they are cheap."""
        return max(self.age - 1, 0)

    @property
    def pays_only_for_time(self) -> bool:
        """Where each move costs the same until a goal is reached, only the end tells anything."""
        if not self.experience.rows:
            return False
        rewards = self.experience.moves.reward[-REWARDS_SEEN:]
        usual = np.median(rewards)
        return bool(usual < 0 and (rewards == usual).mean() > NEARLY_ALL)

    @property
    def _idling_is_best(self) -> bool:
        """If no episode has yet beaten doing nothing, the rewards seen are only what moves cost."""
        has_tried = self.moves > 5 * FEWEST_MOVES_TO_TELL and not self.champion.plan.rules
        return has_tried and bool(self.best_payoff <= self.champion.payoffs.min())

    @property
    def told(self) -> float:
        """How much a move's own reward tells, from 0 to 1. In a short episode, the end is near."""
        if self.task.world.pays_along_the_way and not self.pays_only_for_time:
            return 0.1 if self._idling_is_best else 1.0
        if self.moves < FEWEST_MOVES_TO_TELL:  # a plan that does nothing may end episodes early
            return 0.01
        if self.task.world.pays_along_the_way and self.best_payoff <= self._worst_payoff:
            return 0.01  # no goal has been reached yet
        # The longest, since better play may last longer.
        length = max(self.episode_length, self._longest)
        return 0.85 * min(self.parameters.short_episode / length, 1) ** LENGTH_POWER

    def new_seed(self) -> int:
        return int(self.rng.integers(1 << 62))

    def cases(self, first: int, count: int) -> Array:
        """Give some cases in a row, going round a world that has only so many."""
        cases = np.arange(first, first + count)
        return cases % self.task.world.cases if self.task.world.cases else cases

    def fresh_cases(self, count: int) -> Array:
        """Give cases that nothing has played yet, if the world has so many."""
        self.next_case += count
        return self.cases(self.next_case - count, count)

    def batch(self, plan: Plan, cases: Array, stream: int = TRIALS) -> Batch:
        is_cheap = self.task.world.compiled and len(cases) > MOST_RECORDED_EPISODES
        return Batch(plan, cases, stream, recorded=not is_cheap)

    def play(self, *batches: Batch) -> Turn[list[Played]]:
        results: list[Played] = yield list(batches)
        for batch, played in zip(batches, results, strict=True):
            self.moves += int(played.outcomes["moves"].sum())
            self.episodes += len(played.outcomes)
            self.best_payoff = max(self.best_payoff, played.payoffs.max(initial=-math.inf))
            self._longest = max(self._longest, int(played.outcomes["moves"].max(initial=0)))
            self._worst_payoff = min(self._worst_payoff, played.payoffs.min(initial=math.inf))
            if played.moves and played.moves.rows:
                self._remember(played.moves, bool(batch.actor))
        return results

    def _remember(self, moves: Moves, is_explored: bool) -> None:
        self.experience.add(moves)
        self._explored += moves.rows * is_explored
        room = (1 + self.parameters.unexplored) * self._explored + FIRST_VARIED
        if is_explored or self.varied.total < room:
            self.varied.add(moves)

    def situations(self, plan: Plan, moves: Moves, rows: Array | None = None) -> Situations:
        rows = np.arange(moves.rows) if rows is None else rows
        return Situations(self.task.world.schema, self.task.choices, moves, rows, plan)

    def recent(self, plan: Plan) -> Situations:
        """Give situations from the later part of the experience."""
        rows, most = self.experience.rows, self.parameters.situations
        drawn = np.arange(rows) if rows <= most else self.rng.integers(rows // 3, rows, size=most)
        return self.situations(plan, self.experience.moves, drawn)

    @property
    def is_flawless(self) -> bool:
        """Whether the champion has always earned the top payoff, so that only its size can gain."""
        world, payoffs = self.task.world, self.champion.payoffs
        top = world.top_payoff
        if top is None and world.good_mean is not None and self.best_payoff >= world.good_mean:
            top = self.best_payoff
        enough = len(payoffs) >= min(FEWEST_CASES_TO_BELIEVE, world.cases or math.inf)
        return top is not None and enough and bool(payoffs.min() >= top)
