"""SAGA on Underwater Warfare Hide and Seek (Fairley 6.5.3)."""

import random

from saga.engine.api.evaluation import evaluate
from saga.engine.catalogue import make_world
from saga.engine.dice import EVALUATION
from saga.engine.experiments.agreement import exceeds, ratio, shown
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.jobs import Call, Figures, Recipe
from saga.engine.experiments.published.saga_runs import LATE_EPISODES, TABLE_6_3, saga_runs
from saga.engine.jit import interpreted
from saga.engine.play.episode import play_episode
from saga.engine.play.frozen import set_up_game
from saga.engine.play.game import Game, with_compiled_world
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Action, Plan, Rule

WORLD = "hide-and-seek"


def straight_away(seed: int) -> Figures:
    plan = Plan((Rule(actions=(Action("head_from_searcher", 180.0),)),), WORLD)
    return {"late_payoff": evaluate(plan, episodes=LATE_EPISODES, seed=seed).mean_payoff}


def random_course(seed: int) -> Figures:
    """No plan can draw a number, so this one is played from Python."""
    world, courses = make_world(WORLD), random.Random(seed)
    head = list(world.schema.action).index("head")

    def decide(game: Game) -> None:
        action, game.board.turn.chosen = game.board.chosen[0], 1
        action.name, action.value = head, courses.uniform(0, 360)

    evasions = 0.0
    with interpreted():
        game = with_compiled_world(set_up_game(Plan(), world, seed, None, measure_plan))
        for case in range(LATE_EPISODES):
            play_episode(game, EVALUATION, case, decide, game)
            evasions += game.board.turn.payoff[0]
    return {"late_payoff": evasions / LATE_EPISODES}


_LEARNED = {"6.2": saga_runs(WORLD, 10_000), "Table 6.3": saga_runs(WORLD, 10_000, **TABLE_6_3)}
_CELLS: dict[str, Recipe] = {
    **_LEARNED,
    "random": Call(random_course),
    "straight away": Call(straight_away),
}

EXPERIMENTS = (
    Experiment(
        "hide-and-seek",
        "SAGA on Hide and Seek",
        "Fairley 6.5.3",
        "Ten plans learn for 10,000 episodes, with the settings of 6.2 and then of Table 6.3. The "
        "evasions of their last 500 are held against 500 on a random course and 500 straight away.",
        _CELLS,
        [
            *(Claim(f"Evasions: {cell}", "", shown(cell, "late_payoff")) for cell in _CELLS),
            Claim(
                "Evasions under 6.2, over a random course's",
                "slightly more",
                ratio("6.2", "random", "late_payoff", 1, 1.2),
            ),
            Claim(
                "Evasions under Table 6.3, over a random course's",
                "1.4 times",
                ratio("Table 6.3", "random", "late_payoff", 1.3, 1.5),
            ),
            Claim("Table 6.3 beats 6.2", "yes", exceeds("Table 6.3", "6.2", "late_payoff")),
            Claim(
                "Straight away beats Table 6.3",
                "yes",
                exceeds("straight away", "Table 6.3", "late_payoff"),
            ),
        ],
        [Plot("Evasions", {cell: (cell, "payoff_curve") for cell in _LEARNED})],
        "Our runs do as well with the settings of 6.2 as the thesis's did only with those of "
        "Table 6.3. It blames a flood of coupled rules, and gives the rate at fault as P_UC = "
        "0.9, where 6.2 has 0.05; so its first run may not have had the settings that ours "
        "has. This world has no wins, and the thesis does not say what counts as a success in "
        "it. We count a payoff above the plan's form.",
    ),
)
