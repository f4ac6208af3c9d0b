"""Noting each change of strength, by watching the credit kernels run as plain Python."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, cast

from saga.engine.credit.assignment import finish_credit, pay_deferred_tax, reward
from saga.engine.credit.bucket_brigade import bid_of, levy_life_tax, pay, set_strength
from saga.engine.credit.groups import pay_groups
from saga.engine.credit.profit_sharing import share_profit
from saga.engine.jit import observing
from saga.engine.play.game import Game
from saga.engine.rules.arrays import RuleHead
from saga.engine.tracing.traces import Cause, Transfer


class Accountant:
    """Lists the transfers made inside `watching`."""

    def __init__(self, game: Game) -> None:
        self._game, self._bid = game, 0.0
        self._cause: Cause | None = None
        self.transfers: list[Transfer] = []

    def watching(self) -> AbstractContextManager[None]:
        return observing(
            {
                set_strength: self._set_strength,
                bid_of: self._bid_of,
                pay: self._under("receipts"),
                reward: self._under("payoff"),
                levy_life_tax: self._under("life tax"),
                pay_deferred_tax: self._under("life tax"),
                finish_credit: self._under("profit sharing"),
                share_profit: self._under("profit sharing"),
                pay_groups: self._under("group"),
            }
        )

    def _under(self, cause: Cause) -> Callable[..., None]:
        def observer(scheme: Callable[..., None], *arguments: Any) -> None:
            is_payoff = cause == "receipts" and self._game.board.turn.over
            outer = self._cause
            self._cause = "payoff" if is_payoff or outer == "payoff" else cause
            scheme(*arguments)
            self._cause = outer

        return observer

    def _bid_of(
        self, bid_of: Callable[[RuleHead, float], float], head: RuleHead, rate: float
    ) -> float:
        self._bid = bid_of(head, rate)
        return self._bid

    def _set_strength(
        self, set_to: Callable[[RuleHead, float], None], head: RuleHead, to: float
    ) -> None:
        before = float(head.strength)
        set_to(head, to)
        after = float(head.strength)
        if self._cause:
            self._note(head, self._cause, before, after)
        else:  # a rule pays its bid and the tax on it in one go
            untaxed = max(before - self._bid, after)
            self._note(head, "bid", before, untaxed)
            self._note(head, "bid tax", untaxed, after)

    def _note(self, head: RuleHead, cause: Cause, before: float, after: float) -> None:
        if after == before:
            return
        game, turn = self._game, self._game.board.turn
        offset = cast(Any, head).__array_interface__["data"][0] - game.rules.heads.ctypes.data
        if not 0 <= offset < game.rules.heads.nbytes:  # the other side's
            return
        rule = offset // head.dtype.itemsize - int(game.plans[game.seats[0].plan].first)
        move, identity = None if turn.over else int(turn.moves), int(head.origin.identity)
        self.transfers.append(Transfer(move, rule, identity, cause, after - before, after))
