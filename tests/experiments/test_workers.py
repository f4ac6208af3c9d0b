"""Real processes, and a real Dask cluster on this machine's loopback."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from processes import PATIENCE, saga_process, started

from saga.engine import FileError, UsageError, make_world
from saga.engine.experiments import Results, plan_sweep, sweep
from saga.engine.experiments.jobs import Call
from saga.engine.experiments.workers import DIED, workers_at
from saga.engine.workers import watchdog
from saga.engine.workers.watchdog import HUNG, TOO_SLOW
from support.experiments import (
    COIN,
    ENDLESS_KERNEL,
    Counter,
    dying_on,
    hanging_on,
    table_in,
    write_coin,
)

SWEEP = {"learner": "saga", "episodes": 400, "vary": {"p_na": [0.1, 0.5]}, "repeats": 10}
FLAGS = ["--learner=saga", "--episodes=400", "--vary=p_na=0.1", "--vary=p_na=0.5"]


@pytest.mark.parametrize(
    ("job", "timeout", "why"), [(dying_on, None, DIED), (hanging_on, 1, TOO_SLOW.format(1))]
)
def test_only_the_run_that_kills_its_process_or_hangs_fails(job, timeout, why):
    outcomes = []
    with workers_at(jobs=2, timeout=timeout) as workers:
        for seed in range(5):
            workers.add(Call(job, 1), seed)
        while workers.pending:
            outcomes += workers.collect()
    found = {seed: error or figures["value"] for _, seed, figures, error in outcomes}
    assert (len(outcomes), found) == (5, {0: 0, 1: why, 2: 2, 3: 3, 4: 4})


def test_a_world_that_hangs_fails_where_it_stands_and_a_slow_one_is_left_alone(monkeypatch):
    monkeypatch.setattr(watchdog, "HANG_SECONDS", 3)
    short = {"learner": "saga", "episodes": 20, "eval_episodes": 0, "repeats": 1, "jobs": 3}
    short["parameters"] = {"trial_cases": 1}
    results = sweep(write_coin(), vary={"fault": ["slow", "hang", "lock"]}, out="s", **short)
    slow, hung, locked = (next(cell.rows()) for cell in results.cells)
    line = COIN.split("\n").index("            time.sleep(0.01)") + 1
    assert (slow.error, slow.figures["learn_seconds"] > 3) == (None, True)
    assert hung.error == f"coin.py:{line}: error: {HUNG.format(3)}"
    assert locked.error == HUNG.format(3)


def test_a_compiled_world_that_hangs_fails_too(monkeypatch):
    monkeypatch.setattr(watchdog, "HANG_SECONDS", 3)
    Path("endless.py").write_text(ENDLESS_KERNEL)
    results = sweep("endless.py", learner="saga", repeats=1, jobs=1, out="s")
    assert [row.error for _, row in results.failures()] == [HUNG.format(3)]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_ends_a_world_that_holds_pythons_lock_and_keeps_the_finished_runs():
    faults = "--vary=fault=none", "--vary=fault=lock"
    with started("sweep", write_coin(), *FLAGS[:2], *faults, "--jobs=1", "--out=s") as process:
        assert "locking\n" in process.stderr
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=PATIENCE)  # the pipes close only once every worker has gone
    assert (process.returncode, [row["fault"] for row in table_in("s")]) == (130, ["none"])


def test_a_timeout_never_ends_a_process_that_is_not_ours(here):
    with pytest.raises(UsageError, match="only for this machine's own"):
        sweep("clp1", out="s", timeout=1, **SWEEP, **here)


def _done(folder):
    with suppress(FileError):
        return Results(folder).done()
    return 0


def test_a_killed_sweep_leaves_no_process_and_resumes_to_the_same_results(here):
    command = "sweep", "clp1", *FLAGS, "--seeds=100", "--eval-episodes=10", "--out=killed"
    with started(*command, "--jobs=1") as process:
        deadline = time.monotonic() + PATIENCE
        while not _done("killed"):
            assert process.poll() is None, process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.05)
        process.kill()
        process.communicate(timeout=PATIENCE)  # the pipes close only once every worker has gone
    kept = _done("killed")
    done = saga_process(*command, "--jobs=2")
    assert (done.returncode, kept < 200) == (0, True)
    assert done.stderr.startswith(f"200 runs, of which {kept} ")
    sweep("clp1", out="whole", eval_episodes=10, **SWEEP | {"repeats": 100}, **here)
    assert table_in("killed") == table_in("whole")
    assert Path("killed/report.html").read_bytes() == Path("whole/report.html").read_bytes()


def test_dask_gives_the_same_results_without_our_disk_though_a_worker_is_killed(here):
    import psutil
    from distributed import LocalCluster

    # Another world, whose module has the same name, is on the path that the workers inherit.
    make_world(write_coin("other", prize=8))
    plan = plan_sweep(write_coin("ours"), **SWEEP)
    plan.run("local", **here)
    shutil.rmtree("ours")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=2, **loopback) as cluster:
        victims = [psutil.Process(cluster.workers[0].pid)]

        class Killer(Counter):
            def advanced(self, progress):
                if progress.done == 5:
                    victims.pop().kill()

        plan.run("cluster", scheduler=cluster.scheduler_address, watcher=Killer())
    assert (victims, table_in("cluster")) == ([], table_in("local"))


def test_a_lost_scheduler_is_one_message():
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        address = f"--scheduler={cluster.scheduler_address}"
        with started("sweep", "clp1", *FLAGS, "--out=s", "--jobs=1", address) as process:
            while not cluster.scheduler.tasks:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.05)
            cluster.close()
            _count, _forecast, *said = process.communicate(timeout=PATIENCE)[1].splitlines()
    assert (process.returncode, [line[:21] for line in said]) == (1, ["The workers were lost"])


def test_without_dask_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UsageError, match=r'pip install "saga-workbench\[dask\]"'):
        sweep("clp1", out="s", scheduler="inproc://unused", **SWEEP)


def test_a_script_without_a_main_guard_is_told_so():
    lines = ["from saga.engine.experiments import sweep", "sweep('clp1', out='s', jobs=1)"]
    Path("script.py").write_text("\n".join(lines))
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert 'under `if __name__ == "__main__":`' in done.stderr.splitlines()[-1]
