"""A rule file in the editor. Its `world` line is the only record of which world is chosen."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from saga.engine import Rule, UsageError
from saga.engine.analysis.writing import add_rule
from saga.engine.api import WORLDS, parts
from saga.engine.common.names import fold
from saga.engine.common.settings import Setting, Value, as_text
from saga.grammar.edits import apply_edits
from saga.grammar.problems import Fix
from saga_gui.models.changes import Change, Signal
from saga_gui.models.work.queries import QueryQueue
from saga_gui.models.work.worker import Line
from saga_gui.models.write.checking import CheckedText, check_plan_text
from saga_gui.models.write.text_file import TextFile
from saga_gui.models.write.world_line import stated, with_world

SHORT = 5000  # characters that can be parsed on the window's thread, without a stall


class Document(TextFile):
    def __init__(
        self,
        changed: Signal[Change],
        checker: QueryQueue,
        trusted: set[str],
        place: Path,
        text: str,
    ) -> None:
        super().__init__(changed, place, text)
        self._queries, self._trusted = checker, trusted
        self.checked = CheckedText()  # of an earlier text, until `is_checked`
        self._asked_text: str | None = None
        self._waiting: Callable[[], object] | None = None

    @property
    def is_checked(self) -> bool:
        return self.checked.text == self.text

    @property
    def world_name(self) -> str | None:
        """The whole name of the world, even if that cannot be built."""
        if self.checked.world:
            return self.checked.world.name
        name = stated(self.text[:SHORT]).name
        return name and parts(name).read_in(self.folder)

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
            self._asked_text = self.text
            arguments = self.text, self.folder, frozenset(self._trusted)
            self._queries.request("Checking", self._take, check_plan_text, *arguments)

    def check_afresh(self) -> None:
        """Check it though the text is the same, as its world or the trust in that may not be."""
        self._asked_text = None
        self._check_soon()

    def when_checked(self, then: Callable[[], object]) -> None:
        """Do something that needs the check of the text as it now stands."""
        self._check_soon()
        if self.is_checked:
            then()
        else:
            self._waiting = then
            self.check(again=not self._queries.busy)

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
            raise UsageError("There is no world yet. Choose one with File > Choose a world.")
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

    def _as_saved_in(self, folder: Path) -> str:
        """Respell the world's path, so that it means the same in another folder."""
        name, options = stated(self.text)
        if name is None:
            return self.text
        whole = parts(name).read_in(self.folder)
        if self.path and whole == parts(name).read_in(folder):
            return self.text
        spelled = parts(whole).written_in(folder)
        return self.text if spelled == name else with_world(self.text, spelled, options)


def _reworked(change: Callable[[str], str], text: str, line: Line) -> str:
    return change(text)
