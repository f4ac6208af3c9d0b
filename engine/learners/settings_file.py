"""A learner and its parameters in a TOML file, as `saga tune` writes them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.files import read_text
from saga.engine.common.names import spellings
from saga.engine.common.settings import Value, changed, settle
from saga.engine.learners import find_learner

MOST_CHARACTERS = 100_000


def settings_text(learner: str, values: Mapping[str, Value], comments: Sequence[str] = ()) -> str:
    """Write the parameters that are not defaults."""
    own = changed(find_learner(learner).parameters, values)
    # JSON spells numbers, truths and names as TOML does.
    lines = ["# " + "".join(c if c.isprintable() else " " for c in line) for line in comments]
    lines += [f"learner = {json.dumps(learner)}", "", "[parameters]"]
    return "\n".join([*lines, *(f"{key} = {json.dumps(v)}" for key, v in own.items())]) + "\n"


def load_settings(path: str | Path) -> dict[str, Any]:
    """Read and check a file, as the arguments `learner` and `parameters` of `learn`."""
    import tomllib

    text = read_text(path)
    try:
        if len(text) > MOST_CHARACTERS:
            raise UsageError(f"Settings take up to {MOST_CHARACTERS:,} characters.")
        found = tomllib.loads(text)
        name, given = found.pop("learner", None), found.pop("parameters", {})
        if found or not isinstance(name, str) or not isinstance(given, dict):
            raise UsageError('Settings are a line learner = "NAME", and then a [parameters] table.')
        for key, value in given.items():
            if not isinstance(value, Value):
                raise UsageError(f"{key} must be a number, true, false, or text in quotes.")
        learner = find_learner(name)
        values = settle(learner.parameters, given, learner.name, "parameter")
    except (ValueError, RecursionError) as error:
        raise FileError(f"{path}: error: This is not TOML: {error}.") from None
    except UsageError as error:
        raise FileError(f"{path}: error: {error}") from None
    named = {key: value for key, value in values.items() if spellings(key, given)}
    return {"learner": learner.name, "parameters": named}
