"""Doing a thing again must neither undo the first time nor be answered by it."""

from saga.engine import learn
from saga_gui.views.panels.replay import ReplayPanel
from saga_gui.views.widgets import offer, picker


def test_exports_that_wait_for_the_worker_are_all_written(user):
    paths = [user.folder / f"{name}.rules" for name in "abc"]
    user.start()
    for path in paths:
        user.bench.exports.write(user.bench.exports.outgoing(), "rules", path)
    user.wait_until_idle()
    assert len({path.read_text() for path in paths}) == 1


def test_closing_asks_before_it_drops_an_export(user):
    user.start()
    user.bench.exports.write(user.bench.exports.outgoing(), "rules", user.folder / "plan.rules")
    user.will_press("Cancel")
    assert not user.window.close()
    user.wait_until_idle()
    assert "THEN" in (user.folder / "plan.rules").read_text()
    assert user.window.close()


def test_a_run_that_takes_the_name_of_another_has_replays_of_its_own(user):
    path, replayed = user.folder / "run.saga", []
    user.start()
    for world in "clp1", "collision-1":
        run = learn(world, learner="saga", episodes=50, out=path, force=True)
        user.window.files.open(path)
        user.bench.browser.select(source="history")
        user.wait_until_idle()
        replayed.append(user.window.panel(ReplayPanel).replay.schema == run.schema)
    assert replayed == [True, True]


def test_a_list_takes_new_values_under_its_old_words(qtbot):
    qtbot.addWidget(combo := picker("World"))
    for path in "old/tram.py", "new/tram.py":
        offer(combo, {"tram.py": path}, path)
    assert combo.currentData() == "new/tram.py"
