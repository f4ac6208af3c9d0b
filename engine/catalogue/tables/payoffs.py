"""What each answer pays for each true class, where classes have weights or mistakes have costs."""

import csv
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from saga.engine.common.names import spellings, suggestion
from saga.engine.common.settings import SettingError
from saga.engine.records import Array
from saga.engine.worlds.world import WIN_PAYOFF
from saga.grammar.spelling import as_number, shown

BALANCED = "balanced"
_EXAMPLES = {"weights": f'{BALANCED}, or "bad:5, good:1"', "costs": '"bad as good:5"'}


def parted(typed: str) -> list[str]:
    """Part an option at its commas. A part that has one goes in double quotes."""
    return next(csv.reader([" ".join(typed.split())], skipinitialspace=True))


def _entries(key: str, typed: str) -> Iterator[tuple[str, float]]:
    for entry in parted(typed):
        found = re.fullmatch(r"(.+)[:=](.+)", entry)
        number = as_number(found[2]) if found else None
        if not found or number is None or not 0 <= number < math.inf:
            wanted = f"numbers of 0 or more, as in {_EXAMPLES[key]}"
            raise SettingError(key, f"{key} takes classes with {wanted}, not {shown(entry)}.")
        yield found[1].strip(), number


def _place(key: str, typed: str, classes: Sequence[str]) -> int:
    if found := spellings(typed, classes):
        return classes.index(found[0])
    raise SettingError(key, f"There is no class {shown(typed)}. {suggestion(typed, classes)}")


def _mistake(typed: str, classes: Sequence[str]) -> tuple[int, int]:
    cuts = [(typed[: each.start()], typed[each.end() :]) for each in re.finditer(" as ", typed)]
    if not cuts:
        example = f"a true class and the answer, as in {_EXAMPLES['costs']}"
        raise SettingError("costs", f"A cost names {example}, not {shown(typed)}.")
    true, answered = max(cuts, key=lambda cut: all(spellings(each, classes) for each in cut))
    return _place("costs", true, classes), _place("costs", answered, classes)


def class_weights(typed: str, classes: Sequence[str], counts: Array) -> Array:
    weights = np.ones(len(classes))
    if typed.strip().lower() == BALANCED:
        weights *= counts.sum() / np.count_nonzero(counts) / counts.clip(1)
        return weights
    for name, weight in _entries("weights", typed):
        weights[_place("weights", name, classes)] = weight
    return weights


def payoff_table(weights: Array, costs: str, classes: Sequence[str]) -> Array:
    """Give [true, answered]. One more column is for no answer, which is as bad as the worst."""
    cost = np.hstack([1 - np.eye(len(classes)), np.ones((len(classes), 1))])
    for mistake, number in _entries("costs", costs):
        cost[_mistake(mistake, classes)] = number
    cost[:, -1] = cost.max(axis=1)
    table: Array = WIN_PAYOFF * weights[:, None] * (1 - cost)
    return table
