"""What the meta-EA searches: a few values for each parameter."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from saga.engine.common.errors import UsageError
from saga.engine.common.names import fold, suggestion
from saga.engine.common.settings import Setting, Value, as_text
from saga.engine.learners.classifier.parameters import CONFIG, CONFIG_BITS, configuration
from saga.engine.learners.learner import Learner

FACTORS = (1 / 4, 1 / 2, 1, 2, 4)
# These set the task, the checks on a plan or a run's length, so a search could only cheat by them.
LEFT_ALONE = ("only_params", "trial_cases", "trial_gap", "confirm", "patience")

Genome: TypeAlias = tuple[int, ...]  # a place in the `values` of each gene


class Gene(NamedTuple):
    """The genes of one parameter are joined as text, as the ten bits are."""

    parameter: str
    values: tuple[str, ...]


BIT_GENES = (Gene(CONFIG.name, ("0", "1")),) * CONFIG_BITS


def parameters_of(genes: Sequence[Gene], genome: Genome) -> dict[str, str]:
    joined = dict.fromkeys((gene.parameter for gene in genes), "")
    for gene, place in zip(genes, genome, strict=True):
        joined[gene.parameter] += gene.values[place]
    return joined


def genome_of(genes: Sequence[Gene], values: Mapping[str, Value]) -> Genome | None:
    """Give the genome that stands for these values, if there is one."""
    texts = [(gene.values, as_text(values[gene.parameter])) for gene in genes]
    is_one = all(text in known for known, text in texts)
    return tuple(known.index(text) for known, text in texts) if is_one else None


def genes_for(
    learner: Learner,
    present: Mapping[str, Value],
    fixed: Collection[str],
    over: Sequence[str],
    vary: Mapping[str, Sequence[Value]],
) -> list[Gene]:
    """Search `vary`'s values, and round the `present` values of the parameters named in `over`.

    With neither, search the thesis's ten bits if the learner has them and none is `fixed`, or
    else every everyday parameter that is not.
    """
    if not (over or vary):
        over = _free(learner, present, {*map(fold, (*fixed, *LEFT_ALONE))})
    genes: dict[str, list[Gene]] = {}
    for key in (*over, *vary):
        setting = _setting(learner, key)
        if key in vary:
            values = tuple(dict.fromkeys(as_text(setting.read(value)) for value in vary[key]))
        elif setting.name == CONFIG.name:
            genes[CONFIG.name] = list(BIT_GENES)
            continue
        else:
            values = _round_about(setting, present[setting.name])
        if len(values) < 2:
            raise UsageError(f"Give two values or more to try, each as --vary {key}=VALUE.")
        genes[setting.name] = [Gene(setting.name, values)]
    if not genes:
        raise UsageError(f"No parameter of {learner.name} is left to search. Name one by --over.")
    return [gene for own in genes.values() for gene in own]


def _free(learner: Learner, present: Mapping[str, Value], fixed: set[str]) -> list[str]:
    if CONFIG.name in present:
        in_the_bits = {*map(fold, configuration("0" * CONFIG_BITS))}
        if CONFIG.name in fixed:
            fixed = fixed | in_the_bits
        elif not fixed & in_the_bits:
            return [CONFIG.name]
    free = (each for each in learner.parameters if not (each.fine or fold(each.name) in fixed))
    return [each.name for each in free if len(_round_about(each, present[each.name])) > 1]


def _setting(learner: Learner, key: str) -> Setting:
    for setting in learner.parameters:
        if fold(setting.name) == fold(key):
            return setting
    hint = suggestion(key, [setting.name for setting in learner.parameters])
    raise UsageError(f'{learner.name} has no parameter "{key}". {hint}')


def _round_about(setting: Setting, value: Value) -> tuple[str, ...]:
    """Give both truths, every choice, or numbers from a quarter of a value to four times it."""
    if isinstance(value, bool):
        return "false", "true"
    if isinstance(value, str):
        return setting.choices
    numbers = (min(max(value * factor, setting.low), setting.high) for factor in FACTORS)
    near = (math.ceil(number) if isinstance(value, int) else number for number in numbers)
    return tuple(dict.fromkeys(map(as_text, near)))
