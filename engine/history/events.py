"""The things that happen to rules and plans, and why each does."""

from enum import IntEnum
from typing import Any, Literal

import numpy as np

from saga.engine.records import Array
from saga.engine.rules.arrays import Event

Effect = Literal["start", "birth", "change", "repair", "deletion", "check", "plan"]


_SAME_ACTION = "On move {move} two rules acted together with the same actions"
_HIGH = "above the mean plus one deviation ({yardstick})"
_WON = "It acted on move {move} of a successful episode"
_LOST = "It acted on move {move} of an unsuccessful episode"


class Operator(IntEnum):
    """Run files store these numbers, so they never change.

    `why` may name the rule's `strength`, the `yardstick` that it was judged by, and the `move`.
    If there is a `kernel`, `saga` calls it after each episode, and has a switch for it.
    """

    effect: Effect
    why: str
    kernel: str

    def __new__(cls, number: int, effect: Effect, why: str, kernel: str = "") -> "Operator":
        operator = int.__new__(cls, number)
        operator._value_, operator.effect, operator.why = number, effect, why
        operator.kernel = kernel
        return operator

    @property
    def effects(self) -> tuple[Effect, ...]:
        """All that its events may do."""
        return ("birth", "change") if self is Operator.NO_MATCH else (self.effect,)

    SEED = (0, "start", "It was written in a seed plan.")
    RANDOM = (1, "start", "It was drawn at random when the run began.")
    NO_MATCH = (
        2,
        "birth",
        "No rule matched on move {move}, so a copy of the nearest was widened to match.",
    )
    CLOSING_INTERVAL = (
        3,
        "birth",
        f"{_SAME_ACTION}, both {_HIGH}, so a copy of one was widened towards the other.",
    )
    OPENING_INTERVAL = (
        4,
        "change",
        f"{_SAME_ACTION}, both below the mean less one deviation ({{yardstick}}), "
        "so one was narrowed away from the other.",
    )
    CROSSOVER = (5, "birth", f"{_SAME_ACTION}, one or both {_HIGH}, so their tuples were mixed.")
    CONJUNCTION_TO_DISJUNCTION = (
        6,
        "birth",
        f"{_WON} with over twice the mean number of conditions ({{yardstick}}), "
        "so it was split in two.",
    )
    CONDITION_DROPPING = (
        7,
        "change",
        f"{_WON} with more conditions than the mean ({{yardstick}}), so it lost one.",
    )
    EXTEND_BOUNDS = (8, "change", f"{_WON}, so one of its conditions was widened.")
    COUPLING = (9, "birth", f"{_WON}, so a copy was tied closer to the message that it heard.")
    CONSTANT_TO_VARIABLE = (
        10,
        "birth",
        f"{_WON} while two of its sensors were equal, so a copy says that they must be.",
    )
    ACTION_CHANGE = (
        11,
        "change",
        f"{_LOST}, with its strength ({{strength}}) below the mean less two deviations "
        "({yardstick}), so its action was changed.",
    )
    UNCOUPLE = (12, "change", f"{_LOST}, so it no longer fits the message that it heard.")
    CONDITION_ADDING = (
        13,
        "change",
        f"{_LOST} with fewer conditions than the mean ({{yardstick}}), "
        "so it gained one on what it sensed then.",
    )
    REDUCE_BOUNDS = (
        14,
        "change",
        f"{_LOST}, so a condition now shuts out what it sensed or heard then.",
    )
    DELETE = (
        15,
        "deletion",
        "Its strength ({strength}) fell below the threshold ({yardstick}).",
        "saga.engine.operators.upkeep:delete",
    )
    GARBAGE_COLLECTOR = (
        16,
        "change",
        "A condition held for every value, so it was removed.",
        "saga.engine.operators.upkeep:garbage_collector",
    )
    INDUCTIVE_RESOLUTION = (
        17,
        "change",
        "Two rules above the mean strength ({yardstick}) had the same actions and opposite "
        "tests of one boolean, so both lost that test.",
    )
    CONDITION_CHECK = (18, "check", "The new rule tested a sensor twice, so one test was cut.")
    ACTION_CHECK = (19, "check", "The new rule's actions conflicted, so some were cut.")
    REPAIR = (
        20,
        "repair",
        "Since it was changed its strength had fallen to {strength}, well below its best "
        "({yardstick}), so the version that reached that best came back.",
    )
    PLAN_CROSSOVER = (
        21,
        "plan",
        "Two plans, in form {strength} and {yardstick}, were drawn and exchanged rules.",
    )
    ELITE_PLAN = (
        22,
        "plan",
        f"The rules of all plans {_HIGH} replaced the plan in worst form ({{strength}}).",
    )
    REPLACED = (23, "deletion", "It gave its place to a new rule; its strength was {strength}.")
    NEW_RULE = (24, "birth", "It was made to act otherwise on move {move} of an episode.")
    MESSAGE_CHANGE = (25, "change", "It was given another message to post.")
    REORDER = (26, "change", "It was moved up the plan.")
    ROUND_NUMBERS = (27, "change", "A shorter number played as well.")
    EDIT = (28, "start", "The run was stopped here, and went on from a plan edited by hand.")
    CONDITION_CHANGE = (29, "change", "Some of its conditions were exchanged for others.")
    TRIGGERED_CROSSOVER = (
        30,
        "birth",
        "On move {move} two rules acted together, so they were crossed between their differences.",
    )
    END_OF_EPISODE_CROSSOVER = (
        31,
        "birth",
        "A period had ended, so two rules were drawn by rank of strength, and crossed.",
    )
    CROSS_MUTATION = (
        32,
        "check",
        "The new rule was a duplicate, so it was mutated until it was not.",
    )
    STANDARD_MUTATION = (
        33,
        "change",
        "Its strength ({strength}) was in the lowest quarter, so each of its bits was mutated "
        "with a chance of {yardstick}.",
    )
    CLONAL_MUTATION = (
        34,
        "birth",
        "Its parent had made a profit, with a strength of {yardstick}, so a copy was mutated once.",
    )
    LOOSE_COUPLING = (
        35,
        "birth",
        "By move {move} its parent was stronger than when the episode began ({yardstick}), "
        "so a copy had a # fixed to what it had matched.",
    )
    TIGHT_COUPLING = (
        36,
        "birth",
        "Its parent made the last move of a successful episode, so a copy was tied closer to the "
        "message that it heard.",
    )
    REMOVE = (
        37,
        "deletion",
        "A new rule needed a place, and it was drawn from the weakest quarter ({strength}).",
    )
    CROWDING = (
        38,
        "deletion",
        "A new rule needed a place, and of a few weak rules it was the most like the new one: "
        "its strength was {strength}, and they differed in {yardstick} places.",
    )
    TUNING = (39, "change", "A sum or a param that it uses was given other numbers.")


OPERATORS = tuple(Operator)  # by number
_EFFECTS = np.array([operator.effect for operator in OPERATORS])

# NO_MATCH either adds a copy or changes a rule. Only a change has a yardstick: the strength kept.
IN_PLACE_WHY = (
    "No rule matched on move {move}, so this one, the nearest, was changed to match. "
    "It kept its strength ({yardstick})."
)


def is_in_place(events: Array | Event) -> Any:
    """Say which events are those of NO_MATCH changing a rule."""
    return (events["operator"] == Operator.NO_MATCH) & (events["yardstick"] > 0)


def effects(events: Array | Event) -> Array:
    """Give what each event did. All of an operator's events have its `effect`, but NO_MATCH's."""
    return np.where(is_in_place(events), "change", _EFFECTS[events["operator"]])
