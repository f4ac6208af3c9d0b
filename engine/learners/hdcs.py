"""HDCS (thesis 3.2.5): fixed rules, played as a mix in proportion to their strengths.

It has no messages and no operators. In a world of two seats it also plays its own opponents,
unless it is given one.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Value, probability
from saga.engine.common.sides import A
from saga.engine.credit.bucket_brigade import bid_of, levy_life_tax, pay, set_strength
from saga.engine.dice import LEARNER, PRACTICE, reseed
from saga.engine.history.events import Operator
from saga.engine.history.log import (
    has_room,
    new_log,
    note_progress,
    open_episode,
    snapshot,
    snapshots_due,
)
from saga.engine.jit import by_reference, inlined, kernel
from saga.engine.learners.learner import Learner, Learning
from saga.engine.learners.seeds import found, lay_out
from saga.engine.operators.workspace import Workspace
from saga.engine.play.competition import auction, resolve
from saga.engine.play.episode import decide_frozen, play_episode
from saga.engine.play.matching import match
from saga.engine.records import Array, Record, new_record
from saga.engine.rules.decoding import plain_value
from saga.engine.rules.plan import Action, Plan, Rule
from saga.engine.rules.schema import Identifier, Order, Pattern, named_codes
from saga.engine.worlds.world import World

FORM_RATE = 0.1  # form is only for charts: nothing is chosen by it
MOST_LISTED_BITS = 8

PARAMETERS = (
    probability("bid_coefficient", 0.1, "The share of its strength that the rule drawn pays."),
    probability("life_tax", 0.0, "The share of its strength that every rule loses each episode."),
)


class HdcsState(Record):
    bid_coefficient: float
    life_tax: float
    started: bool
    drawn: int


@by_reference
class Hdcs(NamedTuple):
    workspace: Workspace
    state: HdcsState  # `drawn` is 1 once the first seat has a rule in this episode
    earner: Array  # that rule


def _pure_strategies(action: Identifier) -> Iterator[Rule]:
    codes = named_codes(action)
    if isinstance(action, Pattern) and action.bits <= MOST_LISTED_BITS:
        codes = range(2**action.bits)
    if codes is None:
        raise UsageError(
            f'hdcs mixes one rule for each action, but "{action.name}" has too many values. '
            "Give it a seed with the rules to mix."
        )
    for code in codes:
        value = plain_value(action, code, code, 0)
        is_plain = isinstance(action, Order) and action.name.isidentifier()
        yield Rule(actions=(Action(action.name, value),), label=action.name if is_plain else None)


def first_plan(world: World, values: Mapping[str, Value]) -> Plan:
    """Give a rule for each thing that can be done, all equally strong."""
    _check(world)
    rules = (rule for action in world.schema.actions for rule in _pure_strategies(action))
    return Plan(tuple(rules))


def _check(world: World) -> None:
    if world.side != A:
        raise UsageError("hdcs learns side A, which makes one choice an episode, and not side B.")
    if not world.one_move:
        raise UsageError(
            f"hdcs makes one choice an episode, and passes no credit along a chain of moves, so it "
            f"cannot learn {world.title}. Try it on hawk-dove, or choose another learner."
        )


def new_hdcs(world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int) -> Hdcs:
    _check(world)
    if len(seeds) != 1 or not seeds[0].rules:
        raise UsageError("hdcs mixes the rules of one plan: give it one seed with rules, or none.")
    if seeds[0].wired or seeds[0].cycles > 1:
        raise UsageError("hdcs passes no messages, so its seed cannot set cycles or interface.")
    room, state = len(seeds[0].rules), new_record(HdcsState)
    for setting in PARAMETERS:
        state[setting.name] = values[setting.name]
    game, operator_state = lay_out(world, seeds, [room, 0], 0, 0, seed)
    game.seats[1].plan = world.opponent is not None  # or else it is the mix again
    game.plans[0].ordered = False
    return Hdcs(
        Workspace(game, new_log(game.rules, 1, room), operator_state), state, np.zeros(1, np.int64)
    )


@kernel
def _begin(hdcs: Hdcs) -> None:
    workspace, game = hdcs.workspace, hdcs.workspace.game
    found(workspace, game.plans[0], Operator.SEED)
    for rule in range(game.plans[0].count):
        head = game.rules.heads[rule]
        head.specificity = head.share = 1.0  # so strength alone decides draws and bids
    snapshot(workspace.log, game.rules, game.plans[0], 0)


@inlined
def _draw(hdcs: Hdcs) -> None:
    """Play one of the matching rules, by roulette on their strengths."""
    game = hdcs.workspace.game
    if game.seats[game.board.turn.seat].plan:
        decide_frozen(game)
        return
    match(game, game.plans[0], False)
    places = min(game.play_state.candidates, 1)
    auction(
        game.candidates, game.play_state.candidates, 0, places, hdcs.workspace.operator_state.dice
    )
    game.play_state.candidates = places
    resolve(game, game.plans[0])
    if game.board.turn.seat == 0:
        hdcs.state.drawn, hdcs.earner[0] = places, game.candidates[0].rule


@kernel
def _settle(hdcs: Hdcs, payoff: float) -> None:
    """The bid is taken only now, so that the opponents come from the same mix as the player."""
    game, state = hdcs.workspace.game, hdcs.state
    head = game.rules.heads[hdcs.earner[0]]
    if state.drawn:
        head.uses = 1
        head.fires += 1
        set_strength(head, head.strength - bid_of(head, state.bid_coefficient))
    levy_life_tax(game.rules.heads, game.plans[0], state.life_tax)
    pay(game.rules.heads, hdcs.earner, state.drawn, payoff, True)


def learn_until(hdcs: Hdcs, episodes: int) -> None:
    game, log = hdcs.workspace.game, hdcs.workspace.log
    plan, turn, counters = game.plans[0], game.board.turn, log.counters
    if not hdcs.state.started:
        hdcs.state.started = True
        _begin(hdcs)
    while counters.episodes < episodes and has_room(log):
        open_episode(counters, 0, plan.room)
        reseed(hdcs.workspace.operator_state.dice, game.play_state.seed, LEARNER, counters.now)
        play_episode(game, PRACTICE, counters.episodes, _draw, hdcs)
        _settle(hdcs, turn.payoff[0])
        plan.form += FORM_RATE * (turn.payoff[0] - plan.form)
        note_progress(log, 0, turn, plan.form)
        if counters.now <= counters.whole_until or snapshots_due(counters):
            snapshot(log, game.rules, plan, 0)
        counters.episodes += 1
        counters.moves += turn.moves


HDCS = Learner(
    "hdcs",
    "Fairley's hawk-dove classifier system: fixed rules, played in proportion to strength.",
    PARAMETERS,
    1000,
    lambda *setup: Learning(learn_until, new_hdcs(*setup)),
    first_plan=first_plan,
)
