"""Writing the plan that the model suggests. It is seldom done, so it is numpy and not a kernel."""

from collections.abc import Sequence

import numpy as np

from saga.engine.history.events import Operator
from saga.engine.learners.plus.champion import BASE, CHILD
from saga.engine.learners.plus.search.screening import price_of_rule
from saga.engine.learners.plus.search.state import Search
from saga.engine.learners.plus.search.tabular.axes import Axis, axes_of
from saga.engine.learners.plus.search.tabular.fitting import Fitter, Sketch
from saga.engine.learners.plus.search.tabular.value_iteration import SolvedModel
from saga.engine.operators.pins import put_leaders_first
from saga.engine.operators.plan_level import copy_plan
from saga.engine.operators.workspace import adopt, shift_rule, start_orphan, term
from saga.engine.records import Array, assign
from saga.engine.rounding import shortened
from saga.engine.rules import conditions
from saga.engine.rules.arrays import CYCLIC, LINEAR, NOTHING
from saga.engine.rules.conditions.term import Term
from saga.engine.rules.measures import blank_condition
from saga.engine.rules.plan import DEFAULT_STRENGTH


def _bound(made: Term, axis: Axis, held: Array, width: float) -> None:
    """Set bounds at the edges of the bins held or, past the last that was seen, leave them open."""
    inside = np.isin(np.arange(len(axis.values)), axis.levels[held])
    low = axis.values[(inside & ~np.roll(inside, 1)).argmax()] - width / 2
    high = axis.values[::-1][(inside & ~np.roll(inside, -1))[::-1].argmax()] + width / 2
    if width:
        low, high = (shortened(round(end / width) * width, 12) for end in (low, high))
    is_line = made.domain.kind == LINEAR
    made.condition.low = made.domain.low if is_line and inside[0] else low
    made.condition.high = made.domain.high if is_line and inside[-1] else high


def _draft(search: Search, sketch: Sketch, axes: Sequence[Axis]) -> None:
    workspace, model, game = search.workspace, search.model, search.workspace.game
    draft = start_orphan(workspace, DEFAULT_STRENGTH)
    game.rules.heads[draft].actions = 1
    assign(game.rules.actions[draft, 0], model.choices[sketch.choice])
    tested = {
        a.sensor: (a, held) for a, held in zip(axes, sketch.held, strict=True) if not held.all()
    }
    for sensor, (axis, held) in tested.items():
        made = term(workspace, draft, blank_condition(game.rules, game.tables, draft, sensor))
        if made.domain.kind in (LINEAR, CYCLIC):
            _bound(made, axis, held, model.widths[sensor])
            continue
        seen = np.asarray(model.readings)[: len(held), sensor][sketch.acts]
        first, *others = np.unique(seen)
        conditions.pinpoint(made, first)
        for reading in others:
            conditions.admit(made, reading)


def distil(search: Search) -> None:
    """Make CHILD the plan that the model suggests, ahead of any written rules."""
    workspace, model, game = search.workspace, search.model, search.workspace.game
    child, made = game.plans[CHILD], 0
    copy_plan(game.rules, workspace.operator_state, child, game.plans[BASE])
    axes = list(axes_of(model.readings[: model.exploration.states], game.tables))
    solved = SolvedModel(model, search.parameters.table_discount)
    model.states["greedy_choices"][: model.exploration.states] = 1 << solved.regret.argmin(axis=1)
    fitter = Fitter(solved, axes, price_of_rule(search, True), child.room - child.count)
    for sketch in fitter.fit():
        _draft(search, sketch, axes)
        rule = adopt(workspace, child, Operator.NEW_RULE, 0.0, NOTHING)
        if rule != NOTHING:
            shift_rule(game.rules, workspace.operator_state, rule, child.first + made)
            made += 1
    if child.has_pinned:
        put_leaders_first(game.rules, workspace.operator_state, child)
