"""The rules with which a run begins. The seeds' rules take the first identities, in order."""

from collections.abc import Sequence

from saga.engine.common.errors import UsageError
from saga.engine.history.description import Edit
from saga.engine.history.events import Operator
from saga.engine.history.log import note_version
from saga.engine.jit import interpreted, kernel
from saga.engine.operators.group_constraint import CONSTRAINT_CODES, MODEL_SLOT
from saga.engine.operators.workspace import SPARE_SLOTS, OperatorState, Workspace, give_identity
from saga.engine.play.game import Game, new_game, with_room_for
from saga.engine.play.seating import check_seating
from saga.engine.play.tally import clear
from saga.engine.records import assign, new_record
from saga.engine.rules.arrays import NOTHING, ConditionRow, PlanHead, copy_rule
from saga.engine.rules.definitions import Definitions, harmonised
from saga.engine.rules.encoding import Encoder, member_words, write_settings
from saga.engine.rules.grouping import evolving
from saga.engine.rules.measures import measure, measure_plan
from saga.engine.rules.plan import SHARED_SETTINGS, Plan
from saga.engine.rules.program import NO_ROOM, Room
from saga.engine.worlds.world import World

MOST_CONDITION_BYTES = 10**9


def room_for(max_rules: int, seeds: Sequence[Plan]) -> int:
    """Let a plan hold any seed, the locked rules of all, and some that can still be learned."""
    locked = [sum(r.locked or r.pinned or r.off for r in seed.rules) for seed in seeds]
    sizes = [len(seed.rules) + sum(locked) - own for seed, own in zip(seeds, locked, strict=True)]
    return max(max_rules, sum(locked) + max_rules // 2 + bool(locked), *sizes)


def sensor_count(world: World, seeds: Sequence[Plan]) -> int:
    """Count what the rules of a run can test: the world's sensors, and the seeds' derived ones."""
    return len(world.schema.sensors) + len(Definitions.of(*harmonised(seeds)).derived)


def lay_out(
    world: World,
    seeds: Sequence[Plan],
    rooms: Sequence[int],
    first_seed: int,
    width: int,
    seed: int,
    spare: Room = NO_ROOM,
) -> tuple[Game, OperatorState]:
    """Set up a game and its operators for plans of `rooms` rules, with `width` conditions or more.

    The seeds go into the plans from `first_seed` on. The world's opponent, if it has one, takes
    the last slots, and will be seated in the plan that the caller gives to the second seat.
    `spare` is the least room for formulas and guards, if others than the seeds' will be loaded.
    """
    for name in SHARED_SETTINGS:
        if len({each.settings[name] for each in seeds}) > 1:
            agree = f"The seeds' select lines must agree on {name}"
            raise UsageError(f"{agree}, since their rules will mix.")
    seeds = harmonised(seeds)
    operator_state, like = new_record(OperatorState), seeds or [Plan()]
    check_seating(world, like[0], world.opponent)
    opponent = world.opponent or Plan(messages=1)
    operator_state.draft, operator_state.memory = sum(rooms), sum(rooms) + SPARE_SLOTS
    widest = max([width, *(len(rule.conditions) for each in seeds for rule in each.rules)])
    a_condition = ConditionRow.dtype.itemsize + 8 * member_words(world.schema)
    if 2 * operator_state.memory * widest * a_condition > MOST_CONDITION_BYTES:
        raise UsageError(
            f"Plans of {rooms[0]:,} rules of up to {widest:,} conditions need too much memory: "
            f"over {MOST_CONDITION_BYTES / 1e9:g} GB. Use fewer plans, a lower max_rules, a "
            "smaller seed or shorter lists of values."
        )
    definitions = Definitions.of(*seeds)
    room = spare.holding(definitions, Definitions.of(opponent))
    encoder = Encoder(world.schema, like[0].bits, room)
    rules = encoder.new_rules(
        2 * operator_state.memory + len(opponent.rules), [*seeds, opponent], width
    )
    messages = max(each.messages for each in (*like, opponent))
    game = new_game(world, encoder, rules, rooms, messages, seed)
    if world.opponent:
        game = _with_opponent(game, encoder, opponent)
    else:
        encoder.define(definitions, seat=1)  # for a plan that plays itself
    write_settings(game.plans, like[0])
    encoder.define(definitions)
    encoder.write_seen(seeds)
    for into, each in zip(game.plans[first_seed:], seeds, strict=False):
        encoder.write_plan(rules, into, each)
    if group := evolving(seeds, world.schema):
        starts = zip(game.plans["first"][first_seed:], seeds, strict=False)
        slots = [first + place for first, each in starts for place in range(len(each.rules))]
        operator_state.constraint = CONSTRAINT_CODES[group.by]
        operator_state.first_member = slots[group.places[0]]
    return game, operator_state


def _with_opponent(game: Game, encoder: Encoder, opponent: Plan) -> Game:
    seated, size = game.opponents[0], len(opponent.rules)
    seated.first, game.play_state.opponents = len(game.rules.heads) - size, 1
    encoder.define(Definitions.of(opponent), seat=1)
    encoder.write_seen([opponent])
    encoder.write_plan(game.rules, seated, opponent)
    with interpreted():
        measure_plan(game.rules, game.tables, seated)
    return with_room_for(game, size)


@kernel
def found(workspace: Workspace, plan: PlanHead, operator: Operator) -> None:
    """Start the history of every rule of a plan. One that `take_over` gave a past keeps it."""
    rules = workspace.game.rules
    for rule in range(plan.first, plan.first + plan.count):
        head = rules.heads[rule]
        measure(rules, workspace.game.tables, rule)
        head.expected = head.best_strength = head.strength
        head.origin.mate, head.lead = NOTHING, rule  # its slot gives the same order in every plan
        maker = Operator.EDIT if head.origin.operator == Operator.EDIT.value else operator
        if maker != Operator.EDIT:
            give_identity(workspace.operator_state, head, operator, 0)
            head.origin.founder, head.version = head.origin.identity, NOTHING
        note_version(workspace.log, rules, rule, maker, head.strength, 0.0)
        if workspace.operator_state.constraint and rule == workspace.operator_state.first_member:
            copy_rule(rules, workspace.operator_state.draft + MODEL_SLOT, rule)


def take_over(workspace: Workspace, earlier: Workspace, edit: Edit) -> None:
    """Let a learner that has not begun, seeded with an edited plan, go on with another's run."""
    log, game = workspace.log, workspace.game
    assign(log.counters, earlier.log.counters)
    log.pending[:], log.counters.ending, log.counters.move = earlier.log.pending, 0, 0
    clear(log.counters.audit)
    workspace.operator_state.identities = edit.identities
    seed = game.plans[game.plans["count"].argmax()]  # the others are still empty
    for head, past in zip(game.rules.heads[seed.first :], edit.origins, strict=False):
        origin = head.origin
        head.version, origin.identity, origin.founder, origin.born, origin.birth = past
        origin.operator = Operator.EDIT
