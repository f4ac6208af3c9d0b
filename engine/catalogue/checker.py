"""Finding a world's mistakes before a learner does."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

from saga.engine.catalogue import WORLDS, make_world, parts, runs_code
from saga.engine.catalogue.user_world import WorldClass, world_classes
from saga.engine.common.errors import FileError
from saga.engine.common.settings import Value, as_text
from saga.engine.jit import interpreted
from saga.engine.play.game import compiled_calls
from saga.engine.workers.watchdog import Overdue, watched
from saga.engine.worlds.bridge import BridgedWorld
from saga.engine.worlds.misspellings import unknown_actions
from saga.engine.worlds.probing import Course, Habit, Probe, check_readings, habits
from saga.engine.worlds.simulated import SimulatedWorld
from saga.engine.worlds.user_code import Fault, WorldError, blaming, place_of
from saga.engine.worlds.vetting import same_course, vet
from saga.engine.worlds.world import World

EPISODES = 300
SECONDS = 10.0  # after which no more episodes start
HANG_SECONDS = 10.0
LONG_EPISODE = 10_000  # moves. One that is cut off sooner may only be slow
_DIFFERENT = "gave two different episodes"


@dataclass
class Findings:
    """Each problem is a line such as `file:line: error: text`."""

    episodes: int = 0
    moves: int = 0
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)  # nothing is wrong, but it could be better
    faults: list[Fault] = field(default_factory=list)  # of the errors that came in an episode


def check_world(
    world: str | World | WorldClass, options: Mapping[str, Value] | None = None
) -> Findings:
    """Play a world in many ways, each episode twice, and report what is wrong with it.

    It plays on a thread of its own. If the world hangs, that thread is left behind.
    """
    try:
        checker = _Checker(world if isinstance(world, World) else make_world(world, options))
    except FileError as error:
        return Findings(errors=[str(error)])
    if isinstance(checker.world, SimulatedWorld):
        checker.findings.warnings += unknown_actions(checker.world)
    try:
        watched(checker.run, HANG_SECONDS)
    except Overdue as hang:
        message = f"This has not returned after {HANG_SECONDS:g} s. Is a loop here endless?"
        checker.findings.errors.append(f"{hang.place or checker.world.title}: error: {message}")
        return checker.findings
    if checker.world.compiled and not checker.findings.errors:
        try:
            compiled_calls(checker.world.calls())
        except WorldError as error:
            checker.findings.errors.append(str(error))
    return checker.findings


def names_a_world(name: str) -> bool:
    """Tell a world's name from that of a rule file."""
    cut = parts(name)
    is_built_in = name in WORLDS and not Path(name).exists()
    return is_built_in or runs_code(name) or bool(cut.start and cut.path)


def worlds_named(name: str) -> list[str]:
    """Give FILE.py:NAME for each world of a FILE.py that has several, and else just the name."""
    file = parts(parts(name).read_in(Path()))
    classes = {} if file.start or file.ending or not file.path else world_classes(Path(file.path))
    return [f"{name}:{each}" for each in classes] if len(classes) > 1 else [name]


class _Checker:
    def __init__(self, world: World) -> None:
        self.world, self.findings = world, Findings()
        self._found: set[str] = set()
        self._movers: set[int] = set()

    def run(self) -> None:
        with interpreted():
            self._play_all()

    def _play_all(self) -> None:
        random_play, *stubborn = habits(self.world)
        mixed = cycle(each for habit in stubborn for each in (random_play, habit))
        deadline, payoffs = time.monotonic() + SECONDS, set[float]()
        probe, earlier = None, None
        for number, habit in enumerate(islice(mixed, EPISODES)):
            case = number % (self.world.cases or EPISODES)
            try:
                with blaming(self._place("reset")):
                    probe = probe or Probe(self.world, self._sensed)
                    course = self._judged(probe.play(habit, case), habit)
                    if not course.over:
                        return
                    payoffs.add(course.payoffs[0])
                    if earlier:  # again, after another episode than the first time, and drawn
                        self._compare(earlier[2], probe.play(*earlier[:2], drawn=True), earlier[1])
                    earlier = habit, case, course
            except WorldError as error:
                known = len(self.findings.errors)
                self._note(str(error))
                if error.fault and len(self.findings.errors) > known:
                    self.findings.faults.append(error.fault)
            if "endless" in self._found or (number and time.monotonic() > deadline):
                break
        if len(payoffs) == 1 and not self.findings.errors:
            message = f"Every episode paid {as_text(*payoffs)}, so there may be nothing to go by."
            self._warn("payoff", message)
        self._vet()
        self._suggest_rewards()
        if len(self._movers) < self.world.seats and not self.findings.errors:
            self._warn("step", "Only one of the two players ever moved. Pass the turn in step.")

    def _vet(self) -> None:
        """Say what `saga run` would. It can name the cause of episodes that differ."""
        errors = self.findings.errors
        if all(_DIFFERENT in error for error in errors):
            try:
                for note in vet(self.world).notes:
                    self.findings.hints.append(f"{self._place('reset')}: note: {note}")
            except WorldError as error:
                errors[:] = [str(error)]

    def _suggest_rewards(self) -> None:
        world, findings = self.world, self.findings
        is_long = findings.moves > world.seats * findings.episodes and not findings.errors
        if isinstance(world, SimulatedWorld) and is_long and not world.gives_rewards:
            findings.hints.append(
                f"{self._place('payoff')}: note: If the score builds up during an episode, add a "
                "method payoff_so_far() that gives it. Learning can then use every move."
            )

    def _judged(self, course: Course, habit: Habit) -> Course:
        self.findings.episodes += 1
        self.findings.moves += len(course.readings)
        if not course.over and len(course.readings) < LONG_EPISODE:
            self._warn(
                "step",
                f"An episode had made only {len(course.readings):,} moves when its time ran out, "
                "so the check stopped without seeing it end.",
            )
        elif not course.over:
            self._found.add("endless")
            raise self._error(
                "step",
                f"With {habit.words}, an episode had not ended after {len(course.readings):,} "
                "moves. Count the moves, and end the episode at a limit.",
            )
        else:
            for seat in range(self.world.seats):
                self._check_payoff(course.payoffs[seat], self.world.best_pay(seat))
        return course

    def _check_payoff(self, payoff: float, top: float | None) -> None:
        if not math.isfinite(payoff):
            raise self._error("payoff", f"An episode paid {payoff}, not a finite number.")
        if top is not None and payoff > top:
            message = f"An episode paid {as_text(payoff)}, over the top payoff of {as_text(top)}."
            raise self._error("payoff", f"{message} Learning would stop too soon.")

    def _compare(self, first: Course, again: Course, case: int) -> None:
        is_repeatable = getattr(self.world, "repeatable", True)
        if is_repeatable and again.over and not same_course(first, again):
            at_once = first.readings[:1] != again.readings[:1]
            raise self._error(
                "reset" if at_once else "step",
                f"The same seed and actions {_DIFFERENT}. Take all randomness from "
                f"the generator that the episode starts with, and reset all state. (case {case})",
            )

    def _sensed(self, probe: Probe) -> None:
        seat = int(probe.board.turn.seat)
        self._movers.add(seat)
        if not 0 <= seat < self.world.seats:
            raise self._error("step", f"The turn went to seat {seat} of {self.world.seats}.")
        if self.world.compiled:
            check_readings(self.world, probe.board.readings)

    def _place(self, method: str) -> str:
        if isinstance(self.world, BridgedWorld):
            return self.world.place(method)
        kernel = {"reset": "start", "payoff": "step"}.get(method, method)
        return place_of(getattr(self.world.calls(), kernel))

    def _error(self, method: str, message: str) -> WorldError:
        return WorldError(f"{self._place(method)}: error: {message}")

    def _warn(self, method: str, message: str) -> None:
        self.findings.warnings.append(f"{self._place(method)}: warning: {message}")

    def _note(self, line: str) -> None:
        """Keep one problem for each place and kind, whatever the values were."""
        place, _, text = line.partition(": error: ")
        kind = place + " ".join(re.findall(r'".*?"', text) or text.split()[:2])
        if kind not in self._found:
            self._found.add(kind)
            self.findings.errors.append(line)
