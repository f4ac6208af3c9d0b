"""Reading a Simulation's `step` for actions that it looks for, but that nothing can choose."""

import ast
import inspect
import textwrap
from collections.abc import Iterator

from saga.engine.common.names import suggestion
from saga.engine.worlds.simulated import SimulatedWorld
from saga.engine.worlds.user_code import shown_path


def _keys(tree: ast.AST, mapping: str) -> Iterator[ast.expr]:
    """Yield each KEY of `KEY in mapping` and `mapping.get(KEY)`. Neither fails on a wrong one."""
    for node in ast.walk(tree):
        match node:
            case ast.Compare(key, [ast.In() | ast.NotIn()], [ast.Name(name)]) | ast.Call(
                ast.Attribute(ast.Name(name), "get"), [key, *_]
            ) if name == mapping:
                yield key


def unknown_actions(world: SimulatedWorld) -> Iterator[str]:
    """Yield a warning for each name that is no action's."""
    step, known = world.kind.step, world.schema.action
    try:
        lines, first = inspect.getsourcelines(step)
        tree = ast.parse(textwrap.dedent("".join(lines)))
        _, actions, *_ = inspect.signature(step).parameters
    except (OSError, TypeError, ValueError, SyntaxError):  # it has no source, or takes no actions
        return
    for key in _keys(tree, actions):
        if isinstance(key, ast.Constant) and key.value not in known:
            place = f"{shown_path(inspect.getfile(step))}:{first + key.lineno - 1}"
            hint = suggestion(str(key.value), known)
            yield f'{place}: warning: There is no action "{key.value!s}". {hint}'
