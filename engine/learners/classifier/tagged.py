"""CS, Holland's classifier system, and TCS, the one with tags (Sanchis et al.)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Setting, SettingError, Value
from saga.engine.learners.classifier.cycle import start
from saga.engine.learners.classifier.genetic import EVEN
from saga.engine.learners.classifier.parameters import (
    CYCLE,
    EVOLUTION,
    GENETIC,
    GROUP_SWITCHES,
    with_defaults,
)
from saga.engine.learners.classifier.presets import IN_BITS, check_bits, only_seed
from saga.engine.learners.learner import Learner, Learning
from saga.engine.rules.plan import PLAY_SETTINGS, TAG_BITS, Plan
from saga.engine.rules.schema import MOST_BITS
from saga.engine.rules.wiring import least_bits, obstacle, width
from saga.engine.worlds.world import CODING, World

EPISODES = 10_000
SELECT_LINE = with_defaults(
    (s for s in PLAY_SETTINGS if s.name in ("messages", "cycles")), cycles=3
)
_SHARED = {setting.name: setting for setting in EVOLUTION}

_PARAMETERS = with_defaults(
    (
        *SELECT_LINE,
        *(setting for setting in CYCLE if setting.name != "auction"),
        *(_SHARED[name] for name in ("max_rules", "initial_strength", "threshold", "period")),
        Setting(
            "fixed_bits", 3.0, "How many bits a random rule tests, tag aside, on average.", 0, 64
        ),
        *GENETIC,
        replace(_SHARED["p_mutation"], meaning="The chance that a child's symbol is drawn again."),
        _SHARED["trial_cases"],
        _SHARED["trial_gap"],
    ),
    credit="abba1",
    brigade="explicit",
    conflict="deterministic",
    payday="move",
    bid_coefficient=0.5,
    bid_tax=0.0,
    life_tax=0.001,
    max_rules=200,
    initial_strength=1000.0,
    period=20,
    offspring=10,
    p_mutation=0.01,
    trial_cases=100,
)
CS_PARAMETERS = tuple(setting for setting in _PARAMETERS if setting.name != "group_share")
TCS_PARAMETERS = with_defaults(
    (*_PARAMETERS, *GROUP_SWITCHES),
    group_share=0.2,
    **dict.fromkeys((switch.name for switch in GROUP_SWITCHES), True),
)


def _first_plan(name: str, tag_bits: int, world: World, values: Mapping[str, Value]) -> Plan:
    """Give the select line: a message is as long as the sensors are together, and a tag."""
    if why := obstacle(world.schema, MOST_BITS - tag_bits):
        way_out = "Choose another learner, such as saga-plus."
        if world.options.get(CODING.name) == CODING.default:
            way_out = "Set the world's option coding=bits."
        needs = f"{name} senses and acts through messages of bits"
        raise UsageError(f"{needs}. It cannot learn {world.title}: {why}. {way_out}")
    bits, messages, cycles = least_bits(world.schema), values["messages"], values["cycles"]
    return Plan(
        bits=tag_bits + bits, messages=int(messages), cycles=int(cycles), interface="messages"
    )


def _start(
    name: str,
    tag_bits: int,
    world: World,
    seeds: Sequence[Plan],
    values: Mapping[str, Value],
    seed: int,
) -> Learning:
    """A seed plays by its own select line, so that it scores here as it does anywhere."""
    plan = only_seed(name, seeds)
    check_bits(name, world)
    for setting in SELECT_LINE:
        written = plan.settings[setting.name]
        if values[setting.name] not in (setting.default, written):
            message = f"The seed's select line has {setting.name}={written}. Change it there."
            raise SettingError(setting.name, message)
    tested = plan.bits + sum(map(width, world.schema.sensors)) * (not plan.wired)
    hashes = max(1 - float(values["fixed_bits"]) / max(tested - tag_bits, 1), EVEN)
    return start(world, plan, {**values, "tag_bits": tag_bits, "p_wild_sensed": hashes}, seed)


def _preset(name: str, tag_bits: int, parameters: tuple[Setting, ...], summary: str) -> Learner:
    return Learner(
        name,
        summary,
        parameters,
        EPISODES,
        partial(_start, name, tag_bits),
        first_plan=partial(_first_plan, name, tag_bits),
        world_options=IN_BITS,
    )


CS = _preset(
    "cs", 0, CS_PARAMETERS, "Holland's classifier system: messages, bucket brigade and a GA."
)
TCS = _preset(
    "tcs", TAG_BITS, TCS_PARAMETERS, "A classifier system whose tagged groups survive together."
)
