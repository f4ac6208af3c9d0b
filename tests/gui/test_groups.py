import shutil
from itertools import product
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from saga.engine import Run, groups_of, load_plan, read_plan
from saga.engine.analysis.activations import Activation
from saga_gui.models.evolve.group_graph import diagram
from saga_gui.views.panels.group_graph import GroupGraphPanel
from saga_gui.views.panels.groups import GroupsPanel
from saga_gui.views.panels.replay import ReplayPanel


@pytest.fixture
def panel(user):
    """The Groups panel on the first example, with `shooting` chosen."""
    user.start().wait_until_idle()
    panel = user.look_at(GroupsPanel)
    user.choose(panel.by, "[group=]")
    user.click_named(panel.groups, "Group", "shooting")
    return panel


def press(user, panel, name):
    user.click(panel.buttons[name])
    user.wait_until_idle()


def written(user):
    return user.bench.document.checked.plan


def test_tags_are_listed_as_a_tree_and_follow_the_editors_cursor(user):
    user.start().wait_until_idle()
    panel = user.look_at(GroupsPanel)
    assert panel.by.currentText() == "[group=]"  # the user's own come first
    user.choose(panel.by, "tag (the message awaited)")
    titles = ["####", "└ 1111 (start)", "└ 0100 (rising)", "└ 1000 (ready)"]
    assert user.cells(panel.groups, "Group") == titles
    assert user.cells(panel.groups, "Holds") == ["3", "", "", ""]
    user.bench.reveal(user.bench.document, written(user).rules[2].line)
    user.shortcut("End")
    user.wait(lambda: user.cells(panel.members, "Member") == ["advance"])


@pytest.mark.parametrize(("name", "flag"), [("Lock", "locked"), ("Switch off", "off")])
def test_a_switch_edits_the_text_in_one_step_to_undo(user, panel, name, flag):
    before = user.editor.text()
    press(user, panel, name)
    assert [rule.label for rule in written(user).rules if getattr(rule, flag)] == ["strike", "hold"]
    assert panel.buttons[name].isChecked()
    assert f"shooting [{flag}]" in user.cells(panel.groups, "Group")
    user.shortcut("Ctrl+Z")
    user.wait_until_idle()
    assert (user.editor.text(), panel.buttons[name].isChecked()) == (before, False)
    press(user, panel, name)
    press(user, panel, name)
    assert user.editor.text() == before


def test_a_group_is_named_and_a_bad_name_changes_nothing(user, panel):
    user.will_type("<b>guns")
    press(user, panel, "Name")
    assert user.cells(panel.groups, "Group")[panel.groups.marked[0]] == "<b>guns"
    user.choose(panel.by, "tag (the message awaited)")
    before = user.editor.text()
    user.will_type("ready")
    press(user, panel, "Name")
    assert ("Another tag" in user.complaint, user.editor.text()) == (True, before)


def test_a_group_evolves_alone(user, panel):
    press(user, panel, "Evolve alone")
    assert panel.buttons["Evolve alone"].isChecked()
    user.press("Run")
    user.wait(lambda: user.run and user.run.status.finished)
    best = user.run.best_plan().rules
    assert tuple(rule for rule in best if rule.group != "shooting") == written(user).rules[:3]
    assert user.run.score.win_rate == 1


def test_a_group_is_exported_and_seeds_a_run_while_the_text_stays(user, panel):
    before = user.editor.text()
    press(user, panel, "Export group")
    user.will_name(user.folder / "part.rules")
    user.click(user.window.files.export_dialog.save)
    user.wait_until_idle()
    assert load_plan(user.folder / "part.rules")[0].rules == written(user).rules[3:]
    press(user, panel, "Seed a run")
    assert [rule.label for rule in user.run.seed_rules] == ["strike", "hold"]
    assert user.editor.text() == before


def test_a_runs_group_is_steered_in_the_editor_but_never_at_the_cost_of_typed_text(
    user, stored_run
):
    user.start().retype("Too eager", "Mine")
    user.bench.opener.open(stored_run)
    user.bench.browser.select(plan=1)
    user.wait_until_idle()
    panel, typed = user.look_at(GroupsPanel), user.editor.text()
    user.choose(panel.by, "action")
    user.click_named(panel.groups, "Group", "fire")
    members = user.cells(panel.members, "Says")
    user.choose(panel.measure, "Mean strength")
    strength = float(user.cells(panel.groups, "Strength")[panel.groups.marked[0]].replace(",", ""))
    assert panel.plot.chart.curves[-1].y[-1] == pytest.approx(strength, rel=1e-3)
    press(user, panel, "Lock")
    assert [file.text for file in user.bench.documents.open][:-1] == [typed]
    assert sum(rule.locked for rule in written(user).rules) == len(members)
    assert user.cells(panel.members, "Says") == members


def test_the_graph_counts_activations_moves_the_selection_and_lights_the_replay(user, panel):
    user.click(panel.graph)
    user.wait_until_idle()
    graph = user.window.panel(GroupGraphPanel).graph
    assert [box.title for box in graph.diagram.boxes][1:] == ["aiming", "moving", "shooting"]
    assert ("aiming", "moving", 200) in list(graph.rows())
    user.click(graph, graph.places()[1].center().toPoint())
    assert user.bench.document.rule_at(user.selection.line).label == "notch_1"
    user.qtbot.keyClick(graph, Qt.Key.Key_Right)
    assert user.bench.document.rule_at(user.selection.line).label == "advance"

    lit = []
    for _ in range(5):
        lit += [(arrow.source, arrow.target) for arrow in graph.diagram.arrows if arrow.lit]
        user.click(user.window.panel(ReplayPanel).step)
    assert lit == [(0, 1), (1, 1), (1, 2), (2, 2), (2, 3)]


def test_a_graph_of_81_tags_stays_small_and_loses_no_activation():
    tags = ["".join(each) for each in product("01#", repeat=4)]
    text = "".join(f"IF (Internal, {tag}) THEN\n" for tag in tags)
    grouped = groups_of(read_plan(f"world clp1\n{text}")[0], "tag")
    found = [Activation(tags[n], tags[n + 1], 100 - n, 0) for n in range(79)]
    chosen, lit = grouped.find(tags[60]), [Activation(tags[70], tags[80], 1, 1)]
    drawn, unlit = diagram(grouped, found, lit, chosen), diagram(grouped, found, [], chosen)
    assert drawn.boxes == unlit.boxes
    assert (len(drawn.boxes), drawn.boxes[-1].title) == (13, "70 others")
    assert drawn.boxes[drawn.chosen].key == tags[60]
    assert sum(arrow.times for arrow in drawn.arrows) == sum(each.times for each in found)
    assert [(arrow.source, arrow.target) for arrow in drawn.arrows if arrow.lit] == [(12, 12)]


def test_the_groups_are_those_of_the_side_in_view(user):
    path = shutil.copy(Path(__file__).parents[1] / "runs" / "format_2" / "run.saga", user.folder)
    user.start(Path(path))
    panel = user.look_at(GroupsPanel)
    user.choose(panel.by, "action")
    for side in "ba":
        user.bench.browser.show_side(side)
        user.click(user.look_at(GroupsPanel).graph)
        user.wait_until_idle()
        grouped = groups_of(Run(path, side), "action")
        titles = [group.title for group in grouped.groups]
        assert user.cells(panel.groups, "Group")[: len(titles)] == titles
        drawn = user.window.panel(GroupGraphPanel).graph.diagram.arrows
        assert drawn[0].times == grouped.activations()[0].times
