"""Editing a stopped run. On resuming, its learner starts afresh from the edited plan.

The run's history, counts and rule identities go on, and the file records the edit.
"""

from dataclasses import replace
from pathlib import Path

from saga.engine.catalogue import make_world, parts
from saga.engine.common.errors import UsageError
from saga.engine.export import export
from saga.engine.history.description import Edit, Origin
from saga.engine.history.events import Operator
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.loading import read_plan
from saga.engine.rules.pairing import paired
from saga.engine.rules.plan import SHARED_SETTINGS, Plan, Rule
from saga.engine.runs.locks import sole_writer
from saga.engine.runs.reader import Run
from saga.engine.runs.sessions import suited_world
from saga.engine.worlds.world import DescribedWorld


def edit_run(
    path: str | Path, edited: Plan | str, source: int = CHAMPION_PLAN, side: str | None = None
) -> Edit:
    """Make a plan, or a rule file's text, the one from which a run will go on.

    `source` is the run's plan that it was made from. Each of its rules continues the history of
    the rule there that it most resembles. Editing again before resuming replaces this edit.
    Where both sides learn, the other one goes on as it was.
    """
    with sole_writer(Path(path)):
        run = Run(path, side)
        run.file.verify()
        edit = edit_of(run, edited, source)
        _check_values(run, edit.text)
        run.file.save_edit(edit, replace(run.file.status(), ending=None))
    return edit


def _check_values(run: Run, text: str) -> None:
    """A table's run takes any category on trust, but can go on only with those that there are."""
    if run.setup.held_out is not None and Path(parts(run.setup.world).path).is_file():
        table = suited_world(run.setup, make_world(run.setup.world, run.setup.options))
        read_plan(text, DescribedWorld(table.name, table.changed_options, table.schema), "<edit>")


def edit_of(run: Run, edited: Plan | str, source: int = CHAMPION_PLAN) -> Edit:
    """Work out an edit, without saving it."""
    episode = run.status.episodes
    base = run.best() if source == CHAMPION_PLAN else run.plan_at(source, episode)
    if not episode or base is None:
        raise UsageError(f"{run.path} has no such plan to edit yet.")
    text = edited if isinstance(edited, str) else export(edited, run.schema)
    plan = read_plan(text, run.described_world, "<edit>")[0]
    for name in SHARED_SETTINGS:
        if plan.settings[name] != (kept := run.blank.settings[name]):
            raise UsageError(f"This run's plans have {name}={kept}. Keep to that.")

    identities = int(run.events["identity"].max(initial=NOTHING)) + 1
    earlier, origins, taken = paired(base.plan, plan), [], set()
    for place in range(len(plan.rules)):
        if place in earlier:
            version = base.rules[earlier[place]].version
            past = run.events[["identity", "founder", "born", "birth"]][version].tolist()
            origin = Origin(version, *past)
        else:
            origin = Origin(NOTHING, identities, identities, episode, Operator.EDIT.value)
        if origin.identity in taken:  # a plan may hold two versions of one rule
            origin = origin._replace(identity=identities)
        identities += origin.identity == identities
        taken.add(origin.identity)
        origins.append(origin)
    origins = _keeping_groups(run, plan, origins)
    return Edit(episode, export(plan, run.schema), origins, identities, run.side)


def _keeping_groups(run: Run, plan: Plan, origins: list[Origin]) -> list[Origin]:
    """Offspring take their founder's `group=`, so a rule that has another founds a new line."""
    edited = {origin.identity: rule for origin, rule in zip(origins, plan.rules, strict=True)}

    def kept(origin: Origin) -> Origin:
        founder = edited.get(origin.founder) or run.written(origin.founder) or Rule()
        is_same = founder.group == edited[origin.identity].group
        return origin if is_same else origin._replace(founder=origin.identity)

    return list(map(kept, origins))
