"""The episode that the selection means, the move in it, and the user's what-ifs."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from saga.engine import UsageError
from saga.engine.analysis.moves import moves_by, uncovered_moves
from saga.engine.analysis.why import what_if
from saga.engine.api import Argument, Breakpoint, Move
from saga_gui.models.changes import Change, Signal
from saga_gui.models.debug.inspected import SUBJECT, InspectedPlan
from saga_gui.models.evolve.browser import Browser, Source
from saga_gui.models.work import questions
from saga_gui.models.work.queries import Answer
from saga_gui.models.work.questions import Failure, Replay

TOPIC = "Replaying"
REPLAY = SUBJECT | Change.CASE | Change.ANSWER | Change.WHAT_IF  # what can make it another
_LEAVING = Change.SOURCE | Change.CASE | Change.EPISODE | Change.PLAN | Change.RUN | Change.TEXT
_LEAVING |= Change.AGAINST | Change.PLAYERS | Change.WORLD


class Replayer:
    def __init__(
        self, changed: Signal[Change], said: Signal[str], browser: Browser, inspected: InspectedPlan
    ) -> None:
        self._changed, self._said, self._browser, self._inspected = (
            changed,
            said,
            browser,
            inspected,
        )
        self.forced: dict[int, dict[str, Argument]] = {}
        self.supposed: dict[str, Argument | None] = {}  # sensors, on the selected move
        self._sought: Sequence[Breakpoint] = ()  # to look for, once the episode is traced
        self.fault: Failure | None = None  # to show in place of the selected episode
        self._waiting: Callable[[Replay], object] | None = None
        changed.connect(self._hear)

    @property
    def source(self) -> Source:
        """Without the world's code, a run can show only its stored traces."""
        source = self._browser.selection.source
        return source if source == "editor" or self._inspected.run_is_permitted else "stored"

    def ask(self) -> Answer[Replay]:
        job, arguments = self._question()
        return self._inspected.queries.ask(TOPIC, job, *arguments)

    @property
    def replay(self) -> Replay | None:
        """The selected episode, if it has been traced already."""
        with suppress(UsageError):
            job, arguments = self._question()
            return self._inspected.queries.known(TOPIC, job, *arguments)
        return None

    def number(self, replay: Replay) -> int:
        """Give the selected move. One past the last stands for the end of the episode."""
        return min(max(self._browser.selection.move or 0, 0), len(replay.episode.moves))

    def move(self, replay: Replay) -> Move | None:
        """Give the selected decision, as it would go with the supposed sensors."""
        moves = replay.episode.moves
        if not moves:
            return None
        move = moves[min(self.number(replay), len(moves) - 1)]
        return what_if(move, replay.schema, self.supposed) if self.supposed else move

    def step(self, moves: int) -> None:
        if replay := self.replay:
            wanted = self.number(replay) + moves
            self._browser.select(move=min(max(wanted, 0), len(replay.episode.moves)))

    def suppose(self, sensor: str, value: Argument | None) -> None:
        self.supposed[sensor] = value
        self._changed.emit(Change.WHAT_IF)

    def force(self, actions: Mapping[str, Argument]) -> None:
        """Take actions on the selected move. What was forced after it no longer applies."""

        def force(replay: Replay) -> None:
            number = max(min(self.number(replay), len(replay.episode.moves) - 1), 0)
            earlier = {move: actions for move, actions in self.forced.items() if move < number}
            self.forced, self.supposed = earlier | {number: dict(actions)}, {}
            self._changed.emit(Change.WHAT_IF)

        self.when_traced(force)

    def when_traced(self, then: Callable[[Replay], object]) -> None:
        """Do something with the selected episode, once it has been traced."""
        self.ask()
        self._waiting = None if (replay := self.replay) else then
        if replay:
            then(replay)

    def show_fault(self, failure: Failure | None) -> None:
        if failure != self.fault:
            self.fault = failure
            self._changed.emit(Change.WHAT_IF)

    def undo_what_ifs(self) -> None:
        self.forced, self.supposed = {}, {}
        self._changed.emit(Change.WHAT_IF)

    def next_lost(self) -> None:
        browser, queries = self._browser, self._inspected.queries
        if self.source == "history":
            self.next_episode([Breakpoint("loss")], "is lost")
            return

        def show(case: int | None) -> None:
            if case is None:
                self._said.emit("No later episode that was tried is lost.")
            else:
                browser.select(case=case)

        arguments = self._inspected.subject(), browser.selection.case
        queries.request("Searching", show, questions.next_lost_case, *arguments)

    def next_episode(self, breakpoints: list[Breakpoint], meets: str) -> None:
        """Go to the run's next episode that meets a breakpoint. From the last, start again."""
        browser, run = self._browser, self._browser.run

        def show(episode: int | None) -> None:
            if episode is None:
                self._said.emit(f"No later episode of the run {meets}.")
            elif browser.run is run:
                self.show_break(episode, breakpoints)

        if run and self._inspected.run_is_permitted:
            arguments = run.path, run.side, breakpoints, browser.selection.episode or 0
            self._inspected.queries.request("Searching", show, questions.next_episode, *arguments)

    def show_break(self, episode: int, breakpoints: Sequence[Breakpoint]) -> None:
        """Replay an episode of the run, at the event or move that met one of some breakpoints."""
        browser, run = self._browser, self._browser.run
        browser.select(source="history", episode=episode)
        if run:
            operators = [each.subject for each in breakpoints if each.kind == "operator"]
            own = np.flatnonzero(run.events["episode"] == episode)
            for event in own[np.isin(run.events["operator"][own], operators)][:1]:
                browser.select_event(int(event))
                return
        self._sought = breakpoints
        self.ask()
        self._seek()

    def _seek(self) -> None:
        if self._sought and (replay := self.replay):
            sought, self._sought, episode = self._sought, (), replay.episode
            met: list[tuple[int, tuple[int, ...]]] = []
            for each in sought:
                if each.kind == "fires":
                    met += [(move, (each.subject,)) for move in moves_by(episode, each.subject)]
                elif each.kind == "no-match":
                    met += [(move, ()) for move in uncovered_moves(episode)]
            if met:
                self._browser.select(move=min(met)[0], rules=min(met)[1])

    def _question(self) -> tuple[Callable[..., Replay], tuple[Any, ...]]:
        run, case = self._browser.run, self._browser.selection.case
        if self.fault:
            return questions.faulted, (self.fault,)
        if run and self.source == "stored":
            return questions.stored, (run.path, run.side, run.status.episodes, case)
        if run and self.source == "history":
            episode = max(self._browser.episode, 1)
            return questions.relived, (run.path, run.side, episode, self.forced)
        return questions.played, (self._inspected.subject(), case, self.forced)

    def _hear(self, change: Change) -> None:
        if change & _LEAVING:
            self.forced, self._sought, self.fault, self._waiting = {}, (), None, None
        if change & Change.ANSWER:
            self._seek()
        if change & Change.ANSWER and self._waiting and self.replay:
            self.when_traced(self._waiting)
        if change & (_LEAVING | Change.MOVE):
            self.supposed = {}
