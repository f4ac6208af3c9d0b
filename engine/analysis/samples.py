"""What can be written of a world's sensor or action: its values, and each spelling by example."""

import math
from typing import NamedTuple

from saga.engine.common.settings import as_text
from saga.engine.rules.schema import (
    Boolean,
    Cyclic,
    Identifier,
    List,
    Numeric,
    Order,
    Pattern,
    Tree,
)
from saga.grammar.spelling import spell_name, spell_word


class Sample(NamedTuple):
    """One condition or action, spelled in both ways. `tuples` is empty if only the other serves."""

    plain: str
    tuples: str = ""


def values_of(identifier: Identifier) -> list[str]:
    """List an identifier's names or truths, or else the ends of its range. A pattern has none."""
    if isinstance(identifier, Numeric):
        return [as_text(identifier.low), as_text(identifier.high)]
    if isinstance(identifier, Tree | List):
        return list(identifier.values)
    return identifier.domain.split(", ") if isinstance(identifier, Boolean) else []


def _thirds(number: Numeric) -> tuple[str, str]:
    """Give two round numbers inside a range, in rising order."""
    low = number.low if math.isfinite(number.low) else min(number.high, 15) - 15
    high = number.high if math.isfinite(number.high) else low + 15
    third = high / 3 - low / 3
    digits = 0 if number.whole or not third else -math.floor(math.log10(third))
    first, second = (float(round(low + n * third, digits)) for n in (1, 2))
    return as_text(first), as_text(second)


def condition_samples(sensor: Identifier) -> list[Sample]:
    word, name = spell_word(sensor.name), spell_name(sensor.name)
    if isinstance(sensor, Cyclic):
        low, high = _thirds(sensor)
        samples = [Sample(f"{word} = {low}", f"({name}, {low}, {low})")] * sensor.whole
        samples.append(Sample(*[f"({name}, {high}, {low})"] * 2))  # an arc has only its tuple
    elif isinstance(sensor, Numeric):
        low, high = _thirds(sensor)
        samples = [
            Sample(f"{word} <= {low}", f"({name}, -inf, {low})"),
            Sample(f"{word} > {high}", f"NOT ({name}, -inf, {high})"),
            Sample(f"{low} <= {word} <= {high}", f"({name}, {low}, {high})"),
        ]
    elif isinstance(sensor, Tree | List):
        *_, last = some = sensor.values[:2]
        samples = [
            Sample(f"{word} is {spell_word(last)}", f"({name}, {spell_name(last)})"),
            Sample(f"{word} is not {spell_word(last)}", f"NOT ({name}, {spell_name(last)})"),
        ]
        if isinstance(sensor, List) and len(sensor.values) > 2:
            words = ", ".join(map(spell_word, some))
            samples.append(Sample(f"{word} in ({words})", f"({name}, {words})"))
    elif isinstance(sensor, Pattern):
        bits = "1".ljust(sensor.bits, "#")
        samples = [Sample(f"{word} is {bits}", f"({name}, {bits})")]
    else:
        samples = [Sample(word, f"({name}, TRUE)"), Sample(f"NOT {word}", f"NOT ({name}, TRUE)")]
    return samples + [Sample(f"{word} is missing")] * sensor.may_be_missing


def action_samples(action: Identifier) -> list[Sample]:
    word, name = spell_word(action.name), spell_name(action.name)
    if isinstance(action, Order):
        return [Sample(word, f"({name}, TRUE)")]
    if isinstance(action, Numeric):
        value = _thirds(action)[0]
    elif isinstance(action, Tree | List):
        value = spell_word(action.values[-1])
    else:
        value = "1".rjust(action.bits, "0") if isinstance(action, Pattern) else "TRUE"
    return [Sample(f"{word} = {value}", f"({name}, {value})")]
