import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
INSTALLED_AS = {
    "docs": "saga/docs",
    "engine": "saga/engine",
    "grammar": "saga/grammar",
    "resources": "saga/resources",
    "saga_gui": "saga_gui",
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Build in a copy, since setuptools would put the leavings of earlier builds in the wheel."""
    copy = tmp_path_factory.mktemp("source")
    for folder in INSTALLED_AS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__py*", ".*"))
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source):
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-P", "-c", build], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_every_source_file_and_nothing_else(source, wheel):
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in INSTALLED_AS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    assert {"saga/grammar/rules.lark", "saga/resources/examples/collision-1.rules"} < expected
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


def test_the_wheel_installs_the_command(wheel):
    (entry_points,) = (name for name in wheel.namelist() if name.endswith("entry_points.txt"))
    text = wheel.read(entry_points).decode()
    assert "saga = saga_gui.cli:main" in text
    assert "[gui_scripts]\nsaga-workbench = saga_gui.__main__:launch" in text


def test_the_wheel_works_beside_a_users_own_engine(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    for name in "engine", "grammar", "resources":
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the user\\'s file was imported')")
    script = """
import sys
sys.path.insert(1, "site")
import saga.engine, saga.resources
plan, world = saga.engine.read_plan(saga.resources.examples()["collision-1"])
print(saga.engine.__file__, world.name)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.endswith(f"{Path('site/saga/engine/__init__.py')} collision-1\n")
