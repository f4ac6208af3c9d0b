"""A user's own world: consent, its mistakes, its hangs, and the plans that leave it."""

import pytest
from PySide6.QtCore import Qt

from saga.engine import learn, load_plan
from saga.engine.export import FORMATS
from saga_gui.views.panels.groups import GroupsPanel
from saga_gui.views.panels.headline import HeadlinePanel
from saga_gui.views.panels.held_out import HeldOutPanel
from saga_gui.views.panels.moves import MovesPanel
from saga_gui.views.panels.picture import PicturePanel
from saga_gui.views.panels.replay import ReplayPanel

POLE = 202, 152, 101  # as Gymnasium paints it
WORLD = """\
import pathlib, time
from saga.engine.simulation import Linear, Order, Simulation

pathlib.Path(__file__).with_suffix(".ran").touch()

class Walk(Simulation):
    sensors = (Linear("place", 0, 3, whole=True),)
    actions = (Order("go"), Order("stay"))

    def reset(self, rng):
        self.place = self.moves = 0

    def sense(self):
        return {"place": self.place}

    def step(self, actions):
        self.place += "go" in actions
        self.moves += 1
        return self.moves == 3

    def payoff(self):
        return self.place
"""


@pytest.fixture
def plan(tmp_path):
    (tmp_path / "walk.py").write_text(WORLD)
    (tmp_path / "walk.rules").write_text("world walk.py\nstride: IF THEN (go, TRUE)\n")
    return tmp_path / "walk.rules"


def test_a_files_world_runs_only_with_consent_and_can_fail_or_hang(user, plan):
    world, replay = plan.with_suffix(".py"), user.start(plan).look_at(ReplayPanel)
    user.decide("consent", "Not now")
    user.press("Run")
    user.wait_until_idle()
    assert "not trusted" in user.complaint
    assert not plan.with_suffix(".ran").exists()

    user.decide("consent", "Trust it")
    user.wait_until_idle()
    assert replay.outcome.plain == "Payoff 3, after 3 moves."
    assert {lane.name: list(lane.texts) for lane in replay.lanes.lanes} == {
        "rule": ["stride"] * 3,
        "action": ["go"] * 3,
        "payoff so far": ["0", "0", "3"],
        "place": ["0", "1", "2"],
    }

    world.write_text(WORLD.replace("self.moves += 1", "1 / 0"))
    user.wait(lambda: "walk.py:18: error: ZeroDivisionError" in replay.outcome.plain)

    world.write_text(WORLD.replace("self.moves += 1", "time.sleep(999)"))
    user.wait(lambda: user.bench.queries.doing)
    process = user.bench.queries.worker.process
    user.press("Stop")
    assert not process.is_alive()
    assert replay.outcome.plain == "Replaying was stopped."


def test_a_world_named_on_the_command_line_opens_trusted_and_is_saved_by_a_short_path(user, plan):
    user.start(plan.with_suffix(".py")).wait_until_idle()
    assert [file.name for file in user.bench.documents.open] == ["walk.rules", "walk.py"]
    assert (user.bench.document.checked.world.title, user.bench.notices.open) == ("walk.py", {})

    (plan.parent / "deeper").mkdir()
    for name, line in ("new.rules", "world walk.py\n"), ("deeper/new.rules", "world ../walk.py\n"):
        user.shortcut("Ctrl+N")
        user.will_name(plan.parent / name)
        user.shortcut("Ctrl+S")
        assert (plan.parent / name).read_text().startswith(line)


def test_a_run_is_browsed_and_exported_without_its_world(user, plan, tmp_path):
    run = learn(str(plan.with_suffix(".py")), seeds=[plan], episodes=60, out=tmp_path / "a.saga")
    plan.with_suffix(".ran").unlink()
    replay = user.start(run.path).look_at(ReplayPanel)
    user.decide("consent", "Not now")
    user.wait_until_idle()
    assert replay.source.currentText() == "The run's stored traces"
    assert user.cells(user.look_at(MovesPanel).table, "Action") == ["go"] * 3

    titles = "Rules", "English", "Python", "JSON", "CSV"
    for title, format in zip(titles, FORMATS.values(), strict=True):
        user.export(out := tmp_path / f"out{format.suffix}", title)
        assert "go" in out.read_text()
    assert "class Policy" in (tmp_path / "out.py").read_text()
    assert not plan.with_suffix(".ran").exists()

    user.start(tmp_path / "out.json").decide("consent", "Trust it")
    user.wait_until_idle()
    assert user.bench.document.checked.plan == load_plan(tmp_path / "out.rules", trust=True)[0]


def test_a_gymnasium_id_is_asked_for_and_its_rendering_is_replayed(user):
    pytest.importorskip("pygame")
    user.launch(asking=False).will_type("CartPole-v1")
    user.click(user.window.start_page.others["A Gymnasium environment…"])
    user.go("Debug")
    user.wait_until_idle()
    assert user.editor.text().startswith("world gym:CartPole-v1\n")
    image = user.window.panel(PicturePanel).view.grab().toImage()
    middle = (image.pixelColor(image.width() // 2, y).getRgb()[:3] for y in range(image.height()))
    assert any(max(abs(a - b) for a, b in zip(rgb, POLE, strict=True)) < 25 for rgb in middle)


def test_a_table_is_chosen_learned_and_scored_on_held_out_rows(user, stored_run, tmp_path):
    rows = "".join(f"{size},{'big' if size > 5 else 'small'}\n" for size in [*range(10)] * 10)
    (table := tmp_path / "sizes.csv").write_text(f"size,kind\n{rows}")
    user.launch(asking=False).will_name(table)
    user.click(user.window.start_page.others["Learn from a table…"])
    user.press("Run")
    user.wait_until_idle()
    assert "100% right" in user.window.panel(HeadlinePanel).caption.text()
    matrix = user.window.panel(HeldOutPanel).table
    assert matrix.isVisible()
    # A quarter of 40 big rows and of 60 small ones, which one bound tells apart.
    titles = "True class", "Answered big", "Answered small", "No answer", "Right"
    assert sorted(zip(*(user.cells(matrix, title) for title in titles), strict=True)) == [
        ("big", "10", "0", "0", "100%"),
        ("small", "0", "15", "0", "100%"),
    ]
    assert (
        user.look_at(GroupsPanel).by.currentText() == "what they do together"
    )  # no rule awaits a message
    replay = user.look_at(ReplayPanel)
    user.wait_until_idle()
    assert replay.outcome.plain.startswith("Won")
    user.look_at(HeldOutPanel)
    user.window.files.open(stored_run)
    assert not matrix.isVisible()


def test_a_tables_replay_names_the_true_class(user, tmp_path):
    (tmp_path / "sizes.csv").write_text("size,kind\n9,big\n1,small\n")
    plan = tmp_path / "sizes.rules"
    plan.write_text("world table:sizes.csv\nIF THEN (kind, big)\n")
    replay, said = user.start(plan).look_at(ReplayPanel), set()
    for case in "0", "1":
        user.wait_until_idle()
        user.fill(replay.case, case)
        user.qtbot.keyClick(replay.case, Qt.Key.Key_Return)
        user.wait_until_idle()
        said.add(replay.outcome.plain)
    assert said == {
        "Won, payoff 100, after 1 move. True class: big.",
        "Lost, payoff 0, after 1 move. True class: small.",
    }


def test_a_tables_plan_labels_a_new_file(user, tmp_path):
    (tmp_path / "sizes.csv").write_text("size,kind\n9,big\n1,small\n")
    (rows := tmp_path / "new.csv").write_text("size,colour\n7,red\n2,blue\n")
    plan = tmp_path / "sizes.rules"
    plan.write_text("world table:sizes.csv\nIF (size, 6, inf) THEN (kind, big)\n")
    assert not user.start().window.commands.actions["Label a table"].isEnabled()
    user.will_name(plan)
    user.menu("File", "Open")
    user.wait_until_idle()
    user.will_name(rows)
    user.will_name(out := tmp_path / "labelled.csv")
    user.menu("File", "Label a table")
    user.wait(lambda: "No rule answered 1 row" in user.window.statusBar().currentMessage())
    assert out.read_text() == "size,colour,kind\n7,red,big\n2,blue,\n"


POOLED = """\
import multiprocessing, gymnasium

def pay(action):
    return 7 * int(action)

class Pooled(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Discrete(2)

    def __init__(self):
        self.pool = multiprocessing.Pool(1)

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, self.pool.apply(pay, (action,)), True, False, {}

    def close(self):
        self.pool.terminate()
"""


def test_an_environment_may_start_processes_and_an_edit_to_it_is_played(user, plan):
    world = plan.with_suffix(".py")
    world.write_text(POOLED)
    plan.write_text("world walk.py\nIF THEN (action, 1)\n")
    replay = user.start(plan).look_at(ReplayPanel)
    user.decide("consent", "Trust it")
    user.wait(lambda: replay.outcome.plain.startswith("Payoff 7,"))
    world.write_text(POOLED.replace("7 *", "9 *"))
    user.wait(lambda: replay.outcome.plain.startswith("Payoff 9,"))
