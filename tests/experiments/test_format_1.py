"""A sweep that version 0.3.0 wrote. Its files must never change."""

import csv
import shutil
from pathlib import Path

import pytest

from saga.engine import FileError
from saga.engine.experiments import Results, open_run
from saga.engine.experiments.reports.sweep_report import write_sweep_files

KEPT = Path(__file__).parent / "format_1"


def test_it_opens_whole_and_gives_the_same_table():
    results = Results(shutil.copytree(KEPT, "sweep"))
    write_sweep_files(results)
    then, now = (Path(each, "results.csv").read_text("utf-8") for each in (KEPT, "sweep"))
    assert now == then
    assert len(list(csv.DictReader(now.splitlines()))) == results.done() == 6
    assert [sorted(cell.curves("payoff_curve")) for cell in results.cells] == [[1, 2, 3]] * 2
    assert "saga p_na=0.5" in Path("sweep/report.html").read_text("utf-8")
    with pytest.raises(FileError, match="Another version"):
        open_run(results.cells[0], 1)
