import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from processes import PATIENCE

from saga.engine import Plan, make_world, replay
from saga.engine.workers import watchdog
from saga.engine.workers.pools import cores, pool_at
from saga.engine.workers.watchdog import Overdue

# The child imports the main script, which is where a terminal's Ctrl-C finds it here.
SCRIPT = """
import os, signal
from saga.engine.workers.process import WorkerProcess

def job(channel):
    os.kill(os.getpid(), signal.SIGINT)
    return "served"

if __name__ == "__main__":
    worker = WorkerProcess()
    worker.pipe.send(job)
    print(worker.pipe.recv()[1])
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        print("heard")
else:
    os.kill(os.getpid(), signal.SIGINT)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_a_worker_is_deaf_to_ctrl_c_from_its_first_import_and_its_parent_is_not(tmp_path):
    (script := tmp_path / "parent.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.stdout.split(), done.stderr) == (["served", "heard"], "")


NOISY = """
import multiprocessing, os, subprocess, sys
from saga.engine.common.settings import SettingError
from saga.engine.workers.pools import pool_at

def noisy():
    print("python")
    os.write(1, b"descriptor\\n")
    subprocess.run([sys.executable, "-c", "print('child')"])
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    with multiprocessing.Pool(1) as pool:
        return pool.apply(abs, [-7])

def failing():
    raise SettingError("key", "This cannot be unpickled.")

if __name__ == "__main__":
    with pool_at(1) as pool:
        first = pool.submit(os.getpid).result()
        print(pool.submit(noisy).result(), pool.submit(failing).exception())
        print(pool.submit(os.getpid).result() == first)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="only POSIX ends a worker's own children")
def test_a_job_may_start_processes_which_print_aside_and_end_with_it(tmp_path):
    (script := tmp_path / "parent.py").write_text(NOISY)
    command = [sys.executable, script]  # its pipes close only once the sleeper has gone
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout == "7 This cannot be unpickled.\nTrue\n"
    assert done.stderr.split()[:3] == ["python", "descriptor", "child"]


STUCK = """
import threading
from saga.engine.simulation import Boolean, Order, Simulation

class Stuck(Simulation):
    sensors, actions, freed = [Boolean("on")], [Order("go")], threading.Event()
    def reset(self, random): pass
    def sense(self): return {"on": True}
    def step(self, actions): return self.freed.wait()
    def payoff(self): return 0
"""


def test_a_world_that_hangs_on_another_executor_fails_at_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "HANG_SECONDS", 0.5)
    (path := tmp_path / "stuck.py").write_text(STUCK)
    world = make_world(str(path))
    with ThreadPoolExecutor(1) as executor, pool_at(1, executor=executor) as pool:
        failure = pool.submit(partial(replay, Plan(), world), may_hang=True).exception(PATIENCE)
    world.kind.freed.set()
    assert (type(failure), failure.place) == (Overdue, f"{path}:9")


def test_a_containers_quota_limits_the_cores(tmp_path):
    (quota := tmp_path / "cpu.max").write_text("50000 100000")
    assert cores(quota) == 1
    quota.write_text("max 100000")
    assert cores(quota) == cores(tmp_path / "none") >= 1
