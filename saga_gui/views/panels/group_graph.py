"""Which group activates which, with the replay's move lit."""

from PySide6.QtWidgets import QWidget

from saga.engine.common.plurals import counted
from saga_gui.models.changes import Change
from saga_gui.models.debug.replayer import REPLAY
from saga_gui.models.evolve.group_graph import diagram
from saga_gui.models.evolve.grouping import GROUPS
from saga_gui.views.graph import GraphView
from saga_gui.views.panel import Panel
from saga_gui.views.panels.groups import NO_RULES, WayPicker
from saga_gui.views.widgets import boxed, column, label, note, row

_KEY = "Solid: by a message that is awaited. Dashed: merely next."


class GroupGraphPanel(Panel):
    name, areas, hint, on_demand = "Group graph", ("scene",), NO_RULES, True
    follows = GROUPS | REPLAY | Change.MOVE

    def build(self) -> QWidget:
        self.graph, self.by = GraphView(), WayPicker(self.bench.grouping)
        self.key = note()
        self.graph.picked.connect(self.bench.grouping.choose)
        heading = row(label("Group by"), self.by, QWidget(), grow=2)
        return boxed(column(heading, self.graph, self.key, grow=1), 4)

    def draw(self, changed: Change) -> bool:
        grouping, replayer = self.bench.grouping, self.bench.replayer
        counts, reason = self.answered(grouping.report)
        if not (grouped := grouping.grouped):
            return False
        found = counts.activations if counts and not reason else []
        lit, remarks = [], [_KEY]
        if replay := replayer.replay:
            lit = grouped.activations_in([replay.episode], number := replayer.number(replay))
            remarks.append(f"Orange: move {number + 1} of the replay." * bool(lit))
        drawn = diagram(grouped, found, lit, grouping.chosen(grouped))
        if drawn.left_out:
            remarks.append(f"Left out: {counted(drawn.left_out, 'rarer arrow')}.")
        self.by.show_way(grouped.by)
        self.graph.show_diagram(drawn)
        self.key.setText(
            reason or " ".join(filter(None, [f"In {counts and counts.where}.", *remarks]))
        )
        return True
