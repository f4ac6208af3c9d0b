"""The classifier systems in the window, and the examples that are meant for them."""

import pytest

from saga.engine import learn
from saga.resources import examples
from saga_gui.models.project.examples import NEEDS
from saga_gui.views.panels import PANELS
from saga_gui.views.panels.events import EventsPanel
from saga_gui.views.panels.groups import GroupsPanel
from saga_gui.views.panels.operators import OperatorsPanel
from saga_gui.views.panels.parameters import ParametersPanel
from saga_gui.views.panels.plan import PlanPanel
from saga_gui.views.panels.policy import PolicyPanel
from saga_gui.views.panels.progress import ProgressPanel
from saga_gui.views.panels.strengths import StrengthsPanel


def take(user, example):
    user.pick_entry(user.window.files.examples_menu, example)


def run_with(user, learner=None):
    if learner:
        user.choose(user.bar.learner, learner)
    user.press("Run")
    user.wait_until_idle()
    assert not user.complaint


def test_an_example_shows_its_strengths_under_scs1_and_evolves_under_scs_ea(user):
    take(user.start(), "ttp1-subsuming")
    run_with(user)
    assert user.run.setup.learner == "scs1"
    assert user.look_at(ProgressPanel).plot.chart.curves[-1].name == "best plan"
    curves = user.look_at(StrengthsPanel).plot.chart.curves
    assert {curve.name for curve in curves} == {"first_shot", "lower_gun", "later_shot", "any_shot"}

    user.fill(user.bar.length, "500")
    run_with(user, "scs-ea")
    events = user.look_at(EventsPanel)
    user.click_row(events.table, events.table.rows.rowCount() - 1)
    assert user.run.status.events["END_OF_EPISODE_CROSSOVER"] > 0
    assert user.run.why(len(user.run.events) - 1) in events.detail.toPlainText()


def test_ten_bits_show_in_the_switches_and_give_way_to_one_that_is_clicked(user):
    user.start()
    user.choose(user.bar.learner, "scs-ea")
    fields = user.look_at(ParametersPanel).form.fields
    user.fill(fields["config"].input, "11100")
    assert "ten bits" in user.look_at(ParametersPanel).form.fields["config"].problem.text()
    user.fill(fields["config"].input, "1110000111")
    switch = user.look_at(ParametersPanel).form.fields["clonal_mutation"].input
    assert not switch.isChecked()
    user.tick(switch)
    values = user.bench.launch.parameters()
    assert (values["clonal_mutation"], values["new_rule"]) == (True, True)


def test_what_an_example_needs_gives_way_to_the_users_own_settings_afterwards(user):
    assert NEEDS.keys() <= examples().keys()
    user.start()
    user.choose(user.bar.learner, "scs1")
    user.choose(user.look_at(ParametersPanel).form.fields["credit"].input, "abba2")
    user.fill(user.bar.length, "77")
    launch, own = user.bench.launch, user.bench.launch.parameters()
    take(user, "ttp2-rivals")
    assert (launch.parameters()["credit"], launch.parameters()["auction"]) == ("bba", "stochastic")
    assert user.bar.length.text() == "300"
    take(user, "hawk-dove")
    assert user.bar.learner.currentText() == "hdcs"
    user.choose_world("clp1")
    assert user.bench.document.name == "clp1-half-right.rules"
    assert (launch.learner.name, launch.parameters(), user.bar.length.text()) == ("scs1", own, "77")

    take(user, "hawk-dove")
    user.choose(user.bar.learner, "saga")
    take(user, "cp1")
    assert launch.learner.name == "saga"


def test_hdcs_plays_its_own_mix_as_it_does_from_python_unless_told_otherwise(user, tmp_path):
    take(user.start(), "hawk-dove")
    opponent = user.window.players_bar.opponent
    run_with(user)
    alone = learn("hawk-dove", learner="hdcs", out=tmp_path / "alone.saga")
    assert user.run.online_payoff == alone.online_payoff
    user.choose(opponent, "built in (hawks=0.583)")
    run_with(user)
    assert user.run.online_payoff != alone.online_payoff
    user.menu("File", "Load setup")
    assert opponent.currentText() == "built in (hawks=0.583)"
    user.window.files.open(alone.path)
    assert opponent.currentText() == "the same mix"


@pytest.mark.parametrize("learner", ["cs", "tcs"])
def test_every_panel_shows_a_run_of_messages_or_says_why_not(user, learner):
    user.start().choose_world("cp1")
    user.choose(user.bar.learner, learner)
    user.choose(user.bar.start, "nothing")
    user.fill(user.bar.length, "30")
    run_with(user)
    assert len(user.cells(user.look_at(PlanPanel).table, "Rule")) == 200
    for kind in PANELS:
        user.go("Evolve")
        panel = user.look_at(kind)
        user.wait_until_idle()
        says_why = panel.hint_label.text().endswith(".")
        assert panel.currentIndex() or says_why or not panel.isVisible(), kind.name
    assert "no map" in user.window.panel(PolicyPanel).hint_label.text()


def test_the_groups_of_an_ordered_plan_have_the_strengths_of_its_rules(user):
    run_with(user.start())
    strengths = user.cells(user.look_at(PlanPanel).table, "Strength")
    assert set(strengths) != {"10"}  # as they were written
    groups = user.look_at(GroupsPanel).groups
    rows = zip(user.cells(groups, "Rules"), user.cells(groups, "Strength"), strict=True)
    total = sum(int(size) * float(mean.replace(",", "") or 0) for size, mean in rows)
    assert total == pytest.approx(
        sum(float(each.replace(",", "")) for each in strengths), rel=0.001
    )


def test_an_edited_copy_of_an_example_chooses_its_learner_too(user):
    (copy := user.folder / "mine.rules").write_text(examples()["ttp2-rivals"] + "# edited\n")
    (other := user.folder / "ttp2-rivals.rules").write_text("world ttp2\n")
    user.start(copy)
    assert (user.bar.learner.currentText(), user.bar.length.text()) == ("scs1", "300")
    user.window.files.open(other)
    assert user.bar.learner.currentText() == "saga-plus"


def test_a_run_with_no_trial_does_not_say_that_no_operator_helped(user):
    run = learn("clp1", learner="scs-ea", episodes=100, out=user.folder / "short.saga")
    assert (len(run.champions), run.status.events["END_OF_EPISODE_CROSSOVER"] > 0) == (0, True)
    panel = user.start(run.path).look_at(OperatorsPanel)
    assert panel.table.rows.table.titles == ["Operator", "Effect", "Ran", "On file"]
    assert "no trial" in panel.meaning.text()


def test_fine_settings_show_only_when_asked_for_or_changed(user):
    user.start()
    form = user.look_at(ParametersPanel).form

    def shown():
        return {name for name, field in form.fields.items() if not field.isHidden()}

    everyday = shown()
    assert "patience" in everyday
    assert not everyday & {"rivals", "p_analogy"}
    user.tick(form.shows_fine)
    assert shown() == form.fields.keys()
    user.fill(form.fields["p_analogy"].input, "0")
    user.tick(form.shows_fine)
    assert shown() == everyday | {"p_analogy"}
    assert float(user.bench.launch.parameters()["p_analogy"]) == 0
