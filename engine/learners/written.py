"""What a seed's written rules do in play, and keeping its precautions in a plan on trial."""

import math

from saga.engine.export.rules import bare_writer
from saga.engine.history.overrides import DEFAULT_MOVE, Override
from saga.engine.jit import kernel
from saga.engine.learners.verdict import FEWEST_WRITTEN_CASES, Evidence
from saga.engine.operators.workspace import Workspace, move_rule, shift_rule
from saga.engine.play.matching import bid_by
from saga.engine.play.tally import Z_95
from saga.engine.records import Record, Records
from saga.engine.rules.arrays import NOTHING, PlanHead, Rules
from saga.engine.rules.measures import measure
from saga.engine.rules.plan import Plan, Rule
from saga.engine.rules.schema import Schema

PRECAUTION_SHARE = 0.2  # a written rule that makes fewer of the moves may be one


class RuleUse(Record):
    """A seed's rule in the champion's episodes. The one after its last is the default move."""

    written: bool
    matches: int
    fires: int
    last_move: int  # on which it fired
    restored: bool  # to the plan on trial
    # The moves of this race on which it fired; the challenger did otherwise; and so did only that.
    met: int
    departed: int
    overridden: int
    overridden_at: int  # the episode of `evidence`, or 0 while the champion obeys the rule
    evidence: Evidence


def is_written(rule: Rule) -> bool:
    """Tell a person's rule from an exported learner's, which is bare and has a ragged strength."""
    is_marked = rule.label or rule.comments or rule.remark or rule.locked or rule.pinned
    return bool(is_marked or (2 * rule.strength) % 1 == 0)


def override_of(seed: Plan, place: int, schema: Schema, episode: int, race: Evidence) -> Override:
    """Describe a won race. The place after the seed's last is that of the default move."""
    name, text, cases = DEFAULT_MOVE, "", int(race.cases)
    if place < len(seed.rules):
        rule = seed.rules[place]
        name, text = rule.label or f"rule {place + 1}", bare_writer(schema, seed.tags)(rule)
    gain = float(race.gain) / cases
    variance = max(race.squares / cases - gain * gain, 0.0) / max(cases - 1, 1)
    error = 0.0 if cases == race.all_cases else Z_95 * math.sqrt(variance)
    return Override(name, text, episode, cases, int(race.changed), gain, error)


@kernel
def _slot_of(rules: Rules, plan: PlanHead, identity: int) -> int:
    for rule in range(plan.first, plan.first + plan.count):
        if rules.heads[rule].origin.identity == identity:
            return rule
    return NOTHING


@kernel
def has_unchanged(rules: Rules, plan: PlanHead, rule: int) -> bool:
    slot = _slot_of(rules, plan, rules.heads[rule].origin.identity)
    return bool(slot != NOTHING and rules.heads[slot].digest == rules.heads[rule].digest)


@kernel
def _choose_precautions(rules: Rules, seed: PlanHead, uses: Records[RuleUse], fires: float) -> bool:
    """Mark the written rules that fired less than so often, and say whether there are any.

    One that gives way to other rules means something else without them, so they are marked too.
    """
    found, last, lowest_bid = False, NOTHING, math.inf
    for place in range(seed.count):
        use, head = uses[place], rules.heads[seed.first + place]
        use.restored = use.written and not head.off and use.fires < fires
        found |= use.restored
        if use.restored and use.matches > use.fires:
            last, lowest_bid = place, min(lowest_bid, bid_by(head))
    for place in range(seed.count):
        head = rules.heads[seed.first + place]
        is_ahead = place < last if seed.ordered else bid_by(head) >= lowest_bid
        uses[place].restored |= is_ahead or head.lead != NOTHING
    return found


@kernel
def _room_in(rules: Rules, plan: PlanHead, start: int) -> int:
    """Give a new slot or, in a full plan, that of the weakest free rule from `start` on."""
    if plan.count < plan.room:
        plan.count += 1
        return int(plan.first + plan.count - 1)
    found, least = start, math.inf
    for rule in range(start, plan.first + plan.count):
        if rules.heads[rule].strength < least and not rules.heads[rule].locked:
            found, least = rule, rules.heads[rule].strength
    return found


@kernel
def _underbid(rules: Rules, plan: PlanHead, leaders: int) -> None:
    lowest, highest = math.inf, 0.0
    for place in range(plan.count):
        head = rules.heads[plan.first + place]
        if place < leaders:
            lowest = min(lowest, bid_by(head))
        elif not head.locked:
            highest = max(highest, bid_by(head))
    ceiling = lowest / 2 / (plan.messages if plan.totals else 1)
    for rule in range(plan.first + leaders, plan.first + plan.count):
        if highest > ceiling and not rules.heads[rule].locked:
            rules.heads[rule].strength *= ceiling / highest


@kernel
def restore_precautions(
    workspace: Workspace, plan: PlanHead, seed: PlanHead, uses: Records[RuleUse], moves: int
) -> None:
    """Put the seed's rare rules at the head of a plan, as written, so that it can win without them.

    Rare is against so many `moves`. With 0, only those too rare for any race to test are restored.
    """
    rules, state, placed = workspace.game.rules, workspace.operator_state, 0
    fires = max(PRECAUTION_SHARE * moves, float(FEWEST_WRITTEN_CASES))
    if not _choose_precautions(rules, seed, uses, fires):
        return
    for place in range(seed.count):
        if uses[place].restored:
            slot = _slot_of(rules, plan, rules.heads[seed.first + place].origin.identity)
            if slot == NOTHING:
                slot = _room_in(rules, plan, plan.first + placed)
            move_rule(rules, state, slot, seed.first + place)
            measure(rules, workspace.game.tables, slot)
            shift_rule(rules, state, slot, plan.first + placed)
            placed += 1
    if not plan.ordered:
        _underbid(rules, plan, placed)
