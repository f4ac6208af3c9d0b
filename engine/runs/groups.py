"""The groups of a run's rules, over its whole history."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from saga.engine.history.events import Operator
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.grouping import NO_ROLES, Roles, has_named_values, key_of, title_of
from saga.engine.rules.plan import TAG_BITS
from saga.engine.runs.reader import PlanState, Run

NO_ANCESTOR = "(no ancestor)"


@dataclass(frozen=True)
class Groups:
    """`of_version[v]` is the place of a version's group in `keys`, and in their `names`."""

    keys: list[str]
    names: list[str]
    of_version: Array


@dataclass(frozen=True)
class GroupHistory:
    """`sizes[e, g]` is how many rules group g had after `episodes[e]`; `strengths` is their sum."""

    episodes: Array
    sizes: Array
    strengths: Array


def _tag_codes(run: Run, versions: Array) -> Array:
    tags = run.streams.conditions[["care", "bits"]][run.first_condition[versions]]
    shift, mask = max(run.decoder.bits - TAG_BITS, 0), (1 << TAG_BITS) - 1
    return np.asarray((tags["care"] >> shift & mask) << TAG_BITS | tags["bits"] >> shift & mask)


def _action_codes(run: Run, versions: Array, by_sign: bool = False) -> Array:
    """Hash each version's action names, with the values of those that have named values."""
    actions = run.streams.actions
    named = np.array(list(map(has_named_values, run.schema.actions)))[actions["name"]]
    signs = np.where(actions["sensor"] == NOTHING, np.sign(actions["value"]), 2) * by_sign
    values = np.where(named, actions["value"] + actions["bits"], signs).astype(np.int64)
    distinct, which = np.unique(
        (actions["name"].astype(np.int64) << 32) + values, return_inverse=True
    )
    hashes = np.random.default_rng(0).integers(1 << 63, size=len(distinct), dtype=np.uint64)
    sums = np.cumsum(np.append(np.uint64(0), hashes[which]))
    first = run.first_action[versions]
    return np.asarray(sums[first + run.events["actions"][versions]] - sums[first])


def _founder_codes(run: Run, versions: Array) -> Array:
    return np.asarray(run.events["founder"][versions])


def _annotation_codes(run: Run, versions: Array) -> Array:
    """A rule has its own `group=` or else its founder's, as written by the latest edit."""
    events = run.events[["identity", "founder", "episode", "operator"]][versions]
    edited = [origin.identity for edit in run.edits for origin in edit.origins]
    model = np.where(np.isin(events["identity"], edited), events["identity"], events["founder"])
    is_unwritten = (model >= len(run.seed_rules)) & ~np.isin(model, edited)
    made = events["episode"] + (events["operator"] == Operator.EDIT)
    edits_before = np.searchsorted([edit.episode for edit in run.edits], made)
    return np.asarray(np.where(is_unwritten, -1, model) * (len(run.edits) + 1) + edits_before)


def _role_codes(run: Run, versions: Array) -> Array:
    named = _annotation_codes(run, versions).astype(np.uint64)
    return np.asarray(_action_codes(run, versions, by_sign=True) + named)


# For each way of grouping, numbers that are equal only within a group.
_CODES: dict[str, Callable[[Run, Array], Array]] = {
    "tag": _tag_codes,
    "group": _annotation_codes,
    "action": _action_codes,
    "ancestor": _founder_codes,
    "role": _role_codes,
}


def _founder_name(run: Run, founder: int) -> str:
    return run.name(founder) if founder >= 0 else NO_ANCESTOR


def ancestor_names(run: Run, state: PlanState) -> dict[int, str]:
    """Name the ancestor of each identity: as it is in a plan, or else as it was last."""
    founders = dict(
        zip(run.events["identity"].tolist(), run.events["founder"].tolist(), strict=True)
    )
    founders |= {each.identity: int(run.events["founder"][each.version]) for each in state.rules}
    name = cache(lambda founder: _founder_name(run, founder))
    return {identity: name(founder) for identity, founder in founders.items()}


def groups(run: Run, by: str = "tag", roles: Roles = NO_ROLES) -> Groups:
    """Sort every stored version into a group. Only one member of each is decoded."""

    def key(version: int) -> str:
        if by == "ancestor":
            return _founder_name(run, int(run.events["founder"][version]))
        return key_of(run.rule(version), by, run.blank, run.schema, roles)

    versions = np.flatnonzero(run.events["conditions"])
    codes = _CODES[by](run, versions)
    _, members, code_of = np.unique(codes, return_index=True, return_inverse=True)
    keys = list(map(key, versions[members].tolist()))
    places = {each: place for place, each in enumerate(sorted(set(keys)))}
    of_version = np.full(len(run.events), -1)
    of_version[versions] = np.array([places[each] for each in keys], int)[code_of]
    return Groups(list(places), [title_of(each, by, run.tags) for each in places], of_version)


def group_history(
    run: Run, grouped: Groups, plan: int | None = None, only: Sequence[int] | None = None
) -> GroupHistory:
    """Follow each group, or `only` some, in one plan or, with None, in all plans together."""
    only = range(len(grouped.keys)) if only is None else only
    columns = np.full(len(grouped.keys), len(only))  # the last column takes all the others
    columns[list(only)] = range(len(only))
    shape = len(run.snapshots), len(only) + 1
    cells = run.snapshot_of * shape[1] + columns[grouped.of_version][run.strengths["version"]]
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
        return summed[:, :-1]

    return GroupHistory(episodes, total(None), total(run.strengths["strength"]))
