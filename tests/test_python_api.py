import runpy
import subprocess
import sys
import typing
from pathlib import Path

import saga.engine

DOCS = Path(__file__).parents[1] / "docs"
PAGE = (DOCS / "python.md").read_text("utf-8")


def test_the_manual_names_the_whole_api():
    assert [name for name in saga.engine.__all__ if f"`{name}" not in PAGE] == []


def test_every_name_loads_and_is_offered_at_a_prompt():
    assert all(callable(getattr(saga.engine, name)) for name in saga.engine.__all__)
    assert "learn" in dir(saga.engine)
    assert not hasattr(saga.engine, "lern")


def test_a_users_world_may_be_the_first_to_import_the_engine():
    subprocess.run([sys.executable, "-c", "import saga.resources.worlds.tram"], check=True)


def test_a_type_checker_is_shown_the_same_api(monkeypatch):
    api = {name: getattr(saga.engine, name) for name in saga.engine.__all__}
    monkeypatch.setattr(typing, "TYPE_CHECKING", True)
    shown = runpy.run_path(saga.engine.__file__)
    assert {name: shown.get(name) for name in api} == api
    assert "__all__" not in shown  # it could not work that out, and `import *` would give nothing
