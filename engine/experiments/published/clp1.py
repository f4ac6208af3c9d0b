"""SAGA on CLP1 (Fairley 6.4.2 to 6.4.5)."""

from collections.abc import Mapping

from saga.engine.experiments.agreement import typical
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.rule_runs import Runs
from saga.engine.settings import Value

NO_TRIALS = {"trial_gap": 10**9}  # the thesis has none, so every episode is one of learning


def _clp1(options: Mapping[str, Value] | None = None, **parameters: Value) -> Runs:
    return Runs(
        "clp1", options=options, learner="saga", parameters=NO_TRIALS | parameters, episodes=10_000
    )


EXPERIMENTS = (
    Experiment(
        "clp1-subgoals",
        "SAGA on CLP1, with sub-goals rewarded",
        "Fairley 6.4.3",
        "Ten plans of 20 random rules learn for 10,000 episodes, and their wins are counted.",
        {"sub-goals": _clp1()},
        [Claim("Wins", "27", typical("sub-goals", "wins", 27))],
        [Plot("Mean payoff", {"sub-goals": ("sub-goals", "payoff_curve")})],
        "Most of our runs settle on a sub-goal before any win, as the thesis says that its own "
        "often did. Its figure is one run, and much hangs on the chance that NO_MATCH gives a new "
        "action, which it does not state: we use 0.1, and at 0.5 most seeds win.",
    ),
)
