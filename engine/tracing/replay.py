"""Tracing an episode, by watching the very kernels that play it run as plain Python."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from saga.engine.common.errors import UsageError
from saga.engine.common.sides import SIDES
from saga.engine.credit.assignment import Credit, pay_deferred_tax, update_bids
from saga.engine.dice import EVALUATION
from saga.engine.export.rules import plan_text
from saga.engine.jit import (
    Observers,
    compiled,
    interpreted,
    observing,
)
from saga.engine.play.competition import resolve
from saga.engine.play.episode import play_episode, play_frozen, turn_round
from saga.engine.play.frozen import set_up_game
from saga.engine.play.game import Game
from saga.engine.records import Array
from saga.engine.rules.arrays import PlanHead
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.loading import read_plan
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Action, Argument, Plan
from saga.engine.rules.schema import List, by_any_name, values_by_any_name
from saga.engine.tracing.decisions import (
    compiling,
    concluded,
    is_refused,
    note_decision,
    with_cycle,
)
from saga.engine.tracing.derived_values import Deriver
from saga.engine.tracing.traces import Episode, Forced, Move, Poster, Sensors
from saga.engine.worlds.pictures import Picture
from saga.engine.worlds.world import MOST_SEATS, Board, World

MOST_TRACED_MOVES = 20_000
MOST_PLAIN_RULES = 1000  # beyond so many, loading numba takes less time than it saves
MOST_IMAGE_BYTES = 20_000_000
_OUT_OF_PICTURES = "Only the first moves of this episode have pictures, to save space."

# Reads the plan of the seat to move: its rules, and their identities if it has any.
PlanReader = Callable[[Game, PlanHead], tuple[Plan, tuple[int, ...]]]


class Tracer:
    """Notes the episode that is played inside `watching`, as the world's side sees it."""

    def __init__(
        self,
        world: World,
        bits: int,
        read_plan: PlanReader,
        forced: Forced | None = None,
        most_moves: int = MOST_TRACED_MOVES,
        image_bytes: int = MOST_IMAGE_BYTES,
    ) -> None:
        self._world, self._read_plan, self._decoder = world, read_plan, Decoder(world.schema, bits)
        self._forced, self._most_moves = forced or {}, most_moves
        self._posters: list[tuple[Poster | None, ...]] = [(None,)] * MOST_SEATS
        self._derivers = [Deriver(Plan())] * MOST_SEATS
        self._last_sensed: list[Sensors] = [{}] * MOST_SEATS
        self._side = SIDES.index(world.side)
        self._deciding: Game  # when both sides learn, each has a game of its own
        self._credit: Credit | None = None  # of the plan that is deciding, if it learns
        self._playing = self._cut = False
        self._image_bytes, self._picture_note = image_bytes, ""
        self.moves: list[Move] = []
        self.episode: Episode | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        seen: Observers = {
            play_episode: self._play,
            update_bids: self._bids,
            resolve: self.note_cycle,
        }
        with interpreted(), observing(seen):
            yield

    def _play(self, play: Callable[..., None], game: Game, *how: Any) -> None:
        board, turn = game.board, game.board.turn
        calls = board.calls._replace(step=lambda state, turn, chosen: self._step(board))
        self._playing = True
        play(game._replace(board=board._replace(calls=calls)), *how)
        self._playing = False
        own = self._side ^ int(game.play_state.side)
        payoff, moves = float(turn.payoff[own]), self.moves
        if late := [move for move in self._forced if not 0 <= move < len(moves)]:
            raise UsageError(f"The episode has {len(moves):,} moves, so no move {late[0] + 1}.")
        if game.play_state.pays_only_wins and moves:
            moves = [replace(move, reward=0.0) for move in moves]
            moves[-1] = replace(moves[-1], reward=payoff)
        picture = self._world.picture(board.state)
        note = self._picture_note or self._world.picture_note
        self.episode = Episode(
            tuple(moves), payoff, bool(turn.won[own]), int(turn.case), picture, self._cut, note
        )
        self.episode = replace(
            self.episode,
            undecided=self._world.seats > 1 and not turn.won.any(),
            true_class=self._world.true_class(board.state),
            figures={} if self._cut else self._world.figures(board.state),
        )

    def _bids(
        self, update: Callable[..., None], credit: Credit, game: Game, plan: PlanHead
    ) -> None:
        update(credit, game, plan)
        self._credit = credit

    def note_cycle(
        self, settle: Callable[[Game, PlanHead], None], game: Game, plan: PlanHead
    ) -> None:
        if not self._playing or game.play_state.aside:  # a learner is only trying a plan out
            settle(game, plan)
            return
        self._deciding, mover = game, int(game.board.turn.seat)
        seat = mover ^ int(game.play_state.side) ^ self._side
        if self._credit and self._credit.terms.defers:
            game, self._credit = _with_taxes_paid(self._credit, game, plan), None
        move = note_decision(settle, game, plan, self._decoder, *self._read_plan(game, plan))
        move = self._with_derived(replace(move, seat=seat), is_new=not game.play_state.cycle)
        if game.play_state.cycle:
            self.moves[-1] = with_cycle(self.moves[-1], replace(move, posters=self._posters[seat]))
        else:
            posters = move.posters if plan.wired else self._posters[seat]
            picture = self._picture(game.board.state)
            watched = self._world.watched(game.board.state)
            self.moves.append(replace(move, posters=posters, picture=picture, watched=watched))
        if posting := move.acting[: game.seats[mover].messages]:
            self._posters[seat] = tuple(Poster(len(self.moves) - 1, rule) for rule in posting)

    def _with_derived(self, move: Move, is_new: bool) -> Move:
        if not is_new:
            return replace(move, sensors=self.moves[-1].sensors, previous=self.moves[-1].previous)
        if self._derivers[move.seat].plan is not move.plan:
            self._derivers[move.seat] = Deriver(move.plan)
        deriver = self._derivers[move.seat]
        previous = deriver.remembered(self._last_sensed[move.seat])
        sensors = self._last_sensed[move.seat] = deriver.completed(move.sensors, previous)
        return replace(move, sensors=sensors, previous=previous)

    def _picture(self, state: Array) -> Picture | None:
        if self._image_bytes <= 0:
            self._picture_note = _OUT_OF_PICTURES
            return None
        picture = self._world.picture(state)
        self._image_bytes -= sum(len(shape.png) for shape in picture.shapes) if picture else 0
        return picture

    def _step(self, board: Board) -> None:
        game, turn = self._deciding, board.turn
        if game.play_state.side:
            turn_round(turn)
        self.moves[-1] = concluded(self.moves[-1], game, self._decoder)
        forced = self._forced.get(int(turn.moves))
        if forced is not None:
            self._force(game, forced)
            self.moves[-1] = replace(self.moves[-1], actions=dict(forced), forced=True)
        if game.play_state.side:
            turn_round(turn)
        before = float(turn.payoff[self._side])
        board.calls.step(board.state, turn, board.chosen)
        self.moves[-1] = replace(self.moves[-1], reward=float(turn.payoff[self._side]) - before)
        if len(self.moves) == self._most_moves and not turn.over:
            turn.over = self._cut = True

    def _force(self, game: Game, actions: Mapping[str, Argument]) -> None:
        board, encoder = game.board, Encoder(self._world.schema, self._decoder.bits)
        board.turn.chosen = len(actions)
        for into, (name, given) in zip(board.chosen, actions.items(), strict=False):
            action = by_any_name(self._world.schema.actions)[name]
            value = values_by_any_name(action)[str(given)] if isinstance(action, List) else given
            encoder.write_action(into, Action(action.name, value))
            if is_refused(game, into):
                raise UsageError(f"{name} cannot be carried out on move {len(self.moves)}.")


def _with_taxes_paid(credit: Credit, game: Game, plan: PlanHead) -> Game:
    """Give a copy of a game, in which no rule's strength includes life tax that it owes."""
    heads, copied = game.rules.heads.copy(), credit._replace(discounts=credit.discounts.copy())
    for place in range(plan.count):
        pay_deferred_tax(copied, heads[plan.first + place], place)
    return game._replace(rules=game.rules._replace(heads=heads))


def replay(
    plan: Plan,
    world: World,
    case: int = 0,
    seed: int = 1,
    opponent: Plan | None = None,
    *,
    forced: Forced | None = None,
    most_moves: int = MOST_TRACED_MOVES,
    image_bytes: int = MOST_IMAGE_BYTES,
) -> Episode:
    """Play one of the episodes of `score`, move by move. Only a large plan needs numba.

    On each move that `forced` names, its actions are taken in place of the plan's.
    """
    if plan.options.get("numbered") and not world.options.get("numbered"):  # see Gymnasium's names
        plan = read_plan(plan_text(plan, world.schema), world)[0]
    plans = plan, opponent or world.opponent or Plan()
    tracer = Tracer(
        world,
        plan.bits,
        lambda game, _: (plans[game.board.turn.seat], ()),
        forced,
        most_moves,
        image_bytes,
    )
    is_large = sum(len(each.rules) for each in plans) > MOST_PLAIN_RULES
    with tracer.watching():
        measure = compiled(measure_plan) if is_large else measure_plan
        game = set_up_game(plan, world, seed, opponent, measure)
        with observing(compiling(game, tracer.note_cycle) if is_large else {}):
            play_frozen(game, EVALUATION, case)
    assert tracer.episode
    return tracer.episode
