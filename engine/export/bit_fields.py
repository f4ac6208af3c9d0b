"""Bit strings in words, by the fields that their world names."""

from collections.abc import Iterator, Sequence

from saga.engine.common.plurals import listed
from saga.engine.rules.derived import own_sensors
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Field, Identifier, Pattern, Schema
from saga.engine.rules.wiring import width
from saga.grammar.spelling import spell_name

_MOST_LISTED, _MOST_FREE_BITS = 4, 8
_TRUTH = Field("", 1, {0: "false", 1: "true"})


def has_fields(identifier: Identifier) -> bool:
    return isinstance(identifier, Pattern) and bool(identifier.fields)


def has_bit_rules(plan: Plan, schema: Schema) -> bool:
    """Say whether a plan's rules read better by their fields than as they are written."""
    return plan.wired or any(map(has_fields, (*schema.sensors, *schema.actions)))


def _cut(bits: str, widths: Sequence[int]) -> Iterator[str]:
    for each in widths:
        yield bits[:each]
        bits = bits[each:]


def _fields(identifier: Identifier, bits: str) -> Iterator[tuple[Field, str]]:
    """Pair each field with its own bits. A pattern that names none is one field."""
    fields: Sequence[Field] = [_TRUTH]
    if isinstance(identifier, Pattern):
        fields = identifier.fields or [Field("", identifier.bits)]
    return zip(fields, _cut(bits, [each.bits for each in fields]), strict=True)


def _fitting(field: Field, pattern: str) -> list[int] | None:
    """List a field's numbers that fit a pattern, unless there are far too many to tell."""
    care, ones = (int(pattern.replace("0", zero).replace("#", "0"), 2) for zero in "10")
    if field.names:
        return [number for number in field.names if number & care == ones]
    if pattern.count("#") > _MOST_FREE_BITS:
        return None
    numbers = [0]
    for symbol in pattern:
        digits = (0, 1) if symbol == "#" else (int(symbol),)
        numbers = [2 * number + digit for number in numbers for digit in digits]
    return numbers


def _test(field: Field, pattern: str) -> str:
    numbers, absent = _fitting(field, pattern), ["absent"] * field.may_be_absent
    fits = f"fits {pattern}" + " or is absent" * field.may_be_absent
    if numbers is None:
        return fits
    if len(numbers) == len(field.names) > 0 or not (numbers or absent):
        return f"fits {pattern} (as {'every' if numbers else 'no'} value does)"
    names = [field.names.get(number, str(number)) for number in numbers]
    are_numbers = len(names) > 2 and all(map(str.isdigit, names))
    if are_numbers and int(names[-1]) - int(names[0]) == len(names) - 1:
        names = [f"from {names[0]} to {names[-1]}"]
    return f"is {listed([*names, *absent], 'or')}" if len(names) <= _MOST_LISTED else fits


def misfits(pattern: str, bits: str) -> int:
    """Count the places at which bits do not fit a pattern. A # on either side fits."""
    return sum({a, b} == {"0", "1"} for a, b in zip(pattern, bits, strict=False))


def field_tests(
    sensor: Identifier, pattern: str, is_read: bool = True, failed_by: str = ""
) -> list[str]:
    """Say what a pattern asks of each field, or of those that some bits fail.

    Unless it `is_read` from the sensor, a field is just bits.
    """
    is_number, tests = is_read and (has_fields(sensor) or width(sensor) == 1), []
    pairs = zip(_fields(sensor, pattern), _fields(sensor, failed_by), strict=True)
    for (field, bits), (_, given) in pairs:
        if misfits(bits, given) if failed_by else bits.strip("#"):
            name = ".".join(map(spell_name, filter(None, [sensor.name, field.name])))
            tests.append(f"{name} {_test(field, bits) if is_number else f'fits {bits}'}")
    return tests


def field_values(identifier: Identifier, bits: str) -> str:
    """Word a value as in `fire`, or `piece 0, direction 1, distance 2`."""
    if isinstance(identifier, Pattern) and not identifier.fields:
        return bits

    def value(field: Field, own: str) -> str:
        if "#" in own:
            return own
        return field.names.get(int(own, 2), own if field.names else str(int(own, 2)))

    return ", ".join(f"{f.name} {value(f, own)}".strip() for f, own in _fields(identifier, bits))


def tag_bits(plan: Plan, schema: Schema) -> int:
    """Count the bits of a wired plan's messages that come before the sensors'."""
    return plan.bits - sum(map(width, own_sensors(schema)))


def message_tests(pattern: str, plan: Plan, schema: Schema, failed_by: str = "") -> list[str]:
    """Say what a wired plan's pattern asks after its tag. The sensors' own tag is all 1."""
    sensors = own_sensors(schema)
    widths = [tag_bits(plan, schema), *map(width, sensors)]
    (tag, *own), (_, *given) = _cut(pattern, widths), _cut(failed_by, widths)
    parts = zip(sensors, own, given, strict=True)
    return [test for s, bits, by in parts for test in field_tests(s, bits, "0" not in tag, by)]
