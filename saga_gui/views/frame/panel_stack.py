"""The workspaces, one in front, and where each panel is among them."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QStackedWidget, QTabBar

from saga_gui.models.changes import Change
from saga_gui.models.workbench import START, Workbench
from saga_gui.views import panels
from saga_gui.views.commands import Commands
from saga_gui.views.frame.workspaces import LAYOUTS, Area, Floating, Workspace, fit_to_front
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import tool

SomePanel = TypeVar("SomePanel", bound=Panel)


class PanelStack(QStackedWidget):
    turned = Signal()  # another workspace or panel is in front

    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__()
        self._bench, self._commands = bench, commands
        self.workspaces = {name: Workspace(name) for name in LAYOUTS}
        self.areas = {
            n: area for each in self.workspaces.values() for n, area in each.areas.items()
        }
        self.floating: dict[Panel, Floating] = {}
        self.panels: list[Panel] = []
        self._is_arranging = False
        for number, (name, workspace) in enumerate(self.workspaces.items(), 1):
            self.addWidget(workspace)
            commands.add("View", f"&{name}", partial(self._ask_for, name), f"Ctrl+{number}")
            for area in workspace.areas.values():
                area.currentChanged.connect(partial(self._note_front, area))
                area.enlarge.clicked.connect(partial(workspace.toggle_enlarged, area))
                area.detach.clicked.connect(partial(self._detach, area))
        commands.menus["View"].addSeparator()
        self._place_panels()
        commands.menus["View"].addSeparator()
        commands.add("View", "&Next panel", self._focus_next, "Ctrl+Tab")
        commands.add("View", "En&large this panel", self._enlarge_focused, "F11")
        commands.add("View", "Panel in its own &window", lambda: self._detach(self._focused()))

    @property
    def workspace(self) -> Workspace:
        return list(self.workspaces.values())[self.currentIndex()]

    def begin(self) -> None:
        """Show what the models last asked for, without changing which plan is examined."""
        browser = self._bench.browser
        source = browser.selection.source
        self.bring_forward(self._bench.panel)
        browser.select(source=source)
        self._bench.shown.connect(self.bring_forward)
        self._bench.changed.connect(self._hear)

    def panel(self, kind: type[SomePanel]) -> SomePanel:
        return next(panel for panel in self.panels if isinstance(panel, kind))

    def is_in_sight(self, name: str) -> bool:
        return any(panel.name == name for panel in self.workspace.fronts())

    def front_names(self) -> list[str]:
        return [area.front.name for area in self.areas.values() if area.front]

    def put_in_front(self, names: Sequence[object]) -> None:
        self._is_arranging = True
        for panel in self.panels:
            if panel.name in names and not panel.on_demand:
                self.areas[panel.areas[0]].setCurrentWidget(panel)
        self._is_arranging = False

    def bring_forward(self, name: str) -> None:
        """Show the start page, a workspace, or a panel: here, if it has a place here."""
        panel = next((each for each in self.panels if each.name == name), None)
        if panel is None:
            self._turn_to(name if name in self.workspaces else START)
        elif panel in self.floating:
            self.floating[panel].raise_()
        else:
            panel.is_asked_for = True
            here = [area for area in panel.areas if area in self.workspace.areas]
            area = self.areas[(here or panel.areas)[0]]
            home = next(each for each in self.workspaces.values() if area.name in each.areas)
            self._turn_to(home.name, area, panel)
        self._bench.panel = name

    def take_focus(self) -> None:
        if front := next(self.workspace.fronts(), None):
            front.setFocus()

    def gather(self) -> None:
        """Put back the panels that are in windows of their own, and restore an enlarged one."""
        for floating in list(self.floating.values()):
            floating.close()
        for workspace in self.workspaces.values():
            workspace.enlarged = None
        self._arrange()

    def _place_panels(self) -> None:
        for rank, kind in enumerate(panels.PANELS):
            if kind.menu:  # first, so that it stands above the commands that the panel adds
                ask = partial(self._ask_for, kind.name)
                self._commands.add(
                    kind.menu, kind.entry or kind.name, ask, kind.keys, name=kind.name
                )
            self.panels.append(panel := kind(self._bench, self._commands, rank))
            self._hold(self.areas[kind.areas[0]], panel)

    def _hold(self, area: Area, panel: Panel) -> None:
        if area.indexOf(panel) < 0:
            area.hold(panel)
            if panel.on_demand:
                close = tool("close", f"Close {panel.name}")
                close.setFixedSize(18, 18)
                close.clicked.connect(partial(self._put_away, panel))
                side = QTabBar.ButtonPosition.RightSide
                area.tabBar().setTabButton(area.indexOf(panel), side, close)

    def _ask_for(self, name: str) -> None:
        for panel in self.panels:
            if panel.name == name:
                panel.asked_for()
        self._bench.show(name)
        if name in self.workspaces:
            self.take_focus()

    def _put_away(self, panel: Panel) -> None:
        panel.put_away()
        self._arrange()

    def _turn_to(self, name: str, area: Area | None = None, panel: Panel | None = None) -> None:
        bench, is_new = self._bench, name != self._bench.workspace
        bench.workspace = name
        if workspace := self.workspaces.get(name):
            self._examine_what_shows(is_new or name == "Write")
            self._is_arranging = True
            for each in self.panels:
                for own in workspace.areas.keys() & each.areas if each not in self.floating else ():
                    self._hold(workspace.areas[own], each)
            if area and panel:
                area.refresh()
                area.setCurrentWidget(panel)
                self._uncover(workspace, area)
            workspace.arrange()
            self.setCurrentWidget(workspace)
            fit_to_front(self)
        self._is_arranging = False
        self._arrange()

    def _examine_what_shows(self, is_new: bool) -> None:
        """Write is about the rule file in front, and Evolve about the run."""
        bench, documents = self._bench, self._bench.documents
        if is_new and bench.workspace == "Write" and documents.front is documents.plan:
            bench.browser.select(source="editor")
        elif bench.workspace == "Evolve" and bench.browser.run and bench.inspected.is_editor:
            bench.browser.select(source="plan")

    def _uncover(self, workspace: Workspace, area: Area) -> None:
        if workspace.enlarged is not area:
            workspace.enlarged = None
        for other in workspace.areas.values():
            if other.front and area.name in other.front.covers:
                other.setCurrentIndex(0)

    def _arrange(self) -> None:
        if not self._is_arranging:
            self._is_arranging = True
            self.workspace.arrange()
            self._is_arranging = False
            self._commands.update()
            self.turned.emit()

    def _note_front(self, area: Area, place: int) -> None:
        if not self._is_arranging and self.isVisible():
            if area.front and area.name in self.workspace.areas:
                self._bench.panel = area.front.name
            self._arrange()

    def _focused(self) -> Area:
        shown = [area for area in self.workspace.areas.values() if area.isVisible()]
        focus = QApplication.focusWidget()
        fallback = shown[0] if shown else next(iter(self.workspace.areas.values()))
        return next((area for area in shown if focus and area.isAncestorOf(focus)), fallback)

    def _focus_next(self) -> None:
        if shown := [area for area in self.workspace.areas.values() if area.isVisible()]:
            area = shown[(shown.index(self._focused()) + 1) % len(shown)]
            (area.tabBar() if area.tabBar().isVisible() else area.currentWidget()).setFocus()

    def _enlarge_focused(self) -> None:
        self.workspace.toggle_enlarged(self.workspace.enlarged or self._focused())

    def _detach(self, area: Area) -> None:
        if panel := area.front:
            area.removeTab(area.indexOf(panel))
            floating = self.floating[panel] = Floating(self, panel)
            floating.addActions(list(self._commands.actions.values()))  # for their keys
            floating.closed.connect(partial(self._attach, area, panel))
            floating.show()
            self._arrange()

    def _attach(self, area: Area, panel: Panel) -> None:
        floating = self.floating.pop(panel)
        self._hold(area, panel)
        area.setCurrentWidget(panel)
        floating.deleteLater()
        self._turn_to(self._bench.workspace)

    def _hear(self, change: Change) -> None:
        """Follow the examined plan into the workspace that can show it."""
        bench = self._bench
        if change & Change.SOURCE and bench.browser.run:
            if bench.workspace == "Evolve" and bench.inspected.is_editor:
                bench.show("Editor")
            elif bench.workspace == "Write" and not bench.inspected.is_editor:
                bench.show("Evolve")
        self._arrange()
