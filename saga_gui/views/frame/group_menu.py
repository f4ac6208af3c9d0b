"""The Group menu. A change is made in the editor, to which a run's plan is first sent."""

from collections.abc import Callable
from functools import partial

from saga.engine import Grouped
from saga.engine.api import NO_GROUP, tag_name
from saga_gui.models.changes import Change
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.frame.file_menu import FileMenu

SWITCHES = {"locked": "Lock", "off": "Switch off", "alone": "Evolve alone"}
BUTTONS = "Name", *SWITCHES.values(), "Export group", "Seed a run"

_TIPS = {
    "Name": "Name the group in the editor's text.",
    "Lock": "Keep learning from changing the group's rules.",
    "Switch off": "Keep the group's rules in the text, but out of play.",
    "Evolve alone": "In the next run, leave all other rules as they are, and keep new ones here.",
    "Export group": "Write just this group to a file.",
    "Seed a run": "Start a new run, with just this group as its seed.",
}
# What to say when a switch has been turned off, and on.
_NEWS = {
    "locked": ("Unlocked {}.", "Locked {}."),
    "off": ("Switched {} on.", "Switched {} off."),
    "alone": ("All groups may evolve again.", "Only {} will evolve when you press Run (F5)."),
}


class GroupMenu:
    def __init__(self, bench: Workbench, commands: Commands, files: FileMenu) -> None:
        self._bench, self._commands, self._files = bench, commands, files
        self._grouping = bench.grouping
        self._add("&Name…", self._name)
        for switch, name in SWITCHES.items():
            self._add(f"&{name}", partial(self._turn, switch))
            commands.actions[name].setCheckable(True)
        commands.menus["Group"].addSeparator()
        self._add("E&xport group…", self._export)
        self._add("Seed a &run", self._seed, lambda: not bench.runner.busy)
        commands.menus["Group"].aboutToShow.connect(self._show_switches)

    def _add(
        self, text: str, do: Callable[[], None], when: Callable[[], bool] = lambda: True
    ) -> None:
        action = self._commands.add(
            "Group", text, do, when=lambda: self._grouping.has_rules and when()
        )
        tip = _TIPS[action.iconText().removesuffix("…")]
        action.setStatusTip(tip)
        action.setToolTip(tip)

    def _show_switches(self) -> None:
        for switch, on in self._grouping.switches().items():
            self._commands.actions[SWITCHES[switch]].setChecked(on)

    def _to_editor(self, grouped: Grouped) -> None:
        """Have the editor hold a plan: in a new tab, unless the one in front is that plan."""
        bench, was_in_sight = self._bench, self._bench.panel == "Groups"
        if not self._grouping.is_in_editor(grouped):
            bench.send_to_editor()
        bench.launch.choose(from_editor=True)
        bench.browser.select(source="editor")
        if was_in_sight:
            bench.show("Groups")

    def _turn(self, switch: str) -> None:
        self._bench.changed.emit(Change.GROUP)  # the button shows the text's state, not the click
        grouped, group = self._grouping.in_hand()
        on = not self._grouping.switches()[switch]
        self._to_editor(grouped)
        self._grouping.turn(grouped, group, switch, on)
        self._bench.said.emit(f"{_NEWS[switch][on].format(group.title)} Ctrl+Z undoes it.")

    def _name(self) -> None:
        grouped, group = self._grouping.in_hand()
        old = group.key if group.by == "group" and group.key != NO_GROUP else None
        old = tag_name(group.key, grouped.plan.tags) if group.by == "tag" else old
        name = self._commands.dialogs.text("Name the group", "Name:", old or "")
        if name is not None and name != old:
            self._to_editor(grouped)
            self._grouping.name(grouped, group, name)

    def _export(self) -> None:
        grouped, group = self._grouping.in_hand()
        self._files.export(grouped.only(group))

    def _seed(self) -> None:
        grouped, group = self._grouping.in_hand()
        plan, written = grouped.plan, self._bench.document.checked.plan
        if not (written and (written.world, written.options) == (plan.world, plan.options)):
            self._to_editor(grouped)
        self._bench.learning.start(grouped.only(group))
