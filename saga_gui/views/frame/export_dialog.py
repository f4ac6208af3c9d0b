"""A plan in each format, to read, copy or save."""

from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QTabBar, QWidget

from saga.engine.api import FORMATS
from saga_gui.models.changes import Change
from saga_gui.models.project.exports import Outgoing
from saga_gui.models.workbench import Workbench
from saga_gui.views import theme
from saga_gui.views.commands import Commands
from saga_gui.views.widgets import button, column, named, note, offer, picker, primary, row

MOST_SHOWN = 100_000  # characters. Copy and Save take all
_SPELLINGS: dict[str, object] = {
    "Spelled as written": "",
    "Spelled plainly": "plain",
    "Spelled in tuples": "tuples",
}
_ABOUT = {
    "rules": ("Rules", "A rule file, to edit, score or seed a run with."),
    "english": ("English", "Sentences, for someone who does not read rules."),
    "python": ("Python", "A module that plays the plan, and needs nothing installed."),
    "json": ("JSON", "For other programs. It opens here again."),
    "csv": ("CSV", "One row a rule, for a spreadsheet. It opens here again."),
}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, bench: Workbench, commands: Commands) -> None:
        super().__init__(parent)
        self._bench, self._commands, self._text = bench, commands, ""
        self._outgoing: Outgoing | None = None
        self.formats, self.about = named(QTabBar(expanding=False), "Format"), note()
        for name in FORMATS:
            self.formats.addTab(_ABOUT.get(name, (name,))[0])
        self.formats.currentChanged.connect(lambda: self._draw(Change.ANSWER))
        self.spelling = picker("Spelling")
        self.spelling.activated.connect(self._respell)
        self.preview = named(QPlainTextEdit(readOnly=True), "Preview")
        self.preview.setFont(theme.fixed_font())
        self.copy, self.save = button("Copy", self._copy), primary(button("Save as…", self._save))
        self.save.setDefault(True)
        buttons = row(self.about, self.copy, self.save, button("Close", self.reject), grow=0)
        layout = column(row(self.formats, self.spelling, grow=0), self.preview, buttons, grow=1)
        layout.setContentsMargins(10, 6, 10, 10)
        layout.setSpacing(8)
        self.setLayout(layout)
        bench.changed.connect(self._draw)

    @property
    def format(self) -> str:
        return list(FORMATS)[self.formats.currentIndex()]

    def offer(self, outgoing: Outgoing) -> None:
        self._outgoing = outgoing
        offer(self.spelling, _SPELLINGS, outgoing.style or "")
        self.setWindowTitle(f"Export {outgoing.title}")
        if parent := self.parentWidget():
            self.resize(parent.size() * 0.75)
        self.show()
        self._draw(Change.ANSWER)

    def _draw(self, change: Change) -> None:
        if not (change & Change.ANSWER and self._outgoing and self.isVisible()):
            return
        answer = self._bench.exports.preview(self._outgoing, self.format)
        self._text = "" if answer.pending else answer.value or ""
        shown = self._text[:MOST_SHOWN] + "\n…" * (len(self._text) > MOST_SHOWN)
        if (shown := shown or answer.failure or "Working…") != self.preview.toPlainText():
            self.preview.setPlainText(shown)
        wraps = self.preview.LineWrapMode
        self.preview.setLineWrapMode(
            wraps.WidgetWidth if self.format == "english" else wraps.NoWrap
        )
        self.about.setText(_ABOUT.get(self.format, ("", ""))[1])
        self.spelling.setVisible(self.format in ("rules", "csv"))
        self.copy.setEnabled(bool(self._text))

    def _respell(self) -> None:
        if self._outgoing:
            self._outgoing = self._outgoing._replace(style=self.spelling.currentData() or None)
        self._draw(Change.ANSWER)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._text)
        self.about.setText("Copied.")

    def _save(self) -> None:
        outgoing, format, suffix = self._outgoing, self.format, FORMATS[self.format].suffix
        assert outgoing
        # A Python export named after its rule file could well take its simulator's name.
        name = outgoing.stem + {"python": "_policy", "rules": "-export"}.get(format, "")
        name = name.replace("-", "_") if format == "python" else name
        kind = f"{self.formats.tabText(self.formats.currentIndex())} (*{suffix})"
        if path := self._commands.dialogs.new_file("Export", name + suffix, kind):
            self.accept()
            self._commands.carry_out(lambda: self._bench.exports.write(outgoing, format, path))
