"""What a plan does over two sensors."""

from PySide6.QtWidgets import QCheckBox, QWidget

from saga.engine import UsageError
from saga.engine.analysis.policy import PolicyMap
from saga.engine.analysis.situation import Situation
from saga.engine.analysis.wording import state_text
from saga.engine.api import with_derived
from saga_gui.models.changes import Change
from saga_gui.models.debug.inspected import SUBJECT
from saga_gui.models.debug.subject import Subject
from saga_gui.models.work import questions
from saga_gui.models.work.queries import Answer
from saga_gui.views.panel import Panel
from saga_gui.views.policy_view import PolicyView
from saga_gui.views.widgets import (
    boxed,
    button,
    column,
    label,
    narrow_picker,
    offer,
    row,
    tooltip,
)


class PolicyPanel(Panel):
    name, areas, menu, keys = "Policy map", ("scene",), "Examine", "Ctrl+M"
    covers = ("move",)
    follows = SUBJECT | Change.ANSWER | Change.MOVE | Change.RULES | Change.LINE | Change.WHAT_IF

    def build(self) -> QWidget:
        self.across, self.up = narrow_picker("Sensor across", 12), narrow_picker("Sensor up", 12)
        self.at_move = QCheckBox("Others as on this move")
        for changed in (self.across.activated, self.up.activated, self.at_move.toggled):
            changed.connect(lambda: self.hear(Change.ANSWER))
        self.caption, self.view = label(), PolicyView()
        self.caption.setMinimumWidth(1)
        self.view.rule_picked.connect(self._pick)
        self.view.zoomed.connect(lambda ranges: self._zoom({**self._ranges, **ranges}))
        self._ranges: questions.Ranges = {}
        self.visited = button("Visited", lambda: self._zoom({}))
        self.whole = button("Whole", lambda: self._zoom(dict.fromkeys(self._names)))
        self.whole.setToolTip("Show all that the sensors could read. The wheel, + and - zoom.")
        axes = label("Across"), self.across, label("Up"), self.up
        return boxed(
            column(
                row(*axes, QWidget(), self.visited, self.whole, grow=4),
                self.view,
                row(self.at_move, self.caption, grow=1),
                grow=1,
            ),
            4,
        )

    def draw(self, changed: Change) -> bool:
        shown, reason = self.answered(self._ask)
        if shown is None:
            self.hint_label.setText(reason)
            return False
        subject = self._subject
        self.view.show_map(
            shown, subject.plan, self.bench.inspected.places(subject.plan, subject.identities)
        )
        mapped = shown.x.sensor, shown.y and shown.y.sensor, *subject.plan.lets  # which follow them
        held = state_text({k: v for k, v in shown.held.sensors.items() if k not in mapped})
        given = " and ".join(
            filter(
                None,
                [
                    held,
                    f"message {', '.join(shown.held.messages)}"
                    * any(rule.message for rule in subject.plan.rules),
                ],
            )
        )
        caption = f"With {given}." * bool(given)
        self.caption.setText(reason or f"  {caption}")
        self.caption.setToolTip(tooltip(caption))
        return True

    def _ask(self) -> Answer[PolicyMap]:
        subject, replayer, held = self.bench.inspected.subject(), self.bench.replayer, None
        self._names = names = _most_tested(subject)
        if not names:
            raise UsageError(
                "This world has no sensors to map. Replay (Ctrl+R) shows what is done."
            )
        x = self.across.currentData() if self.across.currentData() in names else names[0]
        others = [name for name in names if name != x]
        y = self.up.currentData()
        if y not in others and (y or len(names) != self.across.count()):
            y = next(iter(others), None)
        sensors: dict[str, object] = {name: name for name in names}
        offer(self.across, sensors, x)
        offer(self.up, {name: name for name in sensors if name != x} | {"nothing": ""}, y or "")
        replay = replayer.replay
        self.at_move.setEnabled(replay is not None)
        if replay and self.at_move.isChecked() and (move := replayer.move(replay)):
            held = Situation(move.sensors, move.messages, move.impossible)
        answer = self.bench.queries.ask(
            "Mapping", questions.mapped, subject, x, y or None, held, self._ranges
        )
        self._subject: Subject = answer.arguments[0] if answer.arguments else subject
        return answer

    def _zoom(self, ranges: questions.Ranges) -> None:
        self._ranges = ranges
        self.hear(Change.ANSWER)

    def _pick(self, place: int) -> None:
        if place >= 0:
            self.bench.inspected.select(self._subject.plan, self._subject.identities, [place])


def _most_tested(subject: Subject) -> list[str]:
    tested = [each.sensor for rule in subject.plan.rules[:100] for each in rule.conditions]
    sensors = with_derived(subject.schema, subject.plan).sensor
    return sorted(sensors, key=lambda name: -tested.count(name))
