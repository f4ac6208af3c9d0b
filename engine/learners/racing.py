"""A plan on trial against the champion, on fresh cases, one episode at a time.

While the champion plays a case, the seed and the challenger are asked aside what they would do.
That shows which written rules are overridden, and spares the episodes in which nothing changes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.jit import by_reference, kernel
from saga.engine.learners.verdict import (
    PLAY_ON,
    Evidence,
    add_case,
    add_kept_case,
    clear_evidence,
    is_bad_loss,
    verdict,
)
from saga.engine.learners.written import PRECAUTION_SHARE, RuleUse, has_unchanged, is_written
from saga.engine.play.episode import decide_frozen
from saga.engine.play.game import Game, actions_digest
from saga.engine.play.matching import match
from saga.engine.records import Array, Grid, Record, Records, assign, new_record, new_records
from saga.engine.rules.arrays import Reading
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import MOST_SEATS, WIN_PAYOFF, World

SEED_PLAN, BEST_PLAN, TRIAL_PLAN, OPPONENT_PLAN = range(-4, 0)  # the last of the game's plans
MOST_KEPT_CASES = 16


class RaceState(Record):
    running: bool
    asks_seed: bool  # in this episode
    asks_challenger: bool
    changed: bool  # the challenger would have acted otherwise in it
    payoff: float  # the champion's, and its moves
    moves: int
    seed: int  # which of the run's is in SEED_PLAN
    seed_moves: int  # on which it has been asked
    case: int
    fresh_case: int
    kept: int  # cases ever kept
    kept_played: int
    overridden_at: int  # the episode in which the list of overridden rules last changed


@by_reference
class Race(NamedTuple):
    state: RaceState
    evidence: Evidence
    uses: Records[RuleUse]
    written: Array  # bool[seed, place]
    kept: Array  # the latest cases that a challenger lost badly
    messages: Grid[Reading]  # the lists of the seed and of the challenger, while they are asked
    posted: Array  # their lengths


def new_race(game: Game, world: World, seeds: Sequence[Plan], first_case: int) -> Race:
    state, evidence = new_record(RaceState), new_record(Evidence)
    state.fresh_case, evidence.all_cases = first_case, world.cases or 0
    evidence.most_loss = WIN_PAYOFF * world.pays_only_wins
    places = int(game.plans[SEED_PLAN].room) + 1
    written = np.ones((len(seeds), places), bool)  # beyond its own, others' locked rules
    for row, seed in zip(written, seeds, strict=True):
        row[: len(seed.rules)] = [is_written(rule) for rule in seed.rules]
        row[len(seed.rules) :] = row[: len(seed.rules)].any()
    kept, posted = np.zeros(MOST_KEPT_CASES, np.int64), np.zeros(2, np.int64)
    messages = new_records(Reading, (2, game.messages.shape[1]))
    return Race(state, evidence, new_records(RuleUse, places), written, kept, messages, posted)


@kernel
def _decide(game: Game) -> np.uint64:
    """Let the seated plan choose, and give a digest of its actions."""
    game.board.turn.chosen = 0
    decide_frozen(game)
    return actions_digest(game)


@kernel
def _swap_messages(game: Game, race: Race, row: int) -> None:
    seat = game.seats[0]
    for place in range(max(seat.messages, race.posted[row])):
        one, other = game.messages[0, place], race.messages[row, place]
        one.bits, one.wild, other.bits, other.wild = other.bits, other.wild, one.bits, one.wild
    seat.messages, race.posted[row] = race.posted[row], seat.messages


@kernel
def _ask(game: Game, race: Race, plan: int) -> np.uint64:
    """Give what a plan that is not playing would do, with its own messages."""
    seat, state, asked = game.seats[0], game.play_state, game.plans[plan]
    seated, uncovered, row = seat.plan, seat.uncovered, int(plan == TRIAL_PLAN)
    seat.plan, state.aside = len(game.plans) + plan, MOST_SEATS + row
    _swap_messages(game, race, row)
    if plan == SEED_PLAN:
        match(game, asked, False)
        for candidate in game.candidates[: state.candidates]:
            race.uses[candidate.rule - asked.first].matches += 1
    digest = _decide(game)
    _swap_messages(game, race, row)
    seat.plan, seat.uncovered, state.aside = seated, uncovered, 0
    return digest


@kernel
def decide_on_trial(game: Game, race: Race) -> None:
    """Choose a frozen plan's move, for whichever seat has it."""
    state, seed = race.state, game.plans[SEED_PLAN]
    asks_seed = state.asks_seed and not game.board.turn.seat
    asks_challenger = state.asks_challenger and not game.board.turn.seat
    written = challenging = np.uint64(0)
    if asks_seed:
        written = _ask(game, race, SEED_PLAN)
        state.seed_moves += 1
        for place in range(game.play_state.candidates):
            race.uses[game.candidates[place].rule - seed.first].last_move = state.seed_moves
        if not game.play_state.candidates:
            race.uses[seed.count].last_move = state.seed_moves
    if asks_challenger:
        challenging = _ask(game, race, TRIAL_PLAN)
    played = _decide(game)
    state.changed |= asks_challenger and challenging != played
    for place in range(seed.count + 1 if asks_seed else 0):
        use = race.uses[place]
        if use.last_move == state.seed_moves:
            use.fires += 1
            use.met += 1
            use.departed += challenging != written
            use.overridden += challenging != written and played == written


@kernel
def seat(game: Game, race: Race, plan: int, asks_seed: bool) -> None:
    """Let one of the last plans play the next episode."""
    state = race.state
    game.seats[0].plan = len(game.plans) + plan
    state.asks_seed, state.asks_challenger = asks_seed, plan == BEST_PLAN
    for row in range(len(race.posted)):
        race.posted[row] = 1
        race.messages[row, 0].bits, race.messages[row, 0].wild = game.play_state.start_message, 0


@kernel
def _next_case(game: Game, race: Race) -> None:
    state = race.state
    state.changed, state.case = False, state.fresh_case
    if state.kept_played < min(state.kept, MOST_KEPT_CASES):
        state.case = race.kept[state.kept_played]
    seat(game, race, BEST_PLAN, game.plans[SEED_PLAN].count > 0)


@kernel
def begin_race(game: Game, race: Race, limit: int, simpler: bool) -> None:
    race.state.running, race.state.kept_played = True, 0
    race.evidence.limit, race.evidence.simpler = limit, simpler
    clear_evidence(race.evidence)
    for use in race.uses:
        use.met = use.departed = use.overridden = 0
    _next_case(game, race)


@kernel
def _rarest_overridden(game: Game, race: Race) -> float:
    """Give the least share of the moves among the written rules at stake, or 2 if none is."""
    seed, rarest = game.plans[SEED_PLAN], 2.0
    for place in range(seed.count + 1 if seed.count else 0):
        use = race.uses[place]
        share, at_stake = use.fires / max(race.state.seed_moves, 1), use.overridden > 0
        if not at_stake and place < seed.count and share < PRECAUTION_SHARE:
            # Its moves may not have come up in this race.
            is_kept = has_unchanged(game.rules, game.plans[TRIAL_PLAN], seed.first + place)
            at_stake = not (is_kept or use.overridden_at)
        if use.written and at_stake:
            rarest = min(rarest, share)
    return rarest


@kernel
def count_race_episode(game: Game, race: Race) -> int:
    """Count the episode just played, seat the plan that plays next, and give the verdict."""
    state, evidence, payoff = race.state, race.evidence, game.board.turn.payoff[0]
    if state.asks_challenger:
        state.payoff, state.moves = payoff, game.board.turn.moves
        if state.changed:
            seat(game, race, TRIAL_PLAN, False)
            return PLAY_ON
    if state.case != state.fresh_case:
        state.kept_played += 1
        add_kept_case(evidence, state.payoff, payoff)
    else:
        state.fresh_case += 1
        add_case(evidence, state.payoff, payoff, state.changed, state.moves)
        if is_bad_loss(evidence, state.payoff - payoff) and not evidence.all_cases:
            race.kept[state.kept % MOST_KEPT_CASES] = state.case
            state.kept, state.kept_played = state.kept + 1, state.kept_played + 1
    evidence.share = _rarest_overridden(game, race)
    evidence.written = evidence.share <= 1
    _next_case(game, race)
    return verdict(evidence)


@kernel
def note_overrides(race: Race, episode: int) -> None:
    """Keep the evidence of a race that was won against each written rule that it overrode."""
    for use in race.uses:
        if use.written and use.overridden:
            assign(use.evidence, race.evidence)
            use.overridden_at = race.state.overridden_at = episode
        elif use.overridden_at and use.met and not use.departed:
            use.overridden_at, race.state.overridden_at = 0, episode
