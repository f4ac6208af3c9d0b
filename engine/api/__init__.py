"""The calls behind `saga.engine`, and the further names that the front ends take from below."""

from typing import TYPE_CHECKING

from saga.engine.common.lazy import offered

if TYPE_CHECKING:
    from saga.engine.api.checking import check_file
    from saga.engine.api.exporting import check_target
    from saga.engine.api.grouped import GroupReport
    from saga.engine.catalogue import WORLDS, Untrusted, parts, runs_code
    from saga.engine.catalogue.checker import worlds_named
    from saga.engine.catalogue.tables.reading import SUFFIXES
    from saga.engine.catalogue.tables.world import Table
    from saga.engine.dice import check_seed
    from saga.engine.export import FORMATS
    from saga.engine.export.sentences import guard_sentence
    from saga.engine.history.events import Operator
    from saga.engine.jit import announcing
    from saga.engine.play.frozen import DEFAULT_EPISODES, default_episodes
    from saga.engine.rules.derived import with_derived
    from saga.engine.rules.grouping import GROUPINGS, Group
    from saga.engine.rules.loading import RuleErrors
    from saga.engine.rules.loading.rewriting import restyled
    from saga.engine.rules.mixes import MIX_NOTE, is_mix
    from saga.engine.rules.plan import Argument
    from saga.engine.rules.schema import Schema
    from saga.engine.runs.breakpoints import Breakpoint
    from saga.engine.runs.editing import edit_run
    from saga.engine.runs.file import is_run_file
    from saga.engine.runs.holding_out import confusion_in
    from saga.engine.runs.progress import ProgressWatcher
    from saga.engine.runs.sources import facing, plan_for, read_plans, side_in, stated_side
    from saga.engine.runs.stored_traces import stored_traces
    from saga.engine.runs.tables import BEST, VIEWS, identities_named, plan_state, table
    from saga.engine.tracing.traces import Episode, Forced, Move
    from saga.engine.workers.watchdog import HANG_SECONDS, where_is
    from saga.engine.worlds.user_code import WorldError
    from saga.engine.worlds.world import DescribedWorld, World
else:
    __all__, __getattr__, __dir__ = offered(__name__)
