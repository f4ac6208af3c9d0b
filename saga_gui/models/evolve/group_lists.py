"""What the Groups panel shows: the groups, one's members, and their history in a run."""

from functools import partial

import numpy as np

from saga.engine import Grouped, Run
from saga.engine.analysis.wording import rule_name, says
from saga.engine.api import Group, GroupReport, Roles, group_history, groups
from saga.grammar.tree import FLAGS
from saga_gui.models.charts import MOST_CURVES, Chart, Curve, chart, steps, until_quiet
from saga_gui.models.tables import Column, Table, figures, numbers, rule_body

MEASURES = "Rules in the group", "Mean strength", "Total strength"


class Past:
    """The groups of one plan over a whole run."""

    def __init__(self, run: Run, by: str, roles: Roles, plan: int) -> None:
        self.run, self.by, self.roles, self.plan = run, by, roles, plan
        self._groups = groups(run, by, roles)
        self._places = {key: place for place, key in enumerate(self._groups.keys)}
        versions = run.strengths["version"][(run.snapshots["plan"] == plan)[run.snapshot_of]]
        usual = np.bincount(self._groups.of_version[versions])
        order = np.argsort(-usual, kind="stable")[: np.count_nonzero(usual)]
        # All that it ever had, the usually largest first.
        self.groups = [Group(by, self._groups.keys[n], self._groups.names[n]) for n in order]

    def chart(self, listed: list[Group], drawn: list[int], chosen: int, measure: str) -> Chart:
        known = [row for row in drawn if listed[row].key in self._places]
        only = [self._places[listed[row].key] for row in known]
        history = group_history(self.run, self._groups, self.plan, only)
        sizes, sums = history.sizes.astype(float), history.strengths
        means = np.divide(sums, sizes, out=np.full(sums.shape, np.nan), where=sizes > 0)
        values, curves = (sizes, means, sums)[MEASURES.index(measure)], []
        for row, y in zip(known, values.T, strict=True):
            moved = np.diff(np.nan_to_num(y, nan=-1), prepend=-2) != 0
            line = steps(history.episodes[moved], y[moved], self.run.status.episodes)
            colour, title = drawn.index(row), listed[row].title
            curves.append(Curve("", *line, colour, row, faint=row != chosen, title=title))
        curves.sort(key=lambda curve: not curve.faint)  # the chosen one on top
        return until_quiet(chart(self.run, measure, curves), self.run)


def listing(grouped: Grouped, past: Past | None, chosen: Group) -> list[Group]:
    """List a plan's groups, and then those that it once had. A row's key is its place here."""
    rows: dict[str, Group] = {}
    for group in (*grouped.groups, *(past.groups if past else ()), chosen):
        rows.setdefault(group.key, group)
    return list(rows.values())


def largest(listed: list[Group], chosen: int) -> list[int]:
    """Pick the rows that get a colour and a curve: the chosen one, and the largest."""
    rows = sorted(range(len(listed)), key=lambda row: -len(listed[row].places))[:MOST_CURVES]
    return rows if chosen in rows else [*rows[:-1], chosen]


def groups_table(
    grouped: Grouped, listed: list[Group], drawn: list[int], report: GroupReport | None
) -> Table:
    lines = {line.group.key: line for line in report.lines} if report else {}
    sizes, held, sums = np.array([(len(g.places), g.held, g.strength) for g in listed]).T
    colours, means = {row: colour for colour, row in enumerate(drawn)}, sums / np.maximum(sizes, 1)

    def title(row: int) -> str:
        group = listed[row]
        rules = [grouped.plan.rules[place] for place in group.places]
        flags = [f"[{f}]" for f in FLAGS if rules and all(getattr(rule, f) for rule in rules)]
        branch = "   " * (group.depth - 1) + "└ " if group.depth else ""
        return " ".join([branch + group.title, *flags])

    def said(field: str, row: int) -> str:
        return str(getattr(lines.get(listed[row].key), field, ""))

    columns = [
        Column("Group", title, 20, colour=colours.get),
        numbers("Rules", sizes, 6, ",.0f"),
        *[figures("Holds", np.where(held, held, np.nan), 6)] * (grouped.by == "tag"),
        figures("Strength", np.where(sizes, means, np.nan), 9),
        Column("Worth", partial(said, "worth_text"), 12, numeric=True),
        Column("In play", partial(said, "text"), 16, grows=True),
    ]
    return Table(columns, np.arange(len(listed)))


def members_table(grouped: Grouped, group: Group, run: Run | None) -> Table:
    """List a group's rules by their places in the plan."""
    rules = grouped.plan.rules

    def name(place: int) -> str:
        if run and grouped.identities:
            return run.name(grouped.identities[place])
        return rule_name(grouped.plan, place)

    def text(place: int) -> str:
        if run and grouped.identities:
            return rule_body(run, rules[place], plan=grouped.plan)
        return says(rules[place], grouped.plan, grouped.schema)

    columns = [Column("Member", name, 8), Column("Says", text, 24, grows=True)]
    return Table(columns, np.array(group.places, int))
