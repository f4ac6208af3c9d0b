"""The evolutionary algorithm of Fairley's chapter 2, on multi-constraint knapsack problems."""

from typing import TYPE_CHECKING

from saga.engine.common.lazy import offered

if TYPE_CHECKING:
    from saga.engine.experiments.knapsack.parameters import PARAMETERS, settled
    from saga.engine.experiments.knapsack.problems import Problem, chosen, petersen, read_problems
    from saga.engine.experiments.knapsack.solving import Trial, run_trial, solve
    from saga.engine.experiments.knapsack.state import Generation
    from saga.engine.experiments.knapsack.sweeping import plan_comparison
else:
    __all__, __getattr__, __dir__ = offered(__name__)
