"""A folder as a project: its tree, its tabs, its trust, and its simulator's faults."""

import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from saga.engine import evaluate, learn, load_plan
from saga.engine.runs.summary import summary_of
from saga_gui.models.project.tree import RUNS
from saga_gui.views.editing.python import highlight_python
from saga_gui.views.frame.manual import INDEX, pages
from saga_gui.views.panels.decision import DecisionPanel
from saga_gui.views.panels.headline import HeadlinePanel
from saga_gui.views.panels.numbers import NumbersPanel
from saga_gui.views.panels.output import OutputPanel
from saga_gui.views.panels.parameters import ParametersPanel
from saga_gui.views.panels.plan import PlanPanel
from saga_gui.views.panels.policy import PolicyPanel
from saga_gui.views.panels.problems import ProblemsPanel
from saga_gui.views.panels.replay import ReplayPanel
from saga_gui.views.panels.runs import RunsPanel
from saga_gui.views.panels.simplified import SimplifiedPanel
from saga_gui.views.panels.sizes import SizesPanel
from saga_gui.views.panels.source import SourcePanel
from saga_gui.views.panels.world import WorldPanel

CTRL = Qt.KeyboardModifier.ControlModifier
WORLD = """\
from rates import RATE
from saga.engine.simulation import Linear, Order, Simulation

class Dig(Simulation):
    sensors = (Linear("depth", 0, 1000, whole=True), Linear("hour", 0, 9, whole=True))
    actions = (Order("dig"), Order("blast"))

    def reset(self, rng):
        self.depth, self.hour = rng.randint(0, 3), 0

    def sense(self):
        return {"depth": self.depth, "hour": self.hour}

    def step(self, actions):
        self.depth += "dig" in actions
        self.hour += 1
        return self.hour == 8

    def payoff(self):
        return RATE * (6 - abs(self.depth - 6))

    def watch(self):
        return {"spoil": 2 * self.depth}
"""
PLAN = "world dig.py\nselect first\nparam deep = 3 [0, 10]\ndown: IF depth < deep THEN dig\n"


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "mine").mkdir()
    for name, text in {"dig.py": WORLD, "rates.py": "RATE = 10\n", "dig.rules": PLAN}.items():
        (made / name).write_text(text)
    return made


@pytest.fixture
def trusting(user, folder):
    user.launch(folder).decide("consent", "Trust it")
    user.wait_until_idle()
    return user


def runs_in_tree(user):
    user.wait_until_idle()
    return [item.row for item in user.window.tree.items.values() if item.section == RUNS]


def test_a_folder_is_trusted_for_good_until_that_is_taken_back(user, folder):
    user.launch(folder).decide("consent", "Always trust this folder")
    user.launch().wait_until_idle()
    assert (user.bench.notices.open, user.bench.scores.of_editor().mean) == ({}, 30)

    user.menu("Run", "Stop trusting this folder")
    user.decide("consent", "Not now")
    user.launch().click_in_tree("dig.py")  # to read it is not to trust it
    user.wait_until_idle()
    assert ("consent" in user.bench.notices.open, user.bench.document.checked.world) == (True, None)


def test_runs_are_sorted_noted_renamed_compared_and_moved_to_the_trash(user, tmp_path, stored_run):
    (folder := tmp_path / "mine").mkdir()
    shutil.copy(stored_run, folder / "long.saga")
    learn("clp1", learner="saga", episodes=30, out=folder / "short.saga")
    (folder / "broken.saga").write_text("not a run")
    tree = user.start(folder).window.tree
    rows = {row.name: row for row in runs_in_tree(user)}
    assert rows["broken"].detail == "cannot be read"
    assert rows["long"].detail.startswith(f"{summary_of(stored_run).rules} rules · saga · ")
    user.pick_entry(tree.orders, "Best score first")
    assert [row.name for row in runs_in_tree(user)][0] == "long"  # noqa: RUF015

    user.click_in_tree("short")
    user.will_type("<b>too short")
    user.menu("Run", "Note on run")
    user.will_type("first try")
    user.shortcut("F2")
    assert user.run.path == folder / "first try.saga"
    assert {row.name: row.note for row in runs_in_tree(user)}["first try"] == "<b>too short"
    user.will_type("long")
    user.shortcut("F2")
    assert "long.saga exists" in user.complaint

    plot = user.look_at(RunsPanel).plot
    user.wait_until_idle()
    assert {curve.name for curve in plot.chart.curves} == {"long", "first try"}
    user.click_in_tree("long", CTRL)
    user.menu("Examine", "Compare the selected")
    assert {pick.title for pick in user.bench.comparison.picks} == {"long", "first try"}

    user.click_in_tree("first try")
    user.will_press("Yes")
    user.shortcut("Del")
    assert [row.name for row in runs_in_tree(user)] == ["long", "broken"]
    assert (tmp_path / "data" / "Trash" / "files" / "first try.saga").exists()


def test_an_edit_to_a_module_of_the_world_plays_again_and_ages_its_runs(user, folder):
    # Workers inherit the path that `learn` adds to here, so no other test may share the module.
    (folder / "dig.py").write_text(WORLD.replace("rates", "wages"))
    (folder / "rates.py").rename(folder / "wages.py")
    learn(str(folder / "dig.py"), seeds=[folder / "dig.rules"], episodes=20, out=folder / "a.saga")
    (folder / "other.rules").write_text(PLAN.replace("= 3", "= 5"))
    user.launch(folder).decide("consent", "Trust it")
    assert not runs_in_tree(user)[0].standing.is_old
    user.wait(lambda: user.window.tree.items[folder / "other.rules"].row.standing.mean == 50)

    (folder / "wages.py").write_text("RATE = 200\n")
    user.wait(lambda: user.bench.scores.of_editor().mean == 600)
    assert runs_in_tree(user)[0].standing.is_old


def test_prints_and_a_fault_lead_to_the_line_and_to_the_very_move(trusting, folder):
    user, fault = trusting, 'print("at", self.depth); 1 / (self.hour - 4)'
    (folder / "dig.py").write_text(WORLD.replace("self.hour += 1", f"{fault}; self.hour += 1"))
    score = user.window.panel(SourcePanel).score
    user.wait(lambda: "dig.py:16: error: ZeroDivisionError" in score.plain)
    output = user.look_at(OutputPanel).page
    user.wait(lambda: "Traceback" in output.toPlainText())
    assert "at 3\n" in output.toPlainText()

    user.click_link(output, "line 16")
    assert (user.bench.documents.front.name, user.editor.place()[0]) == ("dig.py", 16)
    user.click_link(output, "on move 5 of case 0")
    user.wait_until_idle()
    timeline = user.window.panel(ReplayPanel)
    assert (len(timeline.replay.episode.moves), user.selection.move) == (5, 4)
    assert "ZeroDivisionError" in timeline.outcome.plain
    assert [lane.name for lane in timeline.lanes.lanes][-3:] == ["depth", "hour", "spoil"]


def test_a_fault_that_only_learning_meets_is_replayed_too(trusting, folder):
    user, fault = trusting, 'assert "blast" not in actions; self.hour += 1'
    (folder / "dig.py").write_text(WORLD.replace("self.hour += 1", fault))
    user.bench.launch.choose(learner="saga")
    user.press("Run")
    user.wait(lambda: "AssertionError" in user.complaint)
    user.click(user.window.banner.buttons["Replay that move"])
    user.wait_until_idle()
    moves = user.window.panel(ReplayPanel).replay.episode.moves
    assert ("blast" in moves[-1].actions, user.selection.move) == (True, len(moves) - 1)


def test_a_rule_made_from_a_runs_replay_goes_into_that_plan_and_no_other(user, stored_run):
    seed = user.start(stored_run).bench.document
    before, best = seed.text, user.run.best_plan().rules
    why = user.look_at(DecisionPanel)
    user.wait_until_idle()
    user.choose(why.chooser.name, "backward")
    user.click(why.force)
    user.wait_until_idle()
    user.will_fill(lambda form: user.click(form.add))
    user.click(why.write)
    user.wait_until_idle()
    mended = user.bench.document.checked.plan.rules
    added = [rule for rule in mended if rule.says not in [each.says for each in best]]
    assert (len(mended), [rule.actions[0].name for rule in added]) == (len(best) + 1, ["backward"])
    assert (seed.text, user.bench.inspected.title) == (before, "stored-mended.rules")


def test_a_simpler_plan_replaces_only_the_text_that_it_came_from(user, tmp_path):
    text = "world collision-1\nselect first\ngo: IF THEN forward\nidle: IF THEN backward\n"
    (path := tmp_path / "mine.rules").write_text(text)
    user.start(path).click(user.window.panel(SourcePanel).simplify)
    user.wait_until_idle()
    user.bench.opener.example("cp1")
    other = user.bench.document
    user.click(user.look_at(SimplifiedPanel).take)
    user.wait_until_idle()
    assert "idle" not in user.editor.text()
    assert (user.bench.document.path, other.modified) == (path, False)
    user.menu("Edit", "Undo")
    assert user.editor.text() == text


def test_an_impossible_action_is_not_called_a_gap(user, tmp_path):
    (path := tmp_path / "mine.rules").write_text(
        "world clp1\nselect first\nnear: IF dist_to_target > 13 THEN forward\n"
        "on: IF dist_to_target <= 13 THEN fire\n"
    )
    user.start(path, asking=True).wait_until_idle()
    problems = user.cells(user.look_at(ProblemsPanel).table, "Problem")
    assert any("fire is impossible there" in each for each in problems)
    assert not any("No rule matches" in each for each in problems)


def test_a_param_is_renamed_respelled_plotted_and_tuned(trusting):
    user = trusting
    user.editor.go_to(3, 8)
    user.editor.setFocus()
    user.will_type("target")
    user.shortcut("F2")
    assert user.editor.text() == PLAN.replace("deep ", "target ")
    user.wait_until_idle()
    user.menu("Edit", "Spell in tuples")
    assert "NOT (depth, target, inf) THEN (dig, TRUE)" in user.editor.text()
    user.wait_until_idle()
    user.menu("Edit", "Spell plainly")

    numbers = user.look_at(NumbersPanel)
    user.wait_until_idle()
    curve = numbers.plot.chart.curves[0]
    assert dict(zip(curve.x, curve.y, strict=True))[8] == 40  # 10 * (6 - 2)
    user.click_plot(numbers.plot, 4, 40)
    assert "param target = 4 [0, 10]" in user.editor.text()

    user.wait_until_idle()
    user.bench.launch.choose(length="20000", unit="moves")
    user.click(numbers.tune)
    user.wait(numbers.take.isVisible)
    user.click(numbers.take)
    user.wait_until_idle()
    assert (user.bench.scores.of_editor().mean, user.bench.workspace) == (60, "Write")
    assert user.editor.text().endswith("down: IF depth < target THEN dig\n")


def test_an_example_in_the_world_panel_is_typed_at_the_cursor(trusting):
    user, about = trusting, trusting.window.panel(WorldPanel).about
    user.editor.go_to(5, 1)
    user.qtbot.keyClicks(user.editor, "IF")
    about.setFocus()
    for key in Qt.Key.Key_Tab, Qt.Key.Key_Return:
        user.qtbot.keyClick(about, key)
    assert user.editor.text().endswith("\nIF depth <= 333")


def test_the_policy_map_opens_on_what_was_visited_and_zooms(trusting):
    user, panel = trusting, trusting.look_at(PolicyPanel)
    user.wait_until_idle()
    assert panel.view.map.x.values == (0, 1, 2, 3, 4)
    user.click(panel.whole)
    user.wait_until_idle()
    assert panel.view.map.x.values[-1] > 990
    user.qtbot.keyClick(panel.view, "+")
    user.wait_until_idle()
    assert panel.view.map.x.values[0] == pytest.approx(150, abs=15)


def test_python_is_indented_and_coloured(trusting):
    user = trusting
    user.open_tab("dig.py")
    user.editor.go_to(19, 99)
    for key in Qt.Key.Key_Return, Qt.Key.Key_Backspace, Qt.Key.Key_Tab, "x":
        user.qtbot.keyClick(user.editor, key)
    assert "    def payoff(self):\n        x\n" in user.editor.text()
    user.will_press("Cancel")  # since the run would not see that edit
    user.press("Run")
    assert not user.bench.runner.busy

    found, state = highlight_python('if x: y = """a # b', -1)
    assert ([each.kind for each in found], state) == (["keyword", "string"], 0)
    assert [tuple(each) for each in highlight_python('c""" # d', state)[0]] == [
        (0, 4, "string"),
        (5, 3, "comment"),
    ]


def test_the_palette_finds_a_command_and_an_export_is_copied(user, stored_run):
    palette, dialog = user.start(stored_run).window.help.palette, user.window.files.export_dialog
    user.shortcut("Ctrl+Shift+P")
    user.fill(palette.typed, "expo plan\r")
    user.click(dialog.formats, dialog.formats.tabRect(3).center())
    user.wait_until_idle()
    user.click(dialog.copy)
    (copied := user.folder / "copied.json").write_text(QApplication.clipboard().text())
    assert load_plan(copied)[0].rules == user.run.best_plan().rules


def test_the_manual_opens_on_its_index_is_searched_and_follows_links(user):
    manual = user.start().window.help.manual
    user.shortcut("F1")
    assert manual.page.source().toLocalFile() == str(INDEX)
    assert manual.contents.count() == len(pages()) > 10
    user.click_link(manual.page, "tutorial")
    assert manual.page.toPlainText().startswith("Tutorial")
    user.fill(manual.search, "payoff_so_far")
    assert manual.page.textCursor().selectedText() == "payoff_so_far"


def test_a_panel_is_enlarged_and_moved_to_a_window_of_its_own(user, stored_run):
    plan, area = user.start(stored_run).look_at(PlanPanel), user.window.stack.areas["plan"]
    usual = plan.height()
    user.click(area.enlarge)
    assert plan.height() > 2 * usual
    user.click(area.enlarge)
    user.click(area.detach)
    user.go("Debug")
    assert (plan.isVisible(), plan.window() is user.window) == (True, False)
    plan.window().close()
    user.go("Evolve")
    assert (plan.isVisible(), plan.window() is user.window) == (True, True)


def test_a_python_example_opens_from_the_gallery_as_a_trusted_project(user):
    page = user.launch().window.start_page
    user.wait_until_idle()
    assert page.pictures.keys() == {card.name for card in page.cards}
    user.choose_world("tram")
    user.wait_until_idle()
    score = user.bench.inspected.fresh_score().score
    rules = user.bench.project.folder / "tram.rules"
    assert score.mean_payoff == evaluate(rules, episodes=score.episodes, trust=True).mean_payoff


def test_a_teacher_is_chosen_and_a_plan_of_another_size_is_taken(trusting, folder):
    user = trusting
    (teacher := folder / "teach.py").write_text(
        'def act(seen):\n    return {"dig": True} if seen["depth"] < 6 else {}\n'
    )
    user.choose(user.bar.start, "nothing")
    user.choose(user.bar.unit, "moves")
    user.fill(user.bar.length, "8000")
    settings = user.look_at(ParametersPanel)
    user.will_name(teacher)
    settings.teacher.setCurrentText("A Python file…")
    settings.teacher.activated.emit(settings.teacher.currentIndex())
    user.press("Run")
    user.wait_until_idle()
    assert (user.run.score.mean_payoff, user.run.status.goal_moves) == (60, 8000)
    assert "agrees with the teacher on " in user.window.panel(HeadlinePanel).story.text()

    sizes, first = user.look_at(SizesPanel), user.run.best_by_size()[0]
    user.click_plot(sizes.plot, first.rules, first.payoff)
    user.click(sizes.take)
    user.wait_until_idle()
    taken = user.bench.document.checked.plan
    assert len(taken.rules) == first.rules
    assert user.bench.scores.of_editor().mean == first.payoff


def test_what_a_check_finds_is_a_problem_until_the_simulator_is_edited(trusting, folder):
    user, problems = trusting, trusting.window.panel(ProblemsPanel)
    user.open_tab("dig.py")
    user.retype("self.hour += 1", 'assert "blast" not in actions; self.hour += 1')
    user.shortcut("F4")
    user.wait_until_idle()
    user.editor.go_to(1, 1)
    user.click_row(user.look_at(ProblemsPanel).table, 0)
    assert (user.editor.place()[0], user.window.activity.text()[:15]) == (16, "1 error to mend")
    (folder / "dig.py").write_text(WORLD)
    user.wait(lambda: not user.bench.simulator.errors)
    assert "AssertionError" not in "".join(each.message for each in problems._all())


def test_doing_nothing_here_is_written_as_a_guard(trusting):
    def fill(form):
        user.tick(form.tests["hour"][0])
        user.fill(form.tests["depth"][1], ">= 0")
        user.click(form.add)

    user, why = trusting, trusting.look_at(DecisionPanel)
    user.wait_until_idle()
    while not (user.bench.replayer.ask().value.episode.moves[0].actions):
        user.bench.browser.select(case=user.selection.case + 1)
        user.wait_until_idle()
    user.choose(why.chooser.name, "(no action)")
    user.will_fill(fill)
    user.click(why.write)
    user.wait_until_idle()
    assert user.bench.document.text.endswith("never dig IF depth >= 0\n")
    assert not any(move.actions for move in user.bench.replayer.replay.episode.moves)
