"""A run's groups, as the Groups panel shows them."""

import numpy as np

from saga.engine.records import Array
from saga.engine.runs.groups import group_history, groups
from saga.engine.runs.reader import PlanState, Run
from saga_gui.models.charts import MOST_CURVES, Chart, Curve, chart, steps
from saga_gui.models.tables import Column, Table, numbers, rule_body


class Grouping:
    """The groups of one plan over a whole run. A group's key is its place in `names`."""

    def __init__(self, run: Run, by: str, plan: int) -> None:
        self.run, self._groups = run, groups(run, by)
        self.names = self._groups.names
        self._history = group_history(run, self._groups, plan)
        self._usual_size = self._history.sizes.sum(axis=0)

    def of_rules(self, state: PlanState) -> Array:
        """Give the group of each of a plan's rules."""
        return self._groups.of_version[[each.version for each in state.rules]]

    def drawn(self, state: PlanState, chosen: int | None) -> list[int]:
        """Pick the groups that get a curve: the chosen one, and the largest, now or ever."""
        now = np.bincount(self.of_rules(state), minlength=len(self.names))
        order = np.lexsort((-self._usual_size, -now))
        largest = [int(key) for key in order[:MOST_CURVES] if now[key] or self._usual_size[key]]
        return largest if chosen is None or chosen in largest else [*largest[:-1], chosen]

    def table(self, state: PlanState, drawn: list[int]) -> Table:
        own, count = self.of_rules(state), len(self.names)
        sizes = np.bincount(own, minlength=count)
        strengths = np.bincount(own, [each.rule.strength for each in state.rules], count)
        colours = {key: colour for colour, key in enumerate(drawn)}
        columns = [
            Column("Group", self.names.__getitem__, 12, colour=colours.get, grows=True),
            numbers("Rules", sizes, 6),
            numbers("Strength", strengths, 8, ".4g"),
        ]
        order = np.lexsort((-self._usual_size, -sizes))
        return Table(columns, order[(sizes + self._usual_size)[order] > 0])

    def members(self, state: PlanState, group: int) -> Table:
        """List a group's rules by their places in the plan."""
        rules = state.rules
        columns = [
            Column("Member", lambda place: self.run.name(rules[place].identity), 8),
            Column("Says", lambda place: rule_body(self.run, rules[place].rule), 30, grows=True),
        ]
        return Table(columns, np.flatnonzero(self.of_rules(state) == group))

    def chart(self, drawn: list[int], chosen: int) -> Chart:
        episodes, last, curves = self._history.episodes, self.run.status.episodes, []
        for colour, key in enumerate(drawn):
            sizes = self._history.sizes[:, key]
            moved = np.diff(sizes, prepend=-1) != 0
            line = steps(episodes[moved], sizes[moved].astype(float), last)
            curves.append(Curve("", *line, colour, key, faint=key != chosen, title=self.names[key]))
        curves.sort(key=lambda curve: not curve.faint)  # the chosen one on top
        return chart(self.run, "Rules in the group", curves)
