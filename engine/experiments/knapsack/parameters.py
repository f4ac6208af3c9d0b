"""The settings of the knapsack EA. The defaults are those of thesis 2.3 and 2.4.1."""

from collections.abc import Mapping, Sequence

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings
from saga.engine.common.settings import Setting, Value, probability, settle

MOST_GENERATIONS = 1_000_000

# Kernels know a choice by its place.
CONSTRAINTS = "fixed_penalty", "variable_penalty", "oscillating", "removal"
FIXED_PENALTY, VARIABLE_PENALTY, OSCILLATING, REMOVAL = range(len(CONSTRAINTS))
MATES = "random", "fitness", "herd_leader", "lek"
RANDOM, FITNESS, HERD_LEADER, LEK = range(len(MATES))
CROSSOVERS = "one_point", "string_of_change", "two_point", "uniform", "lamarckian"
ONE_POINT, STRING_OF_CHANGE, TWO_POINT, UNIFORM, LAMARCKIAN = range(len(CROSSOVERS))
MUTATIONS = "fixed", "online", "offline", "dm1", "dm2", "dm3", "im1", "im2"
FIXED, ONLINE, OFFLINE, DM1, DM2, DM3, IM1, IM2 = range(len(MUTATIONS))

PARAMETERS = (
    Setting("evaluations", 10_000, "The length of a trial.", 1, 10**9),
    Setting("population", 50, "Packings in a generation.", 2, 5_000),
    Setting("constraints", CONSTRAINTS[0], "How capacities are kept to.", choices=CONSTRAINTS),
    Setting("penalty", 1000.0, "What a squared unit of overload costs.", 0, 1e12),
    Setting("alpha", 0.25, "How fast the variable penalties grow.", 0, 1000),
    Setting("oscillation_period", 1, "Generations between changes of aim.", 1, MOST_GENERATIONS),
    Setting("mate", MATES[0], "How the second parent is chosen.", choices=MATES),
    probability("lek_share", 0.625, "The leader's share of a lek's matings."),
    Setting("crossover", CROSSOVERS[0], "How parents are mixed.", choices=CROSSOVERS),
    probability("crossover_rate", 0.75, "The chance that a chosen packing is crossed."),
    Setting("template_period", 5, "Generations between template breedings.", 1, MOST_GENERATIONS),
    probability("template_memory", 0.9, "The share of its rating that a used template keeps."),
    Setting("mutation", MUTATIONS[0], "What sets the rate of mutation.", choices=MUTATIONS),
    probability("mutation_rate", 0.001, "The chance that a bit flips, or the constant C1."),
    probability("c2", 0.0001, "The rate is c2 times the number of fixed loci."),
    probability("c3", 0.0002, "The rate is c3 over the share of loci that are not fixed."),
    probability("c4", 0.000002, "The rate is c4 times the loci not fixed, to the power c5."),
    Setting("c5", 2, "The power of dm3.", 0, 10),
    probability("top_rate", 0.01, "Individual rates start between 0 and this."),
    Setting("shuffle", 0, "Generations between shuffles; 0 for none.", 0, MOST_GENERATIONS),
)

# A parameter -> the choice that decides whether it is used, and the values that use it.
ONLY_WITH: dict[str, tuple[str, tuple[str, ...]]] = {
    "penalty": ("constraints", ("fixed_penalty",)),
    "alpha": ("constraints", ("variable_penalty",)),
    "oscillation_period": ("constraints", ("oscillating",)),
    "lek_share": ("mate", ("lek",)),
    "template_period": ("crossover", ("lamarckian",)),
    "template_memory": ("crossover", ("lamarckian",)),
    "mutation_rate": ("mutation", ("fixed", "online", "offline")),
    "c2": ("mutation", ("dm1",)),
    "c3": ("mutation", ("dm2",)),
    "c4": ("mutation", ("dm3",)),
    "c5": ("mutation", ("dm3",)),
    "top_rate": ("mutation", ("im1", "im2")),
}


def settled(*variants: Mapping[str, Value]) -> Sequence[dict[str, Value]]:
    """Check each variant and fill in its defaults. A parameter that none uses is a mistake."""
    full = [settle(PARAMETERS, given, "The knapsack EA", "parameter") for given in variants]
    for name in (name for given in variants for key in given for name in spellings(key, ONLY_WITH)):
        choice, users = ONLY_WITH[name]
        if not any(values[choice] in users for values in full):
            raise UsageError(f"{name} has no effect without {choice}={' or '.join(users)}.")
    if (most := max(map(generations, full))) > MOST_GENERATIONS:
        raise UsageError(
            f"That is {most:,} generations, and the most is {MOST_GENERATIONS:,}. "
            "Give fewer evaluations or a larger population."
        )
    return full


def generations(values: Mapping[str, Value]) -> int:
    return -(-int(values["evaluations"]) // int(values["population"]))
