"""Comparing settings of the knapsack EA over seeds, as a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings
from saga.engine.common.settings import Value, as_text, changed
from saga.engine.experiments.jobs import CURVE_POINTS, Curve, Figures, Job
from saga.engine.experiments.knapsack.parameters import PARAMETERS, settled
from saga.engine.experiments.knapsack.problems import Problem
from saga.engine.experiments.knapsack.solving import run_trial
from saga.engine.experiments.sweeping import DEFAULT_REPEATS, Sweep, check_distinct, seed_range
from saga.engine.experiments.variants import grid

# Each field of a trial's history, as a figure and as a curve.
MEASURES = {"best": "best_so_far", "online": "on-line", "offline": "off-line"}
PACKED = "items"  # of the best packing, counted from 1
CURVES = {
    "best": "Best so far",
    "online": "On-line performance",
    "offline": "Off-line performance",
    "mutation_rate": "Mutation rate",
}


@dataclass(frozen=True)
class Trials(Job):
    """One trial of each problem. Its figures are their means."""

    problems: Sequence[Problem]
    parameters: Mapping[str, Value]  # settled

    def __call__(self, seed: int) -> Figures:
        trials = [run_trial(problem, self.parameters, seed) for problem in self.problems]
        histories = np.array([trial.history for trial in trials])
        packed = " ".join(str(item + 1) for item in trials[0].items) or "none"
        points = np.unique(np.linspace(0, histories.shape[1] - 1, CURVE_POINTS).astype(int))
        means = {field: histories[field][:, points].mean(axis=0) for field in CURVES}
        x = histories["evaluations"][0, points]
        rates = histories["mutation_rate"]
        return {
            **{name: float(means[field][-1]) for field, name in MEASURES.items()},
            "mean_mutation_rate": float(rates.mean()),
            "late_mutation_rate": float(rates[:, rates.shape[1] // 2 :].mean()),
            PACKED: packed if len(trials) == 1 else None,
            **{title: Curve(x, means[field]) for field, title in CURVES.items()},
        }

    def description(self) -> Mapping[str, Any]:
        own = changed(PARAMETERS, self.parameters)
        return {
            "settings": " ".join(f"{k}={as_text(v)}" for k, v in own.items()) or "the defaults",
            "x_title": "Evaluation",
            "problems": [problem.digest for problem in self.problems],
        }

    def checked(self) -> Job:
        return self


def plan_comparison(
    problems: Sequence[Problem],
    parameters: Mapping[str, Value] | None = None,
    *,
    vary: Mapping[str, Sequence[Value]] | None = None,
    repeats: int = DEFAULT_REPEATS,
    seed: int = 1,
) -> Sweep:
    """Check a sweep of every mix of the values in `vary`, on `repeats` seeds from `seed` on."""
    if not problems:
        raise UsageError("Give at least one problem.")
    variants = grid(parameters or {}, vary or {}, _with_changes)
    jobs = [Trials(problems, each) for each in settled(*(v.settings for v in variants))]
    check_distinct(variants, jobs)
    seeds = seed_range(seed, repeats, len(jobs))
    return Sweep(_title(problems), variants, jobs, seeds, [*MEASURES.values()])


def _title(problems: Sequence[Problem]) -> str:
    first, *others = problems
    if others:
        return f"Means over {len(problems):,} knapsack problems"
    optimum = f", whose optimum is {first.optimum:,.12g}" if first.optimum else ""
    return f"Knapsack problem {first.name}{optimum}"


def _with_changes(base: Mapping[str, Any], changes: Mapping[str, str]) -> Mapping[str, Any]:
    kept = {key: value for key, value in base.items() if not spellings(key, changes)}
    return {**kept, **changes}
