"""The Python API: learn in a world, read the run, and score or write out a plan.

>>> run = learn("collision-3", out="first.saga")
>>> print(export_plan(run.best_plan(), run.schema))
>>> evaluate(run.best_plan()).win_rate

It loads neither numba nor Qt, and each name only when that is first used.
"""

from typing import TYPE_CHECKING

from saga.engine.common.lazy import offered

if TYPE_CHECKING:
    from saga.engine.analysis.comparison import Comparison
    from saga.engine.analysis.tournament import tournament
    from saga.engine.api.classifier import RuleClassifier
    from saga.engine.api.comparing import compare
    from saga.engine.api.evaluation import evaluate
    from saga.engine.api.exporting import export_from
    from saga.engine.api.grouped import Grouped, groups_of
    from saga.engine.api.predicting import predict
    from saga.engine.api.simplifying import simplify
    from saga.engine.catalogue import make_world
    from saga.engine.catalogue.checker import check_world
    from saga.engine.common.errors import FileError, SagaError, UsageError
    from saga.engine.export import export as export_plan
    from saga.engine.notebook.handing_over import open_window
    from saga.engine.play.confusion import Confusion
    from saga.engine.play.tally import Score
    from saga.engine.rules.loading import load_plan, read_plan
    from saga.engine.rules.plan import Plan, Rule
    from saga.engine.runs.reader import Run
    from saga.engine.runs.recorder import Watcher
    from saga.engine.runs.resuming import resume
    from saga.engine.runs.sessions import learn
    from saga.engine.tracing.replay import replay
else:
    __all__, __getattr__, __dir__ = offered(__name__)
    __all__.remove("RuleClassifier")  # or `import *` would need scikit-learn
