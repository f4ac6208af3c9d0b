"""Which worlds can talk to a plan through its message list, under `interface=messages`."""

from saga.engine.rules.schema import MOST_BITS, Identifier, Pattern, Schema


def width(identifier: Identifier) -> int:
    """Count the bits that a pattern or a boolean takes up in a message."""
    return identifier.bits if isinstance(identifier, Pattern) else 1


def least_bits(schema: Schema) -> int:
    """Give the length of the shortest message that holds the sensors, and also the action."""
    return max(sum(map(width, schema.sensors)), width(schema.actions[0]))


def obstacle(schema: Schema, bits: int = MOST_BITS) -> str | None:
    """Say what keeps a world from being wired to messages of this length, if anything does."""
    for each in (*schema.sensors, *schema.actions):
        if each.kind not in ("pattern", "boolean"):
            kind = "an order" if each.kind == "order" else f"of the {each.kind} type"
            return f"{each.name} is {kind}, and only patterns and booleans fit into a message"
    if len(schema.actions) > 1:
        return f"it has {len(schema.actions)} actions, and a message stands for one"
    if least_bits(schema) > bits:
        return f"it needs messages of {least_bits(schema)} bits, and there is room for {bits}"
    return None
