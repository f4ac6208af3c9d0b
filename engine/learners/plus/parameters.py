"""The parameters of `saga-plus`. `saga sweep --vary` takes any of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from saga.engine.common.settings import Setting, Value
from saga.engine.learners.plus.search.parameters import SEARCH_PARAMETERS

_EVERYDAY = "max_rules", "confirm", "rule_price", "patience", "eras", "caution", "only_params"


def _parameter(default: float, meaning: str, low: float = -inf, high: float = inf) -> Any:
    return Setting("", default, meaning, low, high)


def _share(default: float, of: str) -> Any:
    return _parameter(default, f"The weight in the budget of {of}. 0 switches it off.", 0, 1000)


@dataclass(frozen=True)
class Parameters:
    values: Mapping[str, Value]  # of all that follow, and of the search's own

    max_rules: int = _parameter(300, "The most rules in a plan. It grows to fit a seed.", 1, 10_000)
    confirm: int = _parameter(
        10_000, "Fresh episodes that a plan must play faultlessly.", 1, 100_000
    )
    rule_price: float = _parameter(
        0.04,
        "Where payoffs are noisy, what a rule must add, in standard deviations of the payoff.",
        0,
        10,
    )
    patience: float = _parameter(1.0, "Scales how long to go on without progress.", 0.001, 1e6)
    eras: int = _parameter(20, "Where both sides learn, the most eras.", 1, 1000)
    caution: float = _parameter(
        1.0, "Where both sides learn, scales what a lost game costs.", 0, 1e6
    )

    only_params: bool = _parameter(False, "Tune the seed's params, and change nothing else.")

    aimed_changes: float = _share(1.0, "changes aimed at single moves")
    value_model: float = _share(1.0, "the value model")
    actor_critic: float = _share(1.0, "a policy of weighted sums and its critic")
    mending: float = _share(1.0, "mending the champion by a critic of its own moves")
    numbers: float = _share(1.0, "tuning the champion's numbers")
    sums: float = _share(1.0, "tuning a plan of weighted sums")
    splits: float = _share(1.0, "trying plans that split one reading")
    teacher: float = _share(1.0, "imitating a teacher")
    pruning: float = _share(1.0, "shortening the champion, and undoing its changes")
    audit_share: float = _parameter(
        0.06, "The share of moves that measure scores and strengths.", 0.001, 0.9
    )
    reward_for_gains: float = _parameter(
        2.0, "How many times more weight the proposer that has lately gained most gets.", 0, 100
    )
    race_share: float = _parameter(
        0.06, "The longest race, as a share of all the moves so far.", 0.001, 10
    )
    overtime: float = _parameter(
        5.0, "How many times longer a race may last if it overrides a written rule.", 1, 1000
    )
    real_gain: float = _parameter(
        0.04, "Gains renew patience when they add up to so many deviations of the payoff.", 0, 10
    )
    turn_share: float = _parameter(
        0.2, "A proposer's turn, as a share of its moves so far.", 0.001, 10
    )
    precaution: float = _parameter(
        0.15,
        "A written rule that makes less than this share of the moves is a precaution.",
        0,
        1,
    )

    card_rules: int = _parameter(
        8, "The most rules in a distilled plan. It grows to fit a seed.", 1, 1000
    )
    card_terms: int = _parameter(16, "The most times that it names a sensor, likewise.", 1, 10_000)
    sum_terms: int = _parameter(
        4,
        "The most sensors in a distilled let, or half those in an amount. 1 makes no sums.",
        1,
        12,
    )
    term_price: float = _parameter(
        0.002, "What a term must save, as a share of the regret of random moves.", 1e-9, 1
    )
    situations: int = _parameter(3000, "The situations to which a plan is fitted.", 100, 1_000_000)
    annealing: float = _parameter(
        30.0, "The steps of annealing a plan, for each move that may judge it.", 0, 10_000
    )
    judging: float = _parameter(
        0.35, "The moves for judging plans of long episodes, for each move of exploring.", 0, 100
    )
    scatter: float = _parameter(
        1.2, "The most deviations by which readings are shifted to distil the actor.", 0, 10
    )

    memory: int = _parameter(200_000, "The most recorded moves that are kept.", 1000, 10_000_000)
    width: int = _parameter(64, "The units in each of the value model's two layers.", 2, 1024)
    horizon: int = _parameter(15, "The moves that the model looks ahead at first.", 2, 100_000)
    discount: float = _parameter(
        0.995, "What a reward keeps for each move that it lies ahead, late in a run.", 0, 1
    )
    return_steps: int = _parameter(
        3,
        "The rewards added up before the model's estimate is used. Long episodes take more.",
        1,
        100,
    )
    batch: int = _parameter(64, "The moves in one update of the model.", 1, 10_000)
    updates: float = _parameter(
        0.3, "Updates for each move of exploring, early in a run.", 0.001, 100
    )
    learning_rate: float = _parameter(0.003, "Adam's step, early in a run.", 1e-9, 1)
    target_rate: float = _parameter(0.01, "How fast the target network follows.", 1e-6, 1)
    first_exploration: float = _parameter(
        0.3, "The share of random moves when the model is new.", 0, 1
    )
    mending_exploration: float = _parameter(
        0.15, "The share of random moves in the champion's play, for mending it.", 0, 1
    )
    exploration: float = _parameter(
        0.05, "The share of random moves, once the model is trained.", 0, 1
    )
    settling: int = _parameter(
        40_000,
        "Moves of exploring after which updates, step and randomness have fallen.",
        100,
        10**9,
    )

    actor_rate: float = _parameter(0.14, "The first step of the actor's weights.", 1e-9, 10)
    actor_shrinkage: float = _parameter(
        0.1, "How far each step pulls the actor's weights to 0, as a share of the step.", 0, 1
    )
    actor_entropy: float = _parameter(
        0.05, "What varied moves are at first worth to the actor, in deviations.", 0, 10
    )
    actor_revival: float = _parameter(
        0.07, "The least chance with which a better move counts in the actor's gradient.", 0, 1
    )

    step: float = _parameter(0.2, "The first step of tuning, in deviations of a sensor.", 1e-6, 100)


_OWN = tuple(
    replace(setting, name=name, fine=name not in _EVERYDAY)
    for name, setting in vars(Parameters).items()
    if isinstance(setting, Setting)
)
PARAMETERS = *_OWN, *SEARCH_PARAMETERS


def parameters_of(values: Mapping[str, Value]) -> Parameters:
    return Parameters(values, **{each.name: values[each.name] for each in _OWN})  # type: ignore[arg-type]
