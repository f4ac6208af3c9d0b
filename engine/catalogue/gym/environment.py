"""A Gymnasium environment as a World."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Tuple

from saga.engine.catalogue.gym import NUMBERED, naming
from saga.engine.catalogue.gym.arguments import arguments_of, parameters_of
from saga.engine.catalogue.gym.inspection import (
    Env,
    constructor_of,
    first_look,
    holders_of,
    layers_of,
    reset_arguments,
    setting_up,
)
from saga.engine.catalogue.gym.lease import Lease
from saga.engine.catalogue.gym.playing import GymBridge
from saga.engine.catalogue.gym.rendering import can_be_drawn, rendering_of
from saga.engine.catalogue.gym.spaces import (
    actions_of,
    defaults_of,
    described,
    leaves_of,
    sensors_of,
)
from saga.engine.common.names import fold
from saga.engine.common.settings import Setting, Value, as_text
from saga.engine.play.episode import MOST_MOVES
from saga.engine.records import Array
from saga.engine.rules.plan import Argument
from saga.engine.rules.schema import Identifier, List, Schema
from saga.engine.worlds import bridge
from saga.engine.worlds.pictures import Picture
from saga.engine.worlds.plain_values import plain
from saga.engine.worlds.user_code import blamed, place_of
from saga.engine.worlds.user_files import UserFiles
from saga.engine.worlds.world import Board, critic

# The most moves where no limit is registered: if nothing would end an episode, and if it may.
DEFAULT_STEPS, STEPS_WITH_A_CLOCK = 1000, 100_000
_CRITIC = critic("rewards", meaning="rewards adds up the environment's own;")
_REMAKE = Setting("remake", False, "Whether each episode gets a new environment.")
_OUR_OPTIONS = re.compile(r"timelimit|critic|remake|numbered|sensornames|actionnames|obs\d+")
_KEEP_STATE = ("BipedalWalker",)  # its Box2D world outlives `reset`


class GymWorld(bridge.BridgedWorld):
    """An episode's payoff is the sum of its rewards. It is won if that reaches the threshold."""

    gives_rewards = True

    def __init__(
        self, source: EnvSpec | Env, name: str, options: Mapping[str, Value], files: UserFiles
    ) -> None:
        self.name, self._source, self._files = name, source, files
        self._limit_name = "time_limit"  # unless the constructor has an argument of that name
        self.latest: list[Any] = [{}]  # holds the last `info`, for replays
        with setting_up(name):
            arguments: list[Setting] = []
            if isinstance(source, EnvSpec):
                arguments, source = self._with_arguments(source, options)
            self.lease = Lease(source)
            sensors = sensors_of(self.env.observation_space, name)
            actions = actions_of(self.env.action_space, name)
            is_shipped = all(_is_shipped(type(layer)) for layer in layers_of(self.env))
            habits = first_look(self.env, is_shipped)
        spec = self._spec(habits.counts_moves)
        self.threshold, self.has_wins = spec.reward_threshold, spec.reward_threshold is not None
        self.repeatable, self.setting_up_moves = not spec.nondeterministic, habits.moves
        self.summary = "A Gymnasium environment."
        if self.threshold is not None:
            self.summary += f" A payoff of {as_text(self.threshold)} is a win."
        names = [naming.SENSORS, naming.ACTIONS, NUMBERED]
        names += [Setting(sensor.name, sensor.name, "Its name.") for sensor in sensors]
        own = [self._time_limit(spec), *[_CRITIC] * self.has_wins, *names]
        keeps_state = type(self.env.unwrapped).__name__ in _KEEP_STATE
        own += [replace(_REMAKE, default=keeps_state)] * isinstance(source, EnvSpec)
        self.option_table = tuple({s.name: s for s in (*arguments, *own)}.values())
        super().__init__(options)
        self.time_limit = int(self.options[self._limit_name])
        if self.changed_options.keys() <= {setting.name for setting in names}:
            self.good_mean = self.threshold  # it was set for the environment as registered
        self._describe(sensors, actions, habits.mask)
        self.source_version = files.libraries = gymnasium.__version__
        is_own = is_shipped and name.startswith("gym:") and not files.digests
        self.origin = None if is_own else files

    @property
    def title(self) -> str:
        return self.name if self.name.startswith("gym:") else super().title  # / ends a namespace

    @property
    def env(self) -> Env:
        return self.lease.env

    def _with_arguments(
        self, spec: EnvSpec, options: Mapping[str, Value]
    ) -> tuple[list[Setting], EnvSpec]:
        """Give the constructor's options, and the spec to make. Its sensors may depend on them."""
        constructor = constructor_of(spec)
        parameters = parameters_of(constructor)
        defaults = {name: each.default for name, each in parameters.items()} | spec.kwargs
        if self._limit_name in defaults:
            self._limit_name = "max_episode_steps"
        table, values = arguments_of(parameters, spec.kwargs, options, self._is_ours, self.title)
        if "render_mode" in defaults and can_be_drawn(constructor):
            values["render_mode"] = "rgb_array"  # so that it prepares to be drawn
        elif defaults.get("render_mode"):
            values["render_mode"] = None
        # The bridge counts moves and checks values faster than the usual wrappers, but other
        # wrappers may look for the time limit.
        given = [value for key, value in options.items() if fold(key) == fold(self._limit_name)]
        steps = int(self._time_limit(spec).read(given[-1])) if given else spec.max_episode_steps
        return table, replace(
            spec,
            kwargs=spec.kwargs | values,
            max_episode_steps=steps if spec.additional_wrappers else None,
            order_enforce=False,
            disable_env_checker=True,
        )

    def _is_ours(self, key: str) -> bool:
        return bool(_OUR_OPTIONS.fullmatch(fold(key))) or fold(key) == fold(self._limit_name)

    def _spec(self, counts_moves: bool) -> EnvSpec:
        """Gather what is registered, for this environment or for one that it wraps."""
        wrappers, spec = layers_of(self.env)[:-1], self._source
        if not isinstance(spec, EnvSpec):
            spec = self.env.unwrapped.spec or EnvSpec("Environment")
            if any("Reward" in type(each).__name__ for each in wrappers):
                spec = replace(spec, reward_threshold=None)  # it was set for other rewards
        limits = [getattr(each, "_max_episode_steps", None) for each in wrappers]
        default = STEPS_WITH_A_CLOCK if counts_moves else DEFAULT_STEPS
        steps = next(filter(None, [spec.max_episode_steps, *limits]), default)
        return replace(spec, max_episode_steps=steps)

    def _time_limit(self, spec: EnvSpec) -> Setting:
        steps = spec.max_episode_steps or DEFAULT_STEPS
        return Setting(self._limit_name, steps, "The most moves in an episode.", 1, MOST_MOVES)

    def _describe(self, sensors: list[Identifier], actions: list[Identifier], mask: str) -> None:
        env = self.env
        mask *= any(isinstance(action, List) for action in actions)
        actions = [
            replace(a, may_be_impossible=bool(mask) and isinstance(a, List)) for a in actions
        ]
        actions = naming.named_actions(actions, env, self.options)
        self.spaces: dict[str, Any] = {
            "paths": [leaf.path for leaf in leaves_of(env.observation_space)],
            "action": described(env.action_space),
            "mask": mask,
        }
        sensors = naming.named_sensors(sensors, env, self.options)
        self.schema = Schema(sensors, actions, None if len(actions) == 1 else (), self.spaces)
        self.defaults = defaults_of(env.action_space)
        defaults: dict[str, Argument] = {
            action.name: action.values[0] if isinstance(action, List) else float(default)
            for action, default in zip(actions, self.defaults, strict=True)
        }
        if mask:
            self.default_move = "the first action that the mask allows"
        else:
            self.default_actions = defaults
            self.default_move = ", ".join(f"{n} {as_text(v)}" for n, v in defaults.items())  # type: ignore[arg-type]

    def holders(self) -> dict[str, object]:
        return holders_of(self.env)

    def own_generators(self) -> list[Any]:
        """Leave out those that `reset` makes from its seed. `sample` draws on a space's own."""
        core = self.env.unwrapped
        _, before = core.np_random, super().own_generators()  # it is made when first asked for
        with suppress(Exception):  # play will report it
            self.env.reset(seed=0, **reset_arguments(self.env))
        after = set(map(id, super().own_generators()))
        own = [generator for generator in before if id(generator) in after]
        if any(b".sample(" in source for source in self._files.sources()):
            spaces = leaves_of(Tuple((core.action_space, core.observation_space)))
            own += [leaf.space.np_random for leaf in spaces]
        return list({id(generator): generator for generator in own}.values())

    def advice(self) -> str:
        remake = " Or give each episode a new environment, with -w remake=true."
        return super().advice() + remake * (self.options.get(_REMAKE.name) is False)

    def twin(self) -> "GymWorld | None":
        if not isinstance(self._source, EnvSpec):
            return None
        return GymWorld(self._source, self.name, self.changed_options, self._files)

    def place(self, method: str) -> str:
        kind = type(self.env.unwrapped)
        found = getattr(kind, method, kind.step)
        return self.title if _is_shipped(found) else place_of(found)

    def watched(self, state: Array) -> dict[str, Value | None]:
        """Give the single values of `info`."""
        values = {str(key): value for key, value in self.latest[0].items()}
        return {key: plain(each) for key, each in values.items() if np.isscalar(each)}

    def picture(self, state: Array) -> Picture | None:
        if not can_be_drawn(self.env.unwrapped) or self.picture_note:
            return None
        try:
            return rendering_of(self.env)
        except (ImportError, gymnasium.error.DependencyNotInstalled):
            cause = 'It needs pygame and Pillow. Run: pip install "saga-workbench[gym]"'
        except Exception as error:  # a run is worth more than its pictures
            cause = str(blamed(error, self.title))
        self.picture_note = f"{self.title} cannot be drawn. {cause}"
        return None

    def connect(self, board: Board) -> None:
        GymBridge(self, board)


def _is_shipped(code: object) -> bool:
    return str(getattr(code, "__module__", "")).startswith("gymnasium.")
