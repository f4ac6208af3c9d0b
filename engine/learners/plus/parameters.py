"""The parameters of `saga-plus`, and its own reasons for applying the thesis's operators."""

from saga.engine.common.settings import Setting
from saga.engine.history.events import Operator

PARAMETERS = (
    Setting("max_rules", 300, "The most rules in a plan. It grows to fit a seed.", 1, 10_000),
    Setting("confirm", 10_000, "Fresh episodes that a plan must play faultlessly.", 1, 100_000),
    Setting(
        "rule_price",
        0.04,
        "Where payoffs are noisy, what a rule must add, in standard deviations of the payoff.",
        0,
        10,
    ),
    Setting("patience", 1.0, "Scales how long to go on without progress.", 0.001, 1e6),
    Setting("eras", 20, "Where both sides learn, the most eras.", 1, 1000),
    Setting("caution", 1.0, "Where both sides learn, scales what a lost game costs.", 0, 1e6),
)

_KEPT = "and the plan was better or simpler for it."

REASONS = {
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
