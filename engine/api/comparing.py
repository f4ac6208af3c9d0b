"""Plans, rule files and runs side by side, as callers ask for it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from saga.engine.analysis.comparison import Comparison, compare_plans
from saga.engine.analysis.survey import Progress
from saga.engine.catalogue import Trust
from saga.engine.common.errors import UsageError
from saga.engine.jit import announcing
from saga.engine.runs.sources import Options, Source, Where, facing, files_in, read_plans


def compare(
    plans: Sequence[Source],
    world: Where | None = None,
    *,
    options: Options = None,
    episodes: int | None = None,
    seed: int = 1,
    opponent: Source | None = None,
    trust: Trust = False,
    on_compile: Callable[[], None] = lambda: None,
    on_progress: Progress = lambda share: None,
) -> Comparison:
    """Play plans on the cases of `evaluate`, in `world` or else in the world that the first names.

    Each plan after the first is measured against it.
    """
    if isinstance(plans, str | Path) or not isinstance(plans, Sequence) or len(plans) < 2:
        raise UsageError("A comparison takes a list of two or more plans.")
    read, world = read_plans(plans, world, options, trust)
    names = [str(*files_in([each])) or f"plan {n}" for n, each in enumerate(plans, 1)]
    with announcing(on_compile):
        return compare_plans(read, facing(world, opponent), episodes, seed, on_progress, names)
