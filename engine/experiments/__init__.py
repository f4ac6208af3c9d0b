"""Many runs at once: sweeps, the meta-EA, and the published experiments.

>>> results = sweep("clp1", learner="saga", vary={"p_na": [0.1, 0.5]}, out="p-na")
>>> findings(comparisons(results))
"""

from saga.engine.experiments.batches import SweepWatcher
from saga.engine.experiments.comparing import comparisons, findings
from saga.engine.experiments.reproducing import reproduce
from saga.engine.experiments.results import Results
from saga.engine.experiments.resuming import reopen_sweep
from saga.engine.experiments.sweeping import open_run, plan_sweep, sweep
from saga.engine.experiments.tuning.tuner import plan_tune, tune
from saga.engine.learners.settings_file import load_settings

__all__ = [
    "Results",
    "SweepWatcher",
    "comparisons",
    "findings",
    "load_settings",
    "open_run",
    "plan_sweep",
    "plan_tune",
    "reopen_sweep",
    "reproduce",
    "sweep",
    "tune",
]
