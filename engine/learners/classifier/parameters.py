"""Every parameter of the classifier system. A preset offers some of them, and fixes the rest."""

from collections.abc import Iterable
from dataclasses import replace

from saga.engine.common.settings import Setting, SettingError, Value, probability
from saga.engine.credit.schemes import CREDIT_PARAMETERS
from saga.engine.history.events import Operator
from saga.engine.operators.repair import REPAIR_PARAMETERS
from saga.engine.rules.plan import TAG_BITS

_WAYS = ("stochastic", "deterministic")


CYCLE = (
    *CREDIT_PARAMETERS,
    Setting(
        "auction",
        "stochastic",
        "Whether the message list is filled by roulette on the bids, or from the highest down.",
        choices=_WAYS,
    ),
    Setting(
        "conflict",
        "stochastic",
        "Whether the action is drawn by roulette on the bids for it, or chosen as in frozen play.",
        choices=_WAYS,
    ),
    Setting(
        "payday",
        "episode",
        "Whether the bucket brigade gets the payoff after the episode, or after each move.",
        choices=("episode", "move"),
    ),
    probability("form_rate", 0.1, "How far an episode moves the plan's form and rate of success."),
)

EVOLUTION = (
    Setting("max_rules", 20, "The size of the rule base. It grows to fit a seed.", 1, 10_000),
    Setting("initial_strength", 10.0, "The strength of a new rule.", 1e-6, 1e9),
    probability("inheritance", 0.0, "How far a child's strength starts towards its parent's."),
    probability("p_wild_sensed", 0.5, "The chance of a # in a random rule's test of the sensors."),
    probability("p_wild_heard", 0.33, "The chance of a # in a random rule's Internal condition."),
    Setting("threshold", 50, "Episodes before operators start, NO_MATCH aside.", 0, 1e9),
    Setting("period", 5, "Episodes between two rounds of crossover and mutation.", 1, 1e9),
    probability("p_trigger", 0.01, "The chance of TRIGGERED_CROSSOVER when rules act together."),
    probability("p_mutation", 0.001, "The constant C1 of STANDARD_MUTATION's chance for a bit."),
    probability("p_replication", 0.01, "The chance of CLONAL_MUTATION for a rule in profit."),
    Setting("crowding_factor", 3, "How many weak rules CROWDING compares with a new one.", 1, 1000),
    Setting("crowding_pool", 3, "Each of those is the weakest of so many drawn.", 1, 1000),
    *REPAIR_PARAMETERS,
    Setting("trial_cases", 40, "The fixed cases on which the plan is tried, frozen.", 1, 1e6),
    Setting("trial_gap", 20, "Episodes of learning for each of a trial; 0 for no trials.", 0, 1e9),
)

GENETIC = (
    Setting(
        "offspring", 0, "How many children the genetic algorithm makes each period.", 0, 10_000
    ),
    probability("p_crossover", 0.7, "The chance that a child has two parents."),
)
GROUP_SWITCHES = (
    Setting("group_bids", False, "The rules of a group enter the auction with its mean bid."),
    Setting("group_parents", False, "A parent's group is drawn first, by its mean strength."),
    Setting("whole_tags", False, "Crossover never cuts a tag, and mutation draws all of it again."),
    Setting("group_deletion", False, "A child replaces a rule of a group larger than the mean."),
)
TAGGED = (*GENETIC, *GROUP_SWITCHES, Setting("tag_bits", 0, "The length of a tag.", 0, TAG_BITS))

# The first eight bits of a configuration, and what its last two stand for (Tables 4.1 and 4.2).
CONFIGURED = (
    Operator.TIGHT_COUPLING,
    Operator.LOOSE_COUPLING,
    Operator.NEW_RULE,
    Operator.TRIGGERED_CROSSOVER,
    Operator.END_OF_EPISODE_CROSSOVER,
    Operator.CLONAL_MUTATION,
    Operator.STANDARD_MUTATION,
    Operator.CROWDING,
)
CONFIGURED_CREDIT = {"00": "abba1", "01": "adaptive", "10": "pspv", "11": "ba-pspv-abba1"}
CONFIG_BITS = len(CONFIGURED) + 2


def configuration(bits: str) -> dict[str, Value]:
    """Give the parameters for which the ten bits of thesis 4.3 stand."""
    if len(bits) != CONFIG_BITS or set(bits) - {"0", "1"}:
        raise SettingError("config", f'config must be ten bits, such as 1101110101, not "{bits}".')
    switches = {each.name.lower(): bit == "1" for each, bit in zip(CONFIGURED, bits, strict=False)}
    return {**switches, "credit": CONFIGURED_CREDIT[bits[-2:]]}


CONFIG = Setting(
    "config",
    "",
    "Ten bits, as in 1101110101, that stand for the eight switches below and then for credit.",
    stands_for=configuration,
)

SWITCHES = (
    *CONFIGURED,
    Operator.NO_MATCH,
    Operator.CROSS_MUTATION,
    Operator.REMOVE,
    Operator.REPAIR,
)
SWITCH_PARAMETERS = tuple(
    Setting(operator.name.lower(), False, f"Use {operator.name}.") for operator in SWITCHES
)
EVERY_PARAMETER = (*CYCLE, *EVOLUTION, *TAGGED, *SWITCH_PARAMETERS)


def with_defaults(table: Iterable[Setting], **defaults: Value) -> tuple[Setting, ...]:
    return tuple(replace(each, default=defaults.get(each.name, each.default)) for each in table)
