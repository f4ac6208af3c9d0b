"""Checking a rule file, as callers ask for it."""

from dataclasses import replace
from pathlib import Path

from saga.engine.analysis.review import review, trial_warnings
from saga.engine.analysis.survey import survey
from saga.engine.catalogue import Trust
from saga.engine.rules.loading import Checked, PlanFile
from saga.engine.runs.sources import Options, world_for


def check_file(
    path: Path,
    world: str | None = None,
    options: Options = None,
    trust: Trust = False,
    trial: int | None = None,
) -> Checked:
    """Find every problem of a rule file, in its own world unless another is given.

    With `trial`, the plan also plays that many episodes, to find idle rules and uncovered states.
    """
    file = PlanFile.open(path)
    given = world_for([file], world, options, trust) if world is not None or options else None
    checked = review(file.text, given, file.folder, trust)
    problems = checked.problems
    if trial is not None and checked.plan and checked.world:
        played = survey(checked.plan, checked.world, trial)
        problems = sorted([*problems, *trial_warnings(file.text, played)])
    return replace(checked, problems=file.relocated(problems))
