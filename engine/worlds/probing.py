"""Playing a world without a plan, move by move in plain Python, to see how it behaves."""

import math
import time
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from saga.engine.common.settings import as_text
from saga.engine.dice import EVALUATION, reseed
from saga.engine.records import Records
from saga.engine.rules.arrays import NOTHING, Reading
from saga.engine.rules.schema import Cyclic, Identifier, Numeric, Pattern, named_codes
from saga.engine.worlds.user_code import WorldError, place_of
from saga.engine.worlds.world import Board, World

MOST_MOVES = 100_000
MOST_SECONDS = 5.0


class Choice(NamedTuple):
    """An action's fields."""

    name: int
    sensor: int
    value: float
    bits: int


class Habit(NamedTuple):
    """A way to play: `tries` gives actions in order of preference."""

    words: str
    tries: Callable[[Random], list[Choice]]
    player: Callable[[Board], None] | None = None  # if given, it chooses instead


class Course(NamedTuple):
    """All that a plan could know of an episode."""

    readings: list[bytes]
    payoffs: list[float]
    wins: list[int]
    over: bool


def _any_value(index: int, action: Identifier, rng: Random) -> Choice:
    value = 1.0
    if isinstance(action, Pattern):
        bits = rng.getrandbits(action.bits)
        return Choice(index, NOTHING, 0.0, bits - (bits >> 63 << 64))
    if isinstance(action, Numeric):
        low = action.low if math.isfinite(action.low) else min(action.high, 1) - 2
        high = action.high if math.isfinite(action.high) else max(low, -1) + 2
        value = rng.choice([low, high, rng.uniform(low, high), rng.uniform(low, high)])
        value = max(math.floor(value), math.ceil(low)) if action.whole else value
        value = action.reduced(value) if isinstance(action, Cyclic) else value
    elif codes := named_codes(action):
        value = rng.choice(codes)
    return Choice(index, NOTHING, value, 0)


def check_readings(world: World, readings: Records[Reading]) -> None:
    """Hold a compiled world to its schema. One in Python is checked whenever it plays."""
    for sensor, value in zip(world.schema.sensors, readings["value"].tolist(), strict=True):
        if not _is_legal(sensor, value):
            wanted = f'"{sensor.name}", which is {sensor.kind} ({sensor.domain})'
            place = place_of(world.calls().sense)
            raise WorldError(f"{place}: error: sense gave {as_text(value)} for {wanted}.")


def _is_legal(sensor: Identifier, value: float) -> bool:
    if math.isnan(value):
        return sensor.may_be_missing
    if isinstance(sensor, Numeric):
        at_the_seam = isinstance(sensor, Cyclic) and value == sensor.high
        is_cut = sensor.whole and value % 1
        return sensor.low <= value <= sensor.high and not (at_the_seam or is_cut)
    codes = named_codes(sensor)
    return codes is None or (value.is_integer() and 0 <= value < codes.stop)


def habits(world: World) -> Iterator[Habit]:
    """Yield random play, and then the stubborn ways to which a learner's first plans are prone."""
    actions = list(enumerate(world.schema.actions))

    def at_random(rng: Random) -> list[Choice]:
        some = rng.sample(actions, rng.randint(0, len(actions)))
        return [_any_value(*each, rng) for each in some]

    def always(choice: Choice) -> Callable[[Random], list[Choice]]:
        return lambda rng: [choice]

    yield Habit("random actions", at_random)
    yield Habit("no action", lambda rng: [])
    for index, action in actions:
        yield Habit(f'only "{action.name}"', always(_any_value(index, action, Random(index))))


class Probe:
    """Plays on one board, as a learner would, so that state which outlives an episode shows."""

    def __init__(self, world: World, on_sense: Callable[["Probe"], None]) -> None:
        self.world, self.board, self._on_sense = world, world.new_board(), on_sense

    def play(self, habit: Habit, case: int, drawn: bool = False, most_moves: int = 0) -> Course:
        """Play a case until it ends, or for `most_moves`, or until it seems that it never will."""
        calls, state, turn, readings, chosen = self.board
        reseed(turn.dice, 1, EVALUATION, case)
        turn.case, turn.moves, turn.seat, turn.over = case, 0, 0, False
        turn.payoff[:], turn.won[:] = 0, 0
        rng, seen = Random(case), list[bytes]()
        deadline = math.inf if most_moves else time.monotonic() + MOST_SECONDS
        calls.start(state, turn)
        while (
            not turn.over and len(seen) < (most_moves or MOST_MOVES) and time.monotonic() < deadline
        ):
            calls.sense(state, turn, readings)
            self._on_sense(self)
            if drawn:
                self.world.picture(state)
                self.world.watched(state)
            seen.append(readings.tobytes())
            if habit.player:
                habit.player(self.board)
            else:
                self._choose(habit.tries(rng))
            calls.step(state, turn, chosen)
            turn.moves = len(seen)
        if drawn and turn.over:
            self.world.figures(state)
        return Course(seen, turn.payoff.tolist(), turn.won.tolist(), bool(turn.over))

    def _choose(self, tries: list[Choice]) -> None:
        schema, (calls, state, turn, _, chosen) = self.world.schema, self.board
        taken: list[str] = []
        for choice in tries:
            action = schema.actions[choice.name]
            if not any(schema.conflict(action.name, name) for name in taken):
                chosen[len(taken)] = choice
                if not action.may_be_impossible or calls.possible(state, turn, chosen[len(taken)]):
                    taken.append(action.name)
        turn.chosen = len(taken)
