"""Episodes that fill the model. A plan of one rule heads for the least tried state-actions.

Where a world has few states, this finds what comparing whole episodes cannot: a long way to a
reward, and differences between two actions that are far smaller than the luck of an episode.
"""

from saga.engine.dice import PRACTICE, chance, uniform
from saga.engine.history.events import Operator
from saga.engine.jit import inlined, kernel
from saga.engine.learners.plus.champion import BASE, CHILD, decide_and_count, take_seat
from saga.engine.learners.plus.search.sampling import is_good_enough
from saga.engine.learners.plus.search.state import Search
from saga.engine.learners.plus.search.tabular.model import (
    StateAction,
    TabularModel,
    lay_grid,
    locate,
    make_room,
    note_move,
)
from saga.engine.learners.plus.search.traces import account
from saga.engine.operators.plan_level import take_after
from saga.engine.operators.workspace import adopt, start_orphan
from saga.engine.play.episode import play_episode
from saga.engine.play.matching import is_allowed
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.measures import measure
from saga.engine.rules.plan import DEFAULT_STRENGTH


@kernel
def round_is_due(search: Search) -> bool:
    exploration, parameters = search.model.exploration, search.parameters
    if not parameters.tabular_model:
        return False
    # A grid is rough, so other ways get longer to succeed.
    first = search.state.patience * (parameters.table_start * (3 if exploration.bins else 1))
    is_time = exploration.usable and search.state.effort > max(exploration.turn_at, first)
    return bool(is_time and not (exploration.bins and is_good_enough(search)))


@kernel
def start_round(search: Search) -> None:
    workspace, exploration = search.workspace, search.model.exploration
    set_running(search, True)
    if not exploration.episodes:
        lay_grid(search.model, workspace.game.tables.sensors)
    explorer = workspace.game.plans[CHILD]
    take_after(explorer, workspace.game.plans[BASE])
    explorer.count = 0
    start_orphan(workspace, DEFAULT_STRENGTH)
    adopt(workspace, explorer, Operator.NEW_RULE, 0.0, NOTHING)


@kernel
def set_running(search: Search, running: bool) -> None:
    """Begin a round, or the gap after one. Each makes the search so many times longer."""
    exploration, growth = search.model.exploration, search.parameters.table_growth
    exploration.running, exploration.turn_at = running, int(growth * search.state.effort)


@kernel
def _curiosity(model: TabularModel, pair: StateAction, discount: float) -> float:
    """A state-action is as interesting as it is untried, or as the states that it leads to."""
    ahead, transition = 0.0, pair.transition
    while transition:
        seen = model.transitions[transition]
        ahead += seen.count * model.states[seen.state].curiosity
        transition = seen.next
    return float(max(1.0 / (1 + pair.tries), discount * ahead / max(pair.tries, 1)))


@kernel
def _choose(search: Search, state: int) -> int:
    model, game, parameters = search.model, search.workspace.game, search.parameters
    dice = search.workspace.operator_state.dice
    here, chosen, greedy, most = model.states[state], 0, NOTHING, 0.0
    for choice in range(len(model.choices)):
        if not is_allowed(game, model.choices[choice]):
            continue
        here.allowed |= 1 << choice
        greedy = choice if here.greedy_choices >> choice & 1 else greedy
        tie_break = 1.0 - 1e-6 * uniform(dice)
        curiosity = _curiosity(model, model.pairs[state, choice], parameters.curiosity_discount)
        curiosity *= tie_break
        if curiosity > most:
            chosen, most = choice, curiosity
    here.curiosity = most
    # What a move does varies within a bin, so a grid must also be seen as a good plan crosses it.
    follows = model.exploration.bins and model.exploration.episodes % 2 and greedy != NOTHING
    return greedy if follows and chance(dice, parameters.p_greedy) else chosen


@inlined
def _explore(search: Search) -> None:
    game, model, exploration = search.workspace.game, search.model, search.model.exploration
    state = locate(model, game.workings.sensed)
    payoff = 0.0 if game.play_state.pays_only_wins else game.board.turn.payoff[0]
    if game.board.turn.moves:
        note_move(model, payoff - exploration.payoff, state, False)
    else:
        model.states[state].starts += 1
    exploration.state, exploration.payoff = state, payoff
    exploration.choice = _choose(search, state)
    rule = int(game.plans[CHILD].first)
    game.rules.heads[rule].actions = 1
    assign(game.rules.actions[rule, 0], model.choices[exploration.choice])
    measure(game.rules, game.tables, rule)
    decide_and_count(game)


@kernel
def explore_episode(search: Search) -> None:
    game, exploration = search.workspace.game, search.model.exploration
    turn = game.board.turn
    take_seat(game, search.workspace.log, CHILD)
    case = exploration.episodes % search.champion_state.cases
    play_episode(game, PRACTICE, case, _explore, search)
    at_limit = turn.moves >= exploration.longest
    note_move(search.model, turn.payoff[0] - exploration.payoff, NOTHING, at_limit)
    exploration.longest = max(exploration.longest, turn.moves)
    exploration.episodes += 1
    if exploration.full:
        make_room(search.model, game.tables.sensors)
    account(search, CHILD)
