"""The menu of breakpoints."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from saga.engine.analysis.wording import bare_text
from saga.engine.api import OPERATORS, Breakpoint, Operator
from saga_gui.models.evolve.breakpoints import break_text
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands

_COMMON = Breakpoint("no-match"), Breakpoint("first-win"), Breakpoint("operator", Operator.REPAIR)


class BreakMenu:
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        self._bench, browser = bench, bench.browser
        self.menu = commands.menus["Run"].addMenu("Pause &when")
        self._operators = QMenu("an operator runs", self.menu)
        self.menu.aboutToShow.connect(self._list)
        commands.add(
            "Run",
            "Pause when this rule &fires",
            self._toggle_selected,
            "F9",
            lambda: browser.selection.line or browser.selection.rules,
        )
        commands.add(
            "Run",
            "Find next &breakpoint",
            bench.learning.find_break,
            "Shift+F9",
            lambda: browser.run and bench.breaks,
        ).setStatusTip("Replay the next episode of the open run that meets a breakpoint.")
        commands.add("Run", "C&lear breakpoints", bench.breaks.clear, when=lambda: bench.breaks)

    def _toggle_selected(self) -> None:
        bench, selection, run = self._bench, self._bench.browser.selection, self._bench.browser.run
        rule, world = bench.document.rule_at(selection.line or 0), bench.document.checked.world
        if rule and world:
            name = rule.label or bare_text(rule, world.schema)
            bench.breaks.toggle_rule(name, rule)
        elif run and (identity := selection.rule) is not None:
            name, is_seed = run.name(identity), identity < len(run.seed_rules)
            bench.breaks.toggle_rule(
                name, run.seed_rules[identity] if is_seed else (run.path, run.side, identity)
            )
        else:
            return
        will = "will" if name in bench.breaks.rules else "will no longer"
        bench.said.emit(f"Learning {will} pause when {name} fires.")

    def _list(self) -> None:
        breaks = self._bench.breaks
        self.menu.clear()
        self._operators.clear()
        for name, rule in breaks.rules.items():
            _entry(self.menu, f"{name} fires", True, partial(breaks.toggle_rule, name, rule))
        others = [Breakpoint("operator", each) for each in OPERATORS if each.effect != "start"]
        for menu, listed in (
            (self.menu, _COMMON),
            (self._operators, sorted(others, key=break_text)),
        ):
            for each in listed:
                _entry(menu, break_text(each), each in breaks.general, partial(breaks.toggle, each))
        self.menu.addMenu(self._operators)


def _entry(menu: QMenu, text: str, is_set: bool, toggle: Callable[[], None]) -> None:
    action = menu.addAction(text.replace("&", "&&"))
    action.setCheckable(True)
    action.setChecked(is_set)
    action.triggered.connect(lambda: toggle())
