"""The settings of the next run, held as they were typed and checked when it starts."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from saga.engine import Run, UsageError
from saga.engine.api import (
    DEFAULT_LEARNER,
    LEARNERS,
    MOST_EPISODES,
    MOST_SEED,
    Learner,
    load_settings,
    settings_text,
)
from saga.engine.common.files import write_text
from saga.engine.common.settings import (
    Setting,
    SettingError,
    Value,
    as_text,
    changed,
    implied,
    settle,
)
from saga.engine.common.sides import SIDES, B
from saga_gui.models.changes import Change, Signal
from saga_gui.models.project.examples import Needs

UNITS = ("episodes", "moves", "seconds")
JOBS = Setting(
    "jobs",
    1,
    "Processes that play a Python world's episodes. The run is the same with any number.",
    1,
    256,
)
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. ])\d{3}(\1\d{3})*")  # as any country writes them


class Goal(NamedTuple):
    """Where a run ends. With neither, it is where the learner or the run already says."""

    episodes: int | None = None
    seconds: float | None = None
    moves: int | None = None

    @property
    def given(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}


@dataclass(frozen=True)
class Choices:
    learner: str = DEFAULT_LEARNER
    from_editor: bool = True
    seed: str = "1"
    length: str = ""  # empty for the learner's own
    unit: str = UNITS[0]
    teacher: str = ""  # the path of its Python file
    jobs: str = "1"
    tuned: str = ""  # the side whose parameters are being set, if not both


class Launch:
    def __init__(self, changed: Signal[Change]) -> None:
        self._changed = changed
        self.choices = Choices()
        self._parameters: dict[str, dict[str, Value]] = defaultdict(dict)  # by learner
        self._set_aside: tuple[str, Choices, dict[str, Value]] | None = None

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.choices.learner]

    def choose(self, **choices: Any) -> None:
        self.choices = replace(self.choices, **choices)
        self._changed.emit(Change.LAUNCH)

    def described(self) -> dict[str, Any]:
        """Give the settings as plain data, for `restore`."""
        parameters = {name: dict(own) for name, own in self._parameters.items() if own}
        return {"choices": asdict(self.choices), "parameters": parameters}

    def restore(self, data: dict[str, Any]) -> None:
        usual = asdict(Choices())
        choices = {k: v for k, v in data["choices"].items() if type(v) is type(usual.get(k))}
        self._parameters.update({name: dict(own) for name, own in data["parameters"].items()})
        if choices.get("learner") in LEARNERS and choices.get("unit") in UNITS:
            self.choose(**choices)

    def suit(self, needs: Needs | None) -> None:
        """Start from a newly opened text. What an example needs lasts until the next is opened."""
        if self._set_aside:
            lent, own, parameters = self._set_aside
            if lent == self.choices.learner:  # or else the user has chosen since
                self.choices = replace(own, seed=self.choices.seed)
                self._parameters[lent] = parameters
        self._set_aside = needs and (needs.learner, self.choices, self._parameters[needs.learner])
        if needs:
            self._parameters[needs.learner] = dict(needs.parameters)
            self.choose(learner=needs.learner, length=needs.episodes, unit=UNITS[0])
        self.choose(from_editor=True)

    def parameter(self, setting: Setting) -> Value:
        given = self._parameters[self.learner.name]
        with suppress(SettingError):  # a mistyped shorthand is reported when a run starts
            given = implied(self.learner.parameters, given) | given
        return given.get(self._key(setting), given.get(setting.name, setting.default))

    def _key(self, setting: Setting) -> str:
        is_shared = not self.choices.tuned or setting.name in self.learner.shared
        return setting.name if is_shared else f"{self.choices.tuned}.{setting.name}"

    def set_parameter(self, setting: Setting, value: Value) -> None:
        self._parameters[self.learner.name][self._key(setting)] = value
        self._changed.emit(Change.LAUNCH)

    def reset_parameters(self) -> None:
        self._parameters[self.learner.name].clear()
        self._changed.emit(Change.LAUNCH)

    def load(self, path: Path) -> None:
        """Take the learner and parameters of a settings file."""
        stored, self._set_aside = load_settings(path), None
        self._parameters[stored["learner"]] = stored["parameters"]
        self.choose(learner=stored["learner"])

    def save(self, path: Path) -> None:
        write_text(path, settings_text(self.learner.name, self.parameters()))

    def adopt(self, run: Run) -> None:
        """Take a run's settings, so that it can be run again."""
        setup, status = run.setup, run.status
        if setup.learner not in LEARNERS:
            return
        self._set_aside = None
        unit, count = (
            ("moves", status.goal_moves)
            if status.goal_moves
            else ("episodes", status.goal_episodes)
        )
        first, *second = (run.of_side(side).setup.parameters for side in run.sides)
        own = {f"{B}.{k}": v for values in second for k, v in values.items() if v != first[k]}
        table = [each for each in LEARNERS[setup.learner].parameters if each.name in first]
        self._parameters[setup.learner] = changed(table, first) | own
        self.choose(
            learner=setup.learner,
            from_editor=True,  # which has the run's seed or, for random rules, no rule
            seed=str(setup.seed),
            length=as_text(status.goal_seconds or (f"{count:,}" if count else "")),
            unit="seconds" if status.goal_seconds else unit,
        )

    def parameters(self, both_learn: bool = False) -> dict[str, Value]:
        """Give every parameter's value and, if both sides learn, those of one side alone."""
        learner, given = self.learner, self._parameters[self.learner.name]
        shared = {each.name: given[each.name] for each in learner.parameters if each.name in given}
        keys = {f"{side}.{each.name}": each for side in SIDES for each in learner.parameters}
        own = {key: keys[key].read(given[key]) for key in keys if key in given and both_learn}
        return settle(learner.parameters, shared, learner.name, "parameter") | own

    def seed(self) -> int:
        text = self.choices.seed.strip()
        if not (text.isdecimal() and len(text) < 20 and int(text) <= MOST_SEED):
            raise UsageError(
                f'The random seed must be a whole number from 0 to {MOST_SEED}, not "{text}".'
            )
        return int(text)

    def goal(self) -> Goal:
        text = self.choices.length.strip()
        if self.choices.unit == "seconds":
            return Goal(seconds=float(Setting("Seconds", 1.0, "", 0.01, 1e9).read(text)))
        if not text:
            return Goal()
        if grouped := _IN_THOUSANDS.fullmatch(text):
            text = text.replace(grouped[1], "")
        count = int(Setting(self.choices.unit.capitalize(), 1, "", 1, MOST_EPISODES).read(text))
        return Goal(moves=count) if self.choices.unit == "moves" else Goal(episodes=count)

    def helpers(self) -> dict[str, Any]:
        """Give the arguments of `learn` for a teacher and for more processes, if there are any."""
        jobs, teacher = int(JOBS.read(self.choices.jobs)), self.choices.teacher
        given = {"teacher": teacher, "jobs": jobs * (jobs > 1)}
        return {k: v for k, v in given.items() if v and self.learner.name == DEFAULT_LEARNER}

    def further_goal(self, run: Run) -> Goal:
        """Let an unfinished run reach its end, and give a finished one this length again."""
        status = run.status
        if not replace(status, ending=None).finished:
            return Goal()
        more = self.goal()
        if more.seconds:
            return Goal(seconds=status.learn_seconds + more.seconds)
        if more.moves:
            return Goal(moves=status.moves + more.moves)
        added = more.episodes or self.learner.default_episodes or status.episodes
        return Goal(episodes=status.episodes + added)
