"""Losses too rare for a race to show, and too large to leave out of it."""

import numpy as np

from saga.engine.learners.plus.distilling.advice import regrets_of
from saga.engine.learners.plus.editing import in_order
from saga.engine.learners.plus.state import State
from saga.engine.rules.plan import Plan

MOST_DISASTERS = 64


def note_disasters(state: State) -> None:
    """Keep the moves that lost far more than a usual episode holds, if they are rare."""
    moves = state.experience.moves
    episodes = np.bincount(np.cumsum(moves.number == 0), np.abs(moves.reward))
    rows = np.flatnonzero(
        moves.reward < -state.parameters.disaster * np.median(episodes[episodes > 0]) / 2
    )
    is_rare = 0 < len(rows) < len(episodes) / state.parameters.disaster
    if is_rare:
        state.disasters = moves.at(rows[-MOST_DISASTERS:])
        state.disaster_rate = max(len(rows) / len(episodes), state.disaster_rate)


def expected_loss(state: State, plan: Plan) -> float:
    """Give what a plan stands to lose an episode in such situations, as the value model has it."""
    moves, choices = state.disasters, state.task.choices
    if not (moves and state.model):
        return 0.0
    done = (
        state.situations(plan, moves).decisions(in_order(plan, state.task.world.schema).rules).done
    )
    regrets = regrets_of(state.model.advantages(moves), moves.allowed, choices)
    chosen = choices.positions(done.T).round().astype(int)
    losses = np.take_along_axis(regrets, chosen, axis=1).sum(axis=1)
    # A small regret there is the model's noise. A large one is no more than was really lost.
    losses = np.where(
        losses > -moves.reward / state.parameters.disaster, np.minimum(losses, -moves.reward), 0
    )
    return float(losses.mean() * state.disaster_rate)
