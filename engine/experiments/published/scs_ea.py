"""SCS-EA on its three problems, each in the configuration that won there (Fairley 4.5)."""

from functools import partial
from itertools import product

from saga.engine.common.settings import Value
from saga.engine.experiments.agreement import shown, typical
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.published import example
from saga.engine.experiments.published.saga_runs import late
from saga.engine.experiments.rule_runs import Runs
from saga.engine.learners.classifier.presets import MESSAGES
from saga.engine.rules.plan import Action, Condition, Plan, Rule
from saga.engine.rules.schema import INTERNAL

GENERAL, SEQUENTIAL = "1101110101", "1110000111"
NO_OPERATORS = "0000000001"
_CODES = ("000", "001", "010", "011", "101", "110")
EVERY_STEP = Plan(  # for sp1: any action after any other, so that no rule needs to be found
    tuple(
        Rule((Condition(INTERNAL, (heard,)),), (Action("action", code),), f"0{code}")
        for heard, code in product(["1111", *(f"0{code}" for code in _CODES)], _CODES)
    ),
    messages=MESSAGES,
    resolve="total",
    specificity="whole",
)


def _runs(world: str, config: str, *seeds: Plan | str, **parameters: Value) -> Runs:
    return Runs(
        world,
        measures=[partial(late, episodes=2000)],
        learner="scs-ea",
        seeds=seeds,
        options={"win_bonus": 0} if world == "clp1" else {},  # the critic of 4.4.4
        parameters={"config": config, "trial_gap": 0, **parameters},
    )


_WINNERS = {"cp1": GENERAL, "sp1": SEQUENTIAL, "clp1": GENERAL}
_ROOMY: dict[str, Value] = {"max_rules": 100, "period": 20, "auction": "deterministic"}
_WHY = {
    **{f"{w}, 100 rules": _runs(w, config, **_ROOMY) for w, config in _WINNERS.items()},
    "sp1, from every possible step": _runs("sp1", SEQUENTIAL, EVERY_STEP),
    "clp1, from a winner": _runs("clp1", GENERAL, example("clp1-bits")),
    "clp1, from a winner, no operators": _runs("clp1", NO_OPERATORS, example("clp1-bits")),
}
EXPERIMENTS = (
    Experiment(
        "scs-ea",
        "SCS-EA in its best configurations",
        "Fairley 4.5; Figures 4.3 to 4.5",
        f"scs-ea learns for 10,000 episodes from random rules: cp1 and clp1 under {GENERAL}, and "
        f"sp1 under {SEQUENTIAL}. The figure is the share of the last 2,000 that it wins. The "
        "other cells look for the reason why ours win less.",
        {world: _runs(world, config) for world, config in _WINNERS.items()} | _WHY,
        [
            Claim(
                "cp1",
                "a high level, which we take as 90% or more",
                typical("cp1", "late_win_rate", 0.9, 1.0),
            ),
            Claim("sp1", "100%", typical("sp1", "late_win_rate", 1.0)),
            Claim("clp1", "about 25%", typical("clp1", "late_win_rate", 0.25)),
            *(Claim(cell, "", shown(cell, "late_win_rate")) for cell in _WHY),
        ],
        [Plot("Share of episodes won", {world: (world, "win_curve") for world in _WINNERS})],
        "The thesis gives no size for the rule base, no strength for a new rule, and only examples "
        "of a threshold and a period. We use 20, 10, 50 and 5. More rules and a longer period "
        "help on cp1, and hardly at all elsewhere. Each "
        "published curve is one run of a configuration that was picked, as the best of 420, by "
        "one run's score.\n\n"
        f"On sp1, no operator of {SEQUENTIAL} ever gives a rule another action, so the random "
        "start must already hold all three steps, as about one in 80 of 20 rules does. "
        "Even then the rules for the later steps are "
        "mostly ruined while the first step is still wrong and nothing is paid: with every "
        "possible step in the plan, none succeeds.\n\n"
        "On clp1 the operators cannot keep a winning plan, let alone find one. New rules "
        "compete with its rules and take their places, and a single wrong move can lose the game. "
        "With the operators off, the same plan wins every game.",
    ),
)
