"""The experiments that could be started, held as they were typed."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from saga.engine import UsageError
from saga.engine.api import LEARNERS, Learner, World
from saga.engine.common.settings import Setting, Value, as_text, changed
from saga.engine.experiments.comparing import YARDSTICKS
from saga.engine.experiments.knapsack.parameters import PARAMETERS
from saga.engine.experiments.results import MOST_RUNS
from saga.engine.experiments.sweeping import DEFAULT_REPEATS
from saga.engine.experiments.tuning.meta_ea import EVALUATIONS, POPULATION
from saga.engine.experiments.tuning.tuner import MOST_EVALUATIONS
from saga.engine.experiments.variants import GIVEN_PLAN, NO_PLAN, Settings
from saga_gui.models.changes import Change, Signal
from saga_gui.models.project.folders import stamp

Kind = Literal["seed", "operators", "sweep", "tuning", "knapsack"]
PLANS = "from"
WITH_OPERATORS = "saga"  # is asked in place of a learner that has none to switch

_USUAL = "usual"
REPEATS = Setting(
    "repeats", DEFAULT_REPEATS, "Runs of each setting, each with another random seed.", 1, MOST_RUNS
)
GOAL = Setting(
    "goal",
    _USUAL,
    "The figure to improve. usual is frozen_payoff if the learner stops by itself, and else "
    "online_payoff.",
    choices=(_USUAL, *YARDSTICKS),
)
LENGTH = Setting("evaluations", EVALUATIONS, "Runs in the search.", POPULATION, MOST_EVALUATIONS)
PROBLEMS = Setting(
    "problems",
    "",
    "Numbers or names, with commas between; none means all. Of several, each figure is the mean. "
    "Of one, each run shows what it packed.",
)


class Axis(NamedTuple):
    """Something to vary."""

    key: str
    title: str
    meaning: str
    suggested: str  # values to start from


class Request(NamedTuple):
    """The arguments of `plan_tune`, of `experiment_jobs.plan_knapsack`, or else of `plan_sweep`."""

    kind: Kind
    arguments: Settings
    version: object = None  # of a file that they name, so that it is checked again once edited


def _axis(setting: Setting, key: str, noun: str) -> Axis:
    values = (True, False) if isinstance(setting.default, bool) else setting.choices
    meaning = f"{setting.meaning} Each value is {setting.allowed}."
    return Axis(key, f"{noun} {setting.name}", meaning, listed(setting.default, *values))


def axes(learner: Learner, world: World | None) -> list[Axis]:
    plans = f"{NO_PLAN} is no plan, and {GIVEN_PLAN} is the editor's. Others are rule files."
    learners = listed(learner.name, *list(LEARNERS)[:2])
    found = [
        Axis("learner", "learner", f"Any of {', '.join(LEARNERS)}.", learners),
        Axis(PLANS, "seed plan", plans, listed(NO_PLAN, GIVEN_PLAN)),
        Axis("episodes", "episodes", "How long each run learns.", "1000, 10000"),
        Axis("world", "world", "Names of worlds.", listed(world.name) if world else ""),
    ]
    taken = [axis.key for axis in found] + [setting.name for setting in learner.parameters]
    for option in world.option_table if world else ():
        found.append(_axis(option, "w." * (option.name in taken) + option.name, "option"))
    return found + [_axis(setting, setting.name, "parameter") for setting in learner.parameters]


def listed(*values: Value) -> str:
    """Write values once each, as `values_in` reads them."""
    texts = dict.fromkeys(map(as_text, values))
    quoted = ('"{}"'.format(t.replace('"', '""')) if {*t} & {*',"'} or not t else t for t in texts)
    return ", ".join(quoted)


def values_in(text: str) -> list[str]:
    """Cut at commas, except those in double quotes."""
    cells = next(csv.reader([" ".join(text.strip(", ").splitlines())], skipinitialspace=True))
    return [cell.strip() for cell in cells]


KNAPSACK_AXES = [_axis(setting, setting.name, "parameter") for setting in PARAMETERS]


class ExperimentForm:
    def __init__(self, changed: Signal[Change]) -> None:
        self._changed = changed
        self.varied: dict[Axis, str] = {}
        self._typed: dict[Setting, Value] = {}

    def value(self, setting: Setting) -> Value:
        return self._typed.get(setting, setting.default)

    def set_value(self, setting: Setting, value: Value) -> None:
        self._typed[setting] = value
        self._changed.emit(Change.EXPERIMENT_FORM)

    def vary(self, axis: Axis, text: str | None) -> None:
        """Give the values to try or, with None, stop varying something."""
        if text is None:
            del self.varied[axis]
        else:
            self.varied[axis] = text
        self._changed.emit(Change.EXPERIMENT_FORM)

    def needs_seed(self, kind: Kind) -> bool:
        return kind == "seed" or (kind == "sweep" and GIVEN_PLAN in self._values().get(PLANS, ()))

    def request(self, kind: Kind, next_run: Settings) -> Request:
        """Word an experiment, given the arguments of `learn` for a single run."""
        learner = LEARNERS[next_run["learner"]]
        # Defaults are left out, so that another learner can take over, and a tuning search them.
        usual = {setting.name: setting.default for setting in learner.parameters}
        given = next_run["parameters"]
        own = changed(learner.parameters, given) | {k: given[k] for k in given if k not in usual}
        arguments = {**next_run, "parameters": own, "repeats": self._read(REPEATS)}
        vary = self._values() if kind in ("sweep", "tuning") else {}
        if kind == "operators" and not any(isinstance(v, bool) for v in usual.values()):
            arguments |= {"learner": WITH_OPERATORS, "parameters": {}}
        return Request(kind, arguments | self._own_arguments(kind, vary, learner))

    def _own_arguments(
        self, kind: Kind, vary: Mapping[str, list[str]], learner: Learner
    ) -> dict[str, Any]:
        if kind != "tuning":
            return {"vary": vary} if kind == "sweep" else {"ask": kind}
        names, goal = [setting.name for setting in learner.parameters], self._read(GOAL)
        return {
            "vary": {key: values for key, values in vary.items() if key in names},
            "goal": None if goal == _USUAL else goal,
            "evaluations": self._read(LENGTH),
        }

    def _read(self, setting: Setting) -> Value:
        return setting.read(self.value(setting))

    def _values(self) -> dict[str, list[str]]:
        vary = {axis.key: values_in(text) for axis, text in self.varied.items()}
        for axis in self.varied:
            if not vary[axis.key]:
                raise UsageError(f"Give values for the {axis.title}, with commas between.")
        return vary


class KnapsackForm(ExperimentForm):
    file: Path | None = None  # of problems, in place of the thesis's

    def open(self, file: Path | None) -> None:
        self.file = file
        self.set_value(PROBLEMS, "")

    def trials(self, seed: int) -> Request:
        names = values_in(str(self._read(PROBLEMS)))
        how = {"vary": self._values(), "repeats": self._read(REPEATS), "seed": seed}
        arguments = {"file": self.file, "names": names, **how}
        return Request("knapsack", arguments, self.file and stamp(self.file))
