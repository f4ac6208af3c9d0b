"""The Python API: learn in a world, read the run, and score or write out a plan.

>>> run = learn("collision-3", out="first.saga")
>>> print(export_plan(run.best_plan(), run.schema))
>>> evaluate(run.best_plan()).win_rate

It loads neither numba nor Qt, and each name only when that is first used.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

_PLACES = {
    "Comparison": "analysis.comparison:Comparison",
    "Confusion": "play.confusion:Confusion",
    "FileError": "common.errors:FileError",
    "Grouped": "api.grouped:Grouped",
    "Plan": "rules.plan:Plan",
    "Rule": "rules.plan:Rule",
    "RuleClassifier": "api.classifier:RuleClassifier",
    "Run": "runs.reader:Run",
    "SagaError": "common.errors:SagaError",
    "Score": "play.tally:Score",
    "UsageError": "common.errors:UsageError",
    "Watcher": "runs.recorder:Watcher",
    "check_world": "catalogue.checker:check_world",
    "compare": "api.comparing:compare",
    "evaluate": "api.evaluation:evaluate",
    "export_from": "api.exporting:export_from",
    "export_plan": "export:export",
    "groups_of": "api.grouped:groups_of",
    "learn": "runs.sessions:learn",
    "load_plan": "rules.loading:load_plan",
    "make_world": "catalogue:make_world",
    "open_window": "notebook.handing_over:open_window",
    "predict": "api.predicting:predict",
    "read_plan": "rules.loading:read_plan",
    "replay": "tracing.replay:replay",
    "resume": "runs.resuming:resume",
    "simplify": "api.simplifying:simplify",
    "tournament": "analysis.tournament:tournament",
}

if TYPE_CHECKING:
    from saga.engine.analysis.comparison import Comparison as Comparison
    from saga.engine.analysis.tournament import tournament as tournament
    from saga.engine.api.classifier import RuleClassifier as RuleClassifier
    from saga.engine.api.comparing import compare as compare
    from saga.engine.api.evaluation import evaluate as evaluate
    from saga.engine.api.exporting import export_from as export_from
    from saga.engine.api.grouped import Grouped as Grouped
    from saga.engine.api.grouped import groups_of as groups_of
    from saga.engine.api.predicting import predict as predict
    from saga.engine.api.simplifying import simplify as simplify
    from saga.engine.catalogue import make_world as make_world
    from saga.engine.catalogue.checker import check_world as check_world
    from saga.engine.common.errors import FileError as FileError
    from saga.engine.common.errors import SagaError as SagaError
    from saga.engine.common.errors import UsageError as UsageError
    from saga.engine.export import export
    from saga.engine.notebook.handing_over import open_window as open_window
    from saga.engine.play.confusion import Confusion as Confusion
    from saga.engine.play.tally import Score as Score
    from saga.engine.rules.loading import load_plan as load_plan
    from saga.engine.rules.loading import read_plan as read_plan
    from saga.engine.rules.plan import Plan as Plan
    from saga.engine.rules.plan import Rule as Rule
    from saga.engine.runs.reader import Run as Run
    from saga.engine.runs.recorder import Watcher as Watcher
    from saga.engine.runs.resuming import resume as resume
    from saga.engine.runs.sessions import learn as learn
    from saga.engine.tracing.replay import replay as replay

    export_plan = export
else:
    __all__ = [name for name in _PLACES if name != "RuleClassifier"]  # that needs scikit-learn

    def __getattr__(name: str) -> object:
        if name not in _PLACES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return resolve_name(f"{__name__}.{_PLACES[name]}")

    def __dir__() -> list[str]:
        return __all__
