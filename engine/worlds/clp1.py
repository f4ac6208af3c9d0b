"""Combined Learning Problem 1 (thesis 4.4.4): close in, aim, and hit a dodging tank twice."""

from collections.abc import Mapping

import numpy as np

from saga.engine.dice import coin
from saga.engine.jit import kernel
from saga.engine.records import Array, Record
from saga.engine.rules.schema import Linear, Order, Schema
from saga.engine.settings import Setting, Value
from saga.engine.worlds.pictures import Picture, Shape
from saga.engine.worlds.world import Calls, World, critic

START_GAP, FURTHEST_ADVANCE = 15, 2
LEAST_RANGE, START_RANGE, MOST_RANGE = 9, 11, 13
SHELLS, HITS_TO_WIN, MOST_MOVES = 2, 2, 9
HIT_POINTS, RIVER_POINTS, PAYOFF_PER_POINT = 9, -3, 5
SIMPLE_WIN, SIMPLE_DRAW = 20.0, 10.0

FORWARD, BACKWARD, FIRE, INC_ELEV, DEC_ELEV, WAIT = range(6)

# The state: our tank, the enemy (how far it has come, and its last step), the critic, the options.
ADVANCE, RANGE, SHELLS_LEFT, HITS, ENEMY, ENEMY_STEP, POINTS, SIMPLE, WIN_BONUS = range(9)


@kernel
def _gap(state: Array) -> float:
    return float(START_GAP - state[ADVANCE] - state[ENEMY])


@kernel
def start(state: Array, turn: Record) -> None:
    state[ADVANCE] = state[HITS] = state[ENEMY] = state[ENEMY_STEP] = state[POINTS] = 0
    state[RANGE] = START_RANGE
    state[SHELLS_LEFT] = SHELLS


@kernel
def sense(state: Array, turn: Record, readings: Array) -> None:
    readings[0].value = _gap(state)
    if len(readings) > 1:
        readings[1].value = state[RANGE]


@kernel
def possible(state: Array, turn: Record, action: Record) -> bool:
    if action.name == FIRE:
        return bool(state[SHELLS_LEFT] > 0)
    if action.name == INC_ELEV:
        return bool(state[RANGE] < MOST_RANGE)
    return bool(action.name != DEC_ELEV or state[RANGE] > LEAST_RANGE)


@kernel
def _obey(state: Array, order: int) -> int:
    """Carry out an order, and give the points that the sub-goal critic awards for it."""
    if order == FORWARD:
        state[ADVANCE] += 1
        return RIVER_POINTS if state[ADVANCE] > FURTHEST_ADVANCE else 1
    if order == INC_ELEV:
        state[RANGE] += 1
        return 1
    if order == FIRE:
        state[SHELLS_LEFT] -= 1
        hit = _gap(state) == state[RANGE]
        state[HITS] += hit
        return HIT_POINTS if hit else -1
    if order == WAIT:
        return 1 if state[ENEMY_STEP] < 0 else -1
    state[ADVANCE if order == BACKWARD else RANGE] -= 1
    return 1 if state[ENEMY_STEP] > 0 else -1


@kernel
def step(state: Array, turn: Record, chosen: Array) -> None:
    hits_before = state[HITS]
    state[POINTS] += _obey(state, int(chosen[0].name) if turn.chosen else WAIT)

    if hits_before == 0 and state[HITS] == 1:
        state[ENEMY_STEP] = 1 if coin(turn.dice) else -1
        state[ENEMY] += state[ENEMY_STEP]
    else:
        # An enemy that stepped back returns. That only restores the gap, so it earns no answer.
        state[ENEMY] = max(state[ENEMY], 0)
        state[ENEMY_STEP] = 0

    won = state[HITS] == HITS_TO_WIN
    lost = not 0 <= state[ADVANCE] <= FURTHEST_ADVANCE
    turn.won[0] = won
    turn.over = won or lost or turn.moves + 1 == MOST_MOVES
    if turn.over and state[SIMPLE]:
        turn.payoff[0] = SIMPLE_WIN if won else 0.0 if lost else SIMPLE_DRAW
    elif turn.over:
        turn.payoff[0] = PAYOFF_PER_POINT * max(state[POINTS] + won * state[WIN_BONUS], 0.0)


class Clp1(World):
    name = "clp1"
    summary = "Two tanks: close in, raise the gun, and hit a dodging enemy twice in nine moves."
    default_move = "wait"
    option_table = (
        critic(
            "subgoals",
            "simple",
            meaning="subgoals scores every move; simple pays 20 for a win and 10 for a draw;",
        ),
        Setting("win_bonus", 50.0, "Points that the subgoals critic adds for a win.", -8, 1e6),
        Setting("sense_range", False, "Whether rules can read the gun's range."),
    )

    def __init__(self, options: Mapping[str, Value] | None = None) -> None:
        super().__init__(options)
        sensors = [Linear("dist_to_target", 11, 16, whole=True, meaning="Squares to the enemy.")]
        if self.options["sense_range"]:
            reach = "Where a shell lands."
            sensors.append(Linear("range", LEAST_RANGE, MOST_RANGE, whole=True, meaning=reach))
        actions = [
            Order("forward", meaning="One square nearer. A third ends in the river."),
            Order("backward", meaning="One square back. A mine lies behind the start."),
            Order("fire", meaning="Hits if the range equals the gap.", may_be_impossible=True),
            Order("inc_elev", meaning="Range up by one, to at most 13.", may_be_impossible=True),
            Order("dec_elev", meaning="Range down by one, to at least 9.", may_be_impossible=True),
            Order("wait", meaning="Do nothing."),
        ]
        self.schema = Schema(sensors, actions)
        # A perfect game is five good moves and two hits.
        perfect = 5 + HITS_TO_WIN * HIT_POINTS + float(self.options["win_bonus"])
        simple = self.options["critic"] == "simple"
        self.critic_top = SIMPLE_WIN if simple else PAYOFF_PER_POINT * perfect

    def calls(self) -> Calls:
        return Calls(start, sense, possible, step)

    def picture(self, state: Array) -> Picture:
        advance, reach, shells, hits, enemy = state[: ENEMY + 1].tolist()
        figures = f"range {reach:.0f}, shells {shells:.0f}, hits {hits:.0f}"
        shapes = (
            Shape("box", START_GAP / 2, -0.55, START_GAP + 4, 0.3, "obstacle", "ground"),
            Shape("disc", -1, 0, 0.6, 0.6, "danger", "mine"),
            Shape("box", FURTHEST_ADVANCE + 2, -0.2, 3, 1, "water", "river"),
            Shape("arrow", advance, 0, role="self", label="our tank", heading=90),
            Shape("arrow", START_GAP - enemy, 0, role="enemy", label="enemy", heading=270),
            Shape("ring", advance + reach, 0, 1.2, 1.2, "goal", "where a shell would land"),
            Shape("text", START_GAP / 2, 2, label=figures),
        )
        return Picture((-2, -2, START_GAP + 2, 3), shapes, (advance, 0.0))

    def new_state(self) -> Array:
        state = np.zeros(WIN_BONUS + 1)
        state[SIMPLE] = self.options["critic"] == "simple"
        state[WIN_BONUS] = self.options["win_bonus"]
        return state
