"""One cycle of matching, as a trace describes it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from saga.engine.jit import (
    Observers,
    kernel,
    observable,
    prepared,
)
from saga.engine.play.competition import resolve
from saga.engine.play.episode import rank_frozen
from saga.engine.play.game import Game, is_possible, with_compiled_world
from saga.engine.play.matching import match, propose
from saga.engine.rules.arrays import NOTHING, ActionRow, PlanHead
from saga.engine.rules.decoding import Decoder, pattern_text
from saga.engine.rules.plan import Action, Argument, Plan
from saga.engine.tracing.refusals import find_blocks
from saga.engine.tracing.traces import Bid, Block, Move


def note_decision(
    settle: Callable[[Game, PlanHead], None],
    game: Game,
    plan: PlanHead,
    decoder: Decoder,
    rules: Plan,
    identities: tuple[int, ...] = (),
) -> Move:
    """Let `resolve`, given as `settle`, work on the ranked candidates, and describe the cycle."""
    board, seat = game.board, int(game.board.turn.seat)
    heard = game.messages[seat, : game.seats[seat].messages].tolist()
    ranked, bids = _candidates(game, plan), _all_bids(game, plan)
    unranked = [rule for rule in bids if rule not in ranked]
    blocked = tuple(_blocks(game, plan)) if rules.guards else ()
    settle(game, plan)
    return Move(
        seat=seat,
        sensors=decoder.sensors(board.readings),
        messages=tuple(pattern_text(bits, wild, decoder.bits) for _, bits, wild in heard),
        posters=(None,) * len(heard),
        matching=tuple(Bid(rule, bids[rule]) for rule in (*ranked, *unranked)),
        outdrawn=() if plan.ordered else tuple(unranked),
        acting=tuple(_candidates(game, plan)),
        actions=_chosen(game, decoder),
        impossible=_impossible(game, plan, decoder),
        plan=rules,
        identities=identities,
        blocked=blocked,
    )


def _blocks(game: Game, plan: PlanHead) -> Iterator[Block]:
    find_blocks(game, plan, guards := np.zeros(plan.count, np.int64))
    return (
        Block(place, int(guards[place])) for place in np.flatnonzero(guards != NOTHING).tolist()
    )


def with_cycle(move: Move, cycle: Move) -> Move:
    return replace(move, later=(*move.later, cycle))


def concluded(move: Move, game: Game, decoder: Decoder) -> Move:
    """Give a move the actions that its cycles have ended in."""
    move = replace(move, actions=_chosen(game, decoder))
    if game.plans[game.seats[game.board.turn.seat].plan].wired and move.acting and not move.actions:
        refused = decoder.action(game.board.chosen[0])  # as `read_output` left it
        return replace(move, impossible=tuple(dict.fromkeys([*move.impossible, refused])))
    return move


def _chosen(game: Game, decoder: Decoder) -> dict[str, Argument]:
    chosen = game.board.chosen[: game.board.turn.chosen]
    return {action.name: action.value for action in map(decoder.action, chosen)}


def _impossible(game: Game, plan: PlanHead, decoder: Decoder) -> tuple[Action, ...]:
    refused: dict[Action, bool] = {}
    heads, actions = game.rules.heads, game.rules.actions
    guarded = heads["guarded"][plan.first : plan.first + plan.count].nonzero()[0] + plan.first
    counts, rows = heads["actions"][guarded].tolist(), map(tuple, actions[guarded].tolist())
    sets = zip(counts, rows, strict=True)
    rules = dict(zip(sets, guarded.tolist(), strict=True))
    for rule in rules.values():  # one for each set of actions
        for slot in range(heads[rule].actions):
            proposed = propose(game, rule, slot)
            if math.isnan(proposed.value):
                continue
            if (action := decoder.action(proposed)) not in refused:
                refused[action] = is_refused(game, proposed)
    return tuple(action for action in refused if refused[action])


def is_refused(game: Game, action: ActionRow) -> bool:
    may_be = bool(game.tables.actions[action.name].may_be_impossible)
    return may_be and not is_possible(game, action)


def _candidates(game: Game, plan: PlanHead) -> dict[int, float]:
    listed = game.candidates[: game.play_state.candidates]
    return dict(zip((listed["rule"] - plan.first).tolist(), listed["bid"].tolist(), strict=True))


@observable
@kernel
def _match_all(game: Game, plan: PlanHead) -> None:
    match(game, plan, False)


def compiling(game: Game, settling: Callable[..., None]) -> Observers:
    """Run in compiled code just the kernels that go through every rule.

    `settling` is the observer of `resolve`, which it is given compiled.
    """
    calls, entries = with_compiled_world(game).board.calls, dict[object, Callable[..., None]]()

    def call(body: Callable[..., None], game: Game, *others: Any) -> None:
        arguments = game._replace(board=game.board._replace(calls=calls)), *others
        if body not in entries:
            entries[body] = prepared(body, *arguments)
        entries[body](*arguments)

    def settle(body: Callable[..., None], game: Game, plan: PlanHead) -> None:
        settling(partial(call, body), game, plan)

    return {rank_frozen: call, _match_all: call, find_blocks: call, resolve: settle}


def _all_bids(game: Game, plan: PlanHead) -> dict[int, float]:
    """Match again, on the side: play itself stops at the first rule that settles the move."""
    aside, count = game._replace(candidates=game.candidates.copy()), game.play_state.candidates
    _match_all(aside, plan)
    bids, game.play_state.candidates = _candidates(aside, plan), count
    return bids
