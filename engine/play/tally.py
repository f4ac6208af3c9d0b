"""Adding up episodes, and what the sums say of a plan."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from saga.engine.common.showing import Shown
from saga.engine.jit import kernel
from saga.engine.play.game import Game
from saga.engine.records import Record

Z_95, MANY = 1.959964, 100  # with more, Student's t is within about 1% of that


class Tally(Record):
    """`spread` is the sum of squared deviations from the mean payoff, kept by Welford's method."""

    episodes: int
    wins: int
    moves: int
    uncovered: int
    payoff: float
    spread: float


@dataclass(frozen=True)
class Score(Shown):
    """How a plan did in frozen play, with 95% intervals.

    The win figures are None in a world that cannot be won, and so is one payoff's interval.
    """

    episodes: int
    win_rate: float | None
    mean_payoff: float
    moves: int
    uncovered_moves: int
    win_interval: tuple[float, float] | None
    payoff_interval: tuple[float, float] | None
    alike: bool = False  # all its episodes were the same, so they count as one
    figures: Mapping[str, float] = field(default_factory=dict, hash=False)  # the world's, as means


@kernel
def add_episode(tally: Tally, game: Game) -> None:
    """Count the episode just played, for the first seat."""
    turn = game.board.turn
    if tally.episodes:
        surprise = turn.payoff[0] - tally.payoff / tally.episodes
        tally.spread += surprise * surprise * tally.episodes / (tally.episodes + 1)
    tally.episodes += 1
    tally.wins += turn.won[0]
    tally.moves += turn.moves
    tally.uncovered += game.seats[0].uncovered
    tally.payoff += turn.payoff[0]


@kernel
def clear(tally: Tally) -> None:
    tally.episodes = tally.wins = tally.moves = tally.uncovered = tally.payoff = tally.spread = 0


def sums_of(tally: Tally) -> dict[str, float]:
    return dict(zip(tally.dtype.names or (), tally.tolist(), strict=True))


@cache
def student_t(freedom: int) -> float:
    """Give the size that Student's t passes with a chance of 5%.

    With t = sqrt(freedom) tan(a), the density of a is cos(a) ** (freedom - 1).
    """
    angles = np.linspace(0, min(math.pi / 2, 12 / math.sqrt(freedom)), 4001)
    areas = np.cumsum(np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * areas[-1], areas, angles[1:]))


def margin_95(deviation: float, count: int) -> float:
    """Give half the 95% interval of a mean of two or more. A few say far less than many."""
    size = student_t(count - 1) if count <= MANY else Z_95
    return float(size * deviation / math.sqrt(count))


def wilson(rate: float, count: int) -> tuple[float, float]:
    """Give Wilson's score interval, which is sound even at 0 and 1."""
    pull = Z_95**2 / count
    half = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    middle = (rate + pull / 2) / (1 + pull)
    return (0.0 if rate == 0 else middle - half), (1.0 if rate == 1 else middle + half)


def summarise(sums: Mapping[str, float], has_wins: bool, cases: int | None) -> Score:
    """Score a tally. In a world of only so many `cases`, playing them all leaves no doubt."""
    count = int(sums["episodes"])
    rate, mean = sums["wins"] / count, sums["payoff"] / count
    wins, payoffs = wilson(rate, count), None
    is_level = sums["spread"] <= (1e-9 * sums["payoff"]) ** 2  # but for rounding
    alike = count > 1 and (cases == 1 or bool(is_level and sums.get("alike")))
    if cases and count % cases == 0:
        wins, payoffs = (rate, rate), (mean, mean)
    elif alike:
        wins = wilson(rate, 1)
    elif count > 1:
        half = margin_95(math.sqrt(sums["spread"] / (count - 1)), count)
        payoffs = mean - half, mean + half
    moves, uncovered = int(sums["moves"]), int(sums["uncovered"])
    if not has_wins:
        return Score(count, None, mean, moves, uncovered, None, payoffs, alike)
    return Score(count, rate, mean, moves, uncovered, wins, payoffs, alike)
