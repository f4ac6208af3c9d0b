"""However a run is stopped, it goes on to exactly where an unbroken one ends."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from processes import PATIENCE, differences, live_run, saga_process

from saga.engine import FileError, Run, UsageError, Watcher, evaluate, learn, resume
from saga.engine.history.description import Status
from saga.engine.history.log import WHOLE_EPISODES
from saga.engine.runs import recorder
from saga.engine.runs.file import RunFile

TOTAL = WHOLE_EPISODES + 2000

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def clp1(path, **how):
    return learn("clp1", learner="saga", out=path, **how)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return clp1(tmp_path_factory.mktemp("runs") / "unbroken.saga", episodes=TOTAL)


def assert_goes_on_unbroken(path):
    total = Run(path).status.episodes + 1000
    whole = clp1(path.with_name("whole.saga"), episodes=total)
    assert differences(resume(path, episodes=total), whole) == []


def test_the_same_seed_gives_the_same_run_in_another_process(unbroken, tmp_path):
    path = tmp_path / "again.saga"
    saga_process("run", "clp1", "--learner=saga", "--episodes", TOTAL, "--out", path, check=True)
    assert differences(Run(path), unbroken) == []


def test_another_seed_gives_another_run(unbroken, tmp_path):
    other = clp1(tmp_path / "other.saga", episodes=TOTAL, seed=2)
    assert {"export", "status"} <= set(differences(other, unbroken))


def test_a_run_stopped_in_awkward_places_equals_an_unbroken_one(unbroken, tmp_path):
    trial_ends = int(unbroken.champions[0].episode)
    run = clp1(tmp_path / "broken.saga", episodes=1)
    run = resume(run.path, episodes=trial_ends - 7)
    assert run.status.trial_episodes > 0
    assert not len(run.champions)
    edge = unbroken.status.whole_until
    for stop in trial_ends, 4321, edge - 1, edge, edge + 1, edge + 777, TOTAL:
        run = resume(run.path, episodes=stop)
        assert run.status.episodes == stop
    assert differences(run, unbroken) == []


def test_a_seeded_run_stopped_while_its_seed_is_tried_equals_an_unbroken_one(unbroken, tmp_path):
    seeds = [unbroken.best_plan()]
    broken = clp1(tmp_path / "broken.saga", seeds=seeds, episodes=3)
    whole = clp1(tmp_path / "whole.saga", seeds=seeds, episodes=2000)
    assert differences(resume(broken.path, episodes=2000), whole) == []


def test_a_stopped_run_resumes_to_the_end_that_it_was_given(unbroken, tmp_path):
    class Impatient(Watcher):
        def wants_stop(self):
            return True

    stopped = clp1(tmp_path / "stopped.saga", episodes=TOTAL, watcher=Impatient())
    assert not stopped.status.finished
    assert differences(resume(stopped.path), unbroken) == []


def test_a_run_killed_before_its_first_save_resumes(unbroken, tmp_path):
    class Killed(Watcher):
        def started(self, file):
            raise KeyboardInterrupt

    path = tmp_path / "early.saga"
    with pytest.raises(KeyboardInterrupt):
        clp1(path, episodes=TOTAL, watcher=Killed())
    with pytest.raises(FileError, match="no plan yet"):
        Run(path).best_plan()
    assert differences(resume(path), unbroken) == []


def test_a_large_state_is_saved_seldom_and_a_crash_loses_nothing(unbroken, tmp_path, monkeypatch):
    class Crashing(Watcher):
        saves = 0

        def saved(self, status):
            self.saves += 1
            if self.saves == 2:
                raise KeyboardInterrupt

    path = tmp_path / "large.saga"
    with monkeypatch.context() as patch:
        patch.setattr(recorder, "SMALL_STATE_BYTES", 0)
        patch.setattr(recorder, "COMMIT_SECONDS", 0)
        patch.setattr(recorder, "MOST_COMMIT_SHARE", 1e-9)
        with pytest.raises(KeyboardInterrupt):
            clp1(path, episodes=TOTAL, watcher=Crashing())
    run = Run(path)
    assert run.file.checkpoint(TOTAL)[0] < run.status.episodes
    assert differences(resume(path), unbroken) == []


def test_a_run_stopped_by_the_clock_equals_the_run_of_its_episodes(tmp_path):
    timed = clp1(tmp_path / "timed.saga", seconds=0.3)
    counted = clp1(tmp_path / "counted.saga", episodes=timed.status.episodes)
    assert timed.status.finished
    assert differences(timed, counted) == []


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_run_saves_and_says_how_to_go_on(name, tmp_path):
    path = tmp_path / "live.saga"
    with live_run(path) as process:
        process.send_signal(signal.Signals[name])
        printed, said = process.communicate(timeout=PATIENCE)
    assert process.returncode == 130
    assert said.endswith(f"Stopped. To go on: saga resume {path}\n")
    assert f"{Run(path).status.episodes:,}" in printed
    assert_goes_on_unbroken(path)


def test_a_live_run_can_be_read_but_not_written_until_it_is_killed(tmp_path):
    path = tmp_path / "live.saga"
    with live_run(path) as process:
        follower = Run(path)
        inspected = saga_process("inspect", path, "progress", "--plan=1", check=True)
        with pytest.raises(FileError, match="another process is writing this run"):
            resume(path)
        with pytest.raises(FileError, match="another process is writing this run"):
            clp1(path, force=True)
        assert process.poll() is None
    assert "has not finished" in inspected.stderr
    assert inspected.stdout.splitlines()[1].startswith("1,1,1,")
    follower.refresh()
    assert differences(follower, Run(path)) == []
    assert_goes_on_unbroken(path)


# Past the limit a write fails or, if the signal is not ignored, kills the process in mid-commit.
_CRAMPED = """
import resource, signal, sys
from saga_gui.cli import main
limit, handling, *arguments = sys.argv[1:]
signal.signal(signal.SIGXFSZ, signal.Handlers[handling])
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), int(limit)))
sys.exit(main(arguments))
"""


def resume_without_room(path, handling):
    limit = clp1(path, episodes=2000).path.stat().st_size + 10_001
    arguments = map(str, [limit, handling, "resume", path, "--episodes", TOTAL])
    command = [sys.executable, "-c", _CRAMPED, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


@posix_only
def test_a_full_disk_is_explained_and_the_run_resumes(unbroken, tmp_path):
    path = tmp_path / "full.saga"
    done = resume_without_room(path, "SIG_IGN")
    assert done.returncode == 1
    assert done.stderr.startswith(f"{path}: cannot write the run file")
    assert "saga resume" in done.stderr
    assert differences(resume(path), unbroken) == []


@posix_only
def test_a_run_killed_in_the_middle_of_a_save_resumes(unbroken, tmp_path):
    path = tmp_path / "torn.saga"
    assert resume_without_room(path, "SIG_DFL").returncode == -signal.SIGXFSZ
    assert path.with_name("torn.saga-journal").exists()
    assert 2000 <= Run(path).status.episodes < TOTAL
    assert differences(resume(path), unbroken) == []


@posix_only
def test_replacing_a_killed_run_does_not_play_back_its_journal(tmp_path):
    path = tmp_path / "torn.saga"
    resume_without_room(path, "SIG_DFL")
    replaced = clp1(path, episodes=50, seed=2, force=True)
    assert differences(replaced, clp1(tmp_path / "new.saga", episodes=50, seed=2)) == []


def test_numbers_may_be_written_as_python_users_write_them(unbroken, tmp_path):
    run = clp1(tmp_path / "run.saga", episodes=1e3, seconds=np.float32(600), seed=np.int64(1))
    assert differences(resume(run.path, episodes=np.int64(TOTAL)), unbroken) == []
    assert evaluate(run, episodes=1e2).episodes == 100
    with pytest.raises(UsageError, match="whole"):
        resume(run.path, episodes=TOTAL + 0.5)
    with pytest.raises(UsageError, match="as a list"):
        clp1(tmp_path / "other.saga", seeds="plan.rules")


def test_a_total_below_the_episodes_already_played_is_refused(unbroken):
    with pytest.raises(UsageError, match="already has 12,000 episodes"):
        resume(unbroken.path, episodes=500)


def test_a_changed_world_offers_the_plan_as_a_seed(unbroken, tmp_path):
    setup = replace(unbroken.setup, world_version="earlier")
    file = RunFile.create(tmp_path / "old.saga", setup, Status(goal_episodes=9))
    with pytest.raises(FileError, match=r"clp1 has changed.*saga run --from"):
        resume(file.path)
