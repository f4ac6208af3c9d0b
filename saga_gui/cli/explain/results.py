"""Questions about what a plan is paid: its worst cases, its costly moves, and its params."""

import math

from saga.engine.analysis.episodes import play_cases
from saga.engine.analysis.mistakes import costly_moves
from saga.engine.analysis.sensitivity import score_by_param
from saga.engine.analysis.survey import SURVEY_EPISODES
from saga.engine.analysis.wording import chosen_text, value_text
from saga.engine.common.numbers import estimate_text, number_text
from saga_gui.cli.explain.subject import Subject, named
from saga_gui.cli.terminal import print_columns

MOST_LISTED = 10


def worst(subject: Subject) -> None:
    given = subject.given
    played = play_cases(subject.plan, subject.world, given.episodes, given.seed, subject.progressed)
    rows = [["case", "payoff", "moves", *played.figures]]
    for case in played.worst_first[:MOST_LISTED]:
        numbers = [each[case] for each in (played.payoffs, played.moves, *played.figures.values())]
        rows.append([str(case), *("" if math.isnan(n) else number_text(n) for n in numbers)])
    print_columns(rows)


def mistakes(subject: Subject) -> None:
    given, schema = subject.given, subject.world.schema
    case = given.case or 0
    found = costly_moves(subject.plan, subject.world, case, given.seed, subject.progressed)
    if not found:
        print(f"In case {case}, no other action that was tried on any one move paid more.")
        return
    rows = [
        (f"{move + 1:,}", number_text(gain), chosen_text(own, schema), chosen_text(other, schema))
        for move, own, other, gain in found[:MOST_LISTED]
    ]
    print_columns([("move", "cost", "played", "better"), *rows])
    print(f"This is hindsight: case {case} played on from each move, with the same luck.")


def param(subject: Subject) -> None:
    given, plan = subject.given, subject.plan
    name = named("param", subject.words[0], plan.params)
    episodes = SURVEY_EPISODES if given.episodes is None else given.episodes
    how = episodes, given.seed, subject.progressed
    rows = [(name, "mean payoff", "gain on the same cases")]
    for value, score, gain in score_by_param(plan, subject.world, name, None, *how):
        against = "(as written)" if value == plan.params[name].value else gain.text()
        payoff = estimate_text(score.mean_payoff, score.payoff_interval)
        rows.append((value_text(value), payoff, against))
    print_columns(rows)
