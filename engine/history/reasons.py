"""Why a learner applies an operator, where that is not the thesis's reason.

These are here, and not with the learners, so that reading a run loads none of those.
"""

from saga.engine.history.events import Operator

_KEPT = "and the plan was better or simpler for it."

_SAGA_PLUS = {
    Operator.NEW_RULE: f"It was made to act otherwise where the plan had gone wrong, {_KEPT}",
    Operator.COUPLING: f"It was made to post, or wait for, a reminder of an earlier move, {_KEPT}",
    Operator.ACTION_CHANGE: f"Its action was changed where the plan had gone wrong, {_KEPT}",
    Operator.MESSAGE_CHANGE: f"Its message was changed, {_KEPT}",
    Operator.EXTEND_BOUNDS: f"It was widened, {_KEPT}",
    Operator.REDUCE_BOUNDS: f"It was narrowed to shut out a move on which it had acted, {_KEPT}",
    Operator.CONDITION_ADDING: f"It gained a condition, {_KEPT}",
    Operator.CONDITION_DROPPING: f"It lost a condition, {_KEPT}",
    Operator.CONDITION_CHANGE: f"Some of its conditions were exchanged for others, {_KEPT}",
    Operator.CLOSING_INTERVAL: f"It was merged with a rule that did the same, {_KEPT}",
    Operator.REORDER: f"It was moved to another place in the plan, {_KEPT}",
    Operator.DELETE: "The plan did as well or better without it.",
    Operator.REPAIR: "Later episodes showed that changing it had not paid, so its earlier version "
    "came back.",
}

_SCS_EA = {
    Operator.NO_MATCH: "No rule matched on move {move}, so a copy of the nearest was made to fit.",
    Operator.NEW_RULE: "It repeats exactly what was done on move {move} of a successful episode.",
}

_DRAWN = "A period had ended, and its parent was drawn with a strength of {yardstick}"
_CS = {
    Operator.CROSSOVER: f"{_DRAWN}. It has the rest of another's string, and may have mutated.",
    Operator.CLONAL_MUTATION: f"{_DRAWN}. It is a copy with some symbols drawn again.",
}

REASONS = {"saga-plus": _SAGA_PLUS, "scs-ea": _SCS_EA, "cs": _CS, "tcs": _CS}
