"""The editor's aids, and the safety of its text."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from saga.engine import FileError
from saga.resources import examples
from saga_gui.models.write import autosave
from saga_gui.models.write.document import SHORT
from saga_gui.views.panels.decision import DecisionPanel
from saga_gui.views.panels.moves import MovesPanel
from saga_gui.views.panels.output import OutputPanel
from saga_gui.views.panels.problems import ProblemsPanel
from saga_gui.views.panels.replay import ReplayPanel
from saga_gui.views.panels.source import SourcePanel

ONE_RULE = "world clp1\nselect first\nhold: IF THEN (wait, TRUE)\n"


def on_text(user, text, asking=False):
    path = user.folder / "mine.rules"
    path.write_text(text)
    user.start(path, asking).wait_until_idle()
    return path


def test_names_complete_and_show_their_domain(user):
    on_text(user, ONE_RULE)
    user.editor.go_to(4, 1)
    user.qtbot.keyClicks(user.editor, "IF (dis")
    assert [each.word for each in user.editor.completer.offered] == ["dist_to_target"]
    user.qtbot.keyClick(user.editor.completer.list, Qt.Key.Key_Return)
    assert user.editor.text().endswith("\nIF (dist_to_target")

    user.editor.go_to(4, 8)
    at, viewport = user.editor.cursorRect().center(), user.editor.viewport()
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, at, viewport.mapToGlobal(at)))
    assert "11 to 16" in QToolTip.text()
    QToolTip.hideText()


def test_quick_fixes_mend_a_typo_and_a_hidden_rule(user):
    on_text(user, ONE_RULE + "shoot: IF (dist_to_target, 13, 13) THEN (frie, TRUE)\n")
    user.shortcut("Alt+Return")
    popup = user.window.panel(SourcePanel).edit_menu.popup
    user.click(popup, popup.actionGeometry(popup.actions()[0]).center())
    user.wait_until_idle()
    problems = user.look_at(ProblemsPanel)
    assert "can never fire" in user.cells(problems.table, "Problem")[0]
    user.click_row(problems.table, 0)
    user.click(problems.fixes[0])
    user.wait_until_idle()
    assert [rule.label for rule in user.bench.document.checked.plan.rules] == ["shoot", "hold"]
    assert problems.title() == "Problems"


def test_find_wraps_round_and_replace_all_is_one_undo(user):
    before = user.start().editor.text()
    finder = user.window.panel(SourcePanel).finder
    user.editor.go_to(99, 1)
    user.shortcut("Ctrl+H")
    user.fill(finder.wanted, "NOTCH_")
    assert (user.editor.textCursor().selectedText(), user.editor.place()[0]) == ("notch_", 9)
    user.fill(finder.replacement, r"up\1")
    user.click(finder.one)
    assert user.editor.text() == before.replace("notch_", r"up\1", 1)
    user.menu("Edit", "Undo")
    user.click(finder.all)
    assert user.editor.text() == before.replace("notch_", r"up\1")
    user.menu("Edit", "Undo")
    assert user.editor.text() == before


def test_toggles_touch_only_their_rule_even_in_a_long_text(user):
    text = ONE_RULE + "# padding\n" * (SHORT // 10)
    on_text(user, text)
    user.editor.go_to(3, 1)
    for keys, changed in (
        ("Ctrl+/", "# hold: IF THEN (wait, TRUE)"),
        ("Ctrl+Shift+O", "hold: IF THEN (wait, TRUE) [off]"),
        ("Ctrl+Shift+I", "hold: IF THEN (wait, TRUE) [pinned]"),
    ):
        for expected in (text.replace("hold: IF THEN (wait, TRUE)", changed), text):
            user.shortcut(keys)
            user.wait_until_idle()
            assert user.editor.text() == expected


def test_a_form_adds_a_rule_and_refuses_a_wrong_one(user):
    def fill(form):
        user.fill(form.tests["dist_to_target"][1], "13")
        assert not form.add.isEnabled()
        user.fill(form.tests["dist_to_target"][1], "13, 14")
        user.fill(form.label, "shoot")
        user.choose(form.chooser.name, "fire")
        user.choose(form.place, "above hold")
        user.click(form.add)

    on_text(user, ONE_RULE)
    user.will_fill(fill)
    user.menu("Edit", "Add a rule")
    added = "shoot: IF (dist_to_target, 13, 14) THEN (fire, TRUE)\n"
    assert user.editor.text() == ONE_RULE.replace("hold:", f"{added}hold:")


def test_a_trial_scores_the_text_and_an_uncovered_state_gets_a_rule(user):
    on_text(
        user,
        "world collision-1\nselect first\nIF (dist_to_forest, 2, 3) THEN (forward, TRUE)\n",
        True,
    )
    score = user.window.panel(SourcePanel).score
    assert score.plain.startswith("Score: wins 0")
    assert user.window.panel(SourcePanel).figure.text() == "1.7"  # (30 / 2 + 2) / 10
    problems = user.look_at(ProblemsPanel)
    user.click_row(problems.table, 0)
    user.click(problems.replay)
    user.wait_until_idle()
    replay = user.window.panel(ReplayPanel)
    assert (replay.isVisible(), user.selection.move) == (True, 2)

    decision = user.look_at(DecisionPanel)
    user.choose(decision.chooser.name, "turn_right")
    user.will_fill(lambda form: user.click(form.add))
    user.click(decision.write)
    user.wait_until_idle()
    assert user.cells(user.look_at(MovesPanel).table, "Action")[:4] == [
        "forward",
        "forward",
        "turn_right",
        "no action",
    ]


def test_unsaved_text_survives_a_crash_and_nothing_else_is_offered(user, monkeypatch):
    path = on_text(user, ONE_RULE)
    user.retype("wait", "fire")
    user.wait(
        lambda: any("fire" in each.read_text() for each in user.folder.glob("home/drafts/*.draft"))
    )
    [crashed] = user.bench.autosave.drafts.values()
    monkeypatch.setattr(crashed, "drop", lambda: None)
    assert not user.start().bench.notices.open  # its lock says that its window is alive

    crashed.lock.release(force=True)
    user.start().decide("draft", "Restore it")
    assert (user.editor.text(), user.bench.document.path) == (
        ONE_RULE.replace("wait", "fire"),
        path,
    )
    assert path.read_text() == ONE_RULE
    assert not user.start().bench.notices.open
    assert not list(user.folder.glob("home/drafts/*.draft"))


def test_a_file_changed_by_another_program_is_loaded_or_asked_about(user):
    path = on_text(user, ONE_RULE)
    path.write_text(ONE_RULE + "# theirs\n")
    user.wait(lambda: "theirs" in user.editor.text())
    assert not user.window.isWindowModified()

    user.retype("hold", "mine")
    path.write_text(ONE_RULE + "# theirs again\n")
    user.will_press("Cancel")
    user.shortcut("Ctrl+S")
    assert "again" in path.read_text()
    user.decide("file", "Keep mine")
    user.shortcut("Ctrl+S")
    assert path.read_text() == ONE_RULE.replace("hold", "mine") + "# theirs\n"


def test_a_disk_too_full_for_drafts_is_announced_once(user, monkeypatch):
    def full(path, text):
        raise FileError(f"{path}: No space left on device.")

    monkeypatch.setattr(autosave, "write_text", full)
    monkeypatch.setattr(autosave, "DRAFT_SECONDS", 0)
    user.start().retype("11, 13", "12, 13")
    user.wait(lambda: "a crash would lose your text" in user.complaint)
    user.click(user.window.banner.buttons["Dismiss"])
    user.retype("12, 13", "13, 13")
    user.bench.poll()
    assert not user.complaint


def test_shift_and_enter_ends_a_comment_as_enter_does(user):
    on_text(user, "world clp1\n# a comment")
    user.editor.go_to(2, 99)
    user.qtbot.keyClick(user.editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert user.editor.text() == "world clp1\n# a comment\n"


def test_the_clipboards_keys_act_where_the_focus_is(user):
    on_text(user, ONE_RULE)
    user.bench.revealed.emit((3, 1))
    user.shortcut("End")
    user.bench.output.add("Printed")
    user.look_at(OutputPanel).page.setFocus()
    for keys in "Ctrl+A", "Ctrl+C", "Ctrl+V":
        user.shortcut(keys)
    assert QApplication.clipboard().text().startswith("Printed")
    assert user.editor.text() == ONE_RULE
    user.editor.setFocus()
    user.shortcut("Ctrl+A")
    user.shortcut("Ctrl+X")
    assert (user.editor.text(), QApplication.clipboard().text()) == ("", ONE_RULE)


def test_uncovered_states_are_listed_but_no_rule_is_blamed_for_them(user):
    text = examples()["draughts-symbolic"]
    on_text(user, text, asking=True)
    assert user.bench.inspected.fresh_score().warnings == []
    user.retype("cornered:", "#")
    user.wait_until_idle()
    assert "rarer states" in user.cells(user.look_at(ProblemsPanel).table, "Problem")[-1]
    assert not user.editor.underlined
