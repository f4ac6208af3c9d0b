"""Making any plan simpler without making it worse.

That is saga-plus's last step, which tries each edit in play. Play against one opponent says nothing
of the others, so unless the caller has chosen one, a plan for two players is only pruned.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from saga.engine.analysis.diff import PlanDiff, plan_diff
from saga.engine.analysis.pruning import pruned
from saga.engine.catalogue import Trust
from saga.engine.common.pacing import Pace
from saga.engine.common.settings import settle
from saga.engine.dice import check_seed
from saga.engine.history.log import drain
from saga.engine.jit import announcing
from saga.engine.learners.learner import Learning
from saga.engine.learners.plus.champion import CHAMPION
from saga.engine.learners.plus.parameters import PARAMETERS
from saga.engine.learners.plus.search.cycle import search_until
from saga.engine.learners.plus.search.state import new_search
from saga.engine.play.frozen import DEFAULT_EPISODES, score
from saga.engine.play.tally import Score
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.grouping import with_others_locked
from saga.engine.rules.plan import DEFAULT_STRENGTH, Plan
from saga.engine.rules.schema import Schema
from saga.engine.runs.sources import Options, Source, Where, facing, read_plans, run_in
from saga.engine.worlds.world import World

_ONE_OPPONENT = "It was tested against one opponent. What went may have been its answer to others."
_ANY_OPPONENT = (
    "Only what changes no move against any opponent can go. Against a chosen opponent, more may."
)


@dataclass(frozen=True)
class Simplified:
    """`before` and `after` are scores on the same fresh episodes, on which no edit was tested."""

    original: Plan
    plan: Plan
    schema: Schema
    changes: PlanDiff
    before: Score
    after: Score
    note: str = ""  # what a user should know before taking the simpler plan


def simplify(
    plan: Source,
    world: Where | None = None,
    *,
    options: Options = None,
    opponent: Source | None = None,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 1,
    trust: Trust = False,
    on_compile: Callable[[], None] = lambda: None,
    on_progress: Callable[[int], None] = lambda episodes: None,
) -> Simplified:
    """Drop, merge, widen and round whatever a plan plays as well without. Locked rules stay.

    Both plans are then scored on `episodes` episodes. `on_progress` hears the episodes played.
    """
    check_seed(seed)
    run = run_in(plan)
    (original,), world = read_plans([run or plan], world, options, trust)
    world, schema = facing(world, opponent), world.schema
    before = score(original, world, episodes, seed, on_compile=on_compile)
    (guarded,) = with_others_locked([original], schema)
    is_named = opponent is not None or world.opponent_option in world.changed_options
    if world.seats == 1 or is_named or (run and run.setup.opponent):
        with announcing(on_compile):
            left = _tidied(guarded, world, seed, on_progress)
        note = _ONE_OPPONENT * (world.seats > 1 and left != guarded)
    else:
        left, note = pruned(guarded, schema), _ANY_OPPONENT
    places = {rule.line: place for place, rule in enumerate(original.rules)}
    pairs = {place: places[rule.line] for place, rule in enumerate(left.rules)}
    simpler = _as_written(left, original, pairs.values())
    changes = plan_diff(original, simpler, schema, pairs)
    after = score(simpler, world, episodes, seed) if changes else before
    return Simplified(original, simpler, schema, changes, before, after, note)


def _tidied(plan: Plan, world: World, seed: int, on_progress: Callable[[int], None]) -> Plan:
    """Give what saga-plus leaves of a plan: bare rules, each with the `line` that it had."""
    values = settle(PARAMETERS, {"max_rules": 1, "rule_price": 0}, "simplify", "parameter")
    search = new_search(world, [plan], values, seed)
    search.clock.only_simplify = True
    learning, pace = Learning(search_until, search), Pace()
    learning.compile()
    while not search.court.ending:
        with pace as batch:
            learning.advance(learning.episodes + batch)
        drain(search.workspace.log)
        on_progress(learning.episodes)
    game, decoder, rules = (
        search.workspace.game,
        Decoder(world.schema, plan.bits, Definitions.of(plan)),
        [],
    )
    held = game.plans[CHAMPION]
    for slot in range(held.first, held.first + held.count):
        written = plan.rules[game.rules.heads[slot].origin.identity]
        left = decoder.rule_at(game.rules, slot)
        rules.append(written if left.says == written.says else replace(left, line=written.line))
    return replace(plan, rules=tuple(rules), select="first" if held.ordered else "bid")


def _as_written(left: Plan, original: Plan, places: Iterable[int]) -> Plan:
    """Give the rules that are left their labels, annotations and comments as they were."""
    written = (original.rules[place] for place in places)
    rules = [
        replace(old, conditions=new.conditions, actions=new.actions, message=new.message)
        for old, new in zip(written, left.rules, strict=True)
    ]
    if left.select != original.select:  # strengths and ranges now have no part in play
        rules = [r if r.locked else replace(r, strength=DEFAULT_STRENGTH) for r in rules]
        left = replace(left, resolve="highest", seen={})
    return replace(left, rules=tuple(rules))
