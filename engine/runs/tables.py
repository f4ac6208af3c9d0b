"""A run's history as rows for people and spreadsheets. Plans and rules count from 1."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.names import fold, spellings, suggestion
from saga.engine.history.events import OPERATORS, Operator, effects
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.records import Array
from saga.engine.rules.grouping import GROUPINGS
from saga.engine.runs.groups import Groups, group_history, groups
from saga.engine.runs.reader import PlanState, Run
from saga.engine.runs.texts import version_texts

Row = Sequence[str | int | float | None]

BEST = "best"
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class _Wanted:
    """What a table is narrowed to. None means all."""

    plan: int | None
    identities: list[int] | None
    operator: Operator | None
    by: str

    def of_plan(self, plans: Array) -> Array:
        return np.asarray(plans != CHAMPION_PLAN if self.plan is None else plans == self.plan)

    def of_rule(self, identities: Array) -> Array:
        return np.isin(identities, self.identities or [], invert=self.identities is None)


def _plan_name(plan: int) -> str | int:
    return BEST if plan == CHAMPION_PLAN else plan + 1


def _grouped(run: Run, by: str) -> Groups:
    grouped = groups(run, by)
    # A spreadsheet would read a bare 0010 as ten.
    return replace(grouped, names=[f"tag {n}" for n in grouped.names]) if by == "tag" else grouped


def _progress(run: Run, wanted: _Wanted) -> Iterator[Row]:
    if wanted.plan == CHAMPION_PLAN:
        trials = run.champions[["episode", "cases", "wins", "payoff"]]
        for episode, cases, wins, payoff in trials.tolist():  # a seed may have had none
            yield episode, BEST, cases, wins, None, payoff / cases if cases else None, None
    rows = run.progress[wanted.of_plan(run.progress["plan"])]
    fields = ["episode", "plan", "episodes", "wins", "moves", "payoff", "form"]
    for episode, plan, episodes, wins, moves, payoff, form in rows[fields].tolist():
        yield episode, plan + 1, episodes, wins, moves, payoff / episodes, form


def _in_batches(numbers: Array) -> list[Array]:
    return np.array_split(numbers, len(numbers) // _ROWS_AT_ONCE + 1)


def _strengths(run: Run, wanted: _Wanted) -> Iterator[Row]:
    of_rule = wanted.of_rule(run.identity_of)
    rows = np.flatnonzero(of_rule & wanted.of_plan(run.snapshots["plan"])[run.snapshot_of])
    grouped, name = _grouped(run, wanted.by), cache(run.name)
    titles, texts = (
        np.array(grouped.names, object),
        version_texts(run, run.strengths["version"][rows]),
    )
    for batch in _in_batches(rows):
        held, noted = run.strengths[batch], run.snapshot_of[batch]
        yield from zip(
            run.snapshots["episode"][noted].tolist(),
            map(_plan_name, run.snapshots["plan"][noted].tolist()),
            map(name, run.identity_of[batch].tolist()),
            held["strength"].tolist(),
            held["fires"].tolist(),
            titles[grouped.of_version[held["version"]]],
            texts[held["version"]],
            strict=True,
        )


def _events(run: Run, wanted: _Wanted) -> Iterator[Row]:
    events, name = run.events, cache(run.name)
    chosen = wanted.of_plan(events["plan"]) & wanted.of_rule(events["identity"])
    if wanted.operator is not None:
        chosen &= events["operator"] == wanted.operator
    # In a thinned history a version is stored some time after it was made.
    numbers = np.flatnonzero(chosen)
    numbers = numbers[np.argsort(events["episode"][numbers], kind="stable")]
    texts = version_texts(run, np.concatenate(run.versions_round(numbers)))
    names = np.array([each.name for each in OPERATORS], object)
    for batch in _in_batches(numbers):
        rows = events[batch]
        yield from zip(
            rows["episode"].tolist(),
            (rows["plan"] + 1).tolist(),
            names[rows["operator"]],
            effects(rows).tolist(),
            (name(identity) if identity >= 0 else None for identity in rows["identity"].tolist()),
            *(texts[versions] for versions in run.versions_round(batch)),
            run.reasons(batch),
            strict=True,
        )


def _groups(run: Run, wanted: _Wanted) -> Iterator[Row]:
    grouped = _grouped(run, wanted.by)
    history = group_history(run, grouped, wanted.plan)
    plan = "all" if wanted.plan is None else _plan_name(wanted.plan)
    for episode, sizes, sums in zip(
        history.episodes.tolist(), history.sizes, history.strengths, strict=True
    ):
        for name, size, total in zip(grouped.names, sizes.tolist(), sums.tolist(), strict=True):
            if size:
                yield episode, plan, name, size, total / size


class View(NamedTuple):
    columns: str
    rows: Callable[[Run, _Wanted], Iterator[Row]]
    filters: tuple[str, ...]
    thinned: str  # what thinning does to it


_SAMPLED = "plans are noted at growing intervals."

VIEWS = {
    "progress": View(
        "episode plan episodes wins moves mean_payoff form",
        _progress,
        ("plan",),
        "a row sums several episodes.",
    ),
    "strengths": View(
        "episode plan rule strength fires group text", _strengths, ("plan", "rule", "by"), _SAMPLED
    ),
    "events": View(
        "episode plan operator effect rule before after why",
        _events,
        ("plan", "rule", "operator"),
        "only the last change to each rule that was noted in a plan is listed.",
    ),
    "groups": View("episode plan group rules mean_strength", _groups, ("plan", "by"), _SAMPLED),
}


def table(
    run: Run,
    view: str,
    *,
    plan: int | str | None = None,
    rule: str | None = None,
    operator: str | None = None,
    by: str | None = None,
) -> Iterator[Row]:
    """Give a view's column names, then its rows. `plan` is a number from 1, or "best"."""
    if view not in VIEWS:
        raise UsageError(f'There is no view "{view}". {suggestion(view, VIEWS)}')
    for name, value in {"rule": rule, "operator": operator, "by": by}.items():
        if value is not None and name not in VIEWS[view].filters:
            takers = " and ".join(key for key, each in VIEWS.items() if name in each.filters)
            raise UsageError(f"--{name} is for {takers}, not for {view}.")
    wanted = _Wanted(
        None if plan is None else plan_number(run, str(plan)),
        None if rule is None else identities_named(run, rule),
        None if operator is None else Operator[_one("operator", operator, Operator.__members__)],
        "tag" if by is None else _one("grouping", by, GROUPINGS),
    )
    if view == "events" and wanted.plan == CHAMPION_PLAN:
        raise UsageError("The best plan is a frozen copy, with no events. Narrow them by --rule.")
    return chain([VIEWS[view].columns.split()], VIEWS[view].rows(run, wanted))


def _one(noun: str, typed: str, names: Collection[str]) -> str:
    if found := spellings(typed, names):
        return found[0]
    raise UsageError(f'There is no {noun} "{typed}". {suggestion(typed, names)}')


def plan_number(run: Run, typed: str) -> int:
    numbers = {str(_plan_name(plan)): plan for plan in (*range(run.plans), CHAMPION_PLAN)}
    if fold(typed) not in numbers:
        choice = f"a number from 1 to {run.plans}, or {BEST}" if run.plans else BEST
        raise UsageError(f'{run.path} has no plan "{typed}". Give {choice}.')
    return numbers[fold(typed)]


def plan_state(run: Run, plan: int | str | None, episode: int | None) -> PlanState:
    """Find a plan as a person names it. By default that is the best, at the run's end."""
    number, last = plan_number(run, BEST if plan is None else str(plan)), run.status.episodes
    if episode is not None and not 0 <= episode <= last:
        raise UsageError(f"{run.path} has episodes 0 to {last:,}, not {episode:,}.")
    is_best = number == CHAMPION_PLAN and episode is None
    state = run.best() if is_best else run.plan_at(number, last if episode is None else episode)
    if state is None:
        raise UsageError(f"{run.path} has no such plan by then. Give a later episode.")
    return state


def identities_named(run: Run, typed: str) -> list[int]:
    """Find a rule by label or number. Several seeds may use one label."""
    written = run.labels()
    labels = set(written.values())
    if found := spellings(typed, labels):
        return [identity for identity, label in written.items() if label in found]
    number = re.fullmatch(r"#?([1-9]\d{0,17})", typed)
    if number and int(number[1]) - 1 in run.events["identity"]:
        return [int(number[1]) - 1]
    hint = "`saga inspect` names them in its rule column."
    if labels and not number:
        hint = suggestion(typed, sorted(labels))
    raise UsageError(f'{run.path} has no rule "{typed}". {hint}')
