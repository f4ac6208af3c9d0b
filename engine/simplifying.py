"""Making any plan simpler without making it worse, by saga-plus's last step alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from saga.engine.analysis.diff import PlanDiff, plan_diff
from saga.engine.dice import check_seed
from saga.engine.jit import announcing
from saga.engine.learners.learner import Learning
from saga.engine.learners.plus.court import CHAMPION
from saga.engine.learners.plus.parameters import PARAMETERS
from saga.engine.learners.plus.search.cycle import search_until
from saga.engine.learners.plus.search.state import new_search
from saga.engine.pacing import Pace
from saga.engine.play.frozen import DEFAULT_EPISODES, score
from saga.engine.play.game import Game
from saga.engine.play.tally import Score
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.grouping import with_others_locked
from saga.engine.rules.plan import DEFAULT_STRENGTH, Plan
from saga.engine.rules.schema import Schema
from saga.engine.runs.log import drain
from saga.engine.settings import Value, settle
from saga.engine.sources import Source, Where, read_plans
from saga.engine.worlds import Trust

_ONE_OPPONENT = "It was tested against one opponent. What went may have been its answer to others."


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


def _kept_places(game: Game) -> list[int]:
    """Give the place in the original of each rule that is left, which is its identity."""
    held = game.plans[CHAMPION]
    return list(game.rules.heads["origin"]["identity"][held.first :][: held.count].tolist())


def _read_champion(game: Game, original: Plan, schema: Schema) -> Plan:
    """Give what is left of a plan. Its rules keep their labels, annotations and comments."""
    held, decoder, rules = game.plans[CHAMPION], Decoder(schema, original.bits), []
    for slot, place in enumerate(_kept_places(game), held.first):
        rule = original.rules[place]
        if (left := decoder.rule_at(game.rules, slot)).says != rule.says:
            rule = replace(
                rule, conditions=left.conditions, actions=left.actions, message=left.message
            )
        rules.append(rule)
    if held.ordered and original.select == "bid":  # strengths and ranges now have no part in play
        rules = [
            rule if rule.locked else replace(rule, strength=DEFAULT_STRENGTH) for rule in rules
        ]
        original = replace(original, select="first", resolve="highest", seen={})
    return replace(original, rules=tuple(rules))


def simplify(
    plan: Source,
    world: Where | None = None,
    *,
    options: Mapping[str, Value] | None = None,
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
    (original,), world = read_plans([plan], world, options, trust)
    before = score(original, world, episodes, seed, on_compile=on_compile)
    values = settle(PARAMETERS, {"max_rules": 1, "rule_price": 0}, "simplify", "parameter")
    search = new_search(world, with_others_locked([original], world.schema), values, seed)
    search.clock.only_simplify = True
    learning, log, pace = Learning(search_until, search), search.nursery.log, Pace()
    with announcing(on_compile):
        learning.compile()
    while not search.court.ending:
        with pace as batch:
            learning.advance(learning.episodes + batch)
        drain(log)
        on_progress(learning.episodes)
    simpler = _read_champion(search.nursery.game, original, world.schema)
    pairs = dict(enumerate(_kept_places(search.nursery.game)))
    changes = plan_diff(original, simpler, world.schema, pairs)
    after = score(simpler, world, episodes, seed) if changes else before
    note = _ONE_OPPONENT * (world.seats > 1 and bool(changes))
    return Simplified(original, simpler, world.schema, changes, before, after, note)
