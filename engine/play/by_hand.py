"""Frozen play, move by move in plain Python, on a board that someone else steps."""

from saga.engine.play.episode import clear_messages, decide_frozen, turn_round
from saga.engine.play.frozen import set_up_game
from saga.engine.play.game import on_board
from saga.engine.play.working_out import take_readings
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import Board, World


class PlanPlayer:
    """Chooses each move of an episode, for either seat. Make and call it under `interpreted`."""

    def __init__(self, plan: Plan, world: World, opponent: Plan | None = None) -> None:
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
