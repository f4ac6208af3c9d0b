"""Rules in groups: each group's size over the run, and its members."""

from PySide6.QtWidgets import QWidget

from saga.engine.runs.groups import GROUPINGS
from saga.engine.runs.reader import Run
from saga_gui.models.changes import SHOWN_PLAN, Change
from saga_gui.models.grouping import Grouping
from saga_gui.models.wording import followed_plan_name
from saga_gui.views.panel import Panel
from saga_gui.views.plot import Plot
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, label, picker, row, split

_TITLES = {"tag": "tag (the message awaited)", "group": "[group=]", "ancestor": "seed ancestor"}


class GroupsPanel(Panel):
    name, area, follows = "Groups", "bottom", SHOWN_PLAN | Change.RULES
    keys = "Ctrl+6"
    hint = "No rules to group yet. Press Run (F5) or, in a run, move the slider to a later episode."

    def build(self) -> QWidget:
        self.by = picker("Group by")
        for way in GROUPINGS:
            self.by.addItem(_TITLES.get(way, way), way)
        self.by.activated.connect(self._pick_way)
        self._way: str | None = None  # once the user has picked one
        self.groups, self.members = (
            TableView("Groups"),
            TableView("Members", several=True, wraps=True),
        )
        self.plot = Plot(self.browser)
        self.groups.picked_one.connect(self._pick_group)
        # A group may be marked for just one of its rules, and then a click moves no mark.
        self.groups.clicked.connect(lambda at: self._pick_group(self.groups.key(at)))
        self.plot.curve_picked.connect(self._pick_group)
        self.members.picked.connect(self._pick_rules)
        self._chosen: str | None = None  # by name, since keys shift as a run finds new groups
        self._plan: int | None = None
        listing = column(row(label("Group by"), self.by, grow=1), self.groups, grow=1)
        parts = {boxed(listing, 4): 25, boxed(column(self.plot), 4): 40}
        return split("groups", parts | {boxed(column(self.members), 4): 35})

    def draw(self, changed: Change) -> bool:
        run, state, plan = self.browser.run, self.browser.shown, self.browser.followed_plan
        if run is None or state is None or not state.rules:
            return False
        if changed & Change.HISTORY or plan != self._plan:
            self._grouping, self._plan = self._grouped(run, plan), plan
        self._state, grouping, chosen = state, self._grouping, set(self.browser.selection.rules)
        places = [place for place, each in enumerate(state.rules) if each.identity in chosen]
        own = grouping.of_rules(state)
        group = grouping.names.index(self._chosen) if self._chosen in grouping.names else None
        if places and group not in own[places]:
            group = int(own[places[0]])
        elif group is None:
            group = grouping.drawn(state, None)[0]
        self._chosen, drawn = grouping.names[group], grouping.drawn(state, group)

        self.groups.show_table(grouping.table(state, drawn))
        self.groups.mark([group])
        self.members.show_table(grouping.members(state, group))
        self.members.mark(places)
        self.plot.show_chart(
            grouping.chart(drawn, group), f"Sizes in {followed_plan_name(self.browser)}"
        )
        return True

    def _grouped(self, run: Run, plan: int) -> Grouping:
        grouping = Grouping(run, way := self._way or "tag", plan)
        if self._way is None and len(grouping.names) == 1:  # all await the same message
            grouping = Grouping(run, way := "action", plan)
        self.by.setCurrentIndex(self.by.findData(way))
        return grouping

    def _pick_way(self) -> None:
        self._way = self.by.currentData()
        self.hear(Change.HISTORY)

    def _pick_group(self, group: int) -> None:
        self._chosen = self._grouping.names[group]
        self._pick_rules(self._grouping.members(self._state, group).keys.tolist())
        self.hear(Change.RULES)

    def _pick_rules(self, places: list[int]) -> None:
        identities = (self._state.rules[place].identity for place in places)
        self.browser.select(rules=tuple(dict.fromkeys(identities)))
