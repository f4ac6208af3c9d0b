"""The calls behind `saga.engine`, and the further names that the front ends take from below."""

from typing import TYPE_CHECKING

from saga.engine.common.lazy import offered

if TYPE_CHECKING:
    from saga.engine.api.checking import check_file
    from saga.engine.api.exporting import check_target
    from saga.engine.api.grouped import GroupReport, grouped_state
    from saga.engine.api.simplifying import Simplified
    from saga.engine.catalogue import FAMILIES, WORLDS, Untrusted, parts, runs_code, same_world
    from saga.engine.catalogue.checker import names_a_world, worlds_named
    from saga.engine.catalogue.tables.reading import SUFFIXES
    from saga.engine.catalogue.tables.world import Table
    from saga.engine.dice import MOST_SEED, check_seed
    from saga.engine.export import FORMATS, rule_text, translated
    from saga.engine.export.bit_fields import has_bit_rules
    from saga.engine.export.rules import (
        STYLES,
        condition_text,
        definition_lines,
        in_style,
        respelled,
    )
    from saga.engine.export.sentences import guard_sentence
    from saga.engine.history.description import Setup, Status
    from saga.engine.history.events import OPERATORS, Effect, Operator, effects
    from saga.engine.history.log import CHAMPION_PLAN, ChampionRow
    from saga.engine.jit import announcing
    from saga.engine.learners import DEFAULT_LEARNER, LEARNERS, find_learner
    from saga.engine.learners.learner import Learner
    from saga.engine.learners.settings_file import load_settings, settings_text
    from saga.engine.play.frozen import DEFAULT_EPISODES, default_episodes
    from saga.engine.records import Array
    from saga.engine.rules.derived import with_derived
    from saga.engine.rules.grouping import (
        GROUPINGS,
        NO_GROUP,
        TEXT_GROUPINGS,
        Group,
        Roles,
        natural_grouping,
        tag_name,
    )
    from saga.engine.rules.loading import PlanFile, RuleErrors, check_text, stated_world
    from saga.engine.rules.loading.rewriting import reference_at, renaming, restyled
    from saga.engine.rules.mixes import MIX_NOTE, is_mix
    from saga.engine.rules.plan import DEFAULT_STRENGTH, Argument
    from saga.engine.rules.schema import (
        INTERNAL,
        Identifier,
        List,
        Numeric,
        Order,
        Pattern,
        Schema,
        Tree,
    )
    from saga.engine.runs.breakpoints import Breakpoint
    from saga.engine.runs.editing import edit_run
    from saga.engine.runs.file import RunFile, delete_run
    from saga.engine.runs.groups import group_history, groups
    from saga.engine.runs.header import is_run_file
    from saga.engine.runs.holding_out import confusion_in
    from saga.engine.runs.lineup import co_evolves
    from saga.engine.runs.locks import sole_writer
    from saga.engine.runs.progress import ProgressWatcher
    from saga.engine.runs.reader import PlanState, RuleState
    from saga.engine.runs.rerun import resimulate
    from saga.engine.runs.sessions import MOST_EPISODES, new_run_path
    from saga.engine.runs.sources import (
        BUILT_IN,
        LEARNER,
        facing,
        opened,
        plan_for,
        read_plans,
        side_in,
        stated_side,
    )
    from saga.engine.runs.staleness import world_has_changed
    from saga.engine.runs.stored_traces import stored_traces
    from saga.engine.runs.summary import RunSummary, set_note, summary_of
    from saga.engine.runs.tables import BEST, VIEWS, Row, identities_named, plan_state, table
    from saga.engine.tracing.faults import trace_fault
    from saga.engine.tracing.traces import Episode, Forced, Move
    from saga.engine.workers.process import Channel, Report, WorkerProcess
    from saga.engine.workers.watchdog import HANG_SECONDS, where_is
    from saga.engine.worlds.pictures import Picture, Shape
    from saga.engine.worlds.user_code import Fault, WorldError
    from saga.engine.worlds.world import DescribedWorld, World
else:
    __all__, __getattr__, __dir__ = offered(__name__)
