"""Playing a Gymnasium environment, move by move."""

import math
import reprlib
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.spaces import Discrete, Space

from saga.engine.catalogue.gym.inspection import mask_method, old_step, reset_arguments
from saga.engine.catalogue.gym.portable import allowed_by, assembled, mask_in, numbers_in, observed
from saga.engine.catalogue.gym.spaces import leaves_of
from saga.engine.rules.schema import List
from saga.engine.worlds import bridge
from saga.engine.worlds.plain_values import WrongValue
from saga.engine.worlds.user_code import WorldError, blamed
from saga.engine.worlds.world import Board

if TYPE_CHECKING:
    from saga.engine.catalogue.gym.environment import GymWorld


def _flattener(space: Space[Any]) -> Callable[[Any], list[Any]]:
    """Give the quickest function that lists an observation's numbers."""
    leaves = leaves_of(space)
    if isinstance(space, Discrete):
        return lambda seen: [seen] if type(seen) is int else numbers_in(seen)
    if not leaves[0].path:
        return lambda seen: np.asarray(seen).ravel().tolist()
    return partial(observed, paths=[leaf.path for leaf in leaves])


class GymBridge(bridge.Bridge):
    def __init__(self, world: "GymWorld", board: Board) -> None:
        super().__init__(world, board)
        env, actions = world.env, world.schema.actions
        self._world, self._env, self._latest = world, env, world.latest
        self._remakes = world.options.get("remake")
        self._reset_arguments = reset_arguments(env)
        self._flatten, self._space = _flattener(env.observation_space), world.spaces["action"]
        self._names, self._codes = board.chosen["name"].data, board.chosen["value"].data
        # A list's code counts from its first value, which is also its default.
        self._defaults = world.defaults
        self._starts = [
            d * isinstance(a, List) for a, d in zip(actions, world.defaults, strict=True)
        ]
        self._members = []
        if isinstance(space := env.action_space, Discrete):
            self._members = list(np.arange(space.start, space.start + space.n, dtype=space.dtype))
        self._masked, self._mask_method = bool(world.spaces["mask"]), mask_method(env)
        self._may_mask = not self._masked and any(isinstance(each, List) for each in actions)
        self._allowed: list[list[bool] | None] = [None] * len(actions)
        self._time_limit, self._moves = world.time_limit, 0
        self._threshold = math.inf if world.threshold is None else world.threshold

    def start(self, case: int) -> None:
        self._moves = 0
        try:
            if self._remakes:
                self._world.lease.remake()
                self._env, self._mask_method = self._world.env, mask_method(self._world.env)
            seed = self.new_random().getrandbits(32)
            self._observe(*self._env.reset(seed=seed, **self._reset_arguments))
        except (Exception, SystemExit) as error:
            raise self._failure(error, starting=True) from error

    def step(self, count: int) -> bool:
        self._moves += 1
        try:
            is_listed = count and self._members
            action = self._members[int(self._codes[0])] if is_listed else self._action(count)
            observation, reward, terminated, truncated, info = self._env.step(action)
            try:
                reward = float(reward)
            except TypeError:
                reward = _only_number(reward)
            self.payoffs[0] = payoff = self.payoffs[0] + reward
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
        allowed = self._allowed[action]
        return allowed is None or allowed[int(self._cells[bridge.VALUE])]

    def _action(self, count: int) -> Any:
        numbers = self._defaults.copy()
        for index, allowed in enumerate(self._allowed) if self._masked else ():
            if allowed and any(allowed):
                numbers[index] += allowed.index(True)
        for place in range(count):
            index = self._names[place]
            numbers[index] = self._starts[index] + self._codes[place]
        if self._members:
            return self._members[numbers[0] - self._starts[0]]
        if "dtype" in self._space:  # the usual case, sooner
            return np.array(numbers, self._space["dtype"]).reshape(self._space["shape"])
        return assembled(iter(numbers), self._space)

    def _observe(self, observation: Any, info: Any) -> None:
        self._latest[0] = info
        try:
            self.writer.write_numbers(self._flatten(observation))
        except (WrongValue, LookupError, TypeError, ValueError):
            space = " ".join(str(self._env.observation_space).split())
            shown = reprlib.repr(getattr(observation, "tolist", lambda: observation)())
            raise WrongValue(f"the observation {shown}, which is not in {space}.") from None
        if self._masked:
            self._read_mask(mask_in(observation, info))
        elif info and self._may_mask and ("action_mask" in info or "action_masks" in info):
            raise WrongValue("an action mask, but none from reset. Give one there too.")

    def _read_mask(self, mask: Any) -> None:
        mask = self._mask_method() if mask is None and self._mask_method else mask
        try:
            self._allowed = allowed_by(mask, self._space)
        except (LookupError, TypeError, ValueError):
            shown = reprlib.repr(numbers_in(mask))
            raise WrongValue(f"the action mask {shown}, not one number for each action.") from None

    def _failure(self, error: BaseException, starting: bool) -> WorldError:
        place = self._world.place("reset" if starting else "step")
        if isinstance(error, WrongValue):
            return self.located(WorldError(f"{place}: error: It gave {error}"), starting)
        if isinstance(error, ValueError) and "unpack (expected 5, got 4)" in str(error):
            return self.located(old_step(self._env), starting)
        return self.located(blamed(error, place), starting)


def _only_number(reward: Any) -> float:
    numbers = numbers_in(reward)
    if len(numbers) != 1 or not isinstance(numbers[0], int | float):
        raise WrongValue(f"a reward of {reprlib.repr(reward)}, not one number.")
    return numbers[0]
