from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from saga.resources import examples


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("half.rules").write_text(examples()["clp1-half-right"], "utf-8")
    return tmp_path


@pytest.fixture
def here():
    """Arguments that keep a sweep in this process, where the engine is already loaded."""
    with ThreadPoolExecutor(1) as executor:
        yield {"executor": executor, "jobs": 1}
