"""What only a real process shows: imports, encodings, pipes, terminals and signals."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from processes import PATIENCE, saga_process, started

from saga.engine import Run
from saga_gui.cli import progress

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, pipes or a terminal")

_QUICK_COMMANDS = """
import contextlib, sys
from saga_gui.cli import main
for line in sys.argv[1:]:
    with contextlib.suppress(SystemExit):
        assert main(line.split()) == 0
sys.exit(" ".join({"numba", "llvmlite", "PySide6", "pyqtgraph"} & set(sys.modules)) or 0)
"""


def test_commands_that_play_nothing_load_neither_numba_nor_qt():
    lines = ["--help", "worlds", "worlds clp1", "learners saga", "export kept.saga"]
    lines += [f"{command} winner.rules" for command in ("check", "fmt", "export")]
    for rules in 100, 200:
        Path(f"{rules}.rules").write_text("world clp1\n" + "IF THEN (wait, TRUE)\n" * rules)
    plans = "winner.rules", "kept.saga", "100.rules", "200.rules"
    lines += [f"export {name} --format english" for name in plans]
    lines += [f"inspect kept.saga {view}" for view in ("progress", "strengths", "events", "groups")]
    done = subprocess.run([sys.executable, "-c", _QUICK_COMMANDS, *lines], capture_output=True)
    assert done.returncode == 0, done.stderr


def test_help_does_not_load_the_engine():
    profiling = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    imports = saga_process("--help", env=profiling, check=True).stderr
    assert ("argparse" in imports, "numpy" in imports, "lark" in imports) == (True, False, False)


def test_an_export_is_utf_8_whatever_the_locale():
    Path("plan.rules").write_text("world clp1\n# 戦術 é\nIF THEN (fire, TRUE)\n", "utf-8")
    narrow = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    assert "# 戦術 é" in saga_process("export", "plan.rules", env=narrow, check=True).stdout


@posix_only
@pytest.mark.parametrize("line", ["worlds", "inspect kept.saga strengths"])
def test_a_closed_pipe_ends_the_command_in_silence(line):
    reading, writing = os.pipe()
    os.close(reading)
    done = saga_process(*line.split(), stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_is_one_message():
    with Path("/dev/full").open("w") as full:
        done = saga_process("export", "kept.saga", stdout=full)
    assert (done.returncode, done.stderr) == (1, "saga: error: No space left on device.\n")


@posix_only
def test_a_plan_can_come_down_a_pipe():
    text = Path("winner.rules").read_text("utf-8")
    done = saga_process("eval", "/dev/stdin", "--json", input=text, check=True)
    assert json.loads(done.stdout)["win_rate"] == 1


@posix_only
def test_the_bar_is_drawn_on_a_terminal_and_nowhere_else():
    import termios

    line = ["run", "clp1", "--learner=saga", "--episodes=500", "--json"]
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with started(*line, stderr=terminal) as process:
        os.close(terminal)
        drawn = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(screen, 4096):
                drawn += more
        assert json.load(process.stdout)["episodes"] == 500
    os.close(screen)
    assert b"100%|" in drawn
    assert b"500 episodes" in drawn
    assert saga_process(*line, check=True).stderr == ""


@posix_only
def test_ctrl_c_during_the_compile_leaves_a_run_that_can_go_on(folder):
    cold = os.environ | {"SAGA_CACHE": str(folder / "cache")}
    with started("run", "clp1", "--out", "my run.saga", env=cold) as process:
        assert process.stderr.readline().startswith("Compiling the engine.")
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
        assert process.stderr.read() == "\nStopped. To go on: saga resume 'my run.saga'\n"
    assert Run("my run.saga").status.episodes == 0


def test_the_first_ctrl_c_asks_and_the_second_leaves(monkeypatch):
    monkeypatch.setattr(progress, "leave", sys.exit)
    watcher = progress.TerminalWatcher(progress.Bar())
    assert not watcher.wants_stop()
    watcher.interrupt()
    assert watcher.wants_stop()
    with pytest.raises(SystemExit):
        watcher.interrupt()
