"""Pausing, stopping and continuing, and what becomes of the worker."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from saga.engine import Run, UsageError, learn, resume
from saga.engine.runs.locks import sole_writer
from saga_gui.models.changes import Change, Signal
from saga_gui.models.evolve.launch import Launch
from saga_gui.models.work import runner
from saga_gui.models.work.runner import Activity
from saga_gui.views.panels.parameters import ParametersPanel
from saga_gui.views.panels.progress import ProgressPanel
from support.runs import rewrite

ENDLESS = "1000000000"


def begin(user, length):
    user.start()
    user.choose(user.bar.learner, "saga")
    user.choose(user.bar.start, "nothing")
    user.fill(user.bar.length, length)
    user.press("Run")
    user.wait(lambda: user.run and user.run.status.episodes)


def test_a_run_grows_live_pauses_stops_and_continues_as_if_unbroken(user, tmp_path):
    begin(user, ENDLESS)
    plot = user.window.panel(ProgressPanel).plot
    drawn = plot.chart.last_episode
    user.wait(lambda: plot.chart.last_episode > drawn)

    user.press("Pause")
    user.wait(lambda: user.bench.runner.activity is Activity.PAUSED and not user.bench.browser.busy)
    paused = user.run.status.episodes
    user.qtbot.wait(500)
    assert Run(user.run.path).status.episodes == paused
    user.press("Continue")
    user.wait(lambda: user.run.status.episodes > paused)

    user.press("Stop")
    user.wait_until_idle()
    stopped = user.run.status.episodes
    user.press("Continue")
    user.wait(lambda: user.run.status.episodes > stopped)
    user.press("Stop")
    user.wait_until_idle()

    total = user.run.status.episodes
    unbroken = learn("clp1", learner="saga", episodes=total, out=tmp_path / "unbroken.saga")
    assert unbroken.status.events == user.run.status.events
    assert np.array_equal(unbroken.strengths, user.run.strengths)


def test_another_users_run_is_continued_without_its_saved_state(user, tmp_path):
    path = learn("clp1", learner="saga", episodes=300, out=tmp_path / "theirs.saga").path
    rewrite(path, "checkpoints", lambda rows: [[*row[:2], b"made up" * 9] for row in rows])
    user.start(path)
    user.fill(user.bar.length, "500")
    user.press("Continue")
    user.wait_until_idle()
    assert user.run.status.episodes == 300 + 500


def test_a_run_that_is_replaced_from_outside_is_opened_afresh(user, tmp_path):
    how = {"learner": "saga", "out": tmp_path / "run.saga", "force": True}
    user.start(learn("clp1", episodes=300, **how).path)
    other = learn("collision-1", episodes=100, **how)
    user.wait(lambda: user.run.status.episodes == 100)
    assert np.array_equal(user.run.strengths, other.strengths)


def test_a_finished_run_is_saved_elsewhere_reopened_and_given_more(user, tmp_path):
    begin(user, "700")
    user.wait_until_idle()
    user.will_name(tmp_path / "kept")
    user.menu("File", "Save run as")

    user.start(tmp_path / "kept.saga")
    assert (user.bar.length.text(), user.bench.document.checked.plan.rules) == ("700", ())
    user.press("Continue")
    user.wait_until_idle()
    assert Run(tmp_path / "kept.saga").status.episodes == 1400

    user.fill(user.bar.length, "0.05")
    user.choose(user.bar.unit, "seconds")
    earlier = user.run.status
    user.press("Continue")
    user.wait_until_idle()
    assert user.run.status.goal_seconds == earlier.learn_seconds + 0.05

    user.will_press("Yes")
    user.menu("Run", "Delete run")
    assert user.run is None
    assert not (tmp_path / "kept.saga").exists()
    assert Run(tmp_path / "data" / "Trash" / "files" / "kept.saga").status.episodes > 1400


def test_the_chosen_settings_reach_the_run(user):
    user.start().retype("world clp1", "world clp1 critic=win")
    user.choose(user.bar.learner, "saga")
    fields = user.look_at(ParametersPanel).form.fields
    user.fill(fields["plans"].input, "3")
    user.tick(fields["repair"].input)
    user.fill(user.bar.seed, "42")
    user.fill(user.bar.length, "1,000")
    user.press("Run")
    user.wait_until_idle()
    setup = user.run.setup
    assert (setup.seed, setup.options, user.run.plans) == (42, {"critic": "win"}, 3)
    assert (setup.parameters["repair"], user.run.status.episodes) == (False, 1000)


def test_closing_in_mid_run_leaves_a_file_that_resumes(user):
    begin(user, ENDLESS)
    path, process = user.run.path, user.bench.runner.worker.process
    user.leave()
    assert process.exitcode == 0
    more = Run(path).status.episodes + 100
    assert resume(path, episodes=more).status.episodes == more


def test_closing_ends_idle_workers(user):
    bench = user.start(asking=True).bench
    user.wait_until_idle()
    processes = [bench.runner.warm_up().process, bench.queries.worker.process]
    user.window.close()
    assert not any(process.is_alive() for process in processes)


def test_a_worker_that_dies_is_reported_and_replaced(user):
    begin(user, ENDLESS)
    user.bench.runner.worker.process.kill()
    user.wait_until_idle()
    assert "process died" in user.complaint
    reached = user.run.status.episodes
    user.press("Continue")
    user.wait(lambda: user.run.status.episodes > reached)


def test_stop_kills_a_hung_job(user, monkeypatch):
    monkeypatch.setattr(runner, "GRACE_SECONDS", 0.3)
    user.start().bench.runner.submit(partial(max, 999, key=time.sleep))  # sleeps at once
    process = user.bench.runner.worker.process
    user.press("Stop")
    user.wait_until_idle()
    assert not process.is_alive()
    assert not user.complaint


KILLED_WINDOW = """
import os, pathlib, sys, time
from saga_gui.models.workbench import Workbench
bench = Workbench(pathlib.Path(sys.argv[1]))
bench.opener.example("clp1-half-right")
bench.launch.choose(learner="saga", length="1000000000")
bench.learning.start()
while not bench.runner.status:
    time.sleep(0.02)
    bench.poll()
os._exit(9)
"""


def test_the_worker_stops_when_the_window_is_killed(tmp_path):
    # The worker inherits the pipe, so this returns only once it has gone too.
    command = [sys.executable, "-c", KILLED_WINDOW, tmp_path]
    ended = subprocess.run(command, capture_output=True, timeout=120, check=False)
    assert (ended.returncode, ended.stderr) == (9, b"")
    assert Run(tmp_path / "runs" / "clp1-run1.saga").status.episodes


def test_a_run_that_another_process_is_writing_is_not_continued(user, stored_run):
    user.start(stored_run)
    with sole_writer(stored_run):
        user.press("Continue")
        user.wait_until_idle()
    assert "another process" in user.complaint


def test_episodes_may_be_grouped_as_in_any_country_but_a_decimal_comma_is_refused():
    launch = Launch(Signal())
    for typed in "10,000", "10.000", "10 000", "1e4":
        launch.choose(length=typed)
        assert launch.goal().episodes == 10_000
    launch.choose(length="2,5")
    with pytest.raises(UsageError, match="whole number"):
        launch.goal()


def test_another_processs_run_grows_is_replaced_and_never_keeps_the_window_waiting(user):
    path = learn("clp1", learner="saga", episodes=100, out=user.folder / "theirs.saga").path
    user.start(path)
    user.wait_until_idle()
    resume(path, episodes=200)
    with closing(sqlite3.connect(path)) as saving:
        saving.execute("BEGIN EXCLUSIVE")
        user.wait(lambda: user.bench.browser.busy)
        user.bench.changed.emit(Change.LIBRARY)
        user.settle()
        assert (user.timeline.episode.value(), user.complaint) == (100, "")
    user.wait(lambda: user.timeline.episode.value() == 200)

    learn("collision-1", learner="saga", episodes=50, out=path, force=True)
    user.wait(lambda: user.run.setup.world == "collision-1")
    assert (user.timeline.episode.value(), user.complaint) == (50, "")


def test_a_second_job_is_refused_while_a_run_goes_on(user):
    begin(user, ENDLESS)
    user.window.commands.carry_out(user.bench.learning.start)  # as after a slow check
    assert "under way" in user.complaint
    assert user.bench.runner.activity is Activity.LEARNING
