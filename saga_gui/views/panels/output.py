"""What the world has printed, its tracebacks, and what its check found."""

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QWidget

from saga_gui.models.changes import Change
from saga_gui.models.debug.faults import Link
from saga_gui.views import theme
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import boxed, button, column, linked_html, page, row


class OutputPanel(Panel):
    name, areas, follows = "Output", ("messages",), Change.OUTPUT
    hint = "What a simulator prints shows here, with its tracebacks and the findings of Check."

    def build(self) -> QWidget:
        self.page, self._links = page("Output"), list[Link]()
        self._is_unread = False
        self.page.setFont(theme.fixed_font())
        self.page.anchorClicked.connect(self._follow)
        self.clear = button("Clear", self.bench.output.clear)
        return boxed(row(self.page, boxed(column(self.clear, QWidget(), grow=1), 4), grow=0))

    def title(self) -> str:
        return self.name + " ●" * self._is_unread

    def hear(self, change: Change) -> None:
        super().hear(change)
        if change & Change.OUTPUT:
            self._is_unread = not self.isVisible() and bool(self.bench.output.text)

    def draw(self, changed: Change) -> bool:
        text, bar = self.bench.output.text, self.page.verticalScrollBar()
        self._is_unread, place, at_end = False, bar.value(), bar.value() == bar.maximum()
        self._links = self.bench.faults.links_in(text)
        html = linked_html(text.rstrip("\n"), self._links)
        self.page.setHtml(f"<div style='white-space: pre-wrap'>{html}</div>")
        if at_end:
            self.page.moveCursor(self.page.textCursor().MoveOperation.End)
        else:
            bar.setValue(place)
        return bool(text)

    def _follow(self, link: QUrl) -> None:
        self.commands.carry_out(self._links[int(link.fragment())].follow)
