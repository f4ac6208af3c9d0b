"""The world that the editor's text names: its sensors, its actions and its options."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from saga.engine.rules.schema import Identifier, Order
from saga_gui.models.changes import Change
from saga_gui.views.form import Form
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import boxed, column, quiet_html, scrolling


class WorldPanel(Panel):
    name, area, follows = "World", "left", Change.CHECK
    hint = "The editor's text names no known world. Pick one in the toolbar."

    def build(self) -> QWidget:
        self.about = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.about.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.options = Form(self.bench.document.option, self.bench.document.set_option)
        return scrolling(boxed(column(self.about, self.options, QWidget(), grow=2), 6))

    def draw(self, changed: Change) -> bool:
        world = self.bench.document.checked.world
        if world is None:
            return False
        self.about.setText(
            f"<p>{escape(world.summary)}</p>"
            f"{_heading('Sensors')}{_listed(world.schema.sensors) or quiet_html('None.')}"
            f"{_heading('Actions')}{_listed(world.schema.actions)}"
            f"<p>{quiet_html(f'With no action: {world.default_move}.')}</p>"
            f"{_heading('Options') if world.option_table else ''}"
        )
        self.options.show_settings(world.option_table)
        return True


def _heading(text: str) -> str:
    return f"<p style='margin: 8px 0 0 0'><b>{text}</b></p>"


def _listed(identifiers: Sequence[Identifier]) -> str:
    def entry(each: Identifier) -> str:
        domain = "" if isinstance(each, Order) else f"({each.kind}: {each.domain})"
        about = quiet_html(f"{each.meaning} {domain}")
        return f"<p style='margin: 2px 0 0 9px; text-indent: -9px'>{escape(each.name)}: {about}</p>"

    return "".join(map(entry, identifiers))
