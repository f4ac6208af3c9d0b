"""The lines that are not rules: `world`, `select`, `tag` and `seen`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from saga.engine.catalogue import WORLDS, Trust, named_world, parts
from saga.engine.common.errors import SagaError
from saga.engine.common.names import fold, nearest, spellings
from saga.engine.common.settings import SettingError, settle
from saga.engine.rules.formulas import formula_text
from saga.engine.rules.grouping import constraint_in
from saga.engine.rules.loading.mistakes import Mistake, Names, Report
from saga.engine.rules.loading.tuples import PATTERN, TupleBinder, finite
from saga.engine.rules.mentions import mentions_in_text
from saga.engine.rules.plan import PLAY_SETTINGS, TAG_BITS, Plan, start_message
from saga.engine.rules.schema import INTERNAL, STATE, Identifier, Linear, Pattern, Schema
from saga.engine.rules.wiring import obstacle
from saga.engine.worlds.world import World
from saga.grammar.limits import MOST_TAGS
from saga.grammar.problems import error_on_line
from saga.grammar.spelling import shown
from saga.grammar.tree import (
    Broken,
    GuardNode,
    RuleNode,
    SeenNode,
    SettingsNode,
    Statement,
    TagNode,
    simple_tests,
)

_Built = TypeVar("_Built")
_MOST_TRIED = 4096
_SELECTIONS = Names(("bid", "first"), "There is no way to select called")


def lines_of(statements: Sequence[Statement], keyword: str) -> list[tuple[Statement, SettingsNode]]:
    """Find the sound `world` or `select` lines."""
    return [
        (statement, statement.node)
        for statement in statements
        if isinstance(statement.node, SettingsNode) and statement.node.keyword == keyword
    ]


def only_line(
    statements: Sequence[Statement], keyword: str, report: Report
) -> tuple[Statement, SettingsNode] | None:
    """Find the first `world` or `select` line, and report any more."""
    found = lines_of(statements, keyword)
    for statement, node in found[1:]:
        message = f'Line {found[0][0].line} is a "{keyword}" line already. Keep only one.'
        report.add(statement, node.name.span, message)
    return found[0] if found else None


def bind_world(
    statements: Sequence[Statement], report: Report, folder: Path, trust: Trust
) -> World | None:
    """Build the world that a file in `folder` names."""
    line = only_line(statements, "world", report)
    if line is None:
        if not any(isinstance(s.node, Broken) and s.node.keyword == "world" for s in statements):
            advice = f'Add a line such as "world {next(iter(WORLDS))}" at the top.'
            report.problems.append(error_on_line(1, f"This file names no world. {advice}"))
        return None
    statement, node = line
    try:
        return _with_settings(
            *line,
            report,
            lambda options: named_world(
                node.name.text, options, folder, trust, mentions_in_text(statements)
            ),
        )
    except SagaError as error:
        name = node.name.text
        meant = None if spellings(name, WORLDS) or parts(name).path else nearest(name[:80], WORLDS)
        report.add(statement, node.name.span, str(error).replace(": error: ", ": ", 1), meant)
        return None


def bind_select(statements: Sequence[Statement], world: World | None, report: Report) -> Plan:
    """Give an empty plan with the file's play settings."""
    line = only_line(statements, "select", report)
    if line is None:
        return Plan()
    statement, node = line
    select = report.attempt(statement, _SELECTIONS.find, node.name.text, node.name.span)

    def build(given: Mapping[str, str]) -> Plan:
        values: dict[str, Any] = settle(PLAY_SETTINGS, given, "The select line", "setting")
        plan = Plan(select=select or "bid", **values)
        if plan.evolve and not constraint_in(plan.evolve):
            examples = 'evolve=group:aiming, evolve=action:fire or evolve="tag:1#11"'
            raise SettingError("evolve", f"Name one group, as in {examples}.")
        if world and plan.wired and (why := obstacle(world.schema, plan.bits)):
            raise SettingError("interface", f"{world.title} cannot use interface=messages: {why}.")
        return plan

    return _with_settings(*line, report, build)


def _with_settings(
    statement: Statement,
    node: SettingsNode,
    report: Report,
    build: Callable[[Mapping[str, str]], _Built],
) -> _Built:
    """Build from a line's settings, reporting and leaving out each wrong one."""
    pairs = {}
    for key, value in node.settings:
        if fold(key.text) in pairs:
            report.add(statement, key.span, f"{shown(key.text)} is set twice. Keep only one.")
        pairs[fold(key.text)] = key, value
    while True:
        try:
            return build({key.text: value.text for key, value in pairs.values()})
        except SettingError as error:
            if fold(error.key) not in pairs:
                raise
            key, value = pairs.pop(fold(error.key))
            report.add(statement, key.span.to(value.span), str(error))


def bind_tags(
    statements: Sequence[Statement], bits: int, schema: Schema | None, report: Report
) -> dict[str, str]:
    """Give each tag's pattern. A tag holds in the whole file, above its line too."""
    named = (*schema.sensors, *schema.actions) if schema else ()
    lengths = {bits, min(bits, TAG_BITS), *(p.bits for p in named if isinstance(p, Pattern))}
    tags: dict[str, str] = {}
    unused = _unused_messages(statements, bits)

    def define(node: TagNode) -> None:
        name = node.name.text
        if name in tags:
            raise Mistake(node.name.span, f"The tag {shown(name)} is defined twice. Rename one.")
        if PATTERN.fullmatch(name):
            raise Mistake(node.name.span, f"{shown(name)} reads as a pattern. Use a word instead.")
        if len(tags) == MOST_TAGS:
            raise Mistake(node.name.span, f"A file may have {MOST_TAGS:,} tags. Remove some.")
        tags[name] = "0" * bits  # if the pattern is wrong, its uses should not be errors too
        if node.pattern is None:
            if (free := next(unused, None)) is None:
                advice = f"Write bits={bits + 1} on the select line, or give this tag a pattern."
                raise Mistake(node.name.span, f"No message of {bits} bits is left for it. {advice}")
            tags[name] = free
            return
        pattern = node.pattern.text
        if not PATTERN.fullmatch(pattern) or (schema and len(pattern) not in lengths):
            message = f"{shown(pattern)} is not a pattern of {bits} bits."
            raise Mistake(node.pattern.span, f"{message} Write {bits} of 0, 1 and #.")
        tags[name] = pattern

    for statement in statements:
        if isinstance(statement.node, TagNode):
            report.attempt(statement, define, statement.node)
    return tags


def _unused_messages(statements: Sequence[Statement], bits: int) -> Iterator[str]:
    """Yield messages that no pattern of the file fits, nor is the first, nor the one for none.

    The bits by which rules are grouped change first.
    """
    written = {start_message(bits)}
    for node in (statement.node for statement in statements):
        if isinstance(node, TagNode) and node.pattern:
            written.add(node.pattern.text.ljust(bits, "#"))
        elif isinstance(node, RuleNode | GuardNode):
            actions = node.actions if isinstance(node, RuleNode) else ()
            for each in (*simple_tests(node.conditions), *actions):
                if len(each.terms) == 1 or fold(each.terms[0].whole) in (STATE, fold(INTERNAL)):
                    written.update(term.whole for term in each.terms)
    taken = [p for p in written if len(p) == bits and PATTERN.fullmatch(p) and p.strip("#")]
    fits = re.compile("|".join(taken).replace("#", "."))
    front = min(bits, TAG_BITS)
    for number in range(1, min(2**bits, _MOST_TRIED)):
        digits = f"{number:0{bits}b}"
        if not fits.fullmatch(message := digits[-front:] + digits[:-front]):
            yield message


def bind_seen(
    statements: Sequence[Statement], tuples: TupleBinder, report: Report
) -> dict[str, tuple[float, float]]:
    """Give the range that the file states for each sensor."""
    seen: dict[str, tuple[float, float]] = {}

    def define(node: SeenNode) -> None:
        name, *ends = node.range.terms
        sensor = tuples.subject(name)
        sensor = sensor if isinstance(sensor, Identifier) else Linear(formula_text(sensor))
        if not isinstance(sensor, Linear):
            raise Mistake(name.span, f"{sensor.name} is not a linear sensor. Remove this line.")
        if sensor.name in seen:
            raise Mistake(name.span, f'{sensor.name} has a "seen" line already. Keep only one.')
        bounds = [finite(end, "Each end of a seen range") for end in ends]
        if len(bounds) != 2 or bounds[0] > bounds[1]:
            raise Mistake(node.range.span, "Write seen (sensor, low, high), with low <= high.")
        seen[sensor.name] = bounds[0], bounds[1]

    for statement in statements:
        if isinstance(statement.node, SeenNode):
            report.attempt(statement, define, statement.node)
    return seen
