"""The parameters of `saga-plus`."""

from saga.engine.common.settings import Setting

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
