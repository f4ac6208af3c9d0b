"""One episode, in which a plan of predator A may meet one of predator B (thesis 5.4.2 f).

Each population has a game of its own, in which it is seat 0. They share only the world.
"""

from saga.engine.jit import inlined, kernel
from saga.engine.learners.racing import decide_on_trial
from saga.engine.learners.saga.ccs import decide_and_learn
from saga.engine.learners.saga.state import Sides
from saga.engine.play.episode import (
    clear_messages,
    play_episode,
    turn_round,
    watch,
)
from saga.engine.play.working_out import take_readings


@inlined
def _decide(sides: Sides) -> None:
    turn = sides[0].workspace.game.board.turn
    is_rival = turn.seat == 1 and sides[0].state.sides == 2
    saga = sides[1] if is_rival else sides[0]
    if is_rival:
        turn_round(turn)
        take_readings(saga.workspace.game)
    if turn.seat or saga.trial.running:
        decide_on_trial(saga.workspace.game, saga.race)
    else:
        decide_and_learn(saga)
    if is_rival:
        watch(saga.workspace.game)
        turn_round(turn)


@kernel
def meet(sides: Sides, stream: int, case: int) -> None:
    """Play the plans that each side has seated. Afterwards the turn is as the first sees it."""
    clear_messages(sides[1].workspace.game)
    play_episode(sides[0].workspace.game, stream, case, _decide, sides)
