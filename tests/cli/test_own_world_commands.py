import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from processes import PATIENCE, saga_process, started

COUNT = "self.moves += 1"


@pytest.fixture
def tram(saga):
    assert saga("new-world mine.py").code == 0
    return lambda new: Path("mine.py").write_text(Path("mine.py").read_text().replace(COUNT, new))


def test_the_advice_of_new_world_works_and_nothing_is_replaced(saga):
    advice = [line.partition("saga ")[2] for line in saga("new-world mine").out.splitlines()[2:]]
    assert [saga(line).code for line in advice[:2]] == [0, 0]
    assert saga(f"{advice[2]} --episodes 200").code == 0
    Path("mine.py").write_text("# edited")
    assert (saga("new-world mine").code, Path("mine.py").read_text()) == (2, "# edited")


@pytest.mark.parametrize("command", ["check", "eval", "export"])
def test_a_plan_needs_trust_or_its_world_named(saga, tram, command):
    refused = saga(f"{command} mine.rules")
    assert refused.code == 1
    assert "--trust" in refused.out + refused.err
    assert saga(f"{command} mine.rules --trust").code == 0
    assert saga(f"{command} mine.rules --world mine.py").code == 0


def test_json_and_csv_serve_wherever_a_plan_does(saga):
    expected = saga("eval winner.rules --json").out
    for format in "json", "csv":
        assert saga(f"export winner.rules --format {format} -o p.{format}").code == 0
        assert saga(f"eval p.{format} --json").out == expected
        assert saga(f"check p.{format}").code == 0
        assert saga(f"run clp1 --from p.{format} --episodes 10").code == 0
        assert "(fire, TRUE)" in saga(f"export p.{format} --style tuples").out


def test_english_counts_in_play_if_it_may_and_else_from_the_run(saga, tram):
    saga("run mine.py --learner saga --from mine.rules --episodes 2000 --out r.saga")
    assert "moves (" in saga("export r.saga --format english --trust").out
    assert "moves (" not in saga("export r.saga --format english").out


def test_what_a_world_prints_stays_out_of_the_result(saga, tram):
    tram(f"{COUNT}; print('ding')")
    done = saga("eval mine.rules --trust --json --episodes 2")
    assert (json.loads(done.out)["win_rate"], "ding" in done.err) == (1, True)
    assert "plan" in json.loads(saga("simplify mine.rules --trust --json --episodes 2").out)


def test_checking_and_exporting_a_python_world_load_no_numba(tram):
    lines = [
        "check mine.py",
        "check mine.rules --trust",
        "export mine.rules --trust --format python",
    ]
    script = (
        f"import sys; from saga_gui.cli import main; codes = [main(x.split()) for x in {lines}];"
        "sys.exit(any(codes) or 'numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_one_ctrl_c_stops_a_world_that_hangs_and_names_the_line(tram):
    tram(
        f"{COUNT}; Tram.calls = getattr(Tram, 'calls', 0) + 1\n"
        "        while Tram.calls > 5000: open('hung', 'w').close()"
    )
    with started("run", "mine.py", "--learner=saga", "--out=r.saga") as process:
        deadline = time.monotonic() + PATIENCE
        while not Path("hung").exists():
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
        line = Path("mine.py").read_text().partition("while")[0].count("\n") + 1
        assert f"still busy, at mine.py:{line}." in process.stderr.read()


NOISY = """
import atexit, ctypes, multiprocessing, os, subprocess, sys
from saga.engine.simulation import option
print("NOISE in loading"); atexit.register(print, "NOISE at exit")
def double(x):
    print("NOISE from the pool")
    return 2 * x
class Noisy(Tram):
    how = option("fork")
    def __init__(self):
        subprocess.run([sys.executable, "-c", "print('NOISE from a child')"])
        ctypes.CDLL(None).puts(b"NOISE from C")
        self.pool = multiprocessing.get_context(self.how).Pool(1)
    def payoff(self):
        os.write(1, b"NOISE by descriptor")
        return self.pool.apply(double, (21,))
"""


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
@pytest.mark.parametrize("how", ["fork", "spawn"])
def test_a_world_may_keep_a_pool_and_nothing_that_it_prints_is_in_the_result(tram, how):
    Path("mine.py").write_text(Path("mine.py").read_text() + NOISY)
    world = "--world", "mine.py:Noisy", "-w", f"how={how}"
    done = saga_process("eval", "mine.rules", *world, "--episodes=3", "--json")
    assert (done.returncode, json.loads(done.stdout)["mean_payoff"]) == (0, 42)
    assert all(f"NOISE {how}" in done.stderr for how in ("at exit", "from C", "by descriptor"))
