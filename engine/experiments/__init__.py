"""Many runs at once: sweeps, the meta-EA, and the published experiments.

>>> results = sweep("clp1", learner="saga", vary={"p_na": [0.1, 0.5]}, out="p-na")
>>> findings(comparisons(results))
"""

from typing import TYPE_CHECKING

from saga.engine.common.lazy import offered

if TYPE_CHECKING:
    from saga.engine.experiments.batches import Progress, SweepProgress, SweepWatcher
    from saga.engine.experiments.comparing import (
        YARDSTICKS,
        comparisons,
        estimate_text,
        findings,
        median_rows,
        title_of,
    )
    from saga.engine.experiments.published import TOPICS, experiments_of
    from saga.engine.experiments.reports.markup import REPORT
    from saga.engine.experiments.reports.reproduction_report import AGREES, tally_text
    from saga.engine.experiments.reports.sweep_report import TABLE
    from saga.engine.experiments.reports.tuning_report import SETTINGS
    from saga.engine.experiments.reproducing import reproduce
    from saga.engine.experiments.results import Results
    from saga.engine.experiments.resuming import reopen_sweep
    from saga.engine.experiments.statistics import median_of
    from saga.engine.experiments.sweeping import DEFAULT_REPEATS, Sweep, open_run, plan_sweep, sweep
    from saga.engine.experiments.tuning.meta_ea import EVALUATIONS, POPULATION
    from saga.engine.experiments.tuning.tuner import plan_tune, tune
    from saga.engine.experiments.variants import QUESTIONS
    from saga.engine.learners.settings_file import load_settings
else:
    __all__, __getattr__, __dir__ = offered(__name__)
