"""The settings that a sweep varies, as changes to the arguments of `learn`."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from saga.engine.catalogue import parts
from saga.engine.common.errors import UsageError
from saga.engine.common.names import fold, spellings, suggestion
from saga.engine.common.settings import Setting, Value, as_text
from saga.engine.common.sides import SIDES
from saga.engine.learners import DEFAULT_LEARNER, find_learner
from saga.engine.runs.sessions import MOST_EPISODES, describe_run
from saga.engine.runs.sources import read_plans
from saga.engine.worlds.naming import Name

MOST_CELLS = 1000
NO_PLAN, GIVEN_PLAN = "none", "seed"

Settings = Mapping[str, Any]  # the arguments of `learn`, the world among them

_GOALS = {
    "episodes": Setting("episodes", 1, "", 1, MOST_EPISODES),
    "moves": Setting("moves", 1, "", 1, MOST_EPISODES),
    "seconds": Setting("seconds", 1.0, "", 0.001, 1e9),
}
_PLANS = {"from": "seeds", "from-b": "seeds_b"}
_WHOLE_RUN = ("world", "learner", "opponent", *_PLANS, *_GOALS)
_PREFIXES = {"p": "parameters", "w": "options"}


class Variant(NamedTuple):
    name: str
    labels: Mapping[str, str]
    settings: Settings


def grid(
    base: Settings,
    vary: Mapping[str, Sequence[Value]],
    change: Callable[[Settings, Mapping[str, str]], Settings] | None = None,
) -> list[Variant]:
    """Give every mix of the values. The last key changes fastest."""
    for key, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Sequence) or not values:
            raise UsageError(f"Give a list of the values to try for {key}.")
        if sum(fold(other) == fold(key) for other in vary) > 1:
            raise UsageError(f"{key} is spelled in two ways. Choose one.")
    if (cells := math.prod(map(len, vary.values()))) > MOST_CELLS:
        raise UsageError(
            f"These values mix in {cells:,} ways, and a sweep takes up to {MOST_CELLS:,}. "
            "`saga tune` searches more."
        )
    variants = []
    for values in itertools.product(*vary.values()):
        changes = dict(zip(vary, map(as_text, values), strict=True))
        labels = {key: _relative(text, vary[key]) for key, text in changes.items()}
        name = " ".join(f"{key}={_short(key, text, vary[key])}" for key, text in labels.items())
        variants.append(Variant(name or "all runs", labels, (change or changed)(base, changes)))
    return variants


def _relative(text: str, among: Sequence[Value]) -> str:
    """Cut an absolute path down to the part that tells it from the others."""
    name = parts(text) if parts(text).path else Name("", text)
    if not Path(name.path).is_absolute():
        return text
    others = [Path(parts(each).path or each) for each in map(as_text, among)]
    whole = [path for path in others if path.is_absolute()]
    holding = (up for up in Path(name.path).parents if all(p.is_relative_to(up) for p in whole))
    folder = next(holding, Path(name.path).anchor)
    return "".join(name._replace(path=Path(name.path).relative_to(folder).as_posix()))


def _short(key: str, text: str, among: Sequence[Value]) -> str:
    """Leave out a file's folder, unless that is what tells it from another."""
    name = Path(text).name if fold(key) in _WHOLE_RUN else text
    return name if name and sum(Path(as_text(v)).name == name for v in among) == 1 else text


def changed(base: Settings, changes: Mapping[str, str]) -> Settings:
    """Apply changes. The world and the learner come first, since they say what other keys mean."""
    settings = dict(base)
    for key, text in sorted(changes.items(), key=lambda change: fold(change[0]) not in _WHOLE_RUN):
        if (name := fold(key)) in _GOALS:
            settings[name] = _GOALS[name].read(text)
        elif name in _PLANS:
            named = {NO_PLAN: [], GIVEN_PLAN: base.get(_PLANS[name]) or [text]}
            settings[_PLANS[name]] = named.get(text, [text])
        elif name in _WHOLE_RUN:
            settings[name] = text
        else:
            table, name = _place_of(key, settings)
            given = settings.get(table) or {}
            settings[table] = {k: v for k, v in given.items() if fold(k) != fold(name)}
            settings[table][name] = text
    return settings


def _place_of(key: str, settings: Settings) -> tuple[str, str]:
    """Say whether a key is a parameter or an option. `p.` or `w.` before it settles that."""
    prefix, dot, rest = key.partition(".")
    if dot and prefix in _PREFIXES:
        return _PREFIXES[prefix], rest
    if dot and prefix in SIDES:
        return "parameters", key
    learner = find_learner(settings.get("learner", DEFAULT_LEARNER))
    parameters = [setting.name for setting in learner.parameters]
    if spellings(key, parameters):
        return "parameters", key
    _, world = read_plans(settings.get("seeds", ()), settings["world"], settings.get("options"))
    options = [setting.name for setting in world.option_table]
    if spellings(key, options):
        return "options", key
    raise UsageError(
        f'"{key}" is neither a parameter of {learner.name} nor an option of {world.title}. '
        + suggestion(key, [*_WHOLE_RUN, *options, *parameters])
    )


def with_and_without_seed(base: Settings) -> list[Variant]:
    if not base.get("seeds"):
        raise UsageError("To ask whether a seed helps, give one with --from.")
    # A seed's world line may bring options, which the runs without it must share.
    bare = {**base, "seeds": [], "options": describe_run(**base)[0].options}
    return [
        Variant("no seed", {"from": NO_PLAN}, bare),
        Variant("your seed", {"from": GIVEN_PLAN}, base),
    ]


def each_switch_turned(base: Settings) -> list[Variant]:
    setup = describe_run(**base)[0]
    switches = {name: on for name, on in setup.parameters.items() if isinstance(on, bool)}
    switches.pop("only_params", None)  # it asks for another kind of run, and is no operator
    if not switches:
        raise UsageError(
            f"{setup.learner} has no operators to switch off. Choose a learner that has, such as "
            "saga."
        )
    variants = [Variant("the base settings", {"switched": "nothing"}, base)]
    for name, on in switches.items():
        title = f"{'without' if on else 'with'} {name.upper()}"
        settings = changed(base, {f"p.{name}": as_text(not on)})
        variants.append(Variant(title, {"switched": title}, settings))
    return variants


# The ready-made sweeps. The first variant of each is the one that the others are held against.
QUESTIONS = {
    "seed": ("Did my seed help?", with_and_without_seed),
    "operators": ("Which operators matter?", each_switch_turned),
}
