import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from saga.resources import examples
from saga_gui.cli import main


class Done(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Work in a folder with a run, a plan that always wins, and one with two mistakes."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(Path(__file__).parents[1] / "runs" / "format_1" / "run.saga", "kept.saga")
    Path("winner.rules").write_text(examples()["clp1-winner"], "utf-8")
    Path("bad.rules").write_text("world clp1\nIF (dist, 1, 2) THEN\nIF THEN (fire, TRUE\n")
    return tmp_path


@pytest.fixture
def saga(capsys):
    """Carry out a command line in this process."""

    def carry_out(line):
        try:
            code = main(line.split())
        except SystemExit as leaving:
            code = leaving.code
        return Done(code, *capsys.readouterr())

    return carry_out
