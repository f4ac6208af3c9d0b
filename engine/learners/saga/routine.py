"""The operators that name their own kernel, which `saga` applies to a plan after each episode."""

from collections.abc import Callable
from functools import reduce
from pkgutil import resolve_name

from saga.engine.history.events import OPERATORS, Operator
from saga.engine.jit import inlined
from saga.engine.operators.parameters import Parameters
from saga.engine.operators.workspace import Workspace, enabled
from saga.engine.rules.arrays import PlanHead

Step = Callable[[Workspace, PlanHead, Parameters], None]


@inlined
def _nothing(workspace: Workspace, plan: PlanHead, parameters: Parameters) -> None:
    pass


def _and_then(earlier: Step, operator: Operator) -> Step:
    own = resolve_name(operator.kernel)

    def step(workspace: Workspace, plan: PlanHead, parameters: Parameters) -> None:
        earlier(workspace, plan, parameters)
        if enabled(workspace.operator_state, operator):
            own(workspace, plan, parameters)

    step.__qualname__ += operator.name  # numba names the compiled symbol after it
    return inlined(step)


_START: Step = _nothing
apply_routine = reduce(_and_then, (each for each in OPERATORS if each.kernel), _START)
