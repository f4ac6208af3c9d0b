"""Frozen play, move by move in plain Python, on a board that someone else steps."""

from collections.abc import Sequence

from saga.engine.jit import interpreted
from saga.engine.play.episode import clear_messages, decide_frozen, turn_round
from saga.engine.play.frozen import set_up_game
from saga.engine.play.game import on_board
from saga.engine.play.working_out import take_readings
from saga.engine.rules.definitions import harmonised
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import Board, World


class PlanPlayer:
    """Chooses each move of an episode, for either seat. Call it under `interpreted`."""

    def __init__(self, plan: Plan, world: World, opponent: Plan | None = None) -> None:
        with interpreted():
            self._game = set_up_game(plan, world, 1, opponent, measure_plan)

    def __call__(self, board: Board) -> None:
        """Fill in the board's chosen actions, once its world has sensed."""
        game, turn = on_board(self._game, board), board.turn
        if not turn.moves:
            clear_messages(game)
        turn.chosen = 0
        if game.play_state.side:
            turn_round(turn)
        take_readings(game)
        decide_frozen(game)
        if game.play_state.side:
            turn_round(turn)


def careful_player(world: World, *sides: Sequence[Plan]) -> PlanPlayer | None:
    """Give a player for seeds whose guards or pinned rules must hold even in a trial of the world.

    `sides` are the first seat's plans and, if it has any, the second's.
    """

    def has_pinned(plan: Plan) -> bool:
        return any(rule.pinned for rule in plan.rules)

    plans = [max(harmonised(seeds), key=has_pinned, default=None) for seeds in sides]
    careful = next((plan for plan in plans if plan and (plan.guards or has_pinned(plan))), None)
    if careful is None:
        return None
    return PlanPlayer(plans[0] or Plan(bits=careful.bits), world, *plans[1:])
