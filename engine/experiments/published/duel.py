"""Predators A and B in tanks-duel (Fairley 6.4.6 and 6.4.7)."""

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.experiments.agreement import exceeds, no_higher, shown, tally, typical
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.jobs import Curve, Figures
from saga.engine.experiments.measures import checkpoints
from saga.engine.experiments.published.saga_runs import LATE_EPISODES, NO_TRIALS, Settings
from saga.engine.experiments.rule_runs import Runs
from saga.engine.records import Array
from saga.engine.runs.reader import Run
from saga.engine.worlds.world import World

CLEAR_LEAD = 0.1  # of the episodes in a moving average


def lead_changes(a: Array, b: Array) -> int:
    """Count how often a clear lead in the share of wins passes from one side to the other."""
    leaders = np.sign(a - b)[np.abs(a - b) >= CLEAR_LEAD]
    return int(np.count_nonzero(np.diff(leaders)))


def _moving_average(run: Run, ends: Array) -> Array:
    rows = run.progress
    last, first = (
        np.searchsorted(rows["episode"], e, "right") for e in (ends, ends - LATE_EPISODES)
    )
    wins, played = (np.append(0, np.cumsum(rows[f])) for f in ("wins", "episodes"))
    return np.asarray((wins[last] - wins[first]) / np.maximum(played[last] - played[first], 1))


def rivalry(run: Run, world: World) -> Figures:
    """Give each side's wins, its moving average of them, and how the lead went."""
    ends, sides = checkpoints(run), [run.of_side(side) for side in run.sides]
    a, b = (_moving_average(side, ends) for side in sides)
    a_wins, b_wins = (side.status.wins for side in sides)
    return {
        "b_wins": b_wins,
        "all_wins": a_wins + b_wins,
        "someone_led": int(np.abs(a - b).max() >= CLEAR_LEAD),
        "lead_changes": lead_changes(a, b),
        "a_curve": Curve(ends, a),
        "b_curve": Curve(ends, b),
    }


def _duel(options: Settings | None = None, episodes: int = 10_000, **parameters: Value) -> Runs:
    return Runs(
        "tanks-duel",
        measures=[rivalry],
        options=options,
        learner="saga",
        parameters=NO_TRIALS | parameters,
        episodes=episodes,
    )


def _plot(cell: str) -> Plot:
    return Plot(f"Share of wins: {cell}", {"A": (cell, "a_curve"), "B": (cell, "b_curve")})


_REWARDS: dict[str, Settings] = {
    "equal": {},
    "B's win doubled": {"win_pay_b": 400},
    "B's win and draw doubled": {"win_pay_b": 400, "draw_pay_b": 40},
    "A's win doubled": {"win_pay_a": 400},
}

EXPERIMENTS = (
    Experiment(
        "duel-lead",
        "Two populations co-evolve in tanks-duel",
        "Fairley 6.4.6",
        "Ten plans a side learn together for 10,000 episodes. A side leads while it wins at least "
        "a tenth more of the last 500 episodes than the other does.",
        {
            "equal": _duel(),
            "five times as long": _duel(episodes=50_000),
            "p_na=0.5": _duel(p_na=0.5),
            "two shells, two hits": _duel({"shells": 2, "hits": 2}),
        },
        [
            Claim("Changes of lead", "2", typical("equal", "lead_changes", 2)),
            Claim("Runs in which a side ever leads", "", tally("equal", "someone_led")),
            Claim("Runs in which the lead changes", "", tally("equal", "lead_changes")),
            Claim("The same, in 50,000 episodes", "", tally("five times as long", "lead_changes")),
            Claim("Changes of lead there", "", shown("five times as long", "lead_changes")),
            Claim("Runs with a change, at p_na=0.5", "", tally("p_na=0.5", "lead_changes")),
            Claim("Wins of A", "", shown("equal", "wins")),
            Claim("Wins of B", "", shown("equal", "b_wins")),
            Claim(
                "Wins of both, when two hits are needed",
                "0",
                typical("two shells, two hits", "all_wins", 0),
            ),
        ],
        [_plot("equal"), _plot("five times as long")],
        "In a quarter of our runs both sides settle for the draw, which pays 20 and needs no "
        "skill, before either has put a win together. The thesis's one run is like those of "
        "ours in which the lead changes. Given longer, most do.",
    ),
    Experiment(
        "duel-rewards",
        "One side of tanks-duel is paid more",
        "Fairley 6.4.7",
        "The same runs, with a win worth 400 to one side and 200 to the other. A side's wins are "
        "compared, seed for seed, with those under equal pay.",
        {name: _duel(options) for name, options in _REWARDS.items()},
        [
            Claim(
                "A's wins under equal pay, over those when B's win is doubled",
                "far more: A hardly ever wins",
                exceeds("equal", "B's win doubled", "wins"),
            ),
            Claim(
                "The same, when B's draw is doubled too",
                "no more",
                no_higher("equal", "B's win and draw doubled", "wins"),
            ),
            Claim(
                "A's wins when its own win is doubled, over those under equal pay",
                "no more",
                no_higher("A's win doubled", "equal", "wins"),
            ),
            *(Claim(f"Wins of B: {name}", "", shown(name, "b_wins")) for name in _REWARDS),
        ],
        [_plot(name) for name in _REWARDS],
        "We find no significant effect of the reward, whichever side has it, so the two "
        "claims that agree say little. Plans are drawn in proportion to form and rules in "
        "proportion to bids, so paying a side more leaves its choices much as they were. The "
        "thesis made one run of each setting, and runs differ far more by seed than by pay. "
        "That would also explain why it saw an effect for B and none for A, in a game that it "
        "calls symmetrical.",
    ),
)
