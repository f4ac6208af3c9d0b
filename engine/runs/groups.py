"""A run's rules in groups: by tag, by `group=`, by action or by the rule they descend from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from saga.engine.records import Array
from saga.engine.rules.plan import TAG_BITS, Action
from saga.engine.rules.schema import Numeric, Order, Pattern
from saga.engine.runs.log import CHAMPION_PLAN
from saga.engine.runs.reader import Run


@dataclass(frozen=True)
class Groups:
    """`of_version[v]` is the place in `names` of a version's group."""

    names: list[str]
    of_version: Array


@dataclass(frozen=True)
class GroupHistory:
    """`sizes[e, g]` is how many rules group g had after `episodes[e]`; `strengths` is their sum."""

    episodes: Array
    sizes: Array
    strengths: Array


def _tag_keys(run: Run, versions: Array) -> Array:
    tags = run.streams.conditions[run.first_condition[versions]]
    shift, mask = max(run.decoder.bits - TAG_BITS, 0), (1 << TAG_BITS) - 1
    return np.asarray((tags["care"] >> shift & mask) << TAG_BITS | tags["bits"] >> shift & mask)


def _tag_name(run: Run, version: int) -> str:
    tag = run.rule(version).tag[: run.decoder.bits]
    names = [name for name, pattern in run.tags.items() if pattern[:TAG_BITS] == tag]
    return f"{tag} ({names[0]})" if names else tag


def _action_keys(run: Run, versions: Array) -> Array:
    """Hash each version's action names, with the values of those that have named values."""
    actions = run.streams.actions
    named = np.array([not isinstance(each, Numeric | Pattern) for each in run.schema.actions])
    codes = (actions["name"].astype(np.int64) + 1 << 32) + np.where(
        named[actions["name"]], actions["value"], 0
    ).astype(np.int64)
    distinct, which = np.unique(codes, return_inverse=True)
    hashes = np.random.default_rng(0).integers(1 << 63, size=len(distinct), dtype=np.uint64)
    sums = np.cumsum(np.append(np.uint64(0), hashes[which]))
    first = run.first_action[versions]
    return np.asarray(sums[first + run.events["actions"][versions]] - sums[first])


def _action_name(run: Run, version: int) -> str:
    def name(action: Action) -> str:
        if isinstance(run.schema.action[action.name], Order | Numeric | Pattern):
            return action.name
        return f"{action.name} {action.value}"

    return " + ".join(sorted(map(name, run.rule(version).actions))) or "(no action)"


def _founder_keys(run: Run, versions: Array) -> Array:
    return np.asarray(run.events["founder"][versions])


def _founder_name(run: Run, version: int) -> str:
    founder = int(run.events["founder"][version])
    return run.name(founder) if founder >= 0 else "(no ancestor)"


def _group_name(run: Run, version: int) -> str:
    return run.rule(version).group or "(no group)"


# For each way of grouping: keys that are equal within a group, and a member's name for it.
GROUPINGS: dict[str, tuple[Callable[[Run, Array], Array], Callable[[Run, int], str]]] = {
    "tag": (_tag_keys, _tag_name),
    "group": (_founder_keys, _group_name),
    "action": (_action_keys, _action_name),
    "ancestor": (_founder_keys, _founder_name),
}


def groups(run: Run, by: str = "tag") -> Groups:
    """Sort every stored version into a group. Only one member of each is decoded."""
    keys, name = GROUPINGS[by]
    versions = np.flatnonzero(run.events["conditions"])
    _, members, key_of = np.unique(keys(run, versions), return_index=True, return_inverse=True)
    key_names = [name(run, int(version)) for version in versions[members]]
    places = {each: place for place, each in enumerate(sorted(set(key_names)))}
    of_version = np.full(len(run.events), -1)
    of_version[versions] = np.array([places[each] for each in key_names], int)[key_of]
    return Groups(list(places), of_version)


def group_history(run: Run, grouped: Groups, plan: int | None = None) -> GroupHistory:
    """Follow each group in one plan or, with None, in all plans together."""
    shape = len(run.snapshots), len(grouped.names)
    cells = run.snapshot_of * shape[1] + grouped.of_version[run.strengths["version"]]
    plans = range(run.plans) if plan is None else [plan]
    numbers, noted_at = run.snapshots["plan"], run.snapshots["episode"]
    episodes = np.unique(noted_at[numbers != CHAMPION_PLAN if plan is None else numbers == plan])

    def total(weights: Array | None) -> Array:
        by_snapshot = np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)
        summed = np.zeros((len(episodes), shape[1]), by_snapshot.dtype)
        for number in plans:
            own = np.flatnonzero(numbers == number)
            latest = np.searchsorted(noted_at[own], episodes, side="right") - 1
            summed[latest >= 0] += by_snapshot[own[latest[latest >= 0]]]
        return summed

    return GroupHistory(episodes, total(None), total(run.strengths["strength"]))
