"""Running `saga` as users do, and comparing the runs that it makes."""

import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace

from saga.engine import Run, export_plan

SAGA = [sys.executable, "-m", "saga_gui"]
PATIENCE = 400  # seconds: enough for a compile on a busy machine


def saga_process(*arguments, **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | how
    return subprocess.run([*SAGA, *map(str, arguments)], timeout=PATIENCE, **how)


@contextmanager
def started(*arguments, **how):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*SAGA, *map(str, arguments)], **pipes | how) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def live_run(path):
    """Give a process that is learning `clp1` without end, and has saved at least once."""
    with started("run", "clp1", "--learner=saga", "--episodes=1e12", "--out", path) as process:
        deadline = time.monotonic() + PATIENCE
        while not (path.exists() and Run(path).status.episodes):
            assert process.poll() is None, process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.05)
        yield process


def story(run):
    """Give all that a run says, but for its goals and its clock, in a form that == compares."""
    arrays = run.streams._asdict() | {"all progress": run.progress}
    columns = {
        (name, field): (rows[field] if field else rows).tobytes()
        for name, rows in arrays.items()
        for field in rows.dtype.names or [None]
    }
    status = replace(run.status, learn_seconds=0, goal_episodes=None, goal_seconds=None)
    return columns | {"status": status, "export": export_plan(run.best_plan(), run.schema)}


def differences(one, other):
    ours, theirs = story(one), story(other)
    return [part for part in ours if ours[part] != theirs[part]]
