"""The share of hawks in an evolving population (Fairley 3.2.2) and in HDCS (3.2.5)."""

from functools import partial

import numpy as np

from saga.engine.catalogue.hawk_dove import DOVE, HAWK, STABLE_SHARE, reward
from saga.engine.experiments.agreement import near, tally, unjudged
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.jobs import CURVE_POINTS, Call, Curve, Figures
from saga.engine.experiments.rule_runs import Runs
from saga.engine.records import Array
from saga.engine.rules.plan import Action, Plan, Rule
from saga.engine.runs.reader import Run
from saga.engine.worlds.world import World

_KINDS = (HAWK, DOVE)
MEAN_REWARDS = np.array(
    [[(reward(own, it, True) + reward(own, it, False)) / 2 for it in _KINDS] for own in _KINDS]
)


def _figures(shares: Array) -> Figures:
    """Describe the share of hawks after each generation or game. Its second half is settled."""
    times, settled = np.arange(1, len(shares) + 1), shares[len(shares) // 2 :]
    kept = slice(None, None, -max(len(shares) // CURVE_POINTS, 1))
    curve = Curve(times[kept][::-1], shares[kept][::-1])
    return {
        "hawks": settled.mean(),
        "one_died": float(not 0.01 < shares[-1] < 0.99),
        "hawk_curve": curve,
    }


def chance_of_a_hawk(hawks: int, size: int) -> float:
    """Give the hawks' share of the roulette wheel, once everyone has met everyone else.

    A contest between two of a kind pays the pair the same whoever wins. So each kind's total is
    exact, and no contest need be played.
    """
    counts = np.array([hawks, size - hawks])
    totals = counts * (MEAN_REWARDS @ counts - MEAN_REWARDS.diagonal())
    return float(totals[HAWK] / totals.sum())


def population(seed: int, size: int = 500, generations: int = 100) -> Figures:
    rng, hawks = np.random.default_rng(seed), [size // 2]
    for _ in range(generations):
        hawks.append(int(rng.binomial(size, chance_of_a_hawk(hawks[-1], size))))
    return _figures(np.array(hawks[1:]) / size)


def share_of_hawks(run: Run, world: World) -> Figures:
    hawk, dove = (run.strength_history(rule)[1][1:] for rule in _KINDS)
    return _figures(hawk / (hawk + dove))


_hdcs = partial(Runs, "hawk-dove", measures=[share_of_hawks], learner="hdcs")
_STRONG = Plan(tuple(Rule((), (Action(name, True),), strength=10_000) for name in ("hawk", "dove")))
_SLOW = _hdcs(
    parameters={"bid_coefficient": 0, "life_tax": 0.005}, seeds=[_STRONG], episodes=10_000
)
_HDCS = {
    "HDCS": _hdcs(),
    "both rules pay 10%": _hdcs(parameters={"bid_coefficient": 0, "life_tax": 0.1}),
    "both rules pay 0.5%": _SLOW,
}


def _settles(cell: str, published: str = "about 7/12") -> Claim:
    rule = near(cell, "hawks", STABLE_SHARE, 0.03)
    return Claim(f"Share of hawks: {cell}", published, rule if published else unjudged(rule))


EXPERIMENTS = (
    Experiment(
        "hawk-dove",
        "Hawks and doves, in a population and in HDCS",
        "Fairley 3.2.2, 3.2.5",
        "A population of 500, half of them hawks, breeds by roulette for 100 generations. HDCS "
        "plays 1,000 games of 50 contests. Each share is the mean over the second half of a run. "
        "In the other cells both rules pay in every game, drawn or not; the one that pays 0.5% "
        "starts from strengths of 10,000 and plays 10,000 games.",
        {"population": Call(population), **_HDCS},
        [
            _settles("population"),
            _settles("HDCS"),
            _settles("both rules pay 0.5%", published=""),
            Claim(
                "Runs in which one strategy dies out: both rules pay 10%",
                "",
                tally("both rules pay 10%", "one_died"),
            ),
        ],
        [
            Plot(
                "Share of hawks",
                {"population": ("population", "hawk_curve")},
                STABLE_SHARE,
                "Generation",
            ),
            Plot("Hawk's share of strength", {"HDCS": ("HDCS", "hawk_curve")}, STABLE_SHARE),
            Plot(
                "The same, paying slowly",
                {"both rules pay 0.5%": ("both rules pay 0.5%", "hawk_curve")},
                STABLE_SHARE,
            ),
        ],
        "The population agrees. HDCS, built as 3.2.5 describes it, cannot: only the rule that "
        "is drawn pays 10% and is paid, so each strength tends to ten times its own payoff, "
        "however seldom it is drawn. The share x of hawks then solves x = H / (H + D), where "
        "H = 150 - 75x and D = 115 - 15x, and that is 0.510.\n\n"
        "7/12 is where H = D. Strengths come to rest there only if each is a sum of recent "
        "payoffs, as the argument of 3.2.4 assumes, and for that every rule must pay in every "
        "game. At 10% a game that forgets so fast that one strategy dies out. At 0.5% it "
        "finds 7/12, in a longer run.",
    ),
)
