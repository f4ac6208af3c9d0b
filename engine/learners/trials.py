"""Finding the best plan: now and then a copy of a plan plays fixed cases, frozen.

If it does as well there as the best plan did, it races that plan on fresh cases. A trial advances
one episode at a time, so that a run can stop and resume anywhere in it.
"""

from collections.abc import Callable, Sequence
from typing import Any, Self

from saga.engine.history.description import Attachment
from saga.engine.history.log import note_champion
from saga.engine.history.overrides import attachment_of
from saga.engine.jit import kernel
from saga.engine.learners.learner import Learning
from saga.engine.learners.racing import (
    BEST_PLAN,
    SEED_PLAN,
    TRIAL_PLAN,
    Race,
    begin_race,
    count_race_episode,
    note_overrides,
    seat,
)
from saga.engine.learners.verdict import ACCEPT, PLAY_ON
from saga.engine.learners.written import override_of, restore_precautions
from saga.engine.operators.pins import ready_for_export
from saga.engine.operators.plan_level import copy_plan
from saga.engine.operators.workspace import Workspace
from saga.engine.play.tally import Tally, add_episode, clear
from saga.engine.records import Record, assign, new_record
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import World

RACE_TRIALS = 10  # a race may take this many times a trial's cases, or more as the run goes on
LEARNING_A_RACE_EPISODE = 4  # episodes by which each of a race's puts off the next trial
BOLD_EVERY = 4  # so many trials have one that may drop a precaution


class TrialState(Record):
    cases: int
    gap: int
    is_exact: bool  # those cases are all that the world has
    seeds: int  # they are tried first, as they were written
    seeds_tried: int
    begun: int
    wait: int  # episodes of learning until the next
    running: bool
    case: int  # to be played next
    source: int  # the plan that was copied
    tally: Tally
    best: Tally
    seed_is_best: bool


def new_trial(world: World, cases: int, gap: int, seeds: int) -> TrialState:
    trial = new_record(TrialState)
    trial.cases, trial.gap, trial.seeds = min(cases, world.cases or cases), gap, seeds
    trial.is_exact, trial.wait = trial.cases == world.cases, trial.cases * gap
    return trial


def trial_rooms(room: int, seeds: int) -> list[int]:
    """Give the rooms of the plans from SEED_PLAN to OPPONENT_PLAN."""
    return [room * bool(seeds), room, room, 0]


@kernel
def _take_as_seed(workspace: Workspace, race: Race, number: int) -> None:
    """Make the plan on trial the seed against whose written rules the others are judged."""
    game = workspace.game
    copy_plan(game.rules, workspace.operator_state, game.plans[SEED_PLAN], game.plans[TRIAL_PLAN])
    race.state.seed, race.state.seed_moves = number, 0
    for place in range(len(race.uses)):
        use = race.uses[place]
        use.written, use.matches, use.fires, use.last_move = race.written[number, place], 0, 0, 0


@kernel
def begin_trial(workspace: Workspace, trial: TrialState, race: Race, source: int) -> None:
    game, plan = workspace.game, workspace.game.plans[TRIAL_PLAN]
    copy_plan(game.rules, workspace.operator_state, plan, game.plans[source])
    trial.begun += 1
    is_first_seed = trial.seeds > 0 and not trial.seeds_tried
    if is_first_seed:
        _take_as_seed(workspace, race, 0)
    elif trial.seeds_tried == trial.seeds:
        ready_for_export(game.rules, plan)
        if not 0 < race.evidence.all_cases <= RACE_TRIALS * trial.cases:
            moves = race.state.seed_moves if trial.begun % BOLD_EVERY else 0
            restore_precautions(workspace, plan, game.plans[SEED_PLAN], race.uses, moves)
    clear(trial.tally)
    seat(game, race, TRIAL_PLAN, is_first_seed)
    trial.running, trial.source, trial.case, race.state.running = True, source, 0, False


@kernel
def _promote(workspace: Workspace, trial: TrialState, is_seed: bool) -> None:
    game, plan = workspace.game, workspace.game.plans[TRIAL_PLAN]
    copy_plan(game.rules, workspace.operator_state, game.plans[BEST_PLAN], plan)
    assign(trial.best, trial.tally)
    trial.seed_is_best = is_seed
    note_champion(workspace.log, game.rules, game.tables, plan, trial.source, trial.tally)


@kernel
def _end_trial(workspace: Workspace, trial: TrialState, race: Race, wins_a_tie: bool) -> None:
    game, tally, best = workspace.game, trial.tally, trial.best
    is_seed = trial.seeds_tried < trial.seeds
    trial.seeds_tried += is_seed
    if is_seed:
        if not best.episodes or tally.payoff > best.payoff:
            _promote(workspace, trial, True)
            if trial.seeds_tried > 1:
                _take_as_seed(workspace, race, trial.seeds_tried - 1)
        return
    merit, to_beat = (tally.payoff, tally.wins), (best.payoff, best.wins)
    is_better = not best.episodes or merit > to_beat or (merit == to_beat and wins_a_tie)
    if not best.episodes or (trial.is_exact and not trial.seeds):
        if is_better:
            _promote(workspace, trial, False)
    elif is_better if trial.is_exact else tally.payoff >= best.payoff:
        limit = max(RACE_TRIALS * trial.cases, workspace.log.counters.episodes // trial.gap)
        is_smaller = game.plans[TRIAL_PLAN].count < game.plans[BEST_PLAN].count
        begin_race(game, race, limit, wins_a_tie and (is_smaller or trial.is_exact))
        trial.running, trial.case = True, race.state.case


@kernel
def count_case(workspace: Workspace, trial: TrialState, race: Race, wins_a_tie: bool) -> None:
    """Count the episode just played, and go on to the next, to a race or to a new best plan."""
    counters = workspace.log.counters
    counters.trial_episodes += 1
    if not race.state.running:
        add_episode(trial.tally, workspace.game)
        trial.case, trial.running = trial.tally.episodes, trial.tally.episodes < trial.cases
        seat(workspace.game, race, TRIAL_PLAN, race.state.asks_seed)
        if not trial.running:
            _end_trial(workspace, trial, race, wins_a_tie)
        return
    outcome = count_race_episode(workspace.game, race)
    if trial.is_exact and race.evidence.cases < trial.cases:  # it is known to be no worse
        outcome = PLAY_ON
    trial.case, trial.running = race.state.case, outcome == PLAY_ON
    trial.wait += LEARNING_A_RACE_EPISODE
    if outcome == ACCEPT:
        note_overrides(race, counters.now)
        _promote(workspace, trial, False)


class Racing(Learning):
    """A learner with trials. It attaches the overridden rules whenever a race changes them."""

    def __init__(
        self, learn_until: Callable[[Any, int], None], state: Any, workspace: Workspace, race: Race
    ) -> None:
        super().__init__(learn_until, state, workspace)
        self._race, self._given = race, 0  # the episode of the list that the run has

    def naming_rules_of(self, seeds: Sequence[Plan], world: World) -> Self:
        self._seeds, self._schema, self._side = seeds, world.schema, world.side
        return self

    def restore(self, saved: bytes) -> None:
        super().restore(saved)
        self._given = int(self._race.state.overridden_at)

    def take_attachments(self) -> list[Attachment]:
        race = self._race
        if self._given == race.state.overridden_at:
            return []
        self._given, seed = int(race.state.overridden_at), self._seeds[race.state.seed]
        overrides = (
            override_of(seed, place, self._schema, int(use.overridden_at), use.evidence)
            for place, use in enumerate(race.uses)
            if use.overridden_at
        )
        return [attachment_of(overrides, self._given, self._side)]
