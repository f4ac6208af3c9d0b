import subprocess
import sys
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
