import subprocess
import sys

import numpy as np
import pytest
from numba.core.event import install_recorder
from processes import differences, saga_process

from saga.engine import Run, learn
from saga.engine.common import versions
from saga.engine.jit import inlined, kernel, prepared

PROGRAM = """
from saga.engine.jit import announcing, prepared

def double(number):
    return 2 * number

with announcing(lambda: print("compiling")):
    print(prepared(double, 0)(21))
"""


@pytest.fixture
def doubled(tmp_path, monkeypatch):
    monkeypatch.setenv("SAGA_CACHE", str(tmp_path / "cache"))
    (tmp_path / "program.py").write_text(PROGRAM)
    line = [sys.executable, tmp_path / "program.py"]
    return lambda: subprocess.check_output(line, text=True, stderr=subprocess.STDOUT).split()


def test_a_damaged_entry_is_compiled_again_and_then_loaded(doubled, tmp_path):
    assert doubled() == ["compiling", "42"]
    (entry,) = tmp_path.glob("cache/*.gz")
    damaged = bytearray(entry.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    entry.write_bytes(damaged)
    assert doubled() == ["compiling", "42"]
    assert doubled() == ["42"]


def test_loading_an_entry_does_not_import_what_only_compiling_needs(doubled, tmp_path):
    with (tmp_path / "program.py").open("a") as file:
        file.write("import sys; print('numba.np.arraymath' in sys.modules)")
    assert (doubled()[-1], doubled()) == ("True", ["42", "False"])


def test_a_user_with_no_home_folder_only_pays_the_compile(doubled, tmp_path, monkeypatch):
    monkeypatch.delenv("SAGA_CACHE")
    homeless = "def homeless(*_): raise RuntimeError\nplatformdirs.user_cache_dir = homeless"
    (tmp_path / "program.py").write_text(f"import platformdirs\n{homeless}{PROGRAM}")
    assert doubled() == ["compiling", "42"]


def test_a_cache_that_cannot_be_written_only_costs_the_compile(doubled, tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    assert doubled() == ["compiling", "42"]


@pytest.mark.parametrize(
    ("edited", "matters"),
    [
        ("dice", True),
        ("operators.success", True),  # imported as a name of its package
        ("operators.upkeep", True),  # only named, by an operator
        ("compiler.linking", True),  # imported inside a function
        ("experiments.reports.markup", False),
        ("common.files", False),
        ("catalogue.collision", False),
    ],
)
def test_an_edit_recompiles_only_what_could_reach_it(monkeypatch, edited, matters):
    modules, learner = dict(versions._modules()), "saga.engine.learners.saga.cycle"
    before = versions.module_version(learner)
    modules[f"saga.engine.{edited}"] = ["edited", *modules[f"saga.engine.{edited}"][1:]]
    monkeypatch.setattr(versions, "_modules", lambda: modules)
    assert (versions.module_version(learner) != before) == matters


def test_a_run_is_the_same_with_numba_switched_off(tmp_path, monkeypatch):
    compiled = learn("clp1", learner="saga", episodes=12, out=tmp_path / "compiled.saga")
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    plain = tmp_path / "plain.saga"
    done = saga_process("run", "clp1", "--learner=saga", "--episodes=12", "--out", plain)
    assert (done.returncode, done.stderr) == (0, "")
    assert differences(Run(plain), compiled) == []


def test_a_kernel_is_compiled_once_whoever_calls_it(tmp_path, monkeypatch):
    monkeypatch.setenv("SAGA_CACHE", str(tmp_path))
    with install_recorder("numba:compile") as recorder:
        assert prepared(_three_squares, np.int8([100]))(np.int8([100])) == 100**2 + 101**2 + 3**2
    begun = [event.data["dispatcher"].py_func for _, event in recorder.buffer if event.is_start]
    assert begun.count(_square) == 1


@kernel
def _square(number):
    return number * number


@inlined
def _next_square(number):
    return _square(number + 1)


def _three_squares(small):
    return _square(small[0]) + _next_square(small[0]) + _square(3)
