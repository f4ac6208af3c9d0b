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

    stall_moves: int = _parameter(
        1_000_000, "The work without a gain after which a run has stalled, in moves.", 1, 10**12
    )
    params_stall_moves: int = _parameter(
        200_000, "The same, where only params are tuned.", 1, 10**12
    )
    stall_episodes: int = _parameter(
        1200, "The fewest episodes without a gain before it has stalled.", 0, 10**9
    )
    late_work: float = _parameter(
        0.7, "How much a proposer's own work counts against it, late in a run.", 0, 100
    )
    gain_memory: float = _parameter(
        0.5, "Gains are forgotten as the run grows by this share.", 0.01, 100
    )
    late_moves: int = _parameter(
        100_000, "A run is not late until it has made so many moves.", 1, 10**12
    )
    late_episodes: int = _parameter(
        1000, "A run is not late until it has played so many episodes.", 1, 10**9
    )
    short_episode: int = _parameter(
        65, "The longest episode, in moves, whose end alone can teach a model.", 1, 10**6
    )
    model_weight: float = _parameter(8.0, "A model's weight in a world that suits it.", 0, 1000)
    model_failures: int = _parameter(
        3, "The turns without a gain that double the doubt in a model.", 1, 10**6
    )
    tuning_weight: float = _parameter(4.0, "Tuning's weight where episodes are short.", 0, 1000)
    tuning_failures: int = _parameter(12, "The turns without a gain that halve that.", 1, 10**6)
    tuning_delay: float = _parameter(
        1.5, "How many times less weight tuning has while the models are new.", 0, 1000
    )
    aimed_failures: int = _parameter(
        10,
        "Where rewards tell much, the turns without a gain that halve aimed changes' weight.",
        1,
        10**6,
    )
    aimed_restart: float = _parameter(
        0.5,
        "Aimed changes start again from a champion that is better by so many deviations.",
        0,
        1000,
    )
    mending_late: float = _parameter(
        0.5, "How well mending suits a plan late in a run, where 1 is wholly.", 0, 100
    )
    mending_seeded: float = _parameter(0.2, "How well it suits a seed at once.", 0, 100)

    shortest_race: int = _parameter(24, "The cases that any race may take.", 4, 100_000)
    race_growth: float = _parameter(
        0.3, "Each batch of a race adds this share to its cases.", 0.01, 10
    )
    early_overtime: int = _parameter(
        2, "How many times the shortest race may last if it overrides a written rule.", 1, 1000
    )
    race_ties: float = _parameter(
        0.5, "The share of a race that must be played before a tie lets a shorter plan win.", 0, 1
    )
    price_discount: int = _parameter(
        10,
        "The most times by which rule_price falls in a long run, for plans that fit a card.",
        1,
        1000,
    )
    followed: float = _parameter(
        0.35,
        "A challenger first keeps a written rule if it changes less than this share of its moves.",
        0,
        1,
    )
    neatening: float = _parameter(
        0.02, "The share of a rule's moves that rounding it may change.", 0, 1
    )
    pruned_moves: float = _parameter(
        0.3, "A shorter plan is not raced if it changes more than this share of the moves.", 0, 1
    )

    first_exploring: int = _parameter(3000, "The moves of a model's first turn.", 100, 10**7)
    late_exploring: float = _parameter(
        0.1, "A model's later turns explore for at least this share of all the moves so far.", 0, 10
    )
    most_updates: int = _parameter(6000, "The most updates of a model at one time.", 1, 10**7)
    early_updates: float = _parameter(
        6.0, "How many times more updates the actor gets at first, if episodes are short.", 0, 100
    )
    horizon_growth: float = _parameter(
        20.0, "The moves by which the horizon grows for each `settling`.", 0, 100_000
    )
    return_share: float = _parameter(
        0.1, "The most of an episode that return_steps may span, since it holds random moves.", 0, 1
    )
    screened_plans: int = _parameter(
        8, "The plans between which a turn's moves for judging are shared.", 1, 1000
    )
    most_annealing: int = _parameter(150_000, "The most steps in annealing one plan.", 0, 10**8)
    annealed_episode: int = _parameter(
        150, "Plans are annealed only if episodes have fewer moves than this.", 0, 10**9
    )
    model_restart: int = _parameter(
        8000, "The moves of exploring after which the value model once starts afresh.", 0, 10**9
    )
    refits: int = _parameter(
        4, "The most times in a turn that a plan is fitted, and plays.", 1, 100
    )
    late_term_price: float = _parameter(
        0.25, "The share of term_price that is left once the value model is well trained.", 0.001, 1
    )
    strays: float = _parameter(
        1.0, "The fewest random moves in an episode of exploring, on average.", 0, 1000
    )
    unexplored: float = _parameter(
        1.0, "The moves of plans that the models learn from, for each move of exploring.", 0, 10**6
    )
    actor_exploration: float = _parameter(
        0.03, "The share of random moves in the actor's play, besides its own draws.", 0, 1
    )
    mending_strays: float = _parameter(
        20.0, "The most random moves in an episode played for mending.", 0, 10**6
    )
    mending_margin: float = _parameter(
        0.5, "What a changed move must at first gain, as a share of the mean regret.", 0.01, 100
    )
    mending_price: float = _parameter(
        0.3, "A term's price in mending, as a share of term_price.", 0.001, 100
    )
    disaster: float = _parameter(
        10.0,
        "A rare loss counts in races if it is so many times an episode's usual rewards.",
        1,
        10**6,
    )

    tuning_episodes: int = _parameter(
        80, "The episodes that tuning must be able to afford.", 1, 10**6
    )
    tuning_turn: float = _parameter(
        0.08, "Its shortest turn, as a share of all the moves so far.", 0, 10
    )
    weak_rule: float = _parameter(
        0.15, "Some starts of tuning drop the rules that add less than so many deviations.", 0, 10
    )
    like_sums: float = _parameter(
        0.75, "They merge the sums whose correlation is above this.", 0, 1
    )
    split_plans: int = _parameter(60, "The most plans of one split that are tried.", 1, 10_000)
    splits_kept: float = _parameter(
        0.25, "The share of them that go on after each round of cases.", 0, 0.9
    )
    lesson_moves: int = _parameter(2000, "The moves of a lesson from a teacher.", 10, 10**7)
    lessons: int = _parameter(6, "The most lessons.", 1, 1000)
    agreement: float = _parameter(
        0.995, "Lessons end when the rules agree with the teacher on this share of the moves.", 0, 1
    )


_OWN = tuple(
    replace(setting, name=name, fine=name not in _EVERYDAY)
    for name, setting in vars(Parameters).items()
    if isinstance(setting, Setting)
)
PARAMETERS = *_OWN, *SEARCH_PARAMETERS


def parameters_of(values: Mapping[str, Value]) -> Parameters:
    return Parameters(values, **{each.name: values[each.name] for each in _OWN})  # type: ignore[arg-type]
