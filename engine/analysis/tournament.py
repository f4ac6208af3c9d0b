"""Every era's champion of one side against every era's of the other, in frozen play."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saga.engine.catalogue import Trust, make_world, named_world
from saga.engine.common.errors import UsageError
from saga.engine.common.numbers import number_text
from saga.engine.common.plurals import counted
from saga.engine.common.sides import SIDES, A, B
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.play.frozen import score
from saga.engine.rules.plan import Plan
from saga.engine.runs.reader import Run
from saga.engine.runs.sources import Where
from saga.engine.worlds.world import World

GAMES, MOST_ERAS = 100, 12


class Result(NamedTuple):
    """Of two plans' games. The shares of wins are None in a world that cannot be won."""

    a_wins: float | None
    b_wins: float | None
    a_payoff: float
    b_payoff: float

    @property
    def lead(self) -> float:
        """How far A is ahead: in its share of wins or, where there are none, in mean payoff."""
        if self.a_wins is None or self.b_wins is None:
            return self.a_payoff - self.b_payoff
        return self.a_wins - self.b_wins

    @property
    def text(self) -> str:
        if self.a_wins is None or self.b_wins is None:
            return f"{number_text(self.a_payoff)}:{number_text(self.b_payoff)}"
        return f"{100 * self.a_wins:.0f}:{100 * self.b_wins:.0f}"


@dataclass(frozen=True)
class Tournament:
    """`results[i][j]` is of A's champion of era `eras[i]` against B's of era `eras[j]`."""

    eras: Sequence[int]  # their numbers, from 1
    episodes: Sequence[int]  # at which they ended
    games: int
    results: Sequence[Sequence[Result]]

    @property
    def caption(self) -> str:
        figure = "mean payoff" if self.results[0][0].a_wins is None else "wins (%)"
        games = counted(self.games, "game")
        return f"Each era's champion of A against each of B, in {games}: A's {figure} to B's."

    def rows(self) -> Iterator[Sequence[str | float | None]]:
        """Give column names, and then a row for each pair."""
        yield "a_era", "a_episode", "b_era", "b_episode", *Result._fields
        for a, b in product(range(len(self.eras)), repeat=2):
            own = self.eras[a], self.episodes[a], self.eras[b], self.episodes[b]
            yield *own, *self.results[a][b]


def meeting(a: Plan, b: Plan, world: World, games: int = GAMES, seed: int = 1) -> Result:
    """Play two plans against each other, on the cases of `saga eval`."""
    first = score(a, world.for_side(A), games, seed, b)
    second = score(b, world.for_side(B), games, seed, a)
    return Result(first.win_rate, second.win_rate, first.mean_payoff, second.mean_payoff)


def era_ends(run: Run) -> list[int]:
    """Give the episodes at which a run's eras ended. Under `saga`, each trial ends one."""
    if len(run.sides) == 1:
        raise UsageError(f"Only one side learns in {run.path.name}, so it has no eras.")
    promoted = [set(run.of_side(side).champions["episode"].tolist()) for side in SIDES]
    return list(run.status.eras) or sorted(promoted[0] & promoted[1] - {0})


def tournament(
    run: Run,
    world: Where | None = None,
    *,
    games: int = GAMES,
    most_eras: int = MOST_ERAS,
    seed: int = 1,
    trust: Trust = False,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Tournament:
    """Play the champions of a co-evolution. Of many eras, `most_eras` are taken, evenly spaced."""
    ends, setup = era_ends(run), run.setup
    if not ends:
        raise UsageError(f"No era of {run.path.name} has ended yet.")
    if not 1 <= most_eras <= 1000:
        raise UsageError(f"A tournament takes from 1 to 1,000 eras, not {most_eras}.")
    if world is None:
        world = named_world(setup.world, setup.options, Path(), trust)
    built = world if isinstance(world, World) else make_world(world, setup.options)
    taken = np.unique(np.linspace(len(ends) - 1, 0, most_eras).round().astype(int)).tolist()
    episodes = [ends[era] for era in taken]
    a, b = (_champions(run.of_side(side), episodes) for side in SIDES)
    # A champion often keeps its title, and need not play the same games again.
    firsts = [[plans.index(plan) for plan in plans] for plans in (a, b)]
    pairs, played = list(product(*map(set, firsts))), {}
    for done, (row, column) in enumerate(pairs, 1):
        played[row, column] = meeting(a[row], b[column], built, games, seed)
        on_progress(done / len(pairs))
    results = [[played[row, column] for column in firsts[1]] for row in firsts[0]]
    return Tournament([era + 1 for era in taken], episodes, games, results)


def _champions(run: Run, episodes: Sequence[int]) -> list[Plan]:
    return [state.plan for each in episodes if (state := run.plan_at(CHAMPION_PLAN, each))]
