"""Testing a run's plan on what its learner had not seen: a table's rows, or fresh episodes."""

from dataclasses import asdict, replace

import numpy as np

from saga.engine.catalogue.tables.world import Table
from saga.engine.history.description import SCORE, Attachment
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.play.answers import answers
from saga.engine.play.confusion import Confusion
from saga.engine.play.frozen import score
from saga.engine.records import Array
from saga.engine.rules.plan import Plan
from saga.engine.runs.reader import Run
from saga.engine.worlds.world import World

CLASS_SHARES = "class shares"  # the attachment: those of the best plan, and the classes' names
MOST_SCORED_RULES = 1000  # so that stopping a run stays quick


def store_score(run: Run, world: World) -> None:
    """Play the cases of `saga eval`, if the learner has no score of its own and they are cheap.

    The trial that chose a plan flatters it, since the luckiest of many was chosen. A run with a
    cap on its moves has none to spare.
    """
    best = run.best()
    is_fixed = not (run.rival or run.plays_a_mix or run.setup.held_out is not None)
    if run.score or run.status.goal_moves or not (best and is_fixed and world.compiled):
        return
    if len(best.rules) <= MOST_SCORED_RULES:
        found = asdict(score(best.plan, world.against(run.opponent())))
        after = [run.status.episodes, len(run.edits)]
        run.file.attach([Attachment(SCORE, after[0], found | {"after": after}, run.side)])
        run.refresh()


def store_held_out(run: Run, table: Table) -> None:
    """Test the last best plan before the refit, or the best of all if there has been none."""
    refit_at, best = run.status.refit_at, run.best()
    if best:
        shares = {"classes": table.classes, "shares": class_shares(best.plan, table).tolist()}
        run.file.attach([Attachment(CLASS_SHARES, run.status.episodes, shares)])
    tested = run.plan_at(CHAMPION_PLAN, refit_at) if refit_at else best
    if tested and table.held_out:
        cases = range(len(table.order))[-table.held_out :]
        confusion = asdict(confusion_in(tested.plan, table, cases))
        run.file.save_status(replace(run.status, held_out=confusion))
    run.refresh()


def _true_classes(table: Table, cases: range) -> Array:
    rows = table.order[np.arange(cases.start, cases.stop) % len(table.order)]
    true: Array = table.target.values[rows].astype(np.int64)
    return true


def confusion_in(plan: Plan, table: Table, cases: range) -> Confusion:
    counts = np.zeros((len(table.classes), len(table.classes) + 1), np.int64)
    np.add.at(counts, (_true_classes(table, cases), answers(plan, table, cases)[0]), 1)
    return Confusion(table.classes, counts.tolist())


def class_shares(plan: Plan, table: Table) -> Array:
    """Give [rule, class]: how the rows that a rule answers divide. The last is for no rule.

    Rows count by their class's weight. One more is spread evenly, so a few rows claim no certainty.
    """
    cases, classes = range(len(table.order)), len(table.classes)
    true, counts = _true_classes(table, cases), np.full((len(plan.rules) + 1, classes), 1 / classes)
    np.add.at(counts, (answers(plan, table, cases)[1], true), table.weights[true])
    shares: Array = counts / counts.sum(axis=1, keepdims=True)
    return shares
