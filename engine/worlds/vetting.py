"""Finding out, before learning, whether a user's world repeats and whether it has one case.

Learners compare plans on the same cases, so in a world that does not repeat no score is sound.
"""

import re
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from random import Random
from typing import Any, NamedTuple

import numpy as np

from saga.engine.common.errors import SagaError
from saga.engine.jit import interpreted
from saga.engine.worlds.attributes import Attribute, attributes, differing, snapshot
from saga.engine.worlds.bridge import BridgedWorld
from saga.engine.worlds.chance import Generator, shared_generators_seeded
from saga.engine.worlds.probing import Course, Habit, Probe, check_readings, habits
from saga.engine.worlds.simulated import SimulatedWorld
from saga.engine.worlds.user_code import WorldError, blaming, place_of
from saga.engine.worlds.user_files import UserFiles
from saga.engine.worlds.user_modules import loading
from saga.engine.worlds.world import Board, World

MOST_MOVES = 5000
EPISODES = 5  # of the longest that it plays, which share the moves
_MOST_TWIN_CASES = 30
_REPLAYS = 6  # of a world that is about to be refused
_MUCH_LATER = 100_000  # episodes
# Building a world can be slow, so it is built twice only if its code might make such a generator.
_UNSEEDED = re.compile(rb"(Random|RandomState|default_rng|seed)\((\)|None|[\w.]*seed\))|np_random")
_REFUSAL = "The same case and actions gave two different episodes, so no score could be trusted."
ONE_CASE = "This world has one case, since nothing in it depends on the generator that reset gets."
NOT_REPEATABLE = "This world does not repeat, so neither will the run, and replays will differ."


class Vetted(NamedTuple):
    cases: int | None
    moves: int  # that building and vetting the world took
    notes: tuple[str, ...] = ()


def vet(
    world: World, most_moves: int = MOST_MOVES, player: Callable[[Board], None] | None = None
) -> Vetted:
    """Refuse a world that does not repeat. This plays a few episodes, of `most_moves` in all.

    The moves are random, unless there is a `player` to choose them.
    """
    habit = next(habits(world))._replace(player=player)
    longest = max(min(most_moves, MOST_MOVES) // EPISODES, 1)
    if not isinstance(world, BridgedWorld):
        is_ours = type(world).__module__.startswith("saga.")
        return Vetted(world.cases, 0 if is_ours else _vet_kernels(world, longest, habit))
    if not world.repeatable:
        return Vetted(world.cases, world.setting_up_moves, (NOT_REPEATABLE,))
    trial = _Trial(world, longest, habit)
    with _noting_files(world):
        trial.check_that_it_repeats()
        has_one = isinstance(world, SimulatedWorld) and _ignores_its_case(world)
    moves = world.setting_up_moves + trial.moves
    return Vetted(1, moves, (ONE_CASE,)) if has_one else Vetted(world.cases, moves)


def note_files_of_reset(world: World) -> None:
    """Start an episode, so that the world's files include those that it reads only then."""
    if isinstance(world, BridgedWorld):
        with _noting_files(world), suppress(WorldError):  # play will report it
            board = world.new_board()
            board.calls.start(board.state, board.turn)
            world.chance.end()


@contextmanager
def _noting_files(world: World) -> Iterator[None]:
    files = world.origin
    with interpreted(), loading(files) if isinstance(files, UserFiles) else nullcontext():
        yield


def _vet_kernels(world: World, longest: int, habit: Habit) -> int:
    """Play a compiled world as plain Python, which also checks its indices. Give the moves made."""
    starts: list[list[float]] = []

    def on_sense(probe: Probe) -> None:
        check_readings(world, probe.board.readings)
        if not probe.board.turn.moves:
            starts.append(probe.board.state.tolist())

    place = place_of(world.calls().start)
    with _noting_files(world), blaming(place):
        probe, cases = Probe(world, on_sense), (0, 1 % (world.cases or 2), 0)
        courses = [probe.play(habit, case, most_moves=longest) for case in cases]
    if not same_course(courses[0], courses[-1]):
        cells = [n for n, (a, b) in enumerate(zip(starts[0], starts[-1], strict=True)) if a != b]
        cause = f"They began with different values of state[{cells[0]}]. " if cells else ""
        advice = "Set all state in start, and take all chance from turn.dice."
        raise WorldError(f"{place}: error: {_REFUSAL} {cause}{advice}")
    return sum(len(course.readings) for course in courses)


class _Trial:
    def __init__(self, world: BridgedWorld, longest: int, habit: Habit) -> None:
        self._world, self._longest, self.moves = world, longest, 0
        self._habit = habit

    def check_that_it_repeats(self) -> None:
        world = self._world
        first, at_first = self._play(world, 0)
        self._play(world, 1 % (world.cases or 2))
        again, later = self._play(world, 0)
        counters = [
            each
            for each in attributes(world.holders())
            if type(each.value) is type(at_first.get(each.path)) is int
            and later.get(each.path) == at_first[each.path] + 2
            and hasattr(each.owner, "__dict__")
        ]
        if not same_course(first, again):
            counted = {each.path for each in counters}
            paths = [path for path in differing(at_first, later) if path not in counted]
            raise self._refusal(first, again, paths, "reset", world.advice())
        if counters:
            self._check_counters(first, counters)
        files = world.origin
        if not isinstance(files, UserFiles) or any(map(_UNSEEDED.search, files.sources())):
            self._check_twin(first, at_first)

    def _check_counters(self, first: Course, counters: list[Attribute]) -> None:
        """A world that grows harder as it counts its episodes would show that only much later."""
        _set(counters, _MUCH_LATER)
        aged = first
        with suppress(SagaError):  # learning will report it, if it ever gets so far
            aged = self._play(self._world, 0)[0]
        _set(counters, 0)
        if not same_course(first, aged):
            paths = [each.path for each in counters]
            advice = "It changes as it counts its episodes. Make the difficulty an option."
            raise self._refusal(first, aged, paths, "reset", advice)

    def _check_twin(self, first: Course, at_first: dict[str, Any]) -> None:
        """Scoring builds the world anew, and one that is drawn at random would then be another."""
        twin = None
        with suppress(Exception), shared_generators_seeded():
            twin = self._world.twin()  # there may be room for only one
        if not twin:
            return
        twin.origin = self._world.origin
        other, its = self._play(twin, 0)
        paths = differing(at_first, its)
        # Two maps can give the same short episode, so twins that hold different values play more.
        for case in range(1, min(self._world.cases or _MOST_TWIN_CASES, _MOST_TWIN_CASES)):
            has_room = self.moves <= (EPISODES - 2) * self._longest
            if not (paths and has_room and same_course(first, other)):
                break
            first, other = self._play(self._world, case)[0], self._play(twin, case)[0]
        if not same_course(first, other):
            self._check_replays()
            advice = "It is different each time that it is built. Seed the generator for that."
            raise self._refusal(first, other, paths, "__init__", advice)

    def _check_replays(self) -> None:
        """One replay can match by luck, and then `reset` is to blame for what a twin shows."""
        first, at_first = self._play(self._world, 0)
        for _ in range(_REPLAYS):
            again, later = self._play(self._world, 0)
            if not same_course(first, again):
                paths = differing(at_first, later)
                raise self._refusal(first, again, paths, "reset", self._world.advice())

    def _play(self, world: BridgedWorld, case: int) -> tuple[Course, dict[str, Any]]:
        """Give an episode, and what the world held at its start."""
        held: dict[str, Any] = {}

        def on_sense(probe: Probe) -> None:
            if not probe.board.turn.moves:
                held.update(snapshot(world.holders()))

        course = Probe(world, on_sense).play(self._habit, case, most_moves=self._longest)
        world.chance.end()
        self.moves += len(course.readings)
        return course, held

    def _refusal(
        self, one: Course, other: Course, paths: list[str], method: str, advice: str
    ) -> WorldError:
        if paths:
            cause = f"They began with different values of {', '.join(paths[:3])}."
        elif one.readings[:1] == other.readings[:1]:
            method, cause = "step", "They began alike, and parted later."
        else:
            cause = "They differed from the start."
        return WorldError(f"{self._world.place(method)}: error: {_REFUSAL} {cause} {advice}")


def _set(counters: list[Attribute], more: int) -> None:
    for each in counters:
        vars(each.owner)[each.name] = each.value + more


def same_course(one: Course, other: Course) -> bool:
    """A solver on several threads may round differently each time."""
    if one == other:
        return True
    if (len(one.readings), one.wins, one.over) != (len(other.readings), other.wins, other.over):
        return False
    first, second = (
        np.append(np.frombuffer(b"".join(each.readings)), each.payoffs) for each in (one, other)
    )
    return bool(np.allclose(first, second, rtol=1e-6, atol=0, equal_nan=True))


class _Unused(Random):
    """Notes any use of it."""

    uses = 0

    def __getattribute__(self, name: str) -> Any:
        _Unused.uses += 1
        return super().__getattribute__(name)


def _ignores_its_case(world: SimulatedWorld) -> bool:
    """Say whether `reset` leaves no trace of the case.

    Episodes that look alike prove nothing: the world may draw for a rare event, or a rare action.
    """
    chance, marks = world.chance, list[list[int]]()
    if chance.varies:
        return False
    for seed in (1, 2):
        rng = _Unused(seed)
        kept, uses = weakref.ref(rng), _Unused.uses
        chance.begin(seed)
        with blaming(world.place("reset")):
            world.simulation.reset(rng)
        marks.append(list(map(Generator.mark, chance.seeded)))
        chance.end()
        del rng
        if kept() is not None or _Unused.uses != uses:
            return False
    return marks[0] == marks[1]
