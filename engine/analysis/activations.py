"""Which group of rules activates which: counted over frozen play, or read from a trace.

A rule that acts or posts is activated by the rule that posted the first message to fit its tag.
That is also so of a rule that tests no message, which merely follows.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.analysis.survey import SURVEY_EPISODES, Progress, check_episodes
from saga.engine.common.errors import UsageError
from saga.engine.common.pacing import Pace
from saga.engine.dice import EVALUATION
from saga.engine.export.bit_fields import misfits
from saga.engine.jit import by_reference, compiled, kernel, prepared
from saga.engine.play.episode import frozen_cycle, play_episode, think
from saga.engine.play.frozen import distinct, set_up_game
from saga.engine.play.game import Game, with_compiled_world
from saga.engine.records import Array, assign
from saga.engine.rules.arrays import TAG_SLOT
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Plan
from saga.engine.tracing.traces import Episode, Move
from saga.engine.worlds.world import World

MOST_GROUPS = 4000
_START = -1  # the last row of the counts

KeyOf = Callable[[Move, int], str]  # the group of the rule at a place in a move's plan


class Activation(NamedTuple):
    """`source` is None for the message that starts an episode, or that the world posts."""

    source: str | None
    target: str
    times: int
    awaited: int  # how many of those times the rule tested the message


class Activity(NamedTuple):
    """What a plan's groups did over some `moves` of its own."""

    activations: list[Activation]  # the commonest first
    moves: int
    moves_by_group: dict[str, int]  # those on which any of a group's rules acted or posted
    uses: list[int]  # how often each rule did


@by_reference
class _Counts(NamedTuple):
    game: Game
    group_of: Array  # each rule's number
    posters: Array  # the group that posted each message on the list
    heard: Array  # that list, as it was before this cycle
    times: Array  # [source, target, whether it was awaited]
    uses: Array  # [rule]
    moves: Array  # [group, 2]: its moves, and the last of them. The last row counts every move


@kernel
def _cycle_and_count(counts: _Counts) -> None:
    game, heard = counts.game, counts.heard
    if game.board.turn.seat:
        frozen_cycle(game)
        return
    counts.moves[-1, 0] += not game.play_state.cycle
    if game.plans[0].wired and not game.play_state.cycle:
        counts.posters[0] = _START
    for place in range(game.seats[0].messages):
        assign(heard[place], game.messages[0, place])
    frozen_cycle(game)
    acting = game.candidates[: game.play_state.candidates]
    for rank, actor in enumerate(acting):
        if rank >= game.seats[0].messages and not game.rules.heads[actor.rule].actions:
            continue
        place = 0
        while heard[place].bits != actor.heard.bits or heard[place].wild != actor.heard.wild:
            place += 1
        awaited = int(game.rules.conditions[actor.rule, TAG_SLOT].care != 0)
        group, move = counts.group_of[actor.rule], counts.moves[-1, 0]
        counts.times[counts.posters[place], group, awaited] += 1
        counts.uses[actor.rule] += 1
        counts.moves[group, 0] += counts.moves[group, 1] != move
        counts.moves[group, 1] = move
    for place in range(min(len(acting), game.seats[0].messages)):
        counts.posters[place] = counts.group_of[acting[place].rule]


@kernel
def _decide(counts: _Counts) -> None:
    game = counts.game
    think(game, game.plans[game.seats[game.board.turn.seat].plan], _cycle_and_count, counts)


def _play(counts: _Counts, first: int, end: int) -> None:
    for case in range(first, end):
        counts.posters[0] = _START
        play_episode(counts.game, EVALUATION, case, _decide, counts)


def count_activity(
    plan: Plan,
    world: World,
    keys: Sequence[str],
    episodes: int = SURVEY_EPISODES,
    seed: int = 1,
    on_progress: Progress = lambda share: None,
) -> Activity:
    """Play the cases of `saga eval`. `keys` are the rules' groups."""
    names, group_of = np.unique(np.array(keys, object), return_inverse=True)
    if len(names) > MOST_GROUPS:
        raise UsageError(
            f"Activations are counted for up to {MOST_GROUPS:,} groups. Group otherwise."
        )
    check_episodes(episodes)
    game = with_compiled_world(set_up_game(plan, world, seed, None, compiled(measure_plan)))
    times, heard = np.zeros((len(names) + 1, len(names), 2), np.int64), game.messages[0].copy()
    uses, moves = np.zeros(len(keys), np.int64), np.zeros((len(names) + 1, 2), np.int64)
    counts = _Counts(game, group_of, np.zeros(len(heard), np.int64), heard, times, uses, moves)
    play, pace, done = prepared(_play, counts, 0, 0), Pace(), 0
    played, repeats = distinct(world, episodes)
    while done < played:
        with pace as batch:
            play(counts, done, done := min(done + batch, played))
        on_progress(done / played)
    times *= repeats
    sources = [*names, None]
    pairs = (divmod(pair, len(names)) for pair in np.unique(np.flatnonzero(times) // 2).tolist())
    found = _commonest_first(
        Activation(sources[a], names[b], int(times[a, b].sum()), int(times[a, b, 1]))
        for a, b in pairs
    )
    *own, every = (moves[:, 0] * repeats).tolist()
    return Activity(found, every, dict(zip(names, own, strict=True)), (uses * repeats).tolist())


def traced_activity(episodes: Sequence[Episode], keys: Sequence[str]) -> Activity:
    """Count the same in traced episodes of one plan."""
    moves = [move for episode in episodes for move in episode.moves if not move.seat]
    used = [[place for cycle in move.cycles for place in cycle.effective] for move in moves]
    by_group = Counter(key for places in used for key in {keys[place] for place in places})
    uses = Counter(place for places in used for place in places)
    found = traced_activations(episodes, lambda _, place: keys[place])
    return Activity(found, len(moves), by_group, [uses[place] for place in range(len(keys))])


def traced_activations(
    episodes: Iterable[Episode], key_of: KeyOf, move: int | None = None
) -> list[Activation]:
    """Count the activations of traced episodes, or of one move of each."""
    times, awaited = Counter[tuple[str | None, str]](), Counter[tuple[str | None, str]]()
    for episode in episodes:
        for each in episode.moves if move is None else episode.moves[move : move + 1]:
            for source, target, is_awaited in _handovers(episode, each, key_of):
                times[source, target] += 1
                awaited[source, target] += is_awaited
    return _commonest_first(Activation(*pair, times[pair], awaited[pair]) for pair in times)


def _handovers(
    episode: Episode, move: Move, key_of: KeyOf
) -> Iterator[tuple[str | None, str, bool]]:
    for cycle in () if move.seat else move.cycles:
        for place in cycle.effective:
            rule = cycle.plan.rules[place]
            heard = zip(cycle.messages, cycle.posters, strict=False)
            poster = next((by for message, by in heard if not misfits(rule.awaited, message)), None)
            source = key_of(episode.moves[poster.move], poster.rule) if poster else None
            yield source, key_of(cycle, place), bool(rule.awaited.strip("#"))


def _commonest_first(activations: Iterable[Activation]) -> list[Activation]:
    return sorted(activations, key=lambda each: (-each.times, each.source or "", each.target))
