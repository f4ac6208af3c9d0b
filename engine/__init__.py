"""The Python API: learn in a world, read the run, and score or write out a plan.

>>> run = learn("collision-3", out="first.saga")
>>> print(export_plan(run.best_plan(), run.schema))
>>> evaluate(run.best_plan()).win_rate

Importing it loads neither numba nor Qt.
"""

from saga.engine.analysis.tournament import tournament
from saga.engine.errors import FileError, SagaError, UsageError
from saga.engine.evaluation import evaluate
from saga.engine.export import export as export_plan
from saga.engine.exporting import export_from
from saga.engine.grouped import Grouped, groups_of
from saga.engine.play.confusion import Confusion
from saga.engine.play.tally import Score
from saga.engine.play.tracing import replay
from saga.engine.predicting import predict
from saga.engine.rules.loading import load_plan, read_plan
from saga.engine.rules.plan import Plan, Rule
from saga.engine.runs.reader import Run
from saga.engine.runs.recorder import Watcher
from saga.engine.runs.sessions import learn, resume
from saga.engine.simplifying import simplify
from saga.engine.worlds import make_world
from saga.engine.worlds.checker import check_world

__all__ = [
    "Confusion",
    "FileError",
    "Grouped",
    "Plan",
    "Rule",
    "Run",
    "SagaError",
    "Score",
    "UsageError",
    "Watcher",
    "check_world",
    "evaluate",
    "export_from",
    "export_plan",
    "groups_of",
    "learn",
    "load_plan",
    "make_world",
    "predict",
    "read_plan",
    "replay",
    "resume",
    "simplify",
    "tournament",
]
