"""The editor, its files, and its world line."""

from dataclasses import replace

import pytest

from saga.engine.common.settings import Setting
from saga.engine.learners import LEARNERS
from saga.resources import examples
from saga_gui.views.panels import PANELS
from saga_gui.views.panels.output import OutputPanel
from saga_gui.views.panels.parameters import ParametersPanel
from saga_gui.views.panels.problems import ProblemsPanel
from saga_gui.views.panels.rule import RulePanel
from saga_gui.views.panels.world import WorldPanel


def test_every_panel_says_what_to_do_with_nothing_open_and_with_no_run(user, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    for start in lambda: user.start(empty), user.start:
        start()
        for kind in PANELS:
            panel = user.look_at(kind)
            assert not panel.isVisible() or panel.currentIndex() or panel.hint_label.text()
    assert not user.complaint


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
    user.shortcut("Ctrl+N")
    assert user.bench.document.checked.plan.rules == ()
    user.will_press("Cancel")
    assert not user.window.close()

    user.open_tab("clp1-half-right.rules")
    user.will_press("Cancel")
    user.shortcut("Ctrl+F4")
    user.will_press("Save")
    user.will_name(tmp_path / "mine")
    user.shortcut("Ctrl+F4")
    assert "13, 13" in (tmp_path / "mine.rules").read_text()
    assert [file.name for file in user.bench.documents.open] == ["untitled.rules"]

    user.start().pick_entry(user.window.files.recent_menu, str(tmp_path / "mine.rules"))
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
        assert not user.editor.underlined or "editor warns" in text or "editor's warnings" in text


def test_the_world_panel_and_the_world_line_follow_each_other(user):
    user.start().choose_world("collision-2")
    assert user.bench.document.checked.plan.world == "collision-2"

    panel = user.look_at(WorldPanel)
    user.retype("collision-2", "collision-3 critic=win  # mine")
    user.wait(lambda: "eight patches" in panel.summary.text())
    assert panel.options.fields["critic"].input.currentText() == "win"
    user.fill(panel.options.fields["mud"].input, "2,6 3,10")
    assert user.editor.text().startswith('world collision-3 critic=win mud="2,6 3,10"  # mine\n')


def test_another_world_gets_a_new_file_and_the_open_one_keeps_its_own(user, tmp_path):
    (path := tmp_path / "mine.rules").write_text("world clp1\nIF THEN (wait, TRUE)\n")
    mine = user.start(path).bench.document
    user.choose_world("mux-6")
    assert (user.bench.document.checked.world.name, user.bench.document.path) == ("mux-6", None)
    assert (mine.text, mine in user.bench.documents.open) == (path.read_text(), True)


def test_a_wrong_option_is_refused_even_when_starting_from_random_rules(user):
    user.start().retype("world clp1", "world clp1 critic=kind")
    user.choose(user.bar.start, "nothing")
    user.press("Run")
    user.wait_until_idle()
    assert "critic must be" in user.complaint


def test_a_wrong_parameter_is_named_beside_its_field_and_refused(user):
    user.start()
    user.choose(user.bar.learner, "saga")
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
    user.start()
    user.choose(user.bar.learner, "other")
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
    user.go("Debug")
    assert "<i>a</i>" in user.look_at(RulePanel).page.toPlainText()


def test_the_layout_is_remembered(user):
    splitter = user.start().window.tree.parent()
    usual = splitter.sizes()
    splitter.moveSplitter(400, 1)
    moved = splitter.sizes()
    user.look_at(OutputPanel)
    splitter = user.start().window.tree.parent()
    assert splitter.sizes() == pytest.approx(moved, abs=3)
    assert user.window.panel(OutputPanel).isVisible()
    user.menu("View", "Reset layout")
    assert splitter.sizes() == pytest.approx(usual, abs=3)
