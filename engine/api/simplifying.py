"""Making any plan simpler without making it worse.

Each edit is tried in play. Play against one opponent says nothing of the others, so unless the
caller has chosen one, a plan for two players is only pruned.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from saga.engine.analysis.diff import PlanDiff, plan_diff
from saga.engine.analysis.pruning import pruned
from saga.engine.analysis.shortening import Shortener
from saga.engine.analysis.smells import unused_names
from saga.engine.analysis.wording import rule_name
from saga.engine.catalogue import Trust
from saga.engine.common.plurals import listed
from saga.engine.dice import check_seed
from saga.engine.jit import announcing
from saga.engine.learners.written import is_written
from saga.engine.play.frozen import default_episodes, score
from saga.engine.play.tally import Score
from saga.engine.rules.grouping import with_others_locked
from saga.engine.rules.plan import DEFAULT_STRENGTH, Plan, Rule
from saga.engine.rules.schema import Schema
from saga.engine.runs.reader import Run
from saga.engine.runs.sources import Options, Source, Where, facing, read_plans, run_in

MOST_NAMED = 10
LAST_STAGES = 3  # that are scored, if the simplest turns out worse, before the safer ones
_SPENT = "It stopped at its limit of work, so simplifying the result may take out more."
_ONE_OPPONENT = "It was tested against one opponent. What went may have been its answer to others."
_ANY_OPPONENT = (
    "Only what changes no move against any opponent can go. Against a chosen opponent, more may."
)


@dataclass(frozen=True)
class Simplified:
    """`before` and `after` are scores on the same fresh episodes, and `after` is never lower."""

    original: Plan
    plan: Plan
    schema: Schema
    changes: PlanDiff
    before: Score
    after: Score
    note: str = ""  # what a user should know before taking the simpler plan
    untested: tuple[str, ...] = ()  # the written rules that stay, though play never showed why


def simplify(
    plan: Source,
    world: Where | None = None,
    *,
    options: Options = None,
    opponent: Source | None = None,
    episodes: int | None = None,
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
    episodes = default_episodes(world) if episodes is None else episodes
    before = score(original, world, episodes, seed, on_compile=on_compile)
    (guarded,) = with_others_locked([original], schema)
    numbered = tuple(replace(rule, identity=place) for place, rule in enumerate(guarded.rules))
    guarded = replace(guarded, rules=numbered)
    is_named = opponent is not None or world.opponent_option in world.changed_options
    shortener = None
    if world.seats == 1 or is_named or (run and run.setup.opponent):
        written = {place for place, rule in enumerate(original.rules) if _is_written(rule, run)}
        with announcing(on_compile):
            shortener = Shortener(guarded, written, world, seed, on_progress)
            shortener.shorten()
        stages = _simplest_first(shortener.stages, shortener.harmless)
    else:
        stages = [pruned(guarded, schema)]

    for left in (*stages, guarded):
        simpler = _as_written(left, original)
        after = before if simpler == original else score(simpler, world, episodes, seed)
        if after.mean_payoff >= before.mean_payoff:
            break
    pairs = {place: rule.identity or 0 for place, rule in enumerate(left.rules)}
    changes = plan_diff(original, simpler, schema, pairs)
    if not shortener:
        return Simplified(original, simpler, schema, changes, before, after, _ANY_OPPONENT)
    untested = tuple(dict.fromkeys(rule_name(simpler, n) for n in shortener.untested(left)))
    notes = (
        _untested_note(untested),
        _ONE_OPPONENT * (world.seats > 1 and bool(changes)),
        _SPENT * shortener.is_spent,
    )
    note = " ".join(filter(None, notes))
    return Simplified(original, simpler, schema, changes, before, after, note, untested)


def _is_written(rule: Rule, run: Run | None) -> bool:
    """A run knows which of its rules began in a seed."""
    if run is None:
        return is_written(rule)
    own = (each for seed in run.seeds for each in seed.rules if is_written(each))
    return bool(rule.label) or any(each.says == rule.says for each in own)


def _simplest_first(stages: Sequence[Plan], harmless: int) -> list[Plan]:
    latest = range(len(stages))[: -LAST_STAGES - 1 : -1]
    return [stages[n] for n in sorted({*latest, harmless, 0}, reverse=True)]


def _untested_note(names: Sequence[str]) -> str:
    if not names:
        return ""
    why = "play showed no need, but a written rule may be there for a loss too rare to show."
    return f"Kept untested: {listed(list(names), most=MOST_NAMED)}. For each, {why}"


def _as_written(left: Plan, original: Plan) -> Plan:
    """Give the rules that are left their own locks again, and drop the names that none uses."""
    rules = []
    for rule in left.rules:
        old = original.rules[rule.identity or 0]
        rules.append(replace(rule, locked=old.locked, identity=old.identity))
    if left.select != original.select:  # strengths and ranges now have no part in play
        rules = [r if r.locked else replace(r, strength=DEFAULT_STRENGTH) for r in rules]
        left = replace(left, resolve="highest", seen={})
    unused = unused_names(left)
    lets = {name: formula for name, formula in left.lets.items() if name not in unused}
    params = {name: param for name, param in left.params.items() if name not in unused}
    return replace(left, rules=tuple(rules), lets=lets, params=params)
