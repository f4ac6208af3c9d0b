"""A plan's params: the score against one of them, and tuning them all."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from saga.engine import Plan, UsageError
from saga.engine.analysis.sensitivity import POINTS, ParamScore, score_by_param
from saga.engine.api import DEFAULT_LEARNER
from saga.engine.common.numbers import number_text
from saga.engine.common.settings import as_text
from saga.grammar.edits import apply_edits, set_params
from saga_gui.models.charts import Chart, Curve
from saga_gui.models.debug.subject import Subject
from saga_gui.models.evolve.progress import TITLES, Level
from saga_gui.models.tables import Column, Table
from saga_gui.models.work import questions
from saga_gui.models.work.worker import Line
from saga_gui.models.write.document import Document

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench


class Tuned(NamedTuple):
    document: Document
    run: Path
    before: Plan


class Tuning:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._last: Tuned | None = None

    def start(self) -> None:
        """Start a run that changes the editor's params and nothing else."""
        bench, document = self._bench, self._bench.require_plan()

        def start() -> None:
            plan = bench.inspected.written().plan
            if not any(param.range for param in plan.params.values()):
                raise UsageError(
                    f"{document.name} has no param with a range, such as: param low = 20 [0, 100]"
                )
            bench.launch.choose(from_editor=True)
            how = {
                "only_params": True,
                "learner": DEFAULT_LEARNER,
                "parameters": {},
                "teacher": None,
            }
            self._last = Tuned(document, bench.learning.submit(None, how), plan)
            bench.show("Numbers")

        document.when_checked(start)

    @property
    def result(self) -> tuple[Plan, Plan] | None:
        """The editor's plan before its last tuning and after, while that run is the open one."""
        last, run = self._last, self._bench.browser.run
        if not (last and run and run.path == last.run and last.document is self._bench.document):
            return None
        return last.before, run.best_plan()

    def take(self, values: dict[str, float]) -> None:
        """Write values into the editor's text, as one step to undo."""
        document = self._bench.document
        texts = {name: as_text(value) for name, value in values.items()}
        document.edit(apply_edits(document.text, set_params(document.text, texts)))
        document.check()


def params_table(plan: Plan, result: tuple[Plan, Plan] | None) -> Table:
    names, shown = list(plan.params), result[0] if result else plan

    def value(of: Plan) -> Callable[[int], str]:
        return lambda key: (
            number_text(of.params[names[key]].value) if names[key] in of.params else ""
        )

    def span(key: int) -> str:
        ends = plan.params[names[key]].range
        return " to ".join(map(number_text, ends)) if ends else "constant"

    columns = [
        Column("Param", names.__getitem__, 8, grows=True),
        Column("Range", span, 10),
        Column("Before" if result else "Value", value(shown), 7, numeric=True),
        *([Column("Tuned", value(result[1]), 7, numeric=True)] if result else []),
    ]
    return Table(columns, np.arange(len(names)))


def scores_by_param(subject: Subject, name: str, line: Line) -> list[ParamScore]:
    world = subject.world()
    with questions.compiling(line):
        episodes = questions.affordable(subject.plan, world, 200, 3.0 / POINTS)
        return score_by_param(
            subject.plan, world, name, None, episodes, on_progress=line.progressed
        )


def param_chart(name: str, present: float, scores: Sequence[ParamScore]) -> Chart:
    x = np.array([each.value for each in scores])
    y, error = np.array([Level.of(each.score, "payoff") for each in scores], float).T
    curves = [
        Curve(
            "",
            x,
            y,
            0,
            band=(y - error, y + error),
            band_name="95% interval",
            dotted=True,
            title=name,
        ),
        Curve("as written", x[x == present], y[x == present], 1, dotted=True),
    ]
    return Chart(TITLES["payoff"], curves, 0, None, x_label=name, x_range=(x.min(), x.max()))
