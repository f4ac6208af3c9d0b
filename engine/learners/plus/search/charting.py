"""Turning the atlas's good choices into a plan: each rule covers as many places as it can."""

from saga.engine import conditions
from saga.engine.dice import below
from saga.engine.jit import kernel
from saga.engine.learners.plus.court import BASE, CHILD
from saga.engine.learners.plus.search.atlas import appraise
from saga.engine.learners.plus.search.state import Search
from saga.engine.operators.no_match import widen_to_match
from saga.engine.operators.nursery import adopt, shift_rule, start_orphan, term
from saga.engine.operators.pins import put_leaders_first
from saga.engine.operators.plan_level import copy_plan
from saga.engine.play.matching import holds
from saga.engine.records import assign
from saga.engine.rounding import shortened
from saga.engine.rules.arrays import NOTHING, TAG_SLOT, copy_rule, drop_condition
from saga.engine.rules.measures import blank_condition
from saga.engine.rules.plan import DEFAULT_STRENGTH
from saga.engine.runs.events import Operator

STARTS, LOOKS_PER_EFFORT = 12, 16


@kernel
def _visit(search: Search, place: int) -> None:
    readings = search.nursery.game.board.readings
    for sensor in range(len(readings)):
        assign(readings[sensor], search.atlas.readings[place, sensor])


@kernel
def _acts_at(search: Search, rule: int, choice: int, place: int) -> bool:
    """Say whether a rule would act at a place, if it came after those already made."""
    here, game = search.atlas.places[place], search.nursery.game
    if here.covered or not here.allowed >> choice & 1:
        return False
    _visit(search, place)
    for slot in range(TAG_SLOT + 1, game.rules.heads[rule].conditions):
        if not holds(game, rule, slot):
            return False
    return True


@kernel
def _keep_if_right(search: Search, draft: int, choice: int) -> None:
    """Keep the draft in the slot after it or, if it makes a bad choice anywhere, take it back."""
    atlas, survey, rules = search.atlas, search.atlas.survey, search.nursery.game.rules
    for step in range(survey.places):
        place = (survey.blocker + step) % survey.places
        if not atlas.places[place].good >> choice & 1 and _acts_at(search, draft, choice, place):
            survey.blocker = place
            search.clock.effort += step // LOOKS_PER_EFFORT
            copy_rule(rules, draft, draft + 1)
            return
    search.clock.effort += survey.places // LOOKS_PER_EFFORT
    copy_rule(rules, draft + 1, draft)


@kernel
def _grow(search: Search, start: int, choice: int) -> int:
    """Draft a rule for one place, and widen it all that it can be. Count the places it covers."""
    nursery, atlas, game = search.nursery, search.atlas, search.nursery.game
    draft, count = start_orphan(nursery, DEFAULT_STRENGTH), int(atlas.survey.places)
    game.rules.heads[draft].actions = 1
    assign(game.rules.actions[draft, 0], atlas.choices[choice])
    for sensor in range(atlas.readings.shape[1]):
        reading = atlas.readings[start, sensor]
        if reading.value == reading.value:
            slot = blank_condition(game.rules, game.tables, draft, sensor)
            conditions.pinpoint(term(nursery, draft, slot), reading)
    copy_rule(game.rules, draft + 1, draft)
    for step in range(1, count):
        place = (start + step) % count
        here = atlas.places[place]
        if here.good >> choice & 1 and not (here.covered or _acts_at(search, draft, choice, place)):
            _visit(search, place)
            widen_to_match(nursery, draft)
            _keep_if_right(search, draft, choice)
    for slot in range(game.rules.heads[draft].conditions - 1, TAG_SLOT, -1):
        drop_condition(game.rules, draft, slot)
        _keep_if_right(search, draft, choice)
    covered = 0
    for place in range(count):
        covered += _acts_at(search, draft, choice, place)
    return covered


@kernel
def _fill_bins(search: Search, draft: int, choice: int) -> None:
    """Move bounds from the middles of bins to their edges or, where that is right, all the way."""
    rules = search.nursery.game.rules
    for slot in range(TAG_SLOT + 1, rules.heads[draft].conditions):
        condition = rules.conditions[draft, slot]
        domain = search.nursery.game.tables.sensors[condition.sensor]
        width = search.atlas.widths[condition.sensor]
        if width:
            condition.low = shortened(round(condition.low / width - 0.5) * width, 12)
            condition.high = shortened(round(condition.high / width + 0.5) * width, 12)
            copy_rule(rules, draft + 1, draft)
            condition.low = domain.low
            _keep_if_right(search, draft, choice)
            condition.high = domain.high
            _keep_if_right(search, draft, choice)


@kernel
def _draw_open_place(search: Search) -> int:
    atlas, count = search.atlas, int(search.atlas.survey.places)
    start = below(search.nursery.desk.dice, count)
    for step in range(count):
        here = atlas.places[(start + step) % count]
        if here.good & here.allowed and not here.covered:
            return (start + step) % count
    return NOTHING


@kernel
def _draft_widest(search: Search) -> int:
    """Draft the best of a few rules. Give its choice, or NOTHING if every place has a rule."""
    atlas, best, most = search.atlas, (NOTHING, NOTHING), 0
    for _ in range(STARTS):
        start = _draw_open_place(search)
        if start == NOTHING:
            return NOTHING
        for choice in range(len(atlas.choices)):
            if (atlas.places[start].good & atlas.places[start].allowed) >> choice & 1:
                covered = _grow(search, start, choice)
                if covered > most:
                    best, most = (start, choice), covered
    _grow(search, best[0], best[1])
    _fill_bins(search, int(search.nursery.desk.draft), best[1])
    return best[1]


@kernel
def chart(search: Search) -> None:
    """Make CHILD the plan that the atlas suggests, ahead of any written rules."""
    nursery, atlas, game = search.nursery, search.atlas, search.nursery.game
    child, made = game.plans[CHILD], 0
    search.clock.effort += appraise(atlas) // LOOKS_PER_EFFORT
    copy_plan(game.rules, nursery.desk, child, game.plans[BASE])
    game.board.turn.seat = 0
    for place in range(atlas.survey.places):
        atlas.places[place].covered = False
    while child.count < child.room:
        choice = _draft_widest(search)
        if choice == NOTHING:
            break
        for place in range(atlas.survey.places):
            atlas.places[place].covered |= _acts_at(search, int(nursery.desk.draft), choice, place)
        rule = adopt(nursery, child, Operator.NEW_RULE, 0.0, NOTHING)
        if rule != NOTHING:
            shift_rule(game.rules, nursery.desk, rule, child.first + made)
            made += 1
    if child.has_pinned:
        put_leaders_first(game.rules, nursery.desk, child)
