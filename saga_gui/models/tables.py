"""What a table shows. Only the cells in sight are ever worded, so its length costs nothing."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from saga.engine.common.errors import FileError
from saga.engine.export import actions_text, conditions_text
from saga.engine.export.rules import Tags
from saga.engine.history.events import OPERATORS
from saga.engine.records import Array
from saga.engine.rules.plan import Rule
from saga.engine.rules.schema import Schema
from saga.engine.runs.file import RunFile
from saga.engine.runs.reader import PlanState, RuleState, Run
from saga.grammar.tree import FLAGS
from saga_gui.models.charts import strength_curve
from saga_gui.models.project.folders import Stamp, stamp

FIGURE_WIDTH = len("1.234e-05")  # cut short, it would read as quite another number
_OPERATOR_NAMES = np.array([operator.name for operator in OPERATORS])


@dataclass(frozen=True)
class Column:
    """Each function takes a row's key."""

    title: str
    text: Callable[[int], str]
    width: int  # in characters
    ranks: Callable[[Array], Array] | None = None  # what to sort keys by, if not their text
    numeric: bool = False
    grows: bool = False  # into whatever room the others leave
    colour: Callable[[int], int | None] | None = None  # a swatch, by its place in the palette
    sparkline: Callable[[int], Array] | None = None
    edit: Callable[[int, str], object] | None = None  # takes what was typed into a cell


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column] = ()
    keys: Array = field(default_factory=lambda: np.zeros(0, int))
    strong: Collection[int] = ()  # the keys of the rows in bold

    @property
    def titles(self) -> list[str]:
        return [column.title for column in self.columns]

    def sorted_keys(self, column: int, descending: bool) -> Array:
        if not 0 <= column < len(self.columns):
            return self.keys
        by = self.columns[column]
        ranks = by.ranks(self.keys) if by.ranks else [by.text(key).lower() for key in self.keys]
        return self.keys[np.argsort(ranks, kind="stable")[:: -1 if descending else 1]]


def numbers(title: str, values: Array, width: int, spelling: str = ",", base: int = 0) -> Column:
    """Make a column of `values[key] + base`."""
    return Column(
        title, lambda key: format(values[key] + base, spelling), width, values.__getitem__, True
    )


def rule_body(run: Run, rule: Rule) -> str:
    """Write what a rule says, without its label and annotations."""
    return said(rule, run.schema, run.tags)


def said(rule: Rule, schema: Schema, tags: Tags) -> str:
    parts = ["IF", conditions_text(rule, schema, tags), "THEN", actions_text(rule, schema, tags)]
    return " ".join(filter(None, parts))


def origin(run: Run, state: RuleState) -> str:
    row = run.events[state.version]
    if row.identity != state.identity:
        return "(thinned)"
    return OPERATORS[int(row.birth)].name


def plan_table(run: Run, state: PlanState, followed: int) -> Table:
    """List a plan's rules by their places. Sparklines follow them in the plan `followed`."""
    rules = state.rules
    places, strengths = np.arange(len(rules)), np.array([each.rule.strength for each in rules])

    def name(place: int) -> str:
        flags = [f"[{flag}]" for flag in FLAGS if getattr(rules[place].rule, flag)]
        return " ".join([run.name(rules[place].identity), *flags])

    @cache
    def history(place: int) -> Array:
        return strength_curve(run, rules[place].identity, followed)[1]

    columns = [
        numbers("No.", places, 3, base=1),
        Column("Rule", name, 11),
        Column("Says", lambda place: rule_body(run, rules[place].rule), 20, grows=True),
        numbers("Strength", strengths, FIGURE_WIDTH, ".4g"),
        Column("History", lambda _: "", 6, strengths.__getitem__, sparkline=history),
        numbers("Fires", np.array([each.fires for each in rules]), 7),
        Column("Origin", lambda place: origin(run, rules[place]), 10),
    ]
    if any(each.rule.group for each in rules):
        columns.append(Column("Group", lambda place: rules[place].rule.group or "", 7))
    return Table(columns, places)


def events_table(run: Run, rows: Array) -> Table:
    events = run.events

    def name(row: int) -> str:
        return run.name(int(events[row].identity)) if events[row].identity >= 0 else ""

    def result(row: int) -> str:
        before, after = run.before_and_after(row)
        rule = after or before
        return rule_body(run, rule) if rule else run.why(row)

    alphabetical = np.argsort(np.argsort(_OPERATOR_NAMES))
    columns = [
        numbers("Episode", events["episode"], 10),
        numbers("Plan", events["plan"], 6, base=1),
        Column(
            "Event",
            lambda row: OPERATORS[events[row].operator].name,
            22,
            lambda rows: alphabetical[events["operator"][rows]],
        ),
        Column("Rule", name, 10, events["identity"].__getitem__),
        Column("Says", result, 30, events["conditions"].__getitem__, grows=True),
    ]
    return Table(columns, rows)


def matching_events(
    run: Run, operators: Sequence[int], plan: int | None, identities: Sequence[int] | None
) -> Array:
    """Give the rows of the events that pass a filter. None lets every plan, or rule, pass."""
    passes = np.isin(run.events["operator"], operators)
    if plan is not None:
        passes &= run.events["plan"] == plan
    if identities is not None:
        passes &= np.isin(run.events["identity"], identities)
    return np.flatnonzero(passes)


@lru_cache(maxsize=1000)
def _episodes_in(path: Path, stamp: Stamp) -> int:
    try:
        return RunFile(path).read()[0].episodes
    except FileError:
        return -1


def runs_table(paths: Sequence[Path], open_run: Run | None) -> Table:
    def episodes(key: int) -> int:
        if open_run and open_run.path == paths[key]:  # its file may be busy with a save
            return open_run.status.episodes
        return _episodes_in(paths[key], stamp(paths[key]))

    columns = [
        Column("Run", lambda key: paths[key].stem, 10, grows=True),
        Column(
            "Episodes",
            lambda key: f"{episodes(key):,}" if episodes(key) >= 0 else "unreadable",
            9,
            lambda keys: np.array([episodes(key) for key in keys]),
            numeric=True,
        ),
    ]
    return Table(columns, np.arange(len(paths)))
