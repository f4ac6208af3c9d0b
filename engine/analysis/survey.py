"""A plan over many episodes of frozen play: each one's result, who fired, and where it went."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from saga.engine.analysis.situation import Situation
from saga.engine.common.errors import UsageError
from saga.engine.common.pacing import Pace
from saga.engine.dice import EVALUATION
from saga.engine.jit import by_reference, compiled, kernel, prepared
from saga.engine.play.episode import frozen_cycle, play_episode, think
from saga.engine.play.frozen import set_up_game
from saga.engine.play.game import Game, with_compiled_world
from saga.engine.play.tally import Score, Tally, add_episode, summarise, sums_of
from saga.engine.records import Array, Record, Records, assign, new_record, new_records
from saga.engine.rules.arrays import NOTHING, Reading, copy_readings
from saga.engine.rules.decoding import Decoder, pattern_text
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Plan
from saga.engine.runs.breakpoints import Breakpoint, check_meaning
from saga.engine.tracing.refusals import guard_against, may_be_passed_over
from saga.engine.worlds.world import World

SURVEY_EPISODES, MOST_EPISODES = 200, 10_000_000
MOST_VISITS, CASES_SEARCHED = 5000, 10_000


class Visit(Record):
    """A move of the first seat, and its first message. `rule` is NOTHING if none matched."""

    case: int
    move: int
    rule: int
    heard: Reading
    refused: int  # of an uncovered move: the first rule whose conditions held, or NOTHING
    guard: int  # the one that blocked that rule, or NOTHING


class EpisodeResult(Record):
    payoff: float
    won: bool
    lost: bool  # with two players, only if the other won
    gap: bool  # a move was uncovered
    fired: bool  # the `watched` rule acted


class _Counts(Record):
    visits: int
    gaps: int
    first_case: int
    watched: int
    move: int
    heard: Reading


Progress = Callable[[float], None]  # hears the share done; raising from it abandons the work


@by_reference
class _Notes(NamedTuple):
    """The first MOST_VISITS rows take any move, and the rest only uncovered ones."""

    game: Game
    tally: Tally
    counts: _Counts
    results: Records[EpisodeResult]
    fires: Array
    last_fired: Array  # the `counts.move` on which each rule last did, so that it counts once
    blocks: Array  # [guard, 2]: the moves on which it blocked a rule, and the last. Often empty
    visits: Records[Visit]
    readings: Array


class Gap(NamedTuple):
    """A state that no rule covers, how often it was noted, and where it was first.

    The conditions of the rule at the place `refused` held there, but not its action.
    """

    situation: Situation
    times: int
    case: int
    move: int
    refused: int | None = None
    guard: int | None = None  # the one that banned that action


@dataclass(frozen=True)
class Survey:
    """`results[n]` is the RESULT of the nth case, and `fires[r]` counts the moves of rule r.

    `visits` are the first MOST_VISITS moves, and `readings[v, sensor]` is what each sensed.
    """

    plan: Plan
    score: Score
    results: Array
    fires: Array
    visits: Array
    readings: Array
    gaps: list[Gap]  # commonest first, among the first MOST_VISITS uncovered moves
    decoder: Decoder  # its schema has the plan's derived sensors too
    blocks: Array  # on how many moves each guard blocked a rule, if that was asked

    @property
    def never_fired(self) -> list[int]:
        """The places of the rules that are on, and never acted."""
        return [n for n, rule in enumerate(self.plan.rules) if not (rule.off or self.fires[n])]

    @property
    def lost(self) -> list[int]:
        """The cases lost or, in a world that cannot be won, paid less than the mean."""
        payoffs, unwinnable = self.results["payoff"], self.score.win_rate is None
        poor = (payoffs < self.score.mean_payoff) & (payoffs < payoffs.max())
        return np.flatnonzero(poor if unwinnable else self.results["lost"]).tolist()

    @property
    def undecided(self) -> list[int]:
        """The cases that neither of two players won."""
        results, can_be_won = self.results, self.score.win_rate is not None
        return np.flatnonzero(can_be_won & ~results["won"] & ~results["lost"]).tolist()

    def situation(self, visit: int) -> Situation:
        situation = _situation(self.decoder, self.visits[visit], self.readings[visit])
        if visit and self.visits[visit - 1].case == self.visits[visit].case:
            return replace(situation, previous=self.decoder.sensors(self.readings[visit - 1]))
        return situation


def check_episodes(episodes: int) -> None:
    if not 1 <= episodes <= MOST_EPISODES:
        raise UsageError(f"episodes must be from 1 to {MOST_EPISODES:,}, not {episodes:,}.")


def _situation(decoder: Decoder, visit: Visit, readings: Array) -> Situation:
    message = pattern_text(visit.heard.bits, visit.heard.wild, decoder.bits)
    return Situation(decoder.sensors(readings), (message,))


@kernel
def _note_visit(notes: _Notes, row: int) -> None:
    game, visit = notes.game, notes.visits[row]
    visit.case, visit.move = game.board.turn.case, game.board.turn.moves
    visit.rule = game.candidates[0].rule if game.play_state.candidates else NOTHING
    assign(visit.heard, notes.counts.heard)
    copy_readings(notes.readings[row], game.board.readings)


@kernel
def _note_refusal(game: Game, visit: Visit) -> None:
    visit.refused = visit.guard = NOTHING
    for rule in range(game.plans[0].count):
        if may_be_passed_over(game, rule):
            visit.refused, visit.guard = rule, guard_against(game, rule)
            return


@kernel
def _count_blocks(notes: _Notes) -> None:
    game, move = notes.game, notes.counts.move
    for rule in range(game.plans[0].count):
        guard = guard_against(game, rule) if may_be_passed_over(game, rule) else NOTHING
        if guard != NOTHING:
            notes.blocks[guard, 0] += notes.blocks[guard, 1] != move
            notes.blocks[guard, 1] = move


@kernel
def _cycle_and_count(notes: _Notes) -> None:
    game, counts = notes.game, notes.counts
    if not game.play_state.cycle:
        assign(counts.heard, game.messages[0, 0])
        counts.move += 1
    if len(notes.blocks) and not game.board.turn.seat:
        _count_blocks(notes)
    frozen_cycle(game)
    for place in range(0 if game.board.turn.seat else game.play_state.candidates):
        rule = game.candidates[place].rule
        if place >= game.seats[0].messages and not game.rules.heads[rule].actions:
            continue  # it neither acted nor posted
        notes.fires[rule] += notes.last_fired[rule] != counts.move
        notes.last_fired[rule] = counts.move
        notes.results[notes.tally.episodes].fired |= rule == counts.watched


@kernel
def _decide_and_note(notes: _Notes) -> None:
    game, counts = notes.game, notes.counts
    think(game, game.plans[game.seats[game.board.turn.seat].plan], _cycle_and_count, notes)
    if game.board.turn.seat:
        return
    if counts.visits < MOST_VISITS:
        _note_visit(notes, counts.visits)
        counts.visits += 1
    if not game.play_state.candidates and counts.gaps < MOST_VISITS:
        _note_visit(notes, MOST_VISITS + counts.gaps)
        _note_refusal(game, notes.visits[MOST_VISITS + counts.gaps])
        counts.gaps += 1


def _play_until(notes: _Notes, episodes: int) -> None:
    game, tally = notes.game, notes.tally
    while tally.episodes < episodes:
        case = notes.counts.first_case + tally.episodes
        play_episode(game, EVALUATION, case, _decide_and_note, notes)
        result = notes.results[tally.episodes]
        result.payoff, result.won = game.board.turn.payoff[0], game.board.turn.won[0]
        result.lost = game.board.turn.won[1]
        result.gap = game.seats[0].uncovered > 0
        add_episode(tally, game)


class Surveyor:
    """Plays one plan again and again, perhaps with some of its rules off.

    A `plain` one loads no numba, and is for a few moves under `interpreted`.
    """

    def __init__(
        self,
        plan: Plan,
        world: World,
        seed: int = 1,
        opponent: Plan | None = None,
        plain: bool = False,
    ) -> None:
        self._plan, self._world = plan, world
        measure = measure_plan if plain else compiled(measure_plan)
        game = set_up_game(plan, world, seed, opponent, measure)
        self._game = game if plain else with_compiled_world(game)
        self._play_until: Callable[[_Notes, int], None] | None = _play_until if plain else None

    def survey(
        self,
        episodes: int,
        on_progress: Progress = lambda share: None,
        first_case: int = 0,
        off: tuple[int, ...] = (),
        watched: int = NOTHING,
        counts_blocks: bool = False,
    ) -> Survey:
        check_episodes(episodes)
        plan, world, game, pace = self._plan, self._world, self._game, Pace()
        episodes = min(episodes, world.cases or episodes)
        flags = [rule.off or place in off for place, rule in enumerate(plan.rules)]
        game.rules.heads["off"][: len(flags)] = flags
        notes = _Notes(
            game,
            new_record(Tally),
            new_record(_Counts),
            results=new_records(EpisodeResult, episodes),
            fires=np.zeros(len(plan.rules), np.int64),
            last_fired=np.zeros(len(plan.rules), np.int64),
            blocks=np.zeros((len(plan.guards) * counts_blocks, 2), np.int64),
            visits=new_records(Visit, 2 * MOST_VISITS),
            readings=new_records(Reading, (2 * MOST_VISITS, len(game.board.readings))),
        )
        notes.counts.first_case, notes.counts.watched = first_case, watched
        self._play_until = self._play_until or prepared(_play_until, notes, 0)
        while notes.tally.episodes < episodes:
            with pace as batch:
                self._play_until(notes, min(int(notes.tally.episodes) + batch, episodes))
            on_progress(int(notes.tally.episodes) / episodes)
        if world.seats == 1:
            notes.results["lost"] = ~notes.results["won"]
        decoder = Decoder(world.schema, plan.bits, Definitions.of(plan))
        seen = slice(notes.counts.visits)
        return Survey(
            plan,
            summarise(sums_of(notes.tally), world.has_wins, world.cases),
            notes.results,
            notes.fires,
            notes.visits[seen],
            notes.readings[seen],
            [] if off else _gaps(notes, decoder),
            decoder,
            notes.blocks[:, 0],
        )


def _gaps(notes: _Notes, decoder: Decoder) -> list[Gap]:
    rows = range(MOST_VISITS, MOST_VISITS + int(notes.counts.gaps))
    heard, refused = notes.visits["heard"], notes.visits["refused"]
    keys = [(notes.readings[row].tobytes(), heard[row].tobytes(), refused[row]) for row in rows]
    firsts = dict(zip(reversed(keys), reversed(rows), strict=True))
    gaps = []
    for key, times in Counter(keys).most_common():
        visit, readings = notes.visits[firsts[key]], notes.readings[firsts[key]]
        situation = _situation(decoder, visit, readings)
        causes = (None if each == NOTHING else int(each) for each in (visit.refused, visit.guard))
        gaps.append(Gap(situation, times, int(visit.case), int(visit.move), *causes))
    return gaps


def survey(
    plan: Plan,
    world: World,
    episodes: int = SURVEY_EPISODES,
    seed: int = 1,
    opponent: Plan | None = None,
    on_progress: Progress = lambda share: None,
) -> Survey:
    """Play the cases of `score`, each of which `replay` can trace. None is played twice."""
    return Surveyor(plan, world, seed, opponent).survey(episodes, on_progress)


def next_case(
    plan: Plan,
    world: World,
    wanted: Breakpoint,
    after: int = -1,
    seed: int = 1,
    opponent: Plan | None = None,
    on_progress: Progress = lambda share: None,
) -> int | None:
    """Give the first of the CASES_SEARCHED cases after `after` that meets a breakpoint.

    Here a rule that "fires" is a place in the plan.
    """
    if wanted.kind == "operator":
        raise UsageError("No operator runs in frozen play.")
    check_meaning([wanted], world.has_wins, world.title)
    surveyor, first, batch = Surveyor(plan, world, seed, opponent), after + 1, 16
    end = min(first + CASES_SEARCHED, world.cases or first + CASES_SEARCHED)
    watched = wanted.subject if wanted.kind == "fires" else NOTHING
    field = {"fires": "fired", "no-match": "gap", "loss": "lost"}.get(wanted.kind, "won")
    while first < end:
        played = surveyor.survey(min(batch, end - first), first_case=first, watched=watched)
        if len(cases := np.flatnonzero(played.results[field])):
            return first + int(cases[0])
        first, batch = first + batch, 2 * batch
        on_progress(min((first - after) / CASES_SEARCHED, 1.0))
    return None


def next_lost(
    plan: Plan,
    world: World,
    after: int = -1,
    seed: int = 1,
    opponent: Plan | None = None,
    on_progress: Progress = lambda share: None,
) -> int | None:
    """Give the next case that the plan loses or, if none can be won, that pays below the mean."""
    if world.has_wins:
        return next_case(plan, world, Breakpoint("loss"), after, seed, opponent, on_progress)
    lost = survey(plan, world, after + 1 + SURVEY_EPISODES, seed, opponent, on_progress).lost
    return next((case for case in lost if case > after), None)
