"""What a plan answers in a world of one move and one action."""

from collections.abc import Callable

import numpy as np

from saga.engine.common.pacing import Pace
from saga.engine.dice import EVALUATION
from saga.engine.jit import announcing, compiled, prepared
from saga.engine.play.episode import play_frozen
from saga.engine.play.frozen import set_up_game
from saga.engine.play.game import Game, with_compiled_world
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import List, Schema
from saga.engine.worlds.world import World


def _answer(game: Game, first: int, places: Array, rules: Array) -> None:
    for number in range(len(places)):
        play_frozen(game, EVALUATION, first + number)
        places[number] = int(game.board.chosen[0].value) if game.board.turn.chosen else NOTHING
        rules[number] = NOTHING
        for place in range(game.play_state.candidates):
            if game.rules.heads[game.candidates[place].rule].actions and rules[number] == NOTHING:
                rules[number] = game.candidates[place].rule


def classes_of(schema: Schema) -> list[str]:
    """List the values of a list or boolean action."""
    (action,) = schema.actions
    return list(action.values) if isinstance(action, List) else ["FALSE", "TRUE"]


def answers(
    plan: Plan, world: World, cases: range, on_compile: Callable[[], None] = lambda: None
) -> tuple[Array, Array]:
    """Give each case's answer as a place in `classes_of`, and the rule that gave it, or NOTHING."""
    (places, rules), pace, done = np.zeros((2, len(cases)), np.int64), Pace(), 0
    with announcing(on_compile):
        game = with_compiled_world(set_up_game(plan, world, 1, None, compiled(measure_plan)))
        answer = prepared(_answer, game, 0, places, rules)
    while done < len(cases):
        with pace as batch:
            answer(game, cases[done], places[done : done + batch], rules[done : done + batch])
        done += batch
    return places, rules
