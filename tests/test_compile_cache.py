import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.event import install_recorder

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
        ("dice.py", True),
        ("operators/success.py", True),  # imported as a name of its package
        ("compiler/linking.py", True),  # imported inside a function
        ("export/english.py", False),
        ("catalogue/collision.py", False),
    ],
)
def test_an_edit_recompiles_only_what_could_reach_it(tmp_path, monkeypatch, edited, matters):
    engine = Path(shutil.copytree(versions._ENGINE, tmp_path / "engine"))
    monkeypatch.setattr(versions, "_ENGINE", engine)
    version, learner = versions._module_version.__wrapped__, engine / "learners/saga/cycle.py"
    before = version(learner)
    with (engine / edited).open("a") as file:
        file.write("\n")
    assert (version(learner) != before) == matters


def test_a_kernel_that_an_operator_only_names_counts_as_imported():
    imported = versions._imported_by(versions._ENGINE / "history" / "events.py")
    assert versions._ENGINE / "operators" / "upkeep.py" in imported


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
