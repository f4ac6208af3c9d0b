"""The environment that a world and its copies play, from its making to its closing."""

import warnings
import weakref
from contextlib import suppress

import gymnasium
from gymnasium import wrappers
from gymnasium.envs.registration import EnvSpec

from saga.engine.catalogue.gym.inspection import Env
from saga.engine.catalogue.gym.rendering import set_render_mode


class Lease:
    """One that is made from a spec is closed at the end. A script's own is given back as it was."""

    def __init__(self, source: EnvSpec | Env) -> None:
        self._source = source
        if isinstance(source, EnvSpec):
            self._make(source)
        else:
            self.env: Env = _without_display(source)
            weakref.finalize(self, set_render_mode, source, source.unwrapped.render_mode)
            set_render_mode(source, None)

    def _make(self, spec: EnvSpec) -> None:
        with warnings.catch_warnings(action="ignore"):
            made = gymnasium.make(spec)
        self.env, self._close = _without_display(made), weakref.finalize(self, _close, made)
        set_render_mode(self.env, None)

    def remake(self) -> None:
        assert isinstance(self._source, EnvSpec)
        self._close()
        self._make(self._source)


def _without_display(env: Env) -> Env:
    """Take off the wrappers that only draw, as `make` adds one for the mode `human`."""
    drawing = wrappers.HumanRendering, wrappers.RecordVideo, wrappers.RenderCollection
    return _without_display(env.env) if isinstance(env, drawing) else env


def _close(env: Env) -> None:
    with suppress(Exception):  # its results are in hand, and nobody is left to tell
        env.close()
