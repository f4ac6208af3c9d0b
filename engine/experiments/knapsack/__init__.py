"""The evolutionary algorithm of Fairley's chapter 2, on multi-constraint knapsack problems."""

from saga.engine.experiments.knapsack.problems import Problem, petersen, read_problems
from saga.engine.experiments.knapsack.solving import Trial, solve
from saga.engine.experiments.knapsack.sweeping import plan_comparison

__all__ = ["Problem", "Trial", "petersen", "plan_comparison", "read_problems", "solve"]
