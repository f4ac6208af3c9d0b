"""Testing a run's plan on the rows of a table that its learner had not seen."""

from dataclasses import asdict, replace

from saga.engine.predicting import confusion_in
from saga.engine.runs.log import CHAMPION_PLAN
from saga.engine.runs.reader import Run
from saga.engine.worlds.tables.world import Table


def store_held_out(run: Run, table: Table) -> None:
    """Test the last best plan before the refit, or the best of all if there has been none."""
    refit_at = run.status.refit_at
    tested = run.plan_at(CHAMPION_PLAN, refit_at) if refit_at else run.best()
    if tested and table.held_out:
        cases = range(len(table.order))[-table.held_out :]
        confusion = asdict(confusion_in(tested.plan, table, cases))
        run.file.save_status(replace(run.status, held_out=confusion))
        run.refresh()
