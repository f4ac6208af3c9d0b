"""A plan's episodes one by one: how each ended, and the world's own figures of it."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from saga.engine.analysis.survey import Progress, check_episodes
from saga.engine.common.pacing import Pace
from saga.engine.dice import EVALUATION, blend
from saga.engine.jit import by_reference, compiled, kernel, prepared
from saga.engine.play.episode import frozen_cycle, play_episode, think
from saga.engine.play.frozen import default_episodes, set_up_game
from saga.engine.play.game import Game, actions_digest, with_compiled_world
from saga.engine.play.matching import is_allowed
from saga.engine.play.tally import Score, summarise
from saga.engine.records import Array, Record, Records, assign, new_record, new_records
from saga.engine.rules.arrays import NOTHING, ActionRow
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Action, Argument, Plan
from saga.engine.tracing.replay import MOST_TRACED_MOVES
from saga.engine.worlds.world import World


class Ending(Record):
    case: int
    payoff: float
    won: bool
    moves: int
    uncovered: int
    digest: np.uint64  # of all the plan's actions
    refused: bool  # the forced actions could not be carried out


class _Orders(Record):
    stream: int
    episode: int  # the row of the endings that is being played
    forced_move: int
    forced_count: int


@by_reference
class _Notes(NamedTuple):
    game: Game
    orders: _Orders
    forced: Records[ActionRow]
    endings: Records[Ending]
    fires: Array
    digests: Array  # of the actions on each of the last episode's first moves


@dataclass(frozen=True)
class Played:
    """Arrays with an item for each case from 0 on. A figure is NaN where an episode had none."""

    score: Score
    payoffs: Array
    won: Array
    moves: Array
    figures: Mapping[str, Array]

    @property
    def worst_first(self) -> list[int]:
        """The cases by rising payoff, with a loss before a win that paid the same."""
        return [int(case) for case in np.lexsort((self.won, self.payoffs))]


@kernel
def _cycle_and_count(notes: _Notes) -> None:
    game = notes.game
    frozen_cycle(game)
    for place in range(0 if game.board.turn.seat else game.play_state.candidates):
        notes.fires[game.candidates[place].rule] += 1


@kernel
def _decide(notes: _Notes) -> None:
    game, orders = notes.game, notes.orders
    turn, ending = game.board.turn, notes.endings[orders.episode]
    think(game, game.plans[game.seats[turn.seat].plan], _cycle_and_count, notes)
    if turn.moves == orders.forced_move:
        for place in range(orders.forced_count):
            ending.refused |= not is_allowed(game, notes.forced[place])
        if not ending.refused:
            turn.chosen = orders.forced_count
            for place in range(orders.forced_count):
                assign(game.board.chosen[place], notes.forced[place])
    digest = actions_digest(game)
    ending.digest = blend(ending.digest + digest, turn.moves)
    if turn.moves < len(notes.digests):
        notes.digests[turn.moves] = digest


def _play_until(notes: _Notes, episodes: int) -> None:
    game, orders, turn = notes.game, notes.orders, notes.game.board.turn
    while orders.episode < episodes:
        ending = notes.endings[orders.episode]
        play_episode(game, orders.stream, ending.case, _decide, notes)
        ending.payoff, ending.won, ending.moves = turn.payoff[0], turn.won[0], turn.moves
        ending.uncovered = game.seats[0].uncovered
        orders.episode += 1


class Player:
    """Plays chosen cases with one plan, frozen. `fires` counts each rule's moves in them all."""

    def __init__(self, plan: Plan, world: World, seed: int = 1, stream: int = EVALUATION) -> None:
        game = with_compiled_world(set_up_game(plan, world, seed, None, compiled(measure_plan)))
        self._plan, self._world, self._pace = plan, world, Pace()
        self.fires = np.zeros(len(plan.rules), np.int64)
        orders, forced = new_record(_Orders), new_records(ActionRow, len(game.board.chosen))
        orders.stream, orders.forced_move = stream, NOTHING
        digests = np.zeros(MOST_TRACED_MOVES, np.uint64)
        self._notes = _Notes(game, orders, forced, new_records(Ending, 0), self.fires, digests)
        self._play_until = prepared(_play_until, self._notes, 0)

    def switch_off(self, places: Collection[int]) -> None:
        """Play on as if the plan lacked these rules, and no others."""
        flags = [rule.off or place in places for place, rule in enumerate(self._plan.rules)]
        self._notes.game.rules.heads["off"][: len(flags)] = flags

    def play(
        self,
        cases: Sequence[int],
        after_batch: Callable[[int], None] = lambda played: None,
        singly: bool = False,
    ) -> Records[Ending]:
        notes = self._notes._replace(endings=new_records(Ending, len(cases)))
        notes.endings["case"], notes.orders.episode = cases, 0
        while (played := int(notes.orders.episode)) < len(cases):
            with self._pace as batch:
                self._play_until(notes, min(played + (1 if singly else batch), len(cases)))
            after_batch(int(notes.orders.episode))
        return notes.endings

    def forcing(self, case: int, move: int, actions: Mapping[str, Argument]) -> Ending:
        """Play a case with other actions on one move."""
        notes, encoder = self._notes, Encoder(self._world.schema, self._plan.bits)
        for into, (name, value) in zip(notes.forced, actions.items(), strict=False):
            encoder.write_action(into, Action(name, value))
        notes.orders.forced_move, notes.orders.forced_count = move, len(actions)
        (ending,) = self.play([case])
        notes.orders.forced_move = NOTHING
        return ending

    def action_digests(self, case: int) -> Array:
        """Give a number for each of a case's first moves, equal where the actions are."""
        (ending,) = self.play([case])
        return self._notes.digests[: ending.moves].copy()

    def played(self, episodes: int | None = None, on_progress: Progress = lambda _: None) -> Played:
        world, figures = self._world, dict[str, Array]()
        check_episodes(episodes := default_episodes(world) if episodes is None else episodes)
        count = min(episodes, world.cases or episodes)

        def after_batch(played: int) -> None:
            for name, value in world.figures(self._notes.game.board.state).items():
                if name not in figures:
                    figures[name] = np.full(count, math.nan)
                figures[name][played - 1] = value
            on_progress(played / count)

        endings = self.play(range(count), after_batch, world.has_figures)
        means = {name: float(np.nanmean(values)) for name, values in figures.items()}
        score = replace(_score_of(endings, world), figures=means)
        return Played(score, endings["payoff"], endings["won"], endings["moves"], figures)


def _score_of(endings: Records[Ending], world: World) -> Score:
    payoffs = endings["payoff"]
    sums: dict[str, float] = {name: int(endings[name].sum()) for name in ("moves", "uncovered")}
    sums |= {"episodes": len(endings), "wins": int(endings["won"].sum())}
    # Added in order, as `score` does, so that the two agree to the last digit.
    sums |= {"payoff": float(payoffs.cumsum()[-1]), "spread": float(payoffs.var() * len(payoffs))}
    sums["alike"] = world.played_alike(len(endings))
    return summarise(sums, world.has_wins, world.cases)


def play_cases(
    plan: Plan,
    world: World,
    episodes: int | None = None,
    seed: int = 1,
    on_progress: Progress = lambda share: None,
) -> Played:
    """Play the cases of `score`, each of which `replay` can trace. None is played twice."""
    return Player(plan, world, seed).played(episodes, on_progress)


def in_steps(on_progress: Progress, step: int, steps: int) -> Progress:
    """Hear the progress of one of several equal steps as that of the whole."""
    return lambda share: on_progress((step + share) / steps)
