"""Episodes that fill the atlas. A scout, a plan of one rule, heads for the least tried roads.

Where a world has few states, this finds what comparing whole episodes cannot: a long way to a
reward, and differences between two actions that are far smaller than the luck of an episode.
"""

from saga.engine.dice import PRACTICE, chance, uniform
from saga.engine.history.events import Operator
from saga.engine.jit import inlined, kernel
from saga.engine.learners.plus.champion import BASE, CHILD, decide_and_count, take_seat
from saga.engine.learners.plus.search.atlas import (
    Atlas,
    Road,
    lay_grid,
    locate,
    make_room,
    note_move,
)
from saga.engine.learners.plus.search.racing import is_good_enough
from saga.engine.learners.plus.search.state import Search
from saga.engine.learners.plus.search.traces import account
from saga.engine.operators.plan_level import take_after
from saga.engine.operators.workspace import adopt, start_orphan
from saga.engine.play.episode import play_episode
from saga.engine.play.matching import is_allowed
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.measures import measure
from saga.engine.rules.plan import DEFAULT_STRENGTH

# As shares of the search's patience. A grid is rough, so other ways get longer to succeed.
FIRST_ROUND, FIRST_ROUND_ON_A_GRID = 0.02, 0.06
ROUND_GROWTH = 1.5  # a round, and the gap after it, each add half to the effort so far
OBEDIENCE = 0.75  # the share of moves on which every other scout takes advice
FADING = 0.95  # of curiosity, with each move that it lies ahead


@kernel
def round_is_due(search: Search) -> bool:
    survey, clock = search.atlas.survey, search.clock
    first = clock.patience * (FIRST_ROUND_ON_A_GRID if survey.bins else FIRST_ROUND)
    is_time = survey.usable and clock.effort > max(survey.turn_at, first)
    return bool(is_time and not (survey.bins and is_good_enough(search)))


@kernel
def start_round(search: Search) -> None:
    workspace, survey = search.workspace, search.atlas.survey
    survey.running, survey.turn_at = True, int(ROUND_GROWTH * search.clock.effort)
    if not survey.episodes:
        lay_grid(search.atlas, workspace.game.tables.sensors)
    scout = workspace.game.plans[CHILD]
    take_after(scout, workspace.game.plans[BASE])
    scout.count = 0
    start_orphan(workspace, DEFAULT_STRENGTH)
    adopt(workspace, scout, Operator.NEW_RULE, 0.0, NOTHING)


@kernel
def end_round(search: Search) -> None:
    survey = search.atlas.survey
    survey.running, survey.turn_at = False, int(ROUND_GROWTH * search.clock.effort)


@kernel
def _curiosity(atlas: Atlas, road: Road) -> float:
    """A road is as interesting as it is untried, or as the places that it leads to."""
    ahead, link = 0.0, road.link
    while link:
        ahead += atlas.links[link].count * atlas.places[atlas.links[link].place].curiosity
        link = atlas.links[link].next
    return float(max(1.0 / (1 + road.tries), FADING * ahead / max(road.tries, 1)))


@kernel
def _choose(search: Search, place: int) -> int:
    atlas, game = search.atlas, search.workspace.game
    here, chosen, advised, most = atlas.places[place], 0, NOTHING, 0.0
    for choice in range(len(atlas.choices)):
        if not is_allowed(game, atlas.choices[choice]):
            continue
        here.allowed |= 1 << choice
        advised = choice if here.advice >> choice & 1 else advised
        tie_break = 1.0 - 1e-6 * uniform(search.workspace.operator_state.dice)
        curiosity = _curiosity(atlas, atlas.roads[place, choice]) * tie_break
        if curiosity > most:
            chosen, most = choice, curiosity
    here.curiosity = most
    # What a move does varies within a bin, so a grid must also be seen as a good plan crosses it.
    follows = atlas.survey.bins and atlas.survey.episodes % 2 and advised != NOTHING
    return (
        advised if follows and chance(search.workspace.operator_state.dice, OBEDIENCE) else chosen
    )


@inlined
def _scout(search: Search) -> None:
    game, atlas, survey = search.workspace.game, search.atlas, search.atlas.survey
    place = locate(atlas, game.workings.sensed)
    payoff = 0.0 if game.play_state.pays_only_wins else game.board.turn.payoff[0]
    if game.board.turn.moves:
        note_move(atlas, payoff - survey.payoff, place, False)
    else:
        atlas.places[place].starts += 1
    survey.place, survey.choice, survey.payoff = place, _choose(search, place), payoff
    rule = int(game.plans[CHILD].first)
    game.rules.heads[rule].actions = 1
    assign(game.rules.actions[rule, 0], atlas.choices[survey.choice])
    measure(game.rules, game.tables, rule)
    decide_and_count(game)


@kernel
def survey_episode(search: Search) -> None:
    game, survey = search.workspace.game, search.atlas.survey
    turn = game.board.turn
    take_seat(game, search.workspace.log, CHILD)
    play_episode(game, PRACTICE, survey.episodes % search.court.cases, _scout, search)
    note_move(search.atlas, turn.payoff[0] - survey.payoff, NOTHING, turn.moves >= survey.longest)
    survey.longest = max(survey.longest, turn.moves)
    survey.episodes += 1
    if survey.full:
        make_room(search.atlas, game.tables.sensors)
    account(search, CHILD)
