"""The whole job, as a newcomer does it."""

from saga.engine import Run, load_plan
from saga_gui.views.panels.events import EventsPanel
from saga_gui.views.panels.groups import GroupsPanel
from saga_gui.views.panels.plan import PlanPanel
from saga_gui.views.panels.progress import ProgressPanel
from saga_gui.views.panels.rule import RulePanel
from saga_gui.views.panels.runs import RunsPanel
from saga_gui.views.panels.strengths import StrengthsPanel


def test_edit_a_seed_run_browse_export_and_load_back(user, tmp_path):
    user.start()
    user.retype("11, 13", "12, 13")
    user.choose(user.bar.learner, "saga")
    user.fill(user.bar.length, "4000")
    user.press("Run")
    user.wait_until_idle()
    assert not user.complaint
    assert "(dist_to_target, 12, 13)" in user.run.setup.seeds[0]
    assert "Finished: 4,000 episodes" in user.window.activity.text()

    progress = user.look_at(ProgressPanel)
    assert progress.plot.chart.last_episode == 4000

    plan = user.look_at(PlanPanel)
    best = Run(user.run.path).best()
    user.click_row(plan.table, 0)
    name = user.run.name(best.rules[0].identity)
    assert user.window.panel(RulePanel).page.toPlainText().startswith(name)
    assert [curve.name for curve in user.look_at(StrengthsPanel).plot.chart.curves] == [name]

    groups = user.look_at(GroupsPanel)
    assert sum(map(int, user.cells(groups.groups, "Rules"))) == len(best.rules)
    assert name in user.cells(groups.members, "Member")

    events = user.look_at(EventsPanel)
    user.choose(events.kind, "Repairs")
    assert events.table.rows.rowCount() == user.run.status.events["REPAIR"] > 0
    user.click_row(events.table, 0)
    assert all(word in events.detail.toPlainText() for word in ("Before", "After", "came back"))

    user.choose(user.timeline.plan, "Best plan")
    user.shortcut("Ctrl+L")
    user.export(tmp_path / "best")
    exported, _ = load_plan(tmp_path / "best.rules")
    assert [r.actions for r in exported.rules] == [r.actions for r in best.plan.rules]

    user.will_name(tmp_path / "best.rules")
    user.shortcut("Ctrl+O")
    assert user.bench.document.checked.plan == exported

    first, worker = user.run, user.bench.runner.worker
    user.shortcut("F5")
    user.wait_until_idle()
    assert user.bench.runner.worker is worker
    # The exported plan, tried as the new run's seed, plays as it did.
    assert user.run.champions[0].payoff == first.champions[-1].payoff
    assert user.cells(user.look_at(RunsPanel).table, "Run") == ["clp1-run2", "clp1-run1"]
