import json
from pathlib import Path

from saga.engine import Run, export_plan, load_plan
from saga.engine.runs.tables import VIEWS, table

KEPT = Path(__file__).parent / "format_1"


def test_the_kept_run_opens_whole():
    run = Run(KEPT / "run.saga")
    run.file.verify()
    lengths = {name: len(rows) for name, rows in run.streams._asdict().items()}
    assert lengths == json.loads((KEPT / "lengths.json").read_text())
    assert (run.status.episodes, run.plans, run.status.finished) == (300, 2, True)
    assert run.seeds == [load_plan(KEPT / "seed.rules")[0]]
    assert export_plan(run.best_plan(), run.schema) == (KEPT / "best.rules").read_text("utf-8")
    for view in VIEWS:
        header, *rows = table(run, view)
        assert {len(row) for row in rows} == {len(header)}


def test_the_kept_rule_file_reads_as_written():
    plan, world = load_plan(KEPT / "seed.rules")
    close_in, raise_1, raise_2, shoot, retreat = plan.rules
    assert (world.name, plan.options) == ("clp1", {"sense_range": True})
    assert (close_in.pinned, raise_2.locked, retreat.off) == (True, True, True)
    assert (raise_1.group, raise_1.message, shoot.strength) == ("aiming", "0001", 12.5)
