"""Where an episode went wrong: what another action on one move would have gained.

After that move the plan plays on, with the same luck. So a gain is what hindsight shows of this one
case, and says nothing of how that action does on average.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.analysis.episodes import Player
from saga.engine.analysis.survey import Progress
from saga.engine.rules.formulas import Computed
from saga.engine.rules.plan import Argument, Plan
from saga.engine.rules.schema import Cyclic, Identifier, List, Numeric, Order, Pattern, Schema, Tree
from saga.engine.tracing.replay import replay
from saga.engine.tracing.traces import Move
from saga.engine.worlds.world import World

Actions = Mapping[str, Argument]

NUMBERS_TRIED, MOST_VALUES = 7, 16  # of one action
# The most moves that all the tries may take together, in a world in Python and a compiled one.
MOST_MOVES, MOST_COMPILED_MOVES, MOST_TRIES = 500_000, 50_000_000, 20_000


class CostlyMove(NamedTuple):
    """The episode pays `gain` more if `better` is forced in the place of `played`."""

    move: int
    played: Actions
    better: Actions
    gain: float


def _values(action: Identifier, used: Sequence[Argument]) -> Sequence[Argument]:
    if isinstance(action, Order):
        return [True]
    if isinstance(action, Numeric):
        seen = [float(each) for each in used if isinstance(each, int | float)]
        low = action.low if np.isfinite(action.low) else min(2 * min(seen, default=0), -1)
        high = action.high if np.isfinite(action.high) else max(2 * max(seen, default=0), low + 2)
        is_round = isinstance(action, Cyclic)
        spread = np.linspace(low, high, NUMBERS_TRIED + is_round, endpoint=not is_round)
        places = 0 if action.whole else 2 - int(np.floor(np.log10(high - low or 1)))
        return [*spread.round(places).clip(low, high).tolist(), *seen]
    if isinstance(action, Pattern):
        codes = range(2**action.bits) if 2**action.bits <= MOST_VALUES else ()
        return [*used, *(f"{code:0{action.bits}b}" for code in codes)]
    if isinstance(action, Tree):
        return [*used, *(node for node in action.values if node not in action.children)]
    return [*used, *action.values] if isinstance(action, List) else [True, False]


def _choices(plan: Plan, schema: Schema) -> list[tuple[str, Argument]]:
    used = [a for rule in plan.rules for a in rule.actions if not isinstance(a.value, Computed)]
    choices = []
    for action in schema.actions:
        values = _values(action, [each.value for each in used if each.name == action.name])
        choices += [(action.name, value) for value in list(dict.fromkeys(values))[:MOST_VALUES]]
    return choices


def _others(
    played: Actions, choices: Sequence[tuple[str, Argument]], schema: Schema
) -> Iterator[Actions]:
    """Yield the moves that differ by one action: one chosen, or one left out."""
    for name, value in choices:
        if name not in played or played[name] != value:
            yield {n: v for n, v in played.items() if not schema.conflict(n, name)} | {name: value}
    for name in played:
        yield {n: v for n, v in played.items() if n != name}


def _worth_trying(moves: Sequence[Move], most: int) -> list[int]:
    """Give the plan's own moves or, of too many, the last, the worst paid and an even spread."""
    own = [number for number, move in enumerate(moves) if not move.seat]
    if len(own) <= most:
        return own
    part = max(most // 3, 1)
    worst = sorted(own, key=lambda number: moves[number].reward)[:part]
    return sorted({*own[-part:], *worst, *own[:: len(own) // part]})


def costly_moves(
    plan: Plan,
    world: World,
    case: int = 0,
    seed: int = 1,
    on_progress: Progress = lambda share: None,
) -> list[CostlyMove]:
    """Rank the moves of one of `score`'s cases by what they cost, the costliest first."""
    moves = replay(plan, world, case, seed, image_bytes=0).moves
    player, choices = Player(plan, world, seed), _choices(plan, world.schema)
    (ending,) = player.play([case])
    tries = (MOST_COMPILED_MOVES if world.compiled else MOST_MOVES) // max(int(ending.moves), 1)
    numbers, found = _worth_trying(moves, min(tries, MOST_TRIES) // len(choices)), []
    for done, number in enumerate(numbers, 1):
        played = moves[number].actions
        best = CostlyMove(number, played, played, 0.0)
        for other in _others(played, choices, world.schema):
            gain = float(player.forcing(case, number, other).payoff - ending.payoff)
            if gain > max(best.gain, 1e-9 * abs(ending.payoff)):
                best = CostlyMove(number, played, other, gain)
        found += [best] * (best.gain > 0)
        on_progress(done / len(numbers))
    # Of equal moves the later comes first: it was the last chance.
    return sorted(found, key=lambda each: (-each.gain, -each.move))
