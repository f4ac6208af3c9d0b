"""Making an environment, and finding out what its spaces do not say."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import Any, NamedTuple

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator

from saga.engine.catalogue.gym.portable import allowed_by, assembled, mask_in
from saga.engine.catalogue.gym.spaces import defaults_of, described
from saga.engine.common.errors import SagaError
from saga.engine.worlds.attributes import snapshot
from saga.engine.worlds.user_code import WorldError, blamed, place_of

FIRST_MOVES = 6
MASK_METHOD = "action_masks"
_OLD_API = "That is the old gym API."

Env = gymnasium.Env[Any, Any]


class Habits(NamedTuple):
    mask: str  # where it gives one: "info", which may be the observation too; "method"; or ""
    counts_moves: bool  # so it is likely to end its episodes by itself
    moves: int  # that it took to find out


@contextmanager
def setting_up(name: str) -> Iterator[None]:
    """Word a failure to set an environment up, and keep Gymnasium's advice off the terminal."""
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except SagaError:
            raise
        except (ImportError, gymnasium.error.DependencyNotInstalled) as error:
            raise WorldError(f"{name} cannot be loaded: {error}") from error
        except (Exception, SystemExit) as error:
            is_passed_on = "raised from the environment creator" in str(error)  # by `make`
            raise blamed(error.__cause__ or error if is_passed_on else error, name) from error


def constructor_of(spec: EnvSpec) -> Callable[..., Any]:
    entry = spec.entry_point
    return entry if callable(entry) else load_env_creator(str(entry))


def layers_of(env: Env) -> list[Env]:
    """List an environment's wrappers from the outside in, and then the environment itself."""
    return [env, *layers_of(env.env)] if isinstance(env, gymnasium.Wrapper) else [env]


def holders_of(env: Env) -> dict[str, object]:
    *wrappers, core = layers_of(env)
    return {"self": core} | {type(wrapper).__name__: wrapper for wrapper in wrappers}


def mask_method(env: Env) -> Callable[[], Any] | None:
    """Find sb3-contrib's method, on the environment or on any of its wrappers."""
    for layer in layers_of(env):
        if callable(found := getattr(layer, MASK_METHOD, None)):
            return found  # type: ignore[no-any-return]
    return None


def reset_arguments(env: Env) -> dict[str, Any]:
    """Give what `reset` takes beside its seed. Under `make`, it is always given `options`."""
    core = env.unwrapped
    parameters = inspect.signature(core.reset).parameters
    if not ("seed" in parameters or any(p.kind == p.VAR_KEYWORD for p in parameters.values())):
        raise _mistake(core.reset, f"reset takes no seed. {_OLD_API} {_NEW_RESET}")
    return {"options": None} if "options" in inspect.signature(env.reset).parameters else {}


_NEW_RESET = "Write `def reset(self, seed=None, options=None)`, and `return observation, {}`."


def _mistake(method: object, message: str) -> WorldError:
    return WorldError(f"{place_of(method)}: error: {message}")


def old_step(env: Env) -> WorldError:
    return _mistake(
        env.unwrapped.step,
        f"step returned four values. {_OLD_API} "
        "Return five: `observation, reward, terminated, truncated, info`.",
    )


def first_look(env: Env, is_shipped: bool) -> Habits:
    """Start an episode and, in an environment that is not Gymnasium's own, make a few moves."""
    arguments, core = reset_arguments(env), env.unwrapped
    first = core.reset(seed=0, **reset_arguments(core))
    if not (isinstance(first, tuple | list) and len(first) == 2 and hasattr(first[1], "get")):
        message = f"reset must return an observation and a dict. {_OLD_API} {_NEW_RESET}"
        raise _mistake(core.reset, message)
    mask = mask_in(*(first if env is core else env.reset(seed=0, **arguments)))
    method, space = mask_method(env), described(env.action_space)
    place = "info" if mask is not None else "method" if method else ""
    states, moves = [snapshot({"self": core})], 0
    with suppress(Exception):  # play will report it, with its case and move
        while moves < FIRST_MOVES and not is_shipped:
            action = _default_action(env, space, method() if method and mask is None else mask)
            moves += 1
            observation, _, *endings, info = env.step(action)
            mask = mask_in(observation, info)
            place = place or "info" * (mask is not None)
            states.append(snapshot({"self": core}))
            if any(endings):
                break
    return Habits(place, _has_a_clock(states), moves)


def _default_action(env: Env, space: dict[str, Any], mask: Any) -> Any:
    """No guard of a plan can ban this, which is what happens when no rule acts."""
    pairs = zip(defaults_of(env.action_space), allowed_by(mask, space), strict=True)
    return assembled((d + (own.index(True) if own and any(own) else 0) for d, own in pairs), space)


def _has_a_clock(states: list[dict[str, Any]]) -> bool:
    """Say whether some number moved on by the same amount with every move."""
    for path in states[0] if len(states) > 1 else ():
        with suppress(KeyError, TypeError, OverflowError):
            first, *rest = (after[path] - before[path] for before, after in pairwise(states))
            if first and all(abs(step - first) <= abs(first) / 1000 for step in rest):
                return True
    return False
