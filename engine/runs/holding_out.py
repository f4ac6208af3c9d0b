"""Testing a run's plan on the rows of a table that its learner had not seen."""

from dataclasses import asdict, replace

import numpy as np

from saga.engine.catalogue.tables.world import Table
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.play.answers import answers, classes_of
from saga.engine.play.confusion import Confusion
from saga.engine.rules.plan import Plan
from saga.engine.runs.reader import Run


def store_held_out(run: Run, table: Table) -> None:
    """Test the last best plan before the refit, or the best of all if there has been none."""
    refit_at = run.status.refit_at
    tested = run.plan_at(CHAMPION_PLAN, refit_at) if refit_at else run.best()
    if tested and table.held_out:
        cases = range(len(table.order))[-table.held_out :]
        confusion = asdict(confusion_in(tested.plan, table, cases))
        run.file.save_status(replace(run.status, held_out=confusion))
        run.refresh()


def confusion_in(plan: Plan, table: Table, cases: range) -> Confusion:
    classes = classes_of(table.schema)
    true = table.target.values[table.order[np.array(cases) % len(table.order)]].astype(np.int64)
    counts = np.zeros((len(classes), len(classes) + 1), np.int64)
    np.add.at(counts, (true, answers(plan, table, cases)), 1)
    return Confusion(classes, counts.tolist())
