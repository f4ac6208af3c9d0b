"""The tables and sentences of the Experiments page."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from saga.engine.common.plurals import counted
from saga.engine.experiments.comparing import estimate_text, number_text, title_of
from saga.engine.experiments.statistics import Estimate
from saga_gui.models.compare.experiments import ExperimentRunner
from saga_gui.models.compare.outcomes import Detail, Overview, Summary
from saga_gui.models.tables import Column, Table, numbers
from saga_gui.models.wording import activity_text
from saga_gui.models.work.runner import Activity

_UNKNOWN = Summary(Estimate(math.nan), Estimate(math.nan))


def _estimates(title: str, estimates: Sequence[Estimate]) -> Column:
    texts = list(map(estimate_text, estimates))
    values = np.array([each.value for each in estimates])
    return Column(title, texts.__getitem__, _width(title, *texts), values.__getitem__, True)


def _width(*texts: str) -> int:
    """Spaces and points are narrower than the digits in which widths are counted."""
    return min(max(len(text) - (text.count(" ") + text.count(".")) // 2 for text in texts), 22)


def cells_table(found: Overview, figure: str, colour: Callable[[int], int | None] | None) -> Table:
    own = found.figures.get(figure, [_UNKNOWN] * len(found.cells))
    names = [cell.name for cell in found.cells]

    def standing(key: int) -> str:
        return own[key].verdict if key else "the baseline" * (len(own) > 1)

    columns = [
        Column(
            "Setting", names.__getitem__, _width(*names, "Setting") + 3, colour=colour, grows=True
        ),
        Column("Against the first", standing, 18),
        _estimates("Median (95%)", [each.median for each in own]),
        _estimates("Mean (95%)", [each.mean for each in own]),
        numbers("Runs", np.array(found.succeeded), 5),
        *[numbers("Failed", np.array(found.failed), 6)] * any(found.failed),
    ]
    return Table(columns, np.arange(len(own)), {key for key, s in enumerate(own) if s.is_real})


def evidence_text(found: Overview, figure: str, place: int) -> str:
    own = found.figures[figure][place] if figure in found.figures else _UNKNOWN
    against = f"“{found.cells[place].name}” against “{found.cells[0].name}”"
    return f"{against}: {own.evidence}." * bool(own.evidence)


def seeds_table(runs: Detail) -> Table:
    def outcome(key: int) -> str:
        error = runs.errors.get(key)
        return f"Failed: {error}" if error else number_text(runs.values[key])

    title = title_of(runs.figure).capitalize() or "Outcome"
    columns = [
        Column("Random seed", lambda key: str(runs.seeds[key]), 12, lambda keys: keys, True),
        Column(title, outcome, 12, runs.values.__getitem__, grows=True),
    ]
    return Table(columns, runs.ended)


def state_text(runner: ExperimentRunner, found: Overview) -> str:
    """Say how far the experiment is."""
    if runner.activity is Activity.LEARNING and runner.progress:
        runs, done, failed = runner.progress
        return f"{done:,} of {counted(runs, 'run')}" + f", {failed:,} failed" * bool(failed) + "…"
    if runner.busy:
        return activity_text(runner, None)
    if not found.cells:
        return "The search has not finished." if found.is_tuning else "This holds no results."
    ended, seeds = sum(found.succeeded) + sum(found.failed), found.cells[0].seeds
    whole = f"{counted(found.runs, 'run')}, on random seeds {seeds[0]} to {seeds[-1]}."
    return whole if ended == found.runs else f"Stopped after {ended:,} of {whole}"


def failure_text(found: Overview) -> str:
    failed = sum(found.failed)
    return f"{counted(failed, 'run')} failed. The first was {found.first_failure}" * bool(failed)
