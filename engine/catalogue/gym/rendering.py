"""An environment's rendering as a small picture, made without a display."""

import base64
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import gymnasium
import numpy as np

from saga.engine.worlds.pictures import Picture, Shape

MOST_SIDE, COLOURS = 400, 64
_QUIET = {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}


@contextmanager
def _without_display() -> Iterator[None]:
    """Keep pygame off the screen and standard output, and leave it free to open a window later."""
    added = {name: value for name, value in _QUIET.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]
        pygame = sys.modules.get("pygame")
        if pygame and not pygame.display.get_surface():
            pygame.display.quit()  # which also gives back SIGTERM


def can_be_drawn(env: object) -> bool:
    """Say whether an environment, or its class, offers the render mode `rgb_array`."""
    metadata = getattr(env, "metadata", None)
    return isinstance(metadata, dict) and "rgb_array" in (metadata.get("render_modes") or ())


def set_render_mode(env: gymnasium.Env[Any, Any], mode: str | None) -> None:
    """An environment that has a mode may draw on every move, so it has one only for a picture."""
    with suppress(AttributeError):  # a property
        env.unwrapped.render_mode = mode


def rendering_of(env: gymnasium.Env[Any, Any]) -> Picture:
    from PIL import Image

    set_render_mode(env, "rgb_array")
    try:
        with _without_display():
            image = Image.fromarray(np.ascontiguousarray(env.unwrapped.render(), np.uint8))
    finally:
        set_render_mode(env, None)
    image = image.reduce(-(-max(image.size) // MOST_SIDE))
    png, (width, height) = io.BytesIO(), image.size
    image.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(png, "PNG")
    text = base64.b64encode(png.getvalue()).decode()
    shape = Shape("image", width / 2, height / 2, width, height, png=text)
    return Picture((0, 0, width, height), (shape,))
