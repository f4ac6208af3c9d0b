"""The world that the editor's text names: its sensors, its actions and its options."""

from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from saga.engine.analysis.samples import Sample, action_samples, condition_samples
from saga.engine.api import Identifier, Order, parts
from saga_gui.models.changes import Change
from saga_gui.views.form import Form
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import (
    boxed,
    button,
    column,
    heading,
    link_html,
    note,
    quiet_html,
    row,
    scrolling,
)

_UNTRUSTED = "Its sensors and actions show once you trust it: Run > Trust world."
FEW = 12  # sensors or actions, each of which then gets an example


class WorldPanel(Panel):
    name, areas, follows = "World", ("reference",), Change.CHECK | Change.TRUST
    hint = "A world's sensors and actions are listed here, once a rule file names one."

    def build(self) -> QWidget:
        bench = self.bench
        self.summary, self.name_label = heading(), note()
        self.summary.setWordWrap(True)
        self.code = button("Edit its code", lambda: self.commands.carry_out(self._open_code))
        self.another = self.commands.button("Choose a world", "Another world…")
        self.about = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.about.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.about.setToolTip("Click an example to type it into the editor.")
        self.about.linkActivated.connect(self._insert)
        self.options = Form(
            lambda setting: bench.document.option(setting),
            lambda setting, value: bench.document.set_option(setting, value),
        )
        top = self.summary, self.name_label, row(self.code, self.another, QWidget(), grow=2)
        return scrolling(boxed(column(*top, self.about, self.options, QWidget(), grow=5), 10))

    def _insert(self, link: str) -> None:
        self.bench.documents.show(self.bench.document)
        self.bench.typed.emit(unquote(link.removeprefix("#")))

    def _open_code(self) -> None:
        path = Path(parts(self.bench.document.world_name or "").path)
        self.bench.documents.load(path)
        self.bench.show("Editor")

    def draw(self, changed: Change) -> bool:
        world = self.bench.document.checked.world
        if world is None:
            is_barred = self.bench.document.checked.untrusted
            self.hint_label.setText(_UNTRUSTED if is_barred else self.hint)
            return False
        self.summary.setText(world.summary or world.title)
        self.name_label.setText(world.title)
        self.name_label.setVisible(bool(world.summary))
        self.code.setVisible(parts(world.name).path.endswith(".py"))
        sensors = _listed(world.schema.sensors, condition_samples)
        self.about.setText(
            f"{_heading('Sensors')}{sensors or quiet_html('None.')}"
            f"{_heading('Actions')}{_listed(world.schema.actions, action_samples)}"
            f"<p>{quiet_html(f'With no action: {world.default_move}.')}</p>"
            f"{_heading('Options') if world.option_table else ''}"
        )
        self.options.show_settings(world.option_table)
        return True


def _heading(text: str) -> str:
    return f"<p style='margin: 14px 0 0 0'><small><b>{quiet_html(text.upper())}</b></small></p>"


def _listed(
    identifiers: Sequence[Identifier], samples: Callable[[Identifier], list[Sample]]
) -> str:
    """Give each one's values and, for the first few of a kind, each way to write it."""
    seen, entries = Counter[str](), []
    for each in identifiers:
        seen[each.kind] += 1
        about = quiet_html(f"{'' if isinstance(each, Order) else each.domain} {each.meaning}")
        entries.append(f"<p style='margin: 5px 0 0 0'><b>{escape(each.name)}</b>&nbsp; {about}</p>")
        for sample in samples(each)[: 3 if seen[each.kind] == 1 else len(identifiers) <= FEW]:
            ways = dict.fromkeys(filter(None, sample))
            entries.append(_indented(quiet_html(" or ").join(map(_insertable, ways))))
    return "".join(entries)


def _insertable(text: str) -> str:
    return link_html(text, quote(text)).replace("style='", "style='text-decoration: none; ")


def _indented(html: str) -> str:
    return f"<p style='margin: 0 0 0 12px'>{html}</p>"
