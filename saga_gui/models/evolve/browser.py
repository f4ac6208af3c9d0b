"""The open run, and the one selection in it that every panel follows."""

from collections.abc import Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np

from saga.engine import Plan, Rule, Run
from saga.engine.api import CHAMPION_PLAN, ChampionRow, PlanState
from saga_gui.models.changes import NOTHING, SHOWN_PLAN, Change, Signal
from saga_gui.models.evolve.background import (
    has_long_plans,
    read_in_background,
    refresh_in_background,
    take_over,
)
from saga_gui.models.naming import named
from saga_gui.models.project.folders import Stamp, stamp

# What is examined: the editor's plan, the run's shown plan, the run's own episode, or its traces.
Source = Literal["editor", "plan", "history", "stored"]

_OF_REPLAY = {"source", "case", "episode", "against"}  # a move belongs to these


@dataclass(frozen=True)
class Selection:
    """Each field has a Change of the same name."""

    plan: int = CHAMPION_PLAN
    rules: tuple[int, ...] = ()  # identities
    episode: int | None = None  # None follows the run's end
    move: int | None = None
    event: int | None = None  # a row of the run's events
    line: int | None = None  # where the rule starts, if it was picked in the editor
    source: Source = "editor"
    case: int = 0  # which episode of frozen play
    against: int | None = None  # play the other side's best of this episode, not of `episode`

    @property
    def rule(self) -> int | None:
        return self.rules[0] if self.rules else None


class Browser:
    def __init__(self, changed: Signal[Change]) -> None:
        self._changed = changed
        self.run: Run | None = None
        self.selection = Selection()
        self._stamp = Stamp()  # of the run's file, when it was last read
        self._refreshing: Future[list[Run]] | None = None
        self._shown: PlanState | None = None
        self._must_read = False
        self._reading: Future[PlanState | None] | None = None

    @property
    def is_reading_plan(self) -> bool:
        return self._reading is not None

    @property
    def busy(self) -> bool:
        return self.is_reading_plan or self._refreshing is not None

    def poll(self) -> None:
        """Take in a background read, and start to read what any process has added since."""
        if (reading := self._reading) and reading.done():
            self._reading = None
            self._show(reading.result())
        if self.run and (refreshing := self._refreshing) and refreshing.done():
            self._refreshing, status = None, self.run.status
            take_over(self.run, refreshing.result())
            self._announce(Change.HISTORY if self.run.status != status else NOTHING)
        if self.run and not self._refreshing and (now := stamp(self.run.path)) != self._stamp:
            self._stamp = now
            if self.run.file.is_replaced:
                self.open(self.run.path)
            elif any(now):
                self._refreshing = refresh_in_background(self.run)

    def catch_up(self, patience: float | None = None) -> None:
        """Read the run whatever its stamp says, which two quick saves may share, and wait."""
        if self.run and self.run.path.exists():
            self._refreshing = refresh_in_background(self.run)
            wait([self._refreshing], patience)
            self.poll()

    def open(self, path: Path | None) -> None:
        self.take(Run(path.absolute()) if path else None)

    def take(self, run: Run | None, examined: bool = True) -> None:
        self.run, self.selection = run, Selection(source="plan" if run and examined else "editor")
        self._stamp, self._refreshing = Stamp(), None
        picked = Change.RULES | Change.EVENT | Change.LINE | Change.SOURCE | Change.CASE
        self._announce(Change.RUN | SHOWN_PLAN | picked)

    def show_side(self, side: str) -> None:
        """Turn every panel to one side of a run in which both learn, at the same moment."""
        if self.run is None or side == self.run.side or side not in self.run.sides:
            return
        self.run, now = self.run.of_side(side), self.selection
        plan = now.plan if now.plan < self.run.plans else CHAMPION_PLAN
        self.selection = replace(now, plan=plan, rules=(), event=None, line=None)
        if now.against is not None:
            self.selection = replace(self.selection, episode=now.against, against=now.episode)
        self._announce(SHOWN_PLAN | Change.RULES | Change.EVENT | Change.LINE)

    def is_open(self, path: Path) -> bool:
        return self.run is not None and self.run.path == path.absolute()

    def select(self, **wanted: Any) -> None:
        """Move the selection. Picking rules lets go of the event and line that led to the last."""
        implied: dict[str, Any] = {}
        if "rules" in wanted:
            implied |= {"event": None, "line": None}
        if "episode" in wanted:
            implied["against"] = None
        if any(wanted[key] != getattr(self.selection, key) for key in wanted.keys() & _OF_REPLAY):
            implied["move"] = None
        earlier, self.selection = self.selection, replace(self.selection, **implied | wanted)
        change = NOTHING
        for field in fields(Selection):
            if getattr(earlier, field.name) != getattr(self.selection, field.name):
                change |= Change[field.name.upper()]
        self._announce(change)

    def select_episode(self, episode: float) -> None:
        """Go to an episode. At the last, go on following the run."""
        if self.run:
            wanted = max(round(episode), 0)
            self.select(episode=wanted if wanted < self.run.status.episodes else None)

    def select_event(self, event: int) -> None:
        if self.run:
            row = self.run.events[event]
            self.select(
                plan=int(row.plan) if 0 <= row.plan < self.run.plans > 1 else self.selection.plan,
                rules=(int(row.identity),) if row.identity >= 0 else (),
                episode=int(row.episode),
                move=max(int(row.move) - 1, 0),  # events count moves from 1
                event=event,
            )

    def select_written(self, rule: Rule) -> None:
        """Pick a rule of the editor, and with it the seed rule of the run that it stands for."""
        seeds = enumerate(self.run.seed_rules if self.run else ())
        key = rule_key(rule)
        self.select(rules=tuple(n for n, seed in seeds if rule_key(seed) == key), line=rule.line)

    @property
    def episode(self) -> int:
        last = self.run.status.episodes if self.run else 0
        return last if self.selection.episode is None else self.selection.episode

    @property
    def opponent(self) -> Plan | None:
        """The plan that the shown plan plays against, if any."""
        run, now = self.run, self.selection
        if run is None or (rival := run.rival) is None:
            return run.opponent() if run else None
        episode = now.episode if now.against is None else now.against
        state = rival.best() if episode is None else rival.plan_at(CHAMPION_PLAN, episode)
        if state is None:
            return None
        return named(state.plan, tuple(each.identity for each in state.rules), rival)

    @property
    def champion(self) -> ChampionRow | None:
        """The trial that had found the best plan by the selected episode."""
        if self.run is None:
            return None
        found = np.flatnonzero(self.run.champions["episode"] <= self.episode)
        return self.run.champions[found[-1]] if len(found) else None

    @property
    def followed_plan(self) -> int:
        """The plan whose history to draw. The best plan is a copy, so it is the one copied."""
        if self.selection.plan != CHAMPION_PLAN:
            return self.selection.plan
        champion = self.champion
        return 0 if champion is None else max(int(champion.plan), 0)

    @property
    def shown(self) -> PlanState | None:
        """The selected plan, as last noted by the selected episode.

        A long one comes later, with Change.EPISODE. As its run grows, the last one stands in.
        """
        if self._must_read and self.run and not self.is_reading_plan:
            self._must_read, plan = False, self.selection.plan
            is_best = plan == CHAMPION_PLAN and self.selection.episode is None
            read = Run.best if is_best else partial(Run.plan_at, plan=plan, episode=self.episode)
            if has_long_plans(self.run):
                self._reading = read_in_background(read, self.run)
            else:
                self._shown = read(self.run)
        return self._shown

    @property
    def shown_is_stale(self) -> bool:
        """Whether the plan may have changed, unrecorded, since it was noted."""
        if self.run is None or self.shown is None or self.selection.plan == CHAMPION_PLAN:
            return False
        return self.episode > max(self.run.status.whole_until, self.shown.episode)

    def show_exact(self, run: Run, plan: int, state: PlanState) -> None:
        """Show a plan that was simulated again, unless the user has moved on."""
        if (run, plan, state.episode) == (self.run, self.selection.plan, self.episode):
            self._forget_shown()
            self._must_read = False
            self._show(state)

    def _show(self, state: PlanState | None) -> None:
        self._shown = state
        self._changed.emit(Change.EPISODE)

    def _forget_shown(self) -> None:
        if self._reading:
            self._reading.cancel()
        self._shown, self._reading = None, None

    def _announce(self, change: Change) -> None:
        if change & (Change.PLAN | Change.EPISODE):
            self._forget_shown()
        if change & SHOWN_PLAN:
            self._must_read = True
        if change:
            self._changed.emit(change)


def rule_key(rule: Rule) -> Hashable:
    """Give what makes two written rules one: the label if there is one, or else the text."""
    return rule.label or (rule.conditions, rule.actions)
