"""The experiments of Fairley's thesis and of Sanchis et al. Each module gives its EXPERIMENTS."""

from importlib import import_module
from importlib.resources import files

from saga.engine.experiments.experiment import Experiment

TOPICS = (
    # Fairley, chapter 2
    "knapsack",
    # Fairley, chapter 3
    "hawk_dove",
    "redundant_rules",
    "credit_schemes",
    # Fairley, chapter 4
    "meta_ea",
    "scs_ea",
    # Fairley, chapter 6
    "operator_study",
    "clp1",
    "hide_and_seek",
    "collision",
    "duel",
    # Sanchis et al.
    "tags",
    "forgetting",
    "group_credit",
)


def example(name: str) -> str:
    """Give the path of a rule file that ships with the program, to seed an experiment with."""
    return str(files("saga.resources").joinpath("examples", f"{name}.rules"))


def experiments_of(topic: str) -> tuple[Experiment, ...]:
    return tuple(import_module(f"{__name__}.{topic}").EXPERIMENTS)
