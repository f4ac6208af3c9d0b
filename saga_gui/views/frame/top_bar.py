"""The toolbar: the workspaces, the plan that everything is about, and the run's buttons."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QTabBar, QToolBar, QToolButton

from saga_gui.models.changes import EVERYTHING, Change
from saga_gui.models.debug.inspected import SUBJECT
from saga_gui.models.workbench import Workbench
from saga_gui.views import theme
from saga_gui.views.commands import Commands
from saga_gui.views.frame.workspaces import LAYOUTS
from saga_gui.views.widgets import line_label, narrow_picker, note, offer, primary, set_ink, tooltip

ROOMY = 1200  # pixels, from which every button has its word
_RUN = -1  # in the list of plans, where the others are places among the open rule files
_PURPOSES = (
    "Write rules and simulators",
    "Learn, and see what learning changed",
    "Find bad episodes, and why they went wrong",
    "Hold plans, runs and settings against each other",
)


class TopBar(QToolBar):
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__("Workspaces", movable=False)
        self._bench = bench
        self.setIconSize(QSize(18, 18))
        self.toggleViewAction().setVisible(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.tabs = QTabBar(usesScrollButtons=False, expanding=False)
        self.tabs.setObjectName("workspaces")
        self.tabs.setAccessibleName("Workspace")
        for place, (name, purpose) in enumerate(zip(LAYOUTS, _PURPOSES, strict=True)):
            self.tabs.setTabToolTip(self.tabs.addTab(name), f"{purpose} (Ctrl+{place + 1})")
        self.tabs.currentChanged.connect(lambda place: bench.show(self.tabs.tabText(place)))
        self.subject, self.score = narrow_picker("The plan in view", 20), line_label()
        self.subject.setPlaceholderText("none")
        self.subject.setMaximumWidth(420)
        self.subject.activated.connect(self._examine)
        self.score.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        caption = note("   Plan ")
        caption.setWordWrap(False)
        for part in self.tabs, caption, self.subject, self.score:
            self.addWidget(part)
        self.buttons = {}
        for name in "Find a command", "Run", "Pause", "Continue", "Stop":
            self.addAction(action := commands.actions[name])
            button = self.widgetForAction(action)
            assert isinstance(button, QToolButton)
            self.buttons[name] = button
        primary(self.buttons["Run"])
        bench.changed.connect(self._draw)
        self._draw(EVERYTHING)

    def show_workspace(self, name: str) -> None:
        if name in LAYOUTS:
            with QSignalBlocker(self.tabs):
                self.tabs.setCurrentIndex(list(LAYOUTS).index(name))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        styles, is_roomy = Qt.ToolButtonStyle, self.width() >= ROOMY
        for name, button in self.buttons.items():
            has_word = name == "Run" or (is_roomy and name != "Find a command")
            button.setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if has_word else styles.ToolButtonIconOnly
            )
        self.subject.setMinimumWidth(self.width() // (4 if is_roomy else 5))

    def _examine(self) -> None:
        bench, place = self._bench, self.subject.currentData()
        if place != _RUN:
            bench.documents.show(bench.documents.plans[place])
        bench.browser.select(source="plan" if place == _RUN else "editor")

    def _draw(self, change: Change) -> None:
        if not change & (
            SUBJECT | Change.FILES | Change.ANSWER | Change.SCORES | Change.LIBRARY | Change.THEME
        ):
            return
        bench, inspected, plans = self._bench, self._bench.inspected, self._bench.documents.plans
        choices: dict[str, object] = {}
        for place, plan in enumerate(plans):
            choices[str(plan.place) if plan.name in choices else plan.name] = place
        choices |= {inspected.run_title: _RUN} if bench.browser.run else {}
        own = plans.index(bench.document) if bench.document in plans else None
        offer(self.subject, choices, own if inspected.is_editor else _RUN)
        self.subject.setToolTip(tooltip(f"Every panel and command is about {inspected.title}."))
        standing = bench.scores.of_subject()
        self.score.setText(f"  {standing.brief}")
        self.score.setToolTip(tooltip(standing.text))
        self.score.setFont(theme.scaled_font(1, bold=True))
        set_ink(self.score, "warning" if standing.is_old else None)
