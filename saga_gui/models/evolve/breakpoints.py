"""The breakpoints that the user has set. They outlast a run."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from saga.engine import Rule, Run
from saga.engine.api import OPERATORS, Breakpoint
from saga_gui.models.changes import Change, Signal
from saga_gui.models.evolve.browser import rule_key

Watched = Rule | tuple[Path, str, int]  # a rule as it was written, or a run, side and identity


class Breaks:
    def __init__(self, changed: Signal[Change]) -> None:
        self._changed = changed
        self.general: set[Breakpoint] = set()
        self.rules: dict[str, Watched] = {}  # by the name in the menu

    def __bool__(self) -> bool:
        return bool(self.general or self.rules)

    def toggle(self, breakpoint: Breakpoint) -> None:
        self.general ^= {breakpoint}
        self._changed.emit(Change.BREAKS)

    def toggle_rule(self, name: str, rule: Watched) -> None:
        if self.rules.pop(name, None) is None:
            self.rules[name] = rule
        self._changed.emit(Change.BREAKS)

    def clear(self) -> None:
        self.general, self.rules = set(), {}
        self._changed.emit(Change.BREAKS)

    def for_run(self, path: Path, seeds: Sequence[Rule], side: str) -> list[Breakpoint]:
        """Give the breakpoints of one side of a run, which has these seed rules."""
        watched = self.rules.values()
        keys = {rule_key(each) for each in watched if isinstance(each, Rule)}
        own = [n for n, seed in enumerate(seeds) if rule_key(seed) in keys] if keys else []
        own += [each[2] for each in watched if isinstance(each, tuple) and each[:2] == (path, side)]
        points = [*self.general, *(Breakpoint("fires", identity) for identity in own)]
        return [replace(point, side=side) for point in points]

    def for_open(self, run: Run) -> list[Breakpoint]:
        return self.for_run(run.path, run.seed_rules, run.side)


def break_text(breakpoint: Breakpoint, run: Run | None = None) -> str:
    """Say what happened, to follow "because" or "when"."""
    if breakpoint.kind == "fires":
        return f"{run.name(breakpoint.subject) if run else 'a rule'} fires"
    if breakpoint.kind == "operator":
        return f"{OPERATORS[breakpoint.subject].name} happens"
    return "no rule matches" if breakpoint.kind == "no-match" else "the first win comes"
