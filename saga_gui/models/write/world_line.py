"""The `world` line of a text, read and rewritten without parsing the rest, which may be long."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from saga.engine.api import stated_world
from saga.engine.common.settings import Value, as_text
from saga.grammar import parse
from saga.grammar.spelling import spell_value

_CANDIDATE = re.compile(r"^[^\S\n]*world\b.*", re.IGNORECASE | re.MULTILINE)
_BLANK = """\
{world}
select first

# Write one rule a line. The World panel lists the sensors and actions.
#     name: IF sensor <= 5 THEN action
# With no rule here, a run starts from nothing.
"""


class Stated(NamedTuple):
    """A world as it is written, right or wrong."""

    name: str | None
    options: dict[str, str]


def _find(text: str) -> re.Match[str] | None:
    for found in _CANDIDATE.finditer(text):
        if any(getattr(s.node, "keyword", None) == "world" for s in parse(found[0]).statements):
            return found
    return None


def stated(text: str) -> Stated:
    found = _find(text)
    return Stated(*stated_world(found[0] if found else ""))


def _spelled(name: str, options: Mapping[str, Value]) -> str:
    pairs = [f"{spell_value(key)}={spell_value(as_text(value))}" for key, value in options.items()]
    return " ".join(["world", spell_value(name), *pairs])


def with_world(text: str, name: str, options: Mapping[str, Value]) -> str:
    """Rewrite the line, keeping its comment, or add one."""
    line, found = _spelled(name, options), _find(text)
    if found is None:
        return f"{line}\n{text}"
    remarked = "  ".join(filter(None, [line, parse(found[0]).statements[0].remark]))
    return text[: found.start()] + remarked + text[found.end() :]


def blank_text(world: str, options: Mapping[str, Value]) -> str:
    """Give the text of a plan with no rules yet."""
    return _BLANK.format(world=_spelled(world, options))
