"""Changes to a whole rule file that leave its play alone: another spelling, or another name."""

from collections import defaultdict
from dataclasses import replace

from saga.engine.common.errors import UsageError
from saga.engine.common.names import fold
from saga.engine.export.rules import alternatives, guard_line, respelled, rule_line
from saga.engine.export.tidying import with_unique_labels
from saga.engine.rules.derived import PlanSchema, with_derived
from saga.engine.rules.loading import check_text, read_plan
from saga.engine.rules.loading.mistakes import Reference
from saga.engine.rules.schema import INTERNAL
from saga.engine.worlds.world import World
from saga.grammar import format_text, parse
from saga.grammar.edits import apply_edits
from saga.grammar.problems import TextEdit
from saga.grammar.spelling import shown, spell_word
from saga.grammar.tree import GuardNode, RuleNode, Statement, TupleNode

_BYTE_ORDER_MARK = "\ufeff"


def restyled(text: str, world: World, style: str, name: str = "<text>") -> str:
    """Write every rule and guard in one of the STYLES, and lay the file out.

    Comments, order and all other lines stay. Raises RuleErrors, which calls the text `name`.
    """
    plan = respelled(read_plan(text, world, name)[0], style)
    # An export leaves out conditions that cannot fail. Here all stay, as if any sensor could.
    sensors = with_derived(world.schema, plan).sensors
    schema = PlanSchema([replace(s, may_be_missing=True) for s in sensors], world.schema.actions)
    lines: dict[int | None, list[str]] = defaultdict(list)
    gathered = alternatives(plan.rules, schema)
    firsts = with_unique_labels([rules[0] for rules in gathered])
    for first, (_, *others) in zip(firsts, gathered, strict=True):
        lines[first.line].append(rule_line([first, *others], schema, plan.tags))
    for guards in alternatives(plan.guards, schema):
        lines[guards[0].line].append(guard_line(guards, schema, plan.tags))
    edits = [
        _replacing(statement, lines[statement.line])
        for statement in parse(text).statements
        if statement.line in lines and not (style == "tuples" and _is_in_tuples(statement))
    ]
    mark = _BYTE_ORDER_MARK * text.startswith(_BYTE_ORDER_MARK)
    return format_text(mark + apply_edits(text, edits).removeprefix(_BYTE_ORDER_MARK))


def _is_in_tuples(statement: Statement) -> bool:
    node = statement.node
    assert isinstance(node, RuleNode | GuardNode)
    if isinstance(node, RuleNode) and node.otherwise:
        return False
    actions = node.actions if isinstance(node, RuleNode) else (node.action,)
    return all(isinstance(each, TupleNode) for each in (*node.conditions, *actions))


def _replacing(statement: Statement, lines: list[str]) -> TextEdit:
    """Comments from inside a rule go above it."""
    first = f"{lines[0]}  {statement.remark}" if statement.remark else lines[0]
    new = "\n".join([*statement.comments, first, *lines[1:]])
    return TextEdit(statement.line, 1, statement.end_line, len(statement.lines[-1]) + 1, new)


def references(text: str, world: World) -> list[Reference]:
    """List where a text names each sensor, let, param, action and tag, definitions included."""
    found: list[Reference] = []
    check_text(text, world, references=found)
    return list({(each.statement.line, each.span): each for each in found}.values())


def reference_at(text: str, line: int, column: int, world: World) -> Reference | None:
    """Find the name at a cursor. Lines and columns count from 1."""
    for each in references(text, world):
        place = each.statement.edit(each.span, "")
        if place[:2] <= (line, column) <= place[2:4]:
            return each
    return None


def renaming(text: str, old: Reference, new: str, world: World) -> list[TextEdit]:
    """Give the edits that rename a let, a param or a tag throughout, or raise UsageError.

    A sensor or an action is renamed too, for a world that is about to change its name.
    """
    new, everywhere = new.strip(), references(text, world)
    if not fold(new) or old.name == INTERNAL:
        raise UsageError(f"{shown(old.name)} cannot be given that name.")
    names = {each.name for each in everywhere if each.kind == old.kind}
    names |= {"name": world.schema.sensor, "action": world.schema.action}.get(old.kind, {}).keys()
    if taken := [each for each in names - {old.name} if fold(each) == fold(new)]:
        raise UsageError(f"{shown(taken[0])} has that name already. Choose another.")
    own = [each for each in everywhere if (each.kind, each.name) == (old.kind, old.name)]
    edits = [each.statement.edit(each.span, spell_word(new)) for each in own]
    is_files_own = old.kind == "tag" or old.name not in {*world.schema.sensor, *world.schema.action}
    if is_files_own:
        _check_renamed(text, edits, new, world)
    return edits


def _check_renamed(text: str, edits: list[TextEdit], new: str, world: World) -> None:
    """A new name must be one, and must not take over a word that meant something else."""
    changed = apply_edits(text, edits)
    before, after = (check_text(each, world).problems for each in (text, changed))
    kinds = ([each.kind for each in references(own, world)] for own in (text, changed))
    if len(after) > len(before) or next(kinds) != next(kinds):
        fresh = [each.message for each in after if each.line not in {old.line for old in before}]
        raise UsageError(fresh[0] if fresh else f"{shown(new)} means something else here.")
