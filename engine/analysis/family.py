"""Where a run's rules came from, and what became of its seeds. A version is a row of its events."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from saga.engine.analysis.diff import Difference, rule_diff
from saga.engine.common.plurals import counted
from saga.engine.history.events import OPERATORS, Operator
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.records import Array
from saga.engine.rules.plan import Rule
from saga.engine.runs.reader import PlanState, RuleState, Run


@dataclass(frozen=True)
class Step:
    """How one version was made. If history is thinned there, it stands for several `changes`."""

    version: int
    episode: int
    operator: Operator
    identity: int
    rule: Rule
    differences: tuple[Difference, ...]  # from the version before; none for the first
    why: str
    changes: int
    mate: int | None  # the version of a second parent, which has a tree of its own


@dataclass(frozen=True)
class Fate:
    """What a plan holds of one seed rule.

    It is "kept" as written, "changed", "succeeded" by descendants only, or "lost" with them all.
    """

    identity: int
    seed: Rule
    outcome: Literal["kept", "changed", "succeeded", "lost"]
    now: RuleState | None
    differences: tuple[Difference, ...]
    descendants: tuple[RuleState, ...]
    last_seen: int  # the last episode at which any plan was noted to hold it
    removal: int | None  # the last event on file that took it from a plan


def lineage(run: Run, version: int) -> list[int]:
    """List a version and those that led to it, through its ancestors, back to a starting rule."""
    before, versions = run.events["before"], [version]
    while 0 <= (earlier := before.item(versions[-1])) < versions[-1]:
        versions.append(earlier)
    return versions


def latest_version(run: Run, identity: int) -> int | None:
    """Give a rule's version in the best plan, or else its last one on file."""
    best = run.best()
    held = [rule.version for rule in best.rules if rule.identity == identity] if best else []
    made = np.flatnonzero((run.events["identity"] == identity) & (run.events["conditions"] > 0))
    return next(iter([*held, *made[-1:].tolist()]), None)


def step(run: Run, version: int) -> Step:
    event, rule = run.events[version], run.rule(version)
    before, mate = int(event["before"]), int(event["mate"])
    earlier = replace(run.rule(before), label=rule.label) if before >= 0 else rule
    return Step(
        version,
        int(event["episode"]),
        OPERATORS[event["operator"]],
        int(event["identity"]),
        rule,
        rule_diff(earlier, rule, run.schema, plan=run.blank),
        run.why(version),
        int(event["changes"]),
        mate if mate >= 0 else None,
    )


def family_tree(run: Run, version: int) -> list[Step]:
    """Give each step from a seed or random rule to this version."""
    return [step(run, each) for each in reversed(lineage(run, version))]


def line_strengths(run: Run, version: int) -> tuple[Array, Array, Array]:
    """Give a strength curve for a whole line: episodes, strengths, and the version at each.

    Each ancestor is followed until the next was made.
    """
    line = np.array(lineage(run, version)[::-1])
    in_line = np.zeros(len(run.events), bool)
    in_line[line] = True
    rows = np.flatnonzero(in_line[run.strengths["version"]])
    noted, versions = run.snapshot_of[rows], run.strengths["version"][rows]
    episodes, made = run.snapshots["episode"][noted], run.events["episode"][line]
    current = line[np.maximum(np.searchsorted(made, episodes, side="right") - 1, 0)]
    wanted = (versions == current) & (run.snapshots["plan"][noted] != CHAMPION_PLAN)
    episodes, firsts = np.unique(episodes[wanted], return_index=True)
    strengths = run.strengths["strength"][rows[wanted]]
    strongest = np.maximum.reduceat(strengths, firsts) if len(firsts) else strengths
    return episodes, strongest, versions[wanted][firsts]


def seed_fates(run: Run, state: PlanState | None = None) -> list[Fate]:
    """Say what became of each seed rule in a plan, by default the best."""
    state, count = state or run.best(), len(run.seed_rules)
    offspring: list[list[RuleState]] = [[] for _ in range(count)]
    for held in state.rules if state else ():
        if 0 <= (founder := run.events["founder"][held.version]) < count:
            offspring[founder].append(held)
    rows, last_seen = np.flatnonzero(run.identity_of < count), np.zeros(count, np.int64)
    np.maximum.at(last_seen, run.identity_of[rows], run.snapshots["episode"][run.snapshot_of[rows]])
    deleting = [operator for operator in OPERATORS if operator.effect == "deletion"]
    events = np.flatnonzero(np.isin(run.events["operator"], deleting))
    removals = dict(zip(run.events["identity"][events].tolist(), events.tolist(), strict=True))

    fates = []
    for identity, seed in enumerate(run.seed_rules):
        own = [held for held in offspring[identity] if held.identity == identity]
        now = min(own, key=lambda held: held.rule.says != seed.says, default=None)
        others = tuple(held for held in offspring[identity] if held is not now)
        parts = rule_diff(seed, now.rule, run.schema, plan=run.blank) if now else ()
        fates.append(
            Fate(
                identity,
                seed,
                ("changed" if parts else "kept") if now else "succeeded" if others else "lost",
                now,
                parts,
                others,
                int(last_seen[identity]),
                None if now else removals.get(identity),
            )
        )
    return fates


def fate_text(run: Run, fate: Fate) -> str:
    """Say how a seed rule came to its `outcome`."""
    parts = [", ".join(map(str, fate.differences))]
    if fate.removal is not None:
        event = run.events[fate.removal]
        parts.append(f"{OPERATORS[event.operator].name} at episode {event.episode:,}")
    elif fate.now is None:
        parts.append(f"last seen at episode {fate.last_seen:,}")
    if names := [run.name(each.identity) for each in fate.descendants]:
        parts.append(f"{counted(len(names), 'descendant')}: {', '.join(names)}")
    return "; ".join(filter(None, parts)) or "as it was written"
