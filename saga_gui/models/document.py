"""The text in the editor. Its `world` line is the only record of which world is chosen."""

from collections.abc import Mapping
from pathlib import Path

from saga.engine.errors import UsageError
from saga.engine.files import TextStyle, read_styled, write_text
from saga.engine.names import fold
from saga.engine.rules.loading import Checked, check_text, stated_world
from saga.engine.rules.plan import Rule
from saga.engine.settings import Setting, Value, as_text
from saga.engine.worlds import named_world
from saga.engine.worlds.world import World
from saga.grammar import FormatError, format_text, parse
from saga.grammar.spelling import spell_value
from saga_gui.models.changes import Change, Signal

_BLANK = """\
{world}
select first

# Write one rule a line. The World panel lists the sensors and actions.
#     name: IF (sensor, low, high) THEN (action, TRUE)
# With no rule here, a run starts from random ones.
"""


def world_line(name: str, options: Mapping[str, Value]) -> str:
    pairs = [f"{spell_value(key)}={spell_value(as_text(value))}" for key, value in options.items()]
    return " ".join(["world", spell_value(name), *pairs])


def blank_text(world: str, options: Mapping[str, Value]) -> str:
    """Give the text of a plan with no rules yet."""
    return _BLANK.format(world=world_line(world, options))


class Document:
    def __init__(self, changed: Signal[Change]) -> None:
        self._changed = changed
        self.text, self.name = "", ""
        self.path: Path | None = None
        self.checked = Checked(None, None, [])  # as of the last `check`
        self._style = TextStyle()
        self._saved: str | None = ""
        self._checked_text: str | None = None

    @property
    def modified(self) -> bool:
        return self.text != self._saved

    @property
    def folder(self) -> Path:
        """Where the paths in the text start from."""
        return self.path.parent if self.path else Path()

    @property
    def disposable(self) -> bool:
        """Whether the text is ours, an example or the like, and the user has not touched it."""
        return self.path is None and not self.modified

    def start(self, name: str, text: str, unsaved: bool = False) -> None:
        """Show a text that has no file."""
        self._saved = None if unsaved else text
        self._show(name, text, None, TextStyle())

    def open(self, path: Path) -> None:
        text, style = read_styled(path)
        self._saved = text
        self._show(path.name, text, path.absolute(), style)

    def save(self, path: Path) -> None:
        write_text(path, self.text, self._style)
        self.path, self.name, self._saved = path.absolute(), path.name, self.text
        self._changed.emit(Change.TEXT)

    def edit(self, text: str) -> None:
        """Take a new text without checking it, which can wait until typing pauses."""
        if text != self.text:
            self.text = text
            self._changed.emit(Change.TEXT)

    def check(self) -> Checked:
        if self._checked_text != self.text:
            self._checked_text, self.checked = self.text, check_text(self.text, folder=self.folder)
            self._changed.emit(Change.CHECK)
        return self.checked

    def format(self) -> None:
        try:
            self.edit(format_text(self.text))
        except FormatError as error:
            first = error.problems[0]
            raise UsageError(f"Mend line {first.line} first: {first.message}") from None

    def rule_at(self, line: int) -> Rule | None:
        """Give the rule that a line is part of, if the text has no errors."""
        plan = self.check().plan
        if plan is None:
            return None
        starts = (s.line for s in parse(self.text).statements if s.line <= line <= s.end_line)
        start = next(starts, None)
        return next((rule for rule in plan.rules if rule.line == start), None)

    def world(self) -> World:
        """Build exactly the world that the text names, whatever is wrong with its rules."""
        name, options = stated_world(self.text)
        if name is None:
            raise UsageError("The editor's text names no world. Pick one in the toolbar.")
        return named_world(name, options, self.folder, trust=False)

    def option(self, setting: Setting) -> Value:
        """Give a world option as it is written, right or wrong."""
        stated = {fold(key): value for key, value in stated_world(self.text)[1].items()}
        return stated.get(fold(setting.name), setting.default)

    def set_option(self, setting: Setting, value: Value) -> None:
        name, stated = stated_world(self.text)
        options = {key: each for key, each in stated.items() if fold(key) != fold(setting.name)}
        if as_text(value) != as_text(setting.default):
            options[setting.name] = as_text(value)
        if name is not None:
            self.set_world(name, options)

    def set_world(self, name: str, options: Mapping[str, Value]) -> None:
        """Rewrite the `world` line, keeping its comment, or add one."""
        lines, line = self.text.split("\n"), world_line(name, options)
        for statement in parse(self.text).statements:
            if getattr(statement.node, "keyword", None) == "world":
                remarked = "  ".join(filter(None, [line, statement.remark]))
                lines[statement.line - 1 : statement.end_line] = [remarked]
                break
        else:
            lines.insert(0, line)
        self.edit("\n".join(lines))
        self.check()

    def _show(self, name: str, text: str, path: Path | None, style: TextStyle) -> None:
        self.name, self.text, self.path, self._style = name, text, path, style
        self._changed.emit(Change.DOCUMENT | Change.TEXT)
        self.check()
