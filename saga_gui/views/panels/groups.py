"""Rules in groups: the tree of tags, each group's history, its members, and steering it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget

from saga.engine import Grouped
from saga.engine.api import GROUPINGS
from saga.engine.common.plurals import counted
from saga_gui.models.changes import Change
from saga_gui.models.evolve.group_lists import (
    MEASURES,
    Past,
    groups_table,
    largest,
    listing,
    members_table,
)
from saga_gui.models.evolve.grouping import GROUPS, Grouping
from saga_gui.models.wording import followed_plan_name
from saga_gui.views import widgets
from saga_gui.views.frame.group_menu import BUTTONS, SWITCHES
from saga_gui.views.panel import Panel
from saga_gui.views.plot import Plot
from saga_gui.views.table import TableView

NO_RULES = "There are no rules to group yet. Write some, or press Run (F5)."
MOST_IDLE = 3  # groups that never act. More are folded away
_TITLES = {
    "tag": "tag (the message awaited)",
    "group": "[group=]",
    "ancestor": "seed ancestor",
    "role": "what they do together",
}


class WayPicker(widgets.Picker):
    def __init__(self, grouping: Grouping) -> None:
        super().__init__("Group by")
        widgets.offer(self, {_TITLES.get(way, way): way for way in GROUPINGS}, "tag")
        self.activated.connect(lambda: grouping.group_by(self.currentData()))

    def show_way(self, way: str) -> None:
        self.setCurrentIndex(self.findData(way))


class GroupsPanel(Panel):
    name, areas, covers = "Groups", ("history", "messages"), ("plan", "rule", "reference")
    follows, keys, hint = GROUPS | Change.ANSWER, "Ctrl+6", NO_RULES

    def build(self) -> QWidget:
        grouping = self.bench.grouping
        self._past: Past | None = None
        self.by, self.measure = WayPicker(grouping), widgets.picker("What to plot")
        self.measure.addItems(MEASURES)
        self.measure.activated.connect(lambda: self.hear(Change.GROUP))
        self.groups = TableView("Groups", wraps=True)
        self.idle = QCheckBox()
        self.idle.setMinimumWidth(1)
        self.idle.toggled.connect(lambda: self.hear(Change.GROUP))
        self.members = TableView("Members", several=True, wraps=True)
        self.plot, self.caption = Plot(self.browser, self.measure), widgets.label()
        self.caption.setMinimumWidth(1)
        self.groups.horizontalHeader().setToolTip(
            "Holds: the rules of the narrower tags that a tag covers, as 1##1 does 1#11. "
            "Strength: the mean of the group's rules."
        )
        self.groups.picked_one.connect(self._pick)
        # A group may be marked for just one of its rules, and then a click moves no mark.
        self.groups.clicked.connect(lambda at: self._pick(self.groups.key(at)))
        self.plot.curve_picked.connect(self._pick)
        self.members.picked.connect(grouping.select)
        self.buttons = {name: self._button(name) for name in BUTTONS}
        self.graph = self.commands.link("Graph", "Group graph")
        self.graph.setToolTip("See which group activates which.")
        self.by.setMinimumWidth(60)  # or this row would keep the window wide
        choice = widgets.label("Group by"), self.by, self.caption
        heading = widgets.row(*choice, *self.buttons.values(), self.graph, grow=2)
        listed = widgets.boxed(widgets.column(self.groups, self.idle, grow=0))
        detail = widgets.split("one group", {self.members: 58, self.plot: 42})
        down = Qt.Orientation.Vertical
        body = widgets.split("groups and their past", {listed: 45, detail: 55}, down)
        return widgets.boxed(widgets.column(heading, body, grow=1), 6)

    def _button(self, name: str) -> QToolButton:
        tool = QToolButton()
        tool.setDefaultAction(self.commands.actions[name])
        tool.setAccessibleName(name)
        tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return tool

    def draw(self, changed: Change) -> bool:
        grouping, run = self.bench.grouping, self.browser.run
        if changed & Change.HISTORY:
            self._past = None
        report, reason = self.answered(grouping.report)
        if not (grouped := grouping.grouped):
            return False
        report = None if reason else report
        folds = bool(report and sum(line.is_idle for line in report.lines) > MOST_IDLE)
        self.idle.setVisible(folds)
        self.idle.setText(f"Show the idle: {report.idle_text}" if report else "")
        past, chosen = (
            None if grouping.is_of_editor else self._past_by(grouped),
            grouping.chosen(grouped),
        )
        self._listed = listing(grouped, past, chosen)
        if report and folds and not self.idle.isChecked():
            active = {chosen.key, *(line.group.key for line in report.active)}
            self._listed = [each for each in self._listed if each.key in active]
        row = [each.key for each in self._listed].index(chosen.key)
        drawn = largest(self._listed, row)

        self.by.show_way(grouped.by)
        sizes = counted(len(grouped.plan.rules), "rule"), counted(len(grouped.groups), "group")
        state = None if grouping.is_of_editor else self.browser.shown
        when = f", at episode {state.episode:,}" if state else ""
        self.caption.setText(f" {' in '.join(sizes)}{when}")
        self.groups.show_table(groups_table(grouped, self._listed, drawn, report))
        self.groups.mark([row])
        self.members.show_table(members_table(grouped, chosen, run))
        self.members.mark(grouping.selected_places(grouped))
        for switch, on in grouping.switches().items():
            self.commands.actions[SWITCHES[switch]].setChecked(on)
        self.plot.setVisible(past is not None)
        if past:
            chart = past.chart(self._listed, drawn, row, self.measure.currentText())
            self.plot.show_chart(chart, f"In {followed_plan_name(self.browser)}")
        return True

    def _past_by(self, grouped: Grouped) -> Past | None:
        run, plan, past = self.browser.run, self.browser.followed_plan, self._past
        if not (
            past
            and (past.run, past.by, past.roles, past.plan) == (run, grouped.by, grouped.roles, plan)
        ):
            self._past = Past(run, grouped.by, grouped.roles, plan) if run else None
        return self._past

    def _pick(self, row: int) -> None:
        self.bench.grouping.choose(self._listed[row].key)
