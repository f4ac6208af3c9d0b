"""A Gymnasium environment as a World."""

import math
import reprlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete

from saga.engine.catalogue.gym import registry
from saga.engine.catalogue.gym.rendering import rendering_of
from saga.engine.catalogue.gym.spaces import controls_of, flattener, sensors_of
from saga.engine.common.names import fold, spellings
from saga.engine.common.settings import Setting, SettingError, Value, as_text, changed, settle
from saga.engine.play.episode import MOST_MOVES
from saga.engine.records import Array
from saga.engine.rules.schema import INTERNAL, Linear, Schema
from saga.engine.worlds import bridge
from saga.engine.worlds.pictures import Picture
from saga.engine.worlds.plain_values import WrongValue
from saga.engine.worlds.user_code import WorldError, blamed
from saga.engine.worlds.world import Board, critic

MASK = "action_mask"
DEFAULT_STEPS = 1000  # for an environment that has no time limit
_OLD_RESET = "reset must return an observation and a dict, as in `return observation, {}`."


class GymWorld(bridge.BridgedWorld):
    """An episode's payoff is the sum of its rewards. It is won if that reaches the threshold."""

    gives_rewards = True

    def __init__(self, name: str, options: Mapping[str, Value]) -> None:
        module, colon, wanted = name.rpartition(":")
        self.source_version = gymnasium.__version__ + (colon and registry.import_module(module))
        spec = registry.find_spec(wanted)
        self.name = f"gym:{module}{colon}{spec.id}"
        self.threshold, self.has_wins = spec.reward_threshold, spec.reward_threshold is not None
        self.summary = "A Gymnasium environment."
        if self.threshold is not None:
            self.summary += f" A payoff of {as_text(self.threshold)} is a win."
        with registry.loading(self.name):
            arguments = self._make(spec, options)
            first = self.env.reset(seed=0)
        if not (isinstance(first, tuple | list) and len(first) == 2 and hasattr(first[1], "get")):
            raise WorldError(f"{self.name}: error: {_OLD_RESET}")
        self.masked = _mask_of(*first) is not None and isinstance(self.env.action_space, Discrete)
        sensors = sensors_of(self.env.observation_space, self.name)
        self.controls = controls_of(self.env.action_space, self.name)
        own = self._own_options(spec) + [Setting(s.name, s.name, "Its name.") for s in sensors]
        self.option_table = tuple({s.name: s for s in (*arguments, *own)}.values())
        super().__init__(options)
        if self.changed_options.keys() <= {sensor.name for sensor in sensors}:
            self.good_mean = self.threshold  # it was set for the environment as registered
        actions = [replace(a, may_be_impossible=self.masked) for a in self.controls.actions]
        self.schema = Schema(self._named(sensors), actions, None if len(actions) == 1 else ())
        self.default_move = self.controls.default_move
        if self.masked:
            self.default_move = "the first action that the mask allows"

    @property
    def title(self) -> str:
        return self.name  # a slash in it ends a namespace, not a folder

    def _own_options(self, spec: EnvSpec) -> list[Setting]:
        steps = spec.max_episode_steps or DEFAULT_STEPS
        limit = Setting("time_limit", steps, "The most moves in an episode.", 1, MOST_MOVES)
        rewards = critic("rewards", meaning="rewards adds up the environment's own;")
        return [limit, rewards] if self.has_wins else [limit]

    def _make(self, spec: EnvSpec, options: Mapping[str, Value]) -> list[Setting]:
        """Make the environment, whose arguments can decide what sensors there are to name."""
        own = {setting.name for setting in self._own_options(spec)}
        table = [setting for setting in registry.arguments_of(spec) if setting.name not in own]
        names = [setting.name for setting in table]
        given = {key: value for key, value in options.items() if spellings(key, names)}
        arguments: dict[str, Any] = changed(table, settle(table, given, self.name, "option"))
        metadata = getattr(registry.constructor_of(spec), "metadata", None)
        if isinstance(metadata, dict) and "rgb_array" in metadata.get("render_modes", ()):
            arguments["render_mode"] = "rgb_array"
        elif spec.kwargs.get("render_mode"):
            arguments["render_mode"] = None
        # The bridge counts moves and checks values itself, faster than the usual wrappers do.
        bare = replace(spec, order_enforce=False, disable_env_checker=True, max_episode_steps=None)
        self.env = gymnasium.make(bare, **arguments)
        return table

    def _named(self, sensors: list[Linear]) -> list[Linear]:
        """Give sensors the user's names. Rules may still use the numbered ones."""
        taken = {fold(name) for name in (INTERNAL, "", *(sensor.name for sensor in sensors))}
        named = []
        for sensor in sensors:
            name = str(self.options[sensor.name])
            if name != sensor.name:
                if fold(name) in taken or not name.isprintable():
                    message = f'{sensor.name} needs a name of its own, not "{name}".'
                    raise SettingError(sensor.name, message)
                taken.add(fold(name))
                sensor = replace(sensor, name=name, alias=sensor.name)
            named.append(sensor)
        return named

    def picture(self, state: Array) -> Picture | None:
        if self.env.render_mode != "rgb_array" or self.picture_note:
            return None
        try:
            return rendering_of(self.env)
        except (ImportError, gymnasium.error.DependencyNotInstalled):
            cause = 'It needs pygame and Pillow. Run: pip install "saga-workbench[gym]"'
        except Exception as error:  # a run is worth more than its pictures
            cause = str(blamed(error, self.name))
        self.picture_note = f"{self.name} cannot be drawn. {cause}"
        return None

    def connect(self, board: Board) -> None:
        _Bridge(self, board)


def _mask_of(observation: Any, info: Mapping[str, Any]) -> Any:
    return info.get(MASK, observation.get(MASK) if isinstance(observation, dict) else None)


class _Bridge(bridge.Bridge):
    def __init__(self, world: GymWorld, board: Board) -> None:
        super().__init__(world.schema, board)
        self._world, self._env = world, world.env
        self._flatten = flattener(world.env.observation_space)
        self._convert, self._masked = world.controls.convert, world.masked
        self._codes, self._choices = board.chosen["value"].data, 0
        if isinstance(space := world.env.action_space, Discrete):
            self._first, self._choices = int(space.start), int(space.n)
        self._time_limit, self._moves = int(world.options["time_limit"]), 0
        self._threshold = math.inf if world.threshold is None else world.threshold
        self._mask: Any = None

    def start(self, case: int) -> None:
        self._moves = 0
        try:
            self._observe(*self._env.reset(seed=self.new_random().getrandbits(32)))
        except (Exception, SystemExit) as error:
            raise self._failure(error, starting=True) from error

    def step(self, count: int) -> bool:
        self._moves += 1
        try:
            if count and self._choices:
                action = self._first + int(self._codes[0])
            elif self._mask is None:
                action = self._convert(self.chosen(count))
            else:
                action = self._first + (self._mask.index(True) if any(self._mask) else 0)
            observation, reward, terminated, truncated, info = self._env.step(action)
            self.payoffs[0] = payoff = self.payoffs[0] + float(reward)
            if not math.isfinite(payoff):
                raise WrongValue(f"a reward of {reward}.")
            if terminated or truncated or self._moves == self._time_limit:
                self.wins[0] = payoff >= self._threshold
                return True
            self._observe(observation, info)
        except (Exception, SystemExit) as error:
            raise self._failure(error, starting=False) from error
        return False

    def possible(self, action: int) -> bool:
        return self._mask is None or self._mask[int(self._cells[bridge.VALUE])]

    def _observe(self, observation: Any, info: Mapping[str, Any]) -> None:
        try:
            self.writer.write_numbers(self._flatten(observation))
        except (WrongValue, LookupError, TypeError, ValueError):
            space = " ".join(str(self._env.observation_space).split())
            shown = reprlib.repr(getattr(observation, "tolist", lambda: observation)())
            raise WrongValue(f"the observation {shown}, which is not in {space}.") from None
        if self._masked:
            mask = _mask_of(observation, info)
            self._mask = None if mask is None else np.asarray(mask, bool).tolist()
            if mask is not None and np.shape(mask) != (self._choices,):
                raise WrongValue(f"the {MASK} {mask}, not one number for each action.")

    def _failure(self, error: BaseException, starting: bool) -> WorldError:
        if isinstance(error, WrongValue):
            return self.located(WorldError(f"{self._world.name} gave {error}"), starting)
        return self.located(blamed(error, self._world.name), starting)
