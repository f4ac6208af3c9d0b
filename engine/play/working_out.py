"""The values of a plan's formulas on this move."""

import math

import numpy as np

from saga.engine.jit import inlined, kernel
from saga.engine.play.game import Game
from saga.engine.rules.arrays import CYCLIC, NOTHING, ActionRow, copy_readings
from saga.engine.rules.conditions.interval import reduced
from saga.engine.rules.program import FIRST_FORMULA, run_steps


@inlined
def _work_out(game: Game, first: int, end: int) -> None:
    seat, workings = game.board.turn.seat, game.workings
    steps, previous = game.program.steps[seat, first:end], workings.previous[seat]
    run_steps(steps, game.board.readings, previous, workings.cells, first)


@inlined
def work_out_derived(game: Game) -> None:
    """Fill in the derived sensors of the seat to move, from the readings before them."""
    seat, readings, program = game.board.turn.seat, game.board.readings, game.program
    _work_out(game, 0, program.starts[seat, 0])
    end = len(game.workings.sensed)
    for cell in program.results[seat, : program.extents[seat].derived]:
        readings[np.uint64(end)].value = game.workings.cells[np.uint64(cell)]
        end += 1
    for column in range(end, len(readings)):
        readings[np.uint64(column)].value = math.nan


@kernel
def _derive(game: Game) -> None:
    seat, readings = game.board.turn.seat, game.board.readings
    copy_readings(readings, game.workings.sensed)
    work_out_derived(game)
    if game.program.extents[seat].remembers:
        for column in range(len(readings)):
            game.workings.previous[seat, column] = readings[column].value


@inlined
def take_readings(game: Game) -> None:
    """Begin a move, once the world has sensed. With no derived sensors there is nothing to do."""
    if len(game.board.readings) > len(game.workings.sensed):
        _derive(game)


@inlined
def forget_previous(game: Game, seat: int) -> None:
    if game.program.extents[seat].remembers:
        for column in range(len(game.board.readings)):
            game.workings.previous[seat, column] = math.nan


@kernel
def _formula_value(game: Game, number: int) -> float:
    seat, starts = game.board.turn.seat, game.program.starts
    _work_out(game, starts[seat, number], starts[seat, number + 1])
    return float(game.workings.cells[starts[seat, number + 1]])  # that of its last step


@inlined
def bound(game: Game, offset: float, sensor: int) -> float:
    """Give a bound's or an action's number: an offset from a sensor, a formula or NOTHING."""
    if sensor == NOTHING:
        return offset
    if sensor >= 0:
        return offset + game.board.readings[sensor].value
    return offset + _formula_value(game, FIRST_FORMULA - sensor)


@inlined
def action_value(game: Game, action: ActionRow) -> float:
    """Work out a numeric action's value, rounded if it is whole and held to its domain."""
    domain, value = game.tables.actions[action.name], bound(game, action.value, action.sensor)
    if domain.whole and math.isfinite(value):
        value = (value + 0.5) // 1.0
    if domain.kind == CYCLIC:
        return reduced(domain, value)
    return value if math.isnan(value) else min(max(value, domain.low), domain.high)
