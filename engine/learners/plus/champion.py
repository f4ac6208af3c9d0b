"""The champion, which both of saga-plus's methods serve: its promotion and its audit."""

from collections.abc import Sequence

from saga.engine.common.errors import UsageError
from saga.engine.dice import AUDIT, LEARNER, reseed
from saga.engine.history.events import Operator
from saga.engine.history.log import (
    Counters,
    Log,
    new_log,
    note_champion,
    note_rule,
    open_episode,
    snapshot,
    snapshots_due,
)
from saga.engine.jit import kernel
from saga.engine.learners.seeds import found, lay_out, room_for, sensor_count
from saga.engine.operators.pins import mark_leaders
from saga.engine.operators.plan_level import copy_plan, inherit_locked, take_after
from saga.engine.operators.workspace import Workspace, move_rule, revise
from saga.engine.play.competition import rank
from saga.engine.play.episode import decide_frozen, play_episode
from saga.engine.play.game import Game
from saga.engine.play.matching import bid_by
from saga.engine.play.tally import Tally, add_episode, clear
from saga.engine.records import Record, assign, new_record
from saga.engine.rules.arrays import NOTHING, PlanHead, RuleHead, Rules
from saga.engine.rules.plan import Plan
from saga.engine.rules.program import NO_ROOM, Room
from saga.engine.worlds.world import World

# The game's plans. BASE is the best seed as a `select first` plan, or else empty.
# A method's own plans come next, and the seeds last.
CHAMPION, CHILD, BASE, OPPONENT, OWN_PLANS = range(5)

PROVISIONAL = 1 << 40  # identities from here up belong to rules that no champion has had
UNRECORDED = 1 << 30  # and from here up, to those of plans that the run does not keep
MOST_CONDITIONS = 12  # in a learned rule
MOST_OWN_SLOTS = 4096
AUDIT_EVERY, LEAST_AUDIT, MOST_AUDIT = 20, 30, 10_000
PYTHON_COST = 10  # how much dearer a move is taken to be when the world is not compiled
NO_LIMIT = 1 << 62


class ChampionState(Record):
    started: bool
    seeds: int
    seed_rules: int
    identities: int
    cases: int  # how many different episodes there are
    move_cost: int
    lowest_payoff: float
    ending: int  # what the run will end with, once the last audit is done
    is_unaudited: bool  # another keeps its score
    audit_size: int
    audit_moves: int
    began: int  # the episode after which this search began, in a run of several
    loss_price: float  # what it counts against a plan that its opponent won


def new_champion_state(
    world: World,
    seeds: Sequence[Plan],
    max_rules: int,
    seed: int,
    own_rooms: Sequence[int],
    spare: Room = NO_ROOM,
) -> tuple[Workspace, ChampionState]:
    """Set up a game and log. `own_rooms` are the method's plans, in units of a whole plan."""
    if any(each.cycles > 1 or each.wired for each in seeds):
        raise UsageError(
            "saga-plus works on plans with cycles=1 and interface=tuples. The "
            "learners saga, scs1, scs-ea, cs and tcs can start from this one."
        )
    room, usual = room_for(max_rules, seeds), 1 + max((len(p.rules) for p in seeds), default=0)
    if usual > max_rules:  # a seed alone fills a plan
        room += max_rules // 2
    own = [min(room * units, max(MOST_OWN_SLOTS, 2 * room)) for units in own_rooms]
    rooms, state = ([room, room, room, 0, *own, *[room] * len(seeds)], new_record(ChampionState))
    width = MOST_CONDITIONS if world.one_move else 2 * (sensor_count(world, seeds) + spare.derived)
    game, operator_state = lay_out(
        world, seeds, rooms, OWN_PLANS + len(own), min(width, MOST_CONDITIONS), seed, spare
    )
    game.plans["ordered"][: OWN_PLANS + len(own)], game.seats[1].plan = True, OPPONENT

    state.seeds, state.move_cost = (len(seeds), 1 if world.compiled else PYTHON_COST)
    set_cases(state, world.cases or NO_LIMIT)
    return Workspace(game, new_log(game.rules, 1, room, usual), operator_state), state


def set_cases(state: ChampionState, cases: int) -> None:
    state.cases = cases
    state.audit_size = _whole_rounds(LEAST_AUDIT, cases) if cases < MOST_AUDIT else MOST_AUDIT


@kernel
def _whole_rounds(episodes: int, cases: int) -> int:
    """Round up, so that every case is played equally often."""
    return -(-episodes // cases) * cases


@kernel
def slot_near(rules: Rules, plan: PlanHead, identity: int, place: int) -> int:
    """Find a rule of a plan, looking first from a place onwards. Give its slot, or NOTHING."""
    for step in range(plan.count):
        rule = int(plan.first + (place + step) % plan.count)
        if rules.heads[rule].origin.identity == identity:
            return rule
    return NOTHING


@kernel
def slot_of(rules: Rules, plan: PlanHead, identity: int) -> int:
    return slot_near(rules, plan, identity, 0)


@kernel
def seed_plan(game: Game, state: ChampionState, number: int) -> int:
    return len(game.plans) - int(state.seeds) + number


@kernel
def rebase(workspace: Workspace, seed: PlanHead) -> None:
    """Make BASE a seed, in the order of its bids if it has bids."""
    game, base = workspace.game, workspace.game.plans[BASE]
    for place in range(seed.count):
        head = game.rules.heads[seed.first + place]
        game.candidates[place].rule = seed.first + place
        game.candidates[place].bid = 0.0 if seed.ordered else bid_by(head)
    rank(game.candidates, seed.count)
    take_after(base, seed)
    base.count, base.ordered = seed.count, True
    for place in range(seed.count):
        move_rule(
            game.rules, workspace.operator_state, base.first + place, game.candidates[place].rule
        )
        game.rules.heads[base.first + place].lead = place
    mark_leaders(game.rules, base)


@kernel
def start_from_seeds(workspace: Workspace, state: ChampionState) -> None:
    """Found the seeds, each with the locked rules of all. The first, if any, is the champion."""
    game, counters, operator_state = (
        workspace.game,
        workspace.log.counters,
        workspace.operator_state,
    )
    state.started, counters.allowance = True, NO_LIMIT
    reseed(operator_state.dice, game.play_state.seed, LEARNER, 0)
    seeds = game.plans[seed_plan(game, state, 0) :]
    for seed in seeds:
        found(workspace, seed, Operator.SEED)
    for seed in seeds:
        for other in seeds:
            inherit_locked(game.rules, operator_state, seed, other)
        mark_leaders(game.rules, seed)
    state.identities = state.seed_rules = operator_state.identities
    operator_state.identities = PROVISIONAL
    if state.seeds:
        rebase(workspace, seeds[0])
    clear(counters.audit)
    promote(workspace, state, seeds[0] if state.seeds else game.plans[BASE], counters.audit)


@kernel
def promote(workspace: Workspace, state: ChampionState, successor: PlanHead, tally: Tally) -> None:
    """Make a plan the champion, and only now write down how it came to differ from the last."""
    game, log = workspace.game, workspace.log
    rules, champion = game.rules, game.plans[CHAMPION]
    log.counters.allowance, log.counters.move = NO_LIMIT, 0
    for rule in range(champion.first, champion.first + champion.count):
        old = rules.heads[rule]
        new = slot_near(rules, successor, old.origin.identity, max(rule - champion.first - 1, 0))
        if new == NOTHING:
            note_rule(log, old, Operator.DELETE, 0.0)
            continue
        head = rules.heads[new]
        if head.digest == old.digest and head.origin.operator != Operator.REORDER.value:
            assign(head.origin, old.origin)  # changes that cancelled out are no news
            head.version = old.version
    log.counters.allowance = 0
    copy_plan(rules, workspace.operator_state, champion, successor)
    for rule in range(champion.first, champion.first + champion.count):
        head = rules.heads[rule]
        if head.origin.identity >= PROVISIONAL:
            head.origin.identity, head.strayed = state.identities, False
            state.identities += 1
        if head.origin.founder == NOTHING:
            head.origin.founder = head.origin.identity
    snapshot(log, rules, champion, CHAMPION)
    note_champion(log, rules, game.tables, champion, CHAMPION, tally)
    clear(log.counters.audit)


@kernel
def take_seat(game: Game, log: Log, number: int) -> None:
    """Let a plan play the next episode."""
    open_episode(log.counters, CHAMPION, 0)
    log.counters.allowance = 0  # a rule's versions are stored only if a champion has them
    game.seats[0].plan, plan = number, game.plans[number]
    for rule in range(plan.first, plan.first + plan.count):
        game.rules.heads[rule].uses = 0


@kernel
def decide_and_count(game: Game) -> None:
    decide_frozen(game)
    for place in range(game.play_state.candidates):
        game.rules.heads[game.candidates[place].rule].uses += 1


@kernel
def play_counting(game: Game, stream: int, case: int) -> None:
    play_episode(game, stream, case, decide_and_count, game)


@kernel
def close_episode(game: Game, log: Log, state: ChampionState) -> None:
    """Count the episode just played. If it was the champion's, note which of its rules fired."""
    counters, turn, champion = log.counters, game.board.turn, game.plans[CHAMPION]
    counters.episodes += 1
    counters.moves += turn.moves
    state.lowest_payoff = min(state.lowest_payoff, turn.payoff[0])
    if game.seats[0].plan == CHAMPION:
        for rule in range(champion.first, champion.first + champion.count):
            game.rules.heads[rule].fires += game.rules.heads[rule].uses
        if snapshots_due(counters) or counters.now <= counters.whole_until:
            snapshot(log, game.rules, champion, CHAMPION)


@kernel
def audit(game: Game, log: Log, state: ChampionState) -> None:
    """Play the champion on a case that decides nothing, so that its score flatters nobody."""
    take_seat(game, log, CHAMPION)
    play_counting(game, AUDIT, log.counters.audit.episodes)
    add_episode(log.counters.audit, game)
    log.counters.trial_episodes += 1
    state.audit_moves += game.board.turn.moves
    if log.counters.audit.episodes == state.audit_size:
        log.counters.next_snapshot = 0  # it may never play again, so note its rules now
    close_episode(game, log, state)


@kernel
def audit_is_due(counters: Counters, state: ChampionState) -> bool:
    """The champion is audited all along, so that a run stopped at any time has a score."""
    is_cheap = state.audit_moves * AUDIT_EVERY <= counters.moves  # its episodes may be the longest
    wanted = is_cheap and counters.audit.episodes < state.audit_size
    return bool(state.ending or (wanted and counters.episodes % AUDIT_EVERY == 0))


@kernel
def stop_learning(counters: Counters, state: ChampionState, ending: int) -> None:
    """Stop learning. What is left is an audit of up to a quarter of the episodes so far."""
    state.ending = ending
    if state.is_unaudited:
        return
    if state.cases >= MOST_AUDIT:
        state.audit_size = min(max((counters.episodes - state.began) // 4, LEAST_AUDIT), MOST_AUDIT)
    else:
        state.audit_size = _whole_rounds(
            max(counters.audit.episodes, state.audit_size), state.cases
        )


@kernel
def is_over(counters: Counters, state: ChampionState) -> bool:
    if counters.audit.episodes >= state.audit_size:
        counters.ending = state.ending
    return bool(counters.ending)


@kernel
def is_written(head: RuleHead, state: ChampionState) -> bool:
    """Say whether a rule came from a seed, though it may have been changed since."""
    return bool(head.origin.identity < state.seed_rules)


@kernel
def is_all_written(rules: Rules, plan: PlanHead, state: ChampionState) -> bool:
    for rule in range(plan.first, plan.first + plan.count):
        if not is_written(rules.heads[rule], state):
            return False
    return True


@kernel
def change(workspace: Workspace, state: ChampionState, rule: int, operator: Operator) -> None:
    """Put the draft in place of a rule, which repair can undo as far as the seed or champion."""
    head = workspace.game.rules.heads[rule]
    if not (is_written(head, state) or head.origin.changes):
        head.strayed = False
    if not head.strayed:
        workspace.game.rules.heads[workspace.operator_state.draft].best_strength = head.strength
    revise(workspace, rule, operator, 0.0)
