"""The parameters of the `saga` learner, with the defaults of thesis 6.2."""

from saga.engine.common.settings import Setting, probability
from saga.engine.credit.schemes import CREDIT_PARAMETERS
from saga.engine.history.events import OPERATORS, Operator
from saga.engine.operators.repair import REPAIR_PARAMETERS

_OF_THE_THESIS = OPERATORS[Operator.NO_MATCH : Operator.REPLACED]
SWITCHES = tuple(each for each in OPERATORS if each in _OF_THE_THESIS or each.kernel)

NUMBERS = (
    Setting("plans", 10, "How many plans learn side by side.", 1, 1000),
    Setting("max_rules", 20, "The most rules in a plan. It grows to fit a seed.", 1, 10_000),
    Setting("initial_strength", 10.0, "The strength of a random rule or NO_MATCH copy.", 1e-6, 1e9),
    Setting(
        "threshold", 100, "All plans' episodes before operators start, NO_MATCH aside.", 0, 1e9
    ),
    probability("p_na", 0.1, "The chance that NO_MATCH also gives its rule a new action."),
    Setting("no_match_replaces", True, "Whether NO_MATCH changes the nearest rule, not a copy."),
    probability("p_go", 0.9, "The weight of generalising a rule after a success."),
    probability("p_coup", 0.9, "The weight of COUPLING after a success."),
    probability("p_cv", 0.1, "The weight of CONSTANT_TO_VARIABLE after a success."),
    probability("p_uc", 0.05, "The chance of UNCOUPLE after a failure."),
    probability("p_ir", 0.1, "The chance of INDUCTIVE_RESOLUTION after any episode."),
    Setting("extend_rate", 0.1, "The constant C that scales EXTEND_BOUNDS.", 0, 100),
    Setting("deletion_threshold", 0.001, "DELETE removes rules weaker than this.", 0, 1e9),
    *REPAIR_PARAMETERS,
    probability("plan_rate", 0.1, "How far an episode's payoff moves its plan's form."),
    Setting("plan_period", 10, "A plan's episodes between two plan-level steps.", 1, 1e9),
    probability("p_pc", 0.7, "The chance that two plans cross. At 0 none is even selected."),
    probability("p_ep", 0.8, "The chance of ELITE_PLAN at each plan-level step."),
    Setting("trial_cases", 20, "The fixed cases on which a plan is tried, frozen.", 1, 1e6),
    Setting("trial_gap", 20, "Episodes of learning for each episode of a trial.", 1, 1e9),
)

PARAMETERS = (
    *NUMBERS,
    *CREDIT_PARAMETERS,
    *(Setting(operator.name.lower(), True, f"Use {operator.name}.") for operator in SWITCHES),
)
