"""The editor, its files, and its world line."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from saga.engine.common.settings import Setting
from saga.engine.learners import LEARNERS
from saga.resources import examples
from saga_gui.views.panels import PANELS
from saga_gui.views.panels.parameters import ParametersPanel
from saga_gui.views.panels.problems import ProblemsPanel
from saga_gui.views.panels.rule import RulePanel
from saga_gui.views.panels.world import WorldPanel


def test_it_opens_on_a_sound_example_and_every_empty_panel_says_what_to_do(user):
    user.start()
    assert user.bench.document.checked.plan.rules
    for kind in PANELS:
        panel = user.look_at(kind)
        assert panel.currentIndex() or panel.hint_label.text()
    assert user.window.minimumSizeHint().width() <= 1280
    assert user.window.minimumSizeHint().height() <= 720


def test_a_typo_is_underlined_listed_and_keeps_a_run_from_starting(user):
    user.start().retype("(fire,", "(frie,")
    user.wait(lambda: user.editor.underlined)
    [(problem, cursor)] = user.editor.underlined
    assert cursor.selectedText() == "frie"

    user.editor.go_to(1, 1)
    user.click_row(user.look_at(ProblemsPanel).table, 0)
    assert user.editor.textCursor().position() == cursor.selectionStart()

    user.press("Run")
    assert f":{problem.line}:{problem.column}: error" in user.complaint
    assert not user.bench.runner.busy

    user.retype("frie", "fire")
    user.wait(lambda: not user.editor.underlined)


def test_underlines_and_colours_allow_for_characters_that_qt_counts_twice(user, tmp_path):
    path = tmp_path / "wide.rules"
    path.write_text('world clp1\n"\U0001f600\U0001f600": IF THEN (frie, TRUE)\n', "utf-8")
    user.start(path)
    assert user.editor.underlined[0][1].selectedText() == "frie"
    block = user.editor.document().findBlockByNumber(1)
    assert (8, 2) in [(each.start, each.length) for each in block.layout().formats()]  # IF


def test_saving_changes_only_what_was_typed(user, tmp_path):
    path = tmp_path / "kept.rules"
    before = "\ufeffworld clp1\r\n# no\u00a0break\r\nIF THEN (wait, TRUE)".encode()
    path.write_bytes(before)
    user.start(path).retype("wait", "fire")
    user.shortcut("Ctrl+S")
    assert path.read_bytes() == before.replace(b"wait", b"fire")
    assert not user.window.isWindowModified()


def test_edits_are_not_lost_without_asking(user, tmp_path):
    user.start().retype("11, 13", "13, 13")
    user.will_press("Cancel")
    user.shortcut("Ctrl+N")
    user.will_press("Cancel")
    assert not user.window.close()

    user.will_press("Save")
    user.will_name(tmp_path / "mine")
    user.shortcut("Ctrl+N")
    assert "13, 13" in (tmp_path / "mine.rules").read_text()
    assert user.bench.document.checked.plan.rules == ()

    user.start()
    recent = user.window.files.recent_menu
    recent.popup(user.window.pos())
    user.click(recent, recent.actionGeometry(recent.actions()[0]).center())
    assert "13, 13" in user.editor.text()


def test_a_save_that_fails_keeps_the_text(user, tmp_path):
    path = tmp_path / "gone" / "mine.rules"
    path.parent.mkdir()
    path.write_text("world clp1\n")
    user.start(path).retype("clp1", "collision-1")
    path.unlink()
    path.parent.rmdir()
    user.will_press("Save")
    assert not user.window.close()
    assert "Cannot write" in user.complaint


def test_every_example_opens_from_the_menu(user):
    menu = user.start().window.files.examples_menu
    for action, text in zip(menu.actions(), examples().values(), strict=True):
        user.pick_entry(menu, action)
        assert user.editor.text() == text
        assert not user.editor.underlined


def test_the_picker_and_the_world_line_follow_each_other(user):
    user.start().choose(user.bar.world, "collision-2")
    assert user.bench.document.checked.plan.world == "collision-2"

    user.retype("collision-2", "collision-3 critic=win  # mine")
    user.wait(lambda: user.bar.world.currentText() == "collision-3")
    options = user.look_at(WorldPanel).options
    assert options.fields["critic"].input.currentText() == "win"

    user.fill(options.fields["mud"].input, "2,6 3,10")
    assert user.editor.text().startswith('world collision-3 critic=win mud="2,6 3,10"  # mine\n')

    user.choose(user.bar.world, "clp1")
    assert user.editor.text().startswith("world clp1  # mine\n")
    user.qtbot.keyClick(user.editor, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    user.wait(lambda: user.bar.world.currentText() == "collision-3")


def test_a_wrong_option_is_refused_even_when_starting_from_random_rules(user):
    user.start().retype("world clp1", "world clp1 critic=kind")
    user.choose(user.bar.start, "random rules")
    user.press("Run")
    user.wait_until_idle()
    assert "critic must be" in user.complaint


def test_a_wrong_parameter_is_named_beside_its_field_and_refused(user):
    user.start().choose(user.bar.learner, "saga")
    panel = user.look_at(ParametersPanel)
    field = panel.form.fields["plans"]
    user.fill(field.input, "0")
    user.press("Run")
    assert user.complaint == field.problem.text()
    assert user.complaint.startswith("plans must be a whole number from 1")
    user.click(panel.reset)
    assert (field.input.text(), field.problem.text()) == ("10", "")


def test_the_form_and_the_length_come_from_the_learner(user, monkeypatch):
    table = (Setting("depth", 3, "How far to look.", 1, 9),)
    other = replace(LEARNERS["saga"], name="other", parameters=table, default_episodes=None)
    monkeypatch.setitem(LEARNERS, "other", other)
    user.start().choose(user.bar.learner, "other")
    assert list(user.look_at(ParametersPanel).form.fields) == ["depth"]
    assert user.bar.length.placeholderText() == "until done"


@pytest.mark.parametrize(("field", "text"), [("seed", "-1"), ("length", "0"), ("length", "<b>x")])
def test_a_wrong_seed_or_length_is_refused(user, field, text):
    user.fill(getattr(user.start().bar, field), text)
    user.press("Run")
    assert f'not "{text}"' in user.complaint
    assert not user.bench.runner.busy


def test_format_is_one_step_of_undo_and_refuses_broken_text(user):
    user.start().retype("IF THEN", "if    then")
    user.shortcut("Ctrl+Shift+F")
    assert "IF THEN" in user.editor.text()
    user.menu("Edit", "Undo")
    user.retype("if    then", "IF ( THEN")
    user.shortcut("Ctrl+Shift+F")
    assert user.complaint.startswith("Mend line")


def test_the_cursor_selects_a_rule_whose_label_stays_text(user, tmp_path):
    path = tmp_path / "markup.rules"
    path.write_text('world clp1\n"<i>a</i>": IF\n  THEN (wait, TRUE)\n')
    user.start(path)
    user.shortcut("Down")
    user.shortcut("Down")
    user.wait(lambda: user.selection.line == 2)
    assert "<i>a</i>" in user.window.panel(RulePanel).page.toPlainText()


def test_the_layout_is_remembered(user):
    splitter = user.start().window.areas["left"].parent()
    usual = splitter.sizes()
    splitter.moveSplitter(400, 1)
    moved = splitter.sizes()
    user.look_at(ParametersPanel)
    splitter = user.start().window.areas["left"].parent()
    assert splitter.sizes() == pytest.approx(moved, abs=3)
    assert user.window.panel(ParametersPanel).isVisible()
    user.menu("View", "Reset layout")
    assert splitter.sizes() == pytest.approx(usual, abs=3)
