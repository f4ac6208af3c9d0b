"""The Edit menu, and the editor's own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from saga.engine import UsageError
from saga.engine.api import World, reference_at, renaming, restyled
from saga.grammar.edits import apply_edits, toggle_comment, toggle_flag
from saga.grammar.problems import Fix
from saga_gui.models.workbench import Workbench
from saga_gui.models.write.checking import formatted
from saga_gui.views.commands import Commands
from saga_gui.views.editing.editor import Editor
from saga_gui.views.editing.find_bar import FindBar
from saga_gui.views.editing.rule_form import ask_for_rule
from saga_gui.views.editing.tabs import EditorTabs

_Keys = QKeySequence.StandardKey
_FLAG_KEYS = {"off": "Ctrl+Shift+O", "locked": "Ctrl+Shift+L", "pinned": "Ctrl+Shift+I"}
Entry = tuple[str, Callable[[], object], str | _Keys]


def _flagged(first: int, last: int, flag: str, text: str) -> str:
    return apply_edits(text, toggle_flag(text, first, last, flag))


class EditMenu:
    def __init__(
        self, bench: Workbench, commands: Commands, tabs: EditorTabs, finder: FindBar
    ) -> None:
        self._bench, self._commands, self._tabs = bench, commands, tabs
        on = self._on_editor
        self._add(("&Undo", on("undo"), _Keys.Undo), ("&Redo", on("redo"), _Keys.Redo))
        self._add(
            ("Cu&t", on("cut"), _Keys.Cut),
            ("&Copy", on("copy"), _Keys.Copy),
            ("&Paste", on("paste"), _Keys.Paste),
            ("Select &all", on("selectAll"), _Keys.SelectAll),
        )
        for name in "Cut", "Copy", "Paste", "Select all":  # their keys act where the focus is
            commands.actions[name].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._add(
            ("F&ind…", partial(finder.begin, False), _Keys.Find),
            ("Find &next", finder.find_next, "F3"),
            ("Find pre&vious", partial(finder.find_next, True), "Shift+F3"),
            ("R&eplace…", partial(finder.begin, True), "Ctrl+H"),
            ("Toggle comment", self._toggle_comment, "Ctrl+/"),
        )
        self._add(
            ("Co&mplete", on("complete"), "Ctrl+Space"),
            ("&Quick fix", self._offer_fixes, "Alt+Return"),
            ("A&dd a rule…", partial(ask_for_rule, tabs, bench), "Ctrl+Shift+A"),
            ("&Format", lambda: bench.document.rework(formatted), "Ctrl+Shift+F"),
            ("Rename t&hroughout…", self._rename, "F2"),
            ("Spell p&lainly", partial(self._restyle, "plain"), ""),
            ("Spell in t&uples", partial(self._restyle, "tuples"), ""),
            *((f"Toggle [{f}]", partial(self._toggle, f), keys) for f, keys in _FLAG_KEYS.items()),
            of_rules=True,
        )
        self._rename_key = commands.actions["Rename throughout"]
        self._rename_key.setShortcutContext(
            Qt.ShortcutContext.WidgetShortcut
        )  # F2 in the tree is a run's
        check = commands.add("Edit", "Chec&k the simulator", bench.simulator.check, "F4")
        check.setStatusTip(
            "Save the simulator in front, and play it in many ways to find mistakes."
        )
        self.popup = QMenu(tabs)
        tabs.made.connect(self._equip)

    @property
    def _editor(self) -> Editor:
        return self._tabs.editor

    def _equip(self, editor: Editor) -> None:
        editor.addAction(self._rename_key)
        editor.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        editor.customContextMenuRequested.connect(self._offer_all)

    def _on_editor(self, method: str) -> Callable[[], object]:
        return lambda: getattr(self._editor, method)()

    def _add(self, *entries: Entry, of_rules: bool = False) -> None:
        documents = self._bench.documents

        def is_in_view() -> bool:
            return self._tabs.isVisible() and (documents.front is documents.plan or not of_rules)

        for text, do, keys in entries:
            self._commands.add("Edit", text, do, keys, is_in_view)
        self._commands.menus["Edit"].addSeparator()

    def _toggle_comment(self) -> None:
        if file := self._bench.documents.front:
            edits = toggle_comment(file.text, *self._editor.selected_lines())
            file.edit(apply_edits(file.text, edits))

    def _world(self) -> World:
        document = self._bench.document
        if not (document.checked.world and document.checked.plan):
            raise UsageError(f"Mend the errors of {document.name} first.")
        return document.checked.world

    def _rename(self) -> None:
        document, world = self._bench.document, self._world()
        if (old := reference_at(document.text, *self._editor.place(), world)) is None:
            raise UsageError(
                "Put the cursor on a let, a param, a tag, a sensor or an action first."
            )
        if new := self._commands.dialogs.text("Rename throughout", f"Call {old.name}:", old.name):
            document.edit(apply_edits(document.text, renaming(document.text, old, new, world)))

    def _restyle(self, style: str) -> None:
        self._bench.document.rework(partial(restyled, world=self._world(), style=style))

    def _toggle(self, flag: str) -> None:
        self._bench.document.rework(partial(_flagged, *self._editor.selected_lines(), flag))

    def _list_fixes(self) -> None:
        """List the fixes on the cursor's line or, if it has none, the first that there are."""
        is_plan = self._bench.documents.front is self._bench.document
        mendable = [each for each in self._bench.inspected.problems() if each.fixes and is_plan]
        line = self._editor.place()[0]
        here = [each for each in mendable if each.line <= line <= each.end_line]
        self.popup.clear()
        for problem in here or mendable[:1]:
            for fix in problem.fixes:
                title = f"Line {problem.line}: " * (not here) + fix.title
                self.popup.addAction(title.replace("&", "&&"), partial(self._mend, fix))

    def _mend(self, fix: Fix) -> None:
        self._commands.carry_out(partial(self._bench.document.mend, fix))

    def _offer_fixes(self) -> None:
        self._list_fixes()
        if self.popup.isEmpty():
            self._bench.said.emit("There is no problem with a quick fix.")
        else:
            self._show_at(self._editor.cursorRect().bottomLeft())
            self.popup.setActiveAction(self.popup.actions()[0])

    def _offer_all(self, at: QPoint) -> None:
        if not self._editor.textCursor().hasSelection():
            self._editor.setTextCursor(self._editor.cursorForPosition(at))
        self._list_fixes()
        self.popup.addSeparator()
        self.popup.addActions(self._commands.menus["Edit"].actions())
        self._show_at(at)

    def _show_at(self, at: QPoint) -> None:
        self.popup.popup(self._editor.viewport().mapToGlobal(at))
