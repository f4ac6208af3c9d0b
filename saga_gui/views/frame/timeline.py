"""The bar that picks the plan and the episode that every panel shows."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDoubleSpinBox, QSlider, QWidget

from saga.engine.api import CHAMPION_PLAN
from saga.engine.common.sides import other_side
from saga_gui.models.changes import EVERYTHING, SHOWN_PLAN, Change
from saga_gui.models.wording import plan_name, thinned_after
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.widgets import label, line_label, offer, picker, row

MOST_NOTCHES = 1 << 30  # a slider counts in 32 bits, and a run need not


class Timeline(QWidget):
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__()
        self._browser = browser = bench.browser
        self.side, self.plan = picker("Side"), picker("Plan")
        self.side.activated.connect(lambda: browser.show_side(self.side.currentData()))
        self.plan.activated.connect(lambda: browser.select(plan=self.plan.currentData()))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Episode")
        self.slider.valueChanged.connect(self._slide)
        self.episode = QDoubleSpinBox(decimals=0)
        self.episode.setKeyboardTracking(False)
        self.episode.setGroupSeparatorShown(True)
        self.episode.setAccessibleName("Episode")
        self.episode.valueChanged.connect(browser.select_episode)
        self.total = line_label()
        commands.add(
            "View",
            "&Latest",
            lambda: browser.select(episode=None),
            "Ctrl+L",
            lambda: browser.selection.episode is not None,
        ).setStatusTip("Go to the run's last episode, and follow it as it grows.")
        commands.add(
            "View",
            "&Other side",
            lambda: browser.show_side(other_side(self.side.currentData())),
            "Ctrl+B",
            lambda: browser.run and len(browser.run.sides) > 1,
        ).setStatusTip("Where both sides learn, turn every panel to the other one.")
        parts = (label("at episode"), self.slider, self.episode, self.total)
        layout = row(label("Show"), self.side, self.plan, *parts, commands.button("Latest"), grow=4)
        layout.setSpacing(8)
        layout.setContentsMargins(8, 3, 6, 3)
        self.setLayout(layout)
        bench.changed.connect(self._draw)
        self._draw(EVERYTHING)

    def _slide(self, notch: int) -> None:
        self._browser.select_episode(notch * self.episode.maximum() / max(self.slider.maximum(), 1))

    def _draw(self, change: Change) -> None:
        if not change & SHOWN_PLAN:
            return
        browser, run = self._browser, self._browser.run
        self.setEnabled(run is not None)
        sides = run.sides if run else ()
        offer(self.side, {f"Side {side.upper()}": side for side in sides}, run and run.side)
        self.side.setVisible(len(sides) > 1)
        plans = range(CHAMPION_PLAN, run.plans if run else 0)
        offer(self.plan, {plan_name(plan): plan for plan in plans}, browser.selection.plan)
        last = run.status.episodes if run else 0
        notches = min(last, MOST_NOTCHES)
        with QSignalBlocker(self.slider), QSignalBlocker(self.episode):
            self.slider.setMaximum(notches)
            self.slider.setPageStep(max(notches // 20, 1))
            self.slider.setValue(browser.episode * notches // max(last, 1))
            self.episode.setMaximum(last)
            self.episode.setValue(browser.episode)
        thinned = thinned_after(run) if run else None
        self.total.setText(f"of {last:,}" + (f", thinned after {thinned:,}" if thinned else ""))
