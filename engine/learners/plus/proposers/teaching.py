"""Turning a teacher's moves into rules, in the situations that the rules themselves reach.

The teacher plays first. After that the plan plays, and the teacher only says what it would have
done (DAgger: Ross, Gordon and Bagnell, 2011).
"""

from collections import Counter
from typing import NamedTuple, cast

import numpy as np

from saga.engine.common.settings import Value, as_text
from saga.engine.dice import PRACTICE
from saga.engine.export import actions_text
from saga.engine.learners.plus.distilling.advice import Demonstrations
from saga.engine.learners.plus.distilling.students import Students
from saga.engine.learners.plus.editing import in_order
from saga.engine.learners.plus.experience import Moves, joined
from saga.engine.learners.plus.player import Batch
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge
from saga.engine.learners.plus.state import State, Turn
from saga.engine.records import Array
from saga.engine.rules.decoding import plain_value
from saga.engine.rules.plan import Plan, Rule

MOST_DIFFERENCES, MOST_SHOWN = 3, 8
NEAR = 0.25  # of the gap between two of a number's choices: a value so near agrees
CAUSE = "The plan did otherwise than the teacher here."


class Lesson(NamedTuple):
    """News for the history: how the plan fitted to the teacher agrees with it."""

    agreement: float
    moves: int
    differences: list[str]


class Teaching(Proposer):
    parameter = "teacher"

    def __init__(self) -> None:
        self._students, self._lessons = Students(), 0
        self._student: Plan | None = None
        self._taught: list[Moves] = []  # with the teacher's actions in place of those taken

    def weight(self, state: State) -> float:
        return 1000.0 * bool(state.task.teacher and self._lessons < state.parameters.lessons)

    def turn(self, state: State) -> Turn[None]:
        teacher, began = state.task.teacher, len(self._taught)
        until = state.moves + state.parameters.lesson_moves
        assert teacher
        actor, count = teacher.leading(not self._student), 2
        while state.moves < until:
            plan, moves = self._student or state.champion.plan, state.moves
            batch = Batch(plan, state.fresh_cases(count), PRACTICE, actor=actor)
            (played,) = yield from state.play(batch)
            assert played.moves
            assert played.advice is not None
            self._taught.append(played.moves._replace(done=played.advice))
            count = max(count * (until - state.moves) // max(state.moves - moves, 1) // 2, 2)
        self._lessons += 1
        if self._student:
            lesson = _compared(state, self._student, joined(self._taught[began:]))
            state.news.append(lesson)
            if lesson.agreement >= state.parameters.agreement:
                self._lessons = state.parameters.lessons
        taught = joined(self._taught)
        if self._lessons >= state.parameters.lessons or not taught.rows:
            self._taught = []
            return
        rows = np.sort(state.rng.permutation(taught.rows)[: 2 * state.parameters.situations])
        advice = Demonstrations(taught.done[rows], state.task.choices)
        self._student = self._students.fit(state, taught, rows, advice)[0]
        yield from challenge(state, Challenger(self._student, CAUSE, screened=True))


def _compared(state: State, plan: Plan, taught: Moves) -> Lesson:
    """Compare a plan with the teacher, on moves to which it was not fitted."""
    choices, plan = state.task.choices, in_order(plan, state.task.world.schema)
    seen = state.situations(plan, taught)
    ours, theirs = (
        choices.positions(seen.decisions(plan.rules).done.T),
        choices.positions(taught.done),
    )
    differs = (np.abs(ours - theirs) > NEAR).any(axis=1)

    def said(positions: Array) -> str:
        actions = [action for each in positions if (action := choices.actions[round(each)])]
        about = "about " * bool((np.asarray(positions) % 1).any())
        return (
            about + actions_text(Rule(actions=tuple(actions)), seen.schema)
            if actions
            else "nothing"
        )

    rows = np.flatnonzero(differs)
    kinds = Counter((tuple(ours[row].round()), tuple(theirs[row].round())) for row in rows)
    differences = []
    for (own, other), count in kinds.most_common(MOST_DIFFERENCES):
        alike = rows[
            (ours[rows].round() == own).all(axis=1) & (theirs[rows].round() == other).all(axis=1)
        ]
        row = alike[len(alike) // 2]
        values = zip(seen.schema.sensors, taught.values[row].tolist(), strict=True)
        shown = [
            (each.name, plain_value(each, float(f"{value:.3g}"), 0))
            for each, value in values
            if value == value
        ]
        example = ", ".join(
            f"{name} = {as_text(cast(Value, value))}" for name, value in shown[:MOST_SHOWN]
        )
        differences.append(
            f"On {count / taught.rows:.1%} of the moves the teacher does {said(theirs[row])} "
            f"and the plan {said(ours[row])}, as when {example}."
        )
    return Lesson(1 - float(differs.mean()) if taught.rows else 1.0, taught.rows, differences)
