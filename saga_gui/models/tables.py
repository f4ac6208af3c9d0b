"""What a table shows. Only the cells in sight are ever worded, so its length costs nothing."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from saga.engine import Plan, Rule, Run
from saga.engine.analysis.marks import rule_marks
from saga.engine.analysis.wording import says
from saga.engine.api import OPERATORS, Array, PlanState, RuleState, effects, in_style
from saga.engine.common.numbers import number_text
from saga.grammar.tree import FLAGS
from saga_gui.models.charts import rule_colour, strength_curve
from saga_gui.models.naming import style_of

MOST_MARKED = 60  # rules. Finding which of more can never fire would stall the window
FIGURE_WIDTH = len("-123,456")  # cut short, it would read as quite another number
EFFECT_WORDS = {
    "start": "start",
    "birth": "new rule",
    "change": "change",
    "repair": "repair",
    "deletion": "deletion",
    "check": "tidying",
    "plan": "whole plan",
}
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


def figures(title: str, values: Array, width: int = FIGURE_WIDTH) -> Column:
    """Make a column of measured numbers, in which NaN is a blank."""

    def text(key: int) -> str:
        return "" if np.isnan(values[key]) else number_text(float(values[key]))

    return Column(title, text, max(width, min(len(title), 16)), values.__getitem__, True)


def rule_body(run: Run, rule: Rule, raw: bool = False, plan: Plan | None = None) -> str:
    """Write what a rule says, without its label and annotations."""
    rule = in_style(rule, style) if (style := style_of(run)) else rule
    return says(rule, plan or replace(run.blank, tags=run.tags), run.schema, raw)


def origin(run: Run, state: RuleState) -> str:
    row = run.events[state.version]
    if row.identity != state.identity:
        return "(thinned)"
    if state.identity < len(run.seed_rules):
        return "seed" if run.seed_rules[state.identity].says == state.rule.says else "seed, changed"
    return OPERATORS[int(row.birth)].name.replace("_", " ").lower()


def plan_table(run: Run, state: PlanState, followed: int, raw: bool = False) -> Table:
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
        Column("Rule", name, 11, colour=rule_colour),
        Column(
            "Says",
            lambda place: rule_body(run, rules[place].rule, raw, state.plan),
            20,
            grows=True,
        ),
        figures("Strength", strengths, 9),
        Column("History", lambda _: "", 6, strengths.__getitem__, sparkline=history),
        numbers("Fires", np.array([each.fires for each in rules]), 7),
        Column("Origin", lambda place: origin(run, rules[place]), 12),
    ]
    fires = [each.fires for each in rules] if any(each.fires for each in rules) else None
    marks = rule_marks(state.plan, run.schema, fires) if len(rules) <= MOST_MARKED else []
    if any(mark.text for mark in marks):
        columns.insert(3, Column("Note", lambda place: marks[place].text, 12))
    if any(each.rule.group for each in rules):
        columns.append(Column("Group", lambda place: rules[place].rule.group or "", 7))
    return Table(columns, places)


def events_table(run: Run, rows: Array) -> Table:
    events = run.events

    def name(row: int) -> str:
        return run.name(int(events[row].identity)) if events[row].identity >= 0 else ""

    def kind(row: int) -> str:
        return EFFECT_WORDS[str(effects(events[row]))]

    alphabetical = np.argsort(np.argsort(_OPERATOR_NAMES))
    columns = [
        numbers("Episode", events["episode"], max(len(f"{run.status.episodes:,}"), 7)),
        *[numbers("Plan", events["plan"], 5, base=1)] * (run.plans > 1),
        Column("Event", kind, 8, lambda rows: effects(events[rows])),
        Column("Rule", name, 7, events["identity"].__getitem__),
        Column("What happened", run.why, 20, events["operator"].__getitem__, grows=True),
        Column(
            "Operator",
            lambda row: OPERATORS[events[row].operator].name,
            14,
            lambda rows: alphabetical[events["operator"][rows]],
        ),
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
