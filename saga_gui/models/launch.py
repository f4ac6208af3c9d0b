"""The settings of the next run, held as they were typed and checked when it starts."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from saga.engine.dice import MOST_SEED
from saga.engine.errors import UsageError
from saga.engine.files import write_text
from saga.engine.learners import DEFAULT_LEARNER, LEARNERS
from saga.engine.learners.learner import Learner
from saga.engine.learners.settings_file import load_settings, settings_text
from saga.engine.runs.reader import Run
from saga.engine.runs.sessions import MOST_EPISODES
from saga.engine.settings import Setting, Value, as_text, settle
from saga_gui.models.changes import Change, Signal

UNITS = ("episodes", "seconds")


class Goal(NamedTuple):
    """Where a run ends. With neither, it is where the learner or the run already says."""

    episodes: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Choices:
    learner: str = DEFAULT_LEARNER
    from_editor: bool = True
    seed: str = "1"
    length: str = ""  # empty for the learner's own
    unit: str = UNITS[0]


class Launch:
    def __init__(self, changed: Signal[Change]) -> None:
        self._changed = changed
        self.choices = Choices()
        self._parameters: dict[str, dict[str, Value]] = defaultdict(dict)  # by learner

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.choices.learner]

    def choose(self, **choices: Any) -> None:
        self.choices = replace(self.choices, **choices)
        self._changed.emit(Change.LAUNCH)

    def parameter(self, setting: Setting) -> Value:
        return self._parameters[self.learner.name].get(setting.name, setting.default)

    def set_parameter(self, setting: Setting, value: Value) -> None:
        self._parameters[self.learner.name][setting.name] = value
        self._changed.emit(Change.LAUNCH)

    def reset_parameters(self) -> None:
        self._parameters[self.learner.name].clear()
        self._changed.emit(Change.LAUNCH)

    def load(self, path: Path) -> None:
        """Take the learner and parameters of a settings file."""
        stored = load_settings(path)
        self._parameters[stored["learner"]] = stored["parameters"]
        self.choose(learner=stored["learner"])

    def save(self, path: Path) -> None:
        write_text(path, settings_text(self.learner.name, self.parameters()))

    def adopt(self, run: Run) -> None:
        """Take a run's settings, so that it can be run again."""
        setup, status = run.setup, run.status
        if setup.learner not in LEARNERS:
            return
        episodes = f"{status.goal_episodes:,}" if status.goal_episodes else ""
        self._parameters[setup.learner] = dict(setup.parameters)
        self.choose(
            learner=setup.learner,
            from_editor=True,  # which has the run's seed or, for random rules, no rule
            seed=str(setup.seed),
            length=as_text(status.goal_seconds or episodes),
            unit="seconds" if status.goal_seconds else "episodes",
        )

    def parameters(self) -> dict[str, Value]:
        learner = self.learner
        given = {setting.name: self.parameter(setting) for setting in learner.parameters}
        return settle(learner.parameters, given, learner.name, "parameter")

    def seed(self) -> int:
        text = self.choices.seed.strip()
        if not (text.isdecimal() and len(text) < 20 and int(text) <= MOST_SEED):
            raise UsageError(
                f'The seed must be a whole number from 0 to {MOST_SEED}, not "{text}".'
            )
        return int(text)

    def goal(self) -> Goal:
        text = self.choices.length.strip()
        if self.choices.unit == "seconds":
            return Goal(seconds=float(Setting("Seconds", 1.0, "", 0.01, 1e9).read(text)))
        if not text:
            return Goal()
        episodes = Setting("Episodes", 1, "", 1, MOST_EPISODES).read(text.replace(",", ""))
        return Goal(episodes=int(episodes))

    def further_goal(self, run: Run) -> Goal:
        """Let an unfinished run reach its end, and give a finished one this length again."""
        status = run.status
        if not replace(status, ending=None).finished:
            return Goal()
        more = self.goal()
        if more.seconds:
            return Goal(seconds=status.learn_seconds + more.seconds)
        added = more.episodes or self.learner.default_episodes or status.episodes
        return Goal(episodes=status.episodes + added)
