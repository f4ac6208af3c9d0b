"""SCS1 (thesis 3.3.3) and SCS-EA (4.2)."""

from collections.abc import Mapping, Sequence

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Value
from saga.engine.learners.classifier.cycle import start
from saga.engine.learners.classifier.genome import code_bits, obstacle
from saga.engine.learners.classifier.parameters import (
    CONFIG,
    CYCLE,
    EVOLUTION,
    SWITCH_PARAMETERS,
    configuration,
    with_defaults,
)
from saga.engine.learners.learner import Learner, Learning
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import MOST_BITS
from saga.engine.worlds.world import CODING, World

MESSAGES = 5  # 6.2 says that SCS-EA had so many, and the same bid tax as SAGA
BEST_CONFIG = "1101110101"  # for two of the three problems in 4.5
IN_BITS = {CODING.name: "bits"}

SCS1_PARAMETERS = with_defaults(
    (*CYCLE, *(each for each in EVOLUTION if each.name in ("trial_cases", "trial_gap"))),
    trial_cases=5,
    credit="bba",
    brigade="explicit",
    bid_tax=0.0,
    auction="deterministic",
    conflict="deterministic",
)
SCS_EA_PARAMETERS = with_defaults(
    (CONFIG, *SWITCH_PARAMETERS, *CYCLE, *EVOLUTION),
    brigade="explicit",  # 4.2.1: all but the critic is as in SCS1
    no_match=True,
    cross_mutation=True,
    remove=True,
    **configuration(BEST_CONFIG),
)


def only_seed(name: str, seeds: Sequence[Plan]) -> Plan:
    if len(seeds) != 1:
        raise UsageError(f"{name} has one rule base, so it takes one seed. Put the rules together.")
    return seeds[0]


def check_bits(name: str, world: World) -> None:
    """Refuse a world whose rules cannot be written as strings of bits."""
    if why := obstacle(world.schema):
        way_out = "Choose another learner, such as saga-plus."
        if CODING.name in world.options:
            way_out = "Set the world's option coding=bits, and write any seed for that."
        needs = f"{name} evolves bit strings, so it needs sensors that are patterns or booleans"
        raise UsageError(f"{needs}. It cannot learn {world.title}: {why}. {way_out}")


def _start_scs1(
    world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int
) -> Learning:
    if not any(each.rules for each in seeds):
        raise UsageError(
            "scs1 learns the strengths of rules that you give it, and makes none. Give it a seed, "
            "such as the one that `saga examples ttp1-subsuming` writes, or choose scs-ea."
        )
    return start(world, only_seed("scs1", seeds), {**values, "max_rules": 0}, seed)


def _first_plan(world: World, values: Mapping[str, Value]) -> Plan:
    """Give SCS-EA's select line. A message is a spare bit and the code of an action."""
    check_bits("scs-ea", world)
    bits = min(1 + code_bits(world.schema), MOST_BITS)
    return Plan(messages=MESSAGES, bits=bits, resolve="total", specificity="whole")


def _start_scs_ea(
    world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int
) -> Learning:
    check_bits("scs-ea", world)
    return start(world, only_seed("scs-ea", seeds), values, seed)


SCS1 = Learner(
    "scs1",
    "Fairley's simple classifier system: fixed rules, whose strengths any credit scheme learns.",
    SCS1_PARAMETERS,
    60,
    _start_scs1,
    world_options=IN_BITS,
)
SCS_EA = Learner(
    "scs-ea",
    "Fairley's classifier system with an evolutionary algorithm, on bit strings.",
    SCS_EA_PARAMETERS,
    10_000,
    _start_scs_ea,
    first_plan=_first_plan,
    world_options=IN_BITS,
)
