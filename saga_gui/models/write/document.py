"""The text in the editor. Its `world` line is the only record of which world is chosen."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from saga.engine.analysis.writing import add_rule
from saga.engine.catalogue import WORLDS, parts
from saga.engine.common.errors import UsageError
from saga.engine.common.files import TextStyle, read_styled, write_text
from saga.engine.common.names import fold
from saga.engine.common.settings import Setting, Value, as_text
from saga.engine.export import translated
from saga.engine.rules.plan import Rule
from saga.grammar.edits import apply_edits
from saga.grammar.problems import Fix
from saga_gui.models.changes import Change, Signal
from saga_gui.models.project.folders import Stamp, stamp
from saga_gui.models.work.queries import QueryQueue
from saga_gui.models.work.worker import Line
from saga_gui.models.write.checking import CheckedText, check_plan_text
from saga_gui.models.write.world_line import stated, with_world

SHORT = 5000  # characters that can be parsed on the window's thread, without a stall


class Document:
    def __init__(self, changed: Signal[Change], queries: QueryQueue, trusted: set[str]) -> None:
        self._changed, self._queries, self._trusted = changed, queries, trusted
        self.text, self.name = "", ""
        self.path: Path | None = None
        self.checked = CheckedText()  # of an earlier text, until `is_checked`
        self.style = TextStyle()
        self.saved: str | None = ""  # the text in its file, as far as we know
        self.stamp = self.world_stamp = Stamp()  # of its file, and of its world's
        self._asked_text: str | None = None
        self._waiting: Callable[[], object] | None = None

    @property
    def modified(self) -> bool:
        return self.text != self.saved

    @property
    def disposable(self) -> bool:
        """Whether the text is ours, an example or the like, and the user has not touched it."""
        return self.path is None and not self.modified

    @property
    def folder(self) -> Path:
        """Where the paths in the text start from."""
        return self.path.parent if self.path else Path()

    @property
    def is_checked(self) -> bool:
        return self.checked.text == self.text

    def start(self, name: str, text: str, unsaved: bool = False) -> None:
        """Show a text that has no file."""
        self.saved = None if unsaved else text
        self._show(name, text, None, TextStyle())

    def open(self, path: Path) -> None:
        noted, (text, style) = stamp(path), read_styled(path)
        if translation := translated(text, str(path)):  # saving must not turn it into rules
            text = _moved(translation.text, path.parent, Path())
            self.start(f"{path.stem}.rules", text)
            return
        self.saved, self.stamp = text, noted
        self._show(path.name, text, path.absolute(), style)

    def save(self, path: Path) -> None:
        text = _moved(self.text, self.folder, path.parent)
        write_text(path, text, self.style)
        self.path, self.name, self.stamp = path.absolute(), path.name, stamp(path)
        self.saved = self.text = text
        self._changed.emit(Change.TEXT)

    def edit(self, text: str) -> None:
        """Take a new text without checking it, which can wait until typing pauses."""
        if text != self.text:
            self.text = text
            self._changed.emit(Change.TEXT)

    def rework(
        self, change: Callable[[str], str], then: Callable[[], object] = lambda: None
    ) -> None:
        """Edit by a function that parses the text. Typing in the meantime cancels it."""

        def take(before: str, after: str) -> None:
            if self.text == before:
                self.edit(after)
                then()

        if len(self.text) <= SHORT:
            take(self.text, change(self.text))
        else:
            self._queries.request("Editing", partial(take, self.text), _reworked, change, self.text)

    def mend(self, fix: Fix) -> None:
        if not self.is_checked:
            raise UsageError("The text has changed since it was checked. Try again.")
        self.edit(apply_edits(self.text, fix.edits))
        self._check_soon()

    def add_rule(self, rule: Rule, above: int | None) -> int:
        """Write a rule above the one at a place, or last, and give its line."""
        plan, world = self.checked.plan, self.checked.world
        if not (plan and world and self.is_checked):
            raise UsageError("Mend the editor's text first.")
        edit = add_rule(self.text, rule, plan, world.schema, above)
        self.mend(Fix("Add a rule", (edit,)))
        return edit.line + edit.text.startswith("\n")

    def check(self, again: bool = False) -> None:
        """Have the text checked. Change.CHECK says when it has been."""
        if again or self._asked_text != self.text:
            self._asked_text, self.world_stamp = self.text, self._world_file_stamp()
            arguments = self.text, self.folder, frozenset(self._trusted)
            self._queries.request("Checking", self._take, check_plan_text, *arguments)

    def when_checked(self, then: Callable[[], object]) -> None:
        """Do something that needs the check of the text as it now stands."""
        self._check_soon()
        if self.is_checked:
            then()
        else:
            self._waiting = then
            self.check(again=not self._queries.busy)

    def watch_world(self) -> None:
        """Check again if the world's own file has been edited."""
        if self.is_checked and self._world_file_stamp() != self.world_stamp:
            self.check(again=True)

    def rule_at(self, line: int) -> Rule | None:
        """Give the rule that a line is part of, if the text has no errors."""
        rules = self.checked.plan.rules if self.checked.plan and self.is_checked else ()
        place = bisect_right(rules, line, key=lambda rule: rule.line or 0) - 1
        inside = place >= 0 and line <= self.checked.last_lines[rules[place].line or 0]
        return rules[place] if inside else None

    def world(self) -> tuple[str, Mapping[str, Value]]:
        """Give exactly the world that the text names, whatever is wrong with its rules."""
        name, options = stated(self.text)
        if name is None:
            raise UsageError("The editor's text names no world. Pick one in the toolbar.")
        return parts(name).read_in(self.folder), options

    def option(self, setting: Setting) -> Value:
        """Give a world option as it is written, right or wrong."""
        written = {fold(key): value for key, value in stated(self.text).options.items()}
        return written.get(fold(setting.name), setting.default)

    def set_option(self, setting: Setting, value: Value) -> None:
        name, written = stated(self.text)
        options = {key: each for key, each in written.items() if fold(key) != fold(setting.name)}
        if as_text(value) != as_text(setting.default):
            options[setting.name] = as_text(value)
        if name is not None:
            self.set_world(name, options)

    def set_world(self, name: str, options: Mapping[str, Value]) -> None:
        self.edit(with_world(self.text, name, options))
        self._check_soon()

    def _world_file_stamp(self) -> Stamp:
        named = self.checked.world.name if self.checked.world else stated(self.text[:SHORT]).name
        path = parts(named or "").path
        return stamp(self.folder / path) if path else Stamp()

    def _check_soon(self) -> None:
        """Find the errors of a short text at once, unless its world could keep us waiting."""
        if not self.is_checked and len(self.text) <= SHORT and stated(self.text).name in WORLDS:
            self._take(check_plan_text(self.text, self.folder, ()))
        self.check()

    def _take(self, checked: CheckedText) -> None:
        waiting, self._waiting = self._waiting, None
        if checked.text == self.text:
            self.checked = checked
            self._changed.emit(Change.CHECK)
            if waiting:
                waiting()
        else:
            self._asked_text = None

    def _show(self, name: str, text: str, path: Path | None, style: TextStyle) -> None:
        self.name, self.text, self.path, self.style = name, text, path, style
        self.checked, self._asked_text, self._waiting = CheckedText(), None, None
        self._changed.emit(Change.DOCUMENT | Change.TEXT | Change.CHECK)
        self._check_soon()


def _moved(text: str, old: Path, new: Path) -> str:
    """Respell the path of a text's world, so that it means the same in another folder."""
    name, options = stated(text)
    if name is None or (whole := parts(name).read_in(old)) == parts(name).read_in(new):
        return text
    return with_world(text, parts(whole).written_in(new), options)


def _reworked(change: Callable[[str], str], text: str, line: Line) -> str:
    return change(text)
